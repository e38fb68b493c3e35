//! What a value's definition tells about it, a few operations deep: which bits are known, and whether a float is
//! finite. This is the common part of LLVM's analyses. Where theirs may know more, [`Analysis::partial`] is set.

use super::address::{gep_offset, known_align};
use super::constants::{ANALYSIS_DEPTH, Values, int_width, members, operation, splat_value};
use crate::ir::attributes::AttrKind;
use crate::ir::intrinsics::Intrinsic;
use crate::ir::{AttrSet, BinaryOp, CastOp, Constant, Flags, MdKind, Module, Op, Value, ValueKind};
use crate::num::{Float, Int, Sign};

/// The bits that are zero, and those that are one, in every lane.
#[derive(Clone)]
pub(super) struct Bits {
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

    /// For an operation that moves bits without mixing them.
    fn moved(&self, operation: impl Fn(&Int) -> Int) -> Bits {
        Bits { zeros: operation(&self.max()).not(), ones: operation(&self.ones) }
    }
}

/// A float that is neither infinite nor a NaN.
#[derive(Clone, Copy)]
pub(super) struct Finite {
    pub negative: Option<bool>,
}

pub(super) struct Analysis<'m> {
    m: &'m mut Module,
    /// Set once an operation is met that LLVM knows more about.
    pub partial: bool,
    /// Phis and shuffles fan out, so the depth alone does not bound the work.
    budget: u32,
}

impl<'m> Analysis<'m> {
    pub fn new(m: &'m mut Module) -> Self {
        Analysis { m, partial: false, budget: 256 }
    }

    pub fn bits(&mut self, value: Value) -> Bits {
        self.bits_at(value, ANALYSIS_DEPTH)
    }

    fn width(&self, value: Value) -> u32 {
        let ty = self.m.type_of(value);
        if self.m.types.is_ptr(self.m.types.scalar(ty)) {
            self.m.pointer_layout(ty).bits
        } else {
            int_width(self.m, ty)
        }
    }

    fn give_up<T>(&mut self) -> Option<T> {
        self.partial = true;
        None
    }

    fn step(&mut self, depth: u32) -> Option<u32> {
        self.budget = self.budget.checked_sub(1).or_else(|| self.give_up())?;
        depth.checked_sub(1)
    }

