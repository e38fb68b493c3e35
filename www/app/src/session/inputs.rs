//! Opening an input: an example, a file, a draft or a paste.
//!
//! Every edit is saved as a draft at once, and anything that takes its place starts a new draft, so it destroys
//! nothing. What names a part of the input (pins, the traced function, the dump, the step) goes with it.

use super::bitcode::FileOrder;
use super::{Reveal, Session};
use crate::host::history::{self, Entry, Move};
use crate::host::{self, HostError, drafts, drafts::Draft, editor, engine, page};
use crate::protocol::{Bookmark, MAX_INPUT_MEGABYTES, Options, Overview, Program, Release, View};
use leptos::{prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File};

/// A row of `examples/index.json`, with its text.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Example {
    pub name: String,
    pub title: String,
    pub summary: String,
    pub group: String,
    pub view: View,
    #[serde(default)]
    options: Options,
    text: String,
    program: Option<Program>,
}

impl Example {
    pub(super) fn settings(&self) -> Settings {
        let mut options = self.options.clone();
        options.view = self.view;
        Settings { options, ..Settings::default() }
    }
}

/// How an input is looked at. Drafts and the history hold this as JSON.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(super) struct Settings {
    pub options: Options,
    pub bookmark: Bookmark,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stored {
    options: Options,
    bookmark: Bookmark,
    /// Whether options that name no release leave it to the input. A draft without this field means LLVM 22.
    infers_release: bool,
}

impl From<Stored> for Settings {
    fn from(Stored { mut options, bookmark, infers_release }: Stored) -> Settings {
        if !infers_release {
            options.llvm = Some(Release::Llvm22);
        }
        Settings { options, bookmark }
    }
}

impl From<Settings> for Stored {
    fn from(Settings { options, bookmark }: Settings) -> Stored {
        Stored { options, bookmark, infers_release: true }
    }
}

#[derive(Default)]
pub(super) struct Inputs {
    /// How many times an input was opened or edited.
    changes: u32,
    warned_of_storage: bool,
    /// What the notes of a new text may choose, since nobody else has.
    left_to_notes: LeftToNotes,
}

#[derive(Clone, Copy, Default)]
pub(super) struct LeftToNotes {
    pub view: bool,
    pub step: bool,
}

impl LeftToNotes {
    const ALL: LeftToNotes = LeftToNotes { view: true, step: true };
}

impl Session {
    pub(super) fn changes(self) -> u32 {
        self.inputs.read_value().changes
    }

    pub fn open_example(self, example: &Example) {
        self.open_example_as(example, Move::Push, example.settings());
    }

    pub(super) fn open_example_as(self, example: &Example, way: Move, settings: Settings) {
        history::enter(&Entry { example: Some(example.name.clone()), ..Entry::default() }, way);
        self.open_foreign(
            &format!("{}.ll", example.name),
            &page::text_blob(&example.text),
            settings,
            example.program.clone(),
        );
    }

    pub(super) fn open_file(self, file: &File) {
        if self.fits(&file.name(), file) {
            self.open_own(&file.name(), file, self.options_for_new_input(), self.waiting_program());
            self.file_order.set_value(FileOrder::Awaited);
            self.leave_to_notes(LeftToNotes::ALL);
        }
    }

    pub(super) fn leave_to_notes(self, choices: LeftToNotes) {
        self.inputs.write_value().left_to_notes = choices;
    }

    /// Runs a new text again in the view of its notes, from the start, if it has any. Says whether it does.
    pub(super) fn turn_to_notes(self, overview: &Overview) -> bool {
        let LeftToNotes { view, step } = std::mem::take(&mut self.inputs.write_value().left_to_notes);
        let shown = self.options.read_untracked().view;
        let Some(lesson) = overview.lesson.filter(|&lesson| if lesson == shown { step } else { view }) else {
            return false;
        };
        self.options.update(|options| options.view = lesson);
        if step {
            self.bookmark.set_value(Bookmark::default());
        }
        self.rerun();
        true
    }

    /// Opens something of the user's, which becomes the draft, on its result.
    pub(super) fn open_own(self, name: &str, file: &Blob, options: Options, program: Option<Program>) {
        if self.open_foreign(name, file, Settings { options, bookmark: Bookmark::end() }, program) {
            self.save_draft(false, Move::Push);
        }
    }

    /// It is kept like a file, since a link may be longer than an address can be.
    pub async fn open_pasted_link(self, text: String) {
        let Some(link) = self.check(engine::read_link(&text).await) else { return };
        let settings = Settings { options: link.options, bookmark: link.bookmark };
        if self.open_foreign("shared.ll", &link.input, settings, link.program) {
            self.save_draft(false, Move::Push);
        }
    }

    pub async fn open_draft(self, draft: Draft) {
        self.open_draft_as(draft, Move::Push, |own| own).await;
    }

    /// Says whether that is the end of it: the draft is open, or something else was typed or opened meanwhile.
    pub(super) async fn open_draft_as(self, draft: Draft, way: Move, adjust: impl Fn(Settings) -> Settings) -> bool {
        let changes = self.changes();
        let Some(content) = self.check(drafts::content(&draft).await.map_err(HostError::from)) else { return false };
        let program = self.check(drafts::program(&draft).await.map_err(HostError::from)).and_then(|it| it.as_string());
        if changes == self.changes() {
            let settings = adjust(self.check(host::from_json(&draft.settings())).unwrap_or_default());
            drafts::resume(&draft);
            self.way_back.set(None);
            self.enter_draft(way);
            self.open(
                &draft.name(),
                content.unchecked_ref(),
                settings,
                program.and_then(|json| self.check(host::from_json(&json))),
            );
        }
        true
    }

