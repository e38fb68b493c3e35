//! Two enumerators side by side. Any of the enumerator's views runs once for each, and gains a table of both results
//! in which every ID that moved has its rule.

mod align;
mod experiment;
mod keys;
mod rules;
mod table;

pub(super) use rules::Rule;

use std::rc::Rc;

use self::table::Comparison;
use super::setup::{Setup, Source};
use crate::document::{Document, Entity};
use crate::ir::{Global, Span};
use crate::protocol::{Action, Notice, Options, Panel, PanelId, Phase, Profile, Row, Severity, Slot, Text, Tone};
use crate::render::analysis::{Analysis, At, Mark, Run};
use crate::render::compose::text;
use crate::trace::Step;

/// A view whose result can be compared.
pub(super) trait Side<'d>: Analysis {
    /// The rules that can change it.
    const RULES: &'static [Rule];

    fn record(setup: Setup<'d>) -> Self;

    fn setup(&self) -> &Setup<'d>;

    /// The finished tables of the module, or the one of a function.
    fn sections(&self, function: Option<Global>) -> Vec<Section>;
}

pub(super) struct Section {
    pub title: &'static str,
    /// Where it is not 0, the section goes on from the module's last.
    pub first_id: u32,
    pub entries: Vec<Entry>,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub entity: Entity,
    pub sorted_by: Option<Rule>,
    pub shuffle: Box<[u32]>,
}

impl Entry {
    pub fn new(entity: impl Into<Entity>) -> Entry {
        Entry { entity: entity.into(), sorted_by: None, shuffle: Box::default() }
    }
}

/// Runs a view, with the comparison if the options ask for one.
pub(super) fn run<'d, S: Side<'d> + 'd>(document: &'d Document, options: &Options) -> Run<'d> {
    let this = S::record(Setup::new(Source::Shared(document), options)?);
    let Some(compare) = options.compare else { return Ok(Box::new(this)) };
    let mut others = Options { use_list_order: compare.use_list_order, ..options.clone() };
    others.set_profile(compare.profile);
    let source = if others.accepts(document.module.dialect) {
        Ok(Source::Shared(document))
    } else {
        let reloaded = document.reload(&others).map(|other| Source::Reloaded(Rc::new(other)));
        reloaded.map_err(|error| {
            let first = error.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
            let line = first.and_then(|first| first.place.as_ref()).map(|place| format!("line {}: ", place.line));
            text!["it cannot read this input (", line, first.map(|first| &first.message), ")"]
        })
    };
    let other = source
        .and_then(|source| Setup::new(source, &others).map_err(|_| text!["it needs text with typed pointers"]))
        .map(|setup| Comparison::new(&this, S::record(setup)))
        .map_err(|reason| refusal(options, compare.profile, reason));
    Ok(Box::new(Compared { this, other }))
}

fn refusal(options: &Options, profile: Profile, reason: Text) -> Notice {
    let sentence = text!["There is no comparison with the ", profile.title(), " profile: ", reason, "."];
    Notice::new(Severity::Warning, sentence)
        .offer("Stop comparing", Action::change(options, |options| options.compare = None))
}

struct Compared<S> {
    this: S,
    other: Result<Comparison<S>, Notice>,
}

impl<'d, S: Side<'d>> Analysis for Compared<S> {
    fn steps(&self) -> Step {
        self.this.steps()
    }

    fn is_cut(&self) -> bool {
        self.this.is_cut()
    }

    fn mark(&self, step: Step) -> Mark {
        self.this.mark(step)
    }

    fn sentence(&self, at: At) -> Text {
        self.this.sentence(at)
    }

    fn site(&self, step: Step) -> Span {
        self.this.site(step)
    }

    fn phases(&self) -> Vec<Phase> {
        self.this.phases()
    }

    fn notices(&self) -> Vec<Notice> {
        let others =
            self.other.as_ref().map_or_else(|refusal| vec![refusal.clone()], |other| other.notices(&self.this));
        let mut notices = self.this.notices();
        notices.extend(others.into_iter().filter(|notice| !notices.contains(notice)).collect::<Vec<_>>());
        notices
    }

    fn panels(&self, at: At) -> Vec<Panel> {
        let Ok(other) = &self.other else { return self.this.panels(at) };
        // The comparison needs the whole width, so the side panels become tabs.
        let own = self.this.panels(at).into_iter().map(|panel| panel.slot(Slot::Main));
        other.panels(&self.this, at).into_iter().chain(own).collect()
    }

    fn row(&self, at: At, panel: PanelId, index: u32) -> Row {
        match &self.other {
            Ok(other) if panel == table::PAIRS => other.row(&self.this, at, index),
            Ok(other) if panel == table::FUNCTIONS => other.function_row(&self.this, at, index),
            _ => self.this.row(at, panel, index),
        }
    }

    fn function_rows(&self, at: At, panel: PanelId) -> Option<std::ops::Range<u32>> {
        match &self.other {
            Ok(other) if panel == table::PAIRS => Some(other.function_rows(&self.this, at)),
            _ => self.this.function_rows(at, panel),
        }
    }

    fn annotate(&self, at: At, entity: Entity) -> Option<(String, Tone)> {
        self.this.annotate(at, entity)
    }
}
