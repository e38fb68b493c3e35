//! What each state depends on at the fixed point: operands, feasible edges, calls, returns and stores.

use smallvec::{SmallVec, smallvec};

use super::facts::{Facts, Node};
use crate::ir::{Block, Global, Inst, Module, Op, Type, Value};
use crate::passes::sccp::{Cell, Intrinsic, Rule};
use crate::sort::SharedSort;

/// How many dominators of a phi's edges are searched for the branches that choose among them.
const MAX_DOMINATORS: usize = 64;

pub type Inputs = SmallVec<[Input; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    /// A cell may be a constant operand.
    pub node: Node,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Operand,
    /// The one value that is handed on: to a call, a load, a field, a copy or a `select`.
    Source,
    /// One of the values that are merged.
    Merged(Site),
    /// An edge, or the block of an instruction, that never runs and so adds nothing to a merge.
    LeftOut(Site),
    /// What a copy's guard compares it with.
    Bound,
    /// The condition of this `select` or terminator.
    Condition(Inst),
    /// A block or an edge on the way here.
    Control,
}

/// Where a merged value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// The edge from this block into a phi.
    Edge(Block),
    /// A call, a `ret` or a store.
    Inst(Inst),
    Initializer,
    /// One side of a `select`.
    Side,
}

impl Input {
    /// The cell, if its value flows into the result.
    pub fn value(&self) -> Option<Cell> {
        self.node.cell().filter(|_| matches!(self.role, Role::Operand | Role::Source | Role::Merged(_) | Role::Bound))
    }
}

