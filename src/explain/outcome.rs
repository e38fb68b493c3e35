//! Final states in forms that outlive their solve: as the lattice table writes them, and for comparing two solves.

use super::evaluate::size;
use super::facts::Node;
use crate::ir::Module;
use crate::num::Range;
use crate::passes::sccp::{Cell, Solution, State};
use crate::text::print::Printer;

/// A state as the lattice table has it: `range i32 [0, 10)`, `constant ptr null`.
pub fn state_text(printer: &mut Printer, solution: &Solution, state: State) -> String {
    let mut typed = |word: &str, constant| {
        printer.typed_operand(constant);
        format!("{word} {}", printer.take())
    };
    match (state, solution.lattice.range(state)) {
        (State::Range { or_undef, .. }, Some(range)) => {
            let [lower, upper] = [range.lower(), range.upper()].map(|bound| {
                printer.signed(bound);
                printer.take()
            });
            format!("range i{} [{lower}, {upper}){}", range.width(), if or_undef { " or undef" } else { "" })
        }
        (State::Constant(constant), _) => typed("constant", constant),
        (State::NotConstant(constant), _) => typed("notconstant", constant),
        (State::Unknown, _) => "unknown".to_owned(),
        (State::Undef, _) => "undef".to_owned(),
        _ => "overdefined".to_owned(),
    }
}

/// The same for a node's final state. That of a struct has all its fields, as `{A; B}`.
pub fn node_text(printer: &mut Printer, module: &Module, solution: &Solution, node: Node) -> String {
    let word = |holds, yes: &str, no: &str| if holds { yes } else { no }.to_owned();
    match node {
        Node::Cell(cell) if module.types.is_struct(cell.whole_type(module)) => {
            let fields = cell.fields(module).map(|field| state_text(printer, solution, solution.state(field)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join("; "))
        }
        Node::Cell(cell) => state_text(printer, solution, solution.state(cell)),
        Node::Block(block) => word(solution.is_executable(block), "executable", "dead"),
        Node::Edge(from, to) => word(solution.is_feasible(from, to), "feasible", "infeasible"),
        Node::Untracked(global) if solution.tracks(global) => {
            node_text(printer, module, solution, Node::Cell(Cell::contents(global)))
        }
        Node::Untracked(_) => "overdefined".to_owned(),
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// From [`node_text`].
    pub text: String,
    pub known: Known,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Known {
    /// Unknown or undef.
    NoValue,
    /// The constant, without its type.
    Constant(String),
    NotConstant(String),
    Range(Range),
    Overdefined,
    Reached,
    Unreached,
}

impl Outcome {
    pub fn of(module: &Module, solution: &Solution, node: Node) -> Outcome {
        let mut printer = Printer::new(module);
        let text = node_text(&mut printer, module, solution, node);
        let mut printed = |constant| {
            printer.operand(constant);
            printer.take()
        };
        let mut of_cell = |cell| match solution.state(cell) {
            State::Unknown | State::Undef => Known::NoValue,
            State::Constant(constant) => Known::Constant(printed(constant)),
            State::NotConstant(constant) => Known::NotConstant(printed(constant)),
            state => solution.lattice.range(state).cloned().map_or(Known::Overdefined, Known::Range),
        };
        let reached = |is_reached| if is_reached { Known::Reached } else { Known::Unreached };
        let known = match node {
            Node::Cell(cell) => of_cell(cell),
            Node::Untracked(global) if solution.tracks(global) => of_cell(Cell::contents(global)),
            Node::Untracked(_) => Known::Overdefined,
            Node::Block(block) => reached(solution.is_executable(block)),
            Node::Edge(from, to) => reached(solution.is_feasible(from, to)),
        };
        Outcome { text, known }
    }

    /// Whether nothing more could be known.
    pub fn is_settled(&self) -> bool {
        match &self.known {
            Known::NoValue | Known::Constant(_) | Known::Unreached => true,
            Known::Range(range) => range.single_element().is_some(),
            Known::NotConstant(_) | Known::Overdefined | Known::Reached => false,
        }
    }

    /// Whether it says more than `before`. A value that is gone, or has become undefined, does not.
    pub fn improves_on(&self, before: &Outcome) -> bool {
        match (&before.known, &self.known) {
            (_, Known::NoValue | Known::Overdefined | Known::Reached) => false,
            (Known::Range(old), Known::Range(new)) => size(new).ult(&size(old)),
            (Known::Overdefined, _) | (Known::Reached, Known::Unreached) => true,
            _ => !before.is_settled() && self.is_settled(),
        }
    }
}
