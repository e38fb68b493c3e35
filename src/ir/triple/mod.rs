//! Target triples, taken apart as LLVM does: by position alone.
//!
//! Only a driver puts a triple in order. In a module, `x86_64-linux-gnu` has the vendor `linux` and no known system.

mod layouts;

use super::{Align, DataLayout, Diagnostic, Inst, Module, Op, Span};

/// A part that is missing is empty.
#[derive(Clone, Copy)]
pub struct Triple<'a> {
    pub arch: &'a str,
    pub vendor: &'a str,
    /// It may end in a version.
    pub os: &'a str,
    /// It may go on with a version, and end in an object format.
    pub environment: &'a str,
}

impl<'a> Triple<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let mut parts = text.splitn(4, |&byte| byte == b'-').map(|part| str::from_utf8(part).unwrap_or("?"));
        let [arch, vendor, os, environment] = [(); 4].map(|()| parts.next().unwrap_or_default());
        Triple { arch, vendor, os, environment }
    }

    pub fn is_x86_64(self) -> bool {
        matches!(self.arch, "x86_64" | "x86_64h" | "amd64")
    }

    /// Little-endian ARM or AArch64 with 64-bit pointers, and not Thumb, which is all that an ARMv6-M has.
    pub fn is_arm_or_aarch64(self) -> bool {
        let is_arm = self.arch.starts_with("armv") && !self.arch.ends_with("eb") && self.arch != "armv6m";
        is_arm || matches!(self.arch, "arm" | "xscale" | "aarch64" | "arm64" | "arm64e" | "arm64ec")
    }

    /// Windows with Microsoft's C library, not MinGW's or Cygwin's.
    pub fn has_microsoft_library(self) -> bool {
        let is_mingw = self.environment.starts_with("gnu") && !self.environment.starts_with("gnueabi");
        (self.os.starts_with("windows") || self.os.starts_with("win32"))
            && !is_mingw
            && !self.environment.starts_with("cygnus")
    }

    pub fn is_gnu_linux(self) -> bool {
        self.os.starts_with("linux")
            && self.environment.starts_with("gnu")
            && !self.environment.starts_with("gnu_ilp32")
    }

    pub fn is_playstation(self) -> bool {
        self.is_x86_64()
            && matches!(self.vendor, "scei" | "sie")
            && (self.os.starts_with("ps4") || self.os.starts_with("ps5"))
    }
}

/// What a text without a data layout has taken from the default one.
#[derive(Clone, Default)]
pub struct LayoutDefaults {
    /// The accesses and `alloca`s that state no alignment.
    pub alignments: Vec<Inst>,
    /// It has an `addrspace("A")` or the like.
    pub names_an_address_space: bool,
}

impl Module {
    /// Whether `opt` would look for a layout by the triple.
    #[inline]
    pub fn lacks_layout(&self) -> bool {
        self.layout_text.is_empty() && !self.triple.is_empty()
    }

    /// Gives a module without a data layout that of its triple, as `opt` does and `llvm-as` does not. `opt` does so
    /// before it parses, so the alignments that were left to the layout are set again. Warns if the result may not be `opt`'s.
    pub fn infer_layout(&mut self) -> Option<Diagnostic> {
        let triple = Triple::new(&self.triple);
        if !self.lacks_layout() || matches!(triple.arch, "" | "unknown") {
            return None;
        }
        let warning = |reason: &str| {
            let message = format!("the result may differ from LLVM: the module has no data layout, and {reason}");
            Some(Diagnostic::warning(Span::NONE, message).with_help("add a `target datalayout` line"))
        };
        let Some(text) = layouts::find(triple, self.dialect) else {
            return warning("irscope does not know the one that `opt` infers from its triple");
        };
        self.layout = DataLayout::parse(text.as_bytes(), self.dialect).expect("LLVM's own layouts are valid");
        self.layout_text = text.into();
        let LayoutDefaults { alignments, names_an_address_space } = std::mem::take(&mut self.layout_defaults);
        for inst in alignments {
            self.realign(inst);
        }
        if self.layout.program_addr_space != 0 || names_an_address_space {
            return warning("`opt` takes address spaces from the one that it infers, which irscope does not");
        }
        None
    }

    fn realign(&mut self, inst: Inst) -> Option<()> {
        let mut op = self[inst].op;
        let operand = |number: usize| self.operands(inst).get(number).map(|&operand| self.type_of(operand));
        let (first, second) = (operand(0), operand(1));
        match &mut op {
            Op::Alloca { ty, align } => *align = self.preferred_align(*ty),
            Op::Load(access) => access.align = self.abi_align(self[inst].ty),
            Op::Store(access) => access.align = self.abi_align(first?),
            Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } => {
                access.align = Some(Align::from_bytes(self.type_layout(second?)?.store_size())?);
            }
            _ => unreachable!("nothing else has an alignment to leave out"),
        }
        self[inst].op = op;
        Some(())
    }
}
