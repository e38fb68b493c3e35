//! The rules in which the three enumerators differ.

use crate::ir::Module;
use crate::uselist::Reader;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Profile {
    /// Pointers are opaque, so the types that globals and instructions name are numbered for their
    /// own sake.
    pub named_types: bool,
    /// `i8*` is the first type.
    pub leading_pointer: bool,
    /// Each function and global variable adds a typed pointer to itself.
    pub typed_globals: bool,
    /// Debug records count as the `llvm.dbg.*` calls that they stand for.
    pub debug_calls: bool,
    /// Constants are sorted unless use-list order is kept.
    pub may_sort: bool,
    /// A list's function attributes come after those of its parameters.
    pub function_attributes_last: bool,
    /// An `invoke` has its callee before its two targets.
    pub callee_before_targets: bool,
    /// What the use-list order predictor assumes.
    pub reader: Reader,
}

impl Profile {
    pub(crate) const LLVM_22: Profile = Profile {
        named_types: true,
        leading_pointer: false,
        typed_globals: false,
        debug_calls: false,
        may_sort: true,
        function_attributes_last: false,
        callee_before_targets: false,
        reader: Reader::LLVM_22,
    };

    pub(crate) const LLVM_3_9: Profile = Profile {
        named_types: false,
        function_attributes_last: true,
        callee_before_targets: true,
        reader: Reader::LLVM_3_9,
        ..Profile::LLVM_22
    };

    pub(crate) const DXIL: Profile = Profile {
        leading_pointer: true,
        typed_globals: true,
        debug_calls: true,
        may_sort: false,
        reader: Reader::DXIL,
        ..Profile::LLVM_22
    };

    /// Sorted constants would make the reader's use-lists hard to predict, so LLVM does one or the
    /// other.
    pub(crate) fn sorts_constants(&self, keep_use_list_order: bool) -> bool {
        self.may_sort && !keep_use_list_order
    }

    pub(super) fn has_typed_pointers(&self) -> bool {
        self.leading_pointer || self.typed_globals
    }

    /// A copy of the module with what this profile numbers besides, if it needs one. Handles stay
    /// valid in it.
    pub(crate) fn lower(&self, module: &Module) -> Option<Module> {
        (self.has_typed_pointers() || self.debug_calls).then(|| {
            let mut module = module.clone();
            if self.debug_calls {
                super::dxil::records_to_calls(&mut module);
            }
            if self.has_typed_pointers() {
                super::dxil::add_typed_pointers(&mut module);
            }
            module
        })
    }
}
