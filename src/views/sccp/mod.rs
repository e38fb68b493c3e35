//! The SCCP and IPSCCP views, and the answer to "why?".

mod call_graph;
mod clones;
mod diagram;
pub mod findings;
mod graph;
mod history;
mod listing;
mod notices;
mod overview;
mod panels;
mod pins;
pub mod recording;
mod rewrite;
pub mod search;
mod sentences;
pub mod solved;
mod specialized;
mod standing;
mod what_if;
pub mod why;
mod why_not;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub(crate) use self::clones::document_for;
use self::{listing::Listing, recording::Recording, rewrite::Rewrite, sentences::Narrator, what_if::WhatIf};
use crate::document::{Document, Entity};
use crate::ir::{Diagnostic, Global, Inst};
use crate::num::Sign;
use crate::passes::sccp::{Event, Rule, Scope, What};
use crate::protocol::*;
use crate::render::analysis::{Analysis, At, Mark, Run};
use crate::trace::{Silent, Step};

/// More phases than this would crowd the timeline.
const MAX_PHASES: usize = 24;

struct SccpView<'d> {
    run: Recording<'d>,
    options: Options,
    /// The functions whose results are tracked and the tracked variables, sorted.
    globals: Vec<Global>,
    what_if: Option<WhatIf<'d>>,
    whole_call_graph: OnceCell<Option<Rc<call_graph::CallGraph>>>,
    last_call_graph: RefCell<Option<Rc<call_graph::CallGraph>>>,
    rewrite: OnceCell<Rewrite<'d>>,
    overview: OnceCell<Option<overview::Overview<'d>>>,
    opens_on_overview: OnceCell<bool>,
    /// A solve that specializes as LLVM does by default, made when a call is selected.
    by_default: OnceCell<Option<solved::Solved<'d>>>,
    // Stepping mostly stays in one function, with one selection.
    last_listing: RefCell<Option<Rc<Listing>>>,
    inquiry: why::Inquiry,
}

pub(crate) fn run<'d>(document: &'d Document, options: &Options) -> Run<'d> {
    let run = Recording::new(document, options)?;
    Ok(Box::new(SccpView {
        options: options.clone(),
        globals: document.module.globals.keys().filter(|&global| run.solved.known.tracks(global)).collect(),
        what_if: WhatIf::new(&run.solved, options),
        whole_call_graph: OnceCell::new(),
        last_call_graph: RefCell::default(),
        rewrite: OnceCell::new(),
        overview: OnceCell::new(),
        opens_on_overview: OnceCell::new(),
        by_default: OnceCell::new(),
        last_listing: RefCell::default(),
        inquiry: why::Inquiry::default(),
        run,
    }))
}

pub(crate) fn run_untraced(document: &Document, options: &Options) -> Result<(), Diagnostic> {
    solved::Solved::new(document, options, &mut Silent).map(drop)
}

fn sign(at: At) -> Sign {
    Sign::of(!at.unsigned)
}

impl<'d> SccpView<'d> {
    fn rewrite(&self) -> &Rewrite<'d> {
        self.rewrite.get_or_init(|| Rewrite::new(&self.run.solved, &self.options))
    }

    fn listing(&self, function: Global) -> Rc<Listing> {
        let mut last = self.last_listing.borrow_mut();
        last.take_if(|listing| listing.function != function);
        last.get_or_insert_with(|| Rc::new(Listing::new(&self.run.solved, function))).clone()
    }

    /// Starts a phase wherever `key` changes. `None` if that makes too many.
    fn phases_by<K: PartialEq>(&self, key: impl Fn(&Event) -> K, title: impl Fn(K) -> String) -> Option<Vec<Phase>> {
        let mut last = None;
        let starts = self.run.log.iter().filter(|(_, event)| last.replace(key(event)) != Some(key(event)));
        let phases: Vec<Phase> =
            starts.take(MAX_PHASES + 1).map(|(start, event)| Phase { title: title(key(event)), start }).collect();
        (phases.len() <= MAX_PHASES).then_some(phases)
    }
}

fn stage(document: &Document, event: &Event) -> &'static str {
    match event.what {
        What::Change(change) if change.rule == Rule::ResolvedUndef => "Resolve undefs",
        What::Change(_) | What::Enter(_) if event.at.is_none() => "Set up",
        What::FixedPoint(_) => "Fixed point",
        What::Change(change) if change.rule == Rule::Invalidated => "Specialize",
        What::Clone { .. } | What::Redirect { .. } | What::Abandon(_) | What::Promote { .. } => "Specialize",
        What::Change(change) if matches!(change.rule, Rule::Specialized | Rule::Inherited) => "Specialize",
        What::Enter(function) if document.copied_from(function).is_some() => "Specialize",
        _ => "Propagate",
    }
}

