//! The source tab and the search: which file a text is, the notes on its lines, and the way to the IR.

use crate::*;
use irscope::view::Link;

const RING: &str = include_str!("../../www/examples/ring.c");
const RING_IR: &str = include_str!("../../www/examples/why-still-here.ll");
const END: u32 = u32::MAX;

fn ring(view: View) -> Page {
    Page::open(RING_IR, options(view))
}

fn identify(page: &mut Page, name: &str, text: &str) -> (Vec<String>, String) {
    let found = ask!(page, ProgramMatch, Request::MatchProgram { name: name.into(), text: text.into() });
    (found.paths, found.notice.map(|notice| notice.text.to_string()).unwrap_or_default())
}

fn notes(page: &mut Page, cursor: Cursor, line: u32) -> ProgramNotes {
    ask!(page, ProgramNotes, Request::ProgramNotes { cursor, paths: vec!["ring.c".into()], first: line, last: line })
}

fn texts(page: &mut Page, step: u32, line: u32) -> Vec<String> {
    notes(page, at(step), line).notes.into_iter().map(|note| note.text).collect()
}

fn click(page: &mut Page, line: u32, word: &str) -> Option<Selection> {
    let request = Request::ProgramSubject { cursor: at(END), paths: vec!["ring.c".into()], line, word: word.into() };
    ask!(page, Subject, request)
}

/// A module whose debug info names these files, each with the checksum of a text.
fn with_files(files: &[(&str, &str)]) -> Page {
    let file = |(index, (path, text)): (usize, &(&str, &str))| {
        let sum = md5::compute(text);
        format!(
            "!{} = !DIFile(filename: \"{path}\", directory: \"/\", checksumkind: CSK_MD5, checksum: \"{sum:x}\")\n",
            index + 2
        )
    };
    let head = "!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!1}\n!0 = distinct !DICompileUnit(language: DW_LANG_Rust, \
                file: !2)\n!1 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
    let kept: Vec<String> = (0..files.len()).map(|index| format!("!{}", index + 2)).collect();
    let files: String = files.iter().enumerate().map(file).collect();
    Page::open(format!("{head}!kept = !{{{}}}\n{files}", kept.join(", ")), options(View::Sccp))
}

#[test]
fn a_checksum_tells_files_of_one_name_apart() {
    let mut page = with_files(&[("src/a/mod.rs", "a\n1\n"), ("src/b/mod.rs", "b\r\n2\r\n"), ("src/lib.rs", "lib")]);
    for (text, path) in [("a\n1\n", "src/a/mod.rs"), ("a\r\n1\r\n", "src/a/mod.rs"), ("b\n2\n", "src/b/mod.rs")] {
        assert_eq!(identify(&mut page, "mod.rs", text), (vec![path.to_owned()], String::new()));
    }
    let (paths, notice) = identify(&mut page, "mod.rs", "edited");
    assert!(paths.is_empty() && notice.contains("src/a/mod.rs and src/b/mod.rs"), "{notice}");

    let (paths, notice) = identify(&mut page, "lib.rs", "edited");
    assert!(paths == ["src/lib.rs"] && notice.contains("lines may be off"), "{notice}");
    assert!(identify(&mut page, "main.rs", "other").1.contains("names no file main.rs"));
}

#[test]
fn the_users_file_comes_before_a_librarys_of_its_name() {
    let mut page = with_files(&[("/rustc/abc/library/core/src/fmt/mod.rs", "theirs"), ("src/fmt/mod.rs", "ours")]);
    assert_eq!(identify(&mut page, "mod.rs", "edited").0, ["src/fmt/mod.rs"]);
}

#[test]
fn without_checksums_the_name_decides_and_nothing_is_claimed() {
    assert_eq!(identify(&mut ring(View::Ipsccp), "ring.c", RING), (vec!["ring.c".to_owned()], String::new()));
    let mut plain = Page::open("declare void @f()", options(View::Sccp));
    assert!(identify(&mut plain, "ring.c", RING).1.contains("no debug info"));
}

