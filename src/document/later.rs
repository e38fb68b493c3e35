//! What becomes of a branch or a division later in the pipeline, as far as the input's later dumps tell.
//!
//! Values are renamed and functions inlined, so a site is known again only by its place in the source: its line, and
//! the lines of the calls that it was already inlined at. More inlining only adds to that list.

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::Document;
use super::origin::{fields, frames};
use crate::explain::report::{Site, Sort, divides_by_variable, failure};
use crate::ir::debug_info::DiField;
use crate::ir::{Block, Inst, Module, Op};
use crate::text::{self, Dump, LoadOptions};

#[derive(Clone, Copy)]
pub(crate) enum Fate<'d> {
    /// The last dump has it.
    Survives,
    /// It is gone by this dump. `is_next` if the dump just before has it, so that it was this very pass.
    Gone { dump: &'d Dump, is_next: bool },
    /// The last dump has something like it that has lost its line, as merged code does, or cannot be read.
    Unclear,
}

/// The whole-module dumps after the one that was read. Each is read when it is first needed.
pub(crate) struct Later<'d> {
    document: &'d Document,
    /// The index of the document's own dump.
    own: usize,
    dumps: Vec<(usize, OnceCell<Option<Places>>)>,
}

/// What a site leaves in a module.
#[derive(Clone, Copy, Hash)]
enum Mark<'m> {
    Branch,
    Division,
    /// A call of this function that does not return.
    Failure(&'m [u8]),
}

/// The hashes of each mark with each beginning of its list of lines.
struct Places {
    marks: FxHashSet<u64>,
    /// The functions that are called for a failure of which no line is known.
    unplaced: FxHashSet<Vec<u8>>,
}

impl<'d> Later<'d> {
    /// `None` if the input has no later dump of this module as a whole.
    pub fn of(document: &'d Document) -> Option<Self> {
        let own = document.dumps.iter().position(|dump| dump.is_chosen)?;
        let header = |dump: &Dump| {
            let first = document.source[dump.span.range()].trim_ascii_start().split(|&byte| byte == b'\n').next()?;
            first.starts_with(b"; ModuleID").then_some(first)
        };
        let name = header(&document.dumps[own])?;
        let later = (own + 1..document.dumps.len()).filter(|&index| header(&document.dumps[index]) == Some(name));
        let dumps: Vec<_> = later.map(|index| (index, OnceCell::new())).collect();
        (!dumps.is_empty()).then_some(Later { document, own, dumps })
    }

    /// The title of the last one.
    pub fn last(&self) -> &'d str {
        self.dumps.last().map_or("", |(index, _)| &self.document.dumps[*index].title)
    }

    /// `None` for a site without a line.
    pub fn fate(&self, site: Site) -> Option<Fate<'d>> {
        let module = &self.document.module;
        let mark = match site.failure {
            Some(call) => Mark::Failure(callee(module, call)),
            None if site.sort == Sort::Division => Mark::Division,
            None => Mark::Branch,
        };
        // A branch is often merged into another, which keeps its condition.
        let condition = site.operand(module).as_inst().filter(|_| site.sort != Sort::Division);
        let marked = [site.failure, Some(site.inst), condition].into_iter().flatten();
        let keys = marked.filter_map(|inst| keys(module, inst, mark).last());
        let keys: Vec<u64> = keys.collect();
        if keys.is_empty() {
            return None;
        }
        let has_it = |position| self.places(position).map(|places| keys.iter().any(|key| places.marks.contains(key)));
        let last = self.dumps.len() - 1;
        let is_merged = |places: &Places| matches!(mark, Mark::Failure(name) if places.unplaced.contains(name));
        match has_it(last) {
            Some(true) => return Some(Fate::Survives),
            Some(false) if !self.places(last).is_some_and(is_merged) => {}
            _ => return Some(Fate::Unclear),
        }
        let positions: Vec<usize> = (0..last).collect();
        let position = positions.partition_point(|&position| has_it(position) != Some(false));
        let before = position.checked_sub(1).map_or(self.own, |before| self.dumps[before].0);
        let index = self.dumps[position].0;
        // Two dumps alone, as `capture` leaves them, have a whole pipeline between them.
        let is_next = before + 1 == index && self.dumps.len() > 2;
        Some(Fate::Gone { dump: &self.document.dumps[index], is_next })
    }

    fn places(&self, position: usize) -> Option<&Places> {
        let (index, places) = &self.dumps[position];
        let read = || {
            let text = &self.document.source[self.document.dumps[*index].span.range()];
            let options = LoadOptions { dialect: Some(self.document.module.dialect), ..LoadOptions::default() };
            text::load(text, options).module.map(|module| Places::of(&module))
        };
        places.get_or_init(read).as_ref()
    }
}

