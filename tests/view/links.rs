//! Permalinks. The files in `links` were made by earlier releases: add to them, and never change one.

use crate::*;
use base64::prelude::*;
use irscope::view::{Link, LinkError};

fn share(page: &mut Page, cursor: Cursor, only_function: bool) -> String {
    ask!(page, Link, Request::Link { cursor, only_function, hide_debug: false, program: None })
}

fn follow(fragment: &str) -> Page {
    let link = Link::from_fragment(fragment).unwrap();
    let mut page = Page::open(link.input, link.options.clone());
    page.run(link.options, link.bookmark);
    page
}

#[test]
fn a_link_restores_the_screen() {
    for &view in View::ALL {
        let mut options = options(view);
        options.use_list_order = view == View::Uselist;
        options.pins = vec!["@_ZN4demo5checkEbi:%n=7".into()];
        let mut page = Page::open(MODULE, options);
        let cursor =
            Cursor { selection: Some(page.click("%total = ").subject), unsigned: true, ..at(page.overview.steps / 2) };
        let mut opened = follow(&share(&mut page, cursor, false));
        assert_eq!(opened.overview.cursor, cursor);
        assert_eq!(opened.frame(cursor), page.frame(cursor));
    }
}

#[test]
fn a_link_can_keep_one_function() {
    let mut page = Page::open(MODULE, options(View::BoolToInt));
    let cursor = page.step(options(View::BoolToInt), "strike @_ZN4demo5checkEbi:%echo");
    let mut opened = follow(&share(&mut page, cursor, true));
    assert_eq!(opened.frame(opened.overview.cursor).sentence.to_string(), page.frame(cursor).sentence.to_string());
    assert!(opened.overview.functions < page.overview.functions);
}

#[test]
fn text_with_errors_can_be_shared() {
    let fragment = share(&mut Page::open("define oops", Options::default()), at(0), false);
    assert_eq!(Link::from_fragment(&fragment).unwrap().input, b"define oops");
}

#[test]
fn kept_links_still_open() {
    let mut page = follow(include_str!("links/v1-text.txt"));
    let frame = page.frame(page.overview.cursor);
    assert_eq!(frame.bookmark.meaning.unwrap().to_string(), "strike @_ZN4demo5checkEbi:%echo 1");

    let link = Link::from_fragment(include_str!("links/v1-pins.txt")).unwrap();
    assert_eq!((link.options.view, link.bookmark.end), (View::Ipsccp, true));
    assert_eq!(link.options.pins, ["@_ZN4demo5checkEbi:%n=7"]);

    let page = follow(include_str!("links/v1-bitcode.txt"));
    assert!(page.overview.bitcode && page.overview.ready && !page.overview.stale);
}

#[test]
fn a_link_cut_anywhere_says_so() {
    let fragment = Link::new(MODULE.into(), Options::default()).to_fragment();
    for end in 2..fragment.len() {
        assert_eq!(Link::from_fragment(&fragment[..end]), Err(LinkError::Cut), "at {end}");
    }
    for after in [").", "\"", "'s", "**", "%29", "%22%3E", "_", "`", "</a>", "&utm_source=chat"] {
        assert!(Link::from_fragment(&format!("https://example.org/#{fragment}{after}")).is_ok(), "{after}");
    }
    assert_eq!(Link::from_fragment(&format!("{}%29", &fragment[..99])), Err(LinkError::Cut));
    assert_eq!(Link::from_fragment(&format!("{}*{}", &fragment[..99], &fragment[99..])), Err(LinkError::Damaged));
}

#[test]
fn a_changed_link_never_opens_as_something_else() {
    let link = Link::new(MODULE.into(), Options::default());
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..2000 {
        let mut fragment = link.to_fragment();
        let at = random.usize(..fragment.len());
        fragment.replace_range(at..=at, &random.char(' '..='é').to_string());
        assert!(Link::from_fragment(&fragment).map_or(true, |opened| opened == link));
    }
    assert_eq!(Link::from_fragment("v1.not+a+link"), Err(LinkError::Damaged));
}

#[test]
fn newer_and_oversized_links_are_told_apart() {
    assert_eq!(Link::from_fragment("v2.AAAA"), Err(LinkError::Newer));
    assert_eq!(Link::from_fragment(include_str!("links/v1-later-view.txt")), Err(LinkError::Newer));
    let huge = Link::new(vec![0; 66 << 20], Options::default()).to_fragment();
    assert_eq!(Link::from_fragment(&huge), Err(LinkError::TooLarge));
    let refusal = Link::to_step(vec![b' '; (64 << 20) + 1], Options::default(), "0").unwrap_err();
    assert!(refusal.to_string().contains("up to 64 MB"), "{refusal}");
}

/// The checksum stops accidents, so this changes the state inside it, as someone who makes links by hand might.
#[test]
fn a_link_with_any_state_opens_or_says_why_not() {
    let header = r#"{"options":{"view":"VIEW","dump":null,"profile":"dxil","function":null,"pins":["@count:%step=[1, 9)"],
        "compare":{"profile":"llvm22","useListOrder":false}},"bookmark":{"step":9,"function":"count",
        "meaning":{"subject":"@count:%next","kind":"change","nth":1},"selection":"@count:%loop->%done"}}"#;
    let words = ["0", "4294967295", "-1", "null", "é", "\\u0000", "@", ":%", "\"", "count", "llvm3.9", ")", ","];
    let mut random = fastrand::Rng::with_seed(4);
    let mut opened = 0;
    for _ in 0..400 {
        let mut header = header.replace('\n', "").replace("VIEW", random.choice(View::ALL).unwrap().name());
        let start = random.usize(..header.len() - 3);
        header.replace_range(start..start + random.usize(..3), random.choice(words).unwrap());
        let state = miniz_oxide::deflate::compress_to_vec_zlib(format!("{header}\n{MODULE}").as_bytes(), 1);
        let fragment = format!("v1.{}", BASE64_URL_SAFE_NO_PAD.encode(state));
        if Link::from_fragment(&fragment).is_ok() {
            let mut page = follow(&fragment);
            if page.overview.ready {
                assert_eq!(page.frame(page.overview.cursor).step, page.overview.cursor.step);
                opened += 1;
            } else {
                assert!(page.overview.notices.iter().any(|notice| notice.severity == Severity::Error), "{header}");
            }
        }
    }
    assert!(opened > 50, "{opened}");
}
