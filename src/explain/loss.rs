//! Where knowledge is lost: an instruction whose result could be tighter than LLVM's rule makes it.
//!
//! Each search below proves its tighter range. Finding none does not prove that LLVM's is the tightest.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Root;
use super::cause::{Cause, Kind, Question};
use super::evaluate::{MAX_WIDTH, hull, pieces, size};
use super::facts::Facts;
use super::pattern::Pattern;
use crate::fold::Bits;
use crate::ir::{BinaryOp, Block, CastOp, Constant, Flags, Global, Inst, IntPredicate, Op, Value};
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

/// The results of the costly searches, which hold for more than one instruction.
#[derive(Default)]
pub struct Proofs {
    by_pieces: FxHashMap<Pattern, Option<Range>>,
    by_table: FxHashMap<Global, Range>,
    behind_guard: FxHashMap<GuardPattern, Range>,
}

/// All that decides what an operand can be behind an edge.
#[derive(PartialEq, Eq, Hash)]
struct GuardPattern {
    before: Range,
    test: SmallVec<[Pattern; 2]>,
    outcomes: Outcomes,
}

/// The values of a condition with which an edge is taken.
type Outcomes = SmallVec<[Int; 1]>;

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
    pub fn loss<'c>(&self, cause: &'c Cause) -> Option<&'c Loss> {
        if cause.question != Question::WhyVaries {
            return None;
        }
        cause.loss.get_or_init(|| self.find_loss(cause).map(Box::new)).as_deref()
    }

    fn find_loss(&self, cause: &Cause) -> Option<Loss> {
        let cell = cause.node.cell()?;
        let range = self.range(cell).filter(|range| range.width() <= MAX_WIDTH)?;
        if !matches!(cause.kind, Kind::Rule(_) | Kind::Widened(_)) || self.may_be_undef(cell) {
            return None;
        }
        let mut tightest: Option<Loss> = None;
        let mut offer = |loss: Option<Loss>| {
            let Some(Loss { tighter, evidence }) = loss else { return };
            let (tighter, so_far) = (tighter.intersect(&range), tightest.as_ref().map_or(&range, |it| &it.tighter));
            if !tighter.is_empty() && tighter.is_smaller_than(so_far) {
                tightest = Some(Loss { tighter, evidence });
            }
        };
        offer(self.by_rule(cause));
        match cell.value.as_inst() {
            Some(inst) if self.is_operation(inst) => {
                offer(self.by_equal_operands(inst));
                offer(self.by_pieces(inst));
                offer(self.by_known_bits(inst));
                offer(self.by_guards(inst));
            }
            Some(inst) => offer(self.by_table(inst)),
            None => {}
        }
        tightest
    }

    fn by_rule(&self, cause: &Cause) -> Option<Loss> {
        let evidence = match cause.kind {
            Kind::Rule(Rule::Compare) if cause.values().any(|cell| self.is_overdefined(cell)) => Evidence::AnyValue,
            Kind::Rule(Rule::Arithmetic) if cause.values().all(|cell| self.is_overdefined(cell)) => Evidence::AnyValue,
            Kind::Rule(Rule::Compare | Rule::Overflow | Rule::NoFold | Rule::Predicate) => return None,
            _ => Evidence::Order,
        };
        Some(Loss { tighter: self.apply(cause, &|cell| self.range(cell))?, evidence })
    }

    fn by_equal_operands(&self, inst: Inst) -> Option<Loss> {
        let &[left, right] = self.module.operands(inst) else { return None };
        if self.original(left) != self.original(right) {
            return None;
        }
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
        Some(Loss { tighter: Range::single(result), evidence: Evidence::EqualOperands })
    }

    /// The integer operands of an operation.
    fn operands_read(&self, inst: Inst) -> SmallVec<[(Value, Range); 2]> {
        let operands = self.sources(inst).chunk_by(|a, b| a == b).map(|repeats| repeats[0]);
        operands.filter_map(|value| Some((value, self.range(Cell::of(value))?))).collect()
    }

    fn by_pieces(&self, inst: Inst) -> Option<Loss> {
        // For these LLVM's rules lose nothing that pieces would find.
        use {BinaryOp::*, CastOp::*};
        if matches!(self.module[inst].op, Op::ICmp(_) | Op::Select | Op::Binary(Add | Sub) | Op::Cast(ZExt | SExt)) {
            return None;
        }
        let known = &mut self.proofs.borrow_mut().by_pieces;
        let tighter = known.entry(self.pattern(inst, None)).or_insert_with(|| self.hull_of_pieces(inst)).clone()?;
        Some(Loss { tighter, evidence: Evidence::Pieces })
    }

    fn hull_of_pieces(&self, inst: Inst) -> Option<Range> {
        let width = self.module.types.int_width(self.module[inst].ty)?;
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
        let cuts: Vec<Vec<Range>> = varying.iter().map(|(_, range)| pieces(range, most, |_| false)).collect();
        // The digits of a case's number choose the pieces.
        let result = |case: usize| {
            self.operate(inst, &|value| match (varying.iter().position(|(other, _)| *other == value), &cuts[..]) {
                (Some(0), [first, ..]) => Some(first[case % first.len()].clone()),
                (Some(1), [first, second]) => Some(second[case / first.len()].clone()),
                _ => self.range(Cell::of(value)),
            })
        };
        let results = (0..cuts.iter().map(Vec::len).product()).map(result).collect::<Option<Vec<Range>>>()?;
        Some(hull(width, results))
    }

    fn by_known_bits(&self, inst: Inst) -> Option<Loss> {
        let mut support = Vec::new();
        let result = match (self.module[inst].op, self.module.operands(inst)) {
            (Op::ICmp(predicate @ (IntPredicate::Eq | IntPredicate::Ne)), &[left, right]) => {
                let [left, right] = [left, right].map(|side| self.known_bits(side, MAX_DEPTH, &mut support));
                let (left, right) = left.zip(right)?;
                let differ = !left.ones.and(&right.zeros).or(&left.zeros.and(&right.ones)).is_zero();
                differ.then(|| Int::from_bool(predicate == IntPredicate::Ne))?
            }
            (Op::ICmp(_), _) => return None,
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
        let around_all = || hull(width, elements.map(|element| Range::single(Int::new(width, element))));
        let tighter = self.proofs.borrow_mut().by_table.entry(table).or_insert_with(around_all).clone();
        Some(Loss { tighter, evidence: Evidence::Table(table) })
    }

    fn by_guards(&self, inst: Inst) -> Option<Loss> {
        let mut operands = self.operands_read(inst);
        operands.retain(|(_, range)| range.single_element().is_none() && range.width() <= MAX_WIDTH);
        let block = self.module[inst].block.filter(|_| !operands.is_empty())?;
        let tree = self.dominators(self.module[block].function);
        let above = std::iter::successors(Some(block), |&block| tree.idom(block)).take(MAX_GUARDS);
        let mut tightest: Option<Loss> = None;
        for (from, to) in above.filter_map(|to| Some((tree.idom(to)?, to))) {
            for (operand, before) in &operands {
                let Some(guard) = self.missed_guard(*operand, before, from, to) else { continue };
                let range_of =
                    |value| if value == *operand { Some(guard.range.clone()) } else { self.range(Cell::of(value)) };
                let tighter = self.operate(inst, &range_of)?;
                if tightest.as_ref().is_none_or(|so_far| tighter.is_smaller_than(&so_far.tighter)) {
                    tightest = Some(Loss { tighter, evidence: Evidence::Guard(guard) });
                }
            }
        }
        tightest
    }

    fn missed_guard(&self, value: Value, before: &Range, from: Block, to: Block) -> Option<MissedGuard> {
        let (operand, mut test) = (self.original(value), SmallVec::new());
        if !self.find_way(self.condition(from)?, operand, &mut test) {
            return None;
        }
        // The solver does take a predicate from a plain comparison. What it loses there, no range can hold.
        if matches!(test[..], [only] if matches!(self.module[only].op, Op::ICmp(_))) {
            return None;
        }
        let outcomes = self.outcomes_into(from, to)?;
        let givens = test.iter().skip(1).map(|&inst| Value::from(inst)).chain([operand]);
        let patterns = test.iter().zip(givens).map(|(&inst, given)| self.pattern(inst, Some(given))).collect();
        let known = &mut self.proofs.borrow_mut().behind_guard;
        let range = known
            .entry(GuardPattern { before: before.clone(), test: patterns, outcomes })
            .or_insert_with_key(|pattern| self.behind_guard(operand, before, &test, &pattern.outcomes));
        let is_tighter = range.is_smaller_than(before);
        is_tighter.then(|| MissedGuard { operand, range: range.clone(), from, to, test: test.to_vec() })
    }

    /// What is left of an operand's range where a test of it has one of some outcomes.
    fn behind_guard(&self, operand: Value, before: &Range, test: &[Inst], outcomes: &[Int]) -> Range {
        let result = |piece: &Range| {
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
        let may_pass = |result: &Range| outcomes.iter().any(|outcome| result.contains(outcome));
        let is_settled =
            |piece: &Range| result(piece).is_some_and(|it| !may_pass(&it) || it.single_element().is_some());
        let pieces = pieces(before, MAX_PIECES, is_settled).into_iter();
        hull(before.width(), pieces.filter(|piece| result(piece).is_none_or(|it| may_pass(&it))))
    }

    /// Whether `value` is computed from `origin`. If so, it adds the instructions on the way, the last first.
    fn find_way(&self, value: Value, origin: Value, way: &mut SmallVec<[Inst; MAX_DEPTH as usize]>) -> bool {
        let value = self.original(value);
        let is_step = |&inst: &Inst| matches!(self.module[inst].op, Op::Binary(_) | Op::Cast(_) | Op::ICmp(_));
        if value != origin
            && way.len() < MAX_DEPTH as usize
            && let Some(inst) = value.as_inst().filter(is_step)
        {
            way.push(inst);
            if self.module.operands(inst).iter().any(|&operand| self.find_way(operand, origin, way)) {
                return true;
            }
            way.pop();
        }
        value == origin
    }

    /// The values of the condition of `from` with which `to` is reached. `None` if there is any other way into it.
    fn outcomes_into(&self, from: Block, to: Block) -> Option<Outcomes> {
        let module = self.module;
        let terminator = module.last_inst(from)?;
        let edges = module.uses(to).filter(|&slot| module.user(slot).as_inst().is_some());
        let outcome = |slot| match (module[terminator].op, module.operand_number(slot)) {
            _ if module.user(slot) != terminator.into() => None,
            (Op::Br, number) => Some(Int::from_bool(number == 2)),
            (Op::Switch, number @ 3..) => module.as_int(module.operands(terminator)[number - 1]).cloned(),
            _ => None,
        };
        edges.map(outcome).collect()
    }
}
