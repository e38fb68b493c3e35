//! The edits that are worth trying on a subject. Nothing here need be right: [`super::remedy`] tries each.

use rustc_hash::FxHashSet;

use super::cause::{Blame, Cause, Kind};
use super::edit::{Edit, Guess, comparisons, place_after};
use super::evaluate::{MAX_WIDTH, coalesce, pieces, size};
use super::facts::{Facts, Node};
use super::graph::Search;
use super::inputs::Role;
use super::loss::Evidence;
use crate::ir::{BinaryOp, CastOp, Flags, Global, Inst, Linkage, Op, TailKind, Type, TypeData, Value};
use crate::num::{Int, Range};
use crate::passes::mem2reg;
use crate::passes::sccp::tracking::{self, Obstacle};
use crate::passes::sccp::{Cell, Rule, Scope};
use crate::sort::SharedSort;

/// How many causes nearest to the subject are looked at.
const HORIZON: usize = 48;

/// The most proposals of one sort.
const MAX_OF_A_SORT: usize = 3;

/// The most values that a what-if fixes.
const MAX_SUPPOSED: usize = 6;

/// Enough to single out one value of the widest integer.
const MAX_PIECES: usize = 2 * MAX_WIDTH as usize;

/// Ways to make the same change, the likeliest first. The first that works is enough.
pub type Alternatives = Vec<Vec<Edit>>;

pub struct Proposals {
    /// Edits that a program could really have.
    pub real: Vec<Alternatives>,
    /// Constants for the nearest arguments, loads and calls.
    pub supposed: Alternatives,
}

pub fn propose(facts: &Facts, subject: Node) -> Proposals {
    let mut search = Search::new(facts, subject, facts.question(subject));
    search.widen_to(HORIZON, Blame::Side);
    let proposer = Proposer { facts, search: &search };
    let sorts = [Proposer::declarations, Proposer::slot, Proposer::flags, Proposer::promise];
    let mut real = Vec::new();
    for sort in sorts {
        let mut found: Vec<Alternatives> = Vec::new();
        for index in 0..search.len().min(HORIZON) {
            let alternatives: Alternatives = sort(&proposer, index).into_iter().map(|edit| vec![edit]).collect();
            if !alternatives.is_empty() && !found.contains(&alternatives) {
                found.push(alternatives);
            }
            if found.len() == MAX_OF_A_SORT {
                break;
            }
        }
        // Two globals may stand in the way together.
        let all: Vec<Edit> = found.iter().map(|alternatives| alternatives[0][0].clone()).collect();
        if all.len() > 1 && matches!(all[0], Edit::Internal(_) | Edit::Constant(_)) {
            found.push(vec![all]);
        }
        real.extend(found);
    }
    Proposals { real, supposed: proposer.suppositions() }
}

struct Proposer<'a> {
    facts: &'a Facts<'a>,
    search: &'a Search<'a>,
}

