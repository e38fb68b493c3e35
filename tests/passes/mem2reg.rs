use crate::{
    Flow,
    support::{irscope, llvm},
};
use fastrand::Rng;
use std::fmt::Write;

/// Checks that LLVM accepts our result, and that each function has as much of everything as in LLVM's own.
fn check(source: &str) -> String {
    let ours = irscope(&["opt", "-passes=mem2reg", "-"], source).text();
    assert_eq!(llvm("opt", &["-passes=verify", "-disable-output"], &ours).stderr, "");
    let theirs = llvm("opt", &["-S", "-passes=mem2reg"], source.replace(" optnone", "")).text();
    let kinds = [" = phi ", " = load ", "  store ", " = alloca ", "#dbg_value", "#dbg_declare"];
    let functions = |module: &str| module.matches("\ndefine ").count();
    assert!(functions(&theirs) > 0);
    assert_eq!(functions(&ours), functions(&theirs));
    for (ours, theirs) in ours.split("\ndefine ").zip(theirs.split("\ndefine ")) {
        let counts = |function: &str| kinds.map(|kind| function.matches(kind).count());
        assert_eq!(counts(ours), counts(theirs), "{kinds:?} in\n{ours}\nagainst\n{theirs}");
    }
    ours
}

#[test]
fn clang_output_is_promoted_as_by_llvm() {
    let source =
        llvm("clang", &["-xc", "-", "-S", "-emit-llvm", "-g", "-w", "-o", "-"], include_str!("slots.c")).text();
    assert!(source.contains("optnone"));
    let promoted = check(&source);
    assert!(!promoted.contains("optnone") && promoted.contains("#dbg_value(i32 3, "));
}

/// A function that copies between three slots, in a random graph of blocks.
fn random_function(random: &mut Rng, name: usize, initialized: bool) -> String {
    let flow = Flow::new(random);
    let mut text = format!("define i32 @f{name}(i32 noundef %n, i32 %maybe) {{\n");
    for block in 0..flow.targets.len() {
        writeln!(text, "b{block}:").unwrap();
        for slot in (0..3).filter(|_| block == 0) {
            writeln!(text, "  %s{slot} = alloca i32").unwrap();
            if initialized {
                writeln!(text, "  store i32 {slot}, ptr %s{slot}").unwrap();
            }
        }
        for line in 0..random.usize(..4) {
            let (from, to, id) = (random.u8(..3), random.u8(..3), format!("{block}.{line}"));
            let stored = [format!("%v{id}"), format!("%w{id}"), "%n".into(), "%maybe".into(), "7".into()];
            writeln!(text, "  %v{id} = load i32, ptr %s{from}\n  %w{id} = mul i32 %v{id}, 3").unwrap();
            writeln!(text, "  store i32 {}, ptr %s{to}", random.choice(stored).unwrap()).unwrap();
        }
        writeln!(text, "  %r{block} = load i32, ptr %s0").unwrap();
        text += &flow.terminator(block, &format!("i32 %r{block}"));
    }
    text + "}\n"
}

#[test]
fn random_functions_are_promoted_as_by_llvm() {
    let mut random = Rng::with_seed(11);
    check(&(0..300).map(|name| random_function(&mut random, name, name % 2 == 0)).collect::<String>());
}

#[test]
fn promotion_keeps_what_a_program_computes() {
    let source = llvm("clang", &["-xc", "-", "-S", "-emit-llvm", "-w", "-o", "-"], include_str!("slots.c")).text();
    let main = "
        define i32 @main() {
          %a = call i32 @loops(i32 20)
          %b = call i32 @irreducible(i32 1)
          %c = call i32 @through_pointers(i32 1)
          %ab = add i32 %a, %b
          %abc = add i32 %ab, %c
          %status = urem i32 %abc, 251
          ret i32 %status
        }";
    let program = source.replace("@external(", "@abs(") + main;
    let status = |program: &str| llvm("lli", &["-force-interpreter"], program).status;
    assert!(status(&program) > Some(1));
    assert_eq!(status(&check(&program)), status(&program));
}
