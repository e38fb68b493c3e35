//! How states travel between functions: along calls, as arguments and results, and through tracked variables.
//!
//! A call is drawn as a label on the way from its caller to its callee.

use std::rc::Rc;

use super::graph::{Line, node_of};
use super::recording::Recording;
use super::solved::Solved;
use super::{SccpView, sign};
use crate::document::Entity;
use crate::ir::{Global, Inst, Op, Type, Value};
use crate::passes::sccp::{Cell, Scope};
use crate::protocol::{Body, Figure, Graph, GraphEdge, GraphNode, GraphState, Panel, PanelId, Tone};
use crate::render::analysis::At;
use crate::render::compose::text;
use crate::sort::SharedSort;

const CALLS: PanelId = 22;
const TITLE: &str = "Calls";

/// The keys of call graphs, which those of functions never reach. The rest of a key is the function in the middle.
pub(super) const FIRST_KEY: u32 = 1 << 31;
const WHOLE: u32 = u32::MAX;

/// A module with more functions, calls and tracked variables is drawn around one function at a time.
const MAX_WHOLE: usize = 48;
/// How many calls of that function, calls in it, and variables that it touches are drawn then.
const MAX_NEIGHBOURS: usize = 8;
const MAX_ARGUMENTS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Node {
    Function(Global),
    Call(Inst),
    Variable(Global),
}

impl Node {
    fn value(self) -> Value {
        match self {
            Node::Function(global) | Node::Variable(global) => global.into(),
            Node::Call(call) => call.into(),
        }
    }
}

struct Edge {
    from: u32,
    to: u32,
    /// The call, or the loads or stores. The edge is in use once one of them is executable.
    insts: Vec<Inst>,
}

#[derive(Default)]
pub(super) struct CallGraph {
    key: u32,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// How many calls and variables of the function in the middle are not drawn.
    omitted: usize,
}

/// The defined function that an instruction calls in the end.
fn callee(solved: &Solved, inst: Inst) -> Option<Global> {
    solved.module.called_function(inst).filter(|&callee| solved.document.is_defined(callee))
}

/// The tracked variable that an instruction loads or stores.
fn variable(solved: &Solved, inst: Inst) -> Option<Global> {
    let is_access = matches!(solved.module[inst].op, Op::Load { .. } | Op::Store { .. });
    let global = solved.module.operands(inst).last().filter(|_| is_access)?.as_global()?;
    (solved.known.tracks(global) && !solved.document.is_defined(global)).then_some(global)
}

fn insts<'s>(solved: &'s Solved, function: Global) -> impl Iterator<Item = Inst> + 's {
    solved.module.function(function).blocks.iter().flat_map(|&block| solved.module.block_insts(block))
}

impl CallGraph {
    fn whole(solved: &Solved) -> Option<CallGraph> {
        let functions = Some(solved.document.functions()).filter(|all| all.len() <= MAX_WHOLE)?;
        let nodes = functions.iter().copied().map(Node::Function).collect();
        let mut graph = CallGraph { key: WHOLE, nodes, ..CallGraph::default() };
        for inst in functions.iter().flat_map(|&function| insts(solved, function)) {
            graph.add(solved, inst);
            if graph.nodes.len() > MAX_WHOLE {
                return None;
            }
        }
        Some(graph)
    }

    fn around(solved: &Solved, function: Global) -> CallGraph {
        let mut graph = CallGraph { key: FIRST_KEY + function.index() as u32, ..CallGraph::default() };
        let users = solved.module.users(function).filter_map(Value::as_inst);
        let mut incoming: Vec<Inst> = users.filter(|&call| callee(solved, call) == Some(function)).collect();
        incoming.shared_sort();
        incoming.dedup();
        let calls_another = |&inst: &Inst| callee(solved, inst).is_some_and(|callee| callee != function);
        for calls in [incoming, insts(solved, function).filter(calls_another).collect()] {
            graph.omitted += calls.len().saturating_sub(MAX_NEIGHBOURS);
            for &call in calls.iter().take(MAX_NEIGHBOURS) {
                graph.add(solved, call);
            }
        }
        graph.node(Node::Function(function));
        let mut variables: Vec<Global> = insts(solved, function).filter_map(|inst| variable(solved, inst)).collect();
        variables.shared_sort();
        variables.dedup();
        graph.omitted += variables.len().saturating_sub(MAX_NEIGHBOURS);
        variables.truncate(MAX_NEIGHBOURS);
        for inst in insts(solved, function) {
            if variable(solved, inst).is_some_and(|variable| variables.contains(&variable)) {
                graph.add(solved, inst);
            }
        }
        graph
    }

