//! Choosing among the dumps of a pass log.

use super::{Document, Error};
use crate::text;

/// How many dumps a note lists.
const MOST_LISTED: usize = 8;

impl Document {
    /// The number, for [`Options::dump`](crate::view::Options::dump), of the first dump before or after a pass. The
    /// name may be the pass's class or its name for `-passes=`, like `InstCombinePass` or `instcombine`.
    pub fn dump_of_pass(input: &[u8], pass: &str) -> Result<u32, Error> {
        let bare = |name: &str| name.to_lowercase().replace('-', "").trim_end_matches("pass").to_owned();
        let passes: Vec<String> = text::dumps(input).iter().map(|dump| dump.pass().to_owned()).collect();
        if let Some(index) = passes.iter().position(|name| bare(name) == bare(pass)) {
            return Ok(index as u32 + 1);
        }
        let nearest = passes.iter().min_by_key(|name| strsim::levenshtein(&bare(name), &bare(pass)));
        let hint = nearest.map(|name| format!("; the nearest name is {name}")).unwrap_or_default();
        Err(Error::new(format!("the input has no dump of the pass `{pass}`{hint}")))
    }

    pub(super) fn dump_choices(&self) -> String {
        let choice = |(number, dump): (usize, &text::Dump)| {
            format!("--dump {number}: {} (line {})", dump.title, self.lines().line_of(dump.span.start))
        };
        let listed: Vec<String> = (1..).zip(&self.dumps).take(MOST_LISTED).map(choice).collect();
        let more = self.dumps.len().checked_sub(MOST_LISTED + 1).map(|more| format!("; and {} more", more + 1));
        format!("{}{}. `--dump` also takes the name of a pass", listed.join("; "), more.unwrap_or_default())
    }
}
