//! One operation on arguments with a `range`. The pass shows what it found as a `range` on the result, and as flags.

use fastrand::Rng;

use crate::Program;
use crate::values::{INT_OPS, INT_PREDICATES, RANGE_INTRINSICS, flags, pick, range};

pub fn generate(seed: u64) -> Program {
    let rng = &mut Rng::with_seed(seed);
    let mut program = Program::default();
    let bits = pick(rng, &[1, 2, 3, 3, 4, 4, 5, 8, 8, 32, 64, 65, 128, 200]);
    let mut result = bits;
    let mut call = |name: &str, rest: &str, args: String| {
        program.declarations.insert(format!("declare i{bits} @llvm.{name}.i{bits}(i{bits}{rest})"));
        format!("call i{bits} @llvm.{name}.i{bits}(i{bits} %a{args})")
    };
    let operation = match rng.u32(..20) {
        0 | 1 => call(pick(rng, &RANGE_INTRINSICS), &format!(", i{bits}"), format!(", i{bits} %b")),
        2 | 3 => call(pick(rng, &["abs", "ctlz", "cttz"]), ", i1", format!(", i1 {}", rng.bool())),
        4 => call("ctpop", "", String::new()),
        5 => {
            result = 1;
            format!("icmp {} i{bits} %a, %b", pick(rng, &INT_PREDICATES))
        }
        6 | 7 => {
            let op = pick(rng, &["zext", "sext", "trunc", "trunc"][..if bits == 1 { 2 } else { 4 }]);
            result = if op == "trunc" { rng.u32(1..bits) } else { bits + rng.u32(1..70) };
            format!("{op} {}i{bits} %a to i{result}", flags(rng, op))
        }
        _ => {
            let op = pick(rng, &INT_OPS);
            format!("{op} {}i{bits} %a, %b", flags(rng, op))
        }
    };
    let [a, b] = ["%a", "%b"].map(|name| match rng.u32(..8) {
        0 => format!("i{bits} {name}"),
        _ => format!("i{bits} {} {name}", range(rng, bits)),
    });
    program.text = format!("define i{result} @p{seed}.f({a}, {b}) {{\n  %r = {operation}\n  ret i{result} %r\n}}");
    program
}
