//! The likely cause of a syntax error, from the parser's fixed kind of error and the class of the
//! characters there. Each cause is a literal, so nothing of the file is quoted.

use claude_model::Position;

const JSON_IN_TOML: &str = "This is JSON. In TOML a server is a table `[mcp_servers.NAME]`, followed by lines such as `command = \"npx\"`.";
const FENCE: &str = "It holds a Markdown fence. Remove the lines of backticks.";
const CURLY: &str = "That line has curly quotes. Retype them as straight ones.";
const MISSING_COMMA: &str =
    "A comma is missing before that place. Add it after the value that comes before.";
const OPEN_STRING: &str = "A string is not closed on that line. Add the missing quote.";
const CAPITAL: &str = "`true` and `false` are written in lower case.";
const BACKSLASH: &str =
    "A string has a single backslash. Double each backslash, or write a path with forward slashes.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SyntaxError {
    pub(crate) position: Position,
    /// What is wrong and what to do, if that can be told.
    pub(crate) cause: Option<&'static str>,
}

/// The text around an error.
struct Spot<'a> {
    /// All that comes before the character at fault.
    before: &'a str,
    /// That character and all after it.
    rest: &'a str,
    line: &'a str,
}

impl SyntaxError {
    pub(super) fn in_json(text: &str, error: &serde_json::Error) -> Self {
        let line_start: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        // The column counts bytes from 1, and is 0 where the line break before it is at fault.
        let spot = Spot::new(text, (line_start + error.column()).saturating_sub(1));
        let position = Position { line: error.line(), column: error.column().max(1) };
        let cause = if error.is_eof() {
            Some(
                "It ends before every brace, bracket and quote is closed. Add what is missing, or restore the file if it was cut off.",
            )
        } else {
            // The message of a syntax error is one of a fixed list.
            error.is_syntax().then(|| spot.json_cause(&error.to_string())).flatten()
        };
        Self { position, cause }
    }

    /// `kind` is the parser's message. Only its fixed start is looked at.
    pub(super) fn in_toml(text: &str, offset: usize, kind: &str) -> Self {
        let spot = Spot::new(text, offset);
        let line = spot.before.matches('\n').count() + 1;
        let column = spot.before.chars().rev().take_while(|it| *it != '\n').count() + 1;
        Self { position: Position { line, column }, cause: spot.toml_cause(kind) }
    }
}

impl<'a> Spot<'a> {
    fn new(text: &'a str, offset: usize) -> Self {
        let (before, rest) = text.split_at(text.floor_char_boundary(offset));
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let line = text.get(start..).and_then(|it| it.lines().next()).unwrap_or_default();
        Self { before, rest, line }
    }

