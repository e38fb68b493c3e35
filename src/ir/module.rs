//! The module, which owns every arena. `module[handle]` gives the data behind any handle.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::*;

/// Which LLVM's IR a module holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// Older input is upgraded on loading.
    #[default]
    Llvm22,
    /// Typed pointers, that era's constant expressions and debug info, and use-lists on all constants.
    Llvm39,
}

#[derive(Clone)]
pub struct Module {
    pub dialect: Dialect,
    /// Absent if the input gives none; LLVM then uses the file's name.
    pub source_filename: Option<Str>,
    pub triple: Vec<u8>,
    /// The data layout as it is written; `layout` is what it means.
    pub layout_text: Vec<u8>,
    pub layout: DataLayout,
    /// Module-level assembly. Every line ends in a newline.
    pub inline_asm: Vec<u8>,

    pub variables: Vec<Global>,
    pub functions: Vec<Global>,
    pub aliases: Vec<Global>,
    pub ifuncs: Vec<Global>,
    pub named_metadata: Vec<NamedMetadata>,

    pub strings: Strings,
    pub indices: Interner<Indices, u32>,
    pub types: Types,
    pub attributes: Attributes,
    pub metadata: Metadata,
    pub md_kinds: NameTable<MdKind>,
    pub bundle_tags: NameTable<BundleTag>,
    pub sync_scopes: NameTable<SyncScope>,

    // Arenas also hold what has been removed.
    pub comdats: PrimaryMap<Comdat, ComdatData>,
    pub globals: PrimaryMap<Global, GlobalData>,
    pub args: PrimaryMap<Arg, ArgData>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub insts: PrimaryMap<Inst, InstData>,
    pub records: PrimaryMap<Record, RecordData>,
    pub(super) constants: Constants,
    pub(super) forwards: PrimaryMap<Forward, Type>,
    pub(super) uses: Uses,
    pub(super) phi_blocks: Vec<Block>,
    pub(super) attachments: Vec<Attachment>,
    pub(super) global_names: FxHashMap<Str, Global>,
}

impl Module {
    pub fn new(dialect: Dialect) -> Self {
        let mut strings = Strings::default();
        let md_kinds = if dialect == Dialect::Llvm39 { &MD_KINDS[..MD_KINDS_IN_3_9] } else { &MD_KINDS };
        Module {
            dialect,
            source_filename: None,
            triple: Vec::new(),
            layout_text: Vec::new(),
            layout: DataLayout::default(),
            inline_asm: Vec::new(),
            variables: Vec::new(),
            functions: Vec::new(),
            aliases: Vec::new(),
            ifuncs: Vec::new(),
            named_metadata: Vec::new(),
            md_kinds: NameTable::new(md_kinds, &mut strings),
            bundle_tags: NameTable::new(&BUNDLE_TAGS, &mut strings),
            sync_scopes: NameTable::new(&SYNC_SCOPES, &mut strings),
            strings,
            indices: Interner::default(),
            types: Types::default(),
            attributes: Attributes::default(),
            metadata: Metadata::default(),
            comdats: PrimaryMap::new(),
            globals: PrimaryMap::new(),
            args: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            insts: PrimaryMap::new(),
            records: PrimaryMap::new(),
            constants: Constants::default(),
            forwards: PrimaryMap::new(),
            uses: Uses::default(),
            phi_blocks: Vec::new(),
            attachments: Vec::new(),
            global_names: FxHashMap::default(),
        }
    }

    /// Makes room for what a compiler's output of this text's size holds at most, so that the largest arenas need not
    /// move as they grow. Room that is never written takes no memory.
    pub fn reserve_for_text(&mut self, text: &[u8]) {
        const BYTES_PER_INST: usize = 40;
        let insts = text.len() / BYTES_PER_INST;
        self.insts.reserve(insts);
        self.blocks.reserve(insts / 4);
        self.uses.reserve(2 * insts);
        self.metadata.reserve_room(insts / 2);
    }
}

index_module!(Str => [u8], strings);
index_module!(Indices => [u32], indices);
index_module!(Type => TypeData, types);
index_module!(Const => ConstData, constants);
index_module!(mut Comdat => ComdatData, comdats);
index_module!(mut Global => GlobalData, globals);
index_module!(mut Arg => ArgData, args);
index_module!(mut Block => BlockData, blocks);
index_module!(mut Inst => InstData, insts);
index_module!(mut Record => RecordData, records);
