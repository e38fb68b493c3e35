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

pub(super) struct Scope<T: Copy> {
    named: SecondaryMap<Str, Option<Binding<T>>>,
    numbered: Vec<Option<Binding<T>>>,
    /// Numbers from `dense_limit` on, which would make `numbered` outgrow the input.
    sparse: FxHashMap<u32, Option<Binding<T>>>,
    dense_limit: usize,
    bound: Vec<Name>,
    used_early: Vec<(Name, Span)>,
    next_number: u64,
}

impl<T: Copy> Scope<T> {
    pub(super) fn new(source: &[u8]) -> Self {
        Scope {
            named: SecondaryMap::new(),
            numbered: Vec::new(),
            sparse: FxHashMap::default(),
            dense_limit: source.len() / 8 + 1024,
            bound: Vec::new(),
            used_early: Vec::new(),
            next_number: 0,
        }
    }

    #[inline]
    pub(super) fn get(&self, name: Name) -> Option<Binding<T>> {
        match name {
            Name::Text(text) => self.named[text],
            Name::Number(number) if (number as usize) < self.dense_limit => *self.numbered.get(number as usize)?,
            Name::Number(number) => *self.sparse.get(&number)?,
        }
    }

    /// Binds a name at a use that comes before its definition.
    #[inline]
    pub(super) fn promise(&mut self, name: Name, item: T, span: Span) -> T {
        self.used_early.push((name, span));
        self.bind(name, Binding { item, defined: false });
        item
    }

    #[inline]
    pub(super) fn define(&mut self, name: Name, item: T) {
        self.bind(name, Binding { item, defined: true });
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
            return fail(span, format!("numbers must rise: this one should be {} or more", self.next_number));
        }
        self.next_number = u64::from(number) + 1;
        Ok(Name::Number(number))
    }

    /// In the order in which LLVM would report them: names by their bytes, then numbers.
    pub(super) fn missing(&self, strings: &Strings) -> Vec<Missing<T>> {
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

    /// Takes time for what was bound, not for the size of the tables.
    pub(super) fn clear(&mut self) {
        while let Some(name) = self.bound.pop() {
            *self.slot(name) = None;
        }
        self.used_early.clear();
        self.next_number = 0;
    }

    #[inline]
    fn bind(&mut self, name: Name, binding: Binding<T>) {
        if self.slot(name).replace(binding).is_none() {
            self.bound.push(name);
        }
    }

    #[inline(always)]
    fn slot(&mut self, name: Name) -> &mut Option<Binding<T>> {
        match name {
            Name::Text(text) => &mut self.named[text],
            Name::Number(number) if (number as usize) < self.dense_limit => {
                if number as usize >= self.numbered.len() {
                    std::hint::cold_path();
                    self.numbered.resize(number as usize + 64, None);
                }
                &mut self.numbered[number as usize]
            }
            Name::Number(number) => self.sparse_slot(number),
        }
    }

    #[cold]
    fn sparse_slot(&mut self, number: u32) -> &mut Option<Binding<T>> {
        self.sparse.entry(number).or_default()
    }
}
