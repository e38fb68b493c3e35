//! Where the input comes from: a link, an example, a file, a draft, or the page around an embed.
//!
//! Every edit is saved as a draft at once, and opening something else starts a new draft, so it destroys nothing.

use super::{Reveal, Session, Toast};
use crate::host::{self, drafts, drafts::Draft, editor, engine, page};
use crate::protocol::{Bookmark, Options, Profile, Release, View};
use leptos::{ev, prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File};

/// The engine's own limit. A larger file is refused before the editor spends time on it.
const MAX_MEGABYTES: u32 = 64;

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
}

/// How an input is looked at.
#[derive(Default)]
struct Settings {
    options: Options,
    bookmark: Bookmark,
}

/// [`Settings`] as the JSON of a draft.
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

#[derive(Default)]
pub(super) struct Inputs {
    /// The input is the user's own, and kept as a draft.
    is_draft: bool,
    /// The address has been obeyed. Its parameters only apply to the first input.
    started: bool,
    warned_of_storage: bool,
}

impl Settings {
    /// Lets the address override the settings.
    fn apply_parameters(&mut self) {
        if let Some(view) = page::parameter("view").and_then(|name| View::from_name(&name)) {
            self.bookmark.meaning.take_if(|_| view != self.options.view);
            self.options.view = view;
        }
        if let Some(release) = page::parameter("llvm").and_then(|name| Release::from_name(&name)) {
            self.options.set_release(Some(release));
        }
        if let Some(profile) = page::parameter("profile").and_then(|name| Profile::from_name(&name)) {
            self.options.set_profile(profile);
        }
        if let Some(bookmark) = page::parameter("step").and_then(|anchor| Bookmark::from_anchor(&anchor)) {
            self.bookmark = bookmark;
        }
        if let Some(name) = page::parameter("function") {
            self.bookmark.function = Some(name.trim_start_matches('@').to_owned());
        }
    }
}

fn fragment() -> Option<String> {
    location().hash().ok()?.strip_prefix('#').map(str::to_owned)
}

impl Session {
    /// Opens what the address names, or else the draft, or else the first example.
    pub async fn start(self) {
        window_event_listener(ev::hashchange, move |_| spawn_local(async move { _ = self.open_link().await }));
        if self.embedded {
            page::on_host_source(move |source| {
                self.inputs.update_value(|inputs| inputs.started = false);
                self.open("module.ll", &source, Settings::default());
            });
        }
        let index = async move { self.examples.set(self.check(page::examples().await).unwrap_or_default()) };
        if self.open_link().await || self.open_source_parameter().await {
            return index.await;
        }
        index.await;
        let named = page::parameter("example");
        let example = self.examples.with_untracked(|examples| {
            examples.iter().find(|example| named.as_ref().is_none_or(|name| *name == example.name)).cloned()
        });
        if let (Some(name), None) = (&named, &example) {
            self.fail(format!("There is no example named “{name}”."));
        }
        if self.embedded && named.is_none() {
            return;
        }
        let draft = if self.embedded || (named.is_some() && example.is_some()) { None } else { drafts::latest() };
        match (draft, example) {
            (Some(draft), _) => self.open_draft(draft).await,
            (None, Some(example)) => self.open_example(example),
            (None, None) => {}
        }
        if !self.inputs.with_value(|inputs| inputs.started) {
            self.rerun();
        }
    }

    async fn open_link(self) -> bool {
        let Some(fragment) = fragment() else { return false };
        match engine::read_link(&fragment).await {
            Ok(link) => {
                self.open_foreign(
                    "shared.ll",
                    &link.input,
                    Settings { options: link.options, bookmark: link.bookmark },
                );
                true
            }
            Err(reason) if self.embedded => {
                self.halt(reason.to_string());
                true
            }
            Err(reason) => {
                self.fail(reason.to_string());
                false
            }
        }
    }

    async fn open_source_parameter(self) -> bool {
        let Some(path) = page::parameter("src") else { return false };
        let file = self.check(page::fetch_file(&path).await);
        let name = path.rsplit('/').next().unwrap_or_default();
        let name = js_sys::decode_uri_component(name).map_or_else(|_| name.to_owned(), String::from);
        file.is_some_and(|file| {
            let bookmark = Bookmark { end: !self.embedded, ..Bookmark::default() };
            self.open_foreign(&name, &file, Settings { bookmark, ..Settings::default() })
        })
    }

