//! A recording of the metadata walk: the life of each piece of metadata, and the lists that it passes through.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::enumerate::{Action, Event, Stage};
use crate::ir::{Global, Md, Module};
use crate::progress::{self, Meter};
use crate::trace::{Observer, Stack, Step, Version};
use crate::views::numbering::setup::{Setup, Steps};

/// A step that never comes.
const NEVER: Step = Step::MAX;

#[derive(Clone, Copy)]
pub(super) struct Life {
    pub delayed: Step,
    pub entered: Step,
    pub numbered: Step,
    pub shared: Step,
    /// The function that reached it first, unless the module did.
    pub owner: Option<Global>,
    /// Its place in [`Walk::finished`] and in [`Walk::joined`].
    pub place: u32,
    pub joined: u32,
    pub id: u32,
}

/// An event, with the walk's lists after it.
pub(super) struct Moment {
    pub event: Event,
    pub stack: Version,
    /// In [`Walk::delayed`].
    pub delayed: Range<u32>,
}

/// A function's part of the lists.
#[derive(Clone, Default)]
pub(super) struct Group {
    pub finished: Range<usize>,
    pub sorted: Range<usize>,
    pub locals: Range<usize>,
}

pub(super) struct Walk {
    pub steps: Steps<Moment>,
    lives: Vec<Life>,
    /// All metadata, in the order in which the walk finished it.
    pub finished: Vec<(Md, Event)>,
    /// The module's, in the order in which it became so.
    pub joined: Vec<(Md, Step)>,
    /// The module's group and then each function's, after the sort.
    pub sorted: Vec<Md>,
    pub shared_len: usize,
    pub sort_step: Step,
    pub locals: Vec<(Md, Step, Event)>,
    pub stack: Stack<Md>,
    pub delayed: Vec<Md>,
    /// The functions that are the first to reach some metadata, or have local metadata, in the module's order.
    pub owners: Vec<Global>,
    groups: FxHashMap<Global, Group>,
}

impl Walk {
    pub fn record(setup: &Setup) -> Walk {
        let mut recorder = Recorder::new(setup);
        let mut enumerator = setup.enumerate(&mut recorder);
        let mut sorted: Vec<Md> = enumerator.metadata().iter().collect();
        let shared_len = sorted.len();
        let mut ranges = Vec::new();
        for &function in setup.document.functions() {
            enumerator.incorporate(function);
            let (group, start) = (enumerator.metadata(), sorted.len());
            sorted.extend(group.strings.iter().chain(group.others));
            ranges.push((function, start..sorted.len()));
            enumerator.purge();
        }
        let mut walk = Walk { sorted, shared_len, ..recorder.walk };
        walk.owners = setup.document.functions().iter().copied().filter(|it| walk.groups.contains_key(it)).collect();
        walk.give_ids(0..shared_len, 0);
        for (function, range) in ranges {
            walk.give_ids(range.clone(), shared_len);
            walk.groups.entry(function).or_default().sorted = range;
        }
        walk
    }

    fn give_ids(&mut self, sorted: Range<usize>, first: usize) {
        (first as u32..).zip(&self.sorted[sorted]).for_each(|(id, md)| self.lives[md.index()].id = id);
    }

    pub fn life(&self, md: Md) -> &Life {
        &self.lives[md.index()]
    }

    pub fn group(&self, function: Option<Global>) -> Group {
        function.and_then(|function| self.groups.get(&function)).cloned().unwrap_or_default()
    }

    /// The ID that a function's local metadata has, and the step that gives it.
    pub fn local_id(&self, function: Option<Global>, md: Md) -> Option<(u32, Step)> {
        let group = self.group(function);
        // A list of constants can belong to several functions, of which its life knows the last.
        let latest = Some(self.life(md).place as usize).filter(|place| group.locals.contains(place));
        let place = latest.into_iter().chain(group.locals.clone()).find(|&place| self.locals[place].0 == md)?;
        Some(((self.shared_len + group.sorted.len() + place - group.locals.start) as u32, self.locals[place].1))
    }
}

