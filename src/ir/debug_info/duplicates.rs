//! Nodes that LLVM takes as one though their fields differ.
//!
//! A type with an `identifier` is defined only once in a program, so its members are the same if their names are. A
//! subrange's count is compared by value, whatever its type.

use rustc_hash::FxHashMap;

use super::{DiField, DiKind, Fields, names};
use crate::ir::{Md, Module, Node, NodeKind};

/// All that tells such nodes apart.
#[derive(PartialEq, Eq, Hash)]
struct Key(DiKind, [Option<Md>; 3], i64);

impl Module {
    /// The fields of `md`, if it is a node of this kind.
    #[inline]
    pub fn fields_of(&self, md: Md, kind: DiKind) -> Option<Fields<'_>> {
        self.metadata.node_kind(md).filter(|&own| own == NodeKind::Di(kind))?;
        let Node { operands, ints, .. } = self.metadata.as_node(md)?;
        Some(Fields { schema: kind.schema(self.dialect), operands, ints })
    }

    /// Merges each such node into the one that is defined first. Equal nodes must have been merged before.
    pub fn merge_loose_duplicates(&mut self) {
        let (mut firsts, mut any_differ) = (FxHashMap::default(), false);
        for md in self.metadata.iter() {
            let Some(key) = loose_key(self, md) else { continue };
            let first = firsts.entry(key).or_insert(md);
            // The store still holds the nodes that were merged for being equal.
            any_differ |= self.metadata.as_node(*first) != self.metadata.as_node(md);
            if self.metadata.span(md) < self.metadata.span(*first) {
                *first = md;
            }
        }
        if any_differ {
            let into = |md| Some((md, firsts[&loose_key(self, md)?]));
            let merges: FxHashMap<Md, Md> = self.metadata.iter().filter_map(into).collect();
            self.map_metadata(|md| merges.get(&md).copied().unwrap_or(md));
            self.unique_metadata();
        }
    }
}

fn loose_key(module: &Module, md: Md) -> Option<Key> {
    use DiField::*;
    let NodeKind::Di(kind) = module.metadata.node_kind(md)? else { return None };
    if !matches!(kind, DiKind::DerivedType | DiKind::Subprogram | DiKind::Subrange)
        || module.metadata.as_node(md)?.distinct
    {
        return None;
    }
    let node = module.fields_of(md, kind)?;
    let (name, parameters) = match kind {
        DiKind::Subrange => {
            let count = module.as_int(module.metadata.as_value(node.operand(Count)?)?)?.to_i64()?;
            return Some(Key(kind, [LowerBound, UpperBound, Stride].map(|key| node.operand(key)), count));
        }
        DiKind::Subprogram => (node.operand(LinkageName)?, node.operand(TemplateParams)),
        _ => (node.operand(Name).filter(|_| node.int(Tag) == names::MEMBER)?, None),
    };
    let scope = node.operand(Scope)?;
    module.fields_of(scope, DiKind::CompositeType)?.operand(Identifier)?;
    Some(Key(kind, [Some(scope), Some(name), parameters], 0))
}
