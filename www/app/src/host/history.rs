//! The tab's history: `ts/history.ts`.

use super::{HostError, from_js, to_js};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = ["irscopeHost", "history"])]
extern "C" {
    #[wasm_bindgen(js_name = entry)]
    fn entry_js() -> JsValue;
    #[wasm_bindgen(js_name = enter)]
    fn enter_js(shown: JsValue, query: Option<String>, is_new: bool);
    #[wasm_bindgen(js_name = saveSettings)]
    pub fn save_settings(settings: &str);
}

/// What an entry shows. With neither a draft's ID nor an example's name, that is what its address names.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub draft: Option<String>,
    pub example: Option<String>,
    #[serde(skip_serializing)]
    pub settings: Option<String>,
}

/// What an input does to the history.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    /// The present entry has led to it, and keeps its address.
    Stay,
    Replace,
    Push,
}

pub fn entry() -> Result<Entry, HostError> {
    from_js(entry_js())
}

pub fn enter(entry: &Entry, way: Move) {
    let query = entry.example.as_ref().map_or(String::new(), |name| format!("?example={name}"));
    enter_js(to_js(entry), (way != Move::Stay).then_some(query), way == Move::Push);
}
