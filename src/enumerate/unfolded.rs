//! What LLVM 3.9's parser would rewrite and ours leaves as written. Text that LLVM has printed has
//! none of it.

use crate::ir::{CastOp, Constant, Diagnostic, Dialect, Expr, MdKind, Module, Op, Value, ValueMap};

/// A warning at the first case of each kind.
pub(crate) fn unmodelled(module: &Module) -> Vec<Diagnostic> {
    if module.dialect != Dialect::Llvm39 {
        return Vec::new();
    }
    let insts = || module.definitions().flat_map(|function| module.function_insts(function));
    let mut users = module.all_globals().map(Value::from).chain(insts().map(Value::from));
    let mut seen = ValueMap::default();
    let foldable = users.find(|&user| reaches_foldable(module, user, &mut seen));
    let is_scalar_tag = |tag| match module.metadata.operands(tag) {
        [Some(first), _, _, ..] => module.metadata.as_node(*first).is_none(),
        _ => true,
    };
    let scalar_tag =
        insts().find(|&inst| module.attachment(inst, MdKind::TBAA).is_some_and(is_scalar_tag));
    let warning = |place: Value, what: &str| {
        let message =
            format!("the IDs may differ from LLVM: LLVM 3.9 would {what}, and irscope does not");
        Diagnostic::warning(module.span_of(place), message)
            .with_help("pass the text through LLVM 3.9's `opt -S` first")
    };
    let mut warnings = Vec::new();
    if let Some(user) = foldable {
        warnings.push(warning(user, "fold a constant expression here"));
    }
    if let Some(inst) = scalar_tag {
        warnings.push(warning(inst.into(), "upgrade this scalar `!tbaa` tag"));
    }
    warnings
}

fn reaches_foldable(module: &Module, user: Value, seen: &mut ValueMap<bool>) -> bool {
    let mut pending = smallvec::SmallVec::<[Value; 8]>::from_slice(&[user]);
    while let Some(value) = pending.pop() {
        if let Some(Constant::Expr(expr)) = module.constant(value)
            && is_foldable(module, value, expr)
        {
            return true;
        }
        for &part in module.operands(value) {
            if part.as_const().is_some() && !seen[part] {
                seen[part] = true;
                pending.push(part);
            }
        }
    }
    false
}

/// The common folds; a fold that is not listed goes unreported.
fn is_foldable(module: &Module, value: Value, expr: &Expr) -> bool {
    let operands = module.operands(value);
    let is_plain = |&operand: &Value| module.constant(operand).is_some_and(Constant::is_plain);
    let is_spelled_out = |operand: &Value| {
        is_plain(operand) || module.constant(*operand) == Some(&Constant::Aggregate)
    };
    let is_bitcast = |operand| {
        matches!(
            module.constant(operand),
            Some(Constant::Expr(Expr { op: Op::Cast(CastOp::BitCast), .. }))
        )
    };
    match (expr.op, operands) {
        (Op::Cast(CastOp::AddrSpaceCast), _) => false,
        (Op::Cast(CastOp::IntToPtr), &[address]) => module.is_null(address),
        (Op::Cast(CastOp::BitCast), &[from]) => {
            module.type_of(from) == module.type_of(value)
                || module.constant(from) == Some(&Constant::Null)
                || is_bitcast(from)
        }
        (Op::Gep { .. }, [_, indices @ ..]) => {
            indices.len() < 2 && indices.iter().all(|&index| module.is_null(index))
        }
        (Op::Select, [condition, ..]) => is_plain(condition),
        (Op::ShuffleVector { .. } | Op::ExtractValue(_) | Op::InsertValue(_), _) => {
            operands.iter().all(is_spelled_out)
        }
        _ => operands.iter().all(is_plain),
    }
}
