//! `irscope lattice`.

use crate::support::irscope;

const MODULE: &str = "@g = internal global ptr null
define internal { i8, i1 } @pair(i8 %x) {
  %p = insertvalue { i8, i1 } undef, i8 %x, 0
  ret { i8, i1 } %p
}
define i8 @f(i1 %c) {
entry:
  %slot = alloca i8
  %p = call { i8, i1 } @pair(i8 -1)
  %some = select i1 %c, i8 3, i8 undef
  br i1 true, label %out, label %dead
dead:
  %unseen = add i8 1, 1
  br label %out
out:
  ret i8 %some
}
";

#[test]
fn lists_every_kind_of_row_and_state() {
    let expected = "@pair|arg|0|range i8 [-1, 0)
@pair|block|0|executable
@pair|inst|0|{range i8 [-1, 0); undef}
@f|arg|0|overdefined
@f|block|0|executable
@f|edge|0>1|infeasible
@f|edge|0>2|feasible
@f|block|1|dead
@f|block|2|executable
@f|inst|0|notconstant ptr null
@f|inst|1|{range i8 [-1, 0); undef}
@f|inst|2|range i8 [3, 4) or undef
@f|ret|0|range i8 [3, 4) or undef
@g|global|0|constant ptr null
";
    assert_eq!(irscope(&["lattice", "ipsccp", "-"], MODULE).text(), expected.replace('|', "\t"));
}

#[test]
fn keeps_to_one_function_and_names_values_in_json() {
    let json = irscope(&["lattice", "ipsccp", "--json", "--function", "pair", "-"], MODULE).text();
    let rows: Vec<serde_json::Value> = serde_json::from_str(&json).unwrap();
    let first =
        serde_json::json!({"owner": "@pair", "kind": "arg", "index": "0", "name": "%x", "state": "range i8 [-1, 0)"});
    assert_eq!((rows.len(), &rows[0]), (3, &first));
    assert!(irscope(&["lattice", "sccp", "--function", "g", "-"], MODULE).error().contains("no function @g"));
}

#[test]
fn flags_what_is_not_modelled_on_its_value() {
    let module = |argument: &str| {
        format!(
            "define float @f(float %x) {{\n  %y = call float @llvm.amdgcn.fract.f32(float {argument})\n  ret float %y\n}}\n"
        )
    };
    let constant = irscope(&["lattice", "sccp", "--json", "-"], module("1.5"));
    assert!(constant.stderr.contains("<stdin>:2:3: warning: this value may differ from LLVM"), "{}", constant.stderr);
    let rows: Vec<serde_json::Value> = serde_json::from_str(&constant.text()).unwrap();
    let flagged: Vec<_> = rows.iter().filter(|row| row["mayDiffer"].is_string()).map(|row| &row["name"]).collect();
    assert_eq!(flagged, ["%y"]);
    assert_eq!(irscope(&["lattice", "sccp", "-"], module("%x")).stderr, "");
}
