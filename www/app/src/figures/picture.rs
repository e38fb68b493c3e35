//! A picture that the engine has laid out. The canvas is `www/graph/picture.ts`, loaded when it is first needed.

use crate::host::{download, from_js, page, to_js};
use crate::protocol::{Picture, Subject};
use crate::session::session;
use leptos::{html::Div, prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type PictureModule;
    #[wasm_bindgen(method, js_name = mountPicture)]
    fn mount(this: &PictureModule, parent: &web_sys::HtmlElement, pick: JsValue) -> PictureCanvas;

    type PictureCanvas;
    #[wasm_bindgen(method)]
    fn show(this: &PictureCanvas, picture: JsValue);
    #[wasm_bindgen(method)]
    fn file(this: &PictureCanvas) -> String;
}

pub fn view(picture: Memo<Picture>, on_select: Callback<Subject>) -> impl IntoView {
    let session = session();
    let parent = NodeRef::<Div>::new();
    let canvas = RwSignal::new_local(None::<PictureCanvas>);
    // The words stand in for a picture whose code could not be loaded.
    let failed = RwSignal::new(false);

    parent.on_load(move |parent| {
        spawn_local(async move {
            let Ok(module) = page::import_script("graph.js").await else { return failed.set(true) };
            let pick = Closure::<dyn Fn(JsValue)>::new(move |picked| {
                if let Some(subject) = session.check(from_js(picked)) {
                    on_select.run(subject);
                }
            });
            if !canvas.is_disposed() {
                canvas.set(Some(module.unchecked_into::<PictureModule>().mount(&parent, pick.into_js_value())));
            }
        });
    });
    Effect::new(move || {
        if let Some(canvas) = canvas.read().as_ref() {
            canvas.show(picture.with(to_js));
        }
    });
    let save = move |_| {
        if let Some(canvas) = canvas.read_untracked().as_ref() {
            download(&format!("{}.svg", picture.read_untracked().name), "image/svg+xml", &canvas.file().into());
        }
    };
    view! {
        <div class="picture">
            <div class="picture-canvas" node_ref=parent></div>
            <p class:unseen=move || !failed.get()>{move || picture.read().description.clone()}</p>
            <button class="button small" title="Download the picture as SVG" on:click=save>"SVG"</button>
        </div>
    }
}
