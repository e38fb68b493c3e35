//! What the typed pointers of a file from before LLVM 15 pointed to.
//!
//! The module has only opaque pointers, but old records leave out any type that followed from a pointer's: that of a
//! `byval` argument, of an `atomicrmw`, and before LLVM 3.7 of each load, store and call. So beside its type, each value
//! of such a file has the file's own type ID. An instruction's result may need an ID that the file does not have, such
//! as "pointer to type 5"; those are numbered after the file's.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Reader, Result};
use crate::ir::{Op, Type, Value};

pub type TypeId = u32;
pub const UNKNOWN: TypeId = TypeId::MAX;

#[derive(Default)]
pub struct Pointees {
    /// The file has a typed pointer. Otherwise nothing is known of values.
    pub is_active: bool,
    /// By type ID: its pointee, its element, its fields, or its result and then its parameters.
    pub parts: Vec<SmallVec<[TypeId; 4]>>,
    wrappers: FxHashMap<TypeId, TypeId>,
    /// By value ID.
    values: Vec<TypeId>,
    /// The types that the current record has named so far.
    pub named: Vec<TypeId>,
    /// The types of those of its values so far that come with one.
    pub typed: Vec<TypeId>,
}

impl Pointees {
    pub fn part(&self, id: TypeId, index: usize) -> TypeId {
        self.parts.get(id as usize).and_then(|parts| parts.get(index)).copied().unwrap_or(UNKNOWN)
    }

    /// A type whose first part is `inner`: a pointer to it, a vector of it, or the result of a `cmpxchg`.
    fn wrap(&mut self, inner: TypeId) -> TypeId {
        *self.wrappers.entry(inner).or_insert_with(|| {
            self.parts.push(smallvec![inner]);
            self.parts.len() as TypeId - 1
        })
    }

    pub fn of_value(&self, id: u32) -> TypeId {
        self.values.get(id as usize).copied().unwrap_or(UNKNOWN)
    }

    #[inline]
    pub fn set_value(&mut self, id: u32, ty: TypeId) {
        if self.is_active {
            self.values.resize(id as usize, UNKNOWN);
            self.values.push(ty);
        }
    }

    pub fn set_global(&mut self, id: u32, value_type: TypeId) {
        if self.is_active {
            let pointer = self.wrap(value_type);
            self.set_value(id, pointer);
        }
    }

    #[inline]
    pub fn begin_record(&mut self) {
        self.named.clear();
        self.typed.clear();
    }

    pub fn typed_at(&self, index: usize) -> TypeId {
        self.typed.get(index).copied().unwrap_or(UNKNOWN)
    }

    pub fn last_named(&self) -> TypeId {
        self.named.last().copied().unwrap_or(UNKNOWN)
    }
}

impl Reader<'_> {
    /// What a pointer of this type points to. From here on the record counts as having named that type.
    pub(super) fn pointee(&mut self, pointer: TypeId, needed_for: &str) -> Result<Type> {
        let is_pointer = self.lists.types.get(pointer as usize).is_none_or(|&ty| self.module.types.is_ptr(ty));
        let id = self.pointees.part(pointer, 0);
        let Some(&ty) = self.lists.types.get(id as usize).filter(|_| is_pointer) else {
            return self.expected(format_args!("a type for {needed_for}, or else a typed pointer to take it from"));
        };
        self.pointees.named.push(id);
        Ok(ty)
    }

    /// The same, where the type is that of a value.
    pub(super) fn value_pointee(&mut self, pointer: TypeId, needed_for: &str) -> Result<Type> {
        let ty = self.pointee(pointer, needed_for)?;
        self.require(self.module.types.can_be_member(ty), "a pointer to a type that a value can have").and(Ok(ty))
    }

    /// The type ID of the result of the instruction that was just read.
    pub(super) fn result_type_id(&mut self, op: &Op, result: Type) -> TypeId {
        let (named, first) = (self.pointees.last_named(), self.pointees.typed_at(0));
        match *op {
            Op::Cast(_) | Op::Phi(_) | Op::Load(_) | Op::VaArg | Op::LandingPad => named,
            Op::Alloca { .. } => self.pointees.wrap(named),
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.pointees.part(self.body.callee_type, 0),
            Op::Select | Op::Freeze | Op::InsertElement | Op::InsertValue(_) | Op::ShuffleVector { .. } => first,
            Op::ExtractElement | Op::AtomicRmw { .. } => self.pointees.part(first, 0),
            Op::CmpXchg { .. } => self.pointees.wrap(self.pointees.part(first, 0)),
            Op::ExtractValue(path) => {
                self.module[path].iter().fold(first, |id, &index| self.member_id(id, index.into()))
            }
            Op::Gep { .. } => {
                let mut reached = named;
                for position in 2..self.body.operands.len() {
                    let index = self.struct_index(self.body.operands[position]);
                    reached = self.member_id(reached, index);
                }
                let pointer = self.pointees.wrap(reached);
                if self.module.types.is_vector(result) { self.pointees.wrap(pointer) } else { pointer }
            }
            // No other result holds a pointer.
            _ => UNKNOWN,
        }
    }

    fn member_id(&self, aggregate: TypeId, index: u64) -> TypeId {
        let is_struct = self.lists.types.get(aggregate as usize).is_none_or(|&ty| self.module.types.is_struct(ty));
        self.pointees.part(aggregate, if is_struct { index as usize } else { 0 })
    }

    fn struct_index(&mut self, index: Value) -> u64 {
        let is_vector = index.is_constant() && self.module.types.is_vector(self.module.type_of(index));
        let lane = if is_vector { self.module.const_member(index, 0) } else { Some(index) };
        lane.and_then(|lane| self.module.as_int(lane)?.to_u64()).unwrap_or(0)
    }
}
