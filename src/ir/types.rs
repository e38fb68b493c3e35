//! Types. All but named structs are interned by their structure.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use hashbrown::HashTable;
use rustc_hash::FxHashMap;

use super::{ShortHash, Span, Str};
use crate::num::FloatKind;

entity! {
    /// A type; see [`TypeData`].
    Type
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Void,
    Label,
    Metadata,
    Token,
    X86Amx,
    /// Only in the 3.9 dialect; later it reads as `<1 x i64>`.
    X86Mmx,
    Float(FloatKind),
    Int(u32),
    /// Raw memory of so many bits.
    Byte(u32),
    /// `pointee` is set only for a typed pointer.
    Ptr {
        addr_space: u32,
        pointee: Option<Type>,
    },
    Array {
        element: Type,
        len: u64,
    },
    Vector {
        element: Type,
        len: u32,
        scalable: bool,
    },
    Struct {
        fields: Box<[Type]>,
        packed: bool,
    },
    /// A struct with an identity. It is numbered if it has no name, and opaque if it has no fields.
    Named {
        name: Option<Str>,
        fields: Option<Box<[Type]>>,
        packed: bool,
    },
    Function {
        ret: Type,
        params: Box<[Type]>,
        vararg: bool,
    },
    Target {
        name: Str,
        types: Box<[Type]>,
        ints: Box<[u32]>,
    },
}

macro_rules! common_types {
    ($($index:literal $name:ident = $data:expr,)*) => {
        impl Type { $(pub const $name: Type = Type::new($index);)* }
        fn common_types() -> impl IntoIterator<Item = TypeData> { [$($data,)*] }
    };
}

common_types! {
    0 VOID = TypeData::Void,
    1 LABEL = TypeData::Label,
    2 METADATA = TypeData::Metadata,
    3 TOKEN = TypeData::Token,
    4 PTR = TypeData::Ptr { addr_space: 0, pointee: None },
    5 I1 = TypeData::Int(1),
    6 I8 = TypeData::Int(8),
    7 I16 = TypeData::Int(16),
    8 I32 = TypeData::Int(32),
    9 I64 = TypeData::Int(64),
}

impl Type {
    #[inline]
    pub fn is_common_int(self) -> bool {
        (Type::I1..=Type::I64).contains(&self)
    }
}

#[derive(Clone)]
pub struct Types {
    data: PrimaryMap<Type, TypeData>,
    interned: FxHashMap<TypeData, Type>,
    /// Every call asks for its type, so these can be found without building one.
    functions: HashTable<(Type, ShortHash)>,
    spans: SecondaryMap<Type, Span>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Types {
            data: PrimaryMap::new(),
            interned: FxHashMap::default(),
            functions: HashTable::new(),
            spans: SecondaryMap::new(),
        };
        for data in common_types() {
            types.intern(data);
        }
        types
    }
}

impl std::ops::Index<Type> for Types {
    type Output = TypeData;

    #[inline]
    fn index(&self, ty: Type) -> &TypeData {
        &self.data[ty]
    }
}

impl Types {
    /// Not for named structs: see [`Types::add_named`].
    pub fn intern(&mut self, data: TypeData) -> Type {
        if let TypeData::Function { ret, params, vararg } = data {
            return self.function(ret, &params, vararg);
        }
        *self.interned.entry(data).or_insert_with_key(|data| self.data.push(data.clone()))
    }

    /// A new opaque struct.
    pub fn add_named(&mut self, name: Option<Str>) -> Type {
        self.data.push(TypeData::Named { name, fields: None, packed: false })
    }

    /// Gives a named struct its name and body.
    pub fn define_named(&mut self, ty: Type, name: Option<Str>, fields: Option<Box<[Type]>>, packed: bool, span: Span) {
        self.data[ty] = TypeData::Named { name, fields, packed };
        self.spans[ty] = span;
    }

    /// Where a named struct is defined.
    pub fn span(&self, ty: Type) -> Span {
        self.spans[ty]
    }

    pub fn iter(&self) -> impl Iterator<Item = Type> + use<> {
        self.data.keys()
    }

    #[inline]
    pub fn int(&mut self, width: u32) -> Type {
        match width {
            1 => Type::I1,
            8 => Type::I8,
            16 => Type::I16,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.intern(TypeData::Int(width)),
        }
    }

    pub fn float(&mut self, kind: FloatKind) -> Type {
        self.intern(TypeData::Float(kind))
    }

    /// An opaque pointer.
    #[inline]
    pub fn ptr(&mut self, addr_space: u32) -> Type {
        if addr_space == 0 { Type::PTR } else { self.intern(TypeData::Ptr { addr_space, pointee: None }) }
    }

    pub fn typed_ptr(&mut self, pointee: Type, addr_space: u32) -> Type {
        self.intern(TypeData::Ptr { addr_space, pointee: Some(pointee) })
    }

    pub fn array(&mut self, element: Type, len: u64) -> Type {
        self.intern(TypeData::Array { element, len })
    }

    pub fn vector(&mut self, element: Type, len: u32, scalable: bool) -> Type {
        self.intern(TypeData::Vector { element, len, scalable })
    }

    pub fn literal_struct(&mut self, fields: &[Type], packed: bool) -> Type {
        self.intern(TypeData::Struct { fields: fields.into(), packed })
    }

