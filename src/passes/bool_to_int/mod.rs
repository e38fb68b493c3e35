//! PowerPC's BoolRetToInt: widen the `i1` values that are returned or passed to calls.
//!
//! An `i1` lives in a condition register, while calls and returns pass it in a general one. Where a boolean only
//! travels between calls, phis and returns, the pass repeats that path in `i32` or `i64` and truncates at the last
//! moment, which instruction selection then undoes for free. It works on a function in two parts: [`promotable`]
//! finds the phis that may be widened, and [`BoolRetToInt`] goes through the uses.

mod promotable;

pub(crate) use promotable::NotPromotable;

use crate::{
    ir::{
        CastOp, Constant, Diagnostic, Global, Inst, Module, Op, Span, SymbolTable, Type, Value, attributes::AttrKind,
    },
    num::Int,
    trace::Observer,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// LLVM keeps a use's definitions in a set that is in order of insertion up to this size, and of address beyond it.
const ORDERED_DEFINITIONS: usize = 8;

/// An `i1` operand of a `ret` or a `call`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BoolUse {
    pub user: Inst,
    pub operand: u32,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Enter(Global),
    /// The function is `optnone`.
    Skip(Global),
    /// An `i1` phi is taken to be promotable, until shown otherwise.
    Assume(Inst),
    Strike {
        phi: Inst,
        round: u32,
        reason: NotPromotable,
    },
    /// A round has struck out nothing.
    Settle {
        function: Global,
        promotable: u32,
        rounds: u32,
    },
    /// The definitions that reach a use are collected.
    Reach(BoolUse),
    Decide(BoolUse, Verdict),
    Translate {
        narrow: Value,
        wide: Value,
        at: BoolUse,
    },
    Truncate {
        at: BoolUse,
        trunc: Inst,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Widen,
    /// The value is a constant or an argument, so no instruction would gain.
    NoInstruction,
    /// The value comes from an instruction that is neither a phi nor a call.
    Computed,
    /// The value is a phi that was struck out.
    Struck,
}

/// The width that the triple asks for, if it is PowerPC's.
pub(crate) fn width_of_triple(module: &Module) -> Option<u32> {
    match module.triple.split(|&byte| byte == b'-').next()? {
        b"powerpc64" | b"powerpc64le" | b"ppc64" | b"ppc64le" | b"ppu" => Some(64),
        b"powerpc" | b"powerpcle" | b"powerpcspe" | b"ppc" | b"ppcle" | b"ppc32" | b"ppc32le" => Some(32),
        _ => None,
    }
}

/// Runs the pass on some functions, and says where LLVM's own result depends on addresses.
pub(crate) fn run(
    module: &mut Module,
    functions: &[Global],
    width: u32,
    observer: &mut impl Observer<Event>,
) -> Vec<Diagnostic> {
    let ty = module.types.int(width);
    let mut warnings = Vec::new();
    for &function in functions {
        if module.has_fn_attr(function, AttrKind::OptNone) {
            observer.emit(Event::Skip(function));
            continue;
        }
        observer.emit(Event::Enter(function));
        let promotable = promotable::find(module, function, observer);
        let uses = bool_uses(module, function);
        let names = SymbolTable::new(function);
        let mut pass =
            BoolRetToInt { module, function, ty, promotable, names, wide: FxHashMap::default(), unordered: None };
        for at in uses {
            pass.visit(at, observer);
        }
        let message =
            "the names and order of the new instructions may differ from LLVM, where they depend on addresses";
        warnings.extend(pass.unordered.map(|span| Diagnostic::warning(span, message)));
    }
    warnings
}

pub(crate) fn bool_uses(module: &Module, function: Global) -> Vec<BoolUse> {
    let users = module.function_insts(function).filter(|&inst| matches!(module[inst].op, Op::Ret | Op::Call(_)));
    let uses = users.flat_map(|user| {
        module.operands(user).iter().zip(0..).map(move |(&value, operand)| BoolUse { user, operand, value })
    });
    uses.filter(|at| module.type_of(at.value) == Type::I1).collect()
}

/// `value` and all that flows into it through phis, less what `known` holds and what only that leads to.
pub(crate) fn definitions(module: &Module, value: Value, known: impl Fn(Value) -> bool) -> impl Iterator<Item = Value> {
    let mut seen = FxHashSet::default();
    let mut pending = Vec::new();
    let mut operands: &[Value] = &[];
    let mut first = Some(value);
    std::iter::from_fn(move || {
        loop {
            let Some(next) = first.take().or_else(|| operands.split_off_first().copied()) else {
                operands = module.operands(pending.pop()?);
                continue;
            };
            if !known(next) && seen.insert(next) {
                pending.extend(as_phi(module, next));
                return Some(next);
            }
        }
    })
}

pub(crate) fn as_phi(module: &Module, value: Value) -> Option<Inst> {
    value.as_inst().filter(|&inst| module[inst].op.is_phi())
}

/// Widens the uses of one function.
struct BoolRetToInt<'m> {
    module: &'m mut Module,
    function: Global,
    ty: Type,
    promotable: FxHashSet<Inst>,
    names: SymbolTable,
    /// The wide twin of each value that has one.
    wide: FxHashMap<Value, Value>,
    /// The first use at which LLVM's order of translation shows, and is left to chance.
    unordered: Option<Span>,
}

