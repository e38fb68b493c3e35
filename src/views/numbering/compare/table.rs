//! The comparison as tables: the module's part, lined up once, the shown function's, lined up on demand, and the
//! functions that differ.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::align::{Pair, Verdict, align};
use super::experiment::Experiment;
use super::{Entry, Rule, Side};
use crate::document::Entity;
use crate::document::names::code;
use crate::ir::Global;
use crate::protocol::{Action, Body, Notice, Panel, PanelId, Row, Text, Tone, Width};
use crate::render::analysis::At;
use crate::render::compose::{counted, listed, text};
use crate::render::notices::notice;
use crate::views::numbering::setup::{Setup, braced};

/// These follow the IDs of the views' own panels.
pub(super) const PAIRS: PanelId = 100;
const RULES: PanelId = 101;
pub(super) const FUNCTIONS: PanelId = 102;

pub(super) struct Comparison<S> {
    other: S,
    experiment: Experiment,
    /// The experiment's scopes that are functions and differ.
    differing: Vec<usize>,
    module: Part,
    function: RefCell<(Option<Global>, Rc<Part>)>,
}

enum Line {
    Heading(Text),
    /// With the entry as the first side that has it knows it.
    Pair(Pair, Entry),
}

#[derive(Default)]
struct Tally {
    moved: usize,
    one_sided: usize,
    rules: Vec<Rule>,
}

impl Tally {
    fn add(&mut self, pair: &Pair) {
        match pair.ids {
            [Some(first), Some(second)] => self.moved += usize::from(first != second),
            _ => self.one_sided += 1,
        }
        for rule in pair.verdict.rules() {
            if !self.rules.contains(&rule) {
                self.rules.push(rule);
            }
        }
    }
}

#[derive(Default)]
struct Part {
    lines: Vec<Line>,
    places: FxHashMap<Entity, usize>,
    tally: Tally,
}

impl Part {
    fn new<'d, S: Side<'d>>(sides: [&S; 2], experiment: &Experiment, scope: usize) -> Part {
        let (mut part, functions) = (Part::default(), experiment.scopes[scope]);
        let sections = sides[0].sections(functions[0]).into_iter().zip(sides[1].sections(functions[1]));
        for ((first, second), (start, switches)) in sections.zip(experiment.histories(scope)) {
            let whose = functions[0].map_or_else(|| text!["the module"], |it| text![sides[0].setup().name(it)]);
            part.lines.push(Line::Heading(text![first.title, " of ", whose]));
            for pair in align(&experiment.keys, start, &switches) {
                let entry = match pair.places {
                    [Some(place), _] => &first.entries[place],
                    [None, Some(place)] => &second.entries[place],
                    [None, None] => continue,
                };
                part.tally.add(&pair);
                part.places.extend(pair.ids[0].map(|_| (entry.entity, part.lines.len())));
                part.lines.push(Line::Pair(pair, entry.clone()));
            }
        }
        part
    }
}

impl<'d, S: Side<'d>> Comparison<S> {
    pub(super) fn new(this: &S, other: S) -> Self {
        let experiment = Experiment::run([this, &other]);
        Comparison {
            module: Part::new([this, &other], &experiment, 0),
            differing: (1..experiment.scopes.len()).filter(|&scope| experiment.differs(scope)).collect(),
            experiment,
            other,
            function: RefCell::default(),
        }
    }

    /// The other side's own, with the warnings that only its reading of the input gave.
    pub(super) fn notices(&self, this: &S) -> Vec<Notice> {
        let (known, other) = (&this.setup().document.diagnostics, self.other.setup());
        let warnings =
            other.document.diagnostics.iter().filter(|it| !known.iter().any(|own| own.message == it.message));
        let warnings = warnings.map(|warning| {
            let Notice { severity, text, .. } = notice(&other.document, warning);
            Notice::new(severity, text!["On the side of ", other.profile().title(), ": ", text])
        });
        warnings.chain(other.notices()).collect()
    }

    fn function_part(&self, this: &S, function: Option<Global>) -> Rc<Part> {
        let mut cached = self.function.borrow_mut();
        if cached.0 != function {
            let scope = self.experiment.scopes.iter().position(|scope| function.is_some() && scope[0] == function);
            let part = scope.map(|scope| Part::new([this, &self.other], &self.experiment, scope));
            *cached = (function, Rc::new(part.unwrap_or_default()));
        }
        cached.1.clone()
    }

    pub(super) fn panels(&self, this: &S, at: At) -> [Panel; 3] {
        let (module, function) = (&self.module, self.function_part(this, at.function));
        let place = |entity| {
            module.places.get(&entity).copied().or_else(|| Some(module.lines.len() + function.places.get(&entity)?))
        };
        let focus = at.focus().and_then(place).or_else(|| subject(this, at).and_then(place));
        let [first, second] = titles([this.setup(), self.other.setup()]);
        let columns =
            [("Entry", Width::Wide), (&*first, Width::Short), (&*second, Width::Short), ("Rule", Width::Wide)];
        let rows = (module.lines.len() + function.lines.len()) as u32;
        let stop = Action::change(&this.setup().options, |options| options.compare = None);
        let pairs = Panel::table(PAIRS, "Comparison", &columns, rows, focus.map(|place| place as u32));
        let pairs = pairs.caption(self.caption(&function.tally, at)).offer("Stop comparing", stop);
        [pairs, self.functions_panel(at), rules_panel(&module.tally, &function.tally)]
    }

