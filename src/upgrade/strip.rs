//! Drops debug info that has no valid version or is broken, as LLVM does.

use rustc_hash::FxHashMap;

use super::flags;
use crate::ir::*;

const VERSION: u64 = 3;
const HEAP_ALLOC_SITE: &[u8] = b"heapallocsite";
const ASSIGN_ID: MdKind = MdKind::fixed("DIAssignID");
const LOOP: MdKind = MdKind::fixed("llvm.loop");

pub(super) fn has_valid_version(module: &Module) -> bool {
    flags::number(module, b"Debug Info Version") == Some(VERSION)
}

/// `broken_call` is the place of an `llvm.dbg.*` call that could not become a record.
pub(super) fn unusable_debug_info(module: &mut Module, broken_call: Option<Span>, warnings: &mut Vec<Diagnostic>) {
    if !has_valid_version(module) {
        let Some(span) = strip(module).or(broken_call) else { return };
        let warning = Diagnostic::warning(span, "the debug info is dropped, as in LLVM: it has no valid version");
        warnings.push(
            warning.with_help("to keep it, list `!{i32 2, !\"Debug Info Version\", i32 3}` in `!llvm.module.flags`"),
        );
    } else if let Some((span, fault)) = broken_call
        .map(|span| (span, "this call has no `!dbg` or wrong arguments".to_owned()))
        .or_else(|| verify::debug_info(module))
    {
        strip(module);
        warnings.push(Diagnostic::warning(span, format!("the debug info is dropped, as in LLVM: {fault}")));
    }
}

/// Returns the place of the first thing that was dropped.
fn strip(module: &mut Module) -> Option<Span> {
    let mut first = None;
    module.named_metadata.retain(|named| {
        let name = &module.strings[named.name];
        let is_debug = name.starts_with(b"llvm.dbg.") || name == b"llvm.gcov";
        first = first.or(is_debug.then_some(named.span));
        !is_debug
    });
    for global in module.globals.values_mut().filter(|global| !matches!(global.kind, GlobalKind::IFunc)) {
        let dropped = global.attachments.extract_if(.., |attachment| attachment.kind == MdKind::DBG).count();
        first = first.or((dropped > 0).then_some(global.span));
    }
    let (mut loops, mut has_attachments) = (FxHashMap::default(), false);
    let heap_site = module.strings.get(HEAP_ALLOC_SITE);
    let is_location = |md| module.metadata.node_kind(md) == Some(NodeKind::Di(DiKind::Location));
    let is_debug_kind = |kind| kind == ASSIGN_ID || Some(module.md_kinds.name(kind)) == heap_site;
    // Most modules that come here have no debug info at all.
    let changes_attachments =
        module.metadata.iter().any(is_location) || module.all_attachments().iter().any(|it| is_debug_kind(it.kind));
    for inst in module.insts.keys() {
        if module[inst].debug_loc.is_some() || module.records(inst).next().is_some() {
            first = first.or(Some(module[inst].span));
            module[inst].debug_loc = None;
            module.clear_records(inst);
        }
        let count = if changes_attachments { module.attachments(inst).len() } else { 0 };
        for index in (0..count).rev() {
            let Attachment { kind, node } = module.attachments(inst)[index];
            let stripped = match kind {
                LOOP => {
                    let key = (module.function_of(inst), node);
                    *loops.entry(key).or_insert_with(|| without_locations(module, node, &mut FxHashMap::default(), 0))
                }
                _ if kind == ASSIGN_ID || Some(module.md_kinds.name(kind)) == heap_site => None,
                _ => Some(node),
            };
            if stripped != Some(node) {
                module.set_attachment(inst, kind, stripped);
            }
        }
        has_attachments = has_attachments || (module[inst].block.is_some() && !module.attachments(inst).is_empty());
    }
    if has_attachments {
        // LLVM asks for this kind by its name, which gives it a number that shows in bitcode.
        module.md_kinds.intern(module.strings.intern(HEAP_ALLOC_SITE));
    }
    first
}

/// A loop's properties without the locations among them, or `None` if nothing else is left.
fn without_locations(module: &mut Module, md: Md, done: &mut FxHashMap<Md, Option<Md>>, depth: u32) -> Option<Md> {
    let (distinct, old) = match module.metadata.as_node(md) {
        _ if done.contains_key(&md) => return done[&md],
        Some(Node { kind: NodeKind::Di(DiKind::Location), .. }) => return None,
        Some(node) if node.kind == NodeKind::Tuple && depth < limits::NESTING => {
            (node.distinct, node.operands.to_vec())
        }
        _ => return Some(md),
    };
    done.insert(md, Some(md));
    let keep = |operand: &Option<Md>| match *operand {
        Some(operand) => without_locations(module, operand, done, depth + 1).map(Some),
        None => Some(None),
    };
    let operands: Vec<Option<Md>> = old.iter().filter_map(keep).collect();
    let result = if operands == old {
        Some(md)
    } else if operands.iter().all(|&operand| operand == Some(md)) {
        None
    } else {
        let new = module.metadata.node(Node { distinct, ..Node::tuple(&operands) });
        if distinct && operands[0] == Some(md) {
            module.metadata.set_operand(new, 0, Some(new));
        }
        Some(new)
    };
    done.insert(md, result);
    result
}
