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
use smallvec::{SmallVec, smallvec};

use super::callees::Intrinsic;
use crate::ir::dominators::Dominators;
use crate::ir::{
    BinaryOp, Block, CastOp, Feature, Flags, Global, Inst, Module, Op, Type, Use, Value, ValueMap,
};

/// How many parts of a condition made of `and`s or `or`s are looked at.
const MAX_CONDITIONS: usize = 8;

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

/// A place within a block, in the order of sorting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Start,
    /// At the instruction with this position.
    Before(u32),
    /// On the edge to the block with this position in the tree. Only phis use values there.
    Edge(u32),
}

/// A point of the function, in the order of a walk through the dominator tree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    /// The block's position in the tree.
    block: u32,
    place: Place,
}

#[derive(Clone, Copy)]
enum Item {
    Fact(Fact),
    Use(Use),
}

#[derive(Clone, Copy)]
struct Entry {
    block: Block,
    point: Point,
    item: Item,
}

/// A fact in scope, and its copy once it has one.
struct Open {
    block: Block,
    point: Point,
    fact: Fact,
    copy: Option<Value>,
}

/// Scratch space that is reused from function to function.
#[derive(Default)]
pub(super) struct Renamer {
    /// Values that are as good as constants, and so get no copies.
    pub(super) fixed: Vec<Value>,
    facts: Vec<Fact>,
    positions: SecondaryMap<Inst, u32>,
    ranks: ValueMap<Option<u32>>,
    entries: Vec<Entry>,
    stack: Vec<Open>,
}

impl Renamer {
    pub(super) fn insert_copies(
        &mut self,
        module: &mut Module,
        function: Global,
        out: &mut FxHashMap<Inst, Predicate>,
    ) {
        self.collect_facts(module, function);
        if self.facts.is_empty() {
            return;
        }
        let tree = Dominators::new(module, function);
        let mut facts = std::mem::take(&mut self.facts);
        facts.retain(|fact| {
            fact.guard
                .inst(module)
                .and_then(|inst| module[inst].block)
                .is_some_and(|block| tree.is_reachable(block))
        });
        // Values are renamed in the order of their first facts.
        for (rank, fact) in (0..).zip(&facts) {
            self.ranks[fact.value].get_or_insert(rank);
        }
        facts.sort_by_key(|fact| self.ranks[fact.value]);
        for facts in facts.chunk_by(|a, b| a.value == b.value) {
            self.sort_entries(module, &tree, facts);
            self.rename(module, &tree, out);
        }
        facts.clear();
        self.facts = facts;
    }

