//! Copies a function within its module, with the result of LLVM's `CloneFunction`.
//!
//! The body is copied in two passes, since an operand may be defined after its use. Metadata is copied only where it
//! belongs to the function: a distinct node is, unless it describes something that the copy shares, such as a type.
//! A uniqued node is copied if it leads to something that was.

use rustc_hash::{FxHashMap, FxHashSet};

use super::debug_info::{DiField, Fields};
use super::{
    Attachment, Block, Constant, DiKind, Feature, Function, FunctionOperand, Global, GlobalKind, Inst, Md, MdData,
    MdKind, Module, Node, NodeKind, Str, Symbol, Value,
};

/// The counters that LLVM keeps from one copy to the next.
#[derive(Default)]
pub struct Cloner {
    /// The last number that settled a clash between the names of globals.
    last_suffix: u32,
    /// The highest `atomGroup` of any location; found when it is first needed.
    last_atom_group: Option<u64>,
}

pub struct Cloned {
    pub function: Global,
    /// The copy of each argument, block and instruction.
    pub values: FxHashMap<Value, Value>,
}

impl Cloner {
    /// `wanted`, or that with a number if a global has the name.
    pub fn make_unique_name(&mut self, module: &mut Module, wanted: &[u8]) -> Str {
        let mut name = wanted.to_vec();
        while module.find_global(&name).is_some() {
            self.last_suffix += 1;
            name = [wanted, format!(".{}", self.last_suffix).as_bytes()].concat();
        }
        module.strings.intern(&name)
    }

    /// Appends a copy of `original`, with `suffix` after its name. Each part of it has the span of what it copies.
    pub fn clone_function(&mut self, module: &mut Module, original: Global, suffix: &str) -> Cloned {
        let stem = module.global_name(original).to_vec();
        // LLVM's copy has the original's name at first, and that clash uses up a number.
        self.make_unique_name(module, &stem);
        let name = self.make_unique_name(module, &[&stem, suffix.as_bytes()].concat());
        let function = declare_like(module, original, name);
        let values = copy_locals(module, original, function);
        let nodes = copy_metadata(module, original, &values);
        let map = Map { values: &values, nodes: &nodes };

        for Attachment { kind, node } in module[original].attachments.clone() {
            module[function].attach(Attachment { kind, node: map.metadata(node) });
        }
        if module.has(Feature::RetainedStaticsAndTypes) {
            drop_retained_statics(module, function);
        }
        let insts: Vec<Inst> = module.function_insts(original).collect();
        for &inst in &insts {
            map.fill(module, inst);
        }
        self.renumber_atoms(module, &insts, &map);
        Cloned { function, values }
    }

