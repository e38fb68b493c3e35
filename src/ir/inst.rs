//! What an instruction is: an operation, its operands, and what hangs on it.

use super::{
    AtomicOrdering, AttrList, BinaryOp, Block, BundleTag, CallConv, CastOp, Dialect, Feature, Flags, FloatPredicate,
    Global, Indices, IntPredicate, Keyword, Md, Module, RmwOp, Run, Span, Str, SyncScope, TailKind, Type, Value,
};

entity! {
    /// An instruction; see [`InstData`].
    Inst
}

/// An alignment, as its base-2 logarithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(pub u8);

impl Align {
    /// `None` unless `bytes` is a power of two that LLVM allows.
    pub fn from_bytes(bytes: u64) -> Option<Align> {
        (bytes.is_power_of_two() && bytes <= 1 << 32).then(|| Align(bytes.trailing_zeros() as u8))
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }
}

/// How memory is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// Absent only in the 3.9 dialect.
    pub align: Option<Align>,
    pub ordering: Option<AtomicOrdering>,
    pub scope: SyncScope,
}

/// What `call`, `invoke` and `callbr` share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// The function type of the call, which need not be the callee's.
    pub ty: Type,
    pub attrs: AttrList,
    pub conv: CallConv,
    pub tail: Option<TailKind>,
    pub arg_count: u32,
    /// For each operand bundle, its tag's index and its number of operands. Read it with [`Module::bundles`].
    pub bundles: Option<Indices>,
}

/// An operation, with all of it that is not an operand or a flag. Each comment lists the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The value, if any.
    Ret,
    /// The target; or the condition, the **false** target, the true target.
    Br,
    /// The condition, the default, then each case's value and target. LLVM 22 keeps case values apart from its
    /// operands, which shows nowhere: they have no use-lists.
    Switch,
    /// The address, the targets.
    IndirectBr,
    /// Arguments, bundle operands, the normal target, the unwind target, the callee.
    Invoke(Call),
    /// Arguments, bundle operands, the default target, the indirect targets, the callee.
    CallBr(Call),
    /// The exception.
    Resume,
    Unreachable,
    /// The pad, and the unwind target unless it is the caller.
    CleanupRet,
    /// The pad, the target.
    CatchRet,
    /// The parent pad, the unwind target if it `has_unwind`, the handlers.
    CatchSwitch {
        has_unwind: bool,
    },
    FNeg,
    Binary(BinaryOp),
    Cast(CastOp),
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    /// The number of elements. The alignment is absent only in the 3.9 dialect.
    Alloca {
        ty: Type,
        align: Option<Align>,
    },
    /// The pointer.
    Load(Access),
    /// The value, the pointer.
    Store(Access),
    Fence {
        ordering: AtomicOrdering,
        scope: SyncScope,
    },
    /// The pointer, the expected value, the new value. `access` has the ordering on success.
    CmpXchg {
        access: Access,
        failure: AtomicOrdering,
    },
    /// The pointer, the value.
    AtomicRmw {
        op: RmwOp,
        access: Access,
    },
    /// The pointer, the indices.
    Gep {
        source: Type,
    },
    /// The incoming values. The blocks are not uses; read them with [`Module::phi_blocks`].
    Phi(PhiBlocks),
    /// The condition, the true value, the false value.
    Select,
    /// Arguments, bundle operands, the callee.
    Call(Call),
    VaArg,
    /// The vector, the index.
    ExtractElement,
    /// The vector, the element, the index.
    InsertElement,
    /// The two vectors; in the 3.9 dialect also the mask. The mask is a constant vector of `i32`.
    ShuffleVector {
        mask: Value,
    },
    ExtractValue(Indices),
    /// The aggregate, the member.
    InsertValue(Indices),
    /// The clauses. One of array type is a filter.
    LandingPad,
    /// The arguments, the parent pad.
    CleanupPad,
    /// The arguments, the `catchswitch`.
    CatchPad,
    Freeze,
}

/// A phi's incoming blocks; see [`Module::phi_op`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhiBlocks(Run);

