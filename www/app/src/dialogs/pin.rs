//! Asks what to pin an argument to.

use crate::session::session;
use leptos::prelude::*;

pub fn draw(argument: String) -> AnyView {
    let session = session();
    let prefix = format!("{argument}=");
    let pinned = session
        .options
        .with(|options| options.pins.iter().find_map(|pin| pin.strip_prefix(&prefix).map(str::to_owned)));
    let value = RwSignal::new(pinned.unwrap_or_default());
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let pin = format!("{prefix}{}", value.get().trim());
        session.dialog.set(None);
        session.configure(|options| {
            options.pins.retain(|pin| !pin.starts_with(&prefix));
            options.pins.push(pin);
        });
    };
    view! {
        <form on:submit=submit>
            <label class="field-label" for="pin-value">"Solve as if "<code>{argument}</code>" were"</label>
            <div class="field">
                <input
                    id="pin-value"
                    type="text"
                    required
                    autofocus
                    autocomplete="off"
                    value=value.get()
                    on:input=move |event| value.set(event_target_value(&event))
                />
                <button class="button primary">"Pin"</button>
            </div>
            <p class="hint">
                "A constant, such as "<code>"7"</code>", "<code>"true"</code>" or "<code>"null"</code>
                ", or a range without its end, such as "<code>"[0, 10)"</code>"."
            </p>
        </form>
    }
    .into_any()
}
