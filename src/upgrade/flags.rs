//! Module flags, and other things about a whole module whose spelling has changed.

use crate::ir::*;
use crate::num::Int;

// How the linker merges two values of a flag.
const ERROR: u64 = 1;
const OVERRIDE: u64 = 4;
const MAX: u64 = 7;
const MIN: u64 = 8;

const PTX_KERNEL: CallConv = CallConv(71);

/// A flag's behaviour, name and value.
fn parts(module: &Module, flag: Md) -> Option<(Option<Md>, &[u8], Option<Md>)> {
    let &[behaviour, name, value] = module.metadata.operands(flag) else { return None };
    Some((behaviour, text(module, name)?, value))
}

fn text(module: &Module, md: Option<Md>) -> Option<&[u8]> {
    Some(&module[module.metadata.as_string(md?)?])
}

fn int(module: &Module, md: Option<Md>) -> Option<&Int> {
    module.as_int(module.metadata.as_value(md?)?)
}

fn new_int(module: &mut Module, width: u32, value: u64) -> Option<Md> {
    let constant = module.const_int(Int::new(width, value));
    Some(module.metadata.value(constant))
}

fn new_text(module: &mut Module, text: &[u8]) -> Option<Md> {
    Some(module.metadata.string(module.strings.intern(text)))
}

/// The value of the flag called `name`.
fn value(module: &Module, name: &[u8]) -> Option<Option<Md>> {
    let flags = &module.find_named_metadata(b"llvm.module.flags")?.nodes;
    flags.iter().filter_map(|&flag| parts(module, flag)).find(|flag| flag.1 == name).map(|flag| flag.2)
}

pub(super) fn number(module: &Module, name: &[u8]) -> Option<u64> {
    int(module, value(module, name)?)?.to_u64()
}

/// Gives the flag called `name` a new value, of which the linker keeps the least.
pub(super) fn set_minimum(module: &mut Module, name: &[u8], value: u64) -> Option<()> {
    let list = position(module, b"llvm.module.flags")?;
    let is_named = |&flag: &Md| parts(module, flag).is_some_and(|flag| flag.1 == name);
    let index = module.named_metadata[list].nodes.iter().position(is_named)?;
    let operands = [new_int(module, 32, MIN), new_text(module, name), new_int(module, 32, value)];
    module.named_metadata[list].nodes[index] = module.metadata.node(Node::tuple(&operands));
    Some(())
}

fn position(module: &Module, name: &[u8]) -> Option<usize> {
    module.named_metadata.iter().position(|named| module[named.name] == *name)
}

pub(super) fn module_flags(module: &mut Module) {
    let Some(list) = position(module, b"llvm.module.flags") else { return };
    let mut added = Vec::new();
    if value(module, b"Objective-C Image Info Version").is_some()
        && value(module, b"Objective-C Class Properties").is_none()
    {
        added.push((OVERRIDE, "Objective-C Class Properties", 32, 0));
    }
    // Swift's versions were once packed into this flag.
    if let Some(packed @ 0x100..) = number(module, b"Objective-C Garbage Collection") {
        added.push((ERROR, "Swift ABI Version", 32, packed >> 8 & 0xff));
        added.push((ERROR, "Swift Major Version", 8, packed >> 24));
        added.push((ERROR, "Swift Minor Version", 8, packed >> 16));
    }
    let mut flags = std::mem::take(&mut module.named_metadata[list].nodes);
    for flag in &mut flags {
        *flag = upgraded_flag(module, *flag).unwrap_or(*flag);
    }
    for (behaviour, name, width, value) in added {
        let operands =
            [new_int(module, 32, behaviour), new_text(module, name.as_bytes()), new_int(module, width, value)];
        flags.push(module.metadata.node(Node::tuple(&operands)));
    }
    module.named_metadata[list].nodes = flags;
}

fn upgraded_flag(module: &mut Module, flag: Md) -> Option<Md> {
    let (behaviour, name, value) = parts(module, flag)?;
    let mut operands = module.metadata.operands(flag).to_vec();
    let protects_branches = name == b"branch-target-enforcement" || name.starts_with(b"sign-return-address");
    match (name, int(module, behaviour).and_then(Int::to_u64)) {
        (b"PIC Level", Some(ERROR | MAX)) => operands[0] = new_int(module, 32, MIN),
        (b"PIE Level", Some(ERROR)) => operands[0] = new_int(module, 32, MAX),
        (_, Some(ERROR)) if protects_branches => operands[0] = new_int(module, 32, MIN),
        (b"amdgpu_code_object_version", _) => operands[1] = new_text(module, b"amdhsa_code_object_version"),
        (b"Objective-C Image Info Section", _) => {
            let mut section = text(module, value).filter(|section| section.contains(&b' '))?.to_vec();
            section.retain(|&byte| byte != b' ');
            operands[2] = new_text(module, &section);
        }
        (b"Objective-C Garbage Collection", _) => {
            let packed = int(module, value).filter(|packed| packed.width() != 8)?.to_u64()?;
            (operands[0], operands[2]) = (new_int(module, 32, ERROR), new_int(module, 8, packed));
        }
        _ => return None,
    }
    Some(module.metadata.node(Node::tuple(&operands)))
}

/// A function that `!nvvm.annotations` calls a kernel gets the calling convention of one.
pub(super) fn kernel_annotations(module: &mut Module, warnings: &mut Vec<Diagnostic>) {
    let Some(list) = position(module, b"nvvm.annotations") else { return };
    let mut others = Vec::new();
    for node in std::mem::take(&mut module.named_metadata[list].nodes) {
        match kernel(module, node) {
            Some(function) => module.function_mut(function).conv = PTX_KERNEL,
            None => others.push(node),
        }
    }
    if !others.is_empty() {
        let message = "the result may differ from LLVM, which turns some `!nvvm.annotations` into attributes";
        warnings.push(Diagnostic::warning(module.named_metadata[list].span, message));
    }
    module.named_metadata[list].nodes = others;
}

fn kernel(module: &Module, annotation: Md) -> Option<Global> {
    let &[function, key, value] = module.metadata.operands(annotation) else { return None };
    let function = module.metadata.as_value(function?)?.as_global()?;
    let is_kernel = text(module, key)? == b"kernel" && !int(module, value)?.is_zero();
    (is_kernel && module[function].as_function().is_some()).then_some(function)
}

/// The section of Objective-C's categories loses the spaces around its commas.
pub(super) fn category_sections(module: &mut Module) {
    for &variable in &module.variables {
        let Some(section) = &mut module.globals[variable].symbol.section else { continue };
        if module.strings[*section].starts_with(b"__DATA, __objc_catlist") {
            let parts = module.strings[*section].split(|&byte| byte == b',').map(<[u8]>::trim_ascii);
            *section = module.strings.intern(&parts.collect::<Vec<_>>().join(&b','));
        }
    }
}
