//! Takes the quotes and escapes out of a word. The parser leaves them in its literal parts.

pub(super) struct Unquoted {
    text: String,
    /// A double quote stays open from one literal part to the next, across an expansion.
    open_quote: Option<char>,
    /// To a POSIX shell the backslashes of a Windows path are escapes, but they are meant to stay.
    is_windows_path: bool,
}

impl Unquoted {
    /// For the word that is `written` so.
    pub(super) fn new(written: &str) -> Self {
        let path = written.trim_start_matches('"');
        let is_windows_path = path.get(1..3) == Some(":\\") || path.starts_with(".\\");
        Self { text: String::new(), open_quote: None, is_windows_path }
    }

    /// Adds a literal part. Returns true, and adds nothing, if the part has a substitution in it.
    pub(super) fn push_literal(&mut self, literal: &str) -> bool {
        let (mut text, mut open_quote) = (String::new(), self.open_quote);
        let mut characters = literal.chars().peekable();
        while let Some(character) = characters.next() {
            let next = characters.peek().copied();
            match (open_quote, character, next) {
                (Some(quote), ..) if quote == character => open_quote = None,
                (Some('\''), ..) => text.push(character),
                (None, '"' | '\'', _) => open_quote = Some(character),
                (_, '`', _) | (_, '$', Some('(')) | (None, '<' | '>', Some('(')) => return true,
                (_, '\\', Some('$' | '`' | '"' | '\'' | '\\')) if open_quote.is_none() => {
                    text.extend(characters.next());
                }
                (Some(_), '\\', Some('$' | '`' | '"' | '\\')) => text.extend(characters.next()),
                (None, '\\', Some(_)) if !self.is_windows_path => text.extend(characters.next()),
                (None, '~', None | Some('/')) if self.is_at_start_of_path(&text) => {
                    text.push_str("${HOME}");
                }
                _ => text.push(character),
            }
        }
        self.text.push_str(&text);
        self.open_quote = open_quote;
        false
    }

    pub(super) fn push(&mut self, expansion: &str) {
        self.text.push_str(expansion);
    }

    pub(super) fn finish(self) -> String {
        self.text
    }

    /// A `~` is the home at the start of a word, and of the value in an assignment.
    fn is_at_start_of_path(&self, before_in_part: &str) -> bool {
        self.text.is_empty() && (before_in_part.is_empty() || before_in_part.ends_with('='))
    }
}
