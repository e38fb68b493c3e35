//! The typing rules of operations, shared by instructions and constant expressions, the parser and the bitcode reader.

use super::{CastOp, Constant, Feature, Module, Op, Type, TypeData, Types, Value};

/// Why an operation does not fit its operands.
pub type Mistyped = &'static str;

fn require(holds: bool, otherwise: Mistyped) -> Result<(), Mistyped> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Module {
    /// Checks the operands of an operation that computes a value from them alone, and gives the result's type.
    ///
    /// For the others, casts among them, the type is written out, and this is an error.
    pub fn result_type(&mut self, op: &Op, operands: &[Value]) -> Result<Type, Mistyped> {
        let ty = |i: usize| operands.get(i).map(|&operand| self.type_of(operand)).ok_or("an operand is missing");
        let types = &self.types;
        let first = ty(0)?;
        let scalar = types.scalar(first);
        match *op {
            Op::FNeg => require(types.is_float(scalar), "the operand must be floating-point")?,
            Op::Freeze => {}
            Op::Binary(op) => {
                require(ty(1)? == first, "both operands must have the same type")?;
                match op.is_float() {
                    true => require(types.is_float(scalar), "the operands must be floating-point")?,
                    false => require(types.is_int(scalar), "the operands must be integers")?,
                }
            }
            Op::ICmp(_) | Op::FCmp(_) => {
                require(ty(1)? == first, "both operands must have the same type")?;
                match op {
                    Op::FCmp(_) => require(types.is_float(scalar), "fcmp compares floating-point values")?,
                    _ => require(types.is_int(scalar) || types.is_ptr(scalar), "icmp compares integers or pointers")?,
                }
                return Ok(self.types.shaped_like(first, Type::I1));
            }
            Op::Select => {
                let chosen = ty(1)?;
                require(ty(2)? == chosen, "both values of a select must have the same type")?;
                require(chosen != Type::TOKEN, "a select cannot choose between tokens")?;
                require(scalar == Type::I1, "the condition of a select must be i1 or a vector of i1")?;
                let lanes_agree = !types.is_vector(first) || types.lanes(first) == types.lanes(chosen);
                require(lanes_agree, "a vector condition needs values with as many lanes")?;
                return Ok(chosen);
            }
            Op::ExtractElement => {
                require(types.is_vector(first) && types.is_int(ty(1)?), "expected a vector and an integer index")?;
                return Ok(scalar);
            }
            Op::InsertElement => {
                let fits = types.is_vector(first) && ty(1)? == scalar && types.is_int(ty(2)?);
                require(fits, "expected a vector, one of its elements and an integer index")?;
            }
            Op::ShuffleVector { mask } => {
                require(types.is_vector(first) && ty(1)? == first, "expected two vectors of the same type")?;
                require(self.is_mask_for(mask, first), "the mask must be a constant vector of i32 that names lanes")?;
                return Ok(self.types.shaped_like(self.type_of(mask), scalar));
            }
            Op::ExtractValue(path) => return types.member_at(first, &self[path]),
            Op::InsertValue(path) => {
                require(types.member_at(first, &self[path])? == ty(1)?, "the value does not have the member's type")?;
            }
            Op::Gep { source } => return self.gep_type(source, operands),
            _ => return Err("the operation's type does not follow from its operands"),
        }
        Ok(first)
    }

    fn gep_type(&mut self, source: Type, operands: &[Value]) -> Result<Type, Mistyped> {
        let base = self.type_of(operands[0]);
        let addr_space = self.types.addr_space(self.types.scalar(base)).ok_or("the base must be a pointer")?;
        let (mut shape, mut reached) = (base, source);
        for (depth, &index) in operands[1..].iter().enumerate() {
            let ty = self.type_of(index);
            require(self.types.is_int(self.types.scalar(ty)), "an index must be an integer")?;
            if self.types.is_vector(ty) {
                let agrees = !self.types.is_vector(shape) || self.types.lanes(shape) == self.types.lanes(ty);
                require(agrees, "all vectors in a getelementptr must have as many lanes")?;
                shape = ty;
            }
            if depth > 0 {
                let field = if self.types.is_struct(reached) { self.field_number(index) } else { Some(0) };
                let member = field.and_then(|field| self.types.member(reached, field));
                reached = member.ok_or("the indices do not name a member of the type")?;
            }
        }
        let pointer = match self.has(Feature::OpaquePointers) {
            true => self.types.scalar(base),
            false => self.types.typed_ptr(reached, addr_space),
        };
        Ok(self.types.shaped_like(shape, pointer))
    }

    /// A struct is indexed by an `i32` constant, or a vector of one.
    pub fn field_number(&self, index: Value) -> Option<u64> {
        let ty = self.type_of(index);
        if self.types.scalar(ty) != Type::I32 || self.types.lanes(ty).is_some_and(|(_, scalable)| scalable) {
            return None;
        }
        match *self.constant(index)? {
            Constant::Int(ref int) => int.to_u64(),
            Constant::Zero => Some(0),
            Constant::Data(data) => {
                let mut lanes = self.data_elements(ty, data);
                lanes.next().filter(|&first| lanes.all(|lane| lane == first))
            }
            _ => None,
        }
    }

    fn is_mask_for(&self, mask: Value, vector: Type) -> bool {
        let ty = self.type_of(mask);
        let (Some((len, scalable)), Some(lanes)) = (self.types.lanes(vector), self.types.lanes(ty)) else {
            return false;
        };
        let names_lane = |lane: u64| lane < 2 * u64::from(len);
        let is_lane = |&lane: &Value| {
            self.is_undef(lane) || self.as_int(lane).and_then(|int| int.to_u64()).is_some_and(names_lane)
        };
        self.types.scalar(ty) == Type::I32
            && lanes.1 == scalable
            && match self.constant(mask) {
                Some(Constant::Zero | Constant::Undef | Constant::Poison) => true,
                Some(&Constant::Data(data)) => self.data_elements(ty, data).all(names_lane),
                Some(Constant::Aggregate) => self.operands(mask).iter().all(is_lane),
                _ => false,
            }
    }
}