impl Op {
    pub fn name(&self) -> &'static str {
        match self {
            Op::Ret => "ret",
            Op::Br => "br",
            Op::Switch => "switch",
            Op::IndirectBr => "indirectbr",
            Op::Invoke(_) => "invoke",
            Op::CallBr(_) => "callbr",
            Op::Resume => "resume",
            Op::Unreachable => "unreachable",
            Op::CleanupRet => "cleanupret",
            Op::CatchRet => "catchret",
            Op::CatchSwitch { .. } => "catchswitch",
            Op::FNeg => "fneg",
            Op::Binary(op) => op.name(),
            Op::Cast(op) => op.name(),
            Op::ICmp(_) => "icmp",
            Op::FCmp(_) => "fcmp",
            Op::Alloca { .. } => "alloca",
            Op::Load(_) => "load",
            Op::Store(_) => "store",
            Op::Fence { .. } => "fence",
            Op::CmpXchg { .. } => "cmpxchg",
            Op::AtomicRmw { .. } => "atomicrmw",
            Op::Gep { .. } => "getelementptr",
            Op::Phi(_) => "phi",
            Op::Select => "select",
            Op::Call(_) => "call",
            Op::VaArg => "va_arg",
            Op::ExtractElement => "extractelement",
            Op::InsertElement => "insertelement",
            Op::ShuffleVector { .. } => "shufflevector",
            Op::ExtractValue(_) => "extractvalue",
            Op::InsertValue(_) => "insertvalue",
            Op::LandingPad => "landingpad",
            Op::CleanupPad => "cleanuppad",
            Op::CatchPad => "catchpad",
            Op::Freeze => "freeze",
        }
    }

    #[inline]
    pub fn is_terminator(&self) -> bool {
        use Op::*;
        match self {
            Ret | Br | Switch | IndirectBr | Invoke(_) | CallBr(_) | Resume | Unreachable => true,
            CleanupRet | CatchRet | CatchSwitch { .. } => true,
            FNeg | Binary(_) | Cast(_) | ICmp(_) | FCmp(_) | Gep { .. } | Phi(_) | Select | Freeze => false,
            Alloca { .. } | Load(_) | Store(_) | Fence { .. } | CmpXchg { .. } | AtomicRmw { .. } => false,
            ExtractElement | InsertElement | ShuffleVector { .. } | ExtractValue(_) | InsertValue(_) => false,
            Call(_) | VaArg | LandingPad | CleanupPad | CatchPad => false,
        }
    }

    /// The type that it names besides those of its operands, its result and its callee.
    #[inline]
    pub fn named_type(&self) -> Option<Type> {
        use Op::*;
        match *self {
            Alloca { ty, .. } | Gep { source: ty } => Some(ty),
            Ret | Br | Switch | IndirectBr | Invoke(_) | CallBr(_) | Resume | Unreachable => None,
            CleanupRet | CatchRet | CatchSwitch { .. } | LandingPad | CleanupPad | CatchPad => None,
            FNeg | Binary(_) | Cast(_) | ICmp(_) | FCmp(_) | Phi(_) | Select | Freeze | Call(_) | VaArg => None,
            Load(_) | Store(_) | Fence { .. } | CmpXchg { .. } | AtomicRmw { .. } => None,
            ExtractElement | InsertElement | ShuffleVector { .. } | ExtractValue(_) | InsertValue(_) => None,
        }
    }

    #[inline]
    pub fn is_phi(&self) -> bool {
        matches!(self, Op::Phi(_))
    }

    /// Whether it starts a block that exceptions unwind to.
    pub fn is_pad(&self) -> bool {
        matches!(self, Op::LandingPad | Op::CleanupPad | Op::CatchPad | Op::CatchSwitch { .. })
    }

    #[inline]
    pub fn call(&self) -> Option<&Call> {
        match self {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => Some(call),
            _ => None,
        }
    }

    pub fn call_mut(&mut self) -> Option<&mut Call> {
        match self {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => Some(call),
            _ => None,
        }
    }

    /// Those of [`Self::allowed_flags`] that a dialect has.
    #[inline]
    pub fn flags_in(&self, dialect: Dialect) -> Flags {
        match self {
            Op::Cast(CastOp::SiToFp | CastOp::UiToFp) if !dialect.has(Feature::FastMathOnIntToFloat) => {
                self.allowed_flags() - Flags::FAST
            }
            _ => self.allowed_flags(),
        }
    }

    /// The flags of [`Flags::KEYWORDS`] that the operation can carry in the newest dialect.
    pub fn allowed_flags(&self) -> Flags {
        use BinaryOp::*;
        match self {
            Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => Flags::NUW | Flags::NSW,
            Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Op::Binary(Or) => Flags::DISJOINT,
            Op::Binary(FAdd | FSub | FMul | FDiv | FRem) | Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => Flags::FAST,
            Op::FNeg | Op::FCmp(_) | Op::Phi(_) | Op::Select | Op::Call(_) => Flags::FAST,
            Op::Cast(CastOp::ZExt) => Flags::NNEG,
            Op::Cast(CastOp::SiToFp) => Flags::FAST,
            Op::Cast(CastOp::UiToFp) => Flags::FAST | Flags::NNEG,
            Op::ICmp(_) => Flags::SAMESIGN,
            Op::Gep { .. } => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            _ => Flags::empty(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct InstData {
    pub op: Op,
    /// The result's type; `void` if there is none.
    pub ty: Type,
    pub flags: Flags,
    pub name: Option<Str>,
    /// The `!dbg` attachment. The others are in [`Module::attachments`].
    pub debug_loc: Option<Md>,
    /// From the result's name to the last attachment.
    pub span: Span,
    /// `None` before the instruction is inserted and after it is removed.
    pub block: Option<Block>,
    pub(super) previous: Option<Inst>,
    pub(super) next: Option<Inst>,
    pub(super) operands: Run,
}

impl Module {
    /// A new instruction, in no block yet. Its operands are used at once, in order.
    #[inline]
    pub fn add_inst(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let operands = self.add_uses(self.insts.next_key().into(), operands);
        self.insts.push(InstData {
            op,
            ty,
            flags: Flags::empty(),
            name: None,
            debug_loc: None,
            span: Span::NONE,
            block: None,
            previous: None,
            next: None,
            operands,
        })
    }

    /// The operation of a phi with these incoming blocks.
    pub fn phi_op(&mut self, blocks: &[Block]) -> Op {
        Op::Phi(PhiBlocks(Run::append(&mut self.phi_blocks, blocks)))
    }

    /// The incoming blocks, one for each operand; none if `inst` is not a phi.
    #[inline]
    pub fn phi_blocks(&self, inst: Inst) -> &[Block] {
        match self[inst].op {
            Op::Phi(PhiBlocks(run)) => &self.phi_blocks[run.range()][..self[inst].operands.len as usize],
            _ => &[],
        }
    }

    /// To change which blocks a phi names. To drop its last entries, use [`Module::truncate_operands`].
    pub fn phi_blocks_mut(&mut self, inst: Inst) -> &mut [Block] {
        match self.insts[inst].op {
            Op::Phi(PhiBlocks(run)) => &mut self.phi_blocks[run.range()][..self.insts[inst].operands.len as usize],
            _ => &mut [],
        }
    }

    /// A terminator's successors in LLVM's order, with repeats: a branch's true target comes first.
    #[inline]
    pub fn successors(&self, inst: Inst) -> impl DoubleEndedIterator<Item = Block> + '_ {
        let operands = self.operands(inst);
        let (operands, reversed) = match self[inst].op {
            Op::Br => (operands, true),
            Op::Invoke(call) | Op::CallBr(call) => (&operands[call.arg_count as usize..], false),
            op if op.is_terminator() => (operands, false),
            _ => (&[][..], false),
        };
        (0..operands.len()).filter_map(move |i| operands[if reversed { operands.len() - 1 - i } else { i }].as_block())
    }

    /// The value by which a block's terminator chooses among several successors.
    pub fn branch_condition(&self, block: Block) -> Option<Value> {
        let last = self.last_inst(block)?;
        match (self[last].op, self.operands(last)) {
            (Op::Br | Op::Switch, &[condition, _, _, ..]) | (Op::IndirectBr, &[condition, ..]) => Some(condition),
            _ => None,
        }
    }

    /// Each case of a `switch`: its value and its target.
    pub fn cases(&self, switch: Inst) -> impl DoubleEndedIterator<Item = (Value, Block)> + '_ {
        self.operands(switch)[2..].chunks_exact(2).filter_map(|case| Some((case[0], case[1].as_block()?)))
    }

    /// The arguments of a call, an `invoke` or a `callbr`; none for other instructions.
    #[inline]
    pub fn call_args(&self, inst: Inst) -> &[Value] {
        &self.operands(inst)[..self[inst].op.call().map_or(0, |call| call.arg_count as usize)]
    }

    #[inline]
    pub fn callee(&self, inst: Inst) -> Option<Value> {
        self[inst].op.call().and(self.operands(inst).last().copied())
    }

    /// The callee, if it is a function and is called with its own type.
    #[inline]
    pub fn called_function(&self, inst: Inst) -> Option<Global> {
        let callee = self.callee(inst)?.as_global()?;
        (self[callee].as_function().is_some() && self[callee].value_type == self[inst].op.call()?.ty).then_some(callee)
    }

    /// A call's operand bundles.
    pub fn bundles(&self, inst: Inst) -> impl Iterator<Item = (BundleTag, &[Value])> + '_ {
        let shape = self[inst].op.call().and_then(|call| call.bundles).map_or(&[][..], |shape| &self[shape]);
        let mut rest = &self.operands(inst)[self.call_args(inst).len()..];
        shape.chunks_exact(2).map(move |bundle| {
            let operands;
            (operands, rest) = rest.split_at(bundle[1] as usize);
            (BundleTag::new(bundle[0] as usize), operands)
        })
    }
}
