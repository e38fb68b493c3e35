//! Merges equal metadata nodes, once all forward references are known.
//!
//! LLVM uniques a node again whenever one of its operands is resolved. The outcome is the least fixed point of "same
//! kind, same fields, identical operands", which one post-order walk reaches unless a merge happens inside a cycle.
//! A uniqued node that is its own operand becomes distinct.

use super::metadata::Stored;
use super::{Md, Metadata, Module, ShortHash};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    /// Open, and an operand of a node that is done.
    OpenInCycle,
    Done,
}

/// For each piece of metadata, the one that it was merged into.
struct Merges {
    into: Vec<Option<Md>>,
    any: bool,
}

impl Merges {
    #[inline]
    fn resolve(&self, mut md: Md) -> Md {
        while let Some(other) = self.into[md.index()] {
            md = other;
        }
        md
    }

    fn add(&mut self, md: Md, into: Md) {
        self.into[md.index()] = Some(into);
        self.any = true;
    }
}

impl Module {
    /// Restores the rule that equal uniqued nodes are one, after nodes were defined or changed in place.
    pub fn unique_metadata(&mut self) {
        if !self.metadata.has_twin_wrappers() && self.metadata.enter_all() {
            return;
        }
        let mut merges = Merges { into: vec![None; self.metadata.stored.len()], any: false };
        for (twin, wrapper) in self.metadata.take_twin_wrappers() {
            merges.add(twin, wrapper);
        }
        while self.metadata.merge_equal_nodes(&mut merges) {}
        if merges.any {
            self.map_metadata(|md| merges.resolve(md));
        }
    }

    /// Rewrites every reference to metadata.
    pub fn map_metadata(&mut self, map: impl Fn(Md) -> Md) {
        let update = |md: &mut Md| *md = map(*md);
        self.metadata.operands.iter_mut().flatten().for_each(update);
        self.metadata.doubt_entries();
        self.insts.values_mut().filter_map(|inst| inst.debug_loc.as_mut()).for_each(update);
        self.named_metadata.iter_mut().flat_map(|named| &mut named.nodes).for_each(update);
        let on_globals = self.globals.values_mut().flat_map(|global| &mut global.attachments);
        on_globals.chain(&mut self.attachments).for_each(|attachment| update(&mut attachment.node));
        for record in self.records.values_mut() {
            update(&mut record.debug_loc);
            record.args_mut().iter_mut().for_each(update);
        }
        self.map_metadata_operands(&map);
    }
}

impl Metadata {
    /// Enters the uniqued nodes that are not in the table, and gives whether all were new. Those of a compiler's
    /// output are, and then there is nothing to merge.
    fn enter_all(&mut self) -> bool {
        let is_waiting = |stored: &Stored| matches!(stored, Stored::Node { distinct: false, is_entered: false, .. });
        let count = self.stored.values().filter(|&stored| is_waiting(stored)).count();
        self.uniqued.reserve(count, |entry| entry.1.wide());
        self.iter().all(|md| !is_waiting(&self.stored[md]) || self.try_enter(md))
    }

    /// For when any node's operands may have changed.
    fn doubt_entries(&mut self) {
        for stored in self.stored.values_mut() {
            if let Stored::Node { is_entered, .. } = stored {
                *is_entered = false;
            }
        }
    }

    /// One walk over the uniqued nodes. Returns whether another is needed.
    fn merge_equal_nodes(&mut self, merges: &mut Merges) -> bool {
        self.uniqued.clear();
        self.doubt_entries();
        let takes_part = |(md, stored): (Md, &Stored)| {
            matches!(stored, Stored::Node { distinct: false, .. }) && merges.into[md.index()].is_none()
        };
        let mut visits: Vec<Visit> =
            self.stored.iter().map(|entry| if takes_part(entry) { Visit::New } else { Visit::Done }).collect();
        self.uniqued.reserve(visits.iter().filter(|&&visit| visit == Visit::New).count(), |entry| entry.1.wide());

        let mut again = false;
        let mut stack = Vec::new();
        for root in self.iter() {
            if visits[root.index()] == Visit::New {
                visits[root.index()] = Visit::Open;
                stack.push((root, 0));
            }
            while let Some((md, cursor)) = stack.last_mut() {
                let md = *md;
                if let Some(operand) = self.next_new_operand(md, cursor, &mut visits, merges) {
                    stack.push((operand, 0));
                    continue;
                }
                stack.pop();
                let in_cycle = std::mem::replace(&mut visits[md.index()], Visit::Done) == Visit::OpenInCycle;
                again |= self.unique(md, merges) && in_cycle;
            }
        }
        again
    }

    #[inline]
    fn next_new_operand(&self, md: Md, cursor: &mut usize, visits: &mut [Visit], merges: &Merges) -> Option<Md> {
        for operand in &self.operands(md)[*cursor..] {
            *cursor += 1;
            let Some(operand) = operand.map(|operand| merges.resolve(operand)) else { continue };
            match visits[operand.index()] {
                Visit::New => {
                    visits[operand.index()] = Visit::Open;
                    return Some(operand);
                }
                Visit::Open => visits[operand.index()] = Visit::OpenInCycle,
                Visit::OpenInCycle | Visit::Done => {}
            }
        }
        None
    }

    /// Enters a node into the table. Returns whether it was merged into one that is there.
    fn unique(&mut self, md: Md, merges: &mut Merges) -> bool {
        let Stored::Node { operands, distinct, .. } = &mut self.stored[md] else { return false };
        for operand in self.operands[operands.range()].iter_mut().flatten() {
            *operand = merges.resolve(*operand);
            *distinct |= *operand == md;
        }
        let Some(node) = self.as_node(md).filter(|node| !node.distinct) else { return false };
        let hash = ShortHash::of(node);
        let Some(known) = self.find_node(node, hash) else {
            self.enter(md, hash);
            return false;
        };
        // The merged node goes by the lowest of its numbers.
        if self.number(md).is_some_and(|number| self.number(known).is_none_or(|other| number < other)) {
            self.origins[known] = self.origins[md];
        }
        merges.add(md, known);
        true
    }
}
