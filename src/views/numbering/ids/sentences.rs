//! What the steps of the Value IDs view say.

use super::ValueIds;
use crate::document::names::code;
use crate::enumerate::{Action, Cause, Event};
use crate::ir::attributes::AttrSlot;
use crate::ir::{Global, GlobalKind, Op, Type, TypeData, Value, ValueKind};
use crate::protocol::Text;
use crate::render::compose::{counted, text};
use crate::trace::Step;
use crate::views::numbering::setup::Setup;

impl ValueIds<'_> {
    pub(super) fn opening(&self) -> Text {
        let profile = self.setup.profile().title();
        match self.setup.only {
            Some(only) => text!["The ", profile, " enumerator is about to come to ", self.setup.name(only), "."],
            None => text![
                "A bitcode file refers to types and values by number. The ",
                profile,
                " enumerator is about to give those numbers, to the module first and then to each function."
            ],
        }
    }

    /// `number` is the ID that the event gave, or the count that it reached.
    pub(super) fn tell(&self, event: &Event, number: u32) -> Text {
        let setup = &self.setup;
        let site = || event.site.map(|site| setup.mention(site));
        match event.action {
            Action::Type(ty) => {
                text!["The type ", setup.name(ty), " gets type ID ", number, ": ", why_type(setup, event, ty), "."]
            }
            Action::Value(value) if value.as_block().is_some() => {
                let why = "blocks have a count of their own, in the order in which they stand";
                text!["The block ", setup.name(value), " gets block ID ", number, ": ", why, "."]
            }
            Action::Value(value) => {
                let for_now = (value.as_const().is_some() && setup.sorts_constants()).then_some(" until the sort");
                text![setup.name(value), " gets ID ", number, for_now, ": ", why_value(setup, event, value), "."]
            }
            Action::Count(value) => text![
                text![setup.name(value), " is met again, as ", why_constant(setup, event)],
                text![", so its count for the sort rises to ", number, "."]
            ],
            Action::SortConstants => self.tell_sort(event.function(setup.module())),
            Action::AttributeGroup(id) => {
                let slot = self.tables.group_contents[id as usize - 1].slot;
                let group = text!["The attributes ", code(self.group_text(id)), " become group ", id];
                let place = (slot != AttrSlot::Function).then(|| format!(" on its {}", place(slot)));
                text![group, ": ", site(), " is the first to have them", place, "."]
            }
            Action::AttributeList(id) => text![
                text!["The attributes of ", site(), " become list ", id, ": no earlier list is made of "],
                text![self.list_text(id), "."]
            ],
            Action::Comdat(comdat) => {
                text!["The comdat ", setup.name(comdat), " gets ID ", number, ": ", site(), " is its first member."]
            }
            Action::Incorporate(function) => text![
                text![setup.name(function), " is incorporated, to be written: its own values go on from ID ", number],
                ", after the module's."
            ],
            Action::Purge(function) if number == 0 => {
                text![setup.name(function), " is written and purged; it had no values of its own."]
            }
            Action::Purge(function) => text![
                text![setup.name(function), " is written, so it is purged: the next function can reuse its "],
                text![counted(number as usize, "ID"), "."]
            ],
            _ => Text::default(),
        }
    }

    fn tell_sort(&self, function: Option<Global>) -> Text {
        let (tables, scope) = (&self.tables, self.tables.scope(function));
        let whose = function.map_or_else(|| text!["the module"], |function| text![self.setup.name(function)]);
        let ids = |row| (tables.id_at(scope, row, Step::MAX), scope.first_id + (row - scope.values.start) as u32);
        let moved = || scope.constants.clone().filter(|&row| ids(row).0 != ids(row).1);
        let outcome = match moved().min_by_key(|&row| ids(row).0) {
            None => text!["they are in that order already"],
            Some(row) => text![
                text![moved().count(), " move, ", self.setup.name(tables.values[row].item)],
                text![" from ID ", ids(row).1, " to ", ids(row).0]
            ],
        };
        text![
            text!["The ", scope.constants.len(), " constants of ", whose, " are sorted to be written in fewer bits, "],
            text!["integers first, then by type ID, then the most used first: ", outcome, "."]
        ]
    }

    pub(super) fn group_text(&self, id: u32) -> String {
        self.setup.printed(|printer| printer.attr_set(self.tables.group_contents[id as usize - 1].set))
    }

    pub(super) fn list_text(&self, id: u32) -> Text {
        let groups = &self.tables.list_contents[id as usize - 1];
        let noun = if groups.len() == 1 { "group " } else { "groups " };
        text![noun, crate::render::compose::listed(groups.iter().copied(), 12)]
    }
}

