//! The tables of the Metadata view at a step.
//!
//! Until the sort, what moves to the module keeps its row in the function's group, marked as gone.

use super::MetadataIds;
use crate::document::Entity;
use crate::enumerate::{Action, MdClass};
use crate::ir::{Global, Md};
use crate::protocol::{Figure, Panel, PanelId, Row, Slot, Tone, Width, Width::*};
use crate::render::analysis::At;
use crate::render::compose::text;
use crate::trace::Step;

const GROUPS: PanelId = 0;
const STACK: PanelId = 1;
const BANDS: PanelId = 2;

const COLUMNS: [(&str, Width); 5] =
    [("ID", Number), ("Walk", Number), ("Metadata", Wide), ("Kind", Short), ("Move", Short)];

/// How the two groups lie in the one table, each under a heading.
struct Layout {
    is_sorted: bool,
    module: u32,
    function: Option<Global>,
    own: u32,
    locals: u32,
}

impl MetadataIds<'_> {
    fn layout(&self, at: At) -> Layout {
        let walk = &self.walk;
        // A move is best seen with the group that it leaves.
        let function = match self.event(at.step).map(|event| (event.action, event.function(self.setup.module()))) {
            Some((Action::Share(md), by)) if at.focus().is_none() && (by.is_none() || by == at.function) => {
                walk.life(md).owner
            }
            _ => at.function,
        };
        let (group, is_sorted) = (walk.group(function), walk.sort_step <= at.step);
        let finished = || walk.finished[group.finished].partition_point(|&(md, _)| walk.life(md).numbered <= at.step);
        Layout {
            is_sorted,
            module: walk.joined.partition_point(|&(_, step)| step <= at.step) as u32,
            function,
            own: if is_sorted { group.sorted.len() } else { finished() } as u32,
            locals: walk.locals[group.locals].partition_point(|&(_, step, _)| step <= at.step) as u32,
        }
    }

    fn row_of(&self, at: At, layout: &Layout, md: Md) -> Option<u32> {
        let life = self.walk.life(md);
        if life.numbered > at.step {
            return self.walk.local_id(layout.function, md).filter(|&(_, step)| step <= at.step).map(|(id, _)| id + 2);
        }
        match life.owner.filter(|_| at.step < life.shared) {
            None => Some(1 + if layout.is_sorted { life.id } else { life.joined }),
            owner if owner != layout.function => None,
            _ if layout.is_sorted => Some(life.id + 2),
            owner => Some(layout.module + 2 + life.place - self.walk.group(owner).finished.start as u32),
        }
    }

    pub(super) fn all_panels(&self, at: At) -> Vec<Panel> {
        let layout = self.layout(at);
        let rows = 1 + layout.module + layout.function.map_or(0, |_| 1 + layout.own + layout.locals);
        let wanted = [at.focus().and_then(|entity| self.as_metadata(entity)), self.subject(at.step)];
        let heading = self.event(at.step).and_then(|event| match event.action {
            Action::SortMetadata => Some(0),
            Action::Incorporate(_) => Some(1 + layout.module),
            _ => None,
        });
        let focus = wanted.into_iter().flatten().find_map(|md| self.row_of(at, &layout, md)).or(heading);
        let caption = if layout.is_sorted {
            "Sorted by group, then kind, then the order of the walk. Each function's IDs go on from the module's."
        } else {
            "Metadata joins a group when the walk finishes it. There are no IDs until the sort."
        };
        let depth = self
            .walk
            .steps
            .log
            .get(at.step)
            .map_or(0, |moment| self.walk.stack.len(moment.stack) + moment.delayed.end - moment.delayed.start);
        let stack = Panel::table(STACK, "Walk", &[("Node", Wide), ("State", Short)], depth, None);
        let about_stack =
            if depth == 0 { "No node is being walked." } else { "The stack from its top, then what is delayed." };
        let mut panels = vec![
            Panel::table(GROUPS, "Groups", &COLUMNS, rows, focus).caption(caption),
            stack.slot(Slot::Side).caption(about_stack),
        ];
        if !self.walk.finished.is_empty() {
            let bands = Panel::figure(BANDS, "Bands", Figure::Picture(self.bands(at))).caption(caption);
            panels.insert(if self.fits_bands() { 0 } else { 1 }, bands);
        }
        panels
    }

    pub(super) fn panel_row(&self, at: At, panel: PanelId, index: u32) -> Row {
        if panel == STACK {
            return self.stack_row(at, index).unwrap_or_default();
        }
        let (walk, layout) = (&self.walk, self.layout(at));
        let heading = |title| Row::new([text![""], text![""], title, text![""], text![""]]).tone(Tone::Heading);
        let group = walk.group(layout.function);
        match (index.checked_sub(1), index.checked_sub(layout.module + 2).map(|offset| offset as usize)) {
            (None, _) => heading(text!["Module"]),
            (Some(offset), None) if offset == layout.module => {
                heading(text![layout.function.map(|function| self.setup.name(function))])
            }
            (Some(offset), None) if layout.is_sorted => self.member_row(at, walk.sorted[offset as usize], true),
            (Some(offset), None) => self.member_row(at, walk.joined[offset as usize].0, true),
            (_, Some(offset)) if offset >= layout.own as usize => {
                let (md, step, _) = walk.locals[group.locals.start + offset - layout.own as usize];
                let cells = [text![index - 2], text![""], self.setup.cell(md), text!["local"], text![""]];
                self.finish_row(at, Row::new(cells), md, step)
            }
            (_, Some(offset)) if layout.is_sorted => {
                self.member_row(at, walk.sorted[group.sorted.start + offset], false)
            }
            (_, Some(offset)) => self.member_row(at, walk.finished[group.finished.start + offset].0, false),
        }
    }

    fn member_row(&self, at: At, md: Md, in_module: bool) -> Row {
        let life = self.walk.life(md);
        let kind = match MdClass::of(self.setup.module(), md) {
            MdClass::String => "string",
            MdClass::Constant => "constant",
            MdClass::Distinct => "distinct",
            MdClass::Uniqued => "uniqued",
        };
        let (moved, tone) = match life.owner.filter(|_| life.shared <= at.step) {
            Some(owner) if in_module => (text!["from ", self.setup.name(owner)], Tone::Changed),
            Some(_) => (text!["to module"], Tone::Removed),
            None => (text![""], Tone::Plain),
        };
        let id = (self.walk.sort_step <= at.step).then_some(life.id);
        let row = Row::new([text![id], text![life.place + 1], self.setup.cell(md), text![kind], moved]);
        match tone {
            Tone::Removed => row.about(Entity::from(md)).made_at(life.shared).tone(tone),
            Tone::Changed => self.finish_row(at, row.tone(tone), md, life.shared),
            _ => self.finish_row(at, row, md, life.numbered),
        }
    }

    fn finish_row(&self, at: At, row: Row, md: Md, step: Step) -> Row {
        let tone = if self.subject(at.step) == Some(md) { Tone::Current } else { row.tone };
        row.about(Entity::from(md)).made_at(step).tone(tone)
    }

    fn stack_row(&self, at: At, index: u32) -> Option<Row> {
        let (walk, moment) = (&self.walk, self.walk.steps.log.get(at.step)?);
        let (md, state, tone) = match index.checked_sub(walk.stack.len(moment.stack)) {
            Some(offset) => (walk.delayed[(moment.delayed.start + offset) as usize], "delayed", Tone::Pending),
            None => {
                (*walk.stack.get(moment.stack, index)?, if index == 0 { "walking" } else { "waiting" }, Tone::Plain)
            }
        };
        let step = walk.life(md).entered.min(walk.life(md).delayed);
        Some(self.finish_row(at, Row::new([self.setup.cell(md), text![state]]).tone(tone), md, step))
    }
}
