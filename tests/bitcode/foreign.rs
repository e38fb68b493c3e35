//! Files that LLVM 22 did not write, and yet reads: those of other writers, and of older releases.

use crate::support::irscope;
use crate::tree::*;
use crate::{SUM, assert_same_lines, llvm_as, llvm_dis, module_text};

fn tree(text: &str) -> Block {
    Block::read(&llvm_as(text))
}

/// We read it as `llvm-dis` does, `check` passes it, and the text has each of `parts`. Gives what `check` says.
#[track_caller]
fn assert_read(file: &Block, parts: &[&str]) -> String {
    let file = file.write();
    let ours = irscope(&["fmt", "-"], &file);
    assert!(!ours.stderr.contains("may differ"), "{}", ours.stderr);
    let ours = module_text(&ours.text());
    assert_same_lines(&llvm_dis(&file), &ours, "the text");
    for part in parts {
        assert!(ours.contains(part), "no `{part}` in\n{ours}");
    }
    irscope(&["check", "-"], &file).text()
}

#[test]
fn an_abbreviation_is_judged_only_when_it_is_used() {
    use Encoding::*;
    let mut file = tree(SUM);
    let odd = [vec![Literal(1), Array, Fixed(8), Array, Char6], vec![Blob, Vbr(1)], vec![Literal(2), Array]];
    file.blocks(MODULE)[0].entries.splice(..0, odd.map(Entry::Abbrev));
    assert_eq!(assert_read(&file, &["%less"]), "LLVM 22 reads this.\n");
}

#[test]
fn a_short_integer_of_a_wide_type_is_sign_extended() {
    let mut file = tree("@g = global i128 36893488147419103232");
    *file.records(CONSTANTS, 5)[0] = Record { code: 4, operands: vec![3], blob: None };
    assert_read(&file, &["global i128 -1"]);
}

#[test]
fn what_llvm_passes_over_is_read_and_noted() {
    let mut file = tree(&format!("{SUM} declare void @f() cold\n!n = !{{!0}}\n!0 = !{{i32 7}}"));
    file.blocks(METADATA)[0].entries.insert(0, record(60, &[1, 2]));
    file.records(ATTRIBUTE_LISTS, 2)[0].operands.push(0);
    file.records(FUNCTION, 2)[0].operands.push(9);
    file.blocks(FUNCTION)[0].entries.push(Entry::Block(Block { id: 99, ..Block::default() }));
    let report = assert_read(&file, &["!{i32 7}", "cold"]);
    for note in ["CODE_60", "no attribute group 0", "reads only 4 of the 5 operands", "skips a BLOCK_99"] {
        assert!(report.lines().any(|line| line.starts_with("warning: at bit") && line.contains(note)), "{report}");
    }
}

#[test]
fn groups_for_one_place_are_merged_and_unsuited_attributes_dropped() {
    let mut file = tree("declare void @f(i32) cold");
    let (nounwind, nonnull, zero_align) = (&[7, 0xffff_ffff, 0, 18], &[8, 1, 0, 39], &[9, 1, 1, 1, 0]);
    file.blocks(ATTRIBUTE_GROUPS)[0].entries.extend([record(3, nounwind), record(3, nonnull), record(3, zero_align)]);
    file.records(ATTRIBUTE_LISTS, 2)[0].operands.extend([7, 8, 9]);
    assert_read(&file, &["@f(i32) #0", "{ cold nounwind }"]);
}

#[test]
fn a_name_that_is_taken_gets_a_number() {
    let mut file = tree(&format!(
        "{SUM}%a = type {{ i8 }}\n%b = type {{ i16 }}\n@x = external global %a\n@y = external global %b"
    ));
    file.records(TYPES, 19)[1].operands = vec![b'a'.into()];
    file.records(MODULE, 7)[1].operands[0] = 0;
    for entry in file.blocks(FUNCTION).remove(0).records(SYMBOLS, 1) {
        entry.operands.splice(1.., [b'v'.into()]);
    }
    assert_read(&file, &["@x.1 = external global %a.0", "%v4"]);
}

#[test]
fn a_removed_constant_expression_becomes_instructions() {
    let mut file = tree(
        "@g = global i8 0
        define { i64, i8 } @f(i1 %c) {
        entry:
          %first = or i64 xor (i64 ptrtoint (ptr @g to i64), i64 3), 1
          br i1 %c, label %join, label %other
        other:
          br label %join
        join:
          %p = phi i64 [ xor (i64 ptrtoint (ptr @g to i64), i64 3), %entry ], [ %first, %other ]
          ret { i64, i8 } { i64 xor (i64 ptrtoint (ptr @g to i64), i64 3), i8 1 }
        }",
    );
    file.records(CONSTANTS, 10)[0].operands[0] = 2;
    assert_read(&file, &["%constexpr = mul i64", "label %phi.constexpr", "%constexpr.ins"]);

    let mut file = tree("@g = global i64 xor (i64 ptrtoint (ptr @g to i64), i64 3)");
    file.records(CONSTANTS, 10)[0].operands[0] = 2;
    assert!(irscope(&["fmt", "-"], file.write()).error().contains("`mul` only as an instruction"));
}

