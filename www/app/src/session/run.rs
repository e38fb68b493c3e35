//! Keeps the engine's run in step with the input and the options.
//!
//! One run is under way at a time. If it is out of date before it ends, a short one is waited for and a long one is
//! cancelled, which costs a new worker.

use super::{Session, Status};
use crate::host::{editor, engine, sleep};
use crate::protocol::{Bookmark, Cursor, Export, Frame, Front, Options, Overview, Response};
use leptos::{prelude::*, task::spawn_local};
use web_sys::Blob;

/// How long an outdated run may go on, and how long typing must pause before a slow one starts.
const PATIENCE_MS: i32 = 300;

#[derive(Default)]
pub(super) struct Runs {
    /// Counts the changes that call for a run.
    pub turn: u32,
    /// The turn that the engine works on.
    working_on: Option<u32>,
    driving: bool,
    slow: bool,
    /// The turn that was started to recover from a crash.
    retry: Option<u32>,
    last_good: Option<(Options, Blob)>,
    /// The input whose reading the editor shows.
    decoded: Option<Blob>,
}

impl Session {
    pub(super) fn turn(self) -> u32 {
        self.runs.with_value(|runs| runs.turn)
    }

    pub fn rerun(self) {
        self.playing.set(false);
        self.status.set(Status::Running);
        self.runs.update_value(|runs| runs.turn += 1);
        let (driving, outdated) = self.runs.with_value(|runs| (runs.driving, runs.working_on));
        if !driving {
            self.runs.update_value(|runs| runs.driving = true);
            spawn_local(self.drive());
        } else if outdated.is_some() {
            spawn_local(async move {
                sleep(PATIENCE_MS).await;
                if self.runs.with_value(|runs| runs.working_on == outdated) {
                    engine::cancel();
                }
            });
        }
    }

    /// Drops the results of the last input, which must not pass for those of the next.
    pub(super) fn forget_results(self) {
        self.runs.update_value(|runs| (runs.last_good, runs.decoded, runs.slow) = (None, None, false));
        engine::reset();
        self.overview.set(Overview::default());
        self.frame.set(Frame::default());
    }

    pub fn cancel(self) {
        self.halt("The run was cancelled.".to_owned());
        engine::cancel();
    }

    fn halt(self, reason: String) {
        self.runs.update_value(|runs| runs.turn += 1);
        self.playing.set(false);
        self.status.set(Status::Halted(reason));
    }

    /// Starts again after a crash, but only once for the same input.
    pub(super) fn recover(self, reason: &str) {
        if self.runs.with_value(|runs| runs.retry == Some(runs.turn)) {
            self.toast.set(None);
            self.halt(format!(
                "The engine crashed on this input, which is a bug in irscope. Your text is safe. {reason}"
            ));
        } else {
            self.fail(format!("The engine crashed and was restarted. Your text is safe. {reason}"));
            self.rerun();
            self.runs.update_value(|runs| runs.retry = Some(runs.turn));
        }
    }

    async fn drive(self) {
        while self.status.get_untracked() == Status::Running {
            let turn = self.turn();
            if self.runs.with_value(|runs| runs.slow) {
                sleep(PATIENCE_MS).await;
            }
            let input = editor::input().await;
            if turn != self.turn() {
                continue;
            }
            let started = js_sys::Date::now();
            self.runs.update_value(|runs| runs.working_on = Some(turn));
            let outcome = self.run_once(turn, input).await;
            let slow = js_sys::Date::now() - started > f64::from(PATIENCE_MS);
            self.runs.update_value(|runs| (runs.working_on, runs.slow) = (None, slow));
            if outcome.is_none() && turn == self.turn() {
                self.halt("The engine gave no answer.".to_owned());
            }
        }
        self.runs.update_value(|runs| runs.driving = false);
    }

    async fn run_on(self, turn: u32, options: &Options, input: &Blob) -> Option<Overview> {
        let response = engine::run(options.clone(), self.bookmark.get_value(), input).await;
        match response.filter(|_| turn == self.turn())? {
            Response::Overview(overview) => return Some(*overview),
            Response::Refused(reason) => self.halt(reason),
            _ => {}
        }
        None
    }

    /// Runs, and shows the result with its first frame, unless `turn` has passed by then.
    async fn run_once(self, turn: u32, input: Blob) -> Option<()> {
        let options = self.options.get_untracked();
        let mut overview = self.run_on(turn, &options, &input).await?;
        if let Some((good_options, good)) = self.runs.with_value(|runs| runs.last_good.clone())
            && !overview.ready
        {
            // The last good result went with a worker that was replaced.
            self.run_on(turn, &good_options, &good).await?;
            overview = self.run_on(turn, &options, &input).await?;
        }
        // The panels stay mounted from run to run of one view, and so does the choice among them.
        let in_place = self.overview.with_untracked(|shown| shown.ready) && self.view.get_untracked() == options.view;
        let front = if in_place { self.cursor.get_untracked().front } else { Front::Automatic };
        let cursor = Cursor { front, ..overview.cursor };
        if overview.decoded
            && self.runs.with_value(|runs| runs.decoded.as_ref() != Some(&input))
            && let Ok(text) = engine::export(&Export::Source, cursor).await
            && turn == self.turn()
        {
            editor::show(&text).await;
            self.runs.update_value(|runs| runs.decoded = Some(input.clone()));
        }
        let staged = if overview.ready { Some(self.stage(cursor, in_place).await?) } else { None };
        self.until_shown().await;
        if turn != self.turn() {
            return None;
        }

        self.view.set(options.view);
        if overview.ready && !overview.stale {
            self.runs.update_value(|runs| runs.last_good = Some((options, input)));
        }
        editor::set_problems(&overview.notices);
        self.overview.set(overview);
        self.status.set(Status::Idle);
        // A tab may have been clicked since.
        self.cursor.update(|now| *now = Cursor { front: if in_place { now.front } else { front }, ..cursor });
        match staged {
            Some(staged) => self.show(cursor, staged),
            None => self.frame.set(Frame::default()),
        }
        Some(())
    }

    /// Runs again after a change of the text.
    pub(super) fn run_edited(self) {
        // At the start there is no result to follow the text.
        self.bookmark.update_value(|it: &mut Bookmark| it.end |= it.step == 0 && it.meaning.is_none());
        self.reveal.set_value(None);
        self.rerun();
    }
}
