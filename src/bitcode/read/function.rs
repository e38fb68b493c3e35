//! A function block: its blocks, its debug locations and records, and the blocks nested in it.

use super::expansion::Edges;
use super::globals::Definition;
use super::pointees::TypeId;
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
    /// That block, as the place for the instructions that a constant may become. `None` where it must stay one.
    pub insert_into: Option<Block>,
    pub edges: Edges,
    pub insts: Vec<Inst>,
    records: Vec<Record>,
    last_location: Option<Md>,
    /// The operands of the instruction that is being read.
    pub operands: Vec<Value>,
    /// The bundles for the next call: a tag and a length for each, and all their inputs.
    pub bundle_shape: Vec<u32>,
    pub bundle_inputs: Vec<Value>,
    /// The function type of the last call.
    pub callee_type: TypeId,
}

impl Body {
    pub fn next_block(&mut self) {
        self.current += 1;
        self.insert_into = self.blocks.get(self.current).copied();
    }
}

impl Reader<'_> {
    pub(super) fn function_block(&mut self) -> Result<()> {
        self.settle_globals()?;
        let Some(Definition { function, id, type_id }) = self.globals.without_body.pop_front() else {
            self.recover(self.expected("no more function blocks than there are definitions"))?;
            return self.abandon_function();
        };
        let Some(function) = function else { return self.abandon_function() };
        self.note_body(id)?;
        self.body = Body { function: Some(function), ..Body::default() };
        self.names.locals = Default::default();
        let (start, first_value, first_metadata) =
            (self.record.bit, self.values.table.len(), self.metadata.table.len());
        for (position, &arg) in self.module.function(function).args.iter().enumerate() {
            self.pointees.set_value(self.values.len(), self.pointees.part(type_id, position + 1));
            self.values.table.push(Some(arg.into()));
        }
        let read = self.function_entries(function);
        self.findings.bodies.push((start..self.record.bit + 1, function));
        match read {
            Ok(()) => {
                let ended = self.end_function(function);
                self.recover(ended)?;
            }
            Err(error) => self.survive(error).and_then(|()| self.abandon_function())?,
        }
        self.values.forward.clear();
        self.metadata.forward.clear();

        let values = self.values.table.split_off(first_value);
        for (id, _) in (first_value as u32..).zip(&values).filter(|(_, value)| value.is_none()) {
            self.values.recipes.remove(&id);
        }
        let Body { insts, records, .. } = std::mem::take(&mut self.body);
        let metadata = self.metadata.table.split_off(first_metadata);
        self.tables.bodies.push(crate::bitcode::Body { function, values, metadata, insts, records });
        Ok(())
    }

    fn function_entries(&mut self, function: Global) -> Result<()> {
        loop {
            match self.entry()? {
                Entry::Record => {
                    let read = self.function_record(function);
                    self.recover(read)?;
                }
                Entry::Enter { id, .. } => self.without_expansion(|reader| reader.function_part(function, id))?,
                Entry::Abbrev => {}
                Entry::End => return Ok(()),
            }
        }
    }

    /// Goes on with what follows the function's block.
    fn abandon_function(&mut self) -> Result<()> {
        self.findings.has_gaps = true;
        if self.stream.abandon(1) { Ok(()) } else { self.consequence() }
    }

    fn end_function(&mut self, function: Global) -> Result<()> {
        let (declared, found) = (self.body.blocks.len(), self.body.current);
        if declared == 0 {
            self.invalid("a DECLAREBLOCKS record");
        } else if found < declared {
            self.invalid(format_args!("a terminator for each of the {declared} blocks, found {found}"));
        }
        self.require(self.body.bundle_shape.is_empty(), "a call after the operand bundle")?;
        if let Some(id) = self.values.forward.keys().min() {
            return self
                .expected(format_args!("a definition of value {id}, but the function ends at {}", self.values.len()));
        }
        self.split_edges(function)
    }

    fn function_part(&mut self, function: Global, id: u32) -> Result<()> {
        match id {
            // LLVM would number the constants from after the highest ID that has been used.
            schema::constants::ID if !self.values.forward.is_empty() => {
                self.expected("the constants before any record that refers ahead to a value")
            }
            schema::constants::ID => self.constant_block(),
            schema::metadata::ID => self.metadata_block(),
            schema::attachments::ID => self.records(|reader| reader.attachment_record(function)),
            schema::symbols::ID => self.records(Self::symbol),
            schema::use_lists::ID => self.records(Self::use_list),
            _ => self.skip_block(id),
        }
    }

    #[inline]
    fn function_record(&mut self, function: Global) -> Result<()> {
        self.pointees.begin_record();
        match self.record.code {
            DECLAREBLOCKS => self.declare_blocks(function),
            BLOCKADDR_USERS => self.block_address_users(),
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
        self.require(count > 0, "at least one block")?;
        self.spend(count.into())?;
        let mut addressed = self.values.addressed_blocks.remove(&function).unwrap_or_default();
        let block = |position| addressed.remove(&position).unwrap_or_else(|| self.module.add_block(function));
        self.body.blocks = (0..count).map(block).collect();
        self.module.function_mut(function).blocks.clone_from(&self.body.blocks);
        self.body.insert_into = self.body.blocks.first().copied();
        self.body.insts.reserve(4 * self.body.blocks.len());
        self.require(addressed.is_empty(), "every block that a blockaddress names")
    }

    fn block_address_users(&mut self) -> Result<()> {
        loop {
            let user = self.known()?.and_then(Value::as_global);
            if user.is_none_or(|user| self.module[user].as_function().is_none()) {
                return self.wrong("the ID of a function");
            }
            if self.remaining() == 0 {
                return Ok(());
            }
        }
    }

    fn append_instruction(&mut self, function: Global) -> Result<()> {
        if self.body.insert_into.is_none() && schema::record(ID, self.record.code).is_some() {
            return self.expected(format_args!("no instruction after the last of {} blocks", self.body.blocks.len()));
        }
        self.body.operands.clear();
        let (op, ty, flags) = self.instruction(function)?;
        if self.remaining() > 0 {
            self.surplus_operands(&op)?;
        }
        self.require(self.body.bundle_shape.is_empty(), "a call after the operand bundle")?;
        if self.pointees.is_active {
            let type_id = self.result_type_id(&op, ty);
            self.pointees.set_value(self.values.len(), type_id);
        }
        let inst = self.append(op, ty, flags);
        self.body.insts.push(inst);
        if op.is_terminator() {
            self.body.next_block();
        }
        if ty == Type::VOID { Ok(()) } else { self.define_value(inst.into()) }
    }

    /// Adds an instruction with the body's operands to the block that is being filled.
    #[inline]
    pub(super) fn append(&mut self, op: Op, ty: Type, flags: Flags) -> Inst {
        let inst = self.module.add_inst(op, ty, &self.body.operands);
        (self.module[inst].flags, self.module[inst].span) = (flags, self.span());
        self.module.append_inst(self.body.blocks[self.body.current], inst);
        inst
    }

    /// LLVM counts the operands of some records, and takes from the others what it needs.
    #[cold]
    fn surplus_operands(&mut self, op: &Op) -> Result<()> {
        use Op::*;
        if matches!(op, FNeg | Binary(_) | Cast(_) | Select | ExtractElement | InsertElement | ShuffleVector { .. })
            || matches!(op, Resume | Unreachable | LandingPad | VaArg)
        {
            self.tolerate(format!("LLVM reads only {} of the {} operands", self.cursor, self.record.operands.len()));
            return Ok(());
        }
        self.end()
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
        let is_implicit = self.or_zero().min(1);
        let [group, rank] = if self.remaining() == 2 { [self.or_zero(), self.or_zero() & 7] } else { [0, 0] };
        let ints = [line, column, is_implicit, group, rank];
        let kind = NodeKind::Di(DiKind::Location);
        Ok(self.module.metadata.node(Node { kind, distinct: false, operands: &operands, ints: &ints }))
    }

    /// The record stands after the instruction that it comes before in the text.
    fn debug_record(&mut self) -> Result<()> {
        let inst = self.last_inst()?;
        self.note_debug_form(true)?;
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
        // Without the function that it once implied, this bundle only marked the call.
        if inputs.is_empty() && self.module[self.module.bundle_tags.name(tag)] == *b"clang.arc.attachedcall" {
            return Ok(());
        }
        self.body.bundle_shape.extend([tag.index() as u32, inputs.len() as u32]);
        self.body.bundle_inputs.extend(inputs);
        Ok(())
    }
}
