//! Metadata IDs.
//!
//! A reader resolves a uniqued node slowly if an operand is still missing, and a distinct node
//! quickly. So the walk is in post-order, and a distinct node below a uniqued one waits until that
//! uniqued subgraph is done.
//!
//! What only one function reaches is written in that function's block, where a lazy reader can skip
//! it. When a second function reaches it, it moves to the module's group with all below it. A last
//! sort by group, [`MdClass`] and order in the walk gives the IDs; each function's go on from the
//! module's.

use super::{Action, Cause, Enumerator, Event};
use crate::ir::{Global, Md, MdData, Module, NodeKind};
use crate::trace::Observer;

/// Whose block holds a piece of metadata: the module's, or from `FIRST_FUNCTION` on a function's by
/// its value ID.
pub(super) type Owner = u32;
const UNSEEN: Owner = 0;
pub(super) const MODULE: Owner = 1;
const FIRST_FUNCTION: Owner = 2;

/// The order within a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MdClass {
    /// Strings are written in one record.
    String,
    Constant,
    Distinct,
    Uniqued,
}

const CLASSES: usize = MdClass::Uniqued as usize + 1;

impl MdClass {
    #[inline]
    pub(crate) fn of(module: &Module, md: Md) -> MdClass {
        match module.metadata.get(md) {
            MdData::String(_) => MdClass::String,
            MdData::Value(_) => MdClass::Constant,
            MdData::Node(node) if node.distinct => MdClass::Distinct,
            MdData::Node(_) => MdClass::Uniqued,
        }
    }
}

/// The metadata of the module or of one function, in the order of its IDs.
#[derive(Clone, Copy, Default)]
pub(crate) struct MdGroup<'a> {
    pub strings: &'a [Md],
    /// Constants and nodes.
    pub others: &'a [Md],
    /// Wrapped arguments and instructions, then each `DIArgList`.
    pub locals: &'a [Md],
}

impl MdGroup<'_> {
    pub(crate) fn iter(&self) -> impl Iterator<Item = Md> {
        self.strings.iter().chain(self.others).chain(self.locals).copied()
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    owner: Owner,
    /// The ID plus one; before the sort, the place in the walk. It is 0 for a node that is not
    /// finished.
    id: u32,
}

#[derive(Clone, Default)]
pub(super) struct MetadataTable {
    entries: Vec<Entry>,
    list: Vec<Md>,
    /// Where each class of each owner starts in the sorted list.
    starts: Vec<u32>,
    locals: Vec<Md>,
    /// The nodes being walked, with their number of finished operands.
    stack: Vec<Frame>,
    /// The distinct nodes that wait for a uniqued subgraph to be done.
    delayed: Vec<Frame>,
    sharing: Vec<Md>,
}

#[derive(Clone)]
struct Frame {
    node: Md,
    cause: Cause,
    distinct: bool,
    done: usize,
}

impl MetadataTable {
    pub(super) fn new(module: &Module) -> Self {
        MetadataTable {
            entries: vec![Entry::default(); module.metadata.iter().len()],
            ..Self::default()
        }
    }

    fn group(&self, owner: Owner) -> MdGroup<'_> {
        let start = |class: usize| self.starts[owner as usize * CLASSES + class] as usize;
        MdGroup {
            strings: &self.list[start(0)..start(1)],
            others: &self.list[start(1)..start(CLASSES)],
            locals: &[],
        }
    }

    fn group_len(&self, owner: Owner) -> u32 {
        self.starts[(owner as usize + 1) * CLASSES] - self.starts[owner as usize * CLASSES]
    }
}

