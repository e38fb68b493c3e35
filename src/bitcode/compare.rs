//! Finds the first record in which two files differ.
//!
//! Left aside is what follows from the layout or the producer rather than from the module: the identification, file
//! offsets, the order of local names, the places of names in the string table, and the tables for linkers and ThinLTO.

use std::ops::Range;

use super::decode::{Meaning, decode};
use super::outline::{ItemId, Kind, Outline};
use super::schema::{self, metadata, module, symbols};
use super::stream::BLOCK_INFO;
use crate::sort::SharedSort;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The entry in each file.
    pub items: [ItemId; 2],
    /// The records are the same, and only their packing differs.
    pub only_encoding: bool,
}

/// A difference in what the records say comes before any in how they are abbreviated, which other writers are free to
/// choose and which would otherwise hide all else. `blocks` are the items to compare: of the module, or of a function.
pub fn first_mismatch(files: [&Outline; 2], blocks: [Range<ItemId>; 2]) -> Option<Mismatch> {
    [false, true].into_iter().find_map(|encoding| {
        let [left, right] = [0, 1].map(|side| compared(files[side], blocks[side].clone(), encoding));
        let differs = |&(left, right): &(ItemId, ItemId)| !same(files, [left, right], encoding);
        left.into_iter().zip(right).find(differs).map(|items| Mismatch { items: items.into(), only_encoding: encoding })
    })
}

/// The entries that count, in a canonical order.
fn compared(outline: &Outline, mut ids: Range<ItemId>, encoding: bool) -> Vec<ItemId> {
    let mut items = Vec::new();
    while let Some(id) = ids.next() {
        let item = outline.item(id);
        match (item.kind, item.block, item.code) {
            (_, schema::summary::ID | schema::full_summary::ID, _) | (Kind::Record, module::ID, module::HASH) => {}
            (Kind::Abbrev { .. }, ..) | (_, BLOCK_INFO, _) if !encoding => {}
            (Kind::Record, symbols::ID, _) => {
                let is_name = |&id: &ItemId| outline.item(id).kind == Kind::Record;
                let mut names: Vec<_> = (id..ids.end).take_while(is_name).collect();
                ids.start = id + names.len() as ItemId;
                names.shared_sort_by_key(|&id| (outline.item(id).code, outline.record(id).operands.first().copied()));
                items.extend(names);
            }
            _ => items.push(id),
        }
    }
    items
}

fn same(files: [&Outline; 2], ids: [ItemId; 2], encoding: bool) -> bool {
    let [left, right] = [0, 1].map(|side| files[side].item(ids[side]));
    if encoding && files[0].encodings(ids[0]) != files[1].encodings(ids[1]) {
        return false;
    }
    match (left.kind, right.kind) {
        _ if (left.block, left.code) != (right.block, right.code) => false,
        (Kind::Enter { inner_width: left, .. }, Kind::Enter { inner_width: right, .. }) => !encoding || left == right,
        (Kind::Record, Kind::Record) => encoding || same_operands(files, ids),
        (left, right) => left == right,
    }
}

fn same_operands(files: [&Outline; 2], ids: [ItemId; 2]) -> bool {
    let [left, right] = [0, 1].map(|side| files[side].record(ids[side]));
    match (files[0].item(ids[0]).block, left.code) {
        _ if left.operands == right.operands
            && left.blob == right.blob
            && files[0].item(ids[0]).block != module::ID =>
        {
            true
        }
        (module::ID, module::VSTOFFSET) | (metadata::ID, metadata::INDEX | metadata::INDEX_OFFSET) => true,
        (symbols::ID, symbols::FNENTRY) => left.operands.first() == right.operands.first(),
        (module::ID, _) => {
            // A name counts by its bytes, and any other operand by its value.
            let canonical = |side: usize, operands: &[u64]| -> Vec<_> {
                let decoded = decode(files[side], ids[side], operands, None, usize::MAX).into_iter();
                decoded
                    .map(|decoded| match decoded.meaning {
                        Meaning::Symbol(name) => (name, Vec::new()),
                        _ => (None, operands[decoded.operands].to_vec()),
                    })
                    .collect()
            };
            canonical(0, &left.operands) == canonical(1, &right.operands)
        }
        _ => false,
    }
}
