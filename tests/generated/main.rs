//! Seeded programs, optimized by us and by LLVM. A difference is a failure unless we warned of it, and only a
//! few programs may have a warning.
//!
//! `IRSCOPE_PROGRAMS=20000` runs more than the usual number, `IRSCOPE_SEED` says where to start, and
//! `IRSCOPE_KEEP=FOLDER` saves every module there. With `IRSCOPE_LLVM23=LIBRARY` the judge is that library of LLVM 23.

mod explanations;
mod folds;
mod literals;
mod programs;
mod ranges;
mod specialized;
#[path = "../support/mod.rs"]
mod support;
mod values;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const SCCP: &str = "-passes=sccp";
const IPSCCP: &str = "-passes=ipsccp<no-func-spec>";

const TARGETS: [&str; 4] = [
    "target datalayout = \"e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-unknown-linux-gnu\"",
    "target datalayout = \"E-p:32:32-p1:64:64:64:32-i64:64-Fn32\"",
    "target datalayout = \"e-p:32:32-f80:32-ni:1\"\ntarget triple = \"i686-pc-windows-msvc\"",
    "",
];

/// Definitions whose names all start with `@pSEED.`, and the declarations that they need.
#[derive(Default)]
struct Program {
    text: String,
    declarations: BTreeSet<String>,
}

#[test]
fn programs_are_optimized_as_llvm_does() {
    check("programs", &[SCCP, IPSCCP], 400, 1, programs::generate).assert_at_most_percent(1);
}

#[test]
fn constants_are_folded_as_llvm_does() {
    // Many of these call the C library, or use `ppc_fp128`, on purpose.
    check("folds", &[SCCP], 400, 20, folds::generate).assert_at_most_percent(4);
}

#[test]
fn ranges_are_those_of_llvm() {
    check("ranges", &[SCCP], 400, 20, ranges::generate).assert_at_most_percent(0);
}

/// The runs that a warning would excuse, whether or not they differ.
#[must_use]
struct Warned {
    count: usize,
    runs: usize,
}

impl Warned {
    #[track_caller]
    fn assert_at_most_percent(self, percent: usize) {
        assert!(100 * self.count <= percent * self.runs, "{} of {} runs have a warning", self.count, self.runs);
    }
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().expect("the setting is a number"))
}

/// Many programs share a module, so that few processes are started. `scale` is for those of one instruction.
fn check(name: &str, passes: &[&str], count: u64, scale: u64, generate: fn(u64) -> Program) -> Warned {
    let first = setting("IRSCOPE_SEED").unwrap_or(0);
    let seeds: Vec<u64> = (first..first + setting("IRSCOPE_PROGRAMS").unwrap_or(count) * scale).collect();
    let mut failures = Vec::new();
    let mut warned = 0;
    for (batch, seeds) in seeds.chunks(100 * scale as usize).enumerate() {
        let programs: Vec<Program> = seeds.iter().map(|&seed| generate(seed)).collect();
        let declarations: BTreeSet<&str> = programs.iter().flat_map(|p| &p.declarations).map(String::as_str).collect();
        let parts = programs.iter().map(|program| program.text.as_str());
        let module = [TARGETS[batch % TARGETS.len()]]
            .into_iter()
            .chain(parts)
            .chain(declarations)
            .collect::<Vec<_>>()
            .join("\n");
        if let Some(folder) = std::env::var_os("IRSCOPE_KEEP") {
            std::fs::write(Path::new(&folder).join(format!("{name}-{batch}.ll")), &module).unwrap();
        }
        for pass in passes {
            let outcome = compare(&module, pass);
            failures.extend(outcome.silent_differences);
            warned += outcome.warned;
        }
    }
    failures.sort_by_key(String::len);
    let shown = &failures[..failures.len().min(setting("IRSCOPE_SHOW").unwrap_or(3) as usize)];
    assert!(failures.is_empty(), "{} silent differences; the shortest:\n\n{}", failures.len(), shown.join("\n"));
    Warned { count: warned, runs: seeds.len() * passes.len() }
}

struct Outcome {
    silent_differences: Vec<String>,
    /// How many programs have a warning.
    warned: usize,
}

/// The release that judges, and the module as it prints it after the pass.
fn judge(pass: Option<&str>, module: &str) -> (&'static str, support::Output) {
    match std::env::var_os("IRSCOPE_LLVM23") {
        Some(library) => {
            let flag = pass.map(|pass| format!("-{pass}"));
            ("23", support::libllvm(&library, &[&["text"], flag.as_deref().as_slice()].concat(), module))
        }
        None => ("22", support::llvm("opt", &[&["-S"], pass.as_slice()].concat(), module)),
    }
}

fn compare(module: &str, pass: &str) -> Outcome {
    let (release, theirs) = judge(Some(pass), module);
    let ours = support::irscope(&["opt", "--llvm", release, pass, "-"], module);
    let owners = owners(module);
    let warned: BTreeSet<_> = warned_lines(&ours.stderr).map(|line| owners[line - 1].0).collect();
    let (ours, theirs) = (ours.text(), theirs.text());
    let (input, ours, theirs) = (by_program(module), by_program(&ours), by_program(&theirs));
    let differing = input.keys().filter(|&seed| ours.get(seed) != theirs.get(seed) && !warned.contains(seed));
    let report = |seed| {
        let [input, ours, theirs] = [&input, &ours, &theirs].map(|texts| texts.get(seed).map_or("", String::as_str));
        let diff = similar::TextDiff::from_lines(theirs, ours)
            .unified_diff()
            .context_radius(0)
            .header("LLVM", "irscope")
            .to_string();
        format!("{pass}, {}\n{input}{diff}", module.lines().next().unwrap_or_default())
    };
    Outcome { silent_differences: differing.map(report).collect(), warned: warned.len() }
}

/// The line of each `FILE:LINE:COLUMN: warning: … may differ from LLVM`.
fn warned_lines(stderr: &str) -> impl Iterator<Item = usize> {
    let warnings = stderr.lines().filter(|line| line.contains("may differ from LLVM"));
    warnings.map(|warning| warning.split(':').nth(1).and_then(|line| line.parse().ok()).expect("a warning has a place"))
}

/// Each line, with the seed of the program whose definition it is in.
fn owners(module: &str) -> Vec<(Option<u64>, &str)> {
    let mut owner = None;
    let mut own = |line: &str| {
        if ["define", "declare", "@", "attributes", "!"].iter().any(|start| line.starts_with(start)) {
            owner = line.split_once("@p").and_then(|(_, rest)| rest.split_once('.')?.0.parse().ok());
        }
        owner
    };
    module.lines().map(|line| (own(line), line)).collect()
}

fn by_program(module: &str) -> BTreeMap<Option<u64>, String> {
    let mut texts = BTreeMap::<_, String>::new();
    for (owner, line) in owners(module) {
        let code = line.split(';').next().unwrap_or_default().trim_end();
        if !code.is_empty() && !code.starts_with("source_filename") {
            texts.entry(owner).or_default().extend([code, "\n"]);
        }
    }
    texts
}
