//! The direction of imports, which `docs/architecture.md` gives.

use std::fs;
use std::path::{Path, PathBuf};

/// A folder imports only from earlier groups.
const GROUPS: &[&[&str]] = &[
    &["sort"],
    &["num", "trace", "protocol", "object", "parallel", "progress"],
    &["ir"],
    &["fold", "upgrade", "uselist"],
    &["enumerate", "text"],
    &["bitcode", "passes"],
    &["explain"],
    &["document"],
    &["render"],
    &["views"],
    &["session"],
    &["api"],
];

/// The folders whose children do not import each other.
const FAMILIES: &[&str] = &["passes", "views", "views/numbering"];

/// What the enumerator's three views share.
const SHARED: &[&str] = &["setup", "compare", "phases"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// Each file of the library as its module path, with its code up to the unit tests, less comments.
fn modules() -> Vec<(Vec<String>, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let module = |file: PathBuf| {
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let path = relative.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod");
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.collect::<Vec<_>>(), code.join("\n"))
    };
    sources(&root).into_iter().map(module).filter(|(path, _)| !["lib", "bin"].contains(&&*path[0])).collect()
}

/// The paths that `a::{b, c::d}` stands for, and the text after it.
fn expand(text: &str) -> (Vec<Vec<String>>, &str) {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut paths = Vec::new();
        while !rest.trim_start().starts_with('}') {
            let (more, after) = expand(rest);
            paths.extend(more);
            rest = after.trim_start_matches(|c| c != ',' && c != '}').trim_start_matches(',');
        }
        return (paths, &rest.trim_start()[1..]);
    }
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    let (tails, rest) = rest.strip_prefix("::").map_or((vec![Vec::new()], rest), expand);
    (tails.into_iter().map(|tail| [vec![name.to_owned()], tail].concat()).collect(), rest)
}

/// Every path in a module's code that starts with `crate` or `super`, from the crate's root.
fn imports(module: &[String], code: &str) -> Vec<Vec<String>> {
    let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
    let written = starts.filter(|&(at, _)| !code[..at].ends_with("::")).flat_map(|(at, _)| expand(&code[at..]).0);
    let absolute = |path: Vec<String>| match path.iter().take_while(|part| *part == "super").count() {
        0 => path[1..].to_vec(),
        ups => [&module[..module.len() - ups], &path[ups..]].concat(),
    };
    written.map(absolute).collect()
}

fn group(folder: &str) -> usize {
    GROUPS.iter().position(|group| group.contains(&folder)).unwrap_or_else(|| panic!("`{folder}` is in no group"))
}

fn is_allowed(from: &[String], to: &[String]) -> bool {
    if from[0] != to[0] {
        return group(&to[0]) < group(&from[0]);
    }
    FAMILIES.iter().all(|family| {
        let depth = family.split('/').count();
        let child = |path: &[String]| path.get(depth).filter(|_| path[..depth].join("/") == *family).cloned();
        child(from).zip(child(to)).is_none_or(|(from, to)| from == to || SHARED.contains(&&*to))
    })
}

fn faults(module: &[String], code: &str) -> Vec<String> {
    let wrong = imports(module, code).into_iter().filter(|to| !is_allowed(module, to));
    wrong.map(|to| format!("{} imports {}", module.join("::"), to.join("::"))).collect()
}

#[test]
fn imports_point_one_way() {
    let faults: Vec<_> = modules().iter().flat_map(|(module, code)| faults(module, code)).collect();
    assert_eq!(faults, [""; 0]);
}

#[test]
fn a_wrong_import_is_found_however_it_is_written() {
    for (module, code, count) in [
        ("ir/types", "use crate::{num::Int, text::{print, Load}};", 2),
        ("fold/load", "let x = crate::upgrade::module(m);", 1),
        ("passes/sccp/solver", "use super::super::mem2reg; use super::lattice::*;", 1),
        ("views/numbering/ids", "use super::{uselist::braced, setup::Setup};", 1),
        ("views/sccp", "use crate::views::bitcode; use crate::render::diff;", 1),
    ] {
        let module: Vec<_> = module.split('/').map(str::to_owned).collect();
        assert_eq!(faults(&module, code).len(), count, "{code}");
    }
}

#[test]
fn a_document_has_its_methods_in_two_folders() {
    for (module, code) in modules() {
        assert!(!code.contains("impl Document {") || ["document", "api"].contains(&&*module[0]), "{module:?}");
    }
}

#[test]
fn in_the_app_the_host_comes_before_the_session_and_that_before_the_components() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("www/app/src");
    for (folder, allowed) in [("host", &["protocol", "host"][..]), ("session", &["protocol", "host", "session"])] {
        for file in sources(&root.join(folder)) {
            for rest in fs::read_to_string(&file).unwrap().split("crate::").skip(1) {
                for path in expand(rest).0 {
                    assert!(allowed.contains(&&*path[0]), "{} imports {}", file.display(), path[0]);
                }
            }
        }
    }
}
