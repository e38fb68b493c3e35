//! The end of a module: every name that was used must now be defined, or be made up where that is allowed.

use rustc_hash::FxHashMap;

use super::Parser;
use super::recover::MAX_ERRORS;
use super::scope::Missing;
use crate::ir::{Diagnostic, Global, Nesting, Node, NodeKind, Span, Type, Value, limits};
use crate::text::Loaded;
use crate::upgrade;

impl Parser<'_> {
    pub(super) fn finish(mut self) -> Result<Loaded, Vec<Diagnostic>> {
        if self.errors.is_empty() {
            self.check_types();
        }
        if self.errors.is_empty() {
            self.resolve_names();
            self.check_references();
        }
        if !self.errors.is_empty() {
            self.errors.truncate(MAX_ERRORS);
            return Err(self.errors);
        }
        Ok(Loaded { module: self.module, warnings: self.warnings, gaps: self.gaps })
    }

    fn resolve_names(&mut self) {
        let groups = self.apply_groups();
        let strings = &self.module.strings;
        let (types, comdats) = (self.types.missing(strings), self.comdats.missing(strings));
        let (mut globals, nodes) = (self.globals.missing(strings), self.nodes.missing(strings));
        if self.inferred.is_some() {
            self.make_up(&groups, &types, &comdats, &nodes);
        } else {
            self.report_missing("type", '%', &types);
            self.report_missing("comdat", '$', &comdats);
        }
        self.module.unique_metadata();
        if self.has_metadata_operands {
            self.unwrap_metadata_operands();
        }
        self.declare_intrinsics(&mut globals);
        if self.inferred.is_some() {
            self.make_up_globals(globals);
        } else {
            self.report_missing("global", '@', &globals);
            self.report_missing("metadata", '!', &nodes);
        }
    }

    /// An intrinsic needs no declaration. Leaves in `missing` the globals that are none.
    fn declare_intrinsics(&mut self, missing: &mut Vec<Missing<Global>>) {
        if self.is_3_9() || missing.is_empty() {
            return;
        }
        let globals: Vec<Global> = missing.iter().map(|missing| missing.item).collect();
        let faults: FxHashMap<_, _> = upgrade::undeclared_intrinsics(&mut self.module, &globals).into_iter().collect();
        missing.retain(|missing| match faults.get(&missing.item) {
            Some(&message) => {
                self.errors.push(Diagnostic::error(missing.span, message));
                false
            }
            None => self.module[missing.item].name == missing.name.text(),
        });
    }

    fn report_missing<T>(&mut self, what: &str, sigil: char, missing: &[Missing<T>]) {
        for missing in missing.iter().take(MAX_ERRORS) {
            let message = format!("the {what} `{}` is not defined", self.spell(sigil, missing.name));
            self.errors.push(Diagnostic::error(missing.span, message));
        }
    }

    /// What could only be checked once everything is defined.
    fn check_references(&mut self) {
        let module = &self.module;
        let has_body =
            |&global: &Global| module[global].as_function().is_some_and(|function| !function.blocks.is_empty());
        let bodiless = self.addressed_blocks.iter().filter(|(function, _)| !has_body(function));
        let address = bodiless.flat_map(|(_, blocks)| blocks.values().map(|&(_, span)| span)).min();
        let address = address.map(|span| Diagnostic::error(span, "a `blockaddress` needs a function that has a body"));
        let equivalent =
            self.equivalents.iter().find(|&&(global, _)| module.types.is_first_class(module[global].value_type));
        let equivalent =
            equivalent.map(|&(_, span)| Diagnostic::error(span, "`dso_local_equivalent` needs a function"));
        self.errors.extend(address.into_iter().chain(equivalent));
    }

    fn check_types(&mut self) {
        let (module, mut nesting) = (&self.module, Nesting::default());
        let unfit = module.types.iter().find_map(|ty| {
            let unfit = nesting.check_finite(&module.types, ty).err()?;
            Some(self.unfit(unfit, self.definition_near(ty)))
        });
        self.errors.extend(unfit.or_else(|| limits::check_widths(module)));
    }

    /// Where a type is defined, or else the named struct that was first mentioned last before it.
    fn definition_near(&self, ty: Type) -> Span {
        let spans = (0..=ty.index()).rev().map(|index| self.module.types.span(Type::new(index)));
        spans.into_iter().find(|span| !span.is_none()).unwrap_or_default()
    }

    /// As an argument, LLVM reads a tuple of one constant as that constant, and `!{null}` as `!{}`.
    fn unwrap_metadata_operands(&mut self) {
        for inst in self.module.insts.keys() {
            for number in 0..self.module.operands(inst).len() {
                let (operand, metadata) = (self.module.operands(inst)[number], &mut self.module.metadata);
                let unwrapped = match operand.as_metadata().and_then(|md| metadata.as_node(md)) {
                    Some(Node { kind: NodeKind::Tuple, operands: &[None], .. }) => metadata.node(Node::tuple(&[])),
                    Some(Node { kind: NodeKind::Tuple, operands: &[Some(only)], .. })
                        if metadata.as_value(only).is_some_and(Value::is_constant) =>
                    {
                        only
                    }
                    _ => continue,
                };
                self.module.set_operand(inst, number, unwrapped.into());
            }
        }
    }
}
