//! One row for each kind of debug-info node: its fields in print order, the order of its operands in memory,
//! and its bitcode record.
//!
//! LLVM pads some nodes with operands that are always null, or that repeat an earlier one. Neither can move an ID,
//! so they are left out.

use super::DiField::*;
use super::Row;
use super::field::*;
use crate::ir::Dialect::Llvm23;

macro_rules! row {
    (
        fields [$($field:ident: $spec:expr),* $(,)?]
        operands [$($operand:ident),* $(,)?]
        $(record $code:literal $version:literal [$($column:ident),* $(,)?] $(then [$($last:ident),*])?)?
    ) => {
        Row {
            fields: &[$(($field, $spec)),*],
            operands: &[$($operand),*],
            code: 0 $(| $code)?,
            version: 0 $(| $version)?,
            record: &[$($($column),*)?],
            trailer: &[$($($($last),*)?)?],
        }
    };
}

macro_rules! kinds {
    ($($kind:ident $name:literal { $($row:tt)* })*) => {
        /// A kind of specialized metadata node.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum DiKind { $($kind,)* }

        impl DiKind {
            /// The kind called `name`, as in `DILocation`.
            pub fn from_name(name: &[u8]) -> Option<Self> {
                $(if name == $name.as_bytes() { return Some(Self::$kind); })*
                None
            }
        }

        pub(super) static ROWS: &[(DiKind, &str, Row)] = &[$((DiKind::$kind, $name, row! { $($row)* }),)*];
    };
}

macro_rules! old_rows {
    ($($kind:ident { $($row:tt)* })*) => {
        /// The kinds whose operands differ in LLVM 3.9.
        pub(super) static ROWS_3_9: &[(DiKind, Row)] = &[$((DiKind::$kind, row! { $($row)* }),)*];
    };
}

