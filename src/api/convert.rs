//! `as`, `fmt` and `opt`: from one form of a module to another, without the text that only messages need.

use super::opt::Pass;
use crate::document::{Document, Error, Report};
use crate::protocol::{FuncSpec, Options};

impl Document {
    /// Loads an input and runs passes, for the command line, which will only [`print`](Self::print) the result or call
    /// [`to_bitcode`](Self::to_bitcode). The warnings are those of loading and then those of each pass.
    #[doc(hidden)]
    pub fn load_to_convert(
        input: Vec<u8>,
        options: &Options,
        passes: &[Pass],
        settings: FuncSpec,
    ) -> Result<Report<Document>, Error> {
        let mut document = Document::load_without_disassembly(input, options)?;
        if document.reading.is_some() {
            let runs_quietly = |&pass: &Pass| document.run(pass, settings).is_ok_and(|(_, said)| said.is_empty());
            if passes.iter().all(runs_quietly) {
                return Ok(Report { warnings: document.warnings(), value: document });
            }
            // What a pass says has its place in the disassembly of the module as it was.
            document = document.reload(options)?;
        }
        let mut warnings = document.warnings();
        for &pass in passes {
            match document.optimize_with(pass, settings) {
                Ok(report) => warnings.extend(report.warnings),
                Err(error) => return Err(Error { diagnostics: [warnings, error.diagnostics].concat() }),
            }
        }
        document.forget_text();
        Ok(Report { value: document, warnings })
    }
}
