//! Operands and use-lists.
//!
//! Every operand of every user is a slot in one buffer, and the slots that hold a value are chained into its
//! use-list. The order of that list is state that LLVM's results depend on, so it changes here as it does there:
//! a new use goes to the front, and replacing a value moves its uses over one by one, front first.

use super::{Feature, Module, Run, Value, ValueKind, ValueMap};

entity! {
    /// One operand of one user.
    Use
}

#[derive(Clone, Copy)]
struct Link {
    user: Value,
    previous: Option<Use>,
    next: Option<Use>,
}

#[derive(Clone, Default)]
pub(super) struct Uses {
    values: Vec<Value>,
    links: Vec<Link>,
    heads: ValueMap<Option<Use>>,
}

impl Uses {
    pub(super) fn reserve(&mut self, count: usize) {
        self.values.reserve(count);
        self.links.reserve(count);
    }

    #[inline]
    pub(super) fn values(&self, run: Run) -> &[Value] {
        &self.values[run.range()]
    }

    #[inline]
    fn link(&mut self, slot: Use) {
        let next = self.heads[self.values[slot.index()]].replace(slot);
        self.links[slot.index()].previous = None;
        self.links[slot.index()].next = next;
        if let Some(next) = next {
            self.links[next.index()].previous = Some(slot);
        }
    }

    /// Does nothing to a slot that is in no list.
    fn unlink(&mut self, slot: Use) {
        let link = &mut self.links[slot.index()];
        let (previous, next) = (link.previous.take(), link.next.take());
        let value = self.values[slot.index()];
        match previous {
            Some(previous) => self.links[previous.index()].next = next,
            None if self.heads[value] == Some(slot) => self.heads[value] = next,
            None => {}
        }
        if let Some(next) = next {
            self.links[next.index()].previous = previous;
        }
    }
}

impl Module {
    /// Whether the value's uses are recorded. Plain constants have had no use-list since LLVM 21.
    #[inline]
    pub fn has_use_list(&self, value: Value) -> bool {
        match value.as_const() {
            Some(constant) => self.has(Feature::PlainConstantsHaveUses) || !self[constant].kind.is_plain(),
            None => value.as_metadata().is_none(),
        }
    }

    /// The operands of an instruction, a constant or a global, in LLVM's order.
    #[inline(always)]
    pub fn operands(&self, user: impl Into<Value>) -> &[Value] {
        self.uses.values(self.operand_run(user.into()))
    }

