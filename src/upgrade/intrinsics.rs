//! Brings the declarations of intrinsics up to date: their names, their types and their attributes.

use super::rules::{self, Change};
use crate::ir::intrinsics::Intrinsic;
use crate::ir::*;
use crate::sort::SharedSort;

/// What replaces an old declaration.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub change: Change,
    /// The new intrinsic's name, without `llvm.` and types. For a debug call, the old one's.
    pub name: &'static str,
    /// The new declaration, unless each call has its own or none.
    pub callee: Option<Global>,
}

pub(super) struct Upgrader<'m> {
    pub module: &'m mut Module,
    /// The first `llvm.dbg.*` call that could not become a record.
    pub broken_call: Option<Span>,
    /// The first `llvm.dbg.addr` whose expression LLVM might have simplified further.
    pub unsimplified: Option<Span>,
    replaced: Vec<Global>,
}

/// Declares the intrinsics among `undefined` by the types of their calls, and removes their placeholders. Returns those
/// that are used wrongly, and how.
pub fn undeclared_intrinsics(module: &mut Module, undefined: &[Global]) -> Vec<(Global, &'static str)> {
    let mut placeholders = undefined.to_vec();
    placeholders.retain(|&global| module.dialect.is_current() && module.global_name(global).starts_with(b"llvm."));
    placeholders.shared_sort_by(|&a, &b| module.global_name(a).cmp(module.global_name(b)));
    let names: Vec<Vec<u8>> = placeholders.iter().map(|&global| module.global_name(global).to_vec()).collect();
    placeholders.iter().for_each(|&global| module.rename_global(global, None));

    let (mut upgrader, mut errors) = (Upgrader::new(module), Vec::new());
    for (global, name) in placeholders.into_iter().zip(names) {
        if let Err(error) = upgrader.undeclared(global, &name) {
            errors.push((global, error));
        }
    }
    upgrader.finish();
    errors
}

impl<'m> Upgrader<'m> {
    pub fn new(module: &'m mut Module) -> Self {
        Self { module, broken_call: None, unsimplified: None, replaced: Vec::new() }
    }

    fn finish(self) -> Option<Span> {
        self.module.remove_globals(&self.replaced);
        self.broken_call
    }