// After `record` come the record's code, the version bits of its first operand, and its other operands; after
// `then`, those that follow its wide integers. A field that a release lacks is in none of its lists.
kinds! {
    Location "DILocation" {
        fields [
            Line: LINE.always(), Column: COLUMN, Scope: NODE.required().always(), InlinedAt: MD, IsImplicitCode: BOOL,
            AtomGroup: U64, AtomRank: U8,
        ]
        operands [Scope, InlinedAt]
        record 7 0 [Line, Column, Scope, InlinedAt, IsImplicitCode, AtomGroup, AtomRank]
    }
    Expression "DIExpression" {
        fields []
        operands []
        record 29 6 []
    }
    GlobalVariableExpression "DIGlobalVariableExpression" {
        fields [Var: MD.required(), Expr: MD.required()]
        operands [Var, Expr]
        record 37 0 [Var, Expr]
    }
    Generic "GenericDINode" {
        fields [Tag: TAG.required().always(), Header: STRING, Operands: LIST]
        operands [Header]
        record 12 0 [Tag, Unused, Header]
    }
    Subrange "DISubrange" {
        fields [Count: COUNT, LowerBound: BOUND, UpperBound: BOUND, Stride: BOUND]
        operands [Count, LowerBound, UpperBound, Stride]
        record 13 4 [Count, LowerBound, UpperBound, Stride]
    }
    GenericSubrange "DIGenericSubrange" {
        fields [
            Count: EXPRESSION_BOUND, LowerBound: EXPRESSION_BOUND, UpperBound: EXPRESSION_BOUND,
            Stride: EXPRESSION_BOUND,
        ]
        operands [Count, LowerBound, UpperBound, Stride]
        record 45 0 [Count, LowerBound, UpperBound, Stride]
    }
    Enumerator "DIEnumerator" {
        fields [Name: STRING.required().always(), Value: WIDE.required().always(), IsUnsigned: BOOL]
        operands [Name]
        record 14 4 []
    }
    BasicType "DIBasicType" {
        fields [
            Tag: TAG.default(0x24), Name: STRING, Scope: MD.since(Llvm23), File: MD.since(Llvm23),
            Line: LINE.since(Llvm23), Size: SIZE, Align: U32, DataSize: U32, Encoding: ENCODING,
            NumExtraInhabitants: U32, Flags: FLAGS,
        ]
        operands [File, Scope, Name, Size]
        record 15 2 [Tag, Name, Size, Align, Encoding, Flags, NumExtraInhabitants, DataSize, File, Line, Scope]
    }
    FixedPointType "DIFixedPointType" {
        fields [
            Tag: TAG.default(0x24), Name: STRING, Scope: MD.since(Llvm23), File: MD.since(Llvm23),
            Line: LINE.since(Llvm23), Size: SIZE, Align: U32, Encoding: ENCODING, Flags: FLAGS,
            Kind: FIXED_POINT.always(), Factor: I32.when(has_factor), Numerator: WIDE.when(is_rational),
            Denominator: WIDE.when(is_rational),
        ]
        operands [File, Scope, Name, Size]
        record 49 2 [Tag, Name, Size, Align, Encoding, Flags, Kind, Factor] then [File, Line, Scope]
    }
    StringType "DIStringType" {
        fields [
            Tag: TAG.default(0x12), Name: STRING, StringLength: MD, StringLengthExpression: MD,
            StringLocationExpression: MD, Size: SIZE, Align: U32, Encoding: ENCODING,
        ]
        operands [Name, Size, StringLength, StringLengthExpression, StringLocationExpression]
        record 41 2 [Tag, Name, StringLength, StringLengthExpression, StringLocationExpression, Size, Align, Encoding]
    }
    SubrangeType "DISubrangeType" {
        fields [
            Name: STRING, Scope: MD, File: MD, Line: LINE, Size: SIZE, Align: U32, Flags: FLAGS,
            BaseType: MD.always(), LowerBound: TYPED_BOUND, UpperBound: TYPED_BOUND, Stride: TYPED_BOUND,
            Bias: TYPED_BOUND,
        ]
        operands [File, Scope, Name, Size, BaseType, LowerBound, UpperBound, Stride, Bias]
        record 48 2 [Name, File, Line, Scope, Size, Align, Flags, BaseType, LowerBound, UpperBound, Stride, Bias]
    }
    DerivedType "DIDerivedType" {
        fields [
            Tag: TAG.required().always(), Name: STRING, Scope: MD, File: MD, Line: LINE,
            BaseType: MD.required().always(), Size: SIZE, Align: U32, Offset: SIZE, Flags: FLAGS, ExtraData: MD,
            DwarfAddressSpace: U32.default(NO_ADDRESS_SPACE), Annotations: MD, PtrAuthKey: U3,
            PtrAuthIsAddressDiscriminated: BOOL.when(is_signed_pointer), PtrAuthExtraDiscriminator: U16,
            PtrAuthIsaPointer: BOOL.when(is_signed_pointer),
            PtrAuthAuthenticatesNullValues: BOOL.when(is_signed_pointer),
        ]
        operands [File, Scope, Name, Size, Offset, BaseType, ExtraData, Annotations]
        record 17 2 [
            Tag, Name, File, Line, Scope, BaseType, Size, Align, Offset, Flags, ExtraData, DwarfAddressSpace,
            Annotations, PtrAuthKey,
        ]
    }
    CompositeType "DICompositeType" {
        fields [
            Tag: TAG.required().always(), Name: STRING, Scope: MD, File: MD, Line: LINE, BaseType: MD, Size: SIZE,
            Align: U32, Offset: SIZE, NumExtraInhabitants: U32, Flags: FLAGS, Elements: MD, RuntimeLang: LANGUAGE,
            VtableHolder: MD, TemplateParams: MD, Identifier: STRING, Discriminator: MD, DataLocation: MD,
            Associated: MD, Allocated: MD, Rank: BOUND, Annotations: MD, Specification: MD,
            EnumKind: ENUM_KIND.default(0xffff_ffff), BitStride: MD,
        ]
        operands [
            File, Scope, Name, Size, Offset, BaseType, Elements, VtableHolder, TemplateParams, Identifier,
            Discriminator, DataLocation, Associated, Allocated, Rank, Annotations, Specification, BitStride,
        ]
        record 18 6 [
            Tag, Name, File, Line, Scope, BaseType, Size, Align, Offset, Flags, Elements, RuntimeLang, VtableHolder,
            TemplateParams, Identifier, Discriminator, DataLocation, Associated, Allocated, Rank, Annotations,
            NumExtraInhabitants, Specification, EnumKind, BitStride,
        ]
    }
    SubroutineType "DISubroutineType" {
        fields [Flags: FLAGS, Cc: CONVENTION, Types: MD.required().always()]
        operands [Types]
        record 19 2 [Flags, Types, Cc]
    }
    File "DIFile" {
        fields [
            Filename: STRING.required().always(), Directory: STRING.required().always(), ChecksumKind: CHECKSUM,
            Checksum: STRING.when(has_checksum), Source: SOURCE,
        ]
        operands [Filename, Directory, Checksum, Source]
        record 16 0 [Filename, Directory, ChecksumKind, Checksum, Source]
    }
    CompileUnit "DICompileUnit" {
        fields [
            Language: LANGUAGE.when(has_plain_language), SourceLanguageName: LANGUAGE_NAME.default(NO_LANGUAGE_NAME),
            SourceLanguageVersion: U32, File: NODE.required().always(), Producer: STRING, IsOptimized: BOOL.always(),
            Flags: STRING, RuntimeVersion: U32.always(), SplitDebugFilename: STRING, EmissionKind: EMISSION.always(),
            Enums: MD, RetainedTypes: MD, Globals: MD, Imports: MD, Macros: MD, DwoId: U64,
            SplitDebugInlining: BOOL.default(1), DebugInfoForProfiling: BOOL, NameTableKind: NAME_TABLE,
            RangesBaseAddress: BOOL, Sysroot: STRING, Sdk: STRING, LanguageDialect: LANGUAGE_DIALECT.since(Llvm23),
        ]
        operands [
            File, Producer, Flags, SplitDebugFilename, Enums, RetainedTypes, Globals, Imports, Macros, Sysroot, Sdk,
        ]
        record 20 0 [
            Language, File, Producer, IsOptimized, Flags, RuntimeVersion, SplitDebugFilename, EmissionKind, Enums,
            RetainedTypes, Unused, Globals, Imports, DwoId, Macros, SplitDebugInlining, DebugInfoForProfiling,
            NameTableKind, RangesBaseAddress, Sysroot, Sdk, SourceLanguageVersion, LanguageDialect,
        ]
    }
    Subprogram "DISubprogram" {
        fields [
            Name: STRING, LinkageName: STRING, Scope: MD.always(), File: MD, Line: LINE, Type: MD.until(Llvm23),
            Type: MD.required().since(Llvm23), ScopeLine: LINE,
            ContainingType: MD, VirtualIndex: U32.when(is_virtual), ThisAdjustment: I32, Flags: FLAGS,
            SpFlags: SUBPROGRAM_FLAGS.always(), Unit: MD, TemplateParams: MD, Declaration: MD, RetainedNodes: MD,
            ThrownTypes: MD, Annotations: MD, TargetFuncName: STRING, KeyInstructions: BOOL, IsLocal: BOOL.obsolete(),
            IsDefinition: BOOL.default(1).obsolete(), IsOptimized: BOOL.obsolete(), Virtuality: VIRTUALITY.obsolete(),
        ]
        operands [
            File, Scope, Name, LinkageName, Type, Unit, Declaration, RetainedNodes, ContainingType, TemplateParams,
            ThrownTypes, Annotations, TargetFuncName,
        ]
        record 21 6 [
            Scope, Name, LinkageName, File, Line, Type, ScopeLine, ContainingType, SpFlags, VirtualIndex, Flags, Unit,
            TemplateParams, Declaration, RetainedNodes, ThisAdjustment, ThrownTypes, Annotations, TargetFuncName,
            KeyInstructions,
        ]
    }
    LexicalBlock "DILexicalBlock" {
        fields [Scope: NODE.required().always(), File: MD, Line: LINE, Column: COLUMN]
        operands [File, Scope]
        record 22 0 [Scope, File, Line, Column]
    }
    LexicalBlockFile "DILexicalBlockFile" {
        fields [Scope: NODE.required().always(), File: MD, Discriminator: U32.required().always()]
        operands [File, Scope]
        record 23 0 [Scope, File, Discriminator]
    }
    Namespace "DINamespace" {
        fields [Name: STRING, Scope: MD.required().always(), ExportSymbols: BOOL]
        operands [Scope, Name]
        record 24 0 [Scope, Name]
    }
    CommonBlock "DICommonBlock" {
        fields [Scope: MD.required().always(), Declaration: MD.always(), Name: STRING, File: MD, Line: LINE]
        operands [Scope, Declaration, Name, File]
        record 44 0 [Scope, Declaration, Name, File, Line]
    }
    Module "DIModule" {
        fields [
            Scope: MD.required().always(), Name: STRING.required(), ConfigMacros: STRING, IncludePath: STRING,
            Apinotes: STRING, File: MD, Line: LINE, IsDecl: BOOL,
        ]
        operands [File, Scope, Name, ConfigMacros, IncludePath, Apinotes]
        record 32 0 [File, Scope, Name, ConfigMacros, IncludePath, Apinotes, Line, IsDecl]
    }
    TemplateTypeParameter "DITemplateTypeParameter" {
        fields [Name: STRING, Type: MD.required().always(), Defaulted: BOOL]
        operands [Name, Type]
        record 25 0 [Name, Type, Defaulted]
    }
    TemplateValueParameter "DITemplateValueParameter" {
        fields [Tag: TAG.default(0x30), Name: STRING, Type: MD, Defaulted: BOOL, Value: MD.required().always()]
        operands [Name, Type, Value]
        record 26 0 [Tag, Name, Type, Defaulted, Value]
    }
    GlobalVariable "DIGlobalVariable" {
        fields [
            Name: NAME, LinkageName: STRING, Scope: MD.always(), File: MD, Line: LINE, Type: MD,
            IsLocal: BOOL.always(), IsDefinition: BOOL.default(1).always(), Declaration: MD, TemplateParams: MD,
            Align: U32, Annotations: MD,
        ]
        operands [Scope, Name, File, Type, LinkageName, Declaration, TemplateParams, Annotations]
        record 27 4 [
            Scope, Name, LinkageName, File, Line, Type, IsLocal, IsDefinition, Declaration, TemplateParams, Align,
            Annotations,
        ]
    }
    LocalVariable "DILocalVariable" {
        fields [
            Name: STRING, Arg: U16, Scope: NODE.required().always(), File: MD, Line: LINE, Type: MD, Flags: FLAGS,
            Align: U32, Annotations: MD,
        ]
        operands [Scope, Name, File, Type, Annotations]
        record 28 2 [Scope, Name, File, Line, Type, Arg, Flags, Align, Annotations]
    }
    Label "DILabel" {
        fields [
            Scope: NODE.required().always(), Name: STRING.required(), File: MD.required(), Line: LINE.required(),
            Column: COLUMN, IsArtificial: BOOL, CoroSuspendIdx: U64.default(u64::MAX),
        ]
        operands [Scope, Name, File]
        record 40 0 [Scope, Name, File, Line, Column, CoroSuspendIdx]
    }
    ObjCProperty "DIObjCProperty" {
        fields [Name: STRING, File: MD, Line: LINE, Setter: STRING, Getter: STRING, Attributes: U32, Type: MD]
        operands [Name, File, Getter, Setter, Type]
        record 30 0 [Name, File, Line, Setter, Getter, Attributes, Type]
    }
    ImportedEntity "DIImportedEntity" {
        fields [
            Tag: TAG.required().always(), Name: STRING, Scope: MD.required().always(), Entity: MD, File: MD,
            Line: LINE, Elements: MD,
        ]
        operands [Scope, Entity, Name, File, Elements]
        record 31 0 [Tag, Scope, Entity, Line, Name, File, Elements]
    }
    AssignId "DIAssignID" {
        fields []
        operands []
        record 47 0 []
    }
    Macro "DIMacro" {
        fields [Type: MACINFO.required().always(), Line: LINE, Name: STRING.required(), Value: STRING]
        operands [Name, Value]
        record 33 0 [Type, Line, Name, Value]
    }
    MacroFile "DIMacroFile" {
        fields [Type: MACINFO.default(3).when(never), Line: LINE, File: MD.required().always(), Nodes: MD]
        operands [File, Nodes]
        record 34 0 [Type, Line, File, Nodes]
    }
}

