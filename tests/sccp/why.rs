//! Causes, remedies and reproducers.

use irscope::view::{Document, Options, Root, View};

use crate::support::claims::{Claims, all_reasons};
use crate::support::irscope;
use crate::{load, modules, options};

fn cases() -> Vec<(String, String)> {
    let mut cases = modules("tests/sccp/why");
    cases.push(("roots.ll".to_owned(), include_str!("cases/roots.ll").to_owned()));
    cases
}

/// The function, the subject, the root and the phrases of each `; why` comment.
fn questions(text: &str) -> impl Iterator<Item = [&str; 4]> {
    text.lines().filter_map(|line| line.strip_prefix("; why ")).map(|line| {
        let (question, phrases) = line.split_once(':').unwrap();
        let [function, subject, root] = question.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        [function, subject, root, phrases]
    })
}

#[test]
fn each_case_names_its_true_cause() {
    let (mut roots, mut faults) = (std::collections::BTreeSet::new(), Vec::new());
    for (_, text) in cases() {
        let document = load(&text);
        for [function, subject, root, phrases] in questions(&text) {
            let explanation = document.why(&options(View::Ipsccp, &[]), function, subject).unwrap().value;
            let told = format!("{explanation:#}");
            let holds = |phrase: &str| phrase.strip_prefix('!').map_or(told.contains(phrase), |it| !told.contains(it));
            if serde_json::to_value(explanation.root).unwrap() != root || !phrases.split('|').map(str::trim).all(holds)
            {
                faults.push(format!("{function} {subject} {root}:{phrases}\n{told}"));
            }
            roots.insert(root.to_owned());
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(roots.len(), 14);
}

#[test]
fn llvm_bears_out_the_remedies_and_reproducers_of_each_case() {
    for (_, text) in cases() {
        let claims = Claims::new(&text);
        for [function, subject, ..] in questions(&text) {
            claims.check_remedies(function, subject);
            claims.check_reproducer(function, subject);
        }
    }
}

#[test]
fn every_cause_has_its_final_state_and_its_step() {
    let mut asked = 0;
    for (name, text) in ["www/examples", "tests/sccp/cases", "tests/sccp/why"].into_iter().flat_map(modules) {
        // One example is in the dialect of LLVM 3.9.
        let Ok(document) = Document::load(text, &Options::default()) else { continue };
        for options in [View::Sccp, View::Ipsccp].map(|view| options(view, &[])) {
            let steps: Vec<_> = document.trace(&options).unwrap().value.steps().collect();
            let table = document.lattice(&options).unwrap().value;
            for row in table.rows.iter().filter(|row| row.kind != "global") {
                let subject = if row.kind == "ret" { "ret" } else { &row.name };
                let explanation = document.causes(&options, &row.owner, subject).unwrap().value;
                let context = format!("{name}: {} {subject}\n{explanation:#}", row.owner);
                assert_eq!(explanation.causes[0].state, row.state, "{context}");
                assert_eq!(crate::support::claims::false_states(&explanation, &table), [""; 0], "{context}");
                for cause in all_reasons(&explanation.causes) {
                    // A block becomes executable at the step of an edge into it.
                    let name = cause.subject.rsplit(':').next().unwrap();
                    assert!(cause.step.is_none_or(|step| steps[step as usize].anchor.contains(name)), "{context}");
                    assert!(cause.line.is_some() && !cause.sentence.contains(": ."), "{context}");
                }
                asked += 1;
            }
        }
    }
    assert!(asked > 1000, "{asked}");
}

#[test]
fn the_main_chain_is_the_shortest_and_names_source_variables() {
    let text = "define i8 @f(i8 %x, i8 %y) {\n  %a = add i8 %x, 1\n  %b = add i8 %a, 1\n  %c = add i8 %b, %y\n  ret i8 %c\n}\n";
    let causes = load(text).why(&Options::default(), "f", "%c").unwrap().value.causes;
    assert_eq!(causes.iter().map(|cause| &cause.subject).collect::<Vec<_>>(), ["@f:%c", "@f:%y"]);
    let branch = causes[0].branches[0].iter().map(|cause| &cause.subject);
    assert_eq!(branch.collect::<Vec<_>>(), ["@f:%b", "@f:%a", "@f:%x"]);

    let output = irscope(&["why", "-", "@main", "%wide"], include_str!("cases/debug-info.ll")).text();
    let places: Vec<_> = output.lines().filter_map(|line| line.strip_suffix(']')?.rsplit("; ").next()).collect();
    assert_eq!(places, ["limit.c:7", "bits, limit.c:7", "count, limit.c:5"], "{output}");
    assert!(output.contains("Root: an argument that may come from anywhere."));
}

#[test]
fn causes_cross_the_border_of_a_traced_function_without_steps() {
    let mut options = options(View::Ipsccp, &[]);
    options.function = Some("main".to_owned());
    let explanation = load(include_str!("cases/roots.ll")).why(&options, "main", "%a").unwrap().value;
    assert_eq!(explanation.root, Root::DifferentConstants);
    let has_step: Vec<bool> = explanation.causes.iter().map(|cause| cause.step.is_some()).collect();
    assert_eq!(has_step, [true, false, false, false], "{explanation}");
}

#[test]
fn the_reproducer_of_the_tour_keeps_the_callee_and_folds_in_llvm() {
    let reduced = irscope(&["reduce", "-", "@main", "%result"], include_str!("../../www/examples/tour.ll")).text();
    assert!(reduced.contains("define internal i32 @scale") && !reduced.contains("%next"), "{reduced}");
    let after = crate::support::llvm("opt", &["-S", "-passes=ipsccp<no-func-spec>"], &reduced).text();
    assert!(after.contains("@use(i32 106)"), "{after}");
}

#[test]
fn a_numbered_subject_gets_a_name_in_its_reproducer() {
    let text =
        "define i1 @f(i8 %0) {\n  %2 = mul i8 %0, %0\n  %3 = and i8 %2, 3\n  %4 = icmp ult i8 %3, 4\n  ret i1 %4\n}\n";
    let reduced = irscope(&["reduce", "-", "@f", "%4"], text).text();
    assert!(reduced.contains("; %v4 (the input's %4) in @f ends as range i1 [-1, 0)."), "{reduced}");
    assert!(reduced.contains("%v4 = icmp ult") && !reduced.contains("mul"), "{reduced}");
}

#[test]
fn a_remedy_that_does_not_exist_is_refused() {
    for number in ["0", "9"] {
        let error = irscope(&["why", "--remedy", number, "-", "@plain", "%x"], include_str!("why/inputs.ll")).error();
        assert!(error.contains(&format!("there is no remedy {number}: %x has 1")), "{error}");
    }
}

#[test]
fn loads_calls_and_globals_can_be_pinned() {
    let document = load(include_str!("why/inputs.ll"));
    for (pins, function, subject, state) in [
        (["@divide:%dividend=40", "@width=[4, 6)"], "@divide", "%quotient", "range i32 [8, 11)"),
        (["@shared=5", "@main:%two=1"], "@main", "%both", "range i32 [6, 7)"),
        (["@main:%length=2.5", "@\"a$b\":%\"c$d\"=1"], "@main", "%length", "constant double 2.500000e+00"),
    ] {
        let explanation = document.why(&options(View::Ipsccp, &pins), function, subject).unwrap().value;
        assert_eq!((&*explanation.causes[0].state, explanation.root), (state, Root::Pin), "{explanation}");
    }
    let error = document.lattice(&options(View::Ipsccp, &["@main:%both=1"])).unwrap_err().to_string();
    assert!(error.contains("only arguments, loads, calls and global variables can be pinned"), "{error}");
}

#[test]
fn remedies_suppose_nothing_absurd() {
    let document = load(
        "define i1 @f(ptr %p) {\n  %size = load i64, ptr %p\n  %huge = icmp slt i64 %size, 0\n  \
         %set = icmp ne ptr %p, null\n  %both = and i1 %huge, %set\n  ret i1 %both\n}\n\
         declare ptr @find()\ndefine i1 @g() {\n  %p = call ptr @find()\n  %set = icmp ne ptr %p, null\n  ret i1 %set\n}",
    );
    let why = |function, subject| document.why(&Options::default(), function, subject).unwrap().value.remedies;
    assert!(why("f", "%huge")[0].sentence.contains("always in [0, 9223372036854775808)"));
    assert_eq!(why("g", "%set").last().unwrap().sentence, "If %p were null, %set would be false.");
}
