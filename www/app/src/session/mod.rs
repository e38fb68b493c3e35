//! The page's state, and what the user can do to it.
//!
//! The user changes the input, the [`Options`] or the [`Cursor`]. The first two start a run ([`run`]); the cursor
//! only asks for a new [`Frame`]. Everything on screen follows the frame, so it shows one step at a time.

mod actions;
mod address;
mod bitcode;
mod compiler;
mod dialog;
mod follow;
mod inputs;
mod program;
mod run;
mod schedule;

pub use compiler::Compiler;
pub use dialog::Dialog;
pub use inputs::Example;
pub use program::{Language, Pane, is_editable};

use crate::host::{HostError, editor, engine, page};
use crate::protocol::{
    Bookmark, Cursor, Frame, Front, FunctionEntry, Options, Overview, PanelId, Request, Response, Subject, View,
};
use leptos::prelude::*;

const HIDE_DEBUG: &str = "hide-debug-info";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// The engine has the input and answers questions about it.
    Idle,
    Running,
    /// The engine has stopped, for this reason, and waits for an edit or a click.
    Halted(String),
}

/// A passing message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Toast {
    Done(String),
    Failed(String),
}

/// What to scroll the source to when the next frame arrives.
#[derive(Clone, Copy)]
enum Reveal {
    Step,
    Selection,
    Function,
}

#[derive(Clone, Copy)]
pub struct Session {
    /// The page is inside another one: compact, and without drafts.
    pub embedded: bool,
    pub name: RwSignal<String>,
    pub options: RwSignal<Options>,
    pub cursor: RwSignal<Cursor>,
    pub status: RwSignal<Status>,
    /// Of the run under way, once the engine has said.
    pub progress: RwSignal<Option<engine::Progress>>,
    /// Set once per run.
    pub overview: RwSignal<Overview>,
    /// The view that `overview` and `frame` belong to.
    pub view: RwSignal<View>,
    pub frame: RwSignal<Frame>,
    /// The cursor that `frame` answers. Set with every frame.
    pub shown: RwSignal<Cursor>,
    pub playing: RwSignal<bool>,
    pub dialog: RwSignal<Option<Dialog>>,
    pub toast: RwSignal<Option<Toast>>,
    /// The ID of a draft whose place something else has taken.
    pub way_back: RwSignal<Option<String>>,
    /// Whether the last change of the text was a button's.
    pub can_undo: RwSignal<bool>,
    pub hide_debug: RwSignal<bool>,
    pub examples: RwSignal<Vec<Example>>,
    pub tab: program::SourceTab,
    /// Where the next run should open.
    bookmark: StoredValue<Bookmark>,
    reveal: StoredValue<Option<Reveal>>,
    schedule: StoredValue<schedule::Schedule>,
    runs: StoredValue<run::Runs, LocalStorage>,
    subscriptions: StoredValue<Vec<std::rc::Weak<follow::Subscription>>, LocalStorage>,
    inputs: StoredValue<inputs::Inputs>,
    asked: StoredValue<address::Asked>,
    file_order: StoredValue<bitcode::FileOrder>,
}

pub fn session() -> Session {
    expect_context()
}

impl Session {
    pub fn provide() -> Session {
        let session = Session {
            embedded: page::parameter("embed").is_some(),
            name: RwSignal::default(),
            options: RwSignal::default(),
            cursor: RwSignal::default(),
            status: RwSignal::new(Status::Running),
            progress: RwSignal::default(),
            overview: RwSignal::default(),
            view: RwSignal::default(),
            frame: RwSignal::default(),
            shown: RwSignal::default(),
            playing: RwSignal::default(),
            dialog: RwSignal::default(),
            toast: RwSignal::default(),
            way_back: RwSignal::default(),
            can_undo: RwSignal::default(),
            hide_debug: RwSignal::new(page::preference(HIDE_DEBUG).is_some_and(|value| value == "true")),
            examples: RwSignal::default(),
            tab: program::SourceTab::default(),
            bookmark: StoredValue::default(),
            reveal: StoredValue::default(),
            schedule: StoredValue::default(),
            runs: StoredValue::new_local(run::Runs::default()),
            subscriptions: StoredValue::new_local(Vec::new()),
            inputs: StoredValue::default(),
            asked: StoredValue::default(),
            file_order: StoredValue::default(),
        };
        provide_context(session);
        engine::on_crash(move |reason| session.recover(&reason));
        engine::on_progress(move |progress| session.progress.set(session.check(progress)));
        session.follow_cursor();
        session
    }

