//! Makes up what filtered output uses but leaves out, from what its uses show. Each kind gets one warning, and a
//! [`Gap`] for the results that the true part could change.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::Missing;
use super::{Lexer, Parsed, Parser};
use crate::ir::{
    Attachment, Comdat, Diagnostic, Function, Global, GlobalKind, Inst, Md, MdKind, Node, Op, Span, Type, TypeData,
    Use, Value, Variable,
};
use crate::sort::SharedSort;
use crate::text::{Affects, Gap};

/// A made-up struct gets no more fields than this.
const MAX_FIELDS: u64 = 1 << 12;

/// Attachments whose node is always `!{}`, so nothing is lost with it.
const MARKERS: [MdKind; 4] =
    [MdKind::NONNULL, MdKind::fixed("noundef"), MdKind::fixed("invariant.load"), MdKind::fixed("unpredictable")];

/// Attachments that the solver reads.
const FACTS: [MdKind; 2] = [MdKind::RANGE, MdKind::fixed("absolute_symbol")];

#[derive(Default)]
pub(super) struct Inferred<'s> {
    /// The first mention of each struct that was used before any definition.
    early_types: FxHashMap<Type, Span>,
    /// The spelling of every type that the input defines. It is searched for when first needed.
    defined_types: Option<FxHashSet<&'s [u8]>>,
}

impl<'s> Parser<'s> {
    pub(super) fn note_early_type(&mut self, ty: Type, span: Span) {
        if let Some(inferred) = &mut self.inferred {
            inferred.early_types.insert(ty, span);
        }
    }

    /// Gives a missing struct that needs a size one byte. Returns whether it did.
    pub(super) fn infer_body(&mut self, ty: Type) -> bool {
        let missing = self.is_missing(ty) && self.module.types.member_count(ty) == Some(0);
        if missing {
            self.set_fields(ty, vec![Type::I8], false);
        }
        missing
    }

    /// A string that is too long for its type by one byte for each no-break space had plain spaces there.
    pub(super) fn infer_spaces(&mut self, ty: Type, bytes: &mut Cow<[u8]>, span: Span) {
        const MESSAGE: &str = "read the no-break spaces in a string as plain spaces, to fit its type";
        let len = self.module.types.member_count(ty);
        if self.inferred.is_some()
            && len != Some(bytes.len() as u64)
            && let Ok(plain) = str::from_utf8(bytes).map(|text| text.replace('\u{a0}', " "))
            && len == Some(plain.len() as u64)
        {
            *bytes = plain.into_bytes().into();
            if self.warnings.iter().all(|warning| warning.message != MESSAGE) {
                self.warnings.push(Diagnostic::warning(span, MESSAGE));
            }
        }
    }

    /// A constant of a missing struct shows all its fields.
    pub(super) fn infer_fields(&mut self, ty: Type, members: &[Value], packed: bool) {
        if self.is_missing(ty) {
            let fields = members.iter().map(|&member| self.module.type_of(member)).collect();
            self.set_fields(ty, fields, packed);
        }
    }

    /// Makes room in a missing struct for the indices of a `getelementptr` that go into `source`.
    pub(super) fn infer_indexed(&mut self, mut source: Type, mut indices: &[Value]) {
        while let [index, rest @ ..] = indices {
            let field = if self.module.types.is_struct(source) { self.module.field_number(*index) } else { Some(0) };
            let Some(field) = field else { return };
            if field < MAX_FIELDS && self.is_missing(source) && self.module.types.member_count(source).is_some() {
                // Arrays take any index, so they stand in for whatever lies deeper.
                let depth =
                    std::iter::successors(self.module.types.member(source, field), |&ty| self.array_element(ty));
                if depth.count() <= rest.len() {
                    let nested = rest.iter().fold(Type::I8, |element, _| self.module.types.array(element, 1));
                    self.set_field(source, field, nested);
                }
                return;
            }
            let Some(member) = self.module.types.member(source, field) else { return };
            (source, indices) = (member, rest);
        }
    }