impl BoolRetToInt<'_> {
    fn visit(&mut self, at: BoolUse, observer: &mut impl Observer<Event>) {
        observer.emit(Event::Reach(at));
        let verdict = self.verdict(at.value);
        observer.emit(Event::Decide(at, verdict));
        if verdict != Verdict::Widen {
            return;
        }
        let fresh: Vec<Value> = definitions(self.module, at.value, |value| self.wide.contains_key(&value)).collect();
        if self.unordered.is_none() && self.order_is_chance(at.value, &fresh) {
            self.unordered = Some(self.module[at.user].span);
        }
        for &narrow in &fresh {
            let wide = self.translate(narrow);
            self.wide.insert(narrow, wide);
            observer.emit(Event::Translate { narrow, wide, at });
        }
        for narrow in fresh {
            self.connect(narrow);
        }

        let trunc = self.module.add_inst(Op::Cast(CastOp::Trunc), Type::I1, &[self.wide[&at.value]]);
        self.module[trunc].name = Some(self.names.make_unique_name(self.module, b"backToBool"));
        self.module.insert_before(at.user, trunc);
        self.module.move_records(at.user, trunc);
        self.module.set_operand(at.user, at.operand as usize, trunc.into());
        observer.emit(Event::Truncate { at, trunc });
    }

    /// LLVM checks every definition that reaches the use. The first one settles it, since all that feeds a
    /// promotable phi is promotable too.
    fn verdict(&self, value: Value) -> Verdict {
        match value.as_inst().map(|inst| (inst, self.module[inst].op)) {
            None => Verdict::NoInstruction,
            Some((phi, Op::Phi(_))) if !self.promotable.contains(&phi) => Verdict::Struck,
            Some((_, Op::Phi(_) | Op::Call(_))) => Verdict::Widen,
            Some(_) => Verdict::Computed,
        }
    }

    /// The order shows in the suffixes of named phis, and in the places of the arguments' extensions.
    fn order_is_chance(&self, value: Value, fresh: &[Value]) -> bool {
        let module = &*self.module;
        let named_phis =
            fresh.iter().filter(|&&value| as_phi(module, value).is_some() && module.name_of(value).is_some());
        let arguments = fresh.iter().filter(|value| value.as_arg().is_some());
        (named_phis.count() > 1 || arguments.count() > 1)
            && definitions(module, value, |_| false).nth(ORDERED_DEFINITIONS).is_some()
    }

    /// A wide phi starts out with zeros, since its operands may have no twins yet.
    fn translate(&mut self, narrow: Value) -> Value {
        let (module, ty) = (&mut *self.module, self.ty);
        if let Some(phi) = as_phi(module, narrow) {
            let blocks = module.phi_blocks(phi).to_vec();
            let (op, zero) = (module.phi_op(&blocks), module.const_null(ty));
            let wide = module.add_inst(op, ty, &vec![zero; blocks.len()]);
            let stem = module[phi].name.map(|name| module[name].to_vec());
            module[wide].name = stem.map(|stem| self.names.make_unique_name(module, &stem));
            module.insert_before(phi, wide);
            return wide.into();
        }
        match (module.constant(narrow), module.types.int_width(ty)) {
            (Some(Constant::Poison), _) => module.const_poison(ty),
            (Some(Constant::Int(bit)), Some(width)) if bit.is_one() => module.const_int(Int::one(width)),
            (Some(Constant::Int(_) | Constant::Undef), _) => module.const_null(ty),
            _ => self.extend(narrow).into(),
        }
    }

    /// A `zext` after a call, or for anything else at the top of the function.
    fn extend(&mut self, narrow: Value) -> Inst {
        let module = &mut *self.module;
        let zext = module.add_inst(Op::Cast(CastOp::ZExt), self.ty, &[narrow]);
        let after_call = narrow.as_inst().and_then(|call| module.next_inst(call));
        if let Some(next) = after_call.or_else(|| module.function_insts(self.function).next()) {
            module[zext].debug_loc = module[next].debug_loc;
            module.insert_before(next, zext);
        }
        if let Some(next) = after_call {
            module.move_records(next, zext);
        }
        zext
    }

    fn connect(&mut self, narrow: Value) {
        let Some(phi) = as_phi(self.module, narrow) else { return };
        for number in 0..self.module.operands(phi).len() {
            let operand = self.wide[&self.module.operands(phi)[number]];
            self.module.set_operand(self.wide[&narrow], number, operand);
        }
    }
}
