//! The keywords of instructions, one row each, with their codes in bitcode.

use super::{Dialect, Feature};

/// An enum whose variants each have a keyword in text and a code in bitcode.
pub trait Keyword: Copy + 'static {
    const ALL: &[Self];

    fn name(self) -> &'static str;

    fn code(self) -> u64;

    fn from_name(name: &[u8]) -> Option<Self>;

    /// The first variant with this code.
    fn from_code(code: u64) -> Option<Self> {
        Self::ALL.iter().copied().find(|variant| variant.code() == code)
    }
}

keywords! {
    /// A float operator shares its code with an integer one; the type tells them apart.
    BinaryOp {
        Add = "add" 0,
        Sub = "sub" 1,
        Mul = "mul" 2,
        UDiv = "udiv" 3,
        SDiv = "sdiv" 4,
        URem = "urem" 5,
        SRem = "srem" 6,
        Shl = "shl" 7,
        LShr = "lshr" 8,
        AShr = "ashr" 9,
        And = "and" 10,
        Or = "or" 11,
        Xor = "xor" 12,
        FAdd = "fadd" 0,
        FSub = "fsub" 1,
        FMul = "fmul" 2,
        FDiv = "fdiv" 4,
        FRem = "frem" 6,
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        self >= BinaryOp::FAdd
    }
}

keywords! {
    CastOp {
        Trunc = "trunc" 0,
        ZExt = "zext" 1,
        SExt = "sext" 2,
        FpToUi = "fptoui" 3,
        FpToSi = "fptosi" 4,
        UiToFp = "uitofp" 5,
        SiToFp = "sitofp" 6,
        FpTrunc = "fptrunc" 7,
        FpExt = "fpext" 8,
        PtrToInt = "ptrtoint" 9,
        IntToPtr = "inttoptr" 10,
        BitCast = "bitcast" 11,
        AddrSpaceCast = "addrspacecast" 12,
        PtrToAddr = "ptrtoaddr" 13,
    }
}

keywords! {
    IntPredicate {
        Eq = "eq" 32,
        Ne = "ne" 33,
        Ugt = "ugt" 34,
        Uge = "uge" 35,
        Ult = "ult" 36,
        Ule = "ule" 37,
        Sgt = "sgt" 38,
        Sge = "sge" 39,
        Slt = "slt" 40,
        Sle = "sle" 41,
    }
}

impl IntPredicate {
    /// Holds exactly where this one does not.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The same test with its operands exchanged.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    pub fn is_signed(self) -> bool {
        self >= IntPredicate::Sgt
    }
}

keywords! {
    /// The code's bits say where the test holds: 1 equal, 2 greater, 4 less, 8 unordered.
    FloatPredicate {
        False = "false" 0,
        Oeq = "oeq" 1,
        Ogt = "ogt" 2,
        Oge = "oge" 3,
        Olt = "olt" 4,
        Ole = "ole" 5,
        One = "one" 6,
        Ord = "ord" 7,
        Uno = "uno" 8,
        Ueq = "ueq" 9,
        Ugt = "ugt" 10,
        Uge = "uge" 11,
        Ult = "ult" 12,
        Ule = "ule" 13,
        Une = "une" 14,
        True = "true" 15,
    }
}

keywords! {
    RmwOp {
        Xchg = "xchg" 0,
        Add = "add" 1,
        Sub = "sub" 2,
        And = "and" 3,
        Nand = "nand" 4,
        Or = "or" 5,
        Xor = "xor" 6,
        Max = "max" 7,
        Min = "min" 8,
        UMax = "umax" 9,
        UMin = "umin" 10,
        FAdd = "fadd" 11,
        FSub = "fsub" 12,
        FMax = "fmax" 13,
        FMin = "fmin" 14,
        UIncWrap = "uinc_wrap" 15,
        UDecWrap = "udec_wrap" 16,
        USubCond = "usub_cond" 17,
        USubSat = "usub_sat" 18,
        FMaximum = "fmaximum" 19,
        FMinimum = "fminimum" 20,
        FMaximumNum = "fmaximumnum" 21,
        FMinimumNum = "fminimumnum" 22,
    }
}

impl RmwOp {
    pub fn is_float(self) -> bool {
        use RmwOp::*;
        match self {
            FAdd | FSub | FMax | FMin | FMaximum | FMinimum | FMaximumNum | FMinimumNum => true,
            Xchg | Add | Sub | And | Nand | Or | Xor | Max | Min | UMax | UMin => false,
            UIncWrap | UDecWrap | USubCond | USubSat => false,
        }
    }

    pub fn exists_in(self, dialect: Dialect) -> bool {
        !matches!(self, RmwOp::FMaximumNum | RmwOp::FMinimumNum) || dialect.has(Feature::MaximumNumberAtomics)
    }
}

keywords! {
    /// An access that is not atomic has no ordering, and the code 0.
    AtomicOrdering {
        Unordered = "unordered" 1,
        Monotonic = "monotonic" 2,
        Acquire = "acquire" 3,
        Release = "release" 4,
        AcqRel = "acq_rel" 5,
        SeqCst = "seq_cst" 6,
    }
}

keywords! {
    /// The code is the marker's bits in a call record.
    TailKind {
        Tail = "tail" 0x1,
        MustTail = "musttail" 0x4001,
        NoTail = "notail" 0x10000,
    }
}

bitflags::bitflags! {
    /// Every keyword of an instruction that is either there or not. `INBOUNDS` always comes with `NUSW`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;
        const FAST = 0x7f << 8;
        const VOLATILE = 1 << 15;
        const WEAK = 1 << 16;
        const INALLOCA = 1 << 17;
        const SWIFTERROR = 1 << 18;
        const CLEANUP = 1 << 19;
        const ELEMENTWISE = 1 << 20;
    }
}

impl Flags {
    /// The flags that follow an opcode, in the order of printing. A row covers later rows that it contains.
    pub const KEYWORDS: [(&str, Flags); 16] = [
        ("fast", Flags::FAST),
        ("reassoc", Flags::REASSOC),
        ("nnan", Flags::NNAN),
        ("ninf", Flags::NINF),
        ("nsz", Flags::NSZ),
        ("arcp", Flags::ARCP),
        ("contract", Flags::CONTRACT),
        ("afn", Flags::AFN),
        ("inbounds", Flags::INBOUNDS.union(Flags::NUSW)),
        ("nusw", Flags::NUSW),
        ("nuw", Flags::NUW),
        ("nsw", Flags::NSW),
        ("exact", Flags::EXACT),
        ("disjoint", Flags::DISJOINT),
        ("nneg", Flags::NNEG),
        ("samesign", Flags::SAMESIGN),
    ];

    #[inline]
    pub fn from_keyword(word: &[u8]) -> Option<Flags> {
        // The commonest flags, and the types that follow them, need no search.
        Some(match word {
            b"nsw" => Flags::NSW,
            b"nuw" => Flags::NUW,
            b"inbounds" => Flags::INBOUNDS | Flags::NUSW,
            [] | b"void" | [b'i' | b'p', ..] => return None,
            _ => Self::KEYWORDS.iter().find(|(name, _)| name.as_bytes() == word)?.1,
        })
    }
}