    /// The value's uses, in the order of LLVM's use-list.
    #[inline]
    pub fn uses(&self, value: impl Into<Value>) -> impl Iterator<Item = Use> + '_ {
        std::iter::successors(self.first_use(value.into()), |&slot| self.next_use(slot))
    }

    /// The user of each use, so a user may come more than once.
    #[inline]
    pub fn users(&self, value: impl Into<Value>) -> impl Iterator<Item = Value> + '_ {
        self.uses(value).map(|slot| self.user(slot))
    }

    #[inline]
    pub fn first_use(&self, value: Value) -> Option<Use> {
        self.uses.heads[value]
    }

    #[inline]
    pub fn next_use(&self, slot: Use) -> Option<Use> {
        self.uses.links[slot.index()].next
    }

    pub fn is_used(&self, value: impl Into<Value>) -> bool {
        self.first_use(value.into()).is_some()
    }

    #[inline]
    pub fn user(&self, slot: Use) -> Value {
        self.uses.links[slot.index()].user
    }

    #[inline]
    pub fn used(&self, slot: Use) -> Value {
        self.uses.values[slot.index()]
    }

    #[inline]
    pub fn operand_number(&self, slot: Use) -> usize {
        slot.index() - self.operand_run(self.user(slot)).start as usize
    }

    #[inline]
    pub fn operand_use(&self, user: impl Into<Value>, number: usize) -> Use {
        let run = self.operand_run(user.into());
        debug_assert!(number < run.len as usize);
        Use::new(run.start as usize + number)
    }

    /// By an instruction's index, whether it has or had an operand that is `wanted`. A walk that looks for rare operands
    /// can pass over all others; this one pass through the slots costs far less than a loop for each instruction.
    #[inline]
    pub fn insts_using(&self, wanted: impl Fn(Value) -> bool) -> Vec<bool> {
        let mut found = vec![false; self.insts.len()];
        for (&value, link) in self.uses.values.iter().zip(&self.uses.links) {
            if wanted(value)
                && let Some(inst) = link.user.as_inst()
            {
                found[inst.index()] = true;
            }
        }
        found
    }

    /// Changes one operand of an instruction or a global. Constants change through [`Module::replace_all_uses`].
    pub fn set_use(&mut self, slot: Use, value: Value) {
        self.uses.unlink(slot);
        self.uses.values[slot.index()] = value;
        if self.has_use_list(value) {
            self.uses.link(slot);
        }
    }

    pub fn set_operand(&mut self, user: impl Into<Value>, number: usize, value: Value) {
        self.set_use(self.operand_use(user, number), value);
    }

    /// Gives an instruction or a global new operands. Each becomes the newest use of its value.
    pub fn set_operands(&mut self, user: impl Into<Value>, operands: &[Value]) {
        let user = user.into();
        self.truncate_operands(user, 0);
        let run = self.add_uses(user, operands);
        *self.operand_run_mut(user) = run;
    }

    /// Drops all but the first `len` operands, which keep their places in their use-lists.
    pub fn truncate_operands(&mut self, user: impl Into<Value>, len: usize) {
        let user = user.into();
        let run = self.operand_run(user);
        self.unlink_uses(run.range().skip(len));
        self.operand_run_mut(user).len = run.len.min(len as u32);
    }

    /// LLVM's `replaceAllUsesWith`: metadata that wraps `old` follows too.
    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        let mut pending = smallvec::SmallVec::<[_; 1]>::from_buf([(old, new)]);
        while let Some((old, new)) = pending.pop() {
            if old == new {
                continue;
            }
            self.metadata.replace_value(old, new);
            while let Some(slot) = self.first_use(old) {
                match self.user(slot).as_const() {
                    Some(user) => {
                        pending.extend(self.replace_in_constant(user, old, new).map(|twin| (user.into(), twin)))
                    }
                    None => self.set_use(slot, new),
                }
            }
        }
    }

    /// Leaves the use-list as it would be had the uses so far gone to a placeholder that is now replaced.
    ///
    /// That reverses the list, except that a constant moves all its uses at once, in operand order.
    pub fn resolve_in_place(&mut self, value: Value) {
        let mut next = self.uses.heads[value].take();
        let mut moved_constants = rustc_hash::FxHashSet::default();
        let mut order = Vec::new();
        while let Some(slot) = next {
            next = self.next_use(slot);
            let user = self.user(slot);
            if user.as_const().is_none() {
                order.push(slot);
            } else if moved_constants.insert(user) {
                order.extend(self.operand_run(user).range().map(Use::new).filter(|&slot| self.used(slot) == value));
            }
        }
        order.into_iter().for_each(|slot| self.uses.link(slot));
    }

    /// Moves the use that is now at position `i` to position `positions[i]`, as a `uselistorder` directive does.
    ///
    /// Returns false, and changes nothing, if the number of uses is another.
    pub fn shuffle_uses(&mut self, value: Value, positions: &[u32]) -> bool {
        let uses: Vec<Use> = self.uses(value).take(positions.len() + 1).collect();
        if uses.len() != positions.len() {
            return false;
        }
        let mut placed: Vec<_> = positions.iter().zip(uses).collect();
        placed.sort_by_key(|&(position, _)| position);
        self.uses.heads[value] = None;
        placed.into_iter().rev().for_each(|(_, slot)| self.uses.link(slot));
        true
    }

    #[inline]
    pub(super) fn add_uses(&mut self, user: Value, operands: &[Value]) -> Run {
        let run = Run { start: self.uses.values.len() as u32, len: operands.len() as u32 };
        for (slot, &operand) in run.range().map(Use::new).zip(operands) {
            let next = if self.has_use_list(operand) { self.uses.heads[operand].replace(slot) } else { None };
            self.uses.values.push(operand);
            self.uses.links.push(Link { user, previous: None, next });
            if let Some(next) = next {
                self.uses.links[next.index()].previous = Some(slot);
            }
        }
        run
    }

    pub(super) fn unlink_uses(&mut self, slots: impl Iterator<Item = usize>) {
        slots.for_each(|slot| self.uses.unlink(Use::new(slot)));
    }

    /// Rewrites every operand that is metadata.
    pub(super) fn map_metadata_operands(&mut self, map: impl Fn(super::Md) -> super::Md) {
        for value in &mut self.uses.values {
            if let Some(md) = value.as_metadata() {
                *value = map(md).into();
            }
        }
    }

    // Where the caller's type says what kind of value it is, inlining leaves one arm.
    #[inline(always)]
    pub(super) fn operand_run(&self, user: Value) -> Run {
        match user.kind() {
            ValueKind::Inst(inst) => self[inst].operands,
            ValueKind::Const(constant) => self[constant].operands,
            ValueKind::Global(global) => self[global].operands,
            _ => Run::default(),
        }
    }

    fn operand_run_mut(&mut self, user: Value) -> &mut Run {
        match user.kind() {
            ValueKind::Inst(inst) => &mut self[inst].operands,
            ValueKind::Global(global) => &mut self[global].operands,
            _ => unreachable!("only instructions and globals change their operands"),
        }
    }
}
