//! Rewrites one call of an old intrinsic.

use super::intrinsics::{Plan, Upgrader};
use super::rules::Change;
use crate::ir::attributes::{Attr, AttrKind, AttrSlot};
use crate::ir::intrinsics::Intrinsic;
use crate::ir::*;
use crate::num::{Float, FloatKind};

impl Upgrader<'_> {
    /// A call whose arguments do not suit the change is left for the verifier to report.
    pub fn call(&mut self, old: Inst, plan: Plan) {
        let args = self.module.call_args(old).to_vec();
        let is_plain_call = matches!(self.module[old].op, Op::Call(_));
        match (plan.change, plan.callee) {
            (Change::Callee, Some(callee)) => {
                self.module.set_operand(old, self.module.operands(old).len() - 1, callee.into())
            }
            _ if !is_plain_call => {}
            (Change::DebugRecord | Change::Removed, _) if self.module[old].ty != Type::VOID => {}
            (Change::DebugRecord, _) => self.debug_call(old, plan.name, &args),
            (Change::Removed, _) => self.module.erase_inst(old),
            (Change::Lifetime, _) => drop(self.lifetime(old, plan.name, &args)),
            (Change::Splice, _) => drop(self.splice(old, args)),
            (Change::HalfCasts, _) => drop(self.half_casts(old, &args)),
            (change, Some(callee)) => drop(self.rebuild(old, change, callee, args)),
            (_, None) => {}
        }
    }

    fn rebuild(&mut self, old: Inst, change: Change, callee: Global, mut args: Vec<Value>) -> Option<()> {
        let old_call = *self.module[old].op.call()?;
        let params = self.module.types.signature(self.module[callee].value_type)?.1.to_vec();
        let mut attrs = AttrList::default();
        match change {
            Change::Rebuilt => {}
            Change::Padded(..) => args.extend(params.get(args.len()..)?.iter().map(|&ty| self.module.const_null(ty))),
            Change::MemoryAlignment if args.len() == 5 => attrs = self.memory_attrs(old_call.attrs, &mut args)?,
            Change::MaskedAlignment(index) if args.len() == 4 => {
                let data = if index == 1 { self.module[old].ty } else { self.module.type_of(args[0]) };
                let given = Align::from_bytes(self.module.as_int(args.remove(index))?.to_u64()?);
                let align = given.or_else(|| self.module.abi_align(self.module.types.scalar(data)));
                attrs = self.aligned(attrs, index - 1, align);
            }
            Change::LiteralResult => return self.literal_result(old, callee, &args, old_call.attrs),
            _ => return None,
        }
        let new = self.new_call(old, callee, &args, attrs)?;
        if matches!(change, Change::MaskedAlignment(_)) {
            self.module[new].op.call_mut()?.tail = old_call.tail;
            for Attachment { kind, node } in self.module.attachments(old).to_vec() {
                self.module.set_attachment(new, kind, Some(node));
            }
        }
        self.module[new].name = self.module[old].name.filter(|_| self.module[new].ty != Type::VOID);
        self.substitute(old, new.into())
    }

    /// Takes the alignment out of `args`, and puts it on the pointers.
    fn memory_attrs(&mut self, old: AttrList, args: &mut Vec<Value>) -> Option<AttrList> {
        let align = Align::from_bytes(self.module.as_int(args.remove(3))?.to_u64()?);
        let store = &mut self.module.attributes;
        let params = [0, 1, 2, 4].map(|index| store.param(old, index));
        let attrs = store.intern_list(store.function(old), store.ret(old), &params);
        let pointers = if self.module.types.is_ptr(self.module.type_of(args[1])) { 2 } else { 1 };
        Some((0..pointers).fold(attrs, |attrs, index| self.aligned(attrs, index, align)))
    }

    fn aligned(&mut self, attrs: AttrList, index: usize, align: Option<Align>) -> AttrList {
        let (store, slot) = (&mut self.module.attributes, AttrSlot::Param(index));
        match align {
            Some(align) => {
                store.list_with(attrs, slot, Attr::Int(AttrKind::Align, align.bytes()), &self.module.strings)
            }
            None => store.list_without(attrs, slot, &[AttrKind::Align]),
        }
    }

    fn lifetime(&mut self, old: Inst, name: &str, args: &[Value]) -> Option<()> {
        let (&[_, pointer], Type::VOID) = (args, self.module[old].ty) else { return None };
        if let Some(alloca) = alloca_behind(self.module, pointer) {
            let ty = self.module.types.function(Type::VOID, &[self.module[alloca].ty], false);
            let callee = self.declare(Intrinsic::named(name, self.module.dialect)?, ty)?;
            self.new_call(old, callee, &[alloca.into()], AttrList::default());
        }
        self.module.erase_inst(old);
        Some(())
    }

    fn splice(&mut self, old: Inst, mut args: Vec<Value>) -> Option<()> {
        let offset = self.module.as_int(*args.get(2)?)?.clone();
        let name = if offset.is_negative() { "vector.splice.right" } else { "vector.splice.left" };
        let callee = self.declare(Intrinsic::named(name, self.module.dialect)?, self.module[old].op.call()?.ty)?;
        args[2] = self.module.const_int(offset.abs());
        let new = self.new_call(old, callee, &args, AttrList::default())?;
        self.substitute(old, new.into())
    }

    /// `llvm.convert.from.fp16` or `llvm.convert.to.fp16`, by the type of its argument.
    fn half_casts(&mut self, old: Inst, args: &[Value]) -> Option<()> {
        let (&source, ty) = (args.first()?, self.module[old].ty);
        let (from, module) = (self.module.type_of(source), &mut *self.module);
        let half = module.types.float(FloatKind::Half);
        let (first, second) =
            if from == Type::I16 { (CastOp::BitCast, CastOp::FpExt) } else { (CastOp::FpTrunc, CastOp::BitCast) };
        (module.types.is_valid_cast(first, from, half) && module.types.is_valid_cast(second, half, ty)).then_some(())?;
        let result = match module.constant(source) {
            Some(Constant::Int(bits)) => {
                let float = Float::from_bits(FloatKind::Half, bits.low_u128()).convert(module.types.float_kind(ty)?);
                module.const_float(float)
            }
            Some(Constant::Float(float)) => module.const_int(float.convert(FloatKind::Half).to_bits()),
            Some(Constant::Undef) => module.const_undef(ty),
            Some(Constant::Poison) => module.const_poison(ty),
            _ => {
                let middle = self.insert(old, Op::Cast(first), half, &[source]);
                self.insert(old, Op::Cast(second), ty, &[middle.into()]).into()
            }
        };
        self.substitute(old, result)
    }

    fn literal_result(&mut self, old: Inst, callee: Global, args: &[Value], attrs: AttrList) -> Option<()> {
        let named = self.module[old].ty;
        let fields = self.module.types.fields(named)?.to_vec();
        (self.module.types.fields(self.module.return_type(callee))? == fields).then_some(())?;
        let literal = self.new_call(old, callee, args, attrs)?;
        let mut result = self.module.const_poison(named);
        for (index, field) in (0..).zip(fields) {
            let path = self.module.indices.intern(&[index]);
            let member = self.insert(old, Op::ExtractValue(path), field, &[literal.into()]);
            result = self.insert(old, Op::InsertValue(path), named, &[result, member.into()]).into();
        }
        self.substitute(old, result)
    }

    /// A call before `old`, if the arguments fit the callee and the result can stand for the old one.
    fn new_call(&mut self, old: Inst, callee: Global, args: &[Value], attrs: AttrList) -> Option<Inst> {
        let (module, ty) = (&*self.module, self.module[callee].value_type);
        let (ret, params, _) = module.types.signature(ty)?;
        let fits = args.iter().map(|&arg| module.type_of(arg)).eq(params.iter().copied());
        (fits && (ret == module[old].ty || module.types.is_struct(ret) || !module.is_used(old))).then_some(())?;
        let call = Call { ty, attrs, conv: CallConv(0), tail: None, arg_count: args.len() as u32, bundles: None };
        Some(self.insert(old, Op::Call(call), ret, &[args, &[callee.into()]].concat()))
    }

    /// A new instruction between `old` and its debug records, with its location.
    fn insert(&mut self, old: Inst, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let new = self.module.add_inst(op, ty, operands);
        self.module[new].debug_loc = self.module[old].debug_loc;
        self.module[new].span = self.module[old].span;
        self.module.insert_before(old, new);
        self.module.move_records(old, new);
        new
    }

    fn substitute(&mut self, old: Inst, new: Value) -> Option<()> {
        let same_type = self.module.type_of(new) == self.module[old].ty;
        (same_type || !self.module.is_used(old)).then_some(())?;
        let new = if same_type { new } else { self.module.const_poison(self.module[old].ty) };
        self.module.replace_all_uses(old.into(), new);
        self.module.erase_inst(old);
        Some(())
    }
}

/// The `alloca` that `pointer` is, behind casts and offsets of zero.
fn alloca_behind(module: &Module, mut pointer: Value) -> Option<Inst> {
    // In unreachable code a cast can be its own operand.
    for _ in 0..limits::NESTING {
        let inst = pointer.as_inst()?;
        let operands = module.operands(inst);
        pointer = match module[inst].op {
            Op::Alloca { .. } => return Some(inst),
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => operands[0],
            Op::Gep { .. } if operands[1..].iter().all(|&index| module.is_null(index)) => operands[0],
            _ => return None,
        };
    }
    None
}
