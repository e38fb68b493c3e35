//! Lines up two tables, and finds the rule behind each difference.
//!
//! The longest sequence of entries that both tables have in the same order stands still. Every other entry was added,
//! dropped or moved by some rule, and shifts the IDs of all that follow it by one.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::rules::{Rule, explain};
use super::{Entry, Section};
use crate::document::Entity;
use crate::views::numbering::setup::Setup;

/// By how much each rule has raised the second side's IDs over the first's.
pub(super) type Shifts = [i32; Rule::ALL.len()];

pub(super) enum Verdict {
    Same,
    /// The rule acts on this entry itself.
    Moved(Rule),
    Shifted(Rc<Shifts>),
}

pub(super) struct Pair {
    /// The entry's ID on each side.
    pub ids: [Option<u32>; 2],
    /// As the first side that has it knows it.
    pub entry: Entry,
    pub verdict: Verdict,
}

/// What makes two entries the same thing.
#[derive(PartialEq, Eq, Hash)]
enum Key<'e> {
    Handle(Entity, &'e [u32]),
    /// Across dialects the modules differ, but the text that they were read from is the same.
    Place(u32, u32, bool, &'e [u32]),
    Text(String, &'e [u32]),
}

fn key<'e>(setup: &Setup, entry: &'e Entry, same_module: bool) -> Key<'e> {
    if same_module {
        return Key::Handle(entry.entity, &entry.shuffle);
    }
    let wrapped = if let Entity::Metadata(md) = entry.entity { setup.module().metadata.as_value(md) } else { None };
    let entity = wrapped.map_or(entry.entity, Entity::from);
    let is_node = matches!(entity, Entity::Metadata(_));
    match setup.own(entity).map(|own| setup.document.span(own)).filter(|span| !span.is_none()) {
        Some(span) => Key::Place(span.start, span.end, is_node, &entry.shuffle),
        None => Key::Text(whole_text(setup, entity), &entry.shuffle),
    }
}

/// Not cut short, as mangled names can differ in their last bytes alone. The dialects spell a backslash differently.
fn whole_text(setup: &Setup, entity: Entity) -> String {
    let text = setup.printed_up_to(usize::MAX, |printer| match entity {
        Entity::Type(ty) => printer.ty(ty),
        Entity::Metadata(md) => printer.metadata(md),
        _ => entity.value().into_iter().for_each(|value| printer.typed_operand(value)),
    });
    text.replace(r"\\", r"\5C")
}

/// `shifts` holds those from before the sections, and is left with those after them.
pub(super) fn align(setups: [&Setup; 2], sections: [&Section; 2], shifts: &mut Shifts) -> Vec<Pair> {
    let same_module = setups[0].module().dialect == setups[1].module().dialect;
    let [first, second] = sections.map(|section| &section.entries);
    let mut places: FxHashMap<Key, usize> =
        second.iter().enumerate().map(|(place, entry)| (key(setups[1], entry, same_module), place)).collect();
    let partners: Vec<_> = first.iter().map(|entry| places.remove(&key(setups[0], entry, same_module))).collect();
    let mut backward = vec![None; second.len()];
    for (place, partner) in partners.iter().enumerate() {
        partner.iter().for_each(|&partner| backward[partner] = Some(place));
    }

    let pair = |places: [Option<usize>; 2], entry: &Entry, verdict| {
        let ids = [0, 1].map(|side| places[side].map(|place| sections[side].first_id + place as u32));
        Pair { ids, entry: entry.clone(), verdict: if ids[0] == ids[1] { Verdict::Same } else { verdict } }
    };
    let rule =
        |[a, b]: [Option<usize>; 2]| explain([(setups[0], a.map(|a| &first[a])), (setups[1], b.map(|b| &second[b]))]);
    let (mut pairs, mut next, mut so_far) = (Vec::new(), (0, 0), Rc::new(*shifts));
    for (still_a, still_b) in longest_rising(&partners).into_iter().chain([(first.len(), second.len())]) {
        for a in next.0..still_a {
            let rule = rule([Some(a), partners[a]]);
            shifts[rule as usize] -= 1;
            pairs.push(pair([Some(a), partners[a]], &first[a], Verdict::Moved(rule)));
        }
        for b in next.1..still_b {
            let rule = rule([backward[b], Some(b)]);
            shifts[rule as usize] += 1;
            pairs.extend(backward[b].is_none().then(|| pair([None, Some(b)], &second[b], Verdict::Moved(rule))));
        }
        if *so_far != *shifts {
            so_far = Rc::new(*shifts);
        }
        let still = |entry| pair([Some(still_a), Some(still_b)], entry, Verdict::Shifted(so_far.clone()));
        pairs.extend(first.get(still_a).map(still));
        next = (still_a + 1, still_b + 1);
    }
    pairs
}

/// The longest sequence of places whose partners rise, each with its partner; by patience sorting.
fn longest_rising(partners: &[Option<usize>]) -> Vec<(usize, usize)> {
    let mut ends: Vec<(usize, usize)> = Vec::new();
    let mut before = vec![None; partners.len()];
    for (place, partner) in partners.iter().enumerate().filter_map(|(place, partner)| Some((place, (*partner)?))) {
        let len = ends.partition_point(|end| end.1 < partner);
        before[place] = len.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(len) {
            Some(end) => *end = (place, partner),
            None => ends.push((place, partner)),
        }
    }
    let mut sequence: Vec<_> = std::iter::successors(ends.last().copied(), |&(place, _)| before[place]).collect();
    sequence.reverse();
    sequence
}
