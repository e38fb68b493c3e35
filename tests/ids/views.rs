//! The three views and the comparison, as the page sees them.

use irscope::view::protocol::*;
use irscope::view::session::Session;

use crate::support::irscope;
use crate::{BODIES, GLOBALS, Ids, METADATA, TYPED};

struct Page {
    session: Session,
    overview: Overview,
}

impl Page {
    fn open(ir: impl Into<Vec<u8>>, view: View, change: impl FnOnce(&mut Options)) -> Page {
        let (mut session, mut options) = (Session::default(), Options::default());
        options.view = view;
        change(&mut options);
        session.load(ir.into());
        let Response::Overview(overview) = session.request(Request::Run { options, bookmark: Bookmark::default() })
        else {
            panic!("a run gives an overview")
        };
        assert!(overview.ready, "{:?}", overview.notices);
        Page { session, overview: *overview }
    }

    fn frame(&mut self, cursor: Cursor) -> Frame {
        let Response::Frame(frame) = self.session.request(Request::Frame { cursor }) else { panic!("no frame") };
        *frame
    }

    fn rows(&mut self, cursor: Cursor, panel: PanelId) -> Vec<Row> {
        let request = Request::Rows { cursor, panel, search: String::new(), start: 0, count: 1000 };
        let Response::Rows(rows) = self.session.request(request) else { panic!("no rows") };
        rows.rows
    }

    /// The cells of the table with this title.
    fn table(&mut self, cursor: Cursor, title: &str) -> Vec<Vec<String>> {
        let panel = self.frame(cursor).panels.iter().find(|panel| panel.title == title).unwrap().id;
        self.rows(cursor, panel).iter().map(|row| row.cells.iter().map(Text::to_string).collect()).collect()
    }

    /// The last step, with each function shown in turn.
    fn ends(&mut self) -> Vec<(String, Cursor)> {
        let request = Request::Functions { search: String::new(), start: 0, count: 100 };
        let Response::Functions { entries, .. } = self.session.request(request) else { panic!("no functions") };
        let end = |id| Cursor { function: Some(id), ..at(self.overview.steps) };
        entries.into_iter().map(|entry| (format!("@{}", entry.name), end(entry.id))).collect()
    }

    fn step_saying(&mut self, words: &str) -> Cursor {
        (0..=self.overview.steps)
            .map(at)
            .find(|&step| self.frame(step).sentence.to_string().contains(words))
            .expect(words)
    }
}

fn at(step: u32) -> Cursor {
    Cursor { step, ..Cursor::default() }
}

fn runs() -> impl Iterator<Item = (&'static str, Profile, bool)> {
    let modern = [GLOBALS, BODIES, METADATA].into_iter().flat_map(|ir| [(ir, Profile::Llvm22), (ir, Profile::Dxil)]);
    modern.chain([(TYPED, Profile::Llvm39)]).flat_map(|(ir, profile)| [(ir, profile, true), (ir, profile, false)])
}

#[test]
fn every_step_has_a_sentence_and_whole_tables() {
    for ((ir, profile, keep), view) in
        runs().flat_map(|run| [View::Ids, View::Metadata, View::Uselist].map(|view| (run, view)))
    {
        let mut page = Page::open(ir, view, |options| (options.profile, options.use_list_order) = (profile, keep));
        for cursor in (0..=page.overview.steps).map(at) {
            let frame = page.frame(cursor);
            assert!(frame.sentence.to_string().ends_with('.'), "{}", frame.sentence);
            for panel in frame.panels {
                let Body::Table(table) = panel.body else { continue };
                for row in page.rows(cursor, panel.id) {
                    assert_eq!(row.cells.len(), table.columns.len(), "{}", panel.title);
                    assert!(row.step.is_none_or(|step| step <= cursor.step), "{row:?} is from the future");
                }
            }
        }
    }
}

