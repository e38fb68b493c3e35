//! The sentence for a remedy.

use super::Teller;
use crate::document::names::code;
use crate::explain::edit::{Edit, Guess};
use crate::explain::facts::Node;
use crate::explain::outcome::Known;
use crate::explain::remedy::Remedy;
use crate::ir::{Flags, Op, Value};
use crate::protocol::Text;
use crate::render::compose::{listed, text};
use crate::views::sccp::sentences::sentence;
use crate::views::sccp::solved::integer;

impl Teller<'_> {
    pub fn remedy(&self, remedy: &Remedy, subject: Node) -> Text {
        let name = match subject {
            Node::Cell(cell) => self.solved.name(cell),
            Node::Edge(from, to) => text!["the edge ", self.solved.edge(from, to)],
            Node::Block(block) => text![self.solved.document.name(block)],
            Node::Untracked(global) if self.solved.document.is_defined(global) => {
                text!["the result of ", self.solved.document.name(global)]
            }
            Node::Untracked(global) => text!["the content of ", self.solved.document.name(global)],
        };
        let state = match &remedy.outcome.known {
            Known::Range(range) => self.range(range),
            Known::Constant(constant) => text![code(constant)],
            Known::NotConstant(constant) => text!["not ", code(constant)],
            Known::Unreached if matches!(subject, Node::Edge(..)) => text!["never taken"],
            Known::Unreached | Known::NoValue | Known::Overdefined | Known::Reached => text![&remedy.outcome.text],
        };
        let first_address = remedy.edits.iter().position(|edit| matches!(edit, Edit::Suppose(_, Guess::Address)));
        let edits = remedy.edits.iter().enumerate().map(|(index, edit)| self.edit(edit, Some(index) == first_address));
        let edits = listed(edits, usize::MAX);
        self.demangled(sentence(match remedy.is_what_if() {
            true => text!["if ", edits, ", ", name, " would be ", state],
            false if remedy.outcome.is_settled() => text![edits, ": ", name, " becomes ", state],
            false => text![edits, ": ", name, " is then ", state],
        }))
    }

    /// A value's name, with its function if that is not the subject's.
    fn local(&self, value: impl Into<Value>) -> Text {
        let (document, value) = (self.solved.document, value.into());
        let owner = self.facts.module.function_of(value).filter(|&function| Some(function) != self.home);
        text![document.name(value), owner.map(|function| text![" of ", document.name(function)])]
    }

    /// Only the user can tell whether an edit is right for the program, so each names what it takes for granted.
    fn edit(&self, edit: &Edit, is_first_address: bool) -> Text {
        let (document, module) = (self.solved.document, self.facts.module);
        let is_load = |value: Value| value.as_inst().is_some_and(|inst| matches!(module[inst].op, Op::Load(_)));
        let promise = |value, word: &str| code(format!("{}{word}", if is_load(value) { "!" } else { "" }));
        match *edit {
            Edit::Internal(global) => {
                text!["make ", document.name(global), " ", code("internal"), " (if no other module needs it)"]
            }
            Edit::Constant(global) => {
                text!["make ", document.name(global), " ", code("constant"), " (if no other module writes to it)"]
            }
            Edit::Promote(slot) => text!["promote ", self.local(slot), " and its like with ", code("mem2reg")],
            Edit::Flag(inst, flags) => {
                let (flag, proviso) = match module[inst].op {
                    Op::Gep { .. } => ("inbounds", "it stays in its object"),
                    Op::Cast(_) => ("nuw", "it drops only zeros"),
                    _ if flags == Flags::NSW => ("nsw", "it never wraps as signed"),
                    _ => ("nuw", "it never wraps as unsigned"),
                };
                text!["put ", code(flag), " on ", self.local(inst), " (if ", proviso, ")"]
            }
            Edit::Range(value, ref range) => {
                let proviso = text![" (if it is always ", self.range(range), ")"];
                text!["put a ", promise(value, "range"), " on ", self.local(value), proviso]
            }
            Edit::NonNull(value) => {
                text!["put ", promise(value, "nonnull"), " on ", self.local(value), " (if it is never null)"]
            }
            Edit::Assume(inst, ref range) => {
                let proviso = text![" (if it is always ", self.range(range), ")"];
                text!["bound ", self.local(inst), " with an ", code("llvm.assume"), proviso]
            }
            Edit::Suppose(value, ref guess) => {
                let guess = match guess {
                    Guess::Int(int) => text![code(integer(int, self.sign))],
                    Guess::Float(number) => text![code(format!("{number}.0"))],
                    Guess::Null => text![code("null")],
                    Guess::Address if is_first_address => text!["the address of a global"],
                    Guess::Address => text!["that same address"],
                };
                text![self.local(value), " were ", guess]
            }
        }
    }
}
