//! Calls with constant arguments: intrinsics, and the C library's mathematical functions.

mod float;
mod integer;
mod library;
mod math;
mod vector;

use super::constants::{Values, fixed_lanes, null_is_defined, splat_value};
use super::{Doubt, Folded, is_double_double};
use crate::ir::attributes::AttrKind;
use crate::ir::intrinsics::Intrinsic;
use crate::ir::{Constant, Feature, Global, Inst, Module, Type, Value};

/// How an intrinsic that LLVM can fold is folded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    /// Lane by lane, on integers.
    Integer,
    /// Lane by lane, with a result that does not depend on the floating-point environment.
    Exact,
    /// Lane by lane, unless the call is `strictfp`.
    Rounded,
    /// Lane by lane, in the environment that the call's last arguments name.
    Constrained,
    /// On whole vectors.
    Vector,
    Other,
    /// Intrinsics of one target, which are not modelled. Their names are prefixes.
    Target,
}

const FAMILIES: [(Family, &str); 7] = [
    (
        Family::Integer,
        "abs bitreverse bswap clmul ctlz ctpop cttz fshl fshr pdep pext \
         scmp ucmp smax smin umax umin sadd.sat ssub.sat uadd.sat \
         usub.sat smul.fix smul.fix.sat",
    ),
    (Family::Exact, "canonicalize ceil copysign fabs floor is.fpclass nearbyint rint round roundeven trunc"),
    (
        Family::Rounded,
        "atan convert.from.fp16 convert.to.fp16 cos cosh exp exp10 exp2 fma fmuladd fptosi.sat fptoui.sat ldexp log \
         log10 log2 maximum maximumnum maxnum minimum minimumnum minnum pow powi sin sinh sqrt",
    ),
    (
        Family::Constrained,
        "ceil fadd fcmp fcmps fdiv floor fma fmul fmuladd frem fsub nearbyint rint round roundeven trunc",
    ),
    (
        Family::Vector,
        "get.active.lane.mask masked.load vector.extract vector.insert vector.interleave2 vector.interleave3 \
         vector.interleave4 vector.interleave5 vector.interleave6 vector.interleave7 vector.interleave8 \
         vector.reduce.add vector.reduce.and vector.reduce.mul vector.reduce.or vector.reduce.smax vector.reduce.smin \
         vector.reduce.umax vector.reduce.umin vector.reduce.xor",
    ),
    (Family::Other, "is.constant launder.invariant.group strip.invariant.group"),
    (
        Family::Target,
        "aarch64.sve.convert.from.svbool amdgcn.cos amdgcn.cube amdgcn.fma.legacy amdgcn.fmul.legacy amdgcn.fract \
         amdgcn.perm amdgcn.s.bitreplicate amdgcn.s.quadmask amdgcn.s.wqm amdgcn.sin amdgcn.wave.reduce. arm.mve.vctp \
         nvvm.add.r nvvm.ceil. nvvm.d2i.r nvvm.d2ll. nvvm.d2u nvvm.div.r nvvm.f2i. nvvm.f2ll. nvvm.f2u nvvm.fabs \
         nvvm.floor. nvvm.fma.r nvvm.fmax. nvvm.fmin. nvvm.mul.r nvvm.rcp.r nvvm.round. nvvm.saturate. nvvm.sqrt. \
         wasm.alltrue wasm.anytrue wasm.dot wasm.trunc.signed wasm.trunc.unsigned x86.avx512.cvtts x86.avx512.vcvtsd2 \
         x86.avx512.vcvtss2 x86.sse.cvtss2si x86.sse.cvttss2si x86.sse2.cvtsd2si x86.sse2.cvttsd2si",
    ),
];

/// Among the intrinsics that are folded lane by lane, these do not make poison of poison.
const STOPS_POISON: &str = "clmul pdep pext \
                            convert.from.fp16 convert.to.fp16 copysign fabs fma fmuladd fptosi.sat fptoui.sat ldexp maximum \
                            maximumnum maxnum minimum minimumnum minnum";

