//! One plain sentence for each event.

use super::recording::Recording;
use super::solved::Solved;
use crate::document::names::code;
use crate::ir::{Block, Flags, Global, Inst, Keyword, Op};
use crate::num::Sign;
use crate::passes::sccp::{Cell, Change, Event, MAX_PHI_OPERANDS, Rule, Scope, State, What, tracking};
use crate::protocol::{Level, Role, Text};
use crate::render::compose::{counted, text};
use crate::trace::Step;

/// Puts one step into words, with everything as it stood then.
#[derive(Clone, Copy)]
pub(super) struct Narrator<'a> {
    pub run: &'a Recording<'a>,
    pub step: Step,
    pub sign: Sign,
}

/// Ends a sentence, and gives it a capital unless it starts with a name.
pub(super) fn sentence(mut words: Text) -> Text {
    if let Some(first) =
        words.0.first_mut().filter(|piece| piece.role == Role::Plain).and_then(|piece| piece.text.get_mut(..1))
    {
        first.make_ascii_uppercase();
    }
    text![words, "."]
}

impl Narrator<'_> {
    pub fn tell(self) -> Text {
        let solved = &self.run.solved;
        let Some(event) = self.run.log.get(self.step) else { return self.opening() };
        sentence(match event.what {
            What::Change(change) if change.old == State::Unknown => {
                let verb = if matches!(solved.level(change.new), Level::Range | Level::NotConstant) {
                    " is now "
                } else {
                    " becomes "
                };
                text![solved.name(change.cell), self.state(verb, change.new), ": ", self.reason(event, &change)]
            }
            What::Change(change) => {
                let (old, new) = (self.state(" was ", change.old), self.state(" and is now ", change.new));
                text![solved.name(change.cell), old, new, ": ", self.reason(event, &change)]
            }
            What::Enter(function) => self.entry(function, event.at),
            What::Edge { from, to, first } => {
                let effect = match first {
                    true => Some(text![", and ", solved.document.name(to), " executable"]),
                    false => solved.module.phis(to).next().map(|_| text![", so the phis there get a new input"]),
                };
                text!["the edge ", solved.edge(from, to), " becomes feasible", effect, ": ", self.branch(from)]
            }
            What::Visit(block) => {
                let insts = counted(solved.document.module.block_insts(block).count(), "instruction");
                text!["the solver takes ", solved.document.name(block), " off the worklist and visits its ", insts]
            }
            What::Revisit(inst) => {
                text![
                    "the solver visits ",
                    solved.inst(inst),
                    " again, since something that it reads has changed, and learns nothing new"
                ]
            }
            What::Clone { original, clone } => solved.cloning(original, clone),
            What::Redirect { call, clone } => solved.redirection(call, clone),
            What::Abandon(function) => solved.abandonment(function),
            What::Promote { call, variable } => solved.promotion(call, variable),
            What::FixedPoint(None) if !self.run.is_end(self.step) && solved.document.knows_clones() => {
                text![
                    "the worklists are empty, so the module is at its fixed point. Specialization now looks for calls that pass constants"
                ]
            }
            What::FixedPoint(function) => {
                let whole = function.map_or(text!["the module"], |function| text![solved.document.name(function)]);
                text![
                    "the worklists are empty, so ",
                    whole,
                    " is at its fixed point: the states are now facts, and what was not reached is dead"
                ]
            }
        })
    }

    fn opening(self) -> Text {
        let Solved { document, scope, .. } = self.run.solved;
        text![match scope {
            _ if document.functions().is_empty() => "The module defines no function, so there is nothing to solve.",
            Scope::Function =>
                "SCCP takes one function at a time. It starts out optimistic: every value is unknown, and no block is executable.",
            Scope::Module =>
                "IPSCCP follows values through calls and internal globals. It starts out optimistic: every value is unknown, and no block is executable.",
        }]
    }

    fn state(self, verb: &str, state: State) -> Text {
        text![verb, self.run.solved.state(state, self.sign)]
    }

    /// A constant operand as itself, and any other as "`%x` (`7`)", as it was before this step.
    pub fn operand(self, cell: Cell) -> Text {
        let state = (!cell.is_literal()).then(|| text![self.state(" (", self.before(cell)), ")"]);
        text![self.run.solved.name(cell), state]
    }

    fn before(self, cell: Cell) -> State {
        self.run.state(cell, self.step - 1)
    }

    pub fn entry(self, function: Global, call: Option<Inst>) -> Text {
        let Solved { document, module, scope, .. } = &self.run.solved;
        let name = || document.name(function);
        let why = match (
            call.and_then(|call| module.function_of(call)),
            tracking::can_track_arguments(&document.module, function),
        ) {
            (Some(caller), _) if document.copied_from(function).is_some() => {
                text!["it is made for a call in an executable block of ", document.name(caller)]
            }
            (Some(caller), _) => text!["an executable block of ", document.name(caller), " calls it"],
            _ if *scope == Scope::Function => text!["SCCP assumes that the function is called"],
            (_, Err(tracking::Obstacle::NotInternal)) => text!["other modules may call it"],
            _ => text!["its address is taken, so it may be called from anywhere"],
        };
        text!["the entry of ", name(), " becomes executable: ", why]
    }

    /// What decides where a block goes on.
    pub fn branch(self, from: Block) -> Text {
        let solved = &self.run.solved;
        let Some(condition) = solved.module.branch_condition(from) else {
            return match solved.module.last_inst(from).map(|last| solved.module[last].op) {
                Some(Op::Br | Op::Switch) | None => text!["the branch is unconditional"],
                Some(op) => text!["the solver takes every edge of an executable ", code(op.name())],
            };
        };
        let cell = Cell::of(condition);
        if cell.is_literal() {
            return text!["the condition is the constant ", solved.name(cell)];
        }
        let state = self.before(cell);
        let open = solved.known.lattice.varies(state).then_some(", which does not rule it out");
        text![solved.name(cell), self.state(" is ", state), open]
    }

    /// Why a cell changed.
    pub fn reason(self, event: &Event, change: &Change) -> Text {
        let rule = self.rule(event, change);
        if !change.widened {
            return rule;
        }
        text![rule, "; the range has grown too often, so widening gives up on it"]
    }

    fn rule(self, event: &Event, change: &Change) -> Text {
        let Solved { document, module, .. } = &self.run.solved;
        let [first, second] = change.inputs.map(|input| input.map(|cell| self.operand(cell)));
        let operands = || text![first.clone(), second.clone().map(|second| text![" and ", second])];
        let operation = || event.at.map(|inst| self.run.solved.operation(inst));
        let visitor = || event.at.and_then(|inst| module.function_of(inst)).map(|function| document.name(function));
        let (given_up, also) = (change.new == State::Overdefined, (change.old != State::Unknown).then_some("also "));
        match change.rule {
            Rule::Parameter if given_up => {
                text!["it is an argument, and the solver does not see all that callers pass"]
            }
            Rule::Parameter => text!["it is an argument, and its attributes promise that much"],
            Rule::Pinned => text!["it is pinned"],
            Rule::Passed => text!["a call in ", visitor(), " ", also, "passes ", first],
            Rule::ByValue => text!["a ", code("byval"), " argument points to a fresh copy"],
            Rule::Returned => text!["it ", also, "returns ", first],
            Rule::CallResult | Rule::Field => text!["it takes ", first],
            Rule::OpaqueCall if given_up => {
                text!["the solver does not look into ", event.at.map(|call| self.run.solved.callee(call))]
            }
            Rule::OpaqueCall => text!["the attributes or metadata of the call promise that much"],
            Rule::Initializer => text!["that is its initializer, and all stores to it can be seen"],
            Rule::Stored => text!["a store in ", visitor(), " writes ", first],
            Rule::LoadTracked => text!["it loads ", first],
            Rule::LoadConstant => text!["it loads constant memory at ", first],
            Rule::LoadUntracked if event.at.is_some_and(|load| module[load].flags.contains(Flags::VOLATILE)) => {
                text!["a volatile load may give anything"]
            }
            Rule::LoadUntracked if given_up => text!["it loads from memory that the solver does not track"],
            Rule::LoadUntracked => text!["the metadata of the load promises that much"],
            Rule::StackSlot if given_up => text!["it is the address of a stack slot, and here that may even be null"],
            Rule::StackSlot => text!["it is the address of a stack slot"],
            Rule::NonNullOffset => text!["it is an offset from ", first, " that cannot wrap"],
            Rule::Fold => text![operation(), " of ", operands(), " folds to that"],
            Rule::NoFold => text!["the solver does not fold ", operation(), " with ", operands()],
            Rule::Arithmetic if given_up => text!["the rule for ", operation(), " finds no bound from ", operands()],
            Rule::Arithmetic => text!["it is the ", operation(), " of ", operands()],
            Rule::Overflow => match given_up {
                true => text!["the solver cannot rule out that ", operation(), " of ", operands(), " overflows"],
                false => text![operation(), " of ", operands(), " cannot overflow"],
            },
            Rule::VScale => text!["the function's ", code("vscale_range"), ", or its lack, allows no more"],
            Rule::Compare if given_up => text!["the solver does not decide ", operation(), " for ", operands()],
            Rule::Compare => text!["that is the only outcome of ", operation(), " for ", operands()],
            Rule::SelectOne => text!["the condition ", second, " selects ", first],
            Rule::SelectEither => text!["the condition is not constant, so it covers both ", operands()],
            Rule::Phi => self.phi(change),
            Rule::WidePhi => text!["the solver does not look at a phi with more than ", MAX_PHI_OPERANDS, " inputs"],
            Rule::Predicate => self.narrowing(change, first, second),
            Rule::Unhandled => text!["the solver has no rule for this ", operation()],
            Rule::Specialized => text!["the clone was made for that constant"],
            Rule::Inherited => {
                text!["the clone is not made for this argument, so it starts as the original's has ended"]
            }
            Rule::Invalidated => {
                let call = change.inputs[0].filter(|call| call.value != change.cell.value);
                let subject = call.map_or(text!["the call"], |call| {
                    text!["it rests on ", self.run.solved.whole_name(call), ", which"]
                });
                text![
                    subject,
                    " now goes to a clone with a known result. No merge can improve a state, so it starts again"
                ]
            }
            Rule::ResolvedUndef => {
                let awaited = change.inputs[0].map_or(text!["a value"], |cell| self.run.solved.name(cell));
                text![
                    "it still waited for ",
                    awaited,
                    " when the worklists ran empty, and the solver gives up on what is left then"
                ]
            }
        }
    }

    fn phi(self, change: &Change) -> Text {
        let Solved { document, module, .. } = &self.run.solved;
        let Some((phi, block)) = change.cell.value.as_inst().and_then(|phi| Some((phi, module[phi].block?))) else {
            return Text::default();
        };
        let incoming = module.operands(phi).iter().zip(module.phi_blocks(phi));
        let feasible = incoming.filter(|&(_, &from)| self.run.is_feasible(from, block, self.step));
        let arrival = |cell: Cell| {
            let from = feasible
                .clone()
                .find(|&(&value, _)| value == cell.value)
                .map(|(_, &from)| text![" from ", document.name(from)]);
            // The edge that a copy stands for is the one that follows.
            let state = (!cell.is_literal()).then(|| text![self.state(" (", self.before(cell)), ")"]);
            let name = match self.run.solved.predicate(cell.value) {
                Some(predicate) => text![document.name(predicate.original)],
                None => self.run.solved.name(cell),
            };
            text![name, state, from]
        };
        let (live, all) = (feasible.clone().count(), module.operands(phi).len());
        let waiting = (live < all).then(|| format!(", with {live} of its {all} edges feasible so far"));
        match change.inputs.map(|input| input.map(arrival)) {
            [decisive, Some(rival)] => text!["the phi merges ", decisive, " with ", rival, waiting],
            [decisive, None] => text!["the phi takes ", decisive, waiting],
        }
    }

    fn narrowing(self, change: &Change, source: Option<Text>, bound: Option<Text>) -> Text {
        let solved = &self.run.solved;
        let Some(predicate) = solved.predicate(change.cell.value) else { return Text::default() };
        let is_comparison = predicate.condition != predicate.original && !predicate.is_non_null_bundle();
        let test = predicate.condition.as_inst().zip(bound).filter(|_| is_comparison);
        let test = test.map(|(test, bound)| text![" (", self.run.solved.operation(test), " with ", bound, ")"]);
        let effect = match change.inputs[0].map(|cell| self.before(cell)) {
            Some(state) if solved.same(state, change.new) => ", which adds nothing to ",
            _ => ", and that predicate narrows ",
        };
        text!["there ", solved.guard(predicate), test, effect, source]
    }
}

