//! A control-flow graph or a web of phis. The canvas is `www/graph/view.ts`, loaded when it is first needed.

use crate::host::{download, from_js, page, to_js};
use crate::protocol::{GraphState, Subject};
use crate::session::session;
use crate::text::tone;
use leptos::{html::Div, prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type CanvasModule;
    #[wasm_bindgen(method)]
    fn mount(this: &CanvasModule, parent: &web_sys::HtmlElement, pick: JsValue, status: JsValue) -> Canvas;

    type Canvas;
    #[wasm_bindgen(method)]
    fn show(this: &Canvas, graph: &JsValue);
    #[wasm_bindgen(method)]
    fn update(this: &Canvas, tones: &str, notes: JsValue, focus: Option<u32>, selection: JsValue);
    #[wasm_bindgen(method)]
    fn press(this: &Canvas, key: &str);
    #[wasm_bindgen(method)]
    fn file(this: &Canvas) -> Option<String>;
    #[wasm_bindgen(method)]
    fn destroy(this: &Canvas);
}

/// A `Graph` as the engine gave it, which only the canvas reads.
pub struct Shape {
    pub key: u32,
    pub graph: JsValue,
}

/// Each button's label, name and key.
const BUTTONS: [(&str, &str, &str); 3] = [("−", "Zoom out", "-"), ("+", "Zoom in", "+"), ("Fit", "Fit the graph", "0")];

pub fn view(
    state: Memo<GraphState>,
    graph: ReadSignal<Option<Shape>, LocalStorage>,
    selected: Signal<Option<Subject>>,
    on_select: Callback<Subject>,
) -> impl IntoView {
    let session = session();
    let parent = NodeRef::<Div>::new();
    let canvas = RwSignal::new_local(None::<Canvas>);
    let status = RwSignal::new(String::new());
    let with_canvas = move |act: &dyn Fn(&Canvas)| canvas.with(|canvas| canvas.iter().for_each(act));

    parent.on_load(move |parent| {
        spawn_local(async move {
            let Ok(module) = page::import_script("graph.js").await else {
                return status.set("The graph's code could not be loaded. Reload the page to try again.".into());
            };
            let pick = Closure::<dyn Fn(JsValue)>::new(move |picked| {
                if let Some(Some(subject)) = session.check(from_js(picked)) {
                    on_select.run(subject);
                }
            });
            let say = Closure::<dyn Fn(String)>::new(move |message| status.set(message));
            if !canvas.is_disposed() {
                let module: CanvasModule = module.unchecked_into();
                canvas.set(Some(module.mount(&parent, pick.into_js_value(), say.into_js_value())));
            }
        });
    });
    on_cleanup(move || canvas.with_untracked(|canvas| canvas.iter().for_each(Canvas::destroy)));

    // One effect does both, so that the canvas never gets a graph's tones before it has been told of that graph.
    Effect::new(move |drawn: Option<Option<JsValue>>| {
        let drawn = drawn.flatten();
        let (shape, state, selected, canvas) = (graph.read(), state.read(), selected.get(), canvas.read());
        let (Some(shape), Some(canvas)) = (shape.as_ref(), canvas.as_ref()) else { return drawn };
        if drawn.as_ref() != Some(&shape.graph) {
            canvas.show(&shape.graph);
        }
        if shape.key == state.key {
            let tones: Vec<_> = state.nodes.iter().chain(&state.edges).map(|&it| tone(it)).collect();
            canvas.update(&tones.join(" "), to_js(&state.notes), state.focus, to_js(&selected));
        }
        Some(shape.graph.clone())
    });

    let save = move |canvas: &Canvas| {
        if let Some(file) = canvas.file() {
            download("graph.svg", "image/svg+xml", &file.into());
        }
    };
    let buttons = BUTTONS.map(|(label, name, key)| {
        let press = move |_| untrack(|| with_canvas(&|canvas| canvas.press(key)));
        view! { <button class="button small" aria-label=name title=format!("{name} ({key})") on:click=press>{label}</button> }
    });
    view! {
        <div class="graph">
            <div
                class="graph-canvas"
                node_ref=parent
                tabindex="0"
                role="application"
                aria-label="Graph. Up and Down select its nodes and edges; plus and minus zoom; 0 fits it."
            ></div>
            <p class="graph-status" role="status" hidden=move || status.read().is_empty()>{status}</p>
            <div class="graph-tools">
                {buttons}
                <button class="button small" title="Download the graph as SVG" on:click=move |_| untrack(|| with_canvas(&save))>
                    "SVG"
                </button>
            </div>
        </div>
    }
}
