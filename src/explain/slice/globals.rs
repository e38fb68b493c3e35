//! The globals of a slice: which stay, with what linkage, and with which attributes.

use rustc_hash::FxHashSet;

use super::Slicer;
use crate::explain::extract::make_declaration;
use crate::ir::attributes::{Attr, AttrKind, AttrSlot};
use crate::ir::{AttrList, AttrSet, Function, Global, Inst, Linkage, Module, Op, Symbol, TailKind, Value, ValueKind};
use crate::passes::sccp::tracking::can_track_arguments;
use crate::passes::sccp::{Cell, State};

/// The attributes that the solver or its folding reads, and those without which a call would not be valid.
const READ: &[AttrKind] = {
    use AttrKind::*;
    &[Range, NonNull, Dereferenceable, ByVal, ElementType, Naked, NoBuiltin, Builtin, StrictFp, VScaleRange]
};
const READ_BY_PREFIX: &[&str] = &["denormal", "no-builtin", "null_pointer_is_valid"];

impl Slicer<'_> {
    /// Whether the slice, like the input, has all calls of a function in sight.
    pub(super) fn stays_internal(&self, function: Global) -> bool {
        let is_called = || self.facts.calls_of(function).into_iter().any(|call| self.has(call));
        can_track_arguments(self.facts.input, function).is_ok() && (!self.facts.runs(function) || is_called())
    }

    /// `bodies` are the functions that keep one.
    pub(super) fn cut_globals(&mut self, bodies: &[Global]) {
        let insts: Vec<Inst> = bodies.iter().flat_map(|&function| self.cut.function_insts(function)).collect();
        let defined = self.kept_variables(&insts);
        let mut roots: Vec<Value> = bodies.iter().chain(&defined).map(|&global| global.into()).collect();
        for &function in bodies {
            self.trim_function(function);
            roots.extend(self.cut.operands(function));
        }
        for &inst in &insts {
            roots.extend(self.cut.operands(inst));
            if let Some(mut call) = self.cut[inst].op.call().copied() {
                call.attrs = read_attributes(&mut self.cut, call.attrs);
                call.tail = call.tail.filter(|&kind| kind != TailKind::MustTail);
                *self.cut[inst].op.call_mut().expect("it is a call") = call;
            }
        }
        roots.extend(defined.iter().filter_map(|&variable| self.cut.initializer(variable)));

        let reached = globals_in(&self.cut, roots);
        let cut = &mut self.cut;
        for list in [&mut cut.variables, &mut cut.functions, &mut cut.aliases, &mut cut.ifuncs] {
            list.retain(|global| reached.contains(global));
        }
        for global in cut.all_globals().collect::<Vec<_>>() {
            if !bodies.contains(&global) && !defined.contains(&global) && !cut[global].is_declaration() {
                make_declaration(cut, global);
            }
            if let Some(attrs) = cut[global].as_function().map(|function| function.attrs) {
                cut.function_mut(global).attrs = read_attributes(cut, attrs);
            }
            let Symbol { linkage, thread_local, align, .. } = cut[global].symbol;
            cut[global].symbol =
                Symbol { linkage, thread_local, align, dso_local: linkage.is_local(), ..Symbol::default() };
            cut[global].attachments.clear();
        }
        cut.named_metadata.clear();
        cut.inline_asm.clear();
    }

    /// The variables that keep their initializers: the tracked ones among the parts, and the constants that are read.
    fn kept_variables(&self, insts: &[Inst]) -> Vec<Global> {
        let facts = self.facts;
        let loads = insts.iter().copied().filter(|&inst| self.has(inst) && matches!(self.cut[inst].op, Op::Load(_)));
        let is_folded = |&load: &Inst| {
            facts.state(Cell::of(load)) != State::Overdefined || facts.varies(Cell::of(facts.module.operands(load)[0]))
        };
        let tables = loads.filter(is_folded).filter_map(|load| facts.constant_table(load));
        facts.module.variables.iter().copied().filter(|&variable| self.has(variable)).chain(tables).collect()
    }

    fn trim_function(&mut self, function: Global) {
        if self.cut[function].symbol.linkage.is_local() && !self.stays_internal(function) {
            self.cut[function].symbol.linkage = Linkage::External;
        }
        let cut = &mut self.cut;
        // Only a landing pad needs the personality.
        if !cut.function_insts(function).any(|inst| cut[inst].op.is_pad()) {
            cut.truncate_operands(function, 0);
            let old = std::mem::take(cut.function_mut(function));
            let new: &mut Function = cut.function_mut(function);
            (new.conv, new.attrs, new.args, new.blocks) = (old.conv, old.attrs, old.args, old.blocks);
        }
    }
}

fn read_attributes(module: &mut Module, list: AttrList) -> AttrList {
    let Module { attributes, strings, .. } = module;
    let is_read = |attr: &Attr| {
        let name = match (attr, attr.kind()) {
            (Attr::String { key, .. }, _) => &strings[*key],
            (_, kind) => kind.map_or("", AttrKind::name).as_bytes(),
        };
        attr.kind().is_some_and(|kind| READ.contains(&kind))
            || READ_BY_PREFIX.iter().any(|it| name.starts_with(it.as_bytes()))
    };
    let (mut function, mut ret, mut params) = (AttrSet::default(), AttrSet::default(), Vec::new());
    for (slot, set) in attributes.slots(list).collect::<Vec<_>>() {
        let set = attributes.filtered(set, is_read);
        match slot {
            AttrSlot::Function => function = set,
            AttrSlot::Return => ret = set,
            AttrSlot::Param(position) => {
                params.resize(position, AttrSet::default());
                params.push(set);
            }
        }
    }
    attributes.intern_list(function, ret, &params)
}

/// The globals among some values, or inside those that are constants.
fn globals_in(module: &Module, mut pending: Vec<Value>) -> FxHashSet<Global> {
    let (mut seen, mut globals) = (FxHashSet::default(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        match value.kind() {
            ValueKind::Global(global) => drop(globals.insert(global)),
            ValueKind::Const(_) if seen.insert(value) => pending.extend(module.operands(value)),
            _ => {}
        }
    }
    globals
}
