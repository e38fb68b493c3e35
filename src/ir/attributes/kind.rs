//! The table of attributes: one row for each that LLVM knows by name, and for each form that it has had.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::ir::{Dialect, Releases};

/// What an attribute carries besides its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payload {
    None,
    Type,
    Int,
    Range,
    RangeList,
}

bitflags::bitflags! {
    /// Where an attribute may stand.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Places: u8 {
        const FUNCTION = 1;
        const RETURN = 2;
        const PARAM = 4;
    }
}

struct Row {
    kind: AttrKind,
    name: &'static str,
    code: u8,
    payload: Payload,
    places: Places,
    releases: Releases,
}

macro_rules! attributes {
    ($($kind:ident $name:literal $code:literal $payload:ident [$($place:ident)|+] $($bound:ident $dialect:ident)*,)*) => {
        /// An attribute with a fixed name. The order of the variants is the order in a set.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum AttrKind { $($kind,)* }

        const ROWS: &[Row] = &[$(Row {
            kind: AttrKind::$kind,
            name: $name,
            code: $code,
            payload: Payload::$payload,
            places: Places::empty()$(.union(Places::$place))+,
            releases: Releases::ALL$(.$bound(Dialect::$dialect))*,
        },)*];
    };
}

// Variant, spelling, bitcode code, payload, places, and the releases if not all.
attributes! {
    AllocAlign "allocalign" 80 None [PARAM],
    AllocatedPointer "allocptr" 81 None [PARAM],
    AlwaysInline "alwaysinline" 2 None [FUNCTION],
    Builtin "builtin" 35 None [FUNCTION],
    Cold "cold" 36 None [FUNCTION],
    Convergent "convergent" 43 None [FUNCTION],
    CoroDestroyOnlyWhenComplete "coro_only_destroy_when_complete" 90 None [FUNCTION],
    CoroElideSafe "coro_elide_safe" 98 None [FUNCTION],
    DeadOnReturn "dead_on_return" 103 None [PARAM] until Llvm23,
    DeadOnUnwind "dead_on_unwind" 91 None [PARAM],
    DisableSanitizerInstrumentation "disable_sanitizer_instrumentation" 78 None [FUNCTION],
    Flatten "flatten" 108 None [FUNCTION] since Llvm23,
    FnRetThunkExtern "fn_ret_thunk_extern" 84 None [FUNCTION],
    Hot "hot" 72 None [FUNCTION],
    HybridPatchable "hybrid_patchable" 95 None [FUNCTION],
    ImmArg "immarg" 60 None [PARAM],
    InReg "inreg" 5 None [PARAM | RETURN],
    InlineHint "inlinehint" 4 None [FUNCTION],
    JumpTable "jumptable" 40 None [FUNCTION],
    MinSize "minsize" 6 None [FUNCTION],
    MustProgress "mustprogress" 70 None [FUNCTION],
    Naked "naked" 7 None [FUNCTION],
    Nest "nest" 8 None [PARAM],
    NoAlias "noalias" 9 None [PARAM | RETURN],
    NoBuiltin "nobuiltin" 10 None [FUNCTION],
    NoCallback "nocallback" 71 None [FUNCTION],
    NoCfCheck "nocf_check" 56 None [FUNCTION],
    NoCreateUndefOrPoison "nocreateundeforpoison" 105 None [FUNCTION],
    NoDivergenceSource "nodivergencesource" 100 None [FUNCTION],
    NoDuplicate "noduplicate" 12 None [FUNCTION],
    NoExt "noext" 99 None [PARAM | RETURN],
    NoFree "nofree" 62 None [FUNCTION | PARAM],
    NoIpa "noipa" 109 None [FUNCTION] since Llvm23,
    NoImplicitFloat "noimplicitfloat" 13 None [FUNCTION],
    NoInline "noinline" 14 None [FUNCTION],
    NoMerge "nomerge" 66 None [FUNCTION],
    NoOutline "nooutline" 107 None [FUNCTION] since Llvm23,
    NoProfile "noprofile" 73 None [FUNCTION],
    NoRecurse "norecurse" 48 None [FUNCTION],
    NoRedZone "noredzone" 16 None [FUNCTION],
    NoReturn "noreturn" 17 None [FUNCTION],
    NoSanitizeBounds "nosanitize_bounds" 79 None [FUNCTION],
    NoSanitizeCoverage "nosanitize_coverage" 76 None [FUNCTION],
    NoSync "nosync" 63 None [FUNCTION],
    NoUndef "noundef" 68 None [PARAM | RETURN],
    NoUnwind "nounwind" 18 None [FUNCTION],
    NonLazyBind "nonlazybind" 15 None [FUNCTION],
    NonNull "nonnull" 39 None [PARAM | RETURN],
    NullPointerIsValid "null_pointer_is_valid" 67 None [FUNCTION],
    OptForFuzzing "optforfuzzing" 57 None [FUNCTION],
    OptimizeForDebugging "optdebug" 88 None [FUNCTION],
    OptimizeForSize "optsize" 19 None [FUNCTION],
    OptNone "optnone" 37 None [FUNCTION],
    PresplitCoroutine "presplitcoroutine" 83 None [FUNCTION],
    ReadNone "readnone" 20 None [PARAM],
    ReadOnly "readonly" 21 None [PARAM],
    Returned "returned" 22 None [PARAM],
    ReturnsTwice "returns_twice" 23 None [FUNCTION],
    SExt "signext" 24 None [PARAM | RETURN],
    SafeStack "safestack" 44 None [FUNCTION],
    SanitizeAddress "sanitize_address" 30 None [FUNCTION],
    SanitizeAllocToken "sanitize_alloc_token" 104 None [FUNCTION],
    SanitizeHwAddress "sanitize_hwaddress" 55 None [FUNCTION],
    SanitizeMemTag "sanitize_memtag" 64 None [FUNCTION],
    SanitizeMemory "sanitize_memory" 32 None [FUNCTION],
    SanitizeNumericalStability "sanitize_numerical_stability" 93 None [FUNCTION],
    SanitizeRealtime "sanitize_realtime" 96 None [FUNCTION],
    SanitizeRealtimeBlocking "sanitize_realtime_blocking" 97 None [FUNCTION],
    SanitizeThread "sanitize_thread" 31 None [FUNCTION],
    SanitizeType "sanitize_type" 101 None [FUNCTION],
    ShadowCallStack "shadowcallstack" 58 None [FUNCTION],
    SkipProfile "skipprofile" 85 None [FUNCTION],
    Speculatable "speculatable" 53 None [FUNCTION],
    SpeculativeLoadHardening "speculative_load_hardening" 59 None [FUNCTION],
    StackProtect "ssp" 26 None [FUNCTION],
    StackProtectReq "sspreq" 27 None [FUNCTION],
    StackProtectStrong "sspstrong" 28 None [FUNCTION],
    StrictFp "strictfp" 54 None [FUNCTION],
    SwiftAsync "swiftasync" 75 None [PARAM],
    SwiftError "swifterror" 47 None [PARAM],
    SwiftSelf "swiftself" 46 None [PARAM],
    WillReturn "willreturn" 61 None [FUNCTION],
    Writable "writable" 89 None [PARAM],
    WriteOnly "writeonly" 52 None [PARAM],
    ZExt "zeroext" 34 None [PARAM | RETURN],
    ByRef "byref" 69 Type [PARAM],
    ByVal "byval" 3 Type [PARAM],
    ElementType "elementtype" 77 Type [PARAM],
    InAlloca "inalloca" 38 Type [PARAM],
    Preallocated "preallocated" 65 Type [FUNCTION | PARAM],
    StructRet "sret" 29 Type [PARAM],
    Align "align" 1 Int [PARAM | RETURN],
    AllocKind "allockind" 82 Int [FUNCTION],
    AllocSize "allocsize" 51 Int [FUNCTION],
    Captures "captures" 102 Int [PARAM],
    DeadOnReturnBytes "dead_on_return" 103 Int [PARAM] since Llvm23,
    DenormalFpEnv "denormal_fpenv" 106 Int [FUNCTION] since Llvm23,
    Dereferenceable "dereferenceable" 41 Int [PARAM | RETURN],
    DereferenceableOrNull "dereferenceable_or_null" 42 Int [PARAM | RETURN],
    Memory "memory" 86 Int [FUNCTION],
    NoFpClass "nofpclass" 87 Int [PARAM | RETURN],
    AlignStack "alignstack" 25 Int [FUNCTION | PARAM | RETURN],
    UwTable "uwtable" 33 Int [FUNCTION],
    VScaleRange "vscale_range" 74 Int [FUNCTION],
    Range "range" 92 Range [PARAM | RETURN],
    Initializes "initializes" 94 RangeList [PARAM],
}

fn rows(dialect: Dialect) -> impl Iterator<Item = &'static Row> {
    ROWS.iter().filter(move |row| row.releases.contains(dialect))
}

impl AttrKind {
    pub fn from_name(name: &[u8], dialect: Dialect) -> Option<Self> {
        static BY_NAME: LazyLock<[FxHashMap<&[u8], AttrKind>; Dialect::ALL.len()]> = LazyLock::new(|| {
            Dialect::ALL.map(|dialect| rows(dialect).map(|row| (row.name.as_bytes(), row.kind)).collect())
        });
        // clang puts this one on nearly every argument.
        if name == b"noundef" { Some(AttrKind::NoUndef) } else { BY_NAME[dialect as usize].get(name).copied() }
    }

    pub fn from_code(code: u64, dialect: Dialect) -> Option<Self> {
        rows(dialect).find(|row| u64::from(row.code) == code).map(|row| row.kind)
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    /// The number that stands for this attribute in bitcode.
    pub fn code(self) -> u64 {
        ROWS[self as usize].code.into()
    }

    pub fn payload(self) -> Payload {
        ROWS[self as usize].payload
    }

    pub fn places(self) -> Places {
        ROWS[self as usize].places
    }
}
