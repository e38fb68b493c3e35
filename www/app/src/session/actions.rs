//! What buttons do that needs an answer from the engine first.

use super::{Dialog, Session, Toast};
use crate::host::{engine, page};
use crate::protocol::{Action, Download, Export, Position, Request, Response};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use web_sys::Blob;

impl Session {
    pub fn act(self, action: Action) {
        match action {
            Action::Configure(new) => self.configure(|options| *options = new),
            Action::Pin(argument) => self.dialog.set(Some(Dialog::Pin(argument))),
            Action::PickFunction => self.dialog.set(Some(Dialog::Functions { only: true })),
            Action::Download(download) => self.download(download),
            Action::Copy(export) => self.copy_export(export),
            Action::Open(export) => self.with_export(export, move |file| {
                let mut options = self.options.get_untracked();
                options.dump = None;
                self.open_own(&self.file_name("new.ll"), &file, options);
            }),
        }
    }

    /// The input's name with another ending.
    pub fn file_name(self, ending: &str) -> String {
        let name = self.name.get_untracked();
        format!("{}.{ending}", name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem))
    }

    fn with_export(self, export: Export, then: impl FnOnce(Blob) + 'static) {
        spawn_local(async move {
            if let Some(file) = self.check(engine::export(&export, self.cursor.get_untracked()).await) {
                then(file);
            }
        });
    }

    pub fn download(self, Download { file_name, export, .. }: Download) {
        self.with_export(export, move |file| page::download(&file_name, "application/octet-stream", &file));
    }

    pub fn copy_export(self, export: Export) {
        self.with_export(export, move |file| self.copy(file.into()));
    }

    pub fn copy(self, content: JsValue) {
        spawn_local(async move {
            match page::copy(&content).await {
                Ok(()) => self.toast.set(Some(Toast::Done("Copied to the clipboard.".to_owned()))),
                Err(_) => self.fail("The browser did not allow access to the clipboard."),
            }
        });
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
