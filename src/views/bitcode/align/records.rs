//! Pairs the entries of two files by what they are about, and says how each pair differs.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::content::{Content, Standing};
use super::listing::{LineId, Listing, Texts};
use super::sequence::longest_rise;
use super::{Cause, Pair};
use crate::bitcode::decode::{Decoded, Meaning, decode};
use crate::bitcode::outline::{Defines, ItemId, Kind};
use crate::bitcode::schema::{self, constants, function, metadata, module, symbols, types};
use crate::document::Entity;
use crate::ir::ValueKind;
use crate::views::bitcode::file::BitcodeFile;

/// So much of its text tells one constant or string from another. Any that it does not pair up in order.
const MOST_BYTES: usize = 1000;
const MOST_OPERANDS: usize = 64;

/// What an entry is about, in terms that hold for both files.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum About {
    /// A line of the first listing, in a role such as "its debug location", and which argument if it is a header.
    Line {
        line: LineId,
        role: u32,
        position: u32,
    },
    Text(u32),
}

#[derive(Clone, Copy)]
enum Identity {
    /// The function is known by the line of its header in the first listing.
    Known { function: Option<LineId>, block: u32, about: About },
    /// It has no partner, and this is why.
    Alone(Cause),
}

#[derive(Clone, Copy)]
struct Entry {
    identity: Identity,
    /// The start of the block that holds it.
    parent: Option<ItemId>,
    /// What the comparison of content says of the line that it is about.
    standing: Standing,
    partner: Option<ItemId>,
}

struct Side<'a> {
    index: usize,
    file: &'a BitcodeFile<'a>,
    listing: &'a Listing<'a>,
    standings: &'a [Standing],
}

/// Also gives, for each line of each listing, the record that defines it.
pub fn pair(
    files: [&BitcodeFile; 2],
    listings: [&Listing; 2],
    content: &Content,
    texts: &mut Texts,
) -> (Vec<Pair>, [Vec<Option<ItemId>>; 2]) {
    let sides = [0, 1].map(|index| Side {
        index,
        file: files[index],
        listing: listings[index],
        standings: &content.standings[index],
    });
    let mut entries = [0, 1].map(|side| sides[side].entries(texts));
    join(&mut entries, |function, block, about| Some((function, block, about)));
    // One writer keeps constants and metadata in the module where another has them in the function that uses them.
    join(&mut entries, |_, block, about| matches!(block, constants::ID | metadata::ID).then_some((None, block, about)));
    let judge = Judge::new(&sides, &entries, content);
    (judge.pairs(), sides.each_ref().map(Side::line_items))
}

/// Gives each entry without a partner the next such entry of the other file that has the same key.
fn join(
    entries: &mut [Vec<Entry>; 2],
    key: impl Fn(Option<LineId>, u32, About) -> Option<(Option<LineId>, u32, About)>,
) {
    let key = |entry: &Entry| match entry.identity {
        Identity::Known { function, block, about } if entry.partner.is_none() => key(function, block, about),
        _ => None,
    };
    let [lefts, rights] = entries;
    let mut waiting = FxHashMap::<_, VecDeque<ItemId>>::default();
    for (id, entry) in (0..).zip(rights.iter()) {
        if let Some(key) = key(entry) {
            waiting.entry(key).or_default().push_back(id);
        }
    }
    for (id, entry) in (0..).zip(lefts) {
        if let Some(partner) = key(entry).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
            (entry.partner, rights[partner as usize].partner) = (Some(partner), Some(id));
        }
    }
}

