//! Faults in debug info, for any of which LLVM drops all of it. These are the ones between code and its nodes.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::nodes;
use crate::ir::debug_info::DiField;
use crate::ir::debug_info::names::ARTIFICIAL;
use crate::ir::*;
use crate::parallel;

type Fault = (Span, &'static str);

/// The first fault, and its place.
pub fn debug_info(module: &Module) -> Option<(Span, String)> {
    let list = module.find_named_metadata(b"llvm.dbg.cu");
    let units = list.map_or(&[][..], |named| &named.nodes);
    let new_checker = || Checker {
        module,
        subprograms: SecondaryMap::new(),
        path: Vec::new(),
        arguments: FxHashMap::default(),
        claimed: SecondaryMap::new(),
    };
    let mut checker = new_checker();
    let mut listed = SecondaryMap::new();
    units.iter().for_each(|&unit| listed[unit] = true);
    if units.iter().any(|&unit| checker.kind(unit) != Some(DiKind::CompileUnit)) {
        return Some((list?.span, "`!llvm.dbg.cu` can list only compile units".to_owned()));
    }
    let (in_nodes, in_code) = parallel::join(
        parallel::pays(module.metadata.iter().len()),
        || nodes::first_fault(module, &listed, |md| checker.retained_nodes(md)),
        || {
            let mut checker = new_checker();
            module.definitions().try_for_each(|function| checker.function(function)).err()
        },
    );
    in_nodes.or(in_code.map(|(span, fault)| (span, fault.to_owned())))
}

struct Checker<'m> {
    module: &'m Module,
    /// For a scope, the subprogram that it is in. For a location, the one that it was inlined into at last.
    subprograms: SecondaryMap<Md, Option<Option<Md>>>,
    path: Vec<Md>,
    /// The variable of each subprogram's arguments, by their numbers.
    arguments: FxHashMap<(Md, u64), Md>,
    /// The subprograms that a function has.
    claimed: SecondaryMap<Md, bool>,
}

fn check(holds: bool, span: Span, fault: &'static str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err((span, fault)) }
}

