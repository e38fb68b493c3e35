//! The elements of a `DIExpression`: DWARF operations, each followed by its arguments.

use super::{DiKind, names};
use crate::ir::{Md, Metadata, Node, NodeKind};

pub const DEREF: u64 = 0x06;
pub const CONSTU: u64 = 0x10;
pub const CONSTS: u64 = 0x11;
const SWAP: u64 = 0x16;
pub const PLUS_UCONST: u64 = 0x23;
pub const STACK_VALUE: u64 = 0x9f;
pub const FRAGMENT: u64 = 0x1000;
pub const CONVERT: u64 = 0x1001;
const ENTRY_VALUE: u64 = 0x1003;
pub const ARG: u64 = 0x1005;

/// The operations that may stand anywhere.
const PLAIN: &str = "LLVM_implicit_pointer LLVM_convert LLVM_arg LLVM_tag_offset LLVM_extract_bits_sext \
     LLVM_extract_bits_zext constu consts plus_uconst plus minus mul div mod or and xor shl shr shra deref \
     deref_size xderef lit0 not dup regx bregx push_object_address over eq ne gt ge lt le rot neg abs";

impl Metadata {
    /// The uniqued `DIExpression` with these elements.
    pub fn expression(&mut self, elements: &[u64]) -> Md {
        self.node(Node { kind: NodeKind::Di(DiKind::Expression), distinct: false, operands: &[], ints: elements })
    }

    /// The elements of `md`, if it is a `DIExpression`.
    pub fn as_expression(&self, md: Md) -> Option<&[u64]> {
        self.as_node(md).filter(|node| node.kind == NodeKind::Di(DiKind::Expression)).map(|node| node.ints)
    }
}

/// How many elements follow an operation as its arguments.
pub fn argument_count(op: u64) -> usize {
    match op {
        // bregx, and the two extract_bits
        FRAGMENT | CONVERT | 0x92 | 0x1006 | 0x1007 => 2,
        // breg0 to breg31, regx, deref_size and tag_offset
        CONSTU | CONSTS | ENTRY_VALUE | ARG | PLUS_UCONST | 0x70..=0x90 | 0x94 | 0x1002 => 1,
        _ => 0,
    }
}

/// Each operation with its arguments. The last may be cut short.
pub fn operations(mut elements: &[u64]) -> impl Iterator<Item = &[u64]> {
    std::iter::from_fn(move || {
        let length = 1 + argument_count(*elements.first()?);
        elements.split_off(..length.min(elements.len()))
    })
}

/// Whether LLVM takes the expression as well formed. It prints any other as bare numbers.
pub fn is_valid(elements: &[u64]) -> bool {
    static ANYWHERE: std::sync::LazyLock<Vec<u64>> = std::sync::LazyLock::new(|| {
        names::OP.rows().iter().filter(|row| PLAIN.split(' ').any(|name| name == row.0)).map(|row| row.1).collect()
    });
    let mut start = 0;
    for operation in operations(elements) {
        let (op, end) = (operation[0], start + operation.len());
        if operation.len() <= argument_count(op) {
            return false;
        }
        let fits = match op {
            // A register, with or without an offset, ends the check.
            0x50..=0x8f => return true,
            FRAGMENT => return end == elements.len(),
            ENTRY_VALUE => return matches!(elements[..start], [] | [ARG, 0]) && operation[1] == 1,
            STACK_VALUE => elements.get(end).is_none_or(|&next| next == FRAGMENT),
            SWAP => elements.len() > 1,
            _ => ANYWHERE.contains(&op),
        };
        if !fits {
            return false;
        }
        start = end;
    }
    true
}
