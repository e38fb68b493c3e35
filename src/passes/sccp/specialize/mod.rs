//! Function specialization: a copy of a function for the constants that some of its calls pass.
//!
//! All calls of a function share its arguments' states, so two calls with different constants leave
//! it knowing neither. A clone has states of its own. After the solve, each call with a constant
//! argument is a candidate ([`candidates`]). What the constants would save is estimated
//! ([`savings`]), the best candidates are cloned ([`ranking`]), and the solver resumes in the
//! clones. If a clone's result is constant, the states that were computed from the old result are
//! reset and found again. The clones may themselves pass constants, so all this repeats for some
//! rounds.
//!
//! LLVM takes its costs from the target. Ours are [`Estimate`]s with bounds, and a choice that
//! could go the other way within those bounds is recorded as a [`Doubt`].

mod candidates;
mod cost;
mod estimate;
mod frequency;
mod metrics;
mod profit;
mod ranking;
mod record;
mod savings;
mod stack_values;

use rustc_hash::FxHashMap;

pub(crate) use self::candidates::{ArgumentObstacle, FunctionObstacle};
pub(crate) use self::estimate::Estimate;
pub(crate) use self::profit::{Figures, Shortfall};
pub(crate) use self::record::{ConstantArg, Doubt, Specializations, Verdict};

use self::metrics::Metrics;
use super::{Cell, Solver, What, tracking};
use crate::ir::{CastOp, Cloner, Global, Inst, Linkage, MdKind, Op, Type, Value, Visibility};
use crate::protocol::FuncSpec;

/// No more is cloned once the clones have this many instructions.
const MAX_CLONED_INSTS: usize = 4_000_000;

/// LLVM keeps a round's functions in a set that is in order of insertion up to this size, and of
/// address beyond it.
const ORDERED_ORIGINALS: usize = 8;

/// What is to be specialized.
#[derive(Clone, Default)]
pub(crate) struct Request {
    /// All that LLVM would with these settings.
    pub automatic: Option<FuncSpec>,
    /// These calls, whatever they save.
    pub calls: Vec<Inst>,
}

/// A function with constants for some of its arguments, which is worth a clone.
struct Candidate {
    function: Global,
    signature: Vec<ConstantArg>,
    figures: Figures,
    /// All calls that asked for it.
    calls: Vec<Inst>,
    is_requested: bool,
    clone: Option<Global>,
}

struct Specializer<'s, 'a> {
    solver: &'s mut Solver<'a>,
    request: &'s Request,
    settings: FuncSpec,
    metrics: FxHashMap<Global, Metrics>,
    /// The size of each function's clones so far.
    growth: FxHashMap<Global, Estimate>,
    cloner: Cloner,
    /// How many stack slots have become variables.
    promoted: u32,
    record: Specializations,
}

impl Solver<'_> {
    /// Goes on from the module's fixed point.
    pub(super) fn specialize(&mut self) {
        let request = &std::mem::take(&mut self.request);
        if request.automatic.is_none() && request.calls.is_empty() {
            return;
        }
        let mut specializer = Specializer {
            solver: self,
            request,
            settings: request.automatic.unwrap_or_default(),
            metrics: FxHashMap::default(),
            growth: FxHashMap::default(),
            cloner: Cloner::default(),
            promoted: 0,
            record: Specializations::default(),
        };
        for _ in 0..specializer.settings.max_iters {
            if !specializer.run_round() {
                break;
            }
        }
        let has_changed = specializer.promoted > 0 || !specializer.record.clones.is_empty();
        self.solution.specializations = specializer.record;
        if has_changed {
            self.announce(None, What::FixedPoint(None));
        }
    }
}

impl Specializer<'_, '_> {
    /// Gives whether it made a clone.
    fn run_round(&mut self) -> bool {
        let mut candidates = Vec::new();
        for function in self.solver.module.definitions().collect::<Vec<_>>() {
            self.find_candidates(function, &mut candidates);
        }
        let mut originals = Vec::new();
        let mut clones = Vec::new();
        for index in self.choose(&candidates) {
            let candidate = &mut candidates[index];
            if self.record.origins.len() > MAX_CLONED_INSTS {
                self.record.doubt(candidate.function, Doubt::TooManyClones);
                break;
            }
            clones.push(self.create_specialization(candidate));
            if !originals.contains(&candidate.function) {
                originals.push(candidate.function);
            }
        }
        if clones.is_empty() {
            return false;
        }
        self.solver.resume_in(&clones);

        let is_ordered = originals.len() <= ORDERED_ORIGINALS;
        let mut calls_left = Vec::new();
        for &original in &originals {
            // The candidates of one function are neighbours.
            let start = candidates.iter().position(|other| other.function == original).unwrap_or(0);
            let count =
                candidates[start..].iter().take_while(|other| other.function == original).count();
            calls_left.push(self.update_call_sites(original, &candidates[start..start + count]));
        }
        if !is_ordered {
            self.doubt_deaths(&originals, &calls_left);
        }
        self.reset_results(&clones);

        let mut promoting = 0;
        for &original in &originals {
            if self.metrics[&original].is_recursive && self.promote_stack_values(original) {
                promoting += 1;
                if promoting > 1 && !is_ordered {
                    self.record.doubt(original, Doubt::AddressOrder);
                }
            }
        }
        true
    }

