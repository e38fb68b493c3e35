//! `!tbaa` tags. If one is malformed, LLVM's reader drops them all, where its parser leaves that to the verifier.
//!
//! A tag is a base type, an access type and an offset. From the base, the field at the offset must lead step by step
//! to the access type. In the newer format a type starts with its parent and size, and each field has a size too.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Diagnostic, Md, MdKind, Module, Op, Span, limits};
use crate::num::Int;

/// The tag for which all were dropped.
pub struct Malformed {
    pub span: Span,
    /// LLVM does not look for null in the place of a name or an offset, and crashes.
    pub has_null: bool,
}

/// Dropping the tags of instructions leaves those of `errno` for the verifier.
pub fn malformed_errno_tag(module: &Module) -> Option<Diagnostic> {
    let (named, mut tags) = (module.find_named_metadata(b"llvm.errno.tbaa")?, Tags::new(module));
    let is_malformed = named.nodes.iter().any(|&tag| tags.check(tag).is_none());
    is_malformed.then(|| Diagnostic::error(named.span, "`!llvm.errno.tbaa` must list well-formed `!tbaa` tags"))
}

pub fn drop_if_malformed(module: &mut Module) -> Option<Malformed> {
    if module.all_attachments().iter().all(|attachment| attachment.kind != MdKind::TBAA) {
        return None;
    }
    let mut tags = Tags::new(module);
    let malformed = module.insts.iter().find(|&(inst, data)| {
        let Some(tag) = module.attachment(inst, MdKind::TBAA).filter(|_| data.block.is_some()) else { return false };
        let is_access = matches!(data.op, Op::Load(_) | Op::Store(_) | Op::Call(_) | Op::VaArg)
            || matches!(data.op, Op::AtomicRmw { .. } | Op::CmpXchg { .. });
        !is_access || tags.sound.insert(tag) && tags.check(tag).is_none()
    });
    let malformed = Malformed { span: malformed?.1.span, has_null: tags.has_null.get() };
    for inst in module.insts.keys() {
        if module.attachment(inst, MdKind::TBAA).is_some() {
            module.set_attachment(inst, MdKind::TBAA, None);
        }
    }
    Some(malformed)
}

struct Tags<'m> {
    module: &'m Module,
    sound: FxHashSet<Md>,
    has_null: Cell<bool>,
    /// The offset and type of each field of a struct, in the old format or the new.
    layouts: FxHashMap<(Md, bool), Vec<(&'m Int, Md)>>,
}

fn holds(condition: bool) -> Option<()> {
    condition.then_some(())
}

impl<'m> Tags<'m> {
    fn new(module: &'m Module) -> Self {
        Tags { module, sound: FxHashSet::default(), has_null: Cell::new(false), layouts: FxHashMap::default() }
    }

    fn int(&self, md: Option<Md>) -> Option<&'m Int> {
        self.module.as_int(self.module.metadata.as_value(md?)?)
    }

    fn node(&self, md: Option<Md>) -> Option<Md> {
        md.filter(|&md| self.module.metadata.node_kind(md).is_some())
    }

    fn operands(&self, md: Md) -> &'m [Option<Md>] {
        self.module.metadata.operands(md)
    }

    fn is_name(&self, md: Option<Md>) -> bool {
        self.has_null.set(self.has_null.get() || md.is_none());
        md.is_some_and(|md| self.module.metadata.as_string(md).is_some())
    }

    /// A name and a parent, and so on up to a root.
    fn is_scalar(&self, mut ty: Md) -> bool {
        for _ in 0..limits::NESTING {
            let (name, parent) = match *self.operands(ty) {
                [name, _, None] if self.is_name(name) => {
                    self.has_null.set(true);
                    return false;
                }
                [name, parent] => (name, parent),
                [name, parent, offset] if self.int(offset).is_some_and(Int::is_zero) => (name, parent),
                _ => return false,
            };
            match self.node(self.is_name(name).then_some(parent).flatten()) {
                Some(root) if self.operands(root).len() < 2 => return true,
                Some(parent) => ty = parent,
                None => return false,
            }
        }
        false
    }

    fn fields(&self, ty: Md, is_new: bool) -> Option<Vec<(&'m Int, Md)>> {
        let (head, fields) = self.operands(ty).split_at_checked(if is_new { 3 } else { 1 })?;
        holds(if is_new { self.int(head[1]).is_some() } else { self.is_name(head[0]) })?;
        let field = |field: &[Option<Md>]| match *field {
            [ty, offset] if !is_new => self.int(offset).zip(self.node(ty)),
            [ty, offset, size] => self.int(size).and(self.int(offset)).zip(self.node(ty)),
            _ => None,
        };
        let fields: Vec<_> = fields.chunks(if is_new { 3 } else { 2 }).map(field).collect::<Option<_>>()?;
        holds(fields.is_sorted_by(|a, b| a.0.width() == b.0.width() && a.0.ule(b.0))).and(Some(fields))
    }

    fn check(&mut self, tag: Md) -> Option<()> {
        let &[base, access, offset, ref rest @ ..] = self.operands(tag) else { return None };
        let (mut ty, access, mut offset) = (self.node(base)?, self.node(access)?, self.int(offset)?.clone());
        let is_new = matches!(*self.operands(access), [parent, _, _, ..] if self.node(parent).is_some());
        holds(if is_new { self.int(*rest.first()?).is_some() } else { self.is_scalar(access) })?;
        match rest[usize::from(is_new)..] {
            [] => {}
            [is_constant] => holds(self.int(is_constant)?.to_u64()? <= 1)?,
            _ => return None,
        }
        let (mut path, mut has_access) = (FxHashSet::default(), false);
        while self.operands(ty).len() >= 2 {
            holds(path.insert(ty))?;
            has_access |= ty == access;
            let is_scalar = self.is_scalar(ty);
            holds(offset.is_zero() || !is_scalar && ty != access)?;
            let inner = if let [_, parent] = *self.operands(ty) {
                holds(is_scalar).and(parent)
            } else {
                if !self.layouts.contains_key(&(ty, is_new)) {
                    self.layouts.insert((ty, is_new), self.fields(ty, is_new)?);
                }
                let fields = &self.layouts[&(ty, is_new)];
                holds(fields.first().is_none_or(|first| first.0.width() == offset.width()))?;
                let field = fields[..fields.partition_point(|field| field.0.ule(&offset))].last();
                offset = field.map_or(offset.clone(), |field| offset.sub(field.0));
                field.map(|field| field.1)
            };
            match inner.filter(|_| !(is_new && has_access)) {
                Some(inner) => ty = inner,
                None if self.operands(ty).len() == 2 => return holds(is_scalar && has_access),
                None => break,
            }
        }
        holds(has_access)
    }
}