pub(super) fn place(slot: AttrSlot) -> String {
    match slot {
        AttrSlot::Function => "function".to_owned(),
        AttrSlot::Return => "result".to_owned(),
        AttrSlot::Param(index) => format!("parameter {index}"),
    }
}

fn why_type(setup: &Setup, event: &Event, ty: Type) -> Text {
    let module = setup.module();
    let site = || event.site.map(|site| setup.mention(site));
    match event.cause {
        Cause::Subtype(whole) => match module[ty] {
            TypeData::Ptr { pointee: Some(pointee), .. } if pointee == whole => {
                text!["it is part of ", setup.name(whole), ", which as a named struct may be referred to before its ID"]
            }
            _ => text!["it is part of ", setup.name(whole), ", and parts come first"],
        },
        Cause::TypeOf(value) if Some(value) == event.site => text!["it is the type of ", site()],
        Cause::TypeOf(value) => {
            text!["it is the type of ", setup.name(value), site().map(|site| text![", met at ", site])]
        }
        Cause::NamedBy(value) => {
            let (op, global) = (value.as_inst().map(|inst| module[inst].op), value.as_global());
            match (op, global.map(|global| &module[global].kind)) {
                (Some(Op::Alloca { .. }), _) => text![setup.name(value), " reserves memory for it"],
                (Some(Op::Gep { .. }), _) | (None, None) => text![setup.name(value), " steps through it"],
                (None, Some(GlobalKind::Variable(_) | GlobalKind::Alias)) => text![setup.name(value), " holds one"],
                _ => text!["it is the signature of ", setup.mention(value)],
            }
        }
        Cause::Attribute => text!["an attribute of ", site(), " names it"],
        Cause::LeadingPointer => {
            text!["DXIL always begins with ", code("i8*"), ", which stands in for opaque pointers"]
        }
        Cause::TypedPointer => text!["DXIL has no opaque pointers, so it needs a typed one to ", site()],
        _ => text!["every module has it, whether it is used or not"],
    }
}

fn why_value(setup: &Setup, event: &Event, value: Value) -> Text {
    match value.kind() {
        ValueKind::Global(global) if setup.own(global).is_none() => {
            text!["DXIL has no debug records, so the intrinsic that stands for them is declared after all functions"]
        }
        ValueKind::Global(global) => text![match setup.module()[global].kind {
            GlobalKind::Variable(_) => "global variables come first, in the module's order",
            GlobalKind::Function(_) => "functions, declared or defined, come after the global variables",
            GlobalKind::Alias => "aliases come after the functions",
            _ => "ifuncs are the last of the globals",
        }],
        ValueKind::Arg(_) => text!["a function's arguments come first"],
        ValueKind::Inst(_) => text!["instructions that have a result come after the constants, in their order"],
        _ => text!["it is first met as ", why_constant(setup, event)],
    }
}

fn why_constant(setup: &Setup, event: &Event) -> Text {
    let module = setup.module();
    let site = event.site.map(|site| setup.mention(site));
    match (event.cause, event.site.and_then(Value::as_global).map(|global| &module[global].kind)) {
        (Cause::PartOf(whole), _) => text!["a part of ", setup.name(whole)],
        (Cause::Metadata(_), _) => text![
            text!["a constant in metadata", site.map(|site| text![" that ", site, " reaches"])],
            " (such constants belong to the module)"
        ],
        (_, Some(GlobalKind::Variable(_))) => text!["the initializer of ", site],
        (_, Some(GlobalKind::Alias)) => text!["the aliasee of ", site],
        (_, Some(GlobalKind::IFunc)) => text!["the resolver of ", site],
        (_, Some(_)) => text!["the personality, prefix or prologue of ", site, " (a null fills those that it lacks)"],
        (_, None) => text!["an operand of ", site],
    }
}
