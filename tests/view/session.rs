//! What the session adds to all views.

use crate::*;
use irscope::view::{Document, Pass};

fn page() -> Page {
    Page::open(MODULE, options(View::BoolToInt))
}

#[test]
fn a_click_on_a_use_selects_its_definition() {
    let mut page = page();
    for (needle, name, line) in [
        ("%answer, %ask ]", "%answer", 27),
        ("%ask ]", "%ask", 26),
        ("@limit\n", "@limit", 4),
        ("!1\n", "!1", 44),
        ("%n) {", "%n", 21),
        ("ret i1", "ret", 36),
    ] {
        let selection = page.click(needle);
        assert_eq!((selection.name.as_str(), selection.extent.unwrap().start.line), (name, line));
    }
}

#[test]
fn columns_are_in_utf16() {
    let argument = page().click("%b) {");
    assert_eq!(argument.extent.unwrap().start, Position { line: 39, column: 20 });
}

#[test]
fn steps_are_found_by_subject_and_by_line() {
    let mut page = page();
    let subject = page.click("%mixed = ").subject;
    let mut touching = |step, forward| ask!(page, Step, Request::Touching { cursor: at(step), subject, forward });
    let assumed = touching(0, true).unwrap();
    let struck = touching(assumed, true).unwrap();
    assert_eq!(
        [touching(struck, false), touching(struck, true), touching(assumed, false)],
        [Some(assumed), None, None]
    );
    assert!(page.frame(at(struck)).sentence.to_string().starts_with("Round 1 strikes out %mixed"));

    let mut run_to = |step, line| ask!(page, Step, Request::RunToLine { cursor: at(step), line });
    assert_eq!([run_to(assumed, 31), run_to(struck, 31), run_to(0, 1)], [Some(struck), Some(assumed), None]);
}

#[test]
fn a_bookmark_follows_its_step_through_an_edit() {
    let mut page = page();
    let cursor = page.step(options(View::BoolToInt), "strike @_ZN4demo5checkEbi:%echo");
    let before = page.frame(cursor);
    page.session.load(MODULE.replace("join:\n", "join:\n  %new = phi i1 [ true, %entry ], [ false, %ask ]\n").into());
    page.run(options(View::BoolToInt), before.bookmark);
    let after = page.frame(page.overview.cursor);
    assert_eq!((after.step, after.sentence.to_string()), (before.step + 1, before.sentence.to_string()));
}

#[test]
fn the_last_good_result_stays_while_the_text_has_errors() {
    let mut page = page();
    let good = page.frame(at(5));
    page.session.load(MODULE.replace("add nuw", "ad nuw").into());
    page.run(options(View::BoolToInt), Bookmark::default());
    assert!(page.overview.stale && page.overview.ready);
    let error = &page.overview.notices[0];
    assert_eq!((error.severity, error.extent.unwrap().start), (Severity::Error, Position { line: 13, column: 10 }));
    assert_eq!(page.frame(at(5)), good);

    page.run(options(View::Ids), Bookmark::default());
    assert!(page.overview.stale);
    assert_eq!(page.frame(at(5)), Page::open(MODULE, options(View::Ids)).frame(at(5)));
}

#[test]
fn an_input_past_the_limit_is_refused() {
    let page = Page::open(vec![b' '; (64 << 20) + 1], Options::default());
    assert!(!page.overview.ready);
    assert!(page.overview.notices[0].text.to_string().contains("64 MB"));
}

#[test]
fn functions_are_found_by_their_demangled_names() {
    let request = Request::Functions { search: "DEMO::".into(), start: 0, count: 10 };
    let Response::Functions { total: 1, entries } = page().session.request(request) else { panic!("one matches") };
    assert_eq!((entries[0].demangled.as_deref(), entries[0].line), (Some("demo::check(bool, int)"), 21));
}

#[test]
fn tables_are_searched_and_exported() {
    let mut page = page();
    let cursor = page.step(options(View::BoolToInt), "settle @_ZN4demo5checkEbi");
    let phis = page.panel(cursor, "Boolean phis");
    assert_eq!(page.rows(cursor, phis, "STRUCK OUT IN").len(), 2);

    let tsv = String::from_utf8(page.session.export(&Export::Tsv(whole(phis)), cursor).unwrap()).unwrap();
    assert!(tsv.starts_with("Phi\tState\tWhy\tFunction\n%kept\tpromotable\t\t'@_ZN4demo5checkEbi\n"), "{tsv}");
    let json: serde_json::Value =
        serde_json::from_slice(&page.session.export(&Export::Json(whole(phis)), cursor).unwrap()).unwrap();
    assert_eq!(json[2]["State"], "struck out in round 2");
}

