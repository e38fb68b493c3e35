//! `irscope check`: each fault with its place, and LLVM's verdict.

use serde_json::Value;

use crate::support::{irscope, llvm};
use crate::tree::*;
use crate::{GLOBALS, INSTRUCTIONS, SUM, bit_of, clang, llvm_as, set_bits};

const TWO: &str = "define i32 @first(i32 %a) {
  %b = add i32 %a, 1
  %c = mul i32 %b, %b
  %d = sub i32 %a, 2
  ret i32 %c
}
define i32 @second(i32 %a) {
  %b = xor i32 %a, 3
  ret i32 %b
}";

/// The JSON, which must agree with the status and with `llvm-dis`.
#[track_caller]
fn check(file: &[u8]) -> Value {
    let output = irscope(&["check", "--json", "-"], file);
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status, Some(i32::from(json["ok"] == false)), "{json}");
    assert_eq!(llvm("llvm-dis", &[], file).status == Some(0), json["ok"] == true, "{json}");
    json
}

#[track_caller]
fn only_fault(file: &[u8]) -> Value {
    let json = check(file);
    assert_eq!(json["faults"].as_array().unwrap().len(), 1, "{json}");
    let error = irscope(&["diff", "-"], file).error();
    assert!(error.contains(json["faults"][0]["message"].as_str().unwrap()), "{error}");
    assert!(irscope(&["fmt", "-"], file).error().contains("cannot be read"));
    json["faults"][0].clone()
}

#[test]
fn what_llvm_writes_has_no_finding() {
    let compiled = [&["-c", "-g", "-O2"][..], &["-c", "-O2", "-flto=thin"], &["-c", "--target=x86_64-pc-windows-msvc"]];
    for file in [llvm_as(INSTRUCTIONS), llvm_as(GLOBALS)].into_iter().chain(compiled.map(clang)) {
        let json = check(&file);
        for list in ["faults", "unsupported", "invalid", "warnings"] {
            assert_eq!(json[list], serde_json::json!([]));
        }
    }
}

