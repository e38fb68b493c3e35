//! The releases of LLVM that a user can choose.

use super::Profile;
use serde::{Deserialize, Serialize};

/// A release of LLVM that irscope follows. In JSON it is its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "22 | 23"))]
#[non_exhaustive]
pub enum Release {
    /// LLVM 22.1.
    #[default]
    Llvm22 = 22,
    /// LLVM 23.1.
    Llvm23 = 23,
}

impl Release {
    /// Every release, the oldest first.
    pub const ALL: &[Release] = &[Release::Llvm22, Release::Llvm23];

    /// The name in commands, links and embeds: its number.
    pub fn name(self) -> &'static str {
        &self.profile().name()["llvm".len()..]
    }

    /// The release with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Release> {
        Release::ALL.iter().copied().find(|release| release.name() == name)
    }

    /// Its own enumerator.
    pub fn profile(self) -> Profile {
        match self {
            Release::Llvm22 => Profile::Llvm22,
            Release::Llvm23 => Profile::Llvm23,
        }
    }
}

impl From<Release> for u32 {
    fn from(release: Release) -> u32 {
        release as u32
    }
}

impl TryFrom<u32> for Release {
    type Error = String;

    fn try_from(number: u32) -> Result<Release, String> {
        Release::from_name(&number.to_string()).ok_or_else(|| format!("irscope does not follow LLVM {number}"))
    }
}
