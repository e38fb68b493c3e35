//! Attribute groups and lists, with the spellings of older releases brought up to date.

use super::pointees::{TypeId, UNKNOWN};
use super::{Reader, Result};
use crate::bitcode::packing::{FUNCTION_SLOT, NO_CAPTURE, OLD_ATTRIBUTES, attribute_form as form, attribute_payload};
use crate::bitcode::schema::{attribute_groups, attribute_lists};
use crate::ir::attributes::packed::{ALL_BYTES, Memory, UWTABLE_ASYNC};
use crate::ir::attributes::{Attr, AttrKind, AttrSlot, Payload};
use crate::ir::{Align, AttrList, AttrSet, Str, Type};

#[derive(Clone, Copy)]
pub struct Group(AttrSlot, AttrSet);

impl Default for Group {
    fn default() -> Self {
        Group(AttrSlot::Function, AttrSet::default())
    }
}

/// Stands for the type of a `byval`, an `sret` or an `inalloca` from before they had one.
const UNTYPED: Type = Type::VOID;

/// Before LLVM 3.3 a set was a mask. These are its bits from 0 and from 32; those between are the alignment.
#[rustfmt::skip]
const MASK_BITS: [(u32, &[&str]); 2] = [
    (0, &[
        "zeroext", "signext", "noreturn", "inreg", "sret", "nounwind", "noalias", "byval", "nest", "readnone",
        "readonly", "noinline", "alwaysinline", "optsize", "ssp", "sspreq",
    ]),
    (32, &[
        "nocapture", "noredzone", "noimplicitfloat", "naked", "inlinehint", "", "", "", "returns_twice", "uwtable",
        "nonlazybind", "sanitize_address", "minsize", "noduplicate", "sspstrong", "sanitize_thread", "sanitize_memory",
        "nobuiltin", "returned", "cold",
    ]),
];
/// Three bits from here are the logarithm of `alignstack`, plus one.
const MASK_STACK_ALIGN: u32 = 37;

