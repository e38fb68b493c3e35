//! The choice of view, and the options that each view has.

use crate::protocol::{Comparison, Control, FunctionEntry, Options, Profile, Release, View};
use crate::session::{Dialog, Session, session};
use crate::widgets::{button, choice, icon_button, keyed, switch};
use leptos::prelude::*;

#[component]
pub fn ViewTabs() -> impl IntoView {
    let session = session();
    let tab = move |&view: &View| {
        button(view.title(), "tab")
            .tip(view.facts().summary)
            .pressed(move || session.options.with(|options| options.view == view))
            .on(move || session.configure(|options| options.view = view))
    };
    let strip = NodeRef::<leptos::html::Nav>::new();
    let shown = Memo::new(move |_| session.options.with(|options| View::ALL.iter().position(|it| *it == options.view)));
    // Where the tabs do not all fit, the chosen one stays in sight.
    Effect::new(move || {
        if let (Some(strip), Some(index)) = (strip.get(), shown.get()) {
            let hidden = strip.scroll_width() - strip.client_width();
            strip.set_scroll_left(hidden * index as i32 / (View::ALL.len() as i32 - 1));
        }
    });
    view! { <nav class="view-tabs" aria-label="Views" node_ref=strip>{View::ALL.iter().map(tab).collect_view()}</nav> }
}

#[component]
pub fn ViewOptions() -> impl IntoView {
    let session = session();
    let control = move |control: &Control| match control {
        Control::Profile => profile(session),
        Control::UseListOrder => use_list_order(session),
        Control::Comparison => comparison(session),
        Control::Unsigned => unsigned(session),
        Control::Pins => pins(session),
        Control::Specialization => specialization(session),
    };
    let of_view = move |view: View| view.facts().controls.iter().map(control).collect::<Vec<_>>().into_any();
    view! {
        <div class="bar options" role="group" aria-label="Options">
            {keyed(move || session.frame.with(|frame| frame.function.clone()), move |it| function(session, it))}
            {only_function(session)}
            {release(session)}
            {keyed(move || session.options.with(|options| options.view), of_view)}
        </div>
    }
}

fn function(session: Session, shown: Option<FunctionEntry>) -> AnyView {
    let first_step = shown.as_ref().and_then(|function| function.step);
    let name = shown.map_or("Functions".to_owned(), |it| it.demangled.unwrap_or_else(|| format!("@{}", it.name)));
    view! {
        <span class="function">
            {button(name, "button picker")
                .icon("function")
                .tip("Search for a function, a variable or a source line (F)")
                .on(move || session.dialog.set(Some(Dialog::Search)))}
            {first_step.map(|step| icon_button("Go to this function’s first step", "enter").on(move || session.seek(step)))}
        </span>
    }
    .into_any()
}

fn option<T: Send + Sync + 'static>(session: Session, read: fn(&Options) -> T) -> Signal<T> {
    Signal::derive(move || session.options.with(read))
}

fn chip(text: &str, tip: &str, remove: impl Fn() + 'static) -> AnyView {
    button(text, "button small chip").icon("close").tip(tip).on(remove)
}

fn only_function(session: Session) -> AnyView {
    keyed(
        move || session.options.with(|options| options.function.clone()),
        move |name| {
            let chip = |name: String| {
                let label = format!("only @{}", name.trim_start_matches('@'));
                chip(&label, "Trace every function again", move || session.configure(|options| options.function = None))
            };
            name.map(chip).into_any()
        },
    )
}

/// Always says which release answers, except under a profile that has an IR of its own and so says it itself.
fn release(session: Session) -> AnyView {
    let choices = || std::iter::once(None).chain(Release::ALL.iter().copied().map(Some));
    let shown = move || {
        let (is_own_ir, is_automatic) = session.options.with(|options| {
            (options.view.has_profiles() && options.profile.release().is_none(), options.llvm.is_none())
        });
        (!is_own_ir).then(|| is_automatic.then(|| session.overview.with(|overview| overview.llvm)))
    };
    let picker = move |found: Option<Release>| {
        let automatic = found.map_or("Auto".to_owned(), |found| format!("{} (auto)", found.name()));
        choice(
            "LLVM",
            choices().map(|release| release.map_or(automatic.clone(), |release| release.name().to_owned())).collect(),
            Signal::derive(move || {
                session.options.with(|options| choices().position(|it| it == options.llvm).unwrap_or(0))
            }),
            Callback::new(move |index| {
                session.configure(|options| options.set_release(choices().nth(index).flatten()))
            }),
        )
    };
    keyed(shown, move |shown| shown.map(picker).into_any())
}

