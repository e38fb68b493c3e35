//! Keeps each part of the page supplied with what it shows.
//!
//! The browser takes far longer to draw than the engine to answer. So a frame is not shown until the rows, notes and
//! graph that it will need have come too, and a step is drawn once.

use super::Session;
use crate::host::engine::{self, Reply};
use crate::protocol::{Cursor, Frame, Request, Response};
use leptos::{prelude::*, task::spawn_local};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

type Foresight = Box<dyn Fn(Cursor, &Frame) -> Option<Request>>;

pub(super) struct Follower {
    /// What the part will ask for once a frame is shown.
    foresee: Foresight,
    take: Box<dyn Fn(Request, Reply)>,
    /// The request that was answered last, and in which turn.
    answered: RefCell<Option<(u32, Request)>>,
    waiting: Cell<Option<Request>>,
    asking: Cell<bool>,
}

/// A frame, with the answers that go with it.
pub(super) struct Staged {
    pub frame: Frame,
    parts: Vec<(Weak<Follower>, (Request, Reply))>,
}

impl Follower {
    fn answer(&self, turn: u32, request: Request, reply: Reply) {
        self.answered.replace(Some((turn, request.clone())));
        (self.take)(request, reply);
    }

    fn has(&self, turn: u32, wanted: &Request) -> bool {
        self.answered.borrow().as_ref().is_some_and(|(when, held)| *when == turn && covers(held, wanted))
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
    pub fn follow(self, request: impl Fn() -> Option<Request> + 'static, take: impl Fn(Request, Reply) + 'static) {
        self.follow_dyn(Box::new(request), Box::new(|_, _| None), Box::new(take));
    }

    /// As [`Self::follow`], for a part that can `foresee` its request from a frame that is not shown yet.
    pub fn follow_frames(
        self,
        request: impl Fn() -> Option<Request> + 'static,
        foresee: impl Fn(Cursor, &Frame) -> Option<Request> + 'static,
        take: impl Fn(Request, Reply) + 'static,
    ) {
        self.follow_dyn(Box::new(request), Box::new(foresee), Box::new(take));
    }

    fn follow_dyn(
        self,
        request: Box<dyn Fn() -> Option<Request>>,
        foresee: Foresight,
        take: Box<dyn Fn(Request, Reply)>,
    ) {
        let follower = Rc::new(Follower {
            foresee,
            take,
            answered: RefCell::default(),
            waiting: Cell::default(),
            asking: false.into(),
        });
        self.followers.update_value(|all| all.push(Rc::downgrade(&follower)));
        // The part's owner holds the follower, so that it hears nothing once the part is gone.
        let follower = StoredValue::new_local(follower);
        Effect::new(move || {
            let follower = follower.get_value();
            follower.waiting.set(request());
            if !follower.asking.replace(true) {
                spawn_local(self.serve(Rc::downgrade(&follower)));
            }
        });
    }

    async fn serve(self, follower: Weak<Follower>) {
        let next = || {
            let follower = follower.upgrade()?;
            let request = follower.waiting.take().filter(|request| !follower.has(self.turn(), request));
            follower.asking.set(request.is_some());
            request
        };
        while let Some(request) = next() {
            let turn = self.turn();
            let reply = if self.answers() { engine::request_all(std::slice::from_ref(&request)).await } else { None };
            let reply = reply.and_then(|mut replies| replies.pop()).filter(|_| turn == self.turn());
            if let Some((follower, reply)) = follower.upgrade().zip(reply) {
                follower.answer(turn, request, reply);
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
                    let (turn, cursor) = (self.turn(), self.cursor.get_untracked());
                    match self.stage(cursor, true).await {
                        Some(staged) if turn == self.turn() => self.show(cursor, staged),
                        None if turn == self.turn() => break,
                        _ => {}
                    }
                }
                asking.set_value(false);
            });
        });
    }

    /// Fetches a frame and, if it is for the parts that are `in_place`, all that they foresee.
    pub(super) async fn stage(self, cursor: Cursor, in_place: bool) -> Option<Staged> {
        let Response::Frame(frame) = engine::request(&Request::Frame { cursor }).await? else { return None };
        self.followers.update_value(|all| all.retain(|follower| follower.strong_count() > 0));
        let foreseen = |weak: Weak<Follower>| {
            let follower = weak.upgrade().filter(|_| in_place)?;
            let request = untrack(|| (follower.foresee)(cursor, &frame))?;
            (!follower.has(self.turn(), &request)).then_some((weak, request))
        };
        let (followers, requests): (Vec<_>, Vec<_>) =
            self.followers.get_value().into_iter().filter_map(foreseen).unzip();
        let replies = if requests.is_empty() { Vec::new() } else { engine::request_all(&requests).await? };
        Some(Staged { frame: *frame, parts: followers.into_iter().zip(requests.into_iter().zip(replies)).collect() })
    }

    /// Hands out the answers, and gives the frame.
    pub(super) fn deliver(self, staged: Staged) -> Frame {
        for (follower, (request, reply)) in staged.parts {
            if let Some(follower) = follower.upgrade() {
                follower.answer(self.turn(), request, reply);
            }
        }
        staged.frame
    }
}
