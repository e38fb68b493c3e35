//! What the user should know before trusting a result.

use super::solved::Solved;
use crate::document::Report;
use crate::document::names::code;
use crate::ir::Global;
use crate::ir::attributes::AttrKind;
use crate::passes::mem2reg;
use crate::passes::sccp::Scope;
use crate::protocol::{Action, Export, Notice, Severity};
use crate::render::compose::{counted, text};
use crate::render::notices::{as_warning, notice};
use crate::text::Affects;

impl Solved<'_> {
    /// `only` is the one function that is shown, if not all are.
    pub fn notices(&self, only: Option<Global>) -> Vec<Notice> {
        let doubts = self.known.warnings(&self.module).map(|warning| notice(self.document, &warning));
        self.unoptimized(only).into_iter().chain(doubts).collect()
    }

    /// A result, with the same for the command line.
    pub fn report<T>(&self, value: T, only: Option<Global>) -> Report<T> {
        let document = self.document;
        let mut report = document.report(value, Affects::LATTICE, self.known.warnings(&self.module));
        report.warnings.extend(self.unoptimized(only).map(|notice| as_warning(document, &notice)));
        report
    }

    /// Says so if the input looks like the output of `-O0`, in which there is next to nothing to find.
    fn unoptimized(&self, only: Option<Global>) -> Option<Notice> {
        let Solved { document, scope, .. } = *self;
        let functions = only.as_ref().map_or(document.functions(), std::slice::from_ref);
        let skipped: Vec<Global> = functions
            .iter()
            .copied()
            .filter(|&function| document.module.has_fn_attr(function, AttrKind::OptNone))
            .collect();
        let slotted =
            functions.iter().copied().find(|&function| mem2reg::count_promotable(&document.module, function) > 0);
        let first = skipped.first().copied().or(slotted)?;
        let slots = slotted.map(|function| {
            text![
                "This looks like unoptimized code: ",
                document.name(function),
                " keeps variables in stack slots, and the solver does not follow values through memory. "
            ]
        });
        let optnone = (!skipped.is_empty()).then(|| {
            let (others, pass) = (skipped.len() - 1, if scope == Scope::Function { "sccp" } else { "mem2reg" });
            let others = (others > 0).then(|| format!(" and {}", counted(others, "other function")));
            text!["LLVM's ", code(pass), " pass would skip ", document.name(first), others, " because of optnone. "]
        });
        let sentence = text![slots, optnone, code("irscope opt -passes=mem2reg"), " prepares such input."];
        let label = if skipped.is_empty() { "Promote the slots" } else { "Drop optnone and promote the slots" };
        Some(
            Notice::new(Severity::Note, sentence)
                .at(document.extent(document.span(first)))
                .offer(label, Action::Open(Export::Promoted)),
        )
    }
}
