//! The pass in words.

use super::*;
use crate::render::compose::{counted, line_link, listed, step_link};

/// The most definitions that a sentence names.
const MAX_NAMED: usize = 5;

impl BoolToInt<'_> {
    pub(super) fn introduction(&self) -> Text {
        text![
            "PowerPC passes an ",
            code("i1"),
            " in a full register. The pass will widen to ",
            self.wide_type(),
            " each boolean that only travels between calls, phis and returns."
        ]
    }

    pub(super) fn tell(&self, event: Event) -> Text {
        let name = |entity: Entity| self.document.name(entity);
        match event {
            Event::Enter(function) => {
                let Function { phis, uses, .. } = self.function(Some(function));
                let counts =
                    format!("{} and {}", counted(phis.len(), "boolean phi"), counted(uses.len(), "boolean operand"));
                text!["Start on ", name(function.into()), ", which has ", counts, " of calls and returns."]
            }
            Event::Skip(function) => text!["Skip ", name(function.into()), ", because it is optnone."],
            Event::Assume(phi) => {
                text![
                    name(phi.into()),
                    " is a phi of type ",
                    code("i1"),
                    ", so it counts as promotable until a round strikes it out."
                ]
            }
            Event::Strike { phi, round, reason } => {
                text!["Round ", round, " strikes out ", name(phi.into()), ": ", self.why_struck(reason), "."]
            }
            Event::Settle { function, promotable, rounds } => text![
                "Round ",
                rounds,
                " strikes out nothing, which leaves ",
                counted(promotable as usize, "promotable phi"),
                " in ",
                name(function.into()),
                "."
            ],
            Event::Reach(at) => {
                let mut reaching = pass::definitions(&self.document.module, at.value, |_| false).skip(1);
                let first: Vec<Piece> = reaching.by_ref().take(MAX_NAMED).map(|value| name(value.into())).collect();
                let through = match (first.is_empty(), reaching.next()) {
                    (true, _) => text![", and no phi leads further back"],
                    (false, more) => text![
                        ", and through phis ",
                        more.map(|_| "among others "),
                        listed(first.into_iter(), MAX_NAMED)
                    ],
                };
                text![
                    "Follow the operand of ",
                    self.user(at.user),
                    " back: it is ",
                    name(at.value.into()),
                    through,
                    "."
                ]
            }
            Event::Decide(at, verdict) => {
                let decision =
                    if verdict == Verdict::Widen { "Widen the operand of " } else { "Leave the operand of " };
                text![decision, self.user(at.user), ": ", self.reason(at.value, verdict), "."]
            }
            Event::Translate { narrow, wide, .. } => self.translation(narrow, wide),
            Event::Truncate { at, trunc } => text![
                self.new_name(trunc.into()),
                " truncates the wide ",
                name(at.value.into()),
                " back to ",
                code("i1"),
                " just before ",
                self.user(at.user),
                ", which now uses that."
            ],
        }
    }

    /// "the `ret` on line 9".
    pub(super) fn user(&self, user: Inst) -> Text {
        let opcode = crate::document::names::named(self.document.module[user].op.name(), user);
        text!["the ", opcode, self.document.line(user).map(|line| text![" on ", line_link(line)])]
    }

    pub(super) fn why_struck(&self, reason: NotPromotable) -> Text {
        match reason {
            NotPromotable::User(user) => text![self.user(user), " uses it, and is no call, return or phi"],
            NotPromotable::Operand(operand) => {
                text!["its operand ", self.document.name(operand), " is computed by ", self.opcode(operand)]
            }
            NotPromotable::StruckUser(user) => text!["it feeds ", self.document.name(user), ", which is struck out"],
            NotPromotable::StruckOperand(operand) => {
                text!["it is fed by ", self.document.name(operand), ", which is struck out"]
            }
        }
    }

    pub(super) fn reason(&self, value: Value, verdict: Verdict) -> Text {
        let name = self.document.name(value);
        match (verdict, value.as_inst()) {
            (Verdict::Computed, Some(inst)) => {
                text![name, " is computed by ", self.opcode(inst), ", which the pass cannot widen"]
            }
            (Verdict::Struck, Some(phi)) => {
                let struck =
                    self.record.phis[&phi].struck.map(|(step, round, _)| step_link(format!("round {round}"), step));
                text![name, " was struck out in ", struck]
            }
            (Verdict::Widen, Some(inst)) if self.document.module[inst].op.is_phi() => {
                text![name, " is promotable, so only calls, constants, arguments and such phis reach it"]
            }
            (Verdict::Widen, _) => text![name, " comes straight from a call"],
            _ => text![
                name,
                if value.is_constant() { " is a constant" } else { " is an argument" },
                ", so there is nothing to gain"
            ],
        }
    }

    fn translation(&self, narrow: Value, wide: Value) -> Text {
        let (name, ty) = (self.document.name(narrow), self.wide_type());
        match (wide.is_constant(), narrow.as_inst()) {
            (true, _) => text!["The constant ", name, " becomes ", ty, " ", self.new_name(wide), "."],
            (_, Some(inst)) if self.document.module[inst].op.is_phi() => {
                text![
                    name,
                    " gets a twin of type ",
                    ty,
                    ", ",
                    self.new_name(wide),
                    ", which takes the wide forms of its operands."
                ]
            }
            (_, Some(_)) => {
                text!["The result ", name, " is extended to ", ty, " by a ", code("zext"), " right after its call."]
            }
            (_, None) => text![name, " is extended to ", ty, " by a ", code("zext"), " at the top of the function."],
        }
    }

    /// The fact behind a line of the diff.
    pub(super) fn reason_for_edit(&self, value: Value) -> Option<Text> {
        let step = *self.record.edits.get(&value)?;
        Some(match *self.record.log.get(step)? {
            Event::Translate { narrow, .. } => text![step_link("wide form", step), " of ", self.document.name(narrow)],
            Event::Truncate { at, .. } if value == at.user.into() => {
                text![self.document.name(at.value), " is ", step_link("widened", step)]
            }
            _ => text![step_link("back", step), " to ", code("i1")],
        })
    }

    fn opcode(&self, inst: Inst) -> Piece {
        code(self.document.module[inst].op.name())
    }

    fn new_name(&self, value: Value) -> Piece {
        code(self.diff.operand_after(value))
    }
}
