//! Repairs: the module is the one that the clean text gives, and each repair is named once, at its place.

use crate::support::{irscope, llvm, without_file_name};

const CLEAN: &str = r#"@greeting = constant [9 x i8] c"hi there\00"

define internal i32 @half(i32 %n) {
  %h = lshr i32 %n, 1
  ret i32 %h
}

define i32 @main() {
  %r = call i32 @half(i32 14)
  ret i32 %r
}
"#;

fn warnings(stderr: &str) -> Vec<&str> {
    stderr.lines().filter(|line| line.contains("warning")).collect()
}

#[track_caller]
fn assert_repaired(input: impl AsRef<[u8]>, expected: &[&str]) {
    let output = irscope(&["fmt", "-"], &input);
    let stderr = output.stderr.clone();
    assert_eq!(output.text(), irscope(&["fmt", "-"], CLEAN).text());
    assert_eq!(warnings(&stderr).len(), expected.len(), "{stderr}");
    for (warning, expected) in warnings(&stderr).iter().zip(expected) {
        assert!(warning.contains(expected), "{stderr}");
    }
    let strict = irscope(&["fmt", "--strict", "-"], &input);
    assert_eq!(strict.status, Some(if expected.is_empty() { 0 } else { 1 }));
}

#[test]
fn what_llvm_takes_needs_no_warning() {
    assert_repaired(CLEAN.replace('\n', "\r\n"), &[]);
    assert_repaired(CLEAN.replace('\n', "\n\t   "), &[]);
    assert_repaired(CLEAN.trim_end(), &[]);
    assert_repaired([b"; caf\xe9\n", CLEAN.as_bytes()].concat(), &[]);
    assert_repaired(format!("; *** IR Dump After SROAPass on main ***\n{CLEAN}"), &[]);
}

#[test]
fn encodings() {
    assert_repaired(format!("\u{feff}{CLEAN}"), &["byte order mark"]);
    for mark in ["\u{feff}", ""] {
        let units = || mark.encode_utf16().chain(CLEAN.encode_utf16());
        assert_repaired(units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), &["UTF-16"]);
        assert_repaired(units().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), &["UTF-16"]);
    }
}

#[test]
fn odd_spaces() {
    assert_repaired(CLEAN.replace("  ", "\u{a0}\u{2003}"), &["no-break"]);
    assert_repaired(CLEAN.replace(' ', "\u{a0}"), &["no-break", "in a string"]);
    let latin_1: Vec<u8> = CLEAN.replace("  ", "\u{a0}").chars().map(|c| c as u8).collect();
    assert_repaired(latin_1, &["no-break"]);
}

#[test]
fn colour_codes() {
    assert_repaired(CLEAN.replace("i32", "\x1b[1;32mi32\x1b[0m"), &["colour"]);
}

