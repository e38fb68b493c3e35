//! Faults within one debug-info node: a field that points at the wrong kind of node, or fields that clash.

use cranelift_entity::SecondaryMap;

use crate::ir::DiKind::*;
use crate::ir::debug_info::names::{ARRAY_TYPE, DEFINITION, TAG};
use crate::ir::debug_info::{DiField, Fields, expression};
use crate::ir::{self, DiKind, Dialect, Feature, Md, NodeKind, RecordData, Span, limits};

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

#[rustfmt::skip]
const DERIVED_TAGS: [&str; 17] = [
    "member", "pointer_type", "typedef", "const_type", "reference_type", "inheritance", "ptr_to_member_type",
    "set_type", "friend", "variable", "volatile_type", "restrict_type", "rvalue_reference_type", "template_alias",
    "atomic_type", "immutable_type", "LLVM_ptrauth_type",
];
#[rustfmt::skip]
const COMPOSITE_TAGS: [&str; 8] = [
    "structure_type", "array_type", "class_type", "enumeration_type", "union_type", "variant", "variant_part",
    "namelist",
];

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

fn target(kind: DiKind, field: DiField, dialect: Dialect) -> Option<Target> {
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
        (_, DiField::RetainedNodes) if dialect.has(Feature::RetainedStaticsAndTypes) => {
            List(TYPES | kinds(&[LocalVariable, Label, ImportedEntity, GlobalVariableExpression]))
        }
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
    let own = |md: Md| match module.metadata.node_kind(md) {
        Some(NodeKind::Di(kind)) => 1 << kind as u32,
        _ => OTHER,
    };
    let bits = |md: Md| match module.metadata.node_kind(md) {
        Some(NodeKind::Tuple) => {
            module.metadata.operands(md).iter().fold(TUPLE, |bits, item| bits | item.map_or(NULL, own))
        }
        _ => own(md),
    };
    let kinds: Vec<Kinds> = module.metadata.iter().map(bits).collect();
    let is_code_scope = |(md, &bits): (Md, &Kinds)| {
        bits & !LOCAL_SCOPES == 0 && module.fields_of(md, Subprogram).is_none_or(is_definition)
    };
    let is_code_scope = module.metadata.iter().zip(&kinds).map(is_code_scope).collect();
    let checker = Checker { module, kinds, is_code_scope, listed };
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
    /// Whether each is a block, or a subprogram that is a definition.
    is_code_scope: Vec<bool>,
    listed: &'m SecondaryMap<Md, bool>,
}

