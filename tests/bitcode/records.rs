//! The writer gives `llvm-as`'s records, and the reader gives `llvm-dis`'s text.

use crate::support::{irscope, llvm, records};
use crate::{GLOBALS, INSTRUCTIONS, assert_same_lines, clang, llvm_as, llvm_dis, module_text};

fn texts() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("nearly empty", "source_filename = \"\"".into()),
        ("instructions", INSTRUCTIONS.into()),
        ("globals", GLOBALS.into()),
        ("unoptimized", clang(&["-S", "-g", "-fno-discard-value-names"])),
        ("optimized", clang(&["-S", "-g", "-O2"])),
        ("without debug info", clang(&["-S", "-O2"])),
    ]
}

#[test]
fn the_writer_matches_llvm_as() {
    for (name, text) in texts() {
        for (ours, theirs) in [(&[][..], &[][..]), (&["--no-use-list-order"], &["--preserve-bc-uselistorder=false"])] {
            let ours = irscope(&[&["as", "-", "-o", "-"], ours].concat(), &text).bytes();
            let theirs = llvm("llvm-as", &[&["-o", "-"], theirs].concat(), &text).bytes();
            assert_same_lines(&records(&theirs), &records(&ours), name);
            assert_same_lines(&llvm_dis(&theirs), &llvm_dis(&ours), name);
            assert_eq!(ours[..4], theirs[..4], "{name}: the magic number");
        }
    }
}

#[test]
fn the_reader_matches_llvm_dis() {
    let assembled = texts().into_iter().map(|(name, text)| (name, llvm_as(text)));
    let compiled = [
        ("clang", clang(&["-c", "-g", "-O2"])),
        ("ThinLTO", clang(&["-c", "-O2", "-flto=thin"])),
        ("full LTO", clang(&["-c", "-O1", "-flto"])),
        ("wrapped", clang(&["-c", "-g", "--target=x86_64-apple-macosx14"])),
        ("Windows", clang(&["-c", "-O1", "-g", "--target=x86_64-pc-windows-msvc"])),
    ];
    for (name, file) in assembled.chain(compiled) {
        assert_same_lines(&llvm_dis(&file), &module_text(&irscope(&["fmt", "-"], &file).text()), name);
    }
}

#[test]
fn the_reader_upgrades_data_layouts() {
    for (triple, layout) in [
        ("x86_64-unknown-linux-gnu", "e-m:e-i64:64-f80:128-n8:16:32:64-S128"),
        ("i686-pc-windows-msvc", "e-m:x-p:32:32-i64:64-f80:32-n8:16:32-S32"),
        ("aarch64-unknown-linux-gnu", "e-m:e-i64:64-i128:128-n32:64-S128"),
        ("riscv64", "e-m:e-p:64:64-i64:64-n64-S128"),
        ("powerpc64-ibm-aix", "E-m:a-i64:64-n32:64-S128"),
        ("wasm32", "e-m:e-p:32:32-i64:64-n32:64"),
        ("amdgcn-amd-amdhsa", "e-p:64:64"),
        ("spirv64", ""),
    ] {
        let file = llvm_as(format!("target datalayout = \"{layout}\"\ntarget triple = \"{triple}\""));
        let ours = module_text(&irscope(&["fmt", "-"], &file).text());
        assert!(!ours.contains(&format!("\"{layout}\"")), "{ours}");
        assert_same_lines(&llvm_dis(&file), &ours, triple);
    }
}

#[test]
fn the_reader_moves_local_imports_to_their_function() {
    let file = llvm_as(
        r#"define void @f() !dbg !3 { ret void }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!2}
        !0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug, imports: !{!4, !5})
        !1 = !DIFile(filename: "f.cpp", directory: "")
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
        !4 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !6)
        !5 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !7, entity: !6)
        !6 = !DINamespace(name: "n", scope: null)
        !7 = distinct !DILexicalBlock(scope: !3, file: !1)"#,
    );
    let ours = module_text(&irscope(&["fmt", "-"], &file).text());
    assert!(ours.contains("retainedNodes"), "{ours}");
    assert_same_lines(&llvm_dis(&file), &ours, "imports");
}

#[test]
fn the_reader_upgrades_attributes_and_attachments() {
    let text = r#"define void @f(ptr %p, i1 %c) "amdgpu-unsafe-fp-atomics"="true" "implicit-section-name"="s" "no-frame-pointer-elim"="true" {
          %sum = atomicrmw fadd ptr %p, float 1.0 seq_cst
          call void @f(ptr %p, i1 %c) strictfp
          call void asm "mov\09fp, fp # marker for objc_retainAutoreleaseReturnValue", ""()
          br i1 %c, label %done, label %done, !prof !{!"branch_weights", i32 1}
        done:
          ret void
        }"#;
    let file = llvm("llvm-as", &["-disable-verify", "-o", "-"], text).bytes();
    let ours = module_text(&irscope(&["fmt", "-"], &file).text());
    assert!(ours.contains("nobuiltin") && !ours.contains("branch_weights"), "{ours}");
    assert_same_lines(&llvm_dis(&file), &ours, "upgrades");
}

#[test]
fn llvm_finds_the_symbols_without_the_linkers_table() {
    let text = clang(&["-S", "-O2"]);
    let symbols = |file: Vec<u8>| llvm("llvm-nm", &["-"], file).text();
    let ours = symbols(irscope(&["as", "-", "-o", "-"], &text).bytes());
    assert!(ours.contains("_Z7measurei"), "{ours}");
    assert_eq!(ours, symbols(llvm_as(&text)));
}

#[test]
fn other_commands_take_bitcode() {
    let text = clang(&["-S", "-O2"]);
    let lattice = |input: &[u8]| irscope(&["lattice", "ipsccp", "-"], input).text();
    assert_eq!(lattice(&llvm_as(&text)), lattice(&text));
}
