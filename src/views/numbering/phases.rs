//! The stretches of the timeline of an enumerator's view.

use super::setup::Setup;
use crate::enumerate::{Event, Stage};
use crate::ir::Global;
use crate::protocol::Phase;
use crate::trace::Step;

/// Up to this many functions, each has phases of its own.
const FEW_FUNCTIONS: usize = 6;

impl Setup<'_> {
    /// Starts a phase wherever the part of the algorithm changes, or among few functions the function. `title` gets
    /// the part and the words for its functions.
    pub fn phases<P: Copy + PartialEq>(
        &self,
        steps: impl Iterator<Item = (Step, P, Option<Global>)>,
        title: impl Fn(P, &str) -> String,
    ) -> Vec<Phase> {
        let by_function = self.only.is_some() || self.document.functions().len() <= FEW_FUNCTIONS;
        let (mut phases, mut last) = (Vec::new(), None::<(P, Option<Global>)>);
        for (start, part, function) in steps {
            let function = function.filter(|_| by_function);
            if last.is_none_or(|last| last.0 != part || (function.is_some() && last.1 != function)) {
                let whose = function.map_or_else(|| "functions".to_owned(), |function| self.document.label(function));
                phases.push(Phase { title: title(part, &whose), start });
                last = Some((part, function));
            }
        }
        phases
    }

    pub fn stages<'e>(&self, events: impl Iterator<Item = (Step, &'e Event)>) -> Vec<Phase> {
        let steps = events.map(|(step, event)| (step, event.stage, event.function(self.module())));
        self.phases(steps, |stage, whose| match stage {
            Stage::Globals => "Globals".to_owned(),
            Stage::Initializers => "Initializers".to_owned(),
            Stage::ModuleMetadata => "Module metadata".to_owned(),
            Stage::Bodies => format!("Scan {whose}"),
            Stage::Sort => "Sort".to_owned(),
            Stage::Function => format!("Incorporate {whose}"),
        })
    }
}
