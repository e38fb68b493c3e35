//! Checks what the algorithms rely on beyond the types of operands, which are checked as a module is built.
//!
//! This is a part of LLVM's verifier, and rejects nothing that LLVM's accepts.

mod debug_info;
mod facts;
mod flow;
mod nodes;

use cranelift_entity::SecondaryMap;

pub use self::debug_info::debug_info;
use super::*;
use crate::parallel;
use crate::progress::{Meter, Stage};
use crate::sort::SharedSort;

/// More errors than this help nobody.
const MAX_ERRORS: usize = 20;

/// Two threads share the functions in so many parts.
const PARTS: usize = 16;

/// The errors in a module, in the order of the text.
pub fn module(module: &Module) -> Vec<Diagnostic> {
    let mut verifier = Verifier::new(module);
    verifier.aliases();
    let mut errors = std::mem::take(&mut verifier.errors);
    if parallel::pays(module.insts.len()) {
        let parts = parallel::parts(&module.functions, PARTS, |&function| module.function(function).blocks.len() + 1);
        let mut twin = Verifier::new(module);
        parallel::in_order(
            &parts,
            |part| verifier.functions(part),
            |part| twin.functions(part),
            |more| errors.extend(more),
        );
    } else {
        errors.extend(verifier.functions(&module.functions));
    }
    errors.truncate(MAX_ERRORS);
    errors.shared_sort_by_key(|error| error.span);
    errors
}

struct Verifier<'m> {
    module: &'m Module,
    errors: Vec<Diagnostic>,
    /// For each instruction that the walk has passed, its block. The first entry stands for all other values, and
    /// holds the block that is being walked.
    passed: Vec<Option<Block>>,
    /// For the phi being checked, by the block at the other end.
    edges: SecondaryMap<Block, flow::Edges>,
    /// For each list of attributes, a function type that it is known to fit.
    fitting: Vec<Option<Type>>,
    /// Whether any instruction has `!range`.
    has_ranges: bool,
}

impl<'m> Verifier<'m> {
    fn new(module: &'m Module) -> Self {
        let fitting = vec![None; module.attributes.list_count()];
        let has_ranges = module.all_attachments().iter().any(|attachment| attachment.kind == MdKind::RANGE);
        let passed = vec![None; module.insts.len() + 1];
        Verifier { module, errors: Vec::new(), passed, edges: SecondaryMap::new(), fitting, has_ranges }
    }

    fn functions(&mut self, functions: &[Global]) -> Vec<Diagnostic> {
        let module = self.module;
        let mut meter = Meter::start(Stage::Verify, functions.len());
        for (index, &function) in functions.iter().enumerate() {
            meter.reach(index);
            self.intrinsic(function);
            let (data, ret) = (module.function(function), module.return_type(function));
            self.value_attrs(data.attrs, ret, data.args.iter().map(|&arg| module[arg].ty), module[function].span);
            self.body(function);
        }
        std::mem::take(&mut self.errors)
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(Diagnostic::error(span, message));
        }
    }

    /// How a message calls a value: by its name if it has one.
    fn describe(&self, value: impl Into<Value>, otherwise: &str) -> String {
        let name = self.module.name_of(value).map(|name| &self.module[name]);
        name.map_or_else(|| otherwise.to_owned(), |name| format!("`%{}`", name.escape_ascii()))
    }

    /// No alias may lead back to itself, directly or through constant expressions.
    fn aliases(&mut self) {
        let module = self.module;
        // `Some(false)` while a value is on the path, and `Some(true)` after.
        let mut done = ValueMap::<Option<bool>>::default();
        for &alias in &module.aliases {
            let mut pending = vec![(Value::from(alias), false)];
            while let Some((value, is_leaving)) = pending.pop() {
                match done[value] {
                    _ if is_leaving => done[value] = Some(true),
                    Some(true) => {}
                    Some(false) => return self.error(module[alias].span, "this alias leads to a cycle of aliases"),
                    None => {
                        done[value] = Some(false);
                        pending.push((value, true));
                        let is_alias = value.as_global().is_some_and(|it| matches!(module[it].kind, GlobalKind::Alias));
                        if is_alias || value.as_const().is_some() {
                            pending.extend(module.operands(value).iter().map(|&operand| (operand, false)));
                        }
                    }
                }
            }
        }
    }
}