    /// Draws an instruction, if it carries states out of its function or into it.
    fn add(&mut self, solved: &Solved, inst: Inst) {
        let Some(function) = solved.module.function_of(inst).map(Node::Function) else { return };
        if let Some(callee) = callee(solved, inst) {
            self.connect(function, Node::Call(inst), inst);
            // A call of a clone has gone to the original first.
            self.connect(Node::Call(inst), Node::Function(solved.document.original(callee)), inst);
            self.connect(Node::Call(inst), Node::Function(callee), inst);
        } else if let Some(variable) = variable(solved, inst).map(Node::Variable) {
            match solved.module[inst].ty {
                Type::VOID => self.connect(function, variable, inst),
                _ => self.connect(variable, function, inst),
            }
        }
    }

    fn node(&mut self, node: Node) -> u32 {
        let known = self.nodes.iter().position(|&other| other == node);
        if known.is_none() {
            self.nodes.push(node);
        }
        known.unwrap_or(self.nodes.len() - 1) as u32
    }

    fn connect(&mut self, from: Node, to: Node, inst: Inst) {
        let (from, to) = (self.node(from), self.node(to));
        match self.edges.iter_mut().find(|edge| (edge.from, edge.to) == (from, to)) {
            Some(edge) => edge.insts.push(inst),
            None => self.edges.push(Edge { from, to, insts: vec![inst] }),
        }
    }

    fn draw(&self, run: &Recording) -> Graph {
        let document = run.solved.document;
        let node = |&node: &Node| {
            let (value, is_label) = (node.value(), matches!(node, Node::Call(_)));
            let title = match document.line(value).filter(|_| is_label) {
                Some(line) => format!("call on line {line}"),
                None => document.label(value),
            };
            GraphNode { is_label, ..node_of(run, value, title, lines(&run.solved, node)) }
        };
        let edge = |&Edge { from, to, .. }: &Edge| {
            let label = match (self.nodes[from as usize], self.nodes[to as usize]) {
                (Node::Variable(_), _) => "load",
                (_, Node::Variable(_)) => "store",
                _ => "",
            };
            GraphEdge { subject: None, from, to, label: label.to_owned() }
        };
        Graph {
            key: self.key,
            nodes: self.nodes.iter().map(node).collect(),
            edges: self.edges.iter().map(edge).collect(),
        }
    }

    fn state(&self, run: &Recording, at: At, current: Option<Value>) -> GraphState {
        let solved = &run.solved;
        let visited = run.log.get(at.step).and_then(|event| event.at);
        let tone_of = |value: Value| solved.home(value).map_or(Tone::Live, |block| run.block_tone(block, at.step));
        let holds = |node: Node, value: Value| match node {
            Node::Function(function) => value == function.into() || solved.module.function_of(value) == Some(function),
            Node::Call(_) | Node::Variable(_) => value == node.value(),
        };
        let find = |value: Value| {
            let exact = self.nodes.iter().position(|node| node.value() == value);
            exact.or_else(|| self.nodes.iter().position(|&node| holds(node, value))).map(|index| index as u32)
        };
        let here = current.and_then(find);
        let mut state = GraphState { key: self.key, ..GraphState::default() };
        state.focus = at.focus().and_then(Entity::value).and_then(find).or(here).or_else(|| find(at.function?.into()));
        for (index, &node) in (0..).zip(&self.nodes) {
            let tone = tone_of(node.value());
            state.nodes.push(if here == Some(index) { Tone::Current } else { tone });
            if tone == Tone::Live {
                state.notes.extend(run.notes(index, &lines(solved, node), at.step, sign(at)));
            }
        }
        for edge in &self.edges {
            let mut tones = edge.insts.iter().map(|&inst| tone_of(inst.into()));
            let tone = tones.clone().find(|&tone| tone == Tone::Live).or(tones.next()).unwrap_or_default();
            let is_visited = visited.is_some_and(|inst| edge.insts.contains(&inst));
            let detour = match (self.nodes[edge.from as usize], self.nodes[edge.to as usize]) {
                (Node::Call(call), Node::Function(target)) => detour(run, at, call, target),
                _ => None,
            };
            state.edges.push(detour.unwrap_or(if is_visited { Tone::Current } else { tone }));
        }
        state
    }
}

