//! What the solver takes on trust: the signatures of intrinsics, and ranges in attributes and metadata.

use super::Verifier;
use crate::ir::attributes::{Attr, AttrKind, AttrSlot};
use crate::ir::intrinsics::Intrinsic;
use crate::ir::*;

impl Verifier<'_> {
    /// The uses of `function`, if it is an intrinsic.
    pub(super) fn intrinsic(&mut self, function: Global) {
        let (module, data) = (self.module, &self.module[function]);
        let name = module.global_name(function);
        if !name.starts_with(b"llvm.") || !module.dialect.is_current() {
            return;
        }
        if !data.is_declaration() {
            return self.error(data.span, "an intrinsic cannot have a body: names that start with `llvm.` are LLVM's");
        }
        // A target's old intrinsics are not upgraded, and the solver knows none of them.
        let Some(intrinsic) = Intrinsic::find(name, module.dialect).filter(|_| !Intrinsic::is_target_name(name)) else {
            return;
        };
        let fits = intrinsic.overloads(module, data.value_type).is_some();
        let attrs = module.function(function).attrs;
        let is_immediate =
            |&index: &usize| module.attributes.has(module.attributes.param(attrs, index), AttrKind::ImmArg);
        let immediates: Vec<usize> = (0..module.function(function).args.len()).filter(is_immediate).collect();
        let calls = module.users(function).filter_map(Value::as_inst);
        for call in calls.filter(|&call| module.callee(call) == Some(function.into())) {
            let (span, args) = (module[call].span, module.call_args(call));
            if !fits || module.called_function(call).is_none() {
                let message =
                    format!("these types do not fit the intrinsic `llvm.{}` of {}", intrinsic.name(), module.dialect);
                return self.error(span, message);
            }
            if let Some(index) = immediates.iter().find(|&&index| !args[index].is_constant()) {
                self.error(span, format!("argument {} of `llvm.{}` must be a constant", index + 1, intrinsic.name()));
            }
        }
    }

    #[inline]
    pub(super) fn facts(&mut self, inst: Inst) {
        let (module, data) = (self.module, &self.module[inst]);
        if let Some(call) = data.op.call().filter(|call| !call.attrs.is_empty())
            && self.fitting[call.attrs.index()] != Some(call.ty)
        {
            let (args, errors) = (module.call_args(inst).iter().map(|&arg| module.type_of(arg)), self.errors.len());
            self.value_attrs(call.attrs, data.ty, args, data.span);
            self.fitting[call.attrs.index()] = (self.errors.len() == errors).then_some(call.ty);
        }
        if self.has_ranges
            && let Some(node) = module.attachment(inst, MdKind::RANGE)
            && !is_range_list(module, node, module.types.scalar(data.ty))
        {
            self.error(data.span, "`!range` needs pairs of different integers of the result's type");
        }
    }

    /// The attributes that speak of a value must suit its type.
    pub(super) fn value_attrs(
        &mut self,
        list: AttrList,
        ret: Type,
        mut params: impl Iterator<Item = Type>,
        span: Span,
    ) {
        let (module, mut next_param) = (self.module, 0);
        for (slot, set) in module.attributes.slots(list) {
            let ty = match slot {
                AttrSlot::Function => continue,
                AttrSlot::Return => ret,
                AttrSlot::Param(index) => {
                    let Some(ty) = params.nth(index - std::mem::replace(&mut next_param, index + 1)) else { return };
                    ty
                }
            };
            let scalar = module.types.scalar(ty);
            let misfit = module.attributes[set].iter().find(|attr| match attr {
                Attr::Range(lower, _) => module.types.int_width(scalar) != Some(lower.width()),
                Attr::Flag(AttrKind::NonNull) => !module.types.is_ptr(scalar),
                Attr::Flag(AttrKind::Returned) => module.types.primitive_bits(ty) != module.types.primitive_bits(ret),
                _ => false,
            });
            if let Some(kind) = misfit.and_then(Attr::kind) {
                self.error(span, format!("the attribute `{}` does not suit the type that it is on", kind.name()));
            }
        }
    }
}

fn is_range_list(module: &Module, node: Md, ty: Type) -> bool {
    let bound = |md: Option<Md>| {
        let value = module.metadata.as_value(md?)?;
        module.as_int(value).filter(|_| module.type_of(value) == ty)
    };
    let is_range = |pair: &[Option<Md>]| matches!(*pair, [low, high] if bound(low).zip(bound(high)).is_some_and(|(low, high)| low != high));
    let operands = module.metadata.operands(node);
    !operands.is_empty() && operands.chunks(2).all(is_range)
}
