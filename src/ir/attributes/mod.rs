//! Attributes, interned: equal sets and equal lists have equal handles, and the default handle is the empty one.

mod kind;
pub mod packed;

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::kind::{AttrKind, Payload, Places};
use super::{Str, Strings, Type};
use crate::num::Int;
use crate::sort::SharedSort;

/// One attribute. Integer payloads are packed as in bitcode; [`packed`] has the layouts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    Flag(AttrKind),
    Int(AttrKind, u64),
    Type(AttrKind, Type),
    /// `range(iN lower, upper)`
    Range(Int, Int),
    Initializes(Box<[(i64, i64)]>),
    /// `"key"="value"`; without a value, `value` is the empty string.
    String {
        key: Str,
        value: Str,
    },
}

impl Attr {
    /// `None` for a string attribute.
    pub fn kind(&self) -> Option<AttrKind> {
        match *self {
            Self::Flag(kind) | Self::Int(kind, _) | Self::Type(kind, _) => Some(kind),
            Self::Range(..) => Some(AttrKind::Range),
            Self::Initializes(_) => Some(AttrKind::Initializes),
            Self::String { .. } => None,
        }
    }

    /// Named attributes sort by kind, and strings after them by key. A set has one attribute per rank.
    fn rank<'a>(&self, strings: &'a Strings) -> (usize, &'a [u8]) {
        match self {
            Self::String { key, .. } => (usize::MAX, &strings[*key]),
            _ => (self.kind().map_or(0, |kind| kind as usize), &[]),
        }
    }
}

/// The attributes of one function, return value, parameter or global variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AttrSet(u32);

/// The attributes of a function or call: a set for each [`AttrSlot`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AttrList(u32);

