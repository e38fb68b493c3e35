//! The range that a value's own operation confines it to, whatever its other operand is.
//!
//! LLVM's simplifier decides a comparison with a constant by this, and not by known bits. These are the common cases of
//! it, and none says more than LLVM's.

use super::constants::{int_width, operation, uniform_int};
use crate::ir::{BinaryOp, CastOp, Flags, Module, Op, Value};
use crate::num::{Int, Range};

pub(super) fn limits(m: &mut Module, value: Value) -> Range {
    let width = int_width(m, m.type_of(value));
    let narrower = if value.as_inst().is_some() { of_operation(m, value, width) } else { None };
    narrower.unwrap_or_else(|| Range::full(width))
}

fn of_operation(m: &mut Module, value: Value, width: u32) -> Option<Range> {
    let (op, flags) = operation(m, value)?;
    let (first, last) = (*m.operands(value).first()?, *m.operands(value).last()?);
    let source = || Range::full(int_width(m, m.type_of(first)));
    let op = match op {
        Op::Cast(CastOp::ZExt) => return Some(source().zext(width)),
        Op::Cast(CastOp::SExt) => return Some(source().sext(width)),
        Op::Binary(op) => op,
        _ => return None,
    };
    let (zero, all_ones) = (Int::zero(width), Int::all_ones(width));
    let (least, most) = match (op, uniform_int(m, first), uniform_int(m, last)) {
        (BinaryOp::And, _, Some(mask)) => (zero, mask),
        (BinaryOp::Or, _, Some(bits)) => (bits, all_ones),
        (BinaryOp::LShr, _, Some(by)) if by.limited(width) < width => (zero, all_ones.lshr(by.limited(width))),
        (BinaryOp::AShr, _, Some(by)) if by.limited(width) < width => {
            (Int::signed_min(width).ashr(by.limited(width)), Int::signed_max(width).ashr(by.limited(width)))
        }
        (BinaryOp::LShr, Some(shifted), _) => {
            let is_exact = flags.contains(Flags::EXACT) && !shifted.is_zero();
            (shifted.lshr(if is_exact { shifted.trailing_zeros() } else { width - 1 }), shifted)
        }
        (BinaryOp::URem, _, Some(by)) if !by.is_zero() => (zero, by.dec()),
        (BinaryOp::SRem, _, Some(by)) if !by.is_zero() => (by.abs().neg().inc(), by.abs().dec()),
        _ => return None,
    };
    Some(Range::inclusive(least, &most))
}
