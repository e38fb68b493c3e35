//! A control-flow graph or a web of phis. The canvas is `www/graph/view.ts`, loaded when it is first needed.

use crate::host::{download, to_json};
use crate::protocol::{Graph, GraphState, Subject};
use leptos::{html::Div, prelude::*, task::spawn_local};
use std::sync::Arc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = import, catch)]
    async fn import_module(url: &str) -> Result<JsValue, JsValue>;

    type CanvasModule;
    #[wasm_bindgen(method)]
    fn mount(this: &CanvasModule, parent: &web_sys::HtmlElement, pick: JsValue, status: JsValue) -> Canvas;

    type Canvas;
    #[wasm_bindgen(method)]
    fn show(this: &Canvas, graph: &str);
    #[wasm_bindgen(method)]
    fn update(this: &Canvas, state: &str, selected: Option<usize>);
    #[wasm_bindgen(method)]
    fn press(this: &Canvas, key: &str);
    #[wasm_bindgen(method)]
    fn file(this: &Canvas) -> Option<String>;
    #[wasm_bindgen(method)]
    fn destroy(this: &Canvas);
}

/// Each button's label, name and key.
const BUTTONS: [(&str, &str, &str); 3] = [("−", "Zoom out", "-"), ("+", "Zoom in", "+"), ("Fit", "Fit the graph", "0")];

pub fn view(
    state: Memo<GraphState>,
    graph: Signal<Option<Graph>>,
    selected: Signal<Option<Subject>>,
    on_select: Callback<Subject>,
) -> impl IntoView {
    let parent = NodeRef::<Div>::new();
    let canvas = RwSignal::new_local(None::<Canvas>);
    let status = RwSignal::new(String::new());
    let with_canvas = move |act: &dyn Fn(&Canvas)| canvas.with(|canvas| canvas.iter().for_each(act));

    parent.on_load(move |parent| {
        spawn_local(async move {
            let Ok(module) = import_module("./graph.js").await else {
                return status.set("The graph's code could not be loaded. Reload the page to try again.".into());
            };
            let pick = Closure::<dyn Fn(usize)>::new(move |item| {
                if let Some(subject) = graph.with_untracked(|graph| subjects(graph.as_ref()?).nth(item)?) {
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
    let shape = Memo::new(move |_| graph.with(|graph| graph.as_ref().map(|graph| Arc::new(to_json(graph)))));
    Effect::new(move |drawn: Option<Option<Arc<String>>>| {
        let drawn = drawn.flatten();
        let (shape, graph, state, selected, canvas) =
            (shape.get(), graph.read(), state.read(), selected.get(), canvas.read());
        let (Some(shape), Some(graph), Some(canvas)) = (shape, graph.as_ref(), canvas.as_ref()) else { return drawn };
        if drawn.as_ref() != Some(&shape) {
            canvas.show(&shape);
        }
        if graph.key == state.key {
            canvas.update(&to_json(&*state), selected.and_then(|_| subjects(graph).position(|item| item == selected)));
        }
        Some(shape)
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

/// What each node and then each edge selects, as the canvas numbers them.
fn subjects(graph: &Graph) -> impl Iterator<Item = Option<Subject>> {
    graph.nodes.iter().map(|node| node.subject).chain(graph.edges.iter().map(|edge| edge.subject))
}
