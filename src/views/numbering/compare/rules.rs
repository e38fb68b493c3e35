//! The rules that can move an ID between two enumerators, and which of them explains a given difference.

use super::Entry;
use crate::document::Entity;
use crate::enumerate::{Cause, Event};
use crate::ir::{DiKind, Dialect, Md, Module, NodeKind, Type};
use crate::views::numbering::setup::Setup;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    SortByType,
    SortByCount,
    IntegersFirst,
    LeadingPointer,
    TypedGlobals,
    DebugCalls,
    TypedPointers,
    DebugInfoLayout,
    Upgrade,
    NoUseListOrder,
    ConstantUseLists,
    ForwardGlobals,
    ReadingOrder,
}

impl Rule {
    /// Each rule with its name and what it says.
    pub(super) const ALL: [(Rule, &str, &str); 13] = [
        (
            Rule::SortByType,
            "sorted by type",
            "Without use-list order, constants are sorted by their type's ID. DXIL never sorts.",
        ),
        (Rule::SortByCount, "sorted by count", "Among sorted constants of one type, the most used come first."),
        (Rule::IntegersFirst, "integers first", "Sorted integers and vectors of them go before all other constants."),
        (Rule::LeadingPointer, "leading i8*", "DXIL's first two types are always i8 and a pointer to it."),
        (
            Rule::TypedGlobals,
            "typed pointer to a global",
            "DXIL adds a typed pointer for each function and global variable.",
        ),
        (
            Rule::DebugCalls,
            "llvm.dbg calls",
            "DXIL and LLVM 3.9 call a declared intrinsic where LLVM 22 has a debug record. A call numbers the variable before the expression, and not its location.",
        ),
        (
            Rule::TypedPointers,
            "typed pointers",
            "LLVM 3.9 has a pointer type for each pointee, reaches types through pointers, and needs casts between them.",
        ),
        (
            Rule::DebugInfoLayout,
            "debug-info layout",
            "Debug-info nodes have other operands in LLVM 3.9, in another order. In LLVM 22 sizes and offsets are constants.",
        ),
        (
            Rule::Upgrade,
            "upgrade",
            "LLVM 22 rewrites old IR when it reads it: intrinsics, metadata and constant expressions.",
        ),
        (Rule::NoUseListOrder, "no use-list order", "Without use-list order, no shuffle is written."),
        (
            Rule::ConstantUseLists,
            "constants have use-lists",
            "In LLVM 3.9, plain constants such as i64 0 have use-lists too.",
        ),
        (
            Rule::ForwardGlobals,
            "forward references",
            "LLVM 22's parser replaces a global that was used before its definition, which turns its use-list around. LLVM 3.9's does not.",
        ),
        (
            Rule::ReadingOrder,
            "reading order",
            "The predictors differ on when a reader meets initializers and constants, and on the order in which they visit values.",
        ),
    ];

    pub(super) fn name(self) -> &'static str {
        Rule::ALL[self as usize].1
    }
}

/// Why an entry is on one side only, or stands elsewhere among the entries that both have.
pub(super) fn explain(sides: [(&Setup, Option<&Entry>); 2]) -> Rule {
    let [(first, _), (second, _)] = sides;
    let across_dialects = first.module().dialect != second.module().dialect;
    let mut present = sides.iter().filter_map(|&(setup, entry)| Some((setup, entry?)));
    let on_both = present.clone().count() == 2;
    if let Some((setup, entry)) = present.clone().find(|(_, entry)| entry.event.is_none()) {
        return explain_shuffle(setup.module(), entry, sides.map(|side| side.0));
    }
    if on_both
        && first.sorts_constants() != second.sorts_constants()
        && let Some(rule) = present.clone().find_map(|(_, entry)| entry.sorted_by)
    {
        return rule;
    }
    let specific = present.clone().find_map(|(setup, entry)| rule_behind(setup, entry.entity, entry.event.as_ref()?));
    match specific {
        Some(rule) => rule,
        None if across_dialects => present.next().map_or(Rule::Upgrade, |(setup, entry)| by_dialect(setup, entry)),
        // Nothing else changes the order in which LLVM 22 and DXIL meet things.
        None => Rule::DebugCalls,
    }
}

/// The rule of one profile that brought the entity in.
fn rule_behind(setup: &Setup, entity: Entity, event: &Event) -> Option<Rule> {
    let module = setup.module();
    let callee = event.site.and_then(|site| site.as_inst().map_or(Some(site), |inst| module.callee(inst)));
    let is_debug_call = callee
        .and_then(|callee| callee.as_global())
        .is_some_and(|global| module.global_name(global).starts_with(b"llvm.dbg."));
    let is_direct = !matches!((entity, event.cause), (_, Cause::Metadata(_)));
    match event.cause {
        Cause::LeadingPointer => Some(Rule::LeadingPointer),
        Cause::Subtype(_) if event.site.is_none() && setup.rules.typed_globals => Some(Rule::LeadingPointer),
        _ if is_debug_call && is_direct => Some(Rule::DebugCalls),
        Cause::Record(_) => Some(Rule::DebugCalls),
        Cause::TypedPointer => Some(Rule::TypedGlobals),
        _ => None,
    }
}

fn by_dialect(setup: &Setup, entry: &Entry) -> Rule {
    let module = setup.module();
    let is_debug_info = |md: Md| module.metadata.as_node(md).is_some_and(|node| matches!(node.kind, NodeKind::Di(_)));
    let is_location = |md| module.metadata.as_node(md).is_some_and(|node| node.kind == NodeKind::Di(DiKind::Location));
    let wrapped = |md| module.metadata.as_value(md).map(|value| module.type_of(value));
    let has_debug_info = module.find_named_metadata(b"llvm.dbg.cu").is_some();
    match (entry.entity, entry.event.map(|event| event.cause)) {
        (Entity::Type(_), _) => Rule::TypedPointers,
        (Entity::Metadata(md), _) if is_location(md) => Rule::DebugCalls,
        (Entity::Metadata(md), _) if wrapped(md).is_some_and(|ty| holds_pointer(module, ty)) => Rule::TypedPointers,
        (Entity::Metadata(md), _) if is_debug_info(md) => Rule::DebugInfoLayout,
        (Entity::Value(value), _) if value.as_const().is_some() && holds_pointer(module, module.type_of(value)) => {
            Rule::TypedPointers
        }
        (_, Some(Cause::PartOf(_))) => Rule::TypedPointers,
        (_, Some(Cause::Metadata(_))) if has_debug_info => Rule::DebugInfoLayout,
        _ => Rule::Upgrade,
    }
}

fn holds_pointer(module: &Module, ty: Type) -> bool {
    let (mut pending, mut seen) = (vec![ty], rustc_hash::FxHashSet::default());
    while let Some(ty) = pending.pop() {
        if module.types.is_ptr(ty) {
            return true;
        }
        pending.extend(module.types.subtypes(ty).filter(|&part| seen.insert(part)));
    }
    false
}

fn explain_shuffle(module: &Module, entry: &Entry, sides: [&Setup; 2]) -> Rule {
    let value = entry.entity.value();
    if sides.iter().any(|setup| !setup.options.use_list_order) {
        Rule::NoUseListOrder
    } else if sides.iter().all(|setup| setup.module().dialect != Dialect::Llvm39) {
        Rule::ReadingOrder
    } else if value.and_then(|value| module.constant(value)).is_some_and(|constant| constant.is_plain()) {
        Rule::ConstantUseLists
    } else if value.is_some_and(|value| value.as_global().is_some()) {
        Rule::ForwardGlobals
    } else {
        Rule::ReadingOrder
    }
}
