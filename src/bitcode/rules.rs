//! Rules of LLVM's verifier that a writer is likely to break, beyond those that our algorithms rely on.
//!
//! Only `check` applies them: every other command can work on a module that breaks one. Each is a rule of LLVM's, so a
//! module that LLVM verifies passes them all.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::attributes::{AttrKind, AttrSlot, Places};
use crate::ir::debug_info::DiKind;
use crate::ir::*;

/// No set has both of a pair.
const CONFLICTS: [[AttrKind; 2]; 13] = {
    use AttrKind::*;
    [
        [ZExt, SExt],
        [ReadNone, ReadOnly],
        [ReadNone, WriteOnly],
        [ReadOnly, WriteOnly],
        [Writable, ReadNone],
        [Writable, ReadOnly],
        [InAlloca, ReadOnly],
        [StructRet, Returned],
        [StructRet, ByVal],
        [NoInline, AlwaysInline],
        [OptNone, OptimizeForSize],
        [OptNone, MinSize],
        [OptNone, OptimizeForDebugging],
    ]
};

/// The conventions `fastcc` and `coldcc`, which take no variadic arguments.
const FIXED_ARITY: [CallConv; 2] = [CallConv(8), CallConv(9)];

// How the linker merges two values of a module flag.
const REQUIRE: u64 = 3;
const APPEND: u64 = 5;
const APPEND_UNIQUE: u64 = 6;
const MAX: u64 = 7;
const MIN: u64 = 8;

struct Rules<'m> {
    module: &'m Module,
    errors: Vec<Diagnostic>,
    /// What is wrong with each list of attributes, wherever it stands.
    lists: FxHashMap<AttrList, Option<String>>,
}

pub fn check(module: &Module) -> Vec<Diagnostic> {
    let mut rules = Rules { module, errors: Vec::new(), lists: FxHashMap::default() };
    for global in module.all_globals() {
        rules.global(global);
    }
    for &function in &module.functions {
        rules.function(function);
    }
    rules.module_flags();
    rules.global_expressions();
    for name in ["llvm.ident", "llvm.commandline"] {
        let Some(named) = module.find_named_metadata(name.as_bytes()) else { continue };
        let is_string = |&node: &Md| matches!(*module.metadata.operands(node), [only] if rules.text(only).is_some());
        let holds = named.nodes.iter().all(is_string);
        rules.require(holds, named.span, &format!("each node of `!{name}` must hold one string"));
    }
    rules.errors
}

impl<'m> Rules<'m> {
    fn require(&mut self, holds: bool, span: Span, otherwise: &str) {
        if !holds {
            self.errors.push(Diagnostic::error(span, otherwise));
        }
    }

