//! Every key, value and comment of a JSON, TOML or YAML file, with its line and its path.
//!
//! This is for the search for secrets, which needs what a parser drops: comments, duplicate keys,
//! and all that follows a syntax error. So nothing here fails. A broken file gives its pieces
//! under paths that may be wrong.

use std::borrow::Cow;

use super::node::Node;

/// Longer paths and keys are cut, which keeps the work for one value small.
const DEEPEST: usize = 64;
const LONGEST_KEY: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Json,
    Toml,
    Yaml,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

impl Step<'_> {
    pub(crate) fn key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Index(_) => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The last step of the path.
    Key,
    Value,
    /// A quoted value in a comment, under the path that it would have without the comment's marks.
    CommentedValue,
    /// One line of a comment. It comes after the values in it.
    Comment,
}

pub(crate) struct Piece<'p> {
    pub(crate) role: Role,
    pub(crate) path: &'p [Step<'p>],
    pub(crate) text: &'p str,
    /// From 1.
    pub(crate) line: usize,
}

type Visit<'v> = dyn FnMut(Piece<'_>) + 'v;

/// Gives each piece of `text` to `visit`, in the order of the file.
pub(crate) fn read(text: &str, syntax: Syntax, visit: &mut Visit<'_>) {
    match syntax {
        Syntax::Yaml => read_yaml(text, visit),
        _ => Reader::below(Vec::new(), syntax).read(text, 1, visit),
    }
}

