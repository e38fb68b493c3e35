//! Intrinsics that take vectors as a whole.

use super::Site;
use super::integer::operator;
use crate::fold::constants::{fixed_lanes, members, splat_value};
use crate::fold::load;
use crate::ir::Value;
use crate::num::Int;

impl Site<'_> {
    pub(super) fn vector(&mut self, name: &'static str, args: &[Value]) -> Option<Value> {
        let ty = self.m[self.inst].ty;
        if let Some(operation) = name.strip_prefix("vector.reduce.") {
            return self.reduce(operation, *args.first()?);
        }
        if self.m.types.lanes(ty).is_some_and(|(_, scalable)| scalable) {
            return self.scalable(name, args);
        }
        let m = &mut *self.m;
        let len = fixed_lanes(m, ty)? as usize;
        let lanes = match (name, args) {
            ("get.active.lane.mask", &[base, limit]) => {
                let (base, limit) = (m.as_int(base)?.to_u64()?, m.as_int(limit)?.to_u64()?);
                (0..len as u64).map(|lane| m.const_bool(base.wrapping_add(lane) < limit)).collect()
            }
            ("masked.load", &[pointer, mask, fallback]) => {
                let (loaded, mask) = (load::from_pointer(m, pointer, ty), members(m, mask)?);
                let choose = |(lane, choice)| {
                    let source = if m.as_int(choice)?.is_zero() { fallback } else { loaded? };
                    Some((source, lane))
                };
                let sources = (0..).zip(mask).map(choose).collect::<Option<Vec<_>>>()?;
                sources.into_iter().map(|(source, lane)| m.const_member(source, lane)).collect::<Option<_>>()?
            }
            ("vector.extract", &[whole, start]) => {
                let start = m.as_int(start)?.limited(u32::MAX) as usize;
                members(m, whole)?.get(start..)?.get(..len)?.to_vec()
            }
            // LLVM folds an insertion at the start alone.
            ("vector.insert", &[whole, part, start]) => {
                let (mut lanes, part) = (members(m, whole)?, members(m, part).filter(|_| m.is_null(start))?);
                lanes.get_mut(..part.len())?.copy_from_slice(&part);
                lanes
            }
            _ => {
                let source =
                    |lane: usize| Some((*args.get(lane.checked_rem(args.len())?)?, (lane / args.len()) as u64));
                (0..len)
                    .map(|lane| source(lane).and_then(|(arg, at)| m.const_member(arg, at)))
                    .collect::<Option<_>>()?
            }
        };
        Some(m.const_aggregate(ty, &lanes))
    }

    /// Only a result that is the same in all lanes can be written down.
    fn scalable(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let ty = self.m[self.inst].ty;
        match (name, args) {
            ("get.active.lane.mask", &[base, limit]) => {
                self.m.as_int(base)?.uge(self.m.as_int(limit)?).then(|| self.m.const_null(ty))
            }
            (_, [first, rest @ ..]) if name.starts_with("vector.interleave") && rest.iter().all(|arg| arg == first) => {
                splat_value(self.m, *first).map(|lane| self.m.const_splat(ty, lane))
            }
            _ => None,
        }
    }

    fn reduce(&mut self, name: &str, vector: Value) -> Option<Value> {
        if let Some(lane) = splat_value(self.m, vector) {
            let is_even = self.m.types.lanes(self.m.type_of(vector)).is_some_and(|(len, _)| len % 2 == 0);
            match name {
                _ if self.m.is_null(lane) || self.m.is_poison(lane) => return Some(lane),
                "xor" if is_even => return Some(self.m.const_null(self.scalar_type())),
                "mul" if self.m.as_int(lane).is_some_and(Int::is_one) => return Some(lane),
                "add" | "mul" | "xor" => {}
                _ => return Some(lane),
            }
        }
        let operation = operator(name)?;
        let lanes = members(self.m, vector)?;
        if lanes.iter().any(|&lane| self.m.is_poison(lane)) {
            return Some(self.m.const_poison(self.scalar_type()));
        }
        let ints = lanes.iter().map(|&lane| self.m.as_int(lane).cloned()).collect::<Option<Vec<_>>>()?;
        ints.into_iter().reduce(|all, lane| operation(&all, &lane)).map(|result| self.m.const_int(result))
    }
}
