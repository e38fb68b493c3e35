//! The data layout: how large and how aligned each type is on the target, and how wide its pointers are.

mod parse;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Align, Module, Type, TypeData};
use crate::ir::Feature;

#[derive(Clone, Debug)]
pub struct DataLayout {
    pub big_endian: bool,
    pub alloca_addr_space: u32,
    pub program_addr_space: u32,
    pub globals_addr_space: u32,
    pub function_align: Option<FunctionAlign>,
    /// Each sorted by size in bits.
    ints: Vec<(u64, Aligns)>,
    floats: Vec<(u64, Aligns)>,
    vectors: Vec<(u64, Aligns)>,
    /// `ve`: for the sizes that are not listed.
    aligns_vectors_by_element: bool,
    aggregates: Aligns,
    /// Address space 0 is always there, and stands for those that are not.
    pointers: FxHashMap<u32, Pointer>,
    /// The names that address spaces are given, as in `p2(shared):32:32`.
    addr_space_names: FxHashMap<Box<str>, u32>,
    types: SecondaryMap<Type, Option<TypeLayout>>,
    field_offsets: FxHashMap<Type, Box<[u64]>>,
    /// Those in `types`, each after its members.
    laid_out: Vec<Type>,
}

/// What is known of a function pointer's low bits.
#[derive(Clone, Copy, Debug)]
pub enum FunctionAlign {
    Fixed(Align),
    /// The larger of this and the function's own alignment.
    AtLeast(Align),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aligns {
    pub abi: Align,
    pub preferred: Align,
}

impl Aligns {
    const fn both(log2: u8) -> Aligns {
        Aligns { abi: Align(log2), preferred: Align(log2) }
    }

    /// For a type that the layout does not list: its size, rounded up to a power of two.
    fn natural(bits: u64) -> Aligns {
        Aligns::both(bits.div_ceil(8).next_power_of_two().trailing_zeros() as u8)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub bits: u32,
    /// The width of offsets, and of the address within the pointer.
    pub index_bits: u32,
    aligns: Aligns,
    /// Its integer value may change, or does not tell all about it.
    opaque_bits: bool,
}

impl Pointer {
    /// Whether the pointer is a plain address, so that an integer can stand for it.
    pub fn is_integral(self) -> bool {
        self.bits == self.index_bits && !self.opaque_bits
    }

    /// Whether `inttoptr` may be introduced to make one.
    pub fn is_made_from_integers(self) -> bool {
        !self.opaque_bits
    }
}

/// Sizes wrap at 64 bits, as LLVM's do.
#[derive(Clone, Copy, Debug)]
pub struct TypeLayout {
    /// For a scalable type, at a `vscale` of 1.
    pub bits: u64,
    pub scalable: bool,
    pub align: Aligns,
}

impl TypeLayout {
    /// The bytes that a store writes.
    pub fn store_size(self) -> u64 {
        self.bits.div_ceil(8)
    }

    /// The distance between neighbours in an array.
    pub fn alloc_size(self) -> u64 {
        align_up(self.store_size(), self.align.abi)
    }
}

fn align_up(offset: u64, align: Align) -> u64 {
    offset.wrapping_add(align.bytes() - 1) & !(align.bytes() - 1)
}

impl Default for DataLayout {
    fn default() -> Self {
        let natural = |sizes: &[u64]| sizes.iter().map(|&bits| (bits, Aligns::natural(bits))).collect::<Vec<_>>();
        let mut ints = natural(&[8, 16, 32]);
        ints.push((64, Aligns { abi: Align(2), preferred: Align(3) }));
        let pointer = Pointer { bits: 64, index_bits: 64, aligns: Aligns::both(3), opaque_bits: false };
        DataLayout {
            big_endian: false,
            alloca_addr_space: 0,
            program_addr_space: 0,
            globals_addr_space: 0,
            function_align: None,
            ints,
            floats: Vec::new(),
            vectors: Vec::new(),
            aligns_vectors_by_element: false,
            aggregates: Aligns { abi: Align(0), preferred: Align(3) },
            pointers: FxHashMap::from_iter([(0, pointer)]),
            addr_space_names: FxHashMap::default(),
            types: SecondaryMap::new(),
            field_offsets: FxHashMap::default(),
            laid_out: Vec::new(),
        }
    }
}

impl DataLayout {
    pub fn pointer(&self, addr_space: u32) -> Pointer {
        *self.pointers.get(&addr_space).unwrap_or_else(|| &self.pointers[&0])
    }

