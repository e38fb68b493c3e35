//! Metadata blocks and attachments.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Reader, Result};
use crate::bitcode::ErrorKind;
use crate::bitcode::schema::{attachments, metadata::*};
use crate::bitcode::stream::{Bits, Entry};
use crate::ir::*;
use crate::sort::SharedSort;

#[derive(Default)]
pub struct Nodes {
    pub table: Vec<Md>,
    /// Handles for the IDs that were used before their records.
    pub forward: FxHashMap<u64, Md>,
    /// Those of them that turned out to be strings or constants, which have handles of their own.
    pub replaced: FxHashMap<Md, Md>,
    /// They stand in for records that could not be read.
    stand_ins: FxHashSet<Md>,
    named: FxHashMap<Str, usize>,
    /// What named metadata has listed before its record.
    must_be_nodes: FxHashSet<Md>,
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
        let Some(&id) = self.metadata.forward.keys().min() else { return Ok(()) };
        self.metadata.stand_ins.extend(self.metadata.forward.drain().map(|(_, md)| md));
        let count = self.metadata.table.len();
        self.recover(self.expected(format_args!("a record for metadata {id}, but the block ends at {count}")))
    }

    fn metadata_record(&mut self) -> Result<()> {
        match self.record.code {
            STRINGS => {
                let blob = self.record.blob.unwrap_or_default();
                let count = self.next("the number of strings")?;
                let offset = self.up_to(blob.len() as u64, "an offset into the blob")?;
                self.end()?;
                self.require(count > 0, "at least one string; without any, the record is left out")?;
                split_strings(count, offset, blob).try_for_each(|text| {
                    let Some(text) = text else { return self.expected(format_args!("a blob of {count} strings")) };
                    let string = self.module.strings.intern(text);
                    self.define_string(string)
                })
            }
            STRING_OLD => self.string().and_then(|string| self.define_string(string)),
            VALUE => {
                let md = self.value_type().and_then(|ty| self.wrapped_value(ty))?;
                self.end()?;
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
                    md => reader.wrong_metadata(md, "the ID of a wrapped value"),
                })?;
                let list = self.module.metadata.node(Node { kind: NodeKind::ArgList, ..Node::tuple(&operands) });
                self.define_leaf(list)
            }
            NAME => self.named_node(),
            KIND => self.metadata_kind(),
            GLOBAL_DECL_ATTACHMENT => {
                self.require(self.remaining() % 2 == 1, "a value ID, and then pairs of a kind and a node")?;
                let global = self.known()?.and_then(Value::as_global);
                match global.filter(|&global| !matches!(self.module[global].kind, GlobalKind::Alias)) {
                    Some(global) => return self.attach_to_global(global),
                    None => self.tolerate("this value can have no attachments, so LLVM skips the record"),
                }
                Ok(())
            }
            OLD_NODE | OLD_FN_NODE => self.old_node(),
            INDEX | INDEX_OFFSET => Ok(()),
            code => match DiKind::from_code(code) {
                Some(kind) => self.debug_info(kind),
                None => self.skip_record(),
            },
        }
    }

    /// Reads a value's ID. A constant that LLVM cannot build, such as a `mul`, counts as deleted.
    fn wrapped_value(&mut self, ty: Type) -> Result<Md> {
        let id = self.number("a value ID")?;
        if id >= self.values.len()
            && self.body.function.is_none()
            && self.values.len() == self.module.globals.len() as u32
        {
            return self.unsupported("metadata that comes before the constants that it wraps");
        }
        let value = match self.value_with_id(id, ty) {
            Err(error)
                if error.kind == ErrorKind::Refused && self.values.recipes.get(&id).is_some_and(|it| it.ty == ty) =>
            {
                self.tolerate(format_args!("value {id} is no constant to LLVM, which takes `poison` here"));
                self.module.const_poison(ty)
            }
            value => value?,
        };
        Ok(self.module.metadata.value(value))
    }

    /// Before LLVM 3.6 a node was a list of typed values, and a local value had to be wrapped in one.
    fn old_node(&mut self) -> Result<()> {
        self.require(self.remaining().is_multiple_of(2), "pairs of a type and a value")?;
        let is_local = self.record.code == OLD_FN_NODE;
        if is_local && self.remaining() == 2 {
            let ty = self.ty()?;
            if !matches!(ty, Type::METADATA | Type::VOID) {
                return self.wrapped_value(ty).and_then(|md| self.define_leaf(md));
            }
        }
        let mut operands = Vec::new();
        while !is_local && self.remaining() > 0 {
            operands.push(match self.ty()? {
                Type::VOID => self.next("a value ID").and(Ok(None))?,
                Type::METADATA => Some(self.next("a metadata ID").and_then(|id| self.node_operand(id))?),
                ty => match self.wrapped_value(ty)? {
                    md if self.is_function_local(md) => return self.wrong("the ID of a constant"),
                    md => Some(md),
                },
            });
        }
        self.define_node(Node::tuple(&operands));
        Ok(())
    }

    /// For the current record, which could not be read.
    pub(super) fn add_metadata_stand_in(&mut self) {
        if !matches!(self.record.code, NAME | NAMED_NODE | KIND | GLOBAL_DECL_ATTACHMENT) {
            let md = self.take_reserved().unwrap_or_else(|| self.module.metadata.reserve());
            self.metadata.stand_ins.insert(md);
            self.metadata.table.push(md);
        }
    }

    /// Blames the operand that was taken last, which has named `md`.
    #[cold]
    pub(super) fn wrong_metadata<T>(&self, md: Md, what: impl std::fmt::Display) -> Result<T> {
        if self.metadata.stand_ins.contains(&md) { self.consequence() } else { self.wrong(what) }
    }

    fn define_string(&mut self, string: Str) -> Result<()> {
        let md = self.module.metadata.string(string);
        self.define_leaf(md)
    }

    /// Numbers metadata that cannot take over a handle that was reserved for it.
    fn define_leaf(&mut self, md: Md) -> Result<()> {
        if let Some(reserved) = self.take_reserved() {
            self.require(!self.is_function_local(md), "metadata that can be the operand of a node, as it was used")?;
            self.require(!self.metadata.must_be_nodes.contains(&reserved), "a node, as named metadata lists it")?;
            self.metadata.replaced.insert(reserved, md);
        }
        self.metadata.table.push(md);
        Ok(())
    }

    pub(super) fn define_node(&mut self, node: Node) -> Md {
        let md = match self.take_reserved() {
            Some(reserved) => {
                self.module.metadata.define(reserved, node);
                self.module.metadata.try_enter(reserved);
                reserved
            }
            None => self.module.metadata.node(node),
        };
        self.module.metadata.set_origin(md, None, self.span());
        self.metadata.table.push(md);
        md
    }

    #[inline]
    fn take_reserved(&mut self) -> Option<Md> {
        if self.metadata.forward.is_empty() {
            return None;
        }
        self.metadata.forward.remove(&(self.metadata.table.len() as u64))
    }

    #[inline]
    fn is_function_local(&self, md: Md) -> bool {
        let metadata = &self.module.metadata;
        metadata.node_kind(md) == Some(NodeKind::ArgList)
            || metadata.as_value(md).is_some_and(|value| !self.is_true_constant(value))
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
        self.module.metadata.node_kind(md).is_some_and(|kind| kind != NodeKind::ArgList)
    }

    #[inline]
    fn known_node(&mut self) -> Result<Md> {
        self.known_metadata().and_then(|md| if self.is_node(md) { Ok(md) } else { self.wrong("the ID of a node") })
    }

    #[inline]
    pub(super) fn known_debug_info(&mut self, kind: DiKind) -> Result<Md> {
        match self.known_metadata()? {
            md if self.module.metadata.node_kind(md) == Some(NodeKind::Di(kind)) => Ok(md),
            md => self.wrong_metadata(md, format_args!("the ID of a {}", kind.name())),
        }
    }

    fn named_node(&mut self) -> Result<()> {
        let (name, span) = (self.string()?, self.span());
        self.require(!self.module[name].is_empty(), "a name")?;
        if self.entry()? != Entry::Record || self.record.code != NAMED_NODE {
            // What was taken for it is lost, so the numbering cannot go on.
            self.findings.goes_on = false;
            return self.expected("a NAMED_NODE record straight after the NAME");
        }
        let nodes = self.rest(|reader| {
            let id = reader.next("a metadata ID")?;
            let md = reader.node_operand(id)?;
            if id >= reader.metadata.table.len() as u64 {
                reader.metadata.must_be_nodes.insert(md);
            }
            if reader.is_node(md) { Ok(md) } else { reader.wrong("the ID of a node") }
        })?;
        let all = &mut self.module.named_metadata;
        let index = *self.metadata.named.entry(name).or_insert(all.len());
        if index == all.len() {
            all.push(NamedMetadata { name, nodes: Vec::new(), span });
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
        self.module[global].attachments.shared_sort_by_key(|attachment| attachment.kind);
        Ok(())
    }

    /// With an odd number of operands, the first is an instruction's position.
    pub(super) fn attachment_record(&mut self, function: Global) -> Result<()> {
        if self.record.code != attachments::ATTACHMENT {
            return self.skip_record();
        }
        self.require(self.remaining() > 0, "at least one attachment")?;
        if self.remaining().is_multiple_of(2) {
            return self.attach_to_global(function);
        }
        let inst = self.item(|reader| &reader.body.insts, "an instruction's position")?;
        while self.remaining() > 0 {
            // Before LLVM 3.6 a local value could be attached. LLVM drops it, and all that follows.
            let named = self.record.operands.get(self.cursor + 1).and_then(|&id| self.metadata.table.get(id as usize));
            if named.is_some_and(|&md| self.module.metadata.as_value(md).is_some() && self.is_function_local(md)) {
                break;
            }
            let Attachment { kind, node } = self.attachment()?;
            if kind == MdKind::DBG && self.module.metadata.node_kind(node) != Some(NodeKind::Di(DiKind::Location)) {
                return self.wrong_metadata(node, "the ID of a DILocation");
            }
            if kind == MdKind::TBAA && self.module.metadata.operands(node).first() == Some(&None) {
                return self.wrong("a tag that does not start with null");
            }
            self.module.set_attachment(inst, kind, Some(node));
        }
        Ok(())
    }
}