    /// Locations with one `atomGroup` are one step in a debugger. The copy's steps are its own, so it gets new groups.
    fn renumber_atoms(&mut self, module: &mut Module, originals: &[Inst], map: &Map<'_>) {
        let mut groups: FxHashMap<Atom, u64> = FxHashMap::default();
        for atom in originals.iter().filter_map(|&inst| Atom::of(module, module[inst].debug_loc?)) {
            let highest = || module.metadata.iter().filter_map(|md| Atom::of(module, md)).map(|atom| atom.group).max();
            let last = self.last_atom_group.get_or_insert_with(|| highest().unwrap_or(0));
            groups.entry(atom).or_insert_with(|| {
                *last = last.wrapping_add(1);
                *last
            });
        }
        // A copied location is looked up as it is now, so one that was inlined keeps its group.
        for &inst in originals {
            let copy = map.inst(inst);
            if let Some(location) = module[copy].debug_loc
                && let Some(&group) = Atom::of(module, location).and_then(|atom| groups.get(&atom))
            {
                module[copy].debug_loc = with_atom_group(module, location, group);
            }
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Atom {
    inlined_at: Option<Md>,
    group: u64,
}

impl Atom {
    fn of(module: &Module, location: Md) -> Option<Atom> {
        let (DiKind::Location, fields) = debug_fields(module, location)? else { return None };
        let group = fields.int(DiField::AtomGroup);
        (group != 0).then(|| Atom { inlined_at: fields.operand(DiField::InlinedAt), group })
    }
}

fn with_atom_group(module: &mut Module, location: Md, group: u64) -> Option<Md> {
    let node = module.metadata.as_node(location)?;
    let (kind, operands, mut ints) = (node.kind, node.operands.to_vec(), node.ints.to_vec());
    ints[DiKind::Location.schema(module.dialect).field(DiField::AtomGroup)?.slot] = group;
    Some(module.metadata.node(Node { kind, distinct: false, operands: &operands, ints: &ints }))
}

fn debug_fields(module: &Module, md: Md) -> Option<(DiKind, Fields<'_>)> {
    let Node { kind: NodeKind::Di(kind), operands, ints, .. } = module.metadata.as_node(md)? else { return None };
    Some((kind, Fields { schema: kind.schema(module.dialect), operands, ints }))
}

/// A function without a body that has all the properties of `original` but its comdat.
fn declare_like(module: &mut Module, original: Global, name: Str) -> Global {
    let old = module.function(original);
    let mut data = Function::default();
    data.conv = old.conv;
    data.attrs = old.attrs;
    data.gc = old.gc;
    data.body_span = old.body_span;
    let function = module.add_global(Some(name), module[original].ty);
    module.define_global(function, module[original].value_type, GlobalKind::Function(data));
    module[function].symbol = Symbol { comdat: None, ..module[original].symbol };
    module[function].span = module[original].span;
    for which in [FunctionOperand::Personality, FunctionOperand::Prefix, FunctionOperand::Prologue] {
        if let Some(operand) = module.function_operand(original, which) {
            module.set_function_operand(function, which, operand);
        }
    }
    function
}

/// Makes the arguments, the blocks, and the instructions as yet without operands.
fn copy_locals(module: &mut Module, original: Global, function: Global) -> FxHashMap<Value, Value> {
    let mut values: FxHashMap<Value, Value> = FxHashMap::default();
    for position in 0..module.function(original).args.len() {
        let (old, new) = (module.function(original).args[position], module.function(function).args[position]);
        module[new].name = module[old].name;
        module[new].span = module[old].span;
        values.insert(old.into(), new.into());
    }
    for old in module.function(original).blocks.clone() {
        let block = module.add_block(function);
        module[block].name = module[old].name;
        module[block].span = module[old].span;
        module.function_mut(function).blocks.push(block);
        values.insert(old.into(), block.into());
        let address = module.users(old).find(|&user| module.constant(user) == Some(&Constant::BlockAddress));
        if let Some(address) = address {
            let copy = module.intern_constant(module.type_of(address), Constant::BlockAddress, &[block.into()]);
            values.insert(address, copy);
        }
        for old in module.block_insts(old).collect::<Vec<_>>() {
            let inst = module.add_inst(module[old].op, module[old].ty, &[]);
            module[inst].flags = module[old].flags;
            module[inst].name = module[old].name;
            module[inst].span = module[old].span;
            module.append_inst(block, inst);
            values.insert(old.into(), inst.into());
        }
    }
    values
}

/// All metadata that a function refers to directly.
fn metadata_roots(module: &Module, function: Global) -> Vec<Md> {
    let mut roots: Vec<Md> = module[function].attachments.iter().map(|attachment| attachment.node).collect();
    for inst in module.function_insts(function) {
        roots.extend(module[inst].debug_loc);
        roots.extend(module.attachments(inst).iter().map(|attachment| attachment.node));
        roots.extend(module.operands(inst).iter().filter_map(|operand| operand.as_metadata()));
        for record in module.records(inst) {
            roots.extend(module[record].args());
            roots.push(module[record].debug_loc);
        }
    }
    roots
}

/// Gives the copy of each piece of metadata that needs one.
fn copy_metadata(module: &mut Module, original: Global, values: &FxHashMap<Value, Value>) -> FxHashMap<Md, Md> {
    let subprogram = subprogram_of(module, original);

    // Walk down to what changes by itself, and note the way back up.
    let mut parents: FxHashMap<Md, Vec<Md>> = FxHashMap::default();
    let mut changed = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = metadata_roots(module, original);
    while let Some(md) = pending.pop() {
        if !seen.insert(md) {
            continue;
        }
        match module.metadata.get(md) {
            MdData::Value(value) if values.contains_key(&value) => changed.push(md),
            MdData::Node(node) if !is_shared(module, md, subprogram) => {
                if node.distinct {
                    changed.push(md);
                }
                for &operand in node.operands.iter().flatten() {
                    parents.entry(operand).or_default().push(md);
                    pending.push(operand);
                }
            }
            MdData::String(_) | MdData::Value(_) | MdData::Node(_) => {}
        }
    }

    // Nodes may form cycles, so all get their handles before any gets its operands.
    let mut copies = FxHashMap::default();
    while let Some(md) = changed.pop() {
        copies.entry(md).or_insert_with(|| match module.metadata.as_value(md) {
            Some(value) => module.metadata.value(values[&value]),
            None => module.metadata.reserve(),
        });
        changed.extend(parents.remove(&md).unwrap_or_default());
    }
    for (&old, &new) in &copies {
        let Some(Node { kind, distinct, operands, ints }) = module.metadata.as_node(old) else { continue };
        let copy_of = |md| copies.get(&md).copied().unwrap_or(md);
        let operands: Vec<Option<Md>> = operands.iter().map(|operand| operand.map(copy_of)).collect();
        let ints = ints.to_vec();
        module.metadata.define(new, Node { kind, distinct, operands: &operands, ints: &ints });
    }
    copies
}

fn subprogram_of(module: &Module, function: Global) -> Option<Md> {
    module[function]
        .attachments
        .iter()
        .find(|attachment| attachment.kind == MdKind::DBG)
        .map(|attachment| attachment.node)
}

/// Whether a node describes something outside the function whose `DISubprogram` is `own`.
fn is_shared(module: &Module, md: Md, own: Option<Md>) -> bool {
    use DiKind::*;
    let Some((kind, fields)) = debug_fields(module, md) else { return false };
    let has_local_types = module.has(Feature::RetainedStaticsAndTypes);
    let is_own = |scope| {
        matches!(debug_fields(module, scope), Some((Subprogram | LexicalBlock | LexicalBlockFile, _)))
            && enclosing_subprogram(module, scope) == own
    };
    match kind {
        CompileUnit => true,
        GlobalVariable => has_local_types,
        BasicType | FixedPointType | StringType | SubrangeType | DerivedType | CompositeType | SubroutineType => {
            // A pointer has no scope, and is the function's own if what it points to is.
            let may_be_own = fields.operand(DiField::Scope).map_or(kind == DerivedType, is_own);
            !(has_local_types && own.is_some() && may_be_own)
        }
        Subprogram | LexicalBlock | LexicalBlockFile | LocalVariable => enclosing_subprogram(module, md) != own,
        _ => false,
    }
}

/// A static variable exists once, so it stays the original's.
fn drop_retained_statics(module: &mut Module, copy: Global) -> Option<()> {
    let subprogram = subprogram_of(module, copy)?;
    let (DiKind::Subprogram, fields) = debug_fields(module, subprogram)? else { return None };
    let slot = fields.schema.field(DiField::RetainedNodes)?.slot;
    let is_static = |md| module.metadata.node_kind(md) == Some(NodeKind::Di(DiKind::GlobalVariableExpression));
    let all = module.metadata.operands(fields.operand(DiField::RetainedNodes)?);
    let kept: Vec<Option<Md>> = all.iter().copied().filter(|node| !node.is_some_and(is_static)).collect();
    if kept.len() < all.len() {
        let list = module.metadata.node(Node::tuple(&kept));
        module.metadata.set_operand(subprogram, slot, Some(list));
    }
    Some(())
}

fn enclosing_subprogram(module: &Module, mut md: Md) -> Option<Md> {
    // Scopes that form a cycle end the search too.
    for _ in 0..module.metadata.iter().len() {
        match debug_fields(module, md)? {
            (DiKind::Subprogram, _) => return Some(md),
            (_, fields) => md = fields.operand(DiField::Scope)?,
        }
    }
    None
}

/// From what the original refers to, to what the copy does.
struct Map<'a> {
    values: &'a FxHashMap<Value, Value>,
    nodes: &'a FxHashMap<Md, Md>,
}

impl Map<'_> {
    fn metadata(&self, md: Md) -> Md {
        self.nodes.get(&md).copied().unwrap_or(md)
    }

    fn value(&self, value: Value) -> Value {
        match value.as_metadata() {
            Some(md) => self.metadata(md).into(),
            None => self.values.get(&value).copied().unwrap_or(value),
        }
    }

    fn inst(&self, inst: Inst) -> Inst {
        self.value(inst.into()).as_inst().expect("an instruction's copy is an instruction")
    }

    /// Gives the copy of an instruction its operands, attachments and debug records.
    fn fill(&self, module: &mut Module, old: Inst) {
        let inst = self.inst(old);
        if module[old].op.is_phi() {
            let copy_of = |&block: &Block| self.value(block.into()).as_block().unwrap_or(block);
            let blocks: Vec<Block> = module.phi_blocks(old).iter().map(copy_of).collect();
            module[inst].op = module.phi_op(&blocks);
        }
        let operands: Vec<Value> = module.operands(old).iter().map(|&operand| self.value(operand)).collect();
        module.set_operands(inst, &operands);
        module[inst].debug_loc = module[old].debug_loc.map(|location| self.metadata(location));
        for Attachment { kind, node } in module.attachments(old).to_vec() {
            module.set_attachment(inst, kind, Some(self.metadata(node)));
        }
        for record in module.records(old).collect::<Vec<_>>() {
            let data = module[record].clone();
            let args: Vec<Md> = data.args().iter().map(|&md| self.metadata(md)).collect();
            let record = module.add_record(data.kind, &args, self.metadata(data.debug_loc), data.span);
            module.append_record(inst, record);
        }
    }
}
