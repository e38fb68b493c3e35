//! What the solver folds in a whole module, and what it leaves: checks, branches and divisions, each with its root.

use super::Root;
use super::facts::{Facts, Node};
use super::graph::Search;
use crate::ir::{BinaryOp, Block, Global, Inst, Module, Op, Value};
use crate::passes::sccp::Cell;

/// Parts of the names of the functions that report an index out of bounds, in Rust, C++ and the sanitizers.
const OUT_OF_BOUNDS: &[&str] = &["bounds", "slice_index", "index_len_fail", "index_order_fail", "out_of_range"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sort {
    BoundsCheck,
    /// Any other branch to a call that does not return: a panic, an assertion, a trap or a throw.
    Panic,
    Branch,
    /// An integer division or remainder by something other than a constant operand.
    Division,
}

/// A branch or a division of the input.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub sort: Sort,
    pub inst: Inst,
    /// The call in which a failed check ends.
    pub failure: Option<Inst>,
}

impl Site {
    /// The condition or the divisor.
    pub fn operand(self, module: &Module) -> Value {
        module.operands(self.inst)[usize::from(self.sort == Sort::Division)]
    }

    /// The instructions whose lines are its own: a branch may have none, where its condition or its failure does.
    pub fn located(self, module: &Module) -> impl Iterator<Item = Inst> {
        let condition = self.operand(module).as_inst().filter(|_| self.sort != Sort::Division);
        let condition = condition.filter(|&inst| matches!(module[inst].op, Op::ICmp(_) | Op::FCmp(_)));
        [Some(self.inst), condition, self.failure].into_iter().flatten()
    }
}

pub struct Finding {
    /// The condition or the divisor.
    pub subject: Node,
    pub verdict: Verdict,
}

#[derive(Clone, Copy)]
pub enum Verdict {
    /// The branch goes one way, or the divisor is constant. For a check, that way is not the failure.
    Folded,
    /// The check always fails when it is reached.
    Fails,
    /// Its block never runs.
    Dead,
    Remains {
        root: Root,
        cause: Node,
    },
}

/// The sites of one function. One whose condition or divisor is a constant operand was decided before the solver came.
pub fn sites(module: &Module, function: Global) -> impl Iterator<Item = Site> {
    module.function_insts(function).filter_map(move |inst| site(module, inst))
}

/// Whether an instruction is a site of [`Sort::Division`].
pub fn divides_by_variable(module: &Module, inst: Inst) -> bool {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    matches!(module[inst].op, Op::Binary(UDiv | SDiv | URem | SRem)) && !module.operands(inst)[1].is_constant()
}

fn site(module: &Module, inst: Inst) -> Option<Site> {
    match module[inst].op {
        Op::Binary(_) if divides_by_variable(module, inst) => Some(Site { sort: Sort::Division, inst, failure: None }),
        Op::Br | Op::Switch if !module.branch_condition(module[inst].block?)?.is_constant() => {
            let failure = module.successors(inst).find_map(|to| failure(module, to));
            let callee = failure.and_then(|call| module.called_function(call));
            let name = callee.map_or(&[][..], |callee| module.global_name(callee));
            let sort = match failure {
                None => Sort::Branch,
                Some(_) if OUT_OF_BOUNDS.iter().any(|part| memchr::memmem::find(name, part.as_bytes()).is_some()) => {
                    Sort::BoundsCheck
                }
                Some(_) => Sort::Panic,
            };
            Some(Site { sort, inst, failure })
        }
        _ => None,
    }
}

/// The call with which a block ends, if nothing runs after that.
pub fn failure(module: &Module, block: Block) -> Option<Inst> {
    let last = module.last_inst(block)?;
    match module[last].op {
        Op::Unreachable => module.previous_inst(last).filter(|&call| module[call].op.call().is_some()),
        Op::Invoke(_) => {
            let next = module.first_inst(module.successors(last).next()?)?;
            (module[next].op == Op::Unreachable).then_some(last)
        }
        _ => None,
    }
}

impl Facts<'_> {
    pub fn finding(&self, site: Site) -> Option<Finding> {
        let (module, block) = (self.module, self.module[site.inst].block?);
        let is_division = site.sort == Sort::Division;
        let operand = site.operand(module);
        let is_taken = |&to: &Block| self.solution.is_feasible(block, to);
        let mut taken = module.successors(site.inst).filter(is_taken);
        let first = taken.next();
        // A pin on a pointer can leave a constant in the operand's place.
        let cell = Some(self.plain(Cell::of(operand))).filter(|cell| !cell.is_literal())?;
        let failure_block = site.failure.and_then(|call| module[call].block);
        let is_open = match failure_block {
            _ if is_division => self.varies(cell),
            Some(failure) if !is_taken(&failure) => false,
            _ => taken.any(|other| Some(other) != first),
        };
        let (subject, verdict) = if !self.solution.is_executable(block) {
            (Node::Block(block), Verdict::Dead)
        } else if is_open {
            let (root, cause) = Search::main_end(self, Node::Cell(cell));
            (Node::Cell(cell), Verdict::Remains { root, cause })
        } else {
            (Node::Cell(cell), if first.is_some() && first == failure_block { Verdict::Fails } else { Verdict::Folded })
        };
        Some(Finding { subject, verdict })
    }
}
