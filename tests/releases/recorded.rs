//! Our results for `inputs`, against LLVM 23's in `answers`.
//!
//! With `IRSCOPE_LLVM23=LIBRARY`, that library must give the recorded answers too. With `IRSCOPE_RECORD=1` as well, its
//! answers replace them.

use std::path::PathBuf;

use crate::support::{irscope, libllvm, llvm, records, without_file_name};

const INPUTS: [&str; 6] = ["constants", "functions", "debug-info", "solver", "older", "vector-layout"];

fn path(folder: &str, name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/releases", folder, name].iter().collect()
}

pub fn input(name: &str) -> Vec<u8> {
    std::fs::read(path("inputs", &format!("{name}.ll"))).unwrap()
}

/// What `tools/libllvm.py LIBRARY ARGS` makes of `module`.
fn answer(name: &str, args: &[&str], module: &[u8]) -> Vec<u8> {
    let path = path("answers", name);
    if let Some(library) = std::env::var_os("IRSCOPE_LLVM23") {
        let live = libllvm(&library, args, module).bytes();
        if std::env::var_os("IRSCOPE_RECORD").is_some() {
            std::fs::write(&path, &live).unwrap();
        }
        let recorded = std::fs::read(&path).unwrap();
        // Bitcode names the exact version that wrote it.
        let comparable = |file: &[u8]| if args[0] == "bitcode" { records(file) } else { printed(file) };
        assert_eq!(comparable(&live), comparable(&recorded), "{name} is out of date");
    }
    std::fs::read(path).unwrap()
}

fn text_answer(name: &str) -> String {
    printed(&answer(&format!("{name}.ll"), &["text"], &input(name)))
}

fn bitcode_answer(name: &str) -> Vec<u8> {
    answer(&format!("{name}.bc"), &["bitcode", "--preserve-bc-uselistorder=true"], &input(name))
}

fn printed(text: &[u8]) -> String {
    without_file_name(str::from_utf8(text).unwrap())
}

/// The output of a run that says nothing of differing from LLVM.
#[track_caller]
fn ours(args: &[&str], module: &[u8]) -> Vec<u8> {
    let output = irscope(&[args, &["--llvm", "23", "-"]].concat(), module);
    assert!(!output.stderr.contains("may differ"), "{}", output.stderr);
    output.bytes()
}

#[track_caller]
fn assert_same(theirs: &str, ours: &str, name: &str) {
    assert!(theirs == ours, "{name}:\n{}", similar::TextDiff::from_lines(theirs, ours).unified_diff());
}

#[test]
fn text_is_printed_as_llvm_23_does() {
    for name in INPUTS {
        assert_same(&text_answer(name), &printed(&ours(&["fmt", "--strict"], &input(name))), name);
    }
}

#[test]
fn bitcode_is_written_and_read_as_llvm_23_does() {
    for name in INPUTS {
        let theirs = bitcode_answer(name);
        assert_same(&records(&theirs), &records(&ours(&["as", "-o", "-"], &input(name))), name);
        let read_back = answer(&format!("{name}.bc.ll"), &["text"], &theirs);
        assert_same(&printed(&read_back), &printed(&ours(&["fmt"], &theirs)), name);
    }
}

#[test]
fn the_bitcode_of_llvm_22_is_upgraded() {
    let old = llvm("llvm-as", &["-o", "-"], input("older")).bytes();
    assert_same(&printed(&answer("older.22.bc.ll", &["text"], &old)), &printed(&ours(&["fmt"], &old)), "older");
}

#[test]
fn the_solver_and_its_rewrite_are_those_of_llvm_23() {
    for (name, pass) in [("sccp", "-passes=sccp"), ("ipsccp", "-passes=ipsccp<no-func-spec>")] {
        let theirs = answer(&format!("solver.{name}.ll"), &["text", &format!("-{pass}")], &input("solver"));
        assert_same(&printed(&theirs), &printed(&ours(&["opt", pass], &input("solver"))), name);
    }
}

#[test]
fn a_clone_has_the_debug_info_that_llvm_23_gives_it() {
    let theirs = answer("clones.ipsccp.ll", &["text", "--passes=ipsccp", "-force-specialization"], &input("clones"));
    let ours = ours(&["opt", "-passes=ipsccp", "-force-specialization"], &input("clones"));
    assert!(printed(&theirs).contains("@count.specialized.1"));
    assert_same(&printed(&theirs), &printed(&ours), "clones");
}