    fn text(&self, md: Option<Md>) -> Option<&'m [u8]> {
        Some(&self.module[self.module.metadata.as_string(md?)?])
    }

    fn int(&self, md: Option<Md>) -> Option<&'m crate::num::Int> {
        self.module.as_int(self.module.metadata.as_value(md?)?)
    }

    fn global(&mut self, global: Global) {
        use Linkage::*;
        let (module, data) = (self.module, &self.module[global]);
        let (symbol, span, linkage) = (data.symbol, data.span, data.symbol.linkage);
        if data.is_declaration() {
            self.require(
                matches!(linkage, External | ExternWeak),
                span,
                "a declaration must be `external` or `extern_weak`",
            );
        }
        let is_external = data.is_declaration() || linkage == AvailableExternally;
        self.require(!is_external || symbol.comdat.is_none(), span, "a declaration cannot be in a comdat");
        let is_array = data.as_variable().is_some() && matches!(module[data.value_type], TypeData::Array { .. });
        self.require(linkage != Appending || is_array, span, "only a variable of array type can be `appending`");
        if symbol.dll_storage == Some(DllStorage::Import) {
            let fits = is_external && !symbol.dso_local;
            self.require(fits, span, "what is `dllimport` must be declared only, and not `dso_local` or hidden");
        }
        let is_hidden_export =
            symbol.dll_storage == Some(DllStorage::Export) && symbol.visibility == Visibility::Hidden;
        self.require(!is_hidden_export, span, "what is `dllexport` cannot be hidden");
        if linkage == Common {
            let is_zero = module.initializer(global).is_some_and(|value| module.is_null(value));
            let fits = data.as_variable().is_some_and(|it| !it.constant) && is_zero && symbol.comdat.is_none();
            self.require(fits, span, "what is `common` must be a variable of zeros, not constant and in no comdat");
        }
        let target = module.operands(global).first().and_then(|target| target.as_global());
        match (&data.kind, target) {
            (GlobalKind::Alias, Some(target)) if linkage != AvailableExternally => {
                self.require(!module[target].is_declaration(), span, "an alias must lead to a definition");
            }
            (GlobalKind::IFunc, Some(target)) if !matches!(module[target].kind, GlobalKind::Alias) => {
                let fits = module[target].as_function().is_some() && !module[target].is_declaration();
                self.require(fits, span, "the resolver of an ifunc must be a function with a body");
            }
            _ => {}
        }
    }

    fn function(&mut self, function: Global) {
        let (module, data, span) = (self.module, self.module.function(function), self.module[function].span);
        let Some((result, params, vararg)) = module.types.signature(module[function].value_type) else { return };
        self.attributes(data.attrs, params.len(), span);
        let store = &module.attributes;
        let has = |kind| store.slots(data.attrs).any(|(_, set)| store.has(set, kind));
        self.require(
            !has(AttrKind::StructRet) || result == Type::VOID,
            span,
            "a function with `sret` must return void",
        );
        self.require(!has(AttrKind::Builtin), span, "only a call can be `builtin`");
        self.require(!has(AttrKind::ElementType), span, "only the argument of a call can have an `elementtype`");
        self.require(!vararg || !FIXED_ARITY.contains(&data.conv), span, "this calling convention cannot be variadic");
        if !module.global_name(function).starts_with(b"llvm.") {
            let is_special = |ty: &Type| matches!(*ty, Type::METADATA | Type::TOKEN);
            let takes_special = params.iter().chain([&result]).any(is_special);
            self.require(!takes_special, span, "only an intrinsic can take or return metadata or a token");
            self.require(!has(AttrKind::ImmArg), span, "only an intrinsic can have an `immarg`");
        }
        let has_personality = module.function_operand(function, FunctionOperand::Personality).is_some();
        self.require(!has_personality || !data.blocks.is_empty(), span, "a declaration cannot have a personality");
        let mut exception = None;
        for inst in module.function_insts(function) {
            self.instruction(inst);
            let data = &module[inst];
            if data.op.is_pad() || data.op == Op::Resume {
                self.require(has_personality, data.span, "a function that handles exceptions needs a personality");
            }
            let ty = match data.op {
                Op::LandingPad => data.ty,
                Op::Resume => module.type_of(module.operands(inst)[0]),
                _ => continue,
            };
            let fits = *exception.get_or_insert(ty) == ty;
            self.require(fits, data.span, "each `landingpad` and `resume` of a function must have the same type");
        }
    }

    fn attributes(&mut self, list: AttrList, params: usize, span: Span) {
        let module = self.module;
        let last = module.attributes.slots(list).last().map(|(slot, _)| slot);
        let is_beyond = matches!(last, Some(AttrSlot::Param(index)) if index >= params);
        self.require(!is_beyond, span, "its attribute list has a group for a parameter that it does not have");
        if let Some(fault) = self.lists.entry(list).or_insert_with(|| list_fault(module, list)).clone() {
            self.require(false, span, &fault);
        }
    }

    fn instruction(&mut self, inst: Inst) {
        let (module, data) = (self.module, &self.module[inst]);
        let (span, operands) = (data.span, module.operands(inst));
        let first_after_phis = |block: Block| module.block_insts(block).find(|&inst| !module[inst].op.is_phi());
        if let Some(call) = data.op.call() {
            self.attributes(call.attrs, module.call_args(inst).len(), span);
            let is_speculatable =
                |list| module.attributes.has(module.attributes.function(list), AttrKind::Speculatable);
            if is_speculatable(call.attrs) {
                let fits = module.callee(inst).and_then(Value::as_global).is_some_and(|callee| {
                    module[callee].as_function().is_none_or(|callee| is_speculatable(callee.attrs))
                });
                self.require(fits, span, "a call can be `speculatable` only if its callee is");
            }
        }
        if let Some(block) = data.block.filter(|_| data.op.is_pad()) {
            self.require(
                first_after_phis(block) == Some(inst),
                span,
                "a pad must come first in its block, after the phis",
            );
            let is_entry = module.function(module[block].function).blocks.first() == Some(&block);
            self.require(!is_entry, span, "a pad cannot be in the entry block");
        }
        match data.op {
            Op::Invoke(_) => {
                let pad = module.successors(inst).next_back().and_then(first_after_phis);
                self.require(pad.is_some_and(|pad| module[pad].op.is_pad()), span, "an `invoke` must unwind to a pad");
            }
            Op::LandingPad => {
                let does_something = data.flags.contains(Flags::CLEANUP) || !operands.is_empty();
                self.require(does_something, span, "a `landingpad` needs a clause or `cleanup`");
                let unwinds_here = |from: Block| {
                    let invoke = module.terminator(from).filter(|&last| matches!(module[last].op, Op::Invoke(_)));
                    invoke.is_some_and(|invoke| module.successors(invoke).next() != data.block)
                };
                let fits = data.block.is_none_or(|block| module.predecessors(block).all(unwinds_here));
                self.require(fits, span, "only the unwinding of an `invoke` can lead to a `landingpad`");
            }
            Op::Switch => {
                let mut values = FxHashSet::default();
                self.require(
                    module.cases(inst).all(|(value, _)| values.insert(value)),
                    span,
                    "two cases have the same value",
                );
            }
            Op::Load(Access { ordering: Some(_), .. }) => self.atomic(data.ty, span),
            Op::Store(Access { ordering: Some(_), .. }) => self.atomic(module.type_of(operands[0]), span),
            Op::CmpXchg { .. } => self.atomic(module.type_of(operands[1]), span),
            Op::AtomicRmw { op, .. } => {
                let scalar = module.types.scalar(data.ty);
                let fits =
                    op == RmwOp::Xchg || op.is_float() == module.types.is_float(scalar) && !module.types.is_ptr(scalar);
                self.require(fits, span, "the operation of this `atomicrmw` does not suit its type");
                self.atomic(data.ty, span);
            }
            _ => {}
        }
        if let Some(node) = module.attachment(inst, MdKind::NONNULL) {
            let fits = matches!(data.op, Op::Load(_))
                && module.types.is_ptr(data.ty)
                && module.metadata.operands(node).is_empty();
            self.require(fits, span, "`!nonnull` must be an empty node, on the load of a pointer");
        }
        let can_have_range = matches!(data.op, Op::Load(_) | Op::Call(_) | Op::Invoke(_));
        self.require(
            can_have_range || module.attachment(inst, MdKind::RANGE).is_none(),
            span,
            "only a load or a call can have `!range`",
        );
    }

    fn atomic(&mut self, ty: Type, span: Span) {
        let types = &self.module.types;
        let is_whole = types.int_width(ty).is_none_or(|width| width >= 8 && width.is_power_of_two());
        self.require(
            is_whole && !types.is_aggregate(ty),
            span,
            "an atomic access needs a scalar of 1, 2, 4 or more bytes, a power of two",
        );
    }

    /// The verifier takes these for expressions unseen, and may crash.
    fn global_expressions(&mut self) {
        let metadata = &self.module.metadata;
        let is = |md, kind| metadata.node_kind(md) == Some(NodeKind::Di(kind));
        for md in metadata.iter().filter(|&md| is(md, DiKind::GlobalVariableExpression)) {
            let holds = !matches!(*metadata.operands(md), [_, Some(expression)] if !is(expression, DiKind::Expression));
            self.require(holds, metadata.span(md), "the `expr` of a DIGlobalVariableExpression must be a DIExpression");
        }
    }

    fn module_flags(&mut self) {
        let module = self.module;
        let Some(flags) = module.find_named_metadata(b"llvm.module.flags") else { return };
        let mut names = FxHashSet::default();
        for &flag in &flags.nodes {
            // A flag that an upgrade has rebuilt has no record.
            let span = Some(module.metadata.span(flag)).filter(|span| !span.is_none()).unwrap_or(flags.span);
            let parts = match *module.metadata.operands(flag) {
                [behaviour, name, value] => {
                    self.int(behaviour).and_then(|it| it.to_u64()).zip(self.text(name)).zip(Some(value))
                }
                _ => None,
            };
            let Some(((behaviour @ 1..=MIN, name), value)) = parts else {
                self.require(false, span, "a module flag must have a behaviour from 1 to 8, a name and a value");
                continue;
            };
            let is_node = value.is_some_and(|value| module.metadata.node_kind(value).is_some());
            let fits = match behaviour {
                REQUIRE | APPEND | APPEND_UNIQUE => is_node,
                MAX => self.int(value).is_some(),
                MIN => self.int(value).is_some_and(|value| !value.is_negative()),
                _ => name != b"wchar_size" || self.int(value).is_some(),
            };
            self.require(fits, span, "the value of this module flag does not suit its behaviour or its name");
            self.require(behaviour == REQUIRE || names.insert(name), span, "another module flag has the same name");
        }
    }
}

