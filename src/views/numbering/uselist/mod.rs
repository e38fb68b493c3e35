//! The Use-lists view: the order in which a reader meets values, and for each value the list that it would build.

mod panels;
mod sentences;

use std::cell::RefCell;
use std::rc::Rc;

use self_cell::self_cell;

use super::compare::{self, Rule, Section, Side};
use super::setup::{Setup, Steps, braced};
use crate::document::{Document, Entity};
use crate::ir::{Global, Value, ValueMap};
use crate::protocol::{self, Notice, Options, Panel, PanelId, Phase, Piece, Row, Severity, Text, Tone};
use crate::render::analysis::{Analysis, At, Mark, Run};
use crate::trace::{Observer, Step};
use crate::uselist::{self, Action, Entry, Event, ReadingOrder, Shuffles};

pub(crate) fn run<'d>(document: &'d Document, options: &Options) -> Run<'d> {
    compare::run::<UseLists>(document, options)
}

self_cell! {
    struct Reading<'d> {
        owner: Setup<'d>,
        #[covariant]
        dependent: ReadingOrder,
    }
}

struct UseLists<'d> {
    reading: Reading<'d>,
    record: Record,
    shuffles: Shuffles,
    /// The last list that was asked for, since one may have a million uses.
    last_list: RefCell<Option<(Value, Rc<[Entry]>)>>,
}

struct Record {
    steps: Steps<Event>,
    is_on: bool,
    /// In reading order.
    placed: Vec<(Value, Step)>,
    /// The values with two or more uses, in the order of their prediction_order.
    compared: Vec<(Event, Step)>,
    /// Those of them that need a shuffle.
    shuffled: Vec<u32>,
    /// The place in `compared`, plus one.
    prediction_order: ValueMap<u32>,
}

impl Observer<Event> for Record {
    const ACTIVE: bool = true;

    #[inline]
    fn emit(&mut self, event: Event) -> Step {
        if !self.is_on {
            return 0;
        }
        let step = self.steps.add(event, |only| event.function == Some(only));
        if event.action == Action::Place {
            self.placed.push((event.value, step));
        } else {
            self.shuffled.extend((event.action == Action::Shuffle).then_some(self.compared.len() as u32));
            self.compared.push((event, step));
            self.prediction_order[event.value] = self.compared.len() as u32;
        }
        step
    }
}

impl UseLists<'_> {
    fn order(&self) -> &ReadingOrder<'_> {
        self.reading.borrow_dependent()
    }

    /// The written uses of a value, as a reader would list them.
    fn list(&self, value: Value) -> Rc<[Entry]> {
        if let Some((_, list)) = self.last_list.borrow().as_ref().filter(|last| last.0 == value) {
            return list.clone();
        }
        let mut list: Vec<_> = self.order().uses(value).collect();
        self.order().sort(&mut list);
        self.last_list.borrow_mut().insert((value, list.into())).1.clone()
    }

    /// Which of the shuffles is the value's, if its turn has come.
    fn shuffle_number(&self, value: Value, step: Step) -> Option<usize> {
        self.record.shuffled.binary_search(&(self.turn(value, step)?.0 as u32)).ok()
    }

    fn shuffle(&self, value: Value) -> Option<Piece> {
        self.shuffle_number(value, Step::MAX).map(|number| braced(self.shuffles.found(number)))
    }

    /// A value's turn in the prediction, if it has come.
    fn turn(&self, value: Value, step: Step) -> Option<(usize, &Event)> {
        let turn = (self.record.prediction_order[value] as usize).checked_sub(1)?;
        Some(&self.record.compared[turn]).filter(|compared| compared.1 <= step).map(|(event, _)| (turn, event))
    }

    /// A value's position in the reading order, if it has one yet.
    fn position(&self, value: Value, step: Step) -> Option<u32> {
        let is_placed = |&position: &u32| self.record.placed.get(position as usize - 1).is_some_and(|at| at.1 <= step);
        self.order().position(value).filter(is_placed)
    }
}

