//! Which functions can be cloned, and which constants of a call are of use to a clone.

use rustc_hash::FxHashMap;

use super::estimate::Odds;
use super::metrics::Metrics;
use super::profit::Appraisal;
use super::{Candidate, ConstantArg, Doubt, Estimate, Specializer, Verdict};
use crate::fold;
use crate::ir::attributes::AttrKind;
use crate::ir::{CastOp, Constant, Global, GlobalKind, Inst, Module, Op, Value};
use crate::passes::sccp::Cell;

/// How many offsets, casts and aliases LLVM looks through for the variable behind an address.
const MAX_LOOKUP: usize = 10;

/// Why no call of a function is specialized.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FunctionObstacle {
    Attribute(AttrKind),
    /// This instruction must not be duplicated.
    NotDuplicatable(Inst),
    /// It has this size, which is under the floor.
    TooSmall(Estimate),
}

/// Why a constant that a call passes is not worth a clone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ArgumentObstacle {
    Unused,
    /// Only pointers, integers, floats and structs count.
    Type,
    /// Only pointers count under these settings.
    Literal,
    /// The callee gets a copy of what it points to.
    ByValue,
    /// All calls pass the same, so the solver has it already.
    AlreadyConstant,
    Poison,
    /// It points into a variable that may change.
    MutableAddress,
}

impl Specializer<'_, '_> {
    /// Adds the signatures with which calls of `function` are worth a clone.
    pub(super) fn find_candidates(&mut self, function: Global, candidates: &mut Vec<Candidate>) {
        let module = &*self.solver.module;
        let data = module.function(function);
        let is_clone = self.record.origins.contains_key(&function.into());
        if data.args.is_empty() || is_clone || !self.solver.solution.is_executable(data.blocks[0]) {
            return;
        }
        let is_requested = |&call: &Inst| module.called_function(call) == Some(function);
        let has_request = self.request.calls.iter().any(is_requested);
        if self.request.automatic.is_none() && !has_request {
            return;
        }
        let is_first_look = !self.metrics.contains_key(&function);
        let Some(large_enough) = self.check_function(function) else { return };
        let is_recursive = self.metrics[&function].is_recursive;
        // Only numbers can have become constant since the last round, unless it calls itself.
        if !self.settings.for_literal_constant && !is_first_look && !is_recursive {
            return;
        }
        if is_first_look && is_recursive {
            if large_enough.is_in_doubt() && !self.stack_values(function).is_empty() {
                self.record.doubt(function, Doubt::NearThreshold);
            }
            if large_enough.likely {
                self.promote_stack_values(function);
            }
        }
        if large_enough.possibly || has_request {
            self.weigh_calls(function, large_enough, candidates);
        }
    }

    /// Whether the function is large enough, or `None` if it cannot be cloned at any size.
    fn check_function(&mut self, function: Global) -> Option<Odds> {
        let module = &mut *self.solver.module;
        let forbidding = [
            AttrKind::NoDuplicate,
            AttrKind::MinSize,
            AttrKind::OptimizeForSize,
            AttrKind::AlwaysInline,
        ];
        if let Some(kind) = forbidding.into_iter().find(|&kind| module.has_fn_attr(function, kind))
        {
            self.record.obstacles.insert(function, FunctionObstacle::Attribute(kind));
            return None;
        }
        let metrics =
            self.metrics.entry(function).or_insert_with(|| Metrics::new(module, function));
        if let Some(inst) = metrics.not_duplicatable {
            self.record.obstacles.insert(function, FunctionObstacle::NotDuplicatable(inst));
            return None;
        }
        // The floor leaves small functions to the inliner, which will not touch a `noinline` one.
        let is_exempt =
            !self.settings.for_literal_constant && module.has_fn_attr(function, AttrKind::NoInline);
        if self.settings.force || is_exempt {
            return Some(Odds::YES);
        }
        let large_enough =
            metrics.size.at_least(Estimate::exact(self.settings.min_function_size.into()));
        if !large_enough.likely {
            self.record.obstacles.insert(function, FunctionObstacle::TooSmall(metrics.size));
        }
        Some(large_enough)
    }

