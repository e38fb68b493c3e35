//! One operation on constants of every kind: wide integers, all float formats, vectors, addresses and expressions.

use fastrand::Rng;

use crate::Program;
use crate::values::{
    self, BOOL, FLOAT_OPS, FLOAT_PREDICATES, FLOATS, I32, INT_OPS, INT_PREDICATES, RANGE_INTRINSICS, SCALABLE, Ty,
    flags, one_in, pick,
};

const GLOBALS: &str = r#"
@word = global i64 0, align 8
@array = constant [4 x i32] [i32 1, i32 -1, i32 300, i32 undef]
@text = unnamed_addr constant [11 x i8] c"0123456789\00"
@mixed = constant { i8, {}, i32, ptr, [2 x half], double, i1, <2 x i16>, ptr, i24, x86_fp80 } { i8 7, {} zeroinitializer, i32 -2, ptr @word, [2 x half] [half 1.0, half undef], double 2.5, i1 true, <2 x i16> <i16 1, i16 2>, ptr inttoptr (i32 64 to ptr), i24 9, x86_fp80 0xK3FFF8000000000000000 }
@zeros = constant [20 x i16] zeroinitializer
@ones = constant <4 x i32> splat (i32 -1)
@unset = constant i64 undef
@replaceable = weak constant i32 5
@absent = extern_weak global i32
@outside = external global [0 x i8]
@other = alias i8, getelementptr (i8, ptr @array, i32 4)
declare void @code()"#;
const NAMES: [&str; 16] = [
    "word",
    "array",
    "array",
    "text",
    "text",
    "mixed",
    "mixed",
    "mixed",
    "zeros",
    "ones",
    "unset",
    "replaceable",
    "absent",
    "outside",
    "other",
    "code",
];
const SOURCE_TYPES: [(&str, &str); 5] =
    [("i8", ""), ("i8", ""), ("i32", ""), ("[3 x i16]", ", i8 1"), ("{ i8, i32, ptr }", ", i32 2")];

const UNARY_INTRINSICS: &str = "atan canonicalize ceil cos cosh exp exp10 exp2 fabs floor log log10 log2 nearbyint rint round roundeven sin sinh sqrt tan trunc";
const BINARY_INTRINSICS: &str = "copysign maximum maximumnum maxnum minimum minimumnum minnum pow";
const UNARY_LIBRARY: &str = "acos asin atan cbrt ceil cos cosh erf exp exp2 fabs floor log log10 log1p log2 logb nearbyint rint \
                             round roundeven sin sinh sqrt tan tanh trunc";

