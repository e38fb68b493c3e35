//! The results pane: lays out a frame's panels by their slot.

use crate::controls::{ViewOptions, ViewTabs};
use crate::notices::{Notices, RunState, offers};
use crate::panels::{PanelCard, is_diff, title_of};
use crate::protocol::{Body, Frame, Front, Panel, PanelId, Selection, Slot};
use crate::session::{Session, Status, session};
use crate::splitter::Splitter;
use crate::text::tone;
use crate::widgets::{button, icon_button, keyed, when};
use leptos::prelude::*;

#[component]
pub fn Results() -> impl IntoView {
    let session = session();
    let outdated =
        move || session.overview.with(|overview| overview.stale) || matches!(session.status.get(), Status::Halted(_));
    let content = move |view: Option<_>| match view {
        Some(_) => view! { <Panels /> }.into_any(),
        None => when(
            move || session.status.get() == Status::Idle,
            || {
                view! { <p class="empty">"Results appear here as soon as the source is LLVM IR without errors."</p> }
                    .into_any()
            },
        ),
    };
    view! {
        <section class="results" aria-label="Results" class:stale=outdated>
            <ViewTabs />
            <ViewOptions />
            <RunState />
            <Notices placed=false />
            {keyed(move || session.overview.with(|overview| overview.ready).then(|| session.view.get()), content)}
        </section>
    }
}

fn in_slot(frame: &Frame, slot: Slot) -> impl Iterator<Item = &Panel> {
    frame.panels.iter().filter(move |panel| panel.slot == slot)
}

fn ids(session: Session, slot: Slot) -> Memo<Vec<PanelId>> {
    Memo::new(move |_| session.frame.with(|frame| in_slot(frame, slot).map(|panel| panel.id).collect()))
}

fn cards(ids: Memo<Vec<PanelId>>) -> AnyView {
    view! { <For each=move || ids.get() key=|id| *id children=|id| view! { <PanelCard id /> }.into_any() /> }.into_any()
}

#[component]
fn Panels() -> impl IntoView {
    let session = session();
    let (side, detail) = (ids(session, Slot::Side), ids(session, Slot::Detail));
    let front = Memo::new(move |_| session.cursor.get().front);
    let shown = Memo::new(move |_| session.frame.with(|frame| leading(frame, front.get())));
    let has_side = move || !side.with(Vec::is_empty) && !shown.get().is_some_and(|id| is_diff(session, id));
    let inspecting = move || !detail.with(Vec::is_empty) || session.frame.with(|frame| frame.selection.is_some());
    let side_column = move || {
        view! {
            <Splitter name="side" label="Size of the main panel" initial=66 />
            <div class="side">{cards(side)}</div>
        }
        .into_any()
    };
    let inspector = move || {
        let selection = move || session.frame.with(|frame| frame.selection.clone());
        view! {
            {when(move || !detail.with(Vec::is_empty), || {
                view! { <Splitter name="inspector" label="Size of the panels" initial=50 /> }.into_any()
            })}
            <section class="inspector" aria-label="Selection">
                <SelectionBar selection=Memo::new(move |_| selection()) />
                <div class="details">
                    {cards(Memo::new(move |_| detail.get().into_iter().take(1).collect()))}
                    <div class="more">{cards(Memo::new(move |_| detail.get().into_iter().skip(1).collect()))}</div>
                </div>
            </section>
        }
        .into_any()
    };
    view! {
        <div class="panels">
            <div class="stage">
                <MainPanel shown />
                {when(has_side, side_column)}
            </div>
            {when(inspecting, inspector)}
        </div>
    }
}

/// The panel to show among the main ones: the user's choice, or else the first, unless that is a table which the step
/// is not in and another table has it.
fn leading(frame: &Frame, front: Front) -> Option<PanelId> {
    let main = || in_slot(frame, Slot::Main);
    let focus = |panel: &Panel| if let Body::Table(table) = &panel.body { Some(table.focus.is_some()) } else { None };
    let first = main().next()?;
    let busier = main().find(|panel| focus(panel) == Some(true)).filter(|_| focus(first) == Some(false));
    Some(main().find(|panel| Front::Chosen(panel.id) == front).or(busier).unwrap_or(first).id)
}

#[component]
fn MainPanel(shown: Memo<Option<PanelId>>) -> impl IntoView {
    let session = session();
    let main = ids(session, Slot::Main);
    let tab = move |(id, title): (PanelId, String)| {
        button(title, "segment").pressed(move || shown.get() == Some(id)).on(move || session.choose_panel(id))
    };
    let tabs = move |titles: Vec<(PanelId, String)>| {
        let several = titles.len() > 1;
        let tabs = || titles.into_iter().map(tab).collect::<Vec<_>>();
        several.then(|| view! { <div class="segments" role="group" aria-label="Panels">{tabs()}</div> }).into_any()
    };
    view! {
        <div class="main-panel">
            {keyed(move || main.get().into_iter().map(|id| (id, title_of(session, id))).collect(), tabs)}
            {keyed(move || shown.get(), |id| id.map(|id| view! { <PanelCard id /> }).into_any())}
        </div>
    }
}

#[component]
fn SelectionBar(selection: Memo<Option<Selection>>) -> impl IntoView {
    let session = session();
    let about = move |selection: Option<Selection>| {
        let Some(Selection { name, state, origin, offers: list, .. }) = selection else { return ().into_any() };
        view! {
            <h2><code>{name}</code></h2>
            {state.map(|(text, it)| view! { <span class="badge" data-tone=tone(it)>{text}</span> })}
            {origin.map(|origin| view! { <span class="origin">{origin}</span> })}
            {offers(&list)}
        }
        .into_any()
    };
    let jump = move |label, icon, step: fn(&Selection) -> Option<u32>| {
        let step = move || selection.with(|selection| selection.as_ref().and_then(step));
        icon_button(label, icon)
            .disabled(move || step().is_none())
            .on(move || step().into_iter().for_each(|it| session.seek(it)))
    };
    when(
        move || selection.with(Option::is_some),
        move || {
            view! {
                <div class="bar selection">
                    <div class="about">{keyed(move || selection.get(), about)}</div>
                    {jump("Previous step that touches it", "back", |selection| selection.previous)}
                    {jump("Next step that touches it", "forward", |selection| selection.next)}
                    {icon_button("Clear the selection", "close").on(move || session.select_in_place(None))}
                </div>
            }
            .into_any()
        },
    )
}
