//! The records of terminators and exception pads.

use super::instruction::Head;
use super::{Reader, Result};
use crate::bitcode::schema::function::*;
use crate::ir::*;
use crate::num::Int;

/// Marks the `switch` of LLVM 3.3, whose cases were lists of ranges, in the upper bits of the first operand.
const SWITCH_OF_RANGES: u64 = 0x4B5;

impl Reader<'_> {
    pub(super) fn control(&mut self, function: Global) -> Result<Head> {
        let op = match self.record.code {
            INST_CALL | INST_INVOKE | INST_CALLBR => return self.call(),
            INST_LANDINGPAD | INST_LANDINGPAD_OLD => return self.landing_pad(function),
            INST_CATCHPAD | INST_CLEANUPPAD | INST_CATCHSWITCH => {
                return Ok((self.funclet()?, Type::TOKEN, Flags::empty()));
            }
            INST_UNREACHABLE => Op::Unreachable,
            INST_RESUME => self.push_typed().map(|_| Op::Resume)?,
            INST_RET => {
                let found = if self.remaining() > 0 { self.push_typed()? } else { Type::VOID };
                let declared = self.module.return_type(function);
                if found != declared {
                    let (declared, found) = (self.type_text(declared), self.type_text(found));
                    self.invalid(format_args!("a result of the function's type, {declared}, found {found}"));
                }
                Op::Ret
            }
            INST_BR => {
                self.push_block()?;
                if self.remaining() > 0 {
                    self.push_block()?;
                    self.push_relative(Type::I1)?;
                    self.body.operands.reverse();
                }
                Op::Br
            }
            INST_SWITCH => self.switch()?,
            INST_INDIRECTBR => {
                let ty = self.value_type()?;
                self.require(self.module.types.is_ptr(ty), "a pointer type for the address")?;
                self.push_relative(ty)?;
                self.rest(Self::push_block).map(|_| Op::IndirectBr)?
            }
            code @ (INST_CLEANUPRET | INST_CATCHRET) => {
                self.push_relative(Type::TOKEN)?;
                if code == INST_CATCHRET || self.remaining() > 0 {
                    self.push_block()?;
                }
                if code == INST_CATCHRET { Op::CatchRet } else { Op::CleanupRet }
            }
            _ => return self.unknown("an instruction"),
        };
        Ok((op, Type::VOID, Flags::empty()))
    }

    pub(super) fn push_block(&mut self) -> Result<()> {
        self.block().map(|block| self.body.operands.push(block.into()))
    }

    fn switch(&mut self) -> Result<Op> {
        let has_ranges = self.record.operands.first().is_some_and(|first| first >> 16 == SWITCH_OF_RANGES);
        self.cursor += usize::from(has_ranges);
        let ty = self.value_type()?;
        self.require(self.module.types.is_int(ty), "an integer type for the condition")?;
        self.push_relative(ty)?;
        self.push_block()?;
        if has_ranges {
            for _ in 0..self.next("the number of cases")? {
                self.case_of_ranges(ty)?;
            }
        }
        while self.remaining() > 0 {
            let case = self.without_expansion(|reader| reader.absolute(ty))?;
            if self.module.as_int(case).is_none() {
                return self.wrong("the ID of an integer constant");
            }
            self.body.operands.push(case);
            self.push_block()?;
        }
        Ok(Op::Switch)
    }

    fn case_of_ranges(&mut self, ty: Type) -> Result<()> {
        let width = self.module.types.int_width(ty).unwrap_or(1);
        let bound = |reader: &mut Self| {
            let words = if width > 64 { reader.next("a number of words")? } else { 1 };
            reader.wide_int(width, words)
        };
        let mut values = Vec::new();
        for _ in 0..self.next("the number of ranges")? {
            let (is_single, mut value) = (self.flag("a flag")?, bound(self)?);
            let last = if is_single { value.clone() } else { bound(self)? };
            while value.ule(&last) {
                self.spend(u64::from(width.div_ceil(64)))?;
                values.push(self.module.const_int(value.clone()));
                if value == last {
                    break;
                }
                value = value.add(&Int::new(width, 1));
            }
        }
        let target = self.block()?.into();
        self.body.operands.extend(values.into_iter().flat_map(|value| [value, target]));
        Ok(())
    }

    fn landing_pad(&mut self, function: Global) -> Result<Head> {
        let ty = self.value_type()?;
        // Before LLVM 3.7 each pad named the function's personality.
        if self.record.code == INST_LANDINGPAD_OLD {
            let personality = self.without_expansion(Self::typed)?;
            match self.module.function_operand(function, FunctionOperand::Personality) {
                None if self.is_true_constant(personality) => {
                    self.module.set_function_operand(function, FunctionOperand::Personality, personality);
                }
                known => self.require(known == Some(personality), "the function's personality")?,
            }
        }
        let flags = if self.flag("the cleanup flag")? { Flags::CLEANUP } else { Flags::empty() };
        for _ in 0..self.next("the number of clauses")? {
            let clause = self.next("a clause's kind").and_then(|_| self.without_expansion(Self::typed))?;
            if !self.is_true_constant(clause) {
                return self.wrong("a constant");
            }
            self.body.operands.push(clause);
        }
        Ok((Op::LandingPad, ty, flags))
    }

    fn funclet(&mut self) -> Result<Op> {
        self.push_relative(Type::TOKEN)?;
        let count = self.next("a count")?;
        if self.record.code != INST_CATCHSWITCH {
            (0..count).try_for_each(|_| self.without_expansion(Self::push_typed).map(drop))?;
            self.body.operands.rotate_left(1);
            return Ok(if self.record.code == INST_CATCHPAD { Op::CatchPad } else { Op::CleanupPad });
        }
        (0..count).try_for_each(|_| self.push_block())?;
        let has_unwind = self.remaining() > 0;
        if has_unwind {
            self.push_block()?;
            self.body.operands[1..].rotate_right(1);
        }
        Ok(Op::CatchSwitch { has_unwind })
    }
}