impl Checker<'_> {
    #[inline]
    fn fault(&self, md: Md) -> Option<String> {
        let NodeKind::Di(kind) = self.module.metadata.node_kind(md)? else { return None };
        if kind == Location && self.is_plainly_sound_location(md) { None } else { self.fault_of(md, kind) }
    }

    /// Most nodes are locations, and this settles those of a compiler without a look at the table of fields.
    #[inline]
    fn is_plainly_sound_location(&self, md: Md) -> bool {
        let &[Some(scope), inlined_at] = self.module.metadata.operands(md) else { return false };
        self.is_code_scope[scope.index()] && inlined_at.is_none_or(|it| self.fits(it, Target::One(kinds(&[Location]))))
    }

    fn fault_of(&self, md: Md, kind: DiKind) -> Option<String> {
        let node = self.module.fields_of(md, kind)?;
        for (&field, operand) in node.schema.operand_order.iter().zip(node.operands) {
            if operand.is_some_and(|operand| {
                target(kind, field, self.module.dialect).is_some_and(|target| !self.fits(operand, target))
            }) {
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
        let is_in_declaration = || {
            let scope = node.operand(DiField::Scope).and_then(|scope| self.module.fields_of(scope, Subprogram));
            scope.is_some_and(|scope| !is_definition(scope))
        };
        let text = |field| Some(&self.module[self.module.metadata.as_string(node.operand(field)?)?]);
        Some(match kind {
            _ if !has_fitting_tag(kind, node) => "a node has a tag that its kind cannot have",
            File if !is_checksum(node.int(DiField::ChecksumKind), text(DiField::Checksum).unwrap_or_default()) => {
                "a file's checksum is not one of its kind"
            }
            CompileUnit if self.is_nameless_file(node.operand(DiField::File)) => "a compile unit's file has no name",
            GlobalVariableExpression
                if !fragment_fits(self.module, node.operand(DiField::Var), node.operand(DiField::Expr)) =>
            {
                FRAGMENT_FAULT
            }
            Location | LexicalBlock | LexicalBlockFile if is_in_declaration() => {
                "a scope of code is only a declaration"
            }
            LexicalBlock if node.int(DiField::Line) == 0 && node.int(DiField::Column) != 0 => {
                "a block has a column but no line"
            }
            Expression if !expression::is_valid(node.ints) => "a `!DIExpression` is not well formed",
            CompileUnit if !self.listed[md] => "a compile unit is not listed in `!llvm.dbg.cu`",
            CompileUnit if self.module.has(Feature::RetainedStaticsAndTypes) && self.lists_locals(node) => {
                "a compile unit lists what is inside a function, which now belongs in its `retainedNodes`"
            }
            Subprogram if self.module.has(Feature::SubprogramsNeedTypes) && !has(DiField::Type) => {
                "a subprogram has no type"
            }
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

    fn lists_locals(&self, unit: Fields) -> bool {
        let field = |md: Md, key| match self.module.metadata.node_kind(md)? {
            NodeKind::Di(kind) => self.module.fields_of(md, kind)?.operand(key),
            NodeKind::Tuple | NodeKind::ArgList => None,
        };
        let lists =
            [DiField::Globals, DiField::Imports, DiField::Enums].into_iter().filter_map(|key| unit.operand(key));
        let items = lists.flat_map(|list| self.module.metadata.operands(list)).flatten();
        let mut scopes = items.filter_map(|&item| field(field(item, DiField::Var).unwrap_or(item), DiField::Scope));
        scopes.any(|scope| self.fits(scope, Target::One(LOCAL_SCOPES)))
    }

    fn is_nameless_file(&self, file: Option<Md>) -> bool {
        file.and_then(|file| self.module.fields_of(file, File)?.operand(DiField::Filename)).is_none()
    }
}

fn is_definition(subprogram: Fields) -> bool {
    subprogram.int(DiField::SpFlags) & DEFINITION != 0
}

fn has_fitting_tag(kind: DiKind, node: Fields) -> bool {
    let tags: &[&str] = match kind {
        BasicType => &["base_type", "unspecified_type", "string_type"],
        StringType => &["string_type"],
        DerivedType => &DERIVED_TAGS,
        CompositeType => &COMPOSITE_TAGS,
        ImportedEntity => &["imported_declaration", "imported_module"],
        TemplateValueParameter => {
            &["template_value_parameter", "GNU_template_template_param", "GNU_template_parameter_pack"]
        }
        _ => return true,
    };
    TAG.suffix(node.int(DiField::Tag)).is_some_and(|tag| tags.contains(&tag))
}

fn is_checksum(kind: u64, digits: &[u8]) -> bool {
    // None, MD5, SHA-1 and SHA-256.
    [0, 32, 40, 64].get(kind as usize) == Some(&digits.len()) && digits.iter().all(u8::is_ascii_hexdigit)
}

pub(super) const FRAGMENT_FAULT: &str = "a fragment must be a proper part of its variable";

/// Whether the fragment that `expression` describes, if any, is within `variable` and smaller.
#[inline]
pub(super) fn fragment_fits(module: &ir::Module, variable: Option<Md>, expression: Option<Md>) -> bool {
    let elements = expression.and_then(|md| module.metadata.as_expression(md)).unwrap_or_default();
    let Some(&[expression::FRAGMENT, offset, bits]) = expression::operations(elements).last() else { return true };
    let fields = |md: Md| match module.metadata.as_node(md)?.kind {
        NodeKind::Di(kind) => Some((kind, module.fields_of(md, kind)?)),
        _ => None,
    };
    // A typedef or a qualifier has no size of its own.
    let first = variable.and_then(fields).and_then(|(_, variable)| fields(variable.operand(DiField::Type)?));
    let base = |&(kind, ty): &(DiKind, Fields)| fields(ty.operand(DiField::BaseType).filter(|_| kind == DerivedType)?);
    let size =
        |(_, ty): (DiKind, Fields)| module.as_int(module.metadata.as_value(ty.operand(DiField::Size)?)?)?.to_u64();
    let mut sizes = std::iter::successors(first, base).take(limits::NESTING as usize).filter_map(size);
    sizes.find(|&size| size != 0).is_none_or(|size| bits != size && offset.saturating_add(bits) <= size)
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