impl<'d> Side<'d> for UseLists<'d> {
    const RULES: &'static [Rule] = Rule::OF_PREDICTOR;

    fn record(setup: Setup<'d>) -> Self {
        let mut record = Record {
            steps: Steps::new(&setup),
            is_on: setup.options.use_list_order,
            placed: Vec::new(),
            compared: Vec::new(),
            shuffled: Vec::new(),
            prediction_order: ValueMap::default(),
        };
        let reading = Reading::new(setup, |setup| ReadingOrder::new(setup.module(), &setup.rules.reader, &mut record));
        let shuffles = record.is_on.then(|| uselist::predict(reading.borrow_dependent(), &mut record));
        UseLists { reading, record, shuffles: shuffles.unwrap_or_default(), last_list: RefCell::default() }
    }

    fn setup(&self) -> &Setup<'d> {
        self.reading.borrow_owner()
    }

    fn sections(&self, function: Option<Global>) -> Vec<Section> {
        let entry = |(value, indices): (Value, &[u32])| compare::Entry {
            shuffle: indices.into(),
            ..compare::Entry::new(value)
        };
        vec![Section { title: "Shuffles", first_id: 0, entries: self.shuffles.of(function).map(entry).collect() }]
    }
}

impl Analysis for UseLists<'_> {
    fn steps(&self) -> Step {
        self.record.steps.log.steps()
    }

    fn is_cut(&self) -> bool {
        self.record.steps.log.is_cut()
    }

    fn mark(&self, step: Step) -> Mark {
        let event = self.record.steps.log.get(step);
        Mark {
            // One word for both outcomes, so that a link survives an edit that changes the outcome.
            kind: if event.is_some_and(|event| event.action == Action::Place) { "place" } else { "predict" },
            entity: event.and_then(|event| self.setup().own(event.value)),
            function: event.and_then(|event| event.function),
        }
    }

    fn sentence(&self, at: At) -> Text {
        self.record.steps.log.get(at.step).map_or_else(|| self.opening(), |event| self.tell(event))
    }

    fn phases(&self) -> Vec<Phase> {
        let steps = self
            .record
            .steps
            .log
            .iter()
            .map(|(step, event)| (step, (event.action == Action::Place, event.function.is_some()), event.function));
        self.setup().phases(steps, |(is_placing, is_local), whose| {
            format!("{} {}", if is_placing { "Order" } else { "Predict" }, if is_local { whose } else { "globals" })
        })
    }

    fn notices(&self) -> Vec<Notice> {
        let keep = protocol::Action::change(&self.setup().options, |options| options.use_list_order = true);
        let notice = Notice::new(Severity::Note, "Without use-list order, the predictor does not run.");
        let notice = (!self.record.is_on).then(|| notice.offer("Keep use-list order", keep));
        self.setup().notices().into_iter().chain(notice).collect()
    }

    fn panels(&self, at: At) -> Vec<Panel> {
        self.all_panels(at)
    }

    fn row(&self, at: At, panel: PanelId, index: u32) -> Row {
        self.panel_row(at, panel, index)
    }

    fn annotate(&self, at: At, entity: Entity) -> Option<(String, Tone)> {
        let value = entity.value()?;
        let position = self.position(value, at.step)?;
        let (verdict, tone) = match self.turn(value, at.step).map(|(_, event)| event.action) {
            Some(Action::Shuffle) => (format!(" · shuffle {}", self.shuffle(value)?.text), Tone::Changed),
            Some(_) => (" · in order".to_owned(), Tone::Good),
            None => (String::new(), Tone::Plain),
        };
        let is_current = self.record.steps.log.get(at.step).is_some_and(|event| event.value == value);
        Some((format!("at {position}{verdict}"), if is_current { Tone::Current } else { tone }))
    }
}
