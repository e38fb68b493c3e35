//! Cuts some parts out of a solved module.
//!
//! The blocks of the parts are joined by shortest paths from the entry, and all other edges go. That can only make
//! more blocks dominate others, so every definition still dominates its uses. An operand that is not among the parts
//! gets a stand-in with its state: a constant, or a call of an unknown function with a `range` or `nonnull` on it.

mod body;
mod flow;
mod globals;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::{add_call, declare_function, place_after};
use super::facts::{Facts, Node};
use crate::ir::{Block, Global, Inst, Module, Op, SymbolTable, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// An instruction, an argument or a block; or a global, for its contents or its result.
    Value(Value),
    Edge(Block, Block),
}

struct Slicer<'a> {
    facts: &'a Facts<'a>,
    /// The copy that is being cut down.
    cut: Module,
    parts: FxHashSet<Part>,
    /// The declarations that stand-ins call, by their result.
    unknowns: FxHashMap<Type, Global>,
}

/// `None` if the parts cannot stand alone, as those of a funclet cannot. The result is only fit to be printed.
pub fn slice(facts: &Facts, parts: &[Part], subject: Node, name: &str) -> Option<Module> {
    let module = facts.module;
    let mut blocks: BTreeMap<Global, Vec<Block>> = BTreeMap::new();
    for &part in parts {
        let ends = match part {
            Part::Value(value) => [facts.home(value), None],
            Part::Edge(from, to) => [Some(from), Some(to)],
        };
        for block in ends.into_iter().flatten() {
            blocks.entry(module[block].function).or_default().push(block);
        }
    }
    let mut parts: FxHashSet<Part> = parts.iter().copied().collect();
    if let Node::Edge(from, to) = subject {
        parts.extend([from, to].map(|block| Part::Value(block.into())));
    }
    let mut slicer = Slicer { facts, cut: module.clone(), parts, unknowns: FxHashMap::default() };
    for (&function, needed) in &blocks {
        let edges = slicer.choose_edges(function, needed)?;
        slicer.cut_body(function, needed, &edges)?;
        slicer.merge_blocks(function);
    }
    if let Some(cell) = subject.cell().filter(|cell| !cell.contents) {
        slicer.show(cell.value, name);
    }
    slicer.cut_globals(&blocks.into_keys().collect::<Vec<_>>());
    Some(slicer.cut)
}

impl Slicer<'_> {
    fn has(&self, value: impl Into<Value>) -> bool {
        self.parts.contains(&Part::Value(value.into()))
    }

    /// The instructions of a block of the input that are kept.
    fn kept_in(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        self.facts.input.block_insts(block).filter(|&inst| self.has(inst))
    }

    /// Gives the subject a name, and a use that shows what a pass makes of it.
    fn show(&mut self, subject: Value, name: &str) {
        let cut = &mut self.cut;
        let Some(function) = cut.function_of(subject) else { return };
        let name =
            cut.name_of(subject).or_else(|| Some(SymbolTable::new(function).make_unique_name(cut, name.as_bytes())));
        let next = match (subject.as_inst(), subject.as_arg()) {
            (Some(inst), _) => {
                cut[inst].name = name;
                place_after(cut, inst)
            }
            (_, Some(arg)) => {
                cut[arg].name = name;
                cut.first_inst(cut.function(function).blocks[0])
            }
            _ => None,
        };
        let is_returned = cut.users(subject).filter_map(Value::as_inst).any(|user| cut[user].op == Op::Ret);
        if let Some(next) = next.filter(|_| cut.type_of(subject) != Type::TOKEN && !is_returned) {
            let ty = cut.types.function(Type::VOID, &[cut.type_of(subject)], false);
            let callee = declare_function(cut, "use", ty);
            let call = add_call(cut, callee, &[subject]);
            cut.insert_before(next, call);
        }
    }
}
