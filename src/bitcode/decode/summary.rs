//! The records of a ThinLTO summary: of one module, or of many as the linker has combined them into an index.

use super::{Decoder, Meaning, words};
use crate::bitcode::schema::Operand::{self, Counted, Number, Repeat, Signed, Symbol};
use crate::bitcode::schema::summary::*;

/// In the order of LLVM's own enumeration, which is not that of a global's record.
#[rustfmt::skip]
const LINKAGES: [&str; 11] = [
    "external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal",
    "private", "extern_weak", "common",
];
/// From bit 4, after the linkage. The names are those of the summary's text.
const VALUE_FLAGS: [&str; 7] =
    ["notEligibleToImport", "live", "dsoLocal", "canAutoHide", "hidden", "protected", "declaration"];
#[rustfmt::skip]
const FUNCTION_FLAGS: [&str; 10] = [
    "readNone", "readOnly", "noRecurse", "returnDoesNotAlias", "noInline", "alwaysInline", "noUnwind", "mayThrow",
    "hasUnknownCall", "mustBeUnreachable",
];
const VARIABLE_FLAGS: [&str; 5] =
    ["readonly", "writeonly", "constant", "vcall_visibility: linkage unit", "vcall_visibility: translation unit"];
#[rustfmt::skip]
const INDEX_FLAGS: [&str; 11] = [
    "dead stripping", "skip in distributed backend", "synthetic entry counts", "split LTO unit", "partly split LTO units",
    "attribute propagation", "dso_local propagation", "whole-program visibility", "hot and cold new", "unified LTO",
    "internalized and promoted",
];
const HOTNESS: [&str; 5] = ["unknown", "cold", "none", "hot", "critical"];
const TEST_RESOLUTIONS: [&str; 6] = ["unsat", "byteArray", "inline", "single", "allOnes", "unknown"];
const CALL_RESOLUTIONS: [&str; 3] = ["indir", "singleImpl", "branchFunnel"];
const ALLOCATIONS: [&str; 3] = ["notcold", "cold", "hot"];

const HOTNESS_BITS: u32 = 3;
const FREQUENCY_BITS: u32 = 28;
const TYPE: Operand = Number("type GUID");
const OFFSET: Operand = Number("offset");

fn bit_names(names: &[&str], word: u64) -> Vec<String> {
    let name = |bit: usize| names.get(bit).map_or_else(|| format!("unknown bit {bit}"), |&name| name.to_owned());
    (0..64).filter(|bit| word >> bit & 1 != 0).map(name).collect()
}

fn code_name(names: &[&str], code: u64) -> String {
    let name = usize::try_from(code).ok().and_then(|code| names.get(code));
    name.map_or_else(|| format!("unknown ({code})"), |&name| name.to_owned())
}

