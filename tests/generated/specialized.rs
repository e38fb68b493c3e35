//! Function specialization of the generated programs. Clones are numbered and budgeted by module, so each program has one
//! to itself.

use crate::support::{irscope, llvm, without_file_name};
use crate::{TARGETS, Warned, programs, setting};

#[test]
fn forced_specialization_is_that_of_llvm() {
    let settings: [&[&str]; 4] = [
        &["-force-specialization"],
        &["-force-specialization", "-funcspec-max-clones=1"],
        &["-force-specialization", "-funcspec-on-address", "-funcspec-max-iters=1"],
        &["-force-specialization", "-funcspec-max-clones=100"],
    ];
    check(&settings, 25).assert_at_most_percent(3);
}

/// With no floor these small functions are often within one instruction of a threshold.
#[test]
fn estimated_savings_decide_as_llvm_does_or_warn() {
    let settings: [&[&str]; 2] = [
        &["-funcspec-min-function-size=1", "-funcspec-min-codesize-savings=5", "-funcspec-min-latency-savings=0"],
        &["-funcspec-min-function-size=20", "-funcspec-min-codesize-savings=10", "-funcspec-min-latency-savings=5"],
    ];
    check(&settings, 3).assert_at_most_percent(25);
}

/// At least `cloned_percent` of the programs must get a clone.
fn check(settings: &[&[&str]], cloned_percent: usize) -> Warned {
    let first = setting("IRSCOPE_SEED").unwrap_or(0) as usize;
    let runs = setting("IRSCOPE_PROGRAMS").unwrap_or(120) as usize;
    let (mut warned, mut cloned, mut failures) = (0, 0, Vec::new());
    for seed in first..first + runs {
        let program = programs::generate(seed as u64);
        let target = TARGETS[seed / settings.len() % TARGETS.len()];
        let module = format!("{target}\n{}\n{}", program.text, Vec::from_iter(program.declarations).join("\n"));
        let flags = [&["-S", "-passes=ipsccp", "-"], settings[seed % settings.len()]].concat();
        let ours = irscope(&[&["opt"], &flags[..]].concat(), &module);
        if ours.stderr.contains("may differ from LLVM") {
            warned += 1;
            continue;
        }
        let [ours, theirs] = [ours, llvm("opt", &flags, &module)].map(|output| without_comments(&output.text()));
        cloned += usize::from(theirs.contains(".specialized."));
        if ours != theirs {
            let diff =
                similar::TextDiff::from_lines(&theirs, &ours).unified_diff().header("LLVM", "irscope").to_string();
            failures.push(format!("seed {seed}, {flags:?}\n{module}\n{diff}"));
        }
    }
    let shortest = failures.iter().min_by_key(|failure| failure.len());
    assert!(shortest.is_none(), "{} silent differences; the shortest:\n{}", failures.len(), shortest.unwrap());
    assert!(100 * cloned >= cloned_percent * runs, "only {cloned} of {runs} programs have a clone");
    Warned { count: warned, runs }
}

fn without_comments(module: &str) -> String {
    without_file_name(module).lines().flat_map(|line| [line.split(';').next().unwrap().trim_end(), "\n"]).collect()
}
