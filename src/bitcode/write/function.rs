//! A function block: everything in it but the instruction records themselves.

use rustc_hash::FxHashSet;

use super::abbrevs::{InstAbbrev, SymbolAbbrev};
use super::{Offsets, Writer};
use crate::bitcode::schema::{attachments, function::*, symbols};
use crate::bitcode::stream::{Encoding, UNABBREVIATED, narrowest_element};
use crate::enumerate::Enumerator;
use crate::ir::{Block, Global, Keyword, Md, Record, RecordKind, Type, Value};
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
        self.out.plain(DECLAREBLOCKS, &[blocks.len() as u64]);
        self.next_value = self.ids.constants().end as u32;
        self.function_constants();
        self.function_metadata();

        let (mut last_location, mut has_attachments) = (None, !m[global].attachments.is_empty());
        let mut has_names = m.function(global).args.iter().any(|&arg| m[arg].name.is_some());
        for &block in blocks {
            has_names |= m[block].name.is_some();
            for inst in m.block_insts(block) {
                self.instruction(inst);
                self.next_value += u32::from(m[inst].ty != Type::VOID);
                has_attachments |= !m.attachments(inst).is_empty();
                has_names |= m[inst].name.is_some();
                match m[inst].debug_loc {
                    None => {}
                    same if same == last_location => self.emit(UNABBREVIATED, DEBUG_LOC_AGAIN),
                    Some(location) => self.debug_location(*last_location.insert(location)),
                }
                m.records(inst).for_each(|record| self.debug_record(record));
            }
        }
        self.block_address_users(global, blocks);
        if has_names {
            self.local_names(global);
        }
        if has_attachments {
            self.attachments(global);
        }
        self.use_lists(Some(global));
        self.out.exit();
    }

    fn debug_location(&mut self, location: Md) {
        let node = self.module.metadata.as_node(location).map(|node| (node.operands, node.ints));
        if let Some((&[scope, inlined_at], &[line, column, implicit, group, rank])) = node {
            let operands = [line, column, self.nullable(scope), self.nullable(inlined_at), implicit, group, rank];
            self.out.record(
                InstAbbrev::DebugLoc.id(self.module.dialect),
                DEBUG_LOC,
                &operands.map(|operand| operand as u32),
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
    fn local_names(&mut self, global: Global) {
        let m = self.module;
        self.out.enter(symbols::ID, 4);
        m.function(global).args.iter().for_each(|&arg| self.local_name(arg.into()));
        for &block in &m.function(global).blocks {
            self.local_name(block.into());
            m.block_insts(block).for_each(|inst| self.local_name(inst.into()));
        }
        self.out.exit();
    }

    fn local_name(&mut self, value: Value) {
        let m = self.module;
        let Some(name) = m.name_of(value).map(|name| &m[name]) else { return };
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
        for (position, inst) in (0u32..).zip(m.function_insts(global)) {
            if !m.attachments(inst).is_empty() {
                self.push(position);
                self.push_attachments(m.attachments(inst));
                self.emit(UNABBREVIATED, attachments::ATTACHMENT);
            }
        }
        self.out.exit();
    }
}
