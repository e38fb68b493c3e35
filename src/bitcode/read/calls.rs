//! The records of `call`, `invoke` and `callbr`, with the types and labels that older ones left unsaid.

use rustc_hash::FxHashMap;

use super::instruction::Head;
use super::pointees::{TypeId, UNKNOWN};
use super::{Reader, Result};
use crate::bitcode::packing::*;
use crate::bitcode::schema::function::*;
use crate::ir::attributes::{Attr, AttrKind, AttrSlot};
use crate::ir::*;

/// The intrinsics that need an `elementtype`, without `llvm.`, and the argument that has it.
const ELEMENT_TYPES: [(&str, usize); 10] = [
    ("preserve.array.access.index", 0),
    ("preserve.struct.access.index", 0),
    ("aarch64.ldaxr", 0),
    ("aarch64.ldxr", 0),
    ("aarch64.stlxr", 1),
    ("aarch64.stxr", 1),
    ("arm.ldaex", 0),
    ("arm.ldrex", 0),
    ("arm.stlex", 1),
    ("arm.strex", 1),
];

/// What the reader must do about the calls of a function.
#[derive(Clone, Copy)]
enum Special {
    ElementType(usize),
    DebugIntrinsic,
}

#[derive(Default)]
pub struct Callees {
    special: FxHashMap<Global, Special>,
    /// Whether variables are described by records rather than by calls, once that is known.
    has_debug_records: Option<bool>,
}

/// One entry of the constraints of inline assembly.
struct Constraint<'a>(&'a [u8]);

impl Constraint<'_> {
    fn is_indirect(&self) -> bool {
        self.0.strip_prefix(b"=").unwrap_or(self.0).starts_with(b"*")
    }

    fn has_argument(&self) -> bool {
        self.is_indirect() || !matches!(self.0, [] | [b'=' | b'~' | b'!', ..])
    }
}

fn constraints(text: &[u8]) -> impl Iterator<Item = Constraint<'_>> {
    text.split(|&byte| byte == b',').map(Constraint)
}

