//! Faults within one debug-info node: a field that points at the wrong kind of node, or fields that clash.

use cranelift_entity::SecondaryMap;

use crate::ir::DiKind::*;
use crate::ir::debug_info::names::{ARRAY_TYPE, DEFINITION};
use crate::ir::debug_info::{DiField, Fields, expression};
use crate::ir::{self, DiKind, Md, NodeKind, RecordData, Span};

/// A set of kinds of node, a bit for each.
type Kinds = u64;

const fn kinds(list: &[DiKind]) -> Kinds {
    match list {
        [] => 0,
        [first, rest @ ..] => 1 << *first as u32 | kinds(rest),
    }
}

const TYPES: Kinds =
    kinds(&[BasicType, FixedPointType, StringType, SubrangeType, DerivedType, CompositeType, SubroutineType]);
const LOCAL_SCOPES: Kinds = kinds(&[Subprogram, LexicalBlock, LexicalBlockFile]);
const SCOPES: Kinds = TYPES | LOCAL_SCOPES | kinds(&[File, CompileUnit, Namespace, CommonBlock, Module]);
const MACROS: Kinds = kinds(&[Macro, MacroFile]);

// Bits for what is no debug-info node.
const OTHER: Kinds = 1 << 61;
const NULL: Kinds = 1 << 62;
/// A tuple has this bit and those of its items.
const TUPLE: Kinds = 1 << 63;

/// What a field that is not null must point at.
#[derive(Clone, Copy)]
enum Target {
    One(Kinds),
    /// A tuple of these.
    List(Kinds),
}

fn target(kind: DiKind, field: DiField) -> Option<Target> {
    use Target::*;
    Some(match (kind, field) {
        (LexicalBlock | LexicalBlockFile | Module | CommonBlock | ImportedEntity | SubrangeType, DiField::File) => {
            return None;
        }
        (Module | SubrangeType, DiField::Scope) => return None,
        (_, DiField::File) => One(kinds(&[File])),
        (Location | LexicalBlock | LexicalBlockFile | LocalVariable | Label, DiField::Scope) => One(LOCAL_SCOPES),
        (_, DiField::Scope) => One(SCOPES),
        (_, DiField::InlinedAt) => One(kinds(&[Location])),
        (Subprogram, DiField::Type) => One(kinds(&[SubroutineType])),
        (LocalVariable, DiField::Type) => One(TYPES & !kinds(&[SubroutineType])),
        (_, DiField::Type | DiField::BaseType | DiField::VtableHolder | DiField::ContainingType) => One(TYPES),
        (_, DiField::Unit) => One(kinds(&[CompileUnit])),
        (Subprogram, DiField::Declaration) => One(kinds(&[Subprogram])),
        (GlobalVariable, DiField::Declaration) => One(kinds(&[DerivedType])),
        (CompositeType, DiField::Elements) => List(!NULL),
        (CompositeType | Subprogram, DiField::TemplateParams) => {
            List(kinds(&[TemplateTypeParameter, TemplateValueParameter]))
        }
        (_, DiField::Types) => List(TYPES | NULL),
        (_, DiField::ThrownTypes) => List(TYPES),
        (_, DiField::Enums) => List(kinds(&[CompositeType])),
        (_, DiField::RetainedTypes) => List(TYPES | kinds(&[Subprogram])),
        (_, DiField::RetainedNodes) => List(kinds(&[LocalVariable, Label, ImportedEntity])),
        (_, DiField::Globals) => List(kinds(&[GlobalVariableExpression])),
        (_, DiField::Imports) => List(kinds(&[ImportedEntity])),
        (_, DiField::Macros | DiField::Nodes) => List(MACROS),
        _ => return None,
    })
}

/// The first fault in a node that the module uses. `listed` says which units `!llvm.dbg.cu` has, and `more` finds
/// further faults.
pub(super) fn first_fault(
    module: &ir::Module,
    listed: &SecondaryMap<Md, bool>,
    mut more: impl FnMut(Md) -> Option<&'static str>,
) -> Option<(Span, String)> {
    let own = |md: Md| match module.metadata.as_node(md).map(|node| node.kind) {
        Some(NodeKind::Di(kind)) => 1 << kind as u32,
        _ => OTHER,
    };
    let bits = |md: Md| match module.metadata.as_node(md) {
        Some(node) if node.kind == NodeKind::Tuple => {
            node.operands.iter().fold(TUPLE, |bits, item| bits | item.map_or(NULL, own))
        }
        _ => own(md),
    };
    let checker = Checker { module, kinds: module.metadata.iter().map(bits).collect(), listed };
    // Faults are rare, so what is in use is worked out only once there is one.
    let mut used = None;
    module.metadata.iter().find_map(|md| {
        let fault = checker.fault(md).or_else(|| more(md).map(str::to_owned))?;
        used.get_or_insert_with(|| used_nodes(module))[md].then(|| (module.metadata.span(md), fault))
    })
}

