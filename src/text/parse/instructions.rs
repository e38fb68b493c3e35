//! Instructions: the choice by opcode, and those that compute a value or branch.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::constants::Values;
use super::{Parsed, Parser, Token, ensure, fail};
use crate::ir::{BinaryOp, Block, CastOp, Flags, Indices, Inst, Keyword, Op, Span, TailKind, Type, Value};

type Rule<'s> = fn(&mut Parser<'s>) -> Parsed<Inst>;

impl<'s> Parser<'s> {
    /// From the opcode to the last thing before the attachments.
    #[inline]
    pub(super) fn instruction(&mut self) -> Parsed<Inst> {
        let word = self.word();
        if let Some(rule) = Self::rule(word) {
            self.bump();
            return rule(self);
        }
        if let Some(op) = self.eat_keyword() {
            return self.binary(op);
        }
        if let Some(op) = self.eat_keyword() {
            return self.cast(op);
        }
        let Some(tail) = self.eat_keyword() else { return self.expected("an instruction") };
        self.expect_word("call")?;
        self.call(Some(tail))
    }

    pub(in crate::text) fn is_opcode(word: &[u8]) -> bool {
        Self::rule(word).is_some()
            || BinaryOp::from_name(word).is_some()
            || CastOp::from_name(word).is_some()
            || TailKind::from_name(word).is_some()
    }

