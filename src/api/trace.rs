//! A run's steps as a list, for the command line and other programs.

use crate::document::{Document, Entity, Error, Report};
use crate::protocol::{Cursor, Meaning, Options};
use crate::render::notices::as_warning;
use crate::session::timeline::Timeline;
use crate::views::sccp::document_for;
use rustc_hash::FxHashMap;
use self_cell::self_cell;
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::fmt;

/// The steps of one view. It displays as one line for each, with the number, anchor and sentence between tabs, and
/// serializes as an array of [`Step`]s.
pub struct Trace<'d>(Run<'d>);

type Source<'d> = Cow<'d, Document>;

self_cell! {
    /// A run that specializes has a document of its own.
    struct Run<'d> {
        owner: Source<'d>,
        #[not_covariant]
        dependent: Timeline,
    }
}

/// One thing that an algorithm did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Its place on the timeline. Step 0 says what is about to happen.
    pub step: u32,
    /// Names it by meaning, like `change @f:%x 2`, for links, embeds and notes.
    pub anchor: String,
    /// The part of the algorithm that it belongs to.
    pub phase: Option<String>,
    /// The line of the input that it is about.
    pub line: Option<u32>,
    /// What happened, and why. The wording may change between releases.
    pub sentence: String,
    /// What a `;; at` comment in the input says here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Document {
    /// Runs [`Options::view`] and records its steps.
    ///
    /// ```
    /// use irscope::view::{Document, Options, View};
    ///
    /// let mut options = Options::default();
    /// options.view = View::BoolToInt;
    /// let document = Document::load("define i1 @f(i1 %x) {\n  ret i1 %x\n}", &options)?;
    /// let trace = document.trace(&options)?.value;
    /// assert!(trace.steps().any(|step| step.line == Some(2) && step.sentence.contains("%x")));
    /// # Ok::<(), irscope::view::Error>(())
    /// ```
    pub fn trace(&self, options: &Options) -> Result<Report<Trace<'_>>, Error> {
        let refuse = |error| self.refusal(&error);
        let document = document_for(self, options).map_err(refuse)?;
        let run = Run::try_new(document, |document| Timeline::run(document, options)).map_err(refuse)?;
        let warnings =
            run.with_dependent(|_, timeline| timeline.notices.iter().map(|notice| as_warning(self, notice)).collect());
        Ok(Report { value: Trace(run), warnings })
    }
}

impl Trace<'_> {
    /// Every step, from 0 on. Sentences are made as they are asked for.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        let mut counts = FxHashMap::<(Entity, &str), u32>::default();
        let last = self.0.with_dependent(|_, timeline| timeline.analysis.steps());
        (0..=last).map(move |step| {
            self.0.with_dependent(|_, timeline| {
                let Timeline { document, analysis, phases, .. } = timeline;
                let subject = timeline.subject(step);
                let meaning = subject.map(|entity| {
                    let kind = analysis.mark(step).kind;
                    let nth = counts.entry((entity, kind)).and_modify(|nth| *nth += 1).or_insert(1);
                    Meaning { subject: document.key(entity), kind: kind.to_owned(), nth: *nth }
                });
                Step {
                    step,
                    anchor: meaning.map_or_else(|| step.to_string(), |meaning| meaning.to_string()),
                    phase: timeline.phase(step).map(|phase| phases[phase].title.clone()),
                    line: document.line_at(timeline.span(step)),
                    sentence: analysis.sentence(timeline.at(Cursor { step, ..Cursor::default() })).to_string(),
                    note: timeline.note(step).map(|note| note.to_string()),
                }
            })
        })
    }
}

impl fmt::Display for Trace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps().try_for_each(|Step { step, anchor, sentence, .. }| {
            writeln!(f, "{step}\t{anchor}\t{}", sentence.replace(['\n', '\t'], " "))
        })
    }
}

impl Serialize for Trace<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.steps())
    }
}
