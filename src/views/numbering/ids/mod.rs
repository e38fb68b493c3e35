//! The Value IDs view: the enumerator's tables as they fill.

mod panels;
mod sentences;
mod tables;

use super::setup::{Setup, Source};

use self::tables::{Scope, Tables};
use super::compare::{self, Entry, Rule, Section, Side};
use crate::document::{Document, Entity};
use crate::enumerate::{Action, Event};
use crate::ir::{Diagnostic, Global, Span};
use crate::protocol::{Notice, Options, Panel, PanelId, Phase, Row, Text, Tone};
use crate::render::analysis::{Analysis, At, Mark, Run};
use crate::trace::{Silent, Step};

pub(crate) fn run<'d>(document: &'d Document, options: &Options) -> Run<'d> {
    compare::run::<ValueIds>(document, options)
}

pub(crate) fn run_untraced(document: &Document, options: &Options) -> Result<(), Diagnostic> {
    let setup = Setup::new(Source::Shared(document), options)?;
    let mut enumerator = setup.enumerate(Silent);
    for function in setup.module().definitions() {
        enumerator.incorporate(function);
        enumerator.purge();
    }
    Ok(())
}

struct ValueIds<'d> {
    setup: Setup<'d>,
    tables: Tables,
}

/// The kind of step that an event is, and what it is about.
fn meaning(event: &Event) -> (&'static str, Option<Entity>) {
    let site = event.site.map(Entity::from);
    match event.action {
        Action::Type(ty) => ("type", Some(ty.into())),
        Action::Value(value) => ("number", Some(value.into())),
        Action::Count(value) => ("count", Some(value.into())),
        Action::AttributeList(_) => ("attributes", site),
        Action::AttributeGroup(_) => ("group", site),
        Action::Comdat(comdat) => ("comdat", Some(comdat.into())),
        Action::Incorporate(_) => ("incorporate", site),
        Action::Purge(_) => ("purge", site),
        _ => ("sort", site),
    }
}

impl ValueIds<'_> {
    fn event(&self, step: Step) -> Option<&Event> {
        self.tables.steps.log.get(step).map(|(event, _)| event)
    }

    /// The ID that an entity has at the step, and the step that gave it.
    fn id(&self, at: At, entity: Entity) -> Option<(u32, Step)> {
        let (tables, module) = (&self.tables, self.setup.module());
        let (id, step) = match entity {
            Entity::Type(ty) => tables.type_ids.get(&ty).map(|&id| (id, tables.types[id as usize].step))?,
            Entity::Comdat(comdat) => {
                (1..).zip(&tables.comdats).find(|(_, row)| row.item == comdat).map(|(id, row)| (id, row.step))?
            }
            Entity::Value(block) if block.as_block().is_some() => {
                let (row, scope) = (tables.find_block(block)?, tables.scope(module.function_of(block)));
                ((row - scope.blocks.start) as u32, tables.blocks[row].step)
            }
            Entity::Value(value) => {
                let (scope, row) = tables.find(module, value, at.function)?;
                (tables.id_at(scope, row, at.step), tables.values[row].step)
            }
            _ => return None,
        };
        (step <= at.step).then_some((id, step))
    }

    /// For each of a scope's constants in the order met, the key of the sort that moved it furthest.
    fn sort_rules(&self, scope: &Scope) -> Vec<Option<Rule>> {
        const KEYS: [Rule; 3] = [Rule::SortByType, Rule::SortByCount, Rule::IntegersFirst];
        let (tables, module) = (&self.tables, self.setup.module());
        let type_of = |row: usize| module.type_of(tables.values[row].item);
        let mut order: Vec<usize> = scope.constants.clone().collect();
        let mut places: Vec<usize> = (0..order.len()).collect();
        let mut furthest = vec![(0, None); order.len()];
        for rule in KEYS.into_iter().filter(|_| scope.sorted.is_some()) {
            order.sort_by_cached_key(|&row| {
                let type_id = tables.type_ids[&type_of(row)];
                match rule {
                    Rule::SortByType => (type_id, 0),
                    Rule::SortByCount => (type_id, usize::MAX - tables.count(row, Step::MAX)),
                    _ => (u32::from(!module.types.is_int(module.types.scalar(type_of(row)))), 0),
                }
            });
            for (place, row) in order.iter().map(|row| row - scope.constants.start).enumerate() {
                let distance = std::mem::replace(&mut places[row], place).abs_diff(place);
                if distance > furthest[row].0 {
                    furthest[row] = (distance, Some(rule));
                }
            }
        }
        furthest.into_iter().map(|(_, rule)| rule).collect()
    }
}

