//! Finding things by what the source calls them: a line, a variable or a function.

use super::findings::global_name;
use crate::document::Document;
use crate::document::origin::frames;
use crate::document::program::is_same_file;
use crate::explain::report::{self, Site};
use crate::ir::{Global, Inst, Value};
use crate::sort::SharedSort;
use rustc_hash::FxHashSet;

/// How many candidates a near miss lists.
const MAX_CANDIDATES: usize = 5;

/// How alike two names must be for one to be offered for the other, from 0 to 1.
const LIKENESS: f64 = 0.8;

/// Why a line of Rust may be missing from its crate's module.
const NOT_COMPILED: &str = "\nrustc compiles a generic, `#[inline]` or small function only where it is called; \
                            `#[inline(never)]` keeps one that is not generic in its own crate.";

/// What a query names.
pub(crate) enum Found {
    Site(Site),
    Value(Value),
}

/// `FILE:LINE`, with or without a column.
pub(crate) fn as_line(query: &str) -> Option<(&str, u32)> {
    let (file, last) = query.rsplit_once(':')?;
    let last = last.parse().ok()?;
    Some(file.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?))).unwrap_or((file, last)))
}

fn all_sites(document: &Document) -> impl Iterator<Item = Site> {
    document.functions().iter().flat_map(|&function| report::sites(&document.module, function))
}

/// What a line, a variable's name or a function's name stands for, or else a message with the near misses.
pub(crate) fn find(document: &Document, query: &str) -> Result<Vec<Found>, String> {
    if let Some((file, line)) = as_line(query) {
        return on_line(document, file, line);
    }
    let variables: Vec<Found> = variables(document, None, query).map(Found::Value).collect();
    if !variables.is_empty() {
        return Ok(variables);
    }
    let functions = functions(document, query);
    let sites = functions.iter().flat_map(|&function| report::sites(&document.module, function));
    match (sites.map(Found::Site).collect::<Vec<_>>(), &functions[..]) {
        (_, []) => {
            let names = variable_names(document, None).chain(function_names(document));
            Err(format!("nothing is called `{query}`{}", near_misses(query, names)))
        }
        (sites, _) if sites.is_empty() => {
            Ok(functions.into_iter().map(|function| Found::Value(function.into())).collect())
        }
        (sites, _) => Ok(sites),
    }
}

fn on_line(document: &Document, file: &str, line: u32) -> Result<Vec<Found>, String> {
    let module = &document.module;
    if !document.has_debug_info() {
        return Err(
            "the input has no debug info, so it has no source lines; compile with `-g`, or use `irscope capture`"
                .into(),
        );
    }
    let all_frames = |inst: Inst| module[inst].debug_loc.into_iter().flat_map(|location| frames(module, location));
    let is_there = |inst| all_frames(inst).any(|frame| frame.line == line && is_same_file(frame.file, file));
    let sites: Vec<Found> =
        all_sites(document).filter(|&site| site.located(module).any(is_there)).map(Found::Site).collect();
    if !sites.is_empty() {
        return Ok(sites);
    }
    let places = all_sites(document).flat_map(|site| site.located(module)).flat_map(all_frames);
    let (mut lines, mut files) = (Vec::new(), FxHashSet::default());
    for place in places {
        files.insert(place.file);
        if is_same_file(place.file, file) {
            lines.push(place.line);
        }
    }
    let hint = if file.ends_with(".rs") { NOT_COMPILED } else { "" };
    if lines.is_empty() {
        let names = files.into_iter().map(|file| String::from_utf8_lossy(file).into_owned());
        return Err(format!(
            "no branch, check or division comes from a file `{file}`{}{hint}",
            near_misses(file, names)
        ));
    }
    lines.shared_sort_by_key(|other| (other.abs_diff(line), *other));
    lines.dedup();
    let nearest: Vec<String> = lines.iter().take(MAX_CANDIDATES).map(u32::to_string).collect();
    Err(format!(
        "{file}:{line} has no branch, check or division in this module. If it has one in the source, an earlier pass \
         has removed it. The nearest lines with one: {}{hint}",
        nearest.join(", ")
    ))
}

