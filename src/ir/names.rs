//! Open sets of names that LLVM numbers: metadata kinds, bundle tags, sync scopes and calling conventions.

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashMap;

use super::Dialect::{self, Llvm22, Llvm23};
use super::{Releases, Str, Strings};

entity! {
    /// The kind of a metadata attachment. Its index is LLVM's kind ID.
    MdKind
}

entity! {
    /// The tag of an operand bundle. Its index is LLVM's tag ID.
    BundleTag
}

entity! {
    /// The threads that an atomic operation synchronizes with. Its index is LLVM's scope ID.
    SyncScope
}

/// The names that a module starts with, in runs that the same releases have.
type FixedNames = &'static [(Releases, &'static [&'static str])];

#[rustfmt::skip]
pub(super) const MD_KINDS: FixedNames = &[
    (Releases::ALL, &[
        "dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope", "noalias",
        "nontemporal", "llvm.mem.parallel_loop_access", "nonnull", "dereferenceable", "dereferenceable_or_null",
        "make.implicit", "unpredictable", "invariant.group", "align", "llvm.loop", "type",
    ]),
    (Releases::ALL.since(Llvm22), &[
        "section_prefix", "absolute_symbol", "associated", "callees", "irr_loop", "llvm.access.group", "callback",
        "llvm.preserve.access.index", "vcall_visibility", "noundef", "annotation", "nosanitize", "func_sanitize",
        "exclude", "memprof", "callsite", "kcfi_type", "pcsections", "DIAssignID", "coro.outside.frame", "mmra",
        "noalias.addrspace", "callee_type", "nofree", "captures", "alloc_token", "implicit.ref",
    ]),
    (Releases::ALL.since(Llvm23), &[
        "nofpclass", "call_target", "inline_history", "elf_section_properties", "guid", "mem.cache_hint",
        "block.uniformity.profile", "callgraph",
    ]),
];

#[rustfmt::skip]
pub(super) const BUNDLE_TAGS: FixedNames = &[
    (Releases::ALL.since(Llvm23), &[
        "align", "cold", "dereferenceable", "dereferenceable_or_null", "ignore", "nonnull", "noundef",
        "separate_storage",
    ]),
    (Releases::ALL, &[
        "deopt", "funclet", "gc-transition", "cfguardtarget", "preallocated", "gc-live", "clang.arc.attachedcall",
        "ptrauth", "kcfi", "convergencectrl",
    ]),
    (Releases::ALL.until(Llvm23), &["align"]),
    (Releases::ALL, &["deactivation-symbol"]),
];

pub(super) const SYNC_SCOPES: FixedNames = &[(Releases::ALL, &["singlethread", ""])];

impl MdKind {
    pub const DBG: MdKind = MdKind::fixed("dbg");
    pub const TBAA: MdKind = MdKind::fixed("tbaa");
    pub const PROF: MdKind = MdKind::fixed("prof");
    pub const RANGE: MdKind = MdKind::fixed("range");
    pub const NONNULL: MdKind = MdKind::fixed("nonnull");

    /// One of [`MD_KINDS`]. Use it in a `const`, where a wrong name does not compile. In a release from before the
    /// kind, its number may be that of a name which the module brought.
    pub const fn fixed(name: &str) -> MdKind {
        let (mut index, mut run, mut within) = (0, 0, 0);
        while !MD_KINDS[run].1[within].eq_ignore_ascii_case(name) {
            index += 1;
            (run, within) = if within + 1 == MD_KINDS[run].1.len() { (run + 1, 0) } else { (run, within + 1) };
        }
        MdKind::new(index)
    }
}

impl SyncScope {
    pub const SINGLE_THREAD: SyncScope = SyncScope::new(0);
    pub const SYSTEM: SyncScope = SyncScope::new(1);
}

/// Names, numbered in the order in which they were first met, after those that are always there.
#[derive(Clone)]
pub struct NameTable<K: EntityRef> {
    names: PrimaryMap<K, Str>,
    keys: FxHashMap<Str, K>,
}

impl<K: EntityRef> NameTable<K> {
    pub(super) fn new(fixed: FixedNames, dialect: Dialect, strings: &mut Strings) -> Self {
        let mut table = NameTable { names: PrimaryMap::new(), keys: FxHashMap::default() };
        for name in fixed.iter().filter(|(releases, _)| releases.contains(dialect)).flat_map(|(_, names)| *names) {
            table.intern(strings.intern(name.as_bytes()));
        }
        table
    }

    pub fn intern(&mut self, name: Str) -> K {
        *self.keys.entry(name).or_insert_with(|| self.names.push(name))
    }

    pub fn name(&self, key: K) -> Str {
        self.names[key]
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, Str)> + '_ {
        self.names.iter().map(|(key, &name)| (key, name))
    }
}

/// A calling convention by its number; 0 is C's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallConv(pub u16);

impl CallConv {
    /// `riscv_vls_cc(32)`; each doubling of the argument, up to 65536, adds one.
    pub const RISCV_VLS_32: CallConv = CallConv(112);

    #[rustfmt::skip]
    pub const KEYWORDS: &[(&str, u16)] = &[
        ("ccc", 0), ("fastcc", 8), ("coldcc", 9), ("ghccc", 10), ("anyregcc", 13), ("preserve_mostcc", 14),
        ("preserve_allcc", 15), ("swiftcc", 16), ("cxx_fast_tlscc", 17), ("tailcc", 18), ("cfguard_checkcc", 19),
        ("swifttailcc", 20), ("preserve_nonecc", 21), ("x86_stdcallcc", 64), ("x86_fastcallcc", 65),
        ("arm_apcscc", 66), ("arm_aapcscc", 67), ("arm_aapcs_vfpcc", 68), ("msp430_intrcc", 69),
        ("x86_thiscallcc", 70), ("ptx_kernel", 71), ("ptx_device", 72), ("spir_func", 75), ("spir_kernel", 76),
        ("intel_ocl_bicc", 77), ("x86_64_sysvcc", 78), ("win64cc", 79), ("x86_vectorcallcc", 80), ("hhvmcc", 81),
        ("hhvm_ccc", 82), ("x86_intrcc", 83), ("avr_intrcc", 84), ("avr_signalcc", 85), ("amdgpu_vs", 87),
        ("amdgpu_gs", 88), ("amdgpu_ps", 89), ("amdgpu_cs", 90), ("amdgpu_kernel", 91), ("x86_regcallcc", 92),
        ("amdgpu_hs", 93), ("amdgpu_ls", 95), ("amdgpu_es", 96), ("aarch64_vector_pcs", 97),
        ("aarch64_sve_vector_pcs", 98), ("amdgpu_gfx", 100), ("aarch64_sme_preservemost_from_x0", 102),
        ("aarch64_sme_preservemost_from_x2", 103), ("amdgpu_cs_chain", 104), ("amdgpu_cs_chain_preserve", 105),
        ("m68k_rtdcc", 106), ("graalcc", 107), ("riscv_vector_cc", 110), ("aarch64_sme_preservemost_from_x1", 111),
        ("amdgpu_gfx_whole_wave", 124), ("cheriot_compartmentcallcc", 125), ("cheriot_compartmentcalleecc", 126),
        ("cheriot_librarycallcc", 127),
    ];
}
