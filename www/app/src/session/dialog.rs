//! What can be open over the page.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dialog {
    Examples,
    Drafts,
    Export,
    Share,
    Help,
    Search,
    /// Asks for the value of an argument like `@f:%x`.
    Pin(String),
}