    fn create_specialization(&mut self, candidate: &mut Candidate) -> Global {
        let original = candidate.function;
        let module = &mut *self.solver.module;
        let suffix = format!(".specialized.{}", self.record.clones.len() + 1);
        let cloned = self.cloner.clone_function(module, original, &suffix);
        let clone = cloned.function;
        let symbol = &mut module[clone].symbol;
        symbol.linkage = Linkage::Internal;
        symbol.visibility = Visibility::Default;
        symbol.dll_storage = None;
        symbol.dso_local = true;
        // The copies that carry predicates go, and no new ones are made: a clone knows nothing of
        // its branches. LLVM tells them by their form, so any other `bitcast` to the same type goes
        // too.
        for inst in module.function_insts(clone).collect::<Vec<_>>() {
            if let (Op::Cast(CastOp::BitCast), &[source]) = (module[inst].op, module.operands(inst))
                && module.type_of(source) == module[inst].ty
            {
                module.replace_all_uses(inst.into(), source);
                module.erase_inst(inst);
            }
        }
        self.record.add_clone(candidate, &cloned);
        self.doubt_unmodelled(candidate);
        *self.growth.entry(original).or_default() += candidate.figures.clone_size();
        candidate.clone = Some(clone);

        self.solver.add_clone(original, clone, &candidate.signature, candidate.calls[0]);
        for &call in &candidate.calls {
            // What a recursive call passes is different in each clone, so it is matched afterwards.
            if self.solver.function(call) != original {
                self.redirect(call, clone);
            }
        }
        clone
    }

    fn doubt_unmodelled(&mut self, candidate: &Candidate) {
        let module = &*self.solver.module;
        let has_profile = |function: Global| {
            module[function].attachments.iter().any(|attachment| attachment.kind == MdKind::PROF)
        };
        let mut callers = candidate.calls.iter().filter_map(|&call| module.function_of(call));
        if has_profile(candidate.function) || callers.any(has_profile) {
            self.record.doubt(candidate.function, Doubt::EntryCounts);
        }
        let blocks = module.function(candidate.function).blocks.iter();
        let mut addresses =
            blocks.flat_map(|&block| module.users(block)).filter(|user| user.is_constant());
        if addresses.any(|address| module.users(address).any(Value::is_constant)) {
            self.record.doubt(candidate.function, Doubt::BlockAddresses);
        }
    }

    fn redirect(&mut self, call: Inst, clone: Global) {
        let callee = self.solver.module.operands(call).len() - 1;
        self.solver.module.set_operand(call, callee, clone.into());
        self.record.verdicts.insert(call, Verdict::Specialized(clone));
        self.solver.announce(Some(call), What::Redirect { call, clone });
    }

    /// The executable calls of a function, in the order of its use-list.
    fn live_calls(&self, function: Global) -> Vec<Inst> {
        let module = &*self.solver.module;
        let users = module.users(function).filter_map(Value::as_inst);
        users
            .filter(|&call| module.called_function(call) == Some(function) && self.is_live(call))
            .collect()
    }

    fn is_live(&self, inst: Inst) -> bool {
        self.solver.module[inst]
            .block
            .is_some_and(|block| self.solver.solution.is_executable(block))
    }

    /// Sends each remaining call to the best clone that fits what it now passes. An original that
    /// only itself still calls is dead.
    fn update_call_sites(&mut self, original: Global, candidates: &[Candidate]) -> CallsLeft {
        let mut left = CallsLeft::default();
        for call in self.live_calls(original) {
            let caller = self.solver.function(call);
            match self.best_clone(call, candidates) {
                Some(clone) => self.redirect(call, clone),
                None if caller != original => left.callers.push(caller),
                None => {}
            }
        }
        let is_private = self.solver.solution.tracked_arguments.contains(original)
            && tracking::can_track_arguments(self.solver.module, original).is_ok();
        left.could_die = is_private;
        if is_private && left.callers.is_empty() {
            self.record.dead.insert(original);
            self.solver.mark_function_unreachable(original);
        }
        left
    }

    /// A call in a function that has just died no longer counts. So if only such calls are left,
    /// the outcome depends on which of the two functions LLVM happens to look at first.
    fn doubt_deaths(&mut self, originals: &[Global], calls_left: &[CallsLeft]) {
        let module = &*self.solver.module;
        let has_just_died = |function: Global| {
            self.record.dead.contains(&function) && originals.contains(&function)
        };
        let mut unsure = Vec::new();
        for (&original, left) in originals.iter().zip(calls_left) {
            let mut callers = module.users(original).filter_map(|user| module.function_of(user));
            if left.could_die
                && left.callers.iter().all(|&caller| has_just_died(caller))
                && callers.any(|caller| caller != original && has_just_died(caller))
            {
                unsure.push(original);
            }
        }
        for original in unsure {
            self.record.doubt(original, Doubt::AddressOrder);
        }
    }

    /// A state only ever gets worse, so a call cannot learn its clone's constant result by a merge.
    /// It starts again instead, with all that was computed from it.
    fn reset_results(&mut self, clones: &[Global]) {
        let mut invalidated = super::resume::Invalidated::default();
        for &clone in clones {
            let (module, solution) = (&*self.solver.module, &self.solver.solution);
            let ty = module.return_type(clone);
            let is_known = |cell| {
                let state = solution.state(cell);
                if module.types.is_struct(ty) {
                    solution.lattice.is_constant(state)
                } else {
                    !solution.lattice.varies(state)
                }
            };
            if ty == Type::VOID || !Cell::contents(clone).fields(module).all(is_known) {
                continue;
            }
            for call in module.users(clone).filter_map(Value::as_inst).collect::<Vec<_>>() {
                self.solver.reset_call(call, &mut invalidated);
            }
        }
        self.solver.resume_after(invalidated);
    }
}

/// The calls of an original that no clone has taken over.
#[derive(Default)]
struct CallsLeft {
    /// The other functions that have such a call.
    callers: Vec<Global>,
    /// Whether the module has all its calls.
    could_die: bool,
}
