//! Constant blocks. A constant with operands may name later ones, so it is kept as a recipe until it is used.

use super::values::Extent;
use super::{Reader, Result};
use crate::bitcode::Error;
use crate::bitcode::packing::{GEP_FLAGS, flag_bits, unpack_flags};
use crate::bitcode::schema::constants::*;
use crate::ir::*;
use crate::num::{Float, FloatKind, Int};

pub struct Recipe {
    bit: u64,
    code: u32,
    ty: Type,
    form: Form,
    operands: Vec<u32>,
}

enum Form {
    /// An aggregate, an expression, or one of the wrappers of a global.
    Plain(Constant),
    Shuffle,
    BlockAddress(u32),
    /// An expression that LLVM 22 no longer has.
    Removed(&'static str),
}

impl Recipe {
    fn error(&self, message: impl Into<String>) -> Error {
        Error { bit: self.bit, block: Some(ID), code: Some(self.code), message: message.into() }
    }
}

impl Reader<'_> {
    pub(super) fn constant_block(&mut self) -> Result<()> {
        let (mut ty, mut type_id) = (Type::I32, None);
        self.records(|reader| {
            if reader.record.code == SETTYPE {
                (ty, type_id) = (reader.value_type()?, reader.record.operands.first().copied());
            } else if let Some(value) = reader.leaf(ty, type_id)? {
                reader.define_value(value)?;
            } else {
                let mut operands = Vec::new();
                let form = reader.form(ty, &mut operands)?;
                let recipe = Recipe { bit: reader.record.bit, code: reader.record.code, ty, form, operands };
                reader.values.recipes.insert(reader.values.len(), recipe);
                reader.values.table.push(None);
            }
            Ok(())
        })
    }

    fn misfit<T>(&self, ty: Type) -> Result<T> {
        self.expected(format_args!("a constant of the current type, {}", self.type_text(ty)))
    }

    /// A constant without operands.
    fn leaf(&mut self, ty: Type, type_id: Option<u64>) -> Result<Option<Value>> {
        let scalar = self.module.types.scalar(ty);
        let element = match (self.record.code, self.module.types.int_width(scalar)) {
            (NULL, width) => {
                self.spend(width.map_or(0, |width| (width.min(limits::INT_BITS) / 64).into()))?;
                return Ok(Some(self.module.const_null(ty)));
            }
            (UNDEF, _) => return Ok(Some(self.module.const_undef(ty))),
            (POISON, _) => return Ok(Some(self.module.const_poison(ty))),
            (STRING | CSTRING | DATA, _) => return self.data(ty).map(Some),
            (INLINEASM | INLINEASM_OLD2 | INLINEASM_OLD3, _) => return self.inline_asm(ty, type_id).map(Some),
            (INTEGER, Some(width @ ..=64)) => {
                let int = Int::from_i64(width, self.signed("an integer")?);
                self.module.const_int(int)
            }
            (INTEGER | WIDE_INTEGER, Some(width)) => {
                let int = self.wide_int(width, self.remaining().max(1) as u64)?;
                self.module.const_int(int)
            }
            (BYTE | WIDE_BYTE, _) if let Some(width) = self.module.types.byte_width(scalar) => {
                let bits = self.wide_int(width, self.remaining().max(1) as u64)?;
                self.module.const_byte(bits)
            }
            (INTEGER | WIDE_INTEGER, None) => return self.misfit(ty),
            (FLOAT, _) => self.float(scalar)?,
            _ => return Ok(None),
        };
        self.spend(self.module.types.lanes(ty).map_or(0, |(len, _)| len.into()))?;
        Ok(Some(self.module.const_splat(ty, element)))
    }

    fn float(&mut self, ty: Type) -> Result<Value> {
        let Some(kind) = self.module.types.float_kind(ty) else { return self.misfit(ty) };
        let first = u128::from(self.next("a float's bits")?);
        let bits = match kind {
            FloatKind::X86Fp80 => first << 16 | u128::from(self.next("a float's low bits")? & 0xffff),
            FloatKind::Fp128 | FloatKind::PpcFp128 => first | u128::from(self.or_zero()) << 64,
            _ => first & ((1 << kind.bits()) - 1),
        };
        Ok(self.module.const_float(Float { kind, bits }))
    }

