//! Why a call with a constant argument is specialized, or why it is not.

use super::solved::Solved;
use crate::document::names::code;
use crate::ir::{Global, Inst, Module};
use crate::passes::sccp::specialize::{ArgumentObstacle, Estimate, Figures, FunctionObstacle, Shortfall, Verdict};
use crate::passes::sccp::{Cell, State};
use crate::protocol::{FuncSpec, Text};
use crate::render::compose::{counted, text};

/// The most arguments of one call that get a line.
const MAX_ARGUMENTS: usize = 6;

impl Solved<'_> {
    /// The function that a call would be specialized from, if it passes a constant.
    pub(super) fn callee_with_constant(&self, call: Inst) -> Option<Global> {
        let callee = self.document.module.called_function(call)?;
        let is_constant = |&arg: &_| {
            let cell = Cell::of(arg);
            cell.is_literal()
                || cell.fields(&self.module).all(|cell| self.known.lattice.is_constant(self.known.state(cell)))
        };
        let is_intrinsic = self.module.global_name(callee).starts_with(b"llvm.");
        (!is_intrinsic && self.module.call_args(call).iter().any(is_constant)).then_some(callee)
    }

    /// The verdict on a call of `callee`, in a solve that specialized with these settings, and the figures behind it.
    pub(super) fn verdict(&self, call: Inst, callee: Global, settings: FuncSpec) -> Vec<Text> {
        let record = &self.known.specializations;
        let mut lines = match (record.verdicts.get(&call), record.obstacles.get(&callee)) {
            (Some(&Verdict::Specialized(clone)), _) => self.specialized(clone, settings),
            _ if self.module[callee].is_declaration() => {
                vec![text!["Not a candidate: the module has no body of ", self.document.name(callee), " to clone."]]
            }
            (_, Some(&obstacle)) => vec![self.function_obstacle(callee, obstacle, settings)],
            (Some(Verdict::MinSize), _) => vec![text!["Not a candidate: the call is ", code("minsize"), "."]],
            (Some(Verdict::NoUsefulConstant(obstacles)), _) => {
                let reasons = obstacles
                    .iter()
                    .take(MAX_ARGUMENTS)
                    .map(|&(position, obstacle)| self.argument_obstacle(callee, position, obstacle));
                std::iter::once(text!["Not a candidate: no constant that it passes is of use to a clone."])
                    .chain(reasons)
                    .collect()
            }
            (Some(&Verdict::Unprofitable(shortfall, figures)), _) => unprofitable(shortfall, figures, settings),
            (Some(&Verdict::OverBudget(budget, figures)), _) => vec![text![
                "Worth a clone, but the round had room for ",
                counted(budget, "clone"),
                ", and its score of ",
                about(figures.score),
                " was not among the best. Of equal scores the later candidates win."
            ]],
            (Some(Verdict::Recursive), _) => {
                vec![text!["The function calls itself here, and the call fits none of its clones."]]
            }
            (None, None) if !self.was_reached(call) => vec![text!["Not a candidate: the call is never executed."]],
            (None, None) => vec![text!["No round of specialization looked at this call."]],
        };
        let doubts = record.doubts.iter().filter(|&&(about, _)| about == call.into() || about == callee.into());
        lines.extend(doubts.map(|(_, doubt)| text!["This may differ from LLVM: ", doubt.to_string(), "."]));
        lines
    }

    pub(super) fn was_reached(&self, inst: Inst) -> bool {
        self.module[inst].block.is_some_and(|block| self.known.is_executable(block))
    }

    fn specialized(&self, clone: Global, settings: FuncSpec) -> Vec<Text> {
        let Some(made) = self.known.specializations.clones.iter().find(|made| made.clone == clone) else {
            return Vec::new();
        };
        let args = &self.module.function(made.original).args;
        let mut lines = vec![text![
            "Specialized: the call goes to ",
            code(clone_name(&self.module, clone)),
            ", a clone for ",
            self.constants(args, &made.signature),
            "."
        ]];
        let Figures { size, code_savings, latency_savings, inlining_bonus, .. } = made.figures;
        if made.is_requested {
            lines.push(text!["You asked for this clone, so no cost was weighed."]);
        } else if settings.force {
            lines.push(text!["Specialization is forced, so no cost was weighed."]);
        } else {
            let bonus = (inlining_bonus.value > 0)
                .then(|| text![" Inlining what it passes would gain ", about(inlining_bonus), "."]);
            lines.push(text![
                "Of a size of ",
                about(size),
                ", the clone saves ",
                about(code_savings),
                ", and ",
                about(latency_savings),
                " in latency.",
                bonus,
                ESTIMATES
            ]);
        }
        let result = Cell::contents(clone);
        if self.known.tracks(clone)
            && result.fields(&self.module).count() == 1
            && self.known.state(result) != State::Overdefined
        {
            lines.push(text!["Its result is ", self.state(self.known.state(result), crate::num::Sign::Signed), "."]);
        }
        lines
    }

    fn function_obstacle(&self, callee: Global, obstacle: FunctionObstacle, settings: FuncSpec) -> Text {
        let name = self.document.name(callee);
        match obstacle {
            FunctionObstacle::Attribute(kind) => text!["Not a candidate: ", name, " is ", code(kind.name()), "."],
            FunctionObstacle::NotDuplicatable(inst) => {
                text!["Not a candidate: ", self.inst(inst), " in ", name, " must not be duplicated."]
            }
            FunctionObstacle::TooSmall(size) => text![
                "Under the size floor: ",
                name,
                " has a size of ",
                about(size),
                ", and LLVM leaves what is under ",
                settings.min_function_size,
                " to the inliner.",
                ESTIMATES
            ],
        }
    }

    fn argument_obstacle(&self, callee: Global, position: usize, obstacle: ArgumentObstacle) -> Text {
        let reason = match obstacle {
            ArgumentObstacle::Unused => " is never used.",
            ArgumentObstacle::Type => " is no pointer, integer, float or struct.",
            ArgumentObstacle::Literal => " is no pointer, and these settings clone only for pointers.",
            ArgumentObstacle::ByValue => " points to a copy that the call makes.",
            ArgumentObstacle::AlreadyConstant => " is the same in all calls, so the solver knows it already.",
            ArgumentObstacle::Poison => " is passed poison.",
            ArgumentObstacle::MutableAddress => " is passed the address of a variable that may change.",
        };
        text![self.document.name(self.module.function(callee).args[position]), reason]
    }
}

