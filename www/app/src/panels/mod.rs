//! One panel of a frame. It stays mounted from step to step, so that it keeps its scroll position and its search.

mod columns;
mod lists;
mod remedies;
mod rows;
mod scroll;
mod table;

use crate::figures::{FigureView, Shape};
use crate::notices::offers;
use crate::protocol::{Body, Figure, Panel, PanelId, Request, Table};
use crate::session::{Session, session};
use crate::text::rich;
use crate::widgets::keyed;
use leptos::prelude::*;

fn with_panel<T>(session: Session, id: PanelId, read: impl FnOnce(&Panel) -> T) -> Option<T> {
    session.frame.with(|frame| frame.panel(id).map(read))
}

pub fn title_of(session: Session, id: PanelId) -> String {
    with_panel(session, id, |panel| panel.title.clone()).unwrap_or_default()
}

/// A diff needs the whole width, and says nothing about the step that side panels could add to.
pub fn is_diff(session: Session, id: PanelId) -> bool {
    let has_signs = |table: &Table| table.columns.iter().any(|column| column.title == columns::SIGNS);
    with_panel(session, id, |panel| matches!(&panel.body, Body::Table(table) if has_signs(table))).unwrap_or(false)
}

/// Which component draws a body.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Table,
    List,
    Graph,
    Figure,
}

impl Kind {
    fn of(body: &Body) -> Kind {
        match body {
            Body::Table(_) => Kind::Table,
            Body::Prose(_) | Body::Figure(Figure::Causes(_) | Figure::Remedies(_) | Figure::Bars(_)) => Kind::List,
            Body::Figure(Figure::Graph(_)) => Kind::Graph,
            Body::Figure(_) => Kind::Figure,
        }
    }
}

#[component]
pub fn PanelCard(id: PanelId) -> impl IntoView {
    let session = session();
    let title = Memo::new(move |_| title_of(session, id));
    // A panel that has left the frame keeps its last body until it is unmounted.
    let body = Memo::new(move |last: Option<&Body>| {
        with_panel(session, id, |panel| panel.body.clone()).or(last.cloned()).unwrap_or(Body::Prose(Vec::new()))
    });
    let kind = Memo::new(move |_| body.with(Kind::of));
    let table = Memo::new(move |_| if let Body::Table(table) = body.get() { table } else { Table::default() });
    let search = RwSignal::new(String::new());

    let scrolling = move |content: AnyView| {
        view! { <div class="panel-body" tabindex="0" role="group" aria-label=title>{content}</div> }.into_any()
    };
    let content = move |kind| match kind {
        Kind::Table => view! { <table::Grid id title table search /> }.into_any(),
        Kind::List => scrolling(keyed(move || body.get(), |body| lists::draw(&body))),
        Kind::Graph => figure(id, body),
        Kind::Figure => scrolling(figure(id, body)),
    };
    let tools = move |kind| (kind == Kind::Table).then(|| view! { <table::Tools id title table search /> }).into_any();
    let caption = move || with_panel(session, id, |panel| panel.caption.clone()).filter(|text| !text.0.is_empty());
    view! {
        <section class="panel" class:fills=move || matches!(kind.get(), Kind::Table | Kind::Graph) aria-label=title>
            <div class="panel-head">
                <h3>{title}</h3>
                {keyed(caption, |text| text.map(|text| view! { <p class="caption">{rich(&text)}</p> }).into_any())}
                {keyed(move || with_panel(session, id, |it| it.offers.clone()), |it| offers(&it.unwrap_or_default()))}
                {keyed(move || kind.get(), tools)}
            </div>
            {keyed(move || kind.get(), content)}
        </section>
    }
}

fn figure(id: PanelId, body: Memo<Body>) -> AnyView {
    let figure = Memo::new(move |last: Option<&Figure>| match body.get() {
        Body::Figure(figure) => figure,
        _ => last.cloned().unwrap_or(Figure::Causes(Vec::new())),
    });
    let session = session();
    let graph = RwSignal::new_local(None::<Shape>);
    let request = |body: &Body| match body {
        Body::Figure(Figure::Graph(state)) => Some(Request::Graph { key: state.key }),
        _ => None,
    };
    session.follow_frames(
        move || {
            session.overview.track();
            body.with(request)
        },
        move |_, frame| request(&frame.panel(id)?.body),
        move |request, reply| {
            if let Request::Graph { key } = request {
                graph.set(Some(Shape { key, graph: reply.content("Graph")? }));
            }
            Ok(())
        },
    );
    view! {
        <FigureView
            figure=figure.into()
            graph=graph.read_only()
            selected=Memo::new(move |_| session.shown.get().selection).into()
            unsigned=Signal::derive(move || session.cursor.get().unsigned)
            on_select=Callback::new(move |subject| session.select(subject))
            on_seek=Callback::new(move |step| session.seek(step))
            on_unsigned=Callback::new(move |unsigned| session.set_unsigned(unsigned))
        />
    }
    .into_any()
}
