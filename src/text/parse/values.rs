//! Operands, and the names of local and global values, which may be used before they are defined.

use super::scope::Binding;
use super::{Name, Parsed, Parser, Token, ensure, fail};
use crate::ir::{Block, Global, Span, Type, Value};

/// What a name in a function stands for. Every use checks the type, so that is kept at hand.
#[derive(Clone, Copy)]
pub(super) struct Local {
    pub(super) value: Value,
    pub(super) ty: Type,
}

impl From<Block> for Local {
    fn from(block: Block) -> Local {
        Local { value: block.into(), ty: Type::LABEL }
    }
}

impl Parser<'_> {
    /// An operand of an instruction, whose type is known.
    #[inline]
    pub(super) fn value(&mut self, ty: Type) -> Parsed<Value> {
        if self.token == Token::Local
            && let Some(known) = self.locals.get_small(self.number)
            && known.ty == ty
            && self.function.is_some()
        {
            self.bump();
            return Ok(known.value);
        }
        self.other_value(ty)
    }

    #[inline(never)]
    fn other_value(&mut self, ty: Type) -> Parsed<Value> {
        match (self.token, self.function) {
            (Token::Local, Some(function)) => {
                let span = self.span;
                let name = self.name(Token::Local)?;
                self.local(function, name, ty, span)
            }
            _ => self.constant(ty),
        }
    }

    #[inline]
    pub(super) fn typed_value(&mut self) -> Parsed<Value> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// A comma, then a type and a value.
    #[inline]
    pub(super) fn next_typed_value(&mut self) -> Parsed<Value> {
        self.expect(Token::Comma)?;
        self.typed_value()
    }

    /// An argument of a call, a bundle or a pad, which may be metadata.
    #[inline]
    pub(super) fn argument_value(&mut self, ty: Type) -> Parsed<Value> {
        if ty != Type::METADATA {
            return self.value(ty);
        }
        self.has_metadata_operands = true;
        Ok(self.operand_metadata()?.into())
    }

    /// `label %name`
    #[inline]
    pub(super) fn label(&mut self) -> Parsed<Value> {
        self.expect_word("label")?;
        Ok(self.block_name()?.into())
    }

    #[inline]
    pub(super) fn block_name(&mut self) -> Parsed<Block> {
        let span = self.span;
        let block = if self.token == Token::Local { self.value(Type::LABEL)?.as_block() } else { None };
        block.map_or_else(|| fail(span, "expected the name of a block"), Ok)
    }

    /// `@name`, of pointer type `ty` if that is known.
    #[inline]
    pub(super) fn global(&mut self, ty: Option<Type>) -> Parsed<Global> {
        let span = self.span;
        let name = self.name(Token::Global)?;
        self.global_named(name, ty, span)
    }

    pub(super) fn global_named(&mut self, name: Name, ty: Option<Type>, span: Span) -> Parsed<Global> {
        if let Some(ty) = ty.filter(|&ty| !self.module.types.is_ptr(ty)) {
            return fail(span, format!("a global is a pointer, not `{}`", self.type_name(ty)));
        }
        // Until some use gives a forward reference its type, that is `void`.
        let global = match self.globals.get(name) {
            Some(known) => known.item,
            None => self.globals.promise(name, self.module.add_global(name.text(), Type::VOID), span),
        };
        match (self.module[global].ty, ty) {
            (Type::VOID, Some(ty)) => self.module[global].ty = ty,
            (actual, Some(ty)) if actual != ty => return self.mistyped(span, actual, ty),
            _ => {}
        }
        Ok(global)
    }

    #[inline]
    pub(super) fn local(&mut self, function: Global, name: Name, ty: Type, span: Span) -> Parsed<Value> {
        if let Some(known) = self.locals.get(name) {
            let Local { value, ty: actual } = known.item;
            return if actual == ty { Ok(value) } else { self.mistyped(span, actual, ty) };
        }
        self.early_local(function, name, ty, span)
    }

    /// The first use of a local that is not yet defined.
    #[inline(never)]
    fn early_local(&mut self, function: Global, name: Name, ty: Type, span: Span) -> Parsed<Value> {
        ensure(self.module.types.is_first_class(ty), span, "a value cannot have a function type")?;
        let value =
            if ty == Type::LABEL { self.module.add_block(function).into() } else { self.module.add_forward(ty) };
        Ok(self.locals.promise(name, Local { value, ty }, span).value)
    }

    /// Names an instruction or an argument, which takes over the uses that came before it.
    #[inline]
    pub(super) fn define_local(&mut self, name: Option<Name>, local: Local, span: Span) -> Parsed<()> {
        let name = self.locals.claim(name, span)?;
        if let Some(known) = self.locals.get(name) {
            self.take_over(name, known, local, span)?;
        }
        self.locals.define(name, local);
        Ok(())
    }

    #[inline(never)]
    fn take_over(&mut self, name: Name, known: Binding<Local>, local: Local, span: Span) -> Parsed<()> {
        if known.defined {
            return fail(span, format!("`{}` is defined twice in this function", self.spell('%', name)));
        }
        if known.item.ty != local.ty || known.item.value.as_forward().is_none() {
            let (name, promised, actual) =
                (self.spell('%', name), self.type_name(known.item.ty), self.type_name(local.ty));
            return fail(span, format!("`{name}` has type `{actual}`, but an earlier use takes it for `{promised}`"));
        }
        self.module.replace_all_uses(known.item.value, local.value);
        Ok(())
    }

    #[cold]
    pub(super) fn mistyped<T>(&self, span: Span, actual: Type, wanted: Type) -> Parsed<T> {
        let (actual, wanted) = (self.type_name(actual), self.type_name(wanted));
        fail(span, format!("`{}` has type `{actual}`, but `{wanted}` is expected here", self.quote(span)))
    }

    pub(super) fn spell(&self, sigil: char, name: Name) -> String {
        match name {
            Name::Text(text) => format!("{sigil}{}", String::from_utf8_lossy(&self.module[text])),
            Name::Number(number) => format!("{sigil}{number}"),
        }
    }
}