/// The tone of the way from a call to a function that it goes to no more, or not yet.
fn detour(run: &Recording, at: At, call: Inst, target: Global) -> Option<Tone> {
    let is_redirected = run.is_end(at.step) || *run.redirected.get(&call)? <= at.step;
    match (callee(&run.solved, call) == Some(target), is_redirected) {
        (true, false) => Some(Tone::Pending),
        (false, true) => Some(Tone::Dead),
        _ => None,
    }
}

/// What has a state in a node: arguments and results, or what a variable holds.
fn lines(solved: &Solved, node: Node) -> Vec<Line> {
    let Solved { document, module, .. } = solved;
    let (function, passed): (Global, Vec<Value>) = match node {
        Node::Variable(global) => return vec![Line::new("holds", Some(Cell::contents(global)))],
        Node::Function(function) => (function, module.function(function).args.iter().map(|&arg| arg.into()).collect()),
        Node::Call(call) => match callee(solved, call) {
            Some(callee) => (callee, module.call_args(call).to_vec()),
            None => return Vec::new(),
        },
    };
    let parameters = &module.function(function).args;
    let pairs = parameters.iter().zip(passed).take(MAX_ARGUMENTS);
    let mut lines: Vec<Line> =
        pairs.map(|(&arg, value)| Line::new(document.label(arg), Some(Cell::of(value)))).collect();
    if let Some(more @ 1..) = parameters.len().checked_sub(MAX_ARGUMENTS) {
        lines.push(Line::new(format!("… {more} more"), None));
    }
    lines.extend(solved.cell(node.value()).map(|cell| Line::new("result", Some(cell))));
    lines
}

impl SccpView<'_> {
    fn whole_call_graph(&self) -> Option<&Rc<CallGraph>> {
        self.whole_call_graph.get_or_init(|| CallGraph::whole(&self.run.solved).map(Rc::new)).as_ref()
    }

    fn call_graph(&self, function: Global) -> Rc<CallGraph> {
        if let Some(whole) = self.whole_call_graph() {
            return whole.clone();
        }
        let mut last = self.last_call_graph.borrow_mut();
        last.take_if(|graph| graph.key != FIRST_KEY + function.index() as u32);
        last.get_or_insert_with(|| Rc::new(CallGraph::around(&self.run.solved, function))).clone()
    }

    pub(super) fn draw_calls(&self, key: u32) -> Option<Graph> {
        let graph = match key {
            WHOLE => self.whole_call_graph()?.clone(),
            _ => self.call_graph(self.run.solved.document.function_by_id(key - FIRST_KEY)?),
        };
        Some(graph.draw(&self.run))
    }

    /// Whether the calls say more than the control flow: there are clones, or there is no control flow.
    pub(super) fn calls_come_first(&self) -> bool {
        let Solved { document, module, .. } = &self.run.solved;
        let is_straight = |&function: &Global| module.function(function).blocks.len() == 1;
        self.whole_call_graph().is_some()
            && (!self.run.cloned.is_empty() || document.functions().iter().all(is_straight))
    }

    pub(super) fn calls_panel(&self, at: At, current: Option<Value>) -> Option<Panel> {
        if self.run.solved.scope != Scope::Module || self.run.only.is_some() {
            return None;
        }
        if self.whole_call_graph().is_none() && !at.shows(CALLS) {
            return Some(Panel::new(CALLS, TITLE, Body::Prose(vec![text!["Drawing the calls…"]])));
        }
        let graph = self.call_graph(at.function?);
        let caption = match graph.key {
            WHOLE if graph.edges.is_empty() => return None,
            WHOLE => text!["What each call passes and gets back, and what its callee makes of all calls."],
            _ => text![
                "The calls and tracked variables around ",
                self.run.solved.document.name(at.function?),
                ".",
                (graph.omitted > 0).then(|| text![" ", graph.omitted, " more are not drawn."])
            ],
        };
        Some(Panel::figure(CALLS, TITLE, Figure::Graph(graph.state(&self.run, at, current))).caption(caption))
    }
}
