//! The comparison as a table: the module's part, lined up once, and the shown function's, lined up on demand.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::align::{Pair, Shifts, Verdict, align};
use super::{Rule, Side};
use crate::document::Entity;
use crate::document::names::code;
use crate::ir::Global;
use crate::protocol::{Action, Body, Notice, Panel, PanelId, Profile, Row, Text, Tone, Width};
use crate::render::analysis::At;
use crate::render::compose::{counted, listed, text};
use crate::views::numbering::setup::{Setup, braced};

/// These follow the IDs of the views' own panels.
pub(super) const PAIRS: PanelId = 100;
const RULES: PanelId = 101;

pub(super) struct Comparison<S> {
    other: S,
    module: Part,
    function: RefCell<(Option<Global>, Rc<Part>)>,
}

enum Line {
    Heading(Text),
    Pair(Pair),
}

#[derive(Default)]
struct Part {
    lines: Vec<Line>,
    /// Those at its end.
    shifts: Shifts,
    places: FxHashMap<Entity, usize>,
    moved: usize,
    one_sided: usize,
    applies: [bool; Rule::ALL.len()],
}

impl Part {
    fn new<'d, S: Side<'d>>(sides: [&S; 2], functions: [Option<Global>; 2], shifts: Shifts) -> Part {
        let mut part = Part { shifts, ..Part::default() };
        let setups = sides.map(Side::setup);
        for (first, second) in sides[0].sections(functions[0]).iter().zip(&sides[1].sections(functions[1])) {
            if (first.first_id, second.first_id) == (0, 0) {
                part.shifts = Shifts::default();
            }
            let whose = functions[0].map_or_else(|| text!["the module"], |function| text![setups[0].name(function)]);
            part.lines.push(Line::Heading(text![first.title, " of ", whose]));
            align(setups, [first, second], &mut part.shifts).into_iter().for_each(|pair| part.add(pair));
        }
        part
    }

    fn add(&mut self, pair: Pair) {
        if let Verdict::Moved(rule) = pair.verdict {
            self.applies[rule as usize] = true;
        }
        match pair.ids {
            [Some(first), Some(second)] => self.moved += usize::from(first != second),
            _ => self.one_sided += 1,
        }
        self.places.extend(pair.ids[0].map(|_| (pair.entry.entity, self.lines.len())));
        self.lines.push(Line::Pair(pair));
    }
}

impl<'d, S: Side<'d>> Comparison<S> {
    pub(super) fn new(this: &S, other: S) -> Self {
        Comparison {
            module: Part::new([this, &other], [None; 2], Shifts::default()),
            other,
            function: RefCell::default(),
        }
    }

    pub(super) fn notices(&self) -> Vec<Notice> {
        self.other.setup().notices()
    }

    fn function_part(&self, this: &S, function: Option<Global>) -> Rc<Part> {
        let mut cached = self.function.borrow_mut();
        if cached.0 != function {
            let name = function.map(|function| this.setup().document.function_name(function));
            let partner = name.and_then(|name| self.other.setup().document.function_named(&name));
            let part = partner.map(|_| Part::new([this, &self.other], [function, partner], self.module.shifts));
            *cached = (function, Rc::new(part.unwrap_or_default()));
        }
        cached.1.clone()
    }

