//! Branch predicates: a value gets a new name wherever a branch, a switch or an assume says
//! something about it.
//!
//! The solver keeps one state per value, so `x < 10` can only be known of a copy of `x` that stands
//! for it on that side of the branch (Bodík, Gupta and Sarkar's extended SSA). A copy is a
//! `bitcast` to the same type, made only if something uses it. For each value, its uses and the
//! places where a fact starts to hold are sorted along the dominator tree, and a stack holds the
//! facts in scope.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Solution;
use super::callees::{Intrinsic, Intrinsics};
use crate::ir::dominators::Dominators;
use crate::ir::{
    BinaryOp, Block, CastOp, Feature, Flags, Global, Inst, Module, Op, Type, Use, Value,
};

/// How many parts of a condition made of `and`s or `or`s are looked at.
const MAX_CONDITIONS: usize = 8;

/// The parts of a condition that have been looked at.
type Seen = SmallVec<[Value; MAX_CONDITIONS]>;

/// Where a fact holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Guard {
    Branch { from: Block, to: Block, taken: bool },
    Case { from: Block, to: Block, case: Value },
    Assume(Inst),
}

/// What a copy knows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Predicate {
    /// The value of the input that the copy stands for.
    pub original: Value,
    pub guard: Guard,
    /// The part of the guard's condition that speaks of the value.
    pub condition: Value,
    /// The name by which the condition is expected to call the value: the original or an earlier
    /// copy.
    pub(super) renamed: Value,
    /// The copy's operand.
    pub(super) source: Value,
}

/// The predicates of all copies. These are the newest instructions, so it starts at the first.
#[derive(Default)]
pub(crate) struct Predicates {
    first: usize,
    by_index: Vec<Option<Predicate>>,
}

impl Predicates {
    #[inline]
    pub(crate) fn get(&self, inst: Inst) -> Option<&Predicate> {
        self.by_index.get(inst.index().wrapping_sub(self.first))?.as_ref()
    }

    pub(crate) fn copies(&self) -> impl Iterator<Item = Inst> {
        let all = (self.first..self.first + self.by_index.len()).map(Inst::new);
        all.filter(|&inst| self.get(inst).is_some())
    }

    /// The copy must be the newest.
    fn insert(&mut self, copy: Inst, predicate: Predicate) {
        if self.by_index.is_empty() {
            self.first = copy.index();
        }
        self.by_index.resize(copy.index() - self.first, None);
        self.by_index.push(Some(predicate));
    }
}

impl std::ops::Index<Inst> for Predicates {
    type Output = Predicate;

    fn index(&self, copy: Inst) -> &Predicate {
        self.get(copy).expect("a copy has a predicate")
    }
}

impl Guard {
    pub(crate) fn edge(self) -> Option<(Block, Block)> {
        match self {
            Guard::Branch { from, to, .. } | Guard::Case { from, to, .. } => Some((from, to)),
            Guard::Assume(_) => None,
        }
    }

    /// The branch, switch or assume.
    pub(crate) fn inst(self, module: &Module) -> Option<Inst> {
        match self {
            Guard::Branch { from, .. } | Guard::Case { from, .. } => module.last_inst(from),
            Guard::Assume(assume) => Some(assume),
        }
    }

    /// Whether the condition is true there.
    pub(crate) fn holds(self) -> bool {
        !matches!(self, Guard::Branch { taken: false, .. })
    }
}

#[derive(Clone, Copy)]
struct Fact {
    value: Value,
    guard: Guard,
    condition: Value,
}

/// A point of the function. They sort as a walk through the dominator tree meets them: by the
/// block's position in the tree, and then by the place in the block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point(u64);

impl Point {
    const EDGES: u64 = 1 << 31;

    fn start(block: u32) -> Point {
        Point(u64::from(block) << 32)
    }

    /// At the instruction with this position in the function.
    fn before(block: u32, inst: u32) -> Point {
        Point(Point::start(block).0 + 1 + u64::from(inst))
    }

    /// After all instructions of `from`. Only phis use values there.
    fn edge(from: u32, to: u32) -> Point {
        Point(Point::start(from).0 + Point::EDGES + u64::from(to))
    }

    fn next(self) -> Point {
        Point(self.0 + 1)
    }
}

/// A use, or the start of a fact's scope.
#[derive(Clone, Copy)]
struct Entry {
    point: Point,
    /// Settles ties. For a fact, it is also the index of its scope.
    number: u32,
    slot: Option<Use>,
}

/// A fact, where it stops holding, and its copy once it has one.
struct Scope {
    fact: Fact,
    end: Point,
    copy: Option<Value>,
}

/// Scratch space that is reused from function to function.
#[derive(Default)]
pub(super) struct Renamer {
    /// Values that are as good as constants, and so get no copies.
    pub(super) fixed: Vec<Value>,
    facts: Vec<Fact>,
    /// The facts about a value are a linked list of indices.
    first_facts: FxHashMap<Value, usize>,
    next_facts: Vec<Option<usize>>,
    positions: SecondaryMap<Inst, u32>,
    // The rest is about one value.
    scopes: Vec<Scope>,
    entries: Vec<Entry>,
    /// The indices of the scopes that are open.
    stack: Vec<usize>,
}

