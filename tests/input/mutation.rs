//! Mutated modules and permalinks never cause a panic, in the loader or in any algorithm after it.
//!
//! `MUTATIONS=1000000` runs more cases, and `FIRST_MUTATION` names the seed of the first.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use fastrand::Rng;
use irscope::view::{Document, Link, Options, Pass, Profile, View};

/// Files above this size would take most of the time and add little.
const LARGEST_SEED: usize = 8 << 10;

#[rustfmt::skip]
const ODD_TOKENS: &[&str] = &[
    "undef", "poison", "null", "zeroinitializer", "0", "-1", "4294967295", "9223372036854775808", "i1", "i128", "ptr",
    "void", "label", "token", "{}", "<2 x i8>", "<vscale x 1 x i64>", "!{}", "distinct", "\"", "```", "\u{a0}", "internal",
];

/// A module as tokens, with its white space, less its comments.
type Tokens = Vec<String>;

fn seeds() -> Vec<Tokens> {
    let folders = ["www/examples", "tests/text", "tests/ids", "tests/sccp", "tests/bitcode", "tests/passes"];
    let mut pending: Vec<_> = folders.iter().map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).collect();
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        match path.read_dir() {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => files.extend(path.extension().is_some_and(|extension| extension == "ll").then_some(path)),
        }
    }
    files.sort();
    let texts = files.iter().map(|file| String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned());
    texts.filter(|text| text.len() <= LARGEST_SEED).map(|text| tokens(&text)).collect()
}

fn tokens(text: &str) -> Tokens {
    let in_word = |c: char| c.is_alphanumeric() || "%@!#._-".contains(c);
    let mut tokens = Tokens::new();
    let code = text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with(';'));
    for c in code.flat_map(str::chars) {
        match tokens.last_mut() {
            Some(last) if in_word(c) && last.starts_with(in_word) => last.push(c),
            _ => tokens.push(c.into()),
        }
    }
    tokens
}

/// Tokens of one class can often stand for each other, which gets a mutant past the parser.
fn class(token: &str) -> Option<char> {
    token.chars().next().map(|first| match first {
        '0'..='9' | '-' => '0',
        'i' if token[1..].starts_with(|c: char| c.is_ascii_digit()) => 'i',
        'a'..='z' => 'a',
        other => other,
    })
}

fn mutate(rng: &mut Rng, seeds: &[Tokens]) -> Vec<u8> {
    let (mut tokens, donor) = (rng.choice(seeds).unwrap().clone(), rng.choice(seeds).unwrap());
    for _ in 0..rng.usize(1..=2) {
        let words: Vec<usize> = (0..tokens.len()).filter(|&i| !tokens[i].trim().is_empty()).collect();
        let Some(&at) = rng.choice(&words) else { break };
        let source = if rng.bool() { &tokens } else { donor };
        let alike: Vec<&String> = source.iter().filter(|other| class(other) == class(&tokens[at])).collect();
        let other = rng.choice(alike).cloned().unwrap_or_default();
        match rng.u8(..10) {
            0 => tokens[at].clear(),
            1 | 2 => tokens[at] = (*rng.choice(ODD_TOKENS).unwrap()).to_owned(),
            3 => {
                let old = tokens[at].clone();
                tokens.iter_mut().filter(|token| **token == old).for_each(|token| token.clone_from(&other));
            }
            _ => tokens[at] = other,
        }
    }
    let text = tokens.concat();
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let (a, b) = (rng.usize(..lines.len().max(1)), rng.usize(..lines.len().max(1)));
    match rng.u8(..12) {
        _ if lines.is_empty() => {}
        0 => drop(lines.remove(a)),
        1 => lines.swap(a, b),
        2 => lines.insert(a, lines[b]),
        _ => {}
    }
    let mut bytes = lines.concat().into_bytes();
    if rng.u8(..12) == 0 {
        damage(rng, &mut bytes);
    }
    bytes
}

fn damage(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let at = rng.usize(..=bytes.len());
    match bytes.get_mut(at) {
        Some(byte) if rng.bool() => *byte = rng.u8(..),
        _ => bytes.truncate(at),
    }
}

/// Returns whether the input loaded.
fn exercise(rng: &mut Rng, input: &[u8]) -> bool {
    let mut options = Options::default();
    options.profile = *rng.choice(Profile::ALL).filter(|_| rng.u8(..3) == 0).unwrap_or(&Profile::Llvm22);
    (options.use_list_order, options.strict) = (rng.bool(), rng.u8(..8) == 0);
    if rng.u8(..16) == 0 {
        let mut fragment = Link::new(input.to_vec(), options.clone()).to_fragment().into_bytes();
        damage(rng, &mut fragment);
        if let Ok(link) = Link::from_fragment(&String::from_utf8_lossy(&fragment)) {
            assert_eq!(link.input, input, "a damaged link opened as another text");
        }
    }
    let Ok(mut document) = Document::load(input, &options) else { return false };
    document.print(&mut std::io::sink()).unwrap();
    for &view in View::ALL {
        options.view = view;
        if let Ok(trace) = document.trace(&options) {
            assert!(trace.value.steps().all(|step| !step.sentence.is_empty()));
        }
    }
    for pass in [Pass::Mem2Reg, Pass::BoolToInt, if rng.bool() { Pass::Sccp } else { Pass::IpsccpNoFuncSpec }] {
        assert!(document.optimize(pass).is_ok() || options.profile == Profile::Llvm39);
    }
    document.print(&mut std::io::sink()).unwrap();
    true
}

#[test]
fn no_mutant_panics() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse::<u64>().unwrap());
    let (first, count) = (number("FIRST_MUTATION", 0), number("MUTATIONS", 2000));
    let seeds = seeds();
    let (mut loaded, mut failed) = (0, Vec::new());
    for seed in first..first + count {
        let mut rng = Rng::with_seed(seed);
        let input = mutate(&mut rng, &seeds);
        match catch_unwind(AssertUnwindSafe(|| exercise(&mut rng, &input))) {
            Ok(did_load) => loaded += u64::from(did_load),
            Err(_) => {
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutant-{seed}.ll"));
                std::fs::write(&path, input).unwrap();
                eprintln!("the mutant is in {}", path.display());
                failed.push(seed);
            }
        }
    }
    println!("{loaded} of {count} mutants loaded");
    assert!(failed.is_empty(), "these seeds panicked: {failed:?}");
    assert!(loaded >= count / 10, "too few mutants got past the loader to test the algorithms");
}
