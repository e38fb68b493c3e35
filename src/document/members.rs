//! The modules of an input that can hold several: an archive, an object file, or bitcode that was joined.

use std::ops::Range;

use crate::bitcode::{self, Contents};
use crate::ir::{Diagnostic, Span};
use crate::object;

/// How many members a note lists.
const MOST_LISTED: usize = 12;

/// One module of bitcode in the input.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    /// Like `util.o, section .llvmbc`. Empty where the input is that module and nothing else.
    pub name: String,
    /// The bitcode file that holds it. Bit offsets count from its start.
    pub file: Range<usize>,
    /// Its place among that file's modules.
    pub index: usize,
}

pub(crate) struct Members {
    pub list: Vec<Member>,
    /// Like `an archive`, unless the input is bitcode itself.
    container: Option<&'static str>,
    /// The container could be read to its end.
    is_sound: bool,
    /// What is wrong with the container. Without a member, there is at least one.
    pub errors: Vec<String>,
}

impl Members {
    /// `None` for an input that is neither bitcode nor a container.
    pub fn of(input: &[u8]) -> Option<Members> {
        let mut members =
            Members { list: Vec::new(), container: object::kind(input), is_sound: true, errors: Vec::new() };
        let Some(container) = members.container else {
            return bitcode::is_bitcode(input).then(|| {
                members.add_modules(input, "", 0..input.len());
                members
            });
        };
        let found = object::find(input, bitcode::is_bitcode);
        for object::Member { name, range, is_section } in found.members {
            let files = if is_section { bitcode::split_files(&input[range.clone()]) } else { Vec::new() };
            for (number, file) in (1..).zip(&files) {
                let name = if files.len() > 1 { format!("{name}, file {number}") } else { name.clone() };
                members.add_modules(input, &name, range.start + file.start..range.start + file.end);
            }
            if !is_section {
                members.add_modules(input, &name, range);
            }
        }
        members.is_sound = found.errors.is_empty();
        members.errors =
            found.errors.iter().map(|why| format!("this is {container} that cannot be read: {why}")).collect();
        if members.list.is_empty() && members.errors.is_empty() {
            let rest = if found.has_marker { ", only the marker of `-fembed-bitcode=marker`" } else { "" };
            members.errors.push(format!("this is {container}, and it holds no bitcode{rest}"));
        }
        Some(members)
    }

    /// A file in which no module can be found counts as one, so that reading it says why.
    fn add_modules(&mut self, input: &[u8], name: &str, file: Range<usize>) {
        let count = Contents::of(&input[file.clone()]).map_or(1, |contents| contents.module_count().max(1));
        for index in 0..count {
            let name = match (count, name) {
                (1, _) => name.to_owned(),
                (_, "") => format!("module {}", index + 1),
                _ => format!("{name}, module {}", index + 1),
            };
            self.list.push(Member { name, file: file.clone(), index });
        }
    }

    /// The member with this number from 1, or else the first.
    pub fn choose(&self, number: Option<u32>) -> Result<&Member, Diagnostic> {
        if self.list.is_empty() {
            let help = "compile with `-flto`, `-fembed-bitcode` or `-emit-llvm`; for rustc, with `--emit=llvm-bc`";
            let error = Diagnostic::error(Span::NONE, &self.errors[0]);
            return Err(if self.is_sound { error.with_help(help) } else { error });
        }
        let chosen = (number.unwrap_or(1) as usize).checked_sub(1).and_then(|index| self.list.get(index));
        chosen.ok_or_else(|| {
            let message = format!("there is no member {}: the input holds {}", number.unwrap_or(0), self.list.len());
            Diagnostic::error(Span::NONE, message)
        })
    }

    /// Says which member was read, unless the input is that module and nothing else.
    pub fn notes(&self, chosen: &Member, number: Option<u32>) -> Vec<Diagnostic> {
        let mut notes: Vec<_> =
            self.errors.iter().take(MOST_LISTED).map(|why| Diagnostic::warning(Span::NONE, why)).collect();
        let (Member { name, file, .. }, count) = (chosen, self.list.len());
        let place = self.container.map_or(String::new(), |_| format!(", at byte {}", file.start));
        if count > 1 {
            let which = number.map_or("the first".to_owned(), |number| format!("number {number}"));
            let message = format!("the input holds {count} modules; this is {which}: {name}{place}");
            let note = Diagnostic::note(Span::NONE, message);
            notes.push(if number.is_none() { note.with_help(self.choices()) } else { note });
        } else if let Some(container) = self.container {
            notes.push(Diagnostic::note(Span::NONE, format!("the input is {container}; this is its {name}{place}")));
        }
        notes
    }

    fn choices(&self) -> String {
        let listed = (1..).zip(&self.list).take(MOST_LISTED).map(|(number, it)| format!("{number} ({})", it.name));
        let more = if self.list.len() > MOST_LISTED { "; `irscope check` lists them all" } else { "" };
        format!("`--member N` chooses one: {}{more}", listed.collect::<Vec<_>>().join(", "))
    }
}

impl super::Document {
    /// Whether the input is this module, and not a log or a container that has it among other things.
    #[doc(hidden)]
    pub fn is_all_of_input(&self) -> bool {
        self.dumps.is_empty() && self.members.is_empty() && object::kind(self.input()).is_none()
    }
}
