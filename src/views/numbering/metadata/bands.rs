//! The groups as a picture: a band for the module and one for each function, between which metadata is seen to move.

use super::MetadataIds;
use crate::document::Entity;
use crate::enumerate::Action;
use crate::ir::{Global, Md};
use crate::protocol::PartForm::{Band, Bar, Cell, End, Middle, Start};
use crate::protocol::{Picture, PicturePart as Part, Tone};
use crate::render::analysis::At;
use crate::render::compose::counted;

const COLUMNS: usize = 7;
const CELL: (i32, i32) = (58, 20);
/// From one cell to the next, with room below it for its number.
const PITCH: (i32, i32) = (62, 37);
const MARGIN: i32 = 8;
const INNER: i32 = COLUMNS as i32 * PITCH.0 + 4;
const WIDTH: i32 = INNER + 2 * MARGIN;

const MAX_BANDS: usize = 4;
const MODULE_ROWS: usize = 2;
/// The strip of all functions has a column for so many of them that it needs no more than this.
const STRIP_COLUMNS: usize = 108;
const STRIP_HEIGHT: i32 = 28;

/// One group at one step. Only the members in sight are looked at, since a group may have a million.
struct Group<'a> {
    function: Option<Global>,
    len: usize,
    member: Box<dyn Fn(usize) -> Md + 'a>,
    /// The member to keep in sight.
    focus: Option<usize>,
    rows: usize,
}

#[derive(Default)]
struct Canvas {
    parts: Vec<Part>,
    description: String,
    y: i32,
}

