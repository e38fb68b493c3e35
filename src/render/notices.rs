//! The page's form of an error or a warning, with its fix as a button.

use super::compose::with_code;
use crate::document::{Diagnostic, Document, profiles_on, release, severity};
use crate::ir::{self, Fix, Span};
use crate::protocol::{Action, Notice, Offer, Options, Profile, View};

/// What an algorithm reports, as sentences.
pub(crate) fn notice(document: &Document, diagnostic: &ir::Diagnostic) -> Notice {
    let sentences = [Some(&diagnostic.message), diagnostic.help.as_ref()].into_iter().flatten();
    let words = sentences.map(|words| sentence(words)).collect::<Vec<_>>().join(" ");
    Notice::new(severity(diagnostic), with_code(&words)).at(document.extent(diagnostic.span))
}

/// The same with a button for its fix: what stands in place of a view that cannot run on this input with these options.
pub(crate) fn refusal(document: &Document, error: &ir::Diagnostic, options: &Options) -> Notice {
    let offers = error.fix.as_ref().map(|fix| offers(fix, options)).unwrap_or_default();
    Notice { offers, ..notice(document, error) }
}

pub(crate) fn offers(fix: &Fix, options: &Options) -> Vec<Offer> {
    let offer = |label: &str, change: &dyn Fn(&mut Options)| Offer {
        label: label.to_owned(),
        action: Action::change(options, change),
    };
    let use_profile = |profile: Profile| {
        offer(&format!("Use the {} profile", profile.title()), &|options| {
            options.set_profile(profile);
            options.view = if options.view.has_profiles() { options.view } else { View::Ids };
        })
    };
    match fix {
        Fix::AllFunctions => vec![offer("Trace all functions", &|options| options.function = None)],
        Fix::Compile => [("Compile it as C", "main.c"), ("As C++", "main.cpp")]
            .map(|(label, name)| Offer { label: label.to_owned(), action: Action::ToSourceTab(name.to_owned()) })
            .into(),
        Fix::RemovePin(pin) => vec![offer("Remove the pin", &|options| options.pins.retain(|other| other != pin))],
        Fix::RemoveSpecializedCall(call) => {
            vec![offer("Forget the call", &|options| options.specialize_calls.retain(|other| other != call))]
        }
        Fix::ReadAs(dialect) if options.view.has_profiles() || !dialect.is_current() => {
            profiles_on(*dialect).map(use_profile).collect()
        }
        Fix::ReadAs(dialect) => {
            vec![offer(&format!("Use {dialect}"), &|options| options.set_release(release(*dialect)))]
        }
    }
}

/// A view's own remark, for the command line.
pub(crate) fn as_warning(document: &Document, notice: &Notice) -> Diagnostic {
    let mut message = notice.text.to_string();
    // Scripts look for these phrases in lower case, also where they open one of the page's sentences.
    if ["May differ from LLVM", "Unsupported"].iter().any(|phrase| message.starts_with(phrase)) {
        message[..1].make_ascii_lowercase();
    }
    document.diagnostic(notice.severity, notice.extent.map_or(Span::NONE, |extent| document.span_of(extent)), message)
}

/// Gives a message its capital and its full stop.
pub(crate) fn sentence(message: &str) -> String {
    let mut sentence = message.trim_end().to_owned();
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    if !sentence.ends_with(['.', '?']) {
        sentence.push('.');
    }
    sentence
}
