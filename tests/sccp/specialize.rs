//! Function specialization: against `opt`, in the trace, and in the answer to "why not?".

use irscope::view::protocol::*;
use irscope::view::{Link, Pass};

use crate::support::{irscope, llvm, without_file_name};
use crate::view::Page;
use crate::{load, modules, options};

const LESSON: &str = include_str!("../../www/examples/specialization.ll");
const X86: &str = "target datalayout = \"e-i64:64-n8:16:32:64\"\ntarget triple = \"x86_64-pc-linux-gnu\"\n";

fn forced() -> Options {
    let mut settings = FuncSpec::default();
    settings.force = true;
    let mut options = options(View::Ipsccp, &[]);
    options.specialize = Some(settings);
    options
}

/// Checks that `ipsccp` gives LLVM's module without a warning, and gives that.
#[track_caller]
fn specialized(text: &str, flags: &[&str]) -> String {
    let flags = [&["-S", "-passes=ipsccp", "-"], flags].concat();
    let ours = irscope(&[&["opt"], &flags[..]].concat(), text);
    assert!(!ours.stderr.contains("specialization"), "{}", ours.stderr);
    let theirs = llvm("opt", &[&flags[..], &["-disable-debug-info-type-map"]].concat(), text);
    let [ours, theirs] = [ours, theirs].map(|output| {
        let text = without_file_name(&output.text());
        text.lines().flat_map(|line| [line.split(';').next().unwrap().trim_end(), "\n"]).collect::<String>()
    });
    assert!(ours == theirs, "{}", similar::TextDiff::from_lines(&theirs, &ours).unified_diff());
    ours
}

/// `@work` has `known` instructions that fold once `%k` is constant, and `unknown` ones that do not. The first call is
/// on line 2.
fn work(known: usize, unknown: usize, attributes: &str) -> String {
    let chain = |name: &str, count| {
        (0..count).map(|at| format!("  %{name}{} = xor i32 %{name}{at}, {at}\n", at + 1)).collect::<String>()
    };
    format!(
        "define i32 @main(i32 %x) {{\n  %a = call i32 @work(i32 3, i32 %x)\n  %b = call i32 @work(i32 900, i32 %x)\n  \
         %sum = add i32 %a, %b\n  ret i32 %sum\n}}\n\
         define internal i32 @work(i32 %k0, i32 %u0) {attributes} {{\n{}{}  %r = add i32 %k{known}, %u{unknown}\n  ret i32 %r\n}}\n",
        chain("k", known),
        chain("u", unknown)
    )
}

fn verdict(text: &str, line: u32) -> (String, Panel) {
    let mut page = Page::open(text, options(View::Ipsccp, &[]));
    page.select(line);
    let panel = page.panel("Specialization");
    let Body::Prose(lines) = &panel.body else { panic!() };
    (lines.iter().map(Text::to_string).collect::<Vec<_>>().join(" "), panel)
}

#[test]
fn forced_it_is_that_of_llvm() {
    for (_, text) in modules("tests/sccp/cases") {
        specialized(&text, &["-force-specialization", "-funcspec-max-clones=100"]);
    }
    assert!(specialized(LESSON, &["-force-specialization"]).contains("@scale.specialized.2"));
    specialized(LESSON, &["-force-specialization", "-funcspec-for-literal-constant=false"]);
    specialized(LESSON, &["-force-specialization", "-funcspec-max-clones=0"]);
    // The names of the first run's clones are taken in the second.
    let again = format!("{LESSON}\ndefine void @scale.specialized.2() {{ ret void }}");
    assert!(specialized(&again, &["-force-specialization"]).contains("@scale.specialized.2.3"));
}

#[test]
fn the_budget_keeps_and_numbers_clones_as_llvm_does() {
    let calls: String = (0..23).map(|at| format!("  call void @f(i32 {at})\n")).collect();
    let text = format!(
        "declare void @use(i32)\ndefine void @f(i32 %x) {{\n  call void @use(i32 %x)\n  ret void\n}}\n\
         define void @main() {{\n{calls}  ret void\n}}"
    );
    for budget in [1, 2, 7, 12] {
        let output = specialized(
            &text,
            &["-force-specialization", "-funcspec-max-iters=1", &format!("-funcspec-max-clones={budget}")],
        );
        assert_eq!(output.matches("define internal").count(), budget);
    }
}

