//! The source editor: `ts/editor/`.

use super::{HostError, from_js, listener, to_js};
use crate::protocol::{Extent, Notice, Position, Severity};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, HtmlElement};

#[derive(Clone, Copy, Deserialize)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

#[derive(Deserialize)]
pub enum Event {
    Edited,
    /// An edit has left next to nothing of the text before it.
    Replaced,
    /// A permalink was pasted, and not inserted.
    PastedLink(String),
    Scrolled,
    Picked(Position),
    RunTo(u32),
}

#[wasm_bindgen(js_namespace = ["irscopeHost", "editor"])]
extern "C" {
    #[wasm_bindgen(js_name = mount)]
    fn mount_js(parent: &HtmlElement, editable: bool, listener: JsValue);
    /// Makes a file the input at once, and shows it later.
    pub fn open(file: &Blob);
    #[wasm_bindgen(js_name = untilShown)]
    pub async fn until_shown();
    /// Shows a reading of an input that is not UTF-8 text.
    pub async fn show(text: &Blob);
    /// Makes a file the text, as one edit. Gives whether it did, which it does not if the text has changed meanwhile.
    pub async fn replace(text: &Blob) -> JsValue;
    /// Undoes the last `replace`, unless the text has changed since.
    #[wasm_bindgen(js_name = takeBack)]
    pub fn take_back() -> bool;
    #[wasm_bindgen(js_name = input)]
    async fn input_js() -> JsValue;
    #[wasm_bindgen(js_name = draftBody)]
    pub fn draft_body() -> JsValue;
    #[wasm_bindgen(js_name = shortText)]
    pub fn short_text() -> Option<String>;
    #[wasm_bindgen(js_name = lineCount)]
    pub fn line_count() -> u32;
    #[wasm_bindgen(js_name = hideDebugInfo)]
    pub fn hide_debug_info(hide: bool);
    /// Marks the lines that come from the same line of the program as the selection.
    #[wasm_bindgen(js_name = setRelated)]
    pub fn set_related(lines: &[u32]);
    pub fn reveal(line: u32);
    /// Reveals a line and marks it.
    #[wasm_bindgen(js_name = pointAt)]
    pub fn point_at(line: u32);
    /// Takes a list of `Annotation`s.
    #[wasm_bindgen(js_name = setNotes)]
    pub fn set_notes(notes: JsValue);
    #[wasm_bindgen(js_name = drawnAround)]
    fn drawn_around_js(line: Option<u32>) -> JsValue;
    #[wasm_bindgen(js_name = setProblems)]
    fn set_problems_js(problems: JsValue);
    #[wasm_bindgen(js_name = setFocus)]
    fn set_focus_js(step: JsValue, selection: JsValue);
}

pub fn mount(parent: &HtmlElement, editable: bool, on_event: impl Fn(Result<Event, HostError>) + 'static) {
    mount_js(parent, editable, listener(move |event| on_event(from_js(event))));
}

pub async fn input() -> Blob {
    input_js().await.unchecked_into()
}

/// The lines that will be drawn once `line` is revealed.
pub fn drawn_around(line: Option<u32>) -> Result<Lines, HostError> {
    from_js(drawn_around_js(line))
}

pub fn set_problems(notices: &[Notice]) {
    #[derive(Serialize)]
    struct Problem {
        severity: Severity,
        message: String,
        extent: Extent,
    }
    let problem = |notice: &Notice| {
        Some(Problem { severity: notice.severity, message: notice.text.to_string(), extent: notice.extent? })
    };
    set_problems_js(to_js(&notices.iter().filter_map(problem).collect::<Vec<_>>()));
}

pub fn set_focus(step: Option<Extent>, selection: Option<Extent>) {
    set_focus_js(to_js(&step), to_js(&selection));
}
