//! Constants other than expressions.

use smallvec::SmallVec;

use super::{Parsed, Parser, Token, ensure, fail};
use crate::ir::{Constant, Feature, Span, Type, TypeData, Value};

pub(super) type Values = SmallVec<[Value; 8]>;

impl Parser<'_> {
    #[inline]
    pub(super) fn typed_constant(&mut self) -> Parsed<Value> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    /// A constant whose type is known.
    #[inline]
    pub(super) fn constant(&mut self, ty: Type) -> Parsed<Value> {
        if ty.is_common_int()
            && let Some(number) = self.eat_short(Token::Int)
        {
            return Ok(self.module.const_unsigned(ty, number.into()));
        }
        self.other_constant(ty)
    }

    fn other_constant(&mut self, ty: Type) -> Parsed<Value> {
        let start = self.span;
        let value = match self.token {
            Token::Global => return Ok(self.global(Some(ty))?.into()),
            Token::Int if let Some(width) = self.module.types.byte_width(ty) => {
                let bits = self.int(width)?;
                return Ok(self.module.const_byte(bits));
            }
            Token::Int => {
                let Some(width) = self.module.types.int_width(ty) else { return self.not_of_type(ty) };
                let int = self.int(width)?;
                return Ok(self.module.intern_constant(ty, Constant::Int(int), &[]));
            }
            Token::Float => {
                let Some(kind) = self.module.types.float_kind(ty) else { return self.not_of_type(ty) };
                let float = self.module.parse_float(kind, self.text()).or_else(|message| fail(start, message))?;
                self.bump();
                return Ok(self.module.const_float(float));
            }
            Token::LBrace | Token::LBracket | Token::Less => self.nested(|parser| parser.aggregate(ty))?,
            Token::Word => match self.plain_constant(ty)? {
                Some(value) => value,
                None => self.nested(|parser| parser.compound_constant(ty))?,
            },
            Token::Local => return fail(start, "a constant is needed here, and a function's values are not constants"),
            _ => return self.expected("a value"),
        };
        let actual = self.module.type_of(value);
        if actual == ty { Ok(value) } else { self.mistyped(self.since(start), actual, ty) }
    }

    /// Constants with their types, up to and including `close`.
    pub(super) fn constant_list(&mut self, close: Token) -> Parsed<Values> {
        let mut values = Values::new();
        self.list(close, |parser| parser.typed_constant().map(|value| values.push(value)))?;
        Ok(values)
    }

    /// A constant of one word.
    fn plain_constant(&mut self, ty: Type) -> Parsed<Option<Value>> {
        let is_opaque =
            matches!(self.module[ty], TypeData::Named { fields: None, .. }) && !self.module.types.span(ty).is_none();
        let is_value = self.module.types.can_be_argument(ty) && ty != Type::METADATA && !is_opaque;
        let value = match self.text() {
            word @ (b"true" | b"false") => Some(self.module.const_bool(word == b"true")),
            b"null" => self.module.types.is_ptr(ty).then(|| self.module.const_null(ty)),
            b"none" => (ty == Type::TOKEN).then(|| self.module.const_null(ty)),
            b"undef" => is_value.then(|| self.module.const_undef(ty)),
            b"poison" if !self.is_3_9() => is_value.then(|| self.module.const_poison(ty)),
            b"zeroinitializer" => (is_value && self.has_zero(ty)).then(|| self.module.const_null(ty)),
            _ => return Ok(None),
        };
        if value.is_none() {
            return self.not_of_type(ty);
        }
        self.bump();
        Ok(value)
    }

    fn has_zero(&self, ty: Type) -> bool {
        let TypeData::Target { name, .. } = self.module[ty] else { return true };
        match &self.module[name] {
            b"spirv.Image" | b"spirv.SignedImage" | b"spirv.Type" | b"spirv.Padding" => false,
            b"spirv.IntegralConstant" | b"spirv.Literal" => false,
            b"wasm.externref" | b"wasm.funcref" => self.has(Feature::WasmReferenceTypes),
            name => name.starts_with(b"spirv.") || name == b"aarch64.svcount" || name == b"riscv.vector.tuple",
        }
    }

    fn compound_constant(&mut self, ty: Type) -> Parsed<Value> {
        let start = self.span;
        if self.eat_word("c") {
            let mut bytes = self.string_bytes()?;
            self.infer_spaces(ty, &mut bytes, start);
            let element = self.module.types.member(ty, 0).filter(|&element| self.module[element] == TypeData::Byte(8));
            let ty = self.module.types.array(element.unwrap_or(Type::I8), bytes.len() as u64);
            Ok(self.module.const_data(ty, &bytes))
        } else if self.eat_word("splat") {
            let element = self.parenthesized(Self::typed_constant)?;
            let types = &self.module.types;
            let fits = types.is_vector(ty) && types.scalar(ty) == self.module.type_of(element);
            ensure(fits, start, "a splat's type must be a vector of its element's type")?;
            Ok(self.module.const_splat(ty, element))
        } else if self.eat_word("blockaddress") {
            self.parenthesized(|parser| parser.block_address(ty, start))
        } else if self.eat_word("dso_local_equivalent") {
            let span = self.span;
            let function = self.global(Some(ty))?;
            self.equivalents.push((function, span));
            Ok(self.module.intern_constant(ty, Constant::DsoLocalEquivalent, &[function.into()]))
        } else if self.eat_word("no_cfi") {
            let global = self.global(Some(ty))?;
            Ok(self.module.intern_constant(ty, Constant::NoCfi, &[global.into()]))
        } else if self.eat_word("ptrauth") {
            self.signed_pointer(start)
        } else {
            self.expression()
        }
    }

    fn aggregate(&mut self, ty: Type) -> Parsed<Value> {
        let start = self.span;
        let angled = self.eat(Token::Less);
        if self.eat(Token::LBrace) {
            let members = self.constant_list(Token::RBrace)?;
            if angled {
                self.expect(Token::Greater)?;
            }
            return self.struct_constant(ty, &members, angled, start);
        }
        if !angled {
            self.bump();
        }
        let members = self.constant_list(if angled { Token::Greater } else { Token::RBracket })?;
        let (element, len) = match self.module[ty] {
            TypeData::Vector { element, len, scalable: false } if angled => (element, len.into()),
            TypeData::Array { element, len } if !angled => (element, len),
            _ => return fail(start, format!("this is not a constant of type `{}`", self.type_name(ty))),
        };
        self.check_members(&members, len, |_| element, start)?;
        Ok(match members.is_empty() {
            true if self.is_3_9() => self.module.const_undef(ty),
            true => self.module.const_poison(ty),
            false => self.module.const_aggregate(ty, &members),
        })
    }

    fn struct_constant(&mut self, ty: Type, members: &[Value], packed: bool, start: Span) -> Parsed<Value> {
        self.infer_fields(ty, members, packed);
        let Some(fields) = self.module.types.fields(ty).filter(|_| self.module.types.is_packed(ty) == packed) else {
            return fail(start, format!("this is not a constant of type `{}`", self.type_name(ty)));
        };
        self.check_members(members, fields.len() as u64, |index| fields[index], start)?;
        Ok(self.module.const_aggregate(ty, members))
    }

    fn check_members(&self, members: &[Value], len: u64, wanted: impl Fn(usize) -> Type, start: Span) -> Parsed<()> {
        if members.len() as u64 != len {
            return fail(start, format!("the type has {len} members, but this constant has {}", members.len()));
        }
        let Some(index) = (0..members.len()).find(|&i| self.module.type_of(members[i]) != wanted(i)) else {
            return Ok(());
        };
        fail(start, format!("member {index} of this constant should have type `{}`", self.type_name(wanted(index))))
    }

    fn block_address(&mut self, ty: Type, start: Span) -> Parsed<Value> {
        ensure(self.module.types.is_ptr(ty), start, "a block's address is a pointer")?;
        let function = self.global((!self.is_3_9()).then_some(ty))?;
        self.expect(Token::Comma)?;
        let block = self.addressed_block(function)?;
        let operands = [function.into(), block.into()];
        Ok(self.module.intern_constant(ty, Constant::BlockAddress, &operands[usize::from(!self.is_3_9())..]))
    }

    /// `ptrauth (ptr, key[, discriminator[, address[, deactivation symbol]]])`
    fn signed_pointer(&mut self, start: Span) -> Parsed<Value> {
        self.expect(Token::LParen)?;
        let mut operands = self.constant_list(Token::RParen)?;
        ensure((2..=5).contains(&operands.len()), start, "`ptrauth` takes from two to five operands")?;
        for &ty in &[Type::I64, Type::PTR, Type::PTR][operands.len() - 2..] {
            operands.push(self.module.const_null(ty));
        }
        let module = &self.module;
        let is_ptr = |index: usize| module.types.is_ptr(module.type_of(operands[index]));
        let is_int = |index: usize, width| module.as_int(operands[index]).is_some_and(|int| int.width() == width);
        let fits = is_ptr(0) && is_int(1, 32) && is_int(2, 64) && is_ptr(3) && is_ptr(4);
        ensure(fits, start, "`ptrauth` takes a pointer, an i32 key, an i64 discriminator, and then pointers")?;
        Ok(self.module.intern_constant(self.module.type_of(operands[0]), Constant::PtrAuth, &operands))
    }

    fn not_of_type<T>(&self, ty: Type) -> Parsed<T> {
        fail(self.span, format!("`{}` is not a constant of type `{}`", self.quote(self.span), self.type_name(ty)))
    }
}