impl Analysis for SccpView<'_> {
    fn steps(&self) -> Step {
        self.run.log.steps()
    }

    fn is_cut(&self) -> bool {
        self.run.log.is_cut()
    }

    fn mark(&self, step: Step) -> Mark {
        let event = self.run.log.get(step);
        let is_copy = |value| self.run.solved.predicate(value).is_some();
        let kind = match event.map(|event| event.what) {
            Some(What::Change(change)) if is_copy(change.cell.value) => "narrow",
            Some(What::Change(_)) => "change",
            Some(What::Enter(_)) => "enter",
            Some(What::Edge { .. }) => "feasible",
            Some(What::Visit(_)) => "visit",
            Some(What::Revisit(inst)) if is_copy(inst.into()) => "recheck",
            Some(What::Revisit(_)) => "revisit",
            Some(What::FixedPoint(_)) | None => "solved",
            Some(What::Clone { .. }) => "clone",
            Some(What::Redirect { .. }) => "redirect",
            Some(What::Abandon(_)) => "abandon",
            Some(What::Promote { .. }) => "promote",
        };
        Mark { kind, entity: self.run.entity(step), function: event.and_then(|event| event.function) }
    }

    fn sentence(&self, at: At) -> Text {
        Narrator { run: &self.run, step: at.step, sign: sign(at) }.tell()
    }

    fn phases(&self) -> Vec<Phase> {
        let document = self.run.solved.document;
        let several =
            self.run.solved.scope == Scope::Function && self.run.only.is_none() && document.functions().len() > 1;
        let phases = match several {
            true => self.phases_by(
                |event| event.function,
                |function| function.map(|function| document.label(function)).unwrap_or_default(),
            ),
            false => self.phases_by(|event| stage(document, event), str::to_owned),
        };
        phases.unwrap_or_else(|| {
            let cloning = self.run.cloned.values().min().map(|&start| Phase { title: "Specialize".to_owned(), start });
            std::iter::once(Phase { title: "Propagate".to_owned(), start: 1 }).chain(cloning).collect()
        })
    }

    fn notices(&self) -> Vec<Notice> {
        self.run.solved.notices(self.run.only)
    }

    fn panels(&self, at: At) -> Vec<Panel> {
        self.all_panels(at)
    }

    fn row(&self, at: At, panel: PanelId, index: u32) -> Row {
        self.panel_row(at, panel, index).unwrap_or_default()
    }

    fn function_rows(&self, at: At, panel: PanelId) -> Option<std::ops::Range<u32>> {
        match panel {
            panels::VALUES => Some(0..self.listing(at.function?).rows.len() as u32),
            panels::REWRITE => Some(self.rewrite().diff.function_rows(at)),
            _ => None,
        }
    }

    fn annotate(&self, at: At, entity: Entity) -> Option<(String, Tone)> {
        self.run.standing(entity, at.step, sign(at))
    }

    fn outcome(&self, at: At, site: Inst) -> Option<(String, Tone)> {
        self.site_outcome(at, site)
    }

    fn never_runs(&self, at: At, inst: Inst) -> bool {
        matches!(self.annotate(at, inst.into()), Some((_, Tone::Dead)))
    }

    fn offers(&self, entity: Entity) -> Vec<Offer> {
        let document = self.run.solved.document;
        let Some(cell) = entity.value().and_then(|value| pins::pinnable(document, value)) else { return Vec::new() };
        let is_its_pin = |pin: &String| pins::split(document, pin).is_ok_and(|(pinned, _)| pinned == cell);
        let unpin = self.options.pins.iter().any(is_its_pin).then(|| Offer {
            label: "Unpin".to_owned(),
            action: Action::change(&self.options, |options| options.pins.retain(|pin| !is_its_pin(pin))),
        });
        std::iter::once(Offer { label: "Pin to a value".to_owned(), action: Action::Pin(document.key(entity)) })
            .chain(unpin)
            .collect()
    }

    fn graph(&self, key: u32) -> Option<Graph> {
        if key >= call_graph::FIRST_KEY {
            return self.draw_calls(key);
        }
        Some(graph::draw(&self.run, self.run.solved.document.function_by_id(key)?))
    }

    fn remedies(&self, at: At) -> Option<Remedies> {
        self.seek_remedies(at)
    }

    fn export(&self, at: At, export: &Export) -> Option<Result<Vec<u8>, String>> {
        match *export {
            Export::Remedy(index) => self.remedied(at, index).map(Ok),
            Export::Reproducer => Some(self.reproducer(at)),
            _ => None,
        }
    }

    fn rewritten(&self) -> Option<String> {
        Some(self.rewrite().diff.text())
    }
}
