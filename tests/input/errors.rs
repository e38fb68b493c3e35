//! Errors stand where LLVM's do, and one run reports several without echoes.

use crate::support::{irscope, llvm};
use crate::{errors, place};

#[test]
fn the_first_error_is_on_the_line_that_llvm_names() {
    let bodies = [
        "%a = add i32 %x, 1.0",
        "%a = add i64 %x, 1",
        "%x = add i32 1, 1",
        "%a = fadd i32 %x, %x",
        "%a = add i32 %nowhere, 1",
        "%7 = add i32 1, 1\n  %3 = add i32 1, 1",
        "%a = zext i32 %x to i8",
        "%a = store i32 0, ptr null",
        "%a = load i32, ptr null, align 3",
        "%a = load atomic i32, ptr null release, align 4",
        "%a = getelementptr { i8 }, ptr null, i32 0, i32 1",
        "%a = extractvalue { i8 } undef, 1",
        "%a = call i32 (i8) @f(i32 %x)",
        "%a = call i32 asm \"\", \"r\"(i32 %x)",
        "br i32 %x, label %b, label %b",
        "switch i32 %x, label %b [ i32 1, label %b\n i32 1, label %b ]",
        "ret i8 0",
        "store i32 0, ptr @nowhere",
        "fence seq_cst, !tag !9",
        "%a = add i32 1, 1\nb:",
    ];
    for body in bodies {
        let text = format!("\ndefine void @f(i32 %x) {{\n  {body}\n  ret void\n}}\n");
        let line =
            |stderr: String| stderr.split("<stdin>:").nth(1).and_then(|rest| rest.split(':').next()).map(str::to_owned);
        let theirs = line(llvm("llvm-as", &["-o", "-"], &text).error());
        assert!(theirs.is_some());
        assert_eq!(line(irscope(&["fmt", "--strict", "-"], &text).error()), theirs, "{body}");
    }
}

#[test]
fn several_errors_come_at_once() {
    let text = "@g = global i32 oops
define i32 @f(i32 %x) {
  %a = frob i32 %x
  %b = add i32 %a, 1
  switch i32 %b, lable %out [
    i32 1, label %out
  ]
out:
  ret i64 0
}
define void @unclosed() {
  ret void
define void @fine() {
  ret void
}
!0 = !{i32}
";
    assert_eq!(
        errors(text).iter().map(place).collect::<Vec<_>>(),
        [(1, 17), (3, 8), (5, 18), (9, 7), (13, 1), (16, 11)]
    );
}

#[test]
fn errors_are_capped() {
    assert_eq!(errors("@ = 1\n@g = 2\n".repeat(5000)).len(), 20);
}

#[test]
fn an_open_string_is_named() {
    let found = errors("@s = constant [1 x i8] c\"a\n\n");
    assert_eq!((found[0].message.as_str(), place(&found[0])), ("this string has no closing quote", (1, 25)));
}