    /// The address space that `addrspace("NAME")` means.
    pub fn named_addr_space(&self, name: &[u8]) -> Option<u32> {
        match name {
            b"A" => Some(self.alloca_addr_space),
            b"G" => Some(self.globals_addr_space),
            b"P" => Some(self.program_addr_space),
            _ => self.addr_space_names.get(str::from_utf8(name).ok()?).copied(),
        }
    }

    /// To be called when a struct's fields have changed. Only a type that was laid out after it can hold it.
    pub fn forget_size(&mut self, changed: Type) {
        while self.types[changed].is_some()
            && let Some(ty) = self.laid_out.pop()
        {
            self.types[ty] = None;
            self.field_offsets.remove(&ty);
        }
    }

    /// An integer that is not listed is aligned as the next larger one, or else as the largest.
    fn int_aligns(&self, bits: u64) -> Aligns {
        self.ints[self.ints.partition_point(|entry| entry.0 < bits).min(self.ints.len() - 1)].1
    }
}

fn listed(table: &[(u64, Aligns)], bits: u64) -> Option<Aligns> {
    table.binary_search_by_key(&bits, |entry| entry.0).ok().map(|at| table[at].1)
}

fn listed_or_natural(table: &[(u64, Aligns)], bits: u64) -> Aligns {
    listed(table, bits).unwrap_or(Aligns::natural(bits))
}

impl Module {
    /// `None` for a type without a size, such as a function, or a struct that is opaque or holds itself.
    #[inline]
    pub fn type_layout(&mut self, ty: Type) -> Option<TypeLayout> {
        self.layout.types[ty].or_else(|| self.lay_out(ty))
    }

    pub fn abi_align(&mut self, ty: Type) -> Option<Align> {
        Some(self.type_layout(ty)?.align.abi)
    }

    pub fn preferred_align(&mut self, ty: Type) -> Option<Align> {
        Some(self.type_layout(ty)?.align.preferred)
    }

    /// Where each field of a struct starts, in bytes.
    pub fn field_offsets(&mut self, ty: Type) -> Option<&[u64]> {
        self.type_layout(ty)?;
        self.layout.field_offsets.get(&ty).map(|offsets| &**offsets)
    }

    /// What the layout says of a pointer type, or of the elements of a vector of pointers.
    pub fn pointer_layout(&self, ty: Type) -> Pointer {
        self.layout.pointer(self.types.addr_space(self.types.scalar(ty)).unwrap_or(0))
    }

    /// Members first, on a stack of our own: named structs can nest without limit.
    fn lay_out(&mut self, root: Type) -> Option<TypeLayout> {
        let mut stack = vec![(root, 0)];
        let mut entered = FxHashSet::default();
        while let Some((ty, next)) = stack.pop() {
            let member = match self[ty] {
                TypeData::Target { .. } if next == 0 => Some(self.stand_in(ty)?),
                TypeData::Array { element, .. } | TypeData::Vector { element, .. } if next == 0 => Some(element),
                _ => self.types.fields(ty).and_then(|fields| fields.get(next).copied()),
            };
            let Some(member) = member else {
                self.layout.types[ty] = Some(self.lay_out_over_members(ty)?);
                self.layout.laid_out.push(ty);
                continue;
            };
            stack.push((ty, next + 1));
            if self.layout.types[member].is_none() {
                entered.insert(member).then(|| stack.push((member, 0)))?;
            }
        }
        self.layout.types[root]
    }