impl Reader<'_> {
    fn slot(&mut self) -> Result<AttrSlot> {
        Ok(match self.up_to(FUNCTION_SLOT, "a parameter's index")? {
            FUNCTION_SLOT => AttrSlot::Function,
            0 => AttrSlot::Return,
            index => AttrSlot::Param(index as usize - 1),
        })
    }

    pub(super) fn attribute_group(&mut self) -> Result<()> {
        if self.record.code != attribute_groups::ENTRY {
            return self.skip_record();
        }
        let (id, slot) = (self.next("a group ID")?, self.slot()?);
        self.require(self.remaining() > 0, "at least one attribute")?;
        let (mut attrs, mut memory) = (Vec::new(), Memory::ANY);
        while self.remaining() > 0 {
            match self.old_memory_attribute().filter(|_| slot == AttrSlot::Function) {
                Some(allowed) => (memory.0, self.cursor) = (memory.0 & allowed.0, self.cursor + 2),
                None => attrs.extend(Some(self.attribute()?).filter(says_something)),
            }
        }
        attrs.extend((memory != Memory::ANY).then_some(Attr::Int(AttrKind::Memory, memory.0)));
        self.upgrade_strings(&mut attrs);
        let set = self.module.attributes.intern_set(&mut attrs, &self.module.strings);
        self.lists.attribute_groups.insert(id, Group(slot, set));
        Ok(())
    }

    pub(super) fn attribute_list(&mut self) -> Result<()> {
        if !matches!(self.record.code, attribute_lists::ENTRY | attribute_lists::ENTRY_OLD) {
            return self.skip_record();
        }
        // The function's set, the result's, then each parameter's.
        let mut sets = vec![AttrSet::default(); 2];
        while self.remaining() > 0 {
            let Group(slot, set) =
                if self.record.code == attribute_lists::ENTRY { self.listed_group() } else { self.mask()? };
            let place = match slot {
                AttrSlot::Function => 0,
                AttrSlot::Return => 1,
                AttrSlot::Param(index) => index.saturating_add(2),
            };
            self.spend(place.saturating_sub(sets.len()) as u64)?;
            sets.resize(sets.len().max(place + 1), AttrSet::default());
            sets[place] = self.merge_sets(sets[place], set)?;
        }
        self.lists.attribute_lists.push(self.module.attributes.intern_list(sets[0], sets[1], &sets[2..]));
        Ok(())
    }

    fn listed_group(&mut self) -> Group {
        let id = self.or_zero();
        self.lists.attribute_groups.get(&id).copied().unwrap_or_else(|| {
            self.lists.has_missing_group = true;
            self.tolerate(format_args!("there is no attribute group {id}, which LLVM takes for an empty one"));
            Group::default()
        })
    }

    fn merge_sets(&mut self, first: AttrSet, second: AttrSet) -> Result<AttrSet> {
        if first.is_empty() || second.is_empty() {
            return Ok(first.max(second));
        }
        let mut attrs = [&self.module.attributes[first], &self.module.attributes[second]].concat();
        self.spend(attrs.len() as u64)?;
        Ok(self.module.attributes.intern_set(&mut attrs, &self.module.strings))
    }

    fn mask(&mut self) -> Result<Group> {
        let (slot, mask) = (self.slot()?, self.next("a mask of attributes")?);
        let (mut attrs, mut memory) = (Vec::new(), Memory::ANY);
        let names = MASK_BITS.iter().flat_map(|&(first, names)| (first..).zip(names));
        for (_, name) in names.filter(|&(bit, _)| mask >> bit & 1 != 0) {
            let allowed = Memory::from_old_name(name.as_bytes()).filter(|_| slot == AttrSlot::Function);
            match (allowed, AttrKind::from_name(name.as_bytes(), self.module.dialect)) {
                (Some(allowed), _) => memory.0 &= allowed.0,
                (None, Some(kind)) => attrs.extend(self.bare_attribute(kind)),
                (None, None) if *name == "nocapture" => attrs.push(Attr::Int(AttrKind::Captures, 0)),
                (None, None) => {}
            }
        }
        if memory != Memory::ANY {
            attrs.push(Attr::Int(AttrKind::Memory, memory.0));
        }
        let align = mask >> 16 & 0xffff;
        if align != 0 {
            self.require(align.is_power_of_two(), "an alignment that is a power of two")?;
            attrs.push(Attr::Int(AttrKind::Align, align));
        }
        if let Some(log2) = (mask >> MASK_STACK_ALIGN & 7).checked_sub(1) {
            attrs.push(Attr::Int(AttrKind::AlignStack, 1 << log2));
        }
        Ok(Group(slot, self.module.attributes.intern_set(&mut attrs, &self.module.strings)))
    }

    #[inline]
    pub(super) fn attributes(&mut self) -> AttrList {
        let Some(index) = (self.or_zero() as u32).checked_sub(1) else { return AttrList::default() };
        self.lists.attribute_lists.get(index as usize).copied().unwrap_or_else(|| {
            self.tolerate(format_args!("there is no attribute list {}, which LLVM takes for an empty one", index + 1));
            AttrList::default()
        })
    }

    /// Gives each attribute that lacks its type what the parameter points to. `params` are the parameters' type IDs.
    pub(super) fn add_missing_types(&mut self, mut list: AttrList, params: &[TypeId]) -> Result<AttrList> {
        let store = &self.module.attributes;
        let untyped = |(slot, set): (AttrSlot, AttrSet)| {
            store[set].iter().filter_map(move |attr| match *attr {
                Attr::Type(kind, UNTYPED) => Some((slot, kind)),
                _ => None,
            })
        };
        for (slot, kind) in store.slots(list).flat_map(untyped).collect::<Vec<_>>() {
            let param = match (slot, kind) {
                (AttrSlot::Param(index), AttrKind::ByVal | AttrKind::StructRet | AttrKind::InAlloca) => {
                    params.get(index)
                }
                _ => None,
            };
            let ty = self.pointee(param.copied().unwrap_or(UNKNOWN), &format!("`{}`", kind.name()))?;
            list = self.module.attributes.list_with(list, slot, Attr::Type(kind, ty), &self.module.strings);
        }
        Ok(list)
    }

    /// An attribute that is given by its code alone.
    fn bare_attribute(&mut self, kind: AttrKind) -> Option<Attr> {
        match kind {
            AttrKind::ByVal | AttrKind::StructRet | AttrKind::InAlloca => Some(self.untyped(kind)),
            AttrKind::UwTable => Some(Attr::Int(kind, UWTABLE_ASYNC)),
            AttrKind::DeadOnReturnBytes => Some(Attr::Int(kind, ALL_BYTES)),
            _ => (kind.payload() == Payload::None).then_some(Attr::Flag(kind)),
        }
    }

    fn untyped(&mut self, kind: AttrKind) -> Attr {
        self.lists.has_untyped_attributes = true;
        Attr::Type(kind, UNTYPED)
    }

    fn old_memory_attribute(&self) -> Option<Memory> {
        let &[form::FLAG, code, ..] = &self.record.operands[self.cursor..] else { return None };
        Memory::from_old_name(OLD_ATTRIBUTES.iter().find(|row| row.0 == code)?.1.as_bytes())
    }

    fn attribute(&mut self) -> Result<Attr> {
        let form = self.up_to(form::RANGE_LIST, "an attribute's form")?;
        if let form::KEY | form::KEY_AND_VALUE = form {
            let key = self.c_string()?;
            let value = if form == form::KEY { self.module.strings.intern(b"") } else { self.c_string()? };
            return Ok(Attr::String { key, value });
        }
        let code = self.next("an attribute's code")?;
        if (form, code) == (form::FLAG, NO_CAPTURE) {
            return Ok(Attr::Int(AttrKind::Captures, 0));
        }
        let Some(kind) = AttrKind::from_code(code, self.module.dialect) else {
            return self.unknown(format_args!("an attribute, in place of {code} as operand {},", self.cursor - 1));
        };
        if form == form::FLAG
            && let Some(attr) = self.bare_attribute(kind)
        {
            return Ok(attr);
        }
        Ok(match (form, kind.payload()) {
            (form::WITHOUT_TYPE, Payload::Type) => self.untyped(kind),
            (form::INT, Payload::Int) => Attr::Int(kind, self.payload(kind)?),
            (form::TYPE, Payload::Type) => match self.ty()? {
                UNTYPED => return self.wrong("a type other than void"),
                ty => Attr::Type(kind, ty),
            },
            (form::RANGE, Payload::Range) => {
                let (lower, upper) = self.range()?;
                self.require(lower != upper || lower.is_zero(), "a range whose bounds differ")?;
                Attr::Range(lower, upper)
            }
            (form::RANGE_LIST, Payload::RangeList) => {
                let count = self.next("the number of ranges")?;
                let width = self.up_to(64, "a width in bits")? as u32;
                let ranges = (0..count).map(|_| Ok((self.signed("a lower bound")?, self.signed("an upper bound")?)));
                let ranges: Box<[(i64, i64)]> = ranges.collect::<Result<_>>()?;
                let bounds = ranges.iter().flat_map(|&(lower, upper)| [lower, upper]);
                let fits = |bound: i64| width > 0 && matches!(bound >> (width - 1), 0 | -1);
                self.require(bounds.clone().all(fits), "bounds that fit their width")?;
                self.require(bounds.is_sorted_by(|a, b| a < b), "ranges in order, none empty and none touching")?;
                Attr::Initializes(ranges)
            }
            _ => return self.wrong(format_args!("the code of an attribute of form {form}")),
        })
    }

    fn payload(&mut self, kind: AttrKind) -> Result<u64> {
        let value = self.next("an attribute's value")?;
        if matches!(kind, AttrKind::Align | AttrKind::AlignStack) && value != 0 && Align::from_bytes(value).is_none() {
            return self.wrong("a power of two");
        }
        Ok(attribute_payload(kind, value))
    }

    fn c_string(&mut self) -> Result<Str> {
        let Some(length) = self.record.operands[self.cursor..].iter().position(|&operand| operand == 0) else {
            return self.expected("a zero at the end of an attribute's string");
        };
        let text = self.bytes(length as u64)?;
        self.cursor += 1;
        Ok(self.module.strings.intern(&text))
    }

    fn upgrade_strings(&mut self, attrs: &mut Vec<Attr>) {
        let strings = &mut self.module.strings;
        let mut take = |name: &str| {
            let mut is_true = None;
            attrs.retain(|attr| match *attr {
                Attr::String { key, value } if strings[key] == *name.as_bytes() => {
                    is_true = Some(strings[value] == *b"true");
                    false
                }
                _ => true,
            });
            is_true
        };
        let frame_pointer = match (take("no-frame-pointer-elim"), take("no-frame-pointer-elim-non-leaf")) {
            (Some(true), _) => Some("all"),
            (_, Some(_)) => Some("non-leaf"),
            (Some(false), None) => Some("none"),
            (None, None) => None,
        };
        if take("null-pointer-is-valid") == Some(true) {
            attrs.push(Attr::Flag(AttrKind::NullPointerIsValid));
        }
        if let Some(value) = frame_pointer {
            attrs.push(Attr::String { key: strings.intern(b"frame-pointer"), value: strings.intern(value.as_bytes()) });
        }
    }
}

/// For most numbers, LLVM takes 0 to mean that the attribute is absent.
fn says_something(attr: &Attr) -> bool {
    use AttrKind::*;
    match attr {
        Attr::Int(
            Align | AlignStack | Dereferenceable | DereferenceableOrNull | NoFpClass | UwTable | VScaleRange,
            0,
        ) => false,
        Attr::Initializes(ranges) => !ranges.is_empty(),
        _ => true,
    }
}