    fn bits_at(&mut self, value: Value, depth: u32) -> Bits {
        let width = self.width(value);
        let scalar = splat_value(self.m, value).unwrap_or(value);
        let bits = match (self.m.as_int(scalar).cloned(), value.as_global()) {
            (Some(int), _) => Some(Bits::of(&int)),
            _ if self.m.is_null(value) => Some(Bits::of(&Int::zero(width))),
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
        let Some((op, flags)) = operation(self.m, value) else { return self.opaque(value, AttrKind::Range) };
        match op {
            Op::Binary(op) => {
                let (left, right) = (self.bits_at(operands[0], depth), self.bits_at(operands[1], depth));
                self.partial |= flags.intersects(Flags::NUW | Flags::NSW | Flags::DISJOINT);
                self.bits_of_binary(op, &left, right)
            }
            Op::Cast(CastOp::SExt) => {
                self.partial = true;
                Some(self.bits_at(operands[0], depth).moved(|int| int.sext(width)))
            }
            Op::Cast(CastOp::BitCast) if self.width(operands[0]) != width => self.give_up(),
            Op::Cast(CastOp::FpToUi | CastOp::FpToSi | CastOp::AddrSpaceCast) | Op::ICmp(_) | Op::FCmp(_) => None,
            Op::Cast(_) => Some(self.bits_at(operands[0], depth).moved(|int| int.zext(width))),
            Op::Gep { .. } => {
                let offset =
                    gep_offset(self.m, value).filter(|offset| offset.width() == width).or_else(|| self.give_up())?;
                Some(self.bits_at(operands[0], depth).add(&Bits::of(&offset)))
            }
            Op::Select | Op::Phi(_) | Op::InsertElement | Op::ShuffleVector { .. } => {
                self.partial = true;
                let sources = match op {
                    Op::Select => &operands[1..],
                    Op::Phi(_) => &operands[..],
                    _ => &operands[..2],
                };
                self.common_bits(sources, if op.is_phi() { depth.min(1) } else { depth })
            }
            Op::Load(_) | Op::Call(_) | Op::Invoke(_) => self.opaque(value, AttrKind::Range),
            _ => self.give_up(),
        }
    }

    fn bits_of_binary(&mut self, op: BinaryOp, left: &Bits, right: Bits) -> Option<Bits> {
        let width = left.ones.width();
        Some(match op {
            BinaryOp::And => left.and(&right),
            BinaryOp::Or => left.or(&right),
            BinaryOp::Xor => left.and(&right.not()).or(&left.not().and(&right)),
            BinaryOp::Add => left.add(&right),
            BinaryOp::Sub => left.not().add(&right).not(),
            BinaryOp::Shl | BinaryOp::LShr => {
                let amount = right.constant().or_else(|| self.give_up())?.limited(width);
                left.moved(|int| if op == BinaryOp::Shl { int.shl(amount) } else { int.lshr(amount) })
            }
            _ => return self.give_up(),
        })
    }

    /// An argument, a load or a call says nothing, unless it is an intrinsic or carries a promise.
    fn opaque<T>(&mut self, value: Value, promise: AttrKind) -> Option<T> {
        let m = &*self.m;
        let promised = attributes_of(m, value).into_iter().any(|set| m.attributes.has(set, promise));
        let has_metadata = value.as_inst().is_some_and(|inst| m.attachment(inst, MdKind::RANGE).is_some());
        self.partial |= promised || has_metadata || intrinsic_of(m, value).is_some();
        None
    }

    pub fn finite(&mut self, value: Value) -> Option<Finite> {
        self.finite_at(value, ANALYSIS_DEPTH)
    }

    fn finite_at(&mut self, value: Value, depth: u32) -> Option<Finite> {
        if let Some(float) = self.m.as_float(value) {
            return float.is_finite().then_some(Finite { negative: Some(float.is_negative()) });
        }
        if let Some(lanes) = members(self.m, value) {
            return self.all_finite(&lanes, depth);
        }
        let depth = self.step(depth)?;
        let Some((op, flags)) = operation(self.m, value) else { return self.opaque(value, AttrKind::NoFpClass) };
        let operands = Values::from_slice(self.m.operands(value));
        self.partial |= flags.intersects(Flags::NNAN | Flags::NINF);
        match (op, intrinsic_of(self.m, value)) {
            (Op::Cast(cast @ (CastOp::UiToFp | CastOp::SiToFp)), _) => {
                let kind = self.m.types.float_kind(self.m.types.scalar(self.m.type_of(value)))?;
                let magnitude = self.width(operands[0]) - u32::from(cast == CastOp::SiToFp);
                let fits = Float::from_int(kind, &Int::one_bit(magnitude + 1, magnitude), Sign::Unsigned).is_finite();
                fits.then_some(Finite { negative: (cast == CastOp::UiToFp).then_some(false) })
            }
            (Op::FNeg, _) => self.finite_at(operands[0], depth).map(|x| Finite { negative: x.negative.map(|n| !n) }),
            (_, Some("fabs")) => self.finite_at(operands[0], depth).map(|_| Finite { negative: Some(false) }),
            (Op::Cast(CastOp::BitCast), _) if self.m.type_of(operands[0]) == self.m.type_of(value) => None,
            (Op::Cast(CastOp::BitCast), _) => {
                self.partial |= operands[0].as_inst().is_some_and(|inst| !matches!(self.m[inst].op, Op::Load(_)));
                None
            }
            (Op::Select, _) => {
                self.partial |= matches!(operation(self.m, operands[0]), Some((Op::FCmp(_), _)));
                self.all_finite(&operands[1..], depth)
            }
            (Op::Load(_) | Op::Call(_) | Op::Invoke(_), None) => self.opaque(value, AttrKind::NoFpClass),
            (_, Some("minnum" | "maxnum" | "minimumnum" | "maximumnum" | "copysign")) => self.give_up(),
            // Any other operation may give a NaN if an operand may be one.
            _ => {
                let is_float = |operand: &Value| self.m.types.is_float(self.m.types.scalar(self.m.type_of(*operand)));
                let floats: Values = operands.iter().copied().filter(is_float).collect();
                self.all_finite(&floats, if op.is_phi() { depth.min(2) } else { depth })?;
                self.give_up()
            }
        }
    }

    fn all_finite(&mut self, values: &[Value], depth: u32) -> Option<Finite> {
        let defined: Values = values.iter().copied().filter(|&value| !self.m.is_poison(value)).collect();
        let all = defined.into_iter().map(|value| self.finite_at(value, depth)).collect::<Option<Vec<_>>>()?;
        all.into_iter().reduce(|a, b| Finite { negative: a.negative.filter(|_| a.negative == b.negative) })
    }
}

fn intrinsic_of(m: &Module, value: Value) -> Option<&'static str> {
    Intrinsic::find(m.global_name(m.called_function(value.as_inst()?)?)).map(Intrinsic::name)
}

/// The attributes of an argument, or those of a call's result at the call and at the callee.
fn attributes_of(m: &Module, value: Value) -> Vec<AttrSet> {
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
