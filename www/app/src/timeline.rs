//! The one timeline that every view shares: the step's sentence, the transport buttons and the slider.

use crate::host::{page, sleep};
use crate::protocol::{Overview, Phase};
use crate::session::{Session, Status, session};
use crate::text::rich;
use crate::widgets::{boolean, choice, count, icon_button, keyed, percent, when};
use leptos::{prelude::*, task::spawn_local};

/// A speed's name, and the milliseconds that a step is shown for.
const SPEEDS: [(&str, i32); 6] = [("½×", 2000), ("1×", 1000), ("2×", 500), ("4×", 250), ("10×", 100), ("50×", 20)];
/// Phases closer together than this share of the slider get one mark.
const FINEST: f64 = 0.008;

/// A way to move along the timeline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    First,
    PreviousPhase,
    PreviousNote,
    Back,
    Forward,
    NextNote,
    NextPhase,
    Last,
}

impl Move {
    /// Where it leads, if anywhere.
    fn target(self, overview: &Overview, step: u32) -> Option<u32> {
        let phase_before = |limit: u32| overview.phases.partition_point(|phase| phase.start < limit);
        let target = match self {
            Move::First => 0,
            Move::PreviousPhase => overview.phases[..phase_before(step)].last().map_or(0, |phase| phase.start),
            Move::PreviousNote => *overview.notes.iter().rfind(|note| **note < step)?,
            Move::Back => step.checked_sub(1)?,
            Move::Forward => step + 1,
            Move::NextNote => *overview.notes.iter().find(|note| **note > step)?,
            Move::NextPhase => overview.phases.get(phase_before(step + 1)).map_or(overview.steps, |phase| phase.start),
            Move::Last => overview.steps,
        };
        Some(target)
    }

    fn target_in(self, session: Session) -> Option<u32> {
        let step = session.step();
        let target = session.overview.with(|overview| self.target(overview, step))?.min(session.last_in_reach());
        (target != step && session.status.get() == Status::Idle).then_some(target)
    }

    pub fn make(self, session: Session) {
        if self == Move::NextNote && is_asking(session) {
            return session.reveal_answer();
        }
        self.target_in(session).into_iter().for_each(|step| session.seek(step));
    }
}

/// Whether the timeline stands at a lesson's open question.
fn is_asking(session: Session) -> bool {
    session.cursor.with(|cursor| cursor.question == Some(cursor.step))
}

/// Starts or stops playback. From the end it starts over.
pub fn toggle_playback(session: Session) {
    let play = !session.playing.get_untracked();
    if play {
        session.advance_to(untrack(|| Move::Forward.target_in(session)).unwrap_or(0));
    }
    session.playing.set(play);
}

fn play(session: Session, speed: RwSignal<usize>) {
    let playing = Memo::new(move |_| session.playing.get());
    Effect::new(move || {
        if !playing.get() {
            return;
        }
        // It is disposed of when the effect runs again, which ends the loop.
        let this_playback = StoredValue::new(());
        spawn_local(async move {
            loop {
                // A lesson's note takes longer to read than a step.
                let noted =
                    session.overview.with_untracked(|it| it.notes.contains(&session.cursor.get_untracked().step));
                sleep(SPEEDS[speed.get_untracked()].1 * if noted { 4 } else { 1 }).await;
                match untrack(|| Move::Forward.target_in(session)) {
                    _ if this_playback.is_disposed() => return,
                    Some(step) => session.advance_to(step),
                    None => return session.playing.set(false),
                }
            }
        });
    });
}

#[component]
pub fn Timeline() -> impl IntoView {
    let session = session();
    let remembered = page::preference("speed").and_then(|name| SPEEDS.iter().position(|speed| speed.0 == name));
    let speed = RwSignal::new(remembered.unwrap_or(1));
    play(session, speed);
    let set_speed = move |index: usize| {
        speed.set(index);
        page::set_preference("speed", SPEEDS[index].0);
    };
    let mover = move |label: &str, key: &str, icon, way: Move| {
        icon_button(label, icon)
            .tip(format!("{label} ({key})"))
            .disabled(move || way.target_in(session).is_none())
            .on(move || way.make(session))
    };
    let playing = move || session.playing.get();
    view! {
        <section class="timeline" aria-label="Timeline" data-step=move || session.frame.with(|it| it.step.to_string())>
            <Narration />
            <div class="transport">
                <div class="moves">
                    {mover("First step", "Home", "first", Move::First)}
                    {mover("Previous phase", "Shift ←", "rewind", Move::PreviousPhase)}
                    {mover("Step back", "←", "back", Move::Back)}
                    <button
                        type="button"
                        class="button primary play"
                        data-icon=move || if playing() { "pause" } else { "play" }
                        disabled=move || session.steps() == 0
                        on:click=move |_| toggle_playback(session)
                    >
                        <span class="label">{move || if playing() { "Pause" } else { "Play" }}</span>
                    </button>
                    {mover("Step forward", "→", "forward", Move::Forward)}
                    {mover("Next phase", "Shift →", "skip", Move::NextPhase)}
                    {mover("Last step", "End", "last", Move::Last)}
                </div>
                <Slider />
                <p class="counter"><b>{move || count(session.step())}</b>" / "{move || count(session.steps())}</p>
                {choice("Speed", SPEEDS.map(|speed| speed.0.to_owned()).into(), speed.into(), Callback::new(set_speed))}
            </div>
        </section>
    }
}