const ESTIMATES: &str = " These costs are estimates; most instructions count 1.";

fn unprofitable(shortfall: Shortfall, figures: Figures, settings: FuncSpec) -> Vec<Text> {
    let Figures { size, code_savings, latency_savings, inlining_bonus, .. } = figures;
    let needed = |percent: u32| text![percent, "% of the size, which is ", size.percent(percent).value];
    let verdict = match shortfall {
        Shortfall::CodeSize => text![
            "Too little saved: of a size of ",
            about(size),
            ", a clone would save ",
            about(code_savings),
            ". LLVM asks for ",
            needed(settings.min_codesize_savings),
            "."
        ],
        Shortfall::Latency => text![
            "Too little saved: of a size of ",
            about(size),
            ", a clone would save ",
            about(code_savings),
            ", which is enough, but only ",
            about(latency_savings),
            " in latency. LLVM asks for ",
            needed(settings.min_latency_savings),
            ", and counts only instructions that fold, not blocks that die."
        ],
        Shortfall::Growth => text![
            "Too much growth: the function's clones may add up to ",
            settings.max_codesize_growth,
            " times its size of ",
            about(size),
            "."
        ],
    };
    let mut lines = vec![text![verdict, ESTIMATES]];
    if inlining_bonus.high > 0 {
        lines.push(text![
            "Inlining the function that it passes would gain ",
            about(inlining_bonus),
            ". That alone is enough only above ",
            needed(settings.min_inlining_bonus),
            "."
        ]);
    }
    lines
}

fn about(estimate: Estimate) -> String {
    if estimate.high == 0 { "0".to_owned() } else { format!("about {}", estimate.value) }
}

/// The document has no such function unless the run itself specializes.
fn clone_name(module: &Module, clone: Global) -> String {
    crate::document::names::clipped(&format!("@{}", String::from_utf8_lossy(module.global_name(clone))))
}
