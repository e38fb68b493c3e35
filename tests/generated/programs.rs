//! Small programs: a few functions that call each other and share globals, with loops, branches, switches and
//! structs, in mixed widths. Bodies are nested regions, so the values in scope are the ones that dominate.

use fastrand::Rng;

use crate::Program;
use crate::values::{
    self, BOOL, FLOAT_OPS, FLOAT_PREDICATES, I32, INT_OPS, INT_PREDICATES, RANGE_INTRINSICS, Ty, flags, one_in, pick,
};

#[derive(Clone)]
struct Signature {
    name: String,
    ret: Ty,
    params: Vec<Ty>,
}

struct Generator {
    rng: Rng,
    program: Program,
    /// The few types that this program uses, so that its values meet.
    types: Vec<Ty>,
    globals: Vec<(String, Ty)>,
    functions: Vec<Signature>,
    ret: Ty,
    scope: Vec<(String, Ty)>,
    lines: Vec<String>,
    block: String,
    names: u32,
}

pub fn generate(seed: u64) -> Program {
    let mut rng = Rng::with_seed(seed);
    let [narrow, wide] = [&[4, 8, 16][..], &[33, 64, 128, 130]].map(|widths| Ty::Int(pick(&mut rng, widths)));
    let rare = pick(&mut rng, &[Ty::Pair, Ty::Pair, Ty::Ptr, Ty::Ptr, Ty::Float("double"), Ty::Vector(2, I32.into())]);
    let mut generator = Generator {
        types: vec![I32, I32, I32, BOOL, narrow.clone(), narrow, wide, rare.clone(), rare],
        rng,
        program: Program::default(),
        globals: Vec::new(),
        functions: Vec::new(),
        ret: I32,
        scope: Vec::new(),
        lines: Vec::new(),
        block: String::new(),
        names: 0,
    };
    for index in 0..generator.rng.u32(1..4) {
        generator.global(format!("@p{seed}.g{index}"));
    }
    for index in 0..generator.rng.u32(1..5) {
        let params = (0..generator.rng.u32(..4)).map(|_| generator.ty()).collect();
        let ret = generator.ty();
        generator.functions.push(Signature { name: format!("@p{seed}.f{index}"), ret, params });
    }
    for (index, signature) in generator.functions.clone().into_iter().enumerate() {
        generator.function(signature, index == 0);
    }
    Program { text: generator.lines.join("\n"), ..generator.program }
}

/// Definitions and control flow.
impl Generator {
    fn global(&mut self, name: String) {
        let ty = self.ty();
        let kind =
            pick(&mut self.rng, &["internal global", "internal global", "internal global", "global", "constant"]);
        let value = self.constant(&ty);
        self.lines.push(format!("{name} = {kind} {ty} {value}"));
        self.globals.push((name, ty));
    }

    fn function(&mut self, Signature { name, ret, params }: Signature, is_entry: bool) {
        self.scope = (0..).map(|index| format!("%a{index}")).zip(params).collect();
        let params = self.scope.clone().into_iter().map(|(name, ty)| format!("{ty} {}{name}", self.promise(&ty)));
        let params = params.collect::<Vec<_>>().join(", ");
        let linkage = if is_entry {
            ""
        } else {
            pick(&mut self.rng, &["internal ", "internal ", "internal ", "", "linkonce_odr "])
        };
        let promise = self.promise(&ret);
        self.lines.push(format!("define {linkage}{promise}{ret} {name}({params}) {{"));
        self.ret = ret;
        self.start("entry".into());
        self.region(2);
        self.leave();
        self.lines.push("}".into());
    }

