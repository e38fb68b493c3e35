//! The kinds of root that a chain of causes ends at, and what would change each.

use serde::Serialize;

use super::causes::{Link, Question};
use super::recording::Recording;
use super::solved::Solved;
use crate::document::names::code;
use crate::ir::{Global, Inst, Keyword, Op, Value};
use crate::passes::sccp::tracking::{self, Obstacle};
use crate::passes::sccp::{Change, MAX_EXTENSIONS, Rule, Scope, What};
use crate::protocol::Text;
use crate::render::compose::{line_link, text};

/// How far a constant that holds an address is followed, in search of a line.
const MAX_WRAPPERS: usize = 16;

/// What a chain of causes ends at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Root {
    /// An argument of a function that others can call.
    Argument,
    /// A load from memory that is not tracked.
    Memory,
    /// A call of an unknown callee.
    Callee,
    /// Different constants meet at a phi, an argument, a result or a global.
    DifferentConstants,
    /// A range has grown too often.
    Widening,
    /// An undef had to be resolved.
    Undef,
    /// Something for which LLVM's solver has no rule.
    NoRule,
    /// An address that only exists when the program runs.
    Address,
    /// Constants in the program.
    Constant,
    /// A branch, an attribute or an operation that bounds a value, whatever went in.
    Bound,
    /// A pin.
    Pin,
    /// A function that may be called.
    Entry,
    /// Code that nothing leads to.
    Unreachable,
    /// Something that the trace leaves out.
    Untraced,
}

impl Root {
    /// The root in plain words.
    pub fn describe(self) -> &'static str {
        match self {
            Root::Argument => "an argument of a function that others can call",
            Root::Memory => "a load from memory that is not tracked",
            Root::Callee => "an unknown callee",
            Root::DifferentConstants => "different constants meet",
            Root::Widening => "the widening limit",
            Root::Undef => "an undef that had to be resolved",
            Root::NoRule => "an instruction that the solver has no rule for",
            Root::Address => "an address that only exists at run time",
            Root::Constant => "constants in the program",
            Root::Bound => "a bound that holds for any input",
            Root::Pin => "a pin",
            Root::Entry => "a function that may be called",
            Root::Unreachable => "code that nothing leads to",
            Root::Untraced => "a step that this trace leaves out",
        }
    }
}

impl Recording<'_> {
    /// What the last link of a chain is, and what would change it.
    pub fn root(&self, link: Link) -> (Root, Option<Text>) {
        let solved = &self.solved;
        match link {
            Link::Event(step, question) => match self.log.get(step).map(|event| event.what) {
                Some(What::Change(change)) => solved.root_of_change(&change, question),
                Some(What::Enter(_)) if self.log.get(step).is_some_and(|event| event.at.is_none()) => {
                    (Root::Entry, None)
                }
                _ => (Root::Untraced, None),
            },
            Link::NeverComputed(_) | Link::DeadBlock(_) => (Root::Unreachable, None),
            Link::InfeasibleEdge(..) => (Root::Constant, None),
            Link::StillUnknown(cell) if cell.contents => (Root::Unreachable, None),
            Link::StillUnknown(_) => (Root::Undef, None),
            Link::Untraced(_) if self.only.is_some() => {
                (Root::Untraced, Some(text!["Trace all functions to follow it further."]))
            }
            Link::Untraced(_) => (Root::Untraced, Some(text!["Trace one function to see it."])),
            Link::Untracked(value) => match value.as_global() {
                Some(global) if solved.module[global].as_function().is_some() => {
                    (Root::Callee, solved.about_callee(global))
                }
                global => (Root::Memory, global.and_then(|global| solved.about_variable(global))),
            },
        }
    }
}

