//! The sentence for one cause.

use super::{Quote, Teller};
use crate::document::names::code;
use crate::explain::cause::{Cause, Kind};
use crate::explain::facts::Node;
use crate::explain::inputs::Role;
use crate::ir::{BinaryOp, Block, Flags, Inst, Op};
use crate::num::{Int, Range};
use crate::passes::sccp::{Cell, MAX_PHI_OPERANDS, Rule, State};
use crate::protocol::Text;
use crate::render::compose::{counted, listed, text};

/// The most operands or ways into a block that a sentence names.
const MAX_NAMED: usize = 4;

impl Teller<'_> {
    pub(super) fn cause(&self, cause: &Cause) -> Text {
        let document = self.solved.document;
        let cell = match cause.node {
            Node::Cell(cell) => cell,
            Node::Block(block) => return self.block(cause, block),
            Node::Edge(from, to) => return self.edge(cause, from, to),
            Node::Untracked(global) => return self.untracked(global),
        };
        if cause.kind == Kind::NeverRuns {
            let why = if cell.value.as_inst().is_some() { "its block is dead" } else { "the function never runs" };
            return text![self.solved.whole_name(cell), " has no value: ", why];
        }
        let is_variable = cell.value.as_global().is_some_and(|global| !document.is_defined(global));
        let verb = match self.facts.state(cell) {
            State::Unknown => " stays ",
            State::Range { .. } | State::Constant(_) if is_variable && !self.facts.varies(cell) => " holds ",
            _ => " is ",
        };
        let owner = (is_variable && verb != " holds ").then_some("the content of ");
        text![owner, self.solved.name(cell), verb, self.state(cell), ": ", self.reason(cause, cell)]
    }

    fn reason(&self, cause: &Cause, cell: Cell) -> Text {
        match (cause.kind, cell.value.as_inst()) {
            (Kind::Widened(last), _) => self.widening(cause, cell, last),
            (Kind::Stale(call), _) => self.stale(cause, cell, call),
            (Kind::Undefined, Some(inst)) => self.undefined(cause, inst),
            (Kind::Resolved, _) => self.resolved(cause),
            (Kind::Rule(rule), _) => self.rule(cause, cell, rule),
            _ => self.unknown(cause, cell),
        }
    }

    pub(super) fn input(&self, cause: &Cause, role: Role) -> Option<Cell> {
        cause.inputs.iter().find(|(input, _)| input.role == role)?.0.node.cell()
    }

    fn operands(&self, cause: &Cause) -> Text {
        let cells: Vec<Cell> = cause.values().collect();
        listed(cells.into_iter().map(|cell| self.quote(cell)), MAX_NAMED)
    }

    fn rule(&self, cause: &Cause, cell: Cell, rule: Rule) -> Text {
        let (facts, inst) = (self.facts, cell.value.as_inst());
        let operation = || inst.map(|inst| self.solved.operation(inst));
        let given_up = facts.is_overdefined(cell);
        let source = || self.input(cause, Role::Source).map(|source| self.quote(source));
        let undef = cause.values().any(|value| facts.may_be_undef(value));
        let undef = undef.then_some("; a range that may be undef counts as any value");
        match rule {
            Rule::Parameter => self.parameter(cell),
            Rule::Pinned => text!["it is pinned"],
            Rule::ByValue => text!["a ", code("byval"), " argument points to a fresh copy"],
            Rule::Passed | Rule::Returned | Rule::Initializer | Rule::Stored | Rule::Phi | Rule::SelectEither => {
                self.merge(cause, cell)
            }
            Rule::CallResult | Rule::Field => text!["it takes ", source()],
            Rule::LoadTracked => self.tracked_load(cause, cell),
            Rule::LoadConstant => text!["it loads constant memory at ", self.operands(cause)],
            Rule::LoadUntracked => text![inst.map(|load| self.untracked_load(load))],
            Rule::OpaqueCall => text![inst.map(|call| self.opaque_call(call))],
            Rule::StackSlot if given_up => text!["it is the address of a stack slot, and here that may even be null"],
            Rule::StackSlot => text!["it is the address of a stack slot"],
            Rule::NonNullOffset => text!["it is an offset from ", self.operands(cause), " that cannot wrap"],
            Rule::Fold => text![operation(), " of ", self.operands(cause), " folds to that"],
            Rule::NoFold => text![inst.map(|inst| self.no_fold(cause, inst))],
            // Floats have no ranges.
            Rule::Arithmetic if !facts.module.types.is_int(facts.module.types.scalar(cell.ty(facts.module))) => {
                text![inst.map(|inst| self.no_fold(cause, inst))]
            }
            Rule::Arithmetic if given_up => {
                text!["the rule for ", operation(), " finds no bound from ", self.operands(cause), undef]
            }
            Rule::Arithmetic => text!["it is the ", operation(), " of ", self.operands(cause), undef],
            Rule::Overflow if given_up => {
                text!["the solver cannot rule out that ", operation(), " of ", self.operands(cause), " overflows"]
            }
            Rule::Overflow => text![operation(), " of ", self.operands(cause), " cannot overflow"],
            Rule::VScale => text!["the function's ", code("vscale_range"), ", or its lack, allows no more"],
            Rule::Compare if given_up => {
                text!["the solver does not decide ", operation(), " for ", self.operands(cause)]
            }
            Rule::Compare => text!["that is the only outcome of ", operation(), " for ", self.operands(cause)],
            Rule::SelectOne => match inst.and_then(|select| self.input(cause, Role::Condition(select))) {
                Some(condition) if !cause.is_merge() => text![self.quote(condition), " selects ", source()],
                _ => self.merge(cause, cell),
            },
            Rule::WidePhi => text!["the solver does not look at a phi with more than ", MAX_PHI_OPERANDS, " inputs"],
            Rule::Predicate => self.narrowing(cause, cell),
            Rule::Unhandled => text!["the solver has no rule for this ", operation()],
            Rule::ResolvedUndef | Rule::Invalidated => self.resolved(cause),
            Rule::Specialized => text!["the clone was made for that constant"],
            Rule::Inherited => text!["the clone is not made for this argument, so it takes the original's, ", source()],
        }
    }

    fn tracked_load(&self, cause: &Cause, load: Cell) -> Text {
        let Some(variable) = self.input(cause, Role::Source) else { return Text::default() };
        text![self.promise(load).filter(|_| self.facts.is_overdefined(variable)), "it loads ", self.quote(variable)]
    }

    fn no_fold(&self, cause: &Cause, inst: Inst) -> Text {
        let (facts, operation) = (self.facts, self.solved.operation(inst));
        let varying: Vec<Cell> = cause.values().filter(|&cell| facts.varies(cell)).collect();
        if varying.is_empty() {
            return text!["LLVM does not fold ", operation, " of ", self.operands(cause)];
        }
        let is_address = matches!(facts.module[inst].op, Op::Gep { .. });
        let base = cause.values().next().filter(|base| is_address && !base.is_literal());
        let may_wrap = base.is_some_and(|base| matches!(facts.state(base), State::NotConstant(_)))
            && !facts.module[inst].flags.intersects(Flags::INBOUNDS | Flags::NUW);
        let verb = if varying.len() == 1 { " is not constant" } else { " are not constant" };
        text![
            operation,
            " does not fold, as ",
            listed(varying.into_iter().map(|cell| self.quote(cell)), MAX_NAMED),
            verb,
            may_wrap.then(|| text!["; without ", code("inbounds"), " or ", code("nuw"), " it may even be null"])
        ]
    }

    fn narrowing(&self, cause: &Cause, copy: Cell) -> Text {
        let (Some(predicate), Some(source)) = (self.facts.predicate(copy.value), self.input(cause, Role::Source))
        else {
            return Text::default();
        };
        let test = predicate.condition.as_inst().filter(|_| predicate.condition != predicate.original);
        let test = test.zip(self.input(cause, Role::Bound));
        let test = test.map(|(test, bound)| text![", an ", self.solved.operation(test), " with ", self.quote(bound)]);
        let effect =
            if self.facts.covers(source, copy) { ". That narrows " } else { ". The solver combines that with " };
        text!["there ", self.solved.guard(predicate), test, effect, self.quote(source)]
    }

    fn undefined(&self, cause: &Cause, inst: Inst) -> Text {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let is_zero = |range: Range| range.single_element().is_some_and(Int::is_zero);
        let by_zero = matches!(self.facts.module[inst].op, Op::Binary(UDiv | SDiv | URem | SRem))
            && cause.values().nth(1).and_then(|divisor| self.facts.range(divisor)).is_some_and(is_zero);
        let fault = if by_zero { " divides by zero, which is undefined" } else { " is always poison or undefined" };
        let operation = self.solved.operation(inst);
        text![operation, " of ", self.operands(cause), fault, ". With no value for it, the solver gives up"]
    }

    fn resolved(&self, cause: &Cause) -> Text {
        let facts = self.facts;
        let cells = || cause.inputs.iter().filter_map(|(input, _)| input.node.cell());
        let was_resolved = |cell: &Cell| !cell.is_literal() && facts.rule(*cell) == Some(Rule::ResolvedUndef);
        let waits = match (cells().find(|&cell| facts.has_no_value(cell)), cells().find(was_resolved)) {
            (Some(awaited), _) => text!["it waits for a value in place of ", self.quote(awaited), ", and none comes"],
            (_, Some(awaited)) => text!["it still waited for ", self.quote(awaited), " when the worklists ran empty"],
            _ => text!["it still had no value when the worklists ran empty"],
        };
        text![waits, ". The solver gives up on what is left at the end"]
    }

    fn unknown(&self, cause: &Cause, cell: Cell) -> Text {
        let op = cell.value.as_inst().map(|inst| self.facts.module[inst].op);
        match (op, cause.values().next()) {
            (None, None) if cell.contents => text!["no executable block returns"],
            (Some(Op::Load(_)), Some(pointer)) if !pointer.contents => {
                text!["it loads through ", self.quote(pointer), ", so it may be anything that suits"]
            }
            _ if cause.is_merge() => self.merge(cause, cell),
            (_, Some(source)) => text!["it takes ", self.quote(source)],
            _ => text!["no value ever reaches it"],
        }
    }

    /// A block or an edge, as one of the facts that the sentence rests on.
    pub(super) fn quote_place(&self, node: Node) -> Text {
        self.note(Quote { node, interim: None });
        text![self.solved.document.name(self.solved.entity_of(node))]
    }

    fn block(&self, cause: &Cause, block: Block) -> Text {
        let (facts, document) = (self.facts, self.solved.document);
        let function = facts.module[block].function;
        let ways: Vec<Node> = cause.inputs.iter().map(|(input, _)| input.node).collect();
        if facts.is_entry(block) {
            let lead = text![document.name(block), ", the entry of ", document.name(function), ", is "];
            let why = match (cause.kind, &ways[..]) {
                (Kind::Reached, [caller @ Node::Block(from)]) => {
                    let owner = document.name(facts.module[*from].function);
                    text!["executable: ", self.quote_place(*caller), " of ", owner, " calls it"]
                }
                (Kind::Reached, _) => text!["executable: ", self.callers(function)],
                _ if facts.solution.specializations.dead.contains(&function) => {
                    text!["dead: clones have taken over its calls"]
                }
                (_, []) => text!["dead: the function is local to the module, and nothing calls it"],
                _ => text![
                    "dead: the function is local to the module, and is called only from ",
                    counted(ways.len(), "dead block")
                ],
            };
            return text![lead, why];
        }
        let way = |node: Node| match (node, cause.kind) {
            (Node::Edge(..), Kind::Reached) => text!["the edge ", self.quote_place(node), " is feasible"],
            (Node::Edge(..), _) => text!["the edge ", self.quote_place(node), " is never taken"],
            _ => text![self.quote_place(node), ", which branches to it, is dead"],
        };
        let state = if cause.kind == Kind::Reached { " is executable: " } else { " is dead: " };
        let none = ways.is_empty().then_some("no branch leads to it");
        text![document.name(block), state, none, listed(ways.into_iter().map(way), MAX_NAMED)]
    }

    fn edge(&self, cause: &Cause, from: Block, to: Block) -> Text {
        let (module, is_feasible) = (self.facts.module, cause.kind == Kind::Reached);
        let condition = cause.inputs.first().and_then(|(input, _)| input.node.cell());
        let why = match (condition, module.last_inst(from).map(|last| module[last].op)) {
            (Some(cell), _) if self.facts.has_no_value(cell) => {
                text!["it branches on ", self.quote(cell), ", and then the solver takes no edge"]
            }
            (Some(cell), _) if cell.is_literal() => text!["the condition is the constant ", self.quote(cell)],
            (Some(cell), _) => {
                let switch = module.last_inst(from).filter(|&last| module[last].op == Op::Switch);
                let effect = match switch.map(|switch| module.successors(switch).next() == Some(to)) {
                    _ if is_feasible => self.facts.varies(cell).then_some(", which does not rule it out"),
                    Some(true) => Some(", and other cases cover all of that"),
                    Some(false) => Some(", which rules out its cases"),
                    None => None,
                };
                text![self.solved.name(cell), " is ", self.quote_state(cell), effect]
            }
            _ if !is_feasible => text![self.quote_place(Node::Block(from)), " is dead"],
            (_, Some(Op::Br | Op::Switch) | None) => {
                text![self.quote_place(Node::Block(from)), " is executable, and has no other way on"]
            }
            (_, Some(op)) => text!["the solver takes every edge of an executable ", code(op.name())],
        };
        text![
            "the edge ",
            self.solved.edge(from, to),
            if is_feasible { " is feasible: " } else { " is never taken: " },
            why
        ]
    }
}
