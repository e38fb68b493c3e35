//! Searches and exports hold all the data, and what a table shows can be selected and linked to.

use crate::*;
use irscope::view::Link;
use std::collections::BTreeSet;

const END: u32 = u32::MAX;

const TWO: &str = "define i32 @f(i32 %a) {\n  %x = add i32 %a, 77\n  ret i32 %x\n}
define i32 @g(i32 %a, i32 %b) {\n  %y = add i32 %a, 77\n  %z = add i32 1, 2\n  ret i32 %z\n}\n";

fn tsv(page: &mut Page, cursor: Cursor, title: &str, search: &str) -> String {
    let query = TableQuery { panel: page.panel(cursor, title), search: search.into() };
    String::from_utf8(page.session.export(&Export::Tsv(query), cursor).unwrap()).unwrap()
}

#[test]
fn a_long_cell_is_whole_in_a_search_and_an_export_and_short_on_the_screen() {
    let string = format!("{}needle", "x".repeat(500));
    let source = format!("@s = constant [506 x i8] c\"{string}\"");
    for (view, title) in [(View::Ids, "Values"), (View::Bitcode, "Records")] {
        let mut page = Page::open(&*source, options(view));
        assert!(tsv(&mut page, at(END), title, "").contains(&string), "{view:?}");
        let panel = page.panel(at(END), title);
        let found = page.rows(at(END), panel, "needle");
        assert!(!found.is_empty(), "{view:?}");
        assert!(found[0].cells.iter().all(|cell| !cell.to_string().contains("needle")), "{view:?}");
    }
}

#[test]
fn a_long_shuffle_is_exported_whole_and_drawn_as_its_table_starts() {
    let uses: String = (0..50).map(|use_| format!("  %u{use_} = add i32 %x, 1\n")).collect();
    let order: Vec<_> = (0..50).map(|index| ((index + 7) % 50).to_string()).collect();
    let source =
        format!("define void @f(i32 %x) {{\n{uses}  ret void\n  uselistorder i32 %x, {{ {} }}\n}}", order.join(", "));
    let mut page = Page::open(source, options(View::Uselist));
    assert!(tsv(&mut page, at(END), "Shuffles", "").contains(&order.join(", ")));

    let shuffles = page.panel(at(END), "Shuffles");
    let cursor = Cursor { selection: page.rows(at(END), shuffles, "")[0].subject, ..at(END) };
    let Body::Figure(Figure::Shuffle(drawn)) = page.frame(cursor).panels[0].body.clone() else { panic!("no figure") };
    assert_eq!(drawn.reader.iter().map(u32::to_string).collect::<Vec<_>>(), order[..40]);
}

#[test]
fn searches_and_exports_take_in_the_functions_not_shown() {
    for (view, title) in
        [(View::Ids, "Values"), (View::Bitcode, "Value IDs"), (View::Sccp, "Values"), (View::Sccp, "Rewrite")]
    {
        let mut page = Page::open(TWO, options(view));
        let cursor = Cursor { function: Some(0), ..at(END) };
        let all = tsv(&mut page, cursor, title, "");
        assert!(all.contains("%x") && all.contains("%z"), "{all}");
        let some = tsv(&mut page, cursor, title, "%y");
        assert!(some.lines().count() == 2 && some.ends_with("\t'@g\n"), "{some}");

        let panel = page.panel(cursor, title);
        let found = page.rows(cursor, panel, "%y");
        assert_eq!((found.len(), &*found[0].cells[0].to_string()), (2, "In @g"));
    }
}

#[test]
fn no_cell_of_a_tsv_file_is_a_formula() {
    let mut page = Page::open("define void @f() \"=1+1\" {\n  ret void\n}", options(View::Ids));
    assert!(tsv(&mut page, at(END), "Attribute groups", "").ends_with("\t\"\"\"=1+1\"\"\"\n"));
    let mut page = Page::open("define i8 @f() {\n  %x = add i8 -2, 1\n  ret i8 %x\n}", options(View::Sccp));
    assert!(tsv(&mut page, at(END), "Values", "%x").contains("%x\t-1\t"));
}

#[test]
fn a_constant_leads_to_the_record_of_the_function_that_uses_it() {
    let mut page = Page::open(TWO, options(View::Bitcode));
    let records = page.panel(at(END), "Records");
    let mut id_of_77 = |user: &str| {
        let row = page.rows(at(END), records, &format!("{user} = ")).remove(0);
        let pieces = row.cells.iter().flat_map(|cell| &cell.0);
        let Some(Role::Name(subject)) = pieces.filter(|it| it.text == "i32 77").map(|it| it.role).next() else {
            panic!("no link in {row:?}")
        };
        page.frame(Cursor { selection: Some(subject), ..at(END) }).selection.unwrap().state.unwrap().0
    };
    assert!(id_of_77("%x").starts_with("ID 3 ") && id_of_77("%y").starts_with("ID 4 "));
}

