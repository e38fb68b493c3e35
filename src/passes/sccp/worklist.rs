//! The solver's two worklists. Both are stacks.

use cranelift_entity::{EntitySet, SecondaryMap};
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
        Worklist { items: Vec::new(), versions: Stack::default(), version: Version::default(), recording }
    }

    pub(super) fn push(&mut self, item: T) {
        self.items.push(item);
        if self.recording {
            self.version = self.versions.push(self.version, item);
        }
    }

    pub(super) fn pop(&mut self) -> Option<T> {
        if self.recording {
            self.version = self.versions.pop(self.version);
        }
        self.items.pop()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// The first walk through its block is still to come, so there is no need to queue it.
    Ahead,
    Idle,
    Queued,
}

/// A global's users are walked this often before an index of them pays.
const PLAIN_WALKS: u32 = 16;

/// Results and globals are not widened, so they may change as often as they have users. Walking all users each time
/// would be quadratic; only those admitted since the last change can be idle.
#[derive(Default)]
struct Audience {
    changes: u32,
    /// Each user's place in the use-list.
    ranks: FxHashMap<Inst, usize>,
    /// How many admissions there had been at the last change.
    admissions: usize,
}

pub(crate) struct Worklists {
    /// Instructions to visit again.
    pub(crate) insts: Worklist<Inst>,
    /// Executable blocks that have not been walked.
    pub(crate) blocks: Worklist<Block>,
    standings: SecondaryMap<Inst, Standing>,
    admissions: Vec<Inst>,
    audiences: FxHashMap<Global, Audience>,
    /// The operands of the phis that have been visited.
    feeds_phi: EntitySet<Inst>,
    /// The instruction that is being visited, if all its users are ahead.
    unheard: Option<Value>,
}

impl Worklists {
    pub(super) fn new(recording: bool, insts: usize) -> Self {
        let mut standings = SecondaryMap::with_default(Standing::Ahead);
        standings.resize(insts);
        Worklists {
            insts: Worklist::new(recording),
            blocks: Worklist::new(recording),
            standings,
            admissions: Vec::new(),
            audiences: FxHashMap::default(),
            feeds_phi: EntitySet::new(),
            unheard: None,
        }
    }

    /// An instruction that is queued already keeps its place.
    pub(super) fn queue(&mut self, inst: Inst) {
        if *self.standings.get(inst).unwrap_or(&Standing::Ahead) == Standing::Idle {
            self.standings[inst] = Standing::Queued;
            self.insts.push(inst);
        }
    }

    /// A definition dominates its uses, so only a phi can have been visited before its operand. Knowing that spares
    /// most instructions the walk over their users.
    #[inline]
    pub(super) fn begin_first_visit(&mut self, module: &Module, inst: Inst) {
        if module[inst].op.is_phi() {
            self.feeds_phi.extend(module.operands(inst).iter().filter_map(|operand| operand.as_inst()));
        }
        self.unheard = (!self.feeds_phi.contains(inst)).then(|| inst.into());
    }

    /// Queues the users of a value, in use-list order.
    pub(super) fn queue_users(&mut self, module: &Module, value: Value) {
        if self.unheard == Some(value) {
            return;
        }
        match value.as_global().and_then(|global| self.recent_users(module, global)) {
            Some(users) => users.into_iter().for_each(|user| self.queue(user)),
            None => module.users(value).filter_map(Value::as_inst).for_each(|user| self.queue(user)),
        }
    }

    /// The users that were admitted since a global last changed, if that is the quicker way to find them.
    fn recent_users(&mut self, module: &Module, global: Global) -> Option<Vec<Inst>> {
        let audience = self.audiences.entry(global).or_default();
        let recent = &self.admissions[std::mem::replace(&mut audience.admissions, self.admissions.len())..];
        audience.changes += 1;
        if audience.changes == PLAIN_WALKS {
            for (rank, user) in module.users(global).filter_map(Value::as_inst).enumerate() {
                audience.ranks.entry(user).or_insert(rank);
            }
        }
        (recent.len() < audience.ranks.len()).then(|| {
            let mut users: Vec<Inst> =
                recent.iter().copied().filter(|inst| audience.ranks.contains_key(inst)).collect();
            users.sort_by_key(|user| audience.ranks[user]);
            users
        })
    }

    pub(super) fn next_inst(&mut self) -> Option<Inst> {
        self.insts.pop().inspect(|&inst| self.admit(inst))
    }

    /// From now on the instruction can be queued.
    pub(super) fn admit(&mut self, inst: Inst) {
        self.unheard = None;
        self.standings[inst] = Standing::Idle;
        self.admissions.push(inst);
    }

    pub(super) fn retire(&mut self, inst: Inst) {
        self.standings[inst] = Standing::Ahead;
    }
}
