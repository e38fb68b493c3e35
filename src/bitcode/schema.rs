//! The blocks and records of IR bitcode: their codes, their names, and what their operands mean.
//!
//! Each block becomes a module of constants for the writer and the reader. Debug-info records are not here: their
//! layouts are in the table of `ir::debug_info`.

use Operand::*;
use std::borrow::Cow;

/// The meaning of one operand or of a run of them. A record may stop before its layout does.
#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Number(&'static str),
    /// With its sign in the lowest bit.
    Signed(&'static str),
    Flag(&'static str),
    Coded(&'static str, Code),
    /// The base-2 logarithm plus one, or 0 for none.
    Align,
    Type(&'static str),
    /// A value ID.
    Absolute(&'static str),
    /// A value ID plus one, or 0 for none.
    Optional(&'static str),
    /// The distance back from the next value ID.
    Relative(&'static str),
    /// The same, followed by its type if it is a forward reference.
    Typed(&'static str),
    /// The same distance, [`Signed`].
    Incoming,
    Block(&'static str),
    /// A metadata ID.
    Node(&'static str),
    /// A metadata ID plus one, or 0 for null.
    Nullable(&'static str),
    /// An entry of a list that records of their own have built.
    Listed(&'static str, List),
    /// An offset and a size in the string table.
    Symbol(&'static str),
    /// All remaining operands, as characters.
    Text(&'static str),
    /// A length and that many characters.
    CountedText(&'static str),
    /// A group that repeats while it fits.
    Repeat(&'static [Operand]),
    /// The same, but for the last operand.
    RepeatButLast(&'static Operand),
    /// A count, and that many groups.
    Counted(&'static str, &'static [Operand]),
    /// A bit width and two bounds.
    Range,
    /// One attribute of a group.
    Attribute,
    /// Fast-math flags, if the calling-convention word announced them.
    CallFlags,
    /// A function type, a callee and its arguments.
    Call,
    /// A [`Typed`] value, or a marker and metadata.
    BundleInput,
    /// An instruction's position, if the number of operands is odd.
    Owner,
}

/// A family of codes or packed flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    BlockId,
    Slot,
    Linkage,
    Visibility,
    DllStorage,
    ThreadLocal,
    UnnamedAddr,
    Selection,
    Model,
    Sanitizer,
    VariableWord,
    Convention,
    CallWord,
    InvokeWord,
    AllocaWord,
    AsmWord,
    Float,
    Unary,
    Binary,
    Cast,
    Predicate,
    Rmw,
    Ordering,
    Clause,
    /// Flags whose meaning the opcode or predicate before them decides.
    Flags,
    GepFlags,
    FastMath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum List {
    AttributeGroups,
    AttributeLists,
    Sections,
    Collectors,
    Comdats,
    MetadataKinds,
    BundleTags,
    SyncScopes,
}

impl List {
    /// Where it is 1, the ID 0 stands for none.
    pub fn first_id(self) -> u64 {
        u64::from(!matches!(self, List::MetadataKinds | List::BundleTags | List::SyncScopes))
    }
}

pub struct RecordSchema {
    pub code: u32,
    pub name: &'static str,
    pub operands: &'static [Operand],
}

struct BlockSchema {
    id: u32,
    name: &'static str,
    records: &'static [RecordSchema],
}

macro_rules! blocks {
    ($($module:ident $name:literal = $id:literal { $($record:ident = $code:literal [$($operand:expr),*];)* })*) => {
        $(pub mod $module {
            pub const ID: u32 = $id;
            $(pub const $record: u32 = $code;)*
        })*

        static BLOCKS: &[BlockSchema] = &[$(BlockSchema {
            id: $module::ID,
            name: $name,
            records: &[$(RecordSchema { code: $module::$record, name: stringify!($record), operands: &[$($operand),*] }),*],
        }),*];
    };
}

const NAME: Operand = Symbol("name");
const PARTITION: Operand = Symbol("partition");
const LINKAGE: Operand = Coded("linkage", Code::Linkage);
const VISIBILITY: Operand = Coded("visibility", Code::Visibility);
const DLL: Operand = Coded("DLL storage", Code::DllStorage);
const THREAD_LOCAL: Operand = Coded("thread-local", Code::ThreadLocal);
const UNNAMED: Operand = Coded("address", Code::UnnamedAddr);
const DSO_LOCAL: Operand = Flag("dso_local");
const SPACE: Operand = Number("address space");
const SECTION: Operand = Listed("section", List::Sections);
const COMDAT: Operand = Listed("comdat", List::Comdats);
const ATTRIBUTES: Operand = Listed("attributes", List::AttributeLists);
const VOLATILE: Operand = Flag("volatile");
const ORDERING: Operand = Coded("ordering", Code::Ordering);
const SCOPE: Operand = Listed("scope", List::SyncScopes);
const FLAGS: Operand = Coded("flags", Code::Flags);
const FAST_MATH: Operand = Coded("flags", Code::FastMath);
const GEP_FLAGS: Operand = Coded("flags", Code::GepFlags);
const POINTER: Operand = Typed("pointer");
const INDICES: Operand = Repeat(&[Number("index")]);
const CONSTANT_OPERANDS: Operand = Repeat(&[Type("type"), Absolute("operand")]);
const ATTACHMENTS: Operand = Repeat(&[Listed("kind", List::MetadataKinds), Node("node")]);
const ASM_FLAGS: Operand = Coded("flags", Code::AsmWord);
const ASM_TEXT: Operand = CountedText("assembly");
const CONSTRAINTS: Operand = CountedText("constraints");
const LOCATION: Operand = Node("location");
const VARIABLE: Operand = Node("variable");
const EXPRESSION: Operand = Node("expression");

blocks! {
    block_info "BLOCKINFO_BLOCK" = 0 {
        SETBID = 1 [Coded("block", Code::BlockId)];
        BLOCKNAME = 2 [Text("name")];
        SETRECORDNAME = 3 [Number("code"), Text("name")];
    }
    module "MODULE_BLOCK" = 8 {
        VERSION = 1 [Number("version")];
        TRIPLE = 2 [Text("triple")];
        DATALAYOUT = 3 [Text("layout")];
        ASM = 4 [Text("assembly")];
        SECTIONNAME = 5 [Text("name")];
        DEPLIB = 6 [Text("name")];
        GLOBALVAR = 7 [
            NAME, Type("type"), Coded("kind", Code::VariableWord), Optional("initializer"), LINKAGE, Align, SECTION,
            VISIBILITY, THREAD_LOCAL, UNNAMED, Flag("externally initialized"), DLL, COMDAT, ATTRIBUTES, DSO_LOCAL,
            PARTITION, Coded("sanitizer", Code::Sanitizer), Coded("code model", Code::Model)
        ];
        FUNCTION = 8 [
            NAME, Type("type"), Coded("convention", Code::Convention), Flag("declaration"), LINKAGE, ATTRIBUTES, Align,
            SECTION, VISIBILITY, Listed("gc", List::Collectors), UNNAMED, Optional("prologue"), DLL, COMDAT,
            Optional("prefix"), Optional("personality"), DSO_LOCAL, SPACE, PARTITION, Align
        ];
        ALIAS_OLD = 9 [NAME, Type("type"), Absolute("aliasee"), LINKAGE, VISIBILITY];
        GCNAME = 11 [Text("name")];
        COMDAT = 12 [NAME, Coded("selection", Code::Selection), CountedText("name")];
        VSTOFFSET = 13 [Number("word offset")];
        ALIAS = 14 [
            NAME, Type("type"), SPACE, Absolute("aliasee"), LINKAGE, VISIBILITY, DLL, THREAD_LOCAL, UNNAMED, DSO_LOCAL,
            PARTITION
        ];
        SOURCE_FILENAME = 16 [Text("name")];
        HASH = 17 [Repeat(&[Number("SHA-1 word")])];
        IFUNC = 18 [NAME, Type("type"), SPACE, Absolute("resolver"), LINKAGE, VISIBILITY, DSO_LOCAL, PARTITION];
        ASM_PROPERTY = 19 [Text("name and value")];
        GUIDLIST = 20 [Repeat(&[Number("high half"), Number("low half")])];
    }
    attribute_lists "PARAMATTR_BLOCK" = 9 {
        ENTRY_OLD = 1 [Repeat(&[Coded("place", Code::Slot), Number("mask")])];
        ENTRY = 2 [Repeat(&[Listed("group", List::AttributeGroups)])];
    }
    attribute_groups "PARAMATTR_GROUP_BLOCK" = 10 {
        ENTRY = 3 [Number("group"), Coded("place", Code::Slot), Repeat(&[Attribute])];
    }
    constants "CONSTANTS_BLOCK" = 11 {
        SETTYPE = 1 [Type("type")];
        NULL = 2 [];
        UNDEF = 3 [];
        INTEGER = 4 [Signed("value")];
        WIDE_INTEGER = 5 [Repeat(&[Signed("word")])];
        FLOAT = 6 [Repeat(&[Coded("bits", Code::Float)])];
        AGGREGATE = 7 [Repeat(&[Absolute("element")])];
        STRING = 8 [Text("bytes")];
        CSTRING = 9 [Text("bytes")];
        CE_BINOP = 10 [Coded("opcode", Code::Binary), Absolute("left"), Absolute("right"), FLAGS];
        CE_CAST = 11 [Coded("opcode", Code::Cast), Type("from"), Absolute("operand")];
        CE_GEP_OLD = 12 [Type("source type"), CONSTANT_OPERANDS];
        CE_SELECT = 13 [Absolute("condition"), Absolute("if true"), Absolute("if false")];
        CE_EXTRACTELT = 14 [Type("type"), Absolute("vector"), Type("type"), Absolute("index")];
        CE_INSERTELT = 15 [Absolute("vector"), Absolute("element"), Type("type"), Absolute("index")];
        CE_SHUFFLEVEC = 16 [Absolute("left"), Absolute("right"), Absolute("mask")];
        CE_CMP = 17 [Type("type"), Absolute("left"), Absolute("right"), Coded("predicate", Code::Predicate)];
        INLINEASM_OLD = 18 [ASM_FLAGS, ASM_TEXT, CONSTRAINTS];
        CE_SHUFVEC_EX = 19 [Type("type"), Absolute("left"), Absolute("right"), Absolute("mask")];
        CE_INBOUNDS_GEP = 20 [Type("source type"), CONSTANT_OPERANDS];
        BLOCKADDRESS = 21 [Type("type"), Absolute("function"), Number("block")];
        DATA = 22 [Repeat(&[Number("element")])];
        INLINEASM_OLD2 = 23 [ASM_FLAGS, ASM_TEXT, CONSTRAINTS];
        CE_GEP_WITH_INRANGE_INDEX_OLD = 24 [Type("source type"), Number("flags and index"), CONSTANT_OPERANDS];
        CE_UNOP = 25 [Coded("opcode", Code::Unary), Absolute("operand")];
        POISON = 26 [];
        DSO_LOCAL_EQUIVALENT = 27 [Type("type"), Absolute("global")];
        INLINEASM_OLD3 = 28 [ASM_FLAGS, ASM_TEXT, CONSTRAINTS];
        NO_CFI = 29 [Type("type"), Absolute("global")];
        INLINEASM = 30 [Type("type"), ASM_FLAGS, ASM_TEXT, CONSTRAINTS];
        CE_GEP_WITH_INRANGE = 31 [Type("source type"), GEP_FLAGS, Range, CONSTANT_OPERANDS];
        CE_GEP = 32 [Type("source type"), GEP_FLAGS, CONSTANT_OPERANDS];
        PTRAUTH = 33 [Absolute("pointer"), Absolute("key"), Absolute("discriminator"), Absolute("address")];
        PTRAUTH2 = 34 [
            Absolute("pointer"), Absolute("key"), Absolute("discriminator"), Absolute("address"),
            Absolute("deactivation symbol")
        ];
        BYTE = 35 [Signed("value")];
        WIDE_BYTE = 36 [Repeat(&[Signed("word")])];
    }
    function "FUNCTION_BLOCK" = 12 {
        DECLAREBLOCKS = 1 [Number("blocks")];
        INST_BINOP = 2 [Typed("left"), Relative("right"), Coded("opcode", Code::Binary), FLAGS];
        INST_CAST = 3 [Typed("operand"), Type("to"), Coded("opcode", Code::Cast), FLAGS];
        INST_GEP_OLD = 4 [POINTER, Repeat(&[Typed("index")])];
        INST_SELECT = 5 [Typed("if true"), Relative("if false"), Relative("condition")];
        INST_EXTRACTELT = 6 [Typed("vector"), Typed("index")];
        INST_INSERTELT = 7 [Typed("vector"), Relative("element"), Typed("index")];
        INST_SHUFFLEVEC = 8 [Typed("left"), Relative("right"), Typed("mask")];
        INST_CMP = 9 [Typed("left"), Relative("right"), Coded("predicate", Code::Predicate)];
        INST_RET = 10 [Typed("value")];
        INST_BR = 11 [Block("target"), Block("if false"), Relative("condition")];
        INST_SWITCH = 12 [
            Type("type"), Relative("condition"), Block("default"), Repeat(&[Absolute("case"), Block("target")])
        ];
        INST_INVOKE = 13 [ATTRIBUTES, Coded("convention", Code::InvokeWord), Block("normal"), Block("unwind"), Call];
        INST_UNREACHABLE = 15 [];
        INST_PHI = 16 [Type("type"), Repeat(&[Incoming, Block("from")]), FAST_MATH];
        INST_ALLOCA = 19 [Type("type"), Type("count's type"), Absolute("count"), Coded("flags", Code::AllocaWord), SPACE];
        INST_LOAD = 20 [POINTER, Type("type"), Align, VOLATILE];
        INST_VAARG = 23 [Type("list's type"), Relative("list"), Type("type")];
        INST_STORE_OLD = 24 [POINTER, Relative("value"), Align, VOLATILE];
        INST_EXTRACTVAL = 26 [Typed("aggregate"), INDICES];
        INST_INSERTVAL = 27 [Typed("aggregate"), Typed("element"), INDICES];
        INST_CMP2 = 28 [Typed("left"), Relative("right"), Coded("predicate", Code::Predicate), FLAGS];
        INST_VSELECT = 29 [Typed("if true"), Relative("if false"), Typed("condition"), FAST_MATH];
        INST_INBOUNDS_GEP_OLD = 30 [POINTER, Repeat(&[Typed("index")])];
        INST_INDIRECTBR = 31 [Type("type"), Relative("address"), Repeat(&[Block("target")])];
        DEBUG_LOC_AGAIN = 33 [];
        INST_CALL = 34 [ATTRIBUTES, Coded("convention", Code::CallWord), CallFlags, Call];
        DEBUG_LOC = 35 [
            Number("line"), Number("column"), Nullable("scope"), Nullable("inlinedAt"), Flag("isImplicitCode"),
            Number("atomGroup"), Number("atomRank")
        ];
        INST_FENCE = 36 [ORDERING, SCOPE];
        INST_CMPXCHG_OLD = 37 [
            POINTER, Relative("expected"), Relative("new"), VOLATILE, ORDERING, SCOPE,
            Coded("on failure", Code::Ordering), Flag("weak")
        ];
        INST_ATOMICRMW_OLD = 38 [POINTER, Relative("value"), Coded("operation", Code::Rmw), VOLATILE, ORDERING, SCOPE, Align];
        INST_RESUME = 39 [Typed("value")];
        INST_LANDINGPAD_OLD = 40 [
            Type("type"), Typed("personality"), Flag("cleanup"),
            Counted("clauses", &[Coded("clause", Code::Clause), Typed("value")])
        ];
        INST_LOADATOMIC = 41 [POINTER, Type("type"), Align, VOLATILE, ORDERING, SCOPE];
        INST_STOREATOMIC_OLD = 42 [POINTER, Relative("value"), Align, VOLATILE, ORDERING, SCOPE];
        INST_GEP = 43 [GEP_FLAGS, Type("source type"), POINTER, Repeat(&[Typed("index")])];
        INST_STORE = 44 [POINTER, Typed("value"), Align, VOLATILE];
        INST_STOREATOMIC = 45 [POINTER, Typed("value"), Align, VOLATILE, ORDERING, SCOPE];
        INST_CMPXCHG = 46 [
            POINTER, Typed("expected"), Relative("new"), VOLATILE, ORDERING, SCOPE,
            Coded("on failure", Code::Ordering), Flag("weak"), Align
        ];
        INST_LANDINGPAD = 47 [
            Type("type"), Flag("cleanup"), Counted("clauses", &[Coded("clause", Code::Clause), Typed("value")])
        ];
        INST_CLEANUPRET = 48 [Relative("pad"), Block("unwind")];
        INST_CATCHRET = 49 [Relative("pad"), Block("target")];
        INST_CATCHPAD = 50 [Relative("parent"), Counted("arguments", &[Typed("argument")])];
        INST_CLEANUPPAD = 51 [Relative("parent"), Counted("arguments", &[Typed("argument")])];
        INST_CATCHSWITCH = 52 [Relative("parent"), Counted("handlers", &[Block("handler")]), Block("unwind")];
        OPERAND_BUNDLE = 55 [Listed("tag", List::BundleTags), Repeat(&[BundleInput])];
        INST_UNOP = 56 [Typed("operand"), Coded("opcode", Code::Unary), FAST_MATH];
        INST_CALLBR = 57 [
            ATTRIBUTES, Coded("convention", Code::CallWord), Block("default"), Counted("targets", &[Block("target")]),
            Call
        ];
        INST_FREEZE = 58 [Typed("operand")];
        INST_ATOMICRMW = 59 [POINTER, Typed("value"), Coded("operation", Code::Rmw), VOLATILE, ORDERING, SCOPE, Align];
        BLOCKADDR_USERS = 60 [Repeat(&[Absolute("function")])];
        DEBUG_RECORD_VALUE = 61 [LOCATION, VARIABLE, EXPRESSION, Node("value")];
        DEBUG_RECORD_DECLARE = 62 [LOCATION, VARIABLE, EXPRESSION, Node("address")];
        DEBUG_RECORD_ASSIGN = 63 [
            LOCATION, VARIABLE, EXPRESSION, Node("value"), Node("assignment"), Node("address expression"),
            Node("address")
        ];
        DEBUG_RECORD_VALUE_SIMPLE = 64 [LOCATION, VARIABLE, EXPRESSION, Typed("value")];
        DEBUG_RECORD_LABEL = 65 [LOCATION, Node("label")];
        DEBUG_RECORD_DECLARE_VALUE = 66 [LOCATION, VARIABLE, EXPRESSION, Node("value")];
    }
    identification "IDENTIFICATION_BLOCK" = 13 {
        STRING = 1 [Text("producer")];
        EPOCH = 2 [Number("epoch")];
    }
    symbols "VALUE_SYMTAB_BLOCK" = 14 {
        ENTRY = 1 [Absolute("value"), Text("name")];
        BBENTRY = 2 [Block("block"), Text("name")];
        FNENTRY = 3 [Absolute("function"), Number("word offset"), Text("name")];
        COMBINED_ENTRY = 5 [Number("value"), Number("GUID")];
    }
    metadata "METADATA_BLOCK" = 15 {
        STRING_OLD = 1 [Text("string")];
        VALUE = 2 [Type("type"), Absolute("value")];
        NODE = 3 [Repeat(&[Nullable("operand")])];
        NAME = 4 [Text("name")];
        DISTINCT_NODE = 5 [Repeat(&[Nullable("operand")])];
        KIND = 6 [Number("kind"), Text("name")];
        OLD_NODE = 8 [Repeat(&[Type("type"), Number("value")])];
        OLD_FN_NODE = 9 [Repeat(&[Type("type"), Number("value")])];
        NAMED_NODE = 10 [Repeat(&[Node("operand")])];
        STRINGS = 35 [Number("strings"), Number("bytes of lengths")];
        GLOBAL_DECL_ATTACHMENT = 36 [Absolute("global"), ATTACHMENTS];
        INDEX_OFFSET = 38 [Number("low half"), Number("high half")];
        INDEX = 39 [Repeat(&[Number("bits from the last")])];
        ARG_LIST = 46 [Repeat(&[Node("argument")])];
    }
    attachments "METADATA_ATTACHMENT_BLOCK" = 16 {
        ATTACHMENT = 11 [Owner, ATTACHMENTS];
    }
    types "TYPE_BLOCK" = 17 {
        NUMENTRY = 1 [Number("types")];
        VOID = 2 [];
        FLOAT = 3 [];
        DOUBLE = 4 [];
        LABEL = 5 [];
        OPAQUE = 6 [Flag("packed")];
        INTEGER = 7 [Number("width")];
        POINTER = 8 [Type("pointee"), SPACE];
        FUNCTION_OLD = 9 [Flag("variadic"), Number("unused"), Type("result"), Repeat(&[Type("parameter")])];
        HALF = 10 [];
        ARRAY = 11 [Number("length"), Type("element")];
        VECTOR = 12 [Number("length"), Type("element"), Flag("scalable")];
        X86_FP80 = 13 [];
        FP128 = 14 [];
        PPC_FP128 = 15 [];
        METADATA = 16 [];
        X86_MMX = 17 [];
        STRUCT_ANON = 18 [Flag("packed"), Repeat(&[Type("field")])];
        STRUCT_NAME = 19 [Text("name")];
        STRUCT_NAMED = 20 [Flag("packed"), Repeat(&[Type("field")])];
        FUNCTION = 21 [Flag("variadic"), Type("result"), Repeat(&[Type("parameter")])];
        TOKEN = 22 [];
        BFLOAT = 23 [];
        X86_AMX = 24 [];
        OPAQUE_POINTER = 25 [SPACE];
        TARGET_TYPE = 26 [Counted("types", &[Type("parameter")]), Repeat(&[Number("parameter")])];
        BYTE = 27 [Number("width")];
    }
    use_lists "USELIST_BLOCK" = 18 {
        DEFAULT = 1 [RepeatButLast(&Number("index")), Absolute("value")];
        BB = 2 [RepeatButLast(&Number("index")), Block("block")];
    }
    module_paths "MODULE_STRTAB_BLOCK" = 19 {
        ENTRY = 1 [Number("module"), Text("path")];
        HASH = 2 [Repeat(&[Number("SHA-1 word")])];
    }
    // Their layouts depend on the summary's version, and are in `decode::summary`.
    summary "GLOBALVAL_SUMMARY_BLOCK" = 20 {
        PERMODULE = 1 [];
        PERMODULE_PROFILE = 2 [];
        PERMODULE_GLOBALVAR_INIT_REFS = 3 [];
        COMBINED = 4 [];
        COMBINED_PROFILE = 5 [];
        COMBINED_GLOBALVAR_INIT_REFS = 6 [];
        ALIAS = 7 [];
        COMBINED_ALIAS = 8 [];
        COMBINED_ORIGINAL_NAME = 9 [];
        VERSION = 10 [];
        TYPE_TESTS = 11 [];
        TYPE_TEST_ASSUME_VCALLS = 12 [];
        TYPE_CHECKED_LOAD_VCALLS = 13 [];
        TYPE_TEST_ASSUME_CONST_VCALL = 14 [];
        TYPE_CHECKED_LOAD_CONST_VCALL = 15 [];
        VALUE_GUID = 16 [];
        CFI_FUNCTION_DEFS = 17 [];
        CFI_FUNCTION_DECLS = 18 [];
        PERMODULE_RELBF = 19 [];
        FLAGS = 20 [];
        TYPE_ID = 21 [];
        TYPE_ID_METADATA = 22 [];
        PERMODULE_VTABLE_GLOBALVAR_INIT_REFS = 23 [];
        BLOCK_COUNT = 24 [];
        PARAM_ACCESS = 25 [];
        PERMODULE_CALLSITE_INFO = 26 [];
        PERMODULE_ALLOC_INFO = 27 [];
        COMBINED_CALLSITE_INFO = 28 [];
        COMBINED_ALLOC_INFO = 29 [];
        STACK_IDS = 30 [];
        ALLOC_CONTEXT_IDS = 31 [];
        CONTEXT_RADIX_TREE_ARRAY = 32 [];
        COMBINED_ALLOC_INFO_NO_CONTEXT = 33 [];
    }
    bundle_tags "OPERAND_BUNDLE_TAGS_BLOCK" = 21 {
        OPERAND_BUNDLE_TAG = 1 [Text("tag")];
    }
    metadata_kinds "METADATA_KIND_BLOCK" = 22 {
        KIND = 6 [Number("kind"), Text("name")];
    }
    string_table "STRTAB_BLOCK" = 23 {
        BLOB = 1 [];
    }
    full_summary "FULL_LTO_GLOBALVAL_SUMMARY_BLOCK" = 24 {}
    linker_symbols "SYMTAB_BLOCK" = 25 {
        BLOB = 1 [];
    }
    sync_scopes "SYNC_SCOPE_NAMES_BLOCK" = 26 {
        SYNC_SCOPE_NAME = 1 [Text("name")];
    }
}

fn block(id: u32) -> Option<&'static BlockSchema> {
    BLOCKS.iter().find(|block| block.id == id)
}

pub fn record(block_id: u32, code: u32) -> Option<&'static RecordSchema> {
    let block_id = if block_id == full_summary::ID { summary::ID } else { block_id };
    block(block_id)?.records.iter().find(|record| record.code == code)
}

pub fn block_name(id: u32) -> Cow<'static, str> {
    block(id).map_or_else(|| format!("BLOCK_{id}").into(), |block| block.name.into())
}

pub fn record_name(block: u32, code: u32) -> Cow<'static, str> {
    let debug_info = || crate::ir::DiKind::from_code(code).filter(|_| block == metadata::ID).map(|kind| kind.name());
    let name = record(block, code).map(|record| record.name).or_else(debug_info);
    name.map_or_else(|| format!("CODE_{code}").into(), Cow::from)
}
