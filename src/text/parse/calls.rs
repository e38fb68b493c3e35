//! `call`, `invoke` and `callbr`.

use smallvec::SmallVec;

use super::constants::Values;
use super::{GroupUses, Parsed, Parser, Token, ensure, fail};
use crate::ir::{
    AttrSet, Call, CallConv, Constant, Flags, Global, Indices, InlineAsm, Inst, Op, Span, TailKind, Type, Value,
};

/// A callee, which is read before the function type that it may need is known.
enum Callee {
    Value(Value),
    Asm(Box<InlineAsm>),
    /// A name with a typed pointer type, to be read again from here.
    At(Span),
}

/// All that the three instructions share.
struct CallSite {
    call: Call,
    ret: Type,
    /// The arguments and the bundles' operands.
    operands: Values,
    callee: Value,
    groups: GroupUses,
}

#[derive(Default)]
struct Arguments {
    values: Values,
    types: SmallVec<[Type; 8]>,
    attrs: SmallVec<[AttrSet; 8]>,
    spans: SmallVec<[Span; 8]>,
}

impl Parser<'_> {
    pub(super) fn call(&mut self, tail: Option<TailKind>) -> Parsed<Inst> {
        let start = self.span;
        let flags = self.flags(Flags::FAST);
        let site = self.call_site(tail)?;
        self.check_fast_math(flags, site.ret, start)?;
        if !self.is_3_9() && self.is_debug_intrinsic(site.callee) {
            ensure(!self.has_records, start, "a module cannot have both debug records and `llvm.dbg.*` calls")?;
            self.has_debug_calls = true;
        }
        Ok(self.emit_call(Op::Call, site, flags))
    }

    pub(super) fn invoke(&mut self) -> Parsed<Inst> {
        let mut site = self.call_site(None)?;
        for word in ["to", "unwind"] {
            self.expect_word(word)?;
            site.operands.push(self.label()?);
        }
        Ok(self.emit_call(Op::Invoke, site, Flags::empty()))
    }

    pub(super) fn call_branch(&mut self) -> Parsed<Inst> {
        let mut site = self.call_site(None)?;
        self.expect_word("to")?;
        site.operands.push(self.label()?);
        self.labels(&mut site.operands)?;
        Ok(self.emit_call(Op::CallBr, site, Flags::empty()))
    }

    #[inline]
    pub(super) fn calling_convention(&mut self) -> Parsed<CallConv> {
        let (word, span) = (self.word(), self.span);
        // Most calls have none, which shows without a search.
        if !word.ends_with(b"cc") && !word.starts_with(b"cc") && !word.contains(&b'_') {
            return Ok(CallConv::default());
        }
        let number = if let Some(&(_, number)) = CallConv::KEYWORDS.iter().find(|(name, _)| name.as_bytes() == word) {
            self.bump();
            number
        } else if self.eat_word("riscv_vls_cc") {
            let bits: u32 = if self.token == Token::LParen { self.parenthesized(Self::uint)? } else { 128 };
            let fits = bits.is_power_of_two() && (32..=65536).contains(&bits);
            ensure(fits, span, "the vector length must be a power of two from 32 to 65536")?;
            CallConv::RISCV_VLS_32.0 + (bits / 32).ilog2() as u16
        } else if word.starts_with(b"cc") && word[2..].iter().all(u8::is_ascii_digit) {
            self.seek(span.start as usize + 2);
            self.uint()?
        } else {
            0
        };
        ensure(number < 1024, span, "a calling convention's number is below 1024")?;
        Ok(CallConv(number))
    }

    fn emit_call(&mut self, op: fn(Call) -> Op, mut site: CallSite, flags: Flags) -> Inst {
        site.operands.push(site.callee);
        let inst = self.emit(op(site.call), site.ret, flags, &site.operands);
        if self.is_3_9() {
            // It used the callee first, which shows where that is an argument too.
            for (number, _) in
                site.operands[..site.call.arg_count as usize].iter().enumerate().filter(|arg| *arg.1 == site.callee)
            {
                self.module.set_operand(inst, number, site.callee);
            }
        }
        self.use_groups(inst.into(), site.groups);
        inst
    }

    fn call_site(&mut self, tail: Option<TailKind>) -> Parsed<CallSite> {
        let conv = self.calling_convention()?;
        let ret_attrs = self.return_attrs()?;
        let space = self.addr_space()?.unwrap_or(self.module.layout.program_addr_space);
        let start = self.span;
        let written = self.type_or_void()?;
        let callee_span = self.span;
        let callee = self.callee(space)?;
        let mut args = Arguments::default();
        self.arguments(tail, &mut args)?;
        let mut groups = GroupUses::new();
        let function_attrs = self.function_attrs(&mut groups)?;
        let (ty, ret) = self.call_type(written, &args, start)?;
        let call_attrs = self.module.attributes.intern_list(function_attrs, ret_attrs, &args.attrs);
        let mut operands = args.values;
        let arg_count = operands.len() as u32;
        let bundles = if self.token == Token::LBracket { Some(self.bundles(&mut operands)?) } else { None };
        let callee = self.resolve_callee(callee, ty, space, callee_span)?;
        Ok(CallSite {
            call: Call { ty, attrs: call_attrs, conv, tail, arg_count, bundles },
            ret,
            operands,
            callee,
            groups,
        })
    }

    fn callee(&mut self, space: u32) -> Parsed<Callee> {
        if self.eat_word("asm") {
            return Ok(Callee::Asm(self.inline_asm()?.into()));
        }
        if !self.is_3_9() {
            let ty = self.module.types.ptr(space);
            return self.value(ty).map(Callee::Value);
        }
        if Self::starts_expression(self.word()) {
            return self.nested(Self::expression).map(Callee::Value);
        }
        let span = self.span;
        self.bump();
        Ok(Callee::At(span))
    }

    fn resolve_callee(&mut self, callee: Callee, ty: Type, space: u32, span: Span) -> Parsed<Value> {
        match callee {
            Callee::Value(value) => Ok(value),
            Callee::Asm(mut asm) => {
                asm.function_type = ty;
                self.check_constraints(&asm, span)?;
                let pointer = self.module.pointer_to(ty, 0);
                Ok(self.module.intern_constant(pointer, Constant::InlineAsm(asm), &[]))
            }
            Callee::At(span) => {
                let (resume, last_end) = (self.span.start, self.last_end);
                self.seek(span.start as usize);
                let pointer = self.module.pointer_to(ty, space);
                let value = self.value(pointer);
                self.seek(resume as usize);
                self.last_end = last_end;
                value
            }
        }
    }

    fn arguments(&mut self, tail: Option<TailKind>, args: &mut Arguments) -> Parsed<()> {
        let is_vararg =
            |function: Global| self.module.types.signature(self.module[function].value_type).is_some_and(|ty| ty.2);
        let forwards_varargs = tail == Some(TailKind::MustTail) && self.function.is_some_and(is_vararg);
        let mut forwarded = false;
        self.expect(Token::LParen)?;
        self.list(Token::RParen, |parser| {
            let start = parser.span;
            if parser.eat(Token::Ellipsis) {
                forwarded = forwards_varargs && parser.token == Token::RParen;
                return ensure(forwarded, start, "`...` only ends a `musttail` call in a variadic function");
            }
            let ty = parser.ty()?;
            ensure(parser.module.types.can_be_argument(ty), start, "an argument cannot have this type")?;
            args.attrs.push(if ty == Type::METADATA { AttrSet::default() } else { parser.param_attrs()? });
            args.values.push(parser.argument_value(ty)?);
            args.types.push(ty);
            args.spans.push(parser.since(start));
            Ok(())
        })?;
        let closing = Span { start: self.last_end - 1, end: self.last_end };
        ensure(forwarded == forwards_varargs, closing, "a `musttail` call in a variadic function must end in `...`")
    }

    /// The call's function type and its result's type. What is `written` is one or the other.
    fn call_type(&mut self, written: Type, args: &Arguments, start: Span) -> Parsed<(Type, Type)> {
        let Some((ret, params, vararg)) = self.module.types.signature(written) else {
            ensure(self.module.types.can_return(written), start, "a function cannot return this type")?;
            return Ok((self.module.types.function(written, &args.types, false), written));
        };
        for ((&ty, &span), &param) in args.types.iter().zip(&args.spans).zip(params) {
            if ty != param {
                return self.mistyped(span, ty, param);
            }
        }
        if args.values.len() < params.len() || (args.values.len() > params.len() && !vararg) {
            let span = args.spans.get(params.len()).copied().unwrap_or(start);
            return fail(
                span,
                format!("the type has {} parameters, but the call has {}", params.len(), args.values.len()),
            );
        }
        Ok((written, ret))
    }

    /// `[ "tag"(operands…), … ]`
    fn bundles(&mut self, operands: &mut Values) -> Parsed<Indices> {
        let start = self.span;
        let mut shape = Vec::new();
        self.bump();
        self.list(Token::RBracket, |parser| {
            let (tag, before) = (parser.string()?, operands.len());
            parser.expect(Token::LParen)?;
            parser.list(Token::RParen, |parser| {
                let ty = parser.ty()?;
                parser.argument_value(ty).map(|value| operands.push(value))
            })?;
            shape.extend([parser.module.bundle_tags.intern(tag).index() as u32, (operands.len() - before) as u32]);
            Ok(())
        })?;
        ensure(!shape.is_empty(), start, "a list of operand bundles cannot be empty")?;
        Ok(self.module.indices.intern(&shape))
    }

    pub(super) fn is_debug_intrinsic(&self, callee: Value) -> bool {
        let name = callee.as_global().map(|global| self.module.global_name(global));
        matches!(name, Some(b"llvm.dbg.value" | b"llvm.dbg.declare" | b"llvm.dbg.assign"))
    }
}
