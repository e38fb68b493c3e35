//! The records of instructions that compute a value or touch memory.

use rustc_hash::FxHashMap;

use super::constants::changes_address_space;
use super::{Reader, Result};
use crate::bitcode::packing::*;
use crate::bitcode::schema::function::*;
use crate::ir::*;

/// An instruction but for its operands, which are collected in the body's buffer: operation, result type, flags.
pub type Head = (Op, Type, Flags);

/// Up to here, searching the entries of a phi is quicker than hashing them.
const FEW_ENTRIES: usize = 16;

impl Reader<'_> {
    pub(super) fn instruction(&mut self, function: Global) -> Result<Head> {
        match self.record.code {
            INST_CAST => self.cast(),
            INST_PHI => self.phi(),
            INST_ALLOCA => self.alloca(),
            INST_LOAD | INST_LOADATOMIC | INST_STORE | INST_STOREATOMIC => self.load_or_store(),
            INST_STORE_OLD | INST_STOREATOMIC_OLD => self.load_or_store(),
            INST_CMPXCHG | INST_CMPXCHG_OLD | INST_ATOMICRMW | INST_ATOMICRMW_OLD => self.atomic_update(),
            INST_FENCE => {
                let ordering = self.ordering()?;
                self.require(ordering >= AtomicOrdering::Acquire, "an ordering that a fence can have")?;
                Ok((Op::Fence { ordering, scope: self.scope()? }, Type::VOID, Flags::empty()))
            }
            INST_VAARG => {
                self.value_type().and_then(|ty| self.push_relative(ty))?;
                Ok((Op::VaArg, self.value_type()?, Flags::empty()))
            }
            code @ (INST_GEP | INST_GEP_OLD | INST_INBOUNDS_GEP_OLD) => {
                let flags =
                    if code == INST_GEP { self.next("flags")? } else { u64::from(code == INST_INBOUNDS_GEP_OLD) };
                let (flags, source) =
                    (unpack_flags(GEP_FLAGS, flags), (code == INST_GEP).then(|| self.ty()).transpose()?);
                let base = self.push_typed()?;
                let source = match (source, self.pointees.typed_at(0)) {
                    (Some(source), _) => source,
                    (None, id) if self.module.types.is_vector(base) => self.gep_source(self.pointees.part(id, 0))?,
                    (None, id) => self.gep_source(id)?,
                };
                self.push_all_typed()?;
                if self.body.operands.len() > 1 && self.module.type_layout(source).is_none() {
                    self.invalid("a source type that has a size");
                }
                Ok((Op::Gep { source }, self.result_type(&Op::Gep { source })?, flags))
            }
            INST_BINOP | INST_UNOP | INST_CMP | INST_CMP2 | INST_VSELECT | INST_FREEZE | INST_EXTRACTELT
            | INST_INSERTELT | INST_SHUFFLEVEC | INST_EXTRACTVAL | INST_INSERTVAL | INST_SELECT => {
                let op = self.push_typed().and_then(|first| self.operation(first))?;
                let ty = self.result_type(&op)?;
                Ok((op, ty, if op == Op::Freeze { Flags::empty() } else { self.flags(&op, ty) }))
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

    pub(super) fn binary_op_for(&self, code: u64, ty: Type) -> Option<BinaryOp> {
        let (types, scalar) = (&self.module.types, self.module.types.scalar(ty));
        let fits = |op: &BinaryOp| if op.is_float() { types.is_float(scalar) } else { types.is_int(scalar) };
        BinaryOp::ALL.iter().copied().find(|op| op.code() == code && fits(op))
    }

    fn binary_op(&mut self, ty: Type) -> Result<BinaryOp> {
        let code = self.next("an opcode")?;
        self.binary_op_for(code, ty)
            .map_or_else(|| self.wrong(format_args!("an opcode for {}", self.type_text(ty))), Ok)
    }

    /// Reads the predicate of a comparison of two values of type `ty`.
    pub(super) fn comparison(&mut self, ty: Type) -> Result<Op> {
        Ok(match self.module.types.is_float(self.module.types.scalar(ty)) {
            true => Op::FCmp(self.keyword("a floating-point predicate")?),
            false => Op::ICmp(self.keyword("an integer predicate")?),
        })
    }

    /// The rest of a record that starts with an operand of type `first`.
    fn operation(&mut self, first: Type) -> Result<Op> {
        let scalar = self.module.types.scalar(first);
        Ok(match self.record.code {
            INST_UNOP => self.up_to(0, "an opcode").map(|_| Op::FNeg)?,
            INST_FREEZE => Op::Freeze,
            INST_BINOP => self.push_relative(first).and_then(|()| self.binary_op(first)).map(Op::Binary)?,
            INST_CMP | INST_CMP2 => self.push_relative(first).and_then(|()| self.comparison(first))?,
            code @ (INST_VSELECT | INST_SELECT) => {
                self.push_relative(first)?;
                if code == INST_SELECT {
                    self.push_relative(Type::I1)?
                } else {
                    self.push_typed().map(drop)?
                }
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
        if op == CastOp::BitCast && changes_address_space(&self.module, from, to) {
            let address = self.append(Op::Cast(CastOp::PtrToInt), Type::I64, Flags::empty());
            self.body.insts.push(address);
            self.body.operands[0] = address.into();
            return Ok((Op::Cast(CastOp::IntToPtr), to, Flags::empty()));
        }
        if !self.module.types.is_valid_cast(op, from, to) {
            return self.wrong(format_args!("a cast from {} to {}", self.type_text(from), self.type_text(to)));
        }
        Ok((Op::Cast(op), to, self.flags(&Op::Cast(op), to)))
    }

    fn phi(&mut self) -> Result<Head> {
        let ty = self.value_type()?;
        let mut blocks = smallvec::SmallVec::<[Block; 8]>::new();
        // Of several entries for one block, LLVM reads only the first one's value.
        let mut firsts = FxHashMap::default();
        while self.remaining() >= 2 {
            let entry = self.cursor;
            self.cursor += 1;
            let from = self.block()?;
            let first = match blocks.len() {
                ..FEW_ENTRIES => blocks.iter().position(|&block| block == from),
                _ => blocks[..FEW_ENTRIES].iter().position(|&block| block == from).or(firsts.get(&from).copied()),
            };
            let value = match first {
                Some(_) if self.has_edge_block(from) => continue,
                Some(first) => self.body.operands[first],
                None => {
                    self.cursor = entry;
                    self.incoming_from(from, ty)?
                }
            };
            self.cursor = entry + 2;
            if first.is_none() && blocks.len() >= FEW_ENTRIES {
                firsts.insert(from, blocks.len());
            }
            self.body.operands.push(value);
            blocks.push(from);
        }
        let has_flags = self.remaining() > 0;
        self.require(!has_flags || self.module.types.takes_fast_math(ty), "a value and a block for each entry")?;
        let op = self.module.phi_op(&blocks);
        Ok((op, ty, self.flags(&op, ty)))
    }

    fn alloca(&mut self) -> Result<Head> {
        let mut ty = self.value_type()?;
        if self.record.operands.get(3).is_some_and(|word| word & ALLOCA_EXPLICIT_TYPE == 0) {
            ty = self.value_pointee(self.pointees.last_named(), "the `alloca`")?;
        }
        let count_type = self.value_type()?;
        self.pointees.named.pop();
        self.require(self.module.types.is_int(count_type), "an integer type for the count")?;
        self.absolute(count_type).map(|count| self.body.operands.push(count))?;
        let word = self.next("an alignment and flags")?;
        let align = self.unpack_align(unpack_alloca_align(word))?.or_else(|| self.module.preferred_align(ty));
        self.require(align.is_some(), "a type that has a size")?;
        let addr_space = if self.remaining() > 0 { self.addr_space()? } else { self.module.layout.alloca_addr_space };
        Ok((Op::Alloca { ty, align }, self.module.types.ptr(addr_space), unpack_flags(ALLOCA_FLAGS, word)))
    }

    /// Adds the operand of an old record, whose type is what the pointer before it points to.
    fn push_pointee(&mut self) -> Result<Type> {
        let ty = self.value_pointee(self.pointees.typed_at(0), "the value")?;
        self.push_relative(ty).and(Ok(ty))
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
        let is_atomic = matches!(code, INST_LOADATOMIC | INST_STOREATOMIC | INST_STOREATOMIC_OLD);
        let ty = match code {
            INST_STORE | INST_STOREATOMIC => self.push_typed()?,
            INST_STORE_OLD | INST_STOREATOMIC_OLD => self.push_pointee()?,
            _ if self.remaining() == if is_atomic { 4 } else { 2 } => {
                self.value_pointee(self.pointees.typed_at(0), "the load")?
            }
            _ => self.value_type()?,
        };
        self.body.operands.reverse();
        let align = match self.align()? {
            None if is_atomic => return self.wrong("an alignment, which an atomic access must give,"),
            align => align.or_else(|| self.module.abi_align(ty)),
        };
        self.require(align.is_some() && ty != Type::TOKEN, "a type that has a size")?;
        let flags = self.volatile()?;
        let mut access = Access { align, ordering: None, scope: SyncScope::SYSTEM };
        if is_atomic {
            let ordering = self.ordering()?;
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
        let code = self.record.code;
        let ty = if matches!(code, INST_CMPXCHG | INST_ATOMICRMW) { self.push_typed()? } else { self.push_pointee()? };
        let mut flags = Flags::empty();
        let operation = match code {
            INST_CMPXCHG | INST_CMPXCHG_OLD => self.push_relative(ty).map(|()| None)?,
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
        let mut failure = match ordering {
            AtomicOrdering::Release => AtomicOrdering::Monotonic,
            AtomicOrdering::AcqRel => AtomicOrdering::Acquire,
            ordering => ordering,
        };
        // Before LLVM 3.5 there was one ordering, and then for a while still no flag of success in the result.
        let is_old = |operands| code == INST_CMPXCHG_OLD && self.record.operands.len() < operands;
        let (has_failure, has_weak) = (operation.is_none() && !is_old(7), operation.is_none() && !is_old(8));
        if has_failure {
            failure = self.strong_ordering()?;
            if code == INST_CMPXCHG && matches!(failure, AtomicOrdering::Release | AtomicOrdering::AcqRel) {
                return self.wrong("an ordering that a failure can have");
            }
        }
        if has_weak {
            flags.set(Flags::WEAK, self.flag("the weak flag")?);
        }
        let align = if self.remaining() > 0 && code != INST_CMPXCHG_OLD { self.align()? } else { None };
        let align = align.or_else(|| Align::from_bytes(self.module.type_layout(ty)?.store_size()));
        self.require(align.is_some(), "an alignment")?;
        let access = Access { align, ordering: Some(ordering), scope };
        if let Some(op) = operation {
            return Ok((Op::AtomicRmw { op, access }, ty, flags));
        }
        let (op, pair) = (Op::CmpXchg { access, failure }, self.module.types.literal_struct(&[ty, Type::I1], false));
        if has_weak {
            return Ok((op, pair, flags));
        }
        self.body.operands = vec![self.append(op, pair, flags).into()];
        Ok((Op::ExtractValue(self.module.indices.intern(&[0])), ty, Flags::empty()))
    }

    fn strong_ordering(&mut self) -> Result<AtomicOrdering> {
        match self.ordering()? {
            AtomicOrdering::Unordered => self.wrong("an ordering stronger than `unordered`"),
            ordering => Ok(ordering),
        }
    }
}