impl Solved<'_> {
    /// `add nsw`, `icmp slt`, or the intrinsic that is called.
    pub fn operation(&self, inst: Inst) -> Text {
        let module = &self.module;
        let (op, flags) = (module[inst].op, module[inst].flags);
        let detail = match op {
            Op::ICmp(predicate) => format!(" {}", predicate.name()),
            Op::FCmp(predicate) => format!(" {}", predicate.name()),
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => return self.callee(inst),
            Op::ExtractValue(_) => {
                match module.operands(inst)[0].as_inst().filter(|&call| module.called_function(call).is_some()) {
                    Some(call) => return self.callee(call),
                    None => String::new(),
                }
            }
            Op::Binary(_) | Op::Cast(_) => {
                let words = [(Flags::NUW, " nuw"), (Flags::NSW, " nsw")].into_iter();
                words.filter(|&(flag, _)| flags.contains(flag)).map(|(_, word)| word).collect()
            }
            _ => String::new(),
        };
        text![code(format!("{}{detail}", op.name()))]
    }

    fn callee(&self, call: Inst) -> Text {
        let Solved { document, module, .. } = self;
        match module.callee(call) {
            Some(callee) if callee.as_global().is_some() => text![document.name(callee)],
            Some(callee) if callee.is_constant() => text!["inline assembly or a computed callee"],
            _ => text!["an indirect call"],
        }
    }

    /// Whether two states say the same, however they came about.
    pub fn same(&self, a: State, b: State) -> bool {
        match (a, b) {
            (State::Range { id: a, .. }, State::Range { id: b, .. }) => a == b,
            _ => a == b,
        }
    }
}