impl<O: Observer<Event>> Enumerator<'_, O> {
    /// The incorporated function's metadata, or else the module's.
    pub(crate) fn metadata(&self) -> MdGroup<'_> {
        let owner = self.function.map_or(MODULE, |function| self.owner(function));
        MdGroup { locals: &self.metadata.locals, ..self.metadata.group(owner) }
    }

    #[inline]
    pub(crate) fn metadata_id(&self, md: Md) -> u32 {
        self.metadata.entries[md.index()].id.wrapping_sub(1)
    }

    pub(super) fn owner(&self, function: Global) -> Owner {
        FIRST_FUNCTION + self.value_id(function)
    }

    /// Numbers `md` and all that it reaches.
    #[inline]
    pub(super) fn add_metadata(&mut self, owner: Owner, md: Md, cause: Cause) {
        if let Some(frame) = self.meet(owner, md, cause) {
            self.walk_node(owner, frame);
        }
    }

    /// Like [`Self::add_metadata`], but leaves what is function-local until the function is
    /// incorporated.
    #[inline]
    pub(super) fn add_metadata_argument(&mut self, owner: Owner, md: Md, cause: Cause) {
        self.has_local_metadata = true;
        let metadata = &self.module.metadata;
        let is_local = |md| metadata.as_value(md).is_some_and(|value| !value.is_constant());
        match metadata.get(md) {
            MdData::Node(list) if list.kind == NodeKind::ArgList => {
                for &member in list.operands.iter().flatten() {
                    if !is_local(member) {
                        self.add_metadata(owner, member, cause);
                    }
                }
            }
            _ if is_local(md) => {}
            _ => self.add_metadata(owner, md, cause),
        }
    }

    /// Deals with all but a new node, which it gives back to be walked.
    #[inline(always)]
    fn meet(&mut self, owner: Owner, md: Md, cause: Cause) -> Option<Frame> {
        let known = self.metadata.entries[md.index()].owner;
        if known == MODULE || known == owner { None } else { self.meet_first(owner, md, cause) }
    }

    /// This owner has not met `md` before.
    fn meet_first(&mut self, owner: Owner, md: Md, cause: Cause) -> Option<Frame> {
        let entry = &mut self.metadata.entries[md.index()];
        if entry.owner != UNSEEN {
            self.share(md, cause);
            return None;
        }
        entry.owner = owner;
        match self.module.metadata.get(md) {
            MdData::Node(node) => {
                return Some(Frame { node: md, cause, distinct: node.distinct, done: 0 });
            }
            MdData::String(_) => self.number(md, cause),
            MdData::Value(value) => {
                self.number(md, cause);
                if value.as_const().is_some() {
                    self.add_constant(value, Cause::Metadata(md));
                }
            }
        }
        None
    }

    #[inline]
    fn number(&mut self, md: Md, cause: Cause) {
        self.metadata.list.push(md);
        self.metadata.entries[md.index()].id = self.metadata.list.len() as u32;
        self.emit(Action::Number(md), cause);
    }

    fn walk_node(&mut self, owner: Owner, root: Frame) {
        let mut stack = std::mem::take(&mut self.metadata.stack);
        self.emit(Action::Enter(root.node), root.cause);
        stack.push(root);
        while let Some(top) = stack.last_mut() {
            if let Some(operand) = self.next_new_node(owner, top) {
                self.emit(Action::Enter(operand.node), operand.cause);
                stack.push(operand);
                continue;
            }
            self.number(top.node, top.cause);
            stack.pop();
            if stack.last().is_none_or(|top| top.distinct) {
                let mut delayed = std::mem::take(&mut self.metadata.delayed);
                for frame in delayed.drain(..) {
                    self.emit(Action::Resume(frame.node), frame.cause);
                    stack.push(frame);
                }
                self.metadata.delayed = delayed;
            }
        }
        self.metadata.stack = stack;
    }

    /// Goes through the operands of `top` up to the next node that must be walked first.
    #[inline]
    fn next_new_node(&mut self, owner: Owner, top: &mut Frame) -> Option<Frame> {
        let cause = Cause::Metadata(top.node);
        for &operand in &self.module.metadata.operands(top.node)[top.done..] {
            top.done += 1;
            let Some(node) = operand else { continue };
            let Some(frame) = self.meet(owner, node, cause) else { continue };
            if top.distinct || !frame.distinct {
                return Some(frame);
            }
            self.emit(Action::Delay(node), cause);
            self.metadata.delayed.push(frame);
        }
        None
    }

    /// The module's block cannot refer into a function's, so all that `first` reaches moves with
    /// it.
    fn share(&mut self, first: Md, cause: Cause) {
        self.share_one(first, cause);
        while let Some(node) = self.metadata.sharing.pop() {
            for &operand in self.module.metadata.operands(node).iter().flatten() {
                self.share_one(operand, Cause::Metadata(node));
            }
        }
    }

    #[inline]
    fn share_one(&mut self, md: Md, cause: Cause) {
        let entry = &mut self.metadata.entries[md.index()];
        if entry.owner >= FIRST_FUNCTION {
            entry.owner = MODULE;
            if entry.id != 0 {
                self.metadata.sharing.push(md);
            }
            self.emit(Action::Share(md), cause);
        }
    }

    /// A counting sort, which keeps the order of the walk within each class of each group.
    pub(super) fn sort_metadata(&mut self) {
        let (module, table) = (self.module, &mut self.metadata);
        let bucket = |&md: &Md| {
            table.entries[md.index()].owner * CLASSES as u32 + MdClass::of(module, md) as u32
        };
        let buckets: Vec<u32> = table.list.iter().map(bucket).collect();
        let owners = FIRST_FUNCTION as usize + module.variables.len() + module.functions.len();
        table.starts = vec![0; owners * CLASSES + 1];
        for &bucket in &buckets {
            table.starts[bucket as usize] += 1;
        }
        // Each count becomes its bucket's end, and filling from the back leaves its start.
        let mut end = 0;
        for count in &mut table.starts {
            end += *count;
            *count = end;
        }
        for (md, bucket) in table.list.clone().into_iter().zip(buckets).rev() {
            table.starts[bucket as usize] -= 1;
            table.list[table.starts[bucket as usize] as usize] = md;
        }
        let shared = table.group_len(MODULE);
        for (index, md) in (0..).zip(&table.list) {
            let entry = &mut table.entries[md.index()];
            let first = if entry.owner == MODULE { 0 } else { shared };
            entry.id = first + index - table.starts[entry.owner as usize * CLASSES] + 1;
        }
        if end > 0 {
            self.emit(Action::SortMetadata, Cause::Site);
        }
    }

    /// Numbers a wrapped argument or instruction, or a `DIArgList`, of the incorporated function.
    pub(super) fn add_local_metadata(&mut self, owner: Owner, md: Md, cause: Cause) {
        let table = &mut self.metadata;
        if table.entries[md.index()].id == 0 {
            table.locals.push(md);
            table.entries[md.index()].id =
                table.group_len(MODULE) + table.group_len(owner) + table.locals.len() as u32;
            self.emit(Action::Local(md), cause);
        }
    }

    pub(super) fn purge_metadata(&mut self) {
        for md in self.metadata.locals.drain(..) {
            self.metadata.entries[md.index()].id = 0;
        }
    }
}
