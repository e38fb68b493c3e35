//! How far the work on an input has come, for the page's progress bar.
//!
//! Each stage takes a fixed share of what is left of the bar, about its share of the time on large modules. Within a
//! stage, a [`Meter`] counts the work itself: bytes, functions, blocks. Only a thread that has a listener reports, so
//! for the command line a meter is one comparison that never holds.

use std::cell::RefCell;
use std::ops::Range;

/// In their order. A run leaves out those that its input does not need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Parse,
    ReadBitcode,
    Verify,
    Disassemble,
    Run,
    Index,
}

impl Stage {
    fn title(self) -> &'static str {
        match self {
            Stage::Parse => "Parsing",
            Stage::ReadBitcode => "Reading bitcode",
            Stage::Verify => "Verifying",
            Stage::Disassemble => "Disassembling",
            Stage::Run => "Recording the steps",
            Stage::Index => "Indexing the steps",
        }
    }

    /// How many percent of the work that is left at its start it does.
    fn share(self) -> u32 {
        match self {
            Stage::Parse => 50,
            Stage::ReadBitcode => 30,
            Stage::Verify => 10,
            Stage::Disassemble => 35,
            Stage::Run => 80,
            Stage::Index => 100,
        }
    }
}

/// Hears the title of the stage, and how many percent of all the work are done.
pub(crate) type Listener = Box<dyn FnMut(&'static str, u32)>;

struct Bar {
    listener: Listener,
    /// The latest stage of this run.
    stage: Option<Stage>,
    /// The percent that the stage fills, and how far it has come.
    part: Range<u32>,
    percent: u32,
}

thread_local! {
    static BAR: RefCell<Option<Bar>> = const { RefCell::new(None) };
}

pub(crate) fn listen(listener: Listener) {
    BAR.set(Some(Bar { listener, stage: None, part: 0..0, percent: 0 }));
}

/// Empties the bar, for the next run.
pub(crate) fn restart() {
    if let Some(bar) = BAR.take() {
        listen(bar.listener);
    }
}

impl Bar {
    /// The bar never goes back, though a text is parsed again after a repair, or for another release.
    fn show(&mut self, stage: Stage, done: usize, total: usize) {
        let is_new = Some(stage) > self.stage;
        if is_new {
            let start = self.part.end;
            (self.stage, self.part) = (Some(stage), start..start + (100 - start) * stage.share() / 100);
        }
        let percent = self.part.start + (self.part.len() as u64 * done.min(total) as u64 / total as u64) as u32;
        if is_new || (self.stage == Some(stage) && percent > self.percent) {
            self.percent = percent;
            (self.listener)(stage.title(), percent);
        }
    }
}

/// Measures one stage.
pub(crate) struct Meter {
    stage: Stage,
    total: usize,
    /// The amount of work at which there is something new to report.
    next: usize,
}

impl Meter {
    /// Starts a stage that has `total` units of work.
    pub(crate) fn start(stage: Stage, total: usize) -> Meter {
        let mut meter = Meter { stage, total: total.max(1), next: 0 };
        meter.report(0);
        meter
    }

    /// Says how many units are done in all.
    #[inline]
    pub(crate) fn reach(&mut self, done: usize) {
        if done >= self.next {
            self.report(done);
        }
    }

    #[cold]
    #[inline(never)]
    fn report(&mut self, done: usize) {
        self.next = BAR.with_borrow_mut(|bar| {
            let Some(bar) = bar else { return usize::MAX };
            bar.show(self.stage, done, self.total);
            done + self.total / 100 + 1
        });
    }
}
