//! The words for the steps of function specialization.

use super::solved::Solved;
use crate::document::names::code;
use crate::ir::{Arg, Global, Inst};
use crate::passes::sccp::specialize::ConstantArg;
use crate::protocol::Text;
use crate::render::compose::{listed, text};

/// The most arguments of a clone that a sentence names.
const MAX_CONSTANTS: usize = 4;

impl Solved<'_> {
    /// "`%n` = `4`, `%p` = `null`"
    pub(super) fn constants(&self, args: &[Arg], signature: &[ConstantArg]) -> Text {
        let equation =
            |arg: &ConstantArg| text![self.document.name(args[arg.position]), " = ", code(self.constant(arg.value))];
        listed(signature.iter().map(equation), MAX_CONSTANTS)
    }

    pub(super) fn constants_of(&self, clone: Global) -> Option<Text> {
        let made = self.known.specializations.clones.iter().find(|made| made.clone == clone)?;
        Some(self.constants(&self.module.function(clone).args, &made.signature))
    }

    pub(super) fn cloning(&self, original: Global, clone: Global) -> Text {
        let (original, copy) = (self.document.name(original), self.document.name(clone));
        text![original, " is cloned as ", copy, " for ", self.constants_of(clone), ": the clone has states of its own"]
    }

    pub(super) fn redirection(&self, call: Inst, clone: Global) -> Text {
        let caller = self.module.function_of(call).map(|caller| text![" in ", self.document.name(caller)]);
        text![
            self.inst(call),
            caller,
            " now calls ",
            self.document.name(clone),
            ": it passes ",
            self.constants_of(clone)
        ]
    }

    pub(super) fn abandonment(&self, function: Global) -> Text {
        text![self.document.name(function), " is dead: clones have taken over all calls that reach it from outside"]
    }

    pub(super) fn promotion(&self, call: Inst, variable: Global) -> Text {
        let content = self.module.initializer(variable).map(|content| code(self.constant(content)));
        let variable = self.document.name(variable);
        text![
            self.inst(call),
            " now passes the constant ",
            variable,
            " in place of a stack slot that only ever holds ",
            content
        ]
    }
}
