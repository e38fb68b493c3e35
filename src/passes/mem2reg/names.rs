//! Names for the instructions that a pass adds.

use crate::ir::{Global, Module, Str, Value};
use rustc_hash::FxHashSet;

/// As LLVM's symbol table of a function does, it settles a clash by appending the next of one series of numbers.
pub(crate) struct LocalNames {
    function: Global,
    /// Collected when the first name is asked for.
    taken: Option<FxHashSet<Str>>,
    last_suffix: u32,
}

impl LocalNames {
    pub(crate) fn new(function: Global) -> Self {
        LocalNames { function, taken: None, last_suffix: 0 }
    }

    pub(crate) fn fresh(&mut self, module: &mut Module, stem: &[u8]) -> Str {
        let taken = self.taken.get_or_insert_with(|| {
            let function = module.function(self.function);
            let heads = function
                .args
                .iter()
                .map(|&arg| Value::from(arg))
                .chain(function.blocks.iter().map(|&block| block.into()));
            let all = heads.chain(module.function_insts(self.function).map(Value::from));
            all.filter_map(|value| module.name_of(value)).collect()
        });
        let mut name = module.strings.intern(stem);
        while !taken.insert(name) {
            self.last_suffix += 1;
            name = module.strings.intern(&[stem, self.last_suffix.to_string().as_bytes()].concat());
        }
        name
    }
}