impl Types {
    #[inline]
    pub fn can_return(&self, ty: Type) -> bool {
        !matches!(self[ty], TypeData::Function { .. } | TypeData::Label | TypeData::Metadata)
    }

    pub fn can_be_argument(&self, ty: Type) -> bool {
        self.is_first_class(ty) && ty != Type::LABEL
    }

    pub fn can_point_to(&self, ty: Type) -> bool {
        use TypeData::*;
        !matches!(self[ty], Void | Label | Metadata | Token | X86Amx)
    }

    pub fn can_be_member(&self, ty: Type) -> bool {
        use TypeData::*;
        !matches!(self[ty], Void | Label | Metadata | Token | Function { .. })
    }

    /// The type of the member that `extractvalue` reaches by `path`.
    pub fn member_at(&self, aggregate: Type, path: &[u32]) -> Result<Type, Mistyped> {
        require(self.is_aggregate(aggregate), "expected a struct or an array")?;
        path.iter().try_fold(aggregate, |ty, &index| {
            let in_range = self.is_aggregate(ty) && self.member_count(ty).is_some_and(|count| u64::from(index) < count);
            self.member(ty, index.into()).filter(|_| in_range).ok_or("the indices do not name a member of the type")
        })
    }

    pub fn is_valid_cast(&self, op: CastOp, from: Type, to: Type) -> bool {
        let (source, target) = (self.scalar(from), self.scalar(to));
        let same_lanes = self.lanes(from) == self.lanes(to);
        let ints = self.int_width(source).zip(self.int_width(target));
        let floats = self.float_kind(source).zip(self.float_kind(target)).map(|(from, to)| (from.bits(), to.bits()));
        let spaces = self.addr_space(source).zip(self.addr_space(target));
        let scalars_fit = match op {
            CastOp::Trunc => ints.is_some_and(|(from, to)| from > to),
            CastOp::ZExt | CastOp::SExt => ints.is_some_and(|(from, to)| from < to),
            CastOp::FpTrunc => floats.is_some_and(|(from, to)| from > to),
            CastOp::FpExt => floats.is_some_and(|(from, to)| from < to),
            CastOp::UiToFp | CastOp::SiToFp => self.is_int(source) && self.is_float(target),
            CastOp::FpToUi | CastOp::FpToSi => self.is_float(source) && self.is_int(target),
            CastOp::PtrToInt | CastOp::PtrToAddr => self.is_ptr(source) && self.is_int(target),
            CastOp::IntToPtr => self.is_int(source) && self.is_ptr(target),
            CastOp::AddrSpaceCast => spaces.is_some_and(|(from, to)| from != to),
            CastOp::BitCast => return self.is_valid_bitcast(from, to),
        };
        scalars_fit && same_lanes
    }

    fn is_valid_bitcast(&self, from: Type, to: Type) -> bool {
        let lanes = |ty| self.lanes(ty).unwrap_or((1, false));
        match (self.addr_space(self.scalar(from)), self.addr_space(self.scalar(to))) {
            (None, None) => {
                let can_cast = |ty| self.is_first_class(ty) && !self.is_aggregate(ty);
                let size = |ty| (self.primitive_bits(ty), lanes(ty).1);
                can_cast(from) && can_cast(to) && size(from) == size(to)
            }
            // Bytes can hold a pointer. LLVM checks neither sizes nor lanes here.
            (Some(_), None) => self.byte_width(self.scalar(to)).is_some(),
            (None, Some(_)) => self.byte_width(self.scalar(from)).is_some(),
            (source, target) => source == target && lanes(from) == lanes(to),
        }
    }

    /// Whether a phi, a select or a call of this type can carry fast-math flags.
    pub fn takes_fast_math(&self, mut ty: Type) -> bool {
        if let TypeData::Struct { fields, .. } = &self[ty] {
            let uniform = fields.first().filter(|first| fields.iter().all(|field| field == *first));
            return uniform.is_some_and(|&field| self.is_float(self.scalar(field)));
        }
        while let TypeData::Array { element, .. } = self[ty] {
            ty = element;
        }
        self.is_float(self.scalar(ty))
    }
}