impl Side<'_> {
    fn line_of(&self, entity: Entity) -> Option<LineId> {
        let span = self.file.document.span(entity);
        if span.is_none() { None } else { self.listing.line_at(span.start as usize) }
    }

    /// The line in the first listing that stands for this one of ours.
    fn shared_line(&self, line: LineId) -> Option<LineId> {
        self.standings[line].partner.map(|partner| if self.index == 0 { line } else { partner })
    }

    fn line_items(&self) -> Vec<Option<ItemId>> {
        let mut items = vec![None; self.listing.lines.len()];
        for id in 0..self.file.outline.items.len() as ItemId {
            if let Some(line) = self.file.defined(id).and_then(|entity| self.line_of(entity)) {
                items[line].get_or_insert(id);
            }
        }
        items
    }

    fn entries(&self, texts: &mut Texts) -> Vec<Entry> {
        let outline = &self.file.outline;
        let compared = outline.module_items();
        let header = |scope| self.file.function(scope).and_then(|function| self.line_of(function.into()));
        let (mut entries, mut open) = (Vec::new(), Vec::<ItemId>::new());
        for (id, item) in (0..).zip(&outline.items) {
            open.truncate(usize::from(item.depth) + usize::from(item.kind == Kind::End));
            let line = self.file.subject(id).and_then(|subject| Some((subject, self.line_of(subject)?)));
            let is_aside = matches!(item.block, schema::summary::ID | schema::full_summary::ID)
                || item.block == module::ID && matches!(item.code, module::HASH | module::GUIDLIST);
            let function = header(item.scope).map(|header| self.shared_line(header));
            let identity = match (function, self.about(id, line, texts)) {
                _ if is_aside || !compared.contains(&id) => Identity::Alone(Cause::LeftAside),
                (Some(None), _) | (_, None) => Identity::Alone(Cause::Content),
                (function, Some(about)) => Identity::Known { function: function.flatten(), block: item.block, about },
            };
            let standing = line.map_or(Standing::default(), |(_, line)| self.standings[line]);
            entries.push(Entry { identity, parent: open.last().copied(), standing, partner: None });
            if matches!(item.kind, Kind::Enter { .. }) {
                open.push(id);
            }
        }
        entries
    }

    /// `None` if it is about a line that the other file lacks.
    fn about(&self, id: ItemId, line: Option<(Entity, LineId)>, texts: &mut Texts) -> Option<About> {
        let (file, item) = (self.file, self.file.outline.item(id));
        let text = match (item.kind, line) {
            (Kind::Record, Some((subject, line))) => {
                let position =
                    subject.value().and_then(|value| value.as_arg()).map(|arg| file.document.module[arg].position);
                let role = match (item.defines, item.code) {
                    (Defines::Nothing, function::DEBUG_LOC_AGAIN) => function::DEBUG_LOC,
                    (Defines::Nothing, code) => code,
                    _ => 0,
                };
                return Some(About::Line {
                    line: self.shared_line(line)?,
                    role,
                    position: position.unwrap_or(u32::MAX),
                });
            }
            (Kind::Record, None) => self.record_text(id),
            (Kind::Abbrev { .. }, _) => format!("{:?}", file.outline.encodings(id)),
            (Kind::Enter { .. }, _) => "enter".to_owned(),
            (Kind::End | Kind::Wrapper | Kind::Magic | Kind::Damage(_), _) => "end".to_owned(),
        };
        Some(About::Text(texts.number(text.as_bytes())))
    }

    fn record_text(&self, id: ItemId) -> String {
        let (file, item) = (self.file, self.file.outline.item(id));
        let (module, snippets) = (&file.document.module, &file.document.snippets);
        match file.subject(id) {
            Some(Entity::Type(ty)) => return snippets.text(module, MOST_BYTES, |printer| printer.ty(ty)),
            Some(Entity::Metadata(md)) if module.metadata.as_node(md).is_none_or(|node| node.operands.is_empty()) => {
                return snippets.text(module, MOST_BYTES, |printer| printer.metadata(md));
            }
            Some(Entity::Value(value)) if matches!(value.kind(), ValueKind::Const(_)) => {
                return snippets.text(module, MOST_BYTES, |printer| printer.typed_operand(value));
            }
            _ => {}
        }
        if is_bookkeeping(item.block, item.code) {
            return item.code.to_string();
        }
        let decoded = file.decode(id, &file.outline.record(id), MOST_OPERANDS);
        let said = decoded.iter().skip(usize::from(has_own_id(item.block, item.code)));
        let said: Vec<String> = said.map(|decoded| file.brief(item.scope, &decoded.meaning).text).collect();
        format!("{} {}", item.code, said.join(" "))
    }
}

/// Whether a record only counts or locates others.
fn is_bookkeeping(block: u32, code: u32) -> bool {
    is_offset(block, code)
        || matches!((block, code), (types::ID, types::NUMENTRY) | (function::ID, function::DECLAREBLOCKS))
        || matches!(
            (block, code),
            (metadata::ID, metadata::STRINGS | metadata::NAMED_NODE) | (module::ID, module::VERSION)
        )
}

