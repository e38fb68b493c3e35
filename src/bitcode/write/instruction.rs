//! One record for each instruction. Operands count back from the ID that the instruction's result gets.

use super::abbrevs::InstAbbrev::{self, *};
use super::{Writer, code_of};
use crate::bitcode::packing::*;
use crate::bitcode::schema::function::*;
use crate::bitcode::stream::UNABBREVIATED;
use crate::ir::{Access, Align, AtomicOrdering, Call, CastOp, Flags, Inst, Keyword, Op, RmwOp, Type, TypeData, Value};

/// A record's code, and the abbreviation that fits its operands if any does.
type Form = (u32, Option<InstAbbrev>);

impl Writer<'_> {
    pub(super) fn instruction(&mut self, inst: Inst) {
        let data = &self.module[inst];
        let operands = self.module.operands(inst);
        let flags = if data.flags.is_empty() { 0 } else { pack_flags(flag_bits(&data.op), data.flags) };
        let (code, abbrev) = match data.op {
            Op::Ret => self.ret(operands),
            Op::Br => self.branch(operands),
            Op::Switch => self.multiway(INST_SWITCH, operands),
            Op::IndirectBr => self.multiway(INST_INDIRECTBR, operands),
            Op::Invoke(call) => self.invoke(inst, call),
            Op::CallBr(call) => self.call_br(inst, call),
            Op::Resume => self.unary(INST_RESUME, operands[0]),
            Op::Unreachable => (INST_UNREACHABLE, Some(Unreachable)),
            Op::CleanupRet => self.value_and_targets(INST_CLEANUPRET, operands),
            Op::CatchRet => self.value_and_targets(INST_CATCHRET, operands),
            Op::CatchSwitch { has_unwind } => self.catch_switch(has_unwind, operands),
            Op::FNeg => self.fneg(operands[0], flags),
            Op::Binary(op) => (INST_BINOP, self.binary(op.code(), operands, flags, [Binary, BinaryFlags])),
            Op::ICmp(predicate) => self.compare(predicate.code(), operands, flags),
            Op::FCmp(predicate) => self.compare(predicate.code(), operands, flags),
            Op::Cast(op) => self.cast(op, operands[0], data.ty, flags),
            Op::Alloca { ty, align } => self.alloca(inst, ty, align),
            Op::Load(access) => self.load(inst, access),
            Op::Store(access) => self.store(inst, access),
            Op::Fence { ordering, scope } => {
                self.record.extend([ordering.code(), scope.index() as u64]);
                (INST_FENCE, None)
            }
            Op::CmpXchg { access, failure } => self.cmpxchg(inst, access, failure),
            Op::AtomicRmw { op, access } => self.atomic_rmw(inst, op, access),
            Op::Gep { source } => self.gep(source, operands, flags),
            Op::Phi(_) => self.phi(inst, flags),
            Op::Select => self.select(operands, flags),
            Op::Call(call) => self.call(inst, call, flags),
            Op::VaArg => self.va_arg(operands[0], data.ty),
            Op::ExtractElement => self.with_indices(INST_EXTRACTELT, operands, &[]),
            Op::InsertElement => self.insert_element(operands),
            Op::ShuffleVector { mask } => self.shuffle_vector(operands, mask),
            Op::ExtractValue(path) => self.with_indices(INST_EXTRACTVAL, operands, &self.module[path]),
            Op::InsertValue(path) => self.with_indices(INST_INSERTVAL, operands, &self.module[path]),
            Op::LandingPad => self.landing_pad(inst),
            Op::CleanupPad => self.funclet_pad(INST_CLEANUPPAD, operands),
            Op::CatchPad => self.funclet_pad(INST_CATCHPAD, operands),
            Op::Freeze => self.unary(INST_FREEZE, operands[0]),
        };
        self.emit(abbrev.map_or(UNABBREVIATED, |abbrev| abbrev.id(self.module.dialect)), code);
    }

    /// A forward reference wraps round at 32 bits. Gives whether a reader knows the value by now.
    #[inline]
    fn relative(&mut self, value: Value) -> bool {
        let id = self.value_id(value) as u32;
        self.push(self.next_value.wrapping_sub(id));
        id < self.next_value
    }

    /// Adds the type to a forward reference, which then fits no abbreviation.
    #[inline]
    fn typed(&mut self, value: Value) -> bool {
        let known = self.relative(value);
        if !known {
            self.push_type(self.module.type_of(value));
        }
        known
    }

    fn all_typed(&mut self, values: &[Value]) {
        for &value in values {
            self.typed(value);
        }
    }

    fn all_absolute(&mut self, values: &[Value]) {
        for &value in values {
            self.push_absolute(value);
        }
    }

    /// Flags are left out where there are none.
    fn optional_flags(&mut self, flags: u64) {
        if flags != 0 {
            self.push(flags);
        }
    }

    /// Ends a record with its flags if there are any, and picks the abbreviation without or with them.
    fn flagged(&mut self, flags: u64, known: bool, [without, with]: [InstAbbrev; 2]) -> Option<InstAbbrev> {
        self.optional_flags(flags);
        known.then_some(if flags == 0 { without } else { with })
    }

    fn ret(&mut self, operands: &[Value]) -> Form {
        match operands.first() {
            Some(&value) => (INST_RET, self.typed(value).then_some(RetValue)),
            None => (INST_RET, Some(RetVoid)),
        }
    }

    fn branch(&mut self, operands: &[Value]) -> Form {
        if let &[condition, if_false, if_true] = operands {
            self.all_absolute(&[if_true, if_false]);
            self.relative(condition);
            return (INST_BR, Some(Branch));
        }
        self.all_absolute(operands);
        (INST_BR, Some(Jump))
    }

    fn multiway(&mut self, code: u32, operands: &[Value]) -> Form {
        self.push_type(self.module.type_of(operands[0]));
        self.value_and_targets(code, operands)
    }

    fn value_and_targets(&mut self, code: u32, operands: &[Value]) -> Form {
        self.relative(operands[0]);
        self.all_absolute(&operands[1..]);
        (code, None)
    }

    fn catch_switch(&mut self, has_unwind: bool, operands: &[Value]) -> Form {
        let (unwind, handlers) = operands[1..].split_at(has_unwind.into());
        self.relative(operands[0]);
        self.push(handlers.len() as u64);
        self.all_absolute(handlers);
        self.all_absolute(unwind);
        (INST_CATCHSWITCH, None)
    }

    fn unary(&mut self, code: u32, operand: Value) -> Form {
        self.typed(operand);
        (code, None)
    }

    fn fneg(&mut self, operand: Value, flags: u64) -> Form {
        let known = self.typed(operand);
        self.push(0u8);
        (INST_UNOP, self.flagged(flags, known, [Unary, UnaryFlags]))
    }

    fn binary(&mut self, opcode: u64, operands: &[Value], flags: u64, abbrevs: [InstAbbrev; 2]) -> Option<InstAbbrev> {
        let known = self.typed(operands[0]);
        self.relative(operands[1]);
        self.push(opcode);
        self.flagged(flags, known, abbrevs)
    }

    fn compare(&mut self, predicate: u64, operands: &[Value], flags: u64) -> Form {
        (INST_CMP2, self.binary(predicate, operands, flags, [Compare, CompareFlags]))
    }

    fn cast(&mut self, op: CastOp, operand: Value, ty: Type, flags: u64) -> Form {
        let known = self.typed(operand);
        self.push_type(ty);
        self.push(op.code());
        (INST_CAST, self.flagged(flags, known, [Cast, CastFlags]))
    }

    fn gep(&mut self, source: Type, operands: &[Value], flags: u64) -> Form {
        self.push(flags);
        self.push_type(source);
        self.all_typed(operands);
        (INST_GEP, Some(Gep))
    }

    fn phi(&mut self, inst: Inst, flags: u64) -> Form {
        let m = self.module;
        self.push_type(m[inst].ty);
        for (&value, &block) in m.operands(inst).iter().zip(m.phi_blocks(inst)) {
            self.push(pack_signed(i64::from(self.next_value) - self.value_id(value) as i64));
            self.push_absolute(block.into());
        }
        self.optional_flags(flags);
        (INST_PHI, None)
    }

    fn select(&mut self, operands: &[Value], flags: u64) -> Form {
        self.typed(operands[1]);
        self.relative(operands[2]);
        self.typed(operands[0]);
        self.optional_flags(flags);
        (INST_VSELECT, None)
    }

    fn va_arg(&mut self, list: Value, ty: Type) -> Form {
        self.push_type(self.module.type_of(list));
        self.relative(list);
        self.push_type(ty);
        (INST_VAARG, None)
    }

    fn with_indices(&mut self, code: u32, operands: &[Value], indices: &[u32]) -> Form {
        self.all_typed(operands);
        for &index in indices {
            self.push(index);
        }
        (code, None)
    }

    fn insert_element(&mut self, operands: &[Value]) -> Form {
        self.typed(operands[0]);
        self.relative(operands[1]);
        self.typed(operands[2]);
        (INST_INSERTELT, None)
    }

    fn shuffle_vector(&mut self, operands: &[Value], mask: Value) -> Form {
        self.typed(operands[0]);
        self.relative(operands[1]);
        self.relative(mask);
        (INST_SHUFFLEVEC, None)
    }

    fn funclet_pad(&mut self, code: u32, operands: &[Value]) -> Form {
        let (&parent, args) = operands.split_last().expect("a pad has a parent");
        self.relative(parent);
        self.push(args.len() as u64);
        self.all_typed(args);
        (code, None)
    }

    fn landing_pad(&mut self, inst: Inst) -> Form {
        let m = self.module;
        self.push_type(m[inst].ty);
        self.push(m[inst].flags.contains(Flags::CLEANUP));
        self.push(m.operands(inst).len() as u64);
        for &clause in m.operands(inst) {
            self.push(matches!(m[m.type_of(clause)], TypeData::Array { .. }));
            self.typed(clause);
        }
        (INST_LANDINGPAD, None)
    }

    fn alloca(&mut self, inst: Inst, ty: Type, align: Option<Align>) -> Form {
        let m = self.module;
        let count = m.operands(inst)[0];
        self.push_type(ty);
        self.push_type(m.type_of(count));
        self.push_absolute(count);
        let align = pack_alloca_align(pack_align(align));
        self.push(align | ALLOCA_EXPLICIT_TYPE | pack_flags(ALLOCA_FLAGS, m[inst].flags));
        if let Some(space) = m.types.addr_space(m[inst].ty)
            && space != m.layout.alloca_addr_space
        {
            self.push(space);
        }
        (INST_ALLOCA, None)
    }

    fn volatility(&mut self, inst: Inst) {
        self.push(self.module[inst].flags.contains(Flags::VOLATILE));
    }

    fn atomicity(&mut self, access: Access) {
        self.record.extend([code_of(access.ordering), access.scope.index() as u64]);
    }

    fn load(&mut self, inst: Inst, access: Access) -> Form {
        let known = self.typed(self.module.operands(inst)[0]);
        self.push_type(self.module[inst].ty);
        self.push(pack_align(access.align));
        self.volatility(inst);
        if access.ordering.is_none() {
            return (INST_LOAD, known.then_some(Load));
        }
        self.atomicity(access);
        (INST_LOADATOMIC, None)
    }

    fn store(&mut self, inst: Inst, access: Access) -> Form {
        let operands = self.module.operands(inst);
        let pointer_known = self.typed(operands[1]);
        let value_known = self.typed(operands[0]);
        self.push(pack_align(access.align));
        self.volatility(inst);
        if access.ordering.is_none() {
            return (INST_STORE, (pointer_known && value_known).then_some(Store));
        }
        self.atomicity(access);
        (INST_STOREATOMIC, None)
    }

    fn cmpxchg(&mut self, inst: Inst, access: Access, failure: AtomicOrdering) -> Form {
        let operands = self.module.operands(inst);
        self.all_typed(&operands[..2]);
        self.relative(operands[2]);
        self.volatility(inst);
        self.atomicity(access);
        self.push(failure.code());
        self.push(self.module[inst].flags.contains(Flags::WEAK));
        self.push(pack_align(access.align));
        (INST_CMPXCHG, None)
    }

    fn atomic_rmw(&mut self, inst: Inst, op: RmwOp, access: Access) -> Form {
        self.all_typed(self.module.operands(inst));
        let elementwise = self.module[inst].flags.contains(Flags::ELEMENTWISE);
        self.push(op.code() | if elementwise { RMW_ELEMENTWISE } else { 0 });
        self.volatility(inst);
        self.atomicity(access);
        self.push(pack_align(access.align));
        (INST_ATOMICRMW, None)
    }

    fn call(&mut self, inst: Inst, call: Call, flags: u64) -> Form {
        self.begin_call(inst, call);
        let has_flags = if flags == 0 { 0 } else { CALL_HAS_FLAGS };
        self.push(u64::from(call.conv.0) << 1 | code_of(call.tail) | CALL_EXPLICIT_TYPE | has_flags);
        self.optional_flags(flags);
        self.callee_and_arguments(inst, call);
        (INST_CALL, None)
    }

    fn invoke(&mut self, inst: Inst, call: Call) -> Form {
        self.begin_call(inst, call);
        self.push(u64::from(call.conv.0) | INVOKE_EXPLICIT_TYPE);
        for target in self.module.successors(inst) {
            self.push_absolute(target.into());
        }
        self.callee_and_arguments(inst, call);
        (INST_INVOKE, None)
    }

    fn call_br(&mut self, inst: Inst, call: Call) -> Form {
        self.begin_call(inst, call);
        let targets: Vec<Value> = self.module.successors(inst).map(Value::from).collect();
        self.push(u64::from(call.conv.0) << 1 | CALL_EXPLICIT_TYPE);
        self.push_absolute(targets[0]);
        self.push(targets.len() as u64 - 1);
        self.all_absolute(&targets[1..]);
        self.callee_and_arguments(inst, call);
        (INST_CALLBR, None)
    }

    /// Operand bundles are records of their own, before that of the call.
    fn begin_call(&mut self, inst: Inst, call: Call) {
        if call.bundles.is_some() {
            self.bundles(inst);
        }
        self.push(self.ids.attribute_list_id(call.attrs));
    }

    fn callee_and_arguments(&mut self, inst: Inst, call: Call) {
        let m = self.module;
        self.push_type(call.ty);
        self.all_typed(m.callee(inst).as_slice());
        let args = m.call_args(inst);
        let (fixed, variadic) = args.split_at(m.types.signature(call.ty).map_or(0, |(_, params, _)| params.len()));
        for &arg in fixed {
            if arg.as_block().is_some() {
                self.push_absolute(arg);
            } else {
                self.relative(arg);
            }
        }
        self.all_typed(variadic);
    }

    fn bundles(&mut self, inst: Inst) {
        for (tag, inputs) in self.module.bundles(inst) {
            self.push(tag.index() as u64);
            for &input in inputs {
                if input.as_metadata().is_some() {
                    self.push(BUNDLE_METADATA);
                    self.relative(input);
                } else {
                    self.typed(input);
                }
            }
            self.emit(UNABBREVIATED, OPERAND_BUNDLE);
        }
    }
}
