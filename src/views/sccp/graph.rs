//! The control-flow graph of a function.

use rustc_hash::FxHashMap;

use super::recording::Recording;
use super::solved::{Solved, integer};
use crate::document::{Document, Entity};
use crate::ir::{Block, Global, Inst, Op, Value};
use crate::num::Sign;
use crate::passes::sccp::{Cell, State};
use crate::protocol::{Graph, GraphEdge, GraphNode, GraphNote, Tone};
use crate::trace::Step;

/// A function with more blocks or edges is not drawn.
pub(super) const MAX_DRAWN: usize = 6000;

/// States are sent at each step, so in a larger function only so many blocks around the focus have them.
pub(super) const MAX_WITH_STATES: usize = 80;

/// How many instructions a node shows, in general and in a function of few blocks.
const MAX_INSTS: usize = 6;
const MAX_INSTS_IN_FEW: usize = 24;
const FEW_BLOCKS: usize = 8;

/// Where a line wraps, how many lines an instruction may take, and how long a state may be.
const LINE_CHARS: usize = 42;
const MAX_WRAPS: usize = 8;
const NOTE_CHARS: usize = 24;

/// How many cases an edge names.
const MAX_CASES: usize = 3;

/// The edges of a function in the order of their sources. Several cases with one target are one edge.
pub(super) fn edges(document: &Document, function: Global) -> Vec<(Block, Block)> {
    let (module, mut seen) = (&document.module, rustc_hash::FxHashSet::default());
    let all = module
        .function(function)
        .blocks
        .iter()
        .flat_map(|&from| module.block_successors(from).map(move |to| (from, to)));
    all.filter(|&edge| seen.insert(edge)).collect()
}

pub(super) fn draw(run: &Recording, function: Global) -> Graph {
    let document = run.solved.document;
    let node = |&block: &Block| node_of(run, block.into(), document.label(block), block_lines(&run.solved, block));
    let blocks = &document.module.function(function).blocks;
    let positions: FxHashMap<Block, u32> = blocks.iter().copied().zip(0..).collect();
    let mut labels: FxHashMap<(Block, Block), Vec<String>> = FxHashMap::default();
    for &from in blocks {
        let Some(last) = document.module.last_inst(from) else { continue };
        for (to, label) in document.module.successors(last).zip(successor_labels(document, last)) {
            labels.entry((from, to)).or_default().push(label);
        }
    }
    let edges = edges(document, function).into_iter().map(|(from, to)| {
        let mut words = labels.remove(&(from, to)).unwrap_or_default();
        if words.len() > MAX_CASES {
            words.splice(MAX_CASES.., ["…".to_owned()]);
        }
        GraphEdge {
            subject: Some(Entity::Edge(from, to).into()),
            from: positions[&from],
            to: positions[&to],
            label: words.join(", "),
        }
    });
    Graph { key: function.index() as u32, nodes: blocks.iter().map(node).collect(), edges: edges.collect() }
}

fn successor_labels(document: &Document, last: Inst) -> Vec<String> {
    let module = &document.module;
    match module[last].op {
        Op::Br if module.operands(last).len() > 1 => vec!["true".to_owned(), "false".to_owned()],
        Op::Invoke(_) => vec!["normal".to_owned(), "unwind".to_owned()],
        Op::Switch => {
            let cases = module.cases(last).filter_map(|(case, _)| module.as_int(case));
            std::iter::once("default".to_owned()).chain(cases.map(|case| integer(case, Sign::Signed))).collect()
        }
        _ => Vec::new(),
    }
}

/// A line of a node, and what has its state beside it.
pub(super) struct Line {
    text: String,
    cell: Option<Cell>,
}

impl Line {
    pub fn new(text: impl Into<String>, cell: Option<Cell>) -> Line {
        Line { text: text.into(), cell }
    }
}

