//! Types and their definitions.

use smallvec::SmallVec;

use super::{Name, Parsed, Parser, Token, ensure, fail};
use crate::ir::{Diagnostic, Feature, Span, Type, TypeData, Unfit, limits};
use crate::num::FloatKind;
use crate::text::print::Printer;
use crate::text::token;

type TypeList = SmallVec<[Type; 8]>;

const NEEDS_TYPED_POINTERS: &str =
    "the LLVM 3.9 profile needs typed pointers such as `i8*`, and this is an opaque `ptr`";

impl Parser<'_> {
    /// Any type but `void`.
    #[inline]
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        let span = self.span;
        let ty = self.type_or_void()?;
        ensure(ty != Type::VOID, span, "`void` is only for the result of a function")?;
        Ok(ty)
    }

    pub(super) fn type_or_void(&mut self) -> Parsed<Type> {
        let ty = match self.text() {
            b"ptr" if !self.is_3_9() => Type::PTR,
            b"i32" => Type::I32,
            b"i64" => Type::I64,
            b"i8" => Type::I8,
            b"i1" => Type::I1,
            b"label" => Type::LABEL,
            b"void" => Type::VOID,
            _ => return self.other_type(),
        };
        self.bump();
        match ty {
            _ if !self.is_at_suffix() => Ok(ty),
            Type::PTR => self.pointer_suffixes(),
            _ => self.with_suffixes(ty),
        }
    }

    #[inline(never)]
    fn other_type(&mut self) -> Parsed<Type> {
        let ty = match self.token {
            Token::Word => self.keyword_type()?,
            Token::Local => self.type_reference()?,
            Token::LBrace | Token::LBracket | Token::Less => self.nested(Self::composite_type)?,
            _ => return self.expected("a type"),
        };
        if self.is_at_suffix() { self.with_suffixes(ty) } else { Ok(ty) }
    }

    #[inline(always)]
    pub(super) fn is_at_suffix(&self) -> bool {
        matches!(self.token, Token::Star | Token::LParen) || self.text() == b"addrspace"
    }

    /// `%name = type …`
    pub(super) fn type_definition(&mut self) -> Parsed<()> {
        let start = self.span;
        let name = self.name(Token::Local)?;
        self.expect(Token::Equal)?;
        self.expect_word("type")?;
        let known = self.types.get(name);
        if known.is_some_and(|known| known.defined) {
            return fail(start, format!("the type `{}` is defined twice", self.quote(start)));
        }
        let packed = self.token == Token::Less && self.peek() == Token::LBrace;
        if !packed && self.token != Token::LBrace && self.word() != b"opaque" {
            return self.type_alias(name, start);
        }
        let ty = known.map_or_else(|| self.module.types.add_named(name.text()), |known| known.item);
        self.types.define(name, ty);
        let fields = if self.eat_word("opaque") { None } else { Some(self.struct_body()?.0.as_slice().into()) };
        self.module.types.define_named(ty, name.text(), fields, packed, self.since(start));
        Ok(())
    }

    /// `addrspace(N)`, if it is there.
    #[inline]
    pub(super) fn addr_space(&mut self) -> Parsed<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.parenthesized(|parser| {
            let span = parser.span;
            parser.module.layout_defaults.names_an_address_space |= parser.token == Token::String;
            let space = match parser.token {
                Token::String => match &*parser.string_bytes()? {
                    b"A" => parser.module.layout.alloca_addr_space,
                    b"G" => parser.module.layout.globals_addr_space,
                    b"P" => parser.module.layout.program_addr_space,
                    name => match parser.module.layout.named_addr_space(name) {
                        Some(space) => space,
                        None => return fail(span, "the data layout has no address space of this name"),
                    },
                },
                _ => parser.uint()?,
            };
            ensure(space < 1 << 24, span, "an address space must fit in 24 bits")?;
            Ok(Some(space))
        })
    }

    /// Fails unless values of the type can be in memory.
    #[inline]
    pub(super) fn require_sized(&mut self, ty: Type, span: Span) -> Parsed<()> {
        if ty == Type::PTR || ty.is_common_int() { Ok(()) } else { self.require_other_sized(ty, span) }
    }

    #[inline(never)]
    fn require_other_sized(&mut self, ty: Type, span: Span) -> Parsed<()> {
        loop {
            match self.sized.check_sized(&self.module.types, ty) {
                Ok(()) if self.module.type_layout(ty).is_some() => return Ok(()),
                Ok(()) => return Err(self.unfit(Unfit::Unsized(ty), span).into()),
                Err(Unfit::Unsized(part)) if self.infer_body(part) => {}
                Err(unfit) => return Err(self.unfit(unfit, span).into()),
            }
        }
    }

    pub(super) fn unfit(&self, unfit: Unfit, span: Span) -> Diagnostic {
        let message = match unfit {
            Unfit::Unsized(part) if matches!(self.module[part], TypeData::Named { fields: None, .. }) => {
                format!("`{}` has no size here: it is opaque, or not defined before this", self.type_name(part))
            }
            Unfit::Unsized(part) => format!("`{}` has no size", self.type_name(part)),
            Unfit::Recursive(part) => format!("`{}` contains itself", self.type_name(part)),
            Unfit::TooDeep => limits::too_deep(),
        };
        Diagnostic::error(span, message)
    }

    #[cold]
    pub(super) fn type_name(&self, ty: Type) -> String {
        let mut printer = Printer::new(&self.module);
        printer.ty(ty);
        printer.take()
    }

    /// What follows `ptr`.
    #[inline(never)]
    fn pointer_suffixes(&mut self) -> Parsed<Type> {
        let ty = self.addr_space()?.map_or(Type::PTR, |space| self.module.types.ptr(space));
        match self.token {
            Token::Star => fail(self.span, "`ptr*` is not a type; write `ptr`"),
            Token::LParen => self.with_suffixes(ty),
            _ => Ok(ty),
        }
    }

    #[inline]
    fn keyword_type(&mut self) -> Parsed<Type> {
        let (word, is_3_9, has_bytes) = (self.text(), self.is_3_9(), self.has(Feature::ByteTypes));
        let types = &mut self.module.types;
        let ty = match word {
            [b'b', digits @ ..] if has_bytes && digits.first().is_some_and(u8::is_ascii_digit) => {
                match token::decimal(digits) {
                    Some(width @ 1..) if width <= limits::INT_BITS.into() => types.intern(TypeData::Byte(width as u32)),
                    Some(width @ 1..) if width <= limits::LLVM_INT_BITS.into() => {
                        return fail(self.span, limits::too_wide());
                    }
                    _ => return fail(self.span, "a byte type has from 1 to 8388608 bits"),
                }
            }
            [b'i', digits @ ..] if digits.first().is_some_and(u8::is_ascii_digit) => match token::decimal(digits) {
                Some(width @ 1..) if width <= limits::INT_BITS.into() => types.int(width as u32),
                Some(width @ 1..) if width <= limits::LLVM_INT_BITS.into() => {
                    self.wide_types.insert(width as u32);
                    ensure(self.wide_types.len() <= limits::WIDE_TYPES, self.span, &limits::too_wide())?;
                    types.int(width as u32)
                }
                _ => return fail(self.span, "an integer type has from 1 to 8388608 bits"),
            },
            b"ptr" => return fail(self.span, NEEDS_TYPED_POINTERS),
            b"metadata" => Type::METADATA,
            b"token" => Type::TOKEN,
            b"half" => types.float(FloatKind::Half),
            b"bfloat" => types.float(FloatKind::BFloat),
            b"float" => types.float(FloatKind::Float),
            b"double" => types.float(FloatKind::Double),
            b"x86_fp80" => types.float(FloatKind::X86Fp80),
            b"fp128" => types.float(FloatKind::Fp128),
            b"ppc_fp128" => types.float(FloatKind::PpcFp128),
            b"x86_amx" => types.intern(TypeData::X86Amx),
            b"x86_mmx" if is_3_9 => types.intern(TypeData::X86Mmx),
            b"target" => return self.nested(Self::target_type),
            _ => return self.expected("a type"),
        };
        self.bump();
        Ok(ty)
    }

    fn type_reference(&mut self) -> Parsed<Type> {
        let span = self.span;
        let name = self.name(Token::Local)?;
        Ok(match self.types.get(name) {
            Some(known) => known.item,
            None => {
                let ty = self.module.types.add_named(name.text());
                self.note_early_type(ty, span);
                self.types.promise(name, ty, span)
            }
        })
    }

    /// `*`, `addrspace(N)*` and parameter lists after a type.
    fn with_suffixes(&mut self, mut ty: Type) -> Parsed<Type> {
        for _ in self.depth..limits::NESTING {
            if self.token == Token::LParen {
                ty = self.nested(|parser| parser.function_type(ty))?;
            } else if self.token == Token::Star || self.word() == b"addrspace" {
                if !self.module.types.can_point_to(ty) {
                    return fail(self.span, format!("there are no pointers to `{}`; write `ptr`", self.type_name(ty)));
                }
                let space = self.addr_space()?.unwrap_or(0);
                self.expect(Token::Star)?;
                self.dxc.last_pointee = Some(ty);
                ty = self.module.pointer_to(ty, space);
            } else {
                return Ok(ty);
            }
        }
        fail(self.span, limits::too_deep())
    }

    fn function_type(&mut self, ret: Type) -> Parsed<Type> {
        ensure(self.module.types.can_return(ret), self.span, "a function cannot return this type")?;
        let (params, vararg) = self.parameters()?;
        for param in &params {
            let bare = param.attrs.is_empty() && param.name.and_then(Name::text).is_none();
            ensure(bare, param.span, "a parameter in a function type has no name and no attributes")?;
        }
        let params: TypeList = params.iter().map(|param| param.ty).collect();
        Ok(self.module.types.function(ret, &params, vararg))
    }

    fn composite_type(&mut self) -> Parsed<Type> {
        if self.token == Token::LBrace || (self.token == Token::Less && self.peek() == Token::LBrace) {
            let (fields, packed) = self.struct_body()?;
            return Ok(self.module.types.literal_struct(&fields, packed));
        }
        let is_vector = self.token == Token::Less;
        self.bump();
        let scalable = is_vector && self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let len_span = self.span;
        let len: u64 = self.uint()?;
        self.expect_word("x")?;
        let span = self.span;
        let element = self.ty()?;
        self.expect(if is_vector { Token::Greater } else { Token::RBracket })?;
        if !is_vector {
            let fits = self.module.types.can_be_member(element) && self.module[element] != TypeData::X86Amx;
            ensure(fits, span, "an array cannot have elements of this type")?;
            return Ok(self.module.types.array(element, len));
        }
        ensure(len > 0 && len <= u32::MAX.into(), len_span, "a vector has from 1 to 4294967295 lanes")?;
        if len > limits::VECTOR_LANES.into() {
            return fail(len_span, limits::too_many_lanes());
        }
        let fits = match self.module[element] {
            TypeData::Int(_) | TypeData::Byte(_) | TypeData::Float(_) | TypeData::Ptr { .. } => true,
            TypeData::Target { name, .. } => self.module[name] == *b"llvm.test.vectorelement",
            _ => false,
        };
        ensure(fits, span, "a vector's elements are integers, floats or pointers")?;
        Ok(self.module.types.vector(element, len as u32, scalable))
    }

    /// `{ … }` or `<{ … }>`: the fields, and whether they are packed.
    fn struct_body(&mut self) -> Parsed<(TypeList, bool)> {
        let packed = self.eat(Token::Less);
        self.expect(Token::LBrace)?;
        let mut fields = TypeList::new();
        self.list(Token::RBrace, |parser| {
            let span = parser.span;
            let field = parser.ty()?;
            fields.push(field);
            ensure(parser.module.types.can_be_member(field), span, "a struct cannot have a field of this type")
        })?;
        if packed {
            self.expect(Token::Greater)?;
        }
        Ok((fields, packed))
    }

    /// A name for a type that is no struct. It is only another spelling.
    fn type_alias(&mut self, name: Name, start: Span) -> Parsed<()> {
        ensure(self.types.get(name).is_none(), start, "only a struct type can be used before its definition")?;
        let ty = self.ty()?;
        ensure(self.types.get(name).is_none(), start, "only a struct type can refer to itself")?;
        self.aliases.check_finite(&self.module.types, ty).map_err(|unfit| self.unfit(unfit, start))?;
        self.types.define(name, ty);
        Ok(())
    }

    /// `target("name", types…, integers…)`
    fn target_type(&mut self) -> Parsed<Type> {
        self.bump();
        self.expect(Token::LParen)?;
        let name = self.string()?;
        let (mut types, mut ints) = (Vec::new(), Vec::new());
        while self.eat(Token::Comma) {
            if self.token == Token::Int || !ints.is_empty() {
                ints.push(self.uint()?);
            } else {
                types.push(self.type_or_void()?);
            }
        }
        self.expect(Token::RParen)?;
        let shape = match &self.module[name] {
            b"aarch64.svcount" => Some((0, 0)),
            b"riscv.vector.tuple" => Some((1, 1)),
            b"amdgcn.named.barrier" => Some((0, 1)),
            _ => None,
        };
        if let Some((type_count, int_count)) = shape.filter(|&shape| shape != (types.len(), ints.len())) {
            return fail(self.span, format!("this target type takes {type_count} types and {int_count} integers"));
        }
        Ok(self.module.types.intern(TypeData::Target { name, types: types.into(), ints: ints.into() }))
    }
}