    /// Whether the engine has a run to answer about.
    fn answers(self) -> bool {
        self.status.with_untracked(|status| *status == Status::Idle) && self.overview.with_untracked(|it| it.ready)
    }

    /// Whether the results are about the text as it is now, so that their positions hold.
    pub fn is_fresh(self) -> bool {
        self.answers() && !self.overview.with_untracked(|overview| overview.stale)
    }

    /// Asks about the current run. There is no answer if there is none, or if another has begun since.
    pub async fn ask(self, request: Request) -> Option<Response> {
        let revision = self.revision();
        if !self.answers() {
            return None;
        }
        let response = self.check(engine::request(&request).await)?;
        (revision == self.revision()).then_some(response)
    }

    /// The line of the source that a frame will bring into sight.
    pub fn line_to_reveal(self, frame: &Frame) -> Option<u32> {
        match self.reveal.get_value()? {
            Reveal::Step => Some(frame.extent?.start.line),
            Reveal::Selection => Some(frame.selection.as_ref()?.extent?.start.line),
            Reveal::Function => Some(frame.function.as_ref()?.line),
        }
    }

    fn show(self, cursor: Cursor, staged: follow::Staged) {
        let frame = self.deliver(staged);
        if self.is_fresh() {
            editor::set_focus(frame.extent, frame.selection.as_ref().and_then(|selection| selection.extent));
            if let Some(line) = self.line_to_reveal(&frame) {
                editor::reveal(line);
            }
        }
        if cursor == self.cursor.get_untracked() {
            self.reveal.set_value(None);
        }
        self.bookmark.set_value(frame.bookmark.clone());
        self.frame.set(frame);
        self.shown.set(cursor);
        self.save_settings();
    }

    fn move_cursor(self, reveal: Option<Reveal>, change: &dyn Fn(&mut Cursor)) {
        if self.answers() {
            self.reveal.set_value(reveal);
            self.cursor.update(change);
        }
    }

    pub fn step(self) -> u32 {
        self.cursor.with(|cursor| cursor.step).min(self.steps())
    }

    pub fn steps(self) -> u32 {
        self.overview.with(|overview| overview.steps)
    }

    /// The last step, unless a lesson's question stands before it.
    pub fn last_in_reach(self) -> u32 {
        self.cursor.with(|cursor| cursor.question).unwrap_or_else(|| self.steps())
    }

    /// Takes the step that the open question asks about.
    pub fn reveal_answer(self) {
        let Some(open) = self.cursor.get_untracked().question else { return };
        let next = self.overview.read_untracked().questions.iter().copied().find(|&question| question > open);
        self.move_cursor(None, &|cursor| cursor.question = next);
        self.seek(open + 1);
    }

    /// Goes to a step, and keeps playing if the timeline does.
    pub fn advance_to(self, step: u32) {
        let step = step.min(untrack(|| self.last_in_reach()));
        self.move_cursor(Some(Reveal::Step), &|cursor| {
            *cursor = Cursor { step, function: None, follow_step: true, ..*cursor };
        });
    }

    pub fn seek(self, step: u32) {
        self.playing.set(false);
        self.advance_to(step);
    }

    pub fn select(self, subject: Subject) {
        self.set_selection(Some(subject), Some(Reveal::Selection));
    }

    /// Selects what the user is already looking at, or nothing.
    pub fn select_in_place(self, subject: Option<Subject>) {
        self.set_selection(subject, None);
    }

