//! The lattice as a picture: where the step's value stands, where it came from, and how near it is to being widened.

use super::history::NumberLine;
use super::recording::Recording;
use crate::document::Entity;
use crate::ir::Type;
use crate::num::Sign;
use crate::passes::sccp::{Cell, MAX_EXTENSIONS, Rule, State, What};
use crate::protocol::PartForm::{self, Bar, End, Line, Middle, Ring, Start};
use crate::protocol::{Interval, Level, Picture, PicturePart as Part, Tone};
use crate::render::analysis::At;
use crate::trace::Step;

const WIDTH: i32 = 240;
const HEIGHT: i32 = 232;
const MARGIN: i32 = 10;
const INNER: i32 = WIDTH - 2 * MARGIN;
const LEVEL: (i32, i32) = (98, 18);
/// Where the number line and the count of extensions are.
const AXIS: i32 = 190;
const COUNT: i32 = 224;

/// How far back to look for a value to show, at a step that is about none.
const MAX_LOOK_BACK: Step = 500;

const LEVELS: [Level; 6] =
    [Level::Unknown, Level::Undef, Level::Constant, Level::NotConstant, Level::Range, Level::Overdefined];

/// Each level with one that lies right below it. "Not constant" is a way of its own: all but one constant, for
/// values that are not integers.
const WAYS: [(Level, Level); 6] = [
    (Level::Unknown, Level::Undef),
    (Level::Undef, Level::Constant),
    (Level::Constant, Level::Range),
    (Level::Range, Level::Overdefined),
    (Level::Unknown, Level::NotConstant),
    (Level::NotConstant, Level::Overdefined),
];

/// A level's name, its top left corner, and the tone of a value that is there.
fn look(level: Level) -> (&'static str, (i32, i32), Tone) {
    let (left, middle, right) = (MARGIN + 4, (WIDTH - LEVEL.0) / 2, WIDTH - MARGIN - 4 - LEVEL.0);
    let row = |row: i32| 40 + 28 * row;
    match level {
        Level::Unknown => ("unknown", (middle, row(0)), Tone::Plain),
        Level::Undef => ("undef", (left, row(1)), Tone::Partial),
        Level::Constant => ("constant", (left, row(2)), Tone::Good),
        Level::NotConstant => ("not constant", (right, row(2)), Tone::Partial),
        Level::Range => ("range", (left, row(3)), Tone::Partial),
        Level::Overdefined => ("overdefined", (middle, row(4)), Tone::Bad),
    }
}

/// The levels and the ways between them, for a value that goes from one level to another or stays.
fn levels(moved: Option<(Level, Level)>) -> Vec<Part> {
    let mut parts = Vec::new();
    for (index, (upper, lower)) in WAYS.into_iter().enumerate() {
        let ((_, from, _), (_, to, _)) = (look(upper), look(lower));
        let is_taken = moved.is_some_and(|(old, new)| {
            let is_aside = |levels: [Level; 2]| levels.contains(&Level::NotConstant);
            old <= upper && lower <= new && is_aside([old, new]) == is_aside([upper, lower])
        });
        let start = (from.0 + LEVEL.0 / 2, from.1 + LEVEL.1);
        let line = Part::new(format!("way {index}"), Line, start, (to.0 - from.0, to.1 - start.1));
        parts.push(line.tone(if is_taken { Tone::Current } else { Tone::Plain }));
    }
    for level in LEVELS {
        let (name, place, tone) = look(level);
        let tone = if moved.is_some_and(|(_, new)| new == level) { tone } else { Tone::Plain };
        parts.push(Part::new(name, PartForm::Cell, place, LEVEL).text(name).tone(tone));
    }
    parts
}

fn ring(key: String, level: Level) -> Part {
    let (_, (x, y), _) = look(level);
    Part::new(key, Ring, (x - 3, y - 3), (LEVEL.0 + 6, LEVEL.1 + 6))
}

/// The range before the step as a thin bar, and the one after it as a thick one with its ends.
fn number_line([old, new]: [Vec<Interval>; 2]) -> Vec<Part> {
    let x = |share: f64| MARGIN + (share * f64::from(INNER - 4)) as i32;
    let bar = |key, interval: &Interval, y, height| {
        Part::new(key, Bar, (x(interval.from), y), (x(interval.to) - x(interval.from) + 4, height))
    };
    let mut parts = vec![Part::new("axis", Line, (MARGIN, AXIS), (INNER, 0))];
    for (index, interval) in old.iter().enumerate() {
        parts.push(bar(format!("old {index}"), interval, AXIS - 9, 3).tone(Tone::Pending));
    }
    for (index, interval) in new.iter().enumerate() {
        parts.push(bar(format!("new {index}"), interval, AXIS - 4, 8).tone(Tone::Current));
        let (first, last) = (&interval.first, &interval.last);
        let ends = if first == last { first.clone() } else { format!("{first} to {last}") };
        let (form, at) = match (new.len(), index) {
            (1, _) => (Middle, (x(interval.from) + x(interval.to)) / 2 + 2),
            (_, 0) => (Start, MARGIN),
            _ => (End, WIDTH - MARGIN),
        };
        let mut label =
            Part::label(format!("ends {index}"), form, (at, AXIS + 17), ends).within(WIDTH / new.len() as i32);
        if form == Middle {
            let half = label.text.chars().count() as i32 * Picture::CHARACTER / 2;
            label.x = at.clamp(half, WIDTH - half);
        }
        parts.push(label);
    }
    parts
}

