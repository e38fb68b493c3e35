//! Interned slices: all stand end to end in one buffer, and equal ones share a handle.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use cranelift_entity::EntityRef;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

entity! {
    /// A string of bytes, which need not be UTF-8.
    Str
}

entity! {
    /// A list of small numbers, such as the indices of an `extractvalue`.
    Indices
}

pub type Strings = Interner<Str, u8>;

/// A run of items in a shared buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Run {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Run {
    pub(super) fn append<T: Copy>(buffer: &mut Vec<T>, items: &[T]) -> Run {
        let run = Run { start: buffer.len() as u32, len: items.len() as u32 };
        buffer.extend_from_slice(items);
        run
    }

    #[inline]
    pub(super) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

/// A hash that is kept beside a handle, so that a growing table need not read the data again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ShortHash(u32);

impl ShortHash {
    #[inline]
    pub(super) fn of(key: impl Hash) -> Self {
        let hash = FxBuildHasher.hash_one(key);
        ShortHash((hash ^ (hash >> 32)) as u32)
    }

    /// The table reads both ends of a 64-bit hash.
    #[inline]
    pub(super) fn wide(self) -> u64 {
        u64::from(self.0) << 32 | u64::from(self.0)
    }
}

#[derive(Clone)]
pub struct Interner<K, T> {
    items: Vec<T>,
    /// Where each slice starts, and last where the next one will.
    bounds: Vec<u32>,
    table: HashTable<(K, ShortHash)>,
    key: PhantomData<K>,
}

impl<K, T> Default for Interner<K, T> {
    fn default() -> Self {
        Interner { items: Vec::new(), bounds: vec![0], table: HashTable::new(), key: PhantomData }
    }
}

impl<K: EntityRef, T: Copy + Eq + Hash> Interner<K, T> {
    pub fn intern(&mut self, slice: &[T]) -> K {
        let hash = ShortHash::of(slice);
        if let Some(key) = self.find(slice, hash) {
            return key;
        }
        let key = K::new(self.bounds.len() - 1);
        self.items.extend_from_slice(slice);
        self.bounds.push(self.items.len() as u32);
        self.table.insert_unique(hash.wide(), (key, hash), |entry| entry.1.wide());
        key
    }

    /// The handle of a slice that was interned before.
    pub fn get(&self, slice: &[T]) -> Option<K> {
        self.find(slice, ShortHash::of(slice))
    }

    #[inline]
    fn find(&self, slice: &[T], hash: ShortHash) -> Option<K> {
        self.table.find(hash.wide(), |&(key, other)| other == hash && self[key] == *slice).map(|entry| entry.0)
    }
}

impl<K: EntityRef, T> std::ops::Index<K> for Interner<K, T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: K) -> &[T] {
        &self.items[self.bounds[key.index()] as usize..self.bounds[key.index() + 1] as usize]
    }
}
