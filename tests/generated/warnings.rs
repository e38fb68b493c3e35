//! Where a fold may differ from LLVM's we say so, and only there.

use crate::SCCP;
use crate::support::irscope;

/// The warnings about a function `@f(ptr %p)` that computes `%r` of type `ty`.
fn warnings(ty: &str, body: &str, rest: &str) -> String {
    let module = format!("define {ty} @f(ptr %p) {{\n{body}\nret {ty} %r\n}}\n{rest}");
    let output = irscope(&["opt", SCCP, "-"], module);
    assert_eq!(output.status, Some(0), "{}", output.stderr);
    output.stderr.lines().filter(|line| line.contains("may differ from LLVM")).collect()
}

#[test]
fn only_an_inexact_library_call_warns() {
    let call = |name, x| {
        warnings("double", &format!("%r = call double @{name}(double {x})"), &format!("declare double @{name}(double)"))
    };
    assert!(call("exp", "1.0").contains("C library"));
    assert!(call("log2", "3.0").contains("C library"));
    for (name, x) in [("exp", "0.0"), ("log2", "8.0"), ("log10", "1000.0"), ("sqrt", "2.0"), ("floor", "2.5")] {
        assert_eq!(call(name, x), "", "{name}({x})");
    }
}

#[test]
fn a_foldable_intrinsic_of_a_target_warns() {
    let body = "%r = call i32 @llvm.x86.sse.cvtss2si(<4 x float> splat (float 2.0))";
    assert!(warnings("i32", body, "declare i32 @llvm.x86.sse.cvtss2si(<4 x float>)").contains("x86.sse.cvtss2si"));
}

#[test]
fn a_division_warns_only_if_it_may_be_constant() {
    let divide = |by| {
        let dividend = "%x = load <2 x i32>, ptr %p\n%y = udiv <2 x i32> splat (i32 99), %x";
        warnings("<2 x i32>", &format!("{dividend}\n%r = udiv <2 x i32> %y, splat (i32 {by})"), "")
    };
    assert_eq!(divide(10), "");
    assert!(divide(100).contains("`udiv`"));
}

/// Each dividend is small only because anything else would be poison, which LLVM may know.
#[test]
fn a_trial_that_breaks_a_flag_refutes_nothing() {
    for dividend in ["ashr exact <2 x i8> splat (i8 -2), %y", "udiv exact <2 x i8> splat (i8 1), %y"] {
        let body = format!("%y = load <2 x i8>, ptr %p\n%x = {dividend}\n%r = sdiv <2 x i8> %x, splat (i8 3)");
        assert!(warnings("<2 x i8>", &body, "").contains("`sdiv`"), "{dividend}");
    }
}

#[test]
fn an_expression_that_doubles_at_each_step_is_cut_off() {
    let step = |at: u32| format!("%w{at} = xor i64 %v{at}, 1\n%v{} = sub i64 %v{at}, %w{at}\n", at + 1);
    let body = format!("%v0 = ptrtoint ptr @g to i64\n{}%r = sub i64 %v80, 1", (0..80).map(step).collect::<String>());
    assert!(warnings("i64", &body, "@g = global i8 0").contains("too large"));
}
