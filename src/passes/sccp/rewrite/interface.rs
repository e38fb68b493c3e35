//! What a function shows its callers: its arguments, its result and their attributes.

use smallvec::SmallVec;

use super::{EditKind, Rewriter};
use crate::ir::attributes::{Attr, AttrKind, AttrSlot, packed::Memory};
use crate::ir::{AttrList, AttrSet, Block, CastOp, Global, Inst, Module, Op, TailKind, Value};
use crate::passes::sccp::{Cell, State, promises};

/// With one of these on a result, returning poison would be undefined behaviour.
const FORBID_POISON: [AttrKind; 3] =
    [AttrKind::NoUndef, AttrKind::Dereferenceable, AttrKind::DereferenceableOrNull];

/// The locations of `memory` in which a global may lie: `errnomem` and the default.
const GLOBAL_LOCATIONS: [usize; 2] = [2, Memory::OTHER];

impl Rewriter<'_> {
    fn is_called(&self, function: Global) -> bool {
        self.solution.is_executable(self.module.function(function).blocks[0])
    }

    pub(super) fn replace_arguments(&mut self, function: Global) {
        let mut pointer = None;
        for position in 0..self.module.function(function).args.len() {
            let arg = self.module.function(function).args[position];
            if self.is_called(function)
                && self.module.is_used(arg)
                && let Some(constant) = self.solution.constant_or_undef(self.module, arg.into())
            {
                self.replace(arg.into(), constant, EditKind::ConstantOperand);
                if pointer.is_none() && self.module.types.is_ptr(self.module[arg].ty) {
                    pointer = Some(arg);
                }
            }
        }
        let Some(pointer) = pointer else { return };
        self.change_attributes(function, EditKind::Memory, Cell::of(pointer), |module, list| {
            let Some(old) =
                module.attributes.int(module.attributes.function(list), AttrKind::Memory)
            else {
                return list;
            };
            let access = Memory(old).access(Memory::ARGUMENT);
            let new = GLOBAL_LOCATIONS
                .iter()
                .fold(old, |new, &location| new | Memory::NONE.with(location, access).0);
            module.attributes.list_with(
                list,
                AttrSlot::Function,
                Attr::Int(AttrKind::Memory, new),
                &module.strings,
            )
        });
    }

    pub(super) fn infer_result_attribute(&mut self, function: Global) {
        if self.solution.tracks(function) {
            let list = self.module.function(function).attrs;
            let old = self.module.attributes.ret(list);
            let new = self.infer_attribute(function, old, Cell::contents(function));
            self.module.function_mut(function).attrs =
                self.module.attributes.replaced(list, AttrSlot::Return, new);
        }
    }

    /// A list is interned whole, so it is made once for all arguments.
    pub(super) fn infer_argument_attributes(&mut self, function: Global) {
        if !self.solution.tracked_arguments.contains(function) || !self.is_called(function) {
            return;
        }
        let list = self.module.function(function).attrs;
        let mut params = SmallVec::<[AttrSet; 16]>::new();
        for position in 0..self.module.function(function).args.len() {
            let arg = self.module.function(function).args[position];
            let old = self.module.attributes.param(list, position);
            params.push(self.infer_attribute(function, old, Cell::of(arg)));
        }
        let attributes = &mut self.module.attributes;
        let list = attributes.intern_list(attributes.function(list), attributes.ret(list), &params);
        self.module.function_mut(function).attrs = list;
    }

    /// The attributes of an argument or a result, with what its state says.
    fn infer_attribute(&mut self, function: Global, attrs: AttrSet, cell: Cell) -> AttrSet {
        let (module, state) = (&mut *self.module, self.solution.state(cell));
        let ty = cell.whole_type(module);
        let attr = match (state, self.solution.lattice.range(state)) {
            _ if module.types.is_struct(ty) => return attrs,
            (State::Range { or_undef: false, .. }, Some(range))
                if range.single_element().is_none() =>
            {
                let old = promises::range_attribute(module, attrs, ty);
                let range = old.map_or_else(|| range.clone(), |old| range.intersect(&old));
                Attr::Range(range.lower().clone(), range.upper().clone())
            }
            (State::NotConstant(null), _) if module.types.is_ptr(ty) && module.is_null(null) => {
                Attr::Flag(AttrKind::NonNull)
            }
            _ => return attrs,
        };
        let new = module.attributes.with(attrs, attr, &module.strings);
        if new != attrs {
            self.note(function, EditKind::Attribute, [cell]);
        }
        new
    }

    /// Has a function return poison, if all its calls were replaced by the constant that it
    /// returns.
    pub(super) fn drop_result(&mut self, function: Global) {
        let (result, solution) = (Cell::contents(function), self.solution);
        let ty = result.whole_type(self.module);
        let is_replaced = |cell| {
            let state = solution.state(cell);
            if self.module.types.is_struct(ty) {
                solution.lattice.is_constant(state)
            } else {
                !solution.lattice.varies(state)
            }
        };
        let is_private = solution.tracks(function) && solution.tracked_arguments.contains(function);
        if !is_private
            || self.needed_results.contains(&function)
            || !result.fields(self.module).all(is_replaced)
        {
            return;
        }
        let module = &*self.module;
        let blocks = module
            .function(function)
            .blocks
            .iter()
            .take_while(|&&block| !ends_in_must_tail(module, block));
        let returns = blocks
            .filter_map(|&block| module.last_inst(block))
            .filter(|&last| module[last].op == Op::Ret);
        let returns: Vec<Inst> =
            returns.filter(|&ret| !module.is_undef(module.operands(ret)[0])).collect();
        if returns.is_empty() {
            return;
        }
        let poison = self.module.const_poison(ty);
        for ret in returns {
            self.module.set_operand(ret, 0, poison);
            self.note(ret, EditKind::UnusedResult, result.fields(self.module));
        }
        self.change_attributes(function, EditKind::UnusedResult, result, |module, mut list| {
            let slots: Vec<AttrSlot> =
                module.attributes.slots(list).map(|(slot, _)| slot).collect();
            for slot in slots {
                let kinds: &[_] =
                    if slot == AttrSlot::Return { &FORBID_POISON } else { &[AttrKind::Returned] };
                list = module.attributes.list_without(list, slot, kinds);
            }
            list
        });
    }

    /// Changes the attributes of a function and of all calls of it.
    fn change_attributes(
        &mut self,
        function: Global,
        kind: EditKind,
        fact: Cell,
        change: fn(&mut Module, AttrList) -> AttrList,
    ) {
        let own = change(self.module, self.module.function(function).attrs);
        if own != std::mem::replace(&mut self.module.function_mut(function).attrs, own) {
            self.note(function, kind, [fact]);
        }
        let users = self.module.users(function).filter_map(Value::as_inst);
        for inst in users
            .filter(|&user| self.module.called_function(user) == Some(function))
            .collect::<Vec<_>>()
        {
            let mut op = self.module[inst].op;
            if let Some(call) = op.call_mut() {
                call.attrs = change(self.module, call.attrs);
            }
            if op != std::mem::replace(&mut self.module[inst].op, op) {
                self.note(inst, kind, [fact]);
            }
        }
    }
}

fn ends_in_must_tail(module: &Module, block: Block) -> bool {
    let backwards =
        std::iter::successors(module.last_inst(block), |&inst| module.previous_inst(inst));
    let before_return =
        backwards.skip(1).map(|inst| module[inst].op).find(|&op| op != Op::Cast(CastOp::BitCast));
    matches!(before_return, Some(Op::Call(call)) if call.tail == Some(TailKind::MustTail))
}
