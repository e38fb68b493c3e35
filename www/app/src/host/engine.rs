//! The engine in its worker: `ts/engine.ts`.

use super::{from_js, listener, reason, to_js};
use crate::protocol::{Bookmark, Cursor, Export, Options, Request, Response};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[wasm_bindgen(js_namespace = ["irscopeHost", "engine"])]
extern "C" {
    /// Ends the work under way. The engine loses its input, and calls that wait get no answer.
    pub fn cancel();
    /// Forgets the input and its last good result.
    pub fn reset();
    #[wasm_bindgen(js_name = onCrash)]
    fn on_crash_js(listener: JsValue);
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

/// `None` if the call was lost with its worker.
fn response(answer: Result<JsValue, JsValue>) -> Option<Response> {
    match answer {
        Ok(value) => from_js(value),
        Err(thrown) => thrown.as_string().map(Response::Refused),
    }
}

pub async fn run(options: Options, bookmark: Bookmark, input: &Blob) -> Option<Response> {
    response(run_js(to_js(&Request::Run { options, bookmark }), input).await)
}

pub async fn request(request: &Request) -> Option<Response> {
    response(request_js(to_js(request)).await)
}

/// A [`Response`] as the engine gave it. What only the editor or the canvas reads never needs converting.
pub struct Reply(JsValue);

impl Reply {
    pub fn parse(self) -> Option<Response> {
        from_js(self.0)
    }

    /// What the response holds, if it is the variant of this name.
    pub fn content(&self, variant: &str) -> Option<JsValue> {
        js_sys::Reflect::get(&self.0, &variant.into()).ok().filter(JsValue::is_object)
    }
}

/// `None` if the call was refused, or lost with its worker.
pub async fn request_all(requests: &[Request]) -> Option<Vec<Reply>> {
    let replies: js_sys::Array = request_all_js(to_js(&requests)).await.ok()?.unchecked_into();
    Some(replies.iter().map(Reply).collect())
}

pub async fn export(what: &Export, cursor: Cursor) -> Result<Blob, String> {
    export_js(to_js(what), to_js(&cursor)).await.map(JsCast::unchecked_into).map_err(|thrown| reason(&thrown))
}

#[derive(Deserialize)]
pub struct Link {
    pub options: Options,
    pub bookmark: Bookmark,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub input: Blob,
}

pub async fn read_link(fragment: &str) -> Result<Link, String> {
    let link = read_link_js(fragment).await.map_err(|thrown| reason(&thrown))?;
    from_js(link).ok_or_else(|| "This link is damaged.".to_owned())
}
