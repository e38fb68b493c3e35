//! One function of a slice: its kept instructions, their stand-ins and new terminators.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Slicer;
use super::flow::Edges;
use crate::explain::edit::{add_call, declare_function, promise_attribute};
use crate::explain::facts::Node;
use crate::ir::attributes::AttrSlot;
use crate::ir::{Block, Global, Inst, MdKind, Op, SymbolTable, Type, Value};
use crate::passes::sccp::{Cell, State};

/// What is being built.
struct Body {
    function: Global,
    names: SymbolTable,
    /// The calls that stand in for values. They go to the start of the entry.
    stand_ins: Vec<Inst>,
    /// Where the edges go that a kept terminator has no more use for.
    exit: Option<Block>,
}

impl Slicer<'_> {
    pub(super) fn cut_body(&mut self, function: Global, needed: &[Block], edges: &Edges) -> Option<()> {
        let input = self.facts.input;
        let all = &input.function(function).blocks;
        let ends = edges.iter().flat_map(|&(from, to)| [from, to]);
        let kept: FxHashSet<Block> = needed.iter().copied().chain(ends).chain([all[0]]).collect();
        let blocks: Vec<Block> = all.iter().copied().filter(|block| kept.contains(block)).collect();
        let insts: Vec<Inst> = blocks.iter().flat_map(|&block| self.kept_in(block)).collect();
        if insts.iter().any(|&inst| !can_stand_alone(input[inst].op)) {
            return None;
        }
        for inst in self.facts.module.function_insts(function) {
            self.cut.clear_records(inst);
            if !self.has(inst) {
                self.cut.erase_inst(inst);
            }
        }
        self.cut.function_mut(function).blocks.clone_from(&blocks);

        let mut body = Body { function, names: SymbolTable::new(function), stand_ins: Vec::new(), exit: None };
        for &block in &blocks {
            let targets = edges.iter().filter(|edge| edge.0 == block).map(|edge| edge.1);
            self.end_block(&mut body, block, &targets.collect::<Vec<_>>())?;
        }
        for &inst in &insts {
            self.trim(inst);
        }
        self.replace_operands(&mut body, &insts)?;
        let first = self.cut.first_inst(blocks[0])?;
        for stand_in in body.stand_ins {
            self.cut.insert_before(first, stand_in);
        }
        Some(())
    }

    /// Makes a block go to its `targets`, and on any other way to the exit.
    fn end_block(&mut self, body: &mut Body, block: Block, targets: &[Block]) -> Option<()> {
        let last = self.facts.input.last_inst(block)?;
        if self.has(last) {
            let mut operands = self.cut.operands(last).to_vec();
            if self.cut[last].op == Op::Switch {
                let cases = self.cut.cases(last).filter(|(_, to)| targets.contains(to));
                let cases: Vec<Value> = cases.flat_map(|(case, to)| [case, to.into()]).collect();
                operands.splice(2.., cases);
            }
            for operand in &mut operands {
                if operand.as_block().is_some_and(|to| !targets.contains(&to)) {
                    *operand = self.exit(body).into();
                }
            }
            self.cut.set_operands(last, &operands);
            return Some(());
        }
        let new = match *targets {
            [] => self.leave(body.function),
            [only] => self.cut.add_inst(Op::Br, Type::VOID, &[only.into()]),
            [first, second] => {
                let condition = self.unknown(body, Type::I1, b"choice");
                self.cut.add_inst(Op::Br, Type::VOID, &[condition.into(), second.into(), first.into()])
            }
            [default, ref others @ ..] => {
                let mut operands = vec![self.unknown(body, Type::I32, b"choice").into(), default.into()];
                for (case, &to) in (0..).zip(others) {
                    operands.extend([self.cut.const_unsigned(Type::I32, case), to.into()]);
                }
                self.cut.add_inst(Op::Switch, Type::VOID, &operands)
            }
        };
        self.cut.append_inst(block, new);
        Some(())
    }

    /// A terminator without successors. It must add nothing to a result that is a part.
    fn leave(&mut self, function: Global) -> Inst {
        let (op, value) = match self.cut.return_type(function) {
            Type::VOID => (Op::Ret, None),
            _ if self.has(function) => (Op::Unreachable, None),
            ty => (Op::Ret, Some(self.cut.const_poison(ty))),
        };
        self.cut.add_inst(op, Type::VOID, value.as_slice())
    }

    fn exit(&mut self, body: &mut Body) -> Block {
        *body.exit.get_or_insert_with(|| {
            let (block, last) = (self.cut.add_block(body.function), self.leave(body.function));
            self.cut[block].name = Some(body.names.make_unique_name(&mut self.cut, b"elsewhere"));
            self.cut.function_mut(body.function).blocks.push(block);
            self.cut.append_inst(block, last);
            block
        })
    }

    /// Takes from a kept instruction what the solver does not read: metadata, and a phi's entries for lost edges.
    fn trim(&mut self, inst: Inst) {
        let (solved, cut) = (self.facts.module, &mut self.cut);
        cut[inst].debug_loc = None;
        for attachment in solved.attachments(inst) {
            if ![MdKind::RANGE, MdKind::NONNULL].contains(&attachment.kind) {
                cut.set_attachment(inst, attachment.kind, None);
            }
        }
        if let Some(block) = cut[inst].block.filter(|_| cut[inst].op.is_phi()) {
            let mut ways: Vec<Block> = cut.predecessors(block).collect();
            let entries = solved.operands(inst).iter().zip(solved.phi_blocks(inst));
            let is_left = |(_, from): &(&Value, &Block)| {
                ways.iter().position(|way| way == *from).map(|at| ways.remove(at)).is_some()
            };
            let (values, blocks): (Vec<Value>, Vec<Block>) = entries.filter(is_left).unzip();
            cut[inst].op = cut.phi_op(&blocks);
            cut.set_operands(inst, &values);
        }
    }

    /// Operands still name the solver's copies. Each becomes its original if that is kept, and else a stand-in.
    fn replace_operands(&mut self, body: &mut Body, insts: &[Inst]) -> Option<()> {
        let facts = self.facts;
        let mut wanted: Vec<(Inst, usize, Value)> = Vec::new();
        // The one copy by which a value is always used, or else the value itself.
        let mut seen_as: FxHashMap<Value, Value> = FxHashMap::default();
        for &inst in insts {
            for (number, used) in self.cut.operands(inst).to_vec().into_iter().enumerate() {
                let original = facts.original(used);
                if used.as_inst().is_none() && used.as_arg().is_none() {
                    continue;
                } else if self.has(original) {
                    self.cut.set_operand(inst, number, original);
                } else if self.is_ignored(inst, number) {
                    let nothing = self.cut.const_poison(facts.module.type_of(used));
                    self.cut.set_operand(inst, number, nothing);
                } else {
                    wanted.push((inst, number, original));
                    seen_as
                        .entry(original)
                        .and_modify(|it| *it = if *it == used { used } else { original })
                        .or_insert(used);
                }
            }
        }
        let mut stand_ins: FxHashMap<Value, Value> = FxHashMap::default();
        for (inst, number, original) in wanted {
            let stand_in = match stand_ins.get(&original) {
                Some(&known) => known,
                None => self.stand_in(body, original, facts.state(Cell::of(seen_as[&original])))?,
            };
            stand_ins.insert(original, stand_in);
            self.cut.set_operand(inst, number, stand_in);
        }
        Some(())
    }

    /// Whether an operand is an argument of a call on which nothing among the parts depends.
    fn is_ignored(&self, call: Inst, number: usize) -> bool {
        let module = self.facts.module;
        let callee = module.called_function(call);
        let formal = callee.and_then(|callee| module.function(callee).args.get(number).copied());
        let is_read = || {
            let inputs = self.facts.inputs(Node::Cell(Cell::of(call)));
            module[call].ty != Type::VOID && inputs.iter().any(|input| input.node.cell().is_some_and(|it| !it.contents))
        };
        number < module.call_args(call).len()
            && !self.facts.calls_intrinsic(call)
            && !formal.is_some_and(|it| self.has(it))
            && !is_read()
    }

    fn stand_in(&mut self, body: &mut Body, original: Value, state: State) -> Option<Value> {
        let (facts, ty) = (self.facts, self.facts.module.type_of(original));
        let is_struct = facts.module.types.is_struct(ty);
        let promised = match state {
            _ if ty == Type::TOKEN => return None,
            _ if is_struct => None,
            State::Unknown | State::Undef if facts.runs(original) => return Some(self.cut.const_undef(ty)),
            _ if let Some(constant) = facts.solution.constant(&mut self.cut, state, ty) => return Some(constant),
            State::NotConstant(constant) if facts.module.is_null(constant) => Some(promise_attribute(None)),
            _ => facts.solution.lattice.range(state).map(|range| promise_attribute(Some(range))),
        };
        if original.as_arg().is_some() && promised.is_none() && !self.stays_internal(body.function) {
            return Some(original);
        }
        let stem = facts.module.name_of(original).map_or(&b"input"[..], |name| &facts.module[name]);
        let inst = self.unknown(body, ty, stem);
        let cut = &mut self.cut;
        if let (Some(attr), Some(call)) = (promised, cut.insts[inst].op.call_mut()) {
            call.attrs = cut.attributes.list_with(call.attrs, AttrSlot::Return, attr, &cut.strings);
        }
        Some(inst.into())
    }

    fn unknown(&mut self, body: &mut Body, ty: Type, stem: &[u8]) -> Inst {
        let cut = &mut self.cut;
        let callee = *self.unknowns.entry(ty).or_insert_with(|| {
            let signature = cut.types.function(ty, &[], false);
            declare_function(cut, "unknown", signature)
        });
        let call = add_call(cut, callee, &[]);
        cut[call].name = Some(body.names.make_unique_name(cut, stem));
        body.stand_ins.push(call);
        call
    }
}

/// Funclets and `callbr` tie blocks together in ways that a slice does not keep.
fn can_stand_alone(op: Op) -> bool {
    let is_funclet = op.is_pad() && op != Op::LandingPad || matches!(op, Op::CatchRet | Op::CleanupRet);
    !is_funclet && !matches!(op, Op::CallBr(_))
}
