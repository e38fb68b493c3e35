//! Keeps each part of the page supplied with what it shows.
//!
//! The browser takes far longer to draw than the engine to answer. So a frame is not shown until the rows, notes and
//! graph that it will need have come too, and a step is drawn once.

use super::Session;
use super::schedule::Revision;
use crate::host::HostError;
use crate::host::engine::{self, Reply};
use crate::protocol::{Cursor, Frame, Request, Response};
use leptos::{prelude::*, task::spawn_local};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

type Prefetch = Box<dyn Fn(Cursor, &Frame) -> Option<Request>>;
type Take = Box<dyn Fn(Request, Reply) -> Result<(), HostError>>;

pub(super) struct Subscription {
    /// What the part will ask for once a frame is shown.
    prefetch: Prefetch,
    take: Take,
    /// The request that was answered last, and in which revision.
    answered: RefCell<Option<(Revision, Request)>>,
    waiting: Cell<Option<Request>>,
    asking: Cell<bool>,
}

/// A frame, with the answers that go with it.
pub(super) struct Staged {
    pub frame: Frame,
    parts: Vec<(Weak<Subscription>, (Request, Reply))>,
}

impl Subscription {
    fn answer(&self, revision: Revision, request: Request, reply: Reply) -> Result<(), HostError> {
        self.answered.replace(Some((revision, request.clone())));
        (self.take)(request, reply)
    }

    fn has(&self, revision: Revision, wanted: &Request) -> bool {
        self.answered.borrow().as_ref().is_some_and(|(when, held)| *when == revision && covers(held, wanted))
    }
}

/// Whether the answer to one request will do for another.
fn covers(held: &Request, wanted: &Request) -> bool {
    match (held, wanted) {
        (Request::Annotations { cursor, first, last }, Request::Annotations { cursor: at, first: from, last: to }) => {
            cursor == at && first <= from && to <= last
        }
        (
            Request::Rows { cursor, panel, search, start, count },
            Request::Rows { cursor: at, panel: of, search: words, start: from, count: len },
        ) => (cursor, panel, search) == (at, of, words) && start <= from && from + len <= start + count,
        _ => held == wanted,
    }
}

impl Session {
    /// Keeps an answer up to date with a reactive request. One request is under way at a time, and those that are
    /// overtaken while they wait are dropped, so scrubbing or scrolling never builds a backlog.
    pub fn follow(
        self,
        request: impl Fn() -> Option<Request> + 'static,
        take: impl Fn(Request, Reply) -> Result<(), HostError> + 'static,
    ) {
        self.follow_dyn(Box::new(request), Box::new(|_, _| None), Box::new(take));
    }

    /// As [`Self::follow`], for a part that knows from a frame that is not shown yet what to `prefetch`.
    pub fn follow_frames(
        self,
        request: impl Fn() -> Option<Request> + 'static,
        prefetch: impl Fn(Cursor, &Frame) -> Option<Request> + 'static,
        take: impl Fn(Request, Reply) -> Result<(), HostError> + 'static,
    ) {
        self.follow_dyn(Box::new(request), Box::new(prefetch), Box::new(take));
    }

    fn follow_dyn(self, request: Box<dyn Fn() -> Option<Request>>, prefetch: Prefetch, take: Take) {
        let subscription = Rc::new(Subscription {
            prefetch,
            take,
            answered: RefCell::default(),
            waiting: Cell::default(),
            asking: false.into(),
        });
        self.subscriptions.update_value(|all| all.push(Rc::downgrade(&subscription)));
        // The part's owner holds the subscription, so that it hears nothing once the part is gone.
        let subscription = StoredValue::new_local(subscription);
        Effect::new(move || {
            let subscription = subscription.get_value();
            subscription.waiting.set(request());
            if !subscription.asking.replace(true) {
                spawn_local(self.serve(Rc::downgrade(&subscription)));
            }
        });
    }

    async fn serve(self, subscription: Weak<Subscription>) {
        let next = || {
            let subscription = subscription.upgrade()?;
            let request = subscription.waiting.take().filter(|request| !subscription.has(self.revision(), request));
            subscription.asking.set(request.is_some());
            request
        };
        while let Some(request) = next() {
            let revision = self.revision();
            if !self.answers() {
                continue;
            }
            let replies = self.check(engine::request_all(std::slice::from_ref(&request)).await);
            let reply = replies.and_then(|mut replies| replies.pop()).filter(|_| revision == self.revision());
            if let Some((subscription, reply)) = subscription.upgrade().zip(reply) {
                self.check(subscription.answer(revision, request, reply));
            }
        }
    }

    /// Shows the frame of the cursor whenever it is not the one on the screen, or is to be scrolled to again.
    pub(super) fn follow_cursor(self) {
        let asking = StoredValue::new(false);
        Effect::new(move || {
            self.cursor.track();
            if asking.get_value() {
                return;
            }
            asking.set_value(true);
            spawn_local(async move {
                let is_due =
                    || self.cursor.get_untracked() != self.shown.get_untracked() || self.reveal.get_value().is_some();
                while self.answers() && is_due() {
                    let (revision, cursor) = (self.revision(), self.cursor.get_untracked());
                    match self.check(self.stage(cursor, true).await) {
                        Some(staged) if revision == self.revision() => self.show(cursor, staged),
                        None if revision == self.revision() => break,
                        _ => {}
                    }
                }
                asking.set_value(false);
            });
        });
    }

    /// Fetches a frame and, if it is for the parts that are `in_place`, all that they prefetch.
    pub(super) async fn stage(self, cursor: Cursor, in_place: bool) -> Result<Staged, HostError> {
        let frame = match engine::request(&Request::Frame { cursor }).await? {
            Response::Frame(frame) => frame,
            other => return Err(HostError::unexpected(other)),
        };
        self.subscriptions.update_value(|all| all.retain(|subscription| subscription.strong_count() > 0));
        let prefetched = |weak: Weak<Subscription>| {
            let subscription = weak.upgrade().filter(|_| in_place)?;
            let request = untrack(|| (subscription.prefetch)(cursor, &frame))?;
            (!subscription.has(self.revision(), &request)).then_some((weak, request))
        };
        let (subscriptions, requests): (Vec<_>, Vec<_>) =
            self.subscriptions.get_value().into_iter().filter_map(prefetched).unzip();
        let replies = if requests.is_empty() { Vec::new() } else { engine::request_all(&requests).await? };
        Ok(Staged { frame: *frame, parts: subscriptions.into_iter().zip(requests.into_iter().zip(replies)).collect() })
    }

    /// Hands out the answers, and gives the frame.
    pub(super) fn deliver(self, staged: Staged) -> Frame {
        for (subscription, (request, reply)) in staged.parts {
            if let Some(subscription) = subscription.upgrade() {
                self.check(subscription.answer(self.revision(), request, reply));
            }
        }
        staged.frame
    }
}
