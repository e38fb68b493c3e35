//! One cause: why a node ends in its state, and which of its inputs are to blame.
//!
//! Blame depends on the question. Who asks why a value is not constant wants the inputs that are not; who asks why it
//! is known wants those that say something.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Root;
use super::facts::{Facts, Node};
use super::inputs::{Input, Role, Site};
use super::loss::Loss;
use crate::ir::{Flags, Inst, Op};
use crate::num::Range;
use crate::passes::sccp::{Cell, Rule, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    WhyVaries,
    WhyKnown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A rule gave the state.
    Rule(Rule),
    /// Widening gave up on the cell when it had this range.
    Widened(State),
    /// This call passes more than the state allows. LLVM does not visit a call again when that very visit, the first,
    /// changes one of its operands, as a function's call of itself can.
    Stale(Inst),
    /// The operands have values, but the operation has no defined result for them.
    Undefined,
    /// It had no value when the worklists ran empty, and so was made overdefined.
    Resolved,
    /// No value ever reached it.
    Unknown,
    /// Its block is dead.
    NeverRuns,
    /// An executable block or a feasible edge.
    Reached,
    Unreached,
    Untracked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blame {
    /// It is quoted, and needs no explanation here.
    None,
    /// It matters, but another input matters more.
    Side,
    Main,
}

#[derive(Clone, Debug)]
pub struct Cause {
    pub node: Node,
    pub question: Question,
    pub kind: Kind,
    pub inputs: SmallVec<[(Input, Blame); 2]>,
    // A merge may have as many inputs as it has effects, so no search may go through them all.
    /// The indices of the inputs that have the main blame. In a long list, each node stands once.
    main: SmallVec<[u32; 4]>,
    root: OnceCell<Root>,
    pub(super) loss: OnceCell<Option<Box<Loss>>>,
}

impl Cause {
    pub fn blamed(&self, least: Blame) -> impl Iterator<Item = Input> + '_ {
        self.inputs.iter().filter(move |&&(_, blame)| blame >= least).map(|&(input, _)| input)
    }

    pub fn main_inputs(&self) -> impl Iterator<Item = Input> + '_ {
        (0..).map_while(|number| self.main_input(number))
    }

    pub fn main_input(&self, number: usize) -> Option<Input> {
        Some(self.inputs[*self.main.get(number)? as usize].0)
    }

    /// Whether no input has the main blame.
    pub fn is_root(&self) -> bool {
        self.main.is_empty()
    }

    /// The cells whose values flow into the result.
    pub fn values(&self) -> impl Iterator<Item = Cell> + '_ {
        self.inputs.iter().filter_map(|(input, _)| input.value())
    }

    pub fn is_merge(&self) -> bool {
        self.inputs.iter().any(|(input, _)| matches!(input.role, Role::Merged(_)))
    }
}