#[test]
fn the_last_step_shows_the_id_table() {
    for ((ir, profile, keep), only) in runs().flat_map(|run| [(run, false), (run, true)]) {
        let ids = Ids::new(ir, &["--profile", profile.name(), "--no-use-list-order"][..if keep { 2 } else { 3 }]);
        let traced = ids.rows().find(|row| only && row[0] != "module").map(|row| row[0].to_owned());
        let set = |options: &mut Options| {
            (options.profile, options.use_list_order, options.function) = (profile, keep, traced.clone());
        };
        let (mut values, mut metadata) = (Page::open(ir, View::Ids, set), Page::open(ir, View::Metadata, set));
        for (function, end) in values.ends() {
            let both = |table| [ids.texts("module", table), ids.texts(&function, table)].concat();
            let mut column = |title| values.table(end, title).into_iter().map(|row| row[1].clone()).collect::<Vec<_>>();
            assert_eq!(column("Types"), both("type"));
            assert_eq!(column("Blocks"), both("block"));
            let (shown, listed) = (column("Values"), both("value"));
            assert_eq!(shown.len(), listed.len());
            assert!(shown.iter().zip(listed).all(|(shown, listed)| listed.starts_with(shown.trim_end_matches('…'))));

            let rows = metadata.table(Cursor { step: u32::MAX, ..end }, "Groups");
            let numbered = rows.iter().filter(|row| !row[0].is_empty());
            let shown = numbered.map(|row| (row[0].parse().unwrap(), row[2].split(" = ").next().unwrap()));
            assert_eq!(shown.collect::<Vec<_>>(), (0..).zip(both("metadata")).collect::<Vec<(u32, _)>>());
        }
    }
}

#[test]
fn the_sort_moves_constants_in_one_step() {
    let mut page = Page::open(BODIES, View::Ids, |options| options.use_list_order = false);
    let sort = page.step_saying("constants of @sum are sorted");
    assert_eq!(page.table(at(sort.step - 1), "Values")[5], ["5", "float 5.000000e-01", "local constant", "1", ""]);
    assert_eq!(page.table(sort, "Values")[5], ["5", "i32 7", "local constant", "3", "8"]);
}

#[test]
fn the_walk_delays_and_moves() {
    let mut page = Page::open(METADATA, View::Metadata, |_| {});
    let delay = page.step_saying("!11 is delayed");
    assert_eq!(
        page.table(delay, "Walk"),
        [["!10 = !{!11, !12}", "walking"], ["!11 = distinct !{!\"delayed\", !11}", "delayed"]]
    );
    let moved = page.step_saying("!13 moves from the group of @first to the module's: @second reaches it too");
    let rows = page.table(moved, "Groups");
    let moves: Vec<_> = rows.iter().filter(|row| row[2].starts_with("!13")).map(|row| &row[4]).collect();
    assert_eq!(moves, ["from @first", "to module"]);
    assert!(page.step_saying("!14 moves from the group of @first to the module's: !13 has moved").step > moved.step);
}

#[test]
fn the_bands_show_both_ends_of_a_move() {
    let mut page = Page::open(METADATA, View::Metadata, |_| {});
    let moved = page.step_saying("!13 moves from the group of @first");
    let bands = page.frame(moved).panels.into_iter().find(|panel| panel.title == "Bands");
    let Some(Body::Figure(Figure::Picture(picture))) = bands.map(|panel| panel.body) else { panic!("no picture") };
    let ends: Vec<_> = picture.parts.iter().filter(|part| part.text == "!13").collect();
    let [arrived, left] = ends[..] else { panic!("{}", picture.description) };
    assert_eq!((arrived.tone, arrived.from, left.tone), (Tone::Current, Some((left.x, left.y)), Tone::Dead));
}

