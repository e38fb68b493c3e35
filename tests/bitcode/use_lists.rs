//! Generated modules with shuffled use-lists: LLVM's reader and ours restore every order.

use std::collections::BTreeMap;
use std::fmt::Write;

use fastrand::Rng;

use crate::support::{irscope, llvm};
use crate::{assert_same_lines, llvm_as, module_text};

const FUNCTIONS: usize = 4;
const VARIABLES: usize = 3;
const BLOCKS: usize = 5;
const VALUES_PER_BLOCK: usize = 3;

/// Writes a module, and counts the uses of each value on the way.
struct Generator {
    rng: Rng,
    text: String,
    uses: BTreeMap<String, usize>,
}

impl Generator {
    /// Takes and gives an operand with its type.
    fn used(&mut self, operand: String) -> String {
        *self.uses.entry(operand.clone()).or_default() += 1;
        operand
    }

    fn variable(&mut self) -> String {
        let variable = format!("ptr @g{}", self.rng.usize(..VARIABLES));
        self.used(variable)
    }

    /// An argument, or a value of the block at the top of the dominator tree, or one of the first `known` of `block`.
    fn value(&mut self, block: usize, known: usize) -> String {
        let name = match self.rng.usize(..3) {
            0 if known > 0 => format!("v{block}.{}", self.rng.usize(..known)),
            1 if block != BLOCKS - 1 => format!("v{}.{}", BLOCKS - 1, self.rng.usize(..VALUES_PER_BLOCK)),
            _ => self.rng.choice(["a", "b"]).unwrap().to_owned(),
        };
        self.used(format!("i32 %{name}"))
    }

    fn instruction(&mut self, block: usize, index: usize) -> String {
        match self.rng.usize(..4) {
            0 => format!("load i32, {}", self.variable()),
            1 => {
                let callee = format!("ptr @f{}", self.rng.usize(..FUNCTIONS));
                format!(
                    "call i32 {}({}, {})",
                    &self.used(callee)[4..],
                    self.value(block, index),
                    self.value(block, index)
                )
            }
            2 => {
                // The expression is one user of the variable, however often it is used itself.
                let expression = "ptr getelementptr (i8, ptr @g0, i64 4)".to_owned();
                if !self.uses.contains_key(&expression) {
                    self.used("ptr @g0".to_owned());
                }
                format!("load i32, {}", self.used(expression))
            }
            _ => format!("add {}, {}", self.value(block, index), &self.value(block, index)[4..]),
        }
    }

    /// The entry jumps to the last block, whose values the others then use before their definition.
    fn function(&mut self, number: usize) {
        let targets: Vec<[usize; 3]> = (0..BLOCKS).map(|_| [(); 3].map(|()| self.rng.usize(..BLOCKS - 1))).collect();
        let last = self.used(format!("label %b{}", BLOCKS - 1));
        writeln!(self.text, "define i32 @f{number}(i32 %a, i32 %b) {{\n  br {last}").unwrap();
        for block in 0..BLOCKS {
            writeln!(self.text, "b{block}:").unwrap();
            let mut incoming = Vec::new();
            for (from, targets) in targets.iter().enumerate() {
                let value = format!("%v{from}.{}", self.rng.usize(..VALUES_PER_BLOCK));
                for _ in targets.iter().filter(|&&target| target == block) {
                    incoming.push(format!("[ {}, %b{from} ]", &self.used(format!("i32 {value}"))[4..]));
                }
            }
            for index in 0..VALUES_PER_BLOCK {
                let is_phi = index == 0 && !incoming.is_empty();
                let right =
                    if is_phi { format!("phi i32 {}", incoming.join(", ")) } else { self.instruction(block, index) };
                writeln!(self.text, "  %v{block}.{index} = {right}").unwrap();
            }
            let condition = self.value(block, VALUES_PER_BLOCK);
            let [default, first, second] = targets[block].map(|target| self.used(format!("label %b{target}")));
            writeln!(self.text, "  switch {condition}, {default} [ i32 0, {first} i32 1, {second} ]").unwrap();
        }
        self.shuffle(|operand| operand.contains('%'));
        self.text.push_str("}\n");
    }

    fn shuffle(&mut self, is_chosen: fn(&str) -> bool) {
        for (operand, count) in self.uses.extract_if(.., |operand, _| is_chosen(operand)) {
            let mut order: Vec<usize> = (0..count).collect();
            self.rng.shuffle(&mut order);
            if !order.is_sorted() {
                let order: Vec<_> = order.iter().map(usize::to_string).collect();
                writeln!(self.text, "  uselistorder {operand}, {{ {} }}", order.join(", ")).unwrap();
            }
        }
    }
}

fn generate(seed: u64) -> String {
    let mut generator = Generator { rng: Rng::with_seed(seed), text: String::new(), uses: BTreeMap::new() };
    for number in 0..VARIABLES {
        let initializer = generator.variable();
        writeln!(generator.text, "@g{number} = global {initializer}").unwrap();
    }
    (0..FUNCTIONS).for_each(|number| generator.function(number));
    generator.shuffle(|_| true);
    generator.text
}

/// The module as LLVM has it in memory: its text, with a directive for every use-list.
fn in_memory(input: &[u8]) -> String {
    module_text(&llvm("opt", &["-S", "--preserve-ll-uselistorder"], input).text())
}

#[test]
fn both_readers_restore_every_order() {
    let write = |input: &[u8]| irscope(&["as", "-", "-o", "-"], input).bytes();
    for seed in 0..20 {
        let text = generate(seed);
        let expected = in_memory(text.as_bytes());
        assert!(expected.matches("uselistorder").count() > 20, "{expected}");
        let ours = write(text.as_bytes());
        assert_same_lines(&expected, &in_memory(&ours), &format!("seed {seed}, LLVM's reader"));
        // What our reader has built shows in what is written from it.
        assert_same_lines(&expected, &in_memory(&write(&ours)), &format!("seed {seed}, our reader"));
        assert_same_lines(&expected, &in_memory(&write(&llvm_as(&text))), &format!("seed {seed}, LLVM's writer"));
    }
}

#[test]
fn without_the_shuffles_the_order_is_lost() {
    let text = generate(0);
    let unordered = irscope(&["as", "--no-use-list-order", "-", "-o", "-"], &text).bytes();
    assert_ne!(in_memory(text.as_bytes()), in_memory(&unordered));
}
