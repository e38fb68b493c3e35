//! Extreme but legal shapes go through every algorithm. One that recursed on them would crash, and one that took
//! quadratic time would not end.

use std::fmt::Write;

use irscope::view::{Document, Options, Pass, View};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, i| {
        writeln!(text, "{}", line(i)).unwrap();
        text
    })
}

fn printed(document: &Document) -> String {
    let mut out = Vec::new();
    document.print(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// Gives the module after IPSCCP. It runs on a stack no larger than the page's.
fn through_everything(text: String) -> String {
    let run = move || {
        let mut options = Options::default();
        let mut document = Document::load(text, &options).unwrap();
        for view in [View::Ids, View::Metadata, View::Uselist, View::Bitcode, View::Ipsccp, View::BoolToInt] {
            options.view = view;
            assert!(document.trace(&options).unwrap().value.steps().next().is_some());
        }
        document.optimize(Pass::Mem2Reg).unwrap();
        document.optimize(Pass::IpsccpNoFuncSpec).unwrap();
        printed(&document)
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap()
}

#[test]
fn a_chain_of_100_000_metadata_nodes() {
    let chain = lines(100_000, |i| format!("!{i} = !{{!{}}}", i + 1));
    let result = through_everything(format!("!chain = !{{!0}}\n{chain}!100000 = !{{}}"));
    assert!(result.ends_with("!99999 = !{!100000}\n!100000 = !{}\n"));
}

#[test]
fn a_function_of_100_000_blocks() {
    let blocks = lines(100_000, |i| format!("b{i}:\n  br label %b{}", i + 1));
    let result =
        through_everything(format!("define i8 @f() {{\n{blocks}b100000:\n  %x = add i8 1, 2\n  ret i8 %x\n}}"));
    assert!(result.ends_with("  ret i8 3\n}\n"));
}

#[test]
fn a_switch_of_50_000_cases() {
    let cases = lines(50_000, |i| format!("    i32 {i}, label %b{i}"));
    let blocks = lines(50_000, |i| format!("b{i}:\n  br label %end"));
    let incoming = lines(50_000, |i| format!(", [ 7, %b{i} ]"));
    let result = through_everything(format!(
        "define i8 @f(i32 %x) {{\nentry:\n  switch i32 %x, label %end [\n{cases}]\n{blocks}\
         end:\n  %r = phi i8 [ 7, %entry ]{incoming}  ret i8 %r\n}}"
    ));
    assert!(result.contains("i32 49999, label %b49999"));
}

#[test]
fn a_value_with_a_million_uses() {
    let args = vec!["i8 %x"; 1000].join(", ");
    let calls = format!("  call void (...) @sink({args})\n").repeat(1000);
    let result = through_everything(format!(
        "declare void @sink(...)\ndefine void @f() {{\n  %x = add i8 1, 2\n{calls}  ret void\n}}"
    ));
    assert_eq!(result.matches("i8 3").count(), 1_000_000);
}

#[test]
fn a_million_comments() {
    assert!(through_everything("; nothing\n".repeat(1_000_000) + "@g = global i8 7").contains("i8 7"));
}

#[test]
fn a_huge_zero_array_and_a_huge_number() {
    let result = through_everything(
        "@zeros = constant [4000000000 x i8] zeroinitializer
define i8 @f() {
  %4000000000 = load i8, ptr getelementptr (i8, ptr @zeros, i64 3999999999)
  ret i8 %4000000000, !tag !4000000000
}
!4000000000 = !{}"
            .to_owned(),
    );
    assert!(result.contains("ret i8 0, !tag !0"), "{result}");
}
