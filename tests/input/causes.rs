//! Input that is not IR, or not LLVM 22's, gets one error that says what it is and what to do.

use crate::errors;

#[test]
fn each_cause_is_named_with_its_remedy() {
    let in_function = |line: &str| format!("@g = global i8 0\ndefine i64 @f() {{\n  {line}\n}}").into_bytes();
    let cases: [(Vec<u8>, &str, &str); 13] = [
        (b"#include <stdio.h>\nint main(void) {\n  return 0;\n}".into(), "C or C++", "clang -S -emit-llvm"),
        (b"pub fn square(n: i32) -> i32 {\n    n * n\n}".into(), "Rust", "rustc --emit=llvm-ir"),
        (b"func.func @f() {\n  %0 = arith.constant 1 : i32\n  return\n}".into(), "MLIR", "mlir-translate"),
        (b"square:\n        mov     eax, edi\n        ret".into(), "assembly", "-emit-llvm"),
        (b"Here:\n```c\nint f() { return 1; }\n```".into(), "C or C++", "clang"),
        (b"\0asm\x01\0\0\0\0\x07\x06remark".into(), "object file", "-emit-llvm"),
        (b"!<arch>\n".into(), "archive", "-flto"),
        (b" \n".into(), "empty", "clang"),
        (b"@@ -1,2 +1,2 @@\n define void @f() {\n-  ret void\n+  unreachable\n }".into(), "a diff", "one side"),
        (b"  %s = add i32 %a, 1\n  ret i32 %s".into(), "no function around", "define"),
        (in_function("ret i64 mul (i64 ptrtoint (ptr @g to i64), i64 2)"), "removed", "%tmp = mul"),
        (
            b"declare void @f() novel\n!0 = !{!\"clang version 24.0.1\"}".into(),
            "unsupported: expected",
            "LLVM 24 wrote this",
        ),
        (b"define i32 @square(int)(i32 %n) {\n  ret i32 %n\n}".into(), "`int`", "Demangle"),
    ];
    for (input, cause, remedy) in cases {
        let found = errors(input);
        assert_eq!(found.len(), 1, "{found:?}");
        assert!(found[0].message.contains(cause), "{found:?}");
        assert!(found[0].help.as_ref().is_some_and(|help| help.contains(remedy)), "{found:?}");
    }
}
