//! A file's outline beside the module that it holds: which entry stands for which thing, in both directions.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::bitcode::outline::{Defines, ItemId, Kind, Outline};
use crate::bitcode::schema::{self, List};
use crate::bitcode::{self, Body, Tables};
use crate::document::{Document, Entity};
use crate::ir::{Global, Inst, Module, Value};
use crate::text::print::Snippets;

pub(super) struct BitcodeFile<'d> {
    pub document: &'d Document,
    pub outline: Outline<'d>,
    /// Empty for a file that is no module.
    pub tables: Cow<'d, Tables>,
    pub is_input: bool,
    /// Where reading the module failed, and why.
    pub fault: Option<(ItemId, String)>,
    pub snippets: Snippets,
    items: OnceCell<FxHashMap<Entity, ItemId>>,
    scopes: OnceCell<FxHashMap<Global, u32>>,
}

impl<'d> BitcodeFile<'d> {
    pub fn of_input(document: &'d Document) -> Option<Self> {
        let reading = document.reading.as_ref()?;
        let outline = Outline::of_module(document.bitcode()?.into(), reading.member.index);
        let (tables, fault) = match &reading.tables {
            Ok(tables) => (Cow::Borrowed(tables), None),
            Err(error) => (Cow::default(), outline.item_at(error.bit).map(|item| (item, error.message.clone()))),
        };
        Some(BitcodeFile { is_input: true, fault, ..BitcodeFile::new(document, outline, tables) })
    }

    /// `module` is the document's, or one whose handles mean the same.
    pub fn written(document: &'d Document, module: &Module, use_list_order: bool) -> Self {
        let (file, tables) = bitcode::write_with_tables(module, &document.file_name, use_list_order);
        BitcodeFile::new(document, Outline::new(file.into()), Cow::Owned(tables))
    }

    fn new(document: &'d Document, outline: Outline<'d>, tables: Cow<'d, Tables>) -> Self {
        let snippets = Snippets::default();
        BitcodeFile {
            document,
            outline,
            tables,
            is_input: false,
            fault: None,
            snippets,
            items: OnceCell::new(),
            scopes: OnceCell::new(),
        }
    }

    pub fn fault_at(&self, id: ItemId) -> Option<&str> {
        self.fault.as_ref().filter(|fault| fault.0 == id).map(|fault| fault.1.as_str())
    }

    pub fn body(&self, scope: u32) -> Option<&Body> {
        self.tables.bodies.get(scope.checked_sub(1)? as usize)
    }

    pub fn function(&self, scope: u32) -> Option<Global> {
        self.body(scope).map(|body| body.function)
    }

    pub fn scope_of(&self, function: Global) -> Option<u32> {
        let functions = || self.tables.bodies.iter().map(|body| body.function);
        self.scopes
            .get_or_init(|| functions().zip(1..self.outline.scopes.len() as u32).collect())
            .get(&function)
            .copied()
    }

    pub fn value(&self, scope: u32, id: u32) -> Option<Value> {
        match (id as usize).checked_sub(self.tables.values.len()) {
            Some(local) => *self.body(scope)?.values.get(local)?,
            None => self.tables.values[id as usize],
        }
    }

    pub fn metadata(&self, scope: u32, id: u32) -> Option<Entity> {
        match (id as usize).checked_sub(self.tables.metadata.len()) {
            Some(local) => self.body(scope)?.metadata.get(local).map(|&md| md.into()),
            None => Some(self.tables.metadata[id as usize].into()),
        }
    }

    pub fn ty(&self, id: u32) -> Option<Entity> {
        self.tables.types.get(id as usize).map(|&ty| ty.into())
    }

    pub fn comdat(&self, id: u32) -> Option<Entity> {
        self.tables.comdats.get(id.checked_sub(1)? as usize).map(|&comdat| comdat.into())
    }

    pub fn block(&self, scope: u32, id: u32) -> Option<Entity> {
        let module = &self.document.module;
        let blocks = &module[self.function(scope)?].as_function()?.blocks;
        let firsts = &self.outline.scopes[scope as usize].blocks;
        if blocks.len() == firsts.len() {
            return blocks.get(id as usize).map(|&block| block.into());
        }
        // Reading has added blocks, for constants that are now instructions.
        module[self.defined(*firsts.get(id as usize)?)?.value()?.as_inst()?].block.map(Entity::from)
    }

    pub fn inst(&self, scope: u32, position: u32) -> Option<Inst> {
        self.body(scope)?.insts.get(position as usize).copied()
    }