/// The defined functions with a name, as IR or the source has it. The end of a path is enough, like `Parser::next`.
pub(crate) fn functions(document: &Document, name: &str) -> Vec<Global> {
    if let Some(function) = document.function_named(name) {
        return vec![function];
    }
    let named = |fits: &dyn Fn(&str) -> bool| -> Vec<Global> {
        let names = |function| [document.demangled(function), document.short_name(function)].into_iter().flatten();
        document.functions().iter().copied().filter(|&function| names(function).any(|it| fits(&it))).collect()
    };
    let exact = named(&|other| other == name);
    if exact.is_empty() {
        named(&|other| other.strip_suffix(name).is_some_and(|path| path.ends_with("::")))
    } else {
        exact
    }
}

pub(crate) fn function_names(document: &Document) -> impl Iterator<Item = String> {
    document.functions().iter().map(|&function| global_name(document, function).trim_start_matches('@').to_owned())
}

/// The arguments and instructions of one function, or those of all functions and the global variables.
fn values(document: &Document, within: Option<Global>) -> impl Iterator<Item = Value> {
    let module = &document.module;
    let functions =
        document.functions().iter().copied().filter(move |&function| within.is_none_or(|it| it == function));
    let globals = module.variables.iter().filter(move |_| within.is_none()).map(|&variable| Value::from(variable));
    globals.chain(functions.flat_map(|function| module.locals(function)))
}

/// The values that a variable of the source is.
pub(crate) fn variables(document: &Document, within: Option<Global>, name: &str) -> impl Iterator<Item = Value> {
    let is_named = move |&value: &Value| {
        let is_global = value.as_global().is_some_and(|it| document.label(it)[1..] == *name.trim_start_matches('@'));
        is_global || document.is_variable(value, name)
    };
    values(document, within).filter(is_named)
}

/// The values of the variables whose names contain `part`, with those names. Those of that very name come first.
pub(crate) fn variables_like(document: &Document, part: &str) -> Vec<(String, Value)> {
    let part = part.trim_start_matches('@');
    let lower = part.to_lowercase();
    let named = |value: Value| {
        let name =
            document.variable_name(value).or_else(|| Some(document.label(value.as_global()?)[1..].to_owned()))?;
        name.to_lowercase().contains(&lower).then_some((name, value))
    };
    let mut found: Vec<(String, Value)> = values(document, None).filter_map(named).collect();
    found.shared_sort_by_key(|(name, _)| (name != part, name.len()));
    found
}

pub(crate) fn variable_names(document: &Document, within: Option<Global>) -> impl Iterator<Item = String> {
    values(document, within).filter_map(|value| document.variable_name(value))
}

/// "; did you mean a or b?", or nothing.
pub(crate) fn near_misses(asked: &str, names: impl Iterator<Item = String>) -> String {
    let asked = asked.trim_start_matches(['@', '%']).to_lowercase();
    let likeness = |name: &str| {
        let name = name.trim_start_matches('%').to_lowercase();
        let last = name.rsplit([':', '/']).next().unwrap_or(&name);
        let alike = strsim::jaro_winkler(&asked, &name).max(strsim::jaro_winkler(&asked, last));
        if name.contains(&asked) { alike.max(LIKENESS) } else { alike }
    };
    let mut names: Vec<String> = names.collect::<FxHashSet<_>>().into_iter().collect();
    names.shared_sort();
    let mut near: Vec<(f64, String)> = names.into_iter().map(|name| (likeness(&name), name)).collect();
    near.retain(|(alike, _)| *alike >= LIKENESS);
    near.shared_sort_by(|a, b| b.0.total_cmp(&a.0));
    let near: Vec<String> = near.into_iter().take(MAX_CANDIDATES).map(|(_, name)| format!("`{name}`")).collect();
    if near.is_empty() { String::new() } else { format!("; did you mean {}?", near.join(" or ")) }
}