impl Facts<'_> {
    /// What someone who asks about a node means.
    pub fn question(&self, node: Node) -> Question {
        let varies = match node {
            Node::Cell(cell) => self.varies(cell),
            Node::Block(block) => self.solution.is_executable(block),
            Node::Edge(from, to) => self.solution.is_feasible(from, to),
            Node::Untracked(_) => true,
        };
        if varies { Question::WhyVaries } else { Question::WhyKnown }
    }

    /// The question that a cause passes on to an input. A range that helps to decide something is asked why it is
    /// known, though it varies.
    pub fn question_for(&self, cause: &Cause, input: Input) -> Question {
        let rules_out = matches!(cause.kind, Kind::Unreached | Kind::Undefined);
        let helps = rules_out || cause.question == Question::WhyKnown && input.value().is_some();
        if helps { Question::WhyKnown } else { self.question(input.node) }
    }

    pub fn cause(&self, node: Node, question: Question) -> Rc<Cause> {
        let mut known = self.causes.borrow_mut();
        known.entry((node, question)).or_insert_with(|| Rc::new(self.find_cause(node, question))).clone()
    }

    fn find_cause(&self, node: Node, question: Question) -> Cause {
        let inputs = self.inputs(node);
        let kind = match node {
            Node::Cell(cell) => self.kind(cell, &inputs),
            Node::Untracked(_) => Kind::Untracked,
            _ if self.question(node) == Question::WhyVaries => Kind::Reached,
            _ => Kind::Unreached,
        };
        let blames = match (node.cell(), kind, question) {
            (None, ..) | (_, Kind::NeverRuns, _) => each(&inputs, |_| Blame::Main),
            (_, Kind::Stale(call), _) => each(&inputs, |input| side_if(input.role == Role::Merged(Site::Inst(call)))),
            (_, Kind::Undefined, _) => each(&inputs, |input| side_if(self.says_something(input))),
            (Some(cell), Kind::Resolved | Kind::Unknown, _) => self.blame_for_no_value(cell, &inputs),
            (Some(cell), _, _) if self.has_no_value(cell) => self.blame_for_no_value(cell, &inputs),
            (Some(cell), _, Question::WhyVaries) => self.blame_for_varying(cell, kind, &inputs),
            (Some(cell), _, Question::WhyKnown) => self.blame_for_knowing(cell, kind, &inputs),
        };
        let (mut weighed, mut main) = (SmallVec::with_capacity(inputs.len()), SmallVec::new());
        for (index, (&input, &blame)) in (0..).zip(inputs.iter().zip(&blames)) {
            // A constant operand is its own explanation.
            let blame = if input.node.cell().is_some_and(Cell::is_literal) { Blame::None } else { blame };
            weighed.push((input, blame));
            if blame == Blame::Main {
                main.push(index);
            }
        }
        if main.spilled() {
            let mut seen = FxHashSet::with_capacity_and_hasher(main.len(), Default::default());
            main.retain(|&mut index: &mut u32| seen.insert(inputs[index as usize].node));
        }
        Cause { node, question, kind, inputs: weighed, main, root: OnceCell::new(), loss: OnceCell::new() }
    }

    fn kind(&self, cell: Cell, inputs: &[Input]) -> Kind {
        if self.never_runs(cell) {
            return Kind::NeverRuns;
        }
        if let Some(last) = self.provenance.before_widening(cell) {
            return Kind::Widened(last);
        }
        match self.rule(cell) {
            None | Some(Rule::Invalidated) => Kind::Unknown,
            Some(Rule::ResolvedUndef) => {
                let all_have_values = inputs.iter().filter_map(Input::value).all(|input| !self.has_no_value(input));
                let result = cell.value.as_inst().and_then(|inst| self.operate(inst, &|it| self.range(Cell::of(it))));
                let is_undefined = all_have_values && result.is_some_and(|range| range.is_empty());
                if is_undefined { Kind::Undefined } else { Kind::Resolved }
            }
            Some(Rule::Passed) => self.stale_call(cell, inputs).map_or(Kind::Rule(Rule::Passed), Kind::Stale),
            Some(rule) => Kind::Rule(rule),
        }
    }

    fn stale_call(&self, arg: Cell, inputs: &[Input]) -> Option<Inst> {
        inputs.iter().find_map(|input| {
            let (Role::Merged(Site::Inst(call)), Some(passed)) = (input.role, input.value()) else { return None };
            let last = self.provenance.last_change(passed).filter(|_| passed.value.as_arg().is_some())?;
            (last.at == Some(call) && !self.covers(arg, passed) && !self.has_promise(arg)).then_some(call)
        })
    }

    /// Whether an argument's own attributes narrow what is passed.
    pub fn has_promise(&self, cell: Cell) -> bool {
        cell.value.as_arg().is_some_and(|arg| crate::passes::sccp::has_promise(self.module, arg))
    }

    fn says_something(&self, input: Input) -> bool {
        input.node.cell().is_some_and(|cell| !self.is_overdefined(cell))
    }

    fn blame_for_no_value(&self, cell: Cell, inputs: &[Input]) -> Blames {
        let is_load = cell.value.as_inst().is_some_and(|inst| matches!(self.module[inst].op, Op::Load(_)));
        each(inputs, |input| match input.node.cell() {
            Some(other) if self.has_no_value(other) => Blame::Main,
            Some(other) if !other.is_literal() && self.rule(other) == Some(Rule::ResolvedUndef) => Blame::Main,
            Some(_) => side_if(is_load || self.predicate(cell.value).is_some()),
            None => Blame::Side,
        })
    }

    fn blame_for_varying(&self, cell: Cell, kind: Kind, inputs: &[Input]) -> Blames {
        // Memory is to blame for a load, unless only its place in a constant is not known.
        if let (Kind::Rule(Rule::LoadUntracked), Some(load)) = (kind, cell.value.as_inst())
            && (self.constant_table(load).is_none() || self.module[load].flags.contains(Flags::VOLATILE))
        {
            return each(inputs, |_| Blame::None);
        }
        let values = || inputs.iter().filter(|input| input.role != Role::Bound).filter_map(Input::value);
        // An overdefined input outweighs a range, unless it is overdefined only on account of this very cell.
        let has_range = values().any(|value| self.varies(value) && !self.is_overdefined(value));
        let mut overdefined = values().filter(|&value| self.is_overdefined(value));
        let any_overdefined = has_range && overdefined.any(|value| !self.feeds_back(value, cell));
        let any_varies = values().any(|value| self.varies(value));
        let is_widened = matches!(kind, Kind::Widened(_));
        each(inputs, |input| match (input.role, input.node.cell().filter(|&other| self.varies(other))) {
            (_, None) => Blame::None,
            (Role::Condition(at), _) if !any_varies && self.module[at].op == Op::Select => Blame::Main,
            (Role::Condition(_) | Role::Bound, _) => Blame::Side,
            // Widening is not to blame if the cell would have become overdefined anyway.
            (_, Some(other)) if is_widened && (!self.is_overdefined(other) || self.feeds_back(other, cell)) => {
                Blame::Side
            }
            (_, Some(other)) if any_overdefined && !self.is_overdefined(other) => Blame::Side,
            _ => Blame::Main,
        })
    }

    fn blame_for_knowing(&self, cell: Cell, kind: Kind, inputs: &[Input]) -> Blames {
        if kind == Kind::Rule(Rule::LoadUntracked) {
            return each(inputs, |_| Blame::None);
        }
        let by_guard = self.follows_from_guard(cell);
        let only_literals = inputs.iter().filter_map(Input::value).all(Cell::is_literal);
        each(inputs, |input| match input.role {
            Role::LeftOut(site) if self.would_add_nothing(cell, site) => Blame::None,
            Role::LeftOut(_) if only_literals => Blame::Main,
            Role::LeftOut(_) => Blame::Side,
            _ if !self.says_something(input) => Blame::None,
            Role::Source if by_guard => Blame::None,
            Role::Bound if !by_guard => Blame::Side,
            Role::Condition(_) if kind != Kind::Rule(Rule::SelectOne) => Blame::None,
            Role::Condition(_) if !only_literals => Blame::Side,
            _ => Blame::Main,
        })
    }

    /// Whether a copy's guard gives its state whatever its source is.
    fn follows_from_guard(&self, copy: Cell) -> bool {
        let Some(predicate) = self.predicate(copy.value) else { return false };
        let allowed = self
            .bound(predicate)
            .and_then(|(relation, bound)| Some(Range::allowed_icmp_region(relation?, &self.range(Cell::of(bound))?)));
        allowed.is_none_or(|allowed| Some(allowed) == self.range(copy))
    }

    /// Whether a site that never runs brings a constant that the state allows already.
    fn would_add_nothing(&self, cell: Cell, site: Site) -> bool {
        let module = self.module;
        let brought = match (site, cell.value.as_inst(), cell.value.as_arg()) {
            (Site::Edge(from), Some(phi), _) => {
                module.phi_blocks(phi).iter().position(|&block| block == from).map(|at| module.operands(phi)[at])
            }
            (Site::Inst(call), _, Some(arg)) => Some(module.call_args(call)[module[arg].position as usize]),
            (Site::Inst(inst), ..) => module.operands(inst).first().copied(),
            _ => None,
        };
        brought.is_some_and(|value| value.is_constant() && self.covers(cell, Cell::of(value)))
    }

    /// What a chain that ends at this cause ends at.
    pub fn root(&self, cause: &Cause) -> Root {
        *cause.root.get_or_init(|| self.find_root(cause))
    }

    fn find_root(&self, cause: &Cause) -> Root {
        let reads_undef =
            cause.inputs.iter().filter_map(|(input, _)| input.node.cell()).any(|it| self.has_no_value(it));
        let is_known = cause.question == Question::WhyKnown;
        let rule = match (cause.kind, cause.node) {
            (Kind::Rule(rule), _) => rule,
            (Kind::Widened(_), _) => return Root::Widening,
            (Kind::Stale(_), _) => return Root::Order,
            (Kind::Unknown, Node::Cell(cell)) if cell.contents => return Root::Unreachable,
            (Kind::Undefined | Kind::Resolved | Kind::Unknown, _) => return Root::Undef,
            (Kind::Untracked, Node::Untracked(global)) if self.module[global].as_variable().is_some() => {
                return Root::Memory;
            }
            (Kind::Untracked, _) => return Root::Callee,
            (Kind::Reached | Kind::Unreached, Node::Edge(..)) if reads_undef => return Root::Undef,
            (Kind::Reached | Kind::Unreached, Node::Edge(..)) => return Root::Constant,
            (Kind::Reached, _) => return Root::Entry,
            (Kind::Unreached | Kind::NeverRuns, _) => return Root::Unreachable,
        };
        match rule {
            Rule::Pinned => Root::Pin,
            Rule::StackSlot | Rule::ByValue => Root::Address,
            Rule::VScale | Rule::Predicate => Root::Bound,
            Rule::Parameter | Rule::OpaqueCall | Rule::LoadUntracked if is_known => Root::Bound,
            Rule::Parameter => Root::Argument,
            Rule::OpaqueCall if cause.node.inst().is_some_and(|call| self.calls_intrinsic(call)) => Root::NoRule,
            Rule::OpaqueCall => Root::Callee,
            Rule::LoadUntracked => Root::Memory,
            _ if reads_undef => Root::Undef,
            _ if !is_known && cause.is_merge() => Root::DifferentConstants,
            _ if !is_known => Root::NoRule,
            _ if cause.values().any(|value| self.is_overdefined(value)) => Root::Bound,
            _ => Root::Constant,
        }
    }
}

/// One for each input.
type Blames = SmallVec<[Blame; 16]>;

fn each(inputs: &[Input], blame: impl Fn(Input) -> Blame) -> Blames {
    inputs.iter().copied().map(blame).collect()
}

fn side_if(matters: bool) -> Blame {
    if matters { Blame::Side } else { Blame::None }
}