    fn json_cause(&self, kind: &str) -> Option<&'static str> {
        let is = |start| kind.starts_with(start);
        if is("invalid escape") || is("unexpected end of hex") {
            return Some(BACKSLASH);
        }
        if is("control character") {
            // The parser stops on the character, or just before it.
            let mut near = self.rest.chars().take(2);
            return Some(match near.find(|it| it.is_control()) {
                Some('\n' | '\r') if self.line.contains(is_curly) => CURLY,
                Some('\n' | '\r') if self.line.contains("\\\"") => BACKSLASH,
                Some('\n' | '\r') => OPEN_STRING,
                _ => "A string holds a tab or another invisible control character. Remove it.",
            });
        }
        if let Some(cause) = self.foreign_character() {
            return Some(cause);
        }
        let next = self.rest.chars().next()?;
        let start = self.before.chars().chain([next]).find(|it| !it.is_whitespace());
        let is_toml = self.before.trim() == "[" && next.is_ascii_alphabetic();
        Some(match next {
            '\'' => "It has single quotes. JSON takes only double quotes.",
            '#' => "It has a comment, which JSON does not allow. Remove it.",
            '.' | '…' => "It has the dots with which a guide leaves something out. Remove them.",
            '\\' if self.rest.starts_with("\\rtf") => {
                "It is saved as rich text. Save it as plain text."
            }
            _ if start.is_some_and(char::is_alphabetic) && self.rest.contains("```") => FENCE,
            _ if start.is_some_and(char::is_alphabetic) => {
                "It starts with text, where JSON needs `{`. Keep only the JSON object."
            }
            _ if self.has_capital_flag() => CAPITAL,
            ';' => "It has a semicolon. Remove it, or write a comma between two values.",
            _ if is_toml => "This looks like TOML. Write it as a JSON object.",
            _ if is("trailing characters") => match next {
                ':' => "Its outer braces are missing. Put `{` before it all and `}` after it.",
                '}' | ']' => "It has one closing brace or bracket too many. Remove it.",
                _ if self.rest.trim_start_matches([',', ' ', '\r', '\n']).starts_with('{') => {
                    "A second object follows the first. Merge the two into one."
                }
                _ => {
                    "There is extra text after the closing brace. Move it inside the object, or remove it."
                }
            },
            '{' if is("key must be") => {
                "An object stands where a name should. Remove the outer braces of what was pasted there."
            }
            ',' => "There is a comma too many, or a value is missing before it.",
            '}' | ']' if self.before.trim_end().ends_with(',') => {
                "It has a trailing comma. Remove it."
            }
            '}' | ']' if is("expected `,`") => {
                "A closing bracket or brace is missing before that place, or is of the wrong kind."
            }
            ':' if is("expected `,` or `]`") => {
                "A list is not closed before that place. Add the `]`."
            }
            ':' if is("expected `,`") => "An opening brace is missing before that place.",
            _ if is("expected `,`") && self.line.contains(is_curly) => CURLY,
            '"' | '{' | '[' if is("expected `,`") => MISSING_COMMA,
            _ if is("expected `,`") => "A comma or a quote is missing before that place.",
            _ if is("expected `:`") => "A colon is missing after a name, or a quote in it.",
            _ if is("key must be") => "A name is not in double quotes. Add them.",
            _ if is("expected value") || is("expected ident") || is("invalid number") => {
                "A value is missing, or is text without double quotes."
            }
            _ => return None,
        })
    }

    fn toml_cause(&self, kind: &str) -> Option<&'static str> {
        let (line, has) = (self.line.trim(), |part| kind.contains(part));
        let is_json_field = line.strip_prefix('"').and_then(|it| it.split_once('"'));
        if line.starts_with('{') || is_json_field.is_some_and(|(_, rest)| rest.starts_with(':')) {
            return Some(JSON_IN_TOML);
        }
        if kind.starts_with("duplicate key") {
            return Some(if line.starts_with('[') {
                "This is a duplicate table: one of that name stands further up. Merge the two, or rename one."
            } else {
                "This is a duplicate key: it is already set in this table. Remove one of the two."
            });
        }
        if has("escape") || has("unicode") || has("hex") {
            return Some(BACKSLASH);
        }
        // This parser may point at the start or the end of the word that holds the character.
        if let Some(cause) =
            self.foreign_character().or_else(|| self.line.chars().find_map(foreign))
        {
            return Some(cause);
        }
        let lines_above = self.before.rsplit_once('\n').map_or("", |(above, _)| above);
        let starts_entry = line.starts_with('[')
            || line.split_once('=').is_some_and(|it| !it.0.contains(['"', '\'', '{']));
        let has_open_string = without_strings(line).ends_with('"');
        Some(match () {
            () if starts_entry && has_open_list(lines_above) => {
                "A list above that line is not closed. Add its `]`."
            }
            () if has_open_string && line.contains("\\\"") => BACKSLASH,
            () if has_open_string => OPEN_STRING,
            () if self.rest.starts_with(']') && self.before.ends_with(']') => {
                "It has one closing bracket too many. Remove it."
            }
            () if has("missing comma") => MISSING_COMMA,
            () if self.has_capital_flag() => CAPITAL,
            () if line.starts_with("//") => "A comment starts with `#` in TOML, not with `//`.",
            () if line.starts_with('[') && line.ends_with(']') && line.len() > 2 => {
                "A table's name has a space or another special character. Put that part in quotes, as in `[mcp_servers.\"my server\"]`."
            }
            () if self.rest.starts_with(',') && line.ends_with(',') => {
                "That line ends with a comma too many. Remove it."
            }
            // The parser takes `npx` for a misspelt `nan`, and `tsx` for `true`.
            () if has("must be quoted") || has("invalid float") || has("invalid boolean") => {
                "A text is not in quotes. Add them."
            }
            () if has("invalid basic string") || has("invalid literal string") => OPEN_STRING,
            () if has("unclosed") => "A closing bracket or brace is missing. Add it.",
            () if has("expected `=`") || has("no value") => {
                "A key has no `=` after it. TOML writes `key = value`, without a colon."
            }
            () => return None,
        })
    }

    fn has_capital_flag(&self) -> bool {
        ["True", "False", "TRUE", "FALSE"].iter().any(|word| self.rest.starts_with(word))
    }

    fn foreign_character(&self) -> Option<&'static str> {
        if self.line.starts_with("<<<<<<<") {
            return Some("It has a merge conflict. Keep one side, and remove the markers.");
        }
        if self.line.trim_start().starts_with("```") {
            return Some(FENCE);
        }
        foreign(self.rest.chars().next()?)
    }
}

/// Whether these lines of TOML open more brackets than they close.
fn has_open_list(lines: &str) -> bool {
    let bare: String = lines.lines().map(without_strings).collect();
    bare.matches('[').count() > bare.matches(']').count()
}

/// A line of TOML without its strings and its comment. It ends in `"` if a string stays open.
fn without_strings(line: &str) -> String {
    let (mut bare, mut open, mut characters) = (String::new(), None, line.chars());
    while let Some(character) = characters.next() {
        match (open, character) {
            (None, '#') => break,
            (None, '"' | '\'') => open = Some(character),
            (None, _) => bare.push(character),
            (Some('"'), '\\') => _ = characters.next(),
            (Some(quote), _) if quote == character => open = None,
            (Some(_), _) => {}
        }
    }
    bare.extend(open.map(|_| '"'));
    bare
}

/// The cause, for a character that an editor or a web page puts in place of the right one.
fn foreign(character: char) -> Option<&'static str> {
    let is_invisible = matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
        || (character.is_whitespace() || character.is_control()) && !" \t\r\n".contains(character);
    if is_invisible {
        Some(
            "That line has an invisible character, such as a no-break space. Retype the line with plain spaces.",
        )
    } else if is_curly(character) {
        Some(CURLY)
    } else if matches!(character, '，' | '：' | '｛' | '｝' | '［' | '］' | '＝' | '＂') {
        Some("That line has full-width punctuation. Retype it in ASCII.")
    } else {
        None
    }
}

fn is_curly(character: char) -> bool {
    matches!(character, '\u{2018}'..='\u{201f}' | '«' | '»')
}
