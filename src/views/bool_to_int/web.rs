//! The web of a function's boolean phis: what feeds them, and what they feed.

use super::*;
use crate::sort::SharedSort;

/// The most edges that can be laid out while one waits.
const MAX_EDGES: usize = 1500;

/// Edges run from a definition to its user, by index into `nodes`.
#[derive(Default)]
struct Web {
    nodes: Vec<Value>,
    edges: Vec<(u32, u32)>,
}

impl BoolToInt<'_> {
    /// `None` if it is too large to draw.
    fn web(&self, function: Global) -> Option<Web> {
        let (module, Function { phis, uses, .. }) = (&self.document.module, self.function(Some(function)));
        let around_phis = phis.iter().flat_map(|&phi| {
            let operands = module.operands(phi).iter().map(move |&operand| (operand, phi.into()));
            operands.chain(module.users(phi).map(move |user| (phi.into(), user)))
        });
        let at_uses = uses
            .iter()
            .filter(|used| used.verdict != Verdict::NoInstruction)
            .map(|used| (used.at.value, used.at.user.into()));
        let mut edges: Vec<(Value, Value)> = around_phis.chain(at_uses).take(MAX_EDGES + 1).collect();
        if edges.len() > MAX_EDGES {
            return None;
        }
        edges.shared_sort();
        edges.dedup();
        let mut nodes: Vec<Value> = edges.iter().flat_map(|&(from, to)| [from, to]).collect();
        let order = |&value: &Value| (self.document.span(value).start, value);
        nodes.shared_sort_by_key(order);
        nodes.dedup();
        let index = |value| nodes.partition_point(|node| order(node) < order(&value)) as u32;
        Some(Web { edges: edges.iter().map(|&(from, to)| (index(from), index(to))).collect(), nodes })
    }

    pub(super) fn web_graph(&self, function: Global) -> Graph {
        let Web { nodes, edges } = self.web(function).unwrap_or_default();
        let node = |value: Value| GraphNode {
            subject: Some(Entity::from(value).into()),
            title: self.document.label(value),
            lines: value.as_inst().map(|inst| self.gist(inst)).into_iter().collect(),
            ..GraphNode::default()
        };
        let edge = |(from, to)| GraphEdge { subject: None, from, to, label: String::new() };
        Graph {
            key: function.index() as u32,
            nodes: nodes.into_iter().map(node).collect(),
            edges: edges.into_iter().map(edge).collect(),
        }
    }

    /// The arrows show the operands, so a node only says what and where it is.
    fn gist(&self, inst: Inst) -> String {
        let module = &self.document.module;
        let opcode = module[inst].op.name();
        let what = match module.called_function(inst) {
            Some(callee) => format!("{opcode} {}", self.document.label(callee)),
            None => opcode.to_owned(),
        };
        self.document.line(inst).map_or(what.clone(), |line| format!("{what}, line {line}"))
    }

    pub(super) fn web_panel(&self, at: At) -> Panel {
        const TITLE: &str = "Web of phis";
        let prose = |sentence: &str| Panel::new(WEB, TITLE, Body::Prose(vec![text![sentence]]));
        let Some(function) = at.function else { return prose("The module defines no function.") };
        let Some(Web { nodes, edges }) = self.web(function) else {
            return prose("This function's web is too large to draw. The tables show all of it.");
        };
        if nodes.is_empty() {
            return prose("The pass sees no boolean phi here, and no boolean that an instruction passes on.");
        }
        let standing: Vec<Tone> =
            nodes.iter().map(|&value| self.annotate(at, value.into()).map_or(Tone::Plain, |(_, tone)| tone)).collect();
        let edge = |&(from, to): &(u32, u32)| match (standing[from as usize], standing[to as usize]) {
            (Tone::Good, Tone::Good) => Tone::Good,
            (Tone::Bad, _) | (_, Tone::Bad) => Tone::Bad,
            _ => Tone::Plain,
        };
        let wanted = at.focus().or(self.mark(at.step).entity);
        let state = GraphState {
            key: function.index() as u32,
            nodes: nodes.iter().zip(&standing).map(|(&value, &tone)| self.tone(at, value, tone)).collect(),
            edges: edges.iter().map(edge).collect(),
            focus: nodes.iter().position(|&value| Some(value.into()) == wanted).map(|node| node as u32),
            notes: Vec::new(),
        };
        Panel::figure(WEB, TITLE, Figure::Graph(state)).caption("Arrows lead from a boolean to what uses it.")
    }
}