fn profile(session: Session) -> AnyView {
    // The default profile stands for that of the release which answers.
    let followed = move || match session.options.with(|options| options.profile) {
        profile if profile == Profile::default() => session.overview.with(|overview| overview.llvm.profile()),
        profile => profile,
    };
    choice(
        "Profile",
        Profile::ALL.iter().map(|profile| profile.title().to_owned()).collect(),
        Signal::derive(move || Profile::ALL.iter().position(|it| *it == followed()).unwrap_or(0)),
        Callback::new(move |index: usize| session.configure(|options| options.set_profile(Profile::ALL[index]))),
    )
}

fn use_list_order(session: Session) -> AnyView {
    switch(
        "Use-list order",
        "Keep use-list order, as llvm-as and opt do. Without it, constants are sorted and no shuffle is written.",
        option(session, |options| options.use_list_order),
        Callback::new(move |keep| session.configure(|options| options.use_list_order = keep)),
    )
}

/// What an enumerator can be compared with: nothing, or each profile with and without use-list order.
fn comparisons() -> impl Iterator<Item = Option<Comparison>> {
    let sides = |&profile| [true, false].map(|use_list_order| Some(Comparison { profile, use_list_order }));
    std::iter::once(None).chain(Profile::ALL.iter().flat_map(sides))
}

fn comparison(session: Session) -> AnyView {
    let title = |side: Option<Comparison>| match side {
        None => "Nothing".to_owned(),
        Some(side) => format!("{}{}", side.profile.title(), if side.use_list_order { "" } else { ", no order" }),
    };
    choice(
        "Compare with",
        comparisons().map(title).collect(),
        option(session, |options| comparisons().position(|side| side == options.compare).unwrap_or(0)),
        Callback::new(move |index| session.configure(|options| options.compare = comparisons().nth(index).flatten())),
    )
}

fn unsigned(session: Session) -> AnyView {
    switch(
        "Unsigned",
        "Read integers and ranges as unsigned. LLVM prints them as signed.",
        Signal::derive(move || session.cursor.get().unsigned),
        Callback::new(move |unsigned| session.set_unsigned(unsigned)),
    )
}

/// Off, by LLVM's rules, or for every call with a constant; and the calls that were asked for one by one.
fn specialization(session: Session) -> AnyView {
    let mode = choice(
        "Specialize",
        ["Off", "As LLVM", "Forced"].map(str::to_owned).into(),
        option(session, |options| options.specialize.map_or(0, |settings| 1 + usize::from(settings.force))),
        Callback::new(move |index: usize| {
            session.configure(|options| {
                let mut settings = options.specialize.unwrap_or_default();
                settings.force = index == 2;
                options.specialize = (index > 0).then_some(settings);
            })
        }),
    );
    let call = move |call: String| {
        chip(&format!("specialize {call}"), "Do not specialize this call", move || {
            session.configure(|options| options.specialize_calls.retain(|it| *it != call))
        })
    };
    let calls = keyed(
        move || session.options.with(|options| options.specialize_calls.clone()),
        move |calls| calls.into_iter().map(call).collect::<Vec<_>>().into_any(),
    );
    (mode, calls).into_any()
}

fn pins(session: Session) -> AnyView {
    let pin = move |pin: String| {
        chip(&pin.clone(), "Remove this pin", move || session.configure(|options| options.pins.retain(|it| *it != pin)))
    };
    keyed(
        move || session.options.with(|options| options.pins.clone()),
        move |pins| pins.into_iter().map(pin).collect::<Vec<_>>().into_any(),
    )
}
