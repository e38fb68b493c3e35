//! The parser: recursive descent that builds the IR in one pass, in the order in which LLVM's parser does, since
//! that order decides the use-lists. Each file adds the methods for one part of the grammar to [`Parser`].

mod attributes;
mod body;
mod calls;
mod constants;
mod cursor;
mod debug_info;
mod dxc;
mod exceptions;
mod expressions;
mod finish;
mod function;
mod globals;
mod groups;
mod infer;
mod inline_asm;
mod instructions;
mod memory;
mod metadata;
mod module;
mod printed;
mod recover;
mod scan;
mod scope;
mod types;
mod values;

use rustc_hash::{FxHashMap, FxHashSet};

use self::cursor::{Name, ensure, fail};
use self::groups::GroupUses;
use self::scope::Scope;
use super::lex::Lexer;
use super::token::Token;
use super::{Gap, LoadOptions, Loaded};
use crate::ir::{
    AttrSet, Block, Comdat, Diagnostic, Dialect, Feature, Global, Md, Module, Nesting, Span, Str, Type, Value,
};

pub(super) use self::recover::{Line, classify};

type Parsed<T> = Result<T, Box<Diagnostic>>;

struct Parser<'s> {
    source: &'s [u8],
    token: Token,
    span: Span,
    text: &'s [u8],
    number: u32,
    /// Where the token before the current one ends.
    last_end: u32,
    depth: u32,
    /// Whether an instruction took the comma before its attachments in search of another operand.
    comma_taken: bool,

    module: Module,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    gaps: Vec<Gap>,
    /// What was made up for parts that are missing; `None` where that is an error.
    inferred: Option<infer::Inferred<'s>>,

    types: Scope<Type>,
    sized: Nesting,
    aliases: Nesting,
    wide_types: FxHashSet<u32>,
    globals: Scope<Global>,
    comdats: Scope<Comdat>,
    nodes: Scope<Md>,
    named_metadata: FxHashMap<Str, usize>,
    groups: FxHashMap<u32, AttrSet>,
    /// Each `#N` and the call or global that has it. Groups are usually defined last.
    group_uses: Vec<(Value, u32, Span)>,
    /// Blocks whose address is taken outside their function.
    addressed_blocks: FxHashMap<Global, FxHashMap<Name, (Block, Span)>>,
    /// Each `dso_local_equivalent`'s operand, which must turn out to be a function.
    equivalents: Vec<(Global, Span)>,

    /// The function whose body is being parsed.
    function: Option<Global>,
    locals: Scope<values::Local>,
    has_records: bool,
    has_debug_calls: bool,
    has_metadata_operands: bool,
    dxc: dxc::Dxc,
}

/// Parses a module, without upgrading or verifying it. Unless `strict`, parts that are used but missing are made up.
pub(super) fn module(source: &[u8], dialect: Dialect, options: LoadOptions) -> Result<Loaded, Vec<Diagnostic>> {
    let mut parser = Parser {
        source,
        token: Token::End,
        span: Span::NONE,
        text: b"",
        number: 0,
        last_end: 0,
        depth: 0,
        comma_taken: false,
        module: Module::new(dialect),
        errors: Vec::new(),
        warnings: Vec::new(),
        gaps: Vec::new(),
        inferred: (!options.strict).then(infer::Inferred::default),
        types: Scope::new(source),
        sized: Nesting::default(),
        aliases: Nesting::default(),
        wide_types: FxHashSet::default(),
        globals: Scope::new(source),
        comdats: Scope::new(source),
        nodes: Scope::new(source),
        named_metadata: FxHashMap::default(),
        groups: FxHashMap::default(),
        group_uses: Vec::new(),
        addressed_blocks: FxHashMap::default(),
        equivalents: Vec::new(),
        function: None,
        locals: Scope::new(source),
        has_records: false,
        has_debug_calls: false,
        has_metadata_operands: false,
        dxc: dxc::Dxc::new(options.dxc),
    };
    parser.module.reserve_for_text(source);
    parser.bump();
    parser.entities();
    parser.finish()
}

impl Parser<'_> {
    fn has(&self, feature: Feature) -> bool {
        self.module.has(feature)
    }

    fn is_3_9(&self) -> bool {
        self.module.dialect == Dialect::Llvm39
    }
}
