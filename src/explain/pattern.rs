//! What an operation on ranges comes down to. A module has few patterns and many instructions, so what is costly to
//! find out is found out once for each pattern.

use smallvec::SmallVec;

use super::facts::Facts;
use crate::ir::{Flags, Inst, Op, Type, Value};
use crate::passes::sccp::{Cell, State};

/// All that [`Facts::operate`] reads of an instruction.
#[derive(PartialEq, Eq, Hash)]
pub struct Pattern {
    op: Op,
    flags: Flags,
    ty: Type,
    operands: SmallVec<[Operand; 2]>,
}

#[derive(PartialEq, Eq, Hash)]
enum Operand {
    /// The value whose range the asker supplies.
    Given,
    Constant(Value),
    /// The same value as the earlier operand with this number.
    Repeated(u32),
    Solved(Type, State),
}

impl Facts<'_> {
    /// The operands from which an operation is computed. For a field of a checked operation, they are its call's.
    pub fn sources(&self, inst: Inst) -> &[Value] {
        self.module.operands(self.checked_operation(inst).unwrap_or(inst))
    }

    /// `given` also stands for its copies.
    pub fn pattern(&self, inst: Inst, given: Option<Value>) -> Pattern {
        let (data, values) = (&self.module[inst], self.sources(inst));
        let operand = |(number, &value): (usize, &Value)| match values[..number].iter().position(|&it| it == value) {
            _ if Some(self.original(value)) == given => Operand::Given,
            Some(earlier) => Operand::Repeated(earlier as u32),
            None if value.is_constant() => Operand::Constant(value),
            None => Operand::Solved(self.module.type_of(value), self.state(Cell::of(value))),
        };
        let operands = values.iter().enumerate().map(operand).collect();
        Pattern { op: data.op, flags: data.flags, ty: data.ty, operands }
    }
}
