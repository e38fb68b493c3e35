//! The one shape of module that the solver refuses.
//!
//! Each field of each struct value has a state. A chain of `insertvalue`s that fills a struct so
//! has as many states as the square of its length, and each is a step of the trace, a part of the
//! lattice table and a member of a folded constant.

use crate::ir::{Diagnostic, Module, Op, Type, Value};

/// A struct with at most this many fields costs a bounded multiple of its instruction.
const NARROW_FIELDS: usize = 256;

/// The most fields in all values of wider structs together.
const MAX_WIDE_FIELDS: usize = 2_000_000;

/// A value counts once, and again for each phi, call or `ret` that hands it on.
pub(crate) fn check_struct_fields(module: &Module) -> Result<(), Diagnostic> {
    let wide_fields = |ty: Type| {
        module.types.fields(ty).map(<[Type]>::len).filter(|&len| len > NARROW_FIELDS).unwrap_or(0)
    };
    // A wide type is rare, and a value of it rarer. A constant is followed only into one of these.
    let is_wide = |ty| wide_fields(ty) > 0;
    let has_wide_values = module.types.iter().any(is_wide)
        && (module.insts.values().any(|inst| is_wide(inst.ty))
            || module.args.values().any(|arg| is_wide(arg.ty))
            || module.definitions().any(|function| is_wide(module.return_type(function))));
    if !has_wide_values {
        return Ok(());
    }
    let mut total = 0;
    for local in module.definitions().flat_map(|function| module.locals(function)) {
        let handed_on: &[Value] = match local.as_inst() {
            Some(inst) if matches!(module[inst].op, Op::Phi(_) | Op::Ret) => module.operands(inst),
            Some(inst) => module.call_args(inst),
            None => &[],
        };
        for &value in handed_on.iter().chain([&local]) {
            total += wide_fields(module.type_of(value));
            if total > MAX_WIDE_FIELDS {
                let message = format!(
                    "unsupported: the values of structs with more than {NARROW_FIELDS} fields have \
                     more than {MAX_WIDE_FIELDS} fields in all, and the solver follows each"
                );
                let help = "`llvm-extract` can take out the functions that you ask about";
                return Err(Diagnostic::error(module.span_of(local), message).with_help(help));
            }
        }
    }
    Ok(())
}