#[test]
fn a_clone_gets_debug_info_of_its_own() {
    let program = "int out(int); static inline __attribute__((always_inline)) int twice(int v) { return out(v) * 2; }
        static int pick(int mode, int x) { struct local { int a; } l = { x }; static int calls; calls++;
          for (int i = 0; i < x; i++) { l.a += twice(i); } if (mode) goto end; l.a++; end: return l.a; }
        int a(int x) { return pick(0, x); } int b(int x) { return pick(1, x); }";
    let flags = ["-xc", "-", "-S", "-emit-llvm", "-g", "-O2", "-Xclang", "-disable-llvm-passes", "-o", "-"];
    let source = llvm("clang", &flags, program).text();
    let source = llvm("opt", &["-S", "-passes=always-inline,sroa"], source).text();
    assert!(source.contains("atomGroup") && source.contains("inlinedAt"));
    assert_eq!(
        specialized(&source, &["-force-specialization"]).matches("distinct !DISubprogram(name: \"pick\"").count(),
        3
    );
}

#[test]
fn a_recursive_function_is_specialized_through_its_stack_slots() {
    let text = "declare void @use(i32)
define internal void @count(ptr readonly %p) {
  %slot = alloca i32
  %n = load i32, ptr %p
  %more = icmp slt i32 %n, 3
  br i1 %more, label %again, label %done
again:
  call void @use(i32 %n)
  %next = add i32 %n, 1
  store i32 %next, ptr %slot
  call void @count(ptr %slot)
  br label %done
done:
  ret void
}
define void @main() {
  %first = alloca i32
  store i32 1, ptr %first
  call void @count(ptr %first)
  ret void
}";
    assert!(specialized(text, &["-force-specialization"]).contains("@specialized.arg.3 = internal constant i32 3"));
    let trace = load(text).trace(&forced()).unwrap().value.to_string();
    assert!(trace.contains("now passes the constant @specialized.arg.1 in place of a stack slot"), "{trace}");
}

#[test]
fn each_verdict_is_what_llvm_does() {
    for (text, is_cloned, words) in [
        (
            work(200, 400, ""),
            true,
            "Specialized: the call goes to @work.specialized.1, a clone for %k0 = 3. Of a size of about 602, the clone saves about 200",
        ),
        (
            work(200, 200, ""),
            false,
            "Under the size floor: @work has a size of about 402, and LLVM leaves what is under 500",
        ),
        (
            work(60, 540, ""),
            false,
            "Too little saved: of a size of about 602, a clone would save about 60. LLVM asks for 20% of the size, which is 120.",
        ),
        (work(200, 400, "optsize"), false, "Not a candidate: @work is optsize."),
        (work(200, 400, "").replace("900", "3"), false, "%k0 is the same in all calls"),
    ] {
        let (said, _) = verdict(&text, 2);
        assert!(said.contains(words), "{said}");
        for header in ["", X86] {
            assert_eq!(specialized(&format!("{header}{text}"), &[]).contains(".specialized."), is_cloned, "{words}");
        }
    }
}

#[test]
fn it_warns_only_near_a_threshold() {
    let warnings = |text: String| irscope(&["opt", "-passes=ipsccp", "-"], text).stderr;
    assert!(warnings(work(200, 298, "")).contains("may differ from LLVM: an estimated cost is near"));
    assert!(warnings(work(120, 480, "")).contains("may differ from LLVM: an estimated cost is near"));
    assert_eq!(warnings(work(10, 488, "")), "");
    assert!(verdict(&work(120, 480, ""), 2).0.contains("This may differ from LLVM"));
}

