//! Keeps the engine's run in step with the input and the options, by carrying out the schedule's commands.

use super::schedule::{Command, Event, Revision};
use super::{Session, Status};
use crate::host::{HostError, editor, engine, sleep};
use crate::protocol::{Bookmark, Cursor, Export, Frame, Front, Options, Overview, Release, Response};
use leptos::{prelude::*, task::spawn_local};
use web_sys::Blob;

/// An engine that has had an input of this many bytes holds enough memory to be worth replacing.
const LARGE: f64 = 2e6;

#[derive(Default)]
pub(super) struct Runs {
    /// The size of the largest input that the engine has had.
    largest: f64,
    last_good: Option<(Options, Blob)>,
    /// The input whose reading the editor shows, with the member and the release of that reading.
    decoded: Option<(Blob, Option<u32>, Release)>,
}

impl Session {
    pub(super) fn revision(self) -> Revision {
        self.schedule.read_value().revision()
    }

    fn send(self, event: Event) {
        let commands = self.schedule.write_value().handle(event);
        for command in commands {
            match command {
                Command::Run(revision) => spawn_local(self.run(revision)),
                Command::Send { event, after_ms } => spawn_local(async move {
                    sleep(after_ms as i32).await;
                    self.send(event);
                }),
                Command::KillWorker => engine::cancel(),
            }
        }
    }

    fn change(self, event: Event, status: Status) {
        self.playing.set(false);
        self.status.set(status);
        self.progress.set(None);
        self.send(event);
    }

    pub fn rerun(self) {
        self.change(Event::Requested, Status::Running);
    }

    /// Drops the results of the last input, which must not pass for those of the next.
    pub(super) fn forget_results(self) {
        self.runs.update_value(|runs| *runs = Runs { largest: runs.largest, ..Runs::default() });
        engine::reset();
        self.overview.set(Overview::default());
        self.frame.set(Frame::default());
    }

    pub fn cancel(self) {
        self.halt("The run was cancelled.".to_owned());
    }

    pub(super) fn halt(self, reason: String) {
        self.change(Event::Halted, Status::Halted(reason));
    }

    pub(super) fn recover(self, reason: &str) {
        self.change(Event::Crashed, Status::Running);
        if self.schedule.read_value().is_halted() {
            self.toast.set(None);
            self.status.set(Status::Halted(format!(
                "The engine crashed on this input, which is a bug in irscope. Your text is safe. {reason}"
            )));
        } else {
            self.fail(format!("The engine crashed and was restarted. Your text is safe. {reason}"));
        }
    }

    async fn run(self, revision: Revision) {
        let started = js_sys::Date::now();
        self.progress.set(None);
        if let Err(error) = self.run_and_show(revision).await
            && revision == self.revision()
        {
            self.halt(error.to_string());
        }
        self.send(Event::Finished { run: revision, took_ms: (js_sys::Date::now() - started) as u32 });
    }

    /// Ends a run whose revision has passed.
    fn still(self, revision: Revision) -> Result<(), HostError> {
        if revision == self.revision() { Ok(()) } else { Err(HostError::Lost) }
    }

    async fn run_on(self, revision: Revision, options: &Options, input: &Blob) -> Result<Overview, HostError> {
        self.still(revision)?;
        let response = engine::run(options.clone(), self.bookmark.get_value(), input).await?;
        self.still(revision)?;
        match response {
            Response::Overview(overview) => Ok(*overview),
            other => Err(HostError::unexpected(other)),
        }
    }

    /// WebAssembly never gives memory back, so a much smaller input gets a new worker.
    fn shed_memory(self, size: f64) {
        let mut runs = self.runs.write_value();
        if runs.largest > LARGE.max(4.0 * size) {
            engine::cancel();
            *runs = Runs::default();
        }
        runs.largest = runs.largest.max(size);
    }

    /// Runs, and shows the result with its first frame.
    async fn run_and_show(self, revision: Revision) -> Result<(), HostError> {
        let input = editor::input().await;
        self.still(revision)?;
        self.shed_memory(input.size());
        let mut options = self.options.get_untracked();
        let mut overview = self.run_on(revision, &options, &input).await?;
        if self.turn_to_notes(&overview) {
            return Ok(());
        }
        if self.follow_file_order(&overview) {
            options = self.options.get_untracked();
            overview = self.run_on(revision, &options, &input).await?;
        }
        if let Some((good_options, good)) = self.runs.with_value(|runs| runs.last_good.clone())
            && !overview.ready
        {
            // The last good result went with a worker that was replaced.
            self.run_on(revision, &good_options, &good).await?;
            overview = self.run_on(revision, &options, &input).await?;
        }
        // The panels stay mounted from run to run of one view, and so does the choice among them.
        let in_place = self.overview.with_untracked(|shown| shown.ready) && self.view.get_untracked() == options.view;
        let front = match overview.cursor.front {
            _ if in_place => self.cursor.get_untracked().front,
            Front::All => Front::Automatic,
            chosen => chosen,
        };
        let cursor = Cursor { front, ..overview.cursor };
        let reading = Some((input.clone(), options.member, overview.llvm));
        if overview.decoded && self.runs.with_value(|runs| runs.decoded != reading) {
            let text = engine::export(&Export::Source, cursor).await?;
            self.still(revision)?;
            editor::show(&text).await;
            self.runs.update_value(|runs| runs.decoded = reading);
        }
        let staged = if overview.ready { Some(self.stage(cursor, in_place).await?) } else { None };
        // The editor reads the input while the engine runs.
        editor::until_shown().await;
        self.still(revision)?;

        self.view.set(options.view);
        if overview.ready && !overview.stale {
            self.runs.update_value(|runs| runs.last_good = Some((options, input)));
        }
        overview.notices.retain(|notice| !(self.embedded && notice.about_notes));
        editor::set_problems(&overview.notices);
        self.check_asked(&overview);
        self.overview.set(overview);
        self.status.set(Status::Idle);
        // A tab may have been clicked since.
        self.cursor.update(|now| *now = Cursor { front: if in_place { now.front } else { front }, ..cursor });
        match staged {
            Some(staged) => self.show(cursor, staged),
            None => {
                self.frame.set(Frame::default());
                self.save_settings();
            }
        }
        Ok(())
    }

    /// Runs again after a change of the text.
    pub(super) fn run_edited(self) {
        // At the start there is no result to follow the text.
        self.bookmark.update_value(|it: &mut Bookmark| it.end |= it.step == 0 && it.meaning.is_none());
        self.reveal.set_value(None);
        self.change(Event::Edited, Status::Running);
    }
}