macro_rules! handle {
    ($name:ident) => {
        impl $name {
            pub fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// A dense number, for side tables.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
handle!(AttrSet);
handle!(AttrList);

/// A place in an [`AttrList`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttrSlot {
    Function,
    Return,
    Param(usize),
}

impl AttrSlot {
    fn position(self) -> usize {
        match self {
            Self::Function => 0,
            Self::Return => 1,
            Self::Param(index) => index + 2,
        }
    }

    fn at(position: usize) -> Self {
        match position {
            0 => Self::Function,
            1 => Self::Return,
            _ => Self::Param(position - 2),
        }
    }
}

/// Numbers slices in the order in which they are first seen. The empty slice is number 0.
#[derive(Clone, Debug)]
struct Pool<T> {
    items: Vec<Arc<[T]>>,
    numbers: FxHashMap<Arc<[T]>, u32>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: vec![Arc::from([])], numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Pool<T> {
    fn intern(&mut self, slice: &[T]) -> u32 {
        if slice.is_empty() {
            return 0;
        }
        if let Some(&number) = self.numbers.get(slice) {
            return number;
        }
        let number = self.items.len() as u32;
        let item: Arc<[T]> = slice.into();
        self.items.push(item.clone());
        self.numbers.insert(item, number);
        number
    }
}

/// The store of a module's attribute sets and lists. Indexing by an [`AttrSet`] gives its attributes in order.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    sets: Pool<Attr>,
    lists: Pool<AttrSet>,
    /// By kind, the set of just that flag, or the empty set until it is asked for.
    flags: Vec<AttrSet>,
}

impl Index<AttrSet> for Attributes {
    type Output = [Attr];

    fn index(&self, set: AttrSet) -> &[Attr] {
        &self.sets.items[set.index()]
    }
}

impl Attributes {
    pub fn set_count(&self) -> usize {
        self.sets.items.len()
    }

    pub fn list_count(&self) -> usize {
        self.lists.items.len()
    }

    /// Interns attributes given in any order, and leaves `attrs` empty. Of two of a kind, the later wins.
    pub fn intern_set(&mut self, attrs: &mut Vec<Attr>, strings: &Strings) -> AttrSet {
        if !attrs.is_sorted_by(|a, b| a.rank(strings) < b.rank(strings)) {
            attrs.reverse();
            attrs.shared_sort_by(|a, b| a.rank(strings).cmp(&b.rank(strings)));
            attrs.dedup_by(|a, b| a.rank(strings) == b.rank(strings));
        }
        let set = AttrSet(self.sets.intern(attrs));
        attrs.clear();
        set
    }

    /// As [`Self::intern_set`]. Attributes in order that were interned before cost no allocation.
    pub fn intern_slice(&mut self, attrs: &[Attr], strings: &Strings) -> AttrSet {
        match self.sets.numbers.get(attrs) {
            Some(&number) => AttrSet(number),
            None => self.intern_set(&mut attrs.to_vec(), strings),
        }
    }

    /// The set of one attribute that has no payload, as most sets of a parameter are.
    pub fn intern_flag(&mut self, kind: AttrKind) -> AttrSet {
        if self.flags.len() <= kind as usize {
            self.flags.resize(kind as usize + 1, AttrSet::default());
        }
        if self.flags[kind as usize].is_empty() {
            self.flags[kind as usize] = AttrSet(self.sets.intern(&[Attr::Flag(kind)]));
        }
        self.flags[kind as usize]
    }

    pub fn intern_list(&mut self, function: AttrSet, ret: AttrSet, params: &[AttrSet]) -> AttrList {
        let mut sets = SmallVec::<[AttrSet; 16]>::from_slice(&[function, ret]);
        sets.extend_from_slice(params);
        self.intern_positions(&sets)
    }

    fn intern_positions(&mut self, sets: &[AttrSet]) -> AttrList {
        let used = sets.iter().rposition(|set| !set.is_empty()).map_or(0, |last| last + 1);
        AttrList(self.lists.intern(&sets[..used]))
    }

    /// The set at one place of a list.
    pub fn at(&self, list: AttrList, slot: AttrSlot) -> AttrSet {
        self.lists.items[list.index()].get(slot.position()).copied().unwrap_or_default()
    }

    pub fn function(&self, list: AttrList) -> AttrSet {
        self.at(list, AttrSlot::Function)
    }

    pub fn ret(&self, list: AttrList) -> AttrSet {
        self.at(list, AttrSlot::Return)
    }

    pub fn param(&self, list: AttrList, index: usize) -> AttrSet {
        self.at(list, AttrSlot::Param(index))
    }

    /// The sets of a list that are not empty, in the order of bitcode: function, return value, parameters.
    pub fn slots(&self, list: AttrList) -> impl Iterator<Item = (AttrSlot, AttrSet)> + '_ {
        let sets = self.lists.items[list.index()].iter().enumerate();
        sets.filter(|(_, set)| !set.is_empty()).map(|(position, &set)| (AttrSlot::at(position), set))
    }

    pub fn get(&self, set: AttrSet, kind: AttrKind) -> Option<&Attr> {
        self[set].iter().find(|attr| attr.kind() == Some(kind))
    }

    pub fn has(&self, set: AttrSet, kind: AttrKind) -> bool {
        self.get(set, kind).is_some()
    }

    /// Whether any set that was ever made has an attribute of this kind.
    pub fn any_set_has(&self, kind: AttrKind) -> bool {
        (0..self.set_count() as u32).any(|set| self.has(AttrSet(set), kind))
    }

    pub fn int(&self, set: AttrSet, kind: AttrKind) -> Option<u64> {
        match self.get(set, kind)? {
            Attr::Int(_, value) => Some(*value),
            _ => None,
        }
    }

    /// The lower and upper bound of a `range` attribute.
    pub fn range(&self, set: AttrSet) -> Option<(&Int, &Int)> {
        match self.get(set, AttrKind::Range)? {
            Attr::Range(lower, upper) => Some((lower, upper)),
            _ => None,
        }
    }

    /// The value of a string attribute.
    pub fn string<'a>(&self, set: AttrSet, name: &str, strings: &'a Strings) -> Option<&'a [u8]> {
        self[set].iter().find_map(|attr| match *attr {
            Attr::String { key, value } if strings[key] == *name.as_bytes() => Some(&strings[value]),
            _ => None,
        })
    }

    /// `set` with `attr` in place of any attribute of its kind.
    pub fn with(&mut self, set: AttrSet, attr: Attr, strings: &Strings) -> AttrSet {
        let mut attrs = self[set].to_vec();
        attrs.push(attr);
        self.intern_set(&mut attrs, strings)
    }

    /// The attributes of `set` that `keep` accepts.
    pub fn filtered(&mut self, set: AttrSet, keep: impl Fn(&Attr) -> bool) -> AttrSet {
        let attrs: Vec<Attr> = self[set].iter().filter(|attr| keep(attr)).cloned().collect();
        AttrSet(self.sets.intern(&attrs))
    }

    pub fn without(&mut self, set: AttrSet, kinds: &[AttrKind]) -> AttrSet {
        self.filtered(set, |attr| attr.kind().is_none_or(|kind| !kinds.contains(&kind)))
    }

    /// `list` with `set` at `slot`.
    pub fn replaced(&mut self, list: AttrList, slot: AttrSlot, set: AttrSet) -> AttrList {
        if self.at(list, slot) == set {
            return list;
        }
        let mut sets = SmallVec::<[AttrSet; 16]>::from_slice(&self.lists.items[list.index()]);
        sets.resize(sets.len().max(slot.position() + 1), AttrSet::default());
        sets[slot.position()] = set;
        self.intern_positions(&sets)
    }

    pub fn list_with(&mut self, list: AttrList, slot: AttrSlot, attr: Attr, strings: &Strings) -> AttrList {
        let set = self.with(self.at(list, slot), attr, strings);
        self.replaced(list, slot, set)
    }

    pub fn list_without(&mut self, list: AttrList, slot: AttrSlot, kinds: &[AttrKind]) -> AttrList {
        let set = self.without(self.at(list, slot), kinds);
        self.replaced(list, slot, set)
    }
}
