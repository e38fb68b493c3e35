//! Files, the address, preferences and the page around an embed: `ts/page.ts`.

use super::{HostError, from_js, listener};
use leptos::prelude::{StoredValue, WithValue, on_cleanup};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Element, File};

#[wasm_bindgen(js_namespace = ["irscopeHost", "page"])]
extern "C" {
    /// Saves a string, bytes or a `Blob` as a file.
    pub fn download(name: &str, mime: &str, content: &JsValue);
    /// Puts a string or a `Blob` on the clipboard, once it is there. It must be called during a click.
    pub fn copy(content: &js_sys::Promise) -> js_sys::Promise;
    /// Gives the `File` that the user picks, if any. It must be called during a click.
    #[wasm_bindgen(js_name = pickFile)]
    pub fn pick_file() -> js_sys::Promise;
    pub fn parameter(name: &str) -> Option<String>;
    pub fn base() -> String;
    pub fn preference(name: &str) -> Option<String>;
    #[wasm_bindgen(js_name = setPreference)]
    pub fn set_preference(name: &str, value: &str);
    #[wasm_bindgen(js_name = toggleTheme)]
    pub fn toggle_theme();
    #[wasm_bindgen(js_name = askHeight)]
    pub fn ask_height(height: u32);
    #[wasm_bindgen(js_name = describeTime)]
    pub fn describe_time(time: f64) -> String;
    #[wasm_bindgen(catch, js_name = fetchFile)]
    async fn fetch_file_js(path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = importScript)]
    pub async fn import_script(name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = textBlob)]
    pub fn text_blob(text: &str) -> Blob;
    #[wasm_bindgen(catch, js_name = examples)]
    async fn examples_js() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = readText)]
    async fn read_text_js(file: &Blob) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = onDrop)]
    fn on_drop_js(listener: JsValue);
    #[wasm_bindgen(js_name = onHostSource)]
    fn on_host_source_js(listener: JsValue);
    #[wasm_bindgen(js_name = onResize)]
    fn on_resize_js(element: &Element, listener: JsValue) -> js_sys::Function;
}

pub async fn fetch_file(path: &str) -> Result<Blob, HostError> {
    Ok(fetch_file_js(path).await?.unchecked_into())
}

pub async fn examples<T: DeserializeOwned>() -> Result<T, HostError> {
    from_js(examples_js().await?)
}

pub async fn read_text(file: &Blob) -> Result<String, HostError> {
    from_js(read_text_js(file).await?)
}

pub fn on_drop(callback: impl Fn(Vec<File>) + 'static) {
    on_drop_js(listener(move |files| {
        callback(js_sys::Array::from(&files).iter().map(JsCast::unchecked_into).collect())
    }));
}

pub fn on_host_source(callback: impl Fn(Blob) + 'static) {
    on_host_source_js(listener(move |source| callback(source.unchecked_into())));
}

/// Calls back when the element's size changes, for as long as the current reactive owner lives.
pub fn on_resize(element: &Element, callback: impl Fn() + 'static) {
    let stop = StoredValue::new_local(on_resize_js(element, listener(move |_| callback())));
    on_cleanup(move || _ = stop.try_with_value(|stop| stop.call0(&JsValue::NULL)));
}

/// A `px` length for a style.
pub fn px(length: impl Into<i64>) -> String {
    format!("{}px", length.into())
}
