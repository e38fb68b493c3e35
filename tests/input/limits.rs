//! Each limit of the loader: input at the limit works, and input past it is refused clearly.

use irscope::view::Document;

use crate::errors;
use crate::support::irscope;

#[track_caller]
fn assert_limit(text: impl Fn(usize) -> String, limit: usize, words: &str) {
    for command in [&["fmt", "-"][..], &["as", "-o", "-", "-"], &["lattice", "ipsccp", "-"]] {
        irscope(command, text(limit)).bytes();
    }
    for size in [limit + 2, limit * 100] {
        let message = &errors(text(size))[0].message;
        assert!(message.contains("unsupported") && message.contains(words), "{message}");
    }
}

fn wrapped(open: &str, core: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), core.to_owned(), close.repeat(depth)].concat()
}

#[test]
fn nesting() {
    assert_limit(|n| format!("@g = external global {}", wrapped("[1 x ", "i8", "]", n)), 256, "256 levels");
    assert_limit(|n| format!("!n = !{{!0}}\n!0 = {}", wrapped("!{", "", "}", n)), 256, "256 levels");
    let offset = |n| wrapped("getelementptr (i8, ptr ", "@g", ", i64 1)", n);
    assert_limit(|n| format!("@g = global ptr {}", offset(n)), 256, "256 levels");
    let structs = |n| (0..n).map(|i| format!("%s{i} = type {{ %s{} }}\n", i + 1)).collect::<String>();
    assert_limit(|n| format!("{}%s{n} = type {{}}\n@g = external global %s0", structs(n)), 256, "256 levels");
}

#[test]
fn integer_width() {
    let square = |n| format!("define i{n} @f() {{\n  %a = mul i{n} -3, -5\n  ret i{n} %a\n}}");
    assert_limit(square, 65_536, "65536 bits");
}

#[test]
fn vector_lanes() {
    assert_limit(|n| format!("@g = global <{n} x i8> splat (i8 1)"), 65_536, "65536 lanes");
}

#[test]
fn input_size() {
    // Zeroed memory is not touched until it is read, so this takes none if the refusal comes first.
    let message = &errors(vec![0; Document::MAX_INPUT_BYTES + 1])[0].message;
    assert!(message.contains("the limit is 1024 MB"), "{message}");
}
