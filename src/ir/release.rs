//! Which release reads an input, and what is said when that is not the one that wrote it.

use super::{Diagnostic, Dialect, Span};

/// What is known of an input's release before it is read.
#[derive(Clone, Copy, Debug)]
pub struct ReleaseChoice {
    /// The dialect that the user asked for.
    pub wanted: Option<Dialect>,
    /// The major version of the LLVM that the input names as its producer.
    pub producer: Option<u32>,
}

impl ReleaseChoice {
    /// The dialects to try, in order: the one that was asked for, or else each from the producer's on.
    pub fn candidates(self) -> impl Iterator<Item = Dialect> {
        let first = self.wanted.unwrap_or(Dialect::nearest(self.producer.unwrap_or(0)));
        let last = self.wanted.unwrap_or(Dialect::NEWEST);
        Dialect::ALL.into_iter().filter(move |dialect| (first..=last).contains(dialect))
    }

    /// Reads the input in each candidate until one succeeds. If none does, the failure that got furthest counts, as
    /// `progress` measures it.
    pub fn read<T, E, P: Ord>(
        self,
        mut attempt: impl FnMut(Dialect) -> Result<T, E>,
        progress: impl Fn(&E) -> P,
    ) -> (Dialect, Result<T, E>) {
        let mut furthest: Option<(Dialect, E)> = None;
        for dialect in self.candidates() {
            match attempt(dialect) {
                Ok(value) => return (dialect, Ok(value)),
                Err(failure) if furthest.as_ref().is_none_or(|(_, best)| progress(&failure) > progress(best)) => {
                    furthest = Some((dialect, failure));
                }
                Err(_) => {}
            }
        }
        let (dialect, failure) = furthest.expect("there is always a candidate");
        (dialect, Err(failure))
    }

    /// The note for an input of another release than the one that has read it.
    pub fn note(self, dialect: Dialect) -> Option<Diagnostic> {
        let producer = self.producer.filter(|&producer| producer != dialect.major())?;
        Some(Diagnostic::note(Span::NONE, format!("written by LLVM {producer}; these are {dialect}'s results")))
    }

    /// What a release from after the newest that we know has written may well be valid, so an error in it is ours.
    pub fn excuse(self, error: &mut Diagnostic) {
        if let Some(producer) = self.producer.filter(|&producer| producer > Dialect::NEWEST.major()) {
            if !error.message.contains("unsupported") {
                error.message = format!("unsupported: {}", error.message);
            }
            error.help =
                Some(format!("LLVM {producer} wrote this, and irscope follows it only as far as {}", Dialect::NEWEST));
        }
    }
}

/// The major version at the start of a text such as `23.1.3`.
pub fn leading_major(version: &[u8]) -> Option<u32> {
    let digits = version.iter().take_while(|byte| byte.is_ascii_digit()).count();
    str::from_utf8(&version[..digits]).ok()?.parse().ok()
}