/// Gives each value of a parsed document to `visit`, as [`read`] would.
pub(crate) fn values<'a>(
    node: &'a Node,
    path: &mut Vec<Step<'a>>,
    visit: &mut dyn FnMut(&[Step<'_>], &str),
) {
    if !node.is_map() && !node.is_list() {
        return visit(path, &node.printed().unwrap_or_default());
    }
    let items = node.items().iter().enumerate().map(|(index, item)| (Step::Index(index), item));
    for (step, value) in node.fields().map(|it| (key_step(it.0.into()), it.1)).chain(items) {
        path.push(step);
        values(value, path, visit);
        path.pop();
    }
}

fn key_step(key: Cow<'_, str>) -> Step<'_> {
    match key.get(..key.floor_char_boundary(LONGEST_KEY)) {
        Some(start) if start.len() < key.len() => Step::Key(start.to_owned().into()),
        _ => Step::Key(key),
    }
}

/// Reads JSON, TOML, and YAML's brackets.
#[derive(Clone)]
struct Reader<'a> {
    syntax: Syntax,
    is_in_comment: bool,
    path: Vec<Step<'a>>,
    /// The length of the path outside all brackets: TOML's table.
    table: usize,
    open: Vec<Bracket>,
    /// What was read since the last mark, each with whether it was quoted. The next mark shows
    /// whether it is a key. There are several in TOML's `a.b.c`.
    words: Vec<(Cow<'a, str>, bool)>,
}

#[derive(Clone, Copy)]
struct Bracket {
    /// The length of the path to it.
    depth: usize,
    /// For a list, the index of its next item.
    next_item: Option<usize>,
}

impl<'a> Reader<'a> {
    fn below(path: Vec<Step<'a>>, syntax: Syntax) -> Self {
        let (table, open, words) = (path.len(), Vec::new(), Vec::new());
        Self { syntax, is_in_comment: false, path, table, open, words }
    }

    fn read(&mut self, text: &'a str, mut line: usize, visit: &mut Visit<'_>) {
        let is_toml = self.syntax == Syntax::Toml;
        let (mut rest, mut starts_line, mut is_in_header, mut follows_dot) =
            (text, true, false, false);
        // Neighbouring comments are read as one text, since they may be one entry.
        let mut commented: Option<Self> = None;
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            match first {
                '\n' => {
                    self.end_value(line, visit);
                    (line, is_in_header) = (line + 1, false);
                }
                _ if first.is_whitespace() => {}
                _ if let Some(comment) = comment(rest) => {
                    self.end_value(line, visit);
                    if self.is_in_comment {
                        rest = rest.get(1..).unwrap_or_default().trim_start_matches(['/', '*']);
                    } else {
                        let reader = commented.get_or_insert_with(|| self.clone());
                        line = reader.read_comment(comment, line, visit);
                        rest = rest.get(comment.len()..).unwrap_or_default();
                    }
                    continue;
                }
                '.' if is_toml => follows_dot = true,
                ':' | '=' => self.end_key(self.depth(), line, visit),
                '[' if is_in_header => {}
                '[' if is_toml && starts_line && !self.is_in_list() => is_in_header = true,
                ']' if is_in_header => {
                    if !self.words.is_empty() {
                        self.open.clear();
                        self.end_key(0, line, visit);
                        self.table = self.path.len();
                    }
                }
                '{' | '[' => {
                    self.end_value(line, visit);
                    self.start_item();
                    if self.open.len() < DEEPEST {
                        let next_item = (first == '[').then_some(0);
                        self.open.push(Bracket { depth: self.path.len(), next_item });
                    }
                }
                '}' | ']' | ',' => {
                    self.end_value(line, visit);
                    if first != ',' {
                        self.open.pop();
                    }
                    self.path.truncate(self.depth());
                }
                _ => {
                    if self.lacks_colon() {
                        self.end_key(self.depth(), line, visit);
                    }
                    if !std::mem::take(&mut follows_dot) || self.words.len() == DEEPEST {
                        self.end_value(line, visit);
                    }
                    let word;
                    (word, length) = self::word(rest, is_toml);
                    self.words.push((word, matches!(first, '"' | '\'')));
                    let lines = rest.get(..length).map_or(0, |it| it.matches('\n').count());
                    if lines > 0 {
                        self.end_value(line, visit);
                        line += lines;
                    }
                }
            }
            if !first.is_whitespace() {
                commented = None;
            }
            starts_line = first == '\n' || (starts_line && first.is_whitespace());
            rest = rest.get(length..).unwrap_or_default();
        }
        self.end_value(line, visit);
    }

    /// Returns the line on which the comment ends.
    fn read_comment(
        &mut self,
        comment: &'a str,
        first_line: usize,
        visit: &mut Visit<'_>,
    ) -> usize {
        self.is_in_comment = true;
        let mut last_line = first_line;
        for (text, line) in comment.split('\n').zip(first_line..) {
            self.read(text, line, visit);
            visit(Piece { role: Role::Comment, path: &[], text, line });
            last_line = line;
        }
        last_line
    }

    fn depth(&self) -> usize {
        self.open.last().map_or(self.table, |bracket| bracket.depth)
    }

    /// Whether the last word stood where JSON has a key, and no colon followed.
    fn lacks_colon(&self) -> bool {
        let is_in_map = !self.open.is_empty() && !self.is_in_list();
        let is_key = !self.words.is_empty() && self.path.len() == self.depth();
        self.syntax == Syntax::Json && !self.is_in_comment && is_in_map && is_key
    }

    fn is_in_list(&self) -> bool {
        self.open.last().is_some_and(|bracket| bracket.next_item.is_some())
    }

    fn start_item(&mut self) {
        if let Some(Bracket { depth, next_item: Some(index) }) = self.open.last_mut()
            && self.path.len() == *depth
        {
            self.path.push(Step::Index(*index));
            *index += 1;
        }
    }

    fn end_key(&mut self, depth: usize, line: usize, visit: &mut Visit<'_>) {
        self.path.truncate(depth.min(DEEPEST));
        for (key, _) in self.words.drain(..) {
            self.path.push(key_step(key.clone()));
            if !self.is_in_comment {
                visit(Piece { role: Role::Key, path: &self.path, text: &key, line });
            }
        }
    }

    fn end_value(&mut self, first_line: usize, visit: &mut Visit<'_>) {
        if self.words.is_empty() {
            return;
        }
        self.start_item();
        let role = if self.is_in_comment { Role::CommentedValue } else { Role::Value };
        for (value, is_quoted) in self.words.drain(..) {
            // Only TOML's triple quotes span lines. An escaped line break is within one.
            if is_quoted && matches!(value, Cow::Borrowed(_)) && value.contains('\n') {
                for (text, line) in value.split('\n').zip(first_line..) {
                    visit(Piece { role, path: &self.path, text, line });
                }
            } else if is_quoted || !self.is_in_comment {
                visit(Piece { role, path: &self.path, text: &value, line: first_line });
            }
        }
        self.path.truncate(self.depth());
    }
}

/// The comment at the start of `text`. People write either kind in either syntax.
fn comment(text: &str) -> Option<&str> {
    let end = match text.as_bytes() {
        [b'#', ..] | [b'/', b'/', ..] => text.find('\n'),
        [b'/', b'*', ..] => text.find("*/").map(|at| at + 2),
        _ => return None,
    };
    text.get(..end.unwrap_or(text.len()))
}

/// The quoted or bare word at the start of `text`, and how much of `text` it takes. A quote that is
/// not closed ends with its line.
fn word(text: &str, is_toml: bool) -> (Cow<'_, str>, usize) {
    for quotes in ["\"\"\"", "'''"] {
        if is_toml
            && let Some((inside, _)) =
                text.strip_prefix(quotes).and_then(|it| it.split_once(quotes))
        {
            return (inside.into(), inside.len() + 2 * quotes.len());
        }
    }
    let Some(quote @ (b'"' | b'\'')) = text.bytes().next() else {
        let is_mark =
            |it: char| it.is_whitespace() || "{}[],:=\"".contains(it) || (is_toml && it == '.');
        let length = text.find(is_mark).unwrap_or(text.len());
        // A key that lacks its first quote.
        let (word, rest) = text.split_at(length);
        return (word.into(), length + usize::from(rest.starts_with("\":")));
    };
    let (mut end, mut has_escape) = (1, false);
    while let Some(&byte) = text.as_bytes().get(end).filter(|it| ![quote, b'\n'].contains(*it)) {
        let is_escape = byte == b'\\' && quote == b'"';
        has_escape |= is_escape;
        end += 1;
        if is_escape && matches!(text.as_bytes().get(end), Some(b'"' | b'\\')) {
            end += 1;
        }
    }
    let length = end + usize::from(text.as_bytes().get(end) == Some(&quote));
    let unescaped = text.get(..length).filter(|_| has_escape).map(serde_json::from_str::<String>);
    match unescaped {
        Some(Ok(unescaped)) => (unescaped.into(), length),
        _ => (text.get(1..end).unwrap_or_default().into(), length),
    }
}

/// YAML's blocks, line by line. No alias is followed.
fn read_yaml(text: &str, visit: &mut Visit<'_>) {
    // The column of each step. A list may stand in the column of its key, so its mark counts as
    // half a column further in.
    let (mut path, mut columns) = (Vec::<Step<'_>>::new(), Vec::new());
    let mut block_column = None;
    // Brackets that an earlier line left open.
    let mut brackets: Option<Reader<'_>> = None;
    for (whole, line) in text.lines().zip(1..) {
        let mut text = whole.trim();
        let column = |rest: &str| 2 * (whole.trim_end().len() - rest.len());
        if text.is_empty() || block_column.is_some_and(|block| column(text) > block) {
            visit(Piece { role: Role::Value, path: &path, text, line });
            continue;
        }
        block_column = None;
        let is_inside = columns.last().is_some_and(|last| column(text) > *last);
        if let Some(reader) = brackets.as_mut().filter(|it| is_inside && !it.open.is_empty()) {
            reader.read(text, line, visit);
            continue;
        }
        brackets = None;
        if text.starts_with('#') {
            visit(Piece { role: Role::Comment, path: &[], text, line });
            continue;
        }
        let mut leave = |path: &mut Vec<Step<'_>>, column: usize| {
            let kept = columns.iter().take(DEEPEST).take_while(|it| **it < column).count();
            let index = match (path.get(kept), columns.get(kept)) {
                (Some(Step::Index(index)), Some(at)) if *at == column => index + 1,
                _ => 0,
            };
            path.truncate(kept);
            columns.truncate(kept);
            columns.push(column);
            index
        };
        while let Some(item) = text.strip_prefix("- ") {
            let index = leave(&mut path, column(text) + 1);
            path.push(Step::Index(index));
            text = item.trim_start();
        }
        if let Some((key, value)) = yaml_field(text) {
            leave(&mut path, column(text));
            path.push(key_step(key.into()));
            visit(Piece { role: Role::Key, path: &path, text: key, line });
            text = value;
        }
        match text.bytes().next() {
            None => {}
            Some(b'|' | b'>') if text.len() <= 3 => block_column = columns.last().copied(),
            Some(b'"' | b'\'' | b'[' | b'{') => {
                brackets.insert(Reader::below(path.clone(), Syntax::Json)).read(text, line, visit);
            }
            Some(_) => {
                let (text, comment) = text.split_once(" #").unwrap_or((text, ""));
                visit(Piece { role: Role::Value, path: &path, text, line });
                visit(Piece { role: Role::Comment, path: &[], text: comment, line });
            }
        }
    }
}

fn yaml_field(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once(": ").or_else(|| Some((text.strip_suffix(':')?, "")))?;
    let unquoted = ['"', '\''].iter().find_map(|it| key.strip_prefix(*it)?.strip_suffix(*it));
    let key = unquoted.or(Some(key).filter(|key| !key.contains([' ', '"', '\'', '{', '['])))?;
    Some((key, value.trim_start()))
}
