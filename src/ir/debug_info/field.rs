//! The fields of debug-info nodes: their names, their types, and when they are printed.

use super::Fields;
use super::names::{self, Names};
use crate::ir::{Dialect, Releases};

macro_rules! fields {
    ($($field:ident $name:literal,)*) => {
        /// The name of a field. What it holds depends on the kind of node.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum DiField { $($field,)* }

        pub(super) const FIELD_NAMES: &[&str] = &[$($name,)*];
    };
}

// `Unused` is no node's field: it marks a record operand that is always 0.
fields! {
    Align "align", Allocated "allocated", Annotations "annotations", Apinotes "apinotes", Arg "arg",
    Associated "associated", AtomGroup "atomGroup", AtomRank "atomRank", Attributes "attributes", BaseType "baseType",
    Bias "bias", BitStride "bitStride", Cc "cc", Checksum "checksum", ChecksumKind "checksumkind", Column "column",
    ConfigMacros "configMacros", ContainingType "containingType", CoroSuspendIdx "coroSuspendIdx", Count "count",
    DataLocation "dataLocation", DataSize "dataSize", DebugInfoForProfiling "debugInfoForProfiling",
    Declaration "declaration", Defaulted "defaulted", Denominator "denominator", Directory "directory",
    Discriminator "discriminator", DwarfAddressSpace "dwarfAddressSpace", DwoId "dwoId", Elements "elements",
    EmissionKind "emissionKind", Encoding "encoding", Entity "entity", EnumKind "enumKind", Enums "enums",
    ExportSymbols "exportSymbols", Expr "expr", ExtraData "extraData", Factor "factor", File "file",
    Filename "filename", Flags "flags", Getter "getter", Globals "globals", Header "header", Identifier "identifier",
    Imports "imports", IncludePath "includePath", InlinedAt "inlinedAt", IsArtificial "isArtificial", IsDecl "isDecl",
    IsDefinition "isDefinition", IsImplicitCode "isImplicitCode", IsLocal "isLocal", IsOptimized "isOptimized",
    IsUnsigned "isUnsigned", Isysroot "isysroot", KeyInstructions "keyInstructions", Kind "kind", Language "language",
    LanguageDialect "dialect",
    Line "line", LinkageName "linkageName", LowerBound "lowerBound", Macros "macros", Name "name",
    NameTableKind "nameTableKind", Nodes "nodes", NumExtraInhabitants "num_extra_inhabitants", Numerator "numerator",
    Offset "offset", Operands "operands", Producer "producer",
    PtrAuthAuthenticatesNullValues "ptrAuthAuthenticatesNullValues",
    PtrAuthExtraDiscriminator "ptrAuthExtraDiscriminator",
    PtrAuthIsAddressDiscriminated "ptrAuthIsAddressDiscriminated", PtrAuthIsaPointer "ptrAuthIsaPointer",
    PtrAuthKey "ptrAuthKey", RangesBaseAddress "rangesBaseAddress", Rank "rank", RetainedNodes "retainedNodes",
    RetainedTypes "retainedTypes", RuntimeLang "runtimeLang", RuntimeVersion "runtimeVersion", Scope "scope",
    ScopeLine "scopeLine", Sdk "sdk", Setter "setter", Size "size", Source "source",
    SourceLanguageName "sourceLanguageName", SourceLanguageVersion "sourceLanguageVersion", SpFlags "spFlags",
    Specification "specification", SplitDebugFilename "splitDebugFilename", SplitDebugInlining "splitDebugInlining",
    Stride "stride", StringLength "stringLength", StringLengthExpression "stringLengthExpression",
    StringLocationExpression "stringLocationExpression", Sysroot "sysroot", Tag "tag", TargetFuncName "targetFuncName",
    TemplateParams "templateParams", ThisAdjustment "thisAdjustment", ThrownTypes "thrownTypes", Type "type",
    Types "types", Unit "unit", Unused "unused", UpperBound "upperBound", Value "value", Var "var",
    Variable "variable", Variables "variables", VirtualIndex "virtualIndex", Virtuality "virtuality",
    VtableHolder "vtableHolder",
}

