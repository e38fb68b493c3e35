//! The solver's two worklists: the blocks to walk, and the instructions to visit again.
//!
//! Both are stacks. When a value changes, its users are pushed in use-list order, except those that
//! are on the list already and those that the first walk has yet to reach. The rest of this file
//! finds the same users in the same order with less work.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::ir::{Block, Global, Inst, Module, Value};
use crate::trace::{Stack, Version};

pub(crate) struct Worklist<T> {
    items: Vec<T>,
    /// While a trace is recorded, every earlier state is kept here.
    pub(crate) versions: Stack<T>,
    pub(super) version: Version,
    pub(super) recording: bool,
}

impl<T: Copy> Worklist<T> {
    fn new(recording: bool) -> Self {
        Worklist {
            items: Vec::new(),
            versions: Stack::default(),
            version: Version::default(),
            recording,
        }
    }

    #[inline]
    pub(super) fn push(&mut self, item: T) {
        self.items.push(item);
        if self.recording {
            self.version = self.versions.push(self.version, item);
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<T> {
        if self.recording {
            self.version = self.versions.pop(self.version);
        }
        self.items.pop()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum VisitState {
    /// The first walk through its block is still to come, so there is no need to queue it.
    Unvisited,
    /// The same, but a phi that uses it has been visited.
    FeedsPhi,
    Visited,
    Queued,
}

/// A global's users are walked this often before an index of them pays.
const PLAIN_WALKS: u32 = 16;

/// Results and globals are not widened, so they may change as often as they have users. Walking all
/// users each time would be quadratic; only those visited since the last change can be off the
/// worklist.
#[derive(Default)]
struct GlobalUsers {
    changes: u32,
    /// Each user's place in the use-list.
    ranks: FxHashMap<Inst, usize>,
    /// How long the log of visits was at the last change.
    log_len: usize,
}

pub(crate) struct Worklists {
    /// Instructions to visit again.
    pub(crate) insts: Worklist<Inst>,
    /// Executable blocks that have not been walked.
    pub(crate) blocks: Worklist<Block>,
    visit_states: SecondaryMap<Inst, VisitState>,
    /// Kept from when the first global has an index of its users.
    visit_log: Option<Vec<Inst>>,
    global_users: FxHashMap<Global, GlobalUsers>,
    /// The functions of which a block has been walked.
    walked: SecondaryMap<Global, bool>,
    /// A value whose users are all queued or unvisited, until the next visit ends.
    has_no_visited_users: Option<Value>,
}

impl Worklists {
    pub(super) fn new(recording: bool, insts: usize) -> Self {
        let mut visit_states = SecondaryMap::with_default(VisitState::Unvisited);
        visit_states.resize(insts);
        Worklists {
            insts: Worklist::new(recording),
            blocks: Worklist::new(recording),
            visit_states,
            visit_log: None,
            global_users: FxHashMap::default(),
            walked: SecondaryMap::new(),
            has_no_visited_users: None,
        }
    }

    /// An instruction that is queued already keeps its place.
    #[inline]
    pub(super) fn push_to_worklist(&mut self, inst: Inst) {
        if self.visit_states[inst] == VisitState::Visited {
            self.visit_states[inst] = VisitState::Queued;
            self.insts.push(inst);
        }
    }

    #[inline]
    pub(super) fn begin_walk(&mut self, function: Global) {
        self.walked[function] = true;
    }

    /// A definition dominates its uses, so only a phi can have been visited before its operand.
    /// Knowing that spares most instructions the walk over their users.
    #[inline]
    pub(super) fn begin_first_visit(&mut self, module: &Module, inst: Inst) {
        if module[inst].op.is_phi() {
            for operand in module.operands(inst).iter().filter_map(|operand| operand.as_inst()) {
                if self.visit_states[operand] == VisitState::Unvisited {
                    self.visit_states[operand] = VisitState::FeedsPhi;
                }
            }
        }
        self.has_no_visited_users =
            (self.visit_states[inst] == VisitState::Unvisited).then(|| inst.into());
    }

    /// Queues the users of a value, in use-list order.
    #[inline]
    pub(super) fn push_users_to_worklist(&mut self, module: &Module, value: Value) {
        // Afterwards they are all queued, so the further fields of a struct need no walk.
        if self.has_no_visited_users.replace(value) != Some(value) {
            self.push_users(module, value);
        }
    }

    #[inline(never)]
    fn push_users(&mut self, module: &Module, value: Value) {
        if value.as_arg().is_some_and(|arg| !self.walked[module[arg].function]) {
            return;
        }
        if let Some(global) = value.as_global()
            && let Some(users) = self.recent_users(module, global)
        {
            for user in users {
                self.push_to_worklist(user);
            }
            return;
        }
        for user in module.users(value).filter_map(Value::as_inst) {
            self.push_to_worklist(user);
        }
    }

    /// The users that were visited since a global last changed, if that is the quicker way to find
    /// them.
    fn recent_users(&mut self, module: &Module, global: Global) -> Option<Vec<Inst>> {
        let index = self.global_users.entry(global).or_default();
        index.changes += 1;
        if index.changes < PLAIN_WALKS {
            return None;
        }
        let log = self.visit_log.get_or_insert_default();
        let recent = &log[std::mem::replace(&mut index.log_len, log.len())..];
        if index.changes == PLAIN_WALKS {
            for (rank, user) in module.users(global).filter_map(Value::as_inst).enumerate() {
                index.ranks.entry(user).or_insert(rank);
            }
            return None;
        }
        if recent.len() >= index.ranks.len() {
            return None;
        }
        let mut users = recent.to_vec();
        users.retain(|inst| index.ranks.contains_key(inst));
        users.sort_by_key(|user| index.ranks[user]);
        Some(users)
    }

    /// To be called when globals have gained or lost users.
    pub(super) fn forget_global_users(&mut self) {
        self.global_users.clear();
    }

    pub(super) fn next_inst(&mut self) -> Option<Inst> {
        let inst = self.insts.pop()?;
        self.mark_visited(inst);
        Some(inst)
    }

    /// From now on the instruction can be queued.
    #[inline]
    pub(super) fn mark_visited(&mut self, inst: Inst) {
        self.has_no_visited_users = None;
        self.visit_states[inst] = VisitState::Visited;
        if let Some(log) = &mut self.visit_log {
            log.push(inst);
        }
    }

    /// Its function is solved, so no later change may queue it.
    pub(super) fn retire(&mut self, inst: Inst) {
        self.visit_states[inst] = VisitState::Unvisited;
    }
}