impl Renamer {
    pub(super) fn insert_copies(
        &mut self,
        module: &mut Module,
        function: Global,
        solution: &mut Solution,
    ) {
        self.facts.clear();
        self.collect_facts(module, function, &solution.intrinsics);
        if self.facts.is_empty() {
            return;
        }
        let tree = Dominators::new(module, function);
        self.facts.retain(|fact| match fact.guard {
            Guard::Branch { from, .. } | Guard::Case { from, .. } => tree.is_reachable(from),
            Guard::Assume(assume) => module[assume].block.is_some_and(|it| tree.is_reachable(it)),
        });
        self.next_facts.resize(self.facts.len(), None);
        for (index, fact) in self.facts.iter().enumerate().rev() {
            self.next_facts[index] = self.first_facts.insert(fact.value, index);
        }
        // Values are renamed in the order of their first facts.
        for index in 0..self.facts.len() {
            let value = self.facts[index].value;
            if self.first_facts.remove(&value).is_some() {
                self.list_scopes(module, &tree, index);
                self.list_uses(module, &tree, value, &solution.intrinsics);
                self.rename(module, &mut solution.predicates);
            }
        }
    }

    fn collect_facts(&mut self, module: &Module, function: Global, intrinsics: &Intrinsics) {
        for &from in &module.function(function).blocks {
            let Some(last) = module.last_inst(from) else { continue };
            match (module[last].op, module.operands(last)) {
                (Op::Br, &[condition, if_false, if_true]) if if_false != if_true => {
                    for (to, taken) in [(if_true, true), (if_false, false)] {
                        if let Some(to) = to.as_block().filter(|&to| to != from) {
                            let guard = Guard::Branch { from, to, taken };
                            self.add_condition(module, guard, condition, &mut Seen::new());
                        }
                    }
                }
                (Op::Switch, &[value, ..]) if self.is_worth_a_copy(module, value) => {
                    let mut edges: FxHashMap<Block, u32> = FxHashMap::default();
                    for to in module.successors(last) {
                        *edges.entry(to).or_default() += 1;
                    }
                    for (case, to) in module.cases(last) {
                        // A target of several edges cannot tell which case led to it.
                        if edges[&to] == 1 {
                            self.facts.push(Fact {
                                value,
                                guard: Guard::Case { from, to, case },
                                condition: value,
                            });
                        }
                    }
                }
                _ => {}
            }
        }
        self.positions.resize(module.insts.len());
        let mut position = 0;
        for &block in &module.function(function).blocks {
            for inst in module.block_insts(block) {
                self.positions[inst] = position;
                position += 1;
                if let Some(Intrinsic::Assume) = intrinsics.called_by(module, inst) {
                    self.add_assume(module, inst);
                }
            }
        }
    }

    fn add_assume(&mut self, module: &Module, assume: Inst) {
        if let &[condition] = module.call_args(assume)
            && module.type_of(condition) == Type::I1
        {
            self.add_condition(module, Guard::Assume(assume), condition, &mut Seen::new());
            if module.has(Feature::NonNullAssumeBundles) {
                self.add_non_null_bundles(module, assume);
            }
        }
    }

    /// Such a fact has no condition but the assume itself.
    fn add_non_null_bundles(&mut self, module: &Module, assume: Inst) {
        for (tag, operands) in module.bundles(assume) {
            if let (b"nonnull", &[value]) = (&module[module.bundle_tags.name(tag)], operands)
                && module.types.is_ptr(module.type_of(value))
                && self.is_worth_a_copy(module, value)
            {
                self.facts.push(Fact {
                    value,
                    guard: Guard::Assume(assume),
                    condition: assume.into(),
                });
            }
        }
    }

    /// Both sides of a true `and`, and of a false `or`, are conditions too.
    fn add_condition(&mut self, module: &Module, guard: Guard, condition: Value, seen: &mut Seen) {
        if seen.len() == MAX_CONDITIONS || seen.contains(&condition) {
            return;
        }
        seen.push(condition);
        self.add_fact(module, Fact { value: condition, guard, condition });
        let Some(inst) = condition.as_inst() else { return };
        let is = |value, truth| module.as_int(value).is_some_and(|int| int.is_one() == truth);
        let (a, b) = match (&module[inst].op, module.operands(inst), guard.holds()) {
            (Op::ICmp(_) | Op::FCmp(_), &[a, b], _) if a != b => {
                self.add_fact(module, Fact { value: a, guard, condition });
                return self.add_fact(module, Fact { value: b, guard, condition });
            }
            (Op::Cast(CastOp::Trunc), &[value], _) if module[inst].flags.contains(Flags::NUW) => {
                return self.add_fact(module, Fact { value, guard, condition });
            }
            (Op::Binary(BinaryOp::And), &[a, b], true) => (a, b),
            (Op::Binary(BinaryOp::Or), &[a, b], false) => (a, b),
            (Op::Select, &[a, b, otherwise], true) if is(otherwise, false) => (a, b),
            (Op::Select, &[a, then, b], false) if is(then, true) => (a, b),
            _ => return,
        };
        self.add_condition(module, guard, a, seen);
        self.add_condition(module, guard, b, seen);
    }

