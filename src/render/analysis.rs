//! What each view gives the session: answers about any step of a finished run.
//!
//! Every method takes `&self` and the step, so an answer cannot depend on how the user got there. The session adds
//! what all views share: search, exports, links, the glossary, and moving between the steps that touch a subject.

use crate::document::Entity;
use crate::ir::{Diagnostic, Global, Inst, Span};
use crate::protocol::*;
use crate::trace::Step;
use std::ops::Range;

/// A view's entry point. It may borrow the document. The error is shown in place of the view, with its fix.
pub(crate) type Run<'d> = Result<Box<dyn Analysis + 'd>, Diagnostic>;

/// A [`Cursor`] that has been checked against the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct At {
    /// At most [`Analysis::steps`].
    pub step: Step,
    /// The defined function to show: the user's choice, the selection's, the step's, or else the first.
    pub function: Option<Global>,
    /// While a search or an export goes through the rows of `function`: the function on the screen.
    pub on_screen: Option<Global>,
    pub selection: Option<Entity>,
    /// Put the step in focus even if there is a selection.
    pub follow_step: bool,
    pub unsigned: bool,
    pub front: Front,
    /// A lesson's question is still open, so nothing may give away later steps.
    pub hides_future: bool,
}

impl At {
    /// Whether a panel that the page does not pick by itself is in sight.
    pub(crate) fn shows(self, panel: PanelId) -> bool {
        self.front == Front::All || self.front == Front::Chosen(panel)
    }

    /// The selection, if tables and graphs should scroll to it rather than to the step.
    pub(crate) fn focus(self) -> Option<Entity> {
        self.selection.filter(|_| !self.follow_step)
    }
}

/// What a step is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    /// One lower-case word, such as `change` or `visit`. Permalinks store it, so it must never be renamed.
    pub kind: &'static str,
    pub entity: Option<Entity>,
    pub function: Option<Global>,
}

pub(crate) trait Analysis {
    /// The last step.
    fn steps(&self) -> Step;

    /// Whether the trace stopped at its limit. The last step must then show the final result.
    fn is_cut(&self) -> bool;

    /// For a step from 1 on. It is called for all steps in a row, so it must be quick.
    fn mark(&self, step: Step) -> Mark;

    /// What happened at a step and why, with the actual names and values. At step 0, what is about to happen.
    fn sentence(&self, at: At) -> Text;

    /// Where a step happens, for a subject that is defined nowhere, such as a constant. Step 0 is asked about too.
    fn site(&self, _step: Step) -> Span {
        Span::NONE
    }

    /// In rising order, and few enough for a timeline.
    fn phases(&self) -> Vec<Phase>;

    fn notices(&self) -> Vec<Notice> {
        Vec::new()
    }

    /// The tables and figures at a step, with those about the selection in [`Slot::Detail`].
    fn panels(&self, at: At) -> Vec<Panel>;

    /// A row of a table that [`panels`](Self::panels) gave for the same `at`; `index` is below its length.
    fn row(&self, at: At, panel: PanelId, index: u32) -> Row;

    /// For a table that shows one function: the rows that are those of `at.function`. All functions share the rows
    /// before them. It is called for every function in a row, for a search or an export.
    fn function_rows(&self, _at: At, _panel: PanelId) -> Option<Range<u32>> {
        None
    }

    /// The note beside an entity's definition in the source.
    fn annotate(&self, at: At, entity: Entity) -> Option<(String, Tone)>;

    /// What becomes of a check, a branch or a division, once that is known.
    fn outcome(&self, _at: At, _site: Inst) -> Option<(String, Tone)> {
        None
    }

    fn never_runs(&self, _at: At, _inst: Inst) -> bool {
        false
    }

    /// What can be done with a selected entity, such as pinning it.
    fn offers(&self, _entity: Entity) -> Vec<Offer> {
        Vec::new()
    }

    /// The shape behind a [`GraphState`].
    fn graph(&self, _key: u32) -> Option<Graph> {
        None
    }

    /// Goes on with the search for edits that improve the selection.
    fn remedies(&self, _at: At) -> Option<Remedies> {
        None
    }

    /// A file that the view makes in its own way, or the sentence that says why it cannot.
    fn export(&self, _at: At, _export: &Export) -> Option<Result<Vec<u8>, String>> {
        None
    }

    /// The module after the view's pass, as text.
    fn rewritten(&self) -> Option<String> {
        None
    }
}