    /// Sometimes an attribute for a value of the type, followed by a space.
    fn promise(&mut self, ty: &Ty) -> String {
        match (self.rng.u32(..8), ty.scalar()) {
            (0, _) => "noundef ".into(),
            (1, Ty::Int(bits)) => values::range(&mut self.rng, *bits) + " ",
            (1, Ty::Ptr) => "nonnull ".into(),
            _ => String::new(),
        }
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn emit(&mut self, instruction: String) {
        self.lines.push(format!("  {instruction}"));
    }

    fn define(&mut self, ty: &Ty, instruction: String) -> String {
        let name = self.fresh("%v");
        self.emit(format!("{name} = {instruction}"));
        self.scope.push((name.clone(), ty.clone()));
        name
    }

    fn start(&mut self, label: String) {
        self.lines.push(format!("{label}:"));
        self.block = label;
    }

    fn leave(&mut self) {
        let result = self.typed(&self.ret.clone());
        self.emit(format!("ret {result}"));
    }

    fn region(&mut self, depth: u32) {
        for _ in 0..self.rng.u32(1..3 + 2 * depth) {
            match self.rng.u32(..if depth == 0 { 8 } else { 12 }) {
                0 => self.effect(),
                1..=7 => self.computation(),
                8 | 9 => self.branch(depth - 1),
                10 => self.switch(depth - 1),
                _ => self.cycle(depth - 1),
            }
        }
    }

    fn branch(&mut self, depth: u32) {
        let (condition, targets) = (self.condition(), [self.fresh("b"), self.fresh("b")]);
        self.emit(format!("br i1 {condition}, label %{}, label %{}", targets[0], targets[1]));
        self.arms(&targets, depth);
    }

    fn switch(&mut self, depth: u32) {
        let ty = self.int_type();
        let mut cases: Vec<_> = (0..self.rng.u32(..5)).map(|_| values::int(&mut self.rng, ty.bits())).collect();
        cases.sort_unstable();
        cases.dedup();
        let mut targets = vec![self.fresh("b")];
        let mut rows = String::new();
        for case in cases {
            let target = if one_in(&mut self.rng, 4) { pick(&mut self.rng, &targets) } else { self.fresh("b") };
            rows += &format!(" {ty} {case}, label %{target}");
            targets.push(target);
        }
        let subject = self.typed(&ty);
        self.emit(format!("switch {subject}, label %{} [{rows} ]", targets[0]));
        self.arms(&targets, depth);
    }

    /// Fills the targets of the edges just made, and joins them with phis. One target may be the join itself.
    fn arms(&mut self, edges: &[String], depth: u32) {
        let join = if one_in(&mut self.rng, 3) { pick(&mut self.rng, edges) } else { self.fresh("b") };
        let mut phis: Vec<(Ty, Vec<String>)> = (0..self.rng.u32(..3)).map(|_| (self.ty(), Vec::new())).collect();
        let (origin, outer) = (self.block.clone(), self.scope.len());
        for (index, target) in edges.iter().enumerate().filter(|(index, target)| !edges[..*index].contains(target)) {
            let mut incoming = (origin.clone(), edges.iter().filter(|edge| *edge == target).count());
            if *target != join {
                self.start(target.clone());
                self.region(depth);
                match self.rng.u32(..if index == 0 { 1 } else { 10 }) {
                    8 => self.leave(),
                    9 => self.emit("unreachable".into()),
                    _ => self.emit(format!("br label %{join}")),
                }
                incoming =
                    (self.block.clone(), usize::from(self.lines.last().is_some_and(|line| line.starts_with("  br"))));
            }
            for (ty, entries) in &mut phis {
                entries.extend(vec![format!("[ {}, %{} ]", self.operand(ty), incoming.0); incoming.1]);
            }
            self.scope.truncate(outer);
        }
        self.start(join);
        for (ty, entries) in phis {
            self.define(&ty, format!("phi {ty} {}", entries.join(", ")));
        }
    }

    /// A loop with a counter and another value that goes round. It is tested at the top or at the bottom.
    fn cycle(&mut self, depth: u32) {
        let (header, exit, entry) = (self.fresh("b"), self.fresh("b"), self.block.clone());
        let types = [self.int_type(), self.ty()];
        let starts = types.clone().map(|ty| self.operand(&ty));
        self.emit(format!("br label %{header}"));
        self.start(header.clone());
        let first_line = self.lines.len();
        let [counter, _] =
            [0, 1].map(|at| self.define(&types[at], format!("phi {} [ {}, %{entry} ]", types[at], starts[at])));
        let (ty, tested_first, in_header) = (&types[0], self.rng.bool(), self.scope.len());
        if tested_first {
            let (test, body) = (self.compare(ty, &counter), self.fresh("b"));
            self.emit(format!("br i1 {test}, label %{body}, label %{exit}"));
            self.start(body);
        }
        self.region(depth);
        let op = pick(&mut self.rng, &["add", "add", "add", "sub", "shl", "lshr", "and"]);
        let step = format!(
            "{op} {}{ty} {counter}, {}",
            flags(&mut self.rng, op),
            self.rng.u32(..2) + u32::from(ty.bits() > 2)
        );
        let nexts = [self.define(ty, step), self.operand(&types[1])];
        if tested_first {
            self.emit(format!("br label %{header}"));
            self.scope.truncate(in_header);
        } else {
            let test = self.compare(ty, &nexts[0]);
            self.emit(format!("br i1 {test}, label %{header}, label %{exit}"));
        }
        for (line, next) in self.lines[first_line..].iter_mut().zip(nexts) {
            *line += &format!(", [ {next}, %{} ]", self.block);
        }
        self.start(exit);
    }
}

/// Values and instructions.
impl Generator {
    fn ty(&mut self) -> Ty {
        pick(&mut self.rng, &self.types)
    }

