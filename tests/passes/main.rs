//! `mem2reg` and BoolRetToInt against LLVM's.

#[path = "../support/mod.rs"]
mod support;

mod bool_to_int;
mod mem2reg;

/// A random control-flow graph over the blocks `b0`, `b1`, …, with loops and perhaps unreachable blocks.
struct Flow {
    targets: Vec<Vec<usize>>,
}

impl Flow {
    fn new(random: &mut fastrand::Rng) -> Flow {
        let blocks = random.usize(2..9);
        let mut targets = |block: usize| {
            let mut targets = vec![block + 1, random.usize(1..blocks), random.usize(1..blocks)];
            targets.retain(|&target| target < blocks && random.u8(..4) > 0);
            targets.sort_unstable();
            targets.dedup();
            targets
        };
        Flow { targets: (0..blocks).map(&mut targets).collect() }
    }

    fn sources(&self, block: usize) -> Vec<usize> {
        (0..self.targets.len()).filter(|&source| self.targets[source].contains(&block)).collect()
    }

    /// A switch on `i32 %n`, or without targets a return of `result`.
    fn terminator(&self, block: usize, result: &str) -> String {
        let Some((default, others)) = self.targets[block].split_first() else { return format!("  ret {result}\n") };
        let cases: Vec<_> = others.iter().map(|target| format!("i32 {target}, label %b{target}")).collect();
        format!("  switch i32 %n, label %b{default} [ {} ]\n", cases.join(" "))
    }
}
