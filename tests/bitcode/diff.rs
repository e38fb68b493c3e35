//! `irscope diff`.

use crate::support::{irscope, llvm};
use crate::{GLOBALS, INSTRUCTIONS, SUM, bit_of, clang, llvm_as, set_bits};

#[test]
fn what_llvm_as_writes_has_no_difference() {
    for text in [INSTRUCTIONS.into(), GLOBALS.into(), clang(&["-S", "-g", "-O2", "-fno-discard-value-names"])] {
        for flag in ["--preserve-bc-uselistorder=true", "--preserve-bc-uselistorder=false"] {
            let file = llvm("llvm-as", &[flag, "-o", "-"], &text).bytes();
            assert_eq!(irscope(&["diff", "-"], file).text(), "Every record is as LLVM 22 writes it.\n");
        }
    }
}

#[test]
fn what_clang_writes_has_no_difference() {
    for flags in [&["-c", "-O2"][..], &["-c", "-O2", "-g"], &["-c", "-O1", "-flto=thin"]] {
        assert_eq!(
            irscope(&["diff", "-"], clang(flags)).text(),
            "Every record is as LLVM 22 writes it.\n",
            "{flags:?}"
        );
    }
}

#[test]
fn the_first_difference_is_decoded_on_both_sides() {
    let mut file = llvm_as(SUM);
    let bit = bit_of(&file, "= %sum");
    // A flag that `add` does not have: readers drop it, so LLVM would write the record without it.
    set_bits(&mut file, bit + 5 + 6 + 6 + 4, 8, 0b110);
    let report = irscope(&["diff", "-"], &file).text();
    assert!(
        report.starts_with(&format!("The first difference is at bit {bit}, in FUNCTION_BLOCK of @sum.")),
        "{report}"
    );
    assert_eq!(report.matches("relative 3 = value 1 = %a").count(), 2, "{report}");

    let json: serde_json::Value = serde_json::from_slice(&irscope(&["diff", "--json", "-"], &file).bytes()).unwrap();
    for (side, raw) in [("file", 6), ("llvm", 2)] {
        let operands = json["difference"][side]["operands"].as_array().unwrap();
        let differing: Vec<_> = operands.iter().filter(|operand| operand["differs"] == true).collect();
        assert_eq!(differing.len(), 1, "{json}");
        assert_eq!((&differing[0]["name"], &differing[0]["raw"][0]), (&"flags".into(), &raw.into()));
    }
}

#[test]
fn another_abbreviation_counts_only_if_the_records_agree() {
    let mut file = llvm_as(SUM);
    // The abbreviation for null constants, which nothing uses, gets the code of `undef`.
    let bit = bit_of(&file, "defined as [literal 2]");
    set_bits(&mut file, bit + 2 + 5 + 1, 8, 3);
    let report = irscope(&["diff", "-"], &file).text();
    assert!(report.contains(&format!("the abbreviations first differ at bit {bit}, in BLOCKINFO_BLOCK")), "{report}");
    assert!(report.contains("! layout  [literal 3]") && report.contains("! layout  [literal 2]"), "{report}");
}

#[test]
fn text_cannot_be_compared() {
    assert!(irscope(&["diff", "-"], SUM).error().contains("only bitcode can be compared"));
}