#[test]
fn a_no_break_space_that_fits_its_string_stays() {
    let printed = irscope(&["fmt", "-"], "@s =\u{a0}constant [2 x i8] c\"\u{a0}\"").text();
    assert!(printed.contains(r#"c"\C2\A0""#), "{printed}");
}

#[test]
fn markdown() {
    assert_repaired(format!("It's \"reduced\n\n```llvm\n{CLEAN}```\n\nThanks!"), &["Markdown"]);
    assert_repaired(format!("```c\nint main() {{}}\n```\ngives\n~~~\n{CLEAN}"), &["Markdown"]);
    assert_repaired(format!("```\n*** IR Dump After X on main ***\n{CLEAN}```"), &["Markdown", "banner"]);
}

#[test]
fn places_refer_to_the_text_as_it_was_pasted() {
    let stderr = irscope(&["fmt", "-"], format!("Look:\n```\n{}```", CLEAN.replace("lshr", "shift"))).error();
    assert!(stderr.contains(":6:8"), "{stderr}");
}

#[test]
fn one_of_many_dumps_is_chosen() {
    let other = CLEAN.replace("14", "16");
    let log = format!(
        "; *** IR Dump At Start ***\n{other}; *** IR Dump After A on main omitted because no change ***\n\
         *** IR Dump After InlinerPass on (main) ***\n{CLEAN}"
    );
    let listed = irscope(&["fmt", "-"], &log).error();
    assert!(listed.contains("2 dumps") && listed.contains("At Start") && listed.contains("InlinerPass"), "{listed}");
    assert_eq!(irscope(&["fmt", "--dump", "1", "-"], &log).text(), irscope(&["fmt", "-"], other).text());
    assert_eq!(irscope(&["fmt", "--dump", "2", "-"], &log).text(), irscope(&["fmt", "-"], CLEAN).text());
    assert!(irscope(&["fmt", "--dump", "3", "-"], &log).error().contains("no dump 3"));
}

const FILTERED: &str = "define i32 @f(ptr %p) #0 comdat personality ptr @unwind !dbg !4 {
  %slot = alloca %struct.S
    #dbg_declare(ptr %slot, !5, !DIExpression(), !6)
  %field = getelementptr %struct.S, ptr %p, i64 0, i32 2, i64 1
  %q = load ptr, ptr %field, !nonnull !7, !tbaa !8
  %n = load i32, ptr @count, !range !9, !dbg !6
  %r = call i32 @next(i32 %n, ptr %q) #1
  ret i32 %r
}
";

#[test]
fn missing_parts_are_inferred_from_their_uses() {
    let output = irscope(&["fmt", "-"], FILTERED);
    let said = warnings(&output.stderr).join("\n");
    for kind in ["attribute group `#0` and 1 more", "comdat", "type `%struct.S`", "metadata node", "global `@unwind`"] {
        assert_eq!(said.matches(&format!("the {kind}")).count(), 1, "{said}");
    }
    let printed = output.text();
    for line in [
        "%struct.S = type { i8, i8, [1 x i8] }",
        "@count = external global i32",
        "declare i32 @next(i32, ptr)",
        "declare i32 @unwind(...)",
        "%q = load ptr, ptr %field, align 8, !nonnull !0\n",
        "%n = load i32, ptr @count, align 4\n",
    ] {
        assert!(printed.contains(line), "{line} is not in {printed}");
    }
    assert_eq!(without_file_name(&llvm("opt", &["-S"], &printed).text()), without_file_name(&printed));
    assert!(irscope(&["fmt", "--strict", "-"], FILTERED).error().contains("%struct.S"));
}

#[test]
fn results_that_a_missing_part_could_change_say_so() {
    let doubts = |args: &[&str], text: &str| {
        let stderr = irscope(args, text).stderr;
        stderr.lines().filter(|line| line.contains("may differ from LLVM")).collect::<Vec<_>>().join("\n")
    };
    let lattice = doubts(&["lattice", "sccp", "-"], FILTERED);
    assert!(lattice.contains("`!range`") && lattice.contains("%struct.S"), "{lattice}");
    let located = "define void @f() {\n  ret void, !dbg !3\n}";
    assert!(doubts(&["trace", "metadata", "-"], located).contains("!3"));
    assert_eq!(doubts(&["lattice", "sccp", "-"], located), "");
}

#[test]
fn a_type_that_is_defined_later_is_not_made_up() {
    let late = "define void @f() {\n  %a = alloca %T\n  ret void\n}\n%T = type { i64 }";
    assert!(irscope(&["fmt", "-"], late).error().contains("not defined before"));
}

#[test]
fn quotes_and_line_numbers() {
    let each = |margin: &dyn Fn(usize) -> String| -> String {
        CLEAN.lines().enumerate().map(|(index, line)| format!("{}{line}\n", margin(index + 8))).collect()
    };
    assert_repaired(each(&|_| "> ".into()), &["`>`"]);
    assert_repaired(format!("On Monday you wrote:\n{}\nIt folds now.", each(&|_| ">> ".into())), &["`>`", "prose"]);
    assert_repaired(format!("> ```llvm\n{}> ```", each(&|_| "> ".into())), &["`>`", "Markdown"]);
    assert_repaired(each(&|n| format!("> {n}: ")), &["`>`", "line numbers"]);
    for after in ["\t", ":", ": ", " | ", " │ ", ". ", "\n", ""] {
        assert_repaired(each(&|n| format!("{n:4}{after}")), &["line numbers"]);
    }
}

#[test]
fn a_numbered_label_is_no_line_number() {
    let text = "define void @f() {\n  br label %1\n1:\n  br label %2\n2:\n  ret void\n}\n";
    let numbered: String = text.lines().zip(1..).map(|(line, number)| format!("{number}:{line}\n")).collect();
    for pasted in [numbered, format!("Look at this:\n{text}")] {
        assert_eq!(irscope(&["fmt", "-"], pasted).text(), irscope(&["fmt", "-"], text).text());
    }
}

#[test]
fn prompts_and_prose() {
    for (before, after) in [
        ("$ clang -S -emit-llvm a.c -o -\n; ModuleID = 'a.c'\n", "$ "),
        ("me@host:~/ir$ cat a.ll\n", "me@host:~/ir$ "),
        ("% opt -S -passes=sccp a.ll\n", ""),
        ("PS C:\\ir> type a.ll\n", "PS C:\\ir>"),
        ("Hi,\n\nwhy isn't @half() folded here? I get %h as \"overdefined.\n\n", "\nThanks\n"),
        ("", "Is that a bug?"),
        ("output:\n", "1 warning generated.\n"),
        ("see below\n", ""),
    ] {
        assert_repaired(format!("{before}{CLEAN}{after}"), &["prose or shell prompt"]);
    }
}

#[test]
fn a_typing_error_is_not_skipped_as_prose() {
    for wrong in [
        "defin void @g() {\n  ret void\n}\n",
        "declar void @g()\n",
        "taget triple = \"x86_64\"\n",
        "@g global i32 0\n",
        "!0 !{}\n",
        "  store i32 1, ptr null\n",
        "decl\n",
        "attributes #\n",
        "uselistorder_bb @f, %none, { 1, 0 }\n",
    ] {
        for text in [format!("{wrong}\n{CLEAN}"), format!("{CLEAN}\n{wrong}")] {
            assert_eq!(irscope(&["fmt", "-"], &text).status, Some(1), "{text}");
        }
    }
}
