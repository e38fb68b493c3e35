//! The lattice, the states in the graph, the call graph, and what a lesson's question hides.

use irscope::view::protocol::*;

use crate::options;
use crate::view::Page;

const MODULE: &str = "@total = internal global i32 0
define internal i32 @scale(i32 %by) {
  store i32 %by, ptr @total
  %scaled = mul i32 %by, 10
  ret i32 %scaled
}
define i32 @count(i1 %more) {
entry:
  %two = call i32 @scale(i32 2)
  %five = call i32 @scale(i32 5)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  br i1 %more, label %loop, label %out
out:
  %sum = load i32, ptr @total
  ret i32 %sum
}
";

/// Each node of a graph as its title and lines, with each state after its line.
fn drawn(page: &mut Page, title: &str) -> (Vec<String>, Graph, GraphState) {
    let Body::Figure(Figure::Graph(state)) = page.panel(title).body else { panic!("{title} is no graph") };
    let Response::Graph(graph) = page.session.request(Request::Graph { key: state.key }) else { panic!() };
    let mut nodes = graph.nodes.clone();
    for note in &state.notes {
        let node = &mut nodes[note.node as usize];
        node.lines[note.line as usize] += &format!(": {}", note.text);
        assert!(node.lines[note.line as usize].chars().count() <= node.columns as usize, "no room in {node:?}");
    }
    (nodes.iter().map(|node| format!("{} | {}", node.title, node.lines.join(" | "))).collect(), graph, state)
}

#[test]
fn the_lattice_follows_a_counter_until_it_is_widened() {
    let mut page = Page::open(MODULE, options(View::Sccp, &[]));
    let mut told = Vec::new();
    for step in 0..page.overview.steps {
        page.cursor.step = step;
        let Body::Figure(Figure::Picture(picture)) = page.panel("Lattice").body else { panic!() };
        if picture.description.starts_with("%i is") && picture.description.contains("Before") {
            told.push(picture.description);
        }
    }
    assert_eq!(
        told,
        [
            "%i is 0, at the level “constant”. Before this step it was unknown. Widening count: 1 of 2.",
            "%i is in [0, 2), at the level “range”. Before this step it was 0. Widening count: 2 of 3.",
            "%i is in [0, 3), at the level “range”. Before this step it was in [0, 2). Widening count: 3 of 3.",
            "%i is overdefined, at the level “overdefined”. Before this step it was in [0, 3). \
             Widened: it grew too often.",
        ]
    );
}

#[test]
fn the_graph_has_whole_phis_with_their_states() {
    let mut page = Page::open(MODULE, options(View::Ipsccp, &[]));
    page.select(13);
    assert_eq!(
        drawn(&mut page, "Control flow").0[1],
        "%loop | %i = phi i32: overdefined |   [ 0, %entry ], |   [ %next, %loop ] | \
         %next = add i32 %i, 1: overdefined | br i1 %more, label %loop, label %out"
    );
}

#[test]
fn the_call_graph_has_arguments_results_and_variables() {
    let (nodes, graph, _) = drawn(&mut Page::open(MODULE, options(View::Ipsccp, &[])), "Calls");
    assert_eq!(
        nodes,
        [
            "@scale | %by: in [2, 6) | result: in [20, 51)",
            "@count | %more: overdefined | result: in [0, 6)",
            "@total | holds: in [0, 6)",
            "call on line 9 | %by: 2 | result: in [20, 51)",
            "call on line 10 | %by: 5 | result: in [20, 51)",
        ]
    );
    let edges: Vec<_> = graph.edges.iter().map(|edge| (edge.from, edge.to, edge.label.as_str())).collect();
    assert_eq!(edges, [(0, 2, "store"), (1, 3, ""), (3, 0, ""), (1, 4, ""), (4, 0, ""), (2, 1, "load")]);
}

#[test]
fn a_large_call_graph_is_drawn_around_one_function() {
    let callers = (0..100).map(|n| format!("define void @f{n}() {{\n  call i32 @scale(i32 {n})\n  ret void\n}}\n"));
    let mut page = Page::open(&(MODULE.to_owned() + &callers.collect::<String>()), options(View::Ipsccp, &[]));
    page.select(4);
    assert!(page.panel("Calls").caption.to_string().ends_with("around @scale. 94 more are not drawn."));
    assert!(drawn(&mut page, "Calls").0.len() < 20);
}

#[test]
fn a_call_turns_from_the_original_to_its_clone() {
    let mut options = options(View::Ipsccp, &[]);
    options.specialize.insert(FuncSpec::default()).force = true;
    let mut page = Page::open(MODULE, options);
    let ways = |page: &mut Page| {
        let (_, graph, state) = drawn(page, "Calls");
        let from_call = |edge: &GraphEdge| graph.nodes[edge.from as usize].title == "call on line 9";
        graph.edges.iter().zip(state.edges).filter(|(edge, _)| from_call(edge)).map(|way| way.1).collect::<Vec<_>>()
    };
    assert_eq!(ways(&mut page), [Tone::Dead, Tone::Live]);
    page.go_to("%next");
    assert_eq!(ways(&mut page), [Tone::Live, Tone::Pending]);
}

#[test]
fn an_open_question_hides_how_the_selection_goes_on() {
    let text = format!("{MODULE};; ask sccp change @count:%i 2: What next?\n");
    let mut page = Page::open(&text, options(View::Sccp, &[]));
    let [question] = page.overview.questions[..] else { panic!("one question") };
    page.select(13);
    page.cursor.step = question;
    assert_eq!(page.frame().note.unwrap().to_string(), "What next?");
    for (open, points, next) in [(page.overview.cursor.question, 2, None), (None, 5, Some(question + 1))] {
        page.cursor.question = open;
        let Body::Figure(Figure::Lattice(path)) = page.panel("History").body else { panic!() };
        assert_eq!((path.points.len(), page.frame().selection.unwrap().next), (points, next));
        assert_eq!(matches!(page.panel("Why").body, Body::Prose(_)), open.is_some());
    }
}
