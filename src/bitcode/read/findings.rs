//! Everything that is wrong with a file, where reading stops at the first error.
//!
//! To go on after a record that cannot be read, the reader numbers a stand-in for what the record would have defined,
//! so that later IDs keep their meaning. A record that uses a stand-in fails too, but only as a consequence.

use std::fmt::Display;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::globals::Definition;
use super::{Reader, Result};
use crate::bitcode::outline::{Kind, Outline, instruction_shape};
use crate::bitcode::schema::{self, constants, function, metadata, module};
use crate::bitcode::stream::Misfit;
use crate::bitcode::{Contents, Error, ErrorKind};
use crate::ir::{ComdatData, ComdatKind, Dialect, Global, Op, Span, Type};
use crate::sort::SharedSort;

/// After this many errors a file is noise. As many again are kept of what LLVM tolerates.
const MOST: usize = 500;

/// One thing that is wrong with a file.
pub struct Finding {
    pub error: Error,
    /// Like `@main`, inside a function's block.
    pub function: Option<String>,
}

pub struct Checked {
    /// In the order of the file.
    pub findings: Vec<Finding>,
    /// No error has kept a record from being judged.
    pub is_complete: bool,
    pub producer: String,
    /// The module has debug info, for which LLVM's reader runs the verifier.
    pub is_verified_on_reading: bool,
}

/// Reads one of the modules of a file as far as that is possible.
pub fn check(file: &[u8], contents: &Result<Contents>, index: usize, dialect: Dialect) -> Checked {
    let opened = contents.as_ref().map_err(Error::clone).and_then(|it| Ok((it, Reader::new(it, index, dialect)?)));
    let (contents, mut reader) = match opened {
        Ok(opened) => opened,
        Err(error) => {
            let findings = vec![Finding { error, function: None }];
            return Checked { findings, is_complete: false, producer: String::new(), is_verified_on_reading: false };
        }
    };
    reader.findings.goes_on = true;
    match reader.file(contents) {
        Ok(()) => drop(reader.finish()),
        Err(error) => {
            reader.findings.has_gaps = true;
            reader.findings.add(error);
        }
    }
    let is_verified_on_reading = reader.findings.is_verified_on_reading;
    let mut errors = std::mem::take(&mut reader.findings.list);
    errors.shared_sort_by_key(|error| error.bit);
    place(&mut errors, file, index);
    let findings = errors.into_iter().map(|error| Finding { function: reader.function_at(error.bit), error }).collect();
    let producer = String::from_utf8_lossy(&reader.producer).into_owned();
    Checked { findings, is_complete: !reader.findings.has_gaps, producer, is_verified_on_reading }
}

/// The verifier knows only the bit of the record that it objects to.
fn place(errors: &mut [Error], file: &[u8], index: usize) {
    let mut outline = None;
    for error in errors.iter_mut().filter(|error| error.block.is_none() && error.bit > 0) {
        let outline = outline.get_or_insert_with(|| Outline::of_module(file.into(), index));
        let item = outline.item_at(error.bit).map(|item| outline.item(item));
        if let Some(item) = item.filter(|item| item.kind == Kind::Record && item.bit == error.bit) {
            (error.block, error.code) = (Some(item.block), Some(item.code));
        }
    }
}

#[derive(Default)]
pub struct Findings {
    /// Reading goes on after an error, and what LLVM tolerates is noted too.
    pub goes_on: bool,
    pub is_verified_on_reading: bool,
    list: Vec<Error>,
    seen: FxHashSet<Error>,
    tolerated: usize,
    /// How many records could not be read.
    pub failures: usize,
    /// Some records were not judged.
    pub has_gaps: bool,
    /// The bits of each function's block.
    pub bodies: Vec<(Range<u64>, Global)>,
}

impl Findings {
    pub fn add(&mut self, error: Error) {
        let is_wanted = match error.kind {
            ErrorKind::Consequence => {
                self.has_gaps = true;
                false
            }
            ErrorKind::Tolerated => self.goes_on && self.tolerated < MOST,
            ErrorKind::Refused | ErrorKind::Unsupported | ErrorKind::Invalid => self.list.len() <= 2 * MOST,
        };
        if is_wanted && self.seen.insert(error.clone()) {
            self.tolerated += usize::from(error.kind == ErrorKind::Tolerated);
            self.list.push(error);
        }
    }

    /// The module has stand-ins.
    pub fn is_incomplete(&self) -> bool {
        self.failures > 0
    }

    pub fn has_invalid(&self) -> bool {
        self.list.iter().any(|error| error.kind == ErrorKind::Invalid)
    }

    /// With debug info, LLVM's reader runs the verifier and gives up if that objects.
    pub fn refuse_invalid(&mut self) {
        self.is_verified_on_reading = true;
        for error in self.list.iter_mut().filter(|error| error.kind == ErrorKind::Invalid) {
            error.kind = ErrorKind::Refused;
        }
    }

    pub fn first_error(&self, file: &[u8], index: usize) -> Option<Error> {
        let first = |kind| self.list.iter().find(|error| error.kind == kind);
        let mut error =
            [ErrorKind::Refused, ErrorKind::Unsupported, ErrorKind::Invalid].into_iter().find_map(first)?.clone();
        place(std::slice::from_mut(&mut error), file, index);
        Some(error)
    }
}