    #[inline]
    fn add_fact(&mut self, module: &Module, fact: Fact) {
        if self.is_worth_a_copy(module, fact.value) {
            self.facts.push(fact);
        }
    }

    /// A value whose only use is the condition has nothing to rename.
    #[inline]
    fn is_worth_a_copy(&self, module: &Module, value: Value) -> bool {
        !value.is_constant()
            && module.first_use(value).is_some_and(|first| module.next_use(first).is_some())
            && !self.fixed.contains(&value)
    }

    /// Starts the entries of a value with its facts, of which the first is given.
    fn list_scopes(&mut self, module: &Module, tree: &Dominators, first: usize) {
        self.scopes.clear();
        self.entries.clear();
        for index in std::iter::successors(Some(first), |&index| self.next_facts[index]) {
            let fact = self.facts[index];
            let Some((point, end)) = self.extent(module, tree, fact.guard) else { continue };
            self.entries.push(Entry { point, number: self.scopes.len() as u32, slot: None });
            self.scopes.push(Scope { fact, end, copy: None });
        }
    }

    /// Where what a guard says starts and stops holding.
    fn extent(&self, module: &Module, tree: &Dominators, guard: Guard) -> Option<(Point, Point)> {
        Some(match guard {
            Guard::Assume(assume) => {
                let below = tree.subtree(module[assume].block?)?;
                (Point::before(below.start, self.positions[assume] + 1), Point::start(below.end))
            }
            Guard::Branch { from, to, .. } | Guard::Case { from, to, .. } => {
                let below = tree.subtree(to)?;
                if module.predecessors(to).nth(1).is_none() {
                    (Point::start(below.start), Point::start(below.end))
                } else {
                    let edge = Point::edge(tree.position(from)?, below.start);
                    (edge, edge.next())
                }
            }
        })
    }

    /// Adds the uses that may lie in a scope, and sorts the entries.
    fn list_uses(
        &mut self,
        module: &Module,
        tree: &Dominators,
        value: Value,
        intrinsics: &Intrinsics,
    ) {
        let start = self.entries.iter().map(|entry| entry.point).min();
        let end = self.scopes.iter().map(|scope| scope.end).max();
        let Some((start, end)) = start.zip(end) else { return };
        let point_of = |slot| {
            let user = module.user(slot).as_inst()?;
            let block = tree.position(module[user].block?)?;
            if module[user].op.is_phi() {
                let from = module.phi_blocks(user)[module.operand_number(slot)];
                return Some(Point::edge(tree.position(from)?, block));
            }
            // A lifetime marker must name its `alloca` directly.
            let is_marker = matches!(intrinsics.called_by(module, user), Some(Intrinsic::Lifetime));
            (!is_marker).then(|| Point::before(block, self.positions[user]))
        };
        for slot in module.uses(value) {
            if let Some(point) = point_of(slot).filter(|point| (start..end).contains(point)) {
                let number = self.entries.len() as u32;
                self.entries.push(Entry { point, number, slot: Some(slot) });
            }
        }
        // The newest use comes first, so this leaves little to sort.
        self.entries[self.scopes.len()..].reverse();
        self.entries.sort_unstable_by_key(|entry| (entry.point, entry.number));
    }

    /// Points each use at the copy of the innermost fact in scope, and makes the copies that this
    /// takes.
    fn rename(&mut self, module: &mut Module, out: &mut Predicates) {
        let Renamer { entries, scopes, stack, .. } = self;
        stack.clear();
        for &Entry { point, number, slot } in &*entries {
            while stack.last().is_some_and(|&open| scopes[open].end <= point) {
                stack.pop();
            }
            let Some(slot) = slot else {
                stack.push(number as usize);
                continue;
            };
            if stack.is_empty() {
                continue;
            }
            let original = module.used(slot);
            let made = stack.iter().rposition(|&open| scopes[open].copy.is_some());
            let renamed = made.and_then(|index| scopes[stack[index]].copy).unwrap_or(original);
            let mut current = renamed;
            for &open in &stack[made.map_or(0, |index| index + 1)..] {
                let Fact { guard, condition, .. } = scopes[open].fact;
                let copy = insert_copy(module, current, guard);
                out.insert(
                    copy,
                    Predicate { original, guard, condition, renamed, source: current },
                );
                current = copy.into();
                scopes[open].copy = Some(current);
            }
            module.set_use(slot, current);
        }
    }
}

/// The copy for an edge stands before the branch, and that for an assume directly after it.
fn insert_copy(module: &mut Module, value: Value, guard: Guard) -> Inst {
    let copy = module.add_inst(Op::Cast(CastOp::BitCast), module.type_of(value), &[value]);
    let next = match guard {
        Guard::Assume(assume) => module.next_inst(assume),
        Guard::Branch { .. } | Guard::Case { .. } => guard.inst(module),
    };
    if let Some(next) = next {
        module.insert_before(next, copy);
    }
    copy
}
