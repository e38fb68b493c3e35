//! Opens what the address and the tab's history name: at the start, after Back or Forward, and for a new fragment.

use super::Session;
use super::bitcode::FileOrder;
use super::inputs::{LeftToNotes, Settings};
use crate::host::history::{self, Entry, Move};
use crate::host::{self, drafts, engine, page};
use crate::protocol::{Bookmark, Overview, Profile, Release, View};
use leptos::{ev, prelude::*, task::spawn_local};

fn fragment() -> Option<String> {
    location().hash().ok()?.strip_prefix('#').map(str::to_owned)
}

fn not_in_address() -> LeftToNotes {
    LeftToNotes { view: page::parameter("view").is_none(), step: page::parameter("step").is_none() }
}

/// One go at opening the address.
struct Arrival {
    entry: Entry,
    /// How many times the input had changed when it began. Whatever is typed or opened meanwhile stays.
    changes: u32,
}

impl Session {
    pub async fn start(self) {
        if self.embedded {
            page::on_host_source(move |source| {
                self.open("module.ll", &source, self.with_parameters(Settings::default()), None);
                self.leave_to_notes(not_in_address());
            });
        }
        drafts::on_taken(move || self.keep_copy());
        window_event_listener(ev::popstate, move |_| spawn_local(self.arrive()));
        self.arrive().await;
        self.load_examples().await;
    }

    async fn load_examples(self) {
        if self.examples.with_untracked(Vec::is_empty)
            && let Some(examples) = self.check(page::examples().await)
        {
            self.examples.set(examples);
        }
    }

    /// Opens the first that there is: the entry's draft, a link, a file, an example, the last draft, the tour.
    async fn arrive(self) {
        self.dialog.set(None);
        let arrival = Arrival { entry: self.check(history::entry()).unwrap_or_default(), changes: self.changes() };
        let done = self.open_entry_draft(&arrival).await
            || self.open_fragment(&arrival).await
            || self.open_source_parameter(&arrival).await
            || self.open_example_or_draft(&arrival).await;
        if !done && self.changes() == 0 {
            self.rerun();
        }
    }

    fn is_overtaken(self, arrival: &Arrival) -> bool {
        self.changes() != arrival.changes
    }

    /// An entry is looked at as it was left. The first time, the address has its say.
    fn settings_for(self, arrival: &Arrival, own: Settings) -> Settings {
        let left = arrival.entry.settings.as_ref().and_then(|json| self.check(host::from_json(json)));
        left.unwrap_or_else(|| self.with_parameters(own))
    }

    async fn open_entry_draft(self, arrival: &Arrival) -> bool {
        let Some(id) = &arrival.entry.draft else { return false };
        let Some(draft) = drafts::read(id) else {
            self.fail("The browser no longer has the draft that was open here.");
            return false;
        };
        self.open_draft_as(draft, Move::Stay, |own| self.settings_for(arrival, own)).await
    }

    async fn open_fragment(self, arrival: &Arrival) -> bool {
        let Some(fragment) = fragment() else { return false };
        match engine::read_link(&fragment).await {
            _ if self.is_overtaken(arrival) => true,
            Ok(link) => {
                let settings = self.settings_for(arrival, Settings { options: link.options, bookmark: link.bookmark });
                history::enter(&Entry::default(), Move::Stay);
                self.open_foreign("shared.ll", &link.input, settings, link.program)
            }
            Err(error) if self.embedded => {
                self.halt(error.to_string());
                true
            }
            Err(error) => {
                self.fail(error.to_string());
                // What is open stays open.
                arrival.changes > 0
            }
        }
    }

    async fn open_source_parameter(self, arrival: &Arrival) -> bool {
        let Some(path) = page::parameter("src") else { return false };
        let Some(file) = self.check(page::fetch_file(&path).await) else { return false };
        if self.is_overtaken(arrival) {
            return true;
        }
        let name = path.rsplit('/').next().unwrap_or_default();
        let name = js_sys::decode_uri_component(name).map_or_else(|_| name.to_owned(), String::from);
        let bookmark = Bookmark { end: !self.embedded, ..Bookmark::default() };
        history::enter(&Entry::default(), Move::Stay);
        let settings = self.settings_for(arrival, Settings { bookmark, ..Settings::default() });
        let is_open = self.open_foreign(&name, &file, settings, None);
        if is_open && arrival.entry.settings.is_none() {
            self.file_order.set_value(FileOrder::Awaited);
            self.leave_to_notes(not_in_address());
        }
        is_open
    }

