//! The Metadata view: the walk, the moves to the module's group, and the sort that gives the IDs.

mod bands;
mod panels;
mod sentences;
mod walk;

use self::walk::Walk;
use super::compare::{self, Entry, Rule, Section, Side};
use super::setup::Setup;
use crate::document::{Document, Entity};
use crate::enumerate::{Action, Event};
use crate::ir::{Global, Md, Span, Type};
use crate::protocol::{Notice, Options, Panel, PanelId, Phase, Row, Text, Tone};
use crate::render::analysis::{Analysis, At, Mark, Run};
use crate::trace::Step;

pub(crate) fn run<'d>(document: &'d Document, options: &Options) -> Run<'d> {
    compare::run::<MetadataIds>(document, options)
}

struct MetadataIds<'d> {
    setup: Setup<'d>,
    walk: Walk,
}

/// The kind of step that an event is, and the metadata that it is about.
fn meaning(event: &Event) -> (&'static str, Option<Md>) {
    match event.action {
        Action::Enter(md) => ("enter", Some(md)),
        Action::Delay(md) => ("delay", Some(md)),
        Action::Resume(md) => ("resume", Some(md)),
        Action::Number(md) => ("number", Some(md)),
        Action::Share(md) => ("move", Some(md)),
        Action::Local(md) => ("local", Some(md)),
        Action::Incorporate(_) => ("incorporate", None),
        _ => ("sort", None),
    }
}

/// A mangled name would cover the line that its note stands on.
fn shortened(label: String) -> String {
    const MOST: usize = 24;
    label.get(..MOST).filter(|_| label.len() > MOST + 1).map(|start| format!("{start}…")).unwrap_or(label)
}

impl MetadataIds<'_> {
    fn event(&self, step: Step) -> Option<&Event> {
        self.walk.steps.log.get(step).map(|moment| &moment.event)
    }

    fn subject(&self, step: Step) -> Option<Md> {
        meaning(self.event(step)?).1
    }

    /// The metadata that an entity is, or that wraps it.
    fn as_metadata(&self, entity: Entity) -> Option<Md> {
        match entity {
            Entity::Metadata(md) => Some(md),
            _ => self.setup.module().metadata.wrappers(entity.value()?).next(),
        }
    }

    fn state(&self, at: At, md: Md) -> Option<(String, Tone)> {
        let (life, module) = (self.walk.life(md), self.setup.module());
        let (group, tone) = match life.owner {
            Some(function) if at.step < life.shared => (shortened(self.setup.document.label(function)), Tone::Plain),
            Some(_) => ("moved to module".to_owned(), Tone::Changed),
            None => ("module".to_owned(), Tone::Plain),
        };
        if life.numbered <= at.step {
            let is_sorted = self.walk.sort_step <= at.step;
            let number = if is_sorted { format!("ID {}", life.id) } else { format!("no. {}", life.place + 1) };
            return Some((format!("{number} · {group}"), tone));
        }
        if life.entered.min(life.delayed) <= at.step {
            return Some((if life.entered <= at.step { "on the stack" } else { "delayed" }.to_owned(), Tone::Pending));
        }
        let function = match module.metadata.as_value(md) {
            Some(value) => Some(module.function_of(value)?),
            None => at.function.filter(|_| module.metadata.number(md).is_none()),
        };
        let (id, _) = self.walk.local_id(function, md).filter(|&(_, step)| step <= at.step)?;
        Some((format!("ID {id} · local"), Tone::Plain))
    }
}

impl<'d> Side<'d> for MetadataIds<'d> {
    const RULES: &'static [Rule] = Rule::OF_ENUMERATOR;

    fn record(setup: Setup<'d>) -> Self {
        MetadataIds { walk: Walk::record(&setup), setup }
    }

    fn setup(&self) -> &Setup<'d> {
        &self.setup
    }

    fn sections(&self, function: Option<Global>) -> Vec<Section> {
        let (walk, group) = (&self.walk, self.walk.group(function));
        let (sorted, first_id) =
            if function.is_some() { (group.sorted, walk.shared_len) } else { (0..walk.shared_len, 0) };
        let locals = walk.locals[group.locals].iter().map(|&(md, ..)| md);
        let entries = walk.sorted[sorted].iter().copied().chain(locals).map(Entry::new).collect();
        vec![Section { title: "Metadata", first_id: first_id as u32, entries }]
    }
}

impl Analysis for MetadataIds<'_> {
    fn steps(&self) -> Step {
        self.walk.steps.log.steps()
    }

    fn is_cut(&self) -> bool {
        self.walk.steps.log.is_cut()
    }

    fn mark(&self, step: Step) -> Mark {
        let Some(event) = self.event(step) else { return Mark { kind: "start", entity: None, function: None } };
        let (kind, md) = meaning(event);
        let wrapped = md.and_then(|md| self.setup.module().metadata.as_value(md)).filter(|value| !value.is_constant());
        // The sort is about all metadata, so its anchor is `sort metadata 1`.
        let whole = event.site.map_or(Type::METADATA.into(), Entity::from);
        let entity = Some(wrapped.map(Entity::from).or(md.map(Entity::from)).unwrap_or(whole));
        Mark { kind, entity, function: event.function(self.setup.module()) }
    }

    fn sentence(&self, at: At) -> Text {
        self.event(at.step).map_or_else(|| self.opening(), |event| self.tell(event))
    }

    fn site(&self, step: Step) -> Span {
        self.event(step).map_or(Span::NONE, |event| self.setup.site(event))
    }

    fn phases(&self) -> Vec<Phase> {
        self.setup.stages(self.walk.steps.log.iter().map(|(step, moment)| (step, &moment.event)))
    }

    fn notices(&self) -> Vec<Notice> {
        self.setup.notices()
    }

    fn panels(&self, at: At) -> Vec<Panel> {
        self.all_panels(at)
    }

    fn row(&self, at: At, panel: PanelId, index: u32) -> Row {
        self.panel_row(at, panel, index)
    }

    fn annotate(&self, at: At, entity: Entity) -> Option<(String, Tone)> {
        let md = self.as_metadata(entity)?;
        let (state, tone) = self.state(at, md)?;
        Some((state, if self.subject(at.step) == Some(md) { Tone::Current } else { tone }))
    }
}
