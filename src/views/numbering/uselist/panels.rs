//! The figure and the tables of the Use-lists view at a step.

use super::UseLists;
use crate::document::names::code;
use crate::ir::{Global, Value};
use crate::protocol::{Body, Figure, Panel, PanelId, Row, Shuffle, Slot, Text, Tone, Width::*};
use crate::render::analysis::At;
use crate::render::compose::text;
use crate::sort::SharedSort;
use crate::trace::Step;
use crate::uselist::{Action, Entry};
use crate::views::numbering::compare::Side;

const FIGURE: PanelId = 0;
const USES: PanelId = 1;
const ORDER: PanelId = 2;
const SHUFFLES: PanelId = 3;

/// The most uses in the figure. The table has them all.
const MAX_DRAWN: usize = 40;

impl UseLists<'_> {
    fn subject(&self, step: Step) -> Option<Value> {
        self.record.steps.log.get(step).map(|event| event.value)
    }

    /// The value whose list is shown: the selection, or the one whose turn it is.
    fn shown(&self, at: At) -> Option<Value> {
        let predicted = self.record.steps.log.get(at.step).filter(|event| event.action != Action::Place);
        let selected = at.focus().and_then(|entity| entity.value()).filter(|_| self.record.is_on);
        selected.or(predicted.map(|event| event.value))
    }

    pub(super) fn all_panels(&self, at: At) -> Vec<Panel> {
        let record = &self.record;
        let mut panels = self.shown(at).map_or_else(Vec::new, |value| self.list_panels(value));
        let wanted = [at.focus().and_then(|entity| entity.value()), self.subject(at.step)].into_iter().flatten();

        let placed = record.placed.partition_point(|&(_, step)| step <= at.step) as u32;
        let focus = wanted.clone().find_map(|value| Some(self.position(value, at.step)? - 1));
        let columns = [("Position", Number), ("Value", Wide), ("In", Short)];
        let order = Panel::table(ORDER, "Reading order", &columns, placed, focus);
        panels.push(order.caption("The order in which a reader meets the values that use others or have a use-list."));

        let found = record.shuffled.partition_point(|&turn| record.compared[turn as usize].1 <= at.step) as u32;
        let focus = wanted.filter_map(|value| self.shuffle_number(value, at.step)).next().map(|row| row as u32);
        let caption = match (found, record.shuffled.len()) {
            (_, 0) => "No use-list of this module needs a shuffle.",
            (0, _) => "No shuffle has been found yet.",
            _ => "Found from the last function back; each block writes its own in reverse.",
        };
        let shuffles =
            Panel::table(SHUFFLES, "Shuffles", &[("Value", Wide), ("Shuffle", Wide), ("In", Short)], found, focus);
        panels.push(shuffles.slot(Slot::Side).caption(caption));
        panels
    }

    fn list_panels(&self, value: Value) -> Vec<Panel> {
        let (setup, list) = (self.setup(), self.list(value));
        if list.len() < 2 {
            let why = match list.len() {
                _ if !setup.module().has_use_list(value) => {
                    " has no use-list: since LLVM 21, plain constants have none."
                }
                0 => " has no use that is written, so there is no order to keep.",
                _ => " has one use, so there is no order to keep.",
            };
            return vec![Panel::new(FIGURE, "Use-list", Body::Prose(vec![text![setup.name(value), why]]))];
        }
        let mut drawn: Vec<&Entry> = list.iter().take(MAX_DRAWN).collect();
        let reader = drawn.iter().map(|entry| entry.index).collect();
        drawn.shared_sort_by_key(|entry| entry.index);
        let memory = drawn.iter().map(|entry| self.use_text(entry)).collect();
        let figure = Shuffle { memory, reader, omitted: (list.len() - drawn.len()) as u32 };
        let verdict = match self.shuffle_number(value, Step::MAX) {
            Some(_) => " need a shuffle.",
            None if list.is_sorted_by_key(|entry| entry.index) => " come out right without a shuffle.",
            None => " lose their order: the predictor never comes to this value.",
        };
        let columns = [("Reader", Number), ("Memory", Number), ("Use", Wide), ("Position", Number)];
        vec![
            Panel::figure(FIGURE, "Use-list", Figure::Shuffle(figure)).caption(text![
                "The uses of ",
                setup.name(value),
                verdict
            ]),
            Panel::table(USES, "Uses", &columns, list.len() as u32, None).caption(text![
                "All uses of ",
                setup.name(value),
                " as a reader lists them, with their users' positions."
            ]),
        ]
    }

    fn use_text(&self, entry: &Entry) -> Text {
        let module = self.setup().module();
        let (user, number) = (module.user(entry.slot), module.operand_number(entry.slot));
        text![self.setup().mention(user), ", operand ", number, entry.is_forward().then_some(" (forward)")]
    }

    fn scope_text(&self, function: Option<Global>) -> Text {
        function.map_or_else(|| text!["module"], |function| text![self.setup().name(function)])
    }

    pub(super) fn panel_row(&self, at: At, panel: PanelId, index: u32) -> Row {
        let (setup, offset) = (self.setup(), index as usize);
        let (row, value) = match (panel, self.shown(at)) {
            (USES, Some(value)) => {
                let entry = self.list(value)[offset];
                let user = setup.module().user(entry.slot);
                let cells =
                    [text![index], text![entry.index], self.use_text(&entry), text![self.order().position(user)]];
                (Row::new(cells).tone(if entry.index == index { Tone::Plain } else { Tone::Changed }), user)
            }
            (SHUFFLES, _) => {
                let (event, step) = self.record.compared[self.record.shuffled[offset] as usize];
                let cells =
                    [text![setup.name(event.value)], text![self.shuffle(event.value)], self.scope_text(event.function)];
                (Row::new(cells).made_at(step), event.value)
            }
            _ => {
                let (value, step) = self.record.placed[offset];
                let cell = match value.as_inst() {
                    Some(inst) => text![code(setup.printed(|printer| printer.inst(inst)).trim())],
                    None => setup.cell(value),
                };
                (
                    Row::new([text![index + 1], cell, self.scope_text(setup.module().function_of(value))])
                        .made_at(step),
                    value,
                )
            }
        };
        let tone = if panel != USES && self.subject(at.step) == Some(value) { Tone::Current } else { row.tone };
        Row { subject: setup.own(value).map(Into::into), tone, ..row }
    }
}
