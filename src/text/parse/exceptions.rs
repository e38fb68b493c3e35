//! The instructions of exception handling, other than `invoke`.

use super::constants::Values;
use super::{Parsed, Parser, Token, ensure};
use crate::ir::{Flags, Inst, Op, Type, TypeData, Value};

impl Parser<'_> {
    pub(super) fn resume(&mut self) -> Parsed<Inst> {
        let exception = self.typed_value()?;
        Ok(self.emit(Op::Resume, Type::VOID, Flags::empty(), &[exception]))
    }

    pub(super) fn landing_pad(&mut self) -> Parsed<Inst> {
        let ty = self.value_type()?;
        let flags = self.flag("cleanup", Flags::CLEANUP);
        let mut clauses = Values::new();
        while let word @ (b"catch" | b"filter") = self.word() {
            self.bump();
            let span = self.span;
            let clause = self.typed_constant()?;
            let is_array = matches!(self.module[self.module.type_of(clause)], TypeData::Array { .. });
            ensure(is_array == (word == b"filter"), span, "a `filter` takes an array, and a `catch` does not")?;
            clauses.push(clause);
        }
        Ok(self.emit(Op::LandingPad, ty, flags, &clauses))
    }

    pub(super) fn funclet_pad(&mut self, op: Op) -> Parsed<Inst> {
        let parent = self.parent_pad("within", op == Op::CleanupPad)?;
        let mut operands = Values::new();
        self.expect(Token::LBracket)?;
        self.list(Token::RBracket, |parser| {
            let ty = parser.ty()?;
            parser.argument_value(ty).map(|value| operands.push(value))
        })?;
        operands.push(parent);
        Ok(self.emit(op, Type::TOKEN, Flags::empty(), &operands))
    }

    pub(super) fn cleanup_return(&mut self) -> Parsed<Inst> {
        let mut operands = Values::from_slice(&[self.parent_pad("from", true)?]);
        operands.extend(self.unwind_target()?);
        Ok(self.emit(Op::CleanupRet, Type::VOID, Flags::empty(), &operands))
    }

    pub(super) fn catch_return(&mut self) -> Parsed<Inst> {
        let pad = self.parent_pad("from", true)?;
        self.expect_word("to")?;
        let target = self.label()?;
        Ok(self.emit(Op::CatchRet, Type::VOID, Flags::empty(), &[pad, target]))
    }

    pub(super) fn catch_switch(&mut self) -> Parsed<Inst> {
        let mut operands = Values::from_slice(&[self.parent_pad("within", true)?]);
        let span = self.span;
        self.labels(&mut operands)?;
        ensure(operands.len() > 1, span, "a `catchswitch` needs a handler")?;
        let unwind = self.unwind_target()?;
        operands.insert_many(1, unwind);
        Ok(self.emit(Op::CatchSwitch { has_unwind: unwind.is_some() }, Type::TOKEN, Flags::empty(), &operands))
    }

    fn parent_pad(&mut self, word: &str, may_be_none: bool) -> Parsed<Value> {
        self.expect_word(word)?;
        if self.token != Token::Local && !(may_be_none && self.token == Token::Word) {
            return self.expected("the name of a pad");
        }
        self.value(Type::TOKEN)
    }

    /// `unwind label %name`, or `None` for `unwind to caller`.
    fn unwind_target(&mut self) -> Parsed<Option<Value>> {
        self.expect_word("unwind")?;
        if self.eat_word("to") { self.expect_word("caller").map(|()| None) } else { self.label().map(Some) }
    }
}
