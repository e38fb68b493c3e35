//! The page's search for a source line or a variable, across the module. It names things as `irscope why` does.

use crate::document::origin::SourceLocation;
use crate::document::{Document, Entity};
use crate::explain::report::Site;
use crate::ir::Value;
use crate::protocol::{Match, Matches};
use crate::render::compose::with_code;
use crate::render::notices::sentence;
use crate::sort::SharedSort;
use crate::views::sccp::findings::global_name;
use crate::views::sccp::search::{self, Found};

const MAX_MATCHES: usize = 12;

pub(super) fn find(document: &Document, query: &str) -> Matches {
    let query = query.trim();
    if query.is_empty() {
        return Matches::default();
    }
    let is_line = search::as_line(query).is_some();
    let named = if is_line { Vec::new() } else { search::variables_like(document, query) };
    if !named.is_empty() {
        let matches = named.iter().take(MAX_MATCHES).map(|(name, value)| variable(document, name, *value, query));
        return Matches {
            matches: matches.collect(),
            more: named.len().saturating_sub(MAX_MATCHES) as u32,
            hint: None,
        };
    }
    match search::find(document, query) {
        Ok(found) if is_line => {
            let only_site = |found| if let Found::Site(site) = found { Some(site) } else { None };
            let mut sites: Vec<Site> = found.into_iter().filter_map(only_site).collect();
            sites.shared_sort_by_key(|site| site.failure.is_none());
            let matches = sites.iter().take(MAX_MATCHES).map(|&it| site(document, it)).collect();
            Matches { matches, more: sites.len().saturating_sub(MAX_MATCHES) as u32, hint: None }
        }
        // Functions have a list of their own.
        Ok(_) => Matches::default(),
        Err(miss) => Matches { hint: Some(with_code(&sentence(&miss))), ..Matches::default() },
    }
}

fn detail(document: &Document, value: Value, place: Option<String>) -> String {
    let function = document.module.function_of(value).map(|function| global_name(document, function));
    let label = document.label(value);
    let name = function.map_or(label.clone(), |function| format!("{label} in {function}"));
    place.map_or(name.clone(), |place| format!("{place} · {name}"))
}

fn variable(document: &Document, name: &str, value: Value, query: &str) -> Match {
    let place = document.variable_place(value).as_ref().map(SourceLocation::to_string);
    let exact = name == query.trim_start_matches('@');
    Match { title: name.to_owned(), detail: detail(document, value, place), subject: Entity::from(value).into(), exact }
}

fn site(document: &Document, site: Site) -> Match {
    let place = site.located(&document.module).find_map(|inst| document.source_place(inst));
    let operand = site.operand(&document.module);
    let detail = detail(document, operand, place.as_ref().map(SourceLocation::to_string));
    Match { title: site.sort.words().to_owned(), detail, subject: Entity::from(operand).into(), exact: true }
}
