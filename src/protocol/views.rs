//! The table of views: all that the page, the commands and links know of a view without running it.

use serde::{Deserialize, Serialize};

/// An option that means something to a view, and so has a control above its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Profile,
    UseListOrder,
    Comparison,
    Unsigned,
    Pins,
    Specialization,
}

pub struct ViewFacts {
    pub title: &'static str,
    /// The tooltip of its tab.
    pub summary: &'static str,
    pub controls: &'static [Control],
    /// It is a pass, so there is a module after it.
    pub rewrites: bool,
}

const NUMBERING: &[Control] = &[Control::Profile, Control::UseListOrder, Control::Comparison];

/// Each row is `Variant = "name", "title", "summary", controls, rewrites: BOOL;`, in the order of the page's tabs.
macro_rules! views {
    ($($(#[$attribute:meta])* $view:ident = $name:literal, $title:literal, $summary:literal,
        $controls:expr, rewrites: $rewrites:literal;)*) => {
        /// An algorithm to step through.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[non_exhaustive]
        pub enum View {
            $(#[doc = $summary] #[serde(rename = $name)] $(#[$attribute])* $view,)*
        }

        impl View {
            /// Every view, in the order of the page's tabs.
            pub const ALL: &[View] = &[$(View::$view),*];

            /// The name in commands, links and embeds.
            pub fn name(self) -> &'static str {
                match self {
                    $(View::$view => $name,)*
                }
            }

            #[doc(hidden)]
            pub fn facts(self) -> ViewFacts {
                match self {
                    $(View::$view => {
                        ViewFacts { title: $title, summary: $summary, controls: $controls, rewrites: $rewrites }
                    })*
                }
            }
        }
    };
}

views! {
    #[default]
    Ids = "ids", "Value IDs", "How the bitcode writer numbers types and values.",
        NUMBERING, rewrites: false;
    Metadata = "metadata", "Metadata",
        "How metadata is numbered, and which nodes belong to the module or to one function.",
        NUMBERING, rewrites: false;
    Uselist = "uselist", "Use-lists",
        "How the writer predicts the order of uses that a reader would build, and corrects it.",
        NUMBERING, rewrites: false;
    Bitcode = "bitcode", "Bitcode", "The blocks and records of the bitcode file, with every operand decoded.",
        &[Control::UseListOrder], rewrites: false;
    Sccp = "sccp", "SCCP", "Sparse conditional constant propagation, one function at a time.",
        &[Control::Unsigned, Control::Pins], rewrites: true;
    Ipsccp = "ipsccp", "IPSCCP", "Constant propagation across calls and globals.",
        &[Control::Specialization, Control::Unsigned, Control::Pins], rewrites: true;
    BoolToInt = "bool-to-int", "Bool to int", "How PowerPC widens i1 returns and arguments to a full register.",
        &[], rewrites: true;
}

impl View {
    /// The name for people.
    pub fn title(self) -> &'static str {
        self.facts().title
    }

    /// Whether [`Options::profile`](super::Options::profile) means anything to it.
    pub fn has_profiles(self) -> bool {
        self.facts().controls.contains(&Control::Profile)
    }

    /// The view with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<View> {
        View::ALL.iter().copied().find(|view| view.name() == name)
    }
}
