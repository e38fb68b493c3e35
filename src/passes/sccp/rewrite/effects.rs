//! Whether an instruction may go once its result is not needed.

use crate::ir::attributes::{AttrKind, packed::Memory};
use crate::ir::{AtomicOrdering, AttrSet, CastOp, Constant, Flags, Inst, Module, Op, Value};
use crate::passes::sccp::callees::Intrinsic;

/// The `alloc` bit of `allockind`.
const ALLOCATES: u64 = 1;

/// A call with any other operand bundle may write memory, whatever its callee promises.
const HARMLESS_BUNDLES: [&str; 6] =
    ["deopt", "funclet", "ptrauth", "kcfi", "convergencectrl", "deactivation-symbol"];

pub(crate) fn is_removable(module: &Module, inst: Inst) -> bool {
    match module[inst].op {
        Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Invoke(_) | Op::CallBr(_) => false,
        Op::Resume | Op::Unreachable | Op::CleanupRet | Op::CatchRet => false,
        Op::CatchSwitch { .. } | Op::LandingPad | Op::CleanupPad | Op::CatchPad => false,
        Op::Call(call) => is_removable_call(module, inst, module.attributes.function(call.attrs)),
        Op::Load(_) if module[inst].flags.contains(Flags::VOLATILE) => false,
        Op::Load(access) => {
            access.ordering <= Some(AtomicOrdering::Unordered)
                || is_constant_variable(module, module.operands(inst)[0])
        }
        Op::VaArg | Op::CmpXchg { .. } | Op::AtomicRmw { .. } => false,
        Op::Store(_) | Op::Fence { .. } => false,
        Op::FNeg | Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Freeze => true,
        Op::Alloca { .. } | Op::Gep { .. } | Op::Phi(_) | Op::Select => true,
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector { .. } => true,
        Op::ExtractValue(_) | Op::InsertValue(_) => true,
    }
}

pub(super) fn bundle_names(module: &Module, call: Inst) -> impl Iterator<Item = &[u8]> {
    module.bundles(call).map(|(tag, _)| &module[module.bundle_tags.name(tag)])
}

fn is_removable_call(module: &Module, call: Inst, own: AttrSet) -> bool {
    let attributes = &module.attributes;
    let callee = module
        .callee(call)
        .and_then(Value::as_global)
        .and_then(|callee| module[callee].as_function());
    let callees = callee.map_or(AttrSet::default(), |callee| attributes.function(callee.attrs));
    let has = |kind| attributes.has(own, kind) || attributes.has(callees, kind);
    let memory = |attrs| attributes.int(attrs, AttrKind::Memory).unwrap_or(Memory::ANY.0);
    let clobbers = bundle_names(module, call)
        .any(|name| !HARMLESS_BUNDLES.iter().any(|tag| tag.as_bytes() == name));
    let writes = memory(own)
        & if clobbers { Memory::ANY.0 } else { memory(callees) }
        & Memory::everywhere(2).0
        != 0;
    let kind =
        attributes.int(own, AttrKind::AllocKind).or(attributes.int(callees, AttrKind::AllocKind));
    let is_strict = |&arg: &Value| {
        let text = arg.as_metadata().and_then(|md| module.metadata.as_string(md));
        text.is_some_and(|text| module[text] == *b"fpexcept.strict")
    };
    match Intrinsic::called_by(module, call) {
        _ if kind.is_some_and(|kind| kind & ALLOCATES != 0) => true,
        Some(Intrinsic::Removable) => true,
        Some(Intrinsic::Constrained) => !module.call_args(call).iter().any(is_strict),
        _ => has(AttrKind::WillReturn) && has(AttrKind::NoUnwind) && !writes,
    }
}

/// Whether an address is that of a `constant` global, through any casts.
fn is_constant_variable(module: &Module, mut address: Value) -> bool {
    while let Some(Constant::Expr(expr)) = module.constant(address)
        && expr.op == Op::Cast(CastOp::AddrSpaceCast)
    {
        address = module.operands(address)[0];
    }
    address
        .as_global()
        .and_then(|global| module[global].as_variable())
        .is_some_and(|variable| variable.constant)
}