    pub(super) fn panels(&self, this: &S, at: At) -> [Panel; 2] {
        let (module, function) = (&self.module, self.function_part(this, at.function));
        let place = |entity| {
            module.places.get(&entity).copied().or_else(|| Some(module.lines.len() + function.places.get(&entity)?))
        };
        let focus = at.focus().and_then(place).or_else(|| subject(this, at).and_then(place));
        let [first, second] = titles([this.setup(), self.other.setup()]);
        let columns =
            [("Entry", Width::Wide), (&*first, Width::Short), (&*second, Width::Short), ("Rule", Width::Wide)];
        let caption = match (module.moved + function.moved, module.one_sided + function.one_sided) {
            (0, 0) => text!["The finished tables are the same on both sides."],
            (moved, one_sided) => {
                text![
                    "In the finished tables, ",
                    counted(moved, "ID"),
                    " moved, with ",
                    counted(one_sided, "row"),
                    " on one side only."
                ]
            }
        };
        let rows = (module.lines.len() + function.lines.len()) as u32;
        let stop = Action::change(&this.setup().options, |options| options.compare = None);
        let pairs = Panel::table(PAIRS, "Comparison", &columns, rows, focus.map(|place| place as u32));
        let rules = Rule::ALL.iter().filter(|row| module.applies[row.0 as usize] || function.applies[row.0 as usize]);
        let mut rules: Vec<_> = rules.map(|&(_, name, meaning)| text![code(name), ": ", meaning]).collect();
        rules.extend(rules.is_empty().then(|| text!["No rule makes a difference here."]));
        [pairs.caption(caption).offer("Stop comparing", stop), Panel::new(RULES, "Rules", Body::Prose(rules))]
    }

    pub(super) fn function_rows(&self, this: &S, at: At) -> std::ops::Range<u32> {
        let shared = self.module.lines.len() as u32;
        shared..shared + self.function_part(this, at.function).lines.len() as u32
    }

    pub(super) fn row(&self, this: &S, at: At, index: u32) -> Row {
        let (index, function) = (index as usize, self.function_part(this, at.function));
        let line = self.module.lines.get(index).unwrap_or_else(|| &function.lines[index - self.module.lines.len()]);
        let Pair { ids, entry, verdict } = match line {
            Line::Heading(title) => {
                return Row::new([title.clone(), text![""], text![""], text![""]]).tone(Tone::Heading);
            }
            Line::Pair(pair) => pair,
        };
        let setup = if ids[0].is_some() { this.setup() } else { self.other.setup() };
        let shuffle = (!entry.shuffle.is_empty()).then(|| text![" ", braced(&entry.shuffle)]);
        let [first, second] = ids.map(|id| id.map_or_else(|| text!["–"], |id| text![id]));
        let tone = match ids {
            [Some(_), _] if subject(this, at) == Some(entry.entity) => Tone::Current,
            [None, _] => Tone::Added,
            [_, None] => Tone::Removed,
            [first, second] if first != second => Tone::Changed,
            _ => Tone::Plain,
        };
        let is_selectable = setup.module().dialect == this.setup().module().dialect;
        Row {
            subject: setup.own(entry.entity).filter(|_| is_selectable).map(Into::into),
            ..Row::new([text![setup.cell(entry.entity), shuffle], first, second, reason(verdict)]).tone(tone)
        }
    }
}

fn subject<'d>(this: &impl Side<'d>, at: At) -> Option<Entity> {
    (at.step > 0).then(|| this.mark(at.step).entity)?
}

fn reason(verdict: &Verdict) -> Text {
    match verdict {
        Verdict::Same => Text::default(),
        Verdict::Moved(rule) => text![rule.name()],
        Verdict::Shifted(shifts) => {
            let shifts = Rule::ALL.iter().zip(**shifts).filter(|&(_, shift)| shift != 0);
            let parts: Vec<_> = shifts.map(|(&(_, name, _), shift)| format!("{name} ({shift:+})")).collect();
            text!["shifted by ", listed(parts.into_iter(), Rule::ALL.len())]
        }
    }
}

/// The columns' titles, which say what differs between the sides.
fn titles(setups: [&Setup; 2]) -> [String; 2] {
    let [first, second] = setups.map(|setup| &setup.options);
    [first, second].map(|options| {
        let order = if options.use_list_order { "With order" } else { "Without order" };
        let profile: Profile = options.profile;
        match (first.profile == second.profile, first.use_list_order == second.use_list_order) {
            (false, true) => profile.title().to_owned(),
            (true, false) => order.to_owned(),
            (false, false) => format!("{}, {}", profile.title(), order.to_lowercase()),
            (true, true) => format!("{}{}", profile.title(), if std::ptr::eq(options, first) { "" } else { " again" }),
        }
    })
}
