//! The page's frame: the header, the two panes and the timeline.

use crate::dialogs::Dialogs;
use crate::host::{editor, page};
use crate::notices::Toasts;
use crate::protocol::Response;
use crate::results::Results;
use crate::session::{Dialog, Session, Status, session};
use crate::source::Source;
use crate::splitter::Splitter;
use crate::timeline::Timeline;
use crate::widgets::{boolean, button, icon_button};
use leptos::{ev, html, prelude::*, task::spawn_local};

/// At this width and below, the style sheet puts the source above the results.
const NARROW: f64 = 720.0;

#[component]
pub fn Shell() -> impl IntoView {
    let session = Session::provide();
    crate::keys::listen(session);
    if session.embedded {
        ask_for_room(session);
    } else {
        page::on_drop(move |files| session.open_files(files));
    }
    spawn_local(session.start());

    let busy = move || session.status.get() == Status::Running;
    view! {
        <div class="app" class:embedded=session.embedded>
            {if session.embedded { view! { <EmbedHeader /> }.into_any() } else { view! { <Header /> }.into_any() }}
            <main aria-busy=move || boolean(busy())>
                <div class="workspace">
                    <Source />
                    <Splitter name="source" label="Size of the source pane" initial=42 />
                    <Results />
                </div>
                <Timeline />
                <Toasts />
            </main>
            <Dialogs />
        </div>
    }
}

#[component]
fn Header() -> impl IntoView {
    let session = session();
    let show = move |dialog: Dialog| move || session.dialog.set(Some(dialog.clone()));
    let picker = NodeRef::<html::Input>::new();
    let picked = move |event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        if let Some(files) = input.files() {
            session.open_files((0..files.length()).filter_map(|index| files.get(index)).collect());
        }
        // Lets the same file be opened again.
        input.set_value("");
    };
    let pick = move || picker.get_untracked().iter().for_each(|picker| picker.click());
    view! {
        <header class="top">
            <h1 class="brand">"irscope"</h1>
            <p class="tagline">"See how LLVM thinks, one step at a time"</p>
            <input type="file" multiple hidden node_ref=picker on:change=picked />
            {button("Examples", "button quiet collapsing").icon("book").on(show(Dialog::Examples))}
            {button("Open", "button quiet collapsing").icon("open").tip("Open a .ll or .bc file, its source file, or both. You can also drop them on the page").on(pick)}
            {button("Drafts", "button quiet collapsing").icon("history").on(show(Dialog::Drafts))}
            {button("Export", "button quiet collapsing").icon("download").on(show(Dialog::Export))}
            {icon_button("Switch between light and dark", "theme").on(page::toggle_theme)}
            {icon_button("Help and keys", "help").on(show(Dialog::Help))}
            {button("Share", "button primary collapsing").icon("link").on(show(Dialog::Share))}
        </header>
    }
}

#[component]
fn EmbedHeader() -> impl IntoView {
    let session = session();
    let address = RwSignal::new(page::base());
    session.follow(
        move || (!session.playing.get()).then(|| session.link_request(session.shown.get(), false)),
        move |_, reply| {
            if let Response::Link(fragment) = reply.parse()? {
                address.set(format!("{}#{fragment}", page::base()));
            }
            Ok(())
        },
    );
    view! {
        <header class="top">
            <h1 class="brand">"irscope"</h1>
            <p class="tagline">{move || session.options.with(|options| options.view.title())}</p>
            <a class="button quiet small" data-icon="external" href=address target="_blank" rel="noopener">
                "Open in full"
            </a>
        </header>
    }
}

/// Asks the page around an embed for a height that suits the source. It does not depend on the step, so the host's
/// text stays still.
fn ask_for_room(session: Session) {
    let ask = || {
        let narrow = window().inner_width().ok().and_then(|width| width.as_f64()).is_some_and(|width| width <= NARROW);
        let source = editor::line_count().min(100) * 21 + 24;
        page::ask_height(if narrow { source.min(260) + 520 } else { source.clamp(340, 480) + 160 });
    };
    window_event_listener(ev::resize, move |_| ask());
    Effect::new(move || {
        session.overview.track();
        ask();
    });
}
