//! How deep types nest. Named structs can nest further than their text does, and even contain themselves, so a
//! loader measures them before anything else recurses on them.

use cranelift_entity::SecondaryMap;

use super::{Type, TypeData, Types, limits};

/// Why a type cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    /// It has no size, because of this type in it.
    Unsized(Type),
    /// This struct contains itself.
    Recursive(Type),
    TooDeep,
}

#[derive(Clone, Copy, Default)]
enum Depth {
    #[default]
    Unknown,
    Open,
    Known(u32),
}

/// Remembers the types that passed. Use one for one of the two questions.
#[derive(Default)]
pub struct Nesting {
    depths: SecondaryMap<Type, Depth>,
}

impl Nesting {
    /// Whether a value of this type can be in memory.
    #[inline]
    pub fn check_sized(&mut self, types: &Types, ty: Type) -> Result<(), Unfit> {
        self.measure(types, ty, true, limits::NESTING).map(drop)
    }

    /// Whether it is safe to recurse on the type, short of following a pointer to a named struct.
    pub fn check_finite(&mut self, types: &Types, ty: Type) -> Result<(), Unfit> {
        self.measure(types, ty, false, limits::NESTING).map(drop)
    }

    fn measure(&mut self, types: &Types, ty: Type, sized: bool, room: u32) -> Result<u32, Unfit> {
        match self.depths[ty] {
            Depth::Known(depth) => return if depth <= room { Ok(depth) } else { Err(Unfit::TooDeep) },
            Depth::Open => return Err(Unfit::Recursive(ty)),
            Depth::Unknown => {}
        }
        use TypeData::*;
        match types[ty] {
            Void | Label | Metadata | Token | Function { .. } | Named { fields: None, .. } if sized => {
                return Err(Unfit::Unsized(ty));
            }
            Ptr { .. } | Target { .. } if sized => return Ok(0),
            Ptr { pointee: Some(pointee), .. } if matches!(types[pointee], Named { .. }) => return Ok(0),
            _ => {}
        }
        self.depths[ty] = Depth::Open;
        let depth = types.subtypes(ty).try_fold(0, |depth: u32, inner| {
            let room = room.checked_sub(1).ok_or(Unfit::TooDeep)?;
            Ok(depth.max(1 + self.measure(types, inner, sized, room)?))
        });
        self.depths[ty] = depth.map_or(Depth::Unknown, Depth::Known);
        depth
    }
}
