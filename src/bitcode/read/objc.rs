//! Objective-C's reference counting, which called the runtime by its own names before LLVM 8 made intrinsics of them.

use crate::ir::intrinsics::Intrinsic;
use crate::ir::*;

const MARKER: &[u8] = b"clang.arc.retainAutoreleasedReturnValueMarker";

/// Each intrinsic without `llvm.objc.`, with its result and its number of parameters, which are pointers.
const RUNTIME: [(&str, Type, usize); 29] = [
    ("autorelease", Type::PTR, 1),
    ("autoreleasePoolPop", Type::VOID, 1),
    ("autoreleasePoolPush", Type::PTR, 0),
    ("autoreleaseReturnValue", Type::PTR, 1),
    ("copyWeak", Type::VOID, 2),
    ("destroyWeak", Type::VOID, 1),
    ("initWeak", Type::PTR, 2),
    ("loadWeak", Type::PTR, 1),
    ("loadWeakRetained", Type::PTR, 1),
    ("moveWeak", Type::VOID, 2),
    ("release", Type::VOID, 1),
    ("retain", Type::PTR, 1),
    ("retainAutorelease", Type::PTR, 1),
    ("retainAutoreleaseReturnValue", Type::PTR, 1),
    ("retainAutoreleasedReturnValue", Type::PTR, 1),
    ("retainBlock", Type::PTR, 1),
    ("storeStrong", Type::VOID, 2),
    ("storeWeak", Type::PTR, 2),
    ("unsafeClaimAutoreleasedReturnValue", Type::PTR, 1),
    ("retainedObject", Type::PTR, 1),
    ("unretainedObject", Type::PTR, 1),
    ("unretainedPointer", Type::PTR, 1),
    ("retain.autorelease", Type::PTR, 1),
    ("sync.enter", Type::I32, 1),
    ("sync.exit", Type::I32, 1),
    ("arc.annotation.topdown.bbstart", Type::VOID, 2),
    ("arc.annotation.topdown.bbend", Type::VOID, 2),
    ("arc.annotation.bottomup.bbstart", Type::VOID, 2),
    ("arc.annotation.bottomup.bbend", Type::VOID, 2),
];

pub fn upgrade(module: &mut Module) {
    if let Some(old) = module.find_global(b"clang.arc.use") {
        let ty = module.types.function(Type::VOID, &[], true);
        call_intrinsic(module, old, "clang.arc.use", ty);
    }
    // Only a module with the old marker counts references automatically and yet calls the runtime.
    if marker_to_flag(module).is_none() {
        return;
    }
    for (name, result, params) in RUNTIME {
        if let Some(old) = module.find_global(format!("objc_{}", name.replace('.', "_")).as_bytes()) {
            let ty = module.types.function(result, &[Type::PTR; 2][..params], false);
            call_intrinsic(module, old, name, ty);
        }
    }
}

fn marker_to_flag(module: &mut Module) -> Option<()> {
    const FLAGS: &[u8] = b"llvm.module.flags";
    let marker = module.find_named_metadata(MARKER)?;
    let (name, node) = (marker.name, *marker.nodes.first()?);
    let mut assembly = module[module.metadata.as_string((*module.metadata.operands(node).first()?)?)?].to_vec();
    if let [sign] = memchr::memchr_iter(b'#', &assembly).collect::<Vec<_>>()[..] {
        assembly[sign] = b';';
    }
    let must_agree = module.const_unsigned(Type::I32, 1);
    let assembly = module.strings.intern(&assembly);
    let operands = [module.metadata.value(must_agree), module.metadata.string(name), module.metadata.string(assembly)];
    let flag = module.metadata.node(Node::tuple(&operands.map(Some)));
    let flags = module.strings.intern(FLAGS);
    match module.named_metadata.iter_mut().find(|named| named.name == flags) {
        Some(named) => named.nodes.push(flag),
        None => module.named_metadata.push(NamedMetadata { name: flags, nodes: vec![flag], span: Span::NONE }),
    }
    module.named_metadata.retain(|named| named.name != name);
    Some(())
}

/// A call whose types do not fit the intrinsic stays as it is.
fn call_intrinsic(module: &mut Module, old: Global, name: &str, ty: Type) -> Option<()> {
    module[old].as_function()?;
    let intrinsic = Intrinsic::named(&format!("objc.{name}"), module.dialect)?;
    let name = module.strings.intern(format!("llvm.objc.{name}").as_bytes());
    let new = module.global_with_name(name).unwrap_or_else(|| {
        let new = module.add_global(Some(name), module[old].ty);
        let mut function = Function::default();
        function.attrs = intrinsic.attributes(module, ty);
        module.define_global(new, ty, GlobalKind::Function(function));
        new
    });
    let (result, params, vararg) = module.types.signature(ty)?;
    let params = params.to_vec();
    for inst in module.users(old).filter_map(Value::as_inst).collect::<Vec<_>>() {
        let (Op::Call(call), args) = (module[inst].op, module.call_args(inst)) else { continue };
        let types = args.iter().map(|&arg| module.type_of(arg));
        let fits = module[inst].ty == result && (vararg || types.eq(params.iter().copied()));
        if !fits || module.called_function(inst) != Some(old) {
            continue;
        }
        let operands = [args, &[new.into()]].concat();
        let call = Call { ty, attrs: AttrList::default(), conv: CallConv::default(), bundles: None, ..call };
        let replacement = module.add_inst(Op::Call(call), result, &operands);
        let InstData { name, debug_loc, span, .. } = module[inst];
        (module[replacement].name, module[replacement].debug_loc, module[replacement].span) = (name, debug_loc, span);
        module.insert_before(inst, replacement);
        module.move_records(inst, replacement);
        module.replace_all_uses(inst.into(), replacement.into());
        module.erase_inst(inst);
    }
    if !module.is_used(old) && module.metadata.wrappers(old.into()).next().is_none() {
        module.remove_globals(&[old]);
    }
    Some(())
}