#[test]
fn a_link_keeps_the_tab_and_whatever_a_table_can_select() {
    for &view in View::ALL {
        let mut page = Page::open(MODULE, options(view));
        let mut subjects = BTreeSet::new();
        for panel in page.frame(at(END)).panels {
            for row in page.rows(at(END), panel.id, "") {
                let roles = row.cells.iter().flat_map(|cell| &cell.0).map(|piece| piece.role);
                subjects.extend(roles.filter_map(|role| if let Role::Name(it) = role { Some(it) } else { None }));
                subjects.extend(row.subject);
            }
        }
        for subject in subjects {
            let cursor = Cursor { selection: Some(subject), front: Front::Chosen(1), ..at(END) };
            let fragment =
                ask!(page, Link, Request::Link { cursor, only_function: false, hide_debug: true, program: None });
            let Link { options, bookmark, .. } = Link::from_fragment(&fragment).unwrap();
            assert_eq!(bookmark.hide_debug, Some(true));
            page.run(options, bookmark.clone());
            let Cursor { selection, front, .. } = page.overview.cursor;
            assert_eq!((selection, front), (Some(subject), Front::Chosen(1)), "{view:?} {bookmark:?}");
        }
    }
}

#[test]
fn the_module_after_the_pass_is_whole_and_of_the_present_text() {
    let rewritten = |page: &Page| page.session.export(&Export::Rewritten, at(0));
    let mut only_f = options(View::Sccp);
    only_f.function = Some("f".into());
    let mut page = Page::open(TWO, only_f.clone());
    assert!(String::from_utf8(rewritten(&page).unwrap()).unwrap().contains("ret i32 3"));

    page.session.load("define oops".into());
    page.run(only_f, Bookmark::default());
    assert!(rewritten(&page).unwrap_err().contains("has errors"));
    assert_eq!(page.overview.downloads, []);
}

#[test]
fn the_exact_name_is_the_first_function_found() {
    let names = ["xmalloc", "mallocMutex", "Malloc", "malloc"];
    let source: String = names.map(|name| format!("define void @{name}() {{\n  ret void\n}}\n")).concat();
    let request = Request::Functions { search: "@malloc".into(), start: 0, count: 9 };
    let Response::Functions { entries, .. } = Page::open(source, Options::default()).session.request(request) else {
        panic!("no functions")
    };
    assert!(entries.iter().map(|entry| &entry.name).eq(names.iter().rev()));
}

#[test]
fn pins_take_numbers_as_people_write_them_and_a_wrong_one_changes_nothing() {
    let source = "define void @f(i32 %i, float %x) {\n  ret void\n}";
    let pinned = |pin: &str| {
        let mut options = options(View::Sccp);
        options.pins = vec![format!("@f:{pin}")];
        options
    };
    for (pin, note) in [
        ("%i=1e3", "1000"),
        ("%i=-0x10", "-16"),
        ("%x=1e3", "1.000000e+03"),
        ("%x=0.1", "0x3FB99999A0000000"),
        ("%x=-inf", "0xFFF0000000000000"),
        ("%x=NaN", "0x7FF8000000000000"),
    ] {
        let notes = Page::open(source, pinned(pin)).annotations(at(END));
        assert!(notes.iter().any(|it| it.text == note), "{pin}: {notes:?}");
    }
    let mut page = Page::open(source, pinned("%i=7"));
    let before = page.frame(at(END));
    assert!(ask!(page, Refused, Request::Try { options: pinned("%i=7x") }).contains("expected an integer"));
    assert_eq!(page.frame(at(END)), before);
}

#[test]
fn latin_1_is_shown_as_utf_8_that_is_the_same_module() {
    let input = b"; caf\xe9 \"\n@s = constant [6 x i8] c\"\xe9;\\\xe9\xc3\xa9\"\n";
    let page = Page::open(&input[..], Options::default());
    assert!(page.overview.decoded && !page.overview.stale);
    let text = String::from_utf8(page.session.export(&Export::Source, at(0)).unwrap()).unwrap();
    assert_eq!(text, "; café \"\n@s = constant [6 x i8] c\"\\E9;\\\\\\E9é\"\n");
    assert_eq!(page.session.export(&Export::Input, at(0)).unwrap(), input);
}