    fn data(&mut self, ty: Type) -> Result<Value> {
        let size = self.module.data_element_size(ty).filter(|&size| size == 1 || self.record.code == DATA);
        let Some(size) = size else { return self.misfit(ty) };
        let elements = self.record.operands.iter().flat_map(|element| element.to_le_bytes().into_iter().take(size));
        let mut bytes: Vec<u8> = elements.collect();
        bytes.extend_from_slice(self.record.blob.unwrap_or_default());
        bytes.extend((self.record.code == CSTRING).then_some(0));
        if !bytes.len().is_multiple_of(size) || self.module.types.member_count(ty) != Some((bytes.len() / size) as u64)
        {
            return self.expected(format_args!("the elements of {}, found {}", self.type_text(ty), bytes.len() / size));
        }
        Ok(self.module.const_data(ty, &bytes))
    }

    fn inline_asm(&mut self, ty: Type, type_id: Option<u64>) -> Result<Value> {
        let pointee = type_id.and_then(|id| self.lists.types.get(*self.lists.pointees.get(&id)? as usize).copied());
        let function_type = if self.record.code == INLINEASM { Some(self.function_type()?) } else { pointee };
        let function_type = function_type.filter(|&ty| self.module.types.signature(ty).is_some());
        let Some(function_type) = function_type.filter(|_| ty == Type::PTR) else { return self.misfit(ty) };
        let flags = self.next("flags")?;
        let [side_effects, align_stack, intel, unwind] = [0, 1, 2, 3].map(|bit| flags >> bit & 1 != 0);
        let (text, constraints) = (self.counted_string()?, self.counted_string()?);
        if self.record.code != INLINEASM && self.module[constraints].contains(&b'*') {
            let message =
                "may differ from LLVM, which adds `elementtype` to the indirect operands of old inline assembly";
            self.warnings.push(format!("at bit {}: {message}", self.record.bit));
        }
        let text = super::upgrade::objc_marker(&mut self.module, text);
        let asm = InlineAsm { function_type, text, constraints, side_effects, align_stack, intel, unwind };
        Ok(self.module.intern_constant(ty, Constant::InlineAsm(Box::new(asm)), &[]))
    }

    fn form(&mut self, ty: Type, operands: &mut Vec<u32>) -> Result<Form> {
        // Takes a value ID for each flag; one that is `true` has its type before it.
        let mut take = |reader: &mut Self, typed: &[bool]| {
            typed.iter().try_for_each(|&typed| {
                typed.then(|| reader.ty()).transpose()?;
                reader.number("a value ID").map(|id| operands.push(id))
            })
        };
        let expr = |op, flags| Form::Plain(Constant::Expr(Expr::new(op, flags)));
        Ok(match self.record.code {
            code @ (AGGREGATE | PTRAUTH | PTRAUTH2) => {
                self.rest(|reader| take(reader, &[false]))?;
                Form::Plain(if code == AGGREGATE { Constant::Aggregate } else { Constant::PtrAuth })
            }
            code @ (DSO_LOCAL_EQUIVALENT | NO_CFI) => {
                take(self, &[true])?;
                Form::Plain(if code == NO_CFI { Constant::NoCfi } else { Constant::DsoLocalEquivalent })
            }
            BLOCKADDRESS => take(self, &[true]).and_then(|()| self.number("a block ID")).map(Form::BlockAddress)?,
            CE_BINOP => {
                let op = self.binary_op(ty)?;
                take(self, &[false, false])?;
                match op {
                    BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor => {
                        expr(Op::Binary(op), unpack_flags(flag_bits(&Op::Binary(op)), self.or_zero()))
                    }
                    _ => Form::Removed(op.name()),
                }
            }
            CE_CAST => {
                use CastOp::*;
                let op = self.keyword("a cast's opcode")?;
                take(self, &[true])?;
                match op {
                    Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast => {
                        expr(Op::Cast(op), Flags::empty())
                    }
                    _ => Form::Removed(op.name()),
                }
            }
            CE_GEP | CE_GEP_WITH_INRANGE | CE_GEP_OLD | CE_INBOUNDS_GEP | CE_GEP_WITH_INRANGE_INDEX_OLD => {
                let expr = self.gep_head()?;
                self.rest(|reader| take(reader, &[true]))?;
                Form::Plain(Constant::Expr(expr))
            }
            CE_EXTRACTELT => take(self, &[true, true]).map(|()| expr(Op::ExtractElement, Flags::empty()))?,
            CE_INSERTELT => take(self, &[false, false, true]).map(|()| expr(Op::InsertElement, Flags::empty()))?,
            code @ (CE_SHUFFLEVEC | CE_SHUFVEC_EX) => {
                take(self, &[code == CE_SHUFVEC_EX, false, false]).map(|()| Form::Shuffle)?
            }
            CE_SELECT => Form::Removed("select"),
            CE_CMP => Form::Removed("icmp` or `fcmp"),
            CE_UNOP => Form::Removed("fneg"),
            _ => return self.unsupported(format_args!("a constant that {} does not have", self.module.dialect)),
        })
    }

