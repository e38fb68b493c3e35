//! What holds at every step of every view.

use crate::*;

/// All that the page can show at a step.
#[derive(Debug, PartialEq)]
struct Screen {
    frame: Frame,
    tables: Vec<Vec<Row>>,
    annotations: Vec<Annotation>,
}

fn screen(page: &mut Page, cursor: Cursor) -> Screen {
    let frame = page.frame(cursor);
    let mut tables = Vec::new();
    for panel in &frame.panels {
        match &panel.body {
            Body::Table(table) => {
                let rows = page.rows(cursor, panel.id, "");
                assert_eq!(rows.len(), table.rows as usize, "{}", panel.title);
                assert!(rows.iter().all(|row| row.cells.len() == table.columns.len()), "{}", panel.title);
                tables.push(rows);
            }
            Body::Figure(Figure::Graph(state)) => {
                let graph = ask!(page, Graph, Request::Graph { key: state.key });
                assert_eq!((graph.nodes.len(), graph.edges.len()), (state.nodes.len(), state.edges.len()));
            }
            _ => {}
        }
    }
    Screen { frame, tables, annotations: page.annotations(cursor) }
}

#[test]
fn seeking_gives_what_replaying_from_the_start_gives() {
    let mut random = fastrand::Rng::with_seed(7);
    for &view in View::ALL {
        for selected in [None, Some("%next = add"), Some("!2 = ")] {
            let mut replaying = Page::open(MODULE, options(view));
            let steps = replaying.overview.steps;
            assert!(steps > 3, "{view:?}: {:?}", replaying.overview.notices);
            let selection = selected.map(|needle| replaying.click(needle).subject);
            let cursor = |step| Cursor { selection, ..at(step) };
            let replayed: Vec<_> = (0..=steps).map(|step| screen(&mut replaying, cursor(step))).collect();
            assert!(replayed.windows(2).all(|pair| pair[0] != pair[1]));

            let mut seeking = Page::open(MODULE, options(view));
            for _ in 0..60 {
                let step = random.u32(..=steps);
                assert_eq!(screen(&mut seeking, cursor(step)), replayed[step as usize], "{view:?}, step {step}");
            }
        }
    }
}

#[test]
fn every_step_has_a_sentence_and_is_found_again_by_its_meaning() {
    for &view in View::ALL {
        let mut page = Page::open(MODULE, options(view));
        for step in 0..=page.overview.steps {
            let Frame { sentence, bookmark, .. } = page.frame(at(step));
            assert!(sentence.to_string().ends_with('.'), "{view:?}: {sentence}");
            if let Some(meaning) = bookmark.meaning {
                assert_eq!(page.step(options(view), &meaning.to_string()).step, step, "{view:?}: {meaning}");
            }
        }
    }
}

#[test]
fn a_cursor_left_over_from_another_input_does_no_harm() {
    for &view in View::ALL {
        let mut page = Page::open(MODULE, options(view));
        let steps = page.overview.steps;
        for (tag, index) in (0..12).flat_map(|tag| [0, 1, 3, 17, 5000, u32::MAX].map(|index| (tag, index))) {
            let cursor = Cursor { function: Some(index), selection: Some(Subject(tag, index, 1)), ..at(u32::MAX) };
            assert_eq!(screen(&mut page, cursor).frame.step, steps);
        }
    }
}

#[test]
fn every_view_runs_on_a_module_without_functions() {
    for &view in View::ALL {
        let mut page = Page::open("@x = global i8 0", options(view));
        assert!(page.overview.ready, "{view:?}: {:?}", page.overview.notices);
        for step in 0..=page.overview.steps {
            assert_eq!(screen(&mut page, at(step)).frame.function, None);
        }
    }
}
