//! The Overview: the module's remaining checks under the causes that block them, as in `irscope report`.

use super::SccpView;
use super::findings::{Findings, Item, global_name};
use super::solved::Solved;
use crate::document::Entity;
use crate::document::later::{Fate, Later};
use crate::document::names::code;
use crate::explain::report::{Sort, Verdict, sites};
use crate::ir::Inst;
use crate::protocol::*;
use crate::render::analysis::At;
use crate::render::compose::{step_link, text};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

pub(super) const OVERVIEW: PanelId = 31;
const TITLE: &str = "Overview";

/// A module with this many checks, branches and divisions is too large to be read function by function.
const MANY_SITES: usize = 200;

pub(super) struct Overview<'d> {
    findings: Findings<'d>,
    lines: Vec<Line>,
    /// The line of each site, for the source tab.
    by_site: OnceCell<FxHashMap<Inst, Line>>,
}

/// A row, with its index in one of the lists of [`Findings`].
#[derive(Clone, Copy)]
enum Line {
    Cause(usize),
    Remaining(usize),
    FoldedHeading,
    Folded(usize),
}

impl<'d> Overview<'d> {
    fn new(findings: Findings<'d>) -> Self {
        let mut lines = Vec::new();
        for (index, group) in findings.groups.iter().enumerate() {
            lines.push(Line::Cause(index));
            lines.extend(group.items.iter().copied().map(Line::Remaining));
        }
        if !findings.folded.is_empty() {
            lines.push(Line::FoldedHeading);
            lines.extend((0..findings.folded.len()).map(Line::Folded));
        }
        Overview { findings, lines, by_site: OnceCell::new() }
    }

    fn item(&self, line: Line) -> Option<&Item<'d>> {
        match line {
            Line::Remaining(index) => Some(&self.findings.remaining[index]),
            Line::Folded(index) => Some(&self.findings.folded[index]),
            Line::Cause(_) | Line::FoldedHeading => None,
        }
    }

    /// The first row that selects an entity, a finding rather than a cause.
    fn row_of(&self, solved: &Solved, entity: Entity) -> Option<u32> {
        let groups = &self.findings.groups;
        let is_finding = |&line: &Line| self.item(line).is_some_and(|item| solved.entity_of(item.subject) == entity);
        let finding = self.lines.iter().position(is_finding);
        let is_cause = |line: &Line| matches!(*line, Line::Cause(index) if groups[index].cause == entity);
        finding.or_else(|| self.lines.iter().position(is_cause)).map(|row| row as u32)
    }

    fn caption(&self, has_debug_info: bool) -> Text {
        let Findings { remaining, folded, end, .. } = &self.findings;
        let survivors = remaining.iter().filter(|item| matches!(item.fate, Some(Fate::Survives))).count();
        text![
            "Checks, branches and divisions: ",
            folded.len(),
            " folded or dead, ",
            remaining.len(),
            " remaining",
            end.map(|_| text![", ", survivors, " of them still in the last dump"]),
            ". Select one to see why.",
            (!has_debug_info).then_some(" Compile with -g for source lines.")
        ]
    }
}

impl<'d> SccpView<'d> {
    fn overview(&self) -> Option<&Overview<'d>> {
        let new = || Some(Overview::new(Findings::new(&self.run.solved, &self.facts()?, self.run.only)));
        self.overview.get_or_init(new).as_ref()
    }

    /// Who brings a pipeline's dumps has come for what remains, and a large module needs a place to start from.
    pub(super) fn overview_comes_first(&self, at: At) -> bool {
        let document = self.run.solved.document;
        let is_large = || {
            let mut sites = document.functions().iter().flat_map(|&function| sites(&document.module, function));
            self.run.only.is_none() && sites.nth(MANY_SITES - 1).is_some()
        };
        self.run.is_end(at.step) && *self.opens_on_overview.get_or_init(|| Later::of(document).is_some() || is_large())
    }

    pub(super) fn site_outcome(&self, at: At, site: Inst) -> Option<(String, Tone)> {
        let overview = self.run.is_end(at.step).then(|| self.overview())??;
        let by_site =
            || overview.lines.iter().filter_map(|&line| Some((overview.item(line)?.site.inst, line))).collect();
        overview.item(*overview.by_site.get_or_init(by_site).get(&site)?).map(outcome)
    }

    pub(super) fn overview_panel(&self, at: At) -> Panel {
        let note = |note| Panel::new(OVERVIEW, TITLE, Body::Prose(vec![note]));
        if !self.run.is_end(at.step) {
            let end = step_link("the last step", self.run.log.steps());
            return note(text!["What remains is known only at the fixed point. Go to ", end, "."]);
        }
        let is_in_sight = at.shows(OVERVIEW) || at.front == Front::Automatic && self.overview_comes_first(at);
        let Some(overview) = is_in_sight.then(|| self.overview()).flatten() else {
            return note(text!["Finding the causes…"]);
        };
        let columns = [("Cause, and what it blocks", Width::Wide), ("Place", Width::Place), ("Outcome", Width::Short)];
        let focus = at.selection.and_then(|selection| overview.row_of(&self.run.solved, selection));
        Panel::table(OVERVIEW, TITLE, &columns, overview.lines.len() as u32, focus)
            .caption(overview.caption(self.run.solved.document.has_debug_info()))
    }

    pub(super) fn overview_row(&self, index: u32) -> Option<Row> {
        let Overview { findings, lines, .. } = self.overview()?;
        let heading = |words| Row::new([words, Text::default(), Text::default()]).tone(Tone::Heading);
        Some(match *lines.get(index as usize)? {
            Line::Cause(index) => {
                let group = &findings.groups[index];
                heading(text![group.items.len(), " blocked by ", &group.title]).about(group.cause)
            }
            Line::Remaining(index) => self.finding_row(&findings.remaining[index]),
            Line::FoldedHeading => heading(text![findings.folded.len(), " folded or dead"]),
            Line::Folded(index) => self.finding_row(&findings.folded[index]),
        })
    }

    fn finding_row(&self, item: &Item) -> Row {
        let document = self.run.solved.document;
        let what = text![item.site.sort.words(), " in ", code(global_name(document, item.function))];
        let place = match item.place {
            Some(place) => text![place.to_string()],
            None => text![document.line(item.site.inst).map(|line| text!["line ", line])],
        };
        let (outcome, tone) = outcome(item);
        let row = Row::new([what, place, text![outcome]]).tone(tone).about(self.run.solved.entity_of(item.subject));
        Row { depth: 1, ..row }
    }
}

fn outcome(item: &Item) -> (String, Tone) {
    let (words, tone) = match (item.verdict, item.fate) {
        (Verdict::Folded, _) if item.site.sort == Sort::Division => ("by a constant", Tone::Good),
        (Verdict::Folded, _) => ("folded", Tone::Good),
        (Verdict::Fails, _) => ("always fails", Tone::Warning),
        (Verdict::Dead, _) => ("never runs", Tone::Dead),
        (_, Some(Fate::Survives)) => ("survives", Tone::Bad),
        (_, Some(Fate::Gone { dump, is_next: true })) => return (format!("goes in {}", dump.pass()), Tone::Partial),
        (_, Some(Fate::Gone { .. })) => ("goes later", Tone::Partial),
        (_, Some(Fate::Unclear) | None) => ("remains", Tone::Plain),
    };
    (words.to_owned(), tone)
}
