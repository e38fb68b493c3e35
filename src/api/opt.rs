//! The passes that rewrite a module.

use crate::document::{Document, Error, Report};
use crate::ir::Module;
use crate::ir::attributes::AttrKind;
use crate::ir::{Diagnostic, Span};
use crate::passes::sccp::{Request, Scope, check_struct_fields, run_pass};
use crate::passes::{bool_to_int, mem2reg};
use crate::protocol::FuncSpec;
use crate::text::Affects;
use crate::trace::Silent;

/// A pass that [`Document::optimize`] can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// `sccp`
    Sccp,
    /// `ipsccp<no-func-spec>`
    IpsccpNoFuncSpec,
    /// `ipsccp`, which also specializes functions.
    Ipsccp,
    /// `ppc-bool-ret-to-int`
    BoolToInt,
    /// `mem2reg`, which here also drops `optnone`.
    Mem2Reg,
}

impl Pass {
    /// Every pass.
    pub const ALL: &[Pass] = &[Pass::Sccp, Pass::IpsccpNoFuncSpec, Pass::Ipsccp, Pass::BoolToInt, Pass::Mem2Reg];

    /// Its name in `opt -passes=`.
    pub fn name(self) -> &'static str {
        match self {
            Pass::Sccp => "sccp",
            Pass::IpsccpNoFuncSpec => "ipsccp<no-func-spec>",
            Pass::Ipsccp => "ipsccp",
            Pass::BoolToInt => "ppc-bool-ret-to-int",
            Pass::Mem2Reg => "mem2reg",
        }
    }
}

impl Document {
    /// Rewrites the module, unless it was loaded with the 3.9 profile. Places in later diagnostics still refer to the input.
    pub fn optimize(&mut self, pass: Pass) -> Result<Report<()>, Error> {
        self.optimize_with(pass, FuncSpec::default())
    }

    /// As [`optimize`](Self::optimize), with other settings for the specialization in [`Pass::Ipsccp`].
    pub fn optimize_with(&mut self, pass: Pass, settings: FuncSpec) -> Result<Report<()>, Error> {
        let (affects, diagnostics) = self.run(pass, settings).map_err(|error| self.refusal(&error))?;
        Ok(self.report((), affects, diagnostics))
    }

    /// Runs a pass. Gives the kind of its result, and its warnings.
    pub(super) fn run(&mut self, pass: Pass, settings: FuncSpec) -> Result<(Affects, Vec<Diagnostic>), Diagnostic> {
        self.require_current_release()?;
        let functions = self.functions().to_vec();
        let solves = !matches!(pass, Pass::BoolToInt | Pass::Mem2Reg);
        if solves {
            check_struct_fields(&self.module)?;
        }
        let module = &mut self.module;
        // The solver sees to this itself.
        let layout_warning = if solves { None } else { module.infer_layout() };
        let mut diagnostics = match pass {
            Pass::Sccp | Pass::IpsccpNoFuncSpec | Pass::Ipsccp => run_sccp(module, pass, settings),
            Pass::BoolToInt => {
                let width = bool_to_int::width_of_triple(module);
                let mut warnings = bool_to_int::run(module, &functions, width.unwrap_or(64), &mut Silent);
                let message = "the target is not PowerPC, so the pass ran as for 64-bit PowerPC";
                warnings.extend(width.is_none().then(|| Diagnostic::warning(Span::NONE, message)));
                warnings
            }
            Pass::Mem2Reg => {
                let message = "dropped `optnone` to promote the slots; LLVM's mem2reg skips such functions";
                Vec::from_iter(mem2reg::run(module).map(|first| Diagnostic::warning(module[first].span, message)))
            }
        };
        diagnostics.extend(layout_warning);
        self.forget_derived();
        Ok((if solves { Affects::LATTICE } else { Affects::empty() }, diagnostics))
    }
}

/// Runs `sccp` or `ipsccp` on a module, and gives the warnings.
fn run_sccp(module: &mut Module, pass: Pass, settings: FuncSpec) -> Vec<Diagnostic> {
    let scope = if pass == Pass::Sccp { Scope::Function } else { Scope::Module };
    let skipped = module
        .definitions()
        .find(|&function| scope == Scope::Function && module.has_fn_attr(function, AttrKind::OptNone));
    let skipped = skipped.map(|function| {
        Diagnostic::warning(module[function].span, "`sccp` skips this function, and any other that is `optnone`")
            .with_help("`-passes=mem2reg,sccp` drops the attribute and promotes the stack slots first")
    });
    let request = Request { automatic: (pass == Pass::Ipsccp).then_some(settings), calls: Vec::new() };
    let solution = run_pass(module, scope, &request, &mut Silent);
    skipped.into_iter().chain(solution.warnings(module)).collect()
}
