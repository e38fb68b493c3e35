//! The text of Microsoft's DXC, a fork of LLVM 3.7, which the profiles `dxil` and `llvm3.9` read too.

use super::{Parsed, Parser, Token};
use crate::ir::attributes::{Attr, AttrKind};
use crate::ir::{DataLayout, Span, Type};
use crate::text::{Affects, Gap};

#[derive(Default)]
pub(super) struct Dxc {
    /// The options let the text be DXC's.
    pub is_allowed: bool,
    /// What the last typed pointer pointed to.
    pub last_pointee: Option<Type>,
    has_old_debug_info: bool,
}

impl Dxc {
    pub fn new(is_allowed: bool) -> Self {
        Dxc { is_allowed, ..Dxc::default() }
    }
}

impl Parser<'_> {
    pub(super) fn data_layout(&self, text: &[u8]) -> Result<DataLayout, String> {
        let parse = if self.dxc.is_allowed || self.is_3_9() { DataLayout::parse_old } else { DataLayout::parse };
        parse(text, self.module.dialect)
    }

    fn is_dxc(&self) -> bool {
        self.dxc.is_allowed && self.module.triple.starts_with(b"dxil")
    }

    /// An `sret` or a `byval` without a type, which has that of the pointer before it.
    pub(super) fn untyped_dxc_attribute(&self, kind: AttrKind) -> Option<Attr> {
        let pointee = self.dxc.last_pointee.filter(|_| self.token != Token::LParen && self.is_dxc())?;
        Some(Attr::Type(kind, pointee))
    }

    /// Whether a node that breaks today's rules may pass as LLVM 3.7's. If so, the results say what that costs.
    pub(super) fn excuses_debug_info(&mut self, span: Span) -> bool {
        if self.is_dxc() && !std::mem::replace(&mut self.dxc.has_old_debug_info, true) {
            let what = "this debug info is LLVM 3.7's, and is read without the fields that have since gone".to_owned();
            self.gaps.push(Gap { span, what, affects: Affects::NUMBERING | Affects::BITCODE });
        }
        self.is_dxc()
    }

    /// Passes over a field's name and value, which may be a constant with a function type.
    pub(super) fn skip_field(&mut self) -> Parsed<()> {
        let mut depth = 0u32;
        while depth > 0 || !matches!(self.token, Token::Comma | Token::RParen) {
            match self.token {
                Token::LParen | Token::LBracket | Token::LBrace | Token::Less => depth += 1,
                Token::RParen | Token::RBracket | Token::RBrace | Token::Greater if depth > 0 => depth -= 1,
                Token::End | Token::Invalid | Token::Equal => return self.expected("`,` or `)`"),
                _ => {}
            }
            self.bump();
        }
        Ok(())
    }
}
