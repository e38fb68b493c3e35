//! Function specialization in the IPSCCP view: the document that a run needs, and what a selected call offers.

use std::borrow::Cow;

use super::SccpView;
use super::solved::Solved;
use crate::document::{Document, Entity};
use crate::ir::{Diagnostic, Fix, Inst, Module, Span, Value};
use crate::num::Sign;
use crate::passes::sccp::specialize::{FunctionObstacle, Verdict};
use crate::passes::sccp::{Request, Solution};
use crate::protocol::*;
use crate::render::analysis::At;
use crate::render::compose::{counted, text};
use crate::trace::Silent;

pub(super) const CLONES: PanelId = 20;
const VERDICT: PanelId = 21;

/// The document on which to run `options`: one that knows their clones, if they specialize.
pub(crate) fn document_for<'d>(document: &'d Document, options: &Options) -> Result<Cow<'d, Document>, Diagnostic> {
    let specializes = options.specialize.is_some() || !options.specialize_calls.is_empty();
    if options.view != View::Ipsccp || !specializes {
        return Ok(if document.knows_clones() {
            Cow::Owned(document.without_clones())
        } else {
            Cow::Borrowed(document)
        });
    }
    // The function to keep to may be one of the clones.
    let options = Options { function: None, ..options.clone() };
    let (Solved { mut module, known, .. }, _) =
        Solved::specializing(document, &options, request(document, &options)?, &mut Silent)?;
    restore(&mut module, document.input_module(), &known);
    Ok(Cow::Owned(document.with_clones(module, known.specializations.origins)))
}

/// Undoes what solving did to the input's own functions, so that only additions are left.
fn restore(module: &mut Module, input: &Module, solution: &Solution) {
    for inst in input.definitions().flat_map(|function| input.function_insts(function)) {
        if module.operands(inst) != input.operands(inst) {
            module.set_operands(inst, input.operands(inst));
        }
    }
    for copy in solution.predicates.copies() {
        module.erase_inst(copy);
    }
}

/// What `options` ask to have specialized.
pub(super) fn request(document: &Document, options: &Options) -> Result<Request, Diagnostic> {
    let mut calls = Vec::new();
    for key in &options.specialize_calls {
        let call = document.definition_with_key(key).and_then(Entity::value).and_then(Value::as_inst);
        let is_direct =
            |&call: &Inst| document.copied_from(call).is_none() && document.module.called_function(call).is_some();
        calls.push(call.filter(is_direct).ok_or_else(|| {
            let message = format!("cannot specialize `{key}`: the input has no such call of a function");
            Diagnostic::error(Span::NONE, message).with_fix(Fix::RemoveSpecializedCall(key.clone()))
        })?);
    }
    Ok(Request { automatic: options.specialize, calls })
}

impl<'d> SccpView<'d> {
    /// The solve that says what LLVM does with a call. It is the run's own if that specializes by LLVM's rules.
    fn deciding_solve(&self, call: Inst) -> Option<&Solved<'d>> {
        let solved = &self.run.solved;
        let is_requested = self.options.specialize_calls.contains(&solved.document.key(call.into()));
        if self.options.specialize.is_some() || is_requested {
            return Some(solved);
        }
        let solve = || {
            let request = Request { automatic: Some(FuncSpec::default()), calls: Vec::new() };
            Some(Solved::specializing(solved.document, &self.options, request, &mut Silent).ok()?.0)
        };
        // That solve has other clones than the run's, so it knows nothing of calls in those.
        solved.document.copied_from(call).is_none().then(|| self.by_default.get_or_init(solve).as_ref())?
    }

    /// Whether a selected call with a constant argument is specialized, and why.
    pub(super) fn verdict_panel(&self, selection: Entity) -> Option<Panel> {
        let call = selection.value()?.as_inst().filter(|_| self.options.view == View::Ipsccp)?;
        let callee = self.run.solved.callee_with_constant(call)?;
        let deciding = self.deciding_solve(call)?;
        let lines = deciding.verdict(call, callee, self.options.specialize.unwrap_or_default());
        let is_shown = std::ptr::eq(deciding, &self.run.solved);
        let caption = (!is_shown).then_some("What LLVM does by default. The steps here leave specialization out.");
        let mut panel = Panel::new(VERDICT, "Specialization", Body::Prose(lines)).slot(Slot::Detail).caption(caption);

        let key = self.run.solved.document.key(selection);
        let record = &deciding.known.specializations;
        let can_be_asked_for = match (record.verdicts.get(&call), record.obstacles.get(&callee)) {
            (Some(Verdict::Specialized(_)), _) => !is_shown,
            (Some(Verdict::MinSize | Verdict::NoUsefulConstant(_) | Verdict::Recursive), _) => false,
            (Some(Verdict::Unprofitable(..) | Verdict::OverBudget(..)), _) => true,
            (None, obstacle) => matches!(obstacle, Some(FunctionObstacle::TooSmall(_))) && deciding.was_reached(call),
        };
        if self.options.specialize_calls.contains(&key) {
            let remove = |options: &mut Options| options.specialize_calls.retain(|other| *other != key);
            panel = panel.offer("Do not specialize this call", Action::change(&self.options, remove));
        } else if can_be_asked_for && self.run.solved.document.copied_from(call).is_none() {
            let add = |options: &mut Options| options.specialize_calls.push(key.clone());
            panel = panel.offer("Specialize this call", Action::change(&self.options, add));
        }
        Some(panel)
    }

    /// The clones that exist by a step.
    pub(super) fn clones_panel(&self, at: At) -> Option<Panel> {
        let clones = &self.run.solved.known.specializations.clones;
        if !self.run.solved.document.knows_clones() {
            return None;
        }
        let made = clones.partition_point(|made| self.run.exists(made.clone, at.step));
        let columns = [("Clone", Width::Wide), ("For", Width::Wide), ("Result", Width::Wide)];
        let focus = clones[..made].iter().position(|made| Some(made.clone) == at.function);
        let caption = match made {
            0 if self.run.is_end(at.step) => {
                text!["Nothing is specialized. Select a call with a constant argument to see why."]
            }
            0 => text!["Specialization starts when the solver has reached its fixed point."],
            _ => text![counted(made, "clone"), ". Select one to see its states in the original's text."],
        };
        Some(Panel::table(CLONES, "Clones", &columns, made as u32, focus.map(|row| row as u32)).caption(caption))
    }

    pub(super) fn clone_row(&self, at: At, index: u32, sign: Sign) -> Option<Row> {
        let solved = &self.run.solved;
        let clone = solved.known.specializations.clones.get(index as usize)?.clone;
        let result =
            solved.cell(clone.into()).map(|cell| solved.summary(cell, sign, |cell| self.run.state(cell, at.step)));
        let (result, tone) = result.unwrap_or_default();
        let cells = [
            text![solved.document.name(clone)],
            text![solved.constants_of(clone)],
            text![crate::document::names::code(result)],
        ];
        Some(Row { step: self.run.cloned.get(&clone).copied(), ..Row::new(cells).tone(tone).about(clone) })
    }
}
