//! Input that loads, with a word about what happened to it.

use crate::assert_prints_as_llvm;
use crate::support::irscope;

#[test]
fn broken_debug_info_is_dropped_as_in_llvm() {
    let intact = include_str!("upgrades/debug-calls.ll");
    for (from, to, fault) in [
        ("Version\", i32 3", "Version\", i32 2", "no valid version"),
        ("!llvm.dbg.cu = !{!1}", "", "not listed in `!llvm.dbg.cu`"),
        ("fragment, 0, 8)), !dbg !5", "fragment, 0, 8))", "this call has no `!dbg`"),
        ("line: 1, scope: !3)", "line: 1, scope: !8)\n!8 = distinct !DISubprogram(unit: !1)", "not in this function"),
        ("scope: !3, arg: 1)", "scope: !8)\n!8 = distinct !DISubprogram(unit: !1)", "different subprograms"),
        ("name: \"x\",", "name: \"x\", type: !2,", "the `type` of a `!DILocalVariable`"),
        ("unit: !1)", "unit: !1, retainedNodes: !{null})", "the `retainedNodes` of a `!DISubprogram`"),
        ("unit: !1)", "unit: !1, line: 1)", "a line but no file"),
        (
            "metadata !DIExpression()), !dbg !5\n  %slot",
            "metadata !DIExpression(7)), !dbg !5\n  %slot",
            "not well formed",
        ),
        (
            "!7 = distinct",
            "!8 = distinct !DISubprogram(unit: !1, retainedNodes: !{!4})\n!llvm.gcov = !{!8}\n!7 = distinct",
            "another scope",
        ),
        ("name: \"x\",", "name: \"x\", type: !DIBasicType(tag: DW_TAG_member),", "a tag that its kind cannot have"),
        ("name: \"x\",", "name: \"x\", type: !DIBasicType(size: 8),", "proper part of its variable"),
        ("directory: \"\"", "directory: \"\", checksumkind: CSK_SHA1, checksum: \"0f\"", "checksum"),
        ("filename: \"f.c\"", "filename: \"\"", "file has no name"),
        ("%x, metadata !4", "%x, metadata !DILocalVariable(arg: 1, scope: !3)", "the same argument"),
        ("@llvm.ctlz.i32(i32 %x), !dbg !5", "@f(i32 %x)", "could be inlined"),
    ] {
        let (printed, warnings) = assert_prints_as_llvm(fault, &intact.replace(from, to));
        assert!(!printed.contains("!DI") && warnings.contains(fault), "{warnings}");
    }
}

#[test]
fn a_broken_node_that_nothing_uses_is_harmless() {
    let source = [include_str!("upgrades/debug-calls.ll"), "!8 = !DILocalVariable(scope: !2)\n"].concat();
    let (printed, warnings) = assert_prints_as_llvm("unused node", &source);
    assert!(printed.contains("#dbg_value") && warnings.is_empty(), "{warnings}");
}

#[test]
fn an_old_intrinsic_of_a_target_is_declared() {
    let source = "\ndeclare <2 x i64> @llvm.x86.sse2.pmulu.dq(<4 x i32>, <4 x i32>)\n";
    let output = irscope(&["fmt", "-"], source);
    for part in ["may differ from LLVM", "@llvm.x86.sse2.pmulu.dq", "<stdin>:2:1"] {
        assert!(output.stderr.contains(part), "{}", output.stderr);
    }
    assert!(output.text().contains(source));
}

#[test]
fn a_cycle_of_scopes_is_broken_debug_info() {
    let cycle = "line: 1, scope: !8)\n!8 = distinct !DILexicalBlock(scope: !8)";
    let output = irscope(&["fmt", "-"], include_str!("upgrades/debug-calls.ll").replace("line: 1, scope: !3)", cycle));
    assert!(output.stderr.contains("not in this function"), "{}", output.stderr);
    assert!(!output.text().contains("!DI"));
}
