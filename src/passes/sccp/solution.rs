//! What the solver knows: a state for each cell, and the blocks and edges that it has reached.

use std::collections::BTreeMap;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use smallvec::SmallVec;

use super::callees::Intrinsics;
use super::predicates::Predicates;
use super::{Cell, Lattice, Specializations, State};
use crate::fold::{self, Doubt};
use crate::ir::{Block, Diagnostic, Global, Inst, Module, Type, Value, ValueMap};

#[derive(Default)]
pub(crate) struct Solution {
    pub lattice: Lattice,
    pub intrinsics: Intrinsics,
    /// The copies that carry predicates.
    pub predicates: Predicates,
    /// The copies of a function are neighbours in the arena of instructions.
    pub(super) copy_indices: FxHashMap<Global, std::ops::Range<usize>>,
    /// The instructions whose state rests on something that we do not model.
    pub doubts: BTreeMap<Inst, Doubt>,
    pub specializations: Specializations,
    /// Set if the module had no data layout, and the one that it got may not be LLVM's.
    pub(super) layout_warning: Option<Diagnostic>,
    /// The first field of each value; for a global, of its contents.
    first_fields: ValueMap<State>,
    /// The further fields of structs.
    other_fields: FxHashMap<Value, Vec<State>>,
    blocks: SecondaryMap<Block, BlockState>,
    further_edges: FxHashSet<(Block, Block)>,
    /// The functions whose results are followed, and the variables whose contents are.
    pub(super) tracked_contents: EntitySet<Global>,
    /// The functions whose arguments come from the calls in the module alone.
    pub(super) tracked_arguments: EntitySet<Global>,
}

#[derive(Clone, Copy, Default)]
struct BlockState {
    is_executable: bool,
    /// The first two feasible targets. Only a switch and its like have further ones.
    first_targets: [Option<Block>; 2],
}

impl Solution {
    /// Nothing is known yet.
    pub(super) fn new(module: &Module) -> Self {
        let mut solution = Solution { intrinsics: Intrinsics::new(module), ..Solution::default() };
        solution.blocks.resize(module.blocks.len());
        solution
    }

    /// The state of a cell that is not a constant operand.
    #[inline]
    pub(crate) fn state(&self, cell: Cell) -> State {
        if cell.field == 0 { self.first_fields[cell.value] } else { self.other_field(cell) }
    }

    #[inline(never)]
    fn other_field(&self, cell: Cell) -> State {
        let fields = self.other_fields.get(&cell.value);
        fields.and_then(|fields| fields.get(cell.field as usize - 1)).copied().unwrap_or_default()
    }

    #[inline]
    pub(super) fn set_state(&mut self, cell: Cell, state: State) {
        if cell.field == 0 {
            self.first_fields[cell.value] = state;
        } else {
            self.set_other_field(cell, state);
        }
    }

    #[inline(never)]
    fn set_other_field(&mut self, cell: Cell, state: State) {
        let fields = self.other_fields.entry(cell.value).or_default();
        fields.resize(fields.len().max(cell.field as usize), State::Unknown);
        fields[cell.field as usize - 1] = state;
    }

    #[inline]
    pub(crate) fn is_executable(&self, block: Block) -> bool {
        self.blocks[block].is_executable
    }

    /// Returns whether that changes anything.
    #[inline]
    pub(super) fn set_executable(&mut self, block: Block, is_executable: bool) -> bool {
        std::mem::replace(&mut self.blocks[block].is_executable, is_executable) != is_executable
    }

    #[inline]
    pub(crate) fn is_feasible(&self, from: Block, to: Block) -> bool {
        let [first, second] = self.blocks[from].first_targets;
        first == Some(to)
            || second == Some(to)
            || second.is_some() && self.further_edges.contains(&(from, to))
    }

    /// Returns whether the edge is new.
    #[inline]
    pub(super) fn make_feasible(&mut self, from: Block, to: Block) -> bool {
        match self.blocks[from]
            .first_targets
            .iter_mut()
            .find(|target| target.is_none_or(|target| target == to))
        {
            Some(target) => target.replace(to).is_none(),
            None => self.further_edges.insert((from, to)),
        }
    }

    /// Whether a function's result, or what a variable holds, has a state.
    pub(crate) fn tracks(&self, global: Global) -> bool {
        self.tracked_contents.contains(global)
    }

    /// The copies that were put into a function, oldest first.
    pub(crate) fn copies(&self, function: Global) -> impl Iterator<Item = Inst> + use<> {
        self.copy_indices.get(&function).cloned().unwrap_or_default().map(Inst::new)
    }

    /// The one value of type `ty` that the state names.
    pub(crate) fn constant(&self, module: &mut Module, state: State, ty: Type) -> Option<Value> {
        match state {
            State::Constant(constant) => Some(constant),
            _ => self.lattice.integer(state).map(|int| fold::int_const(module, ty, int.clone())),
        }
    }

    /// The constant that can stand for a value. What is still unknown may be anything, so it
    /// becomes undef.
    pub(super) fn constant_or_undef(&self, module: &mut Module, value: Value) -> Option<Value> {
        if value.as_inst().is_none() && value.as_arg().is_none() {
            return value.is_constant().then_some(value);
        }
        let cells = Cell::of(value).fields(module);
        if cells.clone().any(|cell| self.lattice.varies(self.state(cell))) {
            return None;
        }
        let mut members = SmallVec::<[Value; 4]>::new();
        for cell in cells {
            let ty = cell.ty(module);
            let constant = self.constant(module, self.state(cell), ty);
            members.push(constant.unwrap_or_else(|| module.const_undef(ty)));
        }
        let ty = module.type_of(value);
        Some(if module.types.is_struct(ty) {
            module.const_aggregate(ty, &members)
        } else {
            members[0]
        })
    }

    /// One warning for each doubt.
    pub(crate) fn warnings<'a>(
        &'a self,
        module: &'a Module,
    ) -> impl Iterator<Item = Diagnostic> + 'a {
        let folds = self.doubts.iter().map(|(&inst, doubt)| {
            let message = format!("this value may differ from LLVM: it rests on {doubt}");
            Diagnostic::warning(module[inst].span, message)
        });
        self.layout_warning
            .clone()
            .into_iter()
            .chain(folds)
            .chain(self.specializations.warnings(module))
    }
}

impl Cell {
    /// The type of the whole value, or of the contents.
    #[inline(always)]
    pub(crate) fn whole_type(self, module: &Module) -> Type {
        match self.value.as_global().filter(|_| self.contents) {
            Some(global) => contents_type(module, global),
            None => module.type_of(self.value),
        }
    }

    pub(crate) fn ty(self, module: &Module) -> Type {
        let whole = self.whole_type(module);
        module
            .types
            .fields(whole)
            .and_then(|fields| fields.get(self.field as usize))
            .copied()
            .unwrap_or(whole)
    }

    /// The cells of the same value: one, unless it is a struct.
    #[inline(always)]
    pub(crate) fn fields(self, module: &Module) -> impl Iterator<Item = Cell> + Clone + use<> {
        let ty = self.whole_type(module);
        let count = module.types.fields(ty).map_or(1, <[Type]>::len);
        (0..count as u32).map(move |field| self.field(field))
    }

    /// Whether it is a constant operand, whose state is itself.
    #[inline]
    pub(crate) fn is_literal(self) -> bool {
        !self.contents && self.value.is_constant()
    }
}

fn contents_type(module: &Module, global: Global) -> Type {
    match module[global].as_function() {
        Some(_) => module.return_type(global),
        None => module[global].value_type,
    }
}
