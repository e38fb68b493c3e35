//! Constant expressions. LLVM 22 keeps a few and folds them as it reads; in 3.9 nearly every instruction had one.

use super::constants::Values;
use super::{Parsed, Parser, Token, ensure, fail};
use crate::fold;
use crate::ir::{BinaryOp, CastOp, Constant, Diagnostic, Expr, Flags, Keyword, Op, Span, Type, Value};
use crate::num::Int;

impl Parser<'_> {
    /// A constant expression, whose type follows from its text.
    pub(super) fn expression(&mut self) -> Parsed<Value> {
        let (start, word) = (self.span, self.word());
        if !Self::starts_expression(word) {
            return self.expected("a value");
        }
        if !self.is_3_9() && !is_kept(word) {
            return Err(removed(word, start).into());
        }
        self.bump();
        let (expr, operands, cast_to) = if let Some(cast) = CastOp::from_name(word) {
            let (operand, to) = self.parenthesized(|parser| {
                let operand = parser.typed_constant()?;
                Ok((operand, parser.cast_target(cast, operand, start)?))
            })?;
            (Expr::new(Op::Cast(cast), Flags::empty()), Values::from_slice(&[operand]), Some(to))
        } else if word == b"getelementptr" {
            let (expr, operands) = self.gep_expression(start)?;
            (expr, operands, None)
        } else {
            let (expr, operands) = self.plain_expression(word, start)?;
            (expr, operands, None)
        };
        let ty = match cast_to {
            Some(ty) => ty,
            None => self.result_type(&expr.op, &operands, start)?,
        };
        Ok(match self.is_3_9() {
            true => self.module.intern_constant(ty, Constant::Expr(expr), &operands),
            false => fold::expr(&mut self.module, ty, expr, &operands),
        })
    }

    pub(super) fn starts_expression(word: &[u8]) -> bool {
        matches!(word, b"getelementptr" | b"icmp" | b"fcmp" | b"select" | b"fneg" | b"extractvalue" | b"insertvalue")
            || matches!(word, b"extractelement" | b"insertelement" | b"shufflevector")
            || CastOp::from_name(word).is_some()
            || BinaryOp::from_name(word).is_some()
    }

    fn plain_expression(&mut self, word: &[u8], start: Span) -> Parsed<(Expr, Values)> {
        let binary = BinaryOp::from_name(word).map(Op::Binary);
        let flags = binary.map_or(Flags::empty(), |op| self.flags(op.allowed_flags()));
        let compare = match word {
            b"icmp" => Some(Op::ICmp(self.keyword("an integer predicate such as `eq`")?)),
            b"fcmp" => Some(Op::FCmp(self.keyword("a float predicate such as `oeq`")?)),
            _ => None,
        };
        self.expect(Token::LParen)?;
        let (mut operands, mut path) = (Values::new(), Vec::new());
        self.list(Token::RParen, |parser| match parser.token {
            Token::Int if word.ends_with(b"value") => parser.uint().map(|index| path.push(index)),
            _ => parser.typed_constant().map(|operand| operands.push(operand)),
        })?;
        let count = match word {
            b"extractvalue" | b"fneg" => 1,
            b"select" | b"insertelement" | b"shufflevector" => 3,
            _ => 2,
        };
        if operands.len() != count {
            return fail(start, format!("`{}` takes {count} operands", self.quote(start)));
        }
        let op = binary.or(compare).unwrap_or_else(|| match word {
            b"extractvalue" => Op::ExtractValue(self.module.indices.intern(&path)),
            b"insertvalue" => Op::InsertValue(self.module.indices.intern(&path)),
            b"select" => Op::Select,
            b"extractelement" => Op::ExtractElement,
            b"insertelement" => Op::InsertElement,
            b"shufflevector" => self.shuffle(&mut operands),
            _ => Op::FNeg,
        });
        Ok((Expr::new(op, flags), operands))
    }

    fn gep_expression(&mut self, start: Span) -> Parsed<(Expr, Values)> {
        let flags = self.flags(Flags::INBOUNDS | Flags::NUSW | Flags::NUW);
        let bounds = if self.eat_word("inrange") { Some(self.parenthesized(Self::bounds)?) } else { None };
        self.expect(Token::LParen)?;
        let source = self.ty()?;
        self.expect(Token::Comma)?;
        let mut operands = Values::new();
        self.list(Token::RParen, |parser| {
            if parser.word() == b"inrange" {
                let error =
                    Diagnostic::error(parser.span, format!("{} has no `inrange` on an index", parser.module.dialect));
                return Err(error.with_help("drop the word, or write `getelementptr inrange(START, END) (…)`").into());
            }
            parser.typed_constant().map(|operand| operands.push(operand))
        })?;
        let op = self.gep(source, &operands, start)?;
        let base = operands.first().map_or(Type::PTR, |&base| self.module.type_of(base));
        let width = self.module.pointer_layout(base).index_bits;
        let fit = |bound: Int| if width < bound.width() { bound.trunc(width) } else { bound.sext(width) };
        let in_range = bounds.map(|(low, high)| Box::new((fit(low), fit(high))));
        ensure(
            in_range.as_ref().is_none_or(|range| range.0.slt(&range.1)),
            start,
            "`inrange` must end after its start",
        )?;
        Ok((Expr { op, flags, in_range }, operands))
    }

    fn bounds(&mut self) -> Parsed<(Int, Int)> {
        let low = self.int(128)?;
        self.expect(Token::Comma)?;
        Ok((low, self.int(128)?))
    }
}

fn is_kept(word: &[u8]) -> bool {
    matches!(
        word,
        b"add" | b"sub" | b"xor" | b"getelementptr" | b"extractelement" | b"insertelement" | b"shufflevector"
    ) || matches!(word, b"trunc" | b"ptrtoint" | b"ptrtoaddr" | b"inttoptr" | b"bitcast" | b"addrspacecast")
}

fn removed(word: &[u8], span: Span) -> Diagnostic {
    let word = String::from_utf8_lossy(word);
    Diagnostic::error(span, format!("LLVM has removed the constant expression `{word}`")).with_help(format!(
        "in a function, write the instruction `%tmp = {word} …` before this and use `%tmp`; elsewhere, write the result"
    ))
}
