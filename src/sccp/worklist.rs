//! The solver's two worklists. Both are stacks.

use crate::ir::{Block, Inst};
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

pub(crate) struct Worklists {
    /// Instructions to visit again.
    pub(crate) insts: Worklist<Inst>,
    /// Executable blocks that have not been walked.
    pub(crate) blocks: Worklist<Block>,
    standings: cranelift_entity::SecondaryMap<Inst, Standing>,
}

impl Worklists {
    pub(super) fn new(recording: bool) -> Self {
        Worklists {
            insts: Worklist::new(recording),
            blocks: Worklist::new(recording),
            standings: cranelift_entity::SecondaryMap::with_default(Standing::Ahead),
        }
    }

    /// An instruction that is queued already keeps its place.
    pub(super) fn queue(&mut self, inst: Inst) {
        if *self.standings.get(inst).unwrap_or(&Standing::Ahead) == Standing::Idle {
            self.standings[inst] = Standing::Queued;
            self.insts.push(inst);
        }
    }

    pub(super) fn next_inst(&mut self) -> Option<Inst> {
        self.insts.pop().inspect(|&inst| self.admit(inst))
    }

    /// From now on the instruction can be queued.
    pub(super) fn admit(&mut self, inst: Inst) {
        self.standings[inst] = Standing::Idle;
    }

    pub(super) fn retire(&mut self, inst: Inst) {
        self.standings[inst] = Standing::Ahead;
    }
}
