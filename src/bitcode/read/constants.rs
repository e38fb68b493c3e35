//! Constant blocks. A constant with operands may name later ones, so it is kept as a recipe until it is used.

use rustc_hash::FxHashMap;

use super::pointees::{TypeId, UNKNOWN};
use super::values::Extent;
use super::{Reader, Result};
use crate::bitcode::Error;
use crate::bitcode::packing::{GEP_FLAGS, flag_bits, unpack_flags};
use crate::bitcode::schema::{self, constants::*};
use crate::ir::*;
use crate::num::{Float, FloatKind, Int};

pub struct Recipe {
    pub bit: u64,
    code: u32,
    pub ty: Type,
    pub form: Form,
    operands: Vec<u32>,
}

pub enum Form {
    /// An aggregate, an expression, or one of the wrappers of a global.
    Plain(Constant),
    Shuffle,
    BlockAddress(u32),
    /// An expression that LLVM 22 has only as an instruction.
    Removed(Op, Flags),
}

impl Recipe {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(self.bit, message).in_record(ID, self.code)
    }
}

/// A recipe that is being followed, with the operands that it has so far.
struct Cooking {
    id: u32,
    recipe: Recipe,
    operands: Vec<Value>,
}

impl Reader<'_> {
    pub(super) fn constant_block(&mut self) -> Result<()> {
        // There is no type after a SETTYPE that could not be read.
        let mut current = Some((Type::I32, UNKNOWN));
        self.records(|reader| {
            reader.pointees.begin_record();
            if reader.record.code == SETTYPE {
                current = None;
                current = match reader.ty()? {
                    Type::VOID => return reader.wrong("the type of a value"),
                    ty => Some((ty, reader.last_operand() as TypeId)),
                };
                return Ok(());
            }
            let Some((ty, type_id)) = current else { return reader.consequence() };
            if !reader.module.types.is_first_class(ty) || matches!(ty, Type::LABEL | Type::METADATA) {
                return reader.misfit(ty);
            }
            reader.pointees.set_value(reader.values.len(), type_id);
            if let Some(value) = reader.leaf(ty, type_id)? {
                return reader.define_value(value);
            }
            let mut operands = Vec::new();
            let Some(form) = reader.form(ty, &mut operands)? else {
                reader.tolerate("LLVM takes an operation that it does not know for `poison`");
                let poison = reader.module.const_poison(ty);
                return reader.define_value(poison);
            };
            reader.values.has_removed |= matches!(form, Form::Removed(..));
            let recipe = Recipe { bit: reader.record.bit, code: reader.record.code, ty, form, operands };
            reader.values.recipes.insert(reader.values.len(), recipe);
            reader.values.table.push(None);
            Ok(())
        })
    }

    fn misfit<T>(&self, ty: Type) -> Result<T> {
        self.expected(format_args!("a constant of the current type, {}", self.type_text(ty)))
    }

    /// A constant without operands.
    fn leaf(&mut self, ty: Type, type_id: TypeId) -> Result<Option<Value>> {
        let scalar = self.module.types.scalar(ty);
        let element = match (self.record.code, self.module.types.int_width(scalar)) {
            (NULL, width) => {
                self.spend(width.map_or(0, |width| (width.min(limits::INT_BITS) / 64).into()))?;
                return Ok(Some(self.module.const_null(ty)));
            }
            (UNDEF, _) => return Ok(Some(self.module.const_undef(ty))),
            (POISON, _) => return Ok(Some(self.module.const_poison(ty))),
            (STRING | CSTRING | DATA, _) => return self.data(ty).map(Some),
            (INLINEASM | INLINEASM_OLD | INLINEASM_OLD2 | INLINEASM_OLD3, _) => {
                return self.inline_asm(ty, type_id).map(Some);
            }
            (INTEGER, Some(width @ ..=limits::INT_BITS)) => {
                self.spend(u64::from(width / 64))?;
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
            (FLOAT, _) if self.module.types.is_float(scalar) => self.float(scalar)?,
            (FLOAT | AGGREGATE, _) if self.remaining() == 0 => return self.next("a value").and(Ok(None)),
            (AGGREGATE, _) if self.module.types.is_aggregate(ty) || self.module.types.is_vector(ty) => return Ok(None),
            (FLOAT | AGGREGATE, _) => {
                self.tolerate(format_args!(
                    "this is no constant of type {}, so LLVM takes `poison`",
                    self.type_text(ty)
                ));
                return Ok(Some(self.module.const_poison(ty)));
            }
            (code, _) if schema::record(ID, code).is_none() => {
                if self.is_from_newer_llvm() {
                    return self.unknown("a constant");
                }
                self.tolerate("LLVM takes a constant with a code that it does not know for `undef`");
                return Ok(Some(self.module.const_undef(ty)));
            }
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
        self.require(!bytes.is_empty(), "at least one element; an empty array or string is a NULL")?;
        bytes.extend((self.record.code == CSTRING).then_some(0));
        if !bytes.len().is_multiple_of(size) || self.module.types.member_count(ty) != Some((bytes.len() / size) as u64)
        {
            return self.expected(format_args!("the elements of {}, found {}", self.type_text(ty), bytes.len() / size));
        }
        Ok(self.module.const_data(ty, &bytes))
    }

    fn inline_asm(&mut self, ty: Type, type_id: TypeId) -> Result<Value> {
        let code = self.record.code;
        let function_type =
            if code == INLINEASM { self.function_type()? } else { self.pointee(type_id, "the assembly")? };
        if ty != Type::PTR || self.module.types.signature(function_type).is_none() {
            return self.misfit(ty);
        }
        let flags = self.next("flags")?;
        let [side_effects, align_stack, intel, unwind] = [0, 1, 2, 3].map(|bit| flags >> bit & 1 != 0);
        let (text, constraints) = (self.counted_string()?, self.counted_string()?);
        let text = super::upgrade::objc_marker(&mut self.module, text);
        let asm = InlineAsm { function_type, text, constraints, side_effects, align_stack, intel, unwind };
        Ok(self.module.intern_constant(ty, Constant::InlineAsm(Box::new(asm)), &[]))
    }

    /// `None` for an operation that LLVM does not know.
    fn form(&mut self, ty: Type, operands: &mut Vec<u32>) -> Result<Option<Form>> {
        // Takes a value ID for each flag; one that is `true` has its type before it.
        let mut take = |reader: &mut Self, typed: &[bool]| {
            typed.iter().try_for_each(|&typed| {
                typed.then(|| reader.ty()).transpose()?;
                reader.number("a value ID").map(|id| operands.push(id))
            })
        };
        // The oldest files give no type for the index of an element.
        let has_index_type = self.remaining() == 4;
        let expr = |op, flags| Form::Plain(Constant::Expr(Expr::new(op, flags)));
        Ok(Some(match self.record.code {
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
                let code = self.next("an opcode")?;
                take(self, &[false, false])?;
                let Some(op) = self.binary_op_for(code, ty) else { return Ok(None) };
                let allowed = Flags::NUW | Flags::NSW | Flags::EXACT;
                let flags = unpack_flags(flag_bits(&Op::Binary(op)), self.or_zero()) & allowed;
                match op {
                    BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor => expr(Op::Binary(op), flags),
                    _ => Form::Removed(Op::Binary(op), flags),
                }
            }
            CE_CAST => {
                use CastOp::*;
                let code = self.next("a cast's opcode")?;
                take(self, &[true])?;
                match CastOp::from_code(code) {
                    Some(op @ (Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast)) => {
                        expr(Op::Cast(op), Flags::empty())
                    }
                    Some(op) => Form::Removed(Op::Cast(op), Flags::empty()),
                    None => return Ok(None),
                }
            }
            CE_GEP | CE_GEP_WITH_INRANGE | CE_GEP_OLD | CE_INBOUNDS_GEP | CE_GEP_WITH_INRANGE_INDEX_OLD => {
                let (expr, source) = self.gep_head()?;
                let base = self.ty()?;
                if !self.module.types.is_ptr(self.module.types.scalar(base)) {
                    return self.wrong("a pointer type for the base");
                }
                take(self, &[false])?;
                self.rest(|reader| take(reader, &[true]))?;
                let is_scalable = self.module.type_layout(source).is_some_and(|layout| layout.scalable);
                if is_scalable { Form::Removed(expr.op, expr.flags) } else { Form::Plain(Constant::Expr(expr)) }
            }
            CE_EXTRACTELT => take(self, &[true, has_index_type]).map(|()| expr(Op::ExtractElement, Flags::empty()))?,
            CE_INSERTELT => {
                take(self, &[false, false, has_index_type]).map(|()| expr(Op::InsertElement, Flags::empty()))?
            }
            code @ (CE_SHUFFLEVEC | CE_SHUFVEC_EX) => {
                take(self, &[code == CE_SHUFVEC_EX, false, false]).map(|()| Form::Shuffle)?
            }
            CE_SELECT => take(self, &[false; 3]).map(|()| Form::Removed(Op::Select, Flags::empty()))?,
            CE_CMP => {
                let compared = self.ty()?;
                take(self, &[false, false])?;
                Form::Removed(self.comparison(compared)?, Flags::empty())
            }
            CE_UNOP => {
                let code = self.next("an opcode")?;
                take(self, &[false])?;
                if code != 0 || !self.module.types.is_float(self.module.types.scalar(ty)) {
                    return Ok(None);
                }
                Form::Removed(Op::FNeg, Flags::empty())
            }
            _ => return self.unknown("a constant"),
        }))
    }

    /// Also gives the source type, which before LLVM 3.7 was left to the first operand.
    fn gep_head(&mut self) -> Result<(Expr, Type)> {
        let is_implied = matches!(self.record.code, CE_GEP_OLD | CE_INBOUNDS_GEP) && self.remaining().is_multiple_of(2);
        let source = match self.record.operands.first() {
            Some(&base) if is_implied => self.gep_source(base as TypeId)?,
            _ => self.ty()?,
        };
        let flags = match self.record.code {
            CE_GEP_OLD => 0,
            CE_INBOUNDS_GEP => 1,
            CE_GEP_WITH_INRANGE_INDEX_OLD => self.next("flags")? & 1,
            _ => self.next("flags")?,
        };
        let in_range = if self.record.code == CE_GEP_WITH_INRANGE { Some(Box::new(self.range()?)) } else { None };
        Ok((Expr { op: Op::Gep { source }, flags: unpack_flags(GEP_FLAGS, flags), in_range }, source))
    }

    /// What a pointer, or each of a vector of them, points to.
    pub(super) fn gep_source(&mut self, base: TypeId) -> Result<Type> {
        let is_vector = self.lists.types.get(base as usize).is_some_and(|&ty| self.module.types.is_vector(ty));
        self.pointee(if is_vector { self.pointees.part(base, 0) } else { base }, "the `getelementptr`")
    }

    /// The value with an ID that has been defined. A constant is built now if this is its first use.
    #[inline]
    pub(super) fn build(&mut self, id: u32) -> Result<Value> {
        self.values.table[id as usize].map_or_else(|| self.follow_recipes(id), Ok)
    }

    /// A recipe that gives an instruction, or fails, is kept: each use follows it anew.
    fn follow_recipes(&mut self, root: u32) -> Result<Value> {
        let Some(recipe) = self.values.recipes.remove(&root) else { return self.consequence() };
        let mut stack = vec![Cooking { id: root, recipe, operands: Vec::new() }];
        let built = self.cook(&mut stack);
        let unfinished = stack.iter().map(|cooking| 1 + cooking.operands.len() as u64).sum();
        self.values.recipes.extend(stack.into_iter().map(|cooking| (cooking.id, cooking.recipe)));
        self.spend(unfinished).and(built)
    }

    /// Builds operands before their users, first to last.
    fn cook(&mut self, stack: &mut Vec<Cooking>) -> Result<Value> {
        let mut expanded = FxHashMap::default();
        loop {
            let top = stack.len() - 1;
            let Cooking { recipe, operands, .. } = &mut stack[top];
            let Some(&operand) = recipe.operands.get(operands.len()) else {
                let is_constant =
                    !matches!(recipe.form, Form::Removed(..)) && operands.iter().all(|it| it.is_constant());
                let value = if is_constant { self.combine(recipe, operands)? } else { self.expand(recipe, operands)? };
                let Cooking { id, recipe, .. } = stack.remove(top);
                if is_constant {
                    self.values.table[id as usize] = Some(value);
                } else {
                    expanded.insert(id, value);
                    self.values.recipes.insert(id, recipe);
                }
                if stack.is_empty() {
                    return Ok(value);
                }
                continue;
            };
            match (self.values.table.get(operand as usize), expanded.get(&operand)) {
                (_, Some(&value)) => operands.push(value),
                (Some(&Some(value)), _) if self.is_true_constant(value) => operands.push(value),
                (Some(None), _) => match self.values.recipes.remove(&operand) {
                    Some(recipe) => stack.push(Cooking { id: operand, recipe, operands: Vec::new() }),
                    None if stack.iter().all(|cooking| cooking.id != operand) => return self.consequence(),
                    None => return Err(stack[top].recipe.error("expected a constant that is not part of itself")),
                },
                _ => return Err(recipe.error(format!("expected the ID of a constant, found {operand}"))),
            }
        }
    }

    pub(super) fn is_true_constant(&self, value: Value) -> bool {
        value.is_constant() && !matches!(self.module.constant(value), Some(Constant::InlineAsm(_)))
    }

    fn combine(&mut self, recipe: &Recipe, operands: &[Value]) -> Result<Value> {
        let parts = operands.iter().map(|operand| self.values.extents.get(operand).copied().unwrap_or(Extent::LEAF));
        let extent = self.enclose(parts)?;
        let (m, ty) = (&mut self.module, recipe.ty);
        let value = match (&recipe.form, operands) {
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
    if expr.op == Op::Cast(CastOp::BitCast) && changes_address_space(m, m.type_of(operands[0]), ty) {
        let address = expression(m, Type::I64, Expr::new(Op::Cast(CastOp::PtrToInt), Flags::empty()), operands)?;
        return expression(m, ty, Expr::new(Op::Cast(CastOp::IntToPtr), Flags::empty()), &[address]);
    }
    let fits = match expr.op {
        Op::Cast(op) => m.types.is_valid_cast(op, m.type_of(operands[0]), ty),
        Op::Gep { source } if m.type_layout(source).is_none_or(|layout| layout.scalable) => false,
        op => m.result_type(&op, operands)? == ty,
    };
    fits.then(|| crate::fold::expr(m, ty, expr, operands)).ok_or("expected operands that give the current type")
}

/// Before there was `addrspacecast`, a `bitcast` did this. LLVM now goes through an integer.
pub fn changes_address_space(m: &Module, from: Type, to: Type) -> bool {
    m.types.addr_space(from).zip(m.types.addr_space(to)).is_some_and(|(from, to)| from != to)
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