impl Recording<'_> {
    /// The selected value, or else the step's, or else the one that changed last.
    fn cell_to_draw(&self, at: At) -> Option<Cell> {
        let solved = &self.solved;
        let selected = at.focus().and_then(Entity::value).and_then(|value| solved.cell(value));
        let revisited = match self.log.get(at.step).map(|event| event.what) {
            Some(What::Revisit(inst)) if solved.module[inst].ty != Type::VOID => Some(Cell::of(inst)),
            _ => None,
        };
        let recent = at.step.saturating_sub(MAX_LOOK_BACK)..=at.step;
        let whole = selected.or(revisited).and_then(|cell| cell.fields(&solved.module).next());
        whole.or_else(|| recent.rev().find_map(|step| Some(self.change(step)?.cell)))
    }

    /// How near a range is to being widened, where that can happen.
    fn extensions(&self, cell: Cell, step: Step) -> Option<(String, Tone)> {
        let change = self.change(self.changes.latest(cell, step)?)?;
        if change.widened {
            return Some(("Widened: it grew too often".to_owned(), Tone::Bad));
        }
        let State::Range { extensions, .. } = change.new else { return None };
        let module = &self.solved.module;
        let (used, limit) = match (change.rule, cell.value.as_inst()) {
            (Rule::Passed | Rule::CallResult | Rule::LoadTracked, _) => (extensions, MAX_EXTENSIONS),
            (Rule::Phi, Some(phi)) => {
                let block = module[phi].block?;
                let edges = module.phi_blocks(phi).iter().filter(|&&from| self.is_feasible(from, block, step)).count();
                (extensions.max(edges as u8), edges as u8 + 1)
            }
            _ => return None,
        };
        let tone = if used < limit { Tone::Pending } else { Tone::Warning };
        Some((format!("Widening count: {} of {limit}", used.min(limit)), tone))
    }

    pub(super) fn diagram(&self, at: At, sign: Sign) -> Picture {
        let picture = |description, parts| Picture {
            name: "lattice".to_owned(),
            width: WIDTH,
            height: HEIGHT,
            description,
            parts,
        };
        let Some(cell) = self.cell_to_draw(at) else {
            let mut parts = levels(None);
            parts.push(Part::label("name", Middle, (WIDTH / 2, 14), "Values start at the top"));
            parts.push(Part::label("state", Middle, (WIDTH / 2, 29), "and move down."));
            let words = "Values start as unknown, and move through undef, constant and range to overdefined.";
            return picture(words.to_owned(), parts);
        };
        let solved = &self.solved;
        let (old, new) = (self.state(cell, at.step.saturating_sub(1)), self.state(cell, at.step));
        let (from, to) = (solved.level(old), solved.level(new));
        let (name, state) = (solved.name(cell).to_string(), solved.state(new, sign).to_string());
        let mut description = format!("{name} is {state}, at the level “{}”.", look(to).0);

        let mut parts = levels(Some((from, to)));
        let title = Part::label("name", Middle, (WIDTH / 2, 14), name).tone(Tone::Heading);
        parts.push(title.within(WIDTH).about(solved.entity(cell.value)));
        parts.push(Part::label("state", Middle, (WIDTH / 2, 29), state).tone(look(to).2).within(WIDTH));
        // Its key is new at each step, so that it is never seen to pass from one value to another.
        let mut here = ring(format!("ring {}", at.step), to).tone(Tone::Current);
        if from != to {
            let before = ring("before".to_owned(), from).tone(Tone::Pending);
            here.from = Some((before.x, before.y));
            parts.push(before);
        }
        parts.push(here);
        if old != new {
            description += &format!(" Before this step it was {}.", solved.state(old, sign));
        }
        let states = [if old == new { State::Unknown } else { old }, new];
        if let Some(line) = NumberLine::new(solved, cell, sign, states) {
            parts.extend(number_line(states.map(|state| line.intervals(state))));
        }
        if let Some((words, tone)) = self.extensions(cell, at.step) {
            description += &format!(" {words}.");
            parts.push(Part::label("count", Middle, (WIDTH / 2, COUNT), words).tone(tone));
        }
        picture(description, parts)
    }
}
