//! Where knowledge is lost: an instruction whose result could be tighter than LLVM's rule makes it.
//!
//! Each search below proves its tighter range. Finding none does not prove that LLVM's is the tightest.

use super::Root;
use super::cause::{Cause, Kind, Question};
use super::evaluate::{MAX_WIDTH, hull, pieces, size};
use super::facts::Facts;
use crate::fold::Bits;
use crate::ir::{BinaryOp, Block, CastOp, Constant, Flags, Global, Inst, Op, Value};
use crate::num::{Int, Range, Sign};
use crate::passes::sccp::{Cell, Rule};

/// How many pieces the operands are cut into, in all combinations.
const MAX_PIECES: usize = 256;

/// How many operations deep known bits, and the condition of a branch, are followed.
const MAX_DEPTH: u32 = 4;

/// How many dominators are searched for a branch that says something about an operand.
const MAX_GUARDS: usize = 16;

/// The most elements of a constant array that are read.
const MAX_ELEMENTS: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct Loss {
    /// What holds, and LLVM does not find.
    pub tighter: Range,
    pub evidence: Evidence,
}

#[derive(Clone, Debug)]
pub enum Evidence {
    /// Both operands are one value.
    EqualOperands,
    /// It holds for every value of the overdefined operands, at which the rule does not look.
    AnyValue,
    /// The rule itself gives it from the final states. A state never narrows again, so earlier visits decided.
    Order,
    /// The operands' ranges were cut into pieces, and each was tried.
    Pieces,
    /// The bits that these instructions leave known, for which the lattice has no room.
    KnownBits(Vec<Inst>),
    /// All elements of this constant array.
    Table(Global),
    Guard(MissedGuard),
}

/// A branch that bounds an operand, and from which the solver takes no predicate.
#[derive(Clone, Debug)]
pub struct MissedGuard {
    pub operand: Value,
    /// What the operand can be behind the edge.
    pub range: Range,
    pub from: Block,
    pub to: Block,
    /// The instructions that compute the condition from the operand, the condition first.
    pub test: Vec<Inst>,
}

impl Loss {
    pub fn root(&self) -> Root {
        match self.evidence {
            Evidence::Order => Root::Order,
            Evidence::Pieces => Root::LooseRule,
            Evidence::EqualOperands | Evidence::AnyValue | Evidence::KnownBits(_) => Root::NoRule,
            Evidence::Table(_) | Evidence::Guard(_) => Root::NoRule,
        }
    }

    /// Whether it rules out at least half of a range. A smaller loss is worth telling only if it decides something.
    pub fn is_large(&self, range: &Range) -> bool {
        size(&self.tighter).ule(&size(range).lshr(1))
    }
}

