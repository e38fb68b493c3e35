//! A module's checks, branches and divisions with their places and roots, for the report and for questions by line.

use rustc_hash::FxHashMap;

use super::solved::Solved;
use crate::document::later::{Fate, Later};
use crate::document::origin::SourceLocation;
use crate::document::{Document, Entity};
use crate::explain::Root;
use crate::explain::facts::{Facts, Node};
use crate::explain::report::{self, Site, Sort, Verdict};
use crate::ir::Global;
use crate::sort::SharedSort;

pub(crate) struct Item<'d> {
    pub site: Site,
    pub function: Global,
    /// The condition or the divisor; for a site that never runs, its block.
    pub subject: Node,
    pub verdict: Verdict,
    pub place: Option<SourceLocation<'d>>,
    /// What the later dumps say, if there are any and it remains.
    pub fate: Option<Fate<'d>>,
}

/// The remaining items that one thing blocks.
pub(crate) struct Group {
    pub root: Root,
    /// Like "the load of `config.buckets`".
    pub title: String,
    /// Where the first item's chain ends.
    pub cause: Entity,
    /// Indices of items, in their order.
    pub items: Vec<usize>,
    /// How many of them are not known to go later.
    pub staying: usize,
}

pub(crate) struct Findings<'d> {
    /// Survivors first and what goes anyway last; among equals checks, the user's own code, and then the input's order.
    pub remaining: Vec<Item<'d>>,
    pub folded: Vec<Item<'d>>,
    /// Those that block the most first.
    pub groups: Vec<Group>,
    /// The title of the last dump, if there are later ones.
    pub end: Option<&'d str>,
}

impl Sort {
    /// The name in JSON.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Sort::BoundsCheck => "bounds-check",
            Sort::Panic => "panic",
            Sort::Branch => "branch",
            Sort::Division => "division",
        }
    }

    pub(crate) fn words(self) -> &'static str {
        if self == Sort::BoundsCheck { "bounds check" } else { self.name() }
    }
}

impl<'d> Item<'d> {
    pub fn new(document: &'d Document, facts: &Facts, later: Option<&Later<'d>>, site: Site) -> Option<Self> {
        let report::Finding { subject, verdict } = facts.finding(site)?;
        let remains = matches!(verdict, Verdict::Remains { .. });
        Some(Item {
            site,
            function: document.module.function_of(site.inst)?,
            subject,
            verdict,
            place: site.located(&document.module).find_map(|inst| document.source_place(inst)),
            fate: later.filter(|_| remains).and_then(|later| later.fate(site)),
        })
    }

    pub fn goes_later(&self) -> bool {
        matches!(self.fate, Some(Fate::Gone { .. }))
    }
}

impl<'d> Findings<'d> {
    /// Of one function, or else of all.
    pub fn new(solved: &Solved<'d>, facts: &Facts, only: Option<Global>) -> Self {
        let document = solved.document;
        let later = Later::of(document);
        let functions = only.as_ref().map_or(document.functions(), std::slice::from_ref);
        let sites = functions.iter().flat_map(|&function| report::sites(&document.module, function));
        let items = sites.filter_map(|site| Item::new(document, facts, later.as_ref(), site));
        let (mut remaining, folded): (Vec<Item>, Vec<Item>) =
            items.partition(|item| matches!(item.verdict, Verdict::Remains { .. }));
        remaining.shared_sort_by_key(|item| {
            let is_library = item.place.is_some_and(|place| place.is_library);
            (item.goes_later(), !matches!(item.fate, Some(Fate::Survives)), item.site.failure.is_none(), is_library)
        });
        let groups = group(solved, facts, &remaining);
        Findings { remaining, folded, groups, end: later.map(|later| later.last()) }
    }
}

fn group(solved: &Solved, facts: &Facts, remaining: &[Item]) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let (mut by_node, mut by_title) = (FxHashMap::default(), FxHashMap::default());
    for (index, item) in remaining.iter().enumerate() {
        let Verdict::Remains { root, cause } = item.verdict else { continue };
        // Two loads of one field, or two calls of one function, are one cause.
        let number = *by_node.entry((root, cause)).or_insert_with(|| {
            let title = title(solved, facts, root, cause);
            *by_title.entry(title.clone()).or_insert_with(|| {
                groups.push(Group { root, title, cause: solved.entity_of(cause), items: Vec::new(), staying: 0 });
                groups.len() - 1
            })
        });
        groups[number].items.push(index);
        groups[number].staying += usize::from(!item.goes_later());
    }
    groups.shared_sort_by_key(|group| std::cmp::Reverse((group.staying, group.items.len())));
    groups
}

/// A function or a variable as its author calls it.
pub(crate) fn global_name(document: &Document, global: Global) -> String {
    document.short_name(global).unwrap_or_else(|| document.label(global))
}

fn title(solved: &Solved, facts: &Facts, root: Root, cause: Node) -> String {
    let (document, module, entity) = (solved.document, facts.module, solved.entity_of(cause));
    let variable = entity.value().and_then(|value| document.variable_name(value));
    let name = variable.unwrap_or_else(|| document.label(entity));
    let within = document.scope_of(entity).map(|function| format!(" in {}", global_name(document, function)));
    let within = within.unwrap_or_default();
    let global = entity.value().and_then(|value| value.as_global());
    let what = match global {
        Some(function) if document.is_defined(function) => format!("the result of {}", global_name(document, function)),
        Some(variable) => global_name(document, variable),
        None => format!("{name}{within}"),
    };
    match (root, cause.inst()) {
        (Root::Argument, _) => format!("the argument {what}"),
        (Root::Memory, Some(load)) => {
            let object = facts.underlying_object(module.operands(load)[0]).as_global();
            match (document.loaded_field(load), object) {
                (Some(field), Some(_)) => format!("the load of {field}"),
                (Some(field), None) => format!("the load of {field}{within}"),
                (None, Some(global)) => format!("the load from {}", global_name(document, global)),
                (None, None) => format!("the load {what}"),
            }
        }
        (Root::Callee, Some(call)) => match module.called_function(call) {
            Some(callee) => format!("the call of {}", global_name(document, callee)),
            None => format!("the indirect call {what}"),
        },
        (Root::Widening, _) => format!("the widening of {what}"),
        (Root::DifferentConstants, _) => format!("different constants at {what}"),
        _ => format!("{what}: {}", root.describe()),
    }
}