impl DiField {
    pub fn name(self) -> &'static str {
        FIELD_NAMES[self as usize]
    }
}

/// What a field holds, and so how it is written.
#[derive(Clone, Copy, Debug)]
pub enum FieldType {
    /// Any metadata, or null.
    Metadata,
    /// Metadata that cannot be null.
    Node,
    /// A string; the empty one is stored as null.
    String,
    /// A string that cannot be empty.
    Name,
    /// A string for which empty and absent differ.
    Source,
    /// Metadata, where an unsigned number stands for an `i64` constant and 0 is not printed.
    Size,
    /// Metadata, where a signed number stands for an `i64` constant.
    Bound,
    /// A [`Self::Bound`] of at least -1 that cannot be null.
    Count,
    /// A [`Self::Bound`] that is printed with its type.
    TypedBound,
    /// Metadata, where a signed number stands for `!DIExpression(DW_OP_consts, N)`.
    ExpressionBound,
    /// `{a, b}`: the operands after the fixed ones.
    List,
    /// A number up to a limit.
    Unsigned(u64),
    /// A number of so many bits, stored sign-extended.
    Signed(u32),
    Bool,
    /// A name, or a number up to a limit.
    Enum(&'static Names, u64),
    /// Names and numbers joined by `|`.
    Flags(&'static Names),
    /// An integer of any width; see [`Fields::wide`].
    Wide,
}

impl FieldType {
    /// Whether the value is one of the node's operands rather than one of its integers.
    pub fn is_operand(self) -> bool {
        !matches!(self, Self::Unsigned(_) | Self::Signed(_) | Self::Bool | Self::Enum(..) | Self::Flags(_) | Self::Wide)
    }
}

/// When a field is printed.
#[derive(Clone, Copy, Debug)]
pub enum Show {
    UnlessDefault,
    Always,
    When(fn(Fields) -> bool),
    /// An older spelling, which the parser folds into another field and which is not stored.
    Obsolete,
}

/// All that the table says of a field but its name.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    pub ty: FieldType,
    pub required: bool,
    /// The value of an integer field that is not given.
    pub default: u64,
    pub show: Show,
    pub(super) releases: Releases,
}

impl Spec {
    const fn of(ty: FieldType) -> Self {
        Self { ty, required: false, default: 0, show: Show::UnlessDefault, releases: Releases::ALL }
    }

    pub(super) const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub(super) const fn default(self, default: u64) -> Self {
        Self { default, ..self }
    }

    pub(super) const fn always(self) -> Self {
        Self { show: Show::Always, ..self }
    }

    pub(super) const fn when(self, test: fn(Fields) -> bool) -> Self {
        Self { show: Show::When(test), ..self }
    }

    pub(super) const fn since(self, first: Dialect) -> Self {
        Self { releases: self.releases.since(first), ..self }
    }

    pub(super) const fn until(self, gone: Dialect) -> Self {
        Self { releases: self.releases.until(gone), ..self }
    }

