//! Global variables, aliases, ifuncs and comdats, and what all global values share.

use super::{GroupUses, Name, Parsed, Parser, Token, ensure, fail};
use crate::ir::{
    CodeModel, Comdat, ComdatData, ComdatKind, DllStorage, Global, GlobalKind, Keyword, Linkage, Sanitizer, Span, Str,
    Symbol, TlsModel, Type, Variable, Visibility,
};

impl Parser<'_> {
    /// `@name = …`
    pub(super) fn global_definition(&mut self) -> Parsed<()> {
        let start = self.span;
        let name = self.defined_name(Token::Global)?;
        self.expect(Token::Equal)?;
        let (mut symbol, has_linkage) = self.symbol(start)?;
        if self.eat_word("thread_local") {
            let model = |parser: &mut Self| parser.keyword("`localdynamic`, `initialexec` or `localexec`");
            symbol.thread_local =
                Some(if self.token == Token::LParen { self.parenthesized(model)? } else { TlsModel::GeneralDynamic });
        }
        symbol.unnamed_addr = self.eat_keyword();
        let global = match self.word() {
            b"alias" | b"ifunc" => self.alias(name, start, symbol)?,
            _ => {
                let is_declaration = has_linkage && matches!(symbol.linkage, Linkage::External | Linkage::ExternWeak);
                self.variable(name, start, symbol, is_declaration)?
            }
        };
        self.module[global].span = self.since(start);
        Ok(())
    }

    /// `$name = comdat any`
    pub(super) fn comdat_definition(&mut self) -> Parsed<()> {
        let start = self.span;
        let name = self.name(Token::Comdat)?;
        self.expect(Token::Equal)?;
        self.expect_word("comdat")?;
        let kind = match self.is_3_9() && self.eat_word("noduplicates") {
            true => ComdatKind::NoDeduplicate,
            false => self.keyword("a selection kind such as `any`")?,
        };
        if self.comdats.get(name).is_some_and(|known| known.defined) {
            return fail(start, format!("the comdat `{}` is defined twice", self.quote(start)));
        }
        let comdat = self.comdat_named(name, start)?;
        self.comdats.define(name, comdat);
        self.module[comdat].kind = kind;
        self.module[comdat].span = self.since(start);
        Ok(())
    }

    /// `comdat($name)`, or `comdat` for the one that is named as its `owner`.
    pub(super) fn comdat_reference(&mut self, owner: Option<Name>) -> Parsed<Comdat> {
        let start = self.span;
        self.bump();
        let name = match self.token {
            Token::LParen => self.parenthesized(|parser| parser.name(Token::Comdat))?,
            _ => owner.unwrap_or(Name::Number(0)),
        };
        self.comdat_named(name, self.since(start))
    }

    /// Linkage, preemption, visibility and DLL storage; and whether the linkage was written.
    pub(super) fn symbol(&mut self, span: Span) -> Parsed<(Symbol, bool)> {
        let linkage = self.eat_keyword();
        let dso_local = self.eat_word("dso_local");
        if !dso_local {
            self.eat_word("dso_preemptable");
        }
        let (visibility, dll_storage) = (self.eat_keyword().unwrap_or_default(), self.eat_keyword());
        let mut symbol = Symbol { linkage: linkage.unwrap_or_default(), visibility, dll_storage, ..Symbol::default() };
        ensure(!dso_local || dll_storage != Some(DllStorage::Import), span, "a `dllimport` cannot be `dso_local`")?;
        let is_plain = visibility == Visibility::Default && dll_storage.is_none();
        ensure(is_plain || !symbol.linkage.is_local(), span, "a local symbol has no visibility and no DLL storage")?;
        symbol.dso_local = dso_local || symbol.implies_dso_local();
        Ok((symbol, linkage.is_some()))
    }

    /// `WORD "text"`, if it is there and the text is not empty.
    pub(super) fn string_property(&mut self, word: &str) -> Parsed<Option<Str>> {
        let text = if self.eat_word(word) { Some(self.string()?) } else { None };
        Ok(text.filter(|&text| !self.module[text].is_empty()))
    }

    /// The global that a definition is for, and whether it was used before.
    pub(super) fn declare_global(
        &mut self,
        name: Option<Name>,
        span: Span,
        value_type: Type,
        space: u32,
    ) -> Parsed<(Global, bool)> {
        let name = self.globals.claim(name, span)?;
        let (known, ty) = (self.globals.get(name), self.module.pointer_to(value_type, space));
        if known.is_some_and(|known| known.defined) {
            return fail(span, format!("`{}` is defined twice", self.spell('@', name)));
        }
        let global = known.map_or_else(|| self.module.add_global(name.text(), ty), |known| known.item);
        self.globals.define(name, global);
        let promised = std::mem::replace(&mut self.module[global].ty, ty);
        if promised != ty && promised != Type::VOID {
            let (name, promised, ty) = (self.spell('@', name), self.type_name(promised), self.type_name(ty));
            return fail(span, format!("`{name}` has type `{ty}`, but an earlier use takes it for `{promised}`"));
        }
        Ok((global, known.is_some()))
    }

    /// Gives the earlier uses of a new global the order that LLVM's placeholder for it leaves.
    pub(super) fn settle_global(&mut self, global: Global, used_early: bool) {
        // LLVM 3.9 made the placeholder itself into the variable or the function.
        let replaces = !self.is_3_9() || matches!(self.module[global].kind, GlobalKind::Alias | GlobalKind::IFunc);
        if used_early && replaces {
            self.module.resolve_in_place(global.into());
        }
    }

    fn comdat_named(&mut self, name: Name, span: Span) -> Parsed<Comdat> {
        let Name::Text(text) = name else { return fail(span, "a comdat needs a name") };
        Ok(match self.comdats.get(name) {
            Some(known) => known.item,
            None => {
                let comdat = self.module.comdats.push(ComdatData { name: text, kind: ComdatKind::Any, span });
                self.comdats.promise(name, comdat, span)
            }
        })
    }

    fn variable(&mut self, name: Option<Name>, start: Span, symbol: Symbol, is_declaration: bool) -> Parsed<Global> {
        let space = self.addr_space()?.unwrap_or(0);
        let externally_initialized = self.eat_word("externally_initialized");
        let constant = self.eat_word("constant");
        if !constant && !self.eat_word("global") {
            return self.expected("`global` or `constant`");
        }
        let span = self.span;
        let ty = self.ty()?;
        let fits = self.module.types.can_point_to(ty) && self.module.types.is_first_class(ty);
        ensure(fits, span, "a global variable cannot have this type")?;
        let initializer = if is_declaration { None } else { Some(self.constant(ty)?) };
        let (global, used_early) = self.declare_global(name, start, ty, space)?;
        self.module[global].symbol = symbol;
        self.module.set_operands(global, initializer.as_slice());
        self.settle_global(global, used_early);

        let mut data = Variable { constant, externally_initialized, ..Variable::default() };
        while self.eat(Token::Comma) {
            self.variable_property(global, name, &mut data)?;
        }
        let mut groups = GroupUses::new();
        data.attrs = self.function_attrs(&mut groups)?;
        self.use_groups(global.into(), groups);
        self.module.define_global(global, ty, GlobalKind::Variable(data));
        Ok(global)
    }

    fn variable_property(&mut self, global: Global, name: Option<Name>, data: &mut Variable) -> Parsed<()> {
        if let Some(marker) = self.eat_keyword::<Sanitizer>() {
            data.sanitizer |= marker.code() as u8;
        } else if self.eat_word("align") {
            self.module[global].symbol.align = Some(self.alignment()?);
        } else if self.eat_word("code_model") {
            let span = self.span;
            data.code_model = CodeModel::from_name(&self.string_bytes()?);
            ensure(data.code_model.is_some(), span, "expected a code model such as \"small\" or \"large\"")?;
        } else if self.word() == b"section" {
            self.module[global].symbol.section = self.string_property("section")?;
        } else if self.word() == b"comdat" {
            self.module[global].symbol.comdat = Some(self.comdat_reference(name)?);
        } else {
            self.common_property(global, true)?;
        }
        Ok(())
    }

    fn common_property(&mut self, global: Global, takes_metadata: bool) -> Parsed<()> {
        if self.word() == b"partition" {
            self.module[global].symbol.partition = self.string_property("partition")?;
        } else if takes_metadata && self.token == Token::MdName {
            let attachment = self.attachment()?;
            self.module[global].attach(attachment);
        } else {
            return self.expected("a property that this kind of global can have");
        }
        Ok(())
    }

    /// An alias or an ifunc.
    fn alias(&mut self, name: Option<Name>, start: Span, symbol: Symbol) -> Parsed<Global> {
        let is_alias = self.word() == b"alias";
        self.bump();
        let barred = matches!(symbol.linkage, Linkage::Appending | Linkage::Common | Linkage::ExternWeak);
        ensure(!(is_alias && barred), start, "an alias cannot have this linkage")?;
        let ty = self.ty()?;
        self.expect(Token::Comma)?;
        let span = self.span;
        let target = match self.word() {
            b"bitcast" | b"getelementptr" | b"addrspacecast" | b"inttoptr" => self.expression()?,
            _ => self.typed_constant()?,
        };
        let Some(space) = self.module.types.addr_space(self.module.type_of(target)) else {
            return fail(span, "expected a pointer");
        };
        let (global, used_early) = self.declare_global(name, start, ty, space)?;
        self.module[global].symbol = symbol;
        self.module.define_global(global, ty, if is_alias { GlobalKind::Alias } else { GlobalKind::IFunc });
        self.module.set_operands(global, &[target]);
        self.settle_global(global, used_early);
        while self.eat(Token::Comma) {
            self.common_property(global, !is_alias)?;
        }
        Ok(global)
    }
}
