//! The records of instructions that compute a value or touch memory.

use super::{Reader, Result};
use crate::bitcode::packing::*;
use crate::bitcode::schema::function::*;
use crate::ir::*;

/// An instruction but for its operands, which are collected in the body's buffer: operation, result type, flags.
pub type Head = (Op, Type, Flags);

impl Reader<'_> {
    pub(super) fn instruction(&mut self, function: Global) -> Result<Head> {
        match self.record.code {
            INST_CAST => self.cast(),
            INST_PHI => self.phi(),
            INST_ALLOCA => self.alloca(),
            INST_LOAD | INST_LOADATOMIC | INST_STORE | INST_STOREATOMIC => self.load_or_store(),
            INST_CMPXCHG | INST_ATOMICRMW | INST_ATOMICRMW_OLD => self.atomic_update(),
            INST_FENCE => {
                let ordering = self.keyword("an ordering")?;
                self.require(ordering >= AtomicOrdering::Acquire, "an ordering that a fence can have")?;
                Ok((Op::Fence { ordering, scope: self.scope()? }, Type::VOID, Flags::empty()))
            }
            INST_VAARG => {
                self.value_type().and_then(|ty| self.push_relative(ty))?;
                Ok((Op::VaArg, self.value_type()?, Flags::empty()))
            }
            INST_GEP => {
                let (flags, source) = (unpack_flags(GEP_FLAGS, self.next("flags")?), self.ty()?);
                self.push_typed()?;
                self.push_all_typed()?;
                let is_sized = self.body.operands.len() == 1 || self.module.type_layout(source).is_some();
                self.require(is_sized, "a source type that has a size")?;
                Ok((Op::Gep { source }, self.result_type(&Op::Gep { source })?, flags))
            }
            INST_BINOP | INST_UNOP | INST_CMP | INST_CMP2 | INST_VSELECT | INST_FREEZE | INST_EXTRACTELT
            | INST_INSERTELT | INST_SHUFFLEVEC | INST_EXTRACTVAL | INST_INSERTVAL => {
                let op = self.push_typed().and_then(|first| self.operation(first))?;
                let ty = self.result_type(&op)?;
                Ok((op, ty, self.flags(&op, ty)))
            }
            _ => self.control(function),
        }
    }

    /// Each of these adds an operand. Where its type comes from the file, they give it.
    #[inline]
    pub(super) fn push_typed(&mut self) -> Result<Type> {
        let value = self.typed()?;
        self.body.operands.push(value);
        Ok(self.module.type_of(value))
    }

    #[inline]
    pub(super) fn push_relative(&mut self, ty: Type) -> Result<()> {
        self.relative(ty).map(|value| self.body.operands.push(value))
    }

    pub(super) fn push_all_typed(&mut self) -> Result<()> {
        self.rest(|reader| reader.push_typed().map(drop)).map(drop)
    }

    #[inline]
    pub(super) fn push_pointer(&mut self) -> Result<()> {
        let ty = self.push_typed()?;
        if self.module.types.is_ptr(ty) { Ok(()) } else { self.wrong("a pointer") }
    }

    fn result_type(&mut self, op: &Op) -> Result<Type> {
        let result = self.module.result_type(op, &self.body.operands);
        self.well_typed(result)
    }

    /// The optional last operand.
    fn flags(&mut self, op: &Op, ty: Type) -> Flags {
        let flags = self.optional().map_or(Flags::empty(), |operand| unpack_flags(flag_bits(op), operand));
        let flags = flags & op.flags_in(self.module.dialect);
        let is_misplaced = matches!(op, Op::Select | Op::Phi(_)) && !self.module.types.takes_fast_math(ty);
        if is_misplaced { Flags::empty() } else { flags }
    }

    pub(super) fn binary_op(&mut self, ty: Type) -> Result<BinaryOp> {
        let (code, is_float) = (self.next("an opcode")?, self.module.types.is_float(self.module.types.scalar(ty)));
        let op = BinaryOp::ALL.iter().find(|op| op.code() == code && op.is_float() == is_float);
        op.map_or_else(|| self.wrong(format_args!("an opcode for {}", self.type_text(ty))), |&op| Ok(op))
    }

    /// The rest of a record that starts with an operand of type `first`.
    fn operation(&mut self, first: Type) -> Result<Op> {
        let scalar = self.module.types.scalar(first);
        Ok(match self.record.code {
            INST_UNOP => self.up_to(0, "an opcode").map(|_| Op::FNeg)?,
            INST_FREEZE => Op::Freeze,
            INST_BINOP => self.push_relative(first).and_then(|()| self.binary_op(first)).map(Op::Binary)?,
            INST_CMP | INST_CMP2 => {
                self.push_relative(first)?;
                match self.module.types.is_float(scalar) {
                    true => Op::FCmp(self.keyword("a floating-point predicate")?),
                    false => Op::ICmp(self.keyword("an integer predicate")?),
                }
            }
            INST_VSELECT => {
                self.push_relative(first)?;
                self.push_typed()?;
                self.body.operands.rotate_right(1);
                Op::Select
            }
            INST_EXTRACTELT => self.push_typed().map(|_| Op::ExtractElement)?,
            INST_INSERTELT => self.push_relative(scalar).and_then(|()| self.push_typed()).map(|_| Op::InsertElement)?,
            INST_SHUFFLEVEC => {
                let mask = self.push_relative(first).and_then(|()| self.typed())?;
                self.result_type(&Op::ShuffleVector { mask })?;
                Op::ShuffleVector { mask: self.module.canonical_mask(mask) }
            }
            INST_INSERTVAL => self.push_typed().and_then(|_| self.path()).map(Op::InsertValue)?,
            _ => Op::ExtractValue(self.path()?),
        })
    }

    fn path(&mut self) -> Result<Indices> {
        self.require(self.remaining() > 0, "at least one index")?;
        let path = self.rest(|reader| reader.number("an index"))?;
        Ok(self.module.indices.intern(&path))
    }

    fn cast(&mut self) -> Result<Head> {
        let (from, to, op) = (self.push_typed()?, self.value_type()?, self.keyword("a cast's opcode")?);
        if !self.module.types.is_valid_cast(op, from, to) {
            return self.wrong(format_args!("a cast from {} to {}", self.type_text(from), self.type_text(to)));
        }
        Ok((Op::Cast(op), to, self.flags(&Op::Cast(op), to)))
    }

    fn phi(&mut self) -> Result<Head> {
        let ty = self.value_type()?;
        let mut blocks = smallvec::SmallVec::<[Block; 8]>::new();
        while self.remaining() >= 2 {
            self.incoming(ty).map(|value| self.body.operands.push(value))?;
            blocks.push(self.block()?);
        }
        let op = self.module.phi_op(&blocks);
        Ok((op, ty, self.flags(&op, ty)))
    }

    fn alloca(&mut self) -> Result<Head> {
        let (ty, count_type) = (self.value_type()?, self.value_type()?);
        self.require(self.module.types.is_int(count_type), "an integer type for the count")?;
        self.absolute(count_type).map(|count| self.body.operands.push(count))?;
        let word = self.next("an alignment and flags")?;
        if word & ALLOCA_EXPLICIT_TYPE == 0 {
            return self.unsupported("an `alloca` from before LLVM 3.7");
        }
        let align = self.unpack_align(unpack_alloca_align(word))?.or_else(|| self.module.preferred_align(ty));
        self.require(align.is_some(), "a type that has a size")?;
        let addr_space = if self.remaining() > 0 { self.addr_space()? } else { self.module.layout.alloca_addr_space };
        Ok((Op::Alloca { ty, align }, self.module.types.ptr(addr_space), unpack_flags(ALLOCA_FLAGS, word)))
    }

    fn volatile(&mut self) -> Result<Flags> {
        Ok(if self.flag("the volatile flag")? { Flags::VOLATILE } else { Flags::empty() })
    }

    /// LLVM takes an unknown scope for the whole system.
    fn scope(&mut self) -> Result<SyncScope> {
        Ok(match self.next("a synchronization scope")? {
            0 => SyncScope::SINGLE_THREAD,
            1 => SyncScope::SYSTEM,
            id => usize::try_from(id)
                .ok()
                .and_then(|id| self.lists.sync_scopes.get(id))
                .copied()
                .unwrap_or(SyncScope::SYSTEM),
        })
    }

    fn load_or_store(&mut self) -> Result<Head> {
        let code = self.record.code;
        let is_load = matches!(code, INST_LOAD | INST_LOADATOMIC);
        self.push_pointer()?;
        let ty = if is_load { self.value_type()? } else { self.push_typed()? };
        self.body.operands.reverse();
        let align = self.align()?.or_else(|| self.module.abi_align(ty));
        self.require(align.is_some() && ty != Type::TOKEN, "a type that has a size")?;
        let flags = self.volatile()?;
        let mut access = Access { align, ordering: None, scope: SyncScope::SYSTEM };
        if matches!(code, INST_LOADATOMIC | INST_STOREATOMIC) {
            let ordering = self.keyword("an ordering")?;
            let opposite = if is_load { AtomicOrdering::Release } else { AtomicOrdering::Acquire };
            if ordering == opposite || ordering == AtomicOrdering::AcqRel {
                return self.wrong("an ordering that fits the access");
            }
            (access.ordering, access.scope) = (Some(ordering), self.scope()?);
        }
        Ok(if is_load { (Op::Load(access), ty, flags) } else { (Op::Store(access), Type::VOID, flags) })
    }

    fn atomic_update(&mut self) -> Result<Head> {
        self.push_pointer()?;
        let ty = self.push_typed()?;
        let mut flags = Flags::empty();
        let operation = match self.record.code {
            INST_CMPXCHG => self.push_relative(ty).map(|()| None)?,
            _ => {
                let mut code = self.next("an operation")?;
                if code & RMW_ELEMENTWISE != 0 && self.module.has(Feature::ElementwiseAtomics) {
                    (code, flags) = (code - RMW_ELEMENTWISE, Flags::ELEMENTWISE);
                }
                match RmwOp::from_code(code).filter(|op| op.exists_in(self.module.dialect)) {
                    None => return self.wrong("an operation"),
                    known => known,
                }
            }
        };
        flags |= self.volatile()?;
        let (ordering, scope) = (self.strong_ordering()?, self.scope()?);
        let mut failure = ordering;
        if operation.is_none() {
            failure = self.strong_ordering()?;
            flags.set(Flags::WEAK, self.flag("the weak flag")?);
        }
        let align = if self.remaining() > 0 { self.align()? } else { None };
        let align = align.or_else(|| Align::from_bytes(self.module.type_layout(ty)?.store_size()));
        self.require(align.is_some(), "an alignment")?;
        let access = Access { align, ordering: Some(ordering), scope };
        Ok(match operation {
            Some(op) => (Op::AtomicRmw { op, access }, ty, flags),
            None => (Op::CmpXchg { access, failure }, self.module.types.literal_struct(&[ty, Type::I1], false), flags),
        })
    }

    fn strong_ordering(&mut self) -> Result<AtomicOrdering> {
        match self.keyword("an ordering")? {
            AtomicOrdering::Unordered => self.wrong("an ordering stronger than `unordered`"),
            ordering => Ok(ordering),
        }
    }
}
