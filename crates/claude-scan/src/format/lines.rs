//! The line on which a part of a text stands.

use std::num::NonZeroU32;

/// Line breaks are counted once for each block of this many bytes, so that finding a line takes
/// the same short time anywhere in a large file. The count of one block fits in a byte.
const BLOCK: usize = 128;

/// A line of a file, from 1.
pub(super) type Line = NonZeroU32;

/// Finds lines in one text.
pub(super) struct Lines<'a> {
    text: &'a [u8],
    /// The line on which each block starts.
    block_starts: Vec<u32>,
}

impl<'a> Lines<'a> {
    /// `text` starts on `first_line` of its file.
    pub(super) fn new(text: &'a str, first_line: u32) -> Self {
        let blocks = text.as_bytes().chunks(BLOCK);
        let starts = blocks.scan(first_line, |line, block| {
            Some(std::mem::replace(line, line.saturating_add(line_breaks(block))))
        });
        Self { text: text.as_bytes(), block_starts: starts.collect() }
    }

    /// The line of the byte at `offset`.
    pub(super) fn at(&self, offset: usize) -> Option<Line> {
        let before = self.text.get(offset - offset % BLOCK..offset)?;
        Line::new(self.block_starts.get(offset / BLOCK)?.saturating_add(line_breaks(before)))
    }

    /// The line on which `part` starts, if it is borrowed from the text.
    pub(super) fn of(&self, part: &str) -> Option<Line> {
        self.at(part.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?)
    }
}

fn line_breaks(block: &[u8]) -> u32 {
    block.iter().map(|byte| u8::from(*byte == b'\n')).sum::<u8>().into()
}