    fn int_type(&mut self) -> Ty {
        std::iter::repeat_with(|| self.ty()).find(|ty| matches!(ty, Ty::Int(_))).unwrap()
    }

    fn constant(&mut self, ty: &Ty) -> String {
        let globals = &self.globals;
        let address = |rng: &mut Rng, ty: &Ty| {
            (*ty == Ty::Ptr && !globals.is_empty() && rng.bool()).then(|| pick(rng, globals).0)
        };
        values::constant(&mut self.rng, ty, &address)
    }

    /// Mostly a recent value.
    fn operand(&mut self, ty: &Ty) -> String {
        let candidates: Vec<_> = self.scope.iter().rev().filter(|value| value.1 == *ty).take(4).collect();
        if candidates.is_empty() || one_in(&mut self.rng, 5) {
            self.constant(ty)
        } else {
            pick(&mut self.rng, &candidates).0.clone()
        }
    }

    fn typed(&mut self, ty: &Ty) -> String {
        format!("{ty} {}", self.operand(ty))
    }

    fn second_operand(&mut self, ty: &Ty) -> String {
        if self.rng.bool() { self.constant(ty) } else { self.operand(ty) }
    }

    fn compare(&mut self, ty: &Ty, left: &str) -> String {
        let test = match ty {
            Ty::Float(_) => format!("fcmp {}", pick(&mut self.rng, &[&FLOAT_PREDICATES[..], &["oeq", "une"]].concat())),
            _ => format!("icmp {}{}", flags(&mut self.rng, "icmp"), pick(&mut self.rng, &INT_PREDICATES)),
        };
        let right = self.second_operand(ty);
        self.define(&ty.shaped(BOOL), format!("{test} {ty} {left}, {right}"))
    }

    fn condition(&mut self) -> String {
        let ty = if self.scope.is_empty() { I32 } else { pick(&mut self.rng, &self.scope).1 };
        if matches!(ty, Ty::Pair | Ty::Vector(..)) || one_in(&mut self.rng, 8) {
            return self.operand(&BOOL);
        }
        let left = self.operand(&ty);
        let first = self.compare(&ty, &left);
        if !one_in(&mut self.rng, 4) {
            return first;
        }
        let second = if self.rng.bool() { self.compare(&ty, &left) } else { self.condition() };
        let joined = match self.rng.u32(..4) {
            0 => format!("select i1 {first}, i1 {second}, i1 false"),
            1 => format!("select i1 {first}, i1 true, i1 {second}"),
            _ => format!("{} i1 {first}, {second}", pick(&mut self.rng, &["and", "or"])),
        };
        self.define(&BOOL, joined)
    }

    /// A call to a function that is declared from its arguments, which are each a type and a value.
    fn external(&mut self, ret: &str, name: &str, args: &[(Ty, String)]) -> String {
        let types: Vec<_> = args.iter().map(|arg| arg.0.to_string()).collect();
        self.program.declarations.insert(format!("declare {ret} @{name}({})", types.join(", ")));
        let args: Vec<_> = args.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
        format!("call {ret} @{name}({})", args.join(", "))
    }

