//! Promotes stack slots to registers, so that the solver has something to work on in `-O0` output.
//!
//! Slots are promoted one at a time into pruned SSA form (Cytron et al.): a phi goes where two stores meet and the
//! slot is still to be read. Phis that turn out to have one value are then folded. This leaves the phis and loads
//! that LLVM's `mem2reg` leaves. Unlike that, it drops `optnone` instead of skipping such functions.

mod alloca_info;
mod debug;
mod frontiers;
mod placement;
mod poison;
mod simplify;

use crate::ir::{
    Block, Global, Inst, Module, SymbolTable, Type, Value,
    attributes::{AttrKind, AttrSlot},
    dominators::Dominators,
};
use alloca_info::AllocaInfo;
use debug::DebugRecords;
use frontiers::Frontiers;
use placement::{Definition, Placement};
use rustc_hash::FxHashMap;

/// Promotes what can be in every function. Gives the first function that was `optnone`.
pub(crate) fn run(module: &mut Module) -> Option<Global> {
    let mut first_optnone = None;
    for function in module.definitions().collect::<Vec<_>>() {
        if module.has_fn_attr(function, AttrKind::OptNone) {
            let attrs = module.function(function).attrs;
            module.function_mut(function).attrs =
                module.attributes.list_without(attrs, AttrSlot::Function, &[AttrKind::OptNone]);
            first_optnone.get_or_insert(function);
        }
        promote_function(module, function);
    }
    first_optnone
}

/// How many of a function's slots can be promoted as they stand.
pub(crate) fn count_promotable(module: &Module, function: Global) -> usize {
    slots(module, function).count()
}

/// Whether an instruction is a slot that can be promoted as it stands.
pub(crate) fn is_promotable(module: &Module, inst: Inst) -> bool {
    let entry = module.function_of(inst).map(|function| module.function(function).blocks[0]);
    module[inst].block == entry && AllocaInfo::new(module, inst).is_some()
}

fn slots(module: &Module, function: Global) -> impl Iterator<Item = AllocaInfo> {
    let entry = module.function(function).blocks.first().into_iter().flat_map(|&entry| module.block_insts(entry));
    entry.filter_map(|inst| AllocaInfo::new(module, inst))
}

pub(crate) fn promote_function(module: &mut Module, function: Global) {
    let mut round: Vec<AllocaInfo> = slots(module, function).collect();
    if round.is_empty() {
        return;
    }
    let entry = module.function(function).blocks[0];
    let dominators = Dominators::new(module, function);
    let mut promoter = Promoter {
        frontiers: Frontiers::new(module, function, &dominators),
        dominators,
        positions: module.function_insts(function).zip(0..).collect(),
        debug: DebugRecords::new(module, function),
        names: SymbolTable::new(function),
        new_phis: Vec::new(),
        stored: Vec::new(),
        module,
    };
    // A slot whose address was only kept in a promoted slot can be promoted in its turn.
    while !round.is_empty() {
        for slot in round {
            promoter.promote(slot);
        }
        let Promoter { module, dominators, new_phis, stored, .. } = &mut promoter;
        simplify::fold_phis(module, dominators, std::mem::take(new_phis));
        stored.sort_unstable();
        stored.dedup();
        round = stored
            .drain(..)
            .filter(|&inst| module[inst].block == Some(entry))
            .filter_map(|inst| AllocaInfo::new(module, inst))
            .collect();
    }
    promoter.debug.finish(module, function);
}

struct Promoter<'m> {
    module: &'m mut Module,
    dominators: Dominators,
    frontiers: Frontiers,
    /// The place of each of the input's instructions in the function.
    positions: FxHashMap<Inst, u32>,
    debug: DebugRecords,
    names: SymbolTable,
    /// The phis made in this round, and the instructions that were stored in its slots.
    new_phis: Vec<Inst>,
    stored: Vec<Inst>,
}

