//! Which cells are computed from each other: the strongly connected components of the flow of values.
//!
//! This is Tarjan's algorithm, started wherever a question arises and kept for later ones.

use rustc_hash::FxHashMap;

use super::facts::{Facts, Node};
use super::inputs::Input;
use crate::passes::sccp::Cell;

#[derive(Default)]
pub struct Cycles {
    /// The order in which cells were reached.
    numbers: FxHashMap<Cell, usize>,
    /// By that number: the first number of the cell's component, once that is complete.
    components: Vec<Option<usize>>,
}

/// A cell whose inputs are being walked.
struct Visit {
    number: usize,
    /// The lowest number that it is known to reach in its own component.
    lowest: usize,
    inputs: Vec<Cell>,
}

impl Facts<'_> {
    /// Whether `input`, from which `cell` is computed, is in turn computed from `cell`.
    pub fn feeds_back(&self, input: Cell, cell: Cell) -> bool {
        let mut cycles = self.cycles.borrow_mut();
        !input.is_literal() && cycles.component(self, input) == cycles.component(self, cell)
    }
}

impl Cycles {
    fn component(&mut self, facts: &Facts, start: Cell) -> Option<usize> {
        if !self.numbers.contains_key(&start) {
            self.walk(facts, start);
        }
        self.components[self.numbers[&start]]
    }

    fn walk(&mut self, facts: &Facts, start: Cell) {
        let mut open = Vec::new();
        let mut path = vec![self.enter(facts, start, &mut open)];
        while let Some(visit) = path.last_mut() {
            if let Some(input) = visit.inputs.pop() {
                match self.numbers.get(&input) {
                    None => path.push(self.enter(facts, input, &mut open)),
                    Some(&number) if self.components[number].is_none() => visit.lowest = visit.lowest.min(number),
                    Some(_) => {}
                }
                continue;
            }
            let (number, lowest) = (visit.number, visit.lowest);
            path.pop();
            if let Some(effect) = path.last_mut() {
                effect.lowest = effect.lowest.min(lowest);
            }
            while let Some(member) = open.pop_if(|member| lowest == number && *member >= number) {
                self.components[member] = Some(number);
            }
        }
    }

    fn enter(&mut self, facts: &Facts, cell: Cell, open: &mut Vec<usize>) -> Visit {
        let number = self.components.len();
        self.numbers.insert(cell, number);
        self.components.push(None);
        open.push(number);
        let inputs =
            facts.inputs(Node::Cell(cell)).iter().filter_map(Input::value).filter(|it| !it.is_literal()).collect();
        Visit { number, lowest: number, inputs }
    }
}
