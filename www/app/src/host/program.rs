//! The source tab's editor and the compiler: `ts/program/`, which is fetched on demand.

use super::editor::Lines;
use super::{HostError, from_js, listener, page, to_js};
use crate::protocol::{Extent, Program, ProgramNotes, Severity, Subject};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, HtmlElement};

#[derive(Deserialize)]
pub enum Event {
    Scrolled,
    Compile,
    Edited(String),
    /// A click on a word, or beside any.
    Picked {
        line: u32,
        word: String,
    },
    /// A click on a note.
    Selected(Subject),
}

/// One of the compiler's.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub severity: Severity,
    pub message: String,
    pub extent: Option<Extent>,
}

#[derive(Deserialize)]
pub struct Compiled {
    /// `undefined` if the compile failed.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    ir: JsValue,
    pub messages: Vec<Message>,
}

impl Compiled {
    pub fn ir(&self) -> Option<&Blob> {
        self.ir.dyn_ref()
    }
}

#[wasm_bindgen]
extern "C" {
    pub type Script;
    #[wasm_bindgen(method, js_name = mount)]
    fn mount_js(this: &Script, parent: &HtmlElement, listener: JsValue) -> Editor;
    #[wasm_bindgen(method, catch, js_name = megabytes)]
    async fn megabytes_js(this: &Script) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = compile)]
    async fn compile_js(this: &Script, program: JsValue, on_loaded: &JsValue) -> Result<JsValue, JsValue>;
    /// Ends the download or the compile, whose call is lost.
    #[wasm_bindgen(method)]
    pub fn cancel(this: &Script);

    #[derive(Clone)]
    pub type Editor;
    /// A text that the editor has already keeps its place and its history.
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, name: &str, text: &str, editable: bool);
    #[wasm_bindgen(method, js_name = drawn)]
    fn drawn_js(this: &Editor) -> JsValue;
    #[wasm_bindgen(method, js_name = setNotes)]
    fn set_notes_js(this: &Editor, notes: JsValue);
    #[wasm_bindgen(method, js_name = setMessages)]
    fn set_messages_js(this: &Editor, messages: JsValue);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, line: u32, column: u32);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}

pub async fn script() -> Result<Script, HostError> {
    Ok(page::import_script("program.js").await?.unchecked_into())
}

impl Script {
    pub fn mount(&self, parent: &HtmlElement, on_event: impl Fn(Result<Event, HostError>) + 'static) -> Editor {
        self.mount_js(parent, listener(move |event| on_event(from_js(event))))
    }

    /// The size of the compiler, or the sentence that says why this site has none.
    pub async fn megabytes(&self) -> Result<u32, HostError> {
        from_js(self.megabytes_js().await?)
    }

    /// `on_loaded` hears which share of the compiler has arrived. At 1 the compile starts.
    pub async fn compile(&self, program: &Program, on_loaded: impl Fn(f64) + 'static) -> Result<Compiled, HostError> {
        let on_loaded = Closure::<dyn Fn(f64)>::new(on_loaded);
        from_js(self.compile_js(to_js(program), on_loaded.as_ref()).await?)
    }
}

impl Editor {
    pub fn drawn(&self) -> Result<Lines, HostError> {
        from_js(self.drawn_js())
    }

    pub fn set_notes(&self, notes: &ProgramNotes) {
        self.set_notes_js(to_js(notes));
    }

    pub fn set_messages(&self, messages: &[Message]) {
        self.set_messages_js(to_js(&messages));
    }
}
