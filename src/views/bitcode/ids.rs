//! The ID table that the entry in focus adds to, as the file has it.

use super::{BitcodeView, IDS};
use crate::bitcode::decode::Meaning;
use crate::bitcode::outline::Defines;
use crate::bitcode::schema;
use crate::document::Entity;
use crate::protocol::*;
use crate::render::analysis::At;
use crate::render::compose::text;

#[derive(Clone, Copy, PartialEq)]
enum Table {
    Types,
    Values,
    Metadata,
}

/// A table as one scope sees it, and the row in focus.
struct Shown {
    table: Table,
    scope: u32,
    focus: Option<u32>,
}

impl BitcodeView<'_> {
    fn shown(&self, at: At) -> Shown {
        if at.on_screen.is_some() {
            let shown = self.shown(At { function: at.on_screen, on_screen: None, ..at });
            let scope = at.function.and_then(|function| self.sheet.scope_of(function)).unwrap_or(0);
            return Shown { scope, focus: shown.focus.filter(|_| scope == shown.scope), ..shown };
        }
        let Some(item) = self.focus(at).map(|id| self.sheet.outline.item(id)) else {
            return Shown { table: Table::Values, scope: 0, focus: None };
        };
        let table = match item.block {
            schema::types::ID => Table::Types,
            schema::metadata::ID => Table::Metadata,
            _ => Table::Values,
        };
        let scope = &self.sheet.outline.scopes[item.scope as usize];
        let focus = match item.defines {
            // One record holds all strings, so the selection must say which.
            Defines::Metadata(first) if item.code == schema::metadata::STRINGS => at
                .focus()
                .and_then(|entity| {
                    (first..scope.metadata_count()).find(|&id| self.sheet.metadata(item.scope, id) == Some(entity))
                })
                .or(Some(first)),
            Defines::Type(id) | Defines::Metadata(id) => Some(id),
            Defines::Value | Defines::Instruction { has_value: true, .. } => Some(item.next_value),
            _ => {
                let argument = at.focus().and_then(Entity::value).and_then(|value| value.as_arg());
                argument.map(|argument| scope.arguments.start + self.sheet.document.module[argument].position)
            }
        };
        Shown { table, scope: item.scope, focus }
    }

    pub(super) fn ids_panel(&self, at: At) -> Panel {
        let (outline, Shown { table, scope, focus }) = (&self.sheet.outline, self.shown(at));
        let (title, rows) = match table {
            Table::Types => ("Type IDs", outline.types.len() as u32),
            Table::Values => ("Value IDs", outline.scopes[scope as usize].value_count()),
            Table::Metadata => ("Metadata IDs", outline.scopes[scope as usize].metadata_count()),
        };
        let caption =
            self.sheet.function_name(scope).map(|function| text!["The module's, then those of ", function, "."]);
        Panel::table(IDS, title, &[("ID", Width::Number), ("Is", Width::Wide)], rows, focus)
            .caption(caption)
            .slot(Slot::Side)
    }

    /// The IDs that a function adds to the module's.
    pub(super) fn function_ids(&self, at: At) -> Option<std::ops::Range<u32>> {
        let (Shown { table, scope, .. }, scopes) = (self.shown(at), &self.sheet.outline.scopes);
        let (module, function) = (&scopes[0], &scopes[scope as usize]);
        match table {
            _ if self.sheet.tables.bodies.is_empty() => None,
            Table::Types => None,
            Table::Values => Some(module.value_count()..function.value_count()),
            Table::Metadata => Some(module.metadata_count()..function.metadata_count()),
        }
    }

    pub(super) fn id_row(&self, at: At, id: u32) -> Row {
        let Shown { table, scope, focus } = self.shown(at);
        let meaning = match table {
            Table::Types => Meaning::Type(id.into()),
            Table::Values => Meaning::Value { id, distance: None },
            Table::Metadata => Meaning::Metadata(id.into()),
        };
        let name = self.sheet.brief(scope, &meaning);
        let subject = if let Role::Name(subject) = name.role { Some(subject) } else { None };
        let tone = if focus == Some(id) && at.focus().is_none() { Tone::Current } else { Tone::Plain };
        // Without a module, the kind of record is all that is known of most.
        let record = match subject.and_then(|subject| self.sheet.document.entity(subject)) {
            Some(Entity::Record(item)) => Some(text![" ", self.sheet.title(item)]),
            _ => None,
        };
        Row { subject, ..Row::new([text![id], text![name, record]]).tone(tone) }
    }
}
