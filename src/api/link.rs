//! `link`: a permalink to one step.

use crate::document::{Document, Error, Report};
use crate::protocol::{Bookmark, Cursor, MAX_INPUT_MEGABYTES, Options};
use crate::session::link::Link;
use crate::session::timeline::Timeline;

impl Link {
    /// A link to one step of a view: a number, `end`, or a [`Step::anchor`]. It runs the view, so that the link
    /// holds the step by its meaning.
    pub fn to_step(input: Vec<u8>, options: Options, anchor: &str) -> Result<Report<Link>, Error> {
        if input.len() > MAX_INPUT_MEGABYTES << 20 {
            let limit = MAX_INPUT_MEGABYTES;
            return Err(Error::new(format!(
                "unsupported: the page takes up to {limit} MB, so it would refuse this link"
            )));
        }
        let document = Document::load(input.clone(), &options)?;
        let refuse = |error| document.refusal(&error);
        let shown = crate::views::sccp::document_for(&document, &options).map_err(refuse)?;
        let timeline = Timeline::run(&shown, &options).map_err(refuse)?;
        let Some(step) = Bookmark::from_anchor(anchor).and_then(|bookmark| timeline.exact_step(&bookmark)) else {
            let (view, last) = (options.view.name(), timeline.analysis.steps());
            return Err(Error::new(format!("the {view} view has no step `{anchor}`; its last is {last}")));
        };
        let bookmark = timeline.bookmark(Cursor { step, ..Cursor::default() });
        Ok(Report { value: Link { input, options, bookmark, program: None }, warnings: document.warnings() })
    }
}
