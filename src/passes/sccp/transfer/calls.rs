//! Calls and returns: into functions that are tracked, and through those that can be folded.
//!
//! A tracked function has one state for each argument and one for its result, which all its calls
//! share. A call merges what it passes into the arguments, and a `ret` merges into the result,
//! whose users are the calls. So two calls with different constants spoil each other's result.

use smallvec::SmallVec;

use super::{MAX_EXTENSIONS, one};
use crate::fold;
use crate::ir::attributes::{AttrKind, packed::Memory};
use crate::ir::{Arg, Global, Inst, IntPredicate, Type, Value};
use crate::num::{Int, Range};
use crate::passes::sccp::callees::Intrinsic;
use crate::passes::sccp::{Cell, Inputs, Rule, Solver, State, promises};

impl Solver<'_> {
    pub(super) fn visit_return(&mut self, inst: Inst) {
        let function = self.function(inst);
        if !self.solution.tracks(function) {
            return;
        }
        let Some(&value) = self.module.operands(inst).first() else { return };
        for source in Cell::of(value).fields(self.module) {
            let state = self.read(source);
            self.merge_in_value(
                Cell::contents(function).field(source.field),
                state,
                Rule::Returned,
                [Some(source), None],
            );
        }
    }

    pub(super) fn visit_call(&mut self, call: Inst) {
        if self.module[call].ty != Type::VOID {
            self.visit_result(call);
        }
        if let Some(callee) = self.module.called_function(call)
            && self.solution.tracked_arguments.contains(callee)
        {
            self.mark_entry_executable(callee);
            self.pass_arguments(call, callee);
        }
    }

    pub(in crate::passes::sccp) fn visit_result(&mut self, call: Inst) {
        if let Some(callee) = self.tracked_callee(call) {
            for cell in Cell::of(call).fields(self.module) {
                let source = Cell::contents(callee).field(cell.field);
                self.merge_widening(
                    cell,
                    self.solution.state(source),
                    MAX_EXTENSIONS,
                    Rule::CallResult,
                    [Some(source), None],
                );
            }
            return;
        }
        match (self.solution.intrinsics.called_by(self.module, call), self.width(call)) {
            (Some(Intrinsic::VScale), Some(width)) => {
                self.merge_range(
                    call,
                    promises::vscale(self.module, self.function(call), width),
                    Rule::VScale,
                    [None; 2],
                );
            }
            (Some(Intrinsic::VectorLength), Some(width)) => self.visit_vector_length(call, width),
            (Some(Intrinsic::OnRanges(operation)), Some(_)) => {
                let mut ranges = SmallVec::<[Range; 2]>::new();
                for number in 0..self.module.call_args(call).len() {
                    let (arg, state) = self.operand(call, number);
                    match self.width(arg) {
                        Some(width) if !state.is_unknown_or_undef() => {
                            ranges.push(self.range(state, width))
                        }
                        _ => return,
                    }
                }
                self.merge_range(
                    call,
                    operation(&ranges),
                    Rule::Arithmetic,
                    self.first_arguments(call),
                );
            }
            _ => self.visit_opaque_call(call),
        }
    }

    /// `llvm.experimental.get.vector.length` is at most the count and the number of lanes, and the
    /// count if that fits.
    fn visit_vector_length(&mut self, call: Inst, result_width: u32) {
        let width = self
            .module
            .call_args(call)
            .iter()
            .filter_map(|&arg| self.width(arg))
            .max()
            .unwrap_or(result_width);
        let [count, mut lanes, scalable] = [0, 1, 2].map(|number| {
            let (arg, state) = self.operand(call, number);
            self.range(state, self.width(arg).unwrap_or(width)).zext(width)
        });
        if scalable.single_element().is_some_and(Int::is_one) {
            lanes = lanes.mul(&promises::vscale(self.module, self.function(call), width));
        }
        let length = if count.icmp(IntPredicate::Ule, &lanes) {
            count
        } else {
            Range::inclusive(Int::zero(width), &count.unsigned_max().umin(&lanes.unsigned_max()))
        };
        self.merge_range(
            call,
            length.truncate(result_width, false),
            Rule::Arithmetic,
            self.first_arguments(call),
        );
    }

    fn visit_opaque_call(&mut self, call: Inst) {
        if self.module.types.is_struct(self.module[call].ty) {
            return self.mark_overdefined(call, Rule::OpaqueCall, [None; 2]);
        }
        if self.can_fold(call) && self.try_to_fold(call) {
            return;
        }
        let function = self.function(call);
        let promised = promises::result_attribute_state(
            self.module,
            &mut self.solution.lattice,
            call,
            function,
        );
        self.merge_in_value(Cell::of(call), promised, Rule::OpaqueCall, [None; 2]);
    }

    fn can_fold(&mut self, call: Inst) -> bool {
        let module = &*self.module;
        let declared = module.called_function(call).filter(|&it| module[it].is_declaration());
        let Some((callee, site)) = declared.zip(module[call].op.call()) else { return false };
        let known = self.foldable_calls.entry((callee, site.attrs));
        *known.or_insert_with(|| fold::can_fold_call(module, call))
    }

    /// Returns whether that settles the call for now. An argument that varies makes it overdefined,
    /// whatever its attributes promise.
    fn try_to_fold(&mut self, call: Inst) -> bool {
        let mut constants = SmallVec::<[Value; 4]>::new();
        for number in 0..self.module.call_args(call).len() {
            let arg = self.module.call_args(call)[number];
            let state = match self.module.type_of(arg) {
                Type::METADATA => continue,
                ty if self.module.types.is_struct(ty) => State::Overdefined,
                _ => self.read(Cell::of(arg)),
            };
            if let Some(constant) = self.constant(arg, state) {
                constants.push(constant);
                continue;
            }
            if !state.is_unknown_or_undef() {
                self.solution.doubts.remove(&call);
                self.mark_overdefined(call, Rule::NoFold, one(arg));
            }
            return true;
        }
        if self.solution.lattice.varies(self.solution.state(Cell::of(call))) {
            self.mark_overdefined(call, Rule::NoFold, self.first_arguments(call));
            return true;
        }
        // LLVM's `sccp` knows the C library as its one function sees it, and `ipsccp` as the callee
        // does.
        let folded = match self.single_function {
            Some(caller) => fold::call_with_library_of(self.module, caller, call, &constants),
            None => fold::call(self.module, call, &constants),
        };
        let Some(result) = self.accept(call, folded) else { return false };
        self.mark_constant(Cell::of(call), result, Rule::Fold, self.first_arguments(call));
        true
    }

    fn first_arguments(&self, call: Inst) -> Inputs {
        let mut args = self.module.call_args(call).iter().filter(|arg| arg.as_metadata().is_none());
        [args.next(), args.next()].map(|arg| arg.copied().map(Cell::of))
    }

    fn pass_arguments(&mut self, call: Inst, callee: Global) {
        let formals = SmallVec::<[Arg; 8]>::from_slice(&self.module.function(callee).args);
        for (position, &formal) in formals.iter().enumerate() {
            let is_struct = self.module.types.is_struct(self.module[formal].ty);
            if !is_struct && self.solution.state(Cell::of(formal)) == State::Overdefined
                || self.pins.contains_key(&Cell::of(formal))
            {
                continue;
            }
            if self.gets_a_copy(callee, position) {
                self.mark_overdefined(formal, Rule::ByValue, [None; 2]);
                continue;
            }
            let promised =
                promises::arg_attribute_state(self.module, &mut self.solution.lattice, formal);
            let actual = self.module.operands(call)[position];
            for cell in Cell::of(formal).fields(self.module) {
                let source = Cell::of(actual).field(cell.field);
                let passed = self.read(source);
                let passed = self.solution.lattice.intersect(passed, promised);
                self.merge_widening(
                    cell,
                    passed,
                    MAX_EXTENSIONS,
                    Rule::Passed,
                    [Some(source), None],
                );
            }
        }
    }

    /// A callee that writes no memory cannot tell a `byval` copy from the original.
    pub(in crate::passes::sccp) fn gets_a_copy(&self, callee: Global, position: usize) -> bool {
        let (attributes, list) = (&self.module.attributes, self.module.function(callee).attrs);
        let memory =
            || attributes.int(attributes.function(list), AttrKind::Memory).unwrap_or(Memory::ANY.0);
        attributes.has(attributes.param(list, position), AttrKind::ByVal)
            && memory() & Memory::everywhere(2).0 != 0
    }
}
