//! A function block: everything in it but the instruction records themselves.

use rustc_hash::FxHashSet;

use super::abbrevs::{InstAbbrev, SymbolAbbrev};
use super::{Offsets, Writer};
use crate::bitcode::schema::{attachments, function::*, symbols};
use crate::bitcode::stream::{Encoding, UNABBREVIATED, narrowest_element};
use crate::enumerate::Enumerator;
use crate::ir::{Block, Global, Keyword, Md, Record, RecordKind, Str, Type, Value};
use crate::parallel;

impl Writer<'_> {
    /// Writes the blocks of those that have a body, and shows each to `incorporated` while its IDs are valid.
    pub(super) fn bodies(
        &mut self,
        functions: &[Global],
        incorporated: &mut dyn FnMut(Global, &Enumerator),
    ) -> Offsets {
        let module = self.module;
        let body = |&function: &Global| {
            let offset = [self.value_id(function.into()), self.out.position() / 32];
            self.ids.incorporate(function);
            incorporated(function, &self.ids);
            self.function(function);
            self.ids.purge();
            offset
        };
        functions.iter().filter(|&&function| !module[function].is_declaration()).map(body).collect()
    }

    /// Writes all function blocks. In a large module, a second thread writes the later half.
    pub(super) fn shared_bodies(&mut self) -> Offsets {
        let Writer { module, file_name, shuffles, .. } = *self;
        if !parallel::pays(module.insts.len()) {
            return self.bodies(&module.functions, &mut |_, _| {});
        }
        let (first, second) = module.function_halves();
        let mut twin = Writer { out: self.out.branch(), ..Writer::new(module, file_name, self.ids.clone(), shuffles) };
        let write_second = move || (twin.bodies(second, &mut |_, _| {}), twin.out);
        let (mut offsets, (later, branch)) = parallel::join(true, || self.bodies(first, &mut |_, _| {}), write_second);
        offsets.extend(later.into_iter().map(|[id, word]| [id, word + self.out.position() / 32]));
        self.out.append(branch);
        offsets
    }

    /// The function must be incorporated.
    fn function(&mut self, global: Global) {
        let m = self.module;
        let blocks = &m.function(global).blocks;
        self.out.enter(ID, 5);
        self.out.wide_record(UNABBREVIATED, DECLAREBLOCKS, &[blocks.len() as u64]);
        self.next_value = self.ids.constants().end as u32;
        self.function_constants();
        self.function_metadata();

        for &arg in &m.function(global).args {
            self.note_name(arg.into(), m[arg].name);
        }
        let (mut last_location, mut position) = (None, 0);
        for &block in blocks {
            self.note_name(block.into(), m[block].name);
            for inst in m.block_insts(block) {
                let data = &m[inst];
                self.instruction(inst);
                self.next_value += u32::from(data.ty != Type::VOID);
                self.note_name(inst.into(), data.name);
                if m.has_attachments(inst) {
                    self.attached.push((position, inst));
                }
                position += 1;
                match data.debug_loc {
                    None => {}
                    same if same == last_location => self.emit(UNABBREVIATED, DEBUG_LOC_AGAIN),
                    Some(location) => self.debug_location(*last_location.insert(location)),
                }
                for record in m.records(inst) {
                    self.debug_record(record);
                }
            }
        }
        if self.has_block_addresses {
            self.block_address_users(global, blocks);
        }
        if !self.named.is_empty() {
            self.local_names();
        }
        if !self.attached.is_empty() || !m[global].attachments.is_empty() {
            self.attachments(global);
        }
        self.use_lists(Some(global));
        self.out.exit();
    }

    #[inline]
    fn note_name(&mut self, value: Value, name: Option<Str>) {
        if let Some(name) = name {
            self.named.push((value, name));
        }
    }

    fn debug_location(&mut self, location: Md) {
        let node = self.module.metadata.as_node(location).map(|node| (node.operands, node.ints));
        if let Some((&[scope, inlined_at], &[line, column, implicit, group, rank])) = node {
            let operands = [line, column, self.nullable(scope), self.nullable(inlined_at), implicit, group, rank];
            self.out.wide_record(
                InstAbbrev::DebugLoc.id(self.module.dialect),
                DEBUG_LOC,
                &operands.map(|operand| operand & 0xffff_ffff),
            );
        }
    }

    fn debug_record(&mut self, record: Record) {
        let m = self.module;
        let (kind, args) = (m[record].kind, m[record].args());
        self.push_metadata(m[record].debug_loc);
        let order: &[usize] = match kind {
            RecordKind::Label => &[0],
            RecordKind::Assign => &[1, 2, 0, 3, 5, 4],
            _ => &[1, 2, 0],
        };
        order.iter().for_each(|&index| self.push_metadata(args[index]));
        // A value that a reader already knows needs no wrapper.
        let value =
            m.metadata.as_value(args[0]).filter(|_| kind == RecordKind::Value).map(|value| self.value_id(value));
        match value.filter(|&id| id < self.next_value.into()) {
            Some(id) => {
                self.record[3] = u64::from(self.next_value) - id;
                self.emit(InstAbbrev::DebugValue.id(self.module.dialect), DEBUG_RECORD_VALUE_SIMPLE);
            }
            None => self.emit(UNABBREVIATED, kind.code() as u32),
        }
    }

    /// Lists the other functions that use the address of one of `blocks`, so that a lazy reader loads them too.
    fn block_address_users(&mut self, global: Global, blocks: &[Block]) {
        let m = self.module;
        let mut seen = FxHashSet::<Value>::default();
        for &block in blocks {
            let mut pending: Vec<Value> = m.users(block).filter(|user| user.as_const().is_some()).collect();
            while let Some(constant) = pending.pop() {
                for user in m.users(constant) {
                    match m.function_of(user) {
                        Some(function) if function != global && seen.insert(function.into()) => {
                            self.push_absolute(function.into());
                        }
                        None if user.as_const().is_some() && seen.insert(user) => pending.push(user),
                        _ => {}
                    }
                }
            }
        }
        if !self.record.is_empty() {
            self.emit(UNABBREVIATED, BLOCKADDR_USERS);
        }
    }

    /// LLVM writes these in the order of its hash table; we keep to the order of the source.
    fn local_names(&mut self) {
        self.out.enter(symbols::ID, 4);
        for index in 0..self.named.len() {
            let (value, name) = self.named[index];
            self.local_name(value, &self.module[name]);
        }
        self.named.clear();
        self.out.exit();
    }

    fn local_name(&mut self, value: Value, name: &[u8]) {
        let is_block = value.as_block().is_some();
        let abbrev = match (is_block, narrowest_element(name)) {
            (true, Encoding::Char6) => SymbolAbbrev::Block6,
            (false, Encoding::Char6) => SymbolAbbrev::Value6,
            (false, Encoding::Fixed(7)) => SymbolAbbrev::Value7,
            _ => SymbolAbbrev::Any8,
        };
        self.push_absolute(value);
        self.record.extend(name.iter().map(|&byte| u64::from(byte)));
        self.emit(abbrev.id(self.module.dialect), if is_block { symbols::BBENTRY } else { symbols::ENTRY });
    }

    fn attachments(&mut self, global: Global) {
        let m = self.module;
        self.out.enter(attachments::ID, 3);
        if !m[global].attachments.is_empty() {
            self.push_attachments(&m[global].attachments);
            self.emit(UNABBREVIATED, attachments::ATTACHMENT);
        }
        for index in 0..self.attached.len() {
            let (position, inst) = self.attached[index];
            self.push(position);
            self.push_attachments(m.attachments(inst));
            self.emit(UNABBREVIATED, attachments::ATTACHMENT);
        }
        self.attached.clear();
        self.out.exit();
    }
}