    fn undeclared(&mut self, placeholder: Global, name: &[u8]) -> Result<(), &'static str> {
        for slot in self.module.uses(placeholder).collect::<Vec<_>>() {
            let module = &*self.module;
            let is_callee = |&inst: &Inst| module.operand_number(slot) + 1 == module.operands(inst).len();
            let call = module.user(slot).as_inst().filter(is_callee);
            let (inst, ty) = call
                .and_then(|inst| Some((inst, module[inst].op.call()?.ty)))
                .ok_or("an intrinsic can only be called")?;
            let known = Intrinsic::find(name, self.module.dialect);
            if let Some(callee) = known.and_then(|intrinsic| self.declare(intrinsic, ty)) {
                self.module.set_use(slot, callee.into());
            } else if let Some(plan) = self.plan(None, name, ty) {
                self.call(inst, plan);
            } else if Intrinsic::is_target_name(name) {
                return Err("unsupported: an old intrinsic of a target is not upgraded, so it needs a declaration");
            } else if known.is_some() {
                return Err("this intrinsic is called with the wrong types");
            } else {
                return Err("LLVM has no intrinsic of this name, and the module does not declare it");
            }
        }
        Ok(())
    }

    /// Upgrades every declared intrinsic. Returns the place of a debug call that makes the debug info invalid.
    pub fn declared_intrinsics(mut self, warnings: &mut Vec<Diagnostic>, declare_first: bool) -> Option<Span> {
        let (mut waiting, mut unknown) = (Vec::new(), Vec::new());
        for old in self.module.functions.clone() {
            let name = self.module.global_name(old);
            if !name.starts_with(b"llvm.") || !self.module[old].is_declaration() {
                continue;
            }
            let (name, ty) = (name.to_vec(), self.module[old].value_type);
            match self.plan(Some(old), &name, ty) {
                Some(plan) if declare_first => waiting.push((old, plan)),
                Some(plan) => self.replace(old, plan),
                None if self.needs_target_upgrade(&name, ty) => unknown.push(old),
                None => {}
            }
        }
        waiting.into_iter().for_each(|(old, plan)| self.replace(old, plan));
        warnings.extend(unknown.first().map(|&first| target_warning(self.module, first, unknown.len())));
        let message = "the result may differ from LLVM, which folds the arithmetic in this `llvm.dbg.addr`";
        warnings.extend(self.unsimplified.map(|span| Diagnostic::warning(span, message)));
        self.finish()
    }

    fn needs_target_upgrade(&self, name: &[u8], ty: Type) -> bool {
        Intrinsic::is_target_name(name)
            && (Intrinsic::find(name, self.module.dialect)
                .is_none_or(|intrinsic| intrinsic.overloads(self.module, ty).is_none())
                || rules::is_rewritten_though_valid(&name[b"llvm.".len()..]))
    }

    fn replace(&mut self, old: Global, plan: Plan) {
        for user in self.module.users(old).collect::<Vec<_>>() {
            if let Some(inst) = user.as_inst().filter(|&inst| self.module.callee(inst) == Some(old.into())) {
                self.call(inst, plan);
            }
        }
        // Any other use is an error that the verifier reports, so something must be left to name.
        match plan.callee {
            Some(new) if self.module[new].ty == self.module[old].ty => {
                self.module.replace_all_uses(old.into(), new.into());
            }
            _ if self.module.is_used(old) || self.module.metadata.wrappers(old.into()).next().is_some() => return,
            _ => {}
        }
        self.replaced.push(old);
    }

    /// How to replace a function of this name and type; `None` if it stays, with its attributes brought up to date.
    fn plan(&mut self, old: Option<Global>, name: &[u8], ty: Type) -> Option<Plan> {
        self.by_rule(old, name, ty).or_else(|| self.remangle(old, Intrinsic::find(name, self.module.dialect)?, ty))
    }

    fn by_rule(&mut self, old: Option<Global>, name: &[u8], ty: Type) -> Option<Plan> {
        let (ret, params, vararg) = self.module.types.signature(ty)?;
        let (new_name, change) = rules::find(&name[b"llvm.".len()..], params.len(), self.module.dialect)?;
        if new_name == "aarch64.neon.faddp" && !self.module.types.is_float(self.module.types.scalar(ret)) {
            return None;
        }
        let (ret, mut params) = (if new_name == "coro.end" { Type::VOID } else { ret }, params.to_vec());
        match change {
            Change::Lifetime if !self.module.has(Feature::StrayLifetimeDeclarations) => drop(params.remove(0)),
            Change::DebugRecord | Change::Removed | Change::Splice | Change::HalfCasts => {
                return Some(Plan { change, name: new_name, callee: None });
            }
            Change::Padded(count, filler) => params.resize(count, filler),
            Change::MemoryAlignment => drop(params.remove(3)),
            Change::MaskedAlignment(index) => drop(params.remove(index)),
            Change::Lifetime => params.truncate(1),
            Change::Callee | Change::Rebuilt | Change::LiteralResult => {}
        }
        let (intrinsic, new_type) =
            (Intrinsic::named(new_name, self.module.dialect)?, self.module.types.function(ret, &params, vararg));
        let overloads = if change == Change::Lifetime { params } else { intrinsic.overloads(self.module, new_type)? };
        if let Some(old) = old {
            self.set_aside(old);
        }
        let callee = self.declare_overloaded(intrinsic, new_type, &overloads);
        Some(Plan { change, name: new_name, callee: Some(callee) })
    }

    /// Plans for a function whose name may have the wrong types, or whose result should be a literal struct.
    fn remangle(&mut self, old: Option<Global>, intrinsic: Intrinsic, ty: Type) -> Option<Plan> {
        let plan = |change, callee| Plan { change, name: intrinsic.name(), callee: Some(callee) };
        if let Some(callee) = self.declare(intrinsic, ty) {
            let old = old.filter(|&old| old != callee)?;
            self.module.function_mut(callee).conv = self.module.function(old).conv;
            return Some(plan(Change::Callee, callee));
        }
        let (ret, params, vararg) = self.module.types.signature(ty)?;
        let (fields, params) = (self.module.types.fields(ret)?.to_vec(), params.to_vec());
        let literal = self.module.types.literal_struct(&fields, false);
        let new_type = self.module.types.function(literal, &params, vararg);
        if let Some(callee) = self.declare(intrinsic, new_type) {
            return Some(plan(Change::LiteralResult, callee));
        }
        // LLVM makes the struct literal even where the intrinsic's types still do not fit.
        let old = old.filter(|_| literal != ret && intrinsic.returns_struct())?;
        let name = self.module[old].name?;
        self.set_aside(old);
        Some(plan(Change::LiteralResult, self.add_declaration(name, new_type)))
    }

    /// The declaration of an intrinsic with this function type, if the type fits it.
    pub fn declare(&mut self, intrinsic: Intrinsic, ty: Type) -> Option<Global> {
        let overloads = intrinsic.overloads(self.module, ty)?;
        Some(self.declare_overloaded(intrinsic, ty, &overloads))
    }

    fn declare_overloaded(&mut self, intrinsic: Intrinsic, ty: Type, overloads: &[Type]) -> Global {
        let (mut name, needs_number) = intrinsic.mangle(self.module, overloads);
        let fits =
            |module: &Module, global: Global| module[global].as_function().is_some() && module[global].value_type == ty;
        if needs_number {
            name = self.numbered_name(&name, |module, global| fits(module, global));
        }
        let global = match self.module.find_global(&name) {
            Some(known) if fits(self.module, known) => known,
            other => {
                other.into_iter().for_each(|other| self.set_aside(other));
                let name = self.module.strings.intern(&name);
                self.add_declaration(name, ty)
            }
        };
        if intrinsic.overloads(self.module, ty).is_some() {
            self.module.function_mut(global).attrs = intrinsic.attributes(self.module, ty);
        }
        global
    }

    fn add_declaration(&mut self, name: Str, ty: Type) -> Global {
        let pointer = self.module.types.ptr(self.module.layout.program_addr_space);
        let global = self.module.add_global(Some(name), pointer);
        self.module.define_global(global, ty, GlobalKind::Function(Function::default()));
        global
    }

    /// `stem.N` for the first `N` that is free, or whose global is `wanted`.
    fn numbered_name(&self, stem: &[u8], wanted: impl Fn(&Module, Global) -> bool) -> Vec<u8> {
        let mut names = (0u32..).map(|number| [stem, b".", itoa::Buffer::new().format(number).as_bytes()].concat());
        names.find(|name| self.module.find_global(name).is_none_or(|it| wanted(self.module, it))).unwrap_or_default()
    }

    /// Frees a global's name for a new declaration.
    fn set_aside(&mut self, global: Global) {
        let mut name = [self.module.global_name(global), b".renamed"].concat();
        if self.module.find_global(&name).is_some() {
            name = self.numbered_name(&name, |_, _| false);
        }
        let name = self.module.strings.intern(&name);
        self.module.rename_global(global, Some(name));
    }
}

fn target_warning(module: &Module, first: Global, count: usize) -> Diagnostic {
    let name = module.global_name(first).escape_ascii();
    let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
    let message = format!(
        "the result may differ from LLVM, which upgrades old intrinsics of a target: `@{name}`{others} stayed as written"
    );
    Diagnostic::warning(module[first].span, message)
        .with_help(format!("pass the module through `opt -S` of {} first", module.dialect))
}
