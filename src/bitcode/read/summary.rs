//! A ThinLTO summary. The module does not keep it, but LLVM's tools read it, and trust its counts and IDs.

use rustc_hash::FxHashSet;

use super::{Reader, Result};
use crate::bitcode::schema::summary::*;
use crate::ir::Dialect;

/// The version that a release writes.
fn newest_version(dialect: Dialect) -> u64 {
    match dialect {
        Dialect::Llvm39 | Dialect::Llvm22 => 12,
        Dialect::Llvm23 => 14,
    }
}

/// What a file's summary is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Summary {
    Module,
    /// Of many modules, as the linker combines them. The file's own module is empty.
    Index,
}

#[derive(Default)]
struct Seen {
    version: Option<u64>,
    /// The value IDs that stand for a GUID rather than for a global of the module.
    foreign: FxHashSet<u64>,
    summarized: FxHashSet<u64>,
}

impl Reader<'_> {
    pub(super) fn summary_block(&mut self) -> Result<()> {
        self.summary.get_or_insert(Summary::Module);
        let mut summary = Seen::default();
        self.records(|reader| match summary.version {
            Some(version) => reader.summary_record(version, &mut summary),
            None => {
                let newest = newest_version(reader.module.dialect);
                summary.version = Some(newest);
                reader.require(reader.record.code == VERSION, "a VERSION record first")?;
                match reader.next("a version")? {
                    version if (1..=newest).contains(&version) => summary.version = Some(version),
                    _ if reader.is_from_newer_llvm() => {}
                    _ => return reader.wrong(format_args!("a version from 1 to {newest}")),
                }
                Ok(())
            }
        })?;
        self.recover(self.require(summary.version.is_some(), "a VERSION record in the summary"))
    }

    fn summary_record(&mut self, version: u64, summary: &mut Seen) -> Result<()> {
        let code = self.record.code;
        let is_function = matches!(code, PERMODULE | PERMODULE_PROFILE | PERMODULE_RELBF);
        if code == VALUE_GUID {
            summary.foreign.insert(self.next("a value ID")?);
        }
        // Older summaries number some values in the symbol table.
        if !is_function && !matches!(code, PERMODULE_GLOBALVAR_INIT_REFS | ALIAS) || version < 7 {
            return Ok(());
        }
        let id = self.summarized_value(summary)?;
        summary.summarized.insert(id);
        self.next("flags")?;
        if code == ALIAS {
            let aliasee = self.summarized_value(summary)?;
            return self.require(summary.summarized.contains(&aliasee), "the aliasee's summary before the alias's");
        }
        self.take(if is_function { 2 } else { 1 }, "flags")?;
        if is_function {
            let references = self.up_to(self.remaining() as u64, "a number of references")?;
            let read_only = self.up_to(references, "a number of read-only references")?;
            self.up_to(references - read_only, "a number of write-only references")?;
            for _ in 0..references {
                self.summarized_value(summary)?;
            }
        }
        while self.remaining() > 0 {
            self.summarized_value(summary)?;
            if matches!(code, PERMODULE_PROFILE | PERMODULE_RELBF) {
                self.next("how often the callee is called")?;
            }
        }
        Ok(())
    }

    fn summarized_value(&mut self, summary: &Seen) -> Result<u64> {
        let id = self.next("a value ID")?;
        let is_global = id < self.module.globals.len() as u64 || self.findings.is_incomplete();
        if is_global || summary.foreign.contains(&id) { Ok(id) } else { self.wrong("the ID of a global") }
    }
}
