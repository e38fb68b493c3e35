//! Chains of causes.

use irscope::view::{Document, Options, Root, View};

use crate::support::irscope;
use crate::{load, modules, options};

#[test]
fn each_root_is_told_apart() {
    let text = include_str!("cases/roots.ll");
    let (document, mut roots) = (load(text), std::collections::BTreeSet::new());
    for line in text.lines().filter_map(|line| line.strip_prefix("; why ")) {
        let (question, advice) = line.split_once(':').unwrap();
        let [function, subject, root] = question.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let explanation = document.why(&options(View::Ipsccp, &[]), function, subject).unwrap().value;
        assert_eq!(serde_json::to_value(explanation.root).unwrap(), root, "{line}\n{explanation}");
        assert!(explanation.advice.as_deref().unwrap_or("").contains(advice.trim()), "{line}\n{explanation}");
        roots.insert(root);
    }
    assert_eq!(roots.len(), 12);
}

#[test]
fn every_chain_ends_at_a_root_and_uses_only_earlier_steps() {
    let mut asked = 0;
    for (name, text) in modules("www/examples").into_iter().chain(modules("tests/sccp/cases")) {
        // One example is in the dialect of LLVM 3.9.
        let Ok(document) = Document::load(text, &Options::default()) else { continue };
        for options in [View::Sccp, View::Ipsccp].map(|view| options(view, &[])) {
            let steps: Vec<_> = document.trace(&options).unwrap().value.steps().collect();
            for row in document.lattice(&options).unwrap().value.rows.iter().filter(|row| row.kind != "global") {
                let subject = if row.kind == "ret" { "ret" } else { &row.name };
                let explanation = document.why(&options, &row.owner, subject).unwrap().value;
                let context = format!("{name}: {} {subject}\n{explanation}", row.owner);
                assert_ne!(explanation.root, Root::Untraced, "{context}");
                let linked: Vec<_> =
                    explanation.causes.iter().filter_map(|cause| Some((cause.step?, &cause.subject))).collect();
                assert!(linked.is_sorted_by(|effect, cause| cause.0 < effect.0), "{context}");
                assert!(
                    linked.iter().all(|&(step, subject)| steps[step as usize].anchor.contains(subject)),
                    "{context}"
                );
                assert!(explanation.causes.iter().all(|cause| cause.line.is_some()), "{context}");
                asked += 1;
            }
        }
    }
    assert!(asked > 1000, "{asked}");
}

#[test]
fn the_chain_is_the_shortest_and_names_source_variables() {
    let text = "define i8 @f(i8 %x, i8 %y) {\n  %a = add i8 %x, 1\n  %b = add i8 %a, 1\n  %c = add i8 %b, %y\n  ret i8 %c\n}\n";
    let causes = load(text).why(&Options::default(), "f", "%c").unwrap().value.causes;
    assert_eq!(causes.iter().map(|cause| &cause.subject).collect::<Vec<_>>(), ["@f:%c", "@f:%y"]);

    let output = irscope(&["why", "-", "@main", "%wide"], include_str!("cases/debug-info.ll")).text();
    let places: Vec<_> = output.lines().filter_map(|line| line.strip_suffix(']')?.rsplit("; ").next()).collect();
    assert_eq!(places, ["limit.c:7", "bits, limit.c:7", "count, limit.c:5"], "{output}");
    assert!(output.contains("Root: an argument of a function that others can call."));
}

#[test]
fn a_chain_stops_at_the_border_of_a_traced_function() {
    let mut options = options(View::Ipsccp, &[]);
    options.function = Some("main".to_owned());
    let explanation = load(include_str!("cases/roots.ll")).why(&options, "main", "%a").unwrap().value;
    assert_eq!(explanation.root, Root::Untraced);
    assert!(explanation.causes[0].sentence.contains("the result of @scale (in [2, 4))"), "{explanation}");
}