impl Proposer<'_> {
    /// Linkage and `constant`.
    fn declarations(&self, index: usize) -> Vec<Edit> {
        let (Facts { input: module, scope, .. }, cause) = (self.facts, self.search.cause(index));
        let value = cause.node.cell().map(|cell| cell.value);
        let global = match (cause.kind, cause.node, value.and_then(Value::as_inst)) {
            (Kind::Rule(Rule::Parameter), ..) => value.and_then(|arg| module.function_of(arg)),
            (Kind::Rule(Rule::OpaqueCall), _, Some(call)) => module.called_function(call),
            (Kind::Rule(Rule::LoadUntracked), _, Some(load)) => {
                self.facts.underlying_object(self.facts.module.operands(load)[0]).as_global()
            }
            (_, Node::Untracked(global), _) => Some(global),
            _ => None,
        };
        let Some(global) = global.filter(|&global| !module[global].is_declaration()) else { return Vec::new() };
        let is_shared = !module[global].symbol.linkage.is_local() && *scope == Scope::Module;
        let (hide, freeze) = match module[global].as_variable() {
            Some(variable) => {
                let can_help = variable.constant || !module.types.is_aggregate(module[global].value_type);
                let is_special = matches!(module[global].symbol.linkage, Linkage::Appending | Linkage::Common);
                (is_shared && !is_special && can_help, !variable.constant && !is_special && self.is_only_read(global))
            }
            None if module[global].as_function().is_none() || module.global_name(global) == b"main" => (false, false),
            None if cause.kind == Kind::Rule(Rule::Parameter) => {
                (is_shared && !self.facts.calls_of(global).is_empty(), false)
            }
            None => (is_shared && tracking::can_track_returns(module, global) == Err(Obstacle::Replaceable), false),
        };
        let edits = [(hide, Edit::Internal(global)), (freeze, Edit::Constant(global))];
        edits.into_iter().filter(|(applies, _)| *applies).map(|(_, edit)| edit).collect()
    }

    /// Whether the module does nothing with a variable but load from it. Else `constant` could break the program.
    fn is_only_read(&self, variable: Global) -> bool {
        let module = self.facts.input;
        let mut addresses = vec![Value::from(variable)];
        while let Some(address) = addresses.pop() {
            for user in module.users(address) {
                match user.as_inst().map(|inst| module[inst].op) {
                    Some(Op::Load(_) | Op::ICmp(_)) => {}
                    Some(Op::Gep { .. }) => addresses.push(user),
                    None if user.as_const().is_some() => addresses.push(user),
                    _ => return false,
                }
            }
        }
        true
    }

    fn slot(&self, index: usize) -> Vec<Edit> {
        let (module, cause) = (self.facts.input, self.search.cause(index));
        let load = cause.node.inst().filter(|_| cause.kind == Kind::Rule(Rule::LoadUntracked) && index > 0);
        let slot = load.and_then(|load| module.operands(load)[0].as_inst());
        Vec::from_iter(slot.filter(|&slot| mem2reg::is_promotable(module, slot)).map(Edit::Promote))
    }

    fn flags(&self, index: usize) -> Vec<Edit> {
        let (facts, cause) = (self.facts, self.search.cause(index));
        let Some(inst) = cause.node.inst() else { return Vec::new() };
        let module = facts.module;
        if let Some(Evidence::Guard(guard)) = facts.loss(cause).map(|loss| &loss.evidence)
            && let [test] = guard.test[..]
            && module[test].op == Op::Cast(CastOp::Trunc)
        {
            return vec![Edit::Flag(test, Flags::NUW)];
        }
        let candidates: &[Flags] = match module[inst].op {
            Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl) => &[Flags::NSW, Flags::NUW],
            Op::Cast(CastOp::Trunc) => &[Flags::NUW],
            Op::Gep { .. } if self.tests_for_null(index) && !module[inst].flags.contains(Flags::INBOUNDS) => {
                return vec![Edit::Flag(inst, Flags::INBOUNDS | Flags::NUSW)];
            }
            _ => &[],
        };
        let chain = self.search.values_to(index);
        let decides = |&flag: &Flags| {
            let range = facts.operate_with(inst, module[inst].flags | flag, &|value| facts.range(Cell::of(value)));
            // A flag that leaves one result, like `nuw` on adding -1, rules out nearly every input.
            let range = range.filter(|range| range.single_element().is_none());
            range.and_then(|range| facts.carry(&chain, range)).is_some_and(|range| range.single_element().is_some())
        };
        let missing = candidates.iter().copied().filter(|&flag| !module[inst].flags.contains(flag));
        missing.filter(decides).map(|flag| Edit::Flag(inst, flag)).collect()
    }

    /// Whether the chain to a cause goes through a comparison with null.
    fn tests_for_null(&self, index: usize) -> bool {
        let module = self.facts.module;
        let is_null = |&value: &Value| module.types.is_ptr(module.type_of(value)) && module.is_null(value);
        let mut insts = self.search.chain(index).into_iter().filter_map(|cause| cause.node.inst());
        insts.any(|inst| matches!(module[inst].op, Op::ICmp(_)) && module.operands(inst).iter().any(is_null))
    }

    /// A range, `nonnull` or an assume that would decide the subject.
    fn promise(&self, index: usize) -> Vec<Edit> {
        let (facts, cause, chain) = (self.facts, self.search.cause(index), self.search.values_to(index));
        let Some(cell) = cause.node.cell().filter(|&cell| index > 0 && facts.varies(cell)) else { return Vec::new() };
        let takes_attributes =
            matches!(cause.kind, Kind::Rule(Rule::Parameter | Rule::Passed | Rule::LoadUntracked | Rule::OpaqueCall));
        if takes_attributes && facts.module.types.is_ptr(cell.whole_type(facts.module)) {
            let helps = facts.is_overdefined(cell) && self.tests_for_null(index);
            return Vec::from_iter(helps.then_some(Edit::NonNull(cell.value)));
        }
        let failure = self.outcome_that_fails(chain[0]);
        // To assume the outcome of any other test, such as that a loop goes on, would be absurd.
        let is_root = cause.is_root() && facts.predicate(cell.value).is_none();
        let assumed = cell.value.as_inst().filter(|&inst| is_root && place_after(facts.module, inst).is_some());
        let assumed = assumed.filter(|_| failure.is_some());
        if !takes_attributes && assumed.is_none() || facts.module.types.is_struct(cell.whole_type(facts.module)) {
            return Vec::new();
        }
        let mut ranges = self.deciding_ranges(&chain);
        ranges.retain(|(outcome, _)| Some(outcome.is_one()) != failure);
        let edit = |(_, range): (Int, Range)| match takes_attributes {
            true => Some(Edit::Range(cell.value, range)),
            false => comparisons(&range).and(assumed).map(|inst| Edit::Assume(inst, range)),
        };
        ranges.into_iter().filter_map(edit).collect()
    }

    /// The value of a condition with which a branch goes straight to `unreachable`, as a failed check does.
    fn outcome_that_fails(&self, goal: &Cause) -> Option<bool> {
        let module = self.facts.input;
        let branches = module.users(self.facts.original(goal.node.cell()?.value)).filter_map(Value::as_inst);
        let ends = |block| module.last_inst(block).is_some_and(|last| module[last].op == Op::Unreachable);
        let mut ways =
            branches.filter(|&it| module[it].op == Op::Br).flat_map(|it| module.successors(it).zip([true, false]));
        ways.find(|&(to, _)| ends(to)).map(|(_, outcome)| outcome)
    }

    /// For each outcome of the condition that starts a chain, the widest range of its last cell that gives it. The
    /// wider range comes first.
    fn deciding_ranges(&self, chain: &[&Cause]) -> Vec<(Int, Range)> {
        let facts = self.facts;
        let range_of = |cause: &Cause| facts.range(cause.node.cell()?);
        let (Some(goal), Some(whole)) = (range_of(chain[0]), chain.last().and_then(|&last| range_of(last))) else {
            return Vec::new();
        };
        if goal.width() != 1 || whole.width() > MAX_WIDTH || facts.carry(chain, whole.clone()).is_none() {
            return Vec::new();
        }
        let is_settled = |piece: &Range| facts.carry(chain, piece.clone()).is_none_or(|result| !result.is_full());
        let all = pieces(&whole, MAX_PIECES, is_settled);
        // A range of which branches let one value through to the subject would pass for more than it is.
        let copies = chain
            .iter()
            .rev()
            .skip(1)
            .map_while(|cause| cause.node.cell().filter(|it| facts.predicate(it.value).is_some()));
        let reaching = copies.last().and_then(|copy| facts.range(copy)).unwrap_or(whole.clone());
        let is_sliver =
            |range: &Range| range.single_element().is_none() && range.intersect(&reaching).single_element().is_some();
        // Nobody can promise that a length or a count always has its top bit set.
        let is_top_half = |range: &Range| range.width() > 1 && range.unsigned_min().is_signed_min();
        let widest = |outcome: Int| {
            let gives = |range: &Range| facts.carry(chain, range.clone()) == Some(Range::single(outcome.clone()));
            let good: Vec<Range> = all.iter().filter(|piece| gives(piece)).cloned().collect();
            let candidates = coalesce(good.iter().cloned()).into_iter().filter(gives).chain(good);
            let range = candidates
                .filter(|range| *range != whole && !is_sliver(range) && !is_top_half(range))
                .min_by(|a, b| size(b).ucmp(&size(a)))?;
            Some((outcome, range))
        };
        let mut found: Vec<_> = [true, false].into_iter().map(Int::from_bool).filter_map(widest).collect();
        found.shared_sort_by(|a, b| size(&b.1).ucmp(&size(&a.1)));
        found
    }

    /// Guesses for the nearest sources of the subject's value, and then for those of the conditions on the way too.
    fn suppositions(&self) -> Alternatives {
        let (module, subject) = (self.facts.module, self.search.cause(0).node);
        let ty = subject.cell().map(|cell| module.types.scalar(cell.ty(module)));
        // That a pointer is known if its base is, or an operation if its one operand is, goes without saying. Of a
        // condition it is still worth knowing which way it goes.
        let is_plain = |edits: &[Edit]| match (edits, subject.inst()) {
            _ if ty.is_some_and(|ty| module.types.is_ptr(ty)) => true,
            ([Edit::Suppose(only, _)], Some(inst)) if ty != Some(Type::I1) => {
                let operands = self.facts.input.operands(inst);
                operands.contains(only) && operands.iter().all(|operand| operand == only || operand.is_constant())
            }
            _ => false,
        };
        let mut all: Alternatives = Vec::new();
        for with_conditions in [false, true] {
            let sources = self.sources(with_conditions);
            for numbers in [[1, 0, 2], [0, 2, 1]] {
                let guess = |(value, within): &(Value, Option<Range>)| {
                    Some(Edit::Suppose(*value, self.guess(*value, within.as_ref(), numbers)?))
                };
                let edits: Vec<Edit> = sources.iter().filter_map(guess).collect();
                if !edits.is_empty() && !is_plain(&edits) && !all.contains(&edits) {
                    all.push(edits);
                }
            }
        }
        all
    }

    /// The nearest arguments, loads and calls that vary, each with the range that it has where it is used.
    fn sources(&self, with_conditions: bool) -> Vec<(Value, Option<Range>)> {
        let facts = self.facts;
        let start = self.search.cause(0).node;
        let (mut sources, mut seen) = (Vec::new(), FxHashSet::from_iter([start]));
        let mut queue: Vec<(Node, Option<Range>)> = vec![(start, None)];
        for position in 0..HORIZON {
            let Some((node, within)) = queue.get(position).cloned() else { break };
            let within = within.or_else(|| facts.range(node.cell()?));
            if let Some(cell) = node.cell().filter(|&cell| position > 0 && self.is_source(cell)) {
                sources.push((cell.value, within));
                continue;
            }
            let is_copy = node.cell().is_some_and(|cell| facts.predicate(cell.value).is_some());
            for input in facts.inputs(node) {
                let is_followed = match (input.role, input.node.cell()) {
                    (_, Some(cell)) if !facts.varies(cell) => false,
                    (Role::LeftOut(_), _) => false,
                    (Role::Condition(_) | Role::Bound, _) => with_conditions || node.cell().is_none(),
                    _ => true,
                };
                if is_followed && seen.insert(input.node) {
                    queue.push((input.node, within.clone().filter(|_| is_copy && input.role == Role::Source)));
                }
            }
        }
        sources.truncate(MAX_SUPPOSED);
        sources
    }

    fn is_source(&self, cell: Cell) -> bool {
        let module = self.facts.module;
        let is_scalar =
            matches!(module[cell.whole_type(module)], TypeData::Int(_) | TypeData::Float(_) | TypeData::Ptr { .. });
        let is_read = |inst: Inst| match module[inst].op.call() {
            Some(call) => call.tail != Some(TailKind::MustTail) && self.facts.rule(cell) != Some(Rule::Arithmetic),
            None => matches!(module[inst].op, Op::Load(_)),
        };
        is_scalar && (cell.value.as_arg().is_some() || cell.value.as_inst().is_some_and(is_read))
    }

    /// The first of `numbers` that lies `within` the range, since any other would lead away from the subject.
    fn guess(&self, value: Value, within: Option<&Range>, numbers: [u8; 3]) -> Option<Guess> {
        let module = self.facts.module;
        Some(match module[module.type_of(value)] {
            TypeData::Int(width) => {
                let mut ints = numbers.into_iter().map(|number| Int::new(width, number.into()));
                Guess::Int(
                    ints.find(|int| within.is_none_or(|it| it.contains(int))).or(within.map(Range::unsigned_min))?,
                )
            }
            TypeData::Float(_) => Guess::Float(numbers[0]),
            _ if numbers[0] == 0 => Guess::Null,
            _ => Guess::Address,
        })
    }
}
