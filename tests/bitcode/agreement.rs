//! `check` against `llvm-dis`, on seeded mutations of the files that we write: of their bits, and of their records.

use std::collections::BTreeMap;
use std::process::Command;

use fastrand::Rng;
use irscope::view::{Document, Options};

use crate::support::{Output, irscope, llvm_tool, run};
use crate::tree::{Block, Entry};
use crate::{GLOBALS, INSTRUCTIONS, SUM, clang, module_text};

/// Set it to run more cases than CI does, and `--nocapture` to see the tally and each disagreement. The file
/// of each is left in `target/tmp`.
const CASES: &str = "IRSCOPE_AGREEMENT_CASES";

fn flip_bits(rng: &mut Rng, file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..rng.choice([1, 1, 1, 2]).unwrap() {
        let byte = rng.usize(4..file.len());
        file[byte] ^= 1 << rng.u8(..8);
    }
    file
}

/// The places of all entries, each as its positions in the blocks around it. Lists of fixed names are left out.
fn places(block: &Block, path: &mut Vec<usize>, all: &mut Vec<Vec<usize>>) {
    for (position, entry) in block.entries.iter().enumerate() {
        path.push(position);
        all.push(path.clone());
        if let Entry::Block(inner @ Block { id: ..=20, .. }) = entry {
            places(inner, path, all);
        }
        path.pop();
    }
}

/// A mistake that a writer could make, in a file that is a well-formed bitstream.
fn change_a_record(rng: &mut Rng, tree: &Block) -> Vec<u8> {
    let (mut tree, mut all) = (tree.clone(), Vec::new());
    places(&tree, &mut Vec::new(), &mut all);
    let (&position, outer) = rng.choice(&all).unwrap().split_last().unwrap();
    let mut block = &mut tree;
    for &position in outer {
        let Entry::Block(inner) = &mut block.entries[position] else { unreachable!() };
        block = inner;
    }
    let last = block.entries.len() - 1;
    match (rng.u8(..20), &mut block.entries[position]) {
        (0, _) => drop(block.entries.remove(position)),
        (1, entry) => {
            let copy = entry.clone();
            block.entries.insert(position, copy);
        }
        (2, _) => block.entries.swap(position, last.min(position + 1)),
        (3, Entry::Record(record)) => record.code = rng.u64(..70),
        (4 | 5, Entry::Record(record)) => drop(record.operands.pop()),
        (6 | 7, Entry::Record(record)) => record.operands.push(rng.u64(..3)),
        (_, Entry::Record(record)) if !record.operands.is_empty() => {
            let operand = rng.choice(&mut record.operands).unwrap();
            *operand = match rng.u8(..5) {
                0 => 0,
                1 => operand.wrapping_add(1),
                2 => operand.saturating_sub(1),
                3 => *operand ^ 1 << rng.u8(..8),
                _ => rng.u64(..40),
            };
        }
        (_, Entry::Block(block)) => block.extra_words = rng.choice([-1, 1, 2]).unwrap(),
        _ => {}
    }
    tree.write()
}

/// LLVM trusts much of a file, so it gets little time and memory.
fn limited(tool: &str, args: &[&str], file: &[u8]) -> Output {
    let mut command = Command::new("sh");
    command
        .args(["-c", r#"ulimit -t 5; ulimit -d 1000000; ulimit -c 0; exec "$@""#, "sh"])
        .arg(llvm_tool(tool))
        .args(args);
    run(command.env("LLVM_DISABLE_SYMBOLIZATION", "1"), file)
}

const MISSED_ERROR: &str = "check passes; LLVM's reader gives an error";
const OTHER_TEXT: &str = "both read it, but the text differs";

/// How the two compare on a file, and what was said if they disagree.
fn outcome(file: &[u8]) -> (&'static str, Option<String>) {
    let mut options = Options::default();
    options.llvm = Some(irscope::view::Release::Llvm22);
    let (check, llvm) = (Document::check_bitcode(file, &options), limited("llvm-dis", &[], file));
    let said = llvm.stderr.lines().next().map(str::to_owned);
    match (check.ok, llvm.status) {
        (false, _) if check.faults.is_empty() => ("check says unsupported", Some(check.unsupported[0].to_string())),
        (false, Some(0)) => match limited("opt", &["-passes=verify", "-disable-output"], file).status {
            Some(0) => ("check finds a fault; llvm-dis and the verifier pass it", Some(check.faults[0].to_string())),
            _ => ("check finds a fault; llvm-dis passes it, but not the verifier", None),
        },
        (false, _) => ("both refuse it", None),
        (true, Some(0)) => {
            let Ok(document) = Document::load(file, &options) else { return ("both read it", None) };
            let mut ours = Vec::new();
            document.print(&mut ours).unwrap();
            let [ours, theirs] = [&ours, &llvm.stdout].map(|text| module_text(&String::from_utf8_lossy(text)));
            let is_declared =
                document.warnings().iter().any(|warning| warning.message.contains("may differ from LLVM"));
            match ours.lines().zip(theirs.lines()).find(|(ours, theirs)| ours != theirs) {
                Some((ours, theirs)) if !is_declared => (OTHER_TEXT, Some(format!("{said:?}\n  {ours}\n  {theirs}"))),
                _ => ("both read it", None),
            }
        }
        (true, _) if llvm.stderr.contains("Broken module found") => {
            ("check passes; LLVM's verifier stops llvm-dis", said)
        }
        (true, Some(1)) => (MISSED_ERROR, said),
        (true, _) => ("check passes; llvm-dis crashes", said),
    }
}

#[test]
fn check_agrees_with_llvm_dis() {
    let texts = [INSTRUCTIONS.into(), GLOBALS.into(), SUM.into(), clang(&["-S", "-O2"]), clang(&["-S", "-g", "-O2"])];
    let files = texts.map(|text| irscope(&["as", "-", "-o", "-"], text).bytes());
    let trees = files.each_ref().map(|file| Block::read(crate::without_wrapper(file)));
    let cases: u64 = std::env::var(CASES).map_or(200, |cases| cases.parse().unwrap());
    let mut tally = BTreeMap::<&str, u64>::new();
    let first: u64 = std::env::var("IRSCOPE_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first..first + cases {
        let (mut rng, index) = (Rng::with_seed(seed), seed as usize % files.len());
        let file =
            if seed % 2 == 0 { flip_bits(&mut rng, &files[index]) } else { change_a_record(&mut rng, &trees[index]) };
        let (outcome, said) = outcome(&file);
        *tally.entry(outcome).or_default() += 1;
        if let Some(said) = said {
            println!("seed {seed}: {outcome}: {said}");
            std::fs::write(format!("{}/mutant-{seed}.bc", env!("CARGO_TARGET_TMPDIR")), &file).unwrap();
        }
    }
    println!("{tally:#?}");
    assert!(!tally.contains_key(MISSED_ERROR), "{tally:#?}");
    let [read, refused] = ["both read it", "both refuse it"].map(|outcome| tally[outcome]);
    assert!(read.min(refused) > cases / 5 && read + refused > cases * 9 / 10, "{tally:#?}");
}