    /// Opens something in the draft's place, unless it is too large for the editor to spend time on.
    pub(super) fn open_foreign(self, name: &str, file: &Blob, settings: Settings, program: Option<Program>) -> bool {
        if !self.fits(name, file) {
            return false;
        }
        self.leave_draft();
        self.open(name, file, settings, program);
        true
    }

    /// Says so if it does not.
    pub(super) fn fits(self, name: &str, file: &Blob) -> bool {
        let (limit, fits) = (MAX_INPUT_MEGABYTES, file.size() <= (MAX_INPUT_MEGABYTES << 20) as f64);
        if !fits {
            self.fail(format!("{name} is over the page’s limit of {limit} MB. The command line takes more."));
        }
        fits
    }

    /// Offers the way back to the draft that is open, or that a plain visit would have opened.
    pub(super) fn leave_draft(self) {
        if self.embedded {
            return;
        }
        let covered = if self.changes() == 0 { drafts::latest().map(|draft| draft.id()) } else { drafts::current() };
        if covered.is_some() {
            self.way_back.set(covered);
        }
        drafts::release();
    }

    pub(super) fn open(
        self,
        name: &str,
        file: &Blob,
        Settings { options, bookmark }: Settings,
        program: Option<Program>,
    ) {
        self.inputs.write_value().changes += 1;
        self.set_program(program);
        self.can_undo.set(false);
        self.file_order.set_value(FileOrder::Ignored);
        self.leave_to_notes(LeftToNotes::default());
        editor::open(file);
        let reveal = match &bookmark {
            Bookmark { selection: Some(_), .. } => Reveal::Selection,
            Bookmark { function: Some(_), .. } | Bookmark { end: true, .. } => Reveal::Function,
            _ => Reveal::Step,
        };
        self.reveal.set_value(Some(reveal));
        if let Some(hide) = bookmark.hide_debug {
            self.hide_debug.set(hide);
        }
        self.name.set(name.to_owned());
        self.options.set(options);
        self.bookmark.set_value(bookmark);
        self.forget_results();
        self.rerun();
    }

    /// The text is a new one, though it came as an edit.
    pub fn replaced(self) {
        // What is typed while the page starts must not take the entry of a link that is still loading.
        let way = if drafts::current().is_some() || self.changes() == 0 { Move::Push } else { Move::Replace };
        self.leave_draft();
        self.set_program(self.waiting_program());
        self.name.set("untitled.ll".to_owned());
        engine::set_second(None);
        self.options.set(self.options_for_new_input());
        self.bookmark.update_value(Bookmark::leave_input);
        self.leave_to_notes(LeftToNotes::ALL);
        self.run_and_save(way);
    }

    /// Puts what the compiler has made in the text's place. The page keeps its view, its panel and its selection.
    pub(super) fn replace_ir(self, ir: &Blob) {
        let way = if drafts::current().is_some() { Move::Replace } else { Move::Push };
        editor::open(ir);
        self.can_undo.set(false);
        self.options.set(self.options_for_new_input());
        self.bookmark.update_value(|it| {
            let (function, selection) = (it.function.take(), it.selection.take());
            it.leave_input();
            (it.function, it.selection) = (function, selection);
        });
        self.run_and_save(way);
        let has_selection = self.bookmark.read_value().selection.is_some();
        self.reveal.set_value(Some(if has_selection { Reveal::Selection } else { Reveal::Function }));
    }

    /// Counts a change that leaves the IR as it is. If it comes before any input, the engine gets the empty one.
    pub(super) fn count_change(self) {
        if self.changes() == 0 {
            self.rerun();
        }
        self.inputs.write_value().changes += 1;
    }

    pub fn edited(self) {
        self.protect_ir();
        self.can_undo.set(false);
        // Edited bitcode is text.
        if let Some(stem) = self.name.get_untracked().strip_suffix(".bc") {
            self.name.set(format!("{stem}.ll"));
        }
        self.way_back.set(None);
        self.run_and_save(Move::Replace);
    }

    fn run_and_save(self, way: Move) {
        self.inputs.write_value().changes += 1;
        self.run_edited();
        self.save_draft(true, way);
    }

    fn settings(self) -> String {
        let bookmark = Bookmark { hide_debug: Some(self.hide_debug.get_untracked()), ..self.bookmark.get_value() };
        host::to_json(&Settings { options: self.options.get_untracked(), bookmark })
    }

    /// A reload must find the draft, not the link or example that it began as.
    fn enter_draft(self, way: Move) {
        history::enter(&Entry { draft: drafts::current(), ..Entry::default() }, way);
    }

    pub(super) fn keep_copy(self) {
        drafts::keep_copy(editor::draft_body(), self.program_json());
        self.enter_draft(Move::Stay);
    }

    pub(super) fn save_draft(self, edited: bool, way: Move) {
        if self.embedded {
            return;
        }
        let name = self.name.get_untracked();
        let saved = drafts::save(&name, edited, &self.settings(), editor::draft_body(), self.program_json());
        self.enter_draft(way);
        self.save_settings();
        spawn_local(async move {
            let refused = !JsFuture::from(saved).await.is_ok_and(|saved| saved.is_truthy());
            if refused && edited && !std::mem::replace(&mut self.inputs.write_value().warned_of_storage, true) {
                self.fail("The browser’s storage is blocked or full, so this draft will not survive a reload.");
            }
        });
    }

    pub(super) fn save_settings(self) {
        let settings = self.settings();
        history::save_settings(&settings);
        if drafts::current().is_some() && !self.playing.get_untracked() {
            drafts::save_settings(&settings);
        }
    }
}