    fn set_selection(self, selection: Option<Subject>, reveal: Option<Reveal>) {
        // The panels stay on the function that they show, unless the selection belongs to another.
        let function = self.frame.with_untracked(|frame| frame.function.as_ref().map(|function| function.id));
        self.move_cursor(reveal, &|cursor| *cursor = Cursor { selection, function, follow_step: false, ..*cursor });
    }

    /// Shows a function. If one is traced alone, it is this one from now on.
    pub fn show_function(self, function: &FunctionEntry) {
        let traced = self.options.with_untracked(|options| options.function.clone());
        if !self.answers() || traced.as_ref().is_some_and(|traced| *traced != function.name) {
            return self.run_on_function(function, traced.is_some());
        }
        self.move_cursor(Some(Reveal::Function), &|cursor| {
            *cursor = Cursor { function: Some(function.id), selection: None, follow_step: false, ..*cursor };
        });
    }

    /// Traces the function that is shown alone, or all of them again.
    pub fn trace_only(self, only: bool) {
        match self.frame.with_untracked(|frame| frame.function.clone()) {
            Some(shown) => self.run_on_function(&shown, only),
            None => self.configure(|options| options.function = None),
        }
    }

    fn run_on_function(self, function: &FunctionEntry, alone: bool) {
        self.bookmark.update_value(|bookmark| {
            bookmark.leave_input();
            bookmark.function = Some(function.name.clone());
        });
        self.reveal.set_value(Some(Reveal::Function));
        self.configure(|options| options.function = alone.then(|| function.name.clone()));
    }

    /// Each dump is a module of its own. `number` counts from 1.
    pub fn choose_dump(self, number: Option<u32>) {
        let line = number.and_then(|number| Some(self.overview.read_untracked().dumps.get(number as usize - 1)?.line));
        if let Some(line) = line {
            editor::point_at(line);
        }
        self.bookmark.update_value(Bookmark::leave_input);
        self.reveal.set_value(Some(Reveal::Function));
        self.configure(|options| {
            options.pins.clear();
            options.specialize_calls.clear();
            (options.function, options.dump) = (None, number);
        });
    }

    pub fn set_hide_debug(self, hide: bool) {
        self.hide_debug.set(hide);
        page::set_preference(HIDE_DEBUG, &hide.to_string());
        self.save_settings();
    }

    pub fn choose_panel(self, panel: PanelId) {
        self.cursor.update(|cursor| cursor.front = Front::Chosen(panel));
    }

    pub fn set_unsigned(self, unsigned: bool) {
        self.move_cursor(None, &|cursor| cursor.unsigned = unsigned);
    }

    pub fn configure(self, change: impl FnOnce(&mut Options)) {
        self.options.update(change);
        if self.options.with_untracked(|options| options.view) != self.view.get_untracked() {
            // A step of one algorithm means nothing in another, so a view opens on its result.
            self.bookmark.update_value(|bookmark| {
                bookmark.leave_view();
                bookmark.end = true;
            });
        }
        self.rerun();
    }

    /// Shows what went wrong, if anything did. A call that is lost with its worker is made again by the next run.
    pub fn check<T>(self, result: Result<T, HostError>) -> Option<T> {
        match result {
            Ok(value) => return Some(value),
            Err(HostError::Lost) => {}
            Err(error) => self.fail(error.to_string()),
        }
        None
    }

    /// Adds to the failure on screen, if there is one.
    fn fail_too(self, message: String) {
        match self.toast.get_untracked() {
            Some(Toast::Failed(earlier)) if !earlier.contains(&message) => self.fail(format!("{earlier} {message}")),
            Some(Toast::Failed(_)) => {}
            Some(Toast::Done(_)) | None => self.fail(message),
        }
    }

    pub fn fail(self, message: impl Into<String>) {
        self.toast.set(Some(Toast::Failed(message.into())));
    }
}
