//! One record for each instruction. Operands count back from the ID that the instruction's result gets.

use super::abbrevs::InstAbbrev::{self, *};
use super::{Writer, code_of};
use crate::bitcode::packing::*;
use crate::bitcode::schema::function::*;
use crate::bitcode::stream::UNABBREVIATED;
use crate::ir::{Access, Call, Flags, Inst, Keyword, Op, TypeData, Value};

/// A record's code, and the abbreviation that fits its operands if any does.
type Form = (u32, Option<InstAbbrev>);

impl Writer<'_> {
    pub(super) fn instruction(&mut self, inst: Inst) {
        let data = &self.module[inst];
        let operands = self.module.operands(inst);
        let flags = if data.flags.is_empty() { 0 } else { pack_flags(flag_bits(&data.op), data.flags) };
        let (code, abbrev) = match data.op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => (self.call(inst, call, flags), None),
            Op::Alloca { .. } | Op::Load(_) | Op::Store(_) => self.memory(inst, operands),
            Op::Fence { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } => self.memory(inst, operands),
            Op::LandingPad | Op::CleanupPad | Op::CatchPad => (self.pad(inst, operands), None),
            op if op.is_terminator() => self.terminator(op, operands),
            _ => self.computation(inst, operands, flags),
        };
        self.emit(abbrev.map_or(UNABBREVIATED, InstAbbrev::id), code);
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
        values.iter().for_each(|&value| self.push_absolute(value));
    }

    /// Ends a record with its flags if there are any, and picks the abbreviation with or without them.
    fn flagged(&mut self, flags: u64, known: bool, without: InstAbbrev, with: InstAbbrev) -> Option<InstAbbrev> {
        self.record.extend((flags != 0).then_some(flags));
        known.then_some(if flags == 0 { without } else { with })
    }

    fn computation(&mut self, inst: Inst, operands: &[Value], flags: u64) -> Form {
        let m = self.module;
        let code = match m[inst].op {
            Op::Gep { source } => {
                self.push(flags);
                self.push_type(source);
                self.all_typed(operands);
                return (INST_GEP, Some(Gep));
            }
            Op::Phi(_) => {
                self.push_type(m[inst].ty);
                for (&value, &block) in operands.iter().zip(m.phi_blocks(inst)) {
                    self.push(pack_signed(i64::from(self.next_value) - self.value_id(value) as i64));
                    self.push_absolute(block.into());
                }
                INST_PHI
            }
            Op::Select => {
                self.typed(operands[1]);
                self.relative(operands[2]);
                self.typed(operands[0]);
                INST_VSELECT
            }
            Op::VaArg => {
                self.push_type(m.type_of(operands[0]));
                self.relative(operands[0]);
                self.push_type(m[inst].ty);
                INST_VAARG
            }
            _ => return self.operation(inst, operands, flags),
        };
        self.record.extend((flags != 0).then_some(flags));
        (code, None)
    }

    /// The records that start with their first operand.
    fn operation(&mut self, inst: Inst, operands: &[Value], flags: u64) -> Form {
        let m = self.module;
        let known = self.typed(operands[0]);
        let mut binary = |code: u64, without, with| {
            self.relative(operands[1]);
            self.push(code);
            self.flagged(flags, known, without, with)
        };
        match m[inst].op {
            Op::Binary(op) => (INST_BINOP, binary(op.code(), Binary, BinaryFlags)),
            Op::ICmp(predicate) => (INST_CMP2, binary(predicate.code(), Compare, CompareFlags)),
            Op::FCmp(predicate) => (INST_CMP2, binary(predicate.code(), Compare, CompareFlags)),
            Op::FNeg => {
                self.push(0u8);
                (INST_UNOP, self.flagged(flags, known, Unary, UnaryFlags))
            }
            Op::Cast(op) => {
                self.push_type(m[inst].ty);
                self.push(op.code());
                (INST_CAST, self.flagged(flags, known, Cast, CastFlags))
            }
            Op::ExtractElement => {
                self.typed(operands[1]);
                (INST_EXTRACTELT, None)
            }
            Op::InsertElement => {
                self.relative(operands[1]);
                self.typed(operands[2]);
                (INST_INSERTELT, None)
            }
            Op::ShuffleVector { mask } => {
                self.relative(operands[1]);
                self.relative(mask);
                (INST_SHUFFLEVEC, None)
            }
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                self.all_typed(&operands[1..]);
                m[path].iter().for_each(|&index| self.push(index));
                (if operands.len() == 1 { INST_EXTRACTVAL } else { INST_INSERTVAL }, None)
            }
            _ => (INST_FREEZE, None),
        }
    }

    fn terminator(&mut self, op: Op, operands: &[Value]) -> Form {
        let code = match (op, operands) {
            (Op::Ret, []) => return (INST_RET, Some(RetVoid)),
            (Op::Ret, _) => return (INST_RET, self.typed(operands[0]).then_some(RetValue)),
            (Op::Br, &[condition, if_false, if_true]) => {
                self.all_absolute(&[if_true, if_false]);
                self.relative(condition);
                return (INST_BR, Some(Branch));
            }
            (Op::Br, _) => {
                self.all_absolute(operands);
                return (INST_BR, Some(Jump));
            }
            (Op::Resume, _) => {
                self.all_typed(operands);
                INST_RESUME
            }
            (Op::CatchSwitch { has_unwind }, &[parent, ref targets @ ..]) => {
                let (unwind, handlers) = targets.split_at(has_unwind.into());
                self.relative(parent);
                self.push(handlers.len() as u64);
                self.all_absolute(handlers);
                self.all_absolute(unwind);
                INST_CATCHSWITCH
            }
            (_, &[first, ref rest @ ..]) => {
                if matches!(op, Op::Switch | Op::IndirectBr) {
                    self.push_type(self.module.type_of(first));
                }
                self.relative(first);
                self.all_absolute(rest);
                match op {
                    Op::Switch => INST_SWITCH,
                    Op::IndirectBr => INST_INDIRECTBR,
                    Op::CleanupRet => INST_CLEANUPRET,
                    _ => INST_CATCHRET,
                }
            }
            (_, []) => return (INST_UNREACHABLE, Some(Unreachable)),
        };
        (code, None)
    }

    fn pad(&mut self, inst: Inst, operands: &[Value]) -> u32 {
        let m = self.module;
        if let (Op::CleanupPad | Op::CatchPad, [args @ .., parent]) = (m[inst].op, operands) {
            self.relative(*parent);
            self.push(args.len() as u64);
            self.all_typed(args);
            return if m[inst].op == Op::CatchPad { INST_CATCHPAD } else { INST_CLEANUPPAD };
        }
        self.push_type(m[inst].ty);
        self.push(m[inst].flags.contains(Flags::CLEANUP));
        self.push(operands.len() as u64);
        for &clause in operands {
            self.push(matches!(m[m.type_of(clause)], TypeData::Array { .. }));
            self.typed(clause);
        }
        INST_LANDINGPAD
    }

    fn memory(&mut self, inst: Inst, operands: &[Value]) -> Form {
        let m = self.module;
        let data = &m[inst];
        let volatile = u64::from(data.flags.contains(Flags::VOLATILE));
        let atomic = |access: Access| [code_of(access.ordering), access.scope.index() as u64];
        let code = match data.op {
            Op::Load(access) | Op::Store(access) => {
                let mut known = self.typed(operands[operands.len() - 1]);
                let (plain, atomic_code, abbrev) = if let [value, _] = *operands {
                    known &= self.typed(value);
                    (INST_STORE, INST_STOREATOMIC, Store)
                } else {
                    self.push_type(data.ty);
                    (INST_LOAD, INST_LOADATOMIC, Load)
                };
                self.record.extend([pack_align(access.align), volatile]);
                if access.ordering.is_none() {
                    return (plain, known.then_some(abbrev));
                }
                self.record.extend(atomic(access));
                atomic_code
            }
            Op::Alloca { ty, align } => {
                self.push_type(ty);
                self.push_type(m.type_of(operands[0]));
                self.push_absolute(operands[0]);
                let align = pack_alloca_align(pack_align(align));
                self.push(align | ALLOCA_EXPLICIT_TYPE | pack_flags(ALLOCA_FLAGS, data.flags));
                let space = m.types.addr_space(data.ty).filter(|&space| space != m.layout.alloca_addr_space);
                self.record.extend(space.map(u64::from));
                INST_ALLOCA
            }
            Op::CmpXchg { access, failure } => {
                self.all_typed(&operands[..2]);
                self.relative(operands[2]);
                self.push(volatile);
                self.record.extend(atomic(access));
                self.record.extend([failure.code(), data.flags.contains(Flags::WEAK).into(), pack_align(access.align)]);
                INST_CMPXCHG
            }
            Op::AtomicRmw { op, access } => {
                self.all_typed(operands);
                self.record.extend([op.code(), volatile]);
                self.record.extend(atomic(access));
                self.push(pack_align(access.align));
                INST_ATOMICRMW
            }
            Op::Fence { ordering, scope } => {
                self.record.extend([ordering.code(), scope.index() as u64]);
                INST_FENCE
            }
            _ => unreachable!("only memory operations come here"),
        };
        (code, None)
    }

    fn call(&mut self, inst: Inst, call: Call, flags: u64) -> u32 {
        let m = self.module;
        if call.bundles.is_some() {
            self.bundles(inst);
        }
        self.push(self.ids.attribute_list_id(call.attrs));
        let convention = u64::from(call.conv.0);
        let code = match m[inst].op {
            Op::Invoke(_) => {
                self.push(convention | INVOKE_EXPLICIT_TYPE);
                m.successors(inst).for_each(|target| self.push_absolute(target.into()));
                INST_INVOKE
            }
            Op::CallBr(_) => {
                let targets: Vec<Value> = m.successors(inst).map(Value::from).collect();
                let default = self.value_id(targets[0]);
                self.record.extend([convention << 1 | CALL_EXPLICIT_TYPE, default, targets.len() as u64 - 1]);
                self.all_absolute(&targets[1..]);
                INST_CALLBR
            }
            _ => {
                let has_flags = if flags == 0 { 0 } else { CALL_HAS_FLAGS };
                self.push(convention << 1 | code_of(call.tail) | CALL_EXPLICIT_TYPE | has_flags);
                self.record.extend((flags != 0).then_some(flags));
                INST_CALL
            }
        };
        self.push_type(call.ty);
        self.all_typed(m.callee(inst).as_slice());
        let args = m.call_args(inst);
        let (fixed, variadic) = args.split_at(m.types.signature(call.ty).map_or(0, |(_, params, _)| params.len()));
        for &arg in fixed {
            match arg.as_block() {
                Some(_) => self.push_absolute(arg),
                None => drop(self.relative(arg)),
            }
        }
        self.all_typed(variadic);
        code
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