impl Reader<'_> {
    /// Notes something at this record that LLVM's reader passes over.
    #[cold]
    pub(super) fn tolerate(&mut self, message: impl Display) {
        if self.findings.goes_on {
            self.findings.add(Error::at(&self.record, message.to_string()).of_kind(ErrorKind::Tolerated));
        }
    }

    /// Notes something at this record that only LLVM's verifier objects to.
    #[cold]
    pub(super) fn invalid(&mut self, expected: impl Display) {
        self.findings.add(Error::at(&self.record, format!("expected {expected}")).of_kind(ErrorKind::Invalid));
    }

    /// A wrong length stops LLVM only where it skips the block, and lands on something that it cannot read.
    pub(super) fn note_misfits(&mut self, contents: &Contents) {
        let mut can_skip = None;
        for misfit in std::mem::take(&mut self.stream.misfits) {
            let (error, is_harmless) = match misfit {
                Misfit::Padding(error) => (error, true),
                Misfit::Length { error, .. } if contents.errors.iter().any(|known| known.bit == error.bit) => continue,
                Misfit::Length { error, depth: 0, is_too_long } => {
                    let is_harmless = is_too_long || error.block != Some(module::ID);
                    (error, is_harmless)
                }
                Misfit::Length { error, depth: 1, .. } => {
                    let is_skipped =
                        matches!(error.block, Some(function::ID | schema::symbols::ID)) || self.summary.is_some();
                    (error, !is_skipped && *can_skip.get_or_insert_with(|| contents.can_skip_through(self.place.start)))
                }
                Misfit::Length { error, .. } => (error, true),
            };
            self.findings.add(if is_harmless { error.of_kind(ErrorKind::Tolerated) } else { error });
        }
    }

    /// Passes on the error of the current entry, unless reading is to go on after it.
    #[inline]
    pub(super) fn recover(&mut self, read: Result<()>) -> Result<()> {
        match read {
            Ok(()) => Ok(()),
            Err(error) => self.survive(error).and_then(|()| self.add_stand_in()),
        }
    }

    /// The same for an error that leaves no ID undefined.
    #[cold]
    pub(super) fn survive(&mut self, error: Error) -> Result<()> {
        if !self.findings.goes_on || self.findings.list.len() - self.findings.tolerated >= MOST {
            return Err(error);
        }
        self.findings.failures += 1;
        self.findings.add(error);
        Ok(())
    }

    #[cold]
    fn add_stand_in(&mut self) -> Result<()> {
        let code = self.record.code;
        let nothing = self.module.strings.intern(b"");
        match (self.record.block.unwrap_or_default(), code) {
            (_, u32::MAX) | (constants::ID, constants::SETTYPE) => {}
            (constants::ID, _)
            | (module::ID, module::GLOBALVAR | module::ALIAS | module::ALIAS_OLD | module::IFUNC) => {
                self.values.table.push(None);
            }
            (module::ID, module::FUNCTION) => {
                self.values.table.push(None);
                if self.record.operands.get(if self.version < 2 { 2 } else { 4 }) == Some(&0) {
                    self.globals.without_body.push_back(Definition { function: None, id: 0, type_id: 0 });
                }
            }
            (module::ID, module::COMDAT) => {
                let comdat = ComdatData { name: nothing, kind: ComdatKind::Any, span: Span::NONE };
                self.lists.comdats.push(self.module.comdats.push(comdat));
            }
            (module::ID, module::VERSION) | (metadata::ID, metadata::STRINGS) => return self.consequence(),
            (schema::attribute_groups::ID, _) => {
                let id = self.record.operands.first().copied().unwrap_or_default();
                self.lists.attribute_groups.entry(id).or_default();
            }
            (schema::attribute_lists::ID, _) => self.lists.attribute_lists.push(Default::default()),
            (schema::bundle_tags::ID, _) => self.lists.bundle_tags.push(self.module.bundle_tags.intern(nothing)),
            (metadata::ID, _) => self.add_metadata_stand_in(),
            (function::ID, _) => return self.add_instruction_stand_in(),
            _ => {}
        }
        Ok(())
    }

    /// Where it is not known whether the record has a result, the rest of the function cannot be numbered.
    fn add_instruction_stand_in(&mut self) -> Result<()> {
        let returns = |id: u64| {
            let ty = *self.lists.types.get(usize::try_from(id).ok()?)?;
            Some(self.module.types.signature(ty)?.0 != Type::VOID)
        };
        let is_known = schema::record(function::ID, self.record.code).is_some();
        let Some(shape) = instruction_shape(&self.record, returns) else {
            return if self.record.code == function::DECLAREBLOCKS { self.consequence() } else { Ok(()) };
        };
        let (Some(has_value), true) = (shape.has_value, is_known && self.body.insert_into.is_some()) else {
            return self.consequence();
        };
        self.body.bundle_shape.clear();
        self.body.bundle_inputs.clear();
        let inst = self.module.add_inst(Op::Unreachable, Type::VOID, &[]);
        self.body.insts.push(inst);
        if shape.ends_block {
            self.body.next_block();
        }
        if has_value {
            self.values.forward.remove(&self.values.len());
            self.values.table.push(None);
        }
        Ok(())
    }

    fn function_at(&self, bit: u64) -> Option<String> {
        let bodies = &self.findings.bodies;
        let (bits, function) = &bodies[bodies.partition_point(|body| body.0.start <= bit).checked_sub(1)?];
        bits.contains(&bit).then(|| self.function_text(*function))
    }

    pub(super) fn function_text(&self, function: Global) -> String {
        match self.module.global_name(function) {
            [] => format!("the function with value ID {}", function.index()),
            name => format!("@{}", String::from_utf8_lossy(name)),
        }
    }
}
