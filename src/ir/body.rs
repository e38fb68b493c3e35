//! Function bodies: arguments, blocks, and the linked list of instructions in each block.

use super::{Global, Inst, Module, Span, Str, Type, Value};

entity! {
    /// A function's argument; see [`ArgData`].
    Arg
}

entity! {
    /// A basic block; see [`BlockData`].
    Block
}

#[derive(Clone, Debug)]
pub struct ArgData {
    pub ty: Type,
    pub name: Option<Str>,
    pub function: Global,
    pub position: u32,
    /// From the type to the name.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct BlockData {
    pub name: Option<Str>,
    pub function: Global,
    /// The label; without one, an empty span at the first instruction.
    pub span: Span,
    first: Option<Inst>,
    last: Option<Inst>,
}

impl Module {
    /// A new, empty block. The caller puts it into the function's `blocks`.
    pub fn add_block(&mut self, function: Global) -> Block {
        self.blocks.push(BlockData { name: None, function, span: Span::NONE, first: None, last: None })
    }

    #[inline]
    pub fn block_insts(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        std::iter::successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    /// All instructions of a function, block by block.
    #[inline]
    pub fn function_insts(&self, function: Global) -> impl Iterator<Item = Inst> + '_ {
        self.function(function).blocks.iter().flat_map(|&block| self.block_insts(block))
    }

    /// A function's arguments, then its blocks, then its instructions.
    pub fn locals(&self, function: Global) -> impl Iterator<Item = Value> + '_ {
        let data = self.function(function);
        let args = data.args.iter().map(|&arg| Value::from(arg));
        let blocks = data.blocks.iter().map(|&block| Value::from(block));
        args.chain(blocks).chain(self.function_insts(function).map(Value::from))
    }

    /// The functions, in two parts that are about as much work.
    pub fn function_halves(&self) -> (&[Global], &[Global]) {
        crate::parallel::halves(&self.functions, |&function| self.function(function).blocks.len() + 1)
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        self.block_insts(block).take_while(|&inst| self[inst].op.is_phi())
    }

    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self[block].first
    }

    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self[block].last
    }

    #[inline]
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self[inst].next
    }

    #[inline]
    pub fn previous_inst(&self, inst: Inst) -> Option<Inst> {
        self[inst].previous
    }

    /// Every block of a loaded module has one.
    #[inline]
    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self[block].last.filter(|&inst| self[inst].op.is_terminator())
    }

    #[inline]
    pub fn block_successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + '_ {
        self.last_inst(block).into_iter().flat_map(|last| self.successors(last))
    }

    /// One for each edge, in use-list order, as LLVM walks them.
    #[inline]
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        self.users(block).filter_map(Value::as_inst).filter_map(|inst| {
            let data = &self[inst];
            data.block.filter(|_| data.op.is_terminator())
        })
    }

    #[inline]
    pub fn append_inst(&mut self, block: Block, inst: Inst) {
        let ends = &mut self.blocks[block];
        let previous = ends.last.replace(inst);
        match previous {
            Some(previous) => self.insts[previous].next = Some(inst),
            None => ends.first = Some(inst),
        }
        let data = &mut self.insts[inst];
        (data.block, data.previous, data.next) = (Some(block), previous, None);
    }

    /// Debug records stay on `next`, so `inst` comes before them; see [`Module::move_records`].
    pub fn insert_before(&mut self, next: Inst, inst: Inst) {
        if let Some(block) = self[next].block {
            self.link_inst(inst, block, self[next].previous, Some(next));
        }
    }

    /// Takes an instruction out of its block. It keeps its operands; its debug records go to the next instruction.
    pub fn detach_inst(&mut self, inst: Inst) {
        let data = &mut self[inst];
        let (Some(block), previous, next) = (data.block.take(), data.previous.take(), data.next.take()) else { return };
        self.join(block, previous, next);
        if let Some(next) = next {
            self.move_records(inst, next);
        }
    }

    /// Removes an instruction that has no uses left, and its own uses.
    ///
    /// Metadata that still wraps it is the caller's to replace, with [`Module::replace_all_uses`].
    pub fn erase_inst(&mut self, inst: Inst) {
        self.detach_inst(inst);
        self.truncate_operands(inst, 0);
    }

    #[inline]
    fn link_inst(&mut self, inst: Inst, block: Block, previous: Option<Inst>, next: Option<Inst>) {
        self[inst].block = Some(block);
        self.join(block, previous, Some(inst));
        self.join(block, Some(inst), next);
    }

    /// Makes neighbours of two instructions, where `None` is an end of the block.
    #[inline]
    fn join(&mut self, block: Block, previous: Option<Inst>, next: Option<Inst>) {
        match previous {
            Some(previous) => self[previous].next = next,
            None => self[block].first = next,
        }
        match next {
            Some(next) => self[next].previous = previous,
            None => self[block].last = previous,
        }
    }
}
