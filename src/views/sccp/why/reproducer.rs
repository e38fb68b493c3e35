//! A reduced module as a test for LLVM's `lit`.

use crate::document::Entity;
use crate::explain::facts::{Facts, Node};
use crate::explain::reduce::{Reduced, reduce};
use crate::ir::Value;
use crate::passes::sccp::{Request, Scope, run_pass};
use crate::text::print::{self, Printer};
use crate::trace::Silent;
use crate::views::sccp::solved::Solved;

/// The text, or else why there is none.
pub fn reproducer(solved: &Solved, facts: &Facts, subject: Node) -> Result<Vec<u8>, String> {
    let document = solved.document;
    let entity = solved.entity_of(subject);
    let label = document.label(entity);
    let Some(Reduced { reread, outcome, root, is_whole }) = reduce(facts, subject, &format!("v{}", &label[1..])) else {
        return Err(format!("the state of {label} depends on an order of uses that no printed module has"));
    };
    let pass = if facts.scope == Scope::Function { "sccp" } else { "'ipsccp<no-func-spec>'" };
    let mut header = format!("; RUN: opt -S -passes={pass} < %s | FileCheck %s\n;\n");

    let (named, function): (Vec<Value>, _) = match reread.subject {
        Node::Cell(cell) => (vec![cell.value], reread.module.function_of(cell.value).or(cell.value.as_global())),
        Node::Block(block) => (vec![block.into()], Some(reread.module[block].function)),
        Node::Edge(from, to) => (vec![from.into(), to.into()], Some(reread.module[from].function)),
        Node::Untracked(global) => (vec![global.into()], Some(global)),
    };
    let mut printer = Printer::new(&reread.module);
    let mut name = |value| {
        printer.operand(value);
        printer.take()
    };
    let new_label = named.into_iter().map(&mut name).collect::<Vec<_>>().join(" → ");
    let owner = function.filter(|_| matches!(entity, Entity::Edge(..)) || document.scope_of(entity).is_some());
    let owner = owner.map(|function| format!(" in {}", name(function.into()))).unwrap_or_default();
    let lead = match entity.value().and_then(Value::as_global) {
        Some(global) if document.is_defined(global) => "The result of ",
        Some(_) => "The content of ",
        None => "",
    };
    let alias = if new_label == label { String::new() } else { format!(" (the input's {label})") };
    header +=
        &format!("; {lead}{new_label}{alias}{owner} ends as {}.\n; The root: {}.\n", outcome.text, root.describe());
    header += &format!("; These are the results of {}.\n", reread.module.dialect);
    if is_whole {
        header += "; No smaller module was found that gives the same, so this is the whole input.\n";
    }

    let mut after = reread.module.clone();
    run_pass(&mut after, facts.scope, &Request::default(), &mut Silent);
    let after = String::from_utf8_lossy(&print::module(&after, "")).into_owned();
    let start = function.map(|function| format!("{}(", name(function.into()))).unwrap_or_default();
    header += &checks(&after, &start);

    let is_content = |line: &&[u8]| !line.starts_with(b"; ModuleID") && !line.starts_with(b"source_filename");
    let body = reread.text.split_inclusive(|&byte| byte == b'\n').filter(is_content).collect::<Vec<_>>().concat();
    Ok([header.as_bytes(), b"\n", body.trim_ascii_start()].concat())
}

/// A `CHECK` for each line of the function whose header has `start`, as the pass leaves it.
fn checks(after: &str, start: &str) -> String {
    let mut lines = after.lines().skip_while(|line| !(line.starts_with("define ") && line.contains(start)));
    if lines.next().is_none() {
        return ";\n; CHECK: ModuleID\n".to_owned();
    }
    // FileCheck would read these brackets as a pattern.
    let check = |kind: &str, line: &str| {
        let literal = if line.contains("[[") || line.contains("{{") { "{LITERAL}" } else { "" };
        format!("; {kind}{literal}: {line}\n")
    };
    let code = lines.take_while(|&line| line != "}").map(|line| line.split("  ;").next().unwrap_or(line).trim_end());
    let body: String = code.filter(|line| !line.is_empty()).map(|line| check("CHECK", line)).collect();
    format!(";\n; CHECK-LABEL: define {{{{.*}}}}{start}\n{body}")
}