    fn collect_facts(&mut self, module: &Module, function: Global) {
        for &from in &module.function(function).blocks {
            let Some(last) = module.last_inst(from) else { continue };
            match (module[last].op, module.operands(last)) {
                (Op::Br, &[condition, if_false, if_true]) if if_false != if_true => {
                    for (to, taken) in module.successors(last).zip([true, false]) {
                        if to != from {
                            self.add_condition(
                                module,
                                Guard::Branch { from, to, taken },
                                condition,
                            );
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
        for (position, inst) in (0..).zip(module.function_insts(function)) {
            self.positions[inst] = position;
            if let &[condition] = module.call_args(inst)
                && module.type_of(condition) == Type::I1
                && let Some(Intrinsic::Assume) = Intrinsic::called_by(module, inst)
            {
                self.add_condition(module, Guard::Assume(inst), condition);
                if module.has(Feature::NonNullAssumeBundles) {
                    self.add_non_null_bundles(module, inst);
                }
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
    fn add_condition(&mut self, module: &Module, guard: Guard, whole: Value) {
        let mut pending: SmallVec<[Value; MAX_CONDITIONS]> = smallvec![whole];
        let mut seen: SmallVec<[Value; MAX_CONDITIONS]> = SmallVec::new();
        while seen.len() < MAX_CONDITIONS
            && let Some(condition) = pending.pop()
        {
            if seen.contains(&condition) {
                continue;
            }
            seen.push(condition);
            let mut compared: &[Value] = &[];
            if let Some(inst) = condition.as_inst() {
                let is =
                    |value, truth| module.as_int(value).is_some_and(|int| int.is_one() == truth);
                match (module[inst].op, module.operands(inst), guard.holds()) {
                    (Op::Binary(BinaryOp::And), &[a, b], true)
                    | (Op::Binary(BinaryOp::Or), &[a, b], false) => {
                        pending.extend([b, a]);
                    }
                    (Op::Select, &[a, b, otherwise], true) if is(otherwise, false) => {
                        pending.extend([b, a])
                    }
                    (Op::Select, &[a, then, b], false) if is(then, true) => pending.extend([b, a]),
                    (Op::ICmp(_) | Op::FCmp(_), both @ &[a, b], _) if a != b => compared = both,
                    (Op::Cast(CastOp::Trunc), source, _)
                        if module[inst].flags.contains(Flags::NUW) =>
                    {
                        compared = source
                    }
                    _ => {}
                }
            }
            for &value in [condition].iter().chain(compared) {
                if self.is_worth_a_copy(module, value) {
                    self.facts.push(Fact { value, guard, condition });
                }
            }
        }
    }

    /// A value whose only use is the condition has nothing to rename.
    fn is_worth_a_copy(&self, module: &Module, value: Value) -> bool {
        !value.is_constant() && module.uses(value).nth(1).is_some() && !self.fixed.contains(&value)
    }

    /// Lists the facts about one value and its uses, in the order of a walk through the dominator
    /// tree.
    fn sort_entries(&mut self, module: &Module, tree: &Dominators, facts: &[Fact]) {
        let entry = |block, place, item| {
            let point = Point { block: tree.position(block)?, place };
            Some(Entry { block, point, item })
        };
        let of_fact = |&fact: &Fact| match fact.guard {
            Guard::Assume(assume) => entry(
                module[assume].block?,
                Place::Before(self.positions[assume] + 1),
                Item::Fact(fact),
            ),
            Guard::Branch { from, to, .. } | Guard::Case { from, to, .. } => {
                match module.predecessors(to).nth(1) {
                    None => entry(to, Place::Start, Item::Fact(fact)),
                    Some(_) => entry(from, Place::Edge(tree.position(to)?), Item::Fact(fact)),
                }
            }
        };
        let of_use = |slot| {
            let user = module.user(slot).as_inst()?;
            let block = module[user].block?;
            if module[user].op.is_phi() {
                let from = module.phi_blocks(user)[module.operand_number(slot)];
                return entry(from, Place::Edge(tree.position(block)?), Item::Use(slot));
            }
            // A lifetime marker must name its `alloca` directly.
            if let Some(Intrinsic::Lifetime) = Intrinsic::called_by(module, user) {
                return None;
            }
            entry(block, Place::Before(self.positions[user]), Item::Use(slot))
        };
        self.entries.clear();
        self.entries.extend(
            facts.iter().filter_map(of_fact).chain(module.uses(facts[0].value).filter_map(of_use)),
        );
        self.entries.sort_by_key(|entry| entry.point);
    }

    /// Points each use at the copy of the innermost fact in scope, and makes the copies that this
    /// takes.
    fn rename(
        &mut self,
        module: &mut Module,
        tree: &Dominators,
        out: &mut FxHashMap<Inst, Predicate>,
    ) {
        self.stack.clear();
        for &Entry { block, point, item } in &self.entries {
            let in_scope = |open: &Open| match open.point.place {
                Place::Edge(_) => open.point == point,
                Place::Start | Place::Before(_) => tree.dominates(open.block, block),
            };
            while self.stack.last().is_some_and(|open| !in_scope(open)) {
                self.stack.pop();
            }
            let slot = match item {
                Item::Fact(fact) => {
                    self.stack.push(Open { block, point, fact, copy: None });
                    continue;
                }
                Item::Use(_) if self.stack.is_empty() => continue,
                Item::Use(slot) => slot,
            };
            let original = module.used(slot);
            let made = self.stack.iter().rposition(|open| open.copy.is_some());
            let renamed = made.and_then(|index| self.stack[index].copy).unwrap_or(original);
            let mut current = renamed;
            for open in &mut self.stack[made.map_or(0, |index| index + 1)..] {
                let Fact { guard, condition, .. } = open.fact;
                let copy = insert_copy(module, current, guard);
                out.insert(
                    copy,
                    Predicate { original, guard, condition, renamed, source: current },
                );
                current = copy.into();
                open.copy = Some(current);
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
