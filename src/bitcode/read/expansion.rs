//! Constant expressions that LLVM no longer has, such as `mul` or `icmp`, and those that hold one.
//!
//! At each use they become instructions before the user. For a phi they go into a new block on the incoming edge.

use rustc_hash::FxHashMap;

use super::constants::{Form, Recipe};
use super::{Reader, Result};
use crate::ir::*;

/// The blocks that are to go on edges, once the function has all its branches.
#[derive(Default)]
pub struct Edges {
    /// LLVM makes and names a block before it knows whether it is needed.
    spare: Option<Block>,
    blocks: FxHashMap<[Block; 2], Block>,
    order: Vec<[Block; 2]>,
}

impl Reader<'_> {
    pub(super) fn expand(&mut self, recipe: &Recipe, operands: &[Value]) -> Result<Value> {
        let Some(block) = self.body.insert_into else {
            let name = if let Form::Removed(op, _) = &recipe.form { op.name() } else { "this" };
            return Err(recipe.error(format!("expected a constant, but LLVM now has `{name}` only as an instruction")));
        };
        self.spend(1 + operands.len() as u64)?;
        let (op, flags, operands) = match (&recipe.form, operands) {
            (&Form::Removed(op, flags) | &Form::Plain(Constant::Expr(Expr { op, flags, .. })), _) => {
                (op, flags, operands)
            }
            (Form::Shuffle, &[_, _, mask]) if mask.is_constant() => {
                let op = Op::ShuffleVector { mask };
                self.module.result_type(&op, &operands[..2]).map_err(|message| recipe.error(message))?;
                (Op::ShuffleVector { mask: self.module.canonical_mask(mask) }, Flags::empty(), &operands[..2])
            }
            (Form::Plain(Constant::Aggregate), _) => return self.expand_aggregate(block, recipe, operands),
            _ => return Err(recipe.error("expected constants as the operands")),
        };
        self.add_expansion(block, recipe, op, flags, operands)
    }

    fn expand_aggregate(&mut self, block: Block, recipe: &Recipe, members: &[Value]) -> Result<Value> {
        let mut whole = self.module.const_poison(recipe.ty);
        for (index, &member) in (0..).zip(members) {
            whole = if self.module.types.is_vector(recipe.ty) {
                let lane = self.module.const_unsigned(Type::I32, index.into());
                self.add_expansion(block, recipe, Op::InsertElement, Flags::empty(), &[whole, member, lane])?
            } else {
                let op = Op::InsertValue(self.module.indices.intern(&[index]));
                self.add_expansion(block, recipe, op, Flags::empty(), &[whole, member])?
            };
        }
        Ok(whole)
    }

    fn add_expansion(
        &mut self,
        block: Block,
        recipe: &Recipe,
        op: Op,
        flags: Flags,
        operands: &[Value],
    ) -> Result<Value> {
        let fits = match op {
            Op::Cast(cast) => self.module.types.is_valid_cast(cast, self.module.type_of(operands[0]), recipe.ty),
            _ => self.module.result_type(&op, operands).map_err(|message| recipe.error(message))? == recipe.ty,
        };
        if !fits {
            return Err(recipe.error("expected operands that give the current type"));
        }
        let stem = if matches!(recipe.form, Form::Plain(Constant::Aggregate)) { "constexpr.ins" } else { "constexpr" };
        let stem = self.module.strings.intern(stem.as_bytes());
        let (inst, name) = (self.module.add_inst(op, recipe.ty, operands), self.unique_local_name(stem));
        (self.module[inst].flags, self.module[inst].name, self.module[inst].span) = (flags, Some(name), self.span());
        self.module.append_inst(block, inst);
        Ok(inst.into())
    }

    /// Reads an operand that cannot be an instruction.
    pub(super) fn without_expansion<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expanding_into(None, read)
    }

    fn expanding_into<T>(&mut self, block: Option<Block>, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let usual = std::mem::replace(&mut self.body.insert_into, block);
        let result = read(self);
        self.body.insert_into = usual;
        result
    }

    /// Several edges from one block become one, if they lead through a block of expansions.
    pub(super) fn has_edge_block(&self, from: Block) -> bool {
        self.body.insert_into.is_some_and(|to| self.body.edges.blocks.contains_key(&[from, to]))
    }

    /// The value of a phi's entry.
    #[inline]
    pub(super) fn incoming_from(&mut self, from: Block, ty: Type) -> Result<Value> {
        let Some(to) = self.body.insert_into.filter(|_| self.values.has_removed) else { return self.incoming(ty) };
        let known = self.body.edges.blocks.get(&[from, to]).copied();
        let block = known.or(self.body.edges.spare).unwrap_or_else(|| {
            let (block, stem) =
                (self.module.add_block(self.module[to].function), self.module.strings.intern(b"phi.constexpr"));
            self.module[block].name = Some(self.unique_local_name(stem));
            *self.body.edges.spare.insert(block)
        });
        let value = self.expanding_into(Some(block), |reader| reader.incoming(ty))?;
        if known.is_none() && self.module.first_inst(block).is_some() {
            let edges = &mut self.body.edges;
            edges.spare = None;
            edges.blocks.insert([from, to], block);
            edges.order.push([from, to]);
        }
        Ok(value)
    }

    /// Puts each block of expansions on its edge, and in the function just before the phis' block.
    pub(super) fn split_edges(&mut self, function: Global) -> Result<()> {
        let Edges { blocks, order, .. } = std::mem::take(&mut self.body.edges);
        if order.is_empty() {
            return Ok(());
        }
        let mut before = FxHashMap::<Block, Vec<Block>>::default();
        for [from, to] in order {
            let (m, edge) = (&mut self.module, blocks[&[from, to]]);
            let branch = m.add_inst(Op::Br, Type::VOID, &[to.into()]);
            m.append_inst(edge, branch);
            let mut work = 0;
            if let Some(terminator) = m.terminator(from) {
                work += m.operands(terminator).len();
                for number in 0..m.operands(terminator).len() {
                    if m.operands(terminator)[number] == to.into() {
                        m.set_operand(terminator, number, edge.into());
                    }
                }
            }
            let phis: Vec<Inst> = m.phis(to).collect();
            for phi in phis {
                work += m.operands(phi).len();
                for block in m.phi_blocks_mut(phi).iter_mut().filter(|block| **block == from) {
                    *block = edge;
                }
            }
            before.entry(to).or_default().push(edge);
            self.spend(work as u64 / 64)?;
        }
        let with_edges = |&block: &Block| before.remove(&block).unwrap_or_default().into_iter().chain([block]);
        self.module.function_mut(function).blocks = self.body.blocks.iter().flat_map(with_edges).collect();
        Ok(())
    }
}