    fn lay_out_over_members(&mut self, ty: Type) -> Option<TypeLayout> {
        let layout = &self.layout;
        let fixed = |bits: u64, align: Aligns| Some(TypeLayout { bits, scalable: false, align });
        match self[ty] {
            TypeData::Int(bits) | TypeData::Byte(bits) => fixed(bits.into(), layout.int_aligns(bits.into())),
            TypeData::Float(kind) => fixed(kind.bits().into(), listed_or_natural(&layout.floats, kind.bits().into())),
            TypeData::Ptr { addr_space, .. } => {
                fixed(layout.pointer(addr_space).bits.into(), layout.pointer(addr_space).aligns)
            }
            TypeData::X86Mmx => fixed(64, listed_or_natural(&layout.vectors, 64)),
            TypeData::X86Amx => fixed(8192, Aligns::both(6)),
            TypeData::Array { element, len } => {
                let element = layout.types[element]?;
                Some(TypeLayout { bits: element.alloc_size().wrapping_mul(len).wrapping_mul(8), ..element })
            }
            TypeData::Vector { element, len, scalable } => {
                let element = layout.types[element]?;
                let bits = element.bits.wrapping_mul(len.into());
                let unlisted = if layout.aligns_vectors_by_element { element.align } else { Aligns::natural(bits) };
                Some(TypeLayout { bits, scalable, align: listed(&layout.vectors, bits).unwrap_or(unlisted) })
            }
            TypeData::Struct { .. } | TypeData::Named { fields: Some(_), .. } => self.lay_out_struct(ty),
            TypeData::Target { .. } => self.stand_in(ty).and_then(|stand_in| self.layout.types[stand_in]),
            _ => None,
        }
    }

    fn lay_out_struct(&mut self, ty: Type) -> Option<TypeLayout> {
        let (fields, packed) = (self.types.fields(ty)?, self.types.is_packed(ty));
        let (mut size, mut strictest, mut scalable) = (0, Align(0), false);
        let mut offsets = Vec::with_capacity(fields.len());
        for &field in fields {
            let layout = self.layout.types[field]?;
            let align = if packed { Align(0) } else { layout.align.abi };
            // Only a struct of one scalable type, repeated, has a size.
            scalable |= layout.scalable;
            if scalable && field != fields[0] {
                return None;
            }
            offsets.push(align_up(size, align));
            size = align_up(size, align).wrapping_add(layout.alloc_size());
            strictest = strictest.max(align);
        }
        self.layout.field_offsets.insert(ty, offsets.into());
        let least = self.layout.aggregates;
        let abi = if packed { Align(0) } else { strictest.max(least.abi) };
        let align = Aligns { abi, preferred: strictest.max(least.preferred) };
        Some(TypeLayout { bits: align_up(size, strictest).wrapping_mul(8), scalable, align })
    }

    /// The ordinary type that a target's type is laid out as.
    fn stand_in(&mut self, ty: Type) -> Option<Type> {
        let TypeData::Target { name, types, ints } = &self.types[ty] else { return None };
        Some(match (&self.strings[*name], &**types, &**ints) {
            (b"spirv.IntegralConstant" | b"spirv.Literal", ..) => return None,
            (b"spirv.Type", _, &[_, size @ (1..), align @ (1..)]) => {
                let unit = self.types.int(align);
                self.types.array(unit, u64::from(size) * 8 / u64::from(align))
            }
            (b"spirv.Padding" | b"dx.Padding", _, &[size]) => self.types.array(Type::I8, size.into()),
            (b"spirv.Type" | b"llvm.test.vectorelement", ..) => Type::I32,
            (name, ..) if name.starts_with(b"spirv.") || name.starts_with(b"dx.") => Type::PTR,
            (b"wasm.externref", ..) if self.has(Feature::WasmReferenceTypes) => self.types.ptr(10),
            (b"wasm.funcref", ..) if self.has(Feature::WasmReferenceTypes) => self.types.ptr(20),
            (b"aarch64.svcount", ..) => self.types.vector(Type::I1, 16, true),
            (b"amdgcn.named.barrier", ..) => self.types.vector(Type::I32, 4, false),
            (b"riscv.vector.tuple", &[part], &[count]) => {
                let bytes = self.types.lanes(part)?.0.max(8).checked_mul(count)?;
                self.types.vector(Type::I8, bytes, true)
            }
            _ => return None,
        })
    }
}