    fn effect(&mut self) {
        let effect = match self.rng.u32(..6) {
            0 => {
                let condition = self.condition();
                self.external("void", "llvm.assume", &[(BOOL, condition)])
            }
            1 | 2 => {
                let (name, ty) = pick(&mut self.rng, &self.globals);
                format!("store {}, ptr {name}", self.typed(&ty))
            }
            _ => {
                let ty = self.ty();
                let value = self.operand(&ty);
                self.external("void", &format!("\"use {ty}\""), &[(ty, value)])
            }
        };
        self.emit(effect);
    }

    fn computation(&mut self) {
        let mut ty = self.ty();
        let instruction = match self.rng.u32(..16) {
            0 => {
                let (name, held) = pick(&mut self.rng, &self.globals);
                ty = held;
                format!("load {ty}, ptr {name}")
            }
            1..=3 => {
                let callee = pick(&mut self.rng, &self.functions);
                let args: Vec<_> = callee.params.iter().map(|ty| format!("{ty} {}", self.second_operand(ty))).collect();
                ty = callee.ret;
                format!("call {}{ty} {}({})", self.promise(&ty), callee.name, args.join(", "))
            }
            4 => self.external(&ty.to_string(), &format!("\"any {ty}\""), &[]),
            5 => format!("select i1 {}, {}, {}", self.condition(), self.typed(&ty), self.typed(&ty)),
            6 if self.rng.bool() => format!("freeze {}", self.typed(&ty)),
            6 | 7 if self.types.contains(&Ty::Pair) => {
                let field = self.rng.usize(..2);
                ty = [I32, BOOL][field].clone();
                format!("extractvalue {}, {field}", self.typed(&Ty::Pair))
            }
            _ => self.operation(&ty),
        };
        self.define(&ty, instruction);
    }

    fn operation(&mut self, ty: &Ty) -> String {
        let (left, right) = (self.operand(ty), self.second_operand(ty));
        let other = ty.shaped(self.int_type());
        let (rng, name) = (&mut self.rng.fork(), |name: &str| format!("llvm.{name}.{}", ty.mangled()));
        match (ty.scalar(), rng.u32(..10)) {
            (Ty::Pair, 0..=3) => {
                let name =
                    format!("llvm.{}.with.overflow.i32", pick(rng, &["uadd", "sadd", "usub", "ssub", "umul", "smul"]));
                let args = [(I32, self.operand(&I32)), (I32, self.second_operand(&I32))];
                self.external(&ty.to_string(), &name, &args)
            }
            (Ty::Pair, 4..=7) => format!("insertvalue {ty} {left}, {}, 0", self.typed(&I32)),
            (Ty::Pair, _) => format!("insertvalue {ty} {left}, {}, 1", self.typed(&BOOL)),
            (Ty::Ptr, 0 | 1) => "alloca i32".into(),
            (Ty::Ptr, 2) => format!("inttoptr {} to ptr", self.typed(&other)),
            (Ty::Ptr, _) => {
                format!("getelementptr {}i32, ptr {left}, {}", flags(rng, "getelementptr"), self.typed(&other))
            }
            (Ty::Float(_), 0..=2) => format!("{} {} to {ty}", pick(rng, &["sitofp", "uitofp"]), self.typed(&other)),
            (Ty::Float(_), _) => format!("{} {ty} {left}, {right}", pick(rng, &FLOAT_OPS)),
            (_, 0..=2) if other != *ty => {
                let op = if other.bits() > ty.bits() { "trunc" } else { pick(rng, &["zext", "sext"]) };
                format!("{op} {}{} to {ty}", flags(rng, op), self.typed(&other))
            }
            (_, 3) if rng.bool() => self.external(
                &ty.to_string(),
                &name(pick(rng, &RANGE_INTRINSICS)),
                &[(ty.clone(), left), (ty.clone(), right)],
            ),
            (_, 3) => {
                let args = [(ty.clone(), left), (BOOL, rng.bool().to_string())];
                self.external(&ty.to_string(), &name(pick(rng, &["abs", "ctlz", "cttz"])), &args)
            }
            _ => {
                let op = if rng.bool() { pick(rng, &["add", "sub", "and"]) } else { pick(rng, &INT_OPS) };
                format!("{op} {}{ty} {left}, {right}", flags(rng, op))
            }
        }
    }
}
