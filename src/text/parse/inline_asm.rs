//! Inline assembly as a callee, and whether its constraints fit the call.

use super::{Parsed, Parser, Token, ensure};
use crate::ir::{InlineAsm, Span, Type};

/// The kinds of constraint. Outputs come first and clobbers last.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Constraint {
    Output,
    Input,
    Clobber,
}

impl Parser<'_> {
    /// What follows `asm`. The function type is left for the call to fill in.
    pub(super) fn inline_asm(&mut self) -> Parsed<InlineAsm> {
        let [side_effects, align_stack, intel, unwind] =
            ["sideeffect", "alignstack", "inteldialect", "unwind"].map(|word| self.eat_word(word));
        let text = self.string()?;
        self.expect(Token::Comma)?;
        let constraints = self.string()?;
        Ok(InlineAsm { function_type: Type::VOID, text, constraints, side_effects, align_stack, intel, unwind })
    }

    pub(super) fn check_constraints(&self, asm: &InlineAsm, span: Span) -> Parsed<()> {
        let types = &self.module.types;
        let Some((ret, params, vararg)) = types.signature(asm.function_type) else { return Ok(()) };
        ensure(!vararg, span, "inline assembly cannot be variadic")?;
        let text = &self.module[asm.constraints];
        let (mut results, mut arguments, mut reached) = (0, 0, Constraint::Output);
        for constraint in text.split(|&byte| byte == b',').filter(|_| !text.is_empty()) {
            let (kind, rest) = match constraint {
                [b'=', rest @ ..] => (Constraint::Output, rest),
                [b'~', rest @ ..] => (Constraint::Clobber, rest),
                [b'!', rest @ ..] => (Constraint::Input, rest),
                _ => (Constraint::Input, constraint),
            };
            let well_formed = !rest.is_empty() && (kind != Constraint::Clobber || rest.starts_with(b"{"));
            ensure(well_formed, span, "a constraint of the inline assembly is empty or malformed")?;
            ensure(kind >= reached, span, "constraints list the outputs first and the clobbers last")?;
            reached = kind;
            match kind {
                Constraint::Output if !rest.starts_with(b"*") => results += 1,
                Constraint::Output | Constraint::Input if !constraint.starts_with(b"!") => arguments += 1,
                _ => {}
            }
        }
        let returns_them = match results {
            0 => ret == Type::VOID,
            1 => !types.is_struct(ret),
            _ => types.fields(ret).is_some_and(|fields| fields.len() == results),
        };
        ensure(returns_them, span, "the call's result does not match the output constraints")?;
        ensure(params.len() == arguments, span, "the call's arguments do not match the input constraints")
    }
}
