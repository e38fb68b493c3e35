//! The table of a function before and after a pass.

use irscope::view::View;
use irscope::view::protocol::{Action, Cursor, Panel, Request, Response, Row};

use crate::{Page, at, options};

/// Two folds with twenty unchanged lines between them, all numbered.
fn module() -> String {
    let chain: String = (3..23).map(|number| format!("  %{number} = xor i32 %{}, %0\n", number - 1)).collect();
    format!(
        "define i32 @f(i32 %0) {{\n  %2 = add i32 1, 1\n{chain}  %23 = add i32 2, 2\n  %24 = xor i32 %22, %23\n  ret i32 %24\n}}"
    )
}

fn rewrite(page: &mut Page, cursor: Cursor, search: &str) -> (Panel, Vec<Row>) {
    let Response::Frame(frame) = page.session.request(Request::Frame { cursor }) else { panic!("no frame") };
    let panel = frame.panels.into_iter().find(|panel| panel.title == "Rewrite").unwrap();
    let request = Request::Rows { cursor, panel: panel.id, search: search.to_owned(), start: 0, count: 100 };
    let Response::Rows(rows) = page.session.request(request) else { panic!("no rows") };
    (panel, rows.rows)
}

fn lines(rows: &[Row]) -> Vec<String> {
    rows.iter().map(|row| format!("{}{}", row.cells[0], row.cells[1])).collect()
}

#[test]
fn both_sides_have_the_numbers_of_the_input_and_a_long_run_folds() {
    let mut page = Page::open(module(), options(View::Sccp));
    let (_, rows) = rewrite(&mut page, at(u32::MAX), "");
    let shown = lines(&rows);
    for line in ["-%2 = add i32 1, 1", "+%3 = xor i32 2, %0", "%22 = xor i32 %21, %0", "+%24 = xor i32 %22, 4"] {
        assert!(shown.iter().any(|it| it == line), "{line}: {shown:#?}");
    }
    let fold = shown.iter().position(|line| line == "… 13 unchanged lines").unwrap_or_else(|| panic!("{shown:#?}"));

    let (_, unfolded) = rewrite(&mut page, Cursor { selection: rows[fold].subject, ..at(u32::MAX) }, "");
    assert_eq!(unfolded.len(), rows.len() + 12);
    assert_eq!(lines(&rewrite(&mut page, at(u32::MAX), "%12 = xor").1), ["… 13 unchanged lines"]);
}

#[test]
fn next_change_goes_round_the_changes() {
    let (mut page, mut cursor) = (Page::open(module(), options(View::Sccp)), at(u32::MAX));
    let mut visited = Vec::new();
    for _ in 0..3 {
        let (panel, rows) = rewrite(&mut page, cursor, "");
        let offer = panel.offers.iter().find(|offer| offer.label == "Next change").unwrap();
        let Action::Select(next) = offer.action else { panic!("{offer:?}") };
        cursor.selection = Some(next);
        visited.push(rows.iter().find(|row| row.subject == Some(next)).unwrap().cells[1].to_string());
    }
    assert_eq!(visited, ["%2 = add i32 1, 1", "%23 = add i32 2, 2", "%2 = add i32 1, 1"]);
}
