use std::borrow::Cow;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::node::Node;
use super::syntax::SyntaxError;

/// The entries of one list or map.
pub(super) const MOST_ENTRIES: usize = 50_000;

/// What a tolerant parser made of a file. Each client then says which oddities it accepts.
#[derive(Clone, Default)]
pub(crate) struct Parsed {
    /// `None` where no reading makes sense of the file.
    pub(crate) root: Option<Node>,
    /// Where the strict reading failed.
    pub(crate) error: Option<SyntaxError>,
    /// The maps of servers at the top of the file that a later one under the same key replaces.
    pub(crate) replaced: Vec<(Arc<str>, Node)>,
    pub(crate) oddities: Vec<Oddity>,
    /// The limit that made the root, or a value below it, a [`Node::Unread`].
    pub(crate) excess: Option<Excess>,
    /// The number of values in `root`, if the file is JSON.
    pub(crate) values: usize,
}

/// A way in which a file departs from its format, which some clients accept and others do not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Oddity {
    ByteOrderMark,
    Utf16,
    NotUtf8,
    Comments,
    TrailingComma,
}

/// A limit that a file is over, with the most that it allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excess {
    /// Entries in one list or map.
    Entries(usize),
    /// Levels of nesting.
    Depth(usize),
    /// Values in the whole file.
    Values(usize),
    /// Servers and hooks in the whole file.
    Items(usize),
    /// MiB of a bundle's manifest, once unpacked.
    Manifest(usize),
}

impl Parsed {
    /// A file of which nothing was kept.
    pub(super) fn over(excess: Excess) -> Self {
        Self { root: Some(Node::Unread), excess: Some(excess), ..Self::default() }
    }
}

impl Oddity {
    /// Completes "it …".
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "starts with a byte-order mark",
            Self::Utf16 => "is saved as UTF-16",
            Self::NotUtf8 => "holds bytes that are not UTF-8",
            Self::Comments => "has a comment",
            Self::TrailingComma => "has a trailing comma",
        }
    }

    pub(crate) fn fix(self) -> &'static str {
        match self {
            Self::Comments | Self::TrailingComma => "Remove it.",
            _ => "Save it as UTF-8 without a byte-order mark.",
        }
    }
}

/// The text of a file, and how it differs from plain UTF-8.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, Vec<Oddity>) {
    let (text, encoding, had_errors) = UTF_8.decode(bytes);
    if encoding != UTF_8 {
        return (text, vec![Oddity::Utf16]);
    }
    let mut oddities = Vec::new();
    if Encoding::for_bom(bytes).is_some() {
        oddities.push(Oddity::ByteOrderMark);
    }
    if had_errors {
        oddities.push(Oddity::NotUtf8);
    }
    (text, oddities)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_gives_the_same_text() {
        let files: [(&[u8], &[Oddity]); 4] = [
            (b"a\xc3\xa9", &[]),
            (b"\xef\xbb\xbfa\xc3\xa9", &[Oddity::ByteOrderMark]),
            (b"\xff\xfea\0\xe9\0", &[Oddity::Utf16]),
            (b"\xfe\xff\0a\0\xe9", &[Oddity::Utf16]),
        ];
        for (file, oddities) in files {
            assert!(decode(file) == ("aé".into(), oddities.to_vec()));
        }
        assert!(decode(b"caf\xe9") == ("caf\u{fffd}".into(), vec![Oddity::NotUtf8]));
    }
}
