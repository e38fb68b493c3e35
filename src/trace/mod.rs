//! Recording what an algorithm does, so that any moment of it can be shown.
//!
//! An algorithm is generic over an [`Observer`] and reports small fixed-size events to it. [`Silent`] compiles to
//! nothing; a [`Log`] keeps the events. Nothing is ever replayed or undone: the state at a step is looked up. A
//! [`History`] finds the last event about a subject by binary search, and a [`Stack`] keeps every version of a
//! worklist. A seek therefore costs the same wherever it lands.

mod history;
mod stack;

pub(crate) use history::History;
pub(crate) use stack::{Stack, Version};

/// How many events have happened. The first event is step 1, and step 0 is the start.
pub(crate) type Step = u32;

/// The most events that a log keeps. The algorithm runs to its end all the same.
pub(crate) const MAX_STEPS: usize = 8_000_000;

#[cfg(test)]
thread_local! {
    /// Lets a test reach the limit without millions of steps.
    pub(crate) static LIMIT: std::cell::Cell<usize> = const { std::cell::Cell::new(MAX_STEPS) };
}

/// Hears the events of an algorithm.
pub(crate) trait Observer<E> {
    /// Whether anybody listens. Guard work that only serves an event with it.
    const ACTIVE: bool;

    /// Reports an event. Gives its step, for later events to name as their cause, or 0 if it was not kept.
    fn emit(&mut self, event: E) -> Step;
}

/// An observer behind a pointer, for an algorithm that is too large to compile once for each observer.
pub(crate) trait Listener<E> {
    fn hear(&mut self, event: E) -> Step;
}

impl<E, O: Observer<E>> Listener<E> for O {
    fn hear(&mut self, event: E) -> Step {
        self.emit(event)
    }
}

/// `None` if nobody listens.
pub(crate) fn listener<E, O: Observer<E>>(observer: &mut O) -> Option<&mut dyn Listener<E>> {
    if O::ACTIVE { Some(observer) } else { None }
}

/// The observer of a run that only wants the result.
#[derive(Clone)]
pub(crate) struct Silent;

impl<E> Observer<E> for Silent {
    const ACTIVE: bool = false;

    #[inline(always)]
    fn emit(&mut self, _: E) -> Step {
        0
    }
}

/// The events of a run, up to a limit.
pub(crate) struct Log<E> {
    events: Vec<E>,
    limit: usize,
    cut: bool,
}

impl<E> Default for Log<E> {
    fn default() -> Self {
        #[cfg(test)]
        let limit = LIMIT.get();
        #[cfg(not(test))]
        let limit = MAX_STEPS;
        Log { events: Vec::new(), limit, cut: false }
    }
}

impl<E> Log<E> {
    /// The last step.
    pub(crate) fn steps(&self) -> Step {
        self.events.len() as Step
    }

    /// Whether events were dropped at the limit.
    pub(crate) fn is_cut(&self) -> bool {
        self.cut
    }

    /// The event that led to `step`. The start has none.
    pub(crate) fn get(&self, step: Step) -> Option<&E> {
        self.events.get((step as usize).checked_sub(1)?)
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (Step, &E)> + Clone {
        self.events.iter().enumerate().map(|(index, event)| (index as Step + 1, event))
    }
}

impl<E> Observer<E> for Log<E> {
    const ACTIVE: bool = true;

    #[inline]
    fn emit(&mut self, event: E) -> Step {
        if self.events.len() == self.limit {
            self.cut = true;
            return 0;
        }
        self.events.push(event);
        self.steps()
    }
}

#[cfg(test)]
mod tests;