impl Promoter<'_> {
    fn promote(&mut self, mut slot: AllocaInfo) {
        // With dominators first, a stored value is final before it replaces a load.
        slot.accesses.sort_by_key(|access| (self.dominators.position(access.block), self.positions[&access.inst]));
        // A variable that is never touched keeps its declaration, so that a debugger still lists it.
        let variables =
            if slot.accesses.is_empty() { Vec::new() } else { self.debug.take_variables(self.module, slot.alloca) };
        self.rewrite_single_store_alloca(&mut slot);
        if !slot.is_local() {
            // As in LLVM, what cannot be reached stays, and is left with a poison address.
            slot.accesses.retain(|access| self.dominators.is_reachable(access.block));
        }
        for phi in self.rename(&slot) {
            self.debug.describe_phi(self.module, &variables, phi);
            self.new_phis.push(phi);
        }
        for store in slot.stores() {
            debug::describe_store(self.module, &variables, store);
            self.stored.extend(self.module.operands(store)[0].as_inst());
        }
        for inst in slot.stores().chain(slot.markers.iter().copied()).chain([slot.alloca]) {
            erase(self.module, inst);
        }
    }

    /// Gives a slot's single store to the loads that may take its value. One that comes too early reads `undef`,
    /// which any value but poison refines.
    fn rewrite_single_store_alloca(&mut self, slot: &mut AllocaInfo) {
        let stores: Vec<_> = slot.accesses.iter().filter(|access| access.is_store).take(2).copied().collect();
        let [store] = stores[..] else { return };
        let value = self.module.operands(store.inst)[0];
        let is_everywhere =
            value.as_inst().is_none() && poison::is_never_poison(self.module, &self.dominators, value, None);
        slot.accesses.retain(|access| {
            let follows = if access.block == store.block {
                self.positions[&access.inst] > self.positions[&store.inst]
            } else {
                self.dominators.dominates(store.block, access.block)
            };
            let is_served = !access.is_store && (is_everywhere || follows);
            if is_served {
                self.replace_load(access.inst, self.module.operands(store.inst)[0]);
            }
            !is_served
        });
    }

    /// Replaces the slot's loads, and gives the phis that this took.
    fn rename(&mut self, slot: &AllocaInfo) -> Vec<Inst> {
        let placement = Placement::new(self.module, &self.dominators, &mut self.frontiers, slot);
        let mut blocks = Vec::from_iter(placement.phi_blocks.iter().copied());
        blocks.sort_by_key(|&block| self.module.last_inst(block).map(|last| self.positions[&last]));
        let phis: Vec<Inst> =
            blocks.iter().enumerate().map(|(version, &block)| self.add_phi(slot, block, version)).collect();
        let phi_in: FxHashMap<Block, Inst> = blocks.into_iter().zip(phis.iter().copied()).collect();
        let value = |module: &mut Module, definition| match definition {
            Definition::Store(store) => module.operands(store)[0],
            Definition::Phi(block) => phi_in[&block].into(),
            Definition::Nothing => module.const_undef(slot.ty),
        };

        for accesses in slot.accesses.chunk_by(|first, second| first.block == second.block) {
            let mut current = placement.on_entry(&self.dominators, accesses[0].block);
            for access in accesses {
                if access.is_store {
                    current = Definition::Store(access.inst)
                } else {
                    let loaded = value(self.module, current);
                    self.replace_load(access.inst, loaded)
                }
            }
        }
        for &phi in &phis {
            for number in 0..self.module.operands(phi).len() {
                let from = self.module.phi_blocks(phi)[number];
                if self.dominators.is_reachable(from) {
                    let incoming = value(self.module, placement.on_exit(&self.dominators, from));
                    self.module.set_operand(phi, number, incoming);
                }
            }
        }
        phis
    }

    /// A phi that takes poison from everywhere, to begin with.
    fn add_phi(&mut self, slot: &AllocaInfo, block: Block, version: usize) -> Inst {
        let module = &mut *self.module;
        let mut sources: Vec<Block> = module.predecessors(block).collect();
        sources.sort_by_key(|&source| module.last_inst(source).map(|last| self.positions[&last]));
        let (op, poison) = (module.phi_op(&sources), module.const_poison(slot.ty));
        let phi = module.add_inst(op, slot.ty, &vec![poison; sources.len()]);
        let stem = module[slot.alloca].name.map_or(&[][..], |name| &module[name]);
        let name = [stem, format!(".{version}").as_bytes()].concat();
        module[phi].name = Some(self.names.make_unique_name(module, &name));
        if let Some(first) = module.first_inst(block) {
            module.insert_before(first, phi);
        }
        phi
    }

    fn replace_load(&mut self, load: Inst, value: Value) {
        self.module.replace_all_uses(load.into(), value);
        erase(self.module, load);
    }
}

/// Removes an instruction. Whatever still refers to it, which is debug info or dead code, gets poison.
fn erase(module: &mut Module, inst: Inst) {
    module.erase_inst(inst);
    if module[inst].ty != Type::VOID {
        let poison = module.const_poison(module[inst].ty);
        module.replace_all_uses(inst.into(), poison);
    }
}
