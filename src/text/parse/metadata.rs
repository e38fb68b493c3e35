//! Metadata other than the fields of specialized nodes: references, tuples, attachments and debug records.

use smallvec::SmallVec;

use super::{Name, Parsed, Parser, Token, ensure, fail};
use crate::ir::{Attachment, Keyword, Md, MdKind, NamedMetadata, Node, NodeKind, RecordKind, Span, Type};

impl Parser<'_> {
    /// `!7 = distinct !{…}`
    pub(super) fn node_definition(&mut self) -> Parsed<()> {
        let start = self.span;
        if self.takes_shortcuts() && self.printed_location().is_some() {
            return Ok(());
        }
        let number = self.node_number()?;
        self.expect(Token::Equal)?;
        let name = Name::Number(number);
        let slot = match self.nodes.get(name) {
            Some(known) if known.defined => return fail(start, format!("`!{number}` is defined twice")),
            Some(known) => known.item,
            None => self.module.metadata.reserve(),
        };
        self.nodes.define(name, slot);
        let distinct = self.eat_word("distinct");
        if self.token == Token::MdName {
            self.specialized_node(distinct, Some(slot))?;
        } else {
            self.expect(Token::Bang)?;
            self.tuple(distinct, Some(slot))?;
        }
        self.module.metadata.set_origin(slot, Some(number), self.since(start));
        Ok(())
    }

    /// `!name = !{!0, !1}`. A name that comes again gets more operands.
    pub(super) fn named_metadata(&mut self) -> Parsed<()> {
        let start = self.span;
        let name = self.metadata_name()?;
        for token in [Token::Equal, Token::Bang, Token::LBrace] {
            self.expect(token)?;
        }
        let mut nodes = Vec::new();
        self.list(Token::RBrace, |parser| {
            let inline = parser.text() == b"!DIExpression";
            nodes.push(if inline { parser.node()? } else { parser.node_reference()? });
            Ok(())
        })?;
        let span = self.since(start);
        let all = &mut self.module.named_metadata;
        let index = *self.named_metadata.entry(name).or_insert_with(|| {
            all.push(NamedMetadata { name, nodes: Vec::new(), span });
            all.len() - 1
        });
        all[index].nodes.append(&mut nodes);
        Ok(())
    }

    /// `!kind !7`
    pub(super) fn attachment(&mut self) -> Parsed<Attachment> {
        let kind = if self.eat_word("!dbg") {
            MdKind::DBG
        } else {
            let name = self.metadata_name()?;
            self.module.md_kinds.intern(name)
        };
        Ok(Attachment { kind, node: self.node()? })
    }

    /// `#dbg_value(…)` and its like. The record goes to the end of the module's arena.
    pub(super) fn debug_record(&mut self) -> Parsed<()> {
        let start = self.span;
        ensure(!self.has_debug_calls, start, "a module cannot have both debug records and `llvm.dbg.*` calls")?;
        if self.has_records && self.takes_shortcuts() && self.printed_record().is_some() {
            return Ok(());
        }
        let kind = RecordKind::from_name(&self.text()["#dbg_".len()..]).filter(|_| !self.is_3_9());
        let Some(kind) = kind else { return self.expected("an instruction or a known debug record") };
        self.has_records = true;
        self.bump();
        self.expect(Token::LParen)?;
        let mut args = SmallVec::<[Md; 6]>::new();
        for position in 0..kind.arg_count() {
            let is_location = kind != RecordKind::Label && position % 4 == 0;
            args.push(if is_location { self.operand_metadata()? } else { self.node()? });
            self.expect(Token::Comma)?;
        }
        let debug_loc = self.node()?;
        self.expect(Token::RParen)?;
        self.module.add_record(kind, &args, debug_loc, self.since(start));
        Ok(())
    }

    /// Metadata in an instruction or a debug record, where it may refer to the function's values.
    pub(super) fn operand_metadata(&mut self) -> Parsed<Md> {
        match self.token {
            Token::MdName if self.text() == b"!DIArgList" => {
                self.bump();
                self.expect(Token::LParen)?;
                let mut operands = SmallVec::<[Option<Md>; 4]>::new();
                self.list(Token::RParen, |parser| parser.wrapped_value(true).map(|md| operands.push(Some(md))))?;
                Ok(self.module.metadata.node(Node { kind: NodeKind::ArgList, ..Node::tuple(&operands) }))
            }
            Token::MdName | Token::MdNumber | Token::Bang => self.metadata(),
            _ => self.wrapped_value(true),
        }
    }

    /// A node's operand: a node, `!"string"`, or a constant with its type. Not `null`.
    #[inline]
    pub(super) fn metadata(&mut self) -> Parsed<Md> {
        match self.token {
            Token::MdNumber => self.node_reference(),
            Token::Bang if self.peek() == Token::String => {
                self.bump();
                let string = self.string()?;
                Ok(self.module.metadata.string(string))
            }
            Token::MdName | Token::Bang => self.node(),
            _ => self.wrapped_value(false),
        }
    }

    /// `!7`, or a node that is written in place.
    #[inline]
    pub(super) fn node(&mut self) -> Parsed<Md> {
        if self.token == Token::MdNumber { self.node_reference() } else { self.other_node() }
    }

    #[inline(never)]
    fn other_node(&mut self) -> Parsed<Md> {
        match self.token {
            Token::MdName => self.nested(|parser| parser.specialized_node(false, None)),
            Token::Bang if self.peek() == Token::LBrace => {
                self.bump();
                self.nested(|parser| parser.tuple(false, None))
            }
            _ => self.node_reference(),
        }
    }

    /// Stores a parsed node: in `slot` if it is the right side of a definition.
    #[inline]
    pub(super) fn finish_node(&mut self, slot: Option<Md>, node: Node<'_>) -> Md {
        let Some(slot) = slot else { return self.module.metadata.node(node) };
        self.module.metadata.define(slot, node);
        slot
    }

    fn tuple(&mut self, distinct: bool, slot: Option<Md>) -> Parsed<Md> {
        self.expect(Token::LBrace)?;
        let mut operands = SmallVec::<[Option<Md>; 16]>::new();
        self.list(Token::RBrace, |parser| {
            operands.push(if parser.eat_word("null") { None } else { Some(parser.metadata()?) });
            Ok(())
        })?;
        Ok(self.finish_node(slot, Node { distinct, ..Node::tuple(&operands) }))
    }

    fn wrapped_value(&mut self, may_be_local: bool) -> Parsed<Md> {
        let span = self.span;
        let ty = self.ty()?;
        ensure(ty != Type::METADATA, span, "metadata cannot wrap metadata; leave out the word `metadata`")?;
        let value = if may_be_local { self.value(ty)? } else { self.constant(ty)? };
        Ok(self.module.metadata.value(value))
    }

    #[inline]
    fn node_reference(&mut self) -> Parsed<Md> {
        if self.token == Token::MdNumber
            && let Some(known) = self.nodes.get_small(self.number)
        {
            self.bump();
            return Ok(known);
        }
        self.other_node_reference()
    }

    #[inline(never)]
    fn other_node_reference(&mut self) -> Parsed<Md> {
        let span = self.span;
        let number = self.node_number()?;
        Ok(self.node_numbered(number, span))
    }

    pub(super) fn node_numbered(&mut self, number: u32, span: Span) -> Md {
        match self.nodes.get(Name::Number(number)) {
            Some(known) => known.item,
            None => self.nodes.promise(Name::Number(number), self.module.metadata.reserve(), span),
        }
    }

    #[inline]
    fn node_number(&mut self) -> Parsed<u32> {
        match self.eat_short(Token::MdNumber) {
            Some(number) => Ok(number),
            None => self.other_node_number(),
        }
    }

    fn other_node_number(&mut self) -> Parsed<u32> {
        if self.eat(Token::Bang) { self.uint() } else { self.sigil_number(Token::MdNumber) }
    }

    /// The number in `!7` or `#7`.
    #[inline]
    pub(super) fn sigil_number(&mut self, token: Token) -> Parsed<u32> {
        match self.name(token)? {
            Name::Number(number) => Ok(number),
            Name::Text(_) => self.expected(token.description()),
        }
    }

    fn metadata_name(&mut self) -> Parsed<crate::ir::Str> {
        self.name(Token::MdName)?.text().map_or_else(|| self.expected(Token::MdName.description()), Ok)
    }
}
