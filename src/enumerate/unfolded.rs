//! What LLVM 3.9's parser would rewrite and ours leaves as written. Text that LLVM has printed has none of it.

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
    let scalar_tag = insts().find(|&inst| module.attachment(inst, MdKind::TBAA).is_some_and(is_scalar_tag));
    [(foldable, "fold a constant expression here"), (scalar_tag.map(Value::from), "upgrade this scalar `!tbaa` tag")]
        .into_iter()
        .filter_map(|(place, what)| {
            let message = format!("the IDs may differ from LLVM: LLVM 3.9 would {what}, and irscope does not");
            let warning = Diagnostic::warning(module.span_of(place?), message);
            Some(warning.with_help("pass the text through LLVM 3.9's `opt -S` first"))
        })
        .collect()
}

fn reaches_foldable(module: &Module, user: Value, seen: &mut ValueMap<bool>) -> bool {
    let mut pending = smallvec::SmallVec::<[Value; 8]>::from_slice(&[user]);
    while let Some(value) = pending.pop() {
        if matches!(module.constant(value), Some(Constant::Expr(expr)) if is_foldable(module, value, expr)) {
            return true;
        }
        let parts = module.operands(value).iter().filter(|part| part.as_const().is_some());
        pending.extend(parts.copied().filter(|&part| !std::mem::replace(&mut seen[part], true)));
    }
    false
}

/// The common folds; a fold that is not listed goes unreported.
fn is_foldable(module: &Module, value: Value, expr: &Expr) -> bool {
    let operands = module.operands(value);
    let is_plain = |&operand: &Value| module.constant(operand).is_some_and(Constant::is_plain);
    let is_spelled_out = |operand: &Value| is_plain(operand) || module.constant(*operand) == Some(&Constant::Aggregate);
    let is_bitcast =
        |operand| matches!(module.constant(operand), Some(Constant::Expr(Expr { op: Op::Cast(CastOp::BitCast), .. })));
    match (expr.op, operands) {
        (Op::Cast(CastOp::AddrSpaceCast), _) => false,
        (Op::Cast(CastOp::IntToPtr), &[address]) => module.is_null(address),
        (Op::Cast(CastOp::BitCast), &[from]) => {
            module.type_of(from) == module.type_of(value)
                || module.constant(from) == Some(&Constant::Null)
                || is_bitcast(from)
        }
        (Op::Gep { .. }, [_, indices @ ..]) => indices.len() < 2 && indices.iter().all(|&index| module.is_null(index)),
        (Op::Select, [condition, ..]) => is_plain(condition),
        (Op::ShuffleVector { .. } | Op::ExtractValue(_) | Op::InsertValue(_), _) => operands.iter().all(is_spelled_out),
        _ => operands.iter().all(is_plain),
    }
}
