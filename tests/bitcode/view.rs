//! The bitcode view, through the page's protocol.

use irscope::view::protocol::*;
use irscope::view::session::Session;

use crate::support::irscope;
use crate::{GLOBALS, INSTRUCTIONS, SUM, clang, llvm_as};

struct Page {
    session: Session,
    steps: u32,
}

impl Page {
    fn open(input: impl Into<Vec<u8>>) -> Page {
        let (mut session, mut options) = (Session::default(), Options::default());
        options.view = View::Bitcode;
        session.load(input.into());
        let Response::Overview(overview) = session.request(Request::Run { options, bookmark: Bookmark::default() })
        else {
            panic!()
        };
        Page { session, steps: overview.steps }
    }

    fn frame(&mut self, cursor: Cursor) -> Frame {
        let Response::Frame(frame) = self.session.request(Request::Frame { cursor }) else { panic!() };
        *frame
    }

    fn panel(&mut self, cursor: Cursor, title: &str) -> Panel {
        self.frame(cursor).panels.into_iter().find(|panel| panel.title == title).expect(title)
    }

    fn rows(&mut self, cursor: Cursor, title: &str, search: &str) -> Vec<Row> {
        let (panel, search) = (self.panel(cursor, title).id, search.to_owned());
        let Response::Rows(rows) = self.session.request(Request::Rows { cursor, panel, search, start: 0, count: 2000 })
        else {
            panic!()
        };
        rows.rows
    }

    fn focused(&mut self, cursor: Cursor, title: &str) -> String {
        let Body::Table(table) = self.panel(cursor, title).body else { panic!() };
        cells(&self.rows(cursor, title, "")[table.focus.unwrap() as usize])
    }
}

fn cells(row: &Row) -> String {
    row.cells.iter().map(Text::to_string).collect::<Vec<_>>().join(" | ")
}

fn selecting(subject: Option<Subject>) -> Cursor {
    Cursor { selection: subject, ..Cursor::default() }
}

#[test]
fn a_record_leads_to_its_line_its_id_and_its_operands() {
    for (input, line) in [(SUM.into(), 6), (llvm_as(SUM), 8)] {
        let mut page = Page::open(input);
        let cursor = selecting(page.rows(Cursor::default(), "Records", "%less = INST_BINOP")[0].subject);
        assert_eq!(page.frame(cursor).selection.unwrap().extent.unwrap().start.line, line);
        assert_eq!(page.focused(cursor, "Value IDs"), "6 | %less");

        let operands = page.rows(cursor, "INST_BINOP", "");
        let expected = [
            "abbreviation | fixed5 | 5 | 8 | [literal 2, vbr6, vbr6, fixed4]",
            "code | literal 2 | 0 | 2 | INST_BINOP",
            "left | vbr6 | 6 | 1 | relative 1 = value 5 = %twice",
            "right | vbr6 | 6 | 2 | relative 2 = value 4 = %sum",
            "opcode | fixed4 | 4 | 1 | sub",
        ];
        assert_eq!(operands.iter().map(cells).collect::<Vec<_>>(), expected);

        let Role::Name(sum) = operands[3].cells[4].0.last().unwrap().role else { panic!("the value is a link") };
        let record = page.focused(selecting(Some(sum)), "Records");
        assert!(record.ends_with("| 29 | 9 | %sum = INST_BINOP %a, %b, add, nsw"), "{record}");
    }
}

#[test]
fn records_lead_into_the_disassembly() {
    let file = clang(&["-c", "-O2", "-g"]);
    let text = irscope(&["fmt", "-"], &file).text();
    let mut page = Page::open(file);
    for (record, line) in [
        ("STRUCT_NAMED", " = type "),
        ("COMDAT \"", " = comdat any"),
        ("GLOBALVAR", "@"),
        ("= DISubprogram", "!DISubprogram("),
        ("DEBUG_RECORD_VALUE_SIMPLE", "#dbg_value("),
        ("INST_INVOKE", "invoke "),
    ] {
        let cursor = selecting(page.rows(Cursor::default(), "Records", record)[0].subject);
        let number = page.frame(cursor).selection.and_then(|selection| selection.extent).expect(record).start.line;
        assert!(text.lines().nth(number as usize - 1).unwrap().contains(line), "{record} leads to line {number}");
    }
}

#[test]
fn a_line_leads_to_its_record() {
    let mut page = Page::open(SUM);
    let request = Request::SubjectAt { cursor: Cursor::default(), position: Position { line: 7, column: 3 } };
    let Response::Subject(Some(selection)) = page.session.request(request) else { panic!() };
    assert!(page.focused(selecting(Some(selection.subject)), "Records").ends_with("INST_RET %less"));
}

