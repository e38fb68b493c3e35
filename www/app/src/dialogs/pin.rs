//! Asks what to pin a value to.

use crate::session::session;
use crate::widgets::boolean;
use leptos::{prelude::*, task::spawn_local};

pub fn draw(argument: String) -> AnyView {
    let session = session();
    let prefix = format!("{argument}=");
    let pinned = session
        .options
        .with(|options| options.pins.iter().find_map(|pin| pin.strip_prefix(&prefix).map(str::to_owned)));
    let value = RwSignal::new(pinned.unwrap_or_default());
    let problem = RwSignal::new(None::<String>);
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let mut options = session.options.get_untracked();
        options.pins.retain(|pin| !pin.starts_with(&prefix));
        options.pins.push(format!("{prefix}{}", value.get().trim()));
        spawn_local(async move {
            match session.try_configure(options).await {
                Ok(()) => session.dialog.set(None),
                Err(error) => _ = problem.try_set(Some(error.to_string())),
            }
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
                    aria-invalid=move || boolean(problem.read().is_some())
                    aria-describedby="pin-problem"
                    value=value.get()
                    on:input=move |event| value.set(event_target_value(&event))
                />
                <button class="button primary">"Pin"</button>
            </div>
            <p id="pin-problem" class="field-problem" role="alert">{problem}</p>
            <p class="hint">
                "A constant, such as "<code>"7"</code>", "<code>"-0x10"</code>", "<code>"1e3"</code>", "<code>"true"</code>" or "<code>"null"</code>
                ", or a range without its end, such as "<code>"[0, 10)"</code>"."
            </p>
        </form>
    }
    .into_any()
}
