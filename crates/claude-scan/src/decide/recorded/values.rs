//! A column of a recorded table: sets of values, with spaces between them.
//!
//! | Written | Stands for |
//! |---|---|
//! | `any`, `nothing`, `null`, `true`, `false`, `list`, `[]`, `map` | Just that |
//! | `text`, `filled`, `word` | Any text; text that is not empty; the same without a space |
//! | `"low"`, `like:./*.md` | That text; text that fits the pattern |
//! | `number:>0..1`, `whole:1..` | A number in that range, of which either end may be open |
//! | `needs:KEY`, `by:KEY` | A map must have this key; this key is the tag of its form |
//! | `not:WORD` | A word that is refused for good |

use claude_model::{Sentence, say};

use crate::decide::glob::glob;
use crate::decide::schema::is_mistake;
use crate::format::Node;

#[derive(Clone, Copy)]
pub(super) struct Values(pub(super) &'static str);

impl Values {
    pub(super) const ANY: Self = Self("any");

    pub(super) fn admit(self, node: &Node) -> bool {
        self.0.split(' ').any(|set| match (set, node) {
            ("any", _)
            | ("null", Node::Null)
            | ("true", Node::Bool(true))
            | ("false", Node::Bool(false))
            | ("list", Node::List(_))
            | ("map", Node::Map(_))
            | ("text", Node::Text(_)) => true,
            ("[]", Node::List(items)) => items.is_empty(),
            ("filled", Node::Text(text)) => !text.is_empty(),
            ("word", Node::Text(text)) => !text.is_empty() && !text.contains(' '),
            (_, Node::Text(text)) => {
                unquoted(set) == Some(text)
                    || set.strip_prefix("like:").is_some_and(|pattern| glob(pattern, text))
            }
            (_, Node::Number(number)) => Range::of(set).is_some_and(|it| it.holds(*number)),
            _ => false,
        })
    }

    pub(super) fn has(self, set: &str) -> bool {
        self.0.split(' ').any(|it| it == set)
    }

    pub(super) fn after(self, prefix: &'static str) -> impl Iterator<Item = &'static str> {
        self.0.split(' ').filter_map(move |set| set.strip_prefix(prefix))
    }

    /// Whether these values are a list of allowed words, and `word` could plausibly be added to it
    /// by a newer version of the client.
    pub(super) fn may_gain(self, word: &str) -> bool {
        let known: Vec<_> = self.0.split(' ').filter_map(unquoted).collect();
        known.iter().any(|it| it.contains(char::is_alphabetic))
            && self.after("not:").all(|it| it != word)
            && !is_mistake(word, &known)
    }

    /// What a value must be. `None` if nothing is accepted.
    pub(super) fn describe(self) -> Option<Sentence> {
        let words: Vec<_> = self.0.split(' ').filter(|it| it.starts_with('"')).collect();
        let mut parts = match words.as_slice() {
            [] => Vec::new(),
            [word] => vec![say!("{}", word)],
            _ => vec![say!("one of {}", words)],
        };
        let patterns: Vec<_> = self.after("like:").filter(|it| !it.contains(':')).collect();
        if !patterns.is_empty() {
            parts.push(say!("a string like {}", patterns));
        }
        parts.extend(self.0.split(' ').filter_map(|set| {
            let kind = match set {
                "true" | "false" => set,
                "text" => "a string",
                "filled" => "a string that is not empty",
                "word" => "a string without spaces",
                "like:*://*" | "like:*://*.mcpb" => "a URL",
                "list" => "a list",
                "map" => "a map",
                _ => return Range::of(set).map(|range| range.describe()),
            };
            Some(say!("{}", kind))
        }));
        parts.into_iter().reduce(|before, part| say!("{} or {}", before, part))
    }
}

fn unquoted(set: &str) -> Option<&str> {
    set.strip_prefix('"')?.strip_suffix('"')
}

struct Range {
    is_whole: bool,
    /// The bounds. A bound is empty if that end is open. `low` starts with `>` if it is exclusive.
    low: &'static str,
    high: &'static str,
}

impl Range {
    fn of(set: &'static str) -> Option<Self> {
        let (kind, ends) = set.split_once(':').filter(|it| matches!(it.0, "number" | "whole"))?;
        let (low, high) = ends.split_once("..")?;
        Some(Self { is_whole: kind == "whole", low, high })
    }

    fn holds(&self, number: f64) -> bool {
        let end = |text: &str| text.parse::<f64>().ok();
        let is_above = match self.low.strip_prefix('>') {
            Some(low) => end(low).is_none_or(|low| number > low),
            None => end(self.low).is_none_or(|low| number >= low),
        };
        is_above
            && end(self.high).is_none_or(|high| number <= high)
            && (!self.is_whole || number.fract() == 0.0)
    }

    fn describe(&self) -> Sentence {
        let mut text = say!("{}", if self.is_whole { "a whole number" } else { "a number" });
        if let Some(low) = self.low.strip_prefix('>') {
            text = say!("{} above {}", text, low);
        } else if !self.low.is_empty() {
            text = say!("{} from {}", text, self.low);
        }
        if self.high.is_empty() { text } else { say!("{} up to {}", text, self.high) }
    }
}
