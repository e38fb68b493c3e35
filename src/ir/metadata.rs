//! Metadata: strings, wrapped values and nodes.
//!
//! A node is a kind, operands in LLVM's operand order, and integers for the fields that are not operands;
//! `debug_info` says which field is where.

use std::hash::{Hash, Hasher};

use cranelift_entity::{PrimaryMap, SecondaryMap};
use hashbrown::HashTable;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{DiKind, Inst, MdKind, Module, Run, ShortHash, Span, Str, Value, ValueMap};

entity! {
    /// A piece of metadata; see [`MdData`].
    Md
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    Tuple,
    /// `!DIArgList`, whose operands are wrapped values. LLVM does not count it as a node.
    ArgList,
    Di(DiKind),
}

/// A piece of metadata, borrowed from its store.
#[derive(Clone, Copy, Debug)]
pub enum MdData<'a> {
    String(Str),
    /// A constant or a function-local value.
    Value(Value),
    Node(Node<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node<'a> {
    pub kind: NodeKind,
    pub distinct: bool,
    pub operands: &'a [Option<Md>],
    pub ints: &'a [u64],
}

/// One round of the hasher for each operand and integer, where a derived hash takes several.
impl Hash for Node<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.kind.hash(hasher);
        self.operands.iter().for_each(|operand| hasher.write_usize(operand.map_or(0, |md| md.index() + 1)));
        self.ints.iter().for_each(|&int| hasher.write_u64(int));
    }
}

impl<'a> Node<'a> {
    pub fn tuple(operands: &'a [Option<Md>]) -> Self {
        Node { kind: NodeKind::Tuple, distinct: false, operands, ints: &[] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    pub kind: MdKind,
    pub node: Md,
}

/// A line such as `!llvm.module.flags = !{!0}`.
#[derive(Clone, Debug)]
pub struct NamedMetadata {
    pub name: Str,
    pub nodes: Vec<Md>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) enum Stored {
    String(Str),
    Value(Value),
    /// It `is_entered` while the table of uniqued nodes has it under its present contents.
    Node {
        kind: NodeKind,
        distinct: bool,
        is_entered: bool,
        operands: Run,
        ints: Run,
    },
}

#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    pub(super) number: Option<u32>,
    pub(super) span: Span,
}

#[derive(Clone, Default)]
pub struct Metadata {
    pub(super) stored: PrimaryMap<Md, Stored>,
    pub(super) operands: Vec<Option<Md>>,
    ints: Vec<u64>,
    pub(super) origins: SecondaryMap<Md, Origin>,
    pub(super) uniqued: HashTable<(Md, ShortHash)>,
    strings: SecondaryMap<Str, Option<Md>>,
    wrappers: ValueMap<Option<Md>>,
    /// Further wrappers of a value, which it gets when it replaces another that had one.
    twin_wrappers: FxHashMap<Value, Vec<Md>>,
}

impl Metadata {
    pub(super) fn reserve_room(&mut self, nodes: usize) {
        self.stored.reserve(nodes);
        self.operands.reserve(4 * nodes);
        self.ints.reserve(4 * nodes);
        self.origins = SecondaryMap::with_capacity(nodes);
    }

    #[inline]
    pub fn get(&self, md: Md) -> MdData<'_> {
        match self.stored[md] {
            Stored::String(string) => MdData::String(string),
            Stored::Value(value) => MdData::Value(value),
            Stored::Node { kind, distinct, operands, ints, .. } => MdData::Node(Node {
                kind,
                distinct,
                operands: &self.operands[operands.range()],
                ints: &self.ints[ints.range()],
            }),
        }
    }

