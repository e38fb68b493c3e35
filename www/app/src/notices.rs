//! What the page tells the user besides results: the engine's notices, the state of the run, and passing messages.

use crate::host::{drafts, sleep};
use crate::protocol::{Notice, Offer, Role, Severity};
use crate::session::{Status, Toast, session};
use crate::text::{link, rich};
use crate::widgets::{button, icon_button, keyed, when};
use leptos::{prelude::*, task::spawn_local};

const TOAST_MS: i32 = 3000;

/// The notices that have a place in the source stand under it, and the others above the results.
#[component]
pub fn Notices(placed: bool) -> impl IntoView {
    let session = session();
    let notices = move || {
        let wanted = |notice: &&Notice| notice.extent.is_some() == placed;
        session.overview.with(|overview| overview.notices.iter().filter(wanted).cloned().collect::<Vec<_>>())
    };
    keyed(notices, move |notices| {
        if notices.is_empty() {
            return ().into_any();
        }
        view! {
            <ul class="notices" tabindex="0" aria-label=if placed { "Problems in the source" } else { "Notices" }>
                {notices.iter().map(notice).collect_view()}
            </ul>
        }
        .into_any()
    })
}

/// The tone and the icon of a message, and the word that a screen reader gets in their place.
pub fn look_of(severity: Severity) -> (&'static str, &'static str, &'static str) {
    match severity {
        Severity::Error => ("bad", "error", "Error: "),
        Severity::Warning => ("warning", "warning", "Warning: "),
        Severity::Note => ("partial", "info", "Note: "),
    }
}

pub fn notice(notice: &Notice) -> AnyView {
    let (tone, icon, name) = look_of(notice.severity);
    let place = notice.extent.map(|extent| {
        let start = extent.start;
        view! { <span class="place">{link(format!("{}:{}", start.line, start.column + 1), Role::Line(start.line))}</span> }
    });
    view! {
        <li class="notice" data-tone=tone data-icon=icon>
            <p><span class="unseen">{name}</span>{place}{rich(&notice.text)}</p>
            {offers(&notice.offers)}
        </li>
    }
    .into_any()
}

pub fn offers(offers: &[Offer]) -> AnyView {
    let session = session();
    let offer =
        |Offer { label, action }: Offer| button(label, "button small").once().on(move || session.act(action.clone()));
    offers.iter().cloned().map(offer).collect_view().into_any()
}

/// Says why the results on screen are not those of the text, if they are not.
#[component]
pub fn RunState() -> impl IntoView {
    let session = session();
    let stale = move || session.overview.with(|overview| overview.stale && overview.ready);
    let halted = move || match session.status.get() {
        Status::Halted(reason) => Some(reason),
        Status::Idle | Status::Running => None,
    };
    let banner = move |reason: Option<String>| match reason {
        Some(reason) => view! {
            <div class="notice" role="alert" data-tone="bad" data-icon="error">
                <p>{reason}</p>
                {button("Run again", "button small").on(move || session.rerun())}
            </div>
        }
        .into_any(),
        None => when(stale, || {
            view! {
                <div class="notice" role="status" data-tone="warning" data-icon="history">
                    <p><strong>"Stale."</strong>" The text has errors, so this is the last good result."</p>
                </div>
            }
            .into_any()
        }),
    };
    view! {
        {keyed(halted, banner)}
        {when(move || session.status.get() == Status::Running, || view! { <Progress /> }.into_any())}
    }
}

/// Appears once a run has taken long enough to notice. The bar has no value until the engine has told one.
#[component]
fn Progress() -> impl IntoView {
    let session = session();
    let tenths = RwSignal::new(0_u32);
    spawn_local(async move {
        let started = js_sys::Date::now();
        while tenths.try_set(((js_sys::Date::now() - started) / 100.0) as u32).is_none() {
            sleep(100).await;
        }
    });
    let percent = move || session.progress.with(|progress| progress.as_ref().map(|progress| progress.percent));
    let stage = move || match session.progress.get() {
        Some(progress) => progress.stage,
        None => format!("Running {}", session.options.with(|options| options.view.title())),
    };
    let amount = move || {
        let share = percent().map(|percent| format!("{percent}% · ")).unwrap_or_default();
        format!("{share}{}.{} s", tenths.get() / 10, tenths.get() % 10)
    };
    when(
        move || tenths.get() >= 3,
        move || {
            view! {
                <div class="progress">
                    <span class="doing">{stage}</span>
                    <span class="elapsed">{amount}</span>
                    <progress aria-label="Progress of the run" max="100" value=move || percent().map(|it| it.to_string()) />
                    {button("Cancel", "button small").on(move || session.cancel())}
                </div>
            }
            .into_any()
        },
    )
}

#[component]
pub fn Toasts() -> impl IntoView {
    let session = session();
    Effect::new(move || {
        if let shown @ Some(Toast::Done(_)) = session.toast.get() {
            spawn_local(async move {
                sleep(TOAST_MS).await;
                if session.toast.get_untracked() == shown {
                    session.toast.set(None);
                }
            });
        }
    });
    let toast = move |toast: Option<Toast>| {
        let (icon, message) = match toast {
            None => return ().into_any(),
            Some(Toast::Done(message)) => ("info", message),
            Some(Toast::Failed(message)) => ("warning", message),
        };
        view! {
            <div class="toast" data-icon=icon>
                <p>{message}</p>
                {icon_button("Dismiss", "close").on(move || session.toast.set(None))}
            </div>
        }
        .into_any()
    };
    view! { <div class="toasts" role="status">{keyed(move || session.toast.get(), toast)}</div> }
}

/// Stands under the source, where it covers nothing, until the new text is edited.
#[component]
pub fn WayBack() -> impl IntoView {
    let session = session();
    let offer = move |id: String| {
        let back = move || match drafts::read(&id) {
            Some(draft) => spawn_local(session.open_draft(draft)),
            None => session.fail("The browser no longer has that draft."),
        };
        view! {
            <div class="notice way-back" role="status" data-tone="partial" data-icon="history">
                <p>"Your draft is kept."</p>
                {button("Back to the draft", "button small").on(back)}
                {icon_button("Dismiss", "close").on(move || session.way_back.set(None))}
            </div>
        }
    };
    keyed(move || session.way_back.get(), move |id| id.map(offer).into_any())
}

/// Stands there too, from a button's edit of the text until the next edit.
#[component]
pub fn OfferToUndo() -> impl IntoView {
    let session = session();
    let offer = move || {
        view! {
            <div class="notice way-back" role="status" data-tone="partial" data-icon="history">
                <p>"The edit is applied."</p>
                {button("Undo", "button small").on(move || session.undo_edit())}
                {icon_button("Dismiss", "close").on(move || session.can_undo.set(false))}
            </div>
        }
    };
    keyed(move || session.can_undo.get(), move |can_undo| can_undo.then(offer).into_any())
}
