//! The module, which owns every arena. `module[handle]` gives the data behind any handle.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

use super::*;

/// A stretch of module-level assembly, and the target that it is for.
#[derive(Clone, Debug, Default)]
pub struct ModuleAsm {
    /// The value of each of [`Self::PROPERTIES`]; empty where it is not given.
    pub properties: [Vec<u8>; 2],
    /// Every line ends in a newline.
    pub text: Vec<u8>,
}

impl ModuleAsm {
    pub const PROPERTIES: [&str; 2] = ["target_features", "target_cpu"];

    /// The name and the value of each property that is given.
    pub fn given_properties(&self) -> impl Iterator<Item = (&'static str, &[u8])> {
        Self::PROPERTIES
            .into_iter()
            .zip(self.properties.iter().map(Vec::as_slice))
            .filter(|(_, value)| !value.is_empty())
    }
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
    pub layout_defaults: LayoutDefaults,
    pub inline_asm: Vec<ModuleAsm>,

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
    // Without these two, an instruction is the size of a cache line.
    pub(super) attachment_runs: SecondaryMap<Inst, Run>,
    pub(super) first_records: SecondaryMap<Inst, Option<Record>>,
    pub(super) global_names: FxHashMap<Str, Global>,
}

impl Module {
    pub fn new(dialect: Dialect) -> Self {
        let mut strings = Strings::default();
        Module {
            dialect,
            source_filename: None,
            triple: Vec::new(),
            layout_text: Vec::new(),
            layout: DataLayout::default(),
            layout_defaults: LayoutDefaults::default(),
            inline_asm: Vec::new(),
            variables: Vec::new(),
            functions: Vec::new(),
            aliases: Vec::new(),
            ifuncs: Vec::new(),
            named_metadata: Vec::new(),
            md_kinds: NameTable::new(MD_KINDS, dialect, &mut strings),
            bundle_tags: NameTable::new(BUNDLE_TAGS, dialect, &mut strings),
            sync_scopes: NameTable::new(SYNC_SCOPES, dialect, &mut strings),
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
            attachment_runs: SecondaryMap::new(),
            first_records: SecondaryMap::new(),
            global_names: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.dialect.has(feature)
    }

    /// Adds module-level assembly, which joins that before it if it is for the same target.
    pub fn append_asm(&mut self, mut asm: ModuleAsm) {
        match asm.text.last() {
            None => return,
            Some(b'\n') => {}
            Some(_) => asm.text.push(b'\n'),
        }
        match self.inline_asm.last_mut() {
            Some(last) if last.properties == asm.properties => last.text.append(&mut asm.text),
            _ => self.inline_asm.push(asm),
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
