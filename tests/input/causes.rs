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

#[test]
fn dumps_and_files_that_went_wrong_on_the_way_are_told_apart() {
    let machine = "# *** IR Dump After Finalize ISel (finalize-isel) ***:\n# Machine code for function f: IsSSA
Function Live Ins: $edi in %0\n\nbb.0 (%ir-block.0):\n  %0:gr32 = COPY $edi\n  RET 0, $eax\n";
    let mir_file = "--- |\n  define void @f() {\n    ret void\n  }\n...\n---\nname: f\ntracksRegLiveness: true
body: |\n  bb.0:\n    RET 0\n";
    let one_loop = "; *** IR Dump After LICMPass on loop %l in function f ***\n\n; Preheader:\nentry:\n  br label %l\n
; Loop:\nl:\n  br i1 %c, label %l, label %out\n\n; Exit blocks\nout:\n  ret void\n";
    let utf16: Vec<u8> = "\u{feff}BC└▐5\x14\0\0".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str, &str); 7] = [
        (machine.as_bytes(), "machine IR", "before instruction selection"),
        (mir_file.as_bytes(), "machine IR", "before instruction selection"),
        (one_loop.as_bytes(), "one loop", "-print-module-scope"),
        (&utf16, "bitcode that was saved as UTF-16", "PowerShell"),
        ("BC\u{fffd}\u{fffd}5\x14".as_bytes(), "bitcode that was saved as text", "-o FILE.bc"),
        (b"; ModuleID = 'a.c' define void @f() {   ret void }", "one comment", "with its lines"),
        (b"https://example.org/#v1.eNpLyUxKLAIABT4B", "a permalink", "browser"),
    ];
    for (input, cause, remedy) in cases {
        let found = errors(input);
        assert_eq!(found.len(), 1, "{found:?}");
        assert!(found[0].message.contains(cause), "{found:?}");
        assert!(found[0].help.as_ref().is_some_and(|help| help.contains(remedy)), "{found:?}");
    }
}
