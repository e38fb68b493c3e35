//! `irscope opt` against `opt`.

use crate::support::irscope;
use crate::{both_rewrites, modules};

#[test]
fn cases_are_rewritten_as_llvm_does() {
    for (name, text) in modules("tests/sccp/cases") {
        for pass in ["sccp", "ipsccp<no-func-spec>"] {
            let [ours, theirs] = both_rewrites(pass, &text);
            assert!(
                ours == theirs,
                "{pass} on {name}:\n{}",
                similar::TextDiff::from_lines(&theirs, &ours).unified_diff()
            );
        }
    }
}

#[test]
fn a_later_function_sees_the_range_of_an_earlier_one() {
    let text = "define i8 @low(i8 %x) {\n  %y = and i8 %x, 3\n  ret i8 %y\n}\n\
                define i1 @user(i8 %x) {\n  %y = call i8 @low(i8 %x)\n  %small = icmp ult i8 %y, 4\n  ret i1 %small\n}\n";
    let [ours, theirs] = both_rewrites("sccp", text);
    assert_eq!(ours, theirs);
    assert!(ours.contains("ret i1 true"));
    assert!(irscope(&["lattice", "sccp", "-"], text).text().ends_with("@user\tret\t0\toverdefined\n"));
}

#[test]
fn warns_of_optnone() {
    let text = "define i8 @f() noinline optnone {\n  ret i8 0\n}\n";
    let warnings = |pass: &str| irscope(&["opt", &format!("-passes={pass}"), "-"], text).stderr;
    assert!(warnings("sccp").contains("<stdin>:1:1: warning: `sccp` skips this function"));
    assert_eq!(warnings("ipsccp"), "");
    assert_eq!(warnings("ipsccp<no-func-spec>"), "");
}

#[test]
fn an_address_is_folded_in_a_vector_too() {
    let text = "@word = global i64 0
@pointer = constant ptr @word
@vector = constant <1 x ptr> <ptr @word>
define <1 x ptr> @as_vector() {
  %r = load <1 x ptr>, ptr @pointer
  ret <1 x ptr> %r
}
define ptr @as_pointer() {
  %r = load ptr, ptr @vector
  ret ptr %r
}
define <vscale x 2 x i160> @below_the_divisor() {
  %r = urem <vscale x 2 x i160> splat (i160 ptrtoint (ptr @word to i160)), splat (i160 -7)
  ret <vscale x 2 x i160> %r
}
";
    let [ours, theirs] = both_rewrites("sccp", text);
    assert_eq!(ours, theirs);
    assert!(!ours.contains("%r"), "{ours}");
}
