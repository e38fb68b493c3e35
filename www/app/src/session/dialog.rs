//! What can be open over the page.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dialog {
    Examples,
    Drafts,
    Export,
    Share,
    Help,
    /// With `only`, the choice is of the one function to trace.
    Functions {
        only: bool,
    },
    /// Asks for the value of an argument like `@f:%x`.
    Pin(String),
}
