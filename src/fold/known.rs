//! What a value's definition tells about it, a few operations deep: which bits are known, and whether a float is
//! finite. This is the common part of LLVM's analyses. Where theirs know more, `witness` steps in.

use super::address::{gep_offset, known_align, same_address};
use super::constants::{ANALYSIS_DEPTH, Values, int_width, members, operation, splat_value};

use crate::ir::attributes::AttrKind;
use crate::ir::intrinsics::Intrinsic;
use crate::ir::{AttrSet, BinaryOp, CastOp, Constant, Flags, Module, Op, Value, ValueKind};
use crate::num::{Float, Int, Sign};

/// The bits that are zero, and those that are one, in every lane.
#[derive(Clone)]
pub struct Bits {
    pub zeros: Int,
    pub ones: Int,
}

impl Bits {
    fn unknown(width: u32) -> Bits {
        Bits { zeros: Int::zero(width), ones: Int::zero(width) }
    }

    fn of(int: &Int) -> Bits {
        Bits { zeros: int.not(), ones: int.clone() }
    }

    pub fn constant(self) -> Option<Int> {
        self.zeros.or(&self.ones).is_all_ones().then_some(self.ones)
    }

    pub fn max(&self) -> Int {
        self.zeros.not()
    }

    pub fn and(&self, other: &Bits) -> Bits {
        Bits { zeros: self.zeros.or(&other.zeros), ones: self.ones.and(&other.ones) }
    }

    fn not(&self) -> Bits {
        Bits { zeros: self.ones.clone(), ones: self.zeros.clone() }
    }

    fn or(&self, other: &Bits) -> Bits {
        self.not().and(&other.not()).not()
    }

    fn common(self, other: Bits) -> Bits {
        Bits { zeros: self.zeros.and(&other.zeros), ones: self.ones.and(&other.ones) }
    }

    /// A bit of the sum is known where both operands' are, and the least and the greatest sum agree on it.
    fn add(&self, other: &Bits) -> Bits {
        let (least, most) = (self.ones.add(&other.ones), self.max().add(&other.max()));
        let known = self.zeros.or(&self.ones).and(&other.zeros.or(&other.ones)).and(&least.xor(&most).not());
        Bits { zeros: least.not().and(&known), ones: least.and(&known) }
    }

    pub fn binary(&self, op: BinaryOp, other: Bits) -> Option<Bits> {
        Some(match op {
            BinaryOp::And => self.and(&other),
            BinaryOp::Or => self.or(&other),
            BinaryOp::Xor => self.and(&other.not()).or(&self.not().and(&other)),
            BinaryOp::Add => self.add(&other),
            BinaryOp::Sub => self.not().add(&other).not(),
            BinaryOp::Shl | BinaryOp::LShr => {
                let amount = other.constant()?.limited(self.ones.width());
                self.moved(|int| if op == BinaryOp::Shl { int.shl(amount) } else { int.lshr(amount) })
            }
            _ => return None,
        })
    }

    /// For an operation that moves bits without mixing them.
    pub fn moved(&self, operation: impl Fn(&Int) -> Int) -> Bits {
        Bits { zeros: operation(&self.max()).not(), ones: operation(&self.ones) }
    }
}

/// A float that is neither infinite nor a NaN.
#[derive(Clone, Copy)]
struct Finite {
    negative: Option<bool>,
}

pub(super) fn known_bits(m: &mut Module, value: Value) -> Bits {
    Analysis { m, budget: BUDGET }.bits_at(value, ANALYSIS_DEPTH)
}

/// Whether a float is negative, if it is known to be finite and its sign is known.
pub(super) fn sign_if_finite(m: &mut Module, value: Value) -> Option<bool> {
    Analysis { m, budget: BUDGET }.finite_at(value, ANALYSIS_DEPTH)?.negative
}

/// Masks of float classes; see [`Float::class_bit`].
const NANS: u64 = 0x003;
const INFINITIES: u64 = 0x204;
const NEGATIVES: u64 = 0x03c;
const POSITIVES: u64 = 0x3c0;

/// The operations that one question may visit. Phis fan out, so the depth alone does not bound the work.
const BUDGET: u32 = 256;

struct Analysis<'m> {
    m: &'m mut Module,
    budget: u32,
}