impl Facts<'_> {
    /// The tightest result that can be shown of a cause's cell. Of equally tight ones, the simplest evidence counts.
    pub fn loss(&self, cause: &Cause) -> Option<Loss> {
        if cause.question != Question::WhyVaries {
            return None;
        }
        self.losses.borrow_mut().entry(cause.node).or_insert_with(|| self.find_loss(cause)).clone()
    }

    fn find_loss(&self, cause: &Cause) -> Option<Loss> {
        let cell = cause.node.cell()?;
        let range = self.range(cell).filter(|range| range.width() <= MAX_WIDTH)?;
        if !matches!(cause.kind, Kind::Rule(_) | Kind::Widened(_)) || self.may_be_undef(cell) {
            return None;
        }
        let mut found = vec![self.by_rule(cause)];
        if let Some(inst) = cell.value.as_inst().filter(|&inst| self.predicate(inst.into()).is_none()) {
            let searches =
                [Self::by_equal_operands, Self::by_pieces, Self::by_known_bits, Self::by_table, Self::by_guards];
            found.extend(searches.map(|search| search(self, inst)));
        }
        let narrowed = found.into_iter().flatten().map(|loss| Loss { tighter: loss.tighter.intersect(&range), ..loss });
        let tighter = narrowed.filter(|loss| !loss.tighter.is_empty() && size(&loss.tighter).ult(&size(&range)));
        tighter.min_by(|a, b| size(&a.tighter).ucmp(&size(&b.tighter)))
    }

    fn by_rule(&self, cause: &Cause) -> Option<Loss> {
        let tighter = self.apply(cause, &|cell| self.range(cell))?;
        let evidence = match cause.kind {
            Kind::Rule(Rule::Compare) if cause.values().any(|cell| self.is_overdefined(cell)) => Evidence::AnyValue,
            Kind::Rule(Rule::Arithmetic) if cause.values().all(|cell| self.is_overdefined(cell)) => Evidence::AnyValue,
            Kind::Rule(Rule::Compare | Rule::Overflow | Rule::NoFold | Rule::Predicate) => return None,
            _ => Evidence::Order,
        };
        Some(Loss { tighter, evidence })
    }

    fn by_equal_operands(&self, inst: Inst) -> Option<Loss> {
        let &[left, right] = self.module.operands(inst) else { return None };
        let width = self.module.types.int_width(self.module[inst].ty)?;
        let result = match self.module[inst].op {
            Op::Binary(BinaryOp::Sub | BinaryOp::Xor | BinaryOp::URem | BinaryOp::SRem) => Int::zero(width),
            Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv) => Int::one(width),
            Op::ICmp(predicate) => {
                let any = Range::single(Int::zero(1));
                Int::from_bool(any.icmp(predicate, &any))
            }
            _ => return None,
        };
        let loss = Loss { tighter: Range::single(result), evidence: Evidence::EqualOperands };
        (self.original(left) == self.original(right)).then_some(loss)
    }

    /// The integer operands of an operation.
    fn operands_read(&self, inst: Inst) -> Vec<(Value, Range)> {
        let reader = self.checked_operation(inst).unwrap_or(inst);
        let mut operands = self.module.operands(reader).to_vec();
        operands.dedup();
        operands.into_iter().filter_map(|value| Some((value, self.range(Cell::of(value))?))).collect()
    }

    fn by_pieces(&self, inst: Inst) -> Option<Loss> {
        // For these LLVM's rules lose nothing that pieces would find.
        use {BinaryOp::*, CastOp::*};
        if matches!(self.module[inst].op, Op::ICmp(_) | Op::Select | Op::Binary(Add | Sub) | Op::Cast(ZExt | SExt)) {
            return None;
        }
        let whole = self.operate(inst, &|value| self.range(Cell::of(value)))?;
        let mut varying = self.operands_read(inst);
        // Where nothing is known of any variable operand, pieces seldom tell more, and most operations are like that.
        if varying.iter().all(|(_, range)| range.is_full() || range.single_element().is_some())
            && varying.iter().any(|(_, range)| range.is_full())
        {
            return None;
        }
        varying.retain(|(_, range)| range.single_element().is_none() && range.width() <= MAX_WIDTH);
        varying.truncate(2);
        let most = if varying.len() == 2 { MAX_PIECES.isqrt() } else { MAX_PIECES };
        let mut cases: Vec<Vec<(Value, Range)>> = vec![Vec::new()];
        for (value, range) in varying {
            let pieces = pieces(&range, most, |_| false);
            let with = |case: &Vec<_>, piece: &Range| [&case[..], &[(value, piece.clone())]].concat();
            cases = cases.iter().flat_map(|case| pieces.iter().map(|piece| with(case, piece))).collect();
        }
        let result = |case: &Vec<(Value, Range)>| {
            self.operate(inst, &|value| match case.iter().find(|(other, _)| *other == value) {
                Some((_, piece)) => Some(piece.clone()),
                None => self.range(Cell::of(value)),
            })
        };
        let results = cases.iter().map(result).collect::<Option<Vec<Range>>>()?;
        Some(Loss { tighter: hull(whole.width(), results), evidence: Evidence::Pieces })
    }

    fn by_known_bits(&self, inst: Inst) -> Option<Loss> {
        let mut support = Vec::new();
        let result = match (self.module[inst].op, self.module.operands(inst)) {
            (Op::ICmp(predicate), &[left, right]) => {
                let [left, right] = [left, right].map(|side| self.known_bits(side, MAX_DEPTH, &mut support));
                let (left, right) = left.zip(right)?;
                let differ = !left.ones.and(&right.zeros).or(&left.zeros.and(&right.ones)).is_zero();
                let (zero, one) = (Range::single(Int::zero(2)), Range::single(Int::one(2)));
                let if_different = zero.icmp(predicate, &one);
                let is_equality = if_different == one.icmp(predicate, &zero);
                (differ && is_equality).then(|| Int::from_bool(if_different))?
            }
            _ => self.known_bits(inst.into(), MAX_DEPTH, &mut support)?.constant()?,
        };
        support.retain(|&other| other != inst);
        Some(Loss { tighter: Range::single(result), evidence: Evidence::KnownBits(support) })
    }

    /// Adds the instructions that it looked into to `support`.
    fn known_bits(&self, value: Value, depth: u32, support: &mut Vec<Inst>) -> Option<Bits> {
        let range = self.range(Cell::of(value)).filter(|range| !range.is_empty())?;
        let (first, last) = range.bounds(Sign::Unsigned);
        let common = Int::high_bits(range.width(), first.xor(&last).leading_zeros());
        let by_range = Bits { zeros: first.not().and(&common), ones: first.and(&common) };
        let Some(inst) = self.original(value).as_inst().filter(|_| depth > 0 && !common.is_all_ones()) else {
            return Some(by_range);
        };
        let mut operand = |number: usize| self.known_bits(self.module.operands(inst)[number], depth - 1, support);
        let width = range.width();
        let by_operation = match self.module[inst].op {
            Op::Binary(BinaryOp::Mul) => operand(0).zip(operand(1)).map(|(left, right)| {
                let zeros = left.max().trailing_zeros() + right.max().trailing_zeros();
                Bits { zeros: Int::low_bits(width, zeros.min(width)), ones: Int::zero(width) }
            }),
            Op::Binary(op) => operand(0).zip(operand(1)).and_then(|(left, right)| left.binary(op, right)),
            Op::Cast(CastOp::ZExt) => operand(0).map(|bits| bits.moved(|int| int.zext(width))),
            Op::Cast(CastOp::SExt) => operand(0).map(|bits| bits.moved(|int| int.sext(width))),
            Op::Cast(CastOp::Trunc) => operand(0).map(|bits| bits.moved(|int| int.trunc(width))),
            _ => None,
        };
        let Some(bits) = by_operation else { return Some(by_range) };
        support.push(inst);
        Some(Bits { zeros: bits.zeros.or(&by_range.zeros), ones: bits.ones.or(&by_range.ones) })
    }

    fn by_table(&self, load: Inst) -> Option<Loss> {
        let module = self.module;
        let Op::Load(access) = module[load].op else { return None };
        let table = self.constant_table(load).filter(|_| !module[load].flags.contains(Flags::VOLATILE))?;
        let (ty, width) = (module[table].value_type, module.types.int_width(module[load].ty)?);
        let &Constant::Data(data) = module.constant(module.initializer(table)?)? else { return None };
        // Only if both are aligned does the load read one whole element.
        let bytes = u64::from(width / 8);
        let is_aligned =
            access.align?.bytes() >= bytes && module[table].symbol.align.is_none_or(|it| it.bytes() >= bytes);
        let elements = module.data_elements(ty, data);
        if module.types.member(ty, 0) != Some(module[load].ty) || !is_aligned || elements.len() > MAX_ELEMENTS {
            return None;
        }
        let tighter = hull(width, elements.map(|element| Range::single(Int::new(width, element))));
        Some(Loss { tighter, evidence: Evidence::Table(table) })
    }

    fn by_guards(&self, inst: Inst) -> Option<Loss> {
        self.operate(inst, &|value| self.range(Cell::of(value)))?;
        let block = self.module[inst].block?;
        let tree = self.dominators(self.module[block].function);
        let above = std::iter::successors(Some(block), |&block| tree.idom(block)).take(MAX_GUARDS);
        let edges = above.filter_map(|to| Some((tree.idom(to)?, to)));
        // Several cases of a switch may share the edge.
        let edges = edges.filter(|&(from, to)| self.module.predecessors(to).all(|other| other == from));
        let operands = self.operands_read(inst);
        let guards = edges.flat_map(|(from, to)| {
            operands
                .iter()
                .filter_map(move |(value, range)| Some((*value, self.missed_guard(*value, range, from, to)?)))
        });
        let losses = guards.filter_map(|(operand, guard)| {
            let range_of =
                |value| if value == operand { Some(guard.range.clone()) } else { self.range(Cell::of(value)) };
            Some(Loss { tighter: self.operate(inst, &range_of)?, evidence: Evidence::Guard(guard) })
        });
        losses.min_by(|a, b| size(&a.tighter).ucmp(&size(&b.tighter)))
    }

    fn missed_guard(&self, value: Value, before: &Range, from: Block, to: Block) -> Option<MissedGuard> {
        if before.single_element().is_some() || before.width() > MAX_WIDTH {
            return None;
        }
        let (operand, condition) = (self.original(value), self.condition(from)?);
        let test = self.way_to(condition, operand, MAX_DEPTH)?;
        let terminator = self.module.last_inst(from)?;
        // The solver does take a predicate from a plain comparison. What it loses there, no range can hold.
        if matches!(test[..], [only] if matches!(self.module[only].op, Op::ICmp(_))) {
            return None;
        }
        let outcome = |piece: &Range| {
            let mut known = (operand, piece.clone());
            for &inst in test.iter().rev() {
                let range_of = |value| match self.original(value) == known.0 {
                    true => Some(known.1.clone()),
                    false => self.range(Cell::of(value)),
                };
                known = (inst.into(), self.operate(inst, &range_of)?);
            }
            Some(known.1)
        };
        let may_take = |piece: &Range| outcome(piece).is_none_or(|outcome| self.may_take(terminator, to, &outcome));
        let is_settled =
            |piece: &Range| !may_take(piece) || outcome(piece).is_some_and(|it| it.single_element().is_some());
        let range = hull(before.width(), pieces(before, MAX_PIECES, is_settled).into_iter().filter(may_take));
        size(&range).ult(&size(before)).then_some(MissedGuard { operand, range, from, to, test })
    }

    /// The instructions through which `value` is computed from `origin`, the last first.
    fn way_to(&self, value: Value, origin: Value, depth: u32) -> Option<Vec<Inst>> {
        if self.original(value) == origin {
            return Some(Vec::new());
        }
        let inst = self.original(value).as_inst().filter(|_| depth > 0)?;
        if !matches!(self.module[inst].op, Op::Binary(_) | Op::Cast(_) | Op::ICmp(_)) {
            return None;
        }
        let rest = self.module.operands(inst).iter().find_map(|&operand| self.way_to(operand, origin, depth - 1))?;
        Some([vec![inst], rest].concat())
    }

    /// Whether a branch or a switch can go to a block with its condition in a range.
    fn may_take(&self, terminator: Inst, to: Block, condition: &Range) -> bool {
        let mut successors = self.module.successors(terminator);
        match self.module[terminator].op {
            Op::Br => successors.zip([true, false]).any(|(it, on)| it == to && condition.contains(&Int::from_bool(on))),
            Op::Switch if successors.next() != Some(to) => self.module.cases(terminator).any(|(case, target)| {
                target == to && self.module.as_int(case).is_some_and(|case| condition.contains(case))
            }),
            _ => true,
        }
    }
}
