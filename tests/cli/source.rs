//! From a line of source to its answer: `capture`, `report`, and `why` by line or name, with the real compilers.

use crate::support::{self, Output};
use serde_json::Value;
use std::{fs, process::Command};

/// Line 3 goes only when `pick` is inlined, line 5 is folded by IPSCCP, and lines 6 and 7 stay.
const METER: &str = r"void stop(void) __attribute__((noreturn));
static int tracing, scale = 10; struct meter { int used, limit; };
static int pick(const int *all, int count, int at) { if (at >= count) stop(); return all[at]; }
void rescale(int to) { scale = to; }
int first(const int *all, int count) { if (tracing) stop(); return count > 0 ? pick(all, count, 0) : 0; }
int scaled(int reading) { return reading / scale; }
void charge(struct meter *meter) { if (meter->limit < 1) stop(); }
int second(const int *all, int count) { return count > 1 ? pick(all, count, 1) : 0; }
";

struct Project(tempfile::TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn irscope(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_irscope"));
        support::run(command.args(arguments).current_dir(&self.0).env_remove("CARGO_TARGET_DIR"), b"")
    }

    fn capture_c(&self, output: &str, flags: &[&str]) -> Output {
        let clang = support::llvm_tool("clang");
        self.irscope(&[&["capture", "-o", output, "--", clang.to_str().unwrap(), "-c", "meter.c"], flags].concat())
    }

    fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.irscope(&[arguments, &["--json"]].concat()).text()).unwrap()
    }
}

fn meter() -> Project {
    let project = Project::new(&[("meter.c", METER)]);
    project.capture_c("meter.ll", &["-O2"]).bytes();
    project
}

/// The element of a report's list that is on a line.
#[track_caller]
fn on_line(list: &Value, line: u64) -> &Value {
    list.as_array().unwrap().iter().find(|site| site["line"] == line).unwrap_or_else(|| panic!("{line}: {list:#}"))
}

#[test]
fn the_report_tells_what_survives_from_what_goes_anyway() {
    let report = meter().json(&["report", "meter.ll"]);
    let remaining = &report["remaining"];
    for (line, kind, root, survives) in
        [(3, "panic", "different-constants", false), (6, "division", "argument", true), (7, "panic", "memory", true)]
    {
        let site = on_line(remaining, line);
        assert_eq!((&site["kind"], &site["root"]), (&kind.into(), &root.into()), "{site:#}");
        assert_eq!((&site["file"], &site["survives"]), (&"meter.c".into(), &survives.into()), "{site:#}");
    }
    assert_eq!(on_line(&report["folded"], 5)["verdict"], "folded");
    assert_eq!(remaining[0]["line"], 7, "a check that survives comes first");
    assert_eq!(remaining.as_array().unwrap().last().unwrap()["survives"], false);
    let cause = on_line(remaining, 7)["cause"].as_u64().unwrap();
    assert_eq!(report["causes"][cause as usize]["title"], "the load of meter->limit in @charge");
}

#[test]
fn checks_that_other_passes_remove_do_not_survive() {
    let project = Project::new(&[("meter.c", include_str!("programs/other-pass.c"))]);
    project.capture_c("meter.ll", &["-O2"]).bytes();
    let report = project.json(&["report", "meter.ll"]);
    let survivors = report["remaining"].as_array().unwrap().iter().filter(|site| site["survives"] != false);
    // Only the test of the loop stays.
    assert_eq!(survivors.map(|site| &site["line"]).collect::<Vec<_>>(), [3]);
}

#[test]
fn a_divisor_leads_to_the_store_that_changes_it() {
    let project = Project::new(&[("meter.c", include_str!("programs/divisor.c"))]);
    project.capture_c("meter.ll", &["-O2"]).bytes();
    let answer = project.irscope(&["why", "meter.ll", "meter.c:13"]).text();
    assert!(answer.contains("@shift") && answer.contains("the store in @set_shift"), "{answer}");
}

#[test]
fn every_dump_names_the_pass_that_removes_a_check() {
    let project = Project::new(&[("meter.c", METER)]);
    project.capture_c("all.ll", &["-O2", "-mllvm", "-print-after-all"]).bytes();
    let Output { stdout, stderr, .. } = project.irscope(&["report", "--all", "all.ll"]);
    let report = String::from_utf8(stdout).unwrap();
    let line = report.lines().find(|line| line.contains("meter.c:3:")).unwrap();
    assert!(line.contains("goes anyway, in ") && line.ends_with("Pass"), "{line}");
    assert_eq!(stderr.matches("note:").count(), 1, "{stderr}");

    let has_pick = |pass| project.irscope(&["fmt", "all.ll", "--dump", pass]).text().contains("@pick(");
    assert!(has_pick("ipsccp") && !has_pick("ConstantMerge"));
}

#[test]
fn a_line_a_variable_or_a_function_is_explained() {
    let project = meter();
    let why = |query| project.irscope(&["why", "meter.ll", query]);
    for query in ["meter.c:6", "scaled", "scale"] {
        let text = why(query).text();
        assert!(text.contains("@scale") && text.contains("store") && text.contains("rescale"), "{query}: {text}");
    }
    assert!(why("rescal").error().contains("did you mean `rescale`"));
    assert!(why("meter.c:4").error().contains("The nearest lines with one: 3, 5"));
    assert!(why("metre.c:6").error().contains("did you mean `meter.c`"));
}

