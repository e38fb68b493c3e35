//! Permalinks: the whole state of the page in a URL fragment.
//!
//! A fragment is `v1.` and then, in base64url, a zlib stream of one line of JSON followed by the input's bytes.
//! The stream's end and checksum tell a link that was cut from one that was changed.

use crate::protocol::{Bookmark, MAX_INPUT_MEGABYTES, Options, Program, Release};
use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use miniz_oxide::{deflate, inflate, inflate::TINFLStatus};
use serde::{Deserialize, Serialize};
use std::fmt;

const VERSION: u32 = 1;

/// The most that a link may hold once inflated, in megabytes: the largest input of the page, and its options.
const MAX_MEGABYTES: usize = MAX_INPUT_MEGABYTES + 1;

/// A longer word after a stray character is more of the link, which was changed there rather than cut.
const LONGEST_WORD: usize = 16;

/// Lenient about the last character, so that a link cut at any place gets as far as the inflater.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::URL_SAFE,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// What a permalink holds.
///
/// ```
/// use irscope::view::{Link, Options, View};
///
/// let mut options = Options::default();
/// options.view = View::Sccp;
/// let fragment = Link::new(b"declare void @f()".to_vec(), options).to_fragment();
///
/// let link = Link::from_fragment(&fragment)?;
/// assert_eq!(link.options.view, View::Sccp);
/// assert_eq!(link.input, b"declare void @f()");
/// # Ok::<(), irscope::view::LinkError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// IR, as text or bitcode.
    pub input: Vec<u8>,
    /// The view and its options.
    pub options: Options,
    #[doc(hidden)]
    pub bookmark: Bookmark,
    #[doc(hidden)]
    pub program: Option<Program>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Header {
    options: Options,
    bookmark: Bookmark,
    /// Whether options that name no release leave it to the input. A link without this field means LLVM 22.
    #[serde(rename = "infersRelease")]
    infers_release: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    program: Option<Program>,
}

/// Why a permalink cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkError {
    /// Its end is missing.
    Cut,
    /// Some of it was changed.
    Damaged,
    /// A later release made it.
    Newer,
    /// It inflates past the limit.
    TooLarge,
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LinkError::Cut => f.write_str("This link is cut short. Chat and mail programs do that to long links."),
            LinkError::Damaged => f.write_str("This link is damaged: some of it was changed on the way."),
            LinkError::Newer => f.write_str("This link is of a newer format. Reload the page, or update irscope."),
            LinkError::TooLarge => write!(f, "This link is too large: it holds more than {MAX_MEGABYTES} MB."),
        }
    }
}

impl std::error::Error for LinkError {}

impl Link {
    /// A link to the start of a view.
    pub fn new(input: Vec<u8>, options: Options) -> Link {
        Link { input, options, bookmark: Bookmark::default(), program: None }
    }

    /// What goes after the `#` of the playground's address.
    pub fn to_fragment(&self) -> String {
        let (options, bookmark, program) = (self.options.clone(), self.bookmark.clone(), self.program.clone());
        let header = Header { options, bookmark, infers_release: true, program };
        let mut state = serde_json::to_vec(&header).expect("the header is plain data");
        state.push(b'\n');
        state.extend_from_slice(&self.input);
        // No link of a megabyte gets shared, so do not spend seconds on making it smaller.
        let level = if state.len() < 1 << 20 { 9 } else { 1 };
        let mut fragment = format!("v{VERSION}.");
        BASE64.encode_string(deflate::compress_to_vec_zlib(&state, level), &mut fragment);
        fragment
    }

    /// Reads a fragment, or a whole address that ends in one.
    pub fn from_fragment(fragment: &str) -> Result<Link, LinkError> {
        let fragment = fragment.rsplit('#').next().unwrap_or(fragment).trim();
        let versioned = fragment.strip_prefix('v').ok_or(LinkError::Damaged)?;
        let (version, payload) = versioned.split_once('.').unwrap_or((versioned, ""));
        match version.parse::<u32>() {
            Ok(VERSION) => Link::from_state(inflate_payload(payload)?),
            Ok(version) if version > VERSION => Err(LinkError::Newer),
            _ => Err(LinkError::Damaged),
        }
    }

    fn from_state(mut state: Vec<u8>) -> Result<Link, LinkError> {
        let end = memchr::memchr(b'\n', &state).ok_or(LinkError::Damaged)?;
        // The checksum held, so well-formed JSON that we cannot read names a view or profile of a later release.
        let Header { mut options, bookmark, infers_release, program } = serde_json::from_slice(&state[..end])
            .map_err(|error| if error.is_data() { LinkError::Newer } else { LinkError::Damaged })?;
        if !infers_release {
            options.llvm = Some(Release::Llvm22);
        }
        state.drain(..=end);
        Ok(Link { input: state, options, bookmark, program })
    }
}

fn inflate_payload(payload: &str) -> Result<Vec<u8>, LinkError> {
    // A link in prose or markup picks up what follows it. The stream knows its own end, so all after that is ignored.
    let is_digit = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let (payload, rest) = payload.split_at(payload.find(|c| !is_digit(c)).unwrap_or(payload.len()));
    let goes_on = rest.split(|c| !is_digit(c)).any(|word| word.len() > LONGEST_WORD);
    let mut payload = payload.as_bytes();
    if payload.len() % 4 == 1 {
        payload = &payload[..payload.len() - 1];
    }
    let deflated = BASE64.decode(payload).map_err(|_| LinkError::Damaged)?;
    inflate::decompress_to_vec_zlib_with_limit(&deflated, MAX_MEGABYTES << 20).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => LinkError::TooLarge,
        TINFLStatus::NeedsMoreInput | TINFLStatus::FailedCannotMakeProgress if !goes_on => LinkError::Cut,
        _ => LinkError::Damaged,
    })
}