    pub fn function(&mut self, ret: Type, params: &[Type], vararg: bool) -> Type {
        let signature = (ret, params, vararg);
        let hash = ShortHash::of(signature);
        let is_same = |&(ty, other): &(Type, ShortHash)| other == hash && self.signature(ty) == Some(signature);
        if let Some(&(known, _)) = self.functions.find(hash.wide(), is_same) {
            return known;
        }
        let ty = self.data.push(TypeData::Function { ret, params: params.into(), vararg });
        self.functions.insert_unique(hash.wide(), (ty, hash), |entry| entry.1.wide());
        ty
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    pub fn shaped_like(&mut self, shape: Type, scalar: Type) -> Type {
        self.lanes(shape).map_or(scalar, |(len, scalable)| self.vector(scalar, len, scalable))
    }

    /// The element of a vector, or else the type itself.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Type {
        match self[ty] {
            TypeData::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// A vector's length, and whether it is scalable.
    #[inline]
    pub fn lanes(&self, ty: Type) -> Option<(u32, bool)> {
        match self[ty] {
            TypeData::Vector { len, scalable, .. } => Some((len, scalable)),
            _ => None,
        }
    }

    #[inline]
    pub fn int_width(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Int(width) => Some(width),
            _ => None,
        }
    }

    pub fn byte_width(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Byte(width) => Some(width),
            _ => None,
        }
    }

    #[inline]
    pub fn float_kind(&self, ty: Type) -> Option<FloatKind> {
        match self[ty] {
            TypeData::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// Set for pointers alone.
    #[inline]
    pub fn addr_space(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Ptr { addr_space, .. } => Some(addr_space),
            _ => None,
        }
    }

    #[inline]
    pub fn is_int(&self, ty: Type) -> bool {
        self.int_width(ty).is_some()
    }

    #[inline]
    pub fn is_float(&self, ty: Type) -> bool {
        self.float_kind(ty).is_some()
    }

    #[inline]
    pub fn is_ptr(&self, ty: Type) -> bool {
        self.addr_space(ty).is_some()
    }

    #[inline]
    pub fn is_vector(&self, ty: Type) -> bool {
        self.lanes(ty).is_some()
    }

    #[inline]
    pub fn is_struct(&self, ty: Type) -> bool {
        matches!(self[ty], TypeData::Struct { .. } | TypeData::Named { .. })
    }

    pub fn is_aggregate(&self, ty: Type) -> bool {
        self.is_struct(ty) || matches!(self[ty], TypeData::Array { .. })
    }

    /// Whether a value can have this type.
    #[inline]
    pub fn is_first_class(&self, ty: Type) -> bool {
        !matches!(self[ty], TypeData::Void | TypeData::Function { .. })
    }

    /// The fields of a literal or named struct; none for an opaque one.
    #[inline]
    pub fn fields(&self, ty: Type) -> Option<&[Type]> {
        match &self[ty] {
            TypeData::Struct { fields, .. } => Some(fields),
            TypeData::Named { fields, .. } => Some(fields.as_deref().unwrap_or_default()),
            _ => None,
        }
    }

    pub fn is_packed(&self, ty: Type) -> bool {
        matches!(self[ty], TypeData::Struct { packed: true, .. } | TypeData::Named { packed: true, .. })
    }

    /// A function type's return type, parameters, and whether it takes more.
    #[inline]
    pub fn signature(&self, ty: Type) -> Option<(Type, &[Type], bool)> {
        match &self[ty] {
            TypeData::Function { ret, params, vararg } => Some((*ret, params, *vararg)),
            _ => None,
        }
    }

    /// The number of members of a struct, an array or a vector of fixed length.
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match self[ty] {
            TypeData::Array { len, .. } => Some(len),
            TypeData::Vector { len, scalable, .. } => (!scalable).then_some(len.into()),
            _ => self.fields(ty).map(|fields| fields.len() as u64),
        }
    }

    /// The type of a struct's field, or of any element of an array or a vector.
    #[inline]
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match self[ty] {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => Some(element),
            _ => self.fields(ty)?.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// The size of an integer, a float or a vector of them; for a scalable vector, at a `vscale` of 1.
    pub fn primitive_bits(&self, ty: Type) -> Option<u64> {
        match self[ty] {
            TypeData::Int(width) | TypeData::Byte(width) => Some(width.into()),
            TypeData::Float(kind) => Some(kind.bits().into()),
            TypeData::X86Mmx => Some(64),
            TypeData::X86Amx => Some(8192),
            TypeData::Vector { element, len, .. } => Some(self.primitive_bits(element)? * u64::from(len)),
            _ => None,
        }
    }

    /// The types that this one is made of, in LLVM's order: a function's return type comes first.
    pub fn subtypes(&self, ty: Type) -> impl DoubleEndedIterator<Item = Type> + '_ {
        let (first, rest): (Option<Type>, &[Type]) = match &self[ty] {
            TypeData::Ptr { pointee, .. } => (*pointee, &[]),
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => (Some(*element), &[]),
            TypeData::Function { ret, params, .. } => (Some(*ret), params),
            TypeData::Target { types, .. } => (None, types),
            _ => (None, self.fields(ty).unwrap_or_default()),
        };
        first.into_iter().chain(rest.iter().copied())
    }
}
