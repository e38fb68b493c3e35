//! The tables and figures of the two views.

use super::graph::{MAX_DRAWN, MAX_WITH_STATES, block_lines};
use super::listing::Listing;
use super::solved::Solved;
use super::{SccpView, sign};
use crate::document::Entity;
use crate::document::names::code;
use crate::ir::Value;
use crate::ir::attributes::AttrKind;
use crate::passes::sccp::{Cell, Scope, What};
use crate::protocol::*;
use crate::render::analysis::At;
use crate::render::compose::{listed, step_link, text};

const GRAPH: PanelId = 0;
pub(super) const VALUES: PanelId = 1;
const GLOBALS: PanelId = 2;
const LATTICE: PanelId = 23;
const HIDDEN: PanelId = 24;
pub(super) const REWRITE: PanelId = 3;
const PINS: PanelId = 4;
const INST_WORKLIST: PanelId = 5;
const BLOCK_WORKLIST: PanelId = 6;
pub(super) const WHY: PanelId = 7;
const COPIES: PanelId = 8;
/// The first of one for each field.
const HISTORY: PanelId = 9;

/// The most copies of a value, and fields of a struct whose history is drawn.
const MAX_COPIES: usize = 12;
const MAX_HISTORIES: usize = 4;

impl SccpView<'_> {
    pub(super) fn all_panels(&self, at: At) -> Vec<Panel> {
        let Some(function) = at.function else { return Vec::new() };
        let listing = self.listing(function);
        let mut panels = vec![self.graph_panel(at, &listing), self.values_panel(at, &listing)];
        if let Some(calls) = self.calls_panel(at, self.current(at)) {
            panels.insert(if self.calls_come_first() { 0 } else { 1 }, calls);
        }
        panels.extend(self.globals_panel(at));
        panels.extend(self.clones_panel(at));
        panels.push(self.rewrite_panel(at));
        panels.insert(if self.overview_comes_first(at) { 0 } else { panels.len() }, self.overview_panel(at));
        panels.splice(..0, self.pins_panel());
        // At the end they are empty, and the rewrite needs the room.
        if !self.run.is_end(at.step) {
            let diagram = Figure::Picture(self.run.diagram(at, sign(at)));
            panels.push(Panel::figure(LATTICE, "Lattice", diagram).slot(Slot::Side));
            panels.extend(self.worklist_panels(at));
        }
        if let Some(selection) = at.selection.filter(|_| at.hides_future) {
            let note = text!["How it ends is hidden until the lesson's question is answered."];
            panels.push(Panel::new(HIDDEN, "Why", Body::Prose(vec![note])).slot(Slot::Detail));
            panels.extend(selection.value().into_iter().flat_map(|value| self.value_panels(at, value)));
        } else if let Some(selection) = at.selection {
            panels.extend(self.verdict_panel(selection));
            panels.extend(self.why_panels(at, selection));
            panels.extend(selection.value().into_iter().flat_map(|value| self.value_panels(at, value)));
        }
        panels
    }

    pub(super) fn panel_row(&self, at: At, panel: PanelId, index: u32) -> Option<Row> {
        let solved @ Solved { document, module, .. } = &self.run.solved;
        let (worklists, event) = (&self.run.worklists, self.run.log.get(at.step));
        let elsewhere = |value: Value| {
            let function = module.function_of(value).filter(|&function| Some(function) != at.function)?;
            Some(text![" of ", document.name(function)])
        };
        Some(match panel {
            VALUES => self.value_row(at, *self.listing(at.function?).rows.get(index as usize)?),
            GLOBALS => self.value_row(at, (*self.globals.get(index as usize)?).into()),
            INST_WORKLIST => {
                let inst = *worklists.insts.versions.get(event?.insts, index)?;
                let words = match solved.predicate(inst.into()) {
                    Some(_) => solved.inst(inst),
                    None => text![document.quote(inst)],
                };
                Row::new([text![words, elsewhere(inst.into())]]).about(solved.entity(inst))
            }
            BLOCK_WORKLIST => {
                let block = *worklists.blocks.versions.get(event?.blocks, index)?;
                Row::new([text![document.name(block), elsewhere(block.into())]]).about(Entity::from(block))
            }
            super::clones::CLONES => self.clone_row(at, index, sign(at))?,
            super::overview::OVERVIEW => self.overview_row(index)?,
            PINS => self.what_if.as_ref()?.row(solved, index as usize, sign(at)),
            REWRITE => self.rewrite().diff.row(at, index, |entity| self.rewrite().explain(&self.run, entity, sign(at))),
            _ => return None,
        })
    }

    /// The value that a step is about, which may be a copy.
    fn current(&self, at: At) -> Option<Value> {
        match self.run.log.get(at.step)?.what {
            What::Change(change) => Some(change.cell.value),
            What::Revisit(inst) => Some(inst.into()),
            What::Edge { to: block, .. } | What::Visit(block) => Some(block.into()),
            What::Enter(_) | What::Clone { .. } | What::Abandon(_) => self.run.entity(at.step)?.value(),
            What::Redirect { call, .. } | What::Promote { call, .. } => Some(call.into()),
            What::FixedPoint(_) => None,
        }
    }

    /// What tables and the graph keep in sight.
    fn focus(&self, at: At) -> Option<Value> {
        match at.focus() {
            Some(Entity::Edge(_, to)) => Some(to.into()),
            Some(entity) => entity.value(),
            None => self.current(at),
        }
    }

    fn graph_panel(&self, at: At, listing: &Listing) -> Panel {
        const TITLE: &str = "Control flow";
        let (run, solved) = (&self.run, &self.run.solved);
        let blocks = &solved.module.function(listing.function).blocks;
        if blocks.len().max(listing.edges.len()) > MAX_DRAWN {
            let note = text![
                "A function with more than ",
                MAX_DRAWN,
                " blocks or edges is not drawn. The table of values has all of it."
            ];
            return Panel::new(GRAPH, TITLE, Body::Prose(vec![note]));
        }
        let (here, subject) = (self.current(at).and_then(|value| solved.home(value)), run.entity(at.step));
        let nodes = blocks
            .iter()
            .map(|&block| if Some(block) == here { Tone::Current } else { run.block_tone(block, at.step) });
        let edges = listing.edges.iter().map(|&(from, to)| match subject == Some(Entity::Edge(from, to)) {
            true => Tone::Current,
            false => run.edge_tone(from, to, at.step),
        });
        let focus = self.focus(at).and_then(|value| solved.home(value));
        let focus = blocks.iter().position(|&block| Some(block) == focus).map(|position| position as u32);
        let first = (focus.unwrap_or(0) as usize).saturating_sub(MAX_WITH_STATES / 2);
        let near =
            (0..).zip(blocks).skip(first.min(blocks.len().saturating_sub(MAX_WITH_STATES))).take(MAX_WITH_STATES);
        let notes = near
            .filter(|&(_, &block)| run.is_executable(block, at.step))
            .flat_map(|(node, &block)| run.notes(node, &block_lines(solved, block), at.step, sign(at)));
        let key = listing.function.index() as u32;
        let state = GraphState { key, nodes: nodes.collect(), edges: edges.collect(), focus, notes: notes.collect() };
        Panel::figure(GRAPH, TITLE, Figure::Graph(state))
    }

    fn values_panel(&self, at: At, listing: &Listing) -> Panel {
        let focus = self.focus(at).and_then(|value| listing.row_of.get(&value)).copied();
        Panel::table(VALUES, "Values", value_columns(self.has_origins()), listing.rows.len() as u32, focus)
            .caption("Select a value, block or edge to see why it ends as it does.")
    }

    fn has_origins(&self) -> bool {
        self.run.solved.module.find_named_metadata(b"llvm.dbg.cu").is_some()
    }

    fn value_row(&self, at: At, value: Value) -> Row {
        let (run, solved) = (&self.run, &self.run.solved);
        let (document, entity) = (solved.document, solved.entity(value));
        let cell = solved.cell(value);
        let is_live = solved.home(value).is_none_or(|block| run.is_executable(block, at.step));
        let (state, tone) = match cell.filter(|_| is_live) {
            Some(cell) => run.value_standing(cell, at.step, sign(at)),
            None => run.standing(value.into(), at.step, sign(at)).unwrap_or_default(),
        };
        let definition = match solved.predicate(value) {
            Some(predicate) => text!["a copy for where ", solved.guard(predicate)],
            None => {
                let (snippet, assignment) = (document.snippet(value), format!("{} = ", document.label(value)));
                text![cell.map(|_| code(snippet.strip_prefix(&assignment).unwrap_or(&snippet)))]
            }
        };
        let origin = self.has_origins().then(|| text![document.origin(entity)]);
        let name = cell
            .filter(|cell| !cell.contents)
            .map_or_else(|| text![document.name(entity)], |cell| solved.whole_name(cell));
        let tone = match tone {
            _ if self.current(at) == Some(value) => Tone::Current,
            Tone::Live => Tone::Heading,
            tone => tone,
        };
        let made = cell
            .and_then(|cell| cell.fields(&solved.module).filter_map(|cell| run.changes.latest(cell, at.step)).max());
        let made = made.or_else(|| run.reached.get(&value.as_block()?).copied());
        let cells = [name].into_iter().chain(origin).chain([text![code(state)], definition]);
        Row { step: made, ..Row::new(cells).tone(tone).about(entity) }
    }

    fn globals_panel(&self, at: At) -> Option<Panel> {
        let focus =
            self.focus(at).and_then(Value::as_global).and_then(|global| self.globals.binary_search(&global).ok());
        let panel = Panel::table(
            GLOBALS,
            "Results and globals",
            value_columns(self.has_origins()),
            self.globals.len() as u32,
            focus.map(|row| row as u32),
        );
        (self.run.solved.scope == Scope::Module && !self.globals.is_empty())
            .then(|| panel.caption("What carries values from one function to another, besides arguments."))
    }

    fn rewrite_panel(&self, at: At) -> Panel {
        const TITLE: &str = "Rewrite";
        if !self.run.is_end(at.step) {
            let end = step_link("the last step", self.run.log.steps());
            let note = text![
                "Until the fixed point the states are only guesses. Go to ",
                end,
                " to see what the pass makes of them."
            ];
            return Panel::new(REWRITE, TITLE, Body::Prose(vec![note]));
        }
        if self.run.solved.document.knows_clones() && !self.options.pins.is_empty() {
            let note = text![
                "Pins do not apply to the rewrite, so it may have other clones than these. Remove the pins to see it."
            ];
            return Panel::new(REWRITE, TITLE, Body::Prose(vec![note]));
        }
        if !at.shows(REWRITE) {
            return Panel::new(REWRITE, TITLE, Body::Prose(vec![text!["Running the pass…"]]));
        }
        let mut panel = self.rewrite().diff.panel(REWRITE, TITLE, at);
        if self.run.solved.scope == Scope::Function
            && at.function.is_some_and(|function| self.run.solved.module.has_fn_attr(function, AttrKind::OptNone))
        {
            panel.caption = text!["The pass skips this function because of optnone."];
        } else if !self.options.pins.is_empty() {
            panel.caption.push(" Pins do not apply to the rewrite.");
        }
        panel
    }

    fn pins_panel(&self) -> Option<Panel> {
        let Options { pins, specialize_calls: calls, .. } = &self.options;
        let calls = if self.run.solved.document.knows_clones() { &calls[..] } else { &[] };
        let [title, without, with, undo] = match calls {
            [] => ["Changed by pins", "Without pins", "With pins", "Remove all pins"],
            _ => ["What if", "Without", "With", "Undo all"],
        };
        let columns =
            [("Function", Width::Short), ("Value", Width::Short), (without, Width::Wide), (with, Width::Wide)];
        let changed = self.what_if.as_ref()?.changed.len();
        let verdict = if changed == 0 { "Nothing ends differently with " } else { "What ends differently with " };
        let asked =
            pins.iter().map(|pin| text![code(pin)]).chain(calls.iter().map(|call| text!["a clone for ", code(call)]));
        let panel = Panel::table(PINS, title, &columns, changed as u32, None);
        let panel = panel.caption(text![verdict, listed(asked.collect::<Vec<_>>().into_iter(), 4), "."]);
        Some(panel.offer(
            undo,
            Action::change(&self.options, |options| {
                options.pins.clear();
                options.specialize_calls.retain(|call| !calls.contains(call));
            }),
        ))
    }

    fn worklist_panels(&self, at: At) -> [Panel; 2] {
        let (worklists, event) = (&self.run.worklists, self.run.log.get(at.step));
        let insts = event.map_or(0, |event| worklists.insts.versions.len(event.insts));
        let blocks = event.map_or(0, |event| worklists.blocks.versions.len(event.blocks));
        [
            (INST_WORKLIST, "Instruction worklist", "To visit again, next first", insts),
            (BLOCK_WORKLIST, "Block worklist", "To visit, next first", blocks),
        ]
        .map(|(id, title, column, rows)| {
            Panel::table(id, title, &[(column, Width::Wide)], rows, None)
                .slot(Slot::Side)
                .caption((rows == 0).then_some("Empty."))
        })
    }

    /// The history of a selected value, and what branches say about it.
    fn value_panels(&self, at: At, value: Value) -> Vec<Panel> {
        let solved = &self.run.solved;
        let Some(cell) = solved.cell(value) else { return Vec::new() };
        let is_struct = solved.module.types.is_struct(cell.whole_type(&solved.module));
        let histories = cell.fields(&solved.module).take(MAX_HISTORIES).map(|cell| {
            let title = if is_struct { format!("History of field {}", cell.field) } else { "History".to_owned() };
            let last = if at.hides_future { at.step } else { u32::MAX };
            Panel::figure(HISTORY + cell.field, title, Figure::Lattice(self.run.path(cell, at.step, last, sign(at))))
        });
        histories.chain(self.copies_panel(at, value)).map(|panel| panel.slot(Slot::Detail)).collect()
    }

    fn copies_panel(&self, at: At, value: Value) -> Option<Panel> {
        let solved = &self.run.solved;
        let listing = self.listing(solved.module.function_of(value)?);
        let copies = listing.copies.get(&value)?;
        let lines = copies.iter().take(MAX_COPIES).filter_map(|&copy| {
            let state = solved.state(self.run.state(Cell::of(copy), at.step), sign(at));
            Some(text![
                solved.name(Cell::of(copy)),
                ", where ",
                solved.guard(solved.predicate(copy)?),
                ", is ",
                state,
                "."
            ])
        });
        let rest =
            copies.get(MAX_COPIES).map(|_| text!["The table of values has ", copies.len() - MAX_COPIES, " more."]);
        Some(Panel::new(COPIES, "Behind branches", Body::Prose(lines.chain(rest).collect())))
    }
}

fn value_columns(has_origins: bool) -> &'static [(&'static str, Width)] {
    const COLUMNS: &[(&str, Width)] = &[("Value", Width::Short), ("State", Width::Wide), ("Definition", Width::Wide)];
    const WITH_ORIGIN: &[(&str, Width)] = &[COLUMNS[0], ("In the source", Width::Wide), COLUMNS[1], COLUMNS[2]];
    if has_origins { WITH_ORIGIN } else { COLUMNS }
}
