//! The small parts that every pane is made of. Icons are drawn by the style sheet, from `data-icon`.

use leptos::prelude::*;
use std::rc::Rc;

/// A button that is described first and drawn by [`Button::on`].
#[derive(Default)]
pub struct Button {
    label: String,
    class: &'static str,
    icon: Option<&'static str>,
    tip: Option<String>,
    pressed: Option<Signal<bool>>,
    disabled: Option<Signal<bool>>,
    once: bool,
}

pub fn button(label: impl Into<String>, class: &'static str) -> Button {
    Button { label: label.into(), class, ..Button::default() }
}

/// A button that shows only an icon, and its label as a tooltip.
pub fn icon_button(label: &str, icon: &'static str) -> Button {
    button(label, "button quiet icon-only").icon(icon).tip(label)
}

impl Button {
    pub fn icon(self, icon: &'static str) -> Button {
        Button { icon: Some(icon), ..self }
    }

    pub fn tip(self, tip: impl Into<String>) -> Button {
        Button { tip: Some(tip.into()), ..self }
    }

    pub fn pressed(self, pressed: impl Fn() -> bool + Send + Sync + 'static) -> Button {
        Button { pressed: Some(Signal::derive(pressed)), ..self }
    }

    /// The button keeps the focus while it is disabled, so that the keyboard does not lose its place.
    pub fn disabled(self, disabled: impl Fn() -> bool + Send + Sync + 'static) -> Button {
        Button { disabled: Some(Signal::derive(disabled)), ..self }
    }

    /// A double click counts as one, also where the first click has put this button under the pointer.
    pub fn once(self) -> Button {
        Button { once: true, ..self }
    }

    pub fn on(self, click: impl Fn() + 'static) -> AnyView {
        self.draw(Rc::new(click))
    }

    fn draw(self, click: Rc<dyn Fn()>) -> AnyView {
        let Button { label, class, icon, tip, pressed, disabled, once } = self;
        let state = |flag: Option<Signal<bool>>| move || flag.map(|flag| boolean(flag.get()));
        let click = move |event: web_sys::MouseEvent| {
            let is_repeat = once && event.detail() > 1;
            if !is_repeat && !disabled.is_some_and(|disabled| disabled.get_untracked()) {
                click();
            }
        };
        view! {
            <button
                type="button"
                class=class
                data-icon=icon
                data-tip=tip
                aria-pressed=state(pressed)
                aria-disabled=state(disabled)
                on:click=click
            >
                <span class="label">{label}</span>
            </button>
        }
        .into_any()
    }
}

/// The value of an ARIA state.
pub fn boolean(value: bool) -> &'static str {
    if value { "true" } else { "false" }
}

pub fn switch(label: &'static str, tip: &'static str, on: Signal<bool>, set: Callback<bool>) -> AnyView {
    view! {
        <label class="switch" data-tip=tip>
            <input type="checkbox" prop:checked=on on:change=move |event| set.run(event_target_checked(&event)) />
            {label}
        </label>
    }
    .into_any()
}

/// A drop-down list of `choices`, of which one is `chosen` by its index.
pub fn choice(label: &'static str, choices: Vec<String>, chosen: Signal<usize>, choose: Callback<usize>) -> AnyView {
    let option =
        |(index, text): (usize, String)| view! { <option prop:selected=move || chosen.get() == index>{text}</option> };
    let change = move |event| {
        let index = event_target::<web_sys::HtmlSelectElement>(&event).selected_index();
        choose.run(usize::try_from(index).unwrap_or_default());
    };
    view! {
        <label class="choice">
            <span>{label}</span>
            <select aria-label=label on:change=change>{choices.into_iter().enumerate().map(option).collect_view()}</select>
        </label>
    }
    .into_any()
}

/// Draws a part afresh whenever the value that it is made from changes.
pub fn keyed<T: Clone + PartialEq + Send + Sync + 'static>(
    value: impl Fn() -> T + Send + Sync + 'static,
    draw: impl Fn(T) -> AnyView + Send + 'static,
) -> AnyView {
    let value = Memo::new(move |_| value());
    dynamic(Box::new(move || {
        let value = value.get();
        untrack(|| draw(value))
    }))
}

fn dynamic(draw: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
    draw.into_any()
}

/// Draws a part while a condition holds.
pub fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    draw: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    keyed(condition, move |holds| if holds { draw() } else { ().into_any() })
}

/// A number with its thousands set apart.
pub fn count(number: u32) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A share from 0 to 1 as a CSS percentage.
pub fn percent(share: f64) -> String {
    let hundredths = (share.clamp(0.0, 1.0) * 10_000.0) as u32;
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}
