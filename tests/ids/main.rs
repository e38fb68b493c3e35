//! The value enumerator and the use-list order predictor: against LLVM 22's bitcode, by profile, and in the views.

mod llvm22;
mod profiles;
#[path = "../support/mod.rs"]
mod support;
mod views;

const GLOBALS: &str = include_str!("cases/globals.ll");
const BODIES: &str = include_str!("cases/bodies.ll");
const METADATA: &str = include_str!("cases/metadata.ll");
const TYPED: &str = include_str!("cases/typed.ll");

/// What `irscope ids` prints.
struct Ids(String);

impl Ids {
    fn new(ir: &str, flags: &[&str]) -> Ids {
        Ids(support::irscope(&[&["ids", "-"], flags].concat(), ir).text())
    }

    /// Scope, table, ID and text.
    fn rows(&self) -> impl Iterator<Item = [&str; 4]> {
        self.0.lines().map(|line| line.split('\t').collect::<Vec<_>>().try_into().unwrap())
    }

    fn texts(&self, scope: &str, table: &str) -> Vec<&str> {
        self.rows().filter(|row| row[..2] == [scope, table]).map(|row| row[3]).collect()
    }
}
