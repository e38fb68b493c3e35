//! A handle between two panes. It sets `--NAME-share` on its parent: the share that goes to the pane before it.

use crate::host::page;
use leptos::{html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent, PointerEvent};

const LEAST: i32 = 12;
const KEY_STEP: i32 = 4;

/// The share is remembered under `name`. The style sheet decides which way the panes lie.
#[component]
pub fn Splitter(name: &'static str, label: &'static str, initial: i32) -> impl IntoView {
    let key = move || format!("split.{name}");
    let share = RwSignal::new(page::preference(&key()).and_then(|text| text.parse().ok()).unwrap_or(initial));
    let stacked = RwSignal::new(false);
    let handle = NodeRef::<html::Div>::new();
    let parent = move || handle.get()?.parent_element()?.dyn_into::<HtmlElement>().ok();
    let resize = move |percent: i32| {
        share.set(percent.clamp(LEAST, 100 - LEAST));
        page::set_preference(&key(), &share.get_untracked().to_string());
    };

    Effect::new(move || {
        _ = parent().map(|parent| parent.style().set_property(&format!("--{name}-share"), &format!("{}%", share.get())))
    });
    Effect::new(move || {
        if let Some(handle) = handle.get() {
            page::on_resize(&handle.clone(), move || {
                _ = stacked.try_set(handle.offset_width() > handle.offset_height())
            });
        }
    });

    let grab = move |event: PointerEvent| {
        event.prevent_default();
        _ = event_target::<HtmlElement>(&event).set_pointer_capture(event.pointer_id());
    };
    let drag = move |event: PointerEvent| {
        let held = event_target::<HtmlElement>(&event).has_pointer_capture(event.pointer_id());
        let Some(area) = parent().filter(|_| held).map(|parent| parent.get_bounding_client_rect()) else { return };
        let along = match stacked.get() {
            true => (f64::from(event.client_y()) - area.top()) / area.height(),
            false => (f64::from(event.client_x()) - area.left()) / area.width(),
        };
        resize((along * 100.0).round() as i32);
    };
    let nudge = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => resize(share.get() - KEY_STEP),
            "ArrowRight" | "ArrowDown" => resize(share.get() + KEY_STEP),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <div
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation=move || if stacked.get() { "horizontal" } else { "vertical" }
            aria-valuenow=move || share.get().to_string()
            node_ref=handle
            on:pointerdown=grab
            on:pointermove=drag
            on:keydown=nudge
            on:dblclick=move |_| resize(initial)
        />
    }
}
