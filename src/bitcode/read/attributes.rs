//! Attribute groups and lists, with the spellings of older releases brought up to date.

use super::{Reader, Result};
use crate::bitcode::packing::{FUNCTION_SLOT, NO_CAPTURE, OLD_ATTRIBUTES, attribute_form as form, attribute_payload};
use crate::bitcode::schema::{attribute_groups, attribute_lists};
use crate::ir::attributes::packed::{ALL_BYTES, Memory, UWTABLE_ASYNC};
use crate::ir::attributes::{Attr, AttrKind, AttrSlot, Payload};
use crate::ir::{Align, AttrList, AttrSet, Str};

#[derive(Clone, Copy)]
pub struct Group(AttrSlot, AttrSet);

impl Reader<'_> {
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        if self.record.code != attribute_groups::ENTRY {
            return Ok(());
        }
        let id = self.next("a group ID")?;
        let slot = match self.up_to(FUNCTION_SLOT, "a parameter's index")? {
            FUNCTION_SLOT => AttrSlot::Function,
            0 => AttrSlot::Return,
            index => AttrSlot::Param(index as usize - 1),
        };
        let (mut attrs, mut memory) = (Vec::new(), Memory::ANY);
        while self.remaining() > 0 {
            match self.old_memory_attribute().filter(|_| slot == AttrSlot::Function) {
                Some(allowed) => (memory.0, self.cursor) = (memory.0 & allowed.0, self.cursor + 2),
                None => attrs.push(self.attribute()?),
            }
        }
        attrs.extend((memory != Memory::ANY).then_some(Attr::Int(AttrKind::Memory, memory.0)));
        self.upgrade_strings(&mut attrs);
        let set = self.module.attributes.intern_set(&mut attrs, &self.module.strings);
        self.lists.attribute_groups.insert(id, Group(slot, set));
        Ok(())
    }

    pub(super) fn attribute_list(&mut self) -> Result<()> {
        if self.record.code == attribute_lists::ENTRY_OLD {
            return self.unsupported("attribute masks, from before LLVM 3.3");
        }
        // The function's set, the result's, then each parameter's.
        let mut sets = vec![AttrSet::default(); 2];
        while let Some(id) = self.optional() {
            let Some(&Group(slot, set)) = self.lists.attribute_groups.get(&id) else { return self.wrong("a group ID") };
            let place = match slot {
                AttrSlot::Function => 0,
                AttrSlot::Return => 1,
                AttrSlot::Param(index) => index.saturating_add(2),
            };
            self.spend(place.saturating_sub(sets.len()) as u64)?;
            sets.resize(sets.len().max(place + 1), AttrSet::default());
            sets[place] = set;
        }
        self.lists.attribute_lists.push(self.module.attributes.intern_list(sets[0], sets[1], &sets[2..]));
        Ok(())
    }

    #[inline]
    pub(super) fn attributes(&mut self) -> Result<AttrList> {
        Ok(self.optional_item(|reader| &reader.lists.attribute_lists, "an attribute list's ID")?.unwrap_or_default())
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
            return self.unsupported(format_args!(
                "the attribute with code {code}, which {} does not have",
                self.module.dialect
            ));
        };
        Ok(match (form, kind.payload()) {
            (form::FLAG, Payload::None) => Attr::Flag(kind),
            (form::FLAG, Payload::Int) if kind.name() == "uwtable" => Attr::Int(kind, UWTABLE_ASYNC),
            (form::FLAG, Payload::Int) if kind == AttrKind::DeadOnReturnBytes => Attr::Int(kind, ALL_BYTES),
            (form::FLAG | form::WITHOUT_TYPE, Payload::Type) => {
                return self.unsupported(format_args!("`{}` without a type, from before LLVM 13", kind.name()));
            }
            (form::INT, Payload::Int) => Attr::Int(kind, self.payload(kind)?),
            (form::TYPE, Payload::Type) => Attr::Type(kind, self.ty()?),
            (form::RANGE, Payload::Range) => {
                let (lower, upper) = self.range()?;
                self.require(lower != upper || lower.is_zero(), "a range whose bounds differ")?;
                Attr::Range(lower, upper)
            }
            (form::RANGE_LIST, Payload::RangeList) => {
                let count = self.next("the number of ranges")?;
                self.up_to(64, "a width in bits")?;
                let ranges = (0..count).map(|_| Ok((self.signed("a lower bound")?, self.signed("an upper bound")?)));
                Attr::Initializes(ranges.collect::<Result<_>>()?)
            }
            _ => return self.wrong(format_args!("the code of an attribute of form {form}")),
        })
    }

    fn payload(&mut self, kind: AttrKind) -> Result<u64> {
        let value = self.next("an attribute's value")?;
        if matches!(kind.name(), "align" | "alignstack") && Align::from_bytes(value).is_none() {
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
