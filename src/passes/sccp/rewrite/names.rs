//! Names for new values.
//!
//! LLVM settles a clash by appending a number that counts all clashes in the function. Its
//! predicate copies have names too, and these clash with each other, so the count has to take them
//! in.

use rustc_hash::FxHashMap;

use super::Rewriter;
use crate::ir::{Global, Str, SymbolTable, Value};

/// LLVM cuts longer names of local values.
const MAX_NAME: usize = 1024;

impl Rewriter<'_> {
    pub(super) fn make_unique_name(&mut self, function: Global, wanted: &[u8]) -> Str {
        let mut symbols = match self.symbols.take() {
            Some(symbols) if symbols.function() == function => symbols,
            _ => self.symbols_with_copies(function),
        };
        let name = symbols.make_unique_name(self.module, wanted);
        self.symbols = Some(symbols);
        name
    }

    /// The function's names, as they would be if its copies had the names that LLVM gives them.
    fn symbols_with_copies(&mut self, function: Global) -> SymbolTable {
        let mut symbols = SymbolTable::new(function);
        let mut copy_names: FxHashMap<Value, Str> = FxHashMap::default();
        let mut counts: FxHashMap<Value, u32> = FxHashMap::default();
        for copy in self.solution.copies(function) {
            let predicate = &self.solution.predicates[copy];
            if predicate.guard.edge().is_none() {
                continue;
            }
            let count = counts.entry(predicate.original).or_default();
            let stem = self
                .module
                .name_of(predicate.source)
                .or(copy_names.get(&predicate.source).copied());
            let mut wanted = stem.map_or(Vec::new(), |stem| self.module[stem].to_vec());
            wanted.extend(format!(".{count}").bytes());
            wanted.truncate(MAX_NAME);
            *count += 1;
            copy_names.insert(copy.into(), symbols.make_unique_name(self.module, &wanted));
        }
        symbols
    }
}