#[test]
fn terms_are_marked_in_sentences() {
    let mut page = page();
    let cursor = page.step(options(View::BoolToInt), "assume @_ZN4demo5checkEbi:%kept");
    let term = |piece: &Piece| if let Role::Term(index) = piece.role { Some(GLOSSARY[index as usize].0) } else { None };
    assert_eq!(page.frame(cursor).sentence.0.iter().filter_map(term).collect::<Vec<_>>(), ["phi", "promotable"]);
}

#[test]
fn notes_speak_at_their_steps() {
    let notes = ";; at bool-to-int enter @count: Here is `@count`,\n;;   at last.\n;; at bool-to-int enter @gone: Lost.\n;; at sccp end: No.\n";
    let mut page = Page::open([notes, MODULE].concat(), options(View::BoolToInt));
    assert_eq!(page.overview.notes, [1]);
    assert_eq!(page.frame(at(1)).note.unwrap().to_string(), "Here is @count, at last.");
    assert_eq!(page.frame(at(2)).note, None);
    assert_eq!(page.overview.notices[0].extent.unwrap().start.line, 3);
}

#[test]
fn notes_name_their_view_and_warn_their_author() {
    let notes = ";; at scp end: A slip.\n;; ask ids start: Too early?\n";
    let page = Page::open([notes, MODULE].concat(), options(View::Ids));
    assert_eq!(page.overview.lesson, Some(View::Ids));
    let warned = page.overview.notices.iter().filter(|notice| notice.about_notes);
    assert_eq!(warned.map(|notice| notice.extent.unwrap().start.line).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn text_that_only_llvm_3_9_reads_offers_that_profile() {
    let old = "@a = global i32 0\n@b = global i1 icmp eq (i32* @a, i32* inttoptr (i64 8 to i32*))\n";
    let mut page = Page::open(old, options(View::Sccp));
    let offers = page.overview.notices.iter().flat_map(|notice| &notice.offers);
    let [Offer { action: Action::Configure(offered), .. }] = &offers.cloned().collect::<Vec<_>>()[..] else {
        panic!("one offer")
    };
    assert_eq!(offered.profile, Profile::Llvm39);
    page.run(offered.clone(), Bookmark::default());
    assert!(page.overview.ready && !page.overview.stale);
}

#[test]
fn a_reproducer_holds_one_function_and_a_run_line() {
    let page = Page::open(MODULE, options(View::BoolToInt));
    let text = String::from_utf8(page.session.export(&Export::Reproducer, at(0)).unwrap()).unwrap();
    assert!(text.starts_with("; RUN: opt -S -ppc-bool-ret-to-int < %s\n"), "{text}");
    assert!(text.contains("@count(i32 %step) {") && text.contains("@limit = ") && !text.contains("%kept"), "{text}");
    assert_eq!(Page::open(text, Options::default()).overview.notices, []);
}

#[test]
fn without_a_selection_the_solver_reproduces_the_result() {
    let page = Page::open(MODULE, options(View::Sccp));
    let text = String::from_utf8(page.session.export(&Export::Reproducer, at(0)).unwrap()).unwrap();
    assert!(text.starts_with("; RUN: opt -S -passes=sccp < %s | FileCheck %s\n"), "{text}");
    assert!(text.contains("; The result of @count ends as overdefined."), "{text}");
}

#[test]
fn a_module_read_as_llvm_3_9_is_refused_by_all_but_the_enumerator() {
    let mut old = options(View::Ids);
    old.profile = Profile::Llvm39;
    let mut document = Document::load("define i8* @f(i8* %p) {\n  ret i8* %p\n}", &old).unwrap();
    for &view in View::ALL {
        old.view = view;
        assert_eq!(document.trace(&old).is_ok(), view.has_profiles(), "{view:?}");
    }
    for &pass in Pass::ALL {
        assert!(document.optimize(pass).unwrap_err().to_string().contains("unsupported"));
    }
}