    pub fn open_example(self, example: Example) {
        if self.inputs.with_value(|inputs| inputs.started) {
            page::set_address(&format!("?example={}", example.name));
        }
        let mut options = example.options;
        options.view = example.view;
        let settings = Settings { options, ..Settings::default() };
        self.open_foreign(&format!("{}.ll", example.name), &page::text_blob(&example.text), settings);
    }

    pub fn open_file(self, file: &File) {
        self.open_own(&file.name(), file, self.options.get_untracked().for_new_input());
    }

    /// Opens something of the user's, which becomes the draft, on its result.
    pub(super) fn open_own(self, name: &str, file: &Blob, options: Options) {
        let bookmark = Bookmark { end: true, ..Bookmark::default() };
        if self.open_foreign(name, file, Settings { options, bookmark }) {
            self.save_draft(false);
        }
    }

    pub async fn open_draft(self, draft: Draft) {
        match drafts::content(&draft).await {
            Ok(content) => {
                let settings =
                    self.check(host::from_json::<Stored>(&draft.settings())).map(Settings::from).unwrap_or_default();
                drafts::resume(&draft);
                if self.inputs.with_value(|inputs| inputs.started) {
                    self.toast.set(None);
                    page::set_address("");
                }
                self.open(&draft.name(), content.unchecked_ref(), settings);
                self.inputs.update_value(|inputs| inputs.is_draft = true);
            }
            Err(thrown) => self.fail(host::reason(&thrown)),
        }
    }

    /// Opens something in the draft's place, and offers the way back.
    fn open_foreign(self, name: &str, file: &Blob, settings: Settings) -> bool {
        if file.size() > f64::from(MAX_MEGABYTES << 20) {
            self.fail(format!("{name} is over the page’s limit of {MAX_MEGABYTES} MB. The command line takes more."));
            return false;
        }
        if !self.embedded {
            let covers_draft = self.inputs.with_value(|inputs| inputs.is_draft || !inputs.started);
            if let Some(draft) = drafts::latest().filter(|_| covers_draft) {
                self.toast.set(Some(Toast::WayBack { id: draft.id() }));
            }
            drafts::release();
        }
        self.open(name, file, settings);
        true
    }

    fn open(self, name: &str, file: &Blob, mut settings: Settings) {
        if !self.inputs.with_value(|inputs| inputs.started) {
            settings.apply_parameters();
        }
        self.inputs.update_value(|inputs| (inputs.started, inputs.is_draft) = (true, false));
        editor::open(file);
        let Settings { options, bookmark } = settings;
        let reveal = match &bookmark {
            Bookmark { selection: Some(_), .. } => Reveal::Selection,
            Bookmark { function: Some(_), .. } | Bookmark { end: true, .. } => Reveal::Function,
            _ => Reveal::Step,
        };
        self.reveal.set_value(Some(reveal));
        self.name.set(name.to_owned());
        self.options.set(options);
        self.bookmark.set_value(bookmark);
        self.forget_results();
        self.rerun();
    }

    pub fn edited(self) {
        // Edited bitcode is text.
        if let Some(stem) = self.name.get_untracked().strip_suffix(".bc") {
            self.name.set(format!("{stem}.ll"));
        }
        self.toast.update(|toast| _ = toast.take_if(|toast| matches!(toast, Toast::WayBack { .. })));
        self.run_edited();
        self.save_draft(true);
    }

    fn settings(self) -> String {
        let (options, bookmark) = (self.options.get_untracked(), self.bookmark.get_value());
        host::to_json(&Stored { options, bookmark, infers_release: true })
    }

    fn save_draft(self, edited: bool) {
        if self.embedded {
            return;
        }
        // A reload must find the draft, not the link or example that it began as.
        page::set_address("");
        self.inputs.update_value(|inputs| (inputs.started, inputs.is_draft) = (true, true));
        let saved = drafts::save(&self.name.get_untracked(), edited, &self.settings(), editor::draft_body());
        spawn_local(async move {
            let refused = !JsFuture::from(saved).await.is_ok_and(|saved| saved.is_truthy());
            if refused && edited && !self.inputs.with_value(|inputs| inputs.warned_of_storage) {
                self.inputs.update_value(|inputs| inputs.warned_of_storage = true);
                self.fail("The browser’s storage is blocked or full, so this draft will not survive a reload.");
            }
        });
    }

    pub(super) fn save_settings(self) {
        if self.inputs.with_value(|inputs| inputs.is_draft) && !self.playing.get_untracked() {
            drafts::save_settings(&self.settings());
        }
    }
}
