//! The offsets by which LLVM finds the module's symbol table, and from it each function's block.
//!
//! We read in order and need neither, so they are checked against where things turn out to be.

use rustc_hash::FxHashMap;

use super::{Reader, Result};
use crate::bitcode::schema::{module, symbols};
use crate::bitcode::stream::Entry;
use crate::bitcode::{Error, ErrorKind};

#[derive(Default)]
pub struct Offsets {
    /// The VSTOFFSET record, unless it is 1, which LLVM takes for none.
    declared: Option<Declared>,
    /// The start of the symbol table that comes after the functions.
    symbol_table: Option<u64>,
    /// The value ID of each function with the start of its block, in the order of the file.
    bodies: Vec<(u32, u64)>,
    /// The FNENTRY records, by value ID.
    entries: FxHashMap<u32, Declared>,
}

#[derive(Clone, Copy)]
struct Declared {
    /// Where the record starts.
    bit: u64,
    word: u64,
}

impl Reader<'_> {
    pub(super) fn symbol_table_offset(&mut self) -> Result<()> {
        let word = self.next("an offset")?;
        self.offsets.declared = (word != 1).then_some(Declared { bit: self.record.bit, word });
        Ok(())
    }

    /// At the start of a function's block.
    pub(super) fn note_body(&mut self, id: u32) -> Result<()> {
        self.offsets.bodies.push((id, self.record.bit));
        // Before LLVM 5 the names are in that table, and some upgrades go by the name of the callee.
        if let (1, ..2, Some(start)) = (self.offsets.bodies.len(), self.version, self.declared_symbol_table()) {
            let (stream, record) = (self.stream.clone(), self.record.clone());
            self.stream.jump(start);
            if matches!(self.entry(), Ok(Entry::Enter { id: symbols::ID, .. })) {
                self.records(Self::symbol)?;
            }
            (self.stream, self.record) = (stream, record);
        }
        Ok(())
    }

    fn declared_symbol_table(&self) -> Option<u64> {
        self.offsets.declared?.word.checked_sub(1)?.checked_mul(32)?.checked_add(self.place.base)
    }

    pub(super) fn module_symbols(&mut self) -> Result<()> {
        let is_sought = self.offsets.declared.is_some() && !self.offsets.bodies.is_empty();
        if is_sought && self.offsets.symbol_table.is_none() {
            self.offsets.symbol_table = Some(self.record.bit);
        }
        self.records(|reader| {
            if reader.record.code == symbols::FNENTRY {
                reader.function_entry()?;
                reader.cursor = 0;
            }
            if is_sought && reader.version >= 2 { Ok(()) } else { reader.symbol() }
        })
    }

    fn function_entry(&mut self) -> Result<()> {
        let Some(value) = self.known()? else { return self.consequence() };
        let id = self.last_operand() as u32;
        let is_function = value.as_global().is_some_and(|global| self.module[global].as_function().is_some());
        if !is_function && self.version >= 2 {
            self.tolerate(format_args!("value {id} is no function, so LLVM has no use for this offset"));
        }
        let word = self.next("an offset")?;
        self.offsets.entries.insert(id, Declared { bit: self.record.bit, word });
        Ok(())
    }

    /// What an offset must be to lead to this bit, or why none can.
    fn offset_of(&self, bit: u64) -> std::result::Result<u64, String> {
        let distance = bit - self.place.base;
        if distance.is_multiple_of(32) {
            Ok(distance / 32 + 1)
        } else {
            Err(format!("a block that starts at a multiple of 32 bits, as an offset needs, found one at bit {bit}"))
        }
    }

    pub(super) fn check_offsets(&mut self) {
        let offsets = std::mem::take(&mut self.offsets);
        let Some(&(_, first_body)) = offsets.bodies.first() else { return };
        let Some(declared) = offsets.declared else {
            // LLVM then reads to the module's end, and afterwards jumps back to the last offset, into the closed block.
            if let Some(bit) = offsets.entries.values().map(|entry| entry.bit).filter(|&bit| bit > first_body).min() {
                let message = "expected a VSTOFFSET record that leads to this table, since it has function offsets";
                self.findings.add(Error::new(bit, message.to_owned()).in_record(symbols::ID, symbols::FNENTRY));
            }
            return;
        };
        let mismatch = |declared: Declared, what: &str, word| match word {
            Ok(word) if word == declared.word => None,
            Ok(word) => Some(format!("expected the word offset of {what}, which is {word}, found {}", declared.word)),
            Err(expected) => Some(format!("expected {expected}")),
        };
        let message = match offsets.symbol_table {
            Some(start) => mismatch(declared, "the symbol table", self.offset_of(start)),
            None => Some("expected a VALUE_SYMTAB_BLOCK after the functions, for this offset to lead to".to_owned()),
        };
        if let Some(message) = message {
            self.findings.add(Error::new(declared.bit, message).in_record(module::ID, module::VSTOFFSET));
        }

        let starts: Vec<u64> = offsets.bodies.iter().map(|&(_, start)| self.offset_of(start).unwrap_or(0)).collect();
        let last = starts.last().copied().unwrap_or_default();
        let mut entries = offsets.entries;
        for (position, &(id, start)) in offsets.bodies.iter().enumerate() {
            let Some(entry) = entries.remove(&id) else { continue };
            let function = self.values.table[id as usize].and_then(|value| value.as_global());
            let what = format!("the block of {}", function.map(|it| self.function_text(it)).unwrap_or_default());
            let Some(message) = mismatch(entry, &what, self.offset_of(start)) else { continue };
            let error = Error::new(entry.bit, message).in_record(symbols::ID, symbols::FNENTRY);
            // LLVM meets the first block by itself, but goes on after the functions from the greatest offset.
            self.findings.add(if position == 0 && (1..=last).contains(&entry.word) {
                error.of_kind(ErrorKind::Tolerated)
            } else if starts.binary_search(&entry.word).is_ok() {
                let message =
                    format!("unsupported: function blocks in another order than their records; {}", error.message);
                Error { message, ..error }.of_kind(ErrorKind::Unsupported)
            } else {
                error
            });
        }
        for entry in entries.into_values().filter(|entry| !(1..=last).contains(&entry.word)) {
            let message = format!("expected the word offset of a function's block, found {}", entry.word);
            self.findings.add(Error::new(entry.bit, message).in_record(symbols::ID, symbols::FNENTRY));
        }
    }
}
