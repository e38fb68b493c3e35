//! How the attributes with several parts pack them into one integer, and what the parts are called.
//!
//! `align`, `alignstack` and the two `dereferenceable`s hold bytes. `allocsize` and `vscale_range` hold their
//! first argument in the high 32 bits and their second in the low.

/// `allocsize` without a second argument has this in its place.
pub const NO_COUNT: u32 = u32::MAX;

/// `dead_on_return` without a number of bytes.
pub const ALL_BYTES: u64 = u64::MAX;

pub const UWTABLE_SYNC: u64 = 1;
pub const UWTABLE_ASYNC: u64 = 2;

/// The names of the bits of `allockind`, from the lowest.
pub const ALLOC_KINDS: [&str; 6] = ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"];

/// The classes of `nofpclass`, each group before its members.
pub const FP_CLASSES: [(&str, u64); 16] = [
    ("all", 0x3ff),
    ("nan", 0x003),
    ("snan", 0x001),
    ("qnan", 0x002),
    ("inf", 0x204),
    ("ninf", 0x004),
    ("pinf", 0x200),
    ("zero", 0x060),
    ("nzero", 0x020),
    ("pzero", 0x040),
    ("sub", 0x090),
    ("nsub", 0x010),
    ("psub", 0x080),
    ("norm", 0x108),
    ("nnorm", 0x008),
    ("pnorm", 0x100),
];

/// The components of `captures`, each before the weaker one that it includes. The payload has those captured
/// through the return value in bits 0 to 3, and the others in bits 4 to 7.
pub const CAPTURE_COMPONENTS: [(&str, u64); 4] =
    [("address", 3), ("address_is_null", 1), ("provenance", 12), ("read_provenance", 4)];

/// The payload of `memory`: two bits, read and write, for each location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory(pub u64);

impl Memory {
    /// The names of the four kinds of access.
    pub const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];
    /// The names of the locations. [`Self::OTHER`] has none: it is the default.
    pub const LOCATIONS: [&str; 6] = ["argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"];
    pub const ARGUMENT: usize = 0;
    pub const INACCESSIBLE: usize = 1;
    pub const OTHER: usize = 3;
    /// The locations that `target_mem` stands for.
    pub const OF_TARGET: [usize; 2] = [4, 5];
    pub const NONE: Self = Self::everywhere(0);
    pub const ANY: Self = Self::everywhere(3);

    pub const fn everywhere(access: u64) -> Self {
        Self(access * 0x555)
    }

    pub const fn access(self, location: usize) -> u64 {
        self.0 >> (2 * location) & 3
    }

    pub const fn with(self, location: usize, access: u64) -> Self {
        Self(self.0 & !(3 << (2 * location)) | access << (2 * location))
    }

    /// What a function attribute from before `memory` allows. Several of them intersect.
    pub fn from_old_name(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"readnone" => Self::NONE,
            b"readonly" => Self::everywhere(1),
            b"writeonly" => Self::everywhere(2),
            b"argmemonly" => Self::NONE.with(Self::ARGUMENT, 3),
            b"inaccessiblememonly" => Self::NONE.with(Self::INACCESSIBLE, 3),
            b"inaccessiblemem_or_argmemonly" => Self::NONE.with(Self::ARGUMENT, 3).with(Self::INACCESSIBLE, 3),
            _ => return None,
        })
    }
}

/// What happens to denormal floats: two bits for results, and two above them for inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DenormalMode {
    /// An index into [`Self::KINDS`], as is `input`.
    pub output: u64,
    pub input: u64,
}

impl DenormalMode {
    /// As `denormal_fpenv` spells them.
    pub const KINDS: [&str; 4] = ["ieee", "preservesign", "positivezero", "dynamic"];

    /// The value of `"denormal-fp-math"`, such as `preserve-sign,ieee`.
    pub fn from_string(text: &[u8]) -> Option<Self> {
        let kind = |name: &[u8]| match name {
            b"" | b"ieee" => Some(0),
            b"preserve-sign" | b"preservesign" => Some(1),
            b"positive-zero" | b"positivezero" => Some(2),
            b"dynamic" => Some(3),
            _ => None,
        };
        let mut parts = text.splitn(2, |&byte| byte == b',');
        let output = kind(parts.next()?)?;
        Some(Self { output, input: parts.next().filter(|part| !part.is_empty()).map_or(Some(output), kind)? })
    }
}

/// The payload of `denormal_fpenv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DenormalEnv {
    pub default: DenormalMode,
    /// For the type `float`.
    pub float: DenormalMode,
}

impl DenormalEnv {
    pub fn unpack(payload: u64) -> Self {
        let mode = |bits: u64| DenormalMode { output: bits & 3, input: bits >> 2 & 3 };
        Self { default: mode(payload), float: mode(payload >> 4) }
    }

    pub fn pack(self) -> u64 {
        let bits = |mode: DenormalMode| mode.output | mode.input << 2;
        bits(self.default) | bits(self.float) << 4
    }
}
