//! File formats. No parser's error leaves this module: each quotes its input.

pub(crate) mod bundle;
pub(crate) mod frontmatter;
pub(crate) mod json;
mod node;
pub(crate) mod toml;
mod yaml;

use claude_model::Position;

pub(crate) use node::{Map, Node};

/// What a tolerant parser made of a file. Each client then says which oddities it accepts.
#[derive(Clone, Default)]
pub(crate) struct Parsed {
    /// `None` where no reading makes sense of the file.
    pub(crate) root: Option<Node>,
    /// Where the strict reading failed.
    pub(crate) error: Option<Position>,
    pub(crate) oddities: Vec<Oddity>,
    /// Whether a list or map was over the limit, and was left out.
    pub(crate) overflowed: bool,
}

/// A way in which a file departs from its format, which some clients accept and others do not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Oddity {
    ByteOrderMark,
    Utf16,
    NotUtf8,
    /// Comments or trailing commas in JSON.
    Comments,
}

impl Oddity {
    /// Completes "it …".
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "starts with a byte-order mark",
            Self::Utf16 => "is saved as UTF-16",
            Self::NotUtf8 => "holds bytes that are not UTF-8",
            Self::Comments => "has a comment or a trailing comma",
        }
    }
}

/// Above this size a file is mended in place, so that it is never held twice.
const COPY_LIMIT: usize = 8 * 1024 * 1024;

/// The text of a file as people save it.
pub(crate) fn decode(mut bytes: Vec<u8>, oddities: &mut Vec<Oddity>) -> String {
    if let [first @ (0xff | 0xfe), second, rest @ ..] = bytes.as_slice()
        && first ^ second == 1
    {
        oddities.push(Oddity::Utf16);
        let unit = if *first == 0xff { u16::from_le_bytes } else { u16::from_be_bytes };
        let units = rest.as_chunks().0.iter().map(|pair| unit(*pair));
        return char::decode_utf16(units).map(|it| it.unwrap_or('\u{fffd}')).collect();
    }
    if bytes.starts_with("\u{feff}".as_bytes()) {
        oddities.push(Oddity::ByteOrderMark);
        bytes.drain(..3);
    }
    String::from_utf8(bytes).unwrap_or_else(|error| {
        oddities.push(Oddity::NotUtf8);
        mend(error.into_bytes())
    })
}

fn mend(mut bytes: Vec<u8>) -> String {
    if bytes.len() <= COPY_LIMIT {
        return String::from_utf8_lossy(&bytes).into_owned();
    }
    let mut from = 0;
    while let Some(Err(error)) = bytes.get(from..).map(str::from_utf8) {
        from += error.valid_up_to();
        bytes.get_mut(from).into_iter().for_each(|byte| *byte = b'?');
    }
    String::from_utf8(bytes).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_gives_the_same_text() {
        let files: [&[u8]; 4] =
            [b"a\xc3\xa9", b"\xef\xbb\xbfa\xc3\xa9", b"\xff\xfea\0\xe9\0", b"\xfe\xff\0a\0\xe9"];
        for file in files {
            assert_eq!(decode(file.to_vec(), &mut Vec::new()), "aé");
        }
    }

    #[test]
    fn large_file_is_mended_without_moving_anything() {
        let mut bytes = vec![b' '; COPY_LIMIT];
        bytes.extend(b"caf\xe9 \xc3\xa9 \xf0\x9f");
        assert_eq!(decode(bytes, &mut Vec::new()).trim_start(), "caf? é ??");
    }
}
