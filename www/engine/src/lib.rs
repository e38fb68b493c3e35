//! The core as a WebAssembly module, for a Web Worker or for Node.
//!
//! Values cross in the shape of their JSON, and files as `Uint8Array`s. A panic is logged and then traps, after
//! which the instance must be thrown away.

use irscope::view::{Link, command::Command, session::Session};
use js_sys::{Reflect, Uint8Array};
use serde::Serialize;
use serde_wasm_bindgen::{Serializer, from_value};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// One input, and the last run on it.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine(Session);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Engine {
        Engine::default()
    }

    /// Sets the input of the next `Run` request.
    pub fn load(&mut self, input: Vec<u8>) {
        self.0.load(input);
    }

    /// Sets a second file for the bitcode view to compare the input with, or forgets it if there is no `name`.
    #[wasm_bindgen(js_name = loadSecond)]
    pub fn load_second(&mut self, name: Option<String>, file: Vec<u8>) {
        self.0.load_second(name.map(|name| (name, file)));
    }

    /// Answers a `Request` with a `Response`.
    pub fn request(&mut self, request: JsValue) -> Result<JsValue, JsValue> {
        to_js(&self.0.request(from_value(request)?))
    }

    /// For the benchmark: a run with these `Options` that records nothing. Says whether it could be made.
    #[wasm_bindgen(js_name = runUntraced)]
    pub fn run_untraced(&mut self, options: JsValue) -> Result<bool, JsValue> {
        Ok(self.0.run_untraced(&from_value(options)?))
    }

    /// Makes the file that an `Export` names, as at a `Cursor`.
    pub fn export(&self, export: JsValue, cursor: JsValue) -> Result<Vec<u8>, JsValue> {
        Ok(self.0.export(&from_value(export)?, from_value(cursor)?).map_err(|why| JsError::new(&why))?)
    }
}

/// Has each run call `listener` with the title of its stage, and how many percent of its work are done.
#[wasm_bindgen(js_name = onProgress)]
pub fn on_progress(listener: js_sys::Function) {
    Session::on_progress(move |stage, percent| {
        listener.call2(&JsValue::NULL, &stage.into(), &percent.into()).unwrap_throw();
    });
}

/// Gives the `options`, `bookmark`, `program` and `input` of a permalink, or throws an error that says what is wrong.
#[wasm_bindgen(js_name = readLink)]
pub fn read_link(fragment: &str) -> Result<JsValue, JsValue> {
    let link = Link::from_fragment(fragment).map_err(JsError::from)?;
    let result = js_sys::Object::new().into();
    Reflect::set(&result, &"options".into(), &to_js(&link.options)?)?;
    Reflect::set(&result, &"bookmark".into(), &to_js(&link.bookmark)?)?;
    Reflect::set(&result, &"program".into(), &to_js(&link.program)?)?;
    with_bytes(result, "input", &link.input)
}

/// Runs a `Command`, and gives `ok`, `diagnostics` and the `output` that the command line would write.
#[wasm_bindgen]
pub fn run(command: JsValue, input: Vec<u8>) -> Result<JsValue, JsValue> {
    let outcome = from_value::<Command>(command)?.run(input);
    with_bytes(to_js(&outcome)?, "output", &outcome.output)
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}

fn with_bytes(object: JsValue, key: &str, bytes: &[u8]) -> Result<JsValue, JsValue> {
    Reflect::set(&object, &key.into(), &Uint8Array::from(bytes))?;
    Ok(object)
}
