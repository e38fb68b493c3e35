//! The local names of a function, for a pass that adds values to it.

use rustc_hash::FxHashSet;

use super::{Global, Module, Str};

/// As LLVM's `ValueSymbolTable` does, it settles a clash by appending the next of one series of numbers.
pub struct SymbolTable {
    function: Global,
    /// Collected when the first name is asked for.
    taken: Option<FxHashSet<Str>>,
    last_suffix: u32,
}

impl SymbolTable {
    pub fn new(function: Global) -> Self {
        SymbolTable { function, taken: None, last_suffix: 0 }
    }

    pub fn function(&self) -> Global {
        self.function
    }

    pub fn make_unique_name(&mut self, module: &mut Module, stem: &[u8]) -> Str {
        let names = || module.locals(self.function).filter_map(|value| module.name_of(value)).collect();
        let taken = self.taken.get_or_insert_with(names);
        let mut name = module.strings.intern(stem);
        while !taken.insert(name) {
            self.last_suffix += 1;
            name = module.strings.intern(&[stem, self.last_suffix.to_string().as_bytes()].concat());
        }
        name
    }
}
