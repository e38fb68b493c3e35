//! The type table. Typed pointers become opaque ones.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::pointees::TypeId;
use super::values::Extent;
use super::{Reader, Result};
use crate::bitcode::packing::FLOAT_TYPES;
use crate::bitcode::schema::types::*;
use crate::ir::{Feature, Span, Str, Type, TypeData, limits};

#[derive(Default)]
struct Table {
    declared: u64,
    /// For the next named struct or target type.
    name: Option<Str>,
    wide_ints: usize,
    /// The IDs that the current record has named.
    parts: SmallVec<[TypeId; 4]>,
    /// Only a named struct may be used before its record.
    forward: FxHashMap<u64, Type>,
}

impl Reader<'_> {
    pub(super) fn type_block(&mut self) -> Result<()> {
        let (mut table, failures) = (Table::default(), self.findings.failures);
        self.records(|reader| match reader.record.code {
            NUMENTRY => reader.next("the number of types").map(|count| table.declared = count),
            STRUCT_NAME => {
                let start = table.name.map_or(&[][..], |name| &reader.module[name]).to_vec();
                let name = [start, reader.text()?].concat();
                reader.spend(name.len() as u64 / 8)?;
                table.name = Some(reader.module.strings.intern(&name));
                Ok(())
            }
            _ => {
                let read = reader.type_record(&mut table);
                let id = reader.lists.types.len() as u64;
                // In place of a type that cannot be read, one that fits anywhere lets the others be judged.
                reader.lists.types.push(*read.as_ref().unwrap_or(&Type::I32));
                reader.pointees.parts.push(std::mem::take(&mut table.parts));
                read?;
                reader.require(id < table.declared, "no more types than a NUMENTRY record has announced")?;
                reader.require(!table.forward.contains_key(&id), "a named struct, as it was used earlier")
            }
        })?;
        if self.lists.types.len() as u64 != table.declared {
            let found = self.lists.types.len();
            return self.expected(format_args!("the {} types that NUMENTRY announced, found {found}", table.declared));
        }
        if self.findings.failures > failures {
            return self.consequence();
        }
        self.check_nesting()
    }

    fn type_record(&mut self, table: &mut Table) -> Result<Type> {
        let data = match self.record.code {
            VOID => TypeData::Void,
            LABEL => TypeData::Label,
            METADATA => TypeData::Metadata,
            TOKEN => TypeData::Token,
            X86_AMX => TypeData::X86Amx,
            X86_MMX => TypeData::Vector { element: Type::I64, len: 1, scalable: false },
            INTEGER => TypeData::Int(self.int_type_width(table)?),
            BYTE if self.module.has(Feature::ByteTypes) => match self.int_type_width(table)? {
                width @ ..=limits::INT_BITS => TypeData::Byte(width),
                _ => return self.refuse(limits::too_wide()),
            },
            OPAQUE_POINTER => {
                let addr_space = self.addr_space()?;
                self.end()?;
                TypeData::Ptr { addr_space, pointee: None }
            }
            POINTER => {
                let pointee = self.subtype(table)?;
                if !self.module.types.can_point_to(pointee) {
                    return self.wrong("a type that can be pointed to");
                }
                self.pointees.is_active = true;
                TypeData::Ptr { addr_space: if self.remaining() == 1 { self.addr_space()? } else { 0 }, pointee: None }
            }
            ARRAY => {
                let (len, element) = (self.next("a length")?, self.member(table)?);
                if matches!(self.module[element], TypeData::X86Amx) {
                    return self.wrong("a type that can be an element");
                }
                TypeData::Array { len, element }
            }
            VECTOR => self.vector(table)?,
            STRUCT_ANON => {
                let packed = self.flag("a flag")?;
                TypeData::Struct { packed, fields: self.rest(|reader| reader.member(table))?.into() }
            }
            STRUCT_NAMED | OPAQUE => return self.named_struct(table),
            FUNCTION | FUNCTION_OLD => self.signature(table)?,
            TARGET_TYPE => {
                let Some(name) = table.name.take() else {
                    return self.expected("a STRUCT_NAME record before this one");
                };
                let count = self.next("the number of type parameters")?;
                let types = (0..count).map(|_| self.subtype(table)).collect::<Result<_>>()?;
                TypeData::Target { name, types, ints: self.rest(|reader| reader.number("a parameter"))?.into() }
            }
            code => match FLOAT_TYPES.iter().find(|row| row.1 == code) {
                Some(&(kind, _)) => TypeData::Float(kind),
                None => return self.unknown("a type"),
            },
        };
        Ok(self.module.types.intern(data))
    }

    fn int_type_width(&mut self, table: &mut Table) -> Result<u32> {
        let width = self.up_to(limits::LLVM_INT_BITS.into(), "a width in bits")? as u32;
        table.wide_ints += usize::from(width > limits::INT_BITS);
        match width {
            0 => self.wrong("a width in bits"),
            _ if table.wide_ints > limits::WIDE_TYPES => self.refuse(limits::too_wide()),
            _ => Ok(width),
        }
    }

    fn subtype(&mut self, table: &mut Table) -> Result<Type> {
        let id = self.next("a type ID")?;
        if id >= table.declared {
            return self.wrong(format_args!("a type ID below {}", table.declared));
        }
        table.parts.push(id as TypeId);
        let known = usize::try_from(id).ok().and_then(|id| self.lists.types.get(id).copied());
        Ok(known.unwrap_or_else(|| *table.forward.entry(id).or_insert_with(|| self.module.types.add_named(None))))
    }

    fn member(&mut self, table: &mut Table) -> Result<Type> {
        match self.subtype(table)? {
            Type::LABEL | Type::METADATA | Type::TOKEN => self.wrong("a type that can be a member"),
            ty if self.module.types.is_first_class(ty) => Ok(ty),
            _ => self.wrong("a type that can be a member"),
        }
    }

    fn vector(&mut self, table: &mut Table) -> Result<TypeData> {
        let len = self.number("a length")?;
        self.require(len > 0, "a vector of at least one element")?;
        if len > limits::VECTOR_LANES {
            return self.refuse(limits::too_many_lanes());
        }
        let element = self.subtype(table)?;
        match self.module[element] {
            TypeData::Int(_)
            | TypeData::Byte(_)
            | TypeData::Float(_)
            | TypeData::Ptr { .. }
            | TypeData::Target { .. } => Ok(TypeData::Vector { element, len, scalable: self.or_zero() != 0 }),
            _ => self.wrong("an integer, floating-point or pointer type"),
        }
    }

    fn signature(&mut self, table: &mut Table) -> Result<TypeData> {
        let vararg = self.flag("a flag")?;
        if self.record.code == FUNCTION_OLD {
            self.next("an attribute list's ID")?;
        }
        let ret = self.subtype(table)?;
        if !self.module.types.can_return(ret) {
            return self.wrong("a type that can be returned");
        }
        let params = self.rest(|reader| match reader.subtype(table)? {
            ty if reader.module.types.can_be_argument(ty) => Ok(ty),
            _ => reader.wrong("a type that a parameter can have"),
        })?;
        Ok(TypeData::Function { ret, params: params.into(), vararg })
    }

    fn named_struct(&mut self, table: &mut Table) -> Result<Type> {
        let packed = self.flag("a flag")?;
        let is_opaque = self.record.code == OPAQUE;
        let fields = if is_opaque { None } else { Some(self.rest(|reader| reader.member(table))?.into()) };
        let name = table.name.take().filter(|&name| !self.module[name].is_empty());
        let name = name.map(|name| self.unique_struct_name(name));
        self.end()?;
        let ty = table.forward.remove(&(self.lists.types.len() as u64));
        let ty = ty.unwrap_or_else(|| self.module.types.add_named(name));
        self.module.types.define_named(ty, name, fields, packed && !is_opaque, Span::NONE);
        Ok(ty)
    }

    /// Refuses types that hold themselves, and those too deep or too long to print.
    fn check_nesting(&self) -> Result<()> {
        let types = &self.module.types;
        let mut extents = SecondaryMap::<Type, Option<Extent>>::new();
        let mut open = FxHashSet::default();
        let mut stack: Vec<_> = self.lists.types.iter().rev().map(|&ty| (ty, false)).collect();
        while let Some((ty, parts_done)) = stack.pop() {
            if parts_done {
                let mut extent = self.enclose(types.subtypes(ty).filter_map(|part| extents[part]))?;
                if matches!(types[ty], TypeData::Named { .. }) {
                    extent.size = 1;
                }
                extents[ty] = Some(extent);
            } else if extents[ty].is_none() {
                self.require(open.insert(ty), "no struct that holds itself")?;
                stack.push((ty, true));
                stack.extend(types.subtypes(ty).map(|part| (part, false)));
            }
        }
        Ok(())
    }
}