    /// `insertvalue` shows one field of a missing struct. `extractvalue` needs one that is known.
    pub(super) fn infer_member(&mut self, operands: &[Value], path: &[u32], span: Span) -> Parsed<()> {
        let ty = self.module.type_of(operands[0]);
        if !self.is_missing(ty) {
            return Ok(());
        }
        if let (&[_, member], &[field]) = (operands, path)
            && u64::from(field) < MAX_FIELDS
        {
            self.set_field(ty, field.into(), self.module.type_of(member));
        }
        if self.module.types.member_at(ty, path).is_err() {
            let message = format!("the type `{}` is not defined, so this member's type is unknown", self.type_name(ty));
            return Err(Diagnostic::error(span, message).with_help("paste the type's definition too").into());
        }
        Ok(())
    }

    pub(super) fn make_up(
        &mut self,
        groups: &[Span],
        types: &[Missing<Type>],
        comdats: &[Missing<Comdat>],
        nodes: &[Missing<Md>],
    ) {
        let numbering = Affects::NUMBERING | Affects::BITCODE;
        self.announce(groups.to_vec(), "attribute group", "left out", Affects::empty());
        self.announce(spans(comdats), "comdat", "taken to be `any`", Affects::BITCODE);
        self.announce(spans(types), "type", "given the fields that are used, and a guessed size", Affects::all());
        self.announce(spans(nodes), "metadata node", "left out", numbering);
        if !nodes.is_empty() {
            self.drop_nodes(nodes);
        }
    }

    pub(super) fn make_up_globals(&mut self, mut globals: Vec<Missing<Global>>) {
        self.announce(spans(&globals), "global", "declared as external, with the type that is used", Affects::all());
        globals.shared_sort_by_key(|missing| missing.span);
        globals.into_iter().for_each(|missing| self.declare_from_uses(missing));
    }

    /// The call's function type, if this use is a callee.
    fn called_type(&self, slot: Use) -> Option<Type> {
        let inst = self.module.user(slot).as_inst()?;
        let is_callee = self.module.operand_number(slot) + 1 == self.module.operands(inst).len();
        self.module[inst].op.call().filter(|_| is_callee).map(|call| call.ty)
    }

    fn announce(&mut self, mut spans: Vec<Span>, kind: &str, remedy: &str, affects: Affects) {
        spans.shared_sort();
        let Some(&first) = spans.first() else { return };
        let others = spans.iter().map(|span| &self.source[span.range()]).collect::<FxHashSet<_>>().len() - 1;
        let subject = match others {
            0 => format!("the {kind} `{}` is", self.quote(first)),
            _ => format!("the {kind} `{}` and {others} more are", self.quote(first)),
        };
        self.warnings.push(Diagnostic::warning(first, format!("{subject} not defined: {remedy}")));
        if !affects.is_empty() {
            self.gaps.push(Gap { span: first, what: format!("{subject} missing"), affects });
        }
    }

    fn declare_from_uses(&mut self, Missing { item: global, span, .. }: Missing<Global>) {
        let module = &self.module;
        let accessed = |user: Value| {
            let inst = user.as_inst()?;
            match module[inst].op {
                Op::Load(_) => Some(module[inst].ty),
                Op::Store(_) if module.operands(inst)[1] == global.into() => {
                    Some(module.type_of(module.operands(inst)[0]))
                }
                Op::Gep { source } if module.operands(inst)[0] == global.into() => Some(source),
                _ => None,
            }
        };
        let pointee = match module[module[global].ty] {
            TypeData::Ptr { pointee, .. } => pointee,
            _ => None,
        };
        let is_personality =
            module.users(global).any(|user| user.as_global().is_some_and(|user| module[user].as_function().is_some()));
        let shown = pointee
            .or_else(|| module.uses(global).filter_map(|slot| self.called_type(slot)).last())
            .or_else(|| module.users(global).filter_map(accessed).last());
        let ty = shown.unwrap_or_else(|| {
            if is_personality { self.module.types.function(Type::I32, &[], true) } else { Type::I8 }
        });
        let kind = match self.module.types.signature(ty) {
            Some(_) => GlobalKind::Function(Function::default()),
            None => GlobalKind::Variable(Variable::default()),
        };
        if self.module[global].ty == Type::VOID {
            self.module[global].ty = self.module.pointer_to(ty, 0);
        }
        self.module.define_global(global, ty, kind);
        self.module[global].span = span;
        // Variables are usually defined before their uses, and declarations after them.
        self.settle_global(global, self.module[global].as_function().is_some());
    }

