//! Which release answers, and what is said about it.

use irscope::view::{Document, Link, Options, Release};

use crate::recorded::input;
use crate::support::{irscope, llvm};

/// Both releases read this, and print it differently.
const EITHER: &str = "@g = global double 0x3FD5555555555555\n";
const ONLY_23: &str = "@g = global float +inf\n";

fn written_by(compiler: &str, module: &str) -> String {
    format!("{module}!llvm.ident = !{{!0}}\n!0 = !{{!\"{compiler}\"}}\n")
}

/// The release that reads an input by default, and the messages of its load.
fn detected(input: impl Into<Vec<u8>>) -> (Release, Vec<String>) {
    let document = Document::load(input, &Options::default()).unwrap();
    (document.llvm(), document.warnings().into_iter().map(|warning| warning.message).collect())
}

#[test]
fn the_release_is_the_producer_or_the_oldest_that_reads_the_input() {
    assert_eq!(detected(EITHER), (Release::Llvm22, vec![]));
    assert_eq!(detected(ONLY_23), (Release::Llvm23, vec![]));
    assert_eq!(detected(written_by("Debian clang version 22.1.8", EITHER)), (Release::Llvm22, vec![]));
    assert_eq!(detected(written_by("clang version 23.1.3", EITHER)), (Release::Llvm23, vec![]));
    assert_eq!(detected(format!("Look:\n```llvm\n{ONLY_23}```\n")).0, Release::Llvm23);
}

#[test]
fn only_metadata_of_a_compiler_with_llvm_s_numbers_names_a_producer() {
    let in_program = format!("{EITHER}; clang version 23\n@s = constant [16 x i8] c\"clang version 23\"\n");
    assert_eq!(detected(in_program), (Release::Llvm22, vec![]));
    assert_eq!(detected(written_by("Apple clang version 26.0.0", EITHER)), (Release::Llvm22, vec![]));
}

#[test]
fn bitcode_names_its_release() {
    assert_eq!(detected(include_bytes!("answers/older.bc")), (Release::Llvm23, vec![]));
    assert_eq!(detected(llvm("llvm-as", &["-o", "-"], EITHER).bytes()), (Release::Llvm22, vec![]));
    for &release in Release::ALL {
        let ours = irscope(&["as", "--llvm", release.name(), "-", "-o", "-"], EITHER).bytes();
        assert_eq!(detected(ours), (release, vec![]));
    }
}

#[test]
fn input_of_another_release_gets_one_note() {
    let note = |producer, release| vec![format!("written by LLVM {producer}; these are LLVM {release}'s results")];
    assert_eq!(detected(written_by("clang version 18.1.8", EITHER)), (Release::Llvm22, note(18, 22)));
    assert_eq!(detected(written_by("clang version 24.0.0git", EITHER)), (Release::Llvm23, note(24, 23)));
    let forced = irscope(&["fmt", "--llvm", "22", "-"], written_by("clang version 23.1.3", EITHER));
    assert_eq!(forced.stderr, format!("<stdin>: note: {}\n", note(23, 22)[0]));
    assert!(forced.text().contains("double 0x3FD5"));
}

#[test]
fn what_a_newer_release_has_added_is_unsupported_at_its_place() {
    let newer = written_by("clang version 24.0.0git", &format!("{ONLY_23}declare void @f() novel\n"));
    let error = irscope(&["fmt", "-"], newer).error();
    assert!(error.starts_with("<stdin>:2:19: error: unsupported: "), "{error}");
}

#[test]
fn an_error_is_that_of_the_release_which_got_furthest() {
    let error = irscope(&["fmt", "-"], format!("{ONLY_23}@h = global i8 1.5\n")).error();
    assert!(error.starts_with("<stdin>:2:") && !error.contains("<stdin>:1:"), "{error}");
}

#[test]
fn a_release_that_cannot_read_the_input_names_the_one_that_can() {
    for flags in [&["--llvm", "22"][..], &["--strict"]] {
        let error = irscope(&[&["fmt", "-"], flags].concat(), ONLY_23).error();
        assert!(error.starts_with("<stdin>:1:") && error.contains("try `--llvm 23`"), "{error}");
    }
}

#[test]
fn every_command_takes_the_flag() {
    let help = irscope(&["--help"], "").text();
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.contains(&"lattice"), "{help}");
    for command in commands.into_iter().filter(|command| !["", "help", "capture", "completions"].contains(command)) {
        assert!(irscope(&[command, "--help"], "").text().contains("--llvm <RELEASE>"), "{command}");
    }
}

#[test]
fn a_profile_decides_the_release() {
    let ids = |flags: &[&str]| irscope(&[&["ids", "-"], flags].concat(), input("older"));
    let [by_default, of_22, of_23] =
        [&[][..], &["--profile", "llvm22"], &["--profile", "llvm23"]].map(|it| ids(it).text());
    assert_eq!(by_default, of_22);
    assert_eq!(ids(&["--llvm", "23"]).text(), of_23);
    assert!(of_22.contains("llvm.convert.from.fp16") && !of_23.contains("llvm.convert.from.fp16"));
    assert_eq!(ids(&["--llvm", "23", "--profile", "dxil"]).status, Some(2));
    assert!(irscope(&["ids", "--profile", "llvm22", "-"], ONLY_23).error().contains("--llvm 23"));
}

#[test]
fn a_link_keeps_the_choice_and_one_from_before_it_means_22() {
    for llvm in [None, Some(Release::Llvm22), Some(Release::Llvm23)] {
        let mut options = Options::default();
        options.llvm = llvm;
        let fragment = Link::new(EITHER.into(), options).to_fragment();
        assert_eq!(Link::from_fragment(&fragment).unwrap().options.llvm, llvm);
    }
    let old = Link::from_fragment(include_str!("../view/links/v1-text.txt")).unwrap();
    assert_eq!(old.options.llvm, Some(Release::Llvm22));
}