#[test]
fn the_figure_shows_the_shuffle_that_is_written() {
    let mut page = Page::open(BODIES, View::Uselist, |_| {});
    let step = page.step_saying("uses of %next");
    let Body::Figure(Figure::Shuffle(figure)) = page.frame(step).panels.remove(0).body else { panic!("no figure") };
    let indices: Vec<_> = figure.reader.iter().map(u32::to_string).collect();
    assert!(Ids::new(BODIES, &[]).0.contains(&format!("i32 %next {{{}}}", indices.join(", "))));
    let as_read: Vec<_> = figure.reader.iter().map(|&index| figure.memory[index as usize].to_string()).collect();
    assert_eq!(
        as_read,
        ["%stop, operand 0", "%twice, operand 0", "%i, operand 1 (forward)", "%i, operand 2 (forward)"]
    );
}

#[test]
fn steps_have_anchors_by_meaning() {
    let trace = irscope(&["trace", "metadata", "-"], METADATA).text();
    for anchor in ["delay !11 1", "move !13 1", "sort metadata 1", "local @first:%x 1"] {
        assert!(trace.contains(&format!("\t{anchor}\t")), "{anchor}");
    }
}

#[test]
fn a_constant_lights_the_line_that_uses_it() {
    let mut page = Page::open(BODIES, View::Ids, |_| {});
    let step = page.step_saying("i32 40 gets ID");
    assert_eq!(page.frame(step).extent.unwrap().start.line, 5);
}

fn compared(ir: impl Into<Vec<u8>>, view: View, profile: Profile, use_list_order: bool) -> Vec<Vec<String>> {
    let mut page = Page::open(ir, view, |options| options.compare = Some(Comparison { profile, use_list_order }));
    let rows: Vec<_> = page.ends().into_iter().flat_map(|(_, end)| page.table(end, "Comparison")).collect();
    for row in &rows {
        assert_eq!(row[1] == row[2], row[3].is_empty(), "exactly the IDs that moved have a rule: {row:?}");
        if let Some(shifts) = row[3].strip_prefix("shifted by ") {
            let total: i64 = shifts.split(['(', ')']).filter_map(|part| part.parse::<i64>().ok()).sum();
            assert_eq!(row[1].parse::<i64>().unwrap() + total, row[2].parse::<i64>().unwrap(), "{row:?}");
        }
    }
    rows
}

#[test]
fn a_comparison_names_the_rule_of_each_move() {
    let (ids, metadata, lists) = (View::Ids, View::Metadata, View::Uselist);
    for (ir, view, profile, keep, entry, rule) in [
        (BODIES, ids, Profile::Llvm22, false, "i32 7", "sorted by count"),
        (BODIES, ids, Profile::Llvm22, false, "float 5.000000e-01", "sorted by type"),
        (BODIES, ids, Profile::Dxil, true, "typedptr(i8, 0)", "leading i8*"),
        (BODIES, ids, Profile::Dxil, true, "ptr", "shifted by leading i8* (+2)"),
        (BODIES, lists, Profile::Llvm22, false, "i32 %n {", "no use-list order"),
        (METADATA, ids, Profile::Dxil, true, "ptr @llvm.dbg.value", "llvm.dbg calls"),
        (METADATA, metadata, Profile::Dxil, true, "!8 = ", "llvm.dbg calls"),
        (TYPED, ids, Profile::Llvm39, true, "%node*", "typed pointers"),
        (TYPED, metadata, Profile::Llvm39, true, "i64 64", "how the input is read"),
        (TYPED, lists, Profile::Llvm39, true, "i1* null {", "constants have use-lists"),
    ] {
        let rows = compared(ir, view, profile, keep);
        assert_eq!(rows.iter().find(|row| row[0].starts_with(entry)).expect(entry)[3], rule, "{entry}");
    }
}

#[test]
fn a_comparison_blames_only_rules_that_change_something() {
    let rows =
        compared("@s = constant [3 x i8] c\"hi\\00\"\ndefine void @f() { ret void }", View::Ids, Profile::Dxil, true);
    assert_eq!(rows.iter().find(|row| row[0] == "ptr").unwrap()[3], "leading i8*", "{rows:?}");
    assert!(rows.iter().all(|row| !row[3].contains("llvm.dbg")), "{rows:?}");
}