    /// Takes out what refers to missing nodes. Where that cannot be done, the node is `!{}`.
    fn drop_nodes(&mut self, nodes: &[Missing<Md>]) {
        let missing: FxHashSet<Md> = nodes.iter().map(|missing| missing.item).collect();
        missing.iter().for_each(|&md| self.module.metadata.define(md, Node::tuple(&[])));
        self.module.named_metadata.iter_mut().for_each(|named| named.nodes.retain(|md| !missing.contains(md)));
        let mut lost: Vec<(MdKind, Span)> = Vec::new();
        for global in self.module.globals.values_mut() {
            let gone = global.attachments.extract_if(.., |attachment| missing.contains(&attachment.node));
            lost.extend(gone.map(|attachment| (attachment.kind, global.span)));
        }
        for inst in self.module.insts.keys() {
            self.drop_debug_info(inst, &missing);
            let is_lost =
                |attachment: &&Attachment| missing.contains(&attachment.node) && !MARKERS.contains(&attachment.kind);
            let kinds: Vec<MdKind> =
                self.module.attachments(inst).iter().filter(is_lost).map(|lost| lost.kind).collect();
            for kind in kinds {
                self.module.set_attachment(inst, kind, None);
                lost.push((kind, self.module[inst].span));
            }
        }
        if let Some(&(kind, span)) = lost.iter().find(|(kind, _)| FACTS.contains(kind)) {
            let kind = String::from_utf8_lossy(&self.module[self.module.md_kinds.name(kind)]);
            self.gaps.push(Gap {
                span,
                what: format!("the node of this `!{kind}` is missing"),
                affects: Affects::LATTICE,
            });
        }
    }

    fn drop_debug_info(&mut self, inst: Inst, missing: &FxHashSet<Md>) {
        let module = &mut self.module;
        module[inst].debug_loc.take_if(|md| missing.contains(md));
        let is_whole = |&record: &_| {
            let data: &crate::ir::RecordData = &module[record];
            !data.args().iter().chain([&data.debug_loc]).any(|md| missing.contains(md))
        };
        for record in module.records(inst).filter(|record| !is_whole(record)).collect::<Vec<_>>() {
            module.remove_record(inst, record);
        }
        let callee = module.callee(inst).and_then(Value::as_global);
        if callee.is_some_and(|callee| module.global_name(callee).starts_with(b"llvm.dbg."))
            && matches!(module[inst].op, Op::Call(_))
            && module[inst].ty == Type::VOID
            && module.call_args(inst).iter().any(|arg| arg.as_metadata().is_some_and(|md| missing.contains(&md)))
        {
            module.erase_inst(inst);
        }
    }

    /// Whether this is a struct that the input never defines, and may be made up.
    fn is_missing(&mut self, ty: Type) -> bool {
        let (source, types) = (self.source, &self.module.types);
        let Some(inferred) = &mut self.inferred else { return false };
        let is_undefined = matches!(types[ty], TypeData::Named { .. }) && types.span(ty).is_none();
        is_undefined
            && inferred.early_types.get(&ty).is_some_and(|mention| {
                !inferred.defined_types.get_or_insert_with(|| defined_types(source)).contains(&source[mention.range()])
            })
    }

    fn array_element(&self, ty: Type) -> Option<Type> {
        self.module.types.member(ty, 0).filter(|_| matches!(self.module[ty], TypeData::Array { .. }))
    }

    fn set_field(&mut self, ty: Type, field: u64, field_type: Type) {
        let mut fields = self.module.types.fields(ty).unwrap_or_default().to_vec();
        fields.resize(fields.len().max(field as usize + 1), Type::I8);
        fields[field as usize] = field_type;
        self.set_fields(ty, fields, self.module.types.is_packed(ty));
    }

    fn set_fields(&mut self, ty: Type, fields: Vec<Type>, packed: bool) {
        if let TypeData::Named { name, .. } = self.module[ty] {
            self.module.types.define_named(ty, name, Some(fields.into()), packed, Span::NONE);
            self.module.layout.forget_size(ty);
        }
    }
}

fn spans<T>(missing: &[Missing<T>]) -> Vec<Span> {
    missing.iter().map(|missing| missing.span).collect()
}

fn defined_types(source: &[u8]) -> FxHashSet<&[u8]> {
    let mut defined = FxHashSet::default();
    let mut before: [&[u8]; 2] = [b""; 2];
    for (_, span) in Lexer::new(source) {
        let text = &source[span.range()];
        if text == b"type" && before[1] == b"=" {
            defined.insert(before[0]);
        }
        before = [before[1], text];
    }
    defined
}