struct Recorder<'m> {
    module: &'m Module,
    walk: Walk,
    stack: Version,
    delayed: Range<u32>,
    /// Counts the metadata that has its place.
    meter: Meter,
}

impl<'m> Recorder<'m> {
    fn new(setup: &'m Setup) -> Self {
        let unborn = Life {
            delayed: NEVER,
            entered: NEVER,
            numbered: NEVER,
            shared: NEVER,
            owner: None,
            place: 0,
            joined: 0,
            id: 0,
        };
        let walk = Walk {
            steps: Steps::new(setup),
            lives: vec![unborn; setup.module().metadata.iter().len()],
            finished: Vec::new(),
            joined: Vec::new(),
            sorted: Vec::new(),
            shared_len: 0,
            sort_step: 0,
            locals: Vec::new(),
            stack: Stack::default(),
            delayed: Vec::new(),
            owners: Vec::new(),
            groups: FxHashMap::default(),
        };
        let meter = Meter::start(progress::Stage::Run, walk.lives.len());
        Recorder { module: setup.module(), walk, stack: Version::default(), delayed: 0..0, meter }
    }

    fn step(&mut self, event: Event) -> Step {
        let concerns = |only| {
            let leaves = matches!(event.action, Action::Share(md) if self.walk.lives[md.index()].owner == Some(only));
            leaves || event.stage == Stage::Sort || event.function(self.module) == Some(only)
        };
        self.walk.steps.add(Moment { event, stack: self.stack, delayed: self.delayed.clone() }, concerns)
    }

    fn life(&mut self, md: Md) -> &mut Life {
        &mut self.walk.lives[md.index()]
    }

    fn join(&mut self, md: Md, step: Step) {
        self.life(md).joined = self.walk.joined.len() as u32;
        self.walk.joined.push((md, step));
    }

    fn number(&mut self, md: Md, event: Event) {
        if self.module.metadata.as_node(md).is_some() {
            self.stack = self.walk.stack.pop(self.stack);
        }
        let (numbered, owner, place) = (self.step(event), event.function(self.module), self.walk.finished.len());
        *self.life(md) = Life { numbered, owner, place: place as u32, ..*self.life(md) };
        self.walk.finished.push((md, event));
        self.meter.reach(place);
        match owner {
            Some(function) => extend(&mut self.walk.groups.entry(function).or_default().finished, place),
            None => self.join(md, numbered),
        }
    }

    fn add_local(&mut self, md: Md, event: Event) {
        let (step, place) = (self.step(event), self.walk.locals.len());
        self.walk.locals.push((md, step, event));
        self.life(md).place = place as u32;
        if let Some(function) = event.function(self.module) {
            extend(&mut self.walk.groups.entry(function).or_default().locals, place);
        }
    }
}

/// A function's entries in a list are next to each other.
fn extend(range: &mut Range<usize>, place: usize) {
    *range = if range.start == range.end { place } else { range.start }..place + 1;
}

impl Observer<Event> for &mut Recorder<'_> {
    const ACTIVE: bool = true;

    #[inline]
    fn emit(&mut self, event: Event) -> Step {
        match event.action {
            Action::Enter(md) | Action::Resume(md) => {
                self.delayed.start += u32::from(event.action == Action::Resume(md));
                self.stack = self.walk.stack.push(self.stack, md);
                self.life(md).entered = self.step(event);
            }
            Action::Delay(md) => {
                self.walk.delayed.push(md);
                self.delayed.end += 1;
                self.life(md).delayed = self.step(event);
            }
            Action::Number(md) => self.number(md, event),
            Action::Share(md) => {
                let step = self.step(event);
                self.life(md).shared = step;
                self.join(md, step);
            }
            Action::SortMetadata => self.walk.sort_step = self.step(event),
            Action::Incorporate(function) if self.walk.groups.contains_key(&function) => drop(self.step(event)),
            Action::Local(md) => self.add_local(md, event),
            _ => {}
        }
        self.walk.steps.log.steps()
    }
}
