//! Attributes, in place and in groups.

use super::Printer;
use crate::ir::attributes::packed::{self, DenormalEnv, DenormalMode, Memory};
use crate::ir::attributes::{Attr, AttrKind};
use crate::ir::{AttrSet, Feature};

impl Printer<'_> {
    /// The attributes of a set, with spaces between them.
    pub fn attr_set(&mut self, set: AttrSet) {
        for (index, attr) in self.module.attributes[set].iter().enumerate() {
            self.put_if(index > 0, " ");
            self.attribute(attr);
        }
    }

    /// The attributes of a set, each after a space.
    #[inline]
    pub(super) fn spaced_attrs(&mut self, set: AttrSet) {
        if !set.is_empty() {
            self.put(" ");
            self.attr_set(set);
        }
    }

    /// ` #N`, unless the set is empty.
    #[inline]
    pub(super) fn group_reference(&mut self, set: AttrSet) {
        if !set.is_empty() {
            match self.slots.shared(self.module).group_numbers[set.index()] {
                Some(number) => self.number_in(" #", number, ""),
                None => self.spaced_attrs(set),
            }
        }
    }

    pub(super) fn attribute_groups(&mut self) {
        let groups = self.slots.shared(self.module).groups.clone();
        self.put_if(!groups.is_empty(), "\n");
        for (number, set) in groups.into_iter().enumerate() {
            self.number_in("attributes #", number, " = {");
            for attr in &self.module.attributes[set] {
                if let Attr::Int(kind @ (AttrKind::Align | AttrKind::AlignStack), bytes) = *attr {
                    self.word(kind.name());
                    self.number_in("=", bytes, "");
                } else {
                    self.put(" ");
                    self.attribute(attr);
                }
            }
            self.put(" }\n");
        }
    }

    pub fn attribute(&mut self, attr: &Attr) {
        let module = self.module;
        self.put(attr.kind().map_or("", AttrKind::name));
        match attr {
            Attr::Flag(_) | Attr::Int(AttrKind::UwTable, packed::UWTABLE_ASYNC) => {}
            Attr::Int(AttrKind::DeadOnReturnBytes, packed::ALL_BYTES) => {}
            Attr::Int(AttrKind::Align, bytes) => self.number_in(" ", *bytes, ""),
            Attr::Int(kind, payload) => self.parenthesized(|printer| printer.payload(*kind, *payload)),
            Attr::Type(_, ty) => self.parenthesized(|printer| printer.ty(*ty)),
            Attr::Range(lower, upper) => {
                self.number_in("(i", lower.width(), " ");
                self.list([lower, upper], Self::signed);
                self.put(")");
            }
            Attr::Initializes(ranges) => self.parenthesized(|printer| {
                printer.list(ranges.iter(), |printer, &(lower, upper)| {
                    printer.number_in("(", lower, ", ");
                    printer.number_in("", upper, ")");
                });
            }),
            Attr::String { key, value } => {
                // LLVM does not escape the key.
                self.out.push(b'"');
                self.out.put(&module[*key]);
                self.out.push(b'"');
                if !module[*value].is_empty() {
                    self.put("=");
                    self.quoted(&module[*value]);
                }
            }
        }
    }

    fn parenthesized(&mut self, print: impl FnOnce(&mut Self)) {
        self.put("(");
        print(self);
        self.put(")");
    }

    fn payload(&mut self, kind: AttrKind, payload: u64) {
        match kind {
            AttrKind::AllocSize if payload as u32 == packed::NO_COUNT => self.number(payload >> 32),
            AttrKind::AllocSize | AttrKind::VScaleRange => {
                self.number(payload >> 32);
                self.number_in(",", payload as u32, "");
            }
            AttrKind::UwTable => self.put("sync"),
            AttrKind::AllocKind => {
                self.put("\"");
                self.named_bits(payload, packed::ALLOC_KINDS.into_iter().zip((0..).map(|bit| 1 << bit)), ",");
                self.put("\"");
            }
            AttrKind::NoFpClass => self.named_bits(payload, packed::FP_CLASSES, " "),
            AttrKind::Memory => self.memory(Memory(payload)),
            AttrKind::DenormalFpEnv => self.denormal_env(DenormalEnv::unpack(payload)),
            AttrKind::Captures => self.captures(payload >> 4, payload & 15),
            _ => self.number(payload),
        }
    }

    /// The names of the groups of bits that are all set, each bit counted once.
    pub(super) fn named_bits(
        &mut self,
        bits: u64,
        names: impl IntoIterator<Item = (&'static str, u64)>,
        separator: &str,
    ) {
        let mut rest = bits;
        for (name, group) in names {
            if rest & group == group {
                self.put_if(rest != bits, separator);
                self.put(name);
                rest &= !group;
            }
        }
    }

    fn memory(&mut self, memory: Memory) {
        let default = memory.access(Memory::OTHER);
        let [lead, rest @ ..] = Memory::OF_TARGET;
        let as_one = self.module.has(Feature::TargetMemoryShorthand)
            && rest.iter().all(|&location| memory.access(location) == memory.access(lead));
        let shown = |location: &usize| memory.access(*location) != default && !(as_one && rest.contains(location));
        let first = (default != 0 || memory == Memory::NONE).then_some(Memory::OTHER);
        self.list(first.into_iter().chain((0..Memory::LOCATIONS.len()).filter(shown)), |printer, location| {
            printer.put(if as_one && location == lead { "target_mem" } else { Memory::LOCATIONS[location] });
            printer.put_if(location != Memory::OTHER, ": ");
            printer.put(Memory::ACCESSES[memory.access(location) as usize]);
        });
    }

    fn denormal_env(&mut self, DenormalEnv { default, float }: DenormalEnv) {
        let parts = [
            ("", default, default == float || default != DenormalMode::default()),
            ("float: ", float, default != float),
        ];
        self.list(parts.into_iter().filter(|part| part.2), |printer, (prefix, mode, _)| {
            printer.put(prefix);
            printer.put(DenormalMode::KINDS[mode.output as usize]);
            if mode.input != mode.output {
                printer.put("|");
                printer.put(DenormalMode::KINDS[mode.input as usize]);
            }
        });
    }

    fn captures(&mut self, other: u64, returned: u64) {
        let parts = [("", other, other != 0 || other == returned), ("ret: ", returned, other != returned)];
        self.list(parts.into_iter().filter(|part| part.2), |printer, (prefix, components, _)| {
            printer.put(prefix);
            printer.put_if(components == 0, "none");
            printer.named_bits(components, packed::CAPTURE_COMPONENTS, ", ");
        });
    }
}
