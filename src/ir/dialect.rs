//! The releases of LLVM that a module can belong to, and what sets them apart.
//!
//! Code never asks for a release by its number. It asks whether the module's dialect has a [`Feature`], or reads a
//! table whose rows say in which [`Releases`] they exist.

use Dialect::*;

/// Which LLVM's IR a module holds, from the oldest to the newest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dialect {
    /// Typed pointers, that era's constant expressions and debug info, and use-lists on all constants.
    Llvm39,
    #[default]
    Llvm22,
    Llvm23,
}

impl Dialect {
    pub const ALL: [Dialect; 3] = [Llvm39, Llvm22, Llvm23];
    /// Those that are modelled in full. Older input is upgraded to them on loading.
    pub const CURRENT: [Dialect; 2] = [Llvm22, Llvm23];
    pub const NEWEST: Dialect = Self::ALL[Self::ALL.len() - 1];

    /// The release's major version.
    pub fn major(self) -> u32 {
        match self {
            Llvm39 => 3,
            Llvm22 => 22,
            Llvm23 => 23,
        }
    }

    /// Whether it is one of [`Self::CURRENT`].
    #[inline]
    pub fn is_current(self) -> bool {
        self >= Self::CURRENT[0]
    }

    /// The current dialect that is nearest to a major version.
    pub fn nearest(major: u32) -> Dialect {
        Self::CURRENT.into_iter().find(|dialect| dialect.major() >= major).unwrap_or(Self::NEWEST)
    }

    #[inline]
    pub const fn has(self, feature: Feature) -> bool {
        feature.releases().contains(self)
    }
}

impl std::fmt::Display for Dialect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.is_current() { write!(f, "LLVM {}", self.major()) } else { f.write_str("LLVM 3.9") }
    }
}

/// The run of dialects in which a feature or a row of a table exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Releases {
    since: u8,
    until: u8,
}

impl Releases {
    pub const ALL: Releases = Releases { since: 0, until: u8::MAX };

    pub const fn since(self, first: Dialect) -> Self {
        Releases { since: first as u8, ..self }
    }

    /// `gone` is the first dialect without it.
    pub const fn until(self, gone: Dialect) -> Self {
        Releases { until: gone as u8, ..self }
    }

    #[inline]
    pub const fn contains(self, dialect: Dialect) -> bool {
        self.since <= dialect as u8 && (dialect as u8) < self.until
    }
}

macro_rules! features {
    ($($(#[$doc:meta])* $feature:ident $($bound:ident $dialect:ident)+,)*) => {
        /// A way in which releases differ, other than in the rows of a table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Feature { $($(#[$doc])* $feature,)* }

        impl Feature {
            #[inline]
            const fn releases(self) -> Releases {
                match self { $(Self::$feature => Releases::ALL$(.$bound($dialect))+,)* }
            }
        }
    };
}

features! {
    // The IR.
    /// Pointers have no pointee.
    OpaquePointers since Llvm22,
    /// `#dbg_value` and the like stand for calls of `llvm.dbg.*`.
    DebugRecords since Llvm22,
    /// `i32 0` and `null` have use-lists.
    PlainConstantsHaveUses until Llvm22,
    /// `b8`, `b64`: raw memory, which may hold an integer or a pointer.
    ByteTypes since Llvm23,
    /// A vector with one float in every lane is that float with a vector type, and has no operands.
    FloatSplatsAreLeaves since Llvm23,
    /// `module asm(target_cpu: "…")`, and several lines after one `module asm`.
    AsmProperties since Llvm23,
    /// WebAssembly's references are target types, with a size and a zero.
    WasmReferenceTypes since Llvm23,
    /// `prefalign(N)` on a function.
    PreferredAlignment since Llvm23,
    /// Fast-math flags on `sitofp` and `uitofp`.
    FastMathOnIntToFloat since Llvm23,
    /// `atomicrmw elementwise`.
    ElementwiseAtomics since Llvm23,
    /// `atomicrmw fmaximumnum` and `fminimumnum`.
    MaximumNumberAtomics since Llvm23,
    /// A subprogram retains its static variables and its types, which the compile unit once listed.
    RetainedStaticsAndTypes since Llvm23,
    /// Debug info is dropped if a subprogram has no `type`.
    SubprogramsNeedTypes since Llvm23,

    // Text.
    /// `splat (i32 1)`, `!DIExpression` in place, and `\\` for a backslash.
    ShortSpellings since Llvm22,
    /// A float is spelled in its own format, not as a double: `0.1`, `+inf`, `-qnan`, `f0x3F800001`.
    FloatLiteralsInOwnFormat since Llvm23,
    /// A vector of null pointers is printed as `splat (ptr null)`.
    NullPointerSplats since Llvm23,
    /// `memory(target_mem: …)` stands for all of a target's locations. In bitcode, `memory` has version 2.
    TargetMemoryShorthand since Llvm23,
    /// The mask of `llvm.is.fpclass` is spelled out in a comment.
    FloatClassComments since Llvm23,
    /// The directive `uselistorder_bb`.
    BlockUseListDirective until Llvm23,

    // Upgrades.
    /// The new `llvm.lifetime` is first declared for the type of the old one's size, and that stays behind unused.
    StrayLifetimeDeclarations until Llvm23,

    // Bitcode.
    /// A record lists the GUID of each global.
    GuidList since Llvm23,
    /// The verifier asks for some kinds of metadata by their names, which gives them numbers that show in bitcode.
    VerifierNamesMetadataKinds since Llvm23,
    /// The reader replaces string attributes such as `"denormal-fp-math"` and `"nooutline"`.
    StringAttributeUpgrades since Llvm23,

    // Constant folding.
    /// A load of anything but an integer is pieced together from up to 128 bytes, not 32.
    FoldsWideLoads since Llvm23,
    /// A `bitcast` from one float to another is folded.
    FoldsFloatToFloatBitcasts since Llvm23,
    /// A `bitcast` that regroups lanes keeps poison apart from undef, and both where they fill a whole lane.
    BitcastsKeepPoisonLanes since Llvm23,
    /// `minnum` and `maxnum` of a signalling NaN are folded, to a quiet one.
    FoldsSignallingMinNum since Llvm23,
    /// `llvm.clmul`, `llvm.pdep` and `llvm.pext` are folded.
    FoldsBitPermutations since Llvm23,
    /// The C library's `nextafter` and `nexttoward` are folded.
    FoldsNextAfter since Llvm23,

    // The solver and its rewrite.
    /// `"denormal-fp-math"` says what happens to denormals. Later only `denormal_fpenv` does.
    DenormalStrings until Llvm23,
    /// `llvm.assume` with a `"nonnull"` bundle says that the pointer is not null.
    NonNullAssumeBundles since Llvm23,
    /// `nuw` and `nsw` bound the unsigned and the signed range of a `mul` before the smaller is chosen, not after.
    ProductsBoundedInEachReading since Llvm23,
    /// A call that is folded away leaves its callee's `!implicit.ref` on the caller.
    ImplicitRefsOutliveCalls since Llvm23,
}
