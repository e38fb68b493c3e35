//! Instructions that address, read or write memory.

use super::constants::Values;
use super::{Parsed, Parser, Token, ensure, fail};
use crate::ir::{
    Access, Align, AtomicOrdering, Feature, Flags, Inst, Keyword, Op, RmwOp, Span, SyncScope, Type, TypeData, Value,
};
use AtomicOrdering::*;

/// The scope and the ordering of an atomic access.
type Atomicity = (SyncScope, AtomicOrdering);

impl Parser<'_> {
    pub(super) fn alloca(&mut self) -> Parsed<Inst> {
        let flags = self.flag("inalloca", Flags::INALLOCA) | self.flag("swifterror", Flags::SWIFTERROR);
        let span = self.span;
        let ty = self.value_type()?;
        ensure(self.module.types.can_point_to(ty), span, "an `alloca` cannot have this type")?;
        let (mut count, mut align, mut space) = (None, None, None);
        while space.is_none() && self.eat_operand_comma() {
            if align.is_none() && self.eat_word("align") {
                align = Some(self.alignment()?);
            } else if self.word() == b"addrspace" {
                space = self.addr_space()?;
            } else if count.is_none() && align.is_none() {
                let span = self.span;
                let value = *count.insert(self.typed_value()?);
                ensure(self.module.types.is_int(self.module.type_of(value)), span, "the count must be an integer")?;
            } else {
                return self.expected("`addrspace` or an attachment");
            }
        }
        self.require_sized(ty, span)?;
        if align.is_none() && !self.is_3_9() {
            self.note_default_alignment();
            align = self.module.preferred_align(ty);
        }
        let count = count.unwrap_or_else(|| self.module.const_unsigned(Type::I32, 1));
        let pointer = self.module.pointer_to(ty, space.unwrap_or(0));
        Ok(self.emit(Op::Alloca { ty, align }, pointer, flags, &[count]))
    }

    pub(super) fn load(&mut self) -> Parsed<Inst> {
        let atomic = self.eat_word("atomic");
        let (flags, span) = (self.flag("volatile", Flags::VOLATILE), self.span);
        let ty = self.value_type()?;
        self.expect(Token::Comma)?;
        let pointer = self.pointer_to(ty)?;
        let access = self.plain_access(atomic, Release, ty, span)?;
        Ok(self.emit(Op::Load(access), ty, flags, &[pointer]))
    }

    pub(super) fn store(&mut self) -> Parsed<Inst> {
        let atomic = self.eat_word("atomic");
        let (flags, span) = (self.flag("volatile", Flags::VOLATILE), self.span);
        let ty = self.value_type()?;
        let value = self.value(ty)?;
        self.expect(Token::Comma)?;
        let pointer = self.pointer_to(ty)?;
        let access = self.plain_access(atomic, Acquire, ty, span)?;
        Ok(self.emit(Op::Store(access), Type::VOID, flags, &[value, pointer]))
    }

    pub(super) fn fence(&mut self) -> Parsed<Inst> {
        let (scope, ordering) = self.atomicity()?;
        ensure(ordering >= Acquire, self.span, "a fence is `acquire`, `release`, `acq_rel` or `seq_cst`")?;
        Ok(self.emit(Op::Fence { ordering, scope }, Type::VOID, Flags::empty(), &[]))
    }

    pub(super) fn compare_exchange(&mut self) -> Parsed<Inst> {
        let flags = self.flag("weak", Flags::WEAK) | self.flag("volatile", Flags::VOLATILE);
        let start = self.span;
        let operands = [self.pointer()?, self.next_typed_value()?, self.next_typed_value()?];
        let (success, failure) = (self.atomicity()?, self.ordering()?);
        let ty = self.module.type_of(operands[1]);
        let access = self.update_access(success, ty, start)?;
        ensure(success.1 != Unordered, self.span, "a `cmpxchg` cannot be `unordered`")?;
        let fails_well = matches!(failure, Monotonic | Acquire | SeqCst);
        ensure(fails_well, self.span, "the ordering on failure is `monotonic`, `acquire` or `seq_cst`")?;
        ensure(self.module.type_of(operands[2]) == ty, start, "the expected and the new value must have one type")?;
        let pair = self.module.types.literal_struct(&[ty, Type::I1], false);
        Ok(self.emit(Op::CmpXchg { access, failure }, pair, flags, &operands))
    }

    pub(super) fn atomic_rmw(&mut self) -> Parsed<Inst> {
        let mut flags = self.flag("volatile", Flags::VOLATILE);
        if self.has(Feature::ElementwiseAtomics) {
            flags |= self.flag("elementwise", Flags::ELEMENTWISE);
        }
        let Some(op) = RmwOp::from_name(self.word()).filter(|op| op.exists_in(self.module.dialect)) else {
            return self.expected("an operation such as `add` or `xchg`");
        };
        self.bump();
        let start = self.span;
        let operands = [self.pointer()?, self.next_typed_value()?];
        let atomicity = self.atomicity()?;
        let ty = self.module.type_of(operands[1]);
        let access = self.update_access(atomicity, ty, start)?;
        ensure(atomicity.1 != Unordered, self.span, "an `atomicrmw` cannot be `unordered`")?;
        let types = &self.module.types;
        let is_fixed_vector = types.lanes(ty).is_some_and(|(_, scalable)| !scalable);
        let elementwise = flags.contains(Flags::ELEMENTWISE);
        ensure(!elementwise || is_fixed_vector, start, "`elementwise` needs a vector of fixed length")?;
        let operand = if is_fixed_vector && (elementwise || op.is_float()) { types.scalar(ty) } else { ty };
        let fits = match op {
            RmwOp::Xchg => types.is_int(operand) || types.is_float(operand) || types.is_ptr(operand),
            _ if op.is_float() => types.is_float(operand),
            _ => types.is_int(operand),
        };
        ensure(fits, start, "the operation does not take a value of this type")?;
        let whole = types.primitive_bits(ty).is_none_or(|bits| bits.div_ceil(8).is_power_of_two());
        ensure(whole, start, "the value's size in bytes must be a power of two")?;
        Ok(self.emit(Op::AtomicRmw { op, access }, ty, flags, &operands))
    }

    pub(super) fn get_element_ptr(&mut self) -> Parsed<Inst> {
        let (flags, start) = (self.flags(Flags::INBOUNDS | Flags::NUSW | Flags::NUW), self.span);
        let source = self.ty()?;
        let mut operands = Values::from_slice(&[self.next_typed_value()?]);
        while self.eat_operand_comma() {
            operands.push(self.typed_value()?);
        }
        let op = self.gep(source, &operands, start)?;
        self.emit_checked(op, flags, &operands, start)
    }

    /// The operation of a `getelementptr`, whose source type must have a size if it is indexed.
    pub(super) fn gep(&mut self, source: Type, operands: &[Value], start: Span) -> Parsed<Op> {
        if let [_, _, inner @ ..] = operands {
            self.infer_indexed(source, inner);
            self.require_sized(source, start)?;
        }
        let is_scalable = self.module.types.is_struct(source)
            && self.module.type_layout(source).is_some_and(|layout| layout.scalable);
        ensure(!is_scalable, start, "a `getelementptr` cannot index a struct of scalable vectors")?;
        Ok(Op::Gep { source })
    }

    #[inline]
    pub(super) fn pointer(&mut self) -> Parsed<Value> {
        let span = self.span;
        let ty = self.ty()?;
        let value = self.value(ty)?;
        ensure(self.module.types.is_ptr(ty), self.since(span), "expected a pointer")?;
        Ok(value)
    }

    #[inline]
    fn pointer_to(&mut self, ty: Type) -> Parsed<Value> {
        let span = self.span;
        let pointer = self.pointer()?;
        if self.is_3_9()
            && let TypeData::Ptr { pointee: Some(pointee), .. } = self.module[self.module.type_of(pointer)]
            && pointee != ty
        {
            return fail(self.since(span), format!("expected a pointer to `{}`", self.type_name(ty)));
        }
        Ok(pointer)
    }

    /// The rest of a load or a store, neither of which can have the ordering `barred` or `acq_rel`.
    #[inline]
    fn plain_access(&mut self, atomic: bool, barred: AtomicOrdering, ty: Type, span: Span) -> Parsed<Access> {
        let atomicity = if atomic { Some(self.atomicity()?) } else { None };
        let (scope, ordering) = atomicity.unzip();
        let mut align = self.trailing_alignment()?;
        ensure(!atomic || align.is_some(), span, "an atomic load or store needs an `align`")?;
        ensure(ordering != Some(barred) && ordering != Some(AcqRel), span, "this ordering does not suit the access")?;
        self.require_sized(ty, span)?;
        if align.is_none() && !self.is_3_9() {
            self.note_default_alignment();
            align = self.module.abi_align(ty);
        }
        Ok(Access { align, ordering, scope: scope.unwrap_or(SyncScope::SYSTEM) })
    }

    /// The rest of a `cmpxchg` or an `atomicrmw`, which by default is aligned to its size.
    fn update_access(&mut self, (scope, ordering): Atomicity, ty: Type, span: Span) -> Parsed<Access> {
        let mut align = self.trailing_alignment()?;
        self.require_sized(ty, span)?;
        if align.is_none() && !self.is_3_9() {
            self.note_default_alignment();
            let natural = self.module.type_layout(ty).and_then(|layout| Align::from_bytes(layout.store_size()));
            align = Some(natural.map_or_else(|| fail(span, "the value's size in bytes must be a power of two"), Ok)?);
        }
        Ok(Access { align, ordering: Some(ordering), scope })
    }

    /// The instruction that is made next takes its alignment from a layout that may yet be inferred.
    fn note_default_alignment(&mut self) {
        if self.module.lacks_layout() {
            self.module.layout_defaults.alignments.push(self.module.insts.next_key());
        }
    }

    #[inline]
    fn trailing_alignment(&mut self) -> Parsed<Option<Align>> {
        let mut align = None;
        while self.eat_operand_comma() {
            self.expect_word("align")?;
            align = Some(self.alignment()?);
        }
        Ok(align)
    }

    fn atomicity(&mut self) -> Parsed<Atomicity> {
        let scope = if self.eat_word("syncscope") {
            let name = self.parenthesized(Self::string)?;
            self.module.sync_scopes.intern(name)
        } else if self.is_3_9() && self.eat_word("singlethread") {
            SyncScope::SINGLE_THREAD
        } else {
            SyncScope::SYSTEM
        };
        Ok((scope, self.ordering()?))
    }

    fn ordering(&mut self) -> Parsed<AtomicOrdering> {
        self.keyword("an ordering such as `seq_cst`")
    }
}