    fn gep_head(&mut self) -> Result<Expr> {
        let source = self.ty()?;
        let flags = match self.record.code {
            CE_GEP_OLD => 0,
            CE_INBOUNDS_GEP => 1,
            CE_GEP_WITH_INRANGE_INDEX_OLD => self.next("flags")? & 1,
            _ => self.next("flags")?,
        };
        let in_range = if self.record.code == CE_GEP_WITH_INRANGE { Some(Box::new(self.range()?)) } else { None };
        Ok(Expr { op: Op::Gep { source }, flags: unpack_flags(GEP_FLAGS, flags), in_range })
    }

    /// The value with an ID that has been defined. A constant is built now if this is its first use.
    #[inline]
    pub(super) fn build(&mut self, id: u32) -> Result<Value> {
        self.values.table[id as usize].map_or_else(|| self.follow_recipes(id), Ok)
    }

    /// Builds operands before their users, first to last.
    fn follow_recipes(&mut self, root: u32) -> Result<Value> {
        let Some(recipe) = self.values.recipes.remove(&root) else { return self.wrong("a value") };
        let mut stack = vec![(root, recipe, Vec::new())];
        while let Some((id, recipe, operands)) = stack.last_mut() {
            let Some(&operand) = recipe.operands.get(operands.len()) else {
                let value = self.combine(recipe, operands)?;
                self.values.table[*id as usize] = Some(value);
                stack.pop();
                continue;
            };
            match (self.values.table.get(operand as usize), self.values.recipes.remove(&operand)) {
                (Some(&Some(value)), _) if self.is_true_constant(value) => operands.push(value),
                (Some(None), Some(recipe)) => stack.push((operand, recipe, Vec::new())),
                (Some(None), None) => return Err(recipe.error("expected a constant that is not part of itself")),
                _ => return Err(recipe.error(format!("expected the ID of a constant, found {operand}"))),
            }
        }
        self.build(root)
    }

    pub(super) fn is_true_constant(&self, value: Value) -> bool {
        value.is_constant() && !matches!(self.module.constant(value), Some(Constant::InlineAsm(_)))
    }