impl Reader<'_> {
    /// To be called when a global gets its name.
    pub(super) fn note_callee(&mut self, global: Global) {
        let Some(name) = self.module.global_name(global).strip_prefix(b"llvm.") else { return };
        let is_named = |stem: &str| matches!(name.strip_prefix(stem.as_bytes()), Some([] | [b'.', ..]));
        if let Some(&(_, index)) = ELEMENT_TYPES.iter().find(|row| is_named(row.0)) {
            self.callees.special.insert(global, Special::ElementType(index));
        } else if ["dbg.value", "dbg.declare", "dbg.assign", "dbg.label"].into_iter().any(is_named) {
            self.callees.special.insert(global, Special::DebugIntrinsic);
        }
    }

    #[inline]
    pub(super) fn note_debug_form(&mut self, is_record: bool) -> Result<()> {
        let is_mixed = self.callees.has_debug_records.replace(is_record) == Some(!is_record);
        self.require(!is_mixed, "either debug records or calls of `llvm.dbg.*` in a module, not both")
    }

    pub(super) fn call(&mut self) -> Result<Head> {
        let code = self.record.code;
        let (attrs, word) = (self.attributes(), self.next("a calling convention")?);
        let (convention, explicit_type) = match code {
            INST_INVOKE => (word, INVOKE_EXPLICIT_TYPE),
            _ => (word >> 1, CALL_EXPLICIT_TYPE),
        };
        let (mut flags, mut tail) = (Flags::empty(), None);
        match code {
            INST_CALL => {
                tail = tail_kind(word);
                if word & CALL_HAS_FLAGS != 0 {
                    flags = unpack_flags(FAST_MATH, self.next("fast-math flags")?);
                    if flags.is_empty() {
                        return self.wrong("at least one fast-math flag, as the word before announces,");
                    }
                }
            }
            INST_INVOKE => self.push_block().and_then(|()| self.push_block())?,
            _ => {
                self.push_block()?;
                (0..self.next("the number of targets")?).try_for_each(|_| self.push_block())?;
            }
        }
        let mut ty = self.callee(word & explicit_type != 0)?;
        let targets_and_callee = self.body.operands.len();
        let result = self.arguments(ty)?;
        if code == INST_CALLBR {
            ty = self.labels_as_constraints(ty, targets_and_callee)?;
        }
        let attrs = self.argument_types(attrs, targets_and_callee)?;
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

    /// Adds the callee, and gives the call's function type. Before LLVM 3.7 that was what the callee points to.
    #[inline]
    fn callee(&mut self, has_type: bool) -> Result<Type> {
        if has_type {
            let ty = self.function_type()?;
            self.body.callee_type = self.last_operand() as TypeId;
            return self.push_pointer().and(Ok(ty));
        }
        self.require(self.pointees.is_active, "the explicit-type bit in the word of the calling convention")?;
        self.push_pointer()?;
        let ty = self.pointee(self.pointees.typed_at(0), "the call")?;
        self.body.callee_type = self.pointees.last_named();
        Ok(ty)
    }

    /// Gives the type of the call's result.
    fn arguments(&mut self, function_type: Type) -> Result<Type> {
        for index in 0.. {
            let Some((result, params, vararg)) = self.module.types.signature(function_type) else { break };
            match params.get(index) {
                Some(&ty) => self.push_relative(ty)?,
                None if vararg => return self.push_all_typed().and(Ok(result)),
                None => return Ok(result),
            }
        }
        self.expected("a function type")
    }

    fn inline_asm_callee(&self, callee: Value) -> Option<InlineAsm> {
        if let Constant::InlineAsm(asm) = self.module.constant(callee)? { Some((**asm).clone()) } else { None }
    }

    /// A call's attributes, with the types that older files left to its pointers. Its arguments start at `first`.
    #[inline]
    fn argument_types(&mut self, mut attrs: AttrList, first: usize) -> Result<AttrList> {
        let callee = self.body.operands[first - 1];
        let mut indirect = Vec::new();
        match callee.as_global().and_then(|callee| self.callees.special.get(&callee)) {
            Some(Special::DebugIntrinsic) => self.note_debug_form(false)?,
            Some(&Special::ElementType(index)) => indirect.push(index),
            None => {}
        }
        if let Some(asm) = self.inline_asm_callee(callee) {
            let arguments = constraints(&self.module[asm.constraints]).filter(Constraint::has_argument);
            indirect.extend(arguments.enumerate().filter(|(_, it)| it.is_indirect()).map(|(index, _)| index));
            self.spend(self.module[asm.constraints].len() as u64 / 64)?;
        }
        if indirect.is_empty() && !self.lists.has_untyped_attributes {
            return Ok(attrs);
        }
        // The callee's own type ID comes before those of the variadic arguments.
        let declared = &self.pointees.parts[self.body.callee_type as usize][1..];
        let types: Vec<TypeId> = declared.iter().chain(self.pointees.typed.iter().skip(1)).copied().collect();
        attrs = self.add_missing_types(attrs, &types)?;
        for index in indirect {
            if !self.module.attributes.has(self.module.attributes.param(attrs, index), AttrKind::ElementType) {
                let ty = self.pointee(types.get(index).copied().unwrap_or(UNKNOWN), "`elementtype`")?;
                let attr = Attr::Type(AttrKind::ElementType, ty);
                attrs = self.module.attributes.list_with(attrs, AttrSlot::Param(index), attr, &self.module.strings);
            }
        }
        Ok(attrs)
    }

    /// Before LLVM 15, `asm goto` had the address of each indirect target as an argument. Gives the call's new type.
    fn labels_as_constraints(&mut self, ty: Type, first: usize) -> Result<Type> {
        let Some(mut asm) = self.inline_asm_callee(self.body.operands[first - 1]) else { return Ok(ty) };
        let (m, operands) = (&self.module, &self.body.operands);
        let targets = &operands[1..first - 1];
        if constraints(&m[asm.constraints]).any(|constraint| constraint.0.starts_with(b"!")) {
            return Ok(ty);
        }
        let kept = (operands.len() - first).checked_sub(targets.len()).filter(|kept| {
            let is_address = |(&argument, &target): (&Value, &Value)| {
                m.constant(argument) == Some(&Constant::BlockAddress) && m.operands(argument) == [target]
            };
            operands[first + kept..].iter().zip(targets).all(is_address)
        });
        let (Some(kept), Some((result, _, vararg))) = (kept, m.types.signature(ty)) else {
            return self.expected("a label constraint for each indirect target, or else its address as an argument");
        };
        let (mut text, mut arguments) = (Vec::new(), 0);
        for constraint in constraints(&m[asm.constraints]) {
            arguments += usize::from(constraint.has_argument());
            let mark: &[u8] = if constraint.has_argument() && arguments > kept { b"!" } else { b"" };
            text.push([mark, constraint.0].concat());
        }
        let params: Vec<Type> = operands[first..first + kept].iter().map(|&argument| m.type_of(argument)).collect();
        let ty = self.module.types.function(result, &params, vararg);
        (asm.function_type, asm.constraints) = (ty, self.module.strings.intern(&text.join(&b',')));
        self.body.operands.truncate(first + kept);
        self.body.operands[first - 1] = self.module.intern_constant(Type::PTR, Constant::InlineAsm(Box::new(asm)), &[]);
        Ok(ty)
    }
}