struct Checker<'m> {
    module: &'m ir::Module,
    /// The bits of each piece of metadata.
    kinds: Vec<Kinds>,
    listed: &'m SecondaryMap<Md, bool>,
}

impl Checker<'_> {
    fn fault(&self, md: Md) -> Option<String> {
        let NodeKind::Di(kind) = self.module.metadata.as_node(md)?.kind else { return None };
        let node = self.module.fields_of(md, kind)?;
        for (&field, operand) in node.schema.operand_order.iter().zip(node.operands) {
            if operand.is_some_and(|operand| target(kind, field).is_some_and(|target| !self.fits(operand, target))) {
                return Some(format!("the `{}` of a `!{}` is the wrong kind of node", field.name(), kind.name()));
            }
        }
        self.clash(md, kind, node).map(str::to_owned)
    }

    #[inline]
    fn fits(&self, md: Md, target: Target) -> bool {
        let bits = self.kinds[md.index()];
        match target {
            Target::One(kinds) => bits & !kinds == 0,
            Target::List(kinds) => bits & TUPLE != 0 && bits & !(kinds | TUPLE) == 0,
        }
    }

    fn clash(&self, md: Md, kind: DiKind, node: Fields) -> Option<&'static str> {
        let has = |field| node.operand(field).is_some();
        let is_definition = |node: Fields| node.int(DiField::SpFlags) & DEFINITION != 0;
        let is_in_declaration = || {
            let scope = node.operand(DiField::Scope).and_then(|scope| self.module.fields_of(scope, Subprogram));
            scope.is_some_and(|scope| !is_definition(scope))
        };
        Some(match kind {
            Location | LexicalBlock | LexicalBlockFile if is_in_declaration() => {
                "a scope of code is only a declaration"
            }
            LexicalBlock if node.int(DiField::Line) == 0 && node.int(DiField::Column) != 0 => {
                "a block has a column but no line"
            }
            Expression if !expression::is_valid(node.ints) => "a `!DIExpression` is not well formed",
            CompileUnit if !self.listed[md] => "a compile unit is not listed in `!llvm.dbg.cu`",
            Subprogram if is_definition(node) != has(DiField::Unit) => {
                "a subprogram needs a `unit` if and only if it is a definition"
            }
            Subprogram if node.int(DiField::Line) != 0 && !has(DiField::File) => "a subprogram has a line but no file",
            GlobalVariable if node.int(DiField::IsDefinition) != 0 && !has(DiField::Type) => {
                "a global variable has no type"
            }
            CompositeType if node.int(DiField::Tag) == ARRAY_TYPE && !has(DiField::BaseType) => {
                "an array has no `baseType`"
            }
            Subrange | GenericSubrange if has(DiField::Count) && has(DiField::UpperBound) => {
                "a subrange has both a count and an upper bound"
            }
            _ => return None,
        })
    }
}

fn used_nodes(module: &ir::Module) -> SecondaryMap<Md, bool> {
    let mut pending: Vec<Md> = module.named_metadata.iter().flat_map(|named| &named.nodes).copied().collect();
    pending.extend(module.all_globals().flat_map(|global| &module[global].attachments).map(|attached| attached.node));
    for inst in module.definitions().flat_map(|function| module.function_insts(function)) {
        pending.extend(module[inst].debug_loc);
        pending.extend(module.attachments(inst).iter().map(|attached| attached.node));
        pending.extend(module.operands(inst).iter().filter_map(|operand| operand.as_metadata()));
        for record @ RecordData { debug_loc, .. } in module.records(inst).map(|record| &module[record]) {
            pending.extend(record.args().iter().chain([debug_loc]));
        }
    }
    let mut used = SecondaryMap::new();
    while let Some(md) = pending.pop() {
        if !std::mem::replace(&mut used[md], true) {
            pending.extend(module.metadata.operands(md).iter().flatten());
        }
    }
    used
}
