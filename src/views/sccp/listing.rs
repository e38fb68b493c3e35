//! What the panels need to know of the function on screen, gathered once when it comes into view.

use rustc_hash::FxHashMap;

use super::graph;
use super::solved::Solved;
use crate::ir::{Block, Global, Value};

pub(super) struct Listing {
    pub function: Global,
    /// The arguments; each block with its values and the copies in it; the function itself, for its result.
    pub rows: Vec<Value>,
    pub row_of: FxHashMap<Value, u32>,
    /// The copies of each value.
    pub copies: FxHashMap<Value, Vec<Value>>,
    pub edges: Vec<(Block, Block)>,
}

impl Listing {
    pub fn new(solved: &Solved, function: Global) -> Listing {
        let (module, data) = (&solved.module, solved.module.function(function));
        let body = data
            .blocks
            .iter()
            .flat_map(|&block| std::iter::once(block.into()).chain(module.block_insts(block).map(Value::from)));
        let all = data.args.iter().map(|&arg| Value::from(arg)).chain(body).chain([function.into()]);
        let rows: Vec<Value> =
            all.filter(|&value| value.as_block().is_some() || solved.cell(value).is_some()).collect();
        let mut copies: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        for copy in solved.known.copies(function) {
            copies.entry(solved.known.predicates[copy].original).or_default().push(copy.into());
        }
        let (row_of, edges) = (rows.iter().copied().zip(0..).collect(), graph::edges(solved.document, function));
        Listing { function, rows, row_of, copies, edges }
    }
}
