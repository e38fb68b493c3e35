//! What a run depends on besides its input, and a place in a run that outlives it.
//!
//! Permalinks and drafts hold these types as JSON. Fields may be added, with a default; none may be renamed.

use super::{FuncSpec, Release, View};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Whose value enumerator to follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Profile {
    /// LLVM 22's; or, in [`Options::profile`], that of whichever release reads the input.
    #[default]
    #[serde(rename = "llvm22")]
    Llvm22,
    /// LLVM 3.9's, which numbers typed pointers.
    #[serde(rename = "llvm3.9")]
    Llvm39,
    /// That of LLVM's DXIL writer.
    #[serde(rename = "dxil")]
    Dxil,
    /// LLVM 23's.
    #[serde(rename = "llvm23")]
    Llvm23,
}

impl Profile {
    /// Every profile.
    pub const ALL: &[Profile] = &[Profile::Llvm22, Profile::Llvm23, Profile::Llvm39, Profile::Dxil];

    /// The name in commands, links and embeds.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// The name for people.
    pub fn title(self) -> &'static str {
        self.names().1
    }

    /// The release on whose IR it works; none for LLVM 3.9, which has its own.
    pub fn release(self) -> Option<Release> {
        match self {
            Profile::Llvm22 | Profile::Dxil => Some(Release::Llvm22),
            Profile::Llvm23 => Some(Release::Llvm23),
            Profile::Llvm39 => None,
        }
    }

    /// The profile with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Profile> {
        Profile::ALL.iter().copied().find(|profile| profile.name() == name)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Profile::Llvm22 => ("llvm22", "LLVM 22"),
            Profile::Llvm23 => ("llvm23", "LLVM 23"),
            Profile::Llvm39 => ("llvm3.9", "LLVM 3.9"),
            Profile::Dxil => ("dxil", "DXIL"),
        }
    }
}

/// How to read an input and what to run on it. Start from `Options::default()` and set fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Options {
    /// The algorithm whose steps are recorded.
    pub view: View,
    /// Do not repair pasted text.
    pub strict: bool,
    /// Which of several pass dumps to read, from 1.
    pub dump: Option<u32>,
    /// Which of several modules in an archive, an object file or a bitcode file to read, from 1.
    pub member: Option<u32>,
    /// The release to follow. By default it is the one that the input names as its producer, or else the oldest that
    /// can read it.
    pub llvm: Option<Release>,
    /// The enumerator to follow. Any but the default also decides the release.
    pub profile: Profile,
    /// Keep use-list order, as `llvm-as` does.
    pub use_list_order: bool,
    /// A second enumerator to show beside the first.
    pub compare: Option<Comparison>,
    /// Keep to this function, named with or without its `@`.
    pub function: Option<String>,
    /// Arguments, loads, calls and variables to fix before solving, each like `@f:%x=7` or `@g=7`.
    pub pins: Vec<String>,
    /// Have IPSCCP specialize functions, with these settings.
    pub specialize: Option<FuncSpec>,
    /// Calls for IPSCCP to specialize whatever they save, each like `@f:%call`, or `@f:%entry+2` if it has no result.
    pub specialize_calls: Vec<String>,
    /// Widen booleans to `i32` where the triple is not PowerPC's.
    pub ppc32: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            view: View::default(),
            strict: false,
            dump: None,
            member: None,
            llvm: None,
            profile: Profile::default(),
            use_list_order: true,
            compare: None,
            function: None,
            pins: Vec::new(),
            specialize: None,
            specialize_calls: Vec::new(),
            ppc32: false,
        }
    }
}

impl Options {
    /// What still holds for another input: all but what names a part of this one.
    #[doc(hidden)]
    pub fn for_new_input(self) -> Options {
        let mut options = Options {
            dump: None,
            member: None,
            function: None,
            pins: Vec::new(),
            specialize_calls: Vec::new(),
            ..self
        };
        options.set_release(None);
        options
    }

    /// Sets [`Self::llvm`], and goes back to the default profile if the one that is set is only a release's own, or
    /// works on another's IR.
    #[doc(hidden)]
    pub fn set_release(&mut self, llvm: Option<Release>) {
        self.llvm = llvm;
        if self
            .profile
            .release()
            .is_some_and(|own| own.profile() == self.profile || llvm.is_some_and(|llvm| llvm != own))
        {
            self.profile = Profile::default();
        }
    }

    /// Follows exactly this enumerator: unlike setting [`Self::profile`], this makes [`Profile::Llvm22`] mean LLVM 22.
    pub fn set_profile(&mut self, profile: Profile) {
        self.profile = profile;
        self.llvm = profile.release().or(self.llvm);
    }
}

/// The other side of a comparison of enumerators.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// Its profile.
    pub profile: Profile,
    /// Whether it keeps use-list order.
    pub use_list_order: bool,
}

/// A [`Cursor`](super::Cursor) by meaning, which survives an edit of the input or a new rule in an algorithm.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct Bookmark {
    /// The step to fall back on.
    pub step: u32,
    /// The last step, however many there are.
    pub end: bool,
    pub meaning: Option<Meaning>,
    /// The name of the function shown, without its `@`.
    pub function: Option<String>,
    /// The selection, like `@f:%x`.
    pub selection: Option<String>,
    pub unsigned: bool,
    /// The main panel that the user has chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub panel: Option<super::PanelId>,
    /// Whether the source hides debug info. Without it, the reader's own choice holds.
    #[serde(rename = "hideDebug", skip_serializing_if = "Option::is_none")]
    pub hide_debug: Option<bool>,
}

/// "The second (`nth`, from 1) `change` (`kind`) of `@f:%x` (`subject`)".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Meaning {
    pub subject: String,
    pub kind: String,
    pub nth: u32,
}

impl Bookmark {
    /// The last step.
    pub fn end() -> Bookmark {
        Bookmark { end: true, ..Bookmark::default() }
    }

    /// Drops what means something only in the view that it was made in.
    pub fn leave_view(&mut self) {
        self.meaning = None;
        self.panel = None;
        self.selection.take_if(|key| Bookmark::entry_number(key).is_some());
    }

    /// Drops what means something only in the input that it was made for, and goes to the result.
    pub fn leave_input(&mut self) {
        *self = Bookmark { unsigned: self.unsigned, panel: self.panel, ..Bookmark::end() };
    }

    /// The number in a key like `#40`, which names an entry of the bitcode view.
    pub fn entry_number(key: &str) -> Option<u32> {
        key.strip_prefix('#')?.parse().ok()
    }

    /// Reads an anchor: `start`, `end`, a step's number, or a meaning such as `change @f:%x 2`.
    pub fn from_anchor(anchor: &str) -> Option<Bookmark> {
        let start = Bookmark::default();
        let anchor = anchor.trim();
        let Some((kind, rest)) = anchor.split_once(' ') else {
            return match anchor {
                "start" => Some(start),
                "end" => Some(Bookmark::end()),
                _ => Some(Bookmark { step: anchor.parse().ok()?, ..start }),
            };
        };
        let counted = rest.rsplit_once(' ').and_then(|(subject, nth)| Some((subject, nth.parse().ok()?)));
        let (subject, nth) = counted.unwrap_or((rest, 1));
        Some(Bookmark { meaning: Some(Meaning { subject: subject.to_owned(), kind: kind.to_owned(), nth }), ..start })
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.kind, self.subject, self.nth)
    }
}
