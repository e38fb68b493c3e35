//! What buttons do that needs an answer from the engine first.

use super::{Dialog, Session, Status, Toast};
use crate::host::{self, HostError, editor, engine, page};
use crate::protocol::{Action, Cursor, Download, Export, Options, Position, Program, Request, Response};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::Blob;

impl Session {
    pub fn act(self, action: Action) {
        match action {
            Action::Configure(new) => self.configure(|options| *options = new),
            Action::Pin(argument) => self.dialog.set(Some(Dialog::Pin(argument))),
            Action::PickFunction => {
                self.trace_only(true);
                self.dialog.set(Some(Dialog::Search));
            }
            Action::Apply(export) => self.with_export(export, move |file| spawn_local(self.apply(file))),
            Action::Select(subject) => self.select(subject),
            Action::PickSecond => self.pick_second(),
            Action::DropSecond => self.compare_with(None),
            Action::ToSourceTab(name) => spawn_local(self.move_to_source_tab(name)),
            Action::Download(download) => self.download(download),
            Action::Copy(export) => self.copy_export(export),
            Action::Open(export) => self.with_export(export, move |file| {
                let mut options = self.options.get_untracked();
                (options.dump, options.member) = (None, None);
                let program = self.tab.program.get_untracked().map(|it| Program { replaceable: false, ..it });
                self.open_own(&self.file_name("new.ll"), &file, options, program);
            }),
        }
    }

    async fn apply(self, text: Blob) {
        if editor::replace(&text).await.is_truthy() {
            self.can_undo.set(true);
        }
    }

    pub fn undo_edit(self) {
        self.can_undo.set(false);
        if !editor::take_back() {
            self.fail("The text has changed since. The editor’s own undo goes back step by step.");
        }
    }

    /// The input's name with another ending.
    pub fn file_name(self, ending: &str) -> String {
        let name = self.name.get_untracked();
        format!("{}.{ending}", name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem))
    }

    /// Makes a file of the input and the options as they are now. If they change meanwhile, there is none.
    async fn export(self, export: &Export) -> Result<Blob, HostError> {
        if *export == Export::Input && !self.answers() {
            return Ok(editor::input().await);
        }
        let revision = self.revision();
        if self.status.get_untracked() != Status::Idle {
            return Err(HostError::Refused("There is no result yet to make this file of.".to_owned()));
        }
        let file = engine::export(export, self.cursor.get_untracked()).await?;
        if revision == self.revision() { Ok(file) } else { Err(HostError::Lost) }
    }

    fn with_export(self, export: Export, then: impl FnOnce(Blob) + 'static) {
        spawn_local(async move {
            if let Some(file) = self.check(self.export(&export).await) {
                then(file);
            }
        });
    }

    pub fn download(self, Download { file_name, export, .. }: Download) {
        self.with_export(export, move |file| page::download(&file_name, "application/octet-stream", &file));
    }

    pub fn copy_export(self, export: Export) {
        self.copy(&future_to_promise(async move {
            self.export(&export).await.map(JsValue::from).map_err(|error| error.to_string().into())
        }));
    }

    pub fn copy_text(self, text: &str) {
        self.copy(&js_sys::Promise::resolve(&JsValue::from(text)));
    }

    fn copy(self, content: &js_sys::Promise) {
        let copied = JsFuture::from(page::copy(content));
        spawn_local(async move {
            match copied.await {
                Ok(_) => self.toast.set(Some(Toast::Done("Copied to the clipboard.".to_owned()))),
                Err(thrown) => self.fail(format!("Nothing was copied. {}", host::reason(&thrown))),
            }
        });
    }

    pub fn link_request(self, cursor: Cursor, only_function: bool) -> Request {
        Request::Link { cursor, only_function, hide_debug: self.hide_debug.get(), program: self.tab.program.get() }
    }

    /// Takes on new options if the view runs with them. Otherwise it says why not, and nothing changes.
    pub async fn try_configure(self, options: Options) -> Result<(), HostError> {
        match engine::request(&Request::Try { options: options.clone() }).await? {
            Response::Accepted => {
                self.configure(|old| *old = options);
                Ok(())
            }
            other => Err(HostError::unexpected(other)),
        }
    }

    pub fn select_at(self, position: Position) {
        spawn_local(async move {
            let request = Request::SubjectAt { cursor: self.cursor.get_untracked(), position };
            if self.is_fresh()
                && let Some(Response::Subject(found)) = self.ask(request).await
            {
                self.select_in_place(found.map(|selection| selection.subject));
            }
        });
    }

    pub fn run_to_line(self, line: u32) {
        spawn_local(async move {
            let request = Request::RunToLine { cursor: self.cursor.get_untracked(), line };
            match if self.is_fresh() { self.ask(request).await } else { None } {
                Some(Response::Step(Some(step))) => self.seek(step),
                Some(_) => self.toast.set(Some(Toast::Done(format!("No step of this view touches line {line}.")))),
                None => {}
            }
        });
    }

    /// Goes to the next or the previous step that touches the selection.
    pub fn seek_selection(self, forward: bool) {
        let cursor = self.cursor.get_untracked();
        let Some(subject) = cursor.selection else { return };
        spawn_local(async move {
            if let Some(Response::Step(Some(step))) = self.ask(Request::Touching { cursor, subject, forward }).await {
                self.seek(step);
            }
        });
    }
}