impl Decoder<'_> {
    pub(super) fn summary(&mut self) -> Option<()> {
        let (code, version) = (self.item.code, self.outline.summary_version);
        match code {
            PERMODULE | PERMODULE_PROFILE | PERMODULE_RELBF | COMBINED | COMBINED_PROFILE => self.function_summary(),
            PERMODULE_GLOBALVAR_INIT_REFS | COMBINED_GLOBALVAR_INIT_REFS | PERMODULE_VTABLE_GLOBALVAR_INIT_REFS => {
                self.summary_head("variable")?;
                if version >= 5 {
                    self.bits("variable flags", &VARIABLE_FLAGS)?;
                }
                if code != PERMODULE_VTABLE_GLOBALVAR_INIT_REFS {
                    return self.until_end(|decoder| decoder.summarized("reference"));
                }
                (0..self.count("references")?).try_for_each(|_| self.summarized("reference"))?;
                self.until_end(|decoder| decoder.summarized("virtual function").and_then(|()| decoder.operand(OFFSET)))
            }
            ALIAS | COMBINED_ALIAS => self.summary_head("alias").and_then(|()| self.summarized("aliasee")),
            COMBINED_ORIGINAL_NAME => self.operand(Number("GUID")),
            VERSION => self.operand(Number("version")),
            FLAGS => self.bits("flags", &INDEX_FLAGS),
            BLOCK_COUNT => self.operand(Number("blocks")),
            VALUE_GUID => self.operand(Number("value")).and_then(|()| self.wide("GUID", version >= 11)),
            TYPE_TESTS => self.operand(Repeat(&[TYPE])),
            TYPE_TEST_ASSUME_VCALLS | TYPE_CHECKED_LOAD_VCALLS => self.operand(Repeat(&[TYPE, OFFSET])),
            TYPE_TEST_ASSUME_CONST_VCALL | TYPE_CHECKED_LOAD_CONST_VCALL => {
                self.all(&[TYPE, OFFSET, Repeat(&[Number("argument")])])
            }
            CFI_FUNCTION_DEFS | CFI_FUNCTION_DECLS if self.outline.version >= 2 => {
                self.operand(Repeat(&[Symbol("function")]))
            }
            TYPE_ID => self.type_resolution(),
            TYPE_ID_METADATA => {
                self.operand(Symbol("type"))?;
                self.until_end(|decoder| decoder.operand(OFFSET).and_then(|()| decoder.summarized("vtable")))
            }
            PARAM_ACCESS => self.until_end(Self::parameter_access),
            PERMODULE_CALLSITE_INFO => {
                self.summarized("callee").and_then(|()| self.operand(Repeat(&[Number("stack ID")])))
            }
            COMBINED_CALLSITE_INFO => {
                self.summarized("callee")?;
                let (stack, _) = (self.count("stack IDs")?, self.count("versions")?);
                (0..stack).try_for_each(|_| self.operand(Number("stack ID")))?;
                self.operand(Repeat(&[Number("version")]))
            }
            PERMODULE_ALLOC_INFO | COMBINED_ALLOC_INFO | COMBINED_ALLOC_INFO_NO_CONTEXT if version >= 12 => {
                self.allocation()
            }
            STACK_IDS => self.until_end(|decoder| decoder.wide("stack ID", version >= 12)),
            ALLOC_CONTEXT_IDS => self.until_end(|decoder| decoder.wide("context ID", true)),
            CONTEXT_RADIX_TREE_ARRAY => self.operand(Repeat(&[Number("entry")])),
            _ => None,
        }
    }

    fn until_end(&mut self, mut decode: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        loop {
            decode(self)?;
        }
    }

    fn count(&mut self, name: &'static str) -> Option<u64> {
        let count = *self.rest().first()?;
        self.one(name, Meaning::Number).map(|()| count)
    }

    fn bits(&mut self, name: &'static str, names: &[&str]) -> Option<()> {
        self.one(name, |word| words(if word == 0 { "none".to_owned() } else { bit_names(names, word).join(", ") }))
    }

    /// A number of 64 bits, which later versions split in two, the high half first.
    fn wide(&mut self, name: &'static str, is_split: bool) -> Option<()> {
        if is_split {
            self.run(name, 2, |run| Meaning::Number(run[0] << 32 | run[1]))
        } else {
            self.operand(Number(name))
        }
    }

    /// A global of the module, or else a number that a VALUE_GUID record has given to a GUID.
    fn summarized(&mut self, name: &'static str) -> Option<()> {
        match self.outline.summary_guids.get(self.rest().first()?) {
            Some(guid) => self.one(name, |id| words(format_args!("value {id} = GUID {guid}"))),
            None => self.operand(Operand::Absolute(name)),
        }
    }

    /// What is summarized, in which module of an index, and its linkage and flags.
    fn summary_head(&mut self, name: &'static str) -> Option<()> {
        self.summarized(name)?;
        if matches!(self.item.code, COMBINED | COMBINED_PROFILE | COMBINED_GLOBALVAR_INIT_REFS | COMBINED_ALIAS) {
            let outline = self.outline;
            let path = |id| outline.summary_paths.get(&id).map(|&item| outline.record(item).operands);
            self.one("module", |id| {
                path(id).map_or(Meaning::Number(id), |path| Meaning::Text(super::characters(&path[1..])))
            })?;
        }
        self.one("flags", |word| {
            words([vec![code_name(&LINKAGES, word & 15)], bit_names(&VALUE_FLAGS, word >> 4)].concat().join(", "))
        })
    }

    fn function_summary(&mut self) -> Option<()> {
        let (code, version) = (self.item.code, self.outline.summary_version);
        self.summary_head("function")?;
        self.operand(Number("instructions"))?;
        if version >= 4 {
            self.bits("function flags", &FUNCTION_FLAGS)?;
        }
        if version >= 6 && matches!(code, COMBINED | COMBINED_PROFILE) {
            self.operand(Number("entry count"))?;
        }
        let references = self.count("references")?;
        let read_only = if version >= 5 { self.count("read-only")? } else { 0 };
        let write_only = if version >= 7 { self.count("write-only")? } else { 0 };
        for left in (0..references).rev() {
            self.summarized(match left.checked_sub(write_only) {
                None => "write-only reference",
                Some(left) if left < read_only => "read-only reference",
                Some(_) => "reference",
            })?;
        }
        let with_tail = |text: String, bit: u64| words(if bit & 1 == 0 { text } else { text + ", tail call" });
        self.until_end(|decoder| {
            decoder.summarized("callee")?;
            match code {
                PERMODULE | COMBINED if version == 1 => decoder.operand(Number("call sites")),
                _ if version == 1 => decoder.all(&[Number("call sites"), Number("profile count")]),
                PERMODULE | COMBINED => Some(()),
                PERMODULE_RELBF => decoder.one("frequency", |word| {
                    with_tail((word & ((1 << FREQUENCY_BITS) - 1)).to_string(), word >> FREQUENCY_BITS)
                }),
                _ => decoder.one("hotness", |word| {
                    with_tail(code_name(&HOTNESS, word & ((1 << HOTNESS_BITS) - 1)).to_string(), word >> HOTNESS_BITS)
                }),
            }
        })
    }

    /// How the linker has resolved the tests of a type, and the virtual calls at each offset.
    fn type_resolution(&mut self) -> Option<()> {
        self.operand(Symbol("type"))?;
        self.one("resolution", |code| words(code_name(&TEST_RESOLUTIONS, code)))?;
        self.all(&["sizeM1BitWidth", "alignLog2", "sizeM1", "bitMask", "inlineBits"].map(Number))?;
        self.until_end(|decoder| {
            const BY_ARGUMENTS: &[Operand] = &[
                Counted("arguments", &[Number("argument")]),
                Number("kind"),
                Number("info"),
                Number("byte"),
                Number("bit"),
            ];
            decoder.operand(OFFSET)?;
            decoder.one("resolution", |code| words(code_name(&CALL_RESOLUTIONS, code)))?;
            decoder.all(&[Symbol("implementation"), Counted("resolutions by arguments", BY_ARGUMENTS)])
        })
    }

    fn parameter_access(&mut self) -> Option<()> {
        const RANGE: [Operand; 2] = [Signed("from"), Signed("up to")];
        self.operand(Number("parameter"))?;
        self.all(&RANGE)?;
        for _ in 0..self.count("calls")? {
            self.operand(Number("as parameter"))?;
            self.summarized("callee")?;
            self.all(&RANGE)?;
        }
        Some(())
    }

    /// What a memory profile knows of one allocation.
    fn allocation(&mut self) -> Option<()> {
        let (code, contexts) = (self.item.code, self.count("contexts")?);
        if code != PERMODULE_ALLOC_INFO {
            self.count("versions")?;
        }
        for _ in 0..contexts {
            self.bits("allocation", &ALLOCATIONS)?;
            if code != COMBINED_ALLOC_INFO_NO_CONTEXT {
                self.operand(Number("context"))?;
            }
        }
        match code {
            PERMODULE_ALLOC_INFO => self.operand(Repeat(&[Counted("sizes", &[Number("total size")])])),
            _ => self.until_end(|decoder| decoder.bits("version", &ALLOCATIONS)),
        }
    }
}
