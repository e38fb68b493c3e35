//! When to run the engine: a state machine that takes an event and gives commands, and itself does nothing.
//!
//! One run is under way at a time. If it is out of date before it ends, a short one is waited for and a long one is
//! killed, which costs a new worker. Where runs are slow, the next one waits for a pause in typing.

/// How long an outdated run may go on, and how long typing must pause before a slow run starts.
const PATIENCE_MS: u32 = 300;

/// Counts the changes after which earlier answers no longer hold.
pub type Revision = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The text has changed.
    Edited,
    /// The options or the whole input have changed, or the user has asked for another try.
    Requested,
    /// The user has cancelled, or the run has failed.
    Halted,
    /// The worker is gone.
    Crashed,
    Finished {
        run: Revision,
        took_ms: u32,
    },
    PauseOver(Revision),
    PatienceOver {
        run: Revision,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Run the engine, and send [`Event::Finished`] however that ends.
    Run(Revision),
    Send {
        event: Event,
        after_ms: u32,
    },
    KillWorker,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Idle,
    /// A run is due once typing pauses.
    Pausing,
    Running,
    /// A run is due once this earlier one is over.
    Outdated {
        run: Revision,
    },
    Halted,
}

#[derive(Default)]
pub struct Schedule {
    state: State,
    revision: Revision,
    /// The last run took longer than [`PATIENCE_MS`].
    slow: bool,
    /// The last change was an edit, so more are likely.
    typing: bool,
    /// The engine has crashed since the last change.
    crashed: bool,
}

impl Schedule {
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// Nothing runs until the next change.
    pub fn is_halted(&self) -> bool {
        self.state == State::Halted
    }

    pub fn handle(&mut self, event: Event) -> Vec<Command> {
        match (event, self.state) {
            (Event::Edited | Event::Requested, _) => self.change(event == Event::Edited),
            (Event::Halted, _) => self.halt(),
            // The same input would only crash it again.
            (Event::Crashed, _) if self.crashed || self.is_halted() => self.halt(),
            (Event::Crashed, _) => {
                self.crashed = true;
                self.revision += 1;
                vec![self.run()]
            }
            (Event::Finished { run, took_ms }, State::Running) if run == self.revision => {
                self.slow = took_ms > PATIENCE_MS;
                self.state = State::Idle;
                Vec::new()
            }
            (Event::Finished { run, took_ms }, State::Outdated { run: awaited }) if run == awaited => {
                self.slow = took_ms > PATIENCE_MS;
                vec![self.run_or_pause()]
            }
            (Event::PatienceOver { run }, State::Outdated { run: awaited }) if run == awaited => {
                self.slow = true;
                vec![Command::KillWorker, self.run_or_pause()]
            }
            (Event::PauseOver(revision), State::Pausing) if revision == self.revision => vec![self.run()],
            // These are about a run or a pause that something else has ended.
            (Event::Finished { .. } | Event::PatienceOver { .. } | Event::PauseOver(_), _) => Vec::new(),
        }
    }

    fn change(&mut self, typing: bool) -> Vec<Command> {
        let run = self.revision;
        self.revision += 1;
        self.typing = typing;
        self.crashed = false;
        match self.state {
            State::Idle | State::Pausing | State::Halted => vec![self.run_or_pause()],
            State::Running => {
                self.state = State::Outdated { run };
                vec![Command::Send { event: Event::PatienceOver { run }, after_ms: PATIENCE_MS }]
            }
            State::Outdated { .. } => Vec::new(),
        }
    }

    fn halt(&mut self) -> Vec<Command> {
        self.revision += 1;
        self.state = State::Halted;
        vec![Command::KillWorker]
    }

    fn run_or_pause(&mut self) -> Command {
        if self.slow && self.typing {
            self.state = State::Pausing;
            return Command::Send { event: Event::PauseOver(self.revision), after_ms: PATIENCE_MS };
        }
        self.run()
    }

    fn run(&mut self) -> Command {
        self.state = State::Running;
        Command::Run(self.revision)
    }
}

#[cfg(test)]
mod tests {
    use super::{Command::*, Event::*, *};

    fn after(events: &[Event]) -> Schedule {
        let mut schedule = Schedule::default();
        for &event in events {
            schedule.handle(event);
        }
        schedule
    }

    fn later(event: Event) -> Command {
        Send { event, after_ms: PATIENCE_MS }
    }

    #[test]
    fn while_runs_are_quick_each_edit_runs_at_once() {
        let mut schedule = after(&[Requested, Finished { run: 1, took_ms: 5 }]);
        assert_eq!(schedule.handle(Edited), [Run(2)]);
    }

    #[test]
    fn edits_during_a_run_lead_to_one_more() {
        let mut schedule = after(&[Requested]);
        assert_eq!(schedule.handle(Edited), [later(PatienceOver { run: 1 })]);
        assert_eq!(schedule.handle(Edited), []);
        assert_eq!(schedule.handle(Finished { run: 1, took_ms: 5 }), [Run(3)]);
        assert_eq!(schedule.handle(PatienceOver { run: 1 }), []);
    }

    #[test]
    fn a_long_outdated_run_is_killed_and_its_end_ignored() {
        let mut schedule = after(&[Requested, Requested]);
        assert_eq!(schedule.handle(PatienceOver { run: 1 }), [KillWorker, Run(2)]);
        assert_eq!(schedule.handle(Finished { run: 1, took_ms: 400 }), []);
        assert_eq!(schedule.handle(Requested), [later(PatienceOver { run: 2 })]);
    }

    #[test]
    fn after_a_slow_run_typing_must_pause_but_a_click_need_not() {
        let mut schedule = after(&[Requested, Finished { run: 1, took_ms: 900 }]);
        assert_eq!(schedule.handle(Edited), [later(PauseOver(2))]);
        assert_eq!(schedule.handle(Edited), [later(PauseOver(3))]);
        assert_eq!(schedule.handle(PauseOver(2)), []);
        assert_eq!(schedule.handle(PauseOver(3)), [Run(3)]);
        schedule.handle(Finished { run: 3, took_ms: 900 });
        assert_eq!(schedule.handle(Requested), [Run(4)]);
    }

    #[test]
    fn a_halt_outdates_the_run_and_lasts_until_the_next_change() {
        let mut schedule = after(&[Requested, Edited]);
        assert_eq!(schedule.handle(Halted), [KillWorker]);
        assert_eq!(schedule.handle(PatienceOver { run: 1 }), []);
        assert_eq!(schedule.handle(Finished { run: 1, took_ms: 5 }), []);
        assert!(schedule.is_halted());
        assert_eq!(schedule.handle(Edited), [Run(4)]);
    }

    #[test]
    fn each_input_gets_one_more_try_after_a_crash() {
        let mut schedule = after(&[Requested]);
        assert_eq!(schedule.handle(Crashed), [Run(2)]);
        schedule.handle(Crashed);
        assert!(schedule.is_halted());
        assert_eq!(schedule.handle(Edited), [Run(4)]);
        assert_eq!(schedule.handle(Crashed), [Run(5)]);
    }
}