old_rows! {
    Subrange {
        fields [Count: I64.required().always(), LowerBound: I64]
        operands []
    }
    Enumerator {
        fields [Name: STRING.required().always(), Value: I64.required().always()]
        operands [Name]
    }
    BasicType {
        fields [Tag: TAG.default(0x24), Name: STRING, Size: U64, Align: U64, Encoding: ENCODING]
        operands [Name]
    }
    DerivedType {
        fields [
            Tag: TAG.required().always(), Name: STRING, Scope: MD, File: MD, Line: LINE,
            BaseType: MD.required().always(), Size: U64, Align: U64, Offset: U64, Flags: OLD_FLAGS, ExtraData: MD,
        ]
        operands [File, Scope, Name, BaseType, ExtraData]
    }
    CompositeType {
        fields [
            Tag: TAG.required().always(), Name: STRING, Scope: MD, File: MD, Line: LINE, BaseType: MD, Size: U64,
            Align: U64, Offset: U64, Flags: OLD_FLAGS, Elements: MD, RuntimeLang: LANGUAGE, VtableHolder: MD,
            TemplateParams: MD, Identifier: STRING,
        ]
        operands [File, Scope, Name, BaseType, Elements, VtableHolder, TemplateParams, Identifier]
    }
    Subprogram {
        fields [
            Name: STRING, LinkageName: STRING, Scope: MD.always(), File: MD, Line: LINE, Type: MD,
            IsLocal: BOOL.always(), IsDefinition: BOOL.default(1).always(), ScopeLine: LINE, ContainingType: MD,
            Virtuality: VIRTUALITY, VirtualIndex: U32, ThisAdjustment: I32, Flags: OLD_FLAGS,
            IsOptimized: BOOL.always(), Unit: MD, TemplateParams: MD, Declaration: MD, Variables: MD,
        ]
        operands [File, Scope, Name, LinkageName, Type, ContainingType, Unit, TemplateParams, Declaration, Variables]
    }
    Namespace {
        fields [Name: STRING, Scope: MD.required().always(), File: MD, Line: LINE]
        operands [File, Scope, Name]
    }
    Module {
        fields [
            Scope: MD.required().always(), Name: STRING.required(), ConfigMacros: STRING, IncludePath: STRING,
            Isysroot: STRING,
        ]
        operands [Scope, Name, ConfigMacros, IncludePath, Isysroot]
    }
    GlobalVariable {
        fields [
            Name: NAME.required(), LinkageName: STRING, Scope: MD.always(), File: MD, Line: LINE, Type: MD,
            IsLocal: BOOL.always(), IsDefinition: BOOL.default(1).always(), Variable: MD, Declaration: MD,
        ]
        operands [Scope, Name, File, Type, LinkageName, Variable, Declaration]
    }
}