#[derive(Clone, Copy)]
enum Callee {
    /// A constrained intrinsic goes by the name of its operation.
    Intrinsic(Family, &'static str),
    Library(library::Function),
}

/// What a call calls, if it is something that LLVM tries to fold. Those that return a struct are left out,
/// as the solver never folds them.
fn callee(m: &Module, call: Inst) -> Option<Callee> {
    let function = m.called_function(call)?;
    let name = m.global_name(function);
    let callee = match Intrinsic::find(name, m.dialect) {
        None => Callee::Library(library::Function::named(name).filter(|function| function.is_folded_in(m.dialect))?),
        Some(intrinsic) => {
            let name = intrinsic.name();
            let operation = name.strip_prefix("experimental.constrained.");
            let is_member = |family, member| match family {
                Family::Constrained => operation == Some(member),
                Family::Target => name.starts_with(member),
                _ => name == member,
            };
            let row =
                FAMILIES.iter().find(|(family, names)| names.split(' ').any(|member| is_member(*family, member)))?;
            if matches!(name, "clmul" | "pdep" | "pext") && !m.has(Feature::FoldsBitPermutations) {
                return None;
            }
            // The folds rely on the arguments' types.
            intrinsic.overloads(m, m[function].value_type)?;
            Callee::Intrinsic(row.0, operation.unwrap_or(name))
        }
    };
    let needs_default_environment = matches!(callee, Callee::Library(_) | Callee::Intrinsic(Family::Rounded, _));
    let is_barred = is_no_builtin(m, call) || needs_default_environment && has_attribute(m, call, AttrKind::StrictFp);
    (!is_barred).then_some(callee)
}

fn has_attribute(m: &Module, call: Inst, kind: AttrKind) -> bool {
    let declared = m.called_function(call).map(|callee| m.function(callee).attrs);
    let mut lists = m[call].op.call().map(|call| call.attrs).into_iter().chain(declared);
    lists.any(|list| m.attributes.has(m.attributes.function(list), kind))
}

fn is_no_builtin(m: &Module, call: Inst) -> bool {
    has_attribute(m, call, AttrKind::NoBuiltin) && !has_attribute(m, call, AttrKind::Builtin)
}

/// Whether [`call`] may fold the call, given constant arguments.
pub fn can_fold_call(m: &Module, call: Inst) -> bool {
    callee(m, call).is_some()
}

/// The call `inst` with `args` for its arguments, less those that are metadata. The callee's `"no-builtins"` counts.
pub fn call(m: &mut Module, inst: Inst, args: &[Value]) -> Folded {
    match m.called_function(inst) {
        Some(callee) => call_with_library_of(m, callee, inst, args),
        None => Folded::default(),
    }
}

/// As [`call`], where it is the attributes of `asked` that may rule out functions of the C library.
pub fn call_with_library_of(m: &mut Module, asked: Global, inst: Inst, args: &[Value]) -> Folded {
    let mut site = Site { m, inst, doubt: None };
    let value = match callee(site.m, inst) {
        None => None,
        Some(Callee::Library(function)) => site.library(function, asked, args),
        Some(Callee::Intrinsic(Family::Target, name)) => site.unmodelled(name),
        Some(Callee::Intrinsic(Family::Other, name)) => args.first().and_then(|&arg| site.other(name, arg)),
        Some(Callee::Intrinsic(Family::Vector, name)) => site.vector(name, args),
        Some(Callee::Intrinsic(family, name)) => site.lane_by_lane(family, name, args),
    };
    Folded { value, doubt: site.doubt }
}

/// A call that is being folded.
struct Site<'m> {
    m: &'m mut Module,
    inst: Inst,
    doubt: Option<Doubt>,
}

impl Site<'_> {
    /// The type of the result, or of one of its lanes.
    fn scalar_type(&self) -> Type {
        self.m.types.scalar(self.m[self.inst].ty)
    }

    fn unmodelled(&mut self, name: &'static str) -> Option<Value> {
        self.doubt = Some(Doubt::Call(name));
        None
    }

    fn lane_by_lane(&mut self, family: Family, name: &'static str, args: &[Value]) -> Option<Value> {
        let ty = self.m[self.inst].ty;
        let Some((_, scalable)) = self.m.types.lanes(ty) else { return self.scalar(family, name, args) };
        // An argument that is no vector is the same for every lane.
        let lane = |site: &mut Self, pick: &dyn Fn(&mut Module, Value) -> Option<Value>| {
            let pick =
                |&arg: &Value| if site.m.types.is_vector(site.m.type_of(arg)) { pick(site.m, arg) } else { Some(arg) };
            let args = args.iter().map(pick).collect::<Option<Values>>()?;
            site.scalar(family, name, &args)
        };
        if scalable {
            let folded = lane(self, &splat_value).filter(|_| family != Family::Constrained)?;
            return Some(self.m.const_splat(ty, folded));
        }
        let lanes = (0..fixed_lanes(self.m, ty)?).map(|at| lane(self, &|m, arg| m.const_member(arg, at.into())));
        let lanes = lanes.collect::<Option<Vec<_>>>()?;
        Some(self.m.const_aggregate(ty, &lanes))
    }

    fn scalar(&mut self, family: Family, name: &'static str, args: &[Value]) -> Option<Value> {
        let spreads_poison = family != Family::Constrained && !STOPS_POISON.split(' ').any(|other| other == name);
        if spreads_poison && args.iter().any(|&arg| self.m.is_poison(arg)) {
            return Some(self.m.const_poison(self.scalar_type()));
        }
        let is_rounded =
            ["fma", "fdiv", "frem", "fmuladd", "fpto", "ldexp"].iter().any(|start| name.starts_with(start));
        if is_rounded && args.iter().any(|&arg| is_double_double(self.m, self.m.type_of(arg))) {
            self.doubt = Some(Doubt::DoubleDouble);
        }
        match family {
            Family::Integer => self.integer(name, args),
            Family::Constrained => self.constrained(name, args),
            _ => self.float(name, args),
        }
    }

    fn other(&mut self, name: &str, arg: Value) -> Option<Value> {
        if name == "is.constant" {
            return is_manifest(self.m, arg).then(|| self.m.const_bool(true));
        }
        let space = self.m.types.addr_space(self.m.type_of(arg))?;
        (self.m.is_null(arg) && !null_is_defined(self.m, self.m.function_of(self.inst), space)).then_some(arg)
    }
}

/// Whether a constant is known in full when compiling: it has no address and no `undef` in it.
fn is_manifest(m: &Module, constant: Value) -> bool {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut pending = vec![constant];
    while let Some(value) = pending.pop() {
        match m.constant(value) {
            Some(Constant::Aggregate | Constant::Expr(_)) => {
                pending.extend(m.operands(value).iter().filter(|&&operand| seen.insert(operand)));
            }
            Some(plain) if plain.is_plain() && !m.is_undef(value) => {}
            _ => return false,
        }
    }
    true
}