fn is_offset(block: u32, code: u32) -> bool {
    matches!((block, code), (module::ID, module::VSTOFFSET) | (symbols::ID, symbols::FNENTRY))
        || matches!((block, code), (metadata::ID, metadata::INDEX | metadata::INDEX_OFFSET))
}

/// Whether a record's first operand is the ID that it defines.
fn has_own_id(block: u32, code: u32) -> bool {
    block == schema::attribute_groups::ID
        || matches!(block, metadata::ID | schema::metadata_kinds::ID) && code == metadata::KIND
}

struct Judge<'a> {
    sides: &'a [Side<'a>; 2],
    entries: &'a [Vec<Entry>; 2],
    /// The entries of the first file that stand elsewhere in the second.
    moved: FxHashSet<ItemId>,
    /// What each file has an entry about, in any function. Empty if the content is the same.
    subjects: [FxHashSet<(u32, About)>; 2],
    /// The functions whose content differs.
    changed: FxHashSet<LineId>,
}

impl<'a> Judge<'a> {
    fn new(sides: &'a [Side<'a>; 2], entries: &'a [Vec<Entry>; 2], content: &Content) -> Self {
        let subject = |entry: &Entry| match entry.identity {
            Identity::Known { block, about, .. } if !content.changes.is_empty() => Some((block, about)),
            _ => None,
        };
        let subjects = entries.each_ref().map(|entries| entries.iter().filter_map(subject).collect());
        let changed = content.changes.iter().filter_map(|change| change.function[0]).collect();
        let mut judge = Judge { sides, entries, moved: FxHashSet::default(), subjects, changed };
        judge.find_moved();
        judge
    }

    /// In each block, as few entries as can be are taken to have moved.
    fn find_moved(&mut self) {
        let ([lefts, rights], outline) = (self.entries, &self.sides[0].file.outline);
        let mut blocks = FxHashMap::<Option<ItemId>, (Vec<ItemId>, Vec<ItemId>)>::default();
        for (id, entry) in (0..).zip(lefts) {
            let item = outline.item(id);
            let follows_others = match item.kind {
                Kind::Record => {
                    matches!(
                        (item.block, item.code),
                        (constants::ID, constants::SETTYPE) | (types::ID, types::STRUCT_NAME)
                    ) || item.block == symbols::ID
                }
                Kind::Enter { .. } => false,
                _ => true,
            };
            let Some(partner) = entry.partner.filter(|_| !follows_others) else { continue };
            if entry.parent.and_then(|parent| lefts[parent as usize].partner) == rights[partner as usize].parent {
                let (ids, partners) = blocks.entry(entry.parent).or_default();
                ids.push(id);
                partners.push(partner);
            } else {
                self.moved.insert(id);
            }
        }
        for (ids, partners) in blocks.into_values() {
            self.moved
                .extend(ids.into_iter().zip(longest_rise(&partners)).filter(|(_, stays)| !stays).map(|(id, _)| id));
        }
    }

    /// An entry that only the second file has comes after the one that it follows there.
    fn pairs(&self) -> Vec<Pair> {
        let [lefts, rights] = self.entries;
        let alone_from = |start: ItemId| {
            let ids = (start..rights.len() as ItemId).take_while(|&id| rights[id as usize].partner.is_none());
            ids.map(|id| self.alone(1, id))
        };
        let (mut pairs, mut waiting): (Vec<Pair>, Vec<Pair>) = (Vec::new(), alone_from(0).collect());
        for (id, entry) in (0..).zip(lefts) {
            let Some(partner) = entry.partner else {
                pairs.push(self.alone(0, id));
                continue;
            };
            pairs.append(&mut waiting);
            pairs.push(self.partners([id, partner]));
            waiting.extend(alone_from(partner + 1));
        }
        pairs.append(&mut waiting);
        pairs
    }

    fn alone(&self, side: usize, id: ItemId) -> Pair {
        let (entry, item) = (&self.entries[side][id as usize], self.sides[side].file.outline.item(id));
        let mut pair = Pair { items: [0, 1].map(|it| (it == side).then_some(id)), order: None, rest: None };
        let cause = match entry.identity {
            Identity::Alone(cause) => cause,
            Identity::Known { .. } if entry.standing.is_changed && item.kind == Kind::Record => Cause::Content,
            Identity::Known { block: schema::use_lists::ID, .. } if item.kind == Kind::Record => Cause::UseListOrder,
            Identity::Known { .. } if item.kind == Kind::End => Cause::Framing,
            // A type or a constant that is not in the other file at all is there for what has changed.
            Identity::Known { function, block, about } if !self.subjects[side].is_empty() => {
                let is_part = matches!(block, types::ID | constants::ID | metadata::ID | module::ID)
                    || matches!(block, schema::attribute_groups::ID | schema::attribute_lists::ID);
                let is_new = item.kind == Kind::Record && is_part && !self.subjects[1 - side].contains(&(block, about));
                let is_in_change = function.is_some_and(|function| self.changed.contains(&function));
                if is_new || is_in_change { Cause::Content } else { Cause::OnlyIn(side) }
            }
            Identity::Known { .. } => Cause::OnlyIn(side),
        };
        *(if cause == Cause::UseListOrder { &mut pair.order } else { &mut pair.rest }) = Some(cause);
        pair
    }

    fn partners(&self, ids: [ItemId; 2]) -> Pair {
        let outlines = self.sides.each_ref().map(|side| &side.file.outline);
        let [left, right] = [0, 1].map(|side| outlines[side].item(ids[side]));
        let standing = self.entries[0][ids[0] as usize].standing;
        let mut pair =
            Pair { items: ids.map(Some), order: self.moved.contains(&ids[0]).then_some(Cause::Place), rest: None };
        let is_packed_alike = match (left.kind, right.kind) {
            (Kind::Enter { inner_width, .. }, Kind::Enter { inner_width: other, .. }) => inner_width == other,
            _ => outlines[0].encodings(ids[0]) == outlines[1].encodings(ids[1]),
        };
        let operands = if left.kind == Kind::Record { self.operands(ids) } else { Operands::default() };
        if left.block == schema::use_lists::ID && operands.has_other_form {
            pair.order = Some(Cause::UseListOrder);
        } else if left.kind == Kind::Record && standing.is_changed && left.defines != Defines::Nothing
            || operands.has_other_form && (standing.is_changed || standing.has_changed_node)
        {
            return Pair { rest: Some(Cause::Content), ..pair };
        } else if operands.has_other_form {
            pair.rest = Some(Cause::Form);
        }
        if operands.has_other_ids {
            pair.order.get_or_insert(Cause::Ids);
        }
        if !is_packed_alike {
            pair.rest.get_or_insert(Cause::Abbreviation);
        }
        pair
    }

    fn operands(&self, ids: [ItemId; 2]) -> Operands {
        let outlines = self.sides.each_ref().map(|side| &side.file.outline);
        let [left, right] = [0, 1].map(|side| outlines[side].record(ids[side]));
        let block = outlines[0].item(ids[0]).block;
        let is_same = (left.code, &left.operands, left.blob) == (right.code, &right.operands, right.blob);
        if is_same || left.code == right.code && is_offset(block, left.code) {
            return Operands::default();
        }
        if left.code == right.code && is_bookkeeping(block, left.code) && block != module::ID {
            return Operands { has_other_ids: true, has_other_form: false };
        }
        let lefts = decode(outlines[0], ids[0], &left.operands, None, usize::MAX);
        let rights = decode(outlines[1], ids[1], &right.operands, None, usize::MAX);
        let mut found =
            Operands { has_other_ids: false, has_other_form: left.code != right.code || lefts.len() != rights.len() };
        for (index, (one, other)) in lefts.iter().zip(&rights).enumerate() {
            if left.operands[one.operands.clone()] == right.operands[other.operands.clone()] {
                continue;
            }
            match (&one.meaning, &other.meaning) {
                // A name counts by its bytes, wherever the string table has them.
                (Meaning::Symbol(name), Meaning::Symbol(other)) if name == other => {}
                _ if is_id(one) && is_id(other) || index == 0 && has_own_id(block, left.code) => {
                    found.has_other_ids = true
                }
                _ => found.has_other_form = true,
            }
        }
        found
    }
}

#[derive(Default)]
struct Operands {
    has_other_ids: bool,
    has_other_form: bool,
}

fn is_id(decoded: &Decoded) -> bool {
    use Meaning::*;
    matches!(decoded.meaning, Type(_) | Value { .. } | Block(_) | Metadata(_) | Listed(..) | Instruction(_))
}
