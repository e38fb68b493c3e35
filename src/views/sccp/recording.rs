//! A solve with its events, and the state of anything at any step.

use rustc_hash::FxHashMap;

use super::solved::Solved;
use crate::document::{Document, Entity};
use crate::ir::{Block, Diagnostic, Global, Inst};
use crate::passes::sccp::{Cell, Change, Event, State, What, Worklists};
use crate::progress::{Meter, Stage};
use crate::protocol::Options;
use crate::trace::{History, Log, Observer, Step};

pub(crate) struct Recording<'d> {
    pub solved: Solved<'d>,
    pub log: Log<Event>,
    pub worklists: Worklists,
    /// The one function that is traced, if not all are.
    pub only: Option<Global>,
    pub changes: History<Cell>,
    elsewhere: FxHashMap<Cell, Vec<(Step, State)>>,
    /// The step that made each block executable, and each edge feasible.
    pub reached: FxHashMap<Block, Step>,
    pub taken: FxHashMap<(Block, Block), Step>,
    /// The step that made each clone, and that at which an original lost its last call.
    pub cloned: FxHashMap<Global, Step>,
    abandoned: FxHashMap<Global, Step>,
    /// The step that sent each call to a clone.
    pub redirected: FxHashMap<Inst, Step>,
}

/// Keeps the events of the traced functions as steps. Of the others it keeps only the states, which steps refer to.
struct Recorder {
    log: Log<Event>,
    only: Option<Global>,
    elsewhere: FxHashMap<Cell, Vec<(Step, State)>>,
    /// Counts the blocks that have been visited, which happens once to each that is executable.
    meter: Meter,
    visited: usize,
}

impl Observer<Event> for Recorder {
    const ACTIVE: bool = true;

    fn emit(&mut self, event: Event) -> Step {
        if let What::Visit(_) = event.what {
            self.visited += 1;
            self.meter.reach(self.visited);
        }
        if event.is_traced(self.only) {
            return self.log.emit(event);
        }
        if let What::Change(change) = event.what {
            self.elsewhere.entry(change.cell).or_default().push((self.log.steps(), change.new));
        }
        Step::MAX
    }
}

impl<'d> Recording<'d> {
    pub fn new(document: &'d Document, options: &Options) -> Result<Self, Diagnostic> {
        let only = document.chosen_function(options)?;
        let meter = Meter::start(Stage::Run, document.module.blocks.len());
        let mut recorder = Recorder { log: Log::default(), only, elsewhere: FxHashMap::default(), meter, visited: 0 };
        let (solved, worklists) = Solved::new(document, options, &mut recorder)?;
        let Recorder { log, elsewhere, .. } = recorder;
        let (mut reached, mut taken) = (FxHashMap::default(), FxHashMap::default());
        let (mut cloned, mut abandoned) = (FxHashMap::default(), FxHashMap::default());
        let mut redirected = FxHashMap::default();
        let changes = log.iter().filter_map(|(step, event)| {
            match event.what {
                What::Change(change) => return Some((change.cell, step)),
                What::Enter(function) => drop(reached.insert(solved.module.function(function).blocks[0], step)),
                What::Edge { from, to, .. } => {
                    taken.insert((from, to), step);
                    reached.entry(to).or_insert(step);
                }
                What::Visit(_) | What::Revisit(_) | What::FixedPoint(_) => {}
                What::Clone { clone, .. } => drop(cloned.insert(clone, step)),
                What::Abandon(function) => drop(abandoned.insert(function, step)),
                What::Redirect { call, .. } => drop(redirected.insert(call, step)),
                What::Promote { .. } => {}
            }
            None
        });
        Ok(Recording {
            changes: changes.collect(),
            solved,
            log,
            worklists,
            only,
            elsewhere,
            reached,
            taken,
            cloned,
            abandoned,
            redirected,
        })
    }

    pub fn change(&self, step: Step) -> Option<&Change> {
        match &self.log.get(step)?.what {
            What::Change(change) => Some(change),
            _ => None,
        }
    }

    /// What a step is about.
    pub fn entity(&self, step: Step) -> Option<Entity> {
        Some(match self.log.get(step)?.what {
            What::Change(change) => self.solved.entity(change.cell.value),
            What::Enter(function) => self.solved.module.function(function).blocks[0].into(),
            What::Edge { from, to, .. } => Entity::Edge(from, to),
            What::Visit(block) => block.into(),
            What::Revisit(inst) => self.solved.entity(inst),
            What::FixedPoint(function) => function?.into(),
            What::Clone { clone: function, .. } | What::Abandon(function) => function.into(),
            What::Redirect { call, .. } | What::Promote { call, .. } => call.into(),
        })
    }

    /// The last step shows the result, even of a trace that was cut.
    pub fn is_end(&self, step: Step) -> bool {
        step >= self.log.steps()
    }

    /// The state of a cell that is not a constant operand, after `step`.
    pub fn state(&self, cell: Cell, step: Step) -> State {
        if self.is_end(step) {
            return self.solved.known.state(cell);
        }
        let traced = self.changes.latest(cell, step).and_then(|at| Some((at, self.change(at)?.new)));
        let others = self.elsewhere.get(&cell).map_or(&[][..], Vec::as_slice);
        let untraced = others[..others.partition_point(|&(after, _)| after <= step)].last().copied();
        traced.into_iter().chain(untraced).max_by_key(|&(at, _)| at).map_or(State::Unknown, |(_, state)| state)
    }

    /// Whether a clone has been made by a step.
    pub fn exists(&self, clone: Global, step: Step) -> bool {
        self.is_end(step) || self.cloned.get(&clone).is_some_and(|&at| at <= step)
    }

    /// Whether clones have taken over all calls of a block's function by a step.
    pub fn is_abandoned(&self, block: Block, step: Step) -> bool {
        self.abandoned.get(&self.solved.module[block].function).is_some_and(|&at| at <= step)
    }

    pub fn is_executable(&self, block: Block, step: Step) -> bool {
        match self.reached.get(&block) {
            Some(&at) => at <= step && !self.is_abandoned(block, step),
            None => self.is_end(step) && self.solved.known.is_executable(block),
        }
    }

    pub fn is_feasible(&self, from: Block, to: Block, step: Step) -> bool {
        match self.taken.get(&(from, to)) {
            Some(&at) => at <= step && !self.is_abandoned(from, step),
            None => self.is_end(step) && self.solved.known.is_feasible(from, to),
        }
    }
}