    /// The thing that a record defines, unless an upgrade has removed it.
    pub fn defined(&self, id: ItemId) -> Option<Entity> {
        let item = self.outline.item(id);
        let entity = match item.defines {
            Defines::Type(id) => self.ty(id)?,
            Defines::Value => self.value(item.scope, item.next_value)?.into(),
            Defines::Metadata(id) if item.code != schema::metadata::STRINGS => self.metadata(item.scope, id)?,
            Defines::Instruction { position, .. } => self.inst(item.scope, position)?.into(),
            Defines::Listed(List::Comdats, id) => self.comdat(id)?,
            Defines::DebugRecord(position) => (*self.body(item.scope)?.records.get(position as usize)?).into(),
            _ => return None,
        };
        self.is_in_module(entity).then_some(entity)
    }

    pub fn is_in_module(&self, entity: Entity) -> bool {
        entity.value().is_none() || self.document.entity(entity.into()).is_some()
    }

    /// What an entry is about: what it defines, or else what it describes.
    pub fn subject(&self, id: ItemId) -> Option<Entity> {
        let item = self.outline.item(id);
        let described = || match (item.kind, item.block, item.code) {
            (Kind::Enter { .. }, schema::function::ID, _) => self.function(item.scope).map(Entity::from),
            (Kind::Record, schema::function::ID, schema::function::DEBUG_LOC | schema::function::DEBUG_LOC_AGAIN) => {
                let instructions = &self.outline.scopes[item.scope as usize].instructions;
                self.defined(instructions[instructions.partition_point(|&other| other < id).checked_sub(1)?])
            }
            (Kind::Record, schema::symbols::ID | schema::use_lists::ID | schema::attachments::ID, _) => self.owner(id),
            _ => None,
        };
        self.defined(id).or_else(|| described().filter(|&entity| self.is_in_module(entity)))
    }

    /// What a name, a shuffle or an attachment belongs to.
    fn owner(&self, id: ItemId) -> Option<Entity> {
        let (item, operands) = (self.outline.item(id), self.outline.record(id).operands);
        let operand = if item.block == schema::use_lists::ID { operands.last() } else { operands.first() };
        let operand = u32::try_from(*operand?).ok()?;
        match (item.block, item.code) {
            (schema::attachments::ID, _) if operands.len().is_multiple_of(2) => {
                self.function(item.scope).map(Entity::from)
            }
            (schema::attachments::ID, _) => self.inst(item.scope, operand).map(Entity::from),
            (schema::symbols::ID, schema::symbols::BBENTRY) | (schema::use_lists::ID, schema::use_lists::BB) => {
                self.block(item.scope, operand)
            }
            _ => self.value(item.scope, operand).map(Entity::from),
        }
    }

    /// The entry to show for a selection. A constant that several functions define has the first of its records.
    pub fn item_of(&self, entity: Entity) -> Option<ItemId> {
        match entity {
            Entity::Record(id) => ((id as usize) < self.outline.items.len()).then_some(id),
            Entity::Edge(from, _) => self.item_of(self.document.module.last_inst(from)?.into()),
            _ => self.items.get_or_init(|| self.index()).get(&entity).copied(),
        }
    }

    fn index(&self) -> FxHashMap<Entity, ItemId> {
        let mut items = FxHashMap::default();
        let mut add = |entity: Option<Entity>, item: ItemId| {
            if let Some(entity) = entity {
                items.entry(entity).or_insert(item);
            }
        };
        (0..self.outline.items.len() as ItemId).for_each(|item| add(self.defined(item), item));
        for (number, scope) in (0..).zip(&self.outline.scopes).take(self.tables.bodies.len() + 1) {
            scope.arguments.clone().for_each(|id| add(self.value(number, id).map(Entity::from), scope.item));
            (0..).zip(&scope.blocks).for_each(|(id, &item)| add(self.block(number, id), item));
            (scope.first_metadata..)
                .zip(&scope.metadata)
                .for_each(|(id, entry)| add(self.metadata(number, id), entry.0));
        }
        items
    }

    /// What a click on an entry selects: the thing that it defines if that leads back here, so that the source and the
    /// other views follow; otherwise the entry itself.
    pub fn handle(&self, id: ItemId) -> Entity {
        self.defined(id).filter(|&entity| self.item_of(entity) == Some(id)).unwrap_or(Entity::Record(id))
    }
}
