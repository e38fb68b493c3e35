//! Chains of causes: from the final state of a value, block or edge down to a root.
//!
//! An event blames some of the earlier events that it read. Which ones depends on the question. Who asks why a value
//! is not constant wants the inputs that were not; who asks why it is constant wants those that said something. The
//! chain is a shortest path along that blame to an event that blames none.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::recording::Recording;
use crate::document::Entity;
use crate::ir::{Block, Op, Type, Value};
use crate::passes::sccp::{Cell, Change, Rule, State, What};
use crate::trace::Step;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    WhyVaries,
    WhyKnown,
}

/// One link of a chain. What never happened has no step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Link {
    Event(Step, Question),
    /// A value in a dead block.
    NeverComputed(Value),
    DeadBlock(Block),
    InfeasibleEdge(Block, Block),
    /// A cell that nothing ever flowed into.
    StillUnknown(Cell),
    /// A cell that changed outside the traced function, or after the trace was cut.
    Untraced(Cell),
    /// A global whose contents or result the solver does not follow.
    Untracked(Value),
}

type Links = SmallVec<[Link; 2]>;

impl Recording<'_> {
    /// The shortest chain from an entity to a root; empty if the solver has nothing to say about it.
    pub fn chain(&self, entity: Entity) -> Vec<Link> {
        self.first_link(entity).map_or_else(Vec::new, |first| shortest_path(first, |link| self.blamed(link)))
    }

    fn first_link(&self, entity: Entity) -> Option<Link> {
        let solved = &self.solved;
        let value = match entity {
            Entity::Value(value) => value,
            Entity::Edge(from, to) if !solved.known.is_feasible(from, to) => {
                return Some(Link::InfeasibleEdge(from, to));
            }
            Entity::Edge(from, to) => return Some(Link::Event(*self.taken.get(&(from, to))?, Question::WhyVaries)),
            _ => return None,
        };
        match (solved.home(value), solved.cell(value)) {
            (Some(block), _) if !solved.known.is_executable(block) => {
                Some(if value == block.into() { Link::DeadBlock(block) } else { Link::NeverComputed(value) })
            }
            (_, Some(cell)) => self.final_link(cell),
            (None, None) => value.as_global().map(|_| Link::Untracked(value)),
            (Some(_), None)
                if value.as_global().is_some_and(|function| solved.module.return_type(function) != Type::VOID) =>
            {
                Some(Link::Untracked(value))
            }
            (Some(block), None) => {
                let is_last = value.as_inst().is_some_and(|inst| solved.module[inst].op.is_terminator());
                let condition = solved.condition(block).filter(|condition| is_last && !condition.is_constant());
                condition.and_then(|condition| self.final_link(Cell::of(condition))).or_else(|| self.arrival(block))
            }
        }
    }

    /// Of a struct, the first field that is not constant is asked about.
    fn final_link(&self, whole: Cell) -> Option<Link> {
        let known = &self.solved.known;
        let mut cells = whole.fields(&self.solved.module);
        let cell = cells.clone().find(|&cell| known.lattice.varies(known.state(cell))).or_else(|| cells.next())?;
        let question = if known.lattice.varies(known.state(cell)) { Question::WhyVaries } else { Question::WhyKnown };
        Some(self.last_change(cell, Step::MAX, question))
    }

    /// The event that left a cell as it was after `step`.
    fn last_change(&self, cell: Cell, step: Step, question: Question) -> Link {
        let state = self.state(cell, step);
        let led_there = |&at: &Step| self.change(at).is_some_and(|change| self.solved.same(change.new, state));
        match self.changes.latest(cell, step).filter(led_there) {
            Some(at) => Link::Event(at, question),
            None if state == State::Unknown => Link::StillUnknown(cell),
            None => Link::Untraced(cell),
        }
    }

    /// The event that made a block executable.
    fn arrival(&self, block: Block) -> Option<Link> {
        self.reached.get(&block).map(|&step| Link::Event(step, Question::WhyVaries))
    }

    fn blamed(&self, link: Link) -> Links {
        let solved = &self.solved;
        let condition = |block| solved.condition(block).filter(|condition| !condition.is_constant()).map(Cell::of);
        match link {
            Link::Event(step, question) => {
                let Some(event) = self.log.get(step) else { return Links::new() };
                let earlier = match event.what {
                    What::Change(change) => return self.blamed_by_change(step, &change, question),
                    What::Edge { from, .. } => match condition(from) {
                        Some(cell) if solved.known.lattice.varies(self.state(cell, step - 1)) => {
                            Some(self.last_change(cell, step - 1, Question::WhyVaries))
                        }
                        Some(cell) => Some(self.last_change(cell, step - 1, Question::WhyKnown)),
                        None => self.arrival(from),
                    },
                    _ => event.at.and_then(|call| self.arrival(solved.module[call].block?)),
                };
                earlier.into_iter().collect()
            }
            Link::NeverComputed(value) => solved.home(value).map(Link::DeadBlock).into_iter().collect(),
            Link::DeadBlock(block) => self.ways_into(block),
            Link::InfeasibleEdge(from, _) if !solved.known.is_executable(from) => {
                [Link::DeadBlock(from)].into_iter().collect()
            }
            Link::InfeasibleEdge(from, _) => {
                condition(from).map(|cell| self.last_change(cell, Step::MAX, Question::WhyKnown)).into_iter().collect()
            }
            Link::StillUnknown(_) | Link::Untraced(_) | Link::Untracked(_) => Links::new(),
        }
    }

    /// The edges or calls that would have to run for a dead block to.
    fn ways_into(&self, block: Block) -> Links {
        let (module, known) = (&self.solved.module, &self.solved.known);
        let function = module[block].function;
        if module.function(function).blocks[0] == block {
            return module
                .users(function)
                .filter_map(|call| module[call.as_inst()?].block)
                .map(Link::DeadBlock)
                .collect();
        }
        let way =
            |from| if known.is_executable(from) { Link::InfeasibleEdge(from, block) } else { Link::DeadBlock(from) };
        module.predecessors(block).map(way).collect()
    }

    fn blamed_by_change(&self, step: Step, change: &Change, question: Question) -> Links {
        if change.widened || change.rule == Rule::LoadUntracked {
            return Links::new();
        }
        let (module, lattice) = (&self.solved.module, &self.solved.known.lattice);
        let state = |cell| self.state(cell, step - 1);
        let read = change.inputs.into_iter().flatten().filter(|cell| !cell.is_literal());
        let mut cells: SmallVec<[Cell; 2]> = read.collect();
        if question == Question::WhyKnown {
            cells.retain(|&mut cell| !matches!(state(cell), State::Unknown | State::Overdefined));
        } else {
            cells.retain(|&mut cell| lattice.varies(state(cell)));
            if cells.iter().any(|&cell| state(cell) == State::Overdefined) {
                cells.retain(|&mut cell| state(cell) == State::Overdefined);
            }
            let select = change
                .cell
                .value
                .as_inst()
                .filter(|&inst| module[inst].op == Op::Select && change.rule == Rule::SelectEither);
            let condition = select.map(|select| Cell::of(module.operands(select)[0])).filter(|cell| !cell.is_literal());
            let itself = lattice.varies(change.old).then_some(change.cell);
            if cells.is_empty() {
                cells.extend(itself.or(condition));
            }
        }
        cells.into_iter().map(|cell| self.last_change(cell, step - 1, question)).collect()
    }
}

/// The path to the nearest node that leads nowhere. If all paths go in circles, the one to the farthest node.
fn shortest_path<N: Copy + Eq + Hash, I: IntoIterator<Item = N>>(start: N, next: impl Fn(N) -> I) -> Vec<N> {
    let mut parents = FxHashMap::from_iter([(start, None)]);
    let (mut queue, mut end) = (VecDeque::from([start]), start);
    while let Some(node) = queue.pop_front() {
        end = node;
        let mut onward = next(node).into_iter().peekable();
        if onward.peek().is_none() {
            break;
        }
        for other in onward {
            parents.entry(other).or_insert_with(|| {
                queue.push_back(other);
                Some(node)
            });
        }
    }
    let mut path: Vec<N> = std::iter::successors(Some(end), |node| parents[node]).collect();
    path.reverse();
    path
}
