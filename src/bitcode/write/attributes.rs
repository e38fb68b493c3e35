//! Attribute groups, and the lists that are made of them.

use super::Writer;
use crate::bitcode::packing::{FUNCTION_SLOT, MEMORY_VERSION_SHIFT, attribute_form as form, pack_signed, push_range};
use crate::bitcode::schema::{attribute_groups, attribute_lists};
use crate::bitcode::stream::UNABBREVIATED;
use crate::enumerate::AttributeGroup;
use crate::ir::Feature;
use crate::ir::attributes::{Attr, AttrKind, AttrSlot};

impl Writer<'_> {
    pub(super) fn attribute_tables(&mut self) {
        let attributes = &self.module.attributes;
        if self.ids.attribute_groups().is_empty() {
            return;
        }
        self.out.enter(attribute_groups::ID, 3);
        for (id, AttributeGroup { slot, set }) in (1..).zip(self.ids.attribute_groups().to_vec()) {
            let place = match slot {
                AttrSlot::Function => FUNCTION_SLOT,
                AttrSlot::Return => 0,
                AttrSlot::Param(index) => index as u64 + 1,
            };
            self.record.extend([id, place]);
            attributes[set].iter().for_each(|attr| self.attribute(attr));
            self.emit(UNABBREVIATED, attribute_groups::ENTRY);
        }
        self.out.exit();

        self.out.enter(attribute_lists::ID, 3);
        self.ids.attribute_lists().for_each(|groups| self.out.plain(attribute_lists::ENTRY, groups));
        self.out.exit();
    }

    fn attribute(&mut self, attr: &Attr) {
        let m = self.module;
        let code = attr.kind().map_or(0, AttrKind::code);
        match *attr {
            Attr::Flag(_) => self.record.extend([form::FLAG, code]),
            Attr::Int(AttrKind::Memory, bits) => {
                let version = if m.has(Feature::TargetMemoryShorthand) { 2 } else { 1 };
                self.record.extend([form::INT, code, bits | version << MEMORY_VERSION_SHIFT])
            }
            Attr::Int(_, value) => self.record.extend([form::INT, code, value]),
            Attr::Type(_, ty) => {
                self.record.extend([form::TYPE, code]);
                self.push_type(ty);
            }
            Attr::Range(ref lower, ref upper) => {
                self.record.extend([form::RANGE, code]);
                push_range(&mut self.record, lower, upper);
            }
            Attr::Initializes(ref ranges) => {
                self.record.extend([form::RANGE_LIST, code, ranges.len() as u64, 64]);
                self.record.extend(ranges.iter().flat_map(|&(lower, upper)| [lower, upper]).map(pack_signed));
            }
            Attr::String { key, value } => {
                let (kind, parts) = if m[value].is_empty() { (form::KEY, 1) } else { (form::KEY_AND_VALUE, 2) };
                self.push(kind);
                for &part in &[key, value][..parts] {
                    self.push_chars(&m[part]);
                    self.push(0u8);
                }
            }
        }
    }
}