    async fn open_example_or_draft(self, arrival: &Arrival) -> bool {
        self.load_examples().await;
        let named = arrival.entry.example.clone().or_else(|| page::parameter("example"));
        // An embed that names nothing waits for its host's text.
        if self.is_overtaken(arrival) || (self.embedded && named.is_none()) {
            return true;
        }
        let examples = self.examples.get_untracked();
        let chosen = examples.iter().find(|example| Some(&example.name) == named.as_ref());
        if let (Some(name), None) = (&named, chosen) {
            self.fail(format!("There is no example named “{name}”."));
        }
        if chosen.is_none()
            && !self.embedded
            && let Some(draft) = drafts::latest()
        {
            return self.open_draft_as(draft, Move::Stay, |own| self.with_parameters(own)).await;
        }
        match chosen {
            Some(example) => self.open_example_as(example, Move::Stay, self.settings_for(arrival, example.settings())),
            None if self.embedded || examples.is_empty() => return false,
            None => self.open_example_as(&examples[0], Move::Stay, self.with_parameters(examples[0].settings())),
        }
        true
    }

    /// Lets the address override the settings, and says what is wrong with it.
    fn with_parameters(self, mut settings: Settings) -> Settings {
        let Settings { options, bookmark } = &mut settings;
        let views: Vec<_> = View::ALL.iter().map(|view| view.name()).collect();
        if let Some(view) = self.parameter("view", View::from_name, &views) {
            if view != options.view {
                bookmark.leave_view();
            }
            options.view = view;
        }
        let releases: Vec<_> = Release::ALL.iter().map(|release| release.name()).collect();
        if let Some(release) = self.parameter("llvm", Release::from_name, &releases) {
            options.set_release(Some(release));
        }
        let profiles: Vec<_> = Profile::ALL.iter().map(|profile| profile.name()).collect();
        if let Some(profile) = self.parameter("profile", Profile::from_name, &profiles) {
            options.set_profile(profile);
        }
        let anchors = ["a number", "start", "end", "an anchor from “irscope trace”"];
        let step = self.parameter("step", Bookmark::from_anchor, &anchors);
        let function = page::parameter("function").map(|name| name.trim_start_matches('@').to_owned());
        self.asked.set_value(Asked { step: step.as_ref().and(page::parameter("step")), function: function.clone() });
        if let Some(step) = step {
            *bookmark = Bookmark { panel: bookmark.panel, hide_debug: bookmark.hide_debug, ..step };
        }
        if function.is_some() {
            bookmark.function = function;
            bookmark.selection = None;
        }
        self.parameter("theme", |name| ["light", "dark"].contains(&name).then_some(()), &["light", "dark"]);
        settings
    }

    fn parameter<T>(self, name: &str, read: impl Fn(&str) -> Option<T>, choices: &[&str]) -> Option<T> {
        let written = page::parameter(name)?;
        let value = read(&written);
        if value.is_none() {
            self.fail_too(format!("There is no {name} “{written}”. Use one of: {}.", choices.join(", ")));
        }
        value
    }

    /// Says what the first run does not have of what the address asked for.
    pub(super) fn check_asked(self, overview: &Overview) {
        let Asked { step, function } = std::mem::take(&mut *self.asked.write_value());
        if let Some(step) = step.filter(|_| overview.ready && !overview.step_found) {
            self.fail_too(format!("This view has no step “{step}”. Its last is {}.", overview.steps));
        }
        if let Some(name) = function.filter(|_| overview.ready && overview.cursor.function.is_none()) {
            self.fail_too(format!("The module defines no function @{name}."));
        }
    }
}

/// The parameters that only a run can check.
#[derive(Default)]
pub(super) struct Asked {
    step: Option<String>,
    function: Option<String>,
}