#[test]
fn a_call_can_be_specialized_as_a_what_if() {
    let (said, panel) = verdict(LESSON, 17);
    assert!(said.starts_with("Under the size floor"), "{said}");
    let [Offer { label, action: Action::Configure(asked) }] = &panel.offers[..] else { panic!("{:?}", panel.offers) };
    assert_eq!((label.as_str(), &asked.specialize_calls[..]), ("Specialize this call", &["@main:%a".to_owned()][..]));

    let link = Link::to_step(LESSON.into(), Options::clone(asked), "end").unwrap().value;
    let mut page = Page::open(LESSON, Link::from_fragment(&link.to_fragment()).unwrap().options);
    assert_eq!(page.rows("Clones"), ["@scale.specialized.1|%x = 21 and %twice = true|42"]);
    assert!(page.rows("What if").contains(&"@main|%right|overdefined|true".to_owned()), "{:?}", page.rows("What if"));

    let missing = irscope(&["lattice", "ipsccp", "--specialize-call", "@main:%right", "-"], LESSON).error();
    assert!(missing.contains("cannot specialize `@main:%right`"), "{missing}");
}

#[test]
fn only_the_flag_makes_a_trace_specialize() {
    let document = load(LESSON);
    let trace = |options: &Options| document.trace(options).unwrap().value.to_string();
    assert!(!trace(&options(View::Ipsccp, &[])).contains("specialized"));
    let steps = trace(&forced());
    for words in
        ["@scale is cloned as @scale.specialized.2", "now calls @scale.specialized.1", "@scale is dead", "starts again"]
    {
        assert!(steps.contains(words), "{words} in\n{steps}");
    }
    let table = irscope(&["lattice", "ipsccp", "-force-specialization", "-"], LESSON).text();
    assert!(table.contains("@scale.specialized.2\tret\t0\trange i32 [42, 43)"), "{table}");
}

#[test]
fn why_crosses_into_a_clone() {
    let explanation = load(LESSON).why(&forced(), "@main", "%right").unwrap().value;
    let subjects: Vec<&str> = explanation.causes.iter().map(|cause| cause.subject.as_str()).collect();
    assert!(subjects.contains(&"@scale.specialized.2:%doubled"), "{explanation}");
    let inside = load(LESSON).why(&forced(), "@scale.specialized.1", "%double").unwrap().value.to_string();
    assert!(inside.contains("the clone was made for"), "{inside}");
    let original = load(LESSON).why(&forced(), "@scale", "%doubled").unwrap().value.to_string();
    assert!(original.contains("clones"), "{original}");
}

#[test]
fn the_text_shows_the_states_of_the_clone_on_screen() {
    let mut page = Page::open(LESSON, forced());
    page.go_to("%doubled becomes 42");
    page.go_to("@scale is dead");
    assert_eq!(page.notes(4, 4).last().unwrap().text, "replaced by its clones");
    page.cursor.function = page.go_to("@scale is cloned as @scale.specialized.2").function.map(|function| function.id);
    page.cursor.step = page.overview.steps;
    assert_eq!(page.notes(8, 8)[0].text, "42");
    page.cursor.front = Front::All;
    assert!(page.rows("Rewrite").iter().any(|row| row.starts_with("+|ret i32 poison")), "{:?}", page.rows("Rewrite"));

    let mut document = load(LESSON);
    document.optimize_with(Pass::Ipsccp, forced().specialize.unwrap()).unwrap();
    let mut optimized = Vec::new();
    document.print(&mut optimized).unwrap();
    assert_eq!(page.session.export(&Export::Rewritten, page.cursor).unwrap(), optimized);
    let promoted = page.session.export(&Export::Promoted, page.cursor).unwrap();
    assert!(!String::from_utf8(promoted).unwrap().contains("specialized"));
}

/// Every panel of every step, with everything selected in turn, in the originals and in the clones.
#[test]
fn nothing_on_the_page_stumbles_over_a_clone() {
    let mut pinned = forced();
    pinned.pins.push("@main:%n=5".to_owned());
    for options in [forced(), pinned] {
        let mut page = Page::open(LESSON, options);
        page.cursor.front = Front::All;
        for step in 0..=page.overview.steps {
            page.cursor = Cursor { step, selection: None, ..page.cursor };
            let subjects: Vec<_> = page.notes(1, 22).iter().map(|note| note.subject).collect();
            for selection in subjects {
                page.cursor.selection = Some(selection);
                let frame = page.frame();
                assert!(!frame.sentence.to_string().is_empty());
                for panel in frame.panels.iter().filter(|panel| matches!(panel.body, Body::Table(_))) {
                    page.rows(&panel.title);
                }
            }
        }
    }
}
