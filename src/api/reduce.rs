//! `reduce`: a small module in which a value ends as it does in the input.

use crate::document::{Document, Error, Report};
use crate::protocol::Options;
use crate::views::sccp::why::reproducer::reproducer;

impl Document {
    /// The text of a small module, with `RUN` and `CHECK` lines, in which the subject has the same state and the same
    /// root. It is read again and solved before it is given out. The arguments are those of [`why`](Self::why), but
    /// the options may have no pins and no specialization.
    pub fn reduce(&self, options: &Options, function: &str, subject: &str) -> Result<Report<Vec<u8>>, Error> {
        self.ask(options, function, subject, |question| match question.is_plain {
            true => reproducer(question.solved, question.facts, question.subject).map_err(Error::new),
            false => Err(Error::new("a reproducer cannot hold pins or clones")),
        })
    }
}