#[test]
fn variables_have_the_states_of_the_step_and_checks_their_outcome_at_the_end() {
    let mut page = ring(View::Ipsccp);
    assert_eq!(texts(&mut page, END, 4), ["slots holds: 16"]);
    assert_eq!(texts(&mut page, END, 10), ["division: by a constant", "i: in [0, 16)"]);
    assert_eq!(texts(&mut page, END, 11), ["bounds check: folded"]);
    assert_eq!(texts(&mut page, END, 16), ["division: survives", "i: overdefined"]);

    let early = page.step(options(View::Ipsccp), "change @growing:%cmp 1");
    assert_eq!(texts(&mut page, early.step, 16), ["i: in [0, 16)"]);
    assert_eq!(texts(&mut page, early.step, 17), [""; 0]);
    assert_eq!(notes(&mut page, early, 1).step, Some(17));
}

#[test]
fn only_the_solver_says_that_a_line_never_runs() {
    let is_dead = |page: &mut Page| (1..20).any(|line| texts(page, END, line).contains(&"never runs".to_owned()));
    for view in [View::Ids, View::Metadata, View::Uselist, View::Bitcode, View::BoolToInt, View::Ipsccp] {
        assert!(!is_dead(&mut ring(view)), "{view:?}");
    }
    // Now `fixed` is not called from anywhere.
    let hidden = RING_IR.replacen("define hidden i32 @fixed", "define internal i32 @fixed", 1);
    assert_eq!(texts(&mut Page::open(hidden, options(View::Ipsccp)), END, 12), ["never runs"]);
}

#[test]
fn lines_are_linked_both_ways() {
    let mut page = ring(View::Ipsccp);
    for (line, word, name) in
        [(16, "size", "%0"), (16, "hash", "%hash"), (16, "i", "%rem"), (17, "if", "%cmp"), (5, "", "@size")]
    {
        assert_eq!(click(&mut page, line, word).unwrap().name, name, "{line} {word}");
    }
    assert!(click(&mut page, 14, "").is_none());

    let load = click(&mut page, 16, "size").unwrap();
    let found = notes(&mut page, Cursor { selection: Some(load.subject), ..at(END) }, 1);
    let line = load.extent.unwrap().start.line;
    assert_eq!((found.selection, found.related), (Some(16), vec![line, line + 1]));
}

#[test]
fn one_search_finds_lines_and_variables_and_lists_near_misses() {
    let mut page = ring(View::Ipsccp);
    let mut find = |search: &str| {
        let found = ask!(page, Matches, Request::Find { search: search.into() });
        let matches = found.matches.iter().map(|it| format!("{}: {}", it.title, it.detail));
        matches.chain(found.hint.map(|hint| hint.to_string())).collect::<Vec<_>>()
    };
    assert_eq!(find("ring.c:17"), ["bounds check: ring.c:17 · %cmp in @growing"]);
    assert_eq!(find("slot"), ["slots: ring.c:4 · @slots"]);
    assert_eq!(find("hash"), ["hash: ring.c:9 · %hash in @fixed", "hash: ring.c:15 · %hash in @growing"]);
    assert!(find("growng")[0].contains("did you mean growing?"));
    assert!(find("ring.c:18")[0].ends_with("The nearest lines with one: 17, 16, 11, 10."));
}

#[test]
fn a_link_holds_the_source_file() {
    let mut page = ring(View::Ipsccp);
    let program = Program { name: "ring.c".into(), text: RING.into(), flags: "-DX".into(), ..Program::default() };
    let mut share = |only_function| {
        let request = Request::Link { cursor: at(0), only_function, hide_debug: false, program: Some(program.clone()) };
        Link::from_fragment(&ask!(page, Link, request)).unwrap().program
    };
    assert_eq!((share(false), share(true)), (Some(program.clone()), None));

    let kept = Link::from_fragment(include_str!("links/v1-source.txt")).unwrap().program.unwrap();
    assert_eq!((&*kept.name, &*kept.text, &*kept.level, &*kept.flags), ("a.c", "int a;\n", "-Os", "-DX"));
}

#[test]
fn a_large_module_opens_on_the_overview() {
    let function = |index| format!("define i32 @f{index}(i32 %n) {{\n  %q = udiv i32 9, %n\n  ret i32 %q\n}}\n");
    let first_panel = |functions: u32| {
        let mut page = Page::open((0..functions).map(function).collect::<String>(), options(View::Ipsccp));
        page.frame(Cursor { front: Front::Automatic, ..at(END) }).panels.remove(0)
    };
    assert_ne!(first_panel(199).title, "Overview");
    let panel = first_panel(200);
    assert!(panel.title == "Overview" && matches!(panel.body, Body::Table(Table { rows: 400, .. })), "{panel:?}");
}