    /// Calls with the same constants share one candidate.
    fn weigh_calls(
        &mut self,
        function: Global,
        large_enough: Odds,
        candidates: &mut Vec<Candidate>,
    ) {
        let mut groups: Vec<(Vec<ConstantArg>, Vec<Inst>)> = Vec::new();
        let mut indices: FxHashMap<Vec<ConstantArg>, usize> = FxHashMap::default();
        for call in self.live_calls(function) {
            match self.signature(function, call) {
                Ok(signature) => {
                    let index = *indices.entry(signature.clone()).or_insert(groups.len());
                    if index == groups.len() {
                        groups.push((signature, Vec::new()));
                    }
                    groups[index].1.push(call);
                }
                Err(verdict) => {
                    self.record.verdicts.insert(call, *verdict);
                }
            }
        }
        for (signature, calls) in groups {
            let is_requested = calls.iter().any(|call| self.request.calls.contains(call));
            if !is_requested && (self.request.automatic.is_none() || !large_enough.possibly) {
                continue;
            }
            let Appraisal { figures, shortfall, odds, doubt } = self.appraise(function, &signature);
            let odds = if is_requested { Odds::YES } else { odds.and(large_enough) };
            if odds.is_in_doubt() {
                self.record.doubt(calls[0], doubt);
            }
            if odds.likely {
                candidates.push(Candidate {
                    function,
                    signature,
                    figures,
                    calls,
                    is_requested,
                    clone: None,
                });
            } else if let Some(shortfall) = shortfall {
                for call in calls {
                    self.record.verdicts.insert(call, Verdict::Unprofitable(shortfall, figures));
                }
            }
        }
    }

    /// The constants of a call that are of use to a clone, if it has any.
    fn signature(
        &mut self,
        function: Global,
        call: Inst,
    ) -> Result<Vec<ConstantArg>, Box<Verdict>> {
        let module = &*self.solver.module;
        let is_min_size =
            |attrs| module.attributes.has(module.attributes.function(attrs), AttrKind::MinSize);
        if module[call].op.call().is_some_and(|call| is_min_size(call.attrs)) {
            return Err(Verdict::MinSize.into());
        }
        let mut signature = Vec::new();
        let mut obstacles = Vec::new();
        for position in 0..module.function(function).args.len() {
            let Some(passed) =
                self.candidate_constant(self.solver.module.call_args(call)[position])
            else {
                continue;
            };
            match self.check_argument(function, position).and(passed) {
                Ok(value) => signature.push(ConstantArg { position, value }),
                Err(obstacle) => obstacles.push((position, obstacle)),
            }
        }
        if signature.is_empty() {
            Err(Verdict::NoUsefulConstant(obstacles).into())
        } else {
            Ok(signature)
        }
    }

    /// Whether a clone could learn anything from a constant in this position.
    fn check_argument(&self, function: Global, position: usize) -> Result<(), ArgumentObstacle> {
        let (module, solution) = (&*self.solver.module, &self.solver.solution);
        let arg = module.function(function).args[position];
        let (types, ty) = (&module.types, module[arg].ty);
        let is_literal = types.is_int(ty) || types.is_float(ty) || types.is_struct(ty);
        let varies = |cell| solution.lattice.varies(solution.state(cell));
        if !module.is_used(arg) {
            Err(ArgumentObstacle::Unused)
        } else if !types.is_ptr(ty) && !is_literal {
            Err(ArgumentObstacle::Type)
        } else if is_literal && !self.settings.for_literal_constant {
            Err(ArgumentObstacle::Literal)
        } else if self.solver.gets_a_copy(function, position) {
            Err(ArgumentObstacle::ByValue)
        } else if solution.tracked_arguments.contains(function)
            && !Cell::of(arg).fields(module).any(varies)
        {
            Err(ArgumentObstacle::AlreadyConstant)
        } else {
            Ok(())
        }
    }

    /// The constant that a passed value is, or what is wrong with that constant. `None` if the
    /// value varies.
    pub(super) fn candidate_constant(
        &mut self,
        value: Value,
    ) -> Option<Result<Value, ArgumentObstacle>> {
        let module = &mut *self.solver.module;
        let constant = self.solver.solution.constant_or_undef(module, value)?;
        let variable =
            underlying_global(module, constant).and_then(|global| module[global].as_variable());
        let is_mutable = module.types.is_ptr(module.type_of(constant))
            && variable.is_some_and(|variable| !variable.constant);
        Some(if module.is_poison(value) {
            Err(ArgumentObstacle::Poison)
        } else if is_mutable && !self.settings.on_address {
            Err(ArgumentObstacle::MutableAddress)
        } else {
            Ok(constant)
        })
    }
}

/// The global that a constant address points into.
fn underlying_global(module: &Module, mut address: Value) -> Option<Global> {
    for _ in 0..MAX_LOOKUP {
        let has_base = match (module.constant(address), address.as_global()) {
            (Some(Constant::Expr(expr)), _) => matches!(
                expr.op,
                Op::Gep { .. } | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast)
            ),
            (_, Some(global)) => {
                matches!(module[global].kind, GlobalKind::Alias)
                    && !fold::is_interposable(module, global)
            }
            _ => false,
        };
        if !has_base {
            break;
        }
        address = module.operands(address)[0];
    }
    address.as_global()
}
