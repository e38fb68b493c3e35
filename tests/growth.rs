//! Ten times the input must cost at most 15 times the work, also in shapes that invite a quadratic algorithm.
//!
//! Work is the number of machine instructions, which Valgrind counts: a busy machine does not change it, and memory
//! cannot be filled without it.

#![cfg(target_os = "linux")]

mod support;

use std::process::Command;

const MOST_GROWTH: u64 = 15;

const IPSCCP: &[&str] = &["opt", "-passes=ipsccp<no-func-spec>", "-"];
const MEM2REG: &[&str] = &["opt", "-passes=mem2reg", "-"];
const LATTICE: &[&str] = &["lattice", "ipsccp", "-"];
const TRACE: &[&str] = &["trace", "ipsccp", "-"];
const REPORT: &[&str] = &["report", "-"];
const WHY: &[&str] = &["why", "-", "@f", "ret"];

fn instructions(args: &[&str], input: &str) -> u64 {
    let folder = tempfile::tempdir().unwrap();
    let counts = folder.path().join("counts");
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=cachegrind", "--cache-sim=no", &format!("--cachegrind-out-file={}", counts.display())]);
    support::run(valgrind.arg(env!("CARGO_BIN_EXE_irscope")).args(args), input.as_bytes()).bytes();
    let counts = std::fs::read_to_string(counts).unwrap();
    counts.lines().find_map(|line| line.strip_prefix("summary: ")).unwrap().parse().unwrap()
}

/// What any run costs is left out, since it would hide the growth.
#[track_caller]
fn assert_linear(args: &[&str], size: usize, shape: impl Fn(usize) -> String) {
    let [fixed, small, large] = [1, size + 1, 10 * size + 1].map(|size| instructions(args, &shape(size)));
    let (small, large) = (small - fixed, large - fixed);
    assert!(large <= MOST_GROWTH * small, "{args:?} grows {:.1} times", large as f64 / small as f64);
}

/// `text` for each number below `count`, which stands for `#`. The next number stands for `+`.
fn repeat(count: usize, separator: &str, text: &str) -> String {
    let instance = |number: usize| text.replace('#', &number.to_string()).replace('+', &(number + 1).to_string());
    (0..count).map(instance).collect::<Vec<_>>().join(separator)
}

fn lines(count: usize, text: &str) -> String {
    repeat(count, "\n", text) + "\n"
}

fn list(count: usize, text: &str) -> String {
    repeat(count, ", ", text)
}

fn function(body: &str, result: &str) -> String {
    format!("define i32 @f(i32 %x, i1 %c) {{\nentry:\n{body} ret i32 {result}\n}}\n")
}

/// Each slot is set in a branch of its own, and all are read at the end.
fn live_slots(count: usize, after_store: &str, after_loads: &str) -> String {
    let slots = lines(count, "%s# = alloca i32\nstore i32 #, ptr %s#");
    let branches =
        lines(count, &format!("b#:\nbr i1 %c, label %t#, label %b+\nt#:\nstore i32 %x, ptr %s#\n{after_store}"));
    let loads = lines(count, "%v# = load i32, ptr %s#");
    function(&format!("{slots}br label %b0\n{branches}b{count}:\n{loads}{after_loads}\nend:\n"), "%x")
}

#[test]
fn slots_that_are_live_across_many_branches() {
    assert_linear(MEM2REG, 40, |count| live_slots(count, "br label %b+", "br label %end"));
}

#[test]
fn slots_that_are_live_in_a_loop_with_many_exits() {
    let shape = |count| live_slots(count, "br i1 %c, label %end, label %b+", "br i1 %c, label %b0, label %end");
    assert_linear(MEM2REG, 40, shape);
}

#[test]
fn a_temporary_in_each_case_of_a_switch() {
    assert_linear(MEM2REG, 80, |count| {
        let case = "t#:\nstore i32 0, ptr %s#\nbr i1 %c, label %u#, label %w#\nu#:\nstore i32 1, ptr %s#\n\
                    br label %w#\nw#:\n%v# = load i32, ptr %s#\nbr label %end";
        let (slots, labels) = (lines(count, "%s# = alloca i32"), lines(count, "i32 #, label %t#"));
        let bodies = lines(count, case);
        let stores = lines(count, "store i32 2, ptr %s#");
        function(&format!("{slots}{stores}switch i32 %x, label %end [{labels}]\n{bodies}end:\n"), "%x")
    });
}

#[test]
fn loads_from_a_constant_array_a_string_and_a_vector() {
    let with_loads = |count, table: String| {
        let loads = lines(count, "%v# = load i32, ptr getelementptr (i32, ptr @table, i64 #)");
        format!("@table = constant {table}\n{}", function(&loads, "%v0"))
    };
    assert_linear(IPSCCP, 200, |n| with_loads(n, format!("[{n} x i32] [{}]", list(n, "i32 +"))));
    assert_linear(IPSCCP, 100, |n| with_loads(n, format!("[{} x i8] c\"{}\"", 4 * n, "word".repeat(n))));
    assert_linear(IPSCCP, 100, |n| with_loads(n, format!("<{n} x i32> <{}>", list(n, "i32 7"))));
}

