//! From a place in the source to what stands there.

use super::names::is_name_byte;
use super::{Document, Entity};
use crate::ir::ValueKind;

impl Document {
    /// Everything that has a place in the source, in the order of those places.
    fn outline(&self) -> &[Entity] {
        self.outline.get_or_init(|| {
            let module = self.input_module();
            let mut all: Vec<Entity> = module.types.iter().map(Entity::from).collect();
            all.extend(module.comdats.keys().map(Entity::from));
            for global in module.all_globals() {
                all.push(global.into());
                let Some(function) = module[global].as_function().filter(|_| self.is_defined(global)) else { continue };
                all.extend(function.args.iter().map(|&arg| Entity::from(arg)));
                for &block in &function.blocks {
                    all.push(block.into());
                    for inst in module.block_insts(block) {
                        all.extend(module.records(inst).map(Entity::from).chain([inst.into()]));
                    }
                }
            }
            all.extend(module.metadata.iter().filter(|&md| module.metadata.number(md).is_some()).map(Entity::from));
            all.retain(|&entity| !self.span(entity).is_none());
            all.sort_by_key(|&entity| self.span(entity).start);
            all
        })
    }

    /// How many definitions start before an offset.
    fn defined_before(&self, offset: u32) -> usize {
        self.outline().partition_point(|&entity| self.span(entity).start < offset)
    }

    /// The definitions that start on the lines `first..=last`.
    pub(crate) fn defined_on(&self, first: u32, last: u32) -> &[Entity] {
        let [start, end] = [first, last.saturating_add(1)].map(|line| self.defined_before(self.lines().start(line)));
        &self.outline()[start..end.max(start)]
    }

    pub(crate) fn definition_with_key(&self, key: &str) -> Option<Entity> {
        let has_key = self.has_key(key);
        self.outline().iter().copied().chain(self.cloned_entities()).find(|&entity| has_key(entity))
    }

    /// What the name under an offset refers to, or else what is defined there.
    pub(crate) fn entity_at(&self, offset: u32) -> Option<Entity> {
        let on_line = || {
            let line = self.lines().line_of(offset);
            self.defined_on(line, line).iter().copied().find(|&entity| !self.span(entity).range().is_empty())
        };
        let nearest = self.outline()[..self.defined_before(offset.saturating_add(1))].last().copied();
        let around = nearest.filter(|&entity| offset <= self.span(entity).end).or_else(on_line);
        self.name_at(offset as usize).and_then(|name| self.resolve(&name, around)).or(around)
    }

    fn name_at(&self, offset: usize) -> Option<String> {
        let line = self.lines().range(&self.source, self.lines().line_of(offset as u32));
        let (text, mut start) = (&self.source[..line.end], line.start);
        let past_quote = |open: usize| memchr::memchr(b'"', &text[open + 1..]).map_or(text.len(), |len| open + len + 2);
        while start <= offset && start < text.len() {
            let end = match (text[start], text.get(start + 1)) {
                (b'"', _) => past_quote(start),
                (b'%' | b'@' | b'!' | b'$', Some(b'"')) => past_quote(start + 1),
                (b'%' | b'@' | b'!' | b'$', _) => {
                    start + 1 + text[start + 1..].iter().take_while(|&&byte| is_name_byte(byte)).count()
                }
                _ => start + 1,
            };
            if end > start + 1 && offset <= end && text[start] != b'"' {
                return Some(String::from_utf8_lossy(&text[start..end]).into_owned());
            }
            start = end;
        }
        None
    }

    /// Looks among what `user` refers to, which is quick and settles a local's scope, and then everywhere.
    fn resolve(&self, name: &str, user: Option<Entity>) -> Option<Entity> {
        let module = &self.module;
        let mut near: Vec<Entity> = user.into_iter().collect();
        match user {
            Some(Entity::Value(value)) => {
                near.extend(module.operands(value).iter().map(|&operand| Entity::from(operand)));
                if let ValueKind::Inst(inst) = value.kind() {
                    near.extend(module.phi_blocks(inst).iter().map(|&block| Entity::from(block)));
                    let attached = module.attachments(inst).iter().map(|attachment| attachment.node);
                    near.extend(attached.chain(module[inst].debug_loc).map(Entity::from));
                }
            }
            Some(Entity::Metadata(md)) => {
                near.extend(module.metadata.operands(md).iter().flatten().map(|&md| Entity::from(md)))
            }
            Some(Entity::DebugRecord(record)) => {
                let arguments = module[record].args().iter().chain([&module[record].debug_loc]);
                near.extend(arguments.map(|&md| Entity::from(md)));
            }
            _ => {}
        }
        let unwrapped = |entity| match entity {
            Entity::Metadata(md) => module.metadata.as_value(md).map_or(entity, Entity::from),
            _ => entity,
        };
        let mut near = near.into_iter().map(unwrapped);
        near.find(|&entity| self.label(entity) == name).or_else(|| self.definition_with_key(name))
    }
}