impl Checker<'_> {
    #[inline]
    fn kind(&self, md: Md) -> Option<DiKind> {
        match self.module.metadata.node_kind(md)? {
            NodeKind::Di(kind) => Some(kind),
            _ => None,
        }
    }

    fn field(&self, md: Md, key: DiField) -> Option<Md> {
        self.module.fields_of(md, self.kind(md)?)?.operand(key)
    }

    fn attached(&self, function: Global) -> Option<Md> {
        self.module[function].attachments.first().filter(|first| first.kind == MdKind::DBG).map(|first| first.node)
    }

    /// What is wrong with the nodes that `md` retains, if it is a subprogram.
    #[inline]
    fn retained_nodes(&mut self, md: Md) -> Option<&'static str> {
        if self.kind(md) != Some(DiKind::Subprogram) {
            return None;
        }
        let list = self.module.fields_of(md, DiKind::Subprogram)?.operand(DiField::RetainedNodes)?;
        let mut nodes = self.module.metadata.operands(list).iter().flatten();
        nodes.any(|&node| self.owner(node) != Some(md)).then_some("a subprogram retains a node of another scope")
    }

    /// The subprogram that a node's `scope` is in.
    fn owner(&mut self, md: Md) -> Option<Md> {
        let described = self.field(md, DiField::Var).unwrap_or(md);
        self.subprogram(self.field(described, DiField::Scope)?)
    }

    fn function(&mut self, function: Global) -> Result<(), Fault> {
        let (module, span) = (self.module, self.module[function].span);
        let Some(own) = self.attached(function) else { return Ok(()) };
        check(self.kind(own) == Some(DiKind::Subprogram), span, "a function's `!dbg` must be a `!DISubprogram`")?;
        check(!std::mem::replace(&mut self.claimed[own], true), span, "another function has the same `!dbg`")?;
        for inst in module.function_insts(function) {
            let span = module[inst].span;
            if let Some(location) = module[inst].debug_loc {
                check(self.subprogram(location) == Some(own), span, "this `!dbg` is not a location in this function")?;
            } else if let Some(callee) = module.called_function(inst) {
                use Linkage::{Common, ExternWeak, LinkOnce, Weak};
                let may_be_replaced = matches!(module[callee].symbol.linkage, Weak | LinkOnce | Common | ExternWeak);
                let is_inlinable =
                    !module[callee].is_declaration() && !may_be_replaced && self.attached(callee).is_some();
                check(!is_inlinable, span, "a call that could be inlined needs a `!dbg` location")?;
            }
            module.records(inst).try_for_each(|record| self.record(&module[record], own))?;
        }
        Ok(())
    }

    fn record(&mut self, record: &RecordData, own: Md) -> Result<(), Fault> {
        let span = record.span;
        check(self.subprogram(record.debug_loc) == Some(own), span, "this record's location is not in this function")?;
        let (subject, fits) = match *record.args() {
            [_, variable, expression, ..] => {
                let kinds = [variable, expression].map(|md| self.kind(md));
                (variable, kinds == [Some(DiKind::LocalVariable), Some(DiKind::Expression)])
            }
            [label, ..] => (label, self.kind(label) == Some(DiKind::Label)),
            [] => return Ok(()),
        };
        check(fits, span, "this record needs a variable and an expression, or a label")?;
        let [declared, located] = [subject, record.debug_loc].map(|md| self.owner(md));
        check(declared == located, span, "this record's variable and location are in different subprograms")?;
        let Some(variable) = self.module.fields_of(subject, DiKind::LocalVariable) else { return Ok(()) };
        let is_artificial = variable.int(DiField::Flags) & ARTIFICIAL != 0;
        let fits = is_artificial || nodes::fragment_fits(self.module, Some(subject), Some(record.args()[2]));
        check(fits, span, nodes::FRAGMENT_FAULT)?;
        let position = variable.int(DiField::Arg);
        let is_own_argument = position != 0 && self.field(record.debug_loc, DiField::InlinedAt).is_none();
        let clashes = is_own_argument && *self.arguments.entry((own, position)).or_insert(subject) != subject;
        check(!clashes, span, "another variable is the same argument")
    }

    /// The next step outwards from a location or a block.
    #[inline]
    fn outer(&self, md: Md) -> Option<Md> {
        match self.kind(md)? {
            // Its operands are the scope and then `inlinedAt`, which goes first if it is there.
            DiKind::Location => match *self.module.metadata.operands(md) {
                [scope, inlined_at] => inlined_at.or(scope),
                _ => None,
            },
            DiKind::LexicalBlock | DiKind::LexicalBlockFile => self.field(md, DiField::Scope),
            _ => None,
        }
    }

    /// Walks outwards to a subprogram, and remembers it for every step on the way.
    #[inline]
    fn subprogram(&mut self, start: Md) -> Option<Md> {
        // Most locations are asked about once, so the answer is kept only for what they refer to.
        let start = if self.kind(start) == Some(DiKind::Location) { self.outer(start)? } else { start };
        self.subprograms[start].unwrap_or_else(|| self.walk_outwards(start))
    }

    #[inline(never)]
    fn walk_outwards(&mut self, start: Md) -> Option<Md> {
        let mut next = Some(start);
        let found = loop {
            let Some(md) = next else { break None };
            if let Some(known) = self.subprograms[md] {
                break known;
            }
            if self.kind(md) == Some(DiKind::Subprogram) {
                self.path.push(md);
                break Some(md);
            }
            // This ends the walk if it comes round again.
            self.subprograms[md] = Some(None);
            self.path.push(md);
            next = self.outer(md);
        };
        self.path.drain(..).for_each(|md| self.subprograms[md] = Some(found));
        found
    }
}
