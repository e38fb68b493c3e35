//! Which allocas are plain variables.

use crate::ir::{Block, CastOp, Flags, Inst, Module, Op, Type, Value};

/// An alloca that is only ever loaded and stored whole.
pub(super) struct AllocaInfo {
    pub alloca: Inst,
    pub ty: Type,
    pub accesses: Vec<Access>,
    /// What mentions the slot without touching it, such as its lifetime markers. They go with it.
    pub markers: Vec<Inst>,
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub inst: Inst,
    pub block: Block,
    pub is_store: bool,
}

impl AllocaInfo {
    pub fn new(module: &Module, alloca: Inst) -> Option<AllocaInfo> {
        let Op::Alloca { ty, .. } = module[alloca].op else { return None };
        let mut slot = AllocaInfo { alloca, ty, accesses: Vec::new(), markers: Vec::new() };
        for user in module.users(alloca) {
            let inst = user.as_inst()?;
            let (data, operands) = (&module[inst], module.operands(inst));
            let is_store = match data.op {
                _ if data.flags.contains(Flags::VOLATILE) => return None,
                Op::Load(_) if data.ty == ty => false,
                Op::Store(_) if operands[0] != alloca.into() && module.type_of(operands[0]) == ty => true,
                _ => {
                    slot.add_marker(module, inst)?;
                    continue;
                }
            };
            slot.accesses.push(Access { inst, block: data.block?, is_store });
        }
        Some(slot)
    }

    /// Accepts a marker, or a copy of the address that only markers use.
    fn add_marker(&mut self, module: &Module, inst: Inst) -> Option<()> {
        let is_copy = match module[inst].op {
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => true,
            Op::Gep { .. } => module.operands(inst)[1..].iter().all(|&index| module.is_null(index)),
            _ => false,
        };
        let mut markers: Vec<Inst> = module.users(inst).filter_map(Value::as_inst).collect();
        let fits = if is_copy { markers.iter().all(|&user| is_marker(module, user)) } else { is_marker(module, inst) };
        markers.push(inst);
        fits.then(|| self.markers.append(&mut markers))
    }

    /// Whether nothing is carried from block to block in it. The accesses must be in order.
    pub fn is_local(&self) -> bool {
        self.accesses.first().is_none_or(|first| {
            self.accesses.iter().all(|access| access.block == first.block && (first.is_store || !access.is_store))
        })
    }

    pub fn stores(&self) -> impl Iterator<Item = Inst> {
        self.accesses.iter().filter(|access| access.is_store).map(|access| access.inst)
    }
}

fn is_marker(module: &Module, inst: Inst) -> bool {
    let name = module.called_function(inst).map_or(&[][..], |callee| module.global_name(callee));
    matches!(module[inst].op, Op::Call(_))
        && (name.starts_with(b"llvm.lifetime.") || name == b"llvm.assume" || name == b"llvm.fake.use")
}
