//! The ID table against the records that `llvm-as` writes.

use crate::support::{irscope, llvm};
use crate::{BODIES, GLOBALS, Ids, METADATA};

/// The operands of a record in a dump.
fn operands(line: &str) -> Vec<u64> {
    let fields = line.split([' ', '/', '>']).filter(|field| field.starts_with("op"));
    fields.filter_map(|field| field.split_once('=')?.1.parse::<i64>().ok()).map(|operand| operand as u64).collect()
}

fn records<'a>(dump: &'a str, name: &'a str) -> impl Iterator<Item = Vec<u64>> {
    dump.lines().filter(move |line| line.trim_start().starts_with(name)).map(operands)
}

/// Each shuffle as its record has it: the indices, then the value's ID.
fn shuffles(ids: &Ids) -> Vec<Vec<u64>> {
    let record = |[scope, _, _, text]: [&str; 4]| {
        let (value, indices) = text.trim_end_matches('}').rsplit_once(" {").unwrap();
        let is_value = |row: &[&str; 4]| [scope, "module"].contains(&row[0]) && row[1] != "metadata" && row[3] == value;
        let id = ids.rows().find(is_value).unwrap()[2];
        indices.split(", ").chain([id]).map(|number| number.parse().unwrap()).collect()
    };
    ids.rows().filter(|row| row[1] == "uselist").map(record).collect()
}

/// The integer constants other than zero, without their signs and types.
fn integers(ids: &Ids) -> Vec<u64> {
    let constants = ids.rows().filter(|row| row[1] == "value" && row[3].starts_with('i'));
    let magnitude = |text: &str| if text == "true" { Some(1) } else { text.parse().ok().map(i64::unsigned_abs) };
    constants.filter_map(|row| magnitude(row[3].split_once(' ')?.1)).filter(|&number| number != 0).collect()
}

fn check(ir: &str) {
    for keep_order in [true, false] {
        let ids = Ids::new(ir, if keep_order { &[] } else { &["--no-use-list-order"] });
        let bitcode = llvm("llvm-as", &[&format!("--preserve-bc-uselistorder={keep_order}"), "-o", "-"], ir).bytes();
        let dump = llvm("llvm-bcanalyzer", &["-dump", "-"], bitcode).text();

        assert_eq!(ids.texts("module", "type").len() as u64, records(&dump, "<NUMENTRY").next().unwrap()[0], "{ir}");
        assert_eq!(shuffles(&ids), records(&dump, "<USELIST_CODE").collect::<Vec<_>>(), "{ir}");
        // The type table has records of the same name.
        let constants = records(dump.split_once("</TYPE_BLOCK").unwrap().1, "<INTEGER ");
        assert_eq!(integers(&ids), constants.map(|record| record[0] >> 1).collect::<Vec<_>>(), "{ir}");
        let strings = ids.rows().filter_map(|row| row[3].strip_prefix("!\"")?.strip_suffix('"'));
        let written = dump.lines().filter_map(|line| line.trim().strip_prefix('\'')?.strip_suffix('\''));
        assert_eq!(strings.collect::<Vec<_>>(), written.collect::<Vec<_>>(), "{ir}");
    }
}

#[test]
fn cases_agree_with_llvm() {
    [GLOBALS, BODIES, METADATA].into_iter().for_each(check);
    assert_eq!(Ids::new(BODIES, &[]).texts("@sum", "uselist").len(), 2);
}

#[test]
fn random_modules_agree_with_llvm() {
    for seed in 0..8 {
        check(&llvm("llvm-stress", &[&format!("-seed={seed}"), "-size=60"], "").text());
    }
}

#[test]
fn metadata_is_grouped_and_sorted() {
    let ids = Ids::new(METADATA, &["--function", "second"]);
    assert!(ids.rows().all(|row| row[0] == "@second"));
    assert_eq!(ids.texts("@second", "metadata"), ["!\"only in second\"", "!15"]);
    let ids = Ids::new(METADATA, &[]);
    assert!(ids.texts("module", "metadata").ends_with(&["!14", "!13"]));
    assert!(ids.texts("@first", "metadata").ends_with(&["i32 %x", "i32 %a", "!DIArgList(i32 %a, i32 5)"]));
}

#[test]
fn json_has_the_same_rows() {
    let json: Vec<serde_json::Value> =
        serde_json::from_slice(&irscope(&["ids", "--json", "-"], BODIES).bytes()).unwrap();
    let field = |row: &serde_json::Value, name: &str| row[name].as_str().unwrap().to_owned();
    let line =
        |row| format!("{}\t{}\t{}\t{}\n", field(row, "scope"), field(row, "table"), row["id"], field(row, "text"));
    assert_eq!(json.iter().map(line).collect::<String>(), Ids::new(BODIES, &[]).0);
    assert!(irscope(&["ids", "--function", "absent", "-"], BODIES).error().contains("no function @absent"));
}

#[test]
fn long_chains_need_no_stack() {
    const LEN: usize = 20_000;
    let links = (0..LEN).map(|n| format!("@g{n} = global ptr @g{0}\n!{n} = !{{!{0}}}\n", n + 1));
    let ir = links.collect::<String>() + &format!("@g{LEN} = global i8 0\n!{LEN} = !{{}}\n!chain = !{{!0}}\n");
    let ids = Ids::new(&ir, &[]);
    let nodes = ids.texts("module", "metadata");
    assert_eq!((nodes.len(), nodes[LEN]), (LEN + 1, "!0"));
}
