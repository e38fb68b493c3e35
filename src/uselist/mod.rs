//! The use-list order predictor.
//!
//! Passes walk use-lists, so their order can change a compiler's output, yet a bitcode file does
//! not hold it: the reader builds each list as it meets the uses. To keep the order, the writer
//! works out in which order a reader will meet all values, derives from that the list that the
//! reader will build, and writes the permutation that turns it into the list in memory. Most lists
//! come out right by themselves and cost nothing.

mod introsort;
mod operands;
mod order;
mod predict;

pub(crate) use operands::{OperandCursor, located_values, separate_mask};
pub(crate) use order::{Entry, ReadingOrder};
pub(crate) use predict::{Shuffles, predict};

use crate::ir::{Global, Value};

/// The ways in which predictors differ about what a reader does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reader {
    /// All initializers are placed before all globals, and globals that use a value do so in
    /// reverse. Otherwise each global follows its own initializer, from the last global to the
    /// first.
    pub initializers_first: bool,
    /// A function's constants all come before its instructions. Otherwise each is made at its first
    /// use.
    pub constants_first: bool,
    pub wrapped_constants: WrappedConstants,
    /// Two operands of one global are ordered by their numbers. Otherwise they tie, and the C++
    /// library decides.
    pub orders_global_operands: bool,
}

/// When a reader meets the constants that instructions pass as metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WrappedConstants {
    /// The predictor overlooks them.
    Never,
    BeforeGlobals,
    /// At the start of the function. Their use-lists are predicted there too.
    InFunction,
}

impl Reader {
    pub(crate) const LLVM_22: Reader = Reader {
        initializers_first: false,
        constants_first: false,
        wrapped_constants: WrappedConstants::InFunction,
        orders_global_operands: true,
    };

    pub(crate) const DXIL: Reader = Reader {
        initializers_first: true,
        constants_first: true,
        wrapped_constants: WrappedConstants::BeforeGlobals,
        orders_global_operands: true,
    };

    pub(crate) const LLVM_3_9: Reader = Reader {
        wrapped_constants: WrappedConstants::Never,
        orders_global_operands: false,
        ..Reader::DXIL
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Event {
    pub value: Value,
    /// The function that is being read, or whose block would hold the shuffle.
    pub function: Option<Global>,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// The value gets the next position in the reading order.
    Place,
    /// A reader builds the list of its two or more uses as it is in memory.
    Keep,
    Shuffle,
}
