//! What the names and numbers of one kind stand for, and which are still only used, not defined.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::{Name, Parsed, fail};
use crate::ir::{Span, Str, Strings};
use crate::sort::SharedSort;

#[derive(Clone, Copy)]
pub(super) struct Binding<T> {
    pub(super) item: T,
    pub(super) defined: bool,
}

/// A name that is used but not defined, with its first use.
#[derive(Clone, Copy)]
pub(super) struct Missing<T> {
    pub(super) name: Name,
    pub(super) item: T,
    pub(super) span: Span,
}

#[derive(Clone, Copy)]
struct Slot<T> {
    item: T,
    /// The scope's `epoch` when the name was bound, plus one if it is defined.
    stamp: u32,
}

pub(super) struct Scope<T: Copy> {
    named: SecondaryMap<Str, Option<Slot<T>>>,
    numbered: Vec<Option<Slot<T>>>,
    /// Numbers from `dense_limit` on, which would make `numbered` outgrow the input.
    sparse: FxHashMap<u32, Option<Slot<T>>>,
    dense_limit: usize,
    /// Rises by two when the scope is cleared, which leaves every slot out of date.
    epoch: u32,
    used_early: Vec<(Name, Span)>,
    /// How many of those are still not defined.
    undefined: usize,
    next_number: u64,
}

impl<T: Copy> Scope<T> {
    pub(super) fn new(source: &[u8]) -> Self {
        Scope {
            named: SecondaryMap::new(),
            numbered: Vec::new(),
            sparse: FxHashMap::default(),
            dense_limit: source.len() / 8 + 1024,
            epoch: 0,
            used_early: Vec::new(),
            undefined: 0,
            next_number: 0,
        }
    }

    #[inline]
    pub(super) fn get(&self, name: Name) -> Option<Binding<T>> {
        let slot = match name {
            Name::Text(text) => self.named[text],
            Name::Number(number) if (number as usize) < self.dense_limit => *self.numbered.get(number as usize)?,
            Name::Number(number) => self.sparse_get(number),
        };
        slot.filter(|slot| slot.stamp >= self.epoch)
            .map(|slot| Binding { item: slot.item, defined: slot.stamp > self.epoch })
    }

    /// As [`Self::get`], but it may miss a large number.
    #[inline(always)]
    pub(super) fn get_small(&self, number: u32) -> Option<T> {
        self.numbered.get(number as usize)?.filter(|slot| slot.stamp >= self.epoch).map(|slot| slot.item)
    }

    /// Binds a name at a use that comes before its definition.
    #[inline]
    pub(super) fn promise(&mut self, name: Name, item: T, span: Span) -> T {
        self.used_early.push((name, span));
        self.undefined += 1;
        *self.slot(name) = Some(Slot { item, stamp: self.epoch });
        item
    }

    #[inline]
    pub(super) fn define(&mut self, name: Name, item: T) {
        let epoch = self.epoch;
        let before = self.slot(name).replace(Slot { item, stamp: epoch + 1 });
        self.undefined -= usize::from(before.is_some_and(|before| before.stamp == epoch));
    }

    /// The name that a definition gets: its own, or else the next number. Numbers must rise.
    #[inline]
    pub(super) fn claim(&mut self, name: Option<Name>, span: Span) -> Parsed<Name> {
        let number = match name {
            Some(Name::Number(number)) => number,
            Some(name) => return Ok(name),
            None => self.next_number as u32,
        };
        if u64::from(number) < self.next_number {
            return must_rise(span, self.next_number);
        }
        self.next_number = u64::from(number) + 1;
        Ok(Name::Number(number))
    }

    /// Whether all that was used so far is defined.
    #[inline]
    pub(super) fn is_complete(&self) -> bool {
        self.undefined == 0
    }

    /// In the order in which LLVM would report them: names by their bytes, then numbers.
    pub(super) fn missing(&self, strings: &Strings) -> Vec<Missing<T>> {
        if self.is_complete() {
            return Vec::new();
        }
        let still = |&(name, span): &(Name, Span)| {
            self.get(name).filter(|binding| !binding.defined).map(|binding| Missing { name, item: binding.item, span })
        };
        let mut missing: Vec<_> = self.used_early.iter().filter_map(still).collect();
        missing.shared_sort_by_key(|missing| match missing.name {
            Name::Text(text) => (None, &strings[text]),
            Name::Number(number) => (Some(number), &[][..]),
        });
        missing
    }

    pub(super) fn clear(&mut self) {
        self.epoch += 2;
        self.used_early.clear();
        self.undefined = 0;
        self.next_number = 0;
    }

    #[inline(always)]
    fn slot(&mut self, name: Name) -> &mut Option<Slot<T>> {
        match name {
            Name::Number(number) if (number as usize) < self.numbered.len() => &mut self.numbered[number as usize],
            _ => self.other_slot(name),
        }
    }

    #[inline(never)]
    fn other_slot(&mut self, name: Name) -> &mut Option<Slot<T>> {
        match name {
            Name::Text(text) => &mut self.named[text],
            Name::Number(number) if (number as usize) < self.dense_limit => {
                self.numbered.resize((number as usize + 256).min(self.dense_limit), None);
                &mut self.numbered[number as usize]
            }
            Name::Number(number) => self.sparse.entry(number).or_default(),
        }
    }

    #[cold]
    fn sparse_get(&self, number: u32) -> Option<Slot<T>> {
        *self.sparse.get(&number)?
    }
}

#[cold]
fn must_rise(span: Span, least: u64) -> Parsed<Name> {
    fail(span, format!("numbers must rise: this one should be {least} or more"))
}
