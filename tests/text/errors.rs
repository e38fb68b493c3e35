//! Input that LLVM rejects too. Each case has what our message must say.

use crate::support::{irscope, llvm};

#[track_caller]
fn assert_rejected(source: &str, line: usize, message: &str) {
    assert_ne!(llvm("llvm-as", &["-disable-output"], source).status, Some(0), "LLVM accepts:\n{source}");
    let error = irscope(&["fmt", "--strict", "-"], source).error();
    assert!(error.contains(message) && error.contains(&format!("<stdin>:{line}:")), "{source}\n{error}");
}

#[test]
fn malformed_attributes() {
    for (signature, message) in [
        ("() nonnull", "does not apply to functions"),
        ("(ptr nounwind)", "does not apply to parameters"),
        ("(ptr dereferenceable(0))", "cannot be 0"),
        ("(ptr byval)", "expected `(`"),
        ("(ptr captures(none, address))", "must stand alone"),
        ("(ptr captures(ret: none, ret: none))", "only once"),
        ("(ptr initializes((0, 4), (4, 8)))", "must ascend"),
        ("(i8 range(i8 0, 256))", "does not fit"),
        ("(i8 range(i8 3, 3))", "empty range"),
        ("(i8 range(i16 0, 3))", "does not suit"),
        ("(float nofpclass())", "class of floats"),
        ("(float nofpclass(1024))", "from 1 to 1023"),
        ("(i8) allocsize(0, 0)", "twice"),
        ("() allockind(\"borrow\")", "takes a list of alloc"),
        ("() memory(argmem: read, write)", "before the locations"),
    ] {
        assert_rejected(&format!("\ndeclare void @f{signature}\n"), 2, message);
    }
}

#[test]
fn malformed_debug_info() {
    for (node, message) in [
        ("!DIThing()", "a kind of metadata node"),
        ("!DILocation(line: 1)", "needs the field `scope`"),
        ("!DILocation(scope: null)", "cannot be null"),
        ("!DILocation(scope: !0, column: 65536)", "the limit is 65535"),
        ("!DILocation(scope: !0, line: 1, line: 2)", "given twice"),
        ("!DILocation(scope: !0, row: 1)", "has no field `row`"),
        ("!DIBasicType(encoding: DW_ATE_wobbly)", "a known DWARF type attribute encoding"),
        ("!DISubrange(count: -2)", "at least -1"),
        ("!DISubrange(count: 9223372036854775808)", "does not fit in 64 bits"),
        ("!DIEnumerator(name: \"\", value: -1, isUnsigned: true)", "cannot be negative"),
        ("!DIFile(filename: \"\", directory: \"\", checksum: \"0\")", "go together"),
        ("!DIGlobalVariable(name: \"\")", "cannot be empty"),
        ("!DISubprogram(spFlags: DISPFlagDefinition)", "must be `distinct`"),
        ("distinct !DICompileUnit(file: !0)", "needs either `language`"),
        ("!DIExpression(DW_OP_guess)", "a known DWARF op"),
    ] {
        assert_rejected(&format!("!0 = !{{}}\n!1 = {node}\n"), 2, message);
    }
}

/// In each body, `|` starts a new line, and `>` the one with the error.
#[test]
fn broken_functions() {
    for (body, message) in [
        ("entry:>br label %entry", "entry block"),
        (">%a = add i8 %b, 1|%b = add i8 1, 1|ret void", "`%b` is not defined on every path"),
        (">%a = add i8 %a, 1|ret void", "only a phi can use its own result"),
        ("br i1 %c, label %l, label %r|l: %a = add i8 1, 1|br label %r|r:>%b = add i8 %a, 1|ret void", "`%a` is not"),
        ("br i1 %c, label %l, label %r|l: br label %r|r:>%p = phi i8 [0, %l]|ret void", "lacks an entry"),
        ("br label %l|l:>%p = phi i8 [0, %0], [1, %l]|ret void", "`%l` is not a predecessor"),
        ("br label %l|l:>%p = phi i8 [0, %0], [0, %0]|ret void", "more entries"),
        ("br i1 %c, label %l, label %l|l:>%p = phi i8 [0, %0], [1, %0]|ret void", "two different values"),
        ("br label %l|l:>%p = phi i8 [%p, %0]|ret void", "`%p` is not defined on every path"),
        ("br label %l|l: %a = add i8 1, 1>%p = phi i8 [0, %0]|ret void", "must come before"),
        (
            "%a = invoke i8 null() to label %l unwind label %r|l: ret void|r: landingpad i8 cleanup>resume i8 %a",
            "`%a` is not defined on every path",
        ),
        (">%a = call i8 @llvm.abs.i8(i8 1, i1 %c)|ret void", "argument 2 of `llvm.abs` must be a constant"),
        (">%a = load i8, ptr null, !range !{i16 0, i16 1}|ret void", "`!range` needs pairs"),
    ] {
        let line = 2 + body.split('>').next().unwrap().matches('|').count() + 1;
        let source = format!("define void @f(i1 %c) personality ptr null {{\n{}\n}}\n", body.replace(['|', '>'], "\n"));
        assert_rejected(&source, line, message);
    }
}

#[test]
fn broken_globals() {
    assert_rejected("@a = alias i8, ptr @b\n@b = alias i8, ptr @a\n", 1, "cycle of aliases");
    assert_rejected("define void @llvm.trap() {\n  ret void\n}\n", 1, "cannot have a body");
    let call = "define i8 @f() {\n  %a = call i8 @llvm.smax.i8(i8 1)\n  ret i8 %a\n}\n";
    assert_rejected(call, 2, "wrong types");
    assert_rejected(&format!("{call}declare i8 @llvm.smax.i8(i8)\n"), 2, "do not fit the intrinsic `llvm.smax`");
}

#[test]
fn several_faults_are_reported_at_once() {
    let source = "define void @f() {\n  %a = add i8 %a, 1\n  %b = add i8 %b, 1\n  ret void\n}\n";
    let error = irscope(&["fmt", "-"], source).error();
    assert!(error.contains("<stdin>:2:3") && error.contains("<stdin>:3:3"), "{error}");
}
