//! Large shapes, which a recursive or quadratic step would not get through.

use std::fmt::Write;

use irscope::view::{Pass, Root, View};

use crate::{both_rewrites, load, options};

/// A switch on `%x & mask` whose cases all meet in one phi.
fn fan(cases: u32, mask: u32) -> String {
    let (mut labels, mut blocks, mut incoming) = (String::new(), String::new(), String::new());
    for case in 0..cases {
        writeln!(labels, "i32 {case}, label %b{case}").unwrap();
        writeln!(blocks, "b{case}:\nbr label %out").unwrap();
        write!(incoming, ", [ {case}, %b{case} ]").unwrap();
    }
    format!(
        "define i32 @f(i32 %x) {{\nentry:\n%low = and i32 %x, {mask}\nswitch i32 %low, label %out [\n{labels}]\n{blocks}\
         out:\n%r = phi i32 [ %low, %entry ]{incoming}\nret i32 %r\n}}\n"
    )
}

#[test]
fn a_long_phi_loses_its_entries_in_llvms_order() {
    let [ours, theirs] = both_rewrites("sccp", &fan(200, 63));
    assert_eq!(ours, theirs);
}

#[test]
fn a_huge_switch_is_pruned() {
    let (mut document, mut text) = (load(&fan(50_000, 1)), Vec::new());
    document.optimize(Pass::Sccp).unwrap();
    document.print(&mut text).unwrap();
    assert_eq!(String::from_utf8(text).unwrap().matches("br label %out").count(), 2);
}

#[test]
fn a_chain_of_causes_may_be_as_long_as_the_function() {
    let mut text = "define i32 @f(i32 %v0) {\nbr label %b1\n".to_owned();
    for at in 1..=20_000 {
        writeln!(text, "b{at}:\n%v{at} = add i32 %v{}, 1\nbr label %b{}", at - 1, at + 1).unwrap();
    }
    text.push_str("b20001:\nret i32 %v20000\n}\n");
    let explanation = load(&text).why(&options(View::Sccp, &[]), "f", "ret").unwrap().value;
    assert_eq!((explanation.causes.len(), explanation.root), (20_002, Root::Argument));
}

/// A global whose range grows with each store, and a load behind each.
fn growing_global(stores: u32) -> String {
    let mut text = "@g = internal global i32 0\ndeclare void @use(i32)\ndefine void @f() {\nbr label %b0\n".to_owned();
    for at in 0..stores {
        writeln!(text, "b{at}:\nstore i32 {at}, ptr @g\n%v{at} = load i32, ptr @g\n%w{at} = add i32 %v{at}, 1")
            .unwrap();
        writeln!(text, "call void @use(i32 %w{at})\nbr label %b{}", at + 1).unwrap();
    }
    text + &format!("b{stores}:\nret void\n}}\n")
}

#[test]
fn a_global_may_change_as_often_as_it_is_used() {
    let [ours, theirs] = both_rewrites("ipsccp<no-func-spec>", &growing_global(60));
    assert_eq!(ours, theirs);
    let table = load(&growing_global(20_000)).lattice(&options(View::Ipsccp, &[])).unwrap().value;
    assert_eq!(table.rows.last().unwrap().state, "range i32 [0, 20000)");
}

#[test]
fn every_block_may_wait_for_an_undef() {
    let mut text = "define void @f() {\nbr label %b0\n".to_owned();
    for at in 0..20_000 {
        writeln!(text, "b{at}:\n%c{at} = icmp eq i8 undef, 0\nbr i1 %c{at}, label %b{}, label %b20000", at + 1)
            .unwrap();
    }
    text.push_str("b20000:\nret void\n}\n");
    let table = load(&text).lattice(&options(View::Sccp, &[])).unwrap().value;
    assert!(table.rows.iter().all(|row| ["executable", "feasible", "overdefined"].contains(&row.state.as_str())));
}
