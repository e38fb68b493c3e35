//! A function block: its blocks, its debug locations and records, and the blocks nested in it.

use super::{Reader, Result};
use crate::bitcode::packing::BUNDLE_METADATA;
use crate::bitcode::schema::{self, function::*};
use crate::bitcode::stream::Entry;
use crate::ir::*;

#[derive(Default)]
pub struct Body {
    pub function: Option<Global>,
    pub blocks: Vec<Block>,
    /// The position of the block that is being filled.
    current: usize,
    pub insts: Vec<Inst>,
    records: Vec<Record>,
    last_location: Option<Md>,
    /// The operands of the instruction that is being read.
    pub operands: Vec<Value>,
    /// The bundles for the next call: a tag and a length for each, and all their inputs.
    pub bundle_shape: Vec<u32>,
    pub bundle_inputs: Vec<Value>,
}

impl Reader<'_> {
    pub(super) fn function_block(&mut self) -> Result<()> {
        self.settle_globals()?;
        let Some(function) = self.globals.without_body.pop_front() else {
            return self.expected("no more function blocks than there are definitions");
        };
        self.body = Body { function: Some(function), ..Body::default() };
        let (first_value, first_metadata) = (self.values.table.len(), self.metadata.table.len());
        self.values.table.extend(self.module.function(function).args.iter().map(|&arg| Some(arg.into())));
        loop {
            match self.entry()? {
                Entry::Record => self.function_record(function)?,
                Entry::Enter { id, .. } => self.function_part(function, id)?,
                Entry::Abbrev => {}
                Entry::End => break,
            }
        }
        self.check_complete()?;

        let values = self.values.table.split_off(first_value);
        for (id, _) in (first_value as u32..).zip(&values).filter(|(_, value)| value.is_none()) {
            self.values.recipes.remove(&id);
        }
        let Body { insts, records, .. } = std::mem::take(&mut self.body);
        let metadata = self.metadata.table.split_off(first_metadata);
        self.tables.bodies.push(crate::bitcode::Body { function, values, metadata, insts, records });
        Ok(())
    }

    fn check_complete(&self) -> Result<()> {
        let (declared, found) = (self.body.blocks.len(), self.body.current);
        self.require(declared > 0, "a DECLAREBLOCKS record")?;
        if found < declared {
            return self.expected(format_args!("a terminator for each of the {declared} blocks, found {found}"));
        }
        self.require(self.body.bundle_shape.is_empty(), "a call after the operand bundle")?;
        self.values.forward.keys().min().map_or(Ok(()), |id| {
            self.expected(format_args!("a definition of value {id}, but the function ends at {}", self.values.len()))
        })
    }

    fn function_part(&mut self, function: Global, id: u32) -> Result<()> {
        match id {
            schema::constants::ID => self.constant_block(),
            schema::metadata::ID => self.metadata_block(),
            schema::attachments::ID => self.records(|reader| reader.attachment_record(function)),
            schema::symbols::ID => self.records(Self::symbol),
            schema::use_lists::ID => self.records(Self::use_list),
            _ => self.skip_block(),
        }
    }

    #[inline]
    fn function_record(&mut self, function: Global) -> Result<()> {
        match self.record.code {
            DECLAREBLOCKS => self.declare_blocks(function),
            BLOCKADDR_USERS => Ok(()),
            OPERAND_BUNDLE => self.bundle(),
            code @ (DEBUG_LOC | DEBUG_LOC_AGAIN) => {
                let inst = self.last_inst()?;
                if code == DEBUG_LOC {
                    self.body.last_location = Some(self.location()?);
                }
                self.module[inst].debug_loc = self.body.last_location;
                Ok(())
            }
            DEBUG_RECORD_VALUE..=DEBUG_RECORD_DECLARE_VALUE => self.debug_record(),
            _ => self.append_instruction(function),
        }
    }

    fn declare_blocks(&mut self, function: Global) -> Result<()> {
        self.require(self.body.blocks.is_empty(), "only one DECLAREBLOCKS record")?;
        // Each block needs a terminator, and no record is shorter than three bits.
        let count = self.up_to(self.stream.remaining() / 3, "a number of blocks")? as u32;
        let mut addressed = self.values.addressed_blocks.remove(&function).unwrap_or_default();
        let block = |position| addressed.remove(&position).unwrap_or_else(|| self.module.add_block(function));
        self.body.blocks = (0..count).map(block).collect();
        self.module.function_mut(function).blocks.clone_from(&self.body.blocks);
        self.require(addressed.is_empty(), "every block that a blockaddress names")
    }

    fn append_instruction(&mut self, function: Global) -> Result<()> {
        let Some(&block) = self.body.blocks.get(self.body.current) else {
            return self.expected(format_args!("no instruction after the last of {} blocks", self.body.blocks.len()));
        };
        self.body.operands.clear();
        let (op, ty, flags) = self.instruction(function)?;
        self.end()?;
        self.require(self.body.bundle_shape.is_empty(), "a call after the operand bundle")?;
        let inst = self.module.add_inst(op, ty, &self.body.operands);
        (self.module[inst].flags, self.module[inst].span) = (flags, self.span());
        self.module.append_inst(block, inst);
        self.body.insts.push(inst);
        self.body.current += usize::from(op.is_terminator());
        if ty == Type::VOID { Ok(()) } else { self.define_value(inst.into()) }
    }

    fn last_inst(&self) -> Result<Inst> {
        self.body.insts.last().map_or_else(|| self.expected("an instruction before this record"), |&inst| Ok(inst))
    }

    fn location(&mut self) -> Result<Md> {
        let (line, column) = (self.next("a line")? & 0xffff_ffff, self.next("a column")?);
        let mut node = || match self.optional_item(|reader| &reader.metadata.table, "a metadata ID")? {
            Some(md) if !self.is_node(md) => self.wrong("the ID of a node"),
            md => Ok(md),
        };
        let operands = [node()?, node()?];
        self.require(operands[0].is_some(), "a scope as operand 2")?;
        let column = if column > 0xffff { 0 } else { column };
        let ints = [line, column, self.or_zero().min(1), self.or_zero(), self.or_zero() & 7];
        let kind = NodeKind::Di(DiKind::Location);
        Ok(self.module.metadata.node(Node { kind, distinct: false, operands: &operands, ints: &ints }))
    }

    /// The record stands after the instruction that it comes before in the text.
    fn debug_record(&mut self) -> Result<()> {
        let inst = self.last_inst()?;
        let kind = RecordKind::from_code(self.record.code.into()).unwrap_or(RecordKind::Value);
        let location = self.known_debug_info(DiKind::Location)?;
        let mut args = [location; 6];
        if kind == RecordKind::Label {
            args[0] = self.known_debug_info(DiKind::Label)?;
        } else {
            args[1] = self.known_debug_info(DiKind::LocalVariable)?;
            args[2] = self.known_debug_info(DiKind::Expression)?;
            args[0] = match self.record.code {
                DEBUG_RECORD_VALUE_SIMPLE => self.typed().map(|value| self.module.metadata.value(value))?,
                _ => self.known_metadata()?,
            };
        }
        if kind == RecordKind::Assign {
            args[3] = self.known_debug_info(DiKind::AssignId)?;
            args[5] = self.known_debug_info(DiKind::Expression)?;
            args[4] = self.known_metadata()?;
        }
        let record = self.module.add_record(kind, &args[..kind.arg_count()], location, self.span());
        self.module.append_record(inst, record);
        self.body.records.push(record);
        Ok(())
    }

    fn bundle(&mut self) -> Result<()> {
        let tag = self.item(|reader| &reader.lists.bundle_tags, "a tag's ID")?;
        let inputs = self.rest(|reader| {
            if reader.record.operands[reader.cursor] != BUNDLE_METADATA {
                return reader.typed();
            }
            reader.cursor += 1;
            reader.relative(Type::METADATA)
        })?;
        self.body.bundle_shape.extend([tag.index() as u32, inputs.len() as u32]);
        self.body.bundle_inputs.extend(inputs);
        Ok(())
    }
}
