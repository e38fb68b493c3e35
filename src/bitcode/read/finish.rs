//! What happens after the last record: upgrades and verification.

use super::{Reader, Result};
use crate::bitcode::{Error, Tables};
use crate::ir::{Diagnostic, Module, Span, limits, verify};
use crate::upgrade;

pub struct Loaded {
    pub module: Module,
    pub tables: Tables,
    /// They have no span; the message gives the bit.
    pub warnings: Vec<Diagnostic>,
}

impl Reader<'_> {
    pub(super) fn finish(self) -> Result<Loaded> {
        let Reader { mut module, globals, lists, values, metadata, tables, warnings, .. } = self;
        let mut warnings = warnings.into_iter().map(|message| Diagnostic::warning(Span::NONE, message)).collect();
        module.layout_text = globals.upgraded_layout.unwrap_or_default();
        super::upgrade::module(&mut module, &mut warnings);
        module.unique_metadata();
        upgrade::bitcode_module(&mut module, &mut warnings);
        let error =
            warnings.extract_if(.., |warning| warning.is_error()).next().or_else(|| limits::check_widths(&module));
        if let Some(error) = error.or_else(|| verify::module(&module).into_iter().next()) {
            return Err(Error::new(error.span.start.into(), error.message));
        }
        for warning in warnings.iter_mut().filter(|warning| !warning.span.is_none()) {
            warning.message = format!("at bit {}: {}", std::mem::take(&mut warning.span).start, warning.message);
        }
        let tables = Tables {
            types: lists.types,
            comdats: lists.comdats,
            values: values.table,
            metadata: metadata.table,
            ..tables
        };
        Ok(Loaded { module, tables, warnings })
    }
}
