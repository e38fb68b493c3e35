//! The control-flow graph of a function.

use rustc_hash::FxHashMap;

use crate::document::{Document, Entity};
use crate::ir::{Block, Global, Inst, Op};
use crate::num::Sign;
use crate::protocol::{Graph, GraphEdge, GraphNode};

/// A function with more blocks or edges is not drawn.
pub(super) const MAX_DRAWN: usize = 6000;

/// How many instructions a node shows, how long each may be, and how many cases an edge names.
const MAX_LINES: usize = 6;
const MAX_LINE_CHARS: usize = 44;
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

pub(super) fn draw(document: &Document, function: Global) -> Graph {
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
    Graph {
        key: function.index() as u32,
        nodes: blocks.iter().map(|&block| node(document, block)).collect(),
        edges: edges.collect(),
    }
}

fn successor_labels(document: &Document, last: Inst) -> Vec<String> {
    let module = &document.module;
    match module[last].op {
        Op::Br if module.operands(last).len() > 1 => vec!["true".to_owned(), "false".to_owned()],
        Op::Invoke(_) => vec!["normal".to_owned(), "unwind".to_owned()],
        Op::Switch => {
            let cases = module.cases(last).filter_map(|(case, _)| module.as_int(case));
            std::iter::once("default".to_owned())
                .chain(cases.map(|case| super::solved::integer(case, Sign::Signed)))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// A long block shows its first instructions and its terminator.
fn node(document: &Document, block: Block) -> GraphNode {
    let insts: Vec<Inst> = document.module.block_insts(block).collect();
    let line = |&inst: &Inst| {
        let snippet = document.snippet(inst);
        let bare = snippet.split(", !").next().unwrap_or_default();
        match bare.char_indices().nth(MAX_LINE_CHARS) {
            Some((end, _)) => format!("{}…", &bare[..end]),
            None => bare.to_owned(),
        }
    };
    let lines = if insts.len() <= MAX_LINES {
        insts.iter().map(line).collect()
    } else {
        let gap = format!("… {} more", insts.len() - (MAX_LINES - 1));
        insts[..MAX_LINES - 2].iter().map(line).chain([gap]).chain(insts.last().map(line)).collect()
    };
    GraphNode { subject: Some(Entity::from(block).into()), title: document.label(block), lines }
}
