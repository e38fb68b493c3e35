//! Bindings to `ts/host.ts`. Data crosses in the shape that it has in JSON.

pub mod drafts;
pub mod editor;
pub mod engine;
pub mod history;
pub mod page;
pub mod program;

pub use page::download;

use crate::protocol::Response;
use serde::{Serialize, de::DeserializeOwned};
use std::fmt;
use wasm_bindgen::prelude::*;

/// Why a call has no result.
pub enum HostError {
    /// Its worker was replaced, or its answer came too late to matter.
    Lost,
    /// It cannot be served, for this reason.
    Refused(String),
    /// The two sides disagree about a message.
    Decode(String),
}

impl HostError {
    /// The error in a response of another kind than was asked for.
    pub fn unexpected(response: Response) -> HostError {
        match response {
            Response::Refused(reason) => HostError::Refused(reason),
            _ => HostError::Decode("the answer is of the wrong kind".to_owned()),
        }
    }
}

impl From<JsValue> for HostError {
    fn from(thrown: JsValue) -> HostError {
        if thrown.is_null() { HostError::Lost } else { HostError::Refused(reason(&thrown)) }
    }
}

impl fmt::Display for HostError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            HostError::Lost => f.write_str("The engine gave no answer."),
            HostError::Refused(reason) => f.write_str(reason),
            HostError::Decode(reason) => write!(f, "A message could not be read, which is a bug in irscope: {reason}"),
        }
    }
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).expect("messages are plain data")
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, HostError> {
    serde_wasm_bindgen::from_value(value).map_err(|error| HostError::Decode(reason(&error.into())))
}

/// Writes a value as JSON, with the browser's writer.
pub fn to_json(value: &impl Serialize) -> String {
    js_sys::JSON::stringify(&to_js(value)).expect("messages are plain data").into()
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, HostError> {
    from_js(js_sys::JSON::parse(text).map_err(|thrown| HostError::Decode(reason(&thrown)))?)
}

/// The sentence in something that was thrown.
pub fn reason(thrown: &JsValue) -> String {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| thrown.as_string()).unwrap_or_else(|| "It was interrupted.".to_owned())
}

/// Hands a callback to JavaScript for the rest of the page's life.
fn listener(callback: impl Fn(JsValue) + 'static) -> JsValue {
    Closure::<dyn Fn(JsValue)>::new(callback).into_js_value()
}

pub async fn sleep(milliseconds: i32) {
    let timer = js_sys::Promise::new(&mut |resolve, _| {
        _ = leptos::prelude::window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, milliseconds);
    });
    _ = wasm_bindgen_futures::JsFuture::from(timer).await;
}