/// The entry starts with the arguments. A long block shows its first instructions and its terminator.
pub(super) fn block_lines(solved: &Solved, block: Block) -> Vec<Line> {
    let document = solved.document;
    let function = document.module.function(document.module[block].function);
    let most = if function.blocks.len() <= FEW_BLOCKS { MAX_INSTS_IN_FEW } else { MAX_INSTS };
    let mut lines = Vec::new();
    if function.blocks[0] == block {
        let line = |&arg| Line::new(format!("; argument {}", document.label(arg)), Some(Cell::of(arg)));
        lines.extend(function.args.iter().take(MAX_INSTS).map(line));
    }
    let count = document.module.block_insts(block).count();
    let hidden = if count > most { most - 2..count - 1 } else { 0..0 };
    for (index, inst) in document.module.block_insts(block).enumerate() {
        if !hidden.contains(&index) {
            let mut cell = solved.cell(inst.into());
            lines.extend(wrapped(document, inst).into_iter().map(|text| Line::new(text, cell.take())));
        } else if index == hidden.start {
            lines.push(Line::new(format!("… {} more", hidden.len()), None));
        }
    }
    lines
}

/// An instruction as it is written, without its attachments. A phi has a line for each incoming value.
fn wrapped(document: &Document, inst: Inst) -> Vec<String> {
    let written = &document.source[document.span(inst).range()];
    let start = String::from_utf8_lossy(&written[..written.len().min(2 * MAX_WRAPS * LINE_CHARS)]);
    let bare = start.split(", !").next().unwrap_or_default();
    let is_phi = matches!(document.module[inst].op, Op::Phi(_));
    let mut lines = vec![String::new()];
    for word in bare.lines().flat_map(|line| line.split(" ;").take(1)).flat_map(str::split_whitespace) {
        let Some(line) = lines.last_mut() else { break };
        let is_full = line.chars().count() + 1 + word.chars().count() > LINE_CHARS;
        if line.is_empty() {
            *line += word;
        } else if is_full || (is_phi && word.starts_with('[')) {
            lines.push(format!("  {word}"));
        } else {
            *line += " ";
            *line += word;
        }
    }
    if lines.len() > MAX_WRAPS {
        lines.splice(MAX_WRAPS - 1.., ["  …".to_owned()]);
    }
    lines
}

/// A node that is wide enough for its lines and the states that will stand beside them.
pub(super) fn node_of(run: &Recording, value: Value, title: String, lines: Vec<Line>) -> GraphNode {
    let columns = |line: &Line| {
        let note = line.cell.map(|cell| {
            // The end stands for the last change, which a trace that was cut may not have.
            let steps = run.changes.all(cell).iter().rev().skip(1).take(2).copied().chain([Step::MAX]);
            let longest = steps.map(|step| run.note(cell, step, Sign::Signed).0.chars().count()).max();
            2 + longest.unwrap_or(0).clamp("unknown".len(), NOTE_CHARS)
        });
        (line.text.chars().count() + note.unwrap_or(0)) as u32
    };
    GraphNode {
        subject: Some(Entity::from(value).into()),
        title,
        columns: lines.iter().map(columns).max().unwrap_or(0),
        lines: lines.into_iter().map(|line| line.text).collect(),
        is_label: false,
    }
}

impl Recording<'_> {
    fn note(&self, cell: Cell, step: Step, sign: Sign) -> (String, Tone) {
        if cell.is_literal() {
            let integer = self.solved.module.as_int(cell.value).map(|int| integer(int, sign));
            return (integer.unwrap_or_else(|| self.solved.constant(cell.value)), Tone::Good);
        }
        // Most values are plain ones that were given up on, and a frame has hundreds.
        let is_plain = !self.solved.module.types.is_struct(cell.whole_type(&self.solved.module));
        let summary = match self.state(cell, step) {
            State::Overdefined if is_plain => ("overdefined".to_owned(), Tone::Bad),
            _ => self.solved.summary(cell, sign, |cell| self.state(cell, step)),
        };
        match summary {
            (state, Tone::Pending) => (state, Tone::Pending),
            (state, _) if cell.value.as_inst().is_some_and(|inst| self.solved.known.doubts.contains_key(&inst)) => {
                (format!("{state}?"), Tone::Warning)
            }
            certain => certain,
        }
    }

    /// The states beside the lines of a node.
    pub(super) fn notes(&self, node: u32, lines: &[Line], step: Step, sign: Sign) -> Vec<GraphNote> {
        let changed = self.change(step).map(|change| change.cell.field(0));
        let note = |(line, &Line { cell, .. }): (u32, &Line)| {
            let (text, tone) = self.note(cell?, step, sign);
            Some(GraphNote { node, line, text, tone: if cell == changed { Tone::Current } else { tone } })
        };
        (0..).zip(lines).filter_map(note).collect()
    }
}
