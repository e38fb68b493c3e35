//! The source tab: the file of C, C++, Rust or the like that goes with the IR.
//!
//! It is part of the input. It is saved in the IR's draft, and whatever takes its place starts a new one.

use super::Session;
use super::compiler::Compiler;
use crate::host::history::Move;
use crate::host::program::Message;
use crate::host::{self, drafts, editor, page};
use crate::protocol::{MAX_PROGRAM_MEGABYTES, Program, ProgramMatch};
use leptos::{prelude::*, task::spawn_local};
use web_sys::File;

/// The endings of C's files, of C++'s, and of those that only a compiler elsewhere turns into IR.
const C: &[&str] = &["c", "h"];
const CPP: &[&str] = &["cpp", "cc", "cxx", "c++", "C", "hpp", "hh", "hxx"];
const OTHERS: &[&str] = &["rs", "zig", "swift", "m", "mm", "cu", "cl", "hlsl", "d", "jl", "f90"];

/// Above this width, the pane has room for both editors.
const ROOMY: f64 = 1000.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Other,
}

impl Language {
    /// `None` for a file that is no source code.
    pub fn of(name: &str) -> Option<Language> {
        let (_, ending) = name.rsplit_once('.')?;
        let all = [(C, Language::C), (CPP, Language::Cpp), (OTHERS, Language::Other)];
        all.into_iter().find(|(endings, _)| endings.contains(&ending)).map(|(_, language)| language)
    }
}

/// What the left pane shows.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Pane {
    Program,
    #[default]
    Ir,
    Both,
}

#[derive(Clone, Copy, Default)]
pub struct SourceTab {
    pub program: RwSignal<Option<Program>>,
    pub pane: RwSignal<Pane>,
    /// Which of the module's files the program is.
    pub matched: RwSignal<ProgramMatch>,
    pub compiler: RwSignal<Compiler>,
    /// Those of the last compile.
    pub messages: RwSignal<Vec<Message>>,
    pub(super) memory: StoredValue<Memory>,
}

#[derive(Default)]
pub(super) struct Memory {
    /// How many programs there have been. A compile belongs to one.
    pub turn: u32,
    /// The program as the IR was made from it, so that undoing an edit links its lines again.
    pub made: Option<Program>,
    /// It is a file that was opened after the IR, or before its own.
    is_dropped: bool,
    pub has_agreed_to_download: bool,
    pub is_compiler_loaded: bool,
}

pub fn is_editable() -> bool {
    page::parameter("editable").is_none_or(|value| value != "false")
}

impl Session {
    /// Makes a program the one that goes with the IR that is open.
    pub(super) fn set_program(self, program: Option<Program>) {
        let SourceTab { pane, memory, .. } = self.tab;
        let is_roomy = !self.embedded && window().inner_width().ok().and_then(|it| it.as_f64()) > Some(ROOMY);
        match program {
            None => pane.set(Pane::Ir),
            Some(_) if is_roomy => pane.set(Pane::Both),
            Some(_) => pane.set(Pane::Program),
        }
        memory.update_value(|memory| {
            memory.turn += 1;
            memory.made = program.clone().filter(|program| !program.changed);
            memory.is_dropped = false;
        });
        self.forget_offer();
        self.tab.matched.set(ProgramMatch::default());
        self.tab.messages.set(Vec::new());
        self.tab.program.set(program);
    }

    /// A source file that was opened before its IR, and so goes with the next module.
    pub(super) fn waiting_program(self) -> Option<Program> {
        let is_waiting = self.tab.memory.read_value().is_dropped && self.tab.matched.read_untracked().paths.is_empty();
        let program = self.tab.program.get_untracked().filter(|program| is_waiting && !program.changed)?;
        Some(Program { replaceable: false, ..program })
    }

    /// Opens a module, a source file, or one of each.
    pub fn open_files(self, files: Vec<File>) {
        let (programs, modules): (Vec<File>, Vec<File>) =
            files.into_iter().partition(|file| Language::of(&file.name()).is_some());
        if let Some(file) = modules.first() {
            self.open_file(file);
        }
        if let Some(left_out) = modules.get(1).or(programs.get(1)) {
            self.fail(format!("{} was left out: the page holds one module and one source file.", left_out.name()));
        }
        if let Some(file) = programs.into_iter().next() {
            spawn_local(self.open_program(file));
        }
    }

    async fn open_program(self, file: File) {
        let name = file.name();
        if file.size() > (MAX_PROGRAM_MEGABYTES << 20) as f64 {
            return self.fail(format!("{name} is over the source tab’s limit of {MAX_PROGRAM_MEGABYTES} MB."));
        }
        let Some(text) = self.check(page::read_text(&file).await) else { return };
        if text.contains('\0') {
            return self.fail(format!("{name} is not text, or is UTF-16 without a byte-order mark."));
        }
        self.replace_program(Some(Program { name, text, ..self.program_or_new() }));
        self.tab.memory.write_value().is_dropped = true;
    }

    /// The program, or else an empty one. An example or a link can be had again, so a compile may take its place.
    fn program_or_new(self) -> Program {
        let new = || Program { replaceable: drafts::current().is_none(), ..Program::default() };
        Program { changed: false, ..self.tab.program.get_untracked().unwrap_or_else(new) }
    }

    pub fn close_program(self) {
        self.replace_program(None);
    }

    fn replace_program(self, program: Option<Program>) {
        let is_first = self.tab.program.read_untracked().is_none();
        if !is_first {
            self.leave_draft();
        }
        self.set_program(program);
        self.save_program(if is_first && drafts::current().is_some() { Move::Replace } else { Move::Push });
    }

    /// Takes source code that was pasted as IR.
    pub(super) async fn move_to_source_tab(self, name: String) {
        let changes = self.changes();
        let text = self.check(page::read_text(&editor::input().await).await);
        if let Some(text) = text.filter(|_| changes == self.changes()) {
            self.set_program(Some(Program { name, text, changed: true, replaceable: true, ..Program::default() }));
            self.tab.pane.set(Pane::Program);
            self.replace_ir(&page::text_blob(""));
            self.compile();
        }
    }

    pub fn edit_program(self, edit: impl FnOnce(&mut Program)) {
        let mut program = self.program_or_new();
        edit(&mut program);
        let made = self.tab.memory.with_value(|memory| memory.made.clone());
        program.changed = made.is_none_or(|made| Program { replaceable: program.replaceable, ..made } != program);
        self.tab.program.set(Some(program));
        self.way_back.set(None);
        self.save_program(Move::Replace);
        self.compile_after_pause();
    }

    fn save_program(self, way: Move) {
        self.count_change();
        if !self.embedded && !drafts::save_program(self.program_json()) {
            self.save_draft(true, way);
        }
    }

    /// The IR is the user's own from now on.
    pub(super) fn protect_ir(self) {
        if self.tab.program.with_untracked(|program| program.as_ref().is_some_and(|program| program.replaceable)) {
            self.tab.program.update(|program| program.iter_mut().for_each(|program| program.replaceable = false));
        }
    }

    pub(super) fn program_json(self) -> Option<String> {
        self.tab.program.with_untracked(|program| program.as_ref().map(host::to_json))
    }

    /// Brings a line of IR into sight, and marks it.
    pub fn point_at(self, line: u32) {
        if self.tab.pane.get_untracked() == Pane::Program {
            self.tab.pane.set(Pane::Both);
        }
        editor::point_at(line);
    }
}
