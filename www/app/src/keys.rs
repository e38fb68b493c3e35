//! The keys that work anywhere but in a text field. One table drives them and the list that `?` shows.

use crate::protocol::View;
use crate::session::{Dialog, Session};
use crate::timeline::{Move, toggle_playback};
use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

type Binding = (&'static str, fn(Session));

/// What some keys do, with each key's name and action.
pub const KEYS: &[(&str, &[Binding])] = &[
    ("Step back, forward", &[("←", |it| Move::Back.make(it)), ("→", |it| Move::Forward.make(it))]),
    ("Play or pause", &[("Space", toggle_playback)]),
    ("First, last step", &[("Home", |it| Move::First.make(it)), ("End", |it| Move::Last.make(it))]),
    (
        "Previous, next phase",
        &[("Shift ←", |it| Move::PreviousPhase.make(it)), ("Shift →", |it| Move::NextPhase.make(it))],
    ),
    (
        "Previous, next note of a lesson",
        &[("P", |it| Move::PreviousNote.make(it)), ("N", |it| Move::NextNote.make(it))],
    ),
    (
        "Previous, next step that touches the selection",
        &[("[", |it| it.seek_selection(false)), ("]", |it| it.seek_selection(true))],
    ),
    ("Clear the selection", &[("Escape", |it| it.select_in_place(None))]),
    ("Search for a function, a variable or a source line", &[("F", |it| it.dialog.set(Some(Dialog::Search)))]),
    ("This list", &[("?", |it| it.dialog.set(Some(Dialog::Help)))]),
];

/// The keys that are handled elsewhere.
pub const OTHER_KEYS: &[(&str, &[&str])] = &[
    ("Choose a view", &["1", "…", "7"]),
    ("In a table: move, select, go to the row’s step", &["↑", "↓", "Enter", "Shift Enter"]),
    ("In the source: select what is at the caret", &["Alt Enter"]),
    ("In the IR: run to this line. In C or C++: compile", &["Ctrl Enter"]),
    ("In the source: give the keys back to the timeline", &["Escape"]),
    ("In the source: search", &["Ctrl F"]),
];

fn name(event: &KeyboardEvent) -> String {
    let shift = if event.shift_key() { "Shift " } else { "" };
    match event.key().as_str() {
        "ArrowLeft" => format!("{shift}←"),
        "ArrowRight" => format!("{shift}→"),
        " " => "Space".to_owned(),
        key if key.len() == 1 => key.to_ascii_uppercase(),
        key => key.to_owned(),
    }
}

/// Whether the focused element has its own use for a key.
fn wants(target: &HtmlElement, key: &str) -> bool {
    let is = |selector| target.matches(selector).unwrap_or(false);
    target.is_content_editable()
        || is("select, textarea, input:not([type=range], [type=checkbox])")
        || (key == "Space" && is("button, [type=checkbox], [role=button]"))
}

pub fn listen(session: Session) {
    window_event_listener(ev::keydown, move |event| {
        // The editor is in a shadow root, which `target` stops at.
        let Ok(target) = event.composed_path().get(0).dyn_into::<web_sys::Element>() else { return };
        let (key, target) = (name(&event), target.unchecked_into::<HtmlElement>());
        // The focus is on the body once the button that had it is gone, so it does not say whether a dialog is open.
        if session.dialog.with_untracked(Option::is_some) {
            return;
        }
        if event.default_prevented() || event.ctrl_key() || event.meta_key() || event.alt_key() || wants(&target, &key)
        {
            return;
        }
        let view = key.parse::<usize>().ok().and_then(|number| View::ALL.get(number.checked_sub(1)?));
        let mut bindings = KEYS.iter().flat_map(|(_, bindings)| *bindings);
        if let Some((_, action)) = bindings.find(|(name, _)| *name == key) {
            action(session);
        } else if let Some(&view) = view {
            session.configure(|options| options.view = view);
        } else if key == "Enter" && target.matches("span[role=link]").unwrap_or(false) {
            target.click();
        } else {
            return;
        }
        event.prevent_default();
    });
}
