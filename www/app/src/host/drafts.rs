//! Stored drafts: `ts/drafts.ts`.

use super::listener;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Draft;
    #[wasm_bindgen(method, getter)]
    pub fn id(this: &Draft) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Draft) -> String;
    #[wasm_bindgen(method, getter, js_name = savedAt)]
    pub fn saved_at(this: &Draft) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn settings(this: &Draft) -> String;
    /// The text, if it is short.
    #[wasm_bindgen(method, getter)]
    pub fn text(this: &Draft) -> Option<String>;
}

#[wasm_bindgen(js_namespace = ["irscopeHost", "drafts"])]
extern "C" {
    pub fn list() -> Vec<Draft>;
    pub fn read(id: &str) -> Option<Draft>;
    /// The ID of the draft that this tab shows.
    pub fn current() -> Option<String>;
    pub fn latest() -> Option<Draft>;
    #[wasm_bindgen(catch)]
    pub async fn content(draft: &Draft) -> Result<JsValue, JsValue>;
    /// The JSON of the source tab's program, or `undefined`.
    #[wasm_bindgen(catch)]
    pub async fn program(draft: &Draft) -> Result<JsValue, JsValue>;
    pub fn remove(id: &str);
    pub fn release();
    pub fn resume(draft: &Draft);
    /// Resolves to whether storage took the draft.
    pub fn save(name: &str, edited: bool, settings: &str, body: JsValue, program: Option<String>) -> js_sys::Promise;
    /// Changes only the program of this tab's draft. False if that takes a whole `save`.
    #[wasm_bindgen(js_name = saveProgram)]
    pub fn save_program(program: Option<String>) -> bool;
    #[wasm_bindgen(js_name = saveSettings)]
    pub fn save_settings(settings: &str);
    #[wasm_bindgen(js_name = keepCopy)]
    pub fn keep_copy(body: JsValue, program: Option<String>);
    #[wasm_bindgen(js_name = onTaken)]
    fn on_taken_js(listener: JsValue);
}

/// Calls back when another tab has changed or pruned the draft that this one shows.
pub fn on_taken(callback: impl Fn() + 'static) {
    on_taken_js(listener(move |_| callback()));
}
