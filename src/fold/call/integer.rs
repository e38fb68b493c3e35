//! Intrinsics on integers. An `undef` argument is given the value that LLVM finds convenient.

use super::Site;
use crate::ir::Value;
use crate::num::{Int, Sign};

/// The operators of `llvm.NAME` and of `llvm.vector.reduce.NAME`.
pub(super) fn operator(name: &str) -> Option<fn(&Int, &Int) -> Int> {
    Some(match name {
        "add" => Int::add,
        "mul" => Int::mul,
        "and" => Int::and,
        "or" => Int::or,
        "xor" => Int::xor,
        "smax" => Int::smax,
        "smin" => Int::smin,
        "umax" => Int::umax,
        "umin" => Int::umin,
        "sadd.sat" => Int::sadd_sat,
        "ssub.sat" => Int::ssub_sat,
        "uadd.sat" => Int::uadd_sat,
        "usub.sat" => Int::usub_sat,
        _ => return None,
    })
}

impl Site<'_> {
    pub(super) fn integer(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let ty = self.scalar_type();
        let width = self.m.types.int_width(ty)?;
        // `None` is `undef`.
        let read = |&arg: &Value| if self.m.is_undef(arg) { Some(None) } else { self.m.as_int(arg).cloned().map(Some) };
        let ints = args.iter().map(read).collect::<Option<Vec<_>>>()?;
        let count = |count: u32| Int::new(width, count.into());
        let result = match (name, &ints[..]) {
            ("bswap" | "bitreverse", [None]) => return Some(args[0]),
            ("bswap", [Some(x)]) => x.swap_bytes(),
            ("bitreverse", [Some(x)]) => x.reverse_bits(),
            ("ctpop", [Some(x)]) => count(x.count_ones()),
            ("ctlz" | "cttz" | "abs", [x, Some(flag)])
                if flag.is_one() && x.as_ref().is_none_or(|x| is_edge(name, x)) =>
            {
                return Some(self.m.const_poison(ty));
            }
            ("ctlz", [Some(x), _]) => count(x.leading_zeros()),
            ("cttz", [Some(x), _]) => count(x.trailing_zeros()),
            ("abs", [Some(x), _]) => x.abs(),
            ("scmp" | "ucmp", [Some(x), Some(y)]) => Int::from_i64(width, Sign::of(name == "scmp").cmp(x, y) as i64),
            ("fshl" | "fshr", [high, low, amount]) => {
                let amount =
                    amount.as_ref().map(|amount| amount.zext(width + 32).urem(&Int::new(width + 32, width.into())));
                let left = match amount.map(|amount| amount.limited(width)) {
                    Some(_) if high.is_none() && low.is_none() => return Some(self.m.const_undef(ty)),
                    None | Some(0) => return Some(args[usize::from(name == "fshr")]),
                    Some(amount) if name == "fshl" => amount,
                    Some(amount) => width - amount,
                };
                let [high, low] = [high, low].map(|half| half.clone().unwrap_or_else(|| Int::zero(width)));
                high.shl(left).or(&low.lshr(width - left))
            }
            ("smul.fix" | "smul.fix.sat", [Some(x), Some(y), Some(scale)]) => {
                let product = x.sext(2 * width).mul(&y.sext(2 * width)).ashr(scale.limited(width));
                match name == "smul.fix.sat" && product.significant_bits() > width {
                    true if product.is_negative() => Int::signed_min(width),
                    true => Int::signed_max(width),
                    false => product.trunc(width),
                }
            }
            ("clmul", [Some(x), Some(y)]) => set_bits(y).fold(Int::zero(width), |sum, bit| sum.xor(&x.shl(bit))),
            ("pdep" | "pext", [Some(x), Some(mask)]) => {
                let moves =
                    (0..).zip(set_bits(mask)).map(|(low, high)| if name == "pdep" { (low, high) } else { (high, low) });
                moves
                    .filter(|&(from, _)| x.bit(from))
                    .fold(Int::zero(width), |sum, (_, to)| sum.or(&Int::one_bit(width, to)))
            }
            (_, [Some(x), Some(y)]) => operator(name)?(x, y),
            (_, [None, None]) if operator(name).is_some() => return Some(self.m.const_undef(ty)),
            ("smax", _) => Int::signed_max(width),
            ("smin", _) => Int::signed_min(width),
            ("umax" | "sadd.sat" | "uadd.sat", _) => Int::all_ones(width),
            _ => Int::zero(width),
        };
        Some(self.m.const_int(result))
    }
}

fn set_bits(int: &Int) -> impl Iterator<Item = u32> {
    (0..int.width()).filter(|&bit| int.bit(bit))
}

/// The argument for which the intrinsic's flag asks for poison.
fn is_edge(name: &str, x: &Int) -> bool {
    if name == "abs" { x.is_signed_min() } else { x.is_zero() }
}