impl Facts<'_> {
    /// The rule that had the last word on a cell; none if it is still unknown.
    pub fn rule(&self, cell: Cell) -> Option<Rule> {
        Some(self.provenance.last_change(cell)?.rule)
    }

    /// An original that its clones have replaced is dead, but they have inherited the states of its arguments.
    pub fn never_runs(&self, cell: Cell) -> bool {
        let is_inherited = cell.value.as_arg().is_some() && self.rule(cell).is_some();
        !self.runs(cell.value) && !is_inherited
    }

    pub fn inputs(&self, node: Node) -> Inputs {
        let control = |node| Input { node, role: Role::Control };
        match node {
            Node::Cell(cell) if self.never_runs(cell) => {
                Inputs::from_iter(self.home(cell.value).map(Node::Block).map(control))
            }
            Node::Cell(cell) if self.rule(cell) == Some(Rule::Pinned) => Inputs::new(),
            Node::Cell(cell) => match (cell.value.as_inst(), cell.value.as_global()) {
                (Some(inst), _) => self.inst_inputs(inst, cell),
                (_, Some(global)) => self.contents_inputs(global, cell),
                _ => self.argument_inputs(cell),
            },
            Node::Block(block) => self.ways_into(block).into_iter().map(control).collect(),
            Node::Edge(from, _) => match self.condition_input(from) {
                Some(condition) if self.solution.is_executable(from) => smallvec![condition],
                _ => smallvec![control(Node::Block(from))],
            },
            Node::Untracked(_) => Inputs::new(),
        }
    }

    fn input(&self, cell: Cell, role: Role) -> Input {
        Input { node: Node::Cell(self.plain(cell)), role }
    }

    fn operands(&self, values: &[Value]) -> Inputs {
        let values = values.iter().filter(|&&value| self.module.type_of(value) != Type::METADATA);
        values.map(|&value| self.input(Cell::of(value), Role::Operand)).collect()
    }

    fn condition_input(&self, block: Block) -> Option<Input> {
        Some(self.input(Cell::of(self.condition(block)?), Role::Condition(self.module.last_inst(block)?)))
    }

    /// What an instruction contributes to a merge: a cell if it runs, and else its dead block.
    fn contribution(&self, inst: Inst, cell: Cell) -> Option<Input> {
        let (block, site) = (self.module[inst].block?, Site::Inst(inst));
        Some(match self.solution.is_executable(block) {
            true => self.input(cell, Role::Merged(site)),
            false => Input { node: Node::Block(block), role: Role::LeftOut(site) },
        })
    }

    /// The instructions that use a global, in the order of the input.
    fn users_in_order(&self, global: Global) -> Vec<Inst> {
        let users = self.module.users(global).chain(self.input.users(global));
        let mut users: Vec<Inst> = users.filter_map(Value::as_inst).collect();
        users.shared_sort();
        users.dedup();
        users
    }

    /// A call that now goes to a clone has still left its mark on the original.
    pub fn calls_of(&self, function: Global) -> Vec<Inst> {
        let mut calls = self.users_in_order(function);
        let calls_it =
            |module: &Module, call: Inst| module.insts.is_valid(call) && module.called_function(call) == Some(function);
        calls.retain(|&call| calls_it(self.module, call) || calls_it(self.input, call));
        calls
    }

    fn argument_inputs(&self, cell: Cell) -> Inputs {
        if let Some(&original) = self.solution.specializations.origins.get(&cell.value)
            && self.rule(cell) == Some(Rule::Inherited)
        {
            return smallvec![self.input(Cell { value: original, ..cell }, Role::Source)];
        }
        let is_passed = !matches!(self.rule(cell), Some(Rule::Parameter | Rule::ByValue | Rule::Specialized));
        let Some(arg) = cell.value.as_arg().filter(|_| is_passed) else { return Inputs::new() };
        let passed = |call| {
            let actual = self.module.call_args(call)[self.module[arg].position as usize];
            self.contribution(call, Cell::of(actual).field(cell.field))
        };
        self.calls_of(self.module[arg].function).into_iter().filter_map(passed).collect()
    }

    fn contents_inputs(&self, global: Global, cell: Cell) -> Inputs {
        let module = self.module;
        let first_operand = |inst| self.contribution(inst, Cell::of(module.operands(inst)[0]).field(cell.field));
        let Some(initializer) = module.initializer(global) else {
            let ends = module.function(global).blocks.iter().filter_map(|&block| module.last_inst(block));
            return ends.filter(|&last| module[last].op == Op::Ret).filter_map(first_operand).collect();
        };
        let stores = self.users_in_order(global).into_iter().filter(|&user| matches!(module[user].op, Op::Store(_)));
        let initial = self.input(Cell::of(initializer), Role::Merged(Site::Initializer));
        std::iter::once(initial).chain(stores.filter_map(first_operand)).collect()
    }

    fn inst_inputs(&self, inst: Inst, cell: Cell) -> Inputs {
        let (module, rule) = (self.module, self.rule(cell));
        let operands = module.operands(inst);
        let source = |cell| -> Inputs { smallvec![self.input(cell, Role::Source)] };
        if let Some(predicate) = self.predicate(inst.into()) {
            let mut inputs = source(Cell { value: operands[0], ..cell });
            inputs.extend(self.bound(predicate).map(|(_, bound)| self.input(Cell::of(bound), Role::Bound)));
            return inputs;
        }
        if matches!(rule, Some(Rule::Unhandled | Rule::WidePhi | Rule::StackSlot | Rule::VScale | Rule::OpaqueCall)) {
            return Inputs::new();
        }
        match module[inst].op {
            Op::Phi(_) => self.phi_inputs(inst, cell),
            Op::Select => self.select_inputs(inst),
            Op::Load(_) => match self.tracked_variable(inst) {
                Some(variable) => source(Cell::contents(variable)),
                None => self.operands(operands),
            },
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => match module.called_function(inst) {
                Some(callee) if matches!(rule, Some(Rule::CallResult) | None) && self.solution.tracks(callee) => {
                    source(Cell::contents(callee).field(cell.field))
                }
                _ => self.operands(module.call_args(inst)),
            },
            Op::ExtractValue(indices) => match self.checked_operation(inst) {
                Some(call) => self.operands(module.call_args(call)),
                None => source(Cell::of(operands[0]).field(module[indices][0])),
            },
            Op::InsertValue(indices) if module[indices][0] == cell.field => source(Cell::of(operands[1])),
            Op::InsertValue(_) => source(Cell::of(operands[0]).field(cell.field)),
            Op::Gep { .. } if rule == Some(Rule::NonNullOffset) => self.operands(&operands[..1]),
            // Any other rule reads just the operands.
            _ => self.operands(operands),
        }
    }

    /// The tracked variable that a load reads.
    pub fn tracked_variable(&self, load: Inst) -> Option<Global> {
        let global = self.module.operands(load)[0].as_global()?;
        (self.solution.tracks(global) && self.module[global].as_variable().is_some()).then_some(global)
    }

    /// The call of `llvm.*.with.overflow` from whose arguments an `extractvalue` is computed.
    pub fn checked_operation(&self, inst: Inst) -> Option<Inst> {
        let Op::ExtractValue(_) = self.module[inst].op else { return None };
        let call = self.module.operands(inst)[0].as_inst()?;
        matches!(self.solution.intrinsics.called_by(self.module, call), Some(Intrinsic::WithOverflow { .. }))
            .then_some(call)
    }

    fn select_inputs(&self, select: Inst) -> Inputs {
        let [condition, if_true, if_false] = [0, 1, 2].map(|number| Cell::of(self.module.operands(select)[number]));
        let truth = self.range(condition).and_then(|range| Some(range.single_element()?.is_one()));
        let mut inputs: Inputs = match truth {
            Some(truth) => smallvec![self.input(if truth { if_true } else { if_false }, Role::Source)],
            None => [if_true, if_false].map(|side| self.input(side, Role::Merged(Site::Side))).into_iter().collect(),
        };
        inputs.push(self.input(condition, Role::Condition(select)));
        inputs
    }

    fn phi_inputs(&self, phi: Inst, cell: Cell) -> Inputs {
        let Some(block) = self.module[phi].block else { return Inputs::new() };
        let (mut inputs, mut feasible) = (Inputs::new(), SmallVec::<[Block; 8]>::new());
        for (&value, &from) in self.module.operands(phi).iter().zip(self.module.phi_blocks(phi)) {
            let input = if self.solution.is_feasible(from, block) {
                feasible.push(from);
                self.input(Cell::of(value).field(cell.field), Role::Merged(Site::Edge(from)))
            } else {
                let node = if self.solution.is_executable(from) { Node::Edge(from, block) } else { Node::Block(from) };
                Input { node, role: Role::LeftOut(Site::Edge(from)) }
            };
            if !inputs.contains(&input) {
                inputs.push(input);
            }
        }
        if feasible.len() > 1 && self.varies(cell) {
            inputs.extend(self.choosers(block, &feasible).into_iter().filter_map(|at| self.condition_input(at)));
        }
        inputs
    }

    /// The blocks whose branches choose among the edges into `block`: those that go more than one way, and of which
    /// one way is the only one to such an edge.
    fn choosers(&self, block: Block, feasible: &[Block]) -> SmallVec<[Block; 8]> {
        let tree = self.dominators(self.module[block].function);
        let top = tree.idom(block);
        // What leads into a loop has no say in which of its edges is taken.
        let is_loop = feasible.iter().any(|&from| tree.dominates(block, from));
        let mut found = SmallVec::new();
        for &from in feasible {
            let (mut below, mut here) = (block, Some(from));
            for _ in 0..MAX_DOMINATORS {
                let Some(at) = here else { break };
                let is_top = Some(at) == top;
                let leads_there = || below == block || tree.edge_dominates(self.module, at, below, below);
                let goes_elsewhere =
                    || self.module.block_successors(at).any(|to| to != below && self.solution.is_feasible(at, to));
                if !found.contains(&at) && goes_elsewhere() && if is_top { !is_loop } else { leads_there() } {
                    found.push(at);
                }
                (below, here) = (at, tree.idom(at).filter(|_| !is_top && at != block));
            }
        }
        found
    }

    /// For an executable block, what first led to it. For a dead one, all that could have.
    fn ways_into(&self, block: Block) -> Vec<Node> {
        let function = self.module[block].function;
        let block_of = |inst: Inst| self.module[inst].block;
        let mut ways: Vec<Node> = match (self.solution.is_executable(block), self.is_entry(block)) {
            (true, true) => {
                Vec::from_iter(self.provenance.entry(function).and_then(|entry| block_of(entry.by?)).map(Node::Block))
            }
            (true, false) => {
                let from = self.provenance.arrival(block).and_then(|arrival| block_of(arrival.by?));
                Vec::from_iter(from.map(|from| Node::Edge(from, block)))
            }
            (false, true) if self.solution.specializations.dead.contains(&function) => Vec::new(),
            (false, true) => self.calls_of(function).into_iter().filter_map(block_of).map(Node::Block).collect(),
            (false, false) => {
                let mut sources: Vec<Block> = self.module.predecessors(block).collect();
                sources.shared_sort();
                let way = |from| match self.solution.is_executable(from) {
                    true => Node::Edge(from, block),
                    false => Node::Block(from),
                };
                sources.into_iter().map(way).collect()
            }
        };
        ways.dedup();
        ways
    }
}
