//! What a run tells of its progress.

use super::*;
use std::{cell::RefCell, rc::Rc};

type Reports = Vec<(&'static str, u32)>;

fn functions(count: usize) -> Vec<u8> {
    let function = |n| format!("define i32 @f{n:04}() {{\n  %v = add i32 1, 1\n  ret i32 %v\n}}\n");
    (0..count).map(function).collect::<String>().into_bytes()
}

/// The reports of a run and of its last frame.
fn reports(session: &mut Session, view: View) -> Reports {
    let heard = Rc::new(RefCell::new(Reports::new()));
    let listener = heard.clone();
    Session::on_progress(move |stage, percent| listener.borrow_mut().push((stage, percent)));
    session.request(Request::Run { options: options(view), bookmark: Bookmark::default() });
    session.request(Request::Frame { cursor: at(u32::MAX) });
    heard.take()
}

fn stages(reports: &Reports) -> Vec<&str> {
    let mut stages: Vec<_> = reports.iter().map(|report| report.0).collect();
    stages.dedup();
    stages
}

fn assert_fills_the_bar(reports: &Reports) {
    assert_eq!(reports[0].1, 0);
    assert!(reports.windows(2).all(|pair| (pair[0].1..pair[0].1 + 10).contains(&pair[1].1)), "{reports:?}");
    assert!((95..=100).contains(&reports.last().unwrap().1), "{reports:?}");
}

#[test]
fn text_and_bitcode_fill_the_bar_in_small_steps() {
    let mut session = Session::default();
    session.load(functions(1000));
    let text = reports(&mut session, View::Sccp);
    assert_eq!(stages(&text), ["Parsing", "Verifying", "Recording the steps", "Indexing the steps"]);
    assert_fills_the_bar(&text);

    session.load(session.export(&Export::Bitcode, at(0)).unwrap());
    let bitcode = reports(&mut session, View::Ids);
    assert_eq!(stages(&bitcode)[..4], ["Reading bitcode", "Verifying", "Disassembling", "Recording the steps"]);
    assert!(bitcode.is_sorted_by_key(|report| report.1) && bitcode.len() > 70, "{bitcode:?}");
}

#[test]
fn another_view_of_the_same_input_has_the_whole_bar() {
    let mut session = Session::default();
    session.load(functions(1000));
    reports(&mut session, View::Sccp);
    let again = reports(&mut session, View::Ids);
    assert_eq!(stages(&again), ["Recording the steps", "Indexing the steps"]);
    assert_fills_the_bar(&again);
}

#[test]
fn a_text_that_is_parsed_twice_does_not_take_the_bar_back() {
    let mut session = Session::default();
    session.load([&functions(1000)[..], b"That is all of the output.\n"].concat());
    let repaired = reports(&mut session, View::Sccp);
    assert!(repaired.is_sorted_by_key(|report| report.1), "{repaired:?}");
    assert_eq!(stages(&repaired).last(), Some(&"Indexing the steps"));
}
