//! The tables of the Value IDs view at a step.

use super::sentences::place;
use super::tables::{Made, Scope, made_by};
use super::{ValueIds, meaning};
use crate::document::Entity;
use crate::document::names::code;
use crate::enumerate::Action;
use crate::ir::{GlobalKind, Value, ValueKind};
use crate::protocol::{Panel, PanelId, Row, Slot, Text, Tone, Width::*};
use crate::render::analysis::At;
use crate::render::compose::text;

const VALUES: PanelId = 0;
const TYPES: PanelId = 1;
const BLOCKS: PanelId = 2;
const GROUPS: PanelId = 3;
const LISTS: PanelId = 4;
const COMDATS: PanelId = 5;

impl ValueIds<'_> {
    fn function_scope(&self, at: At) -> Option<&Scope> {
        at.function.map(|function| self.tables.scope(Some(function)))
    }

    fn values_in(&self, scope: &Scope, at: At) -> u32 {
        made_by(&self.tables.values[scope.values.clone()], at.step)
    }

    fn blocks(&self, at: At) -> &[Made<Value>] {
        self.function_scope(at).map_or(&[], |scope| &self.tables.blocks[scope.blocks.clone()])
    }

    /// The ID to scroll to in the table of the entities that `belongs` accepts.
    fn focus(&self, at: At, belongs: impl Fn(Entity) -> bool) -> Option<u32> {
        let in_sight = |&entity: &Entity| {
            let function = entity.value().and_then(|value| self.setup.module().function_of(value));
            belongs(entity) && function.is_none_or(|function| Some(function) == at.function)
        };
        let subject = self.event(at.step).and_then(|event| meaning(event).1);
        [at.focus(), subject].into_iter().flatten().filter(in_sight).find_map(|entity| Some(self.id(at, entity)?.0))
    }

    pub(super) fn all_panels(&self, at: At) -> Vec<Panel> {
        let tables = &self.tables;
        let is_block = |entity: Entity| entity.value().is_some_and(|value| value.as_block().is_some());
        let focus = self.focus(at, |entity| matches!(entity, Entity::Type(_)));
        let types =
            Panel::table(TYPES, "Types", &[("ID", Number), ("Type", Wide)], made_by(&tables.types, at.step), focus);
        let mut panels = vec![self.values_panel(at), types.slot(Slot::Side)];
        if let Some(function) = at.function {
            let (rows, focus) = (made_by(self.blocks(at), at.step), self.focus(at, is_block));
            let caption = text!["Of ", self.setup.name(function), ", once it is incorporated."];
            panels.push(
                Panel::table(BLOCKS, "Blocks", &[("ID", Number), ("Block", Wide)], rows, focus)
                    .caption(caption)
                    .slot(Slot::Side),
            );
        }
        let growing = |id, title, columns: &[_], rows: u32| Panel::table(id, title, columns, rows, rows.checked_sub(1));
        if !tables.groups.is_empty() {
            let columns = [("ID", Number), ("On", Short), ("Attributes", Wide)];
            let groups = growing(GROUPS, "Attribute groups", &columns, made_by(&tables.groups, at.step));
            panels.push(groups.caption("A group is the attributes at one place of a function or a call."));
            let columns = [("ID", Number), ("Made of", Wide), ("First used by", Wide)];
            let lists = growing(LISTS, "Attribute lists", &columns, made_by(&tables.lists, at.step));
            panels.push(lists.caption("A function or a call names one list; 0 stands for none."));
        }
        if !tables.comdats.is_empty() {
            let columns = [("ID", Number), ("Comdat", Wide)];
            let comdats = growing(COMDATS, "Comdats", &columns, made_by(&tables.comdats, at.step));
            panels.push(comdats.caption("In the order of their first members; 0 stands for none."));
        }
        panels
    }

    pub(super) fn own_rows(&self, at: At, panel: PanelId) -> Option<std::ops::Range<u32>> {
        let shared = self.values_in(self.tables.scope(None), at);
        match panel {
            VALUES => Some(shared..shared + self.values_in(self.function_scope(at)?, at)),
            BLOCKS => Some(0..made_by(self.blocks(at), at.step)),
            _ => None,
        }
    }

    fn values_panel(&self, at: At) -> Panel {
        let (tables, scope) = (&self.tables, self.function_scope(at));
        let own = scope.map_or(0, |scope| self.values_in(scope, at));
        let rows = self.values_in(tables.scope(None), at) + own;
        let columns = [("ID", Number), ("Value", Wide), ("Kind", Short), ("Count", Number), ("Was", Number)];
        let columns = if self.setup.sorts_constants() { &columns[..] } else { &columns[..3] };
        let sorted = self.event(at.step).filter(|event| event.action == Action::SortConstants).map(|event| {
            let scope = tables.scope(event.function(self.setup.module()));
            scope.first_id + (scope.constants.start - scope.values.start) as u32
        });
        let is_value = |entity: Entity| entity.value().is_some_and(|value| value.as_block().is_none());
        let focus = sorted.filter(|_| at.focus().is_none()).or_else(|| self.focus(at, is_value));
        let caption = match (at.function, scope) {
            (Some(function), Some(scope)) if own > 0 => {
                let is_purged = scope.purged.is_some_and(|purged| purged <= at.step);
                let tense = if is_purged { " had until it was purged." } else { " has." };
                text![
                    "The module's values, then from ID ",
                    scope.first_id,
                    " those that ",
                    self.setup.name(function),
                    tense
                ]
            }
            _ if rows == 0 => text!["No value has an ID yet."],
            _ => text!["The module's values, which all functions share."],
        };
        Panel::table(VALUES, "Values", columns, rows, focus).caption(caption)
    }

    pub(super) fn panel_row(&self, at: At, panel: PanelId, index: u32) -> Row {
        let (tables, setup, offset) = (&self.tables, &self.setup, index as usize);
        match panel {
            VALUES => self.value_row(at, index),
            TYPES => self.made_row(at, index, &tables.types[offset], [setup.cell(tables.types[offset].item)]),
            BLOCKS => self.made_row(at, index, &self.blocks(at)[offset], [setup.cell(self.blocks(at)[offset].item)]),
            GROUPS => {
                let cells = [text![place(tables.group_contents[offset].slot)], text![code(self.group_text(index + 1))]];
                self.made_row(at, index + 1, &tables.groups[offset], cells)
            }
            LISTS => {
                let user = text![tables.lists[offset].event.site.map(|site| setup.mention(site))];
                self.made_row(at, index + 1, &tables.lists[offset], [self.list_text(index + 1), user])
            }
            _ => self.made_row(at, index + 1, &tables.comdats[offset], [setup.cell(tables.comdats[offset].item)]),
        }
    }

    fn made_row<T>(&self, at: At, id: u32, made: &Made<T>, cells: impl IntoIterator<Item = Text>) -> Row {
        let is_current = made.step == at.step && self.event(at.step) == Some(&made.event);
        Row {
            subject: meaning(&made.event).1.and_then(|entity| self.setup.own(entity)).map(Into::into),
            tone: if is_current { Tone::Current } else { Tone::Plain },
            ..Row::new([text![id]].into_iter().chain(cells)).made_at(made.step)
        }
    }

    fn value_row(&self, at: At, id: u32) -> Row {
        let tables = &self.tables;
        let local = self.function_scope(at).filter(|scope| id >= scope.first_id);
        let scope = local.unwrap_or(tables.scope(None));
        let row = tables.row_at(scope, id - scope.first_id, at.step);
        let made = &tables.values[row];
        let first_id = scope.first_id + (row - scope.values.start) as u32;
        let mut cells = vec![self.setup.cell(made.item), text![self.kind(made.item, local.is_some())]];
        if self.setup.sorts_constants() {
            cells.push(text![made.item.as_const().map(|_| tables.count(row, at.step))]);
            cells.push(text![(first_id != id).then_some(first_id)]);
        }
        let row = self.made_row(at, id, made, cells);
        match self.event(at.step).map(|event| event.action) {
            Some(Action::Count(value)) if value == made.item => row.tone(Tone::Current),
            Some(Action::Purge(function)) if local.is_some() && at.function == Some(function) => row.tone(Tone::Dead),
            _ if first_id != id => row.tone(Tone::Changed),
            _ => row,
        }
    }

    fn kind(&self, value: Value, is_local: bool) -> &'static str {
        match value.kind() {
            ValueKind::Global(global) => match self.setup.module()[global].kind {
                GlobalKind::Variable(_) => "variable",
                GlobalKind::Function(_) => "function",
                GlobalKind::Alias => "alias",
                _ => "ifunc",
            },
            ValueKind::Arg(_) => "argument",
            ValueKind::Inst(_) => "instruction",
            _ if is_local => "local constant",
            _ => "constant",
        }
    }
}
