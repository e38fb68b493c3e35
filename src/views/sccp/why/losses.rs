//! The sentence for a result that could be tighter than LLVM's.

use super::Teller;
use crate::document::names::code;
use crate::explain::facts::Node;
use crate::explain::graph::Link;
use crate::explain::loss::{Evidence, Loss, MissedGuard};
use crate::ir::{CastOp, Flags, Op};
use crate::num::Range;
use crate::protocol::Text;
use crate::render::compose::text;
use crate::views::sccp::sentences::sentence;
use crate::views::sccp::solved::{describe, integer};

impl Teller<'_> {
    /// "`7`", "in `[0, 10)`"
    pub(super) fn range(&self, range: &Range) -> Text {
        let (word, set) = describe(range, self.sign);
        text![word, code(set)]
    }

    pub(super) fn loss(&self, link: &Link, loss: &Loss, goal: Option<Node>) -> Text {
        let (solved, node) = (self.solved, link.cause.node);
        let holds = text![node.cell().map(|cell| solved.name(cell)), " is always ", self.range(&loss.tighter)];
        let operation = node.inst().map(|inst| solved.operation(inst));
        let lost = match &loss.evidence {
            Evidence::EqualOperands => text![holds, ", as both operands are one value, but SCCP has no such rule"],
            Evidence::AnyValue => {
                text![holds, ", whatever the operands are, but SCCP has no such rule: it gives up on overdefined ones"]
            }
            Evidence::Order => {
                text!["the final states show that ", holds, ", but a state never narrows again once it has grown"]
            }
            Evidence::Pieces => {
                text!["for operands in these states ", holds, ", but LLVM's range for ", operation, " is wider"]
            }
            Evidence::KnownBits(_) => text!["known bits show that ", holds, ", but SCCP keeps only ranges"],
            Evidence::Table(table) => {
                let name = solved.document.name(*table);
                text![holds, ", like every element of ", name, ", but SCCP reads a constant only at a known address"]
            }
            Evidence::Guard(guard) => self.missed_guard(guard, holds),
        };
        let goal = goal.filter(|&goal| goal != node).and_then(Node::cell).zip(link.decides.as_ref());
        let decides = goal.map(|(goal, constant)| {
            text![" With that, ", solved.name(goal), " would be ", code(integer(constant, self.sign)), "."]
        });
        text![sentence(lost), decides]
    }

    fn missed_guard(&self, guard: &MissedGuard, holds: Text) -> Text {
        let (solved, module) = (self.solved, self.facts.module);
        let gap = match guard.test[..] {
            [] => text!["cases of a switch that share their target"],
            [test] if module[test].op == Op::Cast(CastOp::Trunc) && !module[test].flags.contains(Flags::NUW) => {
                text!["a ", code("trunc"), " without ", code("nuw")]
            }
            [.., nearest] => text!["a test that goes through ", solved.operation(nearest)],
        };
        let bounded = text![solved.document.name(guard.operand), " is ", self.range(&guard.range)];
        text![
            "behind ",
            solved.edge(guard.from, guard.to),
            ", ",
            bounded,
            ", so ",
            holds,
            "; but SCCP takes no fact from ",
            gap
        ]
    }
}