#[test]
fn the_fields_of_each_entry_tile_its_bytes() {
    let file = llvm_as(SUM);
    let (mut page, mut end) = (Page::open(file.clone()), 0);
    for step in 1..=page.steps {
        let Body::Figure(Figure::Bytes(window)) = page.panel(Cursor { step, ..Cursor::default() }, "Bytes").body else {
            panic!()
        };
        let offset = window.offset as usize;
        assert_eq!(window.bytes, file[offset..offset + window.bytes.len()]);
        for field in window.fields {
            let start = window.offset * 8 + field.start;
            // Only a blob, which stands between word boundaries and may be longer than the window, leaves gaps.
            assert!(
                start == end || start > end && start % 32 == 0,
                "step {step}: {} at {start}, after {end}",
                field.label
            );
            end = start + field.bits;
        }
    }
    assert_eq!(end as usize, file.len() * 8);
}

#[test]
fn the_shares_of_the_blocks_add_up() {
    let mut page = Page::open(INSTRUCTIONS);
    let Body::Figure(Figure::Bars(bars)) = page.panel(Cursor::default(), "Bits by block").body else { panic!() };
    assert!((bars.iter().map(|bar| bar.share).sum::<f64>() - 1.0).abs() < 1e-9);
    let functions = page.rows(Cursor::default(), "Bits by function", "");
    assert_eq!(functions.len(), 5);
    assert!(cells(&functions[0]).starts_with("@arithmetic | 25 |"), "{}", cells(&functions[0]));
}

#[test]
fn every_operand_of_a_sound_file_has_a_meaning() {
    for file in [llvm_as(INSTRUCTIONS), llvm_as(GLOBALS), clang(&["-c", "-g", "-O2"])] {
        for line in irscope(&["trace", "bitcode", "-"], file).text().lines() {
            for sign in ["does not define", "unknown (", "CODE_", "BLOCK_", " in fact", "not in the string table"] {
                assert!(!line.contains(sign), "{line}");
            }
        }
    }
}

#[test]
fn a_trace_can_keep_to_one_function() {
    let trace = irscope(&["trace", "bitcode", "--function", "address", "-"], INSTRUCTIONS).text();
    let lines: Vec<_> = trace.lines().collect();
    assert!(
        lines[1].contains("FUNCTION_BLOCK starts (@address,") && lines.last().unwrap().contains("FUNCTION_BLOCK ends"),
        "{trace}"
    );
    assert_eq!(trace.matches("INST_").count(), 1, "{trace}");
}

fn overview(session: &mut Session, view: View, use_list_order: bool) -> Overview {
    let mut options = Options::default();
    (options.view, options.use_list_order) = (view, use_list_order);
    let Response::Overview(overview) = session.request(Request::Run { options, bookmark: Bookmark::default() }) else {
        panic!()
    };
    *overview
}

#[test]
fn a_second_file_stands_beside_the_first() {
    let mut page = Page::open(llvm_as(SUM));
    let cursor = Cursor { front: Front::Chosen(page.panel(Cursor::default(), "Side by side").id), ..Cursor::default() };
    assert!(page.rows(cursor, "Side by side", "content").is_empty());

    let other = SUM.replace("= shl", "= mul");
    for second in [llvm_as(&other), other.into()] {
        page.session.load_second(Some(("other".to_owned(), second)));
        overview(&mut page.session, View::Bitcode, true);
        let [row] = &page.rows(cursor, "Side by side", "content")[..] else { panic!() };
        assert_eq!(cells(row), "INST_BINOP %sum, i32 1, shl | INST_BINOP %sum, i32 1, mul | content | ");
        let operands = page.rows(Cursor { selection: row.subject, ..cursor }, "Both entries", "opcode:");
        assert_eq!((cells(&operands[0]).as_str(), operands[0].tone), ("opcode: shl | opcode: mul", Tone::Changed));
        assert_eq!(cells(&page.rows(cursor, "Differences", "")[0]), "Content | 1 difference, +0 bits");
    }

    page.session.load_second(Some(("cut.bc".to_owned(), llvm_as(SUM)[..100].to_vec())));
    let notices = overview(&mut page.session, View::Bitcode, true).notices;
    assert!(notices[0].text.to_string().starts_with("cut.bc cannot be compared: "), "{notices:?}");
}

#[test]
fn the_views_of_ids_know_how_a_file_was_written() {
    let notes = |file: &[u8], keep| {
        let mut session = Session::default();
        session.load(file.to_vec());
        let Overview { notices, file_use_list_order, .. } = overview(&mut session, View::Ids, keep);
        (file_use_list_order, notices.iter().map(|notice| notice.text.to_string()).collect::<String>())
    };
    let lto = clang(&["-c", "-g", "-O2", "-flto"]);
    for (file, keep) in [(&lto, false), (&llvm_as(clang(&["-S", "-g", "-O2"])), true), (&llvm_as(INSTRUCTIONS), true)] {
        assert_eq!(notes(file, keep), (Some(keep), String::new()));
        assert!(notes(file, !keep).1.starts_with("The file has other IDs: it was written with"));
    }

    let mut unused_type = crate::tree::Block::read(&llvm_as(SUM));
    unused_type.records(crate::tree::TYPES, 1)[0].operands[0] += 1;
    unused_type.blocks(crate::tree::TYPES)[0].entries.push(crate::tree::record(7, &[13]));
    assert!(notes(&unused_type.write(), true).1.ends_with("The file has others."));
}