#[test]
fn every_fault_is_listed_and_none_that_only_follows() {
    let mut file = Block::read(&llvm_as(TWO));
    let mut binary = file.records(FUNCTION, 2);
    (binary[0].operands[2], binary[2].operands[2], binary[3].operands[2]) = (40, 41, 42);
    let json = check(&file.write());
    let faults = json["faults"].as_array().unwrap();
    let listed: Vec<_> =
        faults.iter().map(|fault| format!("{} {} {}", fault["function"], fault["record"], fault["message"])).collect();
    let expected = [("first", 40), ("first", 41), ("second", 42)].map(|(name, code)| {
        format!(r#""@{name}" "INST_BINOP" "expected an opcode for i32 as operand 2, found {code}""#)
    });
    assert_eq!(listed, expected);
    assert!(faults.is_sorted_by_key(|fault| fault["bit"].as_u64().unwrap()));
    assert_eq!(json["complete"], false, "the `mul` could not be judged");
}

#[test]
fn a_function_after_an_unreadable_one_is_still_checked() {
    let mut file = llvm_as(TWO);
    let (first, second) = (bit_of(&file, "= %c"), bit_of(&file, "opcode: xor"));
    set_bits(&mut file, first, 5, 31);
    set_bits(&mut file, second + 5 + 6 + 6, 4, 15);
    let json = check(&file);
    let bits: Vec<_> = json["faults"].as_array().unwrap().iter().map(|fault| fault["bit"].as_u64().unwrap()).collect();
    assert_eq!(bits, [first, second]);
}

#[test]
fn a_wrong_length_is_a_fault_where_llvm_goes_by_it() {
    let mut file = Block::read(&llvm_as(SUM));
    file.blocks(FUNCTION)[0].extra_words = 900;
    let fault = only_fault(&file.write());
    assert_eq!((&fault["block"], &fault["function"]), (&"FUNCTION_BLOCK".into(), &"@sum".into()));
    assert!(fault["message"].as_str().unwrap().starts_with("expected the block's length"), "{fault}");

    let mut file = Block::read(&llvm_as(SUM));
    file.blocks(FUNCTION).remove(0).blocks(CONSTANTS)[0].extra_words = 900;
    assert_eq!(check(&file.write())["warnings"][0]["block"], "CONSTANTS_BLOCK");
}

#[test]
fn a_wrong_offset_is_a_fault() {
    let file = llvm_as(TWO);
    for (record, words, skipped) in [("VSTOFFSET", "VSTOFFSET", 3), ("FNENTRY", "function: value 1", 4 + 8)] {
        let (mut file, bit) = (file.clone(), bit_of(&file, words));
        file[(bit + skipped + 5) as usize / 8] ^= 1 << ((bit + skipped + 5) % 8);
        let fault = only_fault(&file);
        assert_eq!((&fault["bit"], &fault["record"]), (&bit.into(), &record.into()));
    }
}

#[test]
fn function_offsets_need_the_offset_of_their_table() {
    let mut file = llvm_as(TWO);
    // LLVM takes an offset of 1 for none.
    let start = bit_of(&file, "VSTOFFSET") as usize + 3;
    for bit in start..start + 32 {
        file[bit / 8] = file[bit / 8] & !(1 << (bit % 8)) | u8::from(bit == start) << (bit % 8);
    }
    assert!(crate::support::llvm("llvm-dis", &["-"], &file).error().contains("Malformed block"));
    assert!(only_fault(&file)["message"].as_str().unwrap().starts_with("expected a VSTOFFSET record"));
}

#[test]
fn constants_cannot_follow_a_forward_reference() {
    let mut file = Block::read(&llvm_as(
        "define void @f() {\n  br label %l\nl:\n  %a = phi i8 [ 1, %0 ], [ %b, %l ]\n  %b = add i8 %a, %a\n  br label %l\n}",
    ));
    let entries = &mut file.blocks(FUNCTION).remove(0).entries;
    entries.insert(4, entries[1].clone());
    // `llvm-dis` misnumbers the rest, which it may or may not notice.
    assert!(irscope(&["fmt", "-"], file.write()).error().contains("the constants before any record"));
}

#[test]
fn padding_is_allowed_as_far_as_llvm_allows_it() {
    let padded = |bytes: usize| [llvm_as(SUM), vec![0; bytes]].concat();
    assert_eq!(check(&padded(8))["ok"], true);
    assert!(only_fault(&padded(1))["message"].as_str().unwrap().contains("multiple of 4 bytes"));
    assert!(only_fault(&padded(12))["message"].as_str().unwrap().contains("at most 8 bytes"));
}

#[test]
fn the_verifier_counts_only_where_the_reader_runs_it() {
    let assemble = |text: &str| llvm("llvm-as", &["-disable-verify", "-o", "-"], text).bytes();
    let invalid = "declare void @f(i32 zeroext signext)\n!llvm.module.flags = !{!0}";
    let json = check(&assemble(&format!("{invalid}\n!0 = !{{i32 1, !\"other\", i32 3}}")));
    assert_eq!((&json["ok"], &json["invalid"][0]["record"]), (&true.into(), &"FUNCTION".into()), "{json}");

    // `llvm-as` would verify a module with that flag, so its value is set afterwards.
    let mut file = Block::read(&assemble(&format!("{invalid}\n!0 = !{{i32 1, !\"Debug Info Version\", i32 4}}")));
    file.records(CONSTANTS, 4).into_iter().find(|record| record.operands == [8]).unwrap().operands[0] = 6;
    assert!(check(&file.write())["faults"][0]["message"].as_str().unwrap().contains("exclude each other"));
}

#[test]
fn json_is_json_whatever_fails() {
    for (args, input) in
        [(["check", "--json", "-"], SUM), (["check", "--json", "-"], ""), (["check", "--json", "/no/file"], "")]
    {
        let output = irscope(&args, input);
        let json: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status, &json["ok"], &json["faults"][0]["bit"]), (Some(1), &false.into(), &Value::Null));
    }
}