    #[inline]
    pub fn as_node(&self, md: Md) -> Option<Node<'_>> {
        match self.get(md) {
            MdData::Node(node) => Some(node),
            _ => None,
        }
    }

    /// The kind of a node, without the cost of finding its contents.
    #[inline]
    pub fn node_kind(&self, md: Md) -> Option<NodeKind> {
        match self.stored[md] {
            Stored::Node { kind, .. } => Some(kind),
            _ => None,
        }
    }

    #[inline]
    pub fn as_string(&self, md: Md) -> Option<Str> {
        match self.stored[md] {
            Stored::String(string) => Some(string),
            _ => None,
        }
    }

    #[inline]
    pub fn as_value(&self, md: Md) -> Option<Value> {
        match self.stored[md] {
            Stored::Value(value) => Some(value),
            _ => None,
        }
    }

    /// A node's operands; none for other metadata.
    #[inline]
    pub fn operands(&self, md: Md) -> &[Option<Md>] {
        match self.stored[md] {
            Stored::Node { operands, .. } => &self.operands[operands.range()],
            _ => &[],
        }
    }

    /// All metadata that was ever made, in use or not.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Md> + use<> {
        self.stored.keys()
    }

    /// The `N` of the `!N` that defines the node in the input.
    pub fn number(&self, md: Md) -> Option<u32> {
        self.origins[md].number
    }

    pub fn span(&self, md: Md) -> Span {
        self.origins[md].span
    }

    pub fn set_origin(&mut self, md: Md, number: Option<u32>, span: Span) {
        self.origins[md] = Origin { number, span };
    }

    #[inline]
    pub fn string(&mut self, string: Str) -> Md {
        *self.strings[string].get_or_insert_with(|| self.stored.push(Stored::String(string)))
    }

    #[inline]
    pub fn value(&mut self, value: Value) -> Md {
        *self.wrappers[value].get_or_insert_with(|| self.stored.push(Stored::Value(value)))
    }

    /// The metadata that wraps `value`: one at most, until values are replaced.
    pub fn wrappers(&self, value: Value) -> impl Iterator<Item = Md> + '_ {
        let first = self.wrappers[value];
        first.into_iter().chain(first.and_then(|_| self.twin_wrappers.get(&value)).into_iter().flatten().copied())
    }

    /// A new distinct node, or the one uniqued node with these contents.
    pub fn node(&mut self, node: Node<'_>) -> Md {
        let hash = (!node.distinct).then(|| ShortHash::of(node));
        if let Some(known) = hash.and_then(|hash| self.find_node(node, hash)) {
            return known;
        }
        let md = self.reserve();
        self.define(md, node);
        if let Some(hash) = hash {
            self.enter(md, hash);
        }
        md
    }

    /// Lets [`Self::node`] find a node that was defined in place. Gives false if the table has another that is equal.
    pub fn try_enter(&mut self, md: Md) -> bool {
        let Some(node) = self.as_node(md).filter(|node| !node.distinct) else { return true };
        let hash = ShortHash::of(node);
        // A node that is its own operand cannot stay uniqued.
        let is_unique = !node.operands.contains(&Some(md)) && self.find_node(node, hash).is_none();
        if is_unique {
            self.enter(md, hash);
        }
        is_unique
    }

    #[inline]
    pub(super) fn enter(&mut self, md: Md, hash: ShortHash) {
        self.uniqued.insert_unique(hash.wide(), (md, hash), |entry| entry.1.wide());
        if let Stored::Node { is_entered, .. } = &mut self.stored[md] {
            *is_entered = true;
        }
    }

    /// A handle for a node that is used before its definition. Until then it is an empty distinct tuple.
    #[inline]
    pub fn reserve(&mut self) -> Md {
        let none = Run::default();
        self.stored.push(Stored::Node {
            kind: NodeKind::Tuple,
            distinct: true,
            is_entered: false,
            operands: none,
            ints: none,
        })
    }

    /// Sets a node's contents without looking for an equal one; [`Module::unique_metadata`] does that later.
    #[inline]
    pub fn define(&mut self, md: Md, node: Node<'_>) {
        let (operands, ints) = (Run::append(&mut self.operands, node.operands), Run::append(&mut self.ints, node.ints));
        self.stored[md] = Stored::Node { kind: node.kind, distinct: node.distinct, is_entered: false, operands, ints };
    }

    /// Changes a node in place. If it is uniqued, [`Module::unique_metadata`] must follow.
    pub fn set_operand(&mut self, md: Md, number: usize, operand: Option<Md>) {
        if let Stored::Node { operands, is_entered, .. } = &mut self.stored[md] {
            *is_entered = false;
            self.operands[operands.range()][number] = operand;
        }
    }

    /// Makes all that wraps `old` wrap `new`.
    pub fn replace_value(&mut self, old: Value, new: Value) {
        if self.wrappers[old].is_none() {
            return;
        }
        let moved: SmallVec<[Md; 2]> = self.wrappers(old).collect();
        self.wrappers[old] = None;
        self.twin_wrappers.remove(&old);
        for md in moved {
            self.stored[md] = Stored::Value(new);
            match self.wrappers[new] {
                None => self.wrappers[new] = Some(md),
                Some(_) => self.twin_wrappers.entry(new).or_default().push(md),
            }
        }
    }

    pub(super) fn has_twin_wrappers(&self) -> bool {
        !self.twin_wrappers.is_empty()
    }

    /// Forgets the further wrappers of each value, and says which wrapper stands for each.
    pub(super) fn take_twin_wrappers(&mut self) -> Vec<(Md, Md)> {
        let twins = std::mem::take(&mut self.twin_wrappers);
        let pairs = twins.into_iter().flat_map(|(value, twins)| twins.into_iter().map(move |twin| (twin, value)));
        pairs.filter_map(|(twin, value)| Some((twin, self.wrappers[value]?))).collect()
    }

    #[inline]
    pub(super) fn find_node(&self, node: Node<'_>, hash: ShortHash) -> Option<Md> {
        let same = |&(md, other): &(Md, ShortHash)| other == hash && self.as_node(md) == Some(node);
        self.uniqued.find(hash.wide(), same).map(|entry| entry.0)
    }
}