fn list_fault(module: &Module, list: AttrList) -> Option<String> {
    let store = &module.attributes;
    for (slot, set) in store.slots(list) {
        let (place, name) = match slot {
            AttrSlot::Function => (Places::FUNCTION, "a function"),
            AttrSlot::Return => (Places::RETURN, "a result"),
            AttrSlot::Param(_) => (Places::PARAM, "a parameter"),
        };
        if let Some(kind) = store[set].iter().filter_map(|attr| attr.kind()).find(|kind| !kind.places().contains(place))
        {
            return Some(format!("the attribute `{}` does not apply to {name}", kind.name()));
        }
        if let Some([one, other]) = CONFLICTS.iter().find(|pair| pair.iter().all(|&kind| store.has(set, kind))) {
            return Some(format!("the attributes `{}` and `{}` exclude each other", one.name(), other.name()));
        }
        if store.has(set, AttrKind::StructRet) && !matches!(slot, AttrSlot::Param(0 | 1)) {
            return Some("only the first or the second parameter can be `sret`".to_owned());
        }
    }
    let set = store.function(list);
    let string = |name| store.string(set, name, &module.strings);
    let has_sign = |feature: &[u8]| matches!(feature, [] | [b'+' | b'-', ..]);
    let fault = if store.has(set, AttrKind::OptNone) && !store.has(set, AttrKind::NoInline) {
        "`optnone` needs `noinline`"
    } else if string("target-features").is_some_and(|features| !features.split(|&byte| byte == b',').all(has_sign)) {
        "each of the \"target-features\" must start with `+` or `-`"
    } else if string("frame-pointer")
        .is_some_and(|value| !matches!(value, b"all" | b"non-leaf" | b"non-leaf-no-reserve" | b"none" | b"reserved"))
    {
        "\"frame-pointer\" has a value that LLVM does not know"
    } else {
        return None;
    };
    Some(fault.to_owned())
}