    pub(super) const fn obsolete(self) -> Self {
        Self { show: Show::Obsolete, ..self }
    }
}

pub(super) const MD: Spec = Spec::of(FieldType::Metadata);
pub(super) const NODE: Spec = Spec::of(FieldType::Node);
pub(super) const STRING: Spec = Spec::of(FieldType::String);
pub(super) const NAME: Spec = Spec::of(FieldType::Name);
pub(super) const SOURCE: Spec = Spec::of(FieldType::Source);
pub(super) const SIZE: Spec = Spec::of(FieldType::Size);
pub(super) const BOUND: Spec = Spec::of(FieldType::Bound);
pub(super) const COUNT: Spec = Spec::of(FieldType::Count);
pub(super) const TYPED_BOUND: Spec = Spec::of(FieldType::TypedBound);
pub(super) const EXPRESSION_BOUND: Spec = Spec::of(FieldType::ExpressionBound);
pub(super) const LIST: Spec = Spec::of(FieldType::List);
pub(super) const WIDE: Spec = Spec::of(FieldType::Wide);
pub(super) const BOOL: Spec = Spec::of(FieldType::Bool);
pub(super) const U3: Spec = Spec::of(FieldType::Unsigned(7));
pub(super) const U8: Spec = Spec::of(FieldType::Unsigned(0xff));
pub(super) const U16: Spec = Spec::of(FieldType::Unsigned(0xffff));
pub(super) const U32: Spec = Spec::of(FieldType::Unsigned(0xffff_ffff));
pub(super) const U64: Spec = Spec::of(FieldType::Unsigned(u64::MAX));
pub(super) const I32: Spec = Spec::of(FieldType::Signed(32));
pub(super) const I64: Spec = Spec::of(FieldType::Signed(64));
pub(super) const TAG: Spec = Spec::of(FieldType::Enum(&names::TAG, 0xffff));
pub(super) const ENCODING: Spec = Spec::of(FieldType::Enum(&names::ENCODING, 0xff));
pub(super) const LANGUAGE: Spec = Spec::of(FieldType::Enum(&names::LANGUAGE, 0xffff));
pub(super) const LANGUAGE_NAME: Spec = Spec::of(FieldType::Enum(&names::LANGUAGE_NAME, 0xffff_ffff));
pub(super) const LANGUAGE_DIALECT: Spec = Spec::of(FieldType::Enum(&names::LANGUAGE_DIALECT, 2));
pub(super) const CONVENTION: Spec = Spec::of(FieldType::Enum(&names::CONVENTION, 0xff));
pub(super) const VIRTUALITY: Spec = Spec::of(FieldType::Enum(&names::VIRTUALITY, 2));
pub(super) const ENUM_KIND: Spec = Spec::of(FieldType::Enum(&names::ENUM_KIND, 1));
pub(super) const MACINFO: Spec = Spec::of(FieldType::Enum(&names::MACINFO, 0xff));
pub(super) const CHECKSUM: Spec = Spec::of(FieldType::Enum(&names::CHECKSUM, 3));
pub(super) const EMISSION: Spec = Spec::of(FieldType::Enum(&names::EMISSION, 3));
pub(super) const NAME_TABLE: Spec = Spec::of(FieldType::Enum(&names::NAME_TABLE, 3));
pub(super) const FIXED_POINT: Spec = Spec::of(FieldType::Enum(&names::FIXED_POINT, 2));
pub(super) const FLAGS: Spec = Spec::of(FieldType::Flags(&names::FLAG));
pub(super) const OLD_FLAGS: Spec = Spec::of(FieldType::Flags(&names::FLAG_3_9));
pub(super) const SUBPROGRAM_FLAGS: Spec = Spec::of(FieldType::Flags(&names::SUBPROGRAM_FLAG));
pub(super) const LINE: Spec = U32;
pub(super) const COLUMN: Spec = U16;

/// The `dwarfAddressSpace` of a type that has none.
pub const NO_ADDRESS_SPACE: u64 = 0xffff_ffff;
/// The `sourceLanguageName` of a unit that has a plain `language` instead.
pub const NO_LANGUAGE_NAME: u64 = u64::MAX;

pub(super) fn never(_: Fields) -> bool {
    false
}

pub(super) fn is_rational(node: Fields) -> bool {
    node.int(DiField::Kind) == 2
}

pub(super) fn has_factor(node: Fields) -> bool {
    !is_rational(node) && node.int(DiField::Factor) != 0
}

pub(super) fn is_signed_pointer(node: Fields) -> bool {
    node.int(DiField::PtrAuthKey) != 0
}

pub(super) fn has_checksum(node: Fields) -> bool {
    node.int(DiField::ChecksumKind) != 0
}

pub(super) fn has_plain_language(node: Fields) -> bool {
    node.int(DiField::SourceLanguageName) == NO_LANGUAGE_NAME
}

pub(super) fn is_virtual(node: Fields) -> bool {
    node.int(DiField::SpFlags) & 3 != 0 || node.int(DiField::VirtualIndex) != 0
}
