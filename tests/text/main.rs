//! The printer, the upgrades, the verifier, and the parsing of attributes and debug info, against LLVM 22.

mod errors;
#[path = "../support/mod.rs"]
mod support;
mod warnings;

use std::fs;
use std::path::Path;

use support::{irscope, llvm};

/// The module as LLVM prints it once it is loaded.
fn llvm_print(source: &str) -> String {
    llvm("opt", &["-S", "-disable-debug-info-type-map"], source).text()
}

/// Asserts that we print `source` as LLVM does, and returns that text and our warnings.
#[track_caller]
fn assert_prints_as_llvm(name: &str, source: &str) -> (String, String) {
    let output = irscope(&["fmt", "--strict", "-"], source);
    let warnings = output.stderr.clone();
    let (ours, theirs) = (output.text(), llvm_print(source));
    let diff = similar::TextDiff::from_lines(&theirs, &ours);
    assert!(ours == theirs, "{name}:\n{}", diff.unified_diff().header("LLVM", "irscope"));
    (ours, warnings)
}

fn check_folder(folder: &str) {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/text").join(folder)).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let name = path.display().to_string();
        let (printed, warnings) = assert_prints_as_llvm(&name, &fs::read_to_string(&path).unwrap());
        assert!(!warnings.contains("may differ from LLVM"), "{name}: {warnings}");
        assert_prints_as_llvm(&format!("{name}, once printed"), &printed);
    }
}

#[test]
fn every_construct_prints_as_in_llvm() {
    check_folder("modules");
}

#[test]
fn older_ir_is_upgraded_as_in_llvm() {
    check_folder("upgrades");
}

#[test]
fn a_long_chain_of_metadata_is_numbered_without_recursion() {
    let links: String = (0..100_000).map(|n| format!("!{n} = !{{!{}}}\n", n + 1)).collect();
    let source = format!("%s = type {{}}\n!root = !{{!0}}\n{links}!100000 = !{{%s zeroinitializer}}\n");
    let printed = irscope(&["fmt", "-"], source).text();
    assert!(printed.contains("%s = type {}\n"));
    assert!(printed.ends_with("!99999 = !{!100000}\n!100000 = !{%s zeroinitializer}\n"));
}