    fn combine(&mut self, recipe: &Recipe, operands: &[Value]) -> Result<Value> {
        let parts = operands.iter().map(|operand| self.values.extents.get(operand).copied().unwrap_or(Extent::LEAF));
        let extent = self.enclose(parts)?;
        let (m, ty) = (&mut self.module, recipe.ty);
        let value = match (&recipe.form, operands) {
            (Form::Removed(name), _) => {
                return Err(recipe.error(format!("unsupported: `{name}` as a constant, which LLVM no longer has")));
            }
            (Form::Plain(Constant::Aggregate), _) => aggregate(m, ty, operands),
            (Form::Plain(Constant::Expr(expr)), _) => expression(m, ty, expr.clone(), operands),
            (Form::Shuffle, &[left, right, mask]) => {
                let is_mask =
                    m.result_type(&Op::ShuffleVector { mask }, &[left, right]).map(|_| m.canonical_mask(mask));
                is_mask.and_then(|mask| {
                    expression(m, ty, Expr::new(Op::ShuffleVector { mask }, Flags::empty()), &[left, right])
                })
            }
            (Form::Plain(Constant::PtrAuth), _) => signed_pointer(m, operands),
            (Form::Plain(wrapper), &[global]) if global.as_global().is_some() => {
                Ok(m.intern_constant(m.type_of(global), wrapper.clone(), operands))
            }
            (&Form::BlockAddress(position), &[function]) => self.block_address(function, position),
            _ => Err("expected a global as the operand"),
        };
        let value = value.map_err(|message| recipe.error(message))?;
        if self.module.type_of(value) != ty {
            return Err(recipe.error(format!("expected a constant of the current type, {}", self.type_text(ty))));
        }
        if !self.module.operands(value).is_empty() && value.as_const().is_some() {
            self.values.extents.entry(value).or_insert(extent);
        }
        Ok(value)
    }

    fn block_address(&mut self, function: Value, position: u32) -> Built {
        let m = &mut self.module;
        let function = function.as_global().filter(|&global| m[global].as_function().is_some());
        let function = function.ok_or("expected a function as the operand")?;
        let blocks = &m.function(function).blocks;
        let block = if blocks.is_empty() {
            let addressed = self.values.addressed_blocks.entry(function).or_default();
            Some(*addressed.entry(position).or_insert_with(|| m.add_block(function)))
        } else {
            blocks.get(position as usize).copied()
        };
        let block = block.filter(|_| position > 0).ok_or("expected a block of the function, other than its entry")?;
        Ok(m.intern_constant(m[function].ty, Constant::BlockAddress, &[block.into()]))
    }
}

type Built = std::result::Result<Value, typing::Mistyped>;

fn aggregate(m: &mut Module, ty: Type, members: &[Value]) -> Built {
    let fits = m.types.member_count(ty) == Some(members.len() as u64)
        && (0..).zip(members).all(|(index, &member)| m.types.member(ty, index) == Some(m.type_of(member)));
    fits.then(|| m.const_aggregate(ty, members)).ok_or("expected one constant of the right type for each member")
}

fn expression(m: &mut Module, ty: Type, expr: Expr, operands: &[Value]) -> Built {
    let fits = match expr.op {
        Op::Cast(op) => m.types.is_valid_cast(op, m.type_of(operands[0]), ty),
        Op::Gep { source } if m.type_layout(source).is_none_or(|layout| layout.scalable) => false,
        op => m.result_type(&op, operands)? == ty,
    };
    fits.then(|| crate::fold::expr(m, ty, expr, operands)).ok_or("expected operands that give the current type")
}

/// Files from before LLVM 22 have no deactivation symbol.
fn signed_pointer(m: &mut Module, operands: &[Value]) -> Built {
    let mut operands = operands.to_vec();
    if operands.len() == 4 {
        operands.push(m.const_null(Type::PTR));
    }
    let is_int = |value, ty| m.as_int(value).is_some() && m.type_of(value) == ty;
    match operands[..] {
        [pointer, key, discriminator, address, symbol]
            if is_int(key, Type::I32)
                && is_int(discriminator, Type::I64)
                && [pointer, address, symbol].iter().all(|&value| m.types.is_ptr(m.type_of(value))) =>
        {
            Ok(m.intern_constant(m.type_of(pointer), Constant::PtrAuth, &operands))
        }
        _ => Err("expected a pointer, an i32 key, an i64 discriminator and pointers"),
    }
}
