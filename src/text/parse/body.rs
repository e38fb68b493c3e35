//! A function's body: blocks, and what stands around each instruction.

use super::values::Local;
use super::{Name, Parsed, Parser, Token, ensure, fail};
use crate::ir::{Block, Constant, Diagnostic, Global, Inst, Record, Type};
use crate::sort::SharedSort;

impl Parser<'_> {
    /// From `{` to `}`. After an error in one line, it goes on with the next.
    pub(super) fn body(&mut self, function: Global) -> Parsed<()> {
        let (start, errors_before) = (self.span, self.errors.len());
        self.expect(Token::LBrace)?;
        ensure(self.token != Token::RBrace && self.word() != b"uselistorder", self.span, "a function needs a block")?;
        self.function = Some(function);
        self.adopt_addressed_blocks(function)?;
        let mut open = None;
        while open.is_some() || !self.eat(Token::RBrace) {
            let line = self.span;
            if let Err(error) = self.statement(function, &mut open) {
                self.errors.push(*error);
                if !self.recover_in_body(line) {
                    break;
                }
                open = open.filter(|_| !matches!(self.token, Token::Label | Token::RBrace));
            }
        }
        self.function = None;
        self.module.function_mut(function).body_span = self.since(start);
        if self.errors.len() == errors_before {
            for missing in self.locals.missing(&self.module.strings) {
                let message = format!("`{}` is not defined in this function", self.spell('%', missing.name));
                self.errors.push(Diagnostic::error(missing.span, message));
            }
        }
        Ok(())
    }

    /// The block that a `blockaddress` names in `function`, wherever that is defined.
    pub(super) fn addressed_block(&mut self, function: Global) -> Parsed<Block> {
        if self.function == Some(function) {
            return self.block_name();
        }
        let span = self.span;
        let name = self.name(Token::Local)?;
        let known = self.addressed_blocks.entry(function).or_default();
        let module = &mut self.module;
        let Some(parsed) = module[function].as_function().filter(|function| !function.blocks.is_empty()) else {
            return Ok(known.entry(name).or_insert_with(|| (module.add_block(function), span)).0);
        };
        ensure(name.text().is_some(), span, "a numbered block's address can only be taken before its function ends")?;
        if known.is_empty() {
            known.extend(
                parsed.blocks.iter().filter_map(|&block| Some((Name::Text(module[block].name?), (block, span)))),
            );
        }
        known.get(&name).map_or_else(|| fail(span, "the function has no block of this name"), |&(block, _)| Ok(block))
    }

    /// `uselistorder TYPE VALUE, { … }`
    pub(super) fn use_list_order(&mut self) -> Parsed<()> {
        let start = self.span;
        let value = if self.eat_word("uselistorder_bb") {
            let span = self.span;
            let function = self.global(None)?;
            let has_body = self.module[function].as_function().is_some_and(|function| !function.blocks.is_empty());
            ensure(has_body, span, "expected a function that is defined before this")?;
            self.expect(Token::Comma)?;
            self.addressed_block(function)?.into()
        } else {
            self.bump();
            self.typed_value()?
        };
        self.expect(Token::Comma)?;
        self.expect(Token::LBrace)?;
        let (span, mut positions) = (self.span, Vec::new());
        self.list(Token::RBrace, |parser| parser.uint().map(|position: u32| positions.push(position)))?;
        let mut sorted = positions.clone();
        sorted.shared_sort();
        ensure(sorted.iter().copied().eq(0..sorted.len() as u32), span, "the indices must count from 0, each once")?;
        ensure(sorted != positions, span, "the indices must change the order")?;
        if self.module.has_use_list(value) && !self.module.shuffle_uses(value, &positions) {
            let uses = self.module.uses(value).count();
            return fail(
                self.since(start),
                format!("there are {} indices, but the value has {uses} uses", sorted.len()),
            );
        }
        Ok(())
    }

    fn adopt_addressed_blocks(&mut self, function: Global) -> Parsed<()> {
        // LLVM makes the addresses now, in the order of their names, which shows in 3.9's use-list of the function.
        let mut blocks = Vec::from_iter(self.addressed_blocks.remove(&function).unwrap_or_default());
        blocks.shared_sort_by_key(|&(name, _)| match name {
            Name::Number(number) => (&[][..], number),
            Name::Text(text) => (&self.module[text], 0),
        });
        for (name, (block, span)) in blocks {
            ensure(self.locals.get(name).is_none(), span, "expected the name of a block")?;
            self.locals.promise(name, block.into(), span);
            let is_address = |&user: &_| self.module.constant(user) == Some(&Constant::BlockAddress);
            let address = self.module.users(block).find(is_address);
            let Some(address) = address else { continue };
            self.module.resolve_in_place(address);
            if self.is_3_9() {
                self.module.set_operand(address, 0, function.into());
            }
        }
        Ok(())
    }

    /// One instruction, with the label and the debug records before it. `open` is the block that has no end yet.
    #[inline]
    fn statement(&mut self, function: Global, open: &mut Option<Block>) -> Parsed<()> {
        let block = match *open {
            Some(_) if matches!(self.token, Token::Label | Token::RBrace) => {
                let error = Diagnostic::error(self.span, "the block before this does not end in a terminator");
                return Err(error.with_help("end it with `br`, `ret` or `unreachable`").into());
            }
            Some(block) => block,
            None if self.word() == b"uselistorder" => {
                self.use_list_order()?;
                let more = self.token == Token::RBrace || self.word() == b"uselistorder";
                return if more { Ok(()) } else { self.expected("`uselistorder` or `}`") };
            }
            None => *open.insert(self.block_start(function)?),
        };
        let first_record = self.module.records.len();
        while self.token == Token::Record {
            self.debug_record()?;
        }
        let inst = self.named_instruction()?;
        self.module.append_inst(block, inst);
        for record in first_record..self.module.records.len() {
            self.module.append_record(inst, Record::new(record));
        }
        if self.module[inst].op.is_terminator() {
            *open = None;
        }
        Ok(())
    }

    fn block_start(&mut self, function: Global) -> Parsed<Block> {
        if self.token == Token::End || matches!(self.word(), b"define" | b"declare") {
            return self.expected("the function's closing `}`");
        }
        let start = self.span;
        let label = if self.token == Token::Label { self.defined_name(Token::Label)? } else { None };
        let name = self.locals.claim(label, start)?;
        let block = match self.locals.get(name) {
            None => Some(self.module.add_block(function)),
            Some(known) => known.item.value.as_block().filter(|_| !known.defined),
        };
        let Some(block) = block else {
            return fail(start, format!("`{}` already names a value or a block", self.spell('%', name)));
        };
        self.locals.define(name, block.into());
        self.module[block].name = name.text();
        self.module[block].span = self.since(start);
        self.module.function_mut(function).blocks.push(block);
        Ok(block)
    }

    #[inline]
    fn named_instruction(&mut self) -> Parsed<Inst> {
        let start = self.span;
        let printed = if self.takes_shortcuts() { self.printed_instruction() } else { None };
        let (inst, name) = match printed {
            Some(printed) => printed,
            None => self.any_instruction()?,
        };
        let span = self.since(start);
        let data = &mut self.module[inst];
        data.span = span;
        if data.ty == Type::VOID {
            ensure(name.is_none(), start, "this instruction gives no value, so it cannot have a name")?;
        } else {
            data.name = name.and_then(Name::text);
            let local = Local { value: inst.into(), ty: data.ty };
            self.define_local(name, local, start)?;
        }
        Ok(inst)
    }

    /// An instruction with its attachments, and its name.
    #[inline(never)]
    fn any_instruction(&mut self) -> Parsed<(Inst, Option<Name>)> {
        let mut name = None;
        if self.token == Token::Local {
            name = self.defined_name(Token::Local)?;
            self.expect(Token::Equal)?;
        }
        self.comma_taken = false;
        let inst = self.instruction()?;
        while std::mem::take(&mut self.comma_taken) || self.eat(Token::Comma) {
            let attachment = self.attachment()?;
            self.module.set_attachment(inst, attachment.kind, Some(attachment.node));
        }
        Ok((inst, name))
    }
}
