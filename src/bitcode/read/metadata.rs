//! Metadata blocks and attachments.

use rustc_hash::FxHashMap;

use super::{Reader, Result};
use crate::bitcode::schema::metadata::*;
use crate::bitcode::stream::Bits;
use crate::ir::*;

#[derive(Default)]
pub struct Nodes {
    pub table: Vec<Md>,
    /// Handles for the IDs that were used before their records.
    forward: FxHashMap<u64, Md>,
    /// Those of them that turned out to be strings or constants, which have handles of their own.
    pub replaced: FxHashMap<Md, Md>,
    /// For the NAMED_NODE record that must come next.
    name: Option<Str>,
    named: FxHashMap<Str, usize>,
}

/// Splits the blob of a STRINGS record, which has `count` lengths and then, from `offset`, the characters.
pub fn split_strings(count: u64, offset: u64, blob: &[u8]) -> impl Iterator<Item = Option<&[u8]>> {
    let (lengths, mut text) = usize::try_from(offset).ok().and_then(|at| blob.split_at_checked(at)).unwrap_or_default();
    let mut lengths = Bits::new(lengths, 0);
    (0..count).map(move |_| text.split_off(..usize::try_from(lengths.vbr(6)?).ok()?))
}

impl Reader<'_> {
    pub(super) fn metadata_kind(&mut self) -> Result<()> {
        let (id, name) = (self.next("a kind's ID")?, self.string()?);
        self.require(!self.module[name].is_empty(), "the kind's name")?;
        let earlier = self.lists.metadata_kinds.insert(id, self.module.md_kinds.intern(name));
        self.require(earlier.is_none(), "an ID that no other kind has")
    }

    pub(super) fn metadata_block(&mut self) -> Result<()> {
        self.records(Self::metadata_record)?;
        self.metadata.forward.keys().min().map_or(Ok(()), |id| {
            self.expected(format_args!(
                "a record for metadata {id}, but the block ends at {}",
                self.metadata.table.len()
            ))
        })
    }

    fn metadata_record(&mut self) -> Result<()> {
        match self.record.code {
            STRINGS => {
                let (count, offset) = (self.next("the number of strings")?, self.next("an offset")?);
                split_strings(count, offset, self.record.blob.unwrap_or_default()).try_for_each(|text| {
                    let Some(text) = text else { return self.expected(format_args!("a blob of {count} strings")) };
                    let string = self.module.strings.intern(text);
                    self.define_string(string)
                })
            }
            STRING_OLD => self.string().and_then(|string| self.define_string(string)),
            VALUE => {
                let value = self.value_type().and_then(|ty| self.absolute(ty))?;
                let md = self.module.metadata.value(value);
                self.define_leaf(md)
            }
            code @ (NODE | DISTINCT_NODE) => {
                let operands = self.rest(Self::nullable)?;
                self.define_node(Node { distinct: code == DISTINCT_NODE, ..Node::tuple(&operands) });
                Ok(())
            }
            ARG_LIST => {
                let operands = self.rest(|reader| match reader.known_metadata()? {
                    md if reader.module.metadata.as_value(md).is_some() => Ok(Some(md)),
                    _ => reader.wrong("the ID of a wrapped value"),
                })?;
                let list = self.module.metadata.node(Node { kind: NodeKind::ArgList, ..Node::tuple(&operands) });
                self.define_leaf(list)
            }
            NAME => self.string().map(|name| self.metadata.name = Some(name)),
            NAMED_NODE => self.named_node(),
            KIND => self.metadata_kind(),
            GLOBAL_DECL_ATTACHMENT => match self.known()?.and_then(Value::as_global) {
                Some(global) => self.attach_to_global(global),
                None => self.wrong("the ID of a global"),
            },
            OLD_NODE | OLD_FN_NODE => self.unsupported("metadata from before LLVM 3.6"),
            INDEX | INDEX_OFFSET => Ok(()),
            code => match DiKind::from_code(code) {
                Some(kind) => self.debug_info(kind),
                None => self.unsupported(format_args!("metadata that {} does not have", self.module.dialect)),
            },
        }
    }

    fn define_string(&mut self, string: Str) -> Result<()> {
        let md = self.module.metadata.string(string);
        self.define_leaf(md)
    }

    /// Numbers metadata that cannot take over a handle that was reserved for it.
    fn define_leaf(&mut self, md: Md) -> Result<()> {
        if let Some(reserved) = self.take_reserved() {
            self.require(!self.is_function_local(md), "metadata that can be the operand of a node, as it was used")?;
            self.metadata.replaced.insert(reserved, md);
        }
        self.metadata.table.push(md);
        Ok(())
    }

    pub(super) fn define_node(&mut self, node: Node) {
        let md = match self.take_reserved() {
            Some(reserved) => {
                self.module.metadata.define(reserved, node);
                reserved
            }
            None => self.module.metadata.node(node),
        };
        self.module.metadata.set_origin(md, None, self.span());
        self.metadata.table.push(md);
    }

    #[inline]
    fn take_reserved(&mut self) -> Option<Md> {
        self.metadata.forward.remove(&(self.metadata.table.len() as u64))
    }

    #[inline]
    fn is_function_local(&self, md: Md) -> bool {
        match self.module.metadata.get(md) {
            MdData::Value(value) => !self.is_true_constant(value),
            MdData::Node(node) => node.kind == NodeKind::ArgList,
            MdData::String(_) => false,
        }
    }

    /// The operand of a node, whose record may come later.
    #[inline]
    pub(super) fn node_operand(&mut self, id: u64) -> Result<Md> {
        match usize::try_from(id).ok().and_then(|id| self.metadata.table.get(id)) {
            Some(&md) if self.is_function_local(md) => self.wrong("metadata that is not function-local"),
            Some(&md) => Ok(md),
            None => Ok(*self.metadata.forward.entry(id).or_insert_with(|| self.module.metadata.reserve())),
        }
    }

    #[inline]
    pub(super) fn nullable(&mut self) -> Result<Option<Md>> {
        self.or_zero().checked_sub(1).map(|id| self.node_operand(id)).transpose()
    }

    #[inline]
    pub(super) fn known_metadata(&mut self) -> Result<Md> {
        self.item(|reader| &reader.metadata.table, "a metadata ID")
    }

    pub(super) fn metadata_argument(&self, id: u32) -> Result<Md> {
        let known = self.metadata.table.get(id as usize).copied();
        known.map_or_else(|| self.wrong(format_args!("metadata with an ID below {}", self.metadata.table.len())), Ok)
    }

    #[inline]
    pub(super) fn is_node(&self, md: Md) -> bool {
        self.module.metadata.as_node(md).is_some_and(|node| node.kind != NodeKind::ArgList)
    }

    #[inline]
    fn known_node(&mut self) -> Result<Md> {
        self.known_metadata().and_then(|md| if self.is_node(md) { Ok(md) } else { self.wrong("the ID of a node") })
    }

    #[inline]
    pub(super) fn known_debug_info(&mut self, kind: DiKind) -> Result<Md> {
        match self.known_metadata()? {
            md if self.module.metadata.as_node(md).is_some_and(|node| node.kind == NodeKind::Di(kind)) => Ok(md),
            _ => self.wrong(format_args!("the ID of a {}", kind.name())),
        }
    }

    fn named_node(&mut self) -> Result<()> {
        let name = self.metadata.name.take().filter(|&name| !self.module[name].is_empty());
        let Some(name) = name else { return self.expected("a NAME record before this one") };
        let nodes = self.rest(Self::known_node)?;
        let all = &mut self.module.named_metadata;
        let index = *self.metadata.named.entry(name).or_insert(all.len());
        if index == all.len() {
            all.push(NamedMetadata { name, nodes: Vec::new(), span: Span::NONE });
        }
        all[index].nodes.extend(nodes);
        Ok(())
    }

    fn attachment(&mut self) -> Result<Attachment> {
        let id = self.next("a kind's ID")?;
        let Some(&kind) = self.lists.metadata_kinds.get(&id) else { return self.wrong("the ID of a KIND record") };
        Ok(Attachment { kind, node: self.known_node()? })
    }

    fn attach_to_global(&mut self, global: Global) -> Result<()> {
        let attachments = self.rest(Self::attachment)?;
        self.module[global].attachments.extend(attachments);
        self.module[global].attachments.sort_by_key(|attachment| attachment.kind);
        Ok(())
    }

    /// With an odd number of operands, the first is an instruction's position.
    pub(super) fn attachment_record(&mut self, function: Global) -> Result<()> {
        if self.remaining().is_multiple_of(2) {
            return self.attach_to_global(function);
        }
        let inst = self.item(|reader| &reader.body.insts, "an instruction's position")?;
        while self.remaining() > 0 {
            let Attachment { kind, node } = self.attachment()?;
            self.require(kind != MdKind::DBG, "a DEBUG_LOC record rather than a `dbg` attachment")?;
            self.module.set_attachment(inst, kind, Some(node));
        }
        Ok(())
    }
}