#[test]
fn types_that_old_records_leave_out_come_from_typed_pointers() {
    let mut file = tree(
        "@g = external global i16
        declare void @take(ptr byval(i16))
        define void @f(ptr sret(i16) %p) {
          call void @take(ptr byval(i16) %p)
          %old = atomicrmw add ptr %p, i16 1 seq_cst
          %now = load i16, ptr %p
          call void asm \"\", \"=*m\"(ptr elementtype(i16) %p)
          ret void
        }",
    );
    // `ptr` becomes `i16*`, which must come after `i16` as a new, first type.
    let groups = file.records(ATTRIBUTE_GROUPS, 3);
    let short = groups[0].operands[4];
    for group in groups {
        let is_element_type = group.operands[3] == 77;
        group.operands.splice(2.., if is_element_type { [0, 68] } else { [0, group.operands[3]] });
    }
    let types = &mut file.blocks(TYPES)[0].entries;
    types.swap(1, short as usize + 1);
    types[short as usize + 1] = record(8, &[0, 0]);
    let swapped = |id: &mut u64| {
        *id = if *id == 0 {
            short
        } else if *id == short {
            0
        } else {
            *id
        }
    };
    for signature in file.records(TYPES, 21) {
        signature.operands[1..].iter_mut().for_each(swapped);
    }
    for set_type in file.records(CONSTANTS, 1) {
        swapped(&mut set_type.operands[0]);
    }
    swapped(&mut file.records(MODULE, 7)[0].operands[2]);
    file.records(FUNCTION, 59)[0].code = 38;
    file.records(FUNCTION, 20)[0].operands.remove(1);
    assert_read(
        &file,
        &["@take(ptr byval(i16))", "ptr sret(i16) %p", "(ptr byval(i16) %p)", "load i16", "elementtype(i16)"],
    );
}

#[test]
fn old_layouts_of_debug_info_are_upgraded() {
    let mut file = tree(
        r#"!n = !{!0, !1, !2, !3}
        !0 = !DISubrange(count: 4, lowerBound: 1)
        !1 = !DIEnumerator(name: "e", value: 5)
        !2 = !DIExpression(DW_OP_plus_uconst, 8)
        !3 = !DINamespace(name: "n", scope: null)"#,
    );
    file.records(METADATA, 13)[0].operands = vec![0, 9, 3];
    let enumerator = file.records(METADATA, 14).remove(0);
    enumerator.operands = vec![0, 13, enumerator.operands[2]];
    file.records(METADATA, 29)[0].operands = vec![2 << 1, 0x1c, 8];
    let namespace = file.records(METADATA, 24).remove(0);
    namespace.operands = vec![0, 0, 0, namespace.operands[2], 7];
    assert_read(&file, &["count: 9, lowerBound: -2", "value: -7", "DW_OP_constu, 8, DW_OP_minus", "name: \"n\""]);
}

#[test]
fn what_only_the_reader_upgrades_is_upgraded() {
    let text = r#"@llvm.global_ctors = appending global [1 x { i32, ptr }] [{ i32, ptr } { i32 1, ptr @f }]
        declare ptr @objc_retain(ptr)
        define void @f(ptr %p) {
          %kept = tail call ptr @objc_retain(ptr %p)
          store i8 0, ptr %kept, !tbaa !{!1, !1, i64 4}
          ret void
        }
        !clang.arc.retainAutoreleasedReturnValueMarker = !{!0}
        !llvm.module.flags = !{!2}
        !0 = !{!"mov fp, fp # marker"}
        !1 = !{!"char", !{!"root"}, i64 0}
        !2 = !{i32 6, !"Linker Options", !{!{!"-lz"}}}"#;
    let file = crate::support::llvm("llvm-as", &["-disable-verify", "-o", "-"], text).bytes();
    let parts = ["{ i32, ptr, ptr }", "@llvm.objc.retain", "fp ; marker", "!llvm.linker.options", "%kept, align 1\n"];
    assert_read(&Block::read(&file), &parts);
}

#[test]
fn the_text_of_dxc_opens_under_its_profiles() {
    let text = r#"target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        target triple = "dxil-ms-dx"
        define void @main([2 x float]* sret %out) { ret void }"#;
    let old = r#"!llvm.dbg.cu = !{!0}
        !0 = !DICompileUnit(language: DW_LANG_C, file: !1, subprograms: !{!2})
        !1 = !DIFile(filename: "a.hlsl", directory: "")
        !2 = !DISubprogram(name: "main", isDefinition: true, function: void ([2 x float]*)* @main)"#;
    for profile in ["dxil", "llvm3.9"] {
        let plain = irscope(&["ids", "--profile", profile, "-"], text);
        assert_eq!(plain.stderr, "");
        assert!(plain.text().contains("@main"));
        let with_debug_info = irscope(&["ids", "--profile", profile, "-"], format!("{text}\n{old}"));
        assert!(with_debug_info.stderr.contains("may differ from LLVM: this debug info is LLVM 3.7's"));
        assert!(with_debug_info.text().contains("@main"));
    }
    assert!(irscope(&["ids", "-"], text).error().contains("i8 must be aligned"));
}

#[test]
fn the_bitcode_of_dxc_opens_though_llvm_refuses_it() {
    let mut file = tree("target datalayout = \"e-i8:8\"");
    file.records(MODULE, 3)[0].operands = b"e-i8:32".map(u64::from).into();
    assert!(irscope(&["fmt", "-"], file.write()).stderr.contains("may differ from LLVM, which refuses this file"));
    assert!(irscope(&["check", "-"], file.write()).error().contains("cannot read this"));
}