fn word(rng: &mut Rng, list: &'static str) -> &'static str {
    pick(rng, &list.split(' ').collect::<Vec<_>>())
}

fn address(rng: &mut Rng, depth: u32) -> String {
    match rng.u32(..if depth == 0 { 6 } else { 12 }) {
        0 => pick(rng, &["null", "inttoptr (i64 16 to ptr)"]).into(),
        1..=5 => format!("@{}", pick(rng, &NAMES)),
        6 => format!("inttoptr (i64 {} to ptr)", expression(rng, 64, depth - 1)),
        _ => {
            let (source, rest) = pick(rng, &SOURCE_TYPES);
            let (flags, base) = (flags(rng, "getelementptr"), address(rng, depth - 1));
            let (range, last) = (pick(rng, &["", "", "", "inrange(-4, 8) "]), if source == "i8" { 50 } else { 4 });
            format!(
                "getelementptr {flags}{range}({source}, ptr {base}, i{} {}{rest})",
                pick(rng, &[32, 64]),
                rng.i32(-2..last)
            )
        }
    }
}

fn expression(rng: &mut Rng, bits: u32, depth: u32) -> String {
    match rng.u32(..if depth == 0 { 3 } else { 5 }) {
        0 => values::int(rng, bits).to_string(),
        1 | 2 => format!("ptrtoint (ptr {} to i{bits})", address(rng, depth.saturating_sub(1))),
        _ => {
            let (left, right) = (expression(rng, bits, depth - 1), expression(rng, bits, depth - 1));
            format!("{} (i{bits} {left}, i{bits} {right})", pick(rng, &["add", "sub", "xor"]))
        }
    }
}

struct Case {
    rng: Rng,
    program: Program,
    /// Whether integers may be expressions.
    symbolic: bool,
    /// Instructions that come before the operation.
    setup: String,
}

pub fn generate(seed: u64) -> Program {
    let mut rng = Rng::with_seed(seed);
    let mut case = Case { symbolic: one_in(&mut rng, 4), rng, program: Program::default(), setup: String::new() };
    let (ty, operation) = match case.rng.u32(..20) {
        0..=3 => case.binary(),
        4 | 5 => case.with_variable(),
        6 | 7 => case.compare(),
        8..=10 => case.cast(),
        11 => case.gep(),
        12 | 13 => case.load(),
        14 => case.unary(),
        15 => case.integer_intrinsic(),
        16 | 17 => case.float_intrinsic(),
        18 => case.library(),
        _ => case.constrained(),
    };
    let modes =
        ["", "", "", "", "\"denormal-fp-math\"=\"preserve-sign\" ", "\"denormal-fp-math\"=\"dynamic,positive-zero\" "];
    let (mode, setup) = (pick(&mut case.rng, &modes), case.setup);
    case.program.text =
        format!("define {ty} @p{seed}.f(ptr %p, i1 %c) {mode}{{\n{setup}  %r = {operation}\n  ret {ty} %r\n}}");
    case.program.declarations.insert(GLOBALS.into());
    case.program
}

impl Case {
    fn maybe_vector(&mut self, lane: Ty) -> Ty {
        if one_in(&mut self.rng, 3) {
            Ty::Vector(pick(&mut self.rng, &[1, 2, 2, 2, 4, SCALABLE]), lane.into())
        } else {
            lane
        }
    }

    fn int(&mut self) -> Ty {
        Ty::Int(pick(&mut self.rng, &[1, 7, 8, 16, 32, 32, 64, 64, 128, 160]))
    }

    fn float(&mut self) -> Ty {
        Ty::Float(if self.rng.bool() {
            pick(&mut self.rng, &["float", "double"])
        } else {
            pick(&mut self.rng, &FLOATS).0
        })
    }

    fn int_type(&mut self) -> Ty {
        let lane = self.int();
        self.maybe_vector(lane)
    }

    fn float_type(&mut self) -> Ty {
        let lane = self.float();
        self.maybe_vector(lane)
    }

    fn any_type(&mut self) -> Ty {
        match self.rng.u32(..5) {
            0 | 1 => self.int_type(),
            2 | 3 => self.float_type(),
            _ => self.maybe_vector(Ty::Ptr),
        }
    }

    fn value(&mut self, ty: &Ty) -> String {
        let symbolic = self.symbolic;
        values::constant(&mut self.rng, ty, &|rng, ty| match *ty {
            Ty::Ptr => Some(address(rng, 2)),
            Ty::Int(bits) if symbolic => Some(expression(rng, bits, 2)),
            _ => None,
        })
    }

    fn typed(&mut self, ty: &Ty) -> String {
        format!("{ty} {}", self.value(ty))
    }

    fn operator(&mut self) -> (Ty, &'static str) {
        match self.rng.bool() {
            true => (self.int_type(), pick(&mut self.rng, &INT_OPS)),
            false => (self.float_type(), pick(&mut self.rng, &FLOAT_OPS)),
        }
    }

    fn binary(&mut self) -> (Ty, String) {
        let (ty, op) = self.operator();
        let operation = format!("{op} {}{}, {}", flags(&mut self.rng, op), self.typed(&ty), self.value(&ty));
        (ty, operation)
    }

    /// One operand is an instruction that is not constant, which the simplifier looks into.
    fn with_variable(&mut self) -> (Ty, String) {
        let (ty, op) = self.operator();
        let (first, second) = (self.value(&ty), self.value(&ty));
        let is_float = FLOAT_OPS.contains(&op);
        let inner =
            if self.rng.bool() { op } else { pick(&mut self.rng, if is_float { &FLOAT_OPS[..] } else { &INT_OPS }) };
        let narrow = ty.shaped(Ty::Int(pick(&mut self.rng, &[1, 4, 32])));
        let definition = match self.rng.u32(..5) {
            0 => format!("select i1 %c, {ty} {first}, {ty} {second}"),
            1 if is_float => format!("{} {narrow} %n to {ty}", pick(&mut self.rng, &["uitofp", "sitofp"])),
            1 if narrow.bits() < ty.bits() => format!("{} {narrow} %n to {ty}", pick(&mut self.rng, &["zext", "sext"])),
            2 => format!("{inner} {ty} {first}, %x"),
            _ => format!("{inner} {}{ty} %x, {first}", flags(&mut self.rng, inner)),
        };
        self.setup = format!("  %x = load {ty}, ptr %p\n  %n = load {narrow}, ptr %p\n  %y = {definition}\n");
        let (variable, constant) =
            (pick(&mut self.rng, &["%x", "%y", "%y", "%y"]), pick(&mut self.rng, &[&first, &second]));
        let operands =
            if self.rng.bool() { format!("{variable}, {constant}") } else { format!("{constant}, {variable}") };
        (ty.clone(), format!("{op} {ty} {operands}"))
    }

    fn compare(&mut self) -> (Ty, String) {
        let ty = self.any_type();
        let test = match ty.scalar() {
            Ty::Float(_) => format!("fcmp {}", pick(&mut self.rng, &FLOAT_PREDICATES)),
            _ => format!("icmp {}", pick(&mut self.rng, &[&INT_PREDICATES[..], &["eq", "ne"]].concat())),
        };
        let left = self.value(&ty);
        let right = match self.rng.u32(..6) {
            0 => left.clone(),
            1 => "zeroinitializer".into(),
            _ => self.value(&ty),
        };
        (ty.shaped(BOOL), format!("{test} {ty} {left}, {right}"))
    }

    fn cast(&mut self) -> (Ty, String) {
        let size =
            |ty: &Ty| (ty.scalar() != &Ty::Ptr).then(|| ty.bits() * if let Ty::Vector(len, _) = ty { *len } else { 1 });
        let reinterprets = one_in(&mut self.rng, 3);
        loop {
            let (from, to) = (self.any_type(), self.any_type());
            let ops: &[&str] = match (from.scalar(), to.scalar()) {
                _ if reinterprets && size(&from) > Some(0) && size(&from) == size(&to) => &["bitcast"],
                _ if reinterprets || from.shaped(BOOL) != to.shaped(BOOL) => continue,
                (Ty::Int(a), Ty::Int(b)) if a < b => &["zext", "sext"],
                (Ty::Int(a), Ty::Int(b)) if a > b => &["trunc"],
                (Ty::Float(_), Ty::Float(_)) if from.bits() < to.bits() => &["fpext"],
                (Ty::Float(_), Ty::Float(_)) if from.bits() > to.bits() => &["fptrunc"],
                (Ty::Int(_), Ty::Float(_)) => &["uitofp", "sitofp"],
                (Ty::Float(_), Ty::Int(_)) => &["fptoui", "fptosi"],
                (Ty::Int(_), Ty::Ptr) => &["inttoptr"],
                (Ty::Ptr, Ty::Int(_)) => &["ptrtoint"],
                _ => continue,
            };
            let operation = format!("{} {} to {to}", pick(&mut self.rng, ops), self.typed(&from));
            return (to, operation);
        }
    }

    fn gep(&mut self) -> (Ty, String) {
        let (source, rest) = pick(&mut self.rng, &SOURCE_TYPES);
        let ty = self.maybe_vector(Ty::Ptr);
        let (index, flags) = (self.int(), flags(&mut self.rng, "getelementptr"));
        let (base, index) = pick(&mut self.rng, &[(ty.clone(), index.clone()), (Ty::Ptr, ty.shaped(index))]);
        (ty, format!("getelementptr {flags}{source}, {}, {}{rest}", self.typed(&base), self.typed(&index)))
    }

    fn load(&mut self) -> (Ty, String) {
        let (ty, pointer) = (self.any_type(), address(&mut self.rng, 2));
        (ty.clone(), format!("load {ty}, ptr {pointer}"))
    }

    fn unary(&mut self) -> (Ty, String) {
        let (op, ty) = if self.rng.bool() { ("fneg", self.float_type()) } else { ("freeze", self.any_type()) };
        let operation = format!("{op} {}", self.typed(&ty));
        (ty, operation)
    }

    /// A call with a constant for each of `params`, and then `fixed`, whose entries are a type and a value.
    fn call(&mut self, name: &str, ret: &Ty, params: &[&Ty], fixed: &[(&str, String)]) -> (Ty, String) {
        let types: Vec<_> =
            params.iter().map(ToString::to_string).chain(fixed.iter().map(|arg| arg.0.into())).collect();
        self.program.declarations.insert(format!("declare {ret} @{name}({})", types.join(", ")));
        let mut args: Vec<_> = params.iter().map(|ty| self.typed(ty)).collect();
        args.extend(fixed.iter().map(|(ty, value)| format!("{ty} {value}")));
        (ret.clone(), format!("call {ret} @{name}({})", args.join(", ")))
    }

    fn intrinsic(
        &mut self,
        name: &str,
        overloads: &[&Ty],
        ret: &Ty,
        params: &[&Ty],
        fixed: &[(&str, String)],
    ) -> (Ty, String) {
        let suffix: String = overloads.iter().map(|ty| format!(".{}", ty.mangled())).collect();
        self.call(&format!("llvm.{name}{suffix}"), ret, params, fixed)
    }

    fn integer_intrinsic(&mut self) -> (Ty, String) {
        let (t, lane) = (&self.int_type(), self.int());
        let [pair, quad] = &[2, 4].map(|len| Ty::Vector(len, lane.clone().into()));
        let mask = &Ty::Vector(4, BOOL.into());
        let (rng, order) = (&mut self.rng.fork(), &t.shaped(Ty::Int(8)));
        let start = [("i64", pick(rng, &["0", "2"]).into())];
        match rng.u32(..14) {
            0 if t.bits() % 16 == 0 => self.intrinsic("bswap", &[t], t, &[t], &[]),
            0 | 1 => self.intrinsic(word(rng, "bitreverse ctpop"), &[t], t, &[t], &[]),
            2 => self.intrinsic(word(rng, "abs ctlz cttz"), &[t], t, &[t], &[("i1", rng.bool().to_string())]),
            3 => self.intrinsic(word(rng, "fshl fshr"), &[t], t, &[t, t, t], &[]),
            4 => self.intrinsic(word(rng, "scmp ucmp"), &[order, t], order, &[t, t], &[]),
            5 => self.intrinsic(
                word(rng, "smul.fix smul.fix.sat"),
                &[t],
                t,
                &[t, t],
                &[("i32", rng.u32(..t.bits()).to_string())],
            ),
            6 => {
                let name = format!("vector.reduce.{}", word(rng, "add mul and or xor smax smin umax umin"));
                let vector = &Ty::Vector(pick(rng, &[3, 4, SCALABLE]), lane.clone().into());
                self.intrinsic(&name, &[vector], &lane, &[vector], &[])
            }
            7 => self.intrinsic("vector.extract", &[pair, quad], pair, &[quad], &start),
            8 => self.intrinsic("vector.insert", &[quad, pair], quad, &[quad, pair], &start),
            9 => self.intrinsic("vector.interleave2", &[quad], quad, &[pair, pair], &[]),
            10 => self.intrinsic("get.active.lane.mask", &[mask, &I32], mask, &[&I32, &I32], &[]),
            11 => self.intrinsic("masked.load", &[quad, &Ty::Ptr], quad, &[&Ty::Ptr, mask, quad], &[]),
            12 => self.intrinsic("is.constant", &[t], &BOOL, &[t], &[]),
            _ => self.intrinsic(pick(rng, &RANGE_INTRINSICS), &[t], t, &[t, t], &[]),
        }
    }

    fn float_intrinsic(&mut self) -> (Ty, String) {
        let (t, lane) = (&self.float_type(), self.int());
        let (rng, int, exponent) = (&mut self.rng.fork(), &t.shaped(lane), &t.shaped(I32));
        match rng.u32(..12) {
            0 => self.intrinsic(word(rng, "fma fmuladd"), &[t], t, &[t, t, t], &[]),
            1 => self.intrinsic(word(rng, "fptosi.sat fptoui.sat"), &[int, t], int, &[t], &[]),
            2 => self.intrinsic("ldexp", &[t, exponent], t, &[t, exponent], &[]),
            3 => self.intrinsic("powi", &[t, &I32], t, &[t, &I32], &[]),
            4 => self.intrinsic("is.fpclass", &[t], &t.shaped(BOOL), &[t], &[("i32", rng.u32(..1024).to_string())]),
            5..=7 => self.intrinsic(word(rng, BINARY_INTRINSICS), &[t], t, &[t, t], &[]),
            _ => self.intrinsic(word(rng, UNARY_INTRINSICS), &[t], t, &[t], &[]),
        }
    }

    fn library(&mut self) -> (Ty, String) {
        let rng = &mut self.rng.fork();
        let (t, suffix) = &pick(rng, &[(Ty::Float("float"), "f"), (Ty::Float("double"), "")]);
        match rng.u32(..10) {
            0 => self.call(&format!("ilogb{suffix}"), &I32, &[t], &[]),
            1 => self.call(&format!("__{}{suffix}_finite", word(rng, "acos exp exp2 log sinh")), t, &[t], &[]),
            2..=4 => self.call(&format!("{}{suffix}", word(rng, "atan2 fmod pow remainder")), t, &[t, t], &[]),
            _ => self.call(&format!("{}{suffix}", word(rng, UNARY_LIBRARY)), t, &[t], &[]),
        }
    }

    fn constrained(&mut self) -> (Ty, String) {
        let (t, rng) = (&self.float_type(), &mut self.rng.fork());
        let setting = |text: String| ("metadata", format!("!\"{text}\""));
        let rounding = setting(format!("round.{}", word(rng, "dynamic tonearest downward upward towardzero")));
        let exceptions = setting(format!("fpexcept.{}", word(rng, "ignore maytrap strict")));
        let (name, ret, params, first) = match rng.u32(..6) {
            0 => {
                (word(rng, "fcmp fcmps"), t.shaped(BOOL), 2, Some(setting(pick(rng, &FLOAT_PREDICATES[1..15]).into())))
            }
            1 => (word(rng, "ceil floor round roundeven trunc"), t.clone(), 1, None),
            2 => (word(rng, "rint nearbyint"), t.clone(), 1, Some(rounding)),
            3 => (word(rng, "fma fmuladd"), t.clone(), 3, Some(rounding)),
            _ => (pick(rng, &FLOAT_OPS), t.clone(), 2, Some(rounding)),
        };
        let settings: Vec<_> = first.into_iter().chain([exceptions]).collect();
        self.intrinsic(&format!("experimental.constrained.{name}"), &[t], &ret, &vec![t; params], &settings)
    }
}
