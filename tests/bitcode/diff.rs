//! `irscope diff`.

use crate::support::{irscope, llvm};
use crate::tree::{Block, Entry, MODULE};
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

/// The JSON of `diff --all` for two files, whose bits must all be accounted for.
fn all(first: &[u8], second: &[u8], flags: &[&str]) -> serde_json::Value {
    let other = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&other, second).unwrap();
    let args = [&["diff", "--all", "--json", "--exit-code", "-", other.path().to_str().unwrap()], flags].concat();
    let output = irscope(&args, first);
    let all = serde_json::from_slice::<serde_json::Value>(&output.stdout).expect(&output.stderr)["differences"].take();
    let sum = |field: &str| {
        ["content", "order", "encoding"].map(|group| all[group][field].as_i64().unwrap()).iter().sum::<i64>()
    };
    let [left, right] = [0, 1].map(|side| all["bits"][side].as_i64().unwrap());
    assert_eq!(sum("bits") + all["leftAsideBits"].as_i64().unwrap(), left - right);
    assert_eq!(output.status, Some(i32::from(sum("count") > 0)));
    all
}

/// The text of each side of each difference of content.
fn changed_lines(all: &serde_json::Value) -> Vec<[&str; 2]> {
    let places = all["content"]["kinds"][0]["places"].as_array().map_or(&[][..], Vec::as_slice);
    places.iter().map(|place| [0, 1].map(|side| place["sides"][side]["text"].as_str().unwrap_or(""))).collect()
}

#[test]
fn another_writer_differs_in_encoding_alone() {
    let file = clang(&["-c", "-g", "-O2"]);
    assert_eq!(all(&file, &file, &[])["encoding"]["count"], 0);
    let plain = Block::read(&file).write();
    let all = all(&plain, &file, &[]);
    assert_eq!((&all["content"]["count"], &all["order"]["count"]), (&0.into(), &0.into()), "{all}");
    assert_eq!((&all["bits"][0], &all["bits"][1]), (&(plain.len() * 8).into(), &(file.len() * 8).into()));
    assert!(all["encoding"]["count"].as_i64().unwrap() > 100, "{all}");

    let report = irscope(&["diff", "--all", "-"], &plain).text();
    assert!(report.contains(" than that of LLVM 22") && report.contains("another abbreviation"), "{report}");
}

#[test]
fn a_legal_order_is_one_difference_among_the_rest() {
    let file = llvm_as(format!("target triple = \"x86_64\"\n{SUM}"));
    let (plain, mut moved) = (Block::read(&file), Block::read(&file));
    let entries = &mut moved.blocks(MODULE)[0].entries;
    let triple = entries.iter().position(|entry| matches!(entry, Entry::Record(it) if it.code == 2)).unwrap();
    entries[1..=triple].rotate_right(1);
    let all = all(&moved.write(), &plain.write(), &[]);
    assert_eq!(
        (&all["content"]["count"], &all["order"]["count"], &all["encoding"]["count"]),
        (&0.into(), &1.into(), &0.into())
    );
}

#[test]
fn other_ids_are_no_difference_of_content() {
    let text = clang(&["-S", "-g", "-O2"]);
    let sorted = llvm("llvm-as", &["--preserve-bc-uselistorder=false", "-o", "-"], &text).bytes();
    let all = all(&llvm_as(&text), &sorted, &[]);
    assert!(all["content"]["count"] == 0 && all["order"]["count"].as_u64().unwrap() > 20, "{all}");
}

#[test]
fn one_change_is_one_difference_however_many_numbers_it_moves() {
    let module = |extra: &str, operand: &str, weight: u32, attribute: &str| {
        format!(
            "define i32 @f(i32 %0) {attribute} {{
              {extra}
              %5 = add i32 %0, 1
              %6 = mul i32 %5, {operand}, !note !{{!{{i32 {weight}}}, !{{!\"same\"}}}}
              ret i32 %6
            }}
            define void @g() {{ ret void, !note !{{!\"same\"}} }}"
        )
    };
    let base = llvm_as(module("", "%5", 1, "cold"));
    for (other, expected) in [
        (module("%2 = sub i32 %0, 9, !note !{}", "%5", 1, "cold"), ["", "%2 = sub i32 %0, 9, !note !0"]),
        (module("", "%0", 1, "cold"), ["%3 = mul i32 %2, %2, !note !0", "%3 = mul i32 %2, %0, !note !0"]),
        (module("", "%5", 2, "cold"), ["!1 = !{i32 1}", "!1 = !{i32 2}"]),
        (module("", "%5", 1, "hot"), ["define i32 @f(i32 %0) { cold } {", "define i32 @f(i32 %0) { hot } {"]),
    ] {
        // The second is text, which stands for its bitcode.
        assert_eq!(changed_lines(&all(&base, other.as_bytes(), &["--function", "f"])), [expected]);
        assert_eq!(changed_lines(&all(&base, &llvm_as(&other), &[])), [expected]);
        assert_eq!(all(&base, &llvm_as(&other), &["--function", "g"])["content"]["count"], 0);
    }
}

#[test]
fn the_status_tells_of_a_difference_only_when_asked() {
    let file = llvm_as(SUM);
    let other = Block::read(&file).write();
    assert_eq!(irscope(&["diff", "--exit-code", "-"], &file).status, Some(0));
    assert_eq!(irscope(&["diff", "--exit-code", "-"], &other).status, Some(1));
    assert_eq!(irscope(&["diff", "-"], &other).status, Some(0));
    assert!(irscope(&["diff", "--function", "none", "-"], &file).error().contains("none"));
}