#[test]
fn a_comparison_lists_the_functions_that_differ() {
    let ir = "define void @same() { ret void }
        define i32 @other(i32 %x) {\n %a = add i32 %x, 1\n %b = add i32 %a, 2\n %c = add i32 %b, 2\n ret i32 %c\n }";
    let unordered = Comparison { profile: Profile::Llvm22, use_list_order: false };
    let mut page = Page::open(ir, View::Ids, |options| options.compare = Some(unordered));
    let (name, end) = page.ends().remove(0);
    assert_eq!(name, "@same");
    let caption = page.frame(end).panels[0].caption.to_string();
    assert_eq!(caption, "These tables agree. There are differences in 1 function not shown here: see Functions.");
    assert_eq!(page.table(end, "Functions"), [["@other", "2", "0", "sorted by count and sorted constants"]]);
}

#[test]
fn two_releases_are_compared_by_meaning_and_not_by_spelling() {
    let ir = "define <2 x float> @f(float %x, <2 x float> %v) {
          %y = fadd float %x, 0x3FB99999A0000000
          %w = fadd <2 x float> %v, splat (float 2.0)
          ret <2 x float> %w
        }";
    let rows = compared(ir, View::Ids, Profile::Llvm23, true);
    let one_sided: Vec<_> = rows.iter().filter(|row| row[1] == "–" || row[2] == "–").collect();
    assert!(one_sided.is_empty(), "{rows:?}");

    let global = "@g = global <2 x float> splat (float 2.0)\n@h = global <2 x bfloat> <bfloat 1.0, bfloat 3.0>\n";
    assert!(compared(format!("{global}{ir}"), View::Ids, Profile::Llvm23, true).iter().all(|row| row[3].is_empty()));
}

#[test]
fn bitcode_is_compared_although_its_two_disassemblies_differ() {
    let ir = format!("@tenth = global float 0x3FB99999A0000000\n{BODIES}");
    let rows = compared(irscope(&["as", "-", "-o", "-"], &ir).bytes(), View::Ids, Profile::Llvm23, true);
    assert!(rows.len() > 10 && rows.iter().all(|row| row[3].is_empty()), "{rows:?}");
}

#[test]
fn a_comparison_passes_on_what_only_the_other_release_warns_of() {
    let ir = "define void @f() !dbg !2 { ret void }
        !llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!3}
        !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
        !1 = !DIFile(filename: \"a.c\", directory: \"\")
        !2 = distinct !DISubprogram(name: \"f\", type: null, spFlags: DISPFlagDefinition, unit: !0)
        !3 = !{i32 2, !\"Debug Info Version\", i32 3}";
    let newer = Comparison { profile: Profile::Llvm23, use_list_order: true };
    let page = Page::open(ir, View::Metadata, |options| options.compare = Some(newer));
    let notices = &page.overview.notices;
    assert!(notices.iter().any(|notice| notice.text.to_string().starts_with("On the side of LLVM 23")), "{notices:?}");
    let rows = compared(ir, View::Metadata, Profile::Llvm23, true);
    assert_eq!(rows.iter().find(|row| row[0].starts_with("!2 = ")).unwrap()[2..], ["–", "how the input is read"]);
}

#[test]
fn strings_are_matched_across_dialects_by_all_their_bytes() {
    let long = "x".repeat(300);
    let ir =
        format!("!names = !{{!0}}\n!0 = !{{!\"{long}a\", !\"{long}b\", !\"\\5C\"}}\ndefine void @f() {{ ret void }}\n");
    let rows = compared(ir, View::Metadata, Profile::Llvm39, true);
    assert_eq!(rows.iter().filter(|row| !row[1].is_empty() && row[1] == row[2]).count(), 4, "{rows:?}");
}

#[test]
fn a_comparison_that_cannot_be_made_says_why() {
    let old = Comparison { profile: Profile::Llvm39, use_list_order: true };
    let page = Page::open(METADATA, View::Ids, |options| options.compare = Some(old));
    assert!(page.overview.notices[0].text.to_string().contains("typed"), "{:?}", page.overview.notices);
}
