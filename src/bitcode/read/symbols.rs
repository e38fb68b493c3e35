//! Names. LLVM refuses none for being taken: it adds a number to the later one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Reader, Result};
use crate::bitcode::schema::symbols;
use crate::ir::{Comdat, ComdatData, ComdatKind, Global, Span, Str, Type, Value, ValueKind};

/// The names of one symbol table, with the last number that it has added to one.
#[derive(Default)]
pub struct Scope {
    taken: FxHashSet<Str>,
    last_suffix: u32,
}

#[derive(Default)]
pub struct Names {
    pub locals: Scope,
    last_global_suffix: u32,
    structs: Scope,
    comdats: FxHashMap<Str, Comdat>,
    /// Before LLVM 3.6, a weak definition was in a comdat of its own name without saying so.
    pub implicit_comdats: FxHashSet<Global>,
}

impl Reader<'_> {
    fn suffixed(&mut self, name: Str, separator: &str, number: u32) -> Str {
        let text = [&self.module[name], format!("{separator}{number}").as_bytes()].concat();
        self.module.strings.intern(&text)
    }

    fn note_renaming(&mut self, name: Str, unique: Str) {
        if name != unique {
            let [name, unique] = [name, unique].map(|name| self.module[name].escape_ascii().to_string());
            self.tolerate(format_args!("the name `{name}` is taken, so LLVM makes it `{unique}`"));
        }
    }

    pub(super) fn unique_local_name(&mut self, name: Str) -> Str {
        let mut unique = name;
        while !self.names.locals.taken.insert(unique) {
            self.names.locals.last_suffix += 1;
            unique = self.suffixed(name, "", self.names.locals.last_suffix);
        }
        unique
    }

    pub(super) fn unique_struct_name(&mut self, name: Str) -> Str {
        let mut unique = name;
        while !self.names.structs.taken.insert(unique) {
            unique = self.suffixed(name, ".", self.names.structs.last_suffix);
            self.names.structs.last_suffix += 1;
        }
        self.note_renaming(name, unique);
        unique
    }

    pub(super) fn name_global(&mut self, global: Global, name: Option<Str>) {
        let Some(name) = name else { return self.module.rename_global(global, None) };
        // A PTX identifier cannot have a dot.
        let separator = if self.module.triple.starts_with(b"nvptx") { "" } else { "." };
        let mut unique = name;
        while self.module.global_with_name(unique).is_some_and(|owner| owner != global) {
            self.names.last_global_suffix += 1;
            unique = self.suffixed(name, separator, self.names.last_global_suffix);
        }
        self.note_renaming(name, unique);
        self.module.rename_global(global, Some(unique));
        self.note_callee(global);
    }

    pub(super) fn comdat_named(&mut self, name: Str) -> Comdat {
        let new = ComdatData { name, kind: ComdatKind::Any, span: Span::NONE };
        *self.names.comdats.entry(name).or_insert_with(|| self.module.comdats.push(new))
    }

    pub(super) fn symbol(&mut self) -> Result<()> {
        let value = match self.record.code {
            symbols::BBENTRY => Some(self.block()?.into()),
            symbols::ENTRY => self.known()?,
            symbols::FNENTRY => self.known().and_then(|value| self.next("an offset").and(Ok(value)))?,
            symbols::COMBINED_ENTRY => return Ok(()),
            _ => return self.skip_record(),
        };
        let text = self.text()?;
        if text.contains(&0) {
            self.require(self.record.code == symbols::BBENTRY, "a name without a zero byte")?;
        }
        let name = (!text.is_empty()).then(|| self.module.strings.intern(&text));
        match value.map(Value::kind) {
            Some(ValueKind::Global(global)) => {
                self.name_global(global, name);
                if let Some(name) = name.filter(|_| self.names.implicit_comdats.contains(&global))
                    && has_comdats(&self.module.triple)
                {
                    self.module[global].symbol.comdat = Some(self.comdat_named(name));
                }
            }
            Some(ValueKind::Inst(inst)) if self.module[inst].ty != Type::VOID => {
                self.module[inst].name = self.rename_local(self.module[inst].name, name);
            }
            Some(ValueKind::Arg(arg)) => self.module[arg].name = self.rename_local(self.module[arg].name, name),
            Some(ValueKind::Block(block)) => self.module[block].name = self.rename_local(self.module[block].name, name),
            _ => self.tolerate("a constant has no name, so LLVM skips this"),
        }
        Ok(())
    }

    #[inline]
    fn rename_local(&mut self, old: Option<Str>, name: Option<Str>) -> Option<Str> {
        if let Some(old) = old {
            self.names.locals.taken.remove(&old);
        }
        let unique = self.unique_local_name(name?);
        self.note_renaming(name?, unique);
        Some(unique)
    }
}

/// Mach-O, XCOFF and DXContainer have none.
fn has_comdats(triple: &[u8]) -> bool {
    let triple = String::from_utf8_lossy(triple);
    !["darwin", "macos", "ios", "tvos", "watchos", "macho", "-aix", "dxil"].iter().any(|part| triple.contains(part))
}
