//! Constants, interned in the one form that LLVM gives each: an array of zeros is always `zeroinitializer`.
//!
//! Nothing here folds an expression; `fold` does that before it asks for one.

use cranelift_entity::PrimaryMap;
use hashbrown::HashTable;

use super::{Dialect, Feature, Flags, Module, Op, Run, ShortHash, Str, Type, TypeData, Use, Value};
use crate::num::{Float, FloatKind, Int};

entity! {
    /// A constant other than a global; see [`ConstData`].
    Const
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// Always a scalar, as is `Float`.
    Int(Int),
    Float(Float),
    /// A scalar of a byte type. It is no integer: nothing computes with it, and it has no range.
    Byte(Int),
    /// A vector with this float in every lane, under [`Feature::FloatSplatsAreLeaves`], if it cannot be `Data`.
    FloatSplat(Float),
    /// The null pointer.
    Null,
    /// `zeroinitializer` of a struct, an array, a vector or a target type.
    Zero,
    Undef,
    Poison,
    /// The token `none`.
    TokenNone,
    /// An array or a vector of plain numbers, as little-endian bytes; see [`Module::data_element_size`].
    Data(Str),
    /// Any other struct, array or vector. The operands are its members.
    Aggregate,
    /// The operands are those of the instruction.
    Expr(Expr),
    /// The operand is the block; in the 3.9 dialect the function comes before it.
    BlockAddress,
    /// The operand is the function.
    DsoLocalEquivalent,
    /// The operand is the global.
    NoCfi,
    /// The operands are the pointer, the key, the discriminator, the address discriminator, the deactivation symbol.
    PtrAuth,
    /// No constant to LLVM, but interned and numbered like one.
    InlineAsm(Box<InlineAsm>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub op: Op,
    pub flags: Flags,
    /// The bounds of a `getelementptr inrange`.
    pub in_range: Option<Box<(Int, Int)>>,
}

impl Expr {
    pub fn new(op: Op, flags: Flags) -> Self {
        Expr { op, flags, in_range: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    pub function_type: Type,
    pub text: Str,
    pub constraints: Str,
    pub side_effects: bool,
    pub align_stack: bool,
    pub intel: bool,
    pub unwind: bool,
}

impl Constant {
    /// LLVM's `ConstantData`: a constant without operands.
    #[inline]
    pub fn is_plain(&self) -> bool {
        use Constant::*;
        matches!(self, Int(_) | Float(_) | Byte(_) | FloatSplat(_) | Null | Zero | Undef | Poison | TokenNone | Data(_))
    }
}

#[derive(Clone, Debug)]
pub struct ConstData {
    pub ty: Type,
    pub kind: Constant,
    pub(super) operands: Run,
}

#[derive(Clone, Default)]
pub struct Constants {
    data: PrimaryMap<Const, ConstData>,
    table: HashTable<(Const, ShortHash)>,
    /// The first integers of each common type, and the null pointer. Looking them up here spares the hashing.
    small: Vec<Option<Const>>,
}

/// How many values of each type [`Constants::small`] holds.
const SMALL: usize = 256;

impl std::ops::Index<Const> for Constants {
    type Output = ConstData;

    #[inline]
    fn index(&self, constant: Const) -> &ConstData {
        &self.data[constant]
    }
}

impl Module {
    /// The constant with exactly this form. Aggregates go through [`Module::const_aggregate`].
    pub fn intern_constant(&mut self, ty: Type, kind: Constant, operands: &[Value]) -> Value {
        let hash = ShortHash::of((ty, &kind, operands));
        if let Some(known) = self.find_constant(hash, ty, &kind, operands) {
            return known.into();
        }
        let operands = self.add_uses(self.constants.data.next_key().into(), operands);
        let constant = self.constants.data.push(ConstData { ty, kind, operands });
        self.constants.table.insert_unique(hash.wide(), (constant, hash), |entry| entry.1.wide());
        constant.into()
    }

    /// How many constants were ever made.
    pub fn constant_count(&self) -> usize {
        self.constants.data.len()
    }

    /// Whether the address of any block was ever taken.
    pub fn has_block_addresses(&self) -> bool {
        self.constants.data.values().any(|data| matches!(data.kind, Constant::BlockAddress))
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<&Constant> {
        value.as_const().map(|constant| &self[constant].kind)
    }

    #[inline]
    pub fn as_int(&self, value: Value) -> Option<&Int> {
        match self.constant(value)? {
            Constant::Int(int) => Some(int),
            _ => None,
        }
    }

    pub fn as_float(&self, value: Value) -> Option<Float> {
        match self.constant(value)? {
            Constant::Float(float) => Some(*float),
            _ => None,
        }
    }

    /// `undef` or `poison`.
    pub fn is_undef(&self, value: Value) -> bool {
        matches!(self.constant(value), Some(Constant::Undef | Constant::Poison))
    }

    pub fn is_poison(&self, value: Value) -> bool {
        matches!(self.constant(value), Some(Constant::Poison))
    }

    /// Whether it is the constant that [`Module::const_null`] gives for its type.
    pub fn is_null(&self, value: Value) -> bool {
        match self.constant(value) {
            Some(Constant::Int(int) | Constant::Byte(int)) => int.is_zero(),
            Some(Constant::Float(float)) => float.bits == 0,
            Some(Constant::Null | Constant::Zero | Constant::TokenNone) => true,
            _ => false,
        }
    }

    pub fn const_int(&mut self, int: Int) -> Value {
        let ty = self.types.int(int.width());
        self.intern_constant(ty, Constant::Int(int), &[])
    }

    /// `value` wrapped to an integer type. For a pointer type, it is the null pointer.
    #[inline]
    pub fn const_unsigned(&mut self, ty: Type, value: u64) -> Value {
        let slot = (value < SMALL as u64 && ty <= Type::I64).then(|| ty.index() * SMALL + value as usize);
        match slot.and_then(|slot| *self.constants.small.get(slot)?) {
            Some(known) => known.into(),
            None => self.intern_unsigned(ty, value, slot),
        }
    }

    fn intern_unsigned(&mut self, ty: Type, value: u64, slot: Option<usize>) -> Value {
        let kind = self.types.int_width(ty).map_or(Constant::Null, |width| Constant::Int(Int::new(width, value)));
        let constant = self.intern_constant(ty, kind, &[]);
        if let Some(slot) = slot {
            self.constants.small.resize((Type::I64.index() + 1) * SMALL, None);
            self.constants.small[slot] = constant.as_const();
        }
        constant
    }

    pub fn const_bool(&mut self, value: bool) -> Value {
        self.const_unsigned(Type::I1, value.into())
    }

    pub fn const_float(&mut self, float: Float) -> Value {
        let ty = self.types.float(float.kind);
        self.intern_constant(ty, Constant::Float(float), &[])
    }

    /// The float that a literal stands for in this dialect.
    pub fn parse_float(&self, kind: FloatKind, literal: &[u8]) -> Result<Float, &'static str> {
        match self.has(Feature::FloatLiteralsInOwnFormat) {
            true => Float::parse_in_format(kind, literal),
            false => Float::parse(kind, literal),
        }
    }

    pub fn const_byte(&mut self, bits: Int) -> Value {
        let ty = self.types.intern(TypeData::Byte(bits.width()));
        self.intern_constant(ty, Constant::Byte(bits), &[])
    }

    pub fn const_undef(&mut self, ty: Type) -> Value {
        self.intern_constant(ty, Constant::Undef, &[])
    }

    pub fn const_poison(&mut self, ty: Type) -> Value {
        self.intern_constant(ty, Constant::Poison, &[])
    }

    /// The type's zero.
    pub fn const_null(&mut self, ty: Type) -> Value {
        let kind = match self[ty] {
            TypeData::Int(_) | TypeData::Ptr { .. } => return self.const_unsigned(ty, 0),
            TypeData::Float(kind) => Constant::Float(Float { kind, bits: 0 }),
            TypeData::Byte(width) => Constant::Byte(Int::zero(width)),
            TypeData::Token => Constant::TokenNone,
            _ => Constant::Zero,
        };
        self.intern_constant(ty, kind, &[])
    }

    /// An array or a vector from the little-endian bytes of its elements.
    pub fn const_data(&mut self, ty: Type, bytes: &[u8]) -> Value {
        let all_zero = bytes.iter().all(|&byte| byte == 0);
        let kind = if all_zero { Constant::Zero } else { Constant::Data(self.strings.intern(bytes)) };
        self.intern_constant(ty, kind, &[])
    }

    /// A struct, an array or a vector of fixed length, from all its members.
    pub fn const_aggregate(&mut self, ty: Type, members: &[Value]) -> Value {
        let all = |test: &dyn Fn(Value) -> bool| members.iter().all(|&member| test(member));
        if all(&|member| self.is_null(member)) {
            return self.intern_constant(ty, Constant::Zero, &[]);
        }
        for filler in [Constant::Poison, Constant::Undef] {
            if all(&|member| self.constant(member) == Some(&filler)) {
                return self.intern_constant(ty, filler, &[]);
            }
        }
        match self.pack(ty, members) {
            Some(bytes) => self.const_data(ty, &bytes),
            None => match self.float_splat(ty, members[0]).filter(|_| all(&|member| member == members[0])) {
                Some(splat) => self.intern_constant(ty, splat, &[]),
                None => self.intern_constant(ty, Constant::Aggregate, members),
            },
        }
    }

    /// The constant without operands that has `element` in every lane of `ty`, if the dialect has one.
    fn float_splat(&self, ty: Type, element: Value) -> Option<Constant> {
        let is_leaf = self.has(Feature::FloatSplatsAreLeaves) && self.types.is_vector(ty);
        self.as_float(element).filter(|_| is_leaf).map(Constant::FloatSplat)
    }

    /// A vector with `element` in every lane, or `element` itself if `ty` is no vector.
    pub fn const_splat(&mut self, ty: Type, element: Value) -> Value {
        let Some((len, scalable)) = self.types.lanes(ty) else { return element };
        match self.constant(element) {
            Some(filler @ (Constant::Undef | Constant::Poison)) => self.intern_constant(ty, filler.clone(), &[]),
            _ if self.is_null(element) => self.const_null(ty),
            _ if !scalable => self.const_aggregate(ty, &vec![element; len as usize]),
            _ if let Some(splat) = self.float_splat(ty, element) => self.intern_constant(ty, splat, &[]),
            _ => {
                let (poison, lane) = (self.const_poison(ty), self.const_null(Type::I64));
                let insert = Expr::new(Op::InsertElement, Flags::empty());
                let first = self.intern_constant(ty, Constant::Expr(insert), &[poison, element, lane]);
                let mask_type = self.types.shaped_like(ty, Type::I32);
                let shuffle = Expr::new(Op::ShuffleVector { mask: self.const_null(mask_type) }, Flags::empty());
                self.intern_constant(ty, Constant::Expr(shuffle), &[first, poison])
            }
        }
    }

    /// A shuffle's mask as LLVM keeps it, with `poison` in every undefined lane.
    pub fn canonical_mask(&mut self, mask: Value) -> Value {
        let ty = self.type_of(mask);
        match self.constant(mask) {
            _ if self.dialect == Dialect::Llvm39 => mask,
            Some(Constant::Undef) => self.const_poison(ty),
            Some(Constant::Aggregate) => {
                let poison = self.const_poison(Type::I32);
                let lanes = self.operands(mask).iter().map(|&lane| if self.is_undef(lane) { poison } else { lane });
                self.const_aggregate(ty, &lanes.collect::<Vec<_>>())
            }
            _ => mask,
        }
    }

    /// The size in bytes of an element of `ty`, if `ty` is an array or a vector that can be [`Constant::Data`].
    pub fn data_element_size(&self, ty: Type) -> Option<usize> {
        let (TypeData::Array { element, .. } | TypeData::Vector { element, .. }) = self[ty] else { return None };
        match self[element] {
            TypeData::Int(width @ (8 | 16 | 32 | 64)) | TypeData::Byte(width @ (8 | 16 | 32 | 64)) => {
                Some(width as usize / 8)
            }
            TypeData::Float(FloatKind::Half | FloatKind::BFloat) => Some(2),
            TypeData::Float(FloatKind::Float) => Some(4),
            TypeData::Float(FloatKind::Double) => Some(8),
            _ => None,
        }
    }

    /// The bits of each element of a [`Constant::Data`] of type `ty`.
    pub fn data_elements(&self, ty: Type, data: Str) -> impl ExactSizeIterator<Item = u64> + Clone + '_ {
        self[data].chunks_exact(self.data_element_size(ty).unwrap_or(1)).map(element_bits)
    }

    /// One member of a constant struct, array or vector, unless it is an expression or the index is out of range.
    pub fn const_member(&mut self, aggregate: Value, index: u64) -> Option<Value> {
        let ty = self.type_of(aggregate);
        let count = self.types.member_count(ty).or(self.types.lanes(ty).map(|(len, _)| len.into()))?;
        let member = self.types.member(ty, index).filter(|_| index < count)?;
        Some(match *self.constant(aggregate)? {
            Constant::Zero => self.const_null(member),
            Constant::Undef => self.const_undef(member),
            Constant::Poison => self.const_poison(member),
            Constant::FloatSplat(float) => self.const_float(float),
            Constant::Aggregate => self.operands(aggregate)[index as usize],
            Constant::Data(data) => {
                let bits = element_bits(self[data].chunks_exact(self.data_element_size(ty)?).nth(index as usize)?);
                match self[member] {
                    TypeData::Float(kind) => self.const_float(Float { kind, bits: bits.into() }),
                    TypeData::Byte(width) => self.const_byte(Int::new(width, bits)),
                    _ => self.const_int(Int::new(self.types.int_width(member)?, bits)),
                }
            }
            _ => return None,
        })
    }

    /// Forgets a constant that nothing uses, so that it no longer counts as a user of its operands.
    pub fn destroy_constant(&mut self, constant: Const) {
        self.unintern_constant(constant);
        self.unlink_uses(self[constant].operands.range());
    }

    /// Changes a constant's operands in place. If that makes it equal to another, it is destroyed, and the other is
    /// returned to take over its uses.
    pub(super) fn replace_in_constant(&mut self, constant: Const, old: Value, new: Value) -> Option<Value> {
        self.unintern_constant(constant);
        for slot in self[constant].operands.range().map(Use::new) {
            if self.used(slot) == old {
                self.set_use(slot, new);
            }
        }
        let hash = self.constant_hash(constant);
        let twin = self.find_constant(hash, self[constant].ty, &self[constant].kind, self.operands(constant));
        match twin {
            Some(_) => self.unlink_uses(self[constant].operands.range()),
            None => drop(self.constants.table.insert_unique(hash.wide(), (constant, hash), |entry| entry.1.wide())),
        }
        twin.map(Value::from)
    }

    fn unintern_constant(&mut self, constant: Const) {
        let hash = self.constant_hash(constant);
        if let Ok(entry) = self.constants.table.find_entry(hash.wide(), |entry| entry.0 == constant) {
            entry.remove();
        }
    }

    fn constant_hash(&self, constant: Const) -> ShortHash {
        ShortHash::of((self[constant].ty, &self[constant].kind, self.operands(constant)))
    }

    #[inline]
    fn find_constant(&self, hash: ShortHash, ty: Type, kind: &Constant, operands: &[Value]) -> Option<Const> {
        let same =
            |data: &ConstData| data.ty == ty && data.kind == *kind && self.uses.values(data.operands) == operands;
        self.constants
            .table
            .find(hash.wide(), |&(known, other)| other == hash && same(&self[known]))
            .map(|entry| entry.0)
    }

    fn pack(&self, ty: Type, members: &[Value]) -> Option<Vec<u8>> {
        let size = self.data_element_size(ty)?;
        let mut bytes = Vec::with_capacity(size * members.len());
        for &member in members {
            let bits = match self.constant(member)? {
                Constant::Int(int) | Constant::Byte(int) => int.to_u64()?,
                Constant::Float(float) => float.bits as u64,
                _ => return None,
            };
            bytes.extend_from_slice(&bits.to_le_bytes()[..size]);
        }
        Some(bytes)
    }
}

fn element_bits(bytes: &[u8]) -> u64 {
    let mut word = [0; 8];
    word[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(word)
}
