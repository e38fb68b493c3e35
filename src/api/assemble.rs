//! `as`: the module as bitcode.

use crate::document::{Document, Error, Report};
use crate::protocol::Options;
use crate::text::Affects;

impl Document {
    /// The module as bitcode, record for record as `llvm-as` writes it. Of the options, `use_list_order` matters.
    pub fn to_bitcode(&self, options: &Options) -> Result<Report<Vec<u8>>, Error> {
        let mut report = self.report(self.encode(options)?, Affects::BITCODE, []);
        // A summary in a text is among the gaps.
        if self.reading.is_some() {
            report.warnings.extend(self.omissions());
        }
        Ok(report)
    }
}
