//! The engine in its worker: `ts/engine.ts`.

use super::{HostError, from_js, listener, reason, to_js};
use crate::protocol::{Bookmark, Cursor, Export, Options, Program, Request, Response};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[wasm_bindgen(js_namespace = ["irscopeHost", "engine"])]
extern "C" {
    /// Ends the work under way. The engine loses its input, and calls that wait get no answer.
    pub fn cancel();
    /// Forgets the input and its last good result.
    pub fn reset();
    /// Sets the file that the bitcode view compares the input with, until the next [`reset`].
    #[wasm_bindgen(js_name = setSecond)]
    pub fn set_second(file: Option<&web_sys::File>);
    #[wasm_bindgen(js_name = onCrash)]
    fn on_crash_js(listener: JsValue);
    #[wasm_bindgen(js_name = onProgress)]
    fn on_progress_js(listener: JsValue);
    #[wasm_bindgen(catch, js_name = run)]
    async fn run_js(request: JsValue, input: &Blob) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = request)]
    async fn request_js(request: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = requestAll)]
    async fn request_all_js(requests: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = exportFile)]
    async fn export_js(what: JsValue, cursor: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = readLink)]
    async fn read_link_js(fragment: &str) -> Result<JsValue, JsValue>;
}

pub fn on_crash(callback: impl Fn(String) + 'static) {
    on_crash_js(listener(move |thrown| callback(reason(&thrown))));
}

/// How far a run has come.
#[derive(Clone, PartialEq, Eq, Deserialize)]
pub struct Progress {
    pub stage: String,
    pub percent: u32,
}

pub fn on_progress(callback: impl Fn(Result<Progress, HostError>) + 'static) {
    on_progress_js(listener(move |progress| callback(from_js(progress))));
}

pub async fn run(options: Options, bookmark: Bookmark, input: &Blob) -> Result<Response, HostError> {
    from_js(run_js(to_js(&Request::Run { options, bookmark }), input).await?)
}

pub async fn request(request: &Request) -> Result<Response, HostError> {
    from_js(request_js(to_js(request)).await?)
}

/// A [`Response`] as the engine gave it. What only the editor or the canvas reads never needs converting.
pub struct Reply(JsValue);

impl Reply {
    pub fn parse(self) -> Result<Response, HostError> {
        from_js(self.0)
    }

    /// What the response holds, which must be the variant of this name.
    pub fn content(self, variant: &str) -> Result<JsValue, HostError> {
        let content = js_sys::Reflect::get(&self.0, &variant.into())?;
        if content.is_object() { Ok(content) } else { Err(HostError::unexpected(self.parse()?)) }
    }
}

pub async fn request_all(requests: &[Request]) -> Result<Vec<Reply>, HostError> {
    let replies: js_sys::Array = request_all_js(to_js(&requests)).await?.unchecked_into();
    Ok(replies.iter().map(Reply).collect())
}

pub async fn export(what: &Export, cursor: Cursor) -> Result<Blob, HostError> {
    Ok(export_js(to_js(what), to_js(&cursor)).await?.unchecked_into())
}

#[derive(Deserialize)]
pub struct Link {
    pub options: Options,
    pub bookmark: Bookmark,
    pub program: Option<Program>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub input: Blob,
}

pub async fn read_link(fragment: &str) -> Result<Link, HostError> {
    from_js(read_link_js(fragment).await?)
}
