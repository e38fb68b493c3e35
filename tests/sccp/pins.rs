//! What-if: pinned arguments.

use irscope::view::{LatticeRow, View};

use crate::{both_rewrites, load, options};

const MODULE: &str = include_str!("cases/pins.ll");

fn rows(text: &str, view: View, pins: &[&str]) -> Vec<LatticeRow> {
    load(text).lattice(&options(view, pins)).unwrap().value.rows
}

/// The module with a constant in place of each use of an argument of `@power`.
fn replaced(text: &str, argument: &str, constant: &str) -> String {
    let line = |line: &str| if line.starts_with("define") { line.to_owned() } else { line.replace(argument, constant) };
    text.lines().map(|text| line(text) + "\n").collect()
}

#[test]
fn a_constant_gives_what_llvm_finds_when_the_argument_is_replaced() {
    for exponent in ["0", "1", "2", "50", "-1"] {
        let constants = [("%exponent", exponent), ("%base", "3"), ("%scale", "9.0"), ("%from", "@table")];
        for pinned in (1..=constants.len()).map(|count| &constants[..count]) {
            let text =
                pinned.iter().fold(MODULE.to_owned(), |text, (argument, constant)| replaced(&text, argument, constant));
            let pins: Vec<String> =
                pinned.iter().map(|(argument, constant)| format!("@power:{argument}={constant}")).collect();
            let pins: Vec<&str> = pins.iter().map(String::as_str).collect();
            for (view, pass) in [(View::Sccp, "sccp"), (View::Ipsccp, "ipsccp<no-func-spec>")] {
                let is_other = |row: &LatticeRow| pinned.iter().all(|(argument, _)| row.name != *argument);
                let [with_pins, with_constants]: [Vec<_>; 2] = [rows(MODULE, view, &pins), rows(&text, view, &[])]
                    .map(|rows| rows.into_iter().filter(is_other).collect());
                assert_eq!(with_pins, with_constants, "{pins:?}");
                // `opt` does not print its lattice, but its constants, flags, ranges and blocks all follow from it.
                let [ours, theirs] = both_rewrites(pass, &text);
                assert_eq!(ours, theirs, "{pins:?}");
            }
        }
    }
}

#[test]
fn every_spelling_of_a_value_is_read() {
    for (pin, name, state) in [
        ("@power:%base=7", "%base", "range i32 [7, 8)"),
        ("power:%base = i32 0x10", "%base", "range i32 [16, 17)"),
        ("@power:%base=4294967295", "%base", "range i32 [-1, 0)"),
        ("@power:%base=[-2, 10)", "%base", "range i32 [-2, 10)"),
        ("@power:%base=[0,9]", "%base", "range i32 [0, 10)"),
        ("@power:%base=10..2", "%base", "range i32 [10, 2)"),
        ("@power:%exponent=[1, 2147483648)", "%trivial", "range i1 [0, -1)"),
        ("@power:%scale=2", "%scale", "constant float 2.000000e+00"),
        ("@power:%from=null", "%from", "constant ptr null"),
        ("@twice:%v=4", "%doubled", "range i32 [8, 9)"),
    ] {
        let rows = rows(MODULE, View::Ipsccp, &[pin]);
        assert_eq!(rows.iter().find(|row| row.name == name).unwrap().state, state, "{pin}");
    }
}

#[test]
fn a_bad_pin_says_what_is_wrong() {
    for (pin, problem) in [
        ("7", "has the form @f:%x=7"),
        ("@nobody:%x=1", "no function @nobody"),
        ("@twice:%r=1", "only arguments, loads, calls and global variables can be pinned"),
        ("@twice:%w=1", "@twice has no value %w; its arguments are %v"),
        ("@nothing=1", "or @g=7 for a global variable of the module"),
        ("@twice:%v=many", "expected an integer"),
        ("@twice:%v=4294967296", "does not fit in i32"),
        ("@twice:%v=[3, 3)", "the range is empty"),
        ("@power:%from=8", "null or to a global"),
    ] {
        let error = load(MODULE).lattice(&options(View::Sccp, &[pin])).unwrap_err().to_string();
        assert!(error.contains(problem), "{pin}: {error}");
    }
}