impl MetadataIds<'_> {
    /// Whether the picture leaves nothing out.
    pub(super) fn fits_bands(&self) -> bool {
        let walk = &self.walk;
        let fits = |&function: &Global| {
            let group = walk.group(Some(function));
            group.finished.len() + group.locals.len() <= COLUMNS
        };
        walk.owners.len() <= MAX_BANDS && walk.joined.len() <= MODULE_ROWS * COLUMNS && walk.owners.iter().all(fits)
    }

    /// What the step is about, or else the selection if the user has just made it.
    fn in_focus(&self, at: At) -> Option<Md> {
        at.focus().and_then(|entity| self.as_metadata(entity)).or(self.subject(at.step))
    }

    fn module_group(&self, at: At) -> Group<'_> {
        let (walk, is_sorted) = (&self.walk, self.walk.sort_step <= at.step);
        let life = self.in_focus(at).map(|md| walk.life(md));
        let is_here = life.filter(|life| life.numbered <= at.step && (life.owner.is_none() || life.shared <= at.step));
        Group {
            function: None,
            len: walk.joined.partition_point(|&(_, step)| step <= at.step),
            member: Box::new(move |index| if is_sorted { walk.sorted[index] } else { walk.joined[index].0 }),
            focus: is_here.map(|life| if is_sorted { life.id } else { life.joined } as usize),
            rows: walk.joined.len().div_ceil(COLUMNS).clamp(1, MODULE_ROWS),
        }
    }

    /// Until the sort, a function's band keeps the places of what has left it.
    fn own_len(&self, at: At, function: Global) -> usize {
        let (walk, group) = (&self.walk, self.walk.group(Some(function)));
        if walk.sort_step <= at.step {
            return group.sorted.len();
        }
        walk.finished[group.finished].partition_point(|&(md, _)| walk.life(md).numbered <= at.step)
    }

    fn function_group(&self, at: At, function: Global) -> Group<'_> {
        let (walk, is_sorted) = (&self.walk, self.walk.sort_step <= at.step);
        let (group, own) = (walk.group(Some(function)), self.own_len(at, function));
        let len = own + walk.locals[group.locals.clone()].partition_point(|&(_, step, _)| step <= at.step);
        let member = move |index: usize| match index.checked_sub(own) {
            Some(local) => walk.locals[group.locals.start + local].0,
            None if is_sorted => walk.sorted[group.sorted.start + index],
            None => walk.finished[group.finished.start + index].0,
        };
        let focus = self.in_focus(at).and_then(|md| (0..len).position(|index| member(index) == md));
        Group { function: Some(function), len, member: Box::new(member), focus, rows: 1 }
    }

    /// All functions if they are few. Else a page of those that have a group, with the one that a move leaves.
    fn functions_in_sight(&self, at: At) -> Vec<Global> {
        let (all, owners) = (self.setup.document.functions(), &self.walk.owners);
        if all.len() <= MAX_BANDS {
            return all.to_vec();
        }
        let place = owners.iter().position(|&owner| Some(owner) == at.function).unwrap_or(0);
        let start = (place - place % MAX_BANDS).min(owners.len().saturating_sub(MAX_BANDS));
        let mut shown: Vec<Global> = owners[start..].iter().copied().take(MAX_BANDS).collect();
        if let Some(Action::Share(md)) = self.event(at.step).map(|event| event.action)
            && let Some(left) = self.walk.life(md).owner.filter(|left| !shown.contains(left))
        {
            shown.remove(if place == start { shown.len() - 1 } else { 0 });
            shown.insert(0, left);
        }
        shown
    }

    pub(super) fn bands(&self, at: At) -> Picture {
        let functions = self.functions_in_sight(at);
        let mut groups = vec![self.module_group(at)];
        groups.extend(functions.iter().map(|&function| self.function_group(at, function)));
        let most_ids = groups[0].len + groups[1..].iter().map(|group| group.len).max().unwrap_or(0);

        let mut canvas = Canvas::default();
        for group in &groups {
            self.draw_heading(&mut canvas, at, group, most_ids);
            self.draw_members(&mut canvas, at, group);
        }
        if self.walk.owners.len() > MAX_BANDS {
            self.draw_strip(&mut canvas, at, &functions);
        }
        let Canvas { mut parts, description, y } = canvas;
        if let Some(Action::Share(md)) = self.event(at.step).map(|event| event.action) {
            let left =
                parts.iter().find(|part| part.key == format!("left {}", md.index())).map(|part| (part.x, part.y));
            for part in parts.iter_mut().filter(|part| part.key == md.index().to_string()) {
                part.from = left;
            }
        }
        Picture { name: "metadata-groups".to_owned(), width: WIDTH, height: y + MARGIN, description, parts }
    }

    /// A group's name and size, and after the sort its IDs as a stretch of all IDs.
    fn draw_heading(&self, canvas: &mut Canvas, at: At, group: &Group, most_ids: usize) {
        let key = |what: &str| format!("{what} {:?}", group.function.map(|function| function.index()));
        let name = group.function.map_or_else(|| "Module".to_owned(), |function| self.setup.document.label(function));
        let first = group.function.map_or(0, |_| self.walk.shared_len);
        let is_sorted = self.walk.sort_step <= at.step;
        let has_left = |index| self.walk.life((group.member)(index)).shared <= at.step;
        let left =
            group.function.filter(|_| !is_sorted).map_or(0, |_| (0..group.len).filter(|&it| has_left(it)).count());
        let size = match group.len {
            0 => "empty".to_owned(),
            1 if is_sorted => format!("ID {first}"),
            len if is_sorted => format!("IDs {first} to {}", first + len - 1),
            len if left > 0 => format!("{}, {left} moved", counted(len - left, "piece")),
            len => counted(len, "piece").to_string(),
        };
        canvas.description += &format!("{name}, {size}");
        canvas.y += 18;
        let title = Part::label(key("name"), Start, (MARGIN, canvas.y), name).tone(Tone::Heading).within(INNER / 2);
        canvas.parts.push(Part { subject: group.function.map(|function| Entity::from(function).into()), ..title });
        canvas.parts.push(Part::label(key("size"), End, (WIDTH - MARGIN, canvas.y), size).tone(Tone::Pending));
        if is_sorted && group.len > 0 {
            let x = |id: usize| (id as f64 / most_ids as f64 * f64::from(INNER - 2)) as i32;
            let size = (x(first + group.len) - x(first) + 2, 4);
            let tone = if group.function.is_some() { Tone::Good } else { Tone::Changed };
            canvas.parts.push(Part::new(key("ids"), Bar, (MARGIN + x(first), canvas.y + 5), size).tone(tone));
        }
        canvas.y += 10;
        let height = group.rows as i32 * PITCH.1 + 4;
        canvas.parts.push(Part::new(key("band"), Band, (MARGIN, canvas.y), (INNER, height)));
    }

    fn draw_members(&self, canvas: &mut Canvas, at: At, group: &Group) {
        let is_sorted = self.walk.sort_step <= at.step;
        // Members are shown by the row, so that they stand still while a row fills.
        let focus = group.focus.unwrap_or(if is_sorted { 0 } else { group.len.saturating_sub(1) });
        let start = (focus / COLUMNS).saturating_sub(group.rows - 1) * COLUMNS;
        let end = group.len.min(start + group.rows * COLUMNS);
        for index in start..end {
            let (md, slot) = ((group.member)(index), index - start);
            let (x, y) =
                (MARGIN + 4 + (slot % COLUMNS) as i32 * PITCH.0, canvas.y + 4 + (slot / COLUMNS) as i32 * PITCH.1);
            let has_moved = self.walk.life(md).shared <= at.step;
            let (key, tone, remark) = match group.function {
                Some(_) if has_moved => (format!("left {}", md.index()), Tone::Dead, " (moved to the module)"),
                // A list of constants can be local to several functions.
                Some(function) if self.walk.life(md).owner.is_none() => {
                    (format!("local {} {}", function.index(), md.index()), Tone::Plain, "")
                }
                None if has_moved => (md.index().to_string(), Tone::Changed, " (moved here)"),
                _ => (md.index().to_string(), Tone::Plain, ""),
            };
            let tone = if tone != Tone::Dead && self.subject(at.step) == Some(md) { Tone::Current } else { tone };
            let label = self.setup.document.label(md);
            canvas.description += &format!("{} {label}{remark}", if index == start { ":" } else { "," });
            let number = match is_sorted {
                true => format!("ID {}", group.function.map_or(0, |_| self.walk.shared_len) + index),
                false => format!("no. {}", self.walk.life(md).place + 1),
            };
            // A long number needs all the room.
            let fits = number.len() as i32 * Picture::CHARACTER <= CELL.0;
            let number =
                if fits { &number } else { number.trim_start_matches(|letter: char| !letter.is_ascii_digit()) };
            let place = (x + CELL.0 / 2, y + CELL.1 + 12);
            canvas.parts.push(Part::label(format!("number {key}"), Middle, place, number).tone(Tone::Pending));
            canvas.parts.push(
                Part::new(key, Cell, (x, y), CELL).text(label).within(CELL.0 - 4).tone(tone).about(Entity::from(md)),
            );
        }
        canvas.description += if end - start < group.len { ", and others. " } else { ". " };
        canvas.y += group.rows as i32 * PITCH.1 + 4;
    }

    /// The sizes of all functions' groups side by side, with those of the bands marked.
    fn draw_strip(&self, canvas: &mut Canvas, at: At, shown: &[Global]) {
        let owners = &self.walk.owners;
        let columns = owners.chunks(owners.len().div_ceil(STRIP_COLUMNS));
        let size = |functions: &[Global]| functions.iter().map(|&it| self.own_len(at, it)).max().unwrap_or(0);
        let sizes: Vec<usize> = columns.clone().map(size).collect();
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let title = format!("All {} functions' groups", owners.len());
        canvas.description += &format!("{title}: the largest has {largest}.");
        canvas.y += 18;
        canvas.parts.push(Part::label("all", Start, (MARGIN, canvas.y), title).tone(Tone::Heading));
        let scale = Part::label("largest", End, (WIDTH - MARGIN, canvas.y), format!("up to {largest}"));
        canvas.parts.push(scale.tone(Tone::Pending));
        canvas.y += 6 + STRIP_HEIGHT;
        let pitch = INNER / sizes.len() as i32;
        for (column, (functions, size)) in (0..).zip(columns.zip(sizes)) {
            let height = 2 + (size as f64 / largest.max(1) as f64 * f64::from(STRIP_HEIGHT - 2)) as i32;
            let tone = if functions.iter().any(|it| shown.contains(it)) { Tone::Current } else { Tone::Pending };
            let bar = Part::new(
                format!("all {column}"),
                Bar,
                (MARGIN + column * pitch, canvas.y - height),
                (pitch - 1, height),
            );
            canvas.parts.push(bar.tone(tone).about(Entity::from(functions[0])));
        }
    }
}
