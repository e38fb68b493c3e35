//! Bitcode in and out, against LLVM 22.

mod agreement;
mod check;
mod containers;
mod damage;
mod diff;
mod foreign;
mod records;
#[path = "../support/mod.rs"]
mod support;
mod tree;
mod use_lists;
mod view;

use support::llvm;

const INSTRUCTIONS: &str = include_str!("inputs/instructions.ll");
const GLOBALS: &str = include_str!("inputs/globals.ll");

/// A function whose records the tests can point at.
const SUM: &str = "source_filename = \"sum.c\"
define i32 @sum(i32 %a, i32 %b) {
entry:
  %sum = add nsw i32 %a, %b
  %twice = shl i32 %sum, 1
  %less = sub i32 %twice, %sum
  ret i32 %less
}
";

fn clang(flags: &[&str]) -> Vec<u8> {
    llvm("clang", &[&["-x", "c++", "-emit-llvm", "-o", "-", "-"], flags].concat(), include_str!("inputs/program.cpp"))
        .bytes()
}

fn llvm_as(text: impl AsRef<[u8]>) -> Vec<u8> {
    llvm("llvm-as", &["-o", "-"], text).bytes()
}

fn llvm_dis(file: &[u8]) -> String {
    module_text(&llvm("llvm-dis", &[], file).text())
}

/// Without the lines that name the file or hold a ThinLTO summary.
fn module_text(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.starts_with("; ModuleID") && !line.starts_with('^'));
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

#[track_caller]
fn assert_same_lines(expected: &str, actual: &str, what: &str) {
    for (number, (expected, actual)) in (1..).zip(expected.lines().zip(actual.lines())) {
        assert_eq!(expected, actual, "{what}, line {number}");
    }
    assert_eq!(expected.lines().count(), actual.lines().count(), "{what}");
}

/// Overwrites `width` bits of a file.
fn set_bits(file: &mut [u8], start: u64, width: u64, value: u64) {
    for index in 0..width {
        let (byte, shift) = (&mut file[((start + index) / 8) as usize], (start + index) % 8);
        *byte = *byte & !(1 << shift) | ((value >> index & 1) as u8) << shift;
    }
}

/// Where the first entry whose sentence has `words` starts.
fn bit_of(file: &[u8], words: &str) -> u64 {
    let trace = support::irscope(&["trace", "bitcode", "-"], file).text();
    let line = trace.lines().find(|line| line.contains(words)).unwrap_or_else(|| panic!("no `{words}` in\n{trace}"));
    line.split_once("Bit ").and_then(|(_, rest)| rest.split(':').next()?.parse().ok()).unwrap()
}

/// The bitstream of a file that may have the wrapper of Apple's targets.
fn without_wrapper(file: &[u8]) -> &[u8] {
    let word = |index: usize| u32::from_le_bytes(file.as_chunks().0[index]) as usize;
    if file.starts_with(b"BC") { file } else { &file[word(2)..][..word(3)] }
}
