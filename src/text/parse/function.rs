//! `define` and `declare`, up to the body.

use smallvec::SmallVec;

use super::values::Local;
use super::{GroupUses, Name, Parsed, Parser, Token, ensure};
use crate::ir::attributes::AttrKind;
use crate::ir::{AttrSet, Feature, Function, FunctionOperand, Global, GlobalKind, Linkage, Span, Symbol, Type, Value};
use crate::sort::SharedSort;

pub(super) struct Parameter {
    pub(super) ty: Type,
    pub(super) attrs: AttrSet,
    pub(super) name: Option<Name>,
    pub(super) span: Span,
}

type Parameters = SmallVec<[Parameter; 6]>;

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Parsed<()> {
        let start = self.span;
        let has_body = self.word() == b"define";
        self.bump();
        let mut attachments = Vec::new();
        while !has_body && self.token == Token::MdName {
            attachments.push(self.attachment()?);
        }
        let function = self.header(has_body)?;
        while has_body && self.token == Token::MdName {
            attachments.push(self.attachment()?);
        }
        attachments.into_iter().for_each(|attachment| self.module[function].attach(attachment));
        self.module[function].span = self.since(start);
        if has_body { self.body(function) } else { Ok(()) }
    }

    /// `(…)`: the parameters, and whether `...` ends them.
    pub(super) fn parameters(&mut self) -> Parsed<(Parameters, bool)> {
        let (mut params, mut vararg) = (Parameters::new(), false);
        self.expect(Token::LParen)?;
        self.list(Token::RParen, |parser| {
            let start = parser.span;
            if parser.eat(Token::Ellipsis) {
                vararg = true;
                return if parser.token == Token::RParen { Ok(()) } else { parser.expected("`)` after `...`") };
            }
            let (ty, attrs) = (parser.ty()?, parser.param_attrs()?);
            ensure(parser.module.types.can_be_argument(ty), start, "a parameter cannot have this type")?;
            let name = if parser.token == Token::Local { parser.defined_name(Token::Local)? } else { None };
            params.push(Parameter { ty, attrs, name, span: parser.since(start) });
            Ok(())
        })?;
        Ok((params, vararg))
    }

    fn header(&mut self, has_body: bool) -> Parsed<Global> {
        let start = self.span;
        let (mut symbol, _) = self.symbol(start)?;
        let fits = match symbol.linkage {
            Linkage::External => true,
            Linkage::ExternWeak => !has_body,
            Linkage::Appending | Linkage::Common => false,
            _ => has_body,
        };
        let message =
            if has_body { "a definition cannot have this linkage" } else { "a declaration cannot have this linkage" };
        ensure(fits, start, message)?;
        let (conv, ret_attrs, ret_span) = (self.calling_convention()?, self.return_attrs()?, self.span);
        let ret = self.type_or_void()?;
        ensure(self.module.types.can_return(ret), ret_span, "a function cannot return this type")?;
        let name_span = self.span;
        let name = self.defined_name(Token::Global)?;
        let (params, vararg) = self.parameters()?;
        symbol.unnamed_addr = self.eat_keyword();
        let space = self.addr_space()?.unwrap_or(self.module.layout.program_addr_space);

        let (mut groups, attrs_span) = (GroupUses::new(), self.span);
        let attrs = self.function_attrs(&mut groups)?;
        let store = &self.module.attributes;
        ensure(!store.has(attrs, AttrKind::Builtin), attrs_span, "`builtin` is for calls, not functions")?;
        let returns_in_memory = params.first().is_some_and(|param| store.has(param.attrs, AttrKind::StructRet));
        ensure(
            !returns_in_memory || ret == Type::VOID,
            ret_span,
            "a function with an `sret` parameter returns `void`",
        )?;
        let mut data = Function::default();
        let operands = self.function_properties(name, &mut symbol, &mut data)?;

        let (types, sets): (SmallVec<[_; 8]>, SmallVec<[_; 8]>) =
            params.iter().map(|param| (param.ty, param.attrs)).unzip();
        data.conv = conv;
        data.attrs = self.module.attributes.intern_list(attrs, ret_attrs, &sets);
        let ty = self.module.types.function(ret, &types, vararg);
        let (function, used_early) = self.declare_global(name, name_span, ty, space)?;
        self.module[function].symbol = symbol;
        self.module.define_global(function, ty, GlobalKind::Function(data));
        for (which, value) in operands {
            self.module.set_function_operand(function, which, value);
        }
        self.settle_global(function, used_early);
        self.take_alignment_attribute(function);
        self.use_groups(function.into(), groups);
        self.name_arguments(function, &params)?;
        Ok(function)
    }

    /// What may follow the attributes, in this order. The operands come back in the order in which LLVM uses them.
    fn function_properties(
        &mut self,
        name: Option<Name>,
        symbol: &mut Symbol,
        data: &mut Function,
    ) -> Parsed<Vec<(FunctionOperand, Value)>> {
        symbol.section = self.string_property("section")?;
        symbol.partition = self.string_property("partition")?;
        if self.word() == b"comdat" {
            symbol.comdat = Some(self.comdat_reference(name)?);
        }
        if self.eat_word("align") {
            symbol.align = Some(self.alignment()?);
        }
        if self.has(Feature::PreferredAlignment) && self.eat_word("prefalign") {
            data.preferred_align = Some(self.parenthesized(Self::alignment)?);
        }
        data.gc = self.string_property("gc")?;
        let mut operands = Vec::new();
        use FunctionOperand::*;
        for (word, which) in [("prefix", Prefix), ("prologue", Prologue), ("personality", Personality)] {
            if self.eat_word(word) {
                operands.push((which, self.typed_constant()?));
            }
        }
        operands.shared_sort_by_key(|&(which, _)| which as u8);
        Ok(operands)
    }

    fn name_arguments(&mut self, function: Global, params: &[Parameter]) -> Parsed<()> {
        self.locals.clear();
        for (position, param) in params.iter().enumerate() {
            let arg = self.module.function(function).args[position];
            self.module[arg].name = param.name.and_then(Name::text);
            self.module[arg].span = param.span;
            self.define_local(param.name, Local { value: arg.into(), ty: param.ty }, param.span)?;
        }
        Ok(())
    }
}