#[test]
fn a_change_of_the_source_is_matched_although_lines_move() {
    let project = meter();
    let fixed = METER.replace("void rescale(int to) { scale = to; }", "\n\n").replace("if (tracing)", "if (*all)");
    project.write("meter.c", &fixed);
    project.capture_c("new.ll", &["-O2"]).bytes();
    let change = project.json(&["report", "new.ll", "--against", "meter.ll"]);
    let lines = |key: &str| Vec::from_iter(change[key].as_array().unwrap().iter().map(|site| site["line"].clone()));
    assert_eq!((lines("gained"), lines("lost")), (vec![6.into()], vec![7.into()]), "{change:#}");
}

#[test]
fn a_failed_compile_shows_the_compilers_message_and_keeps_the_output() {
    let project = Project::new(&[("meter.c", "int f(void) { return missing; }"), ("old.ll", "precious")]);
    let message = project.capture_c("old.ll", &["-O2"]).error();
    assert!(message.contains("meter.c:1:22") && message.contains("nothing was captured"), "{message}");

    project.write("meter.c", METER);
    assert!(project.capture_c("old.ll", &["-O0"]).error().contains("IPSCCP runs only when code is optimized"));
    assert_eq!(fs::read_to_string(project.0.path().join("old.ll")).unwrap(), "precious");
}

#[test]
fn two_commands_lead_from_a_crate_to_the_cause_of_a_bounds_check() {
    let library = "pub struct Ring { slots: [u8; 8], head: usize }\n\
                   #[inline(never)]\n\
                   pub fn peek(ring: &Ring) -> u8 { ring.slots[ring.head] }\n";
    let manifest = "[package]\nname = 'ring'\nedition = '2024'\n[workspace]";
    let project = Project::new(&[("Cargo.toml", manifest), ("src/lib.rs", library)]);
    // The second time, Cargo has nothing to build.
    for output in ["first.ll", "second.ll"] {
        project.irscope(&["capture", "-o", output, "--", env!("CARGO"), "build", "--release"]).bytes();
        let text = project.irscope(&["why", output, "src/lib.rs:3"]).text();
        assert!(text.contains("bounds check in ring::peek, survives") && text.contains("loads ring.head"), "{text}");
    }
    assert!(project.irscope(&["why", "first.ll", "src/lib.rs:1"]).error().contains("#[inline(never)]"));
}

#[test]
fn causes_have_the_users_names_also_for_parts_of_variables() {
    let library = "#[inline(never)]\n\
                   pub fn fifth(input: &[u8]) -> u8 { input[4] }\n\
                   #[inline(never)]\n\
                   pub fn chosen(table: &[u8; 8], at: Option<usize>) -> u8 { table[at.unwrap()] }\n\
                   #[inline(never)]\n\
                   pub fn parsed(table: &[u8; 8], find: fn() -> Result<usize, u8>) -> u8 { table[find().unwrap_or(0)] }\n";
    let project = Project::new(&[("lib.rs", library)]);
    project.irscope(&["capture", "-o", "lib.ll", "--", "rustc", "-O", "--crate-type=lib", "lib.rs"]).bytes();
    let report = project.irscope(&["report", "lib.ll"]).text();
    assert!(report.contains("the argument input.length in lib::fifth"), "{report}");
    assert!(report.contains("the argument part of at in lib::chosen"), "{report}");
    // Only the inlined `unwrap_or` has a name for the result of `find`.
    assert!(report.contains(" in lib::parsed") && !report.contains("self"), "{report}");
    let why = |name| project.irscope(&["why", "lib.ll", name]).text();
    assert!(why("input").contains("input.data_ptr") && why("input").contains("input.length"));
    assert!(!why("input.length").contains("input.data_ptr"));
}

/// Where they may unwind, LLVM makes one call of several calls of a panic, which then has none of their lines.
#[test]
fn checks_whose_failures_were_merged_are_known_by_their_branches() {
    let source = "#[inline(never)]\n\
                  pub fn mix(owned: Vec<u32>, a: usize, b: usize) -> u32 {\n\
                  let first = owned[a];\n\
                  let second = owned[b];\n\
                  first ^ second ^ owned[a.min(b) & 0]\n\
                  }\n";
    let project = Project::new(&[("mix.rs", source)]);
    project.irscope(&["capture", "-o", "mix.ll", "--", "rustc", "-O", "--crate-type=lib", "mix.rs"]).bytes();
    let dumps = fs::read_to_string(project.0.path().join("mix.ll")).unwrap();
    let last = dumps.rsplit("IR Dump").next().unwrap();
    assert_eq!(last.lines().filter(|line| line.contains("invoke") && line.contains("panic_bounds_check")).count(), 1);

    let report = project.json(&["report", "mix.ll"]);
    let checks = report["remaining"].as_array().unwrap().iter().filter(|site| site["kind"] == "bounds-check");
    let fates: Vec<_> = checks.map(|site| (site["line"].as_u64().unwrap(), site["survives"].as_bool())).collect();
    assert_eq!(fates, [(3, Some(true)), (4, Some(true)), (5, Some(false))]);
}

#[test]
fn without_debug_info_places_are_lines_of_ir() {
    let module = "define i8 @f(i8 %x) {\n  %y = udiv i8 9, %x\n  %z = udiv i8 %y, %x\n  ret i8 %z\n}";
    let (status, report, hints) = crate::run(&["report", "-"], module);
    assert!(report.contains("2 blocked by the argument %x in @f\n  line 2: division in @f\n  line 3: "), "{report}");
    assert_eq!((status, hints.matches("no debug info").count()), (0, 1), "{hints}");
}
