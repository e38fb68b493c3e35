//! The top level of a module.

use super::{Parsed, Parser, Token, ensure, fail};
use crate::ir::{Feature, ModuleAsm};
use crate::progress::{Meter, Stage};
use crate::text::{Affects, Gap};

impl Parser<'_> {
    /// Everything up to the end of the input. After an error, it goes on with the next entity.
    pub(super) fn entities(&mut self) {
        let mut in_head = true;
        let mut meter = Meter::start(Stage::Parse, self.source.len());
        while self.token != Token::End {
            let start = self.span;
            meter.reach(start.start as usize);
            let is_head = matches!(self.word(), b"target" | b"source_filename");
            in_head &= is_head || self.is_3_9();
            let parsed = if is_head { self.head_line(in_head) } else { self.entity() };
            if let Err(error) = parsed {
                self.errors.push(*error);
                self.function = None;
                self.recover_at_top(start);
            }
        }
    }

    #[inline]
    fn entity(&mut self) -> Parsed<()> {
        match (self.token, self.word()) {
            (Token::MdNumber | Token::Bang, _) => self.node_definition(),
            (Token::MdName, _) => self.named_metadata(),
            (Token::Global, _) => self.global_definition(),
            (Token::Local, _) => self.type_definition(),
            (Token::Comdat, _) => self.comdat_definition(),
            (Token::Summary, _) => self.skip_summary_entry(),
            (_, b"define" | b"declare") => self.function(),
            (_, b"attributes") => self.group_definition(),
            (_, b"module") => self.module_asm(),
            (_, b"uselistorder") => self.use_list_order(),
            (_, b"uselistorder_bb") if self.has(Feature::BlockUseListDirective) => self.use_list_order(),
            _ => self.expected("a function, a global, a type or metadata"),
        }
    }

    fn head_line(&mut self, in_head: bool) -> Parsed<()> {
        ensure(in_head, self.span, "this line must come before all functions, globals, types and metadata")?;
        self.eat_word("target");
        let key = self.word();
        if !matches!(key, b"triple" | b"datalayout" | b"source_filename") {
            return self.expected("`triple` or `datalayout`");
        }
        self.bump();
        self.expect(Token::Equal)?;
        let span = self.span;
        let text = self.string_bytes()?;
        match key {
            b"triple" => self.module.triple = text.into_owned(),
            b"source_filename" => self.module.source_filename = Some(self.module.strings.intern(&text)),
            _ => {
                self.module.layout = self.data_layout(&text).or_else(|message| fail(span, message))?;
                self.module.layout_text = text.into_owned();
            }
        }
        Ok(())
    }

    fn module_asm(&mut self) -> Parsed<()> {
        self.bump();
        self.expect_word("asm")?;
        let mut asm = ModuleAsm::default();
        if !self.has(Feature::AsmProperties) {
            asm.text = self.string_bytes()?.into_owned();
            self.module.append_asm(asm);
            return Ok(());
        }
        if self.eat(Token::LParen) {
            self.list(Token::RParen, |parser| {
                let Some(index) = ModuleAsm::PROPERTIES.iter().position(|name| parser.eat_label(name)) else {
                    return parser.expected("`target_features:` or `target_cpu:`");
                };
                asm.properties[index] = parser.string_bytes()?.into_owned();
                Ok(())
            })?;
        }
        while asm.text.is_empty() || self.token == Token::String {
            asm.text.extend_from_slice(&self.string_bytes()?);
            asm.text.push(b'\n');
        }
        self.module.append_asm(asm);
        Ok(())
    }

    /// `^7 = gv: (…)`. A ThinLTO summary is no part of the module.
    fn skip_summary_entry(&mut self) -> Parsed<()> {
        if self.gaps.iter().all(|gap| gap.affects != Affects::BITCODE) {
            let what = Gap::SUMMARY.to_owned();
            self.gaps.push(Gap { span: self.span, what, affects: Affects::BITCODE });
        }
        self.bump();
        self.expect(Token::Equal)?;
        self.expect(Token::Label)?;
        if self.eat(Token::Int) {
            return Ok(());
        }
        self.expect(Token::LParen)?;
        let mut open = 1usize;
        while open > 0 {
            match self.token {
                Token::LParen => open += 1,
                Token::RParen => open -= 1,
                Token::End => return self.expected("`)`"),
                _ => {}
            }
            self.bump();
        }
        Ok(())
    }
}