#[test]
fn undefined_structs() {
    let shape = |count| function(&lines(count, "%p# = getelementptr %struct.#, ptr null, i32 0, i32 2"), "%x");
    assert_linear(&["fmt", "-"], 400, shape);
}

#[test]
fn notes() {
    assert_linear(TRACE, 50, |count| {
        lines(count, ";; at ipsccp change @f:%v#: Here.\n;; at ipsccp change @g#:%v: Nowhere.")
            + &function(&lines(count, "%v# = and i32 %x, +"), "%x")
    });
}

#[test]
fn notes_about_one_subject_and_at_one_step() {
    assert_linear(TRACE, 100, |count| {
        lines(count, ";; at ipsccp change @g +: Again.\n;; at ipsccp start: See `#`.")
            + "@g = internal global i32 0\n"
            + &function(&lines(count, "store i32 +, ptr @g"), "%x")
    });
}

#[test]
fn warnings_on_one_line() {
    let shape = |count| function(&repeat(count, " ", "%\"é#\" = call double @llvm.sin.f64(double +.0)"), "%x");
    assert_linear(LATTICE, 100, shape);
    assert_linear(TRACE, 40, shape);
}

#[test]
fn arguments_with_attributes() {
    let shape = |count| {
        let callee = format!("define internal i32 @g({}) {{\nret i32 %a0\n}}\n", list(count, "i32 noundef %a#"));
        let masks = lines(count, "%v# = and i32 %x, +");
        callee + &function(&format!("{masks}%r = call i32 @g({})\n", list(count, "i32 noundef %v#")), "%r")
    };
    assert_linear(IPSCCP, 100, shape);
    assert_linear(&["reduce", "-", "@f", "%r"], 100, shape);
}

fn wide_struct(count: usize) -> String {
    format!("%wide = type {{ {} }}\n", list(count, "i32"))
}

#[test]
fn fields_that_are_taken_from_a_wide_struct() {
    assert_linear(WHY, 100, |count| {
        let callee = format!("define internal %wide @g() {{\nret %wide {{ {} }}\n}}\n", list(count, "i32 +"));
        let body = format!("%all = call %wide @g()\n{}", lines(count, "%v# = extractvalue %wide %all, #"));
        wide_struct(count) + &callee + &function(&body, "%v0")
    });
}

#[test]
fn a_wide_struct_that_gets_no_value() {
    assert_linear(IPSCCP, 100, |count| {
        let body = "%all = call %wide @g()\nbr label %next\nnext:\n%same = phi %wide [ %all, %entry ]\n";
        wide_struct(count) + "define internal %wide @g() {\nunreachable\n}\n" + &function(body, "%x")
    });
}

/// Its states are as many as the square of its length, so it has a limit, at which it costs no more than loading.
#[test]
fn a_chain_that_fills_a_wide_struct_is_refused() {
    let shape = |count| {
        let chain = lines(count, "%v+ = insertvalue %wide %v#, i32 #, #");
        wide_struct(count) + &function(&format!("%v0 = freeze %wide poison\n{chain}"), "%x")
    };
    for args in [WHY, IPSCCP, LATTICE, TRACE, REPORT] {
        assert!(support::irscope(args, shape(1414)).error().contains("unsupported: the values of structs"));
    }
    assert!(support::irscope(&["fmt", "-"], shape(1414)).text().contains("i32 1413, 1413"));
    assert!(support::irscope(REPORT, shape(300)).text().contains("Remaining: nothing"));
}

#[test]
fn checks_along_one_chain() {
    assert_linear(REPORT, 50, |count| {
        function(&format!("%v0 = add i32 %x, 1\n{}", lines(count, "%v+ = add i32 %v#, 1\n%q# = udiv i32 1, %v#")), "%x")
    });
}

#[test]
fn checks_behind_one_wide_merge() {
    assert_linear(REPORT, 50, |count| {
        let calls = lines(count, "%v# = add i32 %x, #\n%r# = call i32 @same(i32 %v#)\n%q# = udiv i32 1, %r#");
        "define internal i32 @same(i32 %a) {\nret i32 %a\n}\n".to_owned() + &function(&calls, "%x")
    });
}

#[test]
fn checks_of_one_value_in_a_row() {
    assert_linear(REPORT, 80, |count| {
        let tests = lines(count, "b#:\n%is# = icmp eq i32 %x, #\nbr i1 %is#, label %end, label %b+");
        function(&format!("br label %b0\n{tests}b{count}:\nbr label %end\nend:\n"), "%x")
    });
}

#[test]
fn checks_of_loads_from_one_table() {
    assert_linear(REPORT, 20, |count| {
        let loads =
            lines(count, "%p# = getelementptr i32, ptr @table, i32 %x\n%v# = load i32, ptr %p#\n%q# = udiv i32 1, %v#");
        format!("@table = constant [{count} x i32] [{}]\n{}", list(count, "i32 +0"), function(&loads, "%x"))
    });
}