    #[inline]
    fn rule(word: &[u8]) -> Option<Rule<'s>> {
        Some(match word {
            b"load" => Self::load,
            b"store" => Self::store,
            b"call" => |parser| parser.call(None),
            b"br" => Self::branch,
            b"getelementptr" => Self::get_element_ptr,
            b"icmp" => |parser| parser.compare(false),
            b"fcmp" => |parser| parser.compare(true),
            b"alloca" => Self::alloca,
            b"phi" => Self::phi,
            b"ret" => Self::ret,
            b"switch" => Self::switch,
            b"indirectbr" => Self::indirect_branch,
            b"unreachable" => |parser| Ok(parser.emit(Op::Unreachable, Type::VOID, Flags::empty(), &[])),
            b"select" => |parser| parser.computation(Op::Select, 3),
            b"fneg" => |parser| parser.computation(Op::FNeg, 1),
            b"freeze" => |parser| parser.computation(Op::Freeze, 1),
            b"extractelement" => |parser| parser.computation(Op::ExtractElement, 2),
            b"insertelement" => |parser| parser.computation(Op::InsertElement, 3),
            b"shufflevector" => Self::shuffle_vector,
            b"extractvalue" => |parser| parser.member_access(Op::ExtractValue, 1),
            b"insertvalue" => |parser| parser.member_access(Op::InsertValue, 2),
            b"va_arg" => Self::va_arg,
            b"fence" => Self::fence,
            b"cmpxchg" => Self::compare_exchange,
            b"atomicrmw" => Self::atomic_rmw,
            b"invoke" => Self::invoke,
            b"callbr" => Self::call_branch,
            b"resume" => Self::resume,
            b"landingpad" => Self::landing_pad,
            b"cleanuppad" => |parser| parser.funclet_pad(Op::CleanupPad),
            b"catchpad" => |parser| parser.funclet_pad(Op::CatchPad),
            b"cleanupret" => Self::cleanup_return,
            b"catchret" => Self::catch_return,
            b"catchswitch" => Self::catch_switch,
            _ => return None,
        })
    }

    #[inline]
    pub(super) fn emit(&mut self, op: Op, ty: Type, flags: Flags, operands: &[Value]) -> Inst {
        let inst = self.module.add_inst(op, ty, operands);
        self.module[inst].flags = flags;
        inst
    }

    /// Emits an instruction whose type follows from its operands.
    #[inline]
    pub(super) fn emit_checked(&mut self, op: Op, flags: Flags, operands: &[Value], start: Span) -> Parsed<Inst> {
        let ty = self.result_type(&op, operands, start)?;
        if matches!(op, Op::Select) {
            self.check_fast_math(flags, ty, start)?;
        }
        Ok(self.emit(op, ty, flags, operands))
    }

    #[inline]
    pub(super) fn result_type(&mut self, op: &Op, operands: &[Value], start: Span) -> Parsed<Type> {
        self.module.result_type(op, operands).or_else(|message| fail(self.since(start), message))
    }

    /// Any of the `allowed` flags, in any order.
    #[inline]
    pub(super) fn flags(&mut self, allowed: Flags) -> Flags {
        // Mostly a type follows, or a predicate.
        if self.text.len() < 3 || matches!(self.text, [b'i' | b'p', _, _]) {
            Flags::empty()
        } else {
            self.some_flags(allowed)
        }
    }

    #[inline(never)]
    fn some_flags(&mut self, allowed: Flags) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) = Flags::from_keyword(self.word()).filter(|&flag| allowed.contains(flag)) {
            flags |= flag;
            self.bump();
        }
        flags
    }

    #[inline]
    pub(super) fn flag(&mut self, word: &str, flag: Flags) -> Flags {
        if self.eat_word(word) { flag } else { Flags::empty() }
    }

    pub(super) fn check_fast_math(&self, flags: Flags, ty: Type, span: Span) -> Parsed<()> {
        let fits = flags.is_empty() || self.module.types.takes_fast_math(ty);
        ensure(fits, span, "fast-math flags need a floating-point result")
    }

    /// Takes a comma, unless attachments follow it.
    #[inline]
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        if self.token != Token::Comma {
            return false;
        }
        self.bump();
        self.comma_taken = self.token == Token::MdName;
        !self.comma_taken
    }

    /// `to TYPE`, after the operand of a cast.
    pub(super) fn cast_target(&mut self, op: CastOp, operand: Value, start: Span) -> Parsed<Type> {
        self.expect_word("to")?;
        let (from, to) = (self.module.type_of(operand), self.ty()?);
        if !self.module.types.is_valid_cast(op, from, to) {
            let (from, to) = (self.type_name(from), self.type_name(to));
            return fail(self.since(start), format!("`{}` cannot turn `{from}` into `{to}`", op.name()));
        }
        Ok(to)
    }

    /// Takes the mask off three operands, where the dialect keeps it apart.
    pub(super) fn shuffle(&mut self, operands: &mut Values) -> Op {
        let mask = self.module.canonical_mask(operands[2]);
        if !self.is_3_9() {
            operands.truncate(2);
        }
        Op::ShuffleVector { mask }
    }

    fn typed_values(&mut self, count: usize) -> Parsed<Values> {
        (0..count).map(|i| if i == 0 { self.typed_value() } else { self.next_typed_value() }).collect()
    }

    /// `TYPE a, b`
    #[inline]
    fn pair(&mut self) -> Parsed<[Value; 2]> {
        let ty = self.ty()?;
        let left = self.value(ty)?;
        self.expect(Token::Comma)?;
        Ok([left, self.value(ty)?])
    }

    fn computation(&mut self, op: Op, count: usize) -> Parsed<Inst> {
        let (flags, start) = (self.flags(op.allowed_flags()), self.span);
        let operands = self.typed_values(count)?;
        self.emit_checked(op, flags, &operands, start)
    }

    fn binary(&mut self, op: BinaryOp) -> Parsed<Inst> {
        let op = Op::Binary(op);
        let (flags, start) = (self.flags(op.allowed_flags()), self.span);
        let operands = self.pair()?;
        self.emit_checked(op, flags, &operands, start)
    }

    fn compare(&mut self, float: bool) -> Parsed<Inst> {
        let flags = self.flags(if float { Flags::FAST } else { Flags::SAMESIGN });
        let op = match float {
            true => Op::FCmp(self.keyword("a float predicate such as `oeq`")?),
            false => Op::ICmp(self.keyword("an integer predicate such as `eq`")?),
        };
        let start = self.span;
        let operands = self.pair()?;
        self.emit_checked(op, flags, &operands, start)
    }

    fn cast(&mut self, op: CastOp) -> Parsed<Inst> {
        let (flags, start) = (self.flags(Op::Cast(op).flags_in(self.module.dialect)), self.span);
        let operand = self.typed_value()?;
        let to = self.cast_target(op, operand, start)?;
        Ok(self.emit(Op::Cast(op), to, flags, &[operand]))
    }

    fn shuffle_vector(&mut self) -> Parsed<Inst> {
        let start = self.span;
        let mut operands = self.typed_values(3)?;
        let op = self.shuffle(&mut operands);
        self.emit_checked(op, Flags::empty(), &operands, start)
    }

    fn member_access(&mut self, op: fn(Indices) -> Op, count: usize) -> Parsed<Inst> {
        let start = self.span;
        let operands = self.typed_values(count)?;
        self.expect(Token::Comma)?;
        let mut path = SmallVec::<[u32; 4]>::from_slice(&[self.uint()?]);
        while self.eat_operand_comma() {
            path.push(self.uint()?);
        }
        self.infer_member(&operands, &path, start)?;
        let op = op(self.module.indices.intern(&path));
        self.emit_checked(op, Flags::empty(), &operands, start)
    }

    fn va_arg(&mut self) -> Parsed<Inst> {
        let list = self.typed_value()?;
        self.expect(Token::Comma)?;
        let ty = self.value_type()?;
        Ok(self.emit(Op::VaArg, ty, Flags::empty(), &[list]))
    }

    /// The written type of an instruction's result.
    #[inline]
    pub(super) fn value_type(&mut self) -> Parsed<Type> {
        let span = self.span;
        let ty = self.ty()?;
        ensure(self.module.types.can_return(ty), span, "an instruction cannot give a value of this type")?;
        Ok(ty)
    }

    fn phi(&mut self) -> Parsed<Inst> {
        let (flags, start) = (self.flags(Flags::FAST), self.span);
        let ty = self.value_type()?;
        let (mut values, mut blocks) = (Values::new(), SmallVec::<[Block; 8]>::new());
        let mut more = self.token == Token::LBracket;
        while more {
            self.expect(Token::LBracket)?;
            values.push(self.value(ty)?);
            self.expect(Token::Comma)?;
            blocks.push(self.block_name()?);
            self.expect(Token::RBracket)?;
            more = self.eat_operand_comma();
        }
        // LLVM's parser is done with a phi at the comma before an attachment, and never gets to its flags.
        let flags = if self.comma_taken { Flags::empty() } else { flags };
        self.check_fast_math(flags, ty, start)?;
        let op = self.module.phi_op(&blocks);
        Ok(self.emit(op, ty, flags, &values))
    }

    fn ret(&mut self) -> Parsed<Inst> {
        let span = self.span;
        let ty = self.type_or_void()?;
        let value = if ty == Type::VOID { None } else { Some(self.value(ty)?) };
        let wanted = self.function.map_or(Type::VOID, |function| self.module.return_type(function));
        if ty != wanted {
            return fail(self.since(span), format!("the function returns `{}`", self.type_name(wanted)));
        }
        Ok(self.emit(Op::Ret, Type::VOID, Flags::empty(), value.as_slice()))
    }

    fn branch(&mut self) -> Parsed<Inst> {
        let span = self.span;
        let first = self.typed_value()?;
        if first.as_block().is_some() {
            return Ok(self.emit(Op::Br, Type::VOID, Flags::empty(), &[first]));
        }
        ensure(self.module.type_of(first) == Type::I1, self.since(span), "a branch's condition must be an `i1`")?;
        self.expect(Token::Comma)?;
        let if_true = self.label()?;
        self.expect(Token::Comma)?;
        let if_false = self.label()?;
        let inst = self.emit(Op::Br, Type::VOID, Flags::empty(), &[first, if_false, if_true]);
        if self.is_3_9() {
            // It used the true target first, which shows where both are one block.
            self.module.set_operand(inst, 1, if_false);
        }
        Ok(inst)
    }

    fn switch(&mut self) -> Parsed<Inst> {
        let span = self.span;
        let condition = self.typed_value()?;
        let ty = self.module.type_of(condition);
        self.expect(Token::Comma)?;
        let mut operands = Values::from_slice(&[condition, self.label()?]);
        self.expect(Token::LBracket)?;
        ensure(self.module.types.is_int(ty), span, "a switch's condition must be an integer")?;
        let mut seen = FxHashSet::default();
        while !self.eat(Token::RBracket) {
            let start = self.span;
            let case = self.typed_value()?;
            let span = self.since(start);
            self.expect(Token::Comma)?;
            operands.extend([case, self.label()?]);
            ensure(seen.insert(case), span, "the switch already has this case")?;
            let fits = self.module.as_int(case).is_some() && self.module.type_of(case) == ty;
            ensure(fits, span, "a case must be an integer constant of the condition's type")?;
        }
        Ok(self.emit(Op::Switch, Type::VOID, Flags::empty(), &operands))
    }

    fn indirect_branch(&mut self) -> Parsed<Inst> {
        let mut operands = Values::from_slice(&[self.pointer()?]);
        self.expect(Token::Comma)?;
        self.labels(&mut operands)?;
        Ok(self.emit(Op::IndirectBr, Type::VOID, Flags::empty(), &operands))
    }

    /// `[label %a, label %b]`
    pub(super) fn labels(&mut self, into: &mut Values) -> Parsed<()> {
        self.expect(Token::LBracket)?;
        self.list(Token::RBracket, |parser| parser.label().map(|label| into.push(label)))
    }
}
