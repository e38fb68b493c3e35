//! The rules of the LLVM 3.9 and DXIL profiles. No tool of LLVM 22 follows them, so the answers are written down;
//! those for 3.9 are what `llvm-bcanalyzer -dump` shows of the file that LLVM 3.9.1's `llvm-as` writes.

use crate::support::irscope;
use crate::{BODIES, Ids, METADATA, TYPED};

const OLD: [&str; 2] = ["--profile", "llvm3.9"];
const DXIL: [&str; 2] = ["--profile", "dxil"];

#[test]
fn llvm_3_9_numbers_typed_pointers_and_shuffles_constants() {
    assert_eq!(Ids::new(TYPED, &OLD).0, include_str!("cases/typed.ids"));
}

#[test]
fn llvm_3_9_declares_what_its_parser_would_rewrite() {
    let warnings = |ir| irscope(&["ids", "--profile", "llvm3.9", "-"], ir).stderr;
    assert_eq!(warnings(TYPED), "");
    let folded = warnings("@g = global i8 0\n@sum = global [1 x i32] [i32 add (i32 1, i32 2)]\n");
    assert!(folded.contains("may differ from LLVM") && folded.contains(":2:1"), "{folded}");
    let tag = warnings("define void @f(i8* %p) {\n  store i8 0, i8* %p, !tbaa !0\n  ret void\n}\n!0 = !{!\"char\"}\n");
    assert!(tag.contains("may differ from LLVM") && tag.contains("!tbaa"), "{tag}");
}

#[test]
fn each_dialect_names_the_profile_for_the_other() {
    let error = irscope(&["ids", "--profile", "llvm3.9", "-"], METADATA).error();
    assert!(error.contains("typed") && error.contains("llvm22") && error.contains("dxil"), "{error}");
    let removed = "@g = global i8 0\n@flag = global i1 icmp ult (i8* @g, i8* inttoptr (i64 64 to i8*))\n";
    let error = irscope(&["ids", "-"], removed).error();
    assert!(error.contains("llvm3.9"), "{error}");
    assert_eq!(Ids::new(removed, &OLD).texts("module", "value").len(), 6);
}

#[test]
fn dxil_leads_with_a_byte_pointer_and_adds_typed_ones() {
    let ids = Ids::new("%s = type { float }\n@g = external addrspace(3) global %s\ndeclare void @f()\n", &DXIL);
    let types = ["i8", "typedptr(i8, 0)", "ptr addrspace(3)", "float", "%s", "ptr", "void", "void ()"];
    let added = ["typedptr(void (), 0)", "typedptr(%s = type { float }, 3)", "metadata"];
    assert_eq!(ids.texts("module", "type"), [&types[..], &added].concat());
}

#[test]
fn dxil_never_sorts_and_numbers_case_values() {
    let ids = Ids::new(BODIES, &["--profile", "dxil", "--no-use-list-order"]);
    let constants = ["float 5.000000e-01", "i32 40", "i32 0", "i32 7", "i32 21", "i32 35"];
    assert_eq!(ids.texts("@sum", "value")[2..8], constants);
}

#[test]
fn dxil_calls_debug_intrinsics() {
    let ids = Ids::new(METADATA, &DXIL);
    assert_eq!(ids.texts("module", "value")[2], "ptr @llvm.dbg.value");
    let own = ids.texts("@first", "metadata");
    let place = |text| own.iter().position(|&other| other == text);
    assert!(place("!6").unwrap() < place("!DIExpression()").unwrap());
    assert_eq!(place("!8"), None);
    assert!(own.ends_with(&["i32 %x", "i32 %a", "!DIArgList(i32 %a, i32 5)"]));
}
