//! Names for new values.
//!
//! LLVM settles a clash by appending a number that counts all clashes in the function. Its predicate copies have
//! names too, and these clash with each other, so the count has to take them in.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Global, Module, Str, Value};
use crate::passes::sccp::Solution;

/// LLVM cuts longer names of local values.
const MAX_NAME: usize = 1024;

/// The names in one function, gathered when it first needs a new one.
#[derive(Default)]
pub(super) struct Names {
    function: Option<Global>,
    taken: FxHashSet<Vec<u8>>,
    clashes: u32,
}

impl Names {
    pub(super) fn unused(&mut self, module: &mut Module, known: &Solution, function: Global, wanted: &[u8]) -> Str {
        if self.function != Some(function) {
            *self = Names::of(module, known, function);
        }
        module.strings.intern(&self.take(wanted))
    }

    fn of(module: &Module, known: &Solution, function: Global) -> Names {
        let data = module.function(function);
        let locals = data.args.iter().map(|&arg| Value::from(arg)).chain(data.blocks.iter().map(|&block| block.into()));
        let name = |value| module.name_of(value).map(|name| module[name].to_vec());
        let taken = locals.chain(module.function_insts(function).map(Value::from)).filter_map(name).collect();
        let mut names = Names { function: Some(function), taken, clashes: 0 };

        let mut copy_names: FxHashMap<Value, Vec<u8>> = FxHashMap::default();
        let mut counts: FxHashMap<Value, u32> = FxHashMap::default();
        for copy in known.copies(function) {
            let predicate = &known.predicates[&copy];
            if predicate.guard.edge().is_some() {
                let count = counts.entry(predicate.original).and_modify(|count| *count += 1).or_default();
                let stem = name(predicate.source).or_else(|| copy_names.get(&predicate.source).cloned());
                let mut wanted = [stem.unwrap_or_default(), format!(".{count}").into_bytes()].concat();
                wanted.truncate(MAX_NAME);
                copy_names.insert(copy.into(), names.take(&wanted));
            }
        }
        names
    }

    fn take(&mut self, wanted: &[u8]) -> Vec<u8> {
        let mut name = wanted.to_vec();
        while !self.taken.insert(name.clone()) {
            self.clashes += 1;
            name = [wanted, self.clashes.to_string().as_bytes()].concat();
        }
        name
    }
}
