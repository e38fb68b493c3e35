//! Files that were cut or had bits flipped: a clear error, the records so far, and never a panic, hang or big allocation.

use std::process::Command;

use fastrand::Rng;
use irscope::view::protocol::{Bookmark, Cursor, Front, Request, Response};
use irscope::view::session::Session;
use irscope::view::{Document, Options, View};

use crate::support::{irscope, run};
use crate::{GLOBALS, INSTRUCTIONS, SUM, bit_of, clang, llvm_as, set_bits};

/// Set it to run more cases than CI does.
const CASES: &str = "IRSCOPE_DAMAGE_CASES";

fn damaged(rng: &mut Rng, file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    if rng.usize(..8) == 0 {
        file.truncate(rng.usize(4..file.len()));
        return file;
    }
    for _ in 0..rng.choice([1, 1, 1, 2, 8]).unwrap() {
        let byte = rng.usize(4..file.len());
        file[byte] ^= 1 << rng.u8(..8);
    }
    file
}

/// Runs every view on the file, and looks at a few steps of each. Gives whether the file is a module.
fn exercise(rng: &mut Rng, file: Vec<u8>) -> bool {
    let document = Document::load(file.clone(), &Options::default());
    if let Ok(document) = &document {
        document.to_bitcode(&Options::default()).unwrap();
        document.diff_bitcode().unwrap();
    }
    let mut session = Session::default();
    session.load(file);
    for &view in View::ALL.iter().filter(|&&view| view == View::Bitcode || document.is_ok()) {
        let mut options = Options::default();
        options.view = view;
        let Response::Overview(overview) = session.request(Request::Run { options, bookmark: Bookmark::default() })
        else {
            panic!("a run gives an overview");
        };
        assert!(overview.ready || view != View::Bitcode);
        for step in [rng.u32(..=overview.steps), overview.steps] {
            let cursor = Cursor { step, front: Front::All, ..Cursor::default() };
            let Response::Frame(frame) = session.request(Request::Frame { cursor }) else { continue };
            for panel in frame.panels {
                let start = if panel.title == "Records" { step.saturating_sub(40) } else { 0 };
                session.request(Request::Rows { cursor, panel: panel.id, search: String::new(), start, count: 40 });
            }
        }
    }
    document.is_ok()
}

/// It runs itself again with little memory and time, so that a hang or an outsize allocation is a failure too.
#[test]
fn damaged_files_do_no_harm() {
    let Ok(cases) = std::env::var(CASES) else {
        let script = r#"ulimit -t 240 && ulimit -d 262144 && exec "$0" --exact damage::damaged_files_do_no_harm"#;
        let mut command = Command::new("sh");
        let report = run(command.args(["-c", script]).arg(std::env::current_exe().unwrap()).env(CASES, "400"), b"");
        let said = String::from_utf8_lossy(&report.stdout);
        return assert!(report.status == Some(0) && said.contains("1 passed"), "{said}{}", report.stderr);
    };
    let files = [llvm_as(INSTRUCTIONS), llvm_as(GLOBALS), clang(&["-c", "-g", "-O2"]), llvm_as(INSTRUCTIONS)];
    let (cases, mut modules) = (cases.parse().unwrap(), 0);
    for seed in 0..cases {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let file = damaged(&mut rng, &files[seed as usize % files.len()]);
        modules += u64::from(exercise(&mut rng, file));
    }
    assert!(modules > cases / 10 && modules < cases * 9 / 10, "{modules} of {cases} damaged files were modules");
}

#[test]
fn a_cut_file_is_shown_up_to_the_cut() {
    let file = llvm_as(SUM);
    let bit = bit_of(&file, "= %less");
    let cut = &file[..bit as usize / 8 + 2];
    let error = irscope(&["fmt", "-"], cut).error();
    assert!(error.contains(&format!("at bit {bit}, record INST_BINOP in FUNCTION_BLOCK: expected operand")), "{error}");
    assert!(error.contains("the file ends"), "{error}");

    let trace = String::from_utf8(irscope(&["trace", "bitcode", "-"], cut).stdout).unwrap();
    assert!(
        trace.contains("left: relative 1 = value 4; right: relative 2 = value 3 = the constant 1; opcode: shl"),
        "{trace}"
    );
    assert!(trace.lines().last().unwrap().contains("cannot be read"), "{trace}");
}

#[test]
fn a_wrong_operand_is_named_with_what_was_expected() {
    let mut file = llvm_as(SUM);
    let bit = bit_of(&file, "= %twice");
    // After the abbreviation ID and the left operand; a distance of 5 leads to the function itself.
    set_bits(&mut file, bit + 5 + 6, 6, 5);
    let error = irscope(&["fmt", "-"], &file).error();
    let expected = "record INST_BINOP in FUNCTION_BLOCK: expected a value of type i32 as operand 1, but value 0 is ptr";
    assert!(error.contains(&format!("at bit {bit}, {expected}")), "{error}");

    // There is no module, so the names come from the file's symbol table.
    let trace = String::from_utf8(irscope(&["trace", "bitcode", "-"], &file).stdout).unwrap();
    assert!(trace.contains("left: relative 1 = value 4 = %sum; right: relative 5 = value 0 = @sum"), "{trace}");
}

#[test]
fn what_the_verifier_rejects_is_placed_too() {
    let mut file = llvm_as(SUM);
    let bit = bit_of(&file, "= %twice");
    // A distance of 0 makes the instruction its own operand.
    set_bits(&mut file, bit + 5 + 6, 6, 0);
    let error = irscope(&["fmt", "-"], &file).error();
    assert!(error.contains(&format!("at bit {bit}, record INST_BINOP in FUNCTION_BLOCK: ")), "{error}");
}

#[test]
fn the_view_goes_on_after_a_damaged_block() {
    let mut file = llvm_as(SUM);
    let bit = bit_of(&file, "= %twice");
    set_bits(&mut file, bit, 5, 31);
    let trace = String::from_utf8(irscope(&["trace", "bitcode", "-"], &file).stdout).unwrap();
    let (_, after) = trace.split_once("expected an abbreviation ID below 22, found 31").expect(&trace);
    assert!(after.contains("STRTAB_BLOCK"), "{trace}");
}
