//! What happens after the last record: upgrades and verification.

use super::tbaa::Malformed;
use super::upgrade::module_flag;
use super::{Reader, Summary, objc, tbaa};
use crate::bitcode::{Error, ErrorKind, Tables, rules};
use crate::ir::{Diagnostic, Module, Span, limits, verify};
use crate::upgrade;

pub struct Loaded {
    pub module: Module,
    pub tables: Tables,
    /// They have no span; the message gives the bit.
    pub warnings: Vec<Diagnostic>,
    /// The module does not keep it.
    pub summary: Option<Summary>,
}

impl Reader<'_> {
    /// Gives the warnings. The errors go among the findings.
    pub(super) fn finish(&mut self) -> Vec<Diagnostic> {
        let mut warnings = Vec::from_iter(self.globals.layout_warning.take());
        let is_verified = has_current_debug_info(&self.module);
        // The upgrades rely on a sound module.
        if !self.findings.is_incomplete() && !self.findings.has_invalid() {
            self.upgrade(&mut warnings);
            self.verify(&mut warnings);
        }
        if is_verified {
            self.findings.refuse_invalid();
        }
        warnings
    }

    fn upgrade(&mut self, warnings: &mut Vec<Diagnostic>) {
        self.module.layout_text = self.globals.upgraded_layout.take().unwrap_or_default();
        // LLVM's upgrades look up flags by name before the verifier has seen them.
        if let Some(flags) = self.module.find_named_metadata(b"llvm.module.flags")
            && flags.nodes.iter().any(|&flag| self.module.metadata.operands(flag).get(1) == Some(&None))
        {
            self.findings.add(Error::new(flags.span.start.into(), "expected a name, not null, in each module flag"));
        }
        super::upgrade::module(&mut self.module);
        self.module.unique_metadata();
        upgrade::bitcode_module(&mut self.module, warnings);
        self.drop_extra_derefs();
        match tbaa::drop_if_malformed(&mut self.module) {
            Some(Malformed { span, has_null: true }) => {
                self.findings.add(Error::new(span.start.into(), "expected no null in any type of its `!tbaa` tag"));
            }
            Some(Malformed { span, .. }) => {
                warnings
                    .push(Diagnostic::warning(span, "all `!tbaa` tags are dropped, as in LLVM: this one is malformed"));
            }
            None => {}
        }
        objc::upgrade(&mut self.module);
    }

    fn verify(&mut self, warnings: &mut Vec<Diagnostic>) {
        let found = |diagnostic: &Diagnostic, kind| {
            let is_limit = diagnostic.message.contains("unsupported");
            let error = Error::new(diagnostic.span.start.into(), &diagnostic.message);
            error.of_kind(if is_limit { ErrorKind::Unsupported } else { kind })
        };
        let mut errors: Vec<_> = warnings.extract_if(.., |warning| warning.is_error()).collect();
        errors.extend(limits::check_widths(&self.module));
        if errors.is_empty() {
            errors = verify::module(&self.module);
        }
        if errors.is_empty() && self.findings.goes_on {
            errors = rules::check(&self.module);
            errors.extend(tbaa::malformed_errno_tag(&self.module));
        }
        for error in &errors {
            self.findings.add(found(error, ErrorKind::Invalid));
        }
        for warning in warnings {
            self.findings.add(found(warning, ErrorKind::Tolerated));
        }
    }

    pub(super) fn into_loaded(self, mut warnings: Vec<Diagnostic>) -> Loaded {
        let Reader { module, lists, values, metadata, tables, summary, .. } = self;
        for warning in warnings.iter_mut().filter(|warning| !warning.span.is_none()) {
            let Span { start, .. } = std::mem::take(&mut warning.span);
            warning.message = format!("at bit {start}: {}", warning.message);
        }
        let (types, comdats) = (lists.types, lists.comdats);
        let tables = Tables { types, comdats, values: values.table, metadata: metadata.table, ..tables };
        Loaded { module, tables, warnings, summary }
    }
}

/// Then LLVM's reader runs the verifier, to see whether the debug info can be kept.
fn has_current_debug_info(module: &Module) -> bool {
    let version = module_flag(module, b"Debug Info Version").and_then(|md| module.metadata.as_value(md));
    version.and_then(|version| module.as_int(version)?.to_u64()) == Some(3)
}
