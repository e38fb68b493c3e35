//! The rules in which two sides of a comparison can differ, and the way from one side to the other.

use crate::enumerate::Profile;
use crate::ir::Feature;
use crate::views::numbering::setup::Setup;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    LeadingPointer,
    TypedGlobals,
    DebugCalls,
    NamedTypes,
    FunctionAttributesLast,
    CalleeFirst,
    Sorting,
    InitializersFirst,
    ConstantsFirst,
    WrappedConstants,
    GlobalOperands,
    UseListOrder,
    /// The input is read by another LLVM.
    Reading,

    // Parts of `Sorting`.
    SortByType,
    SortByCount,
    IntegersFirst,

    // Parts of `Reading`.
    TypedPointers,
    ConstantUseLists,
}

impl Rule {
    /// Those that can change the enumerator's tables. The sort is last, as it depends on the IDs of types.
    pub(crate) const OF_ENUMERATOR: &[Rule] = &[
        Rule::LeadingPointer,
        Rule::TypedGlobals,
        Rule::DebugCalls,
        Rule::NamedTypes,
        Rule::FunctionAttributesLast,
        Rule::CalleeFirst,
        Rule::Sorting,
    ];

    /// Those that can change the shuffles. Use-list order is last, as without it there are none.
    pub(crate) const OF_PREDICTOR: &[Rule] = &[
        Rule::DebugCalls,
        Rule::InitializersFirst,
        Rule::ConstantsFirst,
        Rule::WrappedConstants,
        Rule::GlobalOperands,
        Rule::UseListOrder,
    ];

    pub(super) fn name(self) -> &'static str {
        self.words().0
    }

    pub(super) fn meaning(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Rule::LeadingPointer => ("leading i8*", "DXIL's first two types are always i8 and a pointer to it."),
            Rule::TypedGlobals => {
                ("typed pointer to a global", "DXIL adds a typed pointer for each function and global variable.")
            }
            Rule::DebugCalls => (
                "llvm.dbg calls",
                "DXIL and LLVM 3.9 call a declared intrinsic where today's LLVM has a debug record. A call numbers \
                 the variable before the expression, and not its location.",
            ),
            Rule::NamedTypes => (
                "named types",
                "With opaque pointers, a type that a global or an instruction names is numbered for its own sake.",
            ),
            Rule::FunctionAttributesLast => {
                ("function attributes last", "LLVM 3.9 numbers a function's attributes after its parameters'.")
            }
            Rule::CalleeFirst => ("callee first", "In LLVM 3.9, an invoke has its callee before its two targets."),
            Rule::Sorting => ("sorted constants", "Without use-list order, constants are sorted. DXIL never sorts."),
            Rule::InitializersFirst => (
                "initializers first",
                "DXIL and LLVM 3.9 count all initializers as read before all globals. Today's LLVM puts each just \
                 before its own global.",
            ),
            Rule::ConstantsFirst => (
                "constants first",
                "DXIL and LLVM 3.9 count a function's constants as read before its instructions. Today's LLVM puts \
                 each at its first use.",
            ),
            Rule::WrappedConstants => (
                "constants in metadata",
                "A constant that is passed as metadata is read at the start of its function. DXIL counts it as read \
                 before the globals, and LLVM 3.9 overlooks it.",
            ),
            Rule::GlobalOperands => {
                ("operands of a global", "LLVM 3.9 leaves the order of two uses by one global to its sort.")
            }
            Rule::UseListOrder => ("no use-list order", "Without use-list order, no shuffle is written."),
            Rule::Reading => (
                "how the input is read",
                "The two LLVMs build different modules from it: each has its own types, upgrades, operands of \
                 debug-info nodes and way of resolving forward references.",
            ),
            Rule::SortByType => ("sorted by type", "Sorted constants go by their type's ID."),
            Rule::SortByCount => ("sorted by count", "Among sorted constants of one type, the most used come first."),
            Rule::IntegersFirst => {
                ("integers first", "Sorted integers and vectors of them go before all other constants.")
            }
            Rule::TypedPointers => {
                ("typed pointers", "LLVM 3.9 has a pointer type for each pointee, where today's LLVM has ptr.")
            }
            Rule::ConstantUseLists => {
                ("constants have use-lists", "In LLVM 3.9, plain constants such as i64 0 have use-lists too.")
            }
        }
    }
}

/// A choice for every rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Settings {
    pub rules: Profile,
    pub use_list_order: bool,
    /// The side whose reading of the input is taken.
    pub reading: usize,
}

impl Settings {
    /// What makes sense however the input was read.
    const NEUTRAL: Settings = Settings {
        rules: Profile { may_sort: false, debug_calls: true, ..Profile::LLVM_22 },
        use_list_order: false,
        reading: 0,
    };

    /// By effect, so that no switch undoes another.
    fn of(setup: &Setup, reading: usize) -> Settings {
        let debug_calls = setup.rules.debug_calls || !setup.module().has(Feature::DebugRecords);
        let rules = Profile { may_sort: setup.sorts_constants(), debug_calls, ..setup.rules };
        Settings { rules, use_list_order: setup.options.use_list_order, reading }
    }

    /// With one rule as `goal` has it.
    fn switched(mut self, rule: Rule, goal: &Settings) -> Settings {
        let (rules, wanted) = (&mut self.rules, &goal.rules);
        match rule {
            Rule::LeadingPointer => rules.leading_pointer = wanted.leading_pointer,
            Rule::TypedGlobals => rules.typed_globals = wanted.typed_globals,
            Rule::DebugCalls => rules.debug_calls = wanted.debug_calls,
            Rule::NamedTypes => rules.named_types = wanted.named_types,
            Rule::FunctionAttributesLast => rules.function_attributes_last = wanted.function_attributes_last,
            Rule::CalleeFirst => rules.callee_before_targets = wanted.callee_before_targets,
            Rule::Sorting | Rule::SortByType | Rule::SortByCount | Rule::IntegersFirst => {
                rules.may_sort = wanted.may_sort;
            }
            Rule::InitializersFirst => rules.reader.initializers_first = wanted.reader.initializers_first,
            Rule::ConstantsFirst => rules.reader.constants_first = wanted.reader.constants_first,
            Rule::WrappedConstants => rules.reader.wrapped_constants = wanted.reader.wrapped_constants,
            Rule::GlobalOperands => rules.reader.orders_global_operands = wanted.reader.orders_global_operands,
            Rule::UseListOrder => self.use_list_order = goal.use_list_order,
            Rule::Reading | Rule::TypedPointers | Rule::ConstantUseLists => self.reading = goal.reading,
        }
        self
    }
}

/// The switches that lead from the first side to the second, each with the settings after it.
///
/// What is peculiar to the first side is switched off before the other reading is taken, and what is peculiar to the
/// second is switched on after. So no rule meets a module that it was not made for.
pub(super) fn switches([first, second]: [&Setup; 2], rules: &[Rule]) -> Vec<(Rule, Settings)> {
    let is_reread = first.module().dialect != second.module().dialect;
    let (mut now, goal) = (Settings::of(first, 0), Settings::of(second, usize::from(is_reread)));
    let is_peculiar = |&rule: &Rule| Settings::NEUTRAL.switched(rule, &now) != Settings::NEUTRAL;
    let (off, on): (Vec<Rule>, Vec<Rule>) = rules.iter().copied().partition(is_peculiar);
    let mut switches = Vec::new();
    for rule in off.into_iter().rev().chain([Rule::Reading]).chain(on) {
        let next = now.switched(rule, &goal);
        if next != now {
            switches.push((rule, next));
            now = next;
        }
    }
    switches
}