impl<'d> Side<'d> for ValueIds<'d> {
    const RULES: &'static [Rule] = Rule::OF_ENUMERATOR;

    fn record(setup: Setup<'d>) -> Self {
        ValueIds { tables: Tables::record(&setup), setup }
    }

    fn setup(&self) -> &Setup<'d> {
        &self.setup
    }

    fn sections(&self, function: Option<Global>) -> Vec<Section> {
        let (tables, scope) = (&self.tables, self.tables.scope(function));
        let sort_rules = self.sort_rules(scope);
        let values = (0..scope.values.len() as u32).map(|offset| {
            let row = tables.row_at(scope, offset, Step::MAX);
            let sorted_by = row.checked_sub(scope.constants.start).and_then(|row| *sort_rules.get(row)?);
            Entry { sorted_by, ..Entry::new(tables.values[row].item) }
        });
        let types = function.is_none().then(|| {
            let entries = tables.types.iter().map(|row| Entry::new(row.item));
            Section { title: "Types", first_id: 0, entries: entries.collect() }
        });
        types
            .into_iter()
            .chain([Section { title: "Values", first_id: scope.first_id, entries: values.collect() }])
            .collect()
    }
}

impl Analysis for ValueIds<'_> {
    fn steps(&self) -> Step {
        self.tables.steps.log.steps()
    }

    fn is_cut(&self) -> bool {
        self.tables.steps.log.is_cut()
    }

    fn mark(&self, step: Step) -> Mark {
        let event = self.event(step);
        let (kind, entity) = event.map_or(("start", None), meaning);
        let function = event.and_then(|event| event.function(self.setup.module()));
        // An anchor needs a subject, so the module's sort goes by the first constant that was met.
        let first_constant =
            || self.tables.values.get(self.tables.scope(None).constants.start).map(|row| row.item.into());
        let entity = entity.or_else(first_constant);
        Mark { kind, entity: entity.and_then(|entity| self.setup.own(entity)), function }
    }

    fn sentence(&self, at: At) -> Text {
        self.tables.steps.log.get(at.step).map_or_else(|| self.opening(), |(event, number)| self.tell(event, *number))
    }

    fn site(&self, step: Step) -> Span {
        self.event(step).map_or(Span::NONE, |event| self.setup.site(event))
    }

    fn phases(&self) -> Vec<Phase> {
        self.setup.stages(self.tables.steps.log.iter().map(|(step, (event, _))| (step, event)))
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

    fn function_rows(&self, at: At, panel: PanelId) -> Option<std::ops::Range<u32>> {
        self.own_rows(at, panel)
    }

    fn annotate(&self, at: At, entity: Entity) -> Option<(String, Tone)> {
        let (id, _) = self.id(at, entity)?;
        let noun = match entity {
            Entity::Type(_) => "type",
            Entity::Comdat(_) => "comdat",
            Entity::Value(block) if block.as_block().is_some() => "block",
            _ => "ID",
        };
        let is_current = self.event(at.step).is_some_and(|event| meaning(event).1 == Some(entity));
        Some((format!("{noun} {id}"), if is_current { Tone::Current } else { Tone::Plain }))
    }
}
