//! The records of terminators, calls and exception pads.

use super::instruction::Head;
use super::{Reader, Result};
use crate::bitcode::packing::*;
use crate::bitcode::schema::{self, function::*};
use crate::ir::*;

impl Reader<'_> {
    pub(super) fn control(&mut self, function: Global) -> Result<Head> {
        let op = match self.record.code {
            INST_CALL | INST_INVOKE | INST_CALLBR => return self.call(),
            INST_LANDINGPAD => return self.landing_pad(),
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
                    return self.expected(format_args!("a result of the function's type, {declared}, found {found}"));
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
            code if schema::record(ID, code).is_some() => return self.unsupported("a record from before LLVM 3.8"),
            _ => return self.unsupported(format_args!("an instruction that {} does not have", self.module.dialect)),
        };
        Ok((op, Type::VOID, Flags::empty()))
    }

    fn push_block(&mut self) -> Result<()> {
        self.block().map(|block| self.body.operands.push(block.into()))
    }

    fn switch(&mut self) -> Result<Op> {
        let ty = self.value_type()?;
        self.require(self.module.types.is_int(ty), "an integer type for the condition")?;
        self.push_relative(ty)?;
        self.push_block()?;
        while self.remaining() > 0 {
            let case = self.absolute(ty)?;
            if self.module.as_int(case).is_none() {
                return self.wrong("the ID of an integer constant");
            }
            self.body.operands.push(case);
            self.push_block()?;
        }
        Ok(Op::Switch)
    }

    fn landing_pad(&mut self) -> Result<Head> {
        let ty = self.value_type()?;
        let flags = if self.flag("the cleanup flag")? { Flags::CLEANUP } else { Flags::empty() };
        for _ in 0..self.next("the number of clauses")? {
            let clause = self.next("a clause's kind").and_then(|_| self.typed())?;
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
            (0..count).try_for_each(|_| self.push_typed().map(drop))?;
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

    fn call(&mut self) -> Result<Head> {
        let code = self.record.code;
        let (attrs, word) = (self.attributes()?, self.next("a calling convention")?);
        let (convention, explicit_type) = match code {
            INST_INVOKE => (word, INVOKE_EXPLICIT_TYPE),
            _ => (word >> 1, CALL_EXPLICIT_TYPE),
        };
        if word & explicit_type == 0 {
            return self.wrong("a word with the explicit-type bit, as all calls have since LLVM 3.7,");
        }
        let (mut flags, mut tail) = (Flags::empty(), None);
        match code {
            INST_CALL => {
                tail = tail_kind(word);
                if word & CALL_HAS_FLAGS != 0 {
                    flags = unpack_flags(FAST_MATH, self.next("fast-math flags")?);
                }
            }
            INST_INVOKE => self.push_block().and_then(|()| self.push_block())?,
            _ => {
                self.push_block()?;
                (0..self.next("the number of targets")?).try_for_each(|_| self.push_block())?;
            }
        }
        let ty = self.function_type()?;
        self.push_pointer()?;
        let targets_and_callee = self.body.operands.len();
        let result = self.arguments(ty)?;
        let arg_count = (self.body.operands.len() - targets_and_callee) as u32;
        self.body.operands.append(&mut self.body.bundle_inputs);
        self.body.operands.rotate_left(targets_and_callee);
        let bundles = (!self.body.bundle_shape.is_empty()).then(|| self.module.indices.intern(&self.body.bundle_shape));
        self.body.bundle_shape.clear();
        self.require(flags.is_empty() || self.module.types.takes_fast_math(result), "a floating-point result")?;

        let call = Call { ty, attrs, conv: CallConv((convention & CONVENTION_MASK) as u16), tail, arg_count, bundles };
        let op = match code {
            INST_CALL => Op::Call(call),
            INST_INVOKE => Op::Invoke(call),
            _ => Op::CallBr(call),
        };
        Ok((op, result, flags))
    }

    /// Gives the type of the call's result.
    fn arguments(&mut self, function_type: Type) -> Result<Type> {
        for index in 0.. {
            let Some((result, params, vararg)) = self.module.types.signature(function_type) else { break };
            match params.get(index) {
                Some(&Type::LABEL) => self.push_block()?,
                Some(&ty) => self.push_relative(ty)?,
                None if vararg => return self.push_all_typed().and(Ok(result)),
                None => return Ok(result),
            }
        }
        self.expected("a function type")
    }
}
