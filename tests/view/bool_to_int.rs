//! The values that the view of BoolRetToInt shows.

use crate::*;

#[test]
fn the_tables_and_the_diff_tell_the_whole_story() {
    let mut page = Page::open(MODULE, options(View::BoolToInt));
    let cursor = page.step(options(View::BoolToInt), "truncate @_ZN4demo5checkEbi:%last+2");
    assert_eq!(
        page.table(cursor, "Boolean phis"),
        [
            "%kept|widened to i64|",
            "%mixed|struck out in round 1|its operand %small is computed by icmp",
            "%echo|struck out in round 2|it is fed by %mixed, which is struck out",
        ]
    );
    assert_eq!(page.table(cursor, "Uses")[0], "%echo in the call on line 35|leave|%echo was struck out in round 2");
    assert_eq!(page.table(cursor, "Reaching definitions").len(), 3);

    let diff = page.table(cursor, "Before and after");
    let changes: Vec<_> = diff.iter().filter(|line| !line.starts_with('|')).collect();
    assert_eq!(
        changes,
        [
            "+|%0 = zext i1 %answer to i64|wide form of %answer",
            "+|%kept1 = phi i64 [ 1, %entry ], [ %0, %ask ]|wide form of %kept",
            "+|%backToBool = trunc i64 %kept1 to i1|back to i1",
            "-|ret i1 %kept|%kept is widened",
            "+|ret i1 %backToBool|",
        ]
    );
}

#[test]
fn another_target_runs_as_64_bit_and_offers_32() {
    let mut page = Page::open(MODULE.replace("powerpc64le", "x86_64"), options(View::BoolToInt));
    let rewritten = |page: &Page| String::from_utf8(page.session.export(&Export::Rewritten, at(0)).unwrap()).unwrap();
    assert!(rewritten(&page).contains("phi i64"));
    let Action::Configure(narrow) = page.overview.notices[0].offers[0].action.clone() else { panic!("a switch") };
    page.run(narrow, Bookmark::default());
    assert!(rewritten(&page).contains("%kept1 = phi i32"));
}