impl Module {
    /// An instruction's attachments other than `!dbg`, sorted by kind.
    #[inline]
    pub fn attachments(&self, inst: Inst) -> &[Attachment] {
        &self.attachments[self.attachment_runs[inst].range()]
    }

    #[inline]
    pub fn has_attachments(&self, inst: Inst) -> bool {
        self.attachment_runs[inst].len != 0
    }

    pub fn attachment(&self, inst: Inst, kind: MdKind) -> Option<Md> {
        self.attachments(inst).iter().find(|attachment| attachment.kind == kind).map(|attachment| attachment.node)
    }

    /// Adds, replaces or removes an attachment, `!dbg` too.
    #[inline]
    pub fn set_attachment(&mut self, inst: Inst, kind: MdKind, node: Option<Md>) {
        if kind == MdKind::DBG {
            self[inst].debug_loc = node;
        } else {
            self.set_listed_attachment(inst, kind, node);
        }
    }

    fn set_listed_attachment(&mut self, inst: Inst, kind: MdKind, node: Option<Md>) {
        let mut run = self.attachment_runs[inst];
        if let (0, Some(node)) = (run.len, node) {
            self.attachment_runs[inst] = Run::append(&mut self.attachments, &[Attachment { kind, node }]);
            return;
        }
        if run.range().end != self.attachments.len() {
            // Only the buffer's last run can change its length.
            let start = self.attachments.len() as u32;
            self.attachments.extend_from_within(run.range());
            run.start = start;
        }
        let start = run.start as usize;
        let at = start + self.attachments[start..].partition_point(|attachment| attachment.kind < kind);
        if self.attachments.get(at).is_some_and(|attachment| attachment.kind == kind) {
            self.attachments.remove(at);
        }
        if let Some(node) = node {
            self.attachments.insert(at, Attachment { kind, node });
        }
        // An empty run must not point past the buffer's end, which may yet move back.
        let len = (self.attachments.len() - start) as u32;
        self.attachment_runs[inst] = if len == 0 { Run::default() } else { Run { start: run.start, len } };
    }

    /// Every attachment other than `!dbg` that an instruction has, and some that one had.
    pub fn all_attachments(&self) -> &[Attachment] {
        &self.attachments
    }

    pub fn find_named_metadata(&self, name: &[u8]) -> Option<&NamedMetadata> {
        self.named_metadata.iter().find(|named| self[named.name] == *name)
    }
}