impl Solved<'_> {
    fn root_of_change(&self, change: &Change, question: Question) -> (Root, Option<Text>) {
        let (value, lattice) = (change.cell.value, &self.known.lattice);
        let merges = [Rule::Phi, Rule::Passed, Rule::Returned, Rule::Stored, Rule::SelectEither, Rule::CallResult];
        let reads_undef = change.inputs.iter().flatten().any(|cell| self.module.is_undef(cell.value));
        let all_constant = change.inputs.iter().flatten().all(|cell| cell.is_literal());
        match change.rule {
            _ if change.widened => (Root::Widening, Some(widening_advice(change.rule))),
            Rule::Pinned => (Root::Pin, None),
            Rule::ResolvedUndef => (Root::Undef, Some(text!["Give the operand a value on every path."])),
            Rule::StackSlot | Rule::ByValue => (Root::Address, None),
            Rule::Parameter | Rule::OpaqueCall | Rule::LoadUntracked if question == Question::WhyKnown => {
                (Root::Bound, None)
            }
            Rule::Parameter => (Root::Argument, self.about_argument(value)),
            Rule::OpaqueCall => (Root::Callee, value.as_inst().and_then(|call| self.about_call(call))),
            Rule::LoadUntracked => (Root::Memory, value.as_inst().and_then(|load| self.about_load(load))),
            Rule::Unhandled | Rule::WidePhi | Rule::NoFold => (Root::NoRule, None),
            Rule::VScale | Rule::Predicate => (Root::Bound, None),
            _ if reads_undef => (Root::Undef, None),
            rule if lattice.varies(change.new) && merges.contains(&rule) => {
                let advice = (rule == Rule::Passed)
                    .then(|| text!["Pin the argument to see what a copy of the function for one caller would gain."]);
                (Root::DifferentConstants, advice)
            }
            _ if question == Question::WhyVaries => (Root::NoRule, None),
            _ if all_constant => (Root::Constant, None),
            _ => (Root::Bound, None),
        }
    }

    fn about_argument(&self, arg: Value) -> Option<Text> {
        let function = self.module.function_of(arg)?;
        let name = self.document.name(function);
        let cause = match tracking::can_track_arguments(&self.document.module, function) {
            Ok(()) => text!["SCCP sees one function at a time. IPSCCP would follow the calls of ", name],
            Err(Obstacle::Escapes(user)) => {
                text![
                    "The address of ",
                    name,
                    " is taken",
                    self.on_line(user),
                    ". With direct calls only, IPSCCP would follow them"
                ]
            }
            Err(_) => text![
                name,
                " is not ",
                code("internal"),
                " (",
                code("static"),
                " in C). If it were, IPSCCP would follow its calls"
            ],
        };
        Some(text![cause, ". Or pin ", self.document.name(arg), " to see what a known value would do."])
    }

    fn about_call(&self, call: Inst) -> Option<Text> {
        match (self.module.called_function(call), self.module.callee(call)?.as_global()) {
            (Some(callee), _) => self.about_callee(callee),
            (_, Some(global)) => {
                Some(text![self.document.name(global), " is an alias, or has another type than the call."])
            }
            _ => Some(text!["Only direct calls are followed, even where the callee turns out to be constant."]),
        }
    }

    fn about_callee(&self, callee: Global) -> Option<Text> {
        let name = self.document.name(callee);
        Some(match tracking::can_track_returns(&self.module, callee) {
            Ok(()) => text!["SCCP sees one function at a time. IPSCCP would follow the result of ", name, "."],
            Err(Obstacle::Declaration) if self.module.global_name(callee).starts_with(b"llvm.") => return None,
            Err(Obstacle::Declaration) => {
                text![
                    name,
                    " is only declared. Its body in this module, or a ",
                    code("range"),
                    " on its result, would tell more."
                ]
            }
            Err(Obstacle::Attribute(kind)) => text![name, " is ", code(kind.name()), ", so its body is not trusted."],
            Err(_) => {
                let linkage = code(self.module[callee].symbol.linkage.name());
                text![
                    name,
                    " is ",
                    linkage,
                    " and may be replaced when linking. An ",
                    code("internal"),
                    " function would be followed."
                ]
            }
        })
    }

    fn about_load(&self, load: Inst) -> Option<Text> {
        let pointer = self.entity(self.module.operands(load)[0]).value()?;
        if let Some(global) = pointer.as_global().filter(|&global| self.module[global].as_variable().is_some()) {
            return self.about_variable(global);
        }
        Some(match pointer.as_inst().map(|inst| self.module[inst].op) {
            Some(Op::Alloca { .. }) => {
                text![
                    self.document.name(pointer),
                    " is a stack slot. Promote it to a register first, as ",
                    code("mem2reg"),
                    " does."
                ]
            }
            _ => text![
                "Only constant globals, and internal scalar globals that are just loaded and stored, are followed."
            ],
        })
    }

    fn about_variable(&self, global: Global) -> Option<Text> {
        let name = self.document.name(global);
        Some(match tracking::can_track_global(&self.module, global) {
            Ok(()) if self.scope == Scope::Function => text!["SCCP tracks no globals. IPSCCP would track ", name, "."],
            Err(Obstacle::NotInternal) => {
                text![name, " is not ", code("internal"), ", so other modules may write to it."]
            }
            Err(Obstacle::Escapes(user)) => {
                text![name, " is used", self.on_line(user), " other than by a plain load or store of the whole value."]
            }
            Err(Obstacle::Aggregate) => text![name, " is a struct or an array, and only scalars are tracked."],
            Err(Obstacle::Declaration) => text![name, " is defined in another module."],
            Err(Obstacle::ExternallyInitialized) => text![name, " is ", code("externally_initialized"), "."],
            Err(Obstacle::ReadOnly) => {
                text![name, " is constant: a load from it folds if its address is known and its initializer final."]
            }
            _ => return None,
        })
    }

    /// " on line 12": the line of a user, or of what uses the constant that it is.
    fn on_line(&self, user: Value) -> Option<Text> {
        let mut wrappers = std::iter::successors(Some(user), |&user| self.module.users(user).next()).take(MAX_WRAPPERS);
        let line = self.document.line(self.entity(wrappers.find(|user| user.as_const().is_none())?))?;
        Some(text![" on ", line_link(line)])
    }
}

fn widening_advice(rule: Rule) -> Text {
    let limit = match rule {
        Rule::Phi => text!["The range of a phi may grow only about once for each feasible edge"],
        _ => text!["Such a range may grow only ", u32::from(MAX_EXTENSIONS), " times"],
    };
    text![
        limit,
        ", so that the solver never counts through a loop. A test of the value still bounds it behind the branch."
    ]
}
