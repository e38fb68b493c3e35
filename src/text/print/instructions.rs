//! Instructions and debug records.

use super::Printer;
use crate::ir::attributes::packed::FP_CLASSES;
use crate::ir::intrinsics::{Comment, Intrinsic};
use crate::ir::*;

/// What starts the further lines of an `invoke` or a `landingpad`.
const CONTINUATION: &str = "\n          ";

impl Printer<'_> {
    /// An instruction with its attachments, without its indentation or its debug records.
    pub fn inst(&mut self, inst: Inst) {
        let module = self.module;
        let data = &module[inst];
        if data.ty != Type::VOID {
            self.out.push(b'%');
            self.label(inst.into(), data.name);
            self.put(" = ");
        }
        if let Op::Call(Call { tail: Some(tail), .. }) = data.op {
            self.put(tail.name());
            self.put(" ");
        }
        self.put(data.op.name());
        self.modifiers(&data.op, data.flags);
        self.operation(inst, data, module.operands(inst));
        if let Some(location) = data.debug_loc {
            self.put(", !dbg ");
            self.metadata(location);
        }
        self.attachments(module.attachments(inst), ", ");
        if data.op.call().is_some() && module.types.is_ptr(module.types.scalar(data.ty)) {
            self.relocation_comment(inst);
        }
    }

    /// A debug record, without its indentation.
    pub fn record(&mut self, record: Record) {
        let data = &self.module[record];
        self.put("#dbg_");
        self.put(data.kind.name());
        self.put("(");
        for &arg in data.args() {
            self.metadata(arg);
            self.put(", ");
        }
        self.metadata(data.debug_loc);
        self.put(")");
    }

    fn argument_comment(&mut self, intrinsic: Intrinsic, index: usize, number: usize) {
        match intrinsic.comment(index, number) {
            None => {}
            Some(Comment::Named { name, value }) => self.put(&format!("/* {name}={value} */ ")),
            Some(Comment::FloatClasses) => {
                self.put(if number == 0 { "/* (none" } else { "/* (" });
                self.named_bits(number as u64, FP_CLASSES, " ");
                self.put(") */ ");
            }
        }
    }

    /// The keywords between an opcode and its operands.
    #[inline]
    pub(super) fn modifiers(&mut self, op: &Op, flags: Flags) {
        if let Op::Load(access) | Op::Store(access) = op {
            self.put_if(access.ordering.is_some(), " atomic");
        }
        match flags {
            _ if flags.is_empty() => {}
            Flags::NSW => self.put(" nsw"),
            _ => self.flags(flags),
        }
        match op {
            Op::ICmp(predicate) => self.word(predicate.name()),
            Op::FCmp(predicate) => self.word(predicate.name()),
            Op::AtomicRmw { op, .. } => {
                self.put_if(flags.contains(Flags::ELEMENTWISE), " elementwise");
                self.word(op.name());
            }
            _ => {}
        }
    }

    fn flags(&mut self, mut flags: Flags) {
        const OTHERS: [(&str, Flags); 4] = [
            ("weak", Flags::WEAK),
            ("volatile", Flags::VOLATILE),
            ("inalloca", Flags::INALLOCA),
            ("swifterror", Flags::SWIFTERROR),
        ];
        for &(name, group) in Flags::KEYWORDS.iter().chain(&OTHERS) {
            if flags.contains(group) {
                self.word(name);
                flags.remove(group);
            }
        }
    }

    /// All that follows an instruction's opcode and modifiers.
    fn operation(&mut self, inst: Inst, data: &InstData, operands: &[Value]) {
        self.put_if(!matches!(data.op, Op::Unreachable | Op::Fence { .. }), " ");
        match data.op {
            Op::Ret if operands.is_empty() => self.put("void"),
            Op::Br if operands.len() == 3 => self.typed_operands(&[operands[0], operands[2], operands[1]]),
            Op::Switch => self.switch(operands),
            Op::IndirectBr => {
                self.typed_operand(operands[0]);
                self.put(",");
                self.bracketed(&operands[1..]);
            }
            Op::Call(ref call) | Op::Invoke(ref call) | Op::CallBr(ref call) => self.call(inst, call, operands),
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) => {
                self.typed_operand(operands[0]);
                self.put(", ");
                self.operand(operands[1]);
            }
            Op::Alloca { ty, align } => self.alloca(ty, align, data.ty, operands[0]),
            Op::Load(access) => {
                self.ty(data.ty);
                self.put(", ");
                self.typed_operand(operands[0]);
                self.access(access, None);
            }
            Op::Store(access) | Op::AtomicRmw { access, .. } => {
                self.typed_operands(operands);
                self.access(access, None);
            }
            Op::CmpXchg { access, failure } => {
                self.typed_operands(operands);
                self.access(access, Some(failure));
            }
            Op::Fence { ordering, scope } => self.access(Access { align: None, ordering: Some(ordering), scope }, None),
            Op::Phi(_) => self.phi(inst, data.ty, operands),
            Op::VaArg => {
                self.typed_operand(operands[0]);
                self.put(", ");
                self.ty(data.ty);
            }
            Op::LandingPad => self.landing_pad(data, operands),
            Op::CleanupRet | Op::CatchRet | Op::CatchSwitch { .. } | Op::CleanupPad | Op::CatchPad => {
                self.funclet(&data.op, operands);
            }
            Op::Ret
            | Op::Br
            | Op::Resume
            | Op::Unreachable
            | Op::FNeg
            | Op::Freeze
            | Op::Cast(_)
            | Op::Gep { .. }
            | Op::Select
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector { .. }
            | Op::ExtractValue(_)
            | Op::InsertValue(_) => self.plain_operands(&data.op, data.ty, operands),
        }
    }

    /// Operands that each have their type, in an instruction or a constant expression.
    pub(super) fn plain_operands(&mut self, op: &Op, ty: Type, operands: &[Value]) {
        if let Op::Gep { source } = *op {
            self.ty(source);
            self.put(", ");
        }
        self.typed_operands(operands);
        match *op {
            Op::Cast(_) => {
                self.put(" to ");
                self.ty(ty);
            }
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                self.module[path].iter().for_each(|&index| self.number_in(", ", index, ""));
            }
            Op::ShuffleVector { mask } if operands.len() == 2 => self.shuffle_mask(mask),
            _ => {}
        }
    }

    /// A mask is never printed as a splat.
    fn shuffle_mask(&mut self, mask: Value) {
        let (module, ty) = (self.module, self.module.type_of(mask));
        self.put(", ");
        let Some(&Constant::Data(data)) = module.constant(mask) else { return self.typed_operand(mask) };
        self.ty(ty);
        self.put(" <");
        self.list(module.data_elements(ty, data), |printer, lane| printer.number_in("i32 ", lane, ""));
        self.put(">");
    }

    fn bracketed(&mut self, operands: &[Value]) {
        self.put(" [");
        self.typed_operands(operands);
        self.put("]");
    }

    fn switch(&mut self, operands: &[Value]) {
        self.typed_operands(&operands[..2]);
        self.put(" [");
        for case in operands[2..].chunks(2) {
            self.put("\n    ");
            self.typed_operands(case);
        }
        self.put("\n  ]");
    }

    fn phi(&mut self, inst: Inst, ty: Type, operands: &[Value]) {
        self.ty(ty);
        self.put(" ");
        self.list(operands.iter().zip(self.module.phi_blocks(inst)), |printer, (&value, &block)| {
            printer.put("[ ");
            printer.operand(value);
            printer.put(", ");
            printer.operand(block.into());
            printer.put(" ]");
        });
    }

    fn alloca(&mut self, ty: Type, align: Option<Align>, pointer: Type, count: Value) {
        self.ty(ty);
        if !self.module.as_int(count).is_some_and(|count| count.is_one() && count.width() == 32) {
            self.put(", ");
            self.typed_operand(count);
        }
        self.alignment(align);
        if let Some(space @ 1..) = self.module.types.addr_space(pointer) {
            self.number_in(", addrspace(", space, ")");
        }
    }

    #[inline]
    pub(super) fn alignment(&mut self, align: Option<Align>) {
        if let Some(align) = align {
            self.number_in(", align ", align.bytes(), "");
        }
    }

    #[inline]
    fn access(&mut self, access: Access, failure: Option<AtomicOrdering>) {
        if let Some(ordering) = access.ordering {
            if access.scope != SyncScope::SYSTEM {
                self.put(" syncscope(");
                self.quoted(&self.module[self.module.sync_scopes.name(access.scope)]);
                self.put(")");
            }
            std::iter::once(ordering).chain(failure).for_each(|ordering| self.word(ordering.name()));
        }
        self.alignment(access.align);
    }

    fn landing_pad(&mut self, data: &InstData, clauses: &[Value]) {
        self.ty(data.ty);
        if data.flags.contains(Flags::CLEANUP) {
            self.put(CONTINUATION);
            self.put("cleanup");
        }
        for &clause in clauses {
            let is_filter = matches!(self.module[self.module.type_of(clause)], TypeData::Array { .. });
            self.put(CONTINUATION);
            self.put(if is_filter { "filter " } else { "catch " });
            self.typed_operand(clause);
        }
    }

    /// The instructions of Windows exception handling.
    fn funclet(&mut self, op: &Op, operands: &[Value]) {
        let is_pad = matches!(op, Op::CleanupPad | Op::CatchPad);
        let Some((&parent, rest)) = (if is_pad { operands.split_last() } else { operands.split_first() }) else {
            return;
        };
        self.put(if op.is_pad() { "within " } else { "from " });
        self.operand(parent);
        let unwind = match *op {
            Op::CatchRet => {
                self.put(" to ");
                return self.typed_operands(rest);
            }
            Op::CleanupRet => rest,
            Op::CatchSwitch { has_unwind } => {
                let (unwind, handlers) = rest.split_at(has_unwind.into());
                self.bracketed(handlers);
                unwind
            }
            _ => return self.bracketed(rest),
        };
        self.put(if unwind.is_empty() { " unwind to caller" } else { " unwind " });
        self.typed_operands(unwind);
    }

    /// A calling convention other than C's, and a space.
    #[inline]
    pub(super) fn convention(&mut self, conv: CallConv) {
        if conv.0 == 0 {
            return;
        }
        match (CallConv::KEYWORDS.iter().find(|row| row.1 == conv.0), conv.0.wrapping_sub(CallConv::RISCV_VLS_32.0)) {
            (Some((name, _)), _) => {
                self.put(name);
                self.put_if(name.starts_with("avr_"), " ");
            }
            (None, doublings @ 0..12) => self.number_in("riscv_vls_cc(", 32 << doublings, ")"),
            (None, _) => self.number_in("cc", conv.0, ""),
        }
        self.put(" ");
    }

    /// The address space of a function, where it does not go without saying.
    pub(super) fn program_space(&self, pointer: Type) -> Option<u32> {
        let space = self.module.types.addr_space(pointer)?;
        (space != 0 || self.module.layout.program_addr_space != 0).then_some(space)
    }

    /// The attributes of a return value, and a space.
    #[inline]
    pub(super) fn return_attrs(&mut self, attrs: AttrList) {
        let set = self.module.attributes.ret(attrs);
        self.attr_set(set);
        self.put_if(!set.is_empty(), " ");
    }

    fn call(&mut self, inst: Inst, call: &Call, operands: &[Value]) {
        let module = self.module;
        let (data, args) = (&module[inst], module.call_args(inst));
        let Some((&callee, before_callee)) = operands.split_last() else { return };
        let is_vararg = |ty| module.types.signature(ty).is_some_and(|(.., vararg)| vararg);
        self.convention(call.conv);
        self.return_attrs(call.attrs);
        if let Some(space) = self.program_space(module.type_of(callee)).filter(|_| !matches!(data.op, Op::CallBr(_))) {
            self.number_in("addrspace(", space, ") ");
        }
        self.ty(if is_vararg(call.ty) { call.ty } else { data.ty });
        self.put(" ");
        self.operand(callee);
        self.put("(");
        let commented =
            callee.as_global().and_then(|callee| Intrinsic::with_comments(module.global_name(callee), module.dialect));
        self.list(args.iter().enumerate(), |printer, (index, &arg)| {
            if let Some(intrinsic) = commented
                && let Some(int) = module.as_int(arg)
            {
                printer.argument_comment(intrinsic, index, int.limited(u32::MAX) as usize);
            }
            printer.ty(module.type_of(arg));
            printer.spaced_attrs(module.attributes.param(call.attrs, index));
            printer.put(" ");
            printer.operand(arg);
        });
        let forwards = call.tail == Some(TailKind::MustTail)
            && module.function_of(inst).is_some_and(|caller| is_vararg(module[caller].value_type));
        self.close_parameters(forwards, args.len());
        self.group_reference(module.attributes.function(call.attrs));
        let bundled = if call.bundles.is_some() { self.bundles(inst) } else { 0 };
        if let Some((&normal, others)) = before_callee[args.len() + bundled..].split_first() {
            self.put(CONTINUATION);
            self.put("to ");
            self.typed_operand(normal);
            if matches!(data.op, Op::CallBr(_)) {
                self.bracketed(others);
            } else {
                self.put(" unwind ");
                self.typed_operands(others);
            }
        }
    }

    /// Returns the number of operands in them.
    fn bundles(&mut self, inst: Inst) -> usize {
        let (module, mut count) = (self.module, 0);
        self.put(" [ ");
        self.list(module.bundles(inst), |printer, (tag, operands)| {
            printer.quoted(&module[module.bundle_tags.name(tag)]);
            printer.put("(");
            printer.typed_operands(operands);
            printer.put(")");
            count += operands.len();
        });
        self.put(" ]");
        count
    }

    /// After a `gc.relocate`, the base and the derived pointer that it stands for.
    fn relocation_comment(&mut self, inst: Inst) -> Option<()> {
        let module = self.module;
        let &[token, base, derived] = module.call_args(inst) else { return None };
        if module.type_of(token) != Type::TOKEN
            || !module.global_name(module.called_function(inst)?).starts_with(b"llvm.experimental.gc.relocate")
        {
            return None;
        }
        let mut statepoint = token.as_inst();
        if let Some(pad) = statepoint.filter(|&pad| module[pad].op == Op::LandingPad) {
            statepoint = module.terminator(module.predecessors(module[pad].block?).next()?);
        }
        let live = statepoint.map(|statepoint| {
            let bundle =
                module.bundles(statepoint).find(|(tag, _)| module[module.bundle_tags.name(*tag)] == *b"gc-live");
            bundle.map_or(module.call_args(statepoint), |(_, operands)| operands)
        });
        self.put(" ; (");
        self.list([base, derived], |printer, index| {
            match live.and_then(|live| live.get(module.as_int(index)?.limited(u32::MAX) as usize)) {
                Some(&pointer) => printer.operand(pointer),
                None => printer.put("undef"),
            }
        });
        self.put(")");
        Some(())
    }
}