impl Analysis<'_> {
    fn width(&self, value: Value) -> u32 {
        let ty = self.m.type_of(value);
        if self.m.types.is_ptr(self.m.types.scalar(ty)) {
            self.m.pointer_layout(ty).bits
        } else {
            int_width(self.m, ty)
        }
    }

    fn step(&mut self, depth: u32) -> Option<u32> {
        self.budget = self.budget.checked_sub(1)?;
        depth.checked_sub(1)
    }

    fn bits_at(&mut self, value: Value, depth: u32) -> Bits {
        let width = self.width(value);
        let scalar = splat_value(self.m, value).unwrap_or(value);
        let bits = match (self.m.as_int(scalar).cloned(), value.as_global()) {
            (Some(int), _) => Some(Bits::of(&int)),
            _ if self.m.is_null(value) => Some(Bits::of(&Int::zero(width))),
            (_, Some(_)) if let Some(aliasee) = same_address(self.m, value) => {
                self.step(depth).map(|depth| self.bits_at(aliasee, depth))
            }
            (_, Some(global)) => {
                let clear = Int::low_bits(width, known_align(self.m, global).0.into());
                Some(Bits { zeros: clear, ones: Int::zero(width) })
            }
            _ if let Some(lanes) = members(self.m, value) => {
                let is_plain = |&lane: &Value| self.m.constant(lane).is_some_and(Constant::is_plain);
                if lanes.iter().all(is_plain) { self.common_bits(&lanes, depth) } else { None }
            }
            _ => self.step(depth).and_then(|depth| self.bits_of_operation(value, width, depth)),
        };
        bits.unwrap_or_else(|| Bits::unknown(width))
    }

    fn common_bits(&mut self, values: &[Value], depth: u32) -> Option<Bits> {
        let defined: Values = values.iter().copied().filter(|&value| !self.m.is_poison(value)).collect();
        defined.into_iter().map(|value| self.bits_at(value, depth)).reduce(Bits::common)
    }

    fn bits_of_operation(&mut self, value: Value, width: u32, depth: u32) -> Option<Bits> {
        let operands = Values::from_slice(self.m.operands(value));
        match operation(self.m, value)?.0 {
            Op::Binary(op) => self.bits_at(operands[0], depth).binary(op, self.bits_at(operands[1], depth)),
            Op::Cast(CastOp::SExt) => Some(self.bits_at(operands[0], depth).moved(|int| int.sext(width))),
            Op::Cast(CastOp::BitCast) if self.width(operands[0]) != width => None,
            Op::Cast(CastOp::FpToUi | CastOp::FpToSi | CastOp::AddrSpaceCast) => None,
            Op::Cast(_) => Some(self.bits_at(operands[0], depth).moved(|int| int.zext(width))),
            Op::Gep { .. } => {
                let offset = gep_offset(self.m, value).filter(|offset| offset.width() == width)?;
                Some(self.bits_at(operands[0], depth).add(&Bits::of(&offset)))
            }
            Op::Select => self.common_bits(&operands[1..], depth),
            Op::Phi(_) => self.common_bits(&operands, depth.min(1)),
            Op::InsertElement | Op::ShuffleVector { .. } => self.common_bits(&operands[..2], depth),
            _ => None,
        }
    }

    fn finite_at(&mut self, value: Value, depth: u32) -> Option<Finite> {
        if let Some(float) = self.m.as_float(value) {
            return float.is_finite().then_some(Finite { negative: Some(float.is_negative()) });
        }
        if let Some(lanes) = members(self.m, value) {
            return self.all_finite(&lanes, depth);
        }
        if let Some(finite) = promised_finite(self.m, value) {
            return Some(finite);
        }
        let (depth, operands) = (self.step(depth)?, Values::from_slice(self.m.operands(value)));
        match operation(self.m, value)?.0 {
            Op::Cast(cast @ (CastOp::UiToFp | CastOp::SiToFp)) => {
                let kind = self.m.types.float_kind(self.m.types.scalar(self.m.type_of(value)))?;
                let magnitude = self.width(operands[0]) - u32::from(cast == CastOp::SiToFp);
                let fits = Float::from_int(kind, &Int::one_bit(magnitude + 1, magnitude), Sign::Unsigned).is_finite();
                fits.then_some(Finite { negative: (cast == CastOp::UiToFp).then_some(false) })
            }
            Op::FNeg => self.finite_at(operands[0], depth).map(|x| Finite { negative: x.negative.map(|n| !n) }),
            Op::Select => self.all_finite(&operands[1..], depth),
            Op::Phi(_) => self.all_finite(&operands, depth.min(1)),
            Op::Call(_) if intrinsic_of(self.m, value) == Some("fabs") => {
                self.finite_at(operands[0], depth).map(|_| Finite { negative: Some(false) })
            }
            _ => None,
        }
    }

    fn all_finite(&mut self, values: &[Value], depth: u32) -> Option<Finite> {
        let defined: Values = values.iter().copied().filter(|&value| !self.m.is_poison(value)).collect();
        let all = defined.into_iter().map(|value| self.finite_at(value, depth)).collect::<Option<Vec<_>>>()?;
        all.into_iter().reduce(|a, b| Finite { negative: a.negative.filter(|_| a.negative == b.negative) })
    }
}

/// The classes that a float's `nofpclass` attributes and fast-math flags rule out.
pub(super) fn excluded_classes(m: &Module, value: Value) -> u64 {
    let flags = operation(m, value).map_or(Flags::empty(), |(_, flags)| flags);
    let by_flags = [(Flags::NNAN, NANS), (Flags::NINF, INFINITIES)]
        .map(|(flag, mask)| if flags.contains(flag) { mask } else { 0 });
    let stated = attributes_of(m, value).into_iter().filter_map(|set| m.attributes.int(set, AttrKind::NoFpClass));
    stated.chain(by_flags).fold(0, |all, mask| all | mask)
}

fn promised_finite(m: &Module, value: Value) -> Option<Finite> {
    let possible = !excluded_classes(m, value);
    let negative = (possible & POSITIVES == 0).then_some(true).or((possible & NEGATIVES == 0).then_some(false));
    (possible & (NANS | INFINITIES) == 0 && negative.is_some()).then_some(Finite { negative })
}

fn intrinsic_of(m: &Module, value: Value) -> Option<&'static str> {
    Intrinsic::find(m.global_name(m.called_function(value.as_inst()?)?), m.dialect).map(Intrinsic::name)
}

/// The attributes of an argument, or those of a call's result at the call and at the callee.
pub(super) fn attributes_of(m: &Module, value: Value) -> Vec<AttrSet> {
    match value.kind() {
        ValueKind::Arg(arg) => vec![m.attributes.param(m.function(m[arg].function).attrs, m[arg].position as usize)],
        ValueKind::Inst(inst) => {
            let declared = m.called_function(inst).map(|callee| m.function(callee).attrs);
            m[inst]
                .op
                .call()
                .map(|call| call.attrs)
                .into_iter()
                .chain(declared)
                .map(|list| m.attributes.ret(list))
                .collect()
        }
        _ => Vec::new(),
    }
}