    /// The place of the shown function among those that differ.
    fn shown(&self, at: At) -> Option<usize> {
        self.differing.iter().position(|&scope| self.experiment.scopes[scope][0] == at.function)
    }

    fn caption(&self, function: &Tally, at: At) -> Text {
        let module = &self.module.tally;
        let others = self.differing.len() - usize::from(self.shown(at).is_some());
        let elsewhere = (others > 0).then(|| {
            text![" There are differences in ", counted(others, "function"), " not shown here: see Functions."]
        });
        match (module.moved + function.moved, module.one_sided + function.one_sided) {
            (0, 0) if others == 0 => text!["The finished tables are the same on both sides, in every function."],
            (0, 0) => text!["These tables agree.", elsewhere],
            (moved, one_sided) => text![
                "In the finished tables, ",
                counted(moved, "ID"),
                " moved, with ",
                counted(one_sided, "row"),
                " on one side only.",
                elsewhere
            ],
        }
    }

    fn functions_panel(&self, at: At) -> Panel {
        let columns =
            [("Function", Width::Wide), ("Moved", Width::Short), ("One-sided", Width::Short), ("Rules", Width::Wide)];
        let (differing, all) = (self.differing.len(), self.experiment.scopes.len() - 1);
        let focus = self.shown(at).map(|place| place as u32);
        let caption = text!["The tables differ in ", differing, " of ", counted(all, "function"), "."];
        Panel::table(FUNCTIONS, "Functions", &columns, differing as u32, focus).caption(caption)
    }

    pub(super) fn function_row(&self, this: &S, at: At, index: u32) -> Row {
        let (scope, mut tally) = (self.differing[index as usize], Tally::default());
        for (start, switches) in self.experiment.histories(scope) {
            align(&self.experiment.keys, start, &switches).iter().for_each(|pair| tally.add(pair));
        }
        let function = self.experiment.scopes[scope][0];
        let name = text![function.map(|function| this.setup().name(function))];
        let row = Row::new([name, text![tally.moved], text![tally.one_sided], names(&tally.rules)]);
        let tone = if function == at.function { Tone::Current } else { Tone::Plain };
        Row { subject: function.map(|function| Entity::from(function).into()), ..row.tone(tone) }
    }

    pub(super) fn function_rows(&self, this: &S, at: At) -> std::ops::Range<u32> {
        let shared = self.module.lines.len() as u32;
        shared..shared + self.function_part(this, at.function).lines.len() as u32
    }

    pub(super) fn row(&self, this: &S, at: At, index: u32) -> Row {
        let (index, function) = (index as usize, self.function_part(this, at.function));
        let line = self.module.lines.get(index).unwrap_or_else(|| &function.lines[index - self.module.lines.len()]);
        let (Pair { ids, verdict, .. }, entry) = match line {
            Line::Heading(title) => {
                return Row::new([title.clone(), text![""], text![""], text![""]]).tone(Tone::Heading);
            }
            Line::Pair(pair, entry) => (pair, entry),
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

fn rules_panel(module: &Tally, function: &Tally) -> Panel {
    let rules = module.rules.iter().chain(function.rules.iter().filter(|rule| !module.rules.contains(rule)));
    let mut rules: Vec<_> = rules.map(|rule| text![code(rule.name()), ": ", rule.meaning()]).collect();
    rules.extend(rules.is_empty().then(|| text!["No rule makes a difference here."]));
    Panel::new(RULES, "Rules", Body::Prose(rules))
}

fn names(rules: &[Rule]) -> Text {
    listed(rules.iter().map(|rule| rule.name()), usize::MAX)
}

fn reason(Verdict { acts, shifts }: &Verdict) -> Text {
    let amounts = shifts.iter().map(|(rule, shift)| format!("{} ({shift:+})", rule.name()));
    let shifted = (!shifts.is_empty()).then(|| text!["shifted by ", listed(amounts, usize::MAX)]);
    text![names(acts), (!acts.is_empty() && !shifts.is_empty()).then_some("; "), shifted]
}

/// The columns' titles, which say what differs between the sides.
fn titles(setups: [&Setup; 2]) -> [String; 2] {
    let sides = setups.map(|setup| (setup.profile(), setup.options.use_list_order));
    [0, 1].map(|side| {
        let (profile, order) = (sides[side].0.title(), if sides[side].1 { "With order" } else { "Without order" });
        match (sides[0].0 == sides[1].0, sides[0].1 == sides[1].1) {
            (false, true) => profile.to_owned(),
            (true, false) => order.to_owned(),
            (false, false) => format!("{profile}, {}", order.to_lowercase()),
            (true, true) => format!("{profile}{}", if side == 0 { "" } else { " again" }),
        }
    })
}
