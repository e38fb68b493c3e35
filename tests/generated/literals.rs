//! Float literals and data layouts are accepted, refused and printed as LLVM does.

use fastrand::Rng;

use crate::support::{irscope, without_file_name};
use crate::values::{FLOATS, float, pick};

fn agree(module: &str) {
    let (release, theirs) = crate::judge(None, module);
    let ours = irscope(&["fmt", "--strict", "--llvm", release, "-"], module);
    assert_eq!(ours.status, theirs.status, "{module}\n{}{}", ours.stderr, theirs.stderr);
    if ours.status == Some(0) {
        let (ours, theirs) = (without_file_name(&ours.text()), without_file_name(&theirs.text()));
        let first_difference = ours.trim().lines().zip(theirs.trim().lines()).find(|(ours, theirs)| ours != theirs);
        assert_eq!(first_difference, None);
        assert_eq!(ours.trim().len(), theirs.trim().len());
    }
}

#[test]
fn floats_are_printed_as_llvm_does() {
    let rng = &mut Rng::with_seed(0);
    let global = |index| {
        let name = pick(rng, &FLOATS).0;
        let digits = pick(rng, &[10, 100_000, u64::MAX]);
        let decimal = format!("{}.{}e{}", rng.i32(-9..10), rng.u64(..digits), rng.i32(-330..320));
        format!("@a{index} = global {name} {}\n@b{index} = global double {decimal}\n", float(rng, name))
    };
    let lines: String = (0..2000).map(global).collect();
    // A decimal that a double cannot hold is an error in LLVM 23, which would hide all the others.
    let fits =
        |line: &&str| line.rsplit(' ').next().and_then(|last| last.parse::<f64>().ok()).is_none_or(f64::is_normal);
    agree(&lines);
    agree(&lines.lines().filter(fits).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_float_literal_must_fit_its_type() {
    let literals = "float 0.1|float 0.5|half 65504.0|half 65505.0|bfloat 1.0|float 0x7FF4000000000000|float 0x7FF0000000000001|\
                    double 0xH3C00|fp128 1.0|fp128 0xL1|x86_fp80 0xK00008000000000000001|x86_fp80 0xK40000000000000000001";
    literals.split('|').for_each(|literal| agree(&format!("@g = global {literal}")));
}

#[test]
fn data_layouts_are_read_as_llvm_does() {
    let layouts = "e-i64:128|E-p:16:8:16:8|a:0:128-f80:32-v64:16|pu1(local):32:32-A1|i8:16|i64:64:32|p:32:32:32:64|e--m:e|\
                   m:q|ni:0|pe:64:64|S24|Fx8|n8:0|p1(G):32:32|z";
    let slots = ["i64", "i72", "ptr", "x86_fp80", "<2 x i32>", "<3 x i8>", "{ i8, i16 }", "<{ i64 }>", "[2 x double]"];
    let body: String = slots
        .iter()
        .enumerate()
        .map(|(at, ty)| format!("%s{at} = alloca {ty}\n%v{at} = load {ty}, ptr null\n"))
        .collect();
    for layout in layouts.split('|') {
        let space = if layout.ends_with("A1") { ", addrspace(\"local\")" } else { "" };
        let body = body.replace("\n%v", &format!("{space}\n%v"));
        agree(&format!("target datalayout = \"{layout}\"\ndefine void @f() {{\n{body}ret void\n}}"));
    }
}