#[component]
fn Narration() -> impl IntoView {
    let session = session();
    let phase = move || {
        let index = session.frame.with(|frame| frame.phase)?;
        session.overview.with(|overview| Some(overview.phases.get(index as usize)?.title.clone()))
    };
    let lesson = move || {
        let note = move || session.frame.with(|frame| frame.note.clone());
        let draw =
            |note: Option<_>| note.map(|note| view! { <p data-icon="bulb"><span>{rich(&note)}</span></p> }).into_any();
        let wording = move || match is_asking(session) {
            true => ("Reveal", "Take the step that the question is about (N)"),
            false => ("Next note", "Go to the lesson’s next note (N)"),
        };
        view! {
            <div class="lesson">
                {keyed(note, draw)}
                // It is one button with two names, so that it keeps the focus.
                <button
                    type="button"
                    class="button small"
                    class:primary=move || is_asking(session)
                    data-tip=move || wording().1
                    aria-disabled=move || boolean(!is_asking(session) && Move::NextNote.target_in(session).is_none())
                    on:click=move |_| Move::NextNote.make(session)
                >
                    <span class="label">{move || wording().0}</span>
                </button>
            </div>
        }
        .into_any()
    };
    view! {
        // Playback would queue more speech than anyone could follow.
        <div class="narration" aria-live=move || if session.playing.get() { "off" } else { "polite" }>
            <div class="step" tabindex="0" role="group" aria-label="This step" aria-atomic="true">
                <p class="phase">{phase}</p>
                <p class="sentence">{keyed(move || session.frame.with(|it| it.sentence.clone()), |text| rich(&text))}</p>
            </div>
            {when(move || session.overview.with(|overview| !overview.notes.is_empty()), lesson)}
        </div>
    }
}

/// The phases' places on the slider, from 0 to 1.
fn phase_marks(phases: &[Phase], steps: u32) -> Vec<f64> {
    let mut marks: Vec<f64> = Vec::new();
    for share in phases.iter().map(|phase| f64::from(phase.start) / f64::from(steps.max(1))) {
        if share - marks.last().unwrap_or(&0.0) >= FINEST && share < 1.0 {
            marks.push(share);
        }
    }
    marks
}

#[component]
fn Slider() -> impl IntoView {
    let session = session();
    let share = move |step: u32| f64::from(step) / f64::from(session.steps().max(1));
    let marks = move |class: &'static str, places: Vec<f64>| {
        places.into_iter().map(|place| view! { <i class=class style:left=percent(place) /> }).collect_view().into_any()
    };
    let phases = move || session.overview.with(|overview| phase_marks(&overview.phases, overview.steps));
    let notes = move || session.overview.with(|overview| overview.notes.clone()).into_iter().map(share).collect();
    let input = NodeRef::<leptos::html::Input>::new();
    Effect::new(move || {
        let Some(input) = input.get() else { return };
        // In this order, since a value is clamped to the maximum of the moment.
        input.set_max(&session.steps().to_string());
        input.set_value(&session.step().to_string());
    });
    view! {
        <div class="slider">
            <div class="track" aria-hidden="true">
                <span class="done" style:width=move || percent(share(session.step())) />
                {keyed(phases, move |places| marks("phase-mark", places))}
                {keyed(notes, move |places| marks("note-mark", places))}
            </div>
            <input
                type="range"
                aria-label="Step"
                min="0"
                node_ref=input
                on:input=move |event| session.seek(event_target_value(&event).parse().unwrap_or(0))
            />
        </div>
    }
}