impl Places {
    fn of(module: &Module) -> Places {
        let mut places = Places { marks: FxHashSet::default(), unplaced: FxHashSet::default() };
        for &block in module.definitions().flat_map(|function| &module.function(function).blocks) {
            for inst in module.block_insts(block) {
                if divides_by_variable(module, inst) {
                    places.marks.extend(keys(module, inst, Mark::Division));
                }
            }
            if let (Some(condition), Some(branch)) = (module.branch_condition(block), module.last_inst(block)) {
                for inst in std::iter::once(branch).chain(conditions(module, condition.as_inst())) {
                    places.marks.extend(keys(module, inst, Mark::Branch));
                }
            }
            if let Some(call) = failure(module, block) {
                places.marks.extend(keys(module, call, Mark::Failure(callee(module, call))));
                let may_be_merged = has_lost_its_line(module, call) || module.predecessors(block).nth(1).is_some();
                if may_be_merged && !places.mark_guards(module, block, callee(module, call)) {
                    places.unplaced.insert(callee(module, call).to_vec());
                }
            }
        }
        places
    }

    /// Calls that were merged have no line, or only one that they were all inlined at. The branches that lead to them
    /// have kept theirs. Says whether each way to the failure has such a branch.
    fn mark_guards(&mut self, module: &Module, failure: Block, callee: &[u8]) -> bool {
        const MAX_HOPS: u32 = 4;
        let (mut open, mut is_complete) = (vec![(failure, 0)], true);
        while let Some((block, hops)) = open.pop() {
            is_complete &= module.predecessors(block).next().is_some();
            for before in module.predecessors(block) {
                let Some(condition) = module.branch_condition(before) else {
                    is_complete &= hops < MAX_HOPS;
                    open.extend((hops < MAX_HOPS).then_some((before, hops + 1)));
                    continue;
                };
                let guards = module.last_inst(before).into_iter().chain(conditions(module, condition.as_inst()));
                let placed: Vec<Inst> = guards.filter(|&inst| !has_lost_its_line(module, inst)).collect();
                is_complete &= !placed.is_empty();
                self.marks.extend(placed.into_iter().flat_map(|inst| keys(module, inst, Mark::Failure(callee))));
            }
        }
        is_complete
    }
}

fn has_lost_its_line(module: &Module, inst: Inst) -> bool {
    let fields = module[inst].debug_loc.and_then(|location| fields(module, location));
    fields.is_none_or(|fields| fields.int(DiField::Line) == 0)
}

/// A condition, and those that it is made of.
fn conditions(module: &Module, whole: Option<Inst>) -> Vec<Inst> {
    const MAX_PARTS: usize = 16;
    let mut parts = Vec::from_iter(whole);
    for position in 0..MAX_PARTS {
        let Some(&part) = parts.get(position) else { break };
        if matches!(module[part].op, Op::Binary(_) | Op::Select | Op::Freeze) {
            let operands = module.operands(part).iter().filter_map(|operand| operand.as_inst());
            parts.extend(operands.filter(|&operand| module[operand].ty == module[part].ty));
        }
    }
    parts
}

fn callee(module: &Module, call: Inst) -> &[u8] {
    module.called_function(call).map_or(&[], |callee| module.global_name(callee))
}

/// One for each beginning of an instruction's list of lines, the shortest first.
fn keys(module: &Module, inst: Inst, mark: Mark) -> impl Iterator<Item = u64> {
    let mut hasher = FxHasher::default();
    mark.hash(&mut hasher);
    module[inst].debug_loc.into_iter().flat_map(|location| frames(module, location)).map(move |frame| {
        frame.hash(&mut hasher);
        hasher.finish()
    })
}
