//! What the pins have changed: the result with them against the result without.

use super::graph;
use super::solved::Solved;
use crate::document::Entity;
use crate::document::names::code;
use crate::ir::Global;
use crate::num::Sign;
use crate::protocol::{Options, Row, Text};
use crate::render::compose::text;
use crate::trace::Silent;

pub(super) struct WhatIf<'d> {
    unpinned: Solved<'d>,
    pub changed: Vec<Entity>,
}

impl<'d> WhatIf<'d> {
    /// `None` if there are no pins, and no calls that were asked to be specialized.
    pub fn new(pinned: &Solved<'d>, options: &Options) -> Option<Self> {
        let document = pinned.document;
        let module = document.input_module();
        if options.pins.is_empty() && (options.specialize_calls.is_empty() || !document.knows_clones()) {
            return None;
        }
        let without = Options { pins: Vec::new(), specialize_calls: Vec::new(), ..options.clone() };
        let (unpinned, _) = Solved::new(document, &without, &mut Silent).ok()?;
        let members = |&function: &Global| {
            let data = module.function(function);
            // A block that lives in only one of the two stands for all that is in it.
            let live_in_both = |&block: &_| pinned.known.is_executable(block) && unpinned.known.is_executable(block);
            let body = data.blocks.iter().flat_map(move |&block| {
                let insts = module.block_insts(block).filter(move |_| live_in_both(&block));
                std::iter::once(Entity::from(block)).chain(insts.map(Entity::from))
            });
            let edges = graph::edges(document, function).into_iter().filter(move |(from, _)| live_in_both(from));
            let args = data.args.iter().map(|&arg| Entity::from(arg));
            args.chain(body).chain(edges.map(|(from, to)| Entity::Edge(from, to))).chain([function.into()])
        };
        let functions = document.functions().iter().filter(|&&function| document.copied_from(function).is_none());
        let all = functions.flat_map(members).chain(module.variables.iter().map(|&global| global.into()));
        let changed = all.filter(|&entity| !pinned.ends_as_in(&unpinned, entity)).collect();
        Some(WhatIf { unpinned, changed })
    }

    pub fn row(&self, pinned: &Solved, index: usize, sign: Sign) -> Row {
        let (document, entity) = (pinned.document, self.changed[index]);
        let [(before, _), (after, tone)] =
            [&self.unpinned, pinned].map(|solved| solved.outcome(entity, sign).unwrap_or_default());
        let function =
            document.function_of(entity).map_or_else(Text::default, |function| text![document.name(function)]);
        let is_result =
            entity.value().and_then(|value| value.as_global()).is_some_and(|global| document.is_defined(global));
        let name = if is_result { text!["result"] } else { text![document.name(entity)] };
        Row::new([function, name, text![code(before)], text![code(after)]]).tone(tone).about(entity)
    }
}
