//! What the steps of the Use-lists view say.

use super::UseLists;
use crate::ir::{Value, ValueKind};
use crate::protocol::Text;
use crate::render::compose::{counted, text};
use crate::uselist::{Action, Event};
use crate::views::numbering::compare::Side;

impl UseLists<'_> {
    pub(super) fn opening(&self) -> Text {
        if !self.record.is_on {
            return text!["Use-list order is not kept, so there is nothing to predict."];
        }
        text![
            "A reader rebuilds each use-list as it meets the uses. The predictor is about to work out in which order ",
            "that will be, and to find the lists that then need a shuffle."
        ]
    }

    pub(super) fn tell(&self, event: &Event) -> Text {
        let (setup, value) = (self.setup(), event.value);
        if event.action == Action::Place {
            let position = self.order().position(value);
            return text![
                "A reader meets ",
                setup.mention(value),
                " at position ",
                position,
                ": ",
                self.why_there(event),
                "."
            ];
        }
        let list = self.list(value);
        let forward = list.iter().filter(|entry| entry.is_forward()).count();
        let how = match forward {
            0 => text!["the last read first"],
            _ if forward == list.len() => text!["all forward references, in the order read"],
            _ => text!["the last read first and then ", counted(forward, "forward reference")],
        };
        let built = text!["A reader lists the ", list.len(), " uses of ", setup.name(value), ", ", how];
        if event.action == Action::Keep {
            return text![built, ", just as they are in memory, so no shuffle is needed."];
        }
        let block = event.function.map_or_else(|| text!["the module"], |function| text![setup.name(function)]);
        text![
            text![built, ", but in memory ", self.first_difference(value)],
            text![", so the shuffle ", self.shuffle(value), " is written in the block of ", block, "."]
        ]
    }

    fn first_difference(&self, value: Value) -> Option<Text> {
        let list = self.list(value);
        let pair = list.windows(2).find(|pair| pair[0].index > pair[1].index)?;
        let [later, earlier] = [pair[0], pair[1]].map(|entry| self.setup().module().user(entry.slot));
        Some(if later == earlier {
            text!["two uses in ", self.setup().mention(later), " are the other way round"]
        } else {
            text![self.setup().mention(earlier), " comes before ", self.setup().mention(later)]
        })
    }

    fn why_there(&self, event: &Event) -> &'static str {
        let reader = &self.setup().rules.reader;
        match (event.value.kind(), event.function) {
            (ValueKind::Block(_), _) => "a function's blocks are all made before its body is read",
            (ValueKind::Arg(_), _) => "arguments exist before any instruction",
            (ValueKind::Inst(_), _) => "instructions are read in order, and each uses its operands as it is made",
            (ValueKind::Global(_), _) if reader.initializers_first => {
                "globals count as following all initializers, functions first and variables last"
            }
            (ValueKind::Global(_), _) => {
                "globals count from the last to the first, the order in which initializers are set"
            }
            (_, None) if reader.initializers_first => "the module's constants count as coming before all globals",
            (_, None) => "the constants of an initializer come just before their global",
            _ if reader.constants_first => "a function's constants are made before its instructions",
            _ => "a constant is made when it is first needed",
        }
    }
}
