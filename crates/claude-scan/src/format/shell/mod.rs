//! Reads a line for a shell into the simple commands in it. This is the only user of the parser.
//!
//! Nothing is evaluated. Every command counts, whichever branch or function it is in. A word comes
//! out without its quotes, with each variable written as `${NAME}` or `${NAME:-default}`, and with
//! [`REPOSITORY_ROOT`] or [`UNKNOWN`] in the place of any other expansion.

mod limits;
mod quoting;

use rable::{Node, NodeKind};

use quoting::Unquoted;

/// Stands for the output of a command, or for another value that only running the line would give.
pub(crate) const UNKNOWN: &str = "$()";

/// The one substitution whose output is known. Codex's manual has hooks find their scripts with it.
pub(crate) const REPOSITORY_ROOT: &str = "$(git rev-parse --show-toplevel)";

/// Commands and substitutions inside each other. Real lines stay below a dozen.
const DEEPEST: usize = 64;

/// What was found in a line. It may hold secrets.
#[derive(Default)]
pub(crate) struct Line {
    pub(crate) steps: Vec<Step>,
    /// Every word and here-document, including those that are no part of a command.
    pub(crate) texts: Vec<String>,
    /// The names of the variables that it expands.
    pub(crate) variables: Vec<String>,
    /// Whether all or a part of it has a syntax error or is over a limit, so that it may run more.
    pub(crate) has_unread_part: bool,
}

pub(crate) enum Step {
    Command(Command),
    /// Steps whose `cd` and assignments do not last. A substitution follows the command that has it.
    Subshell(Vec<Step>),
}

#[derive(Default)]
pub(crate) struct Command {
    /// The `NAME=value` words before the program.
    pub(crate) assignments: Vec<String>,
    /// The program and its arguments. A command may have only assignments.
    pub(crate) words: Vec<String>,
    pub(crate) input: Option<Input>,
}

/// What a redirection gives a command to read.
pub(crate) enum Input {
    File(String),
    Text(String),
}

/// Reads lines. A line can hold others, as `sh -c` does, and all of them share one allowance.
pub(crate) struct Parser {
    line: Line,
    depth: usize,
    bytes_left: usize,
}

impl Default for Parser {
    fn default() -> Self {
        Self { line: Line::default(), depth: 0, bytes_left: 4 * limits::LONGEST_LINE }
    }
}

impl Parser {
    pub(crate) fn read(&mut self, text: &str) -> Line {
        self.depth = 0;
        self.read_commands(text);
        std::mem::take(&mut self.line)
    }

    fn read_commands(&mut self, text: &str) {
        let read = self.parse(text, |parser, nodes| parser.nodes(nodes));
        self.line.has_unread_part |= read.is_none();
    }

    /// Calls `read` with the syntax tree of `text`. The parser's error quotes the text, and is dropped.
    fn parse<T: Send>(
        &mut self,
        text: &str,
        read: impl FnOnce(&mut Self, &[Node]) -> T + Send,
    ) -> Option<T> {
        self.bytes_left = self.bytes_left.checked_sub(text.len())?;
        if !limits::may_be_parsed(text) {
            return None;
        }
        limits::with_enough_stack(text, || Some(read(self, &rable::parse(text, false).ok()?)))?
    }

    fn nodes<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) {
        for node in nodes {
            self.deeper(|parser| parser.node(node));
        }
    }

    fn deeper<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= DEEPEST {
            self.line.has_unread_part = true;
            return T::default();
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn node(&mut self, node: &Node) {
        match &node.kind {
            NodeKind::Command { assignments, words, redirects } => {
                self.command(assignments, words, redirects);
            }
            NodeKind::List { items } => self.nodes(items.iter().map(|item| &item.command)),
            NodeKind::Pipeline { commands, .. } => {
                for command in commands {
                    self.subshell(|parser| parser.nodes([command]));
                }
            }
            NodeKind::Subshell { body, redirects } => {
                self.subshell(|parser| parser.nodes([&**body].into_iter().chain(redirects)));
            }
            NodeKind::If { condition, then_body, else_body, redirects } => {
                self.nodes([&**condition, then_body].into_iter().chain(else_body.as_deref()));
                self.nodes(redirects);
            }
            NodeKind::While { condition, body, redirects }
            | NodeKind::Until { condition, body, redirects } => {
                self.nodes([&**condition, body].into_iter().chain(redirects));
            }
            NodeKind::For { words, body, redirects, .. }
            | NodeKind::Select { words, body, redirects, .. } => {
                self.nodes(words.iter().flatten().chain([&**body]).chain(redirects));
            }
            NodeKind::ForArith { init, cond, incr, body, redirects } => {
                for expression in [init, cond, incr] {
                    self.expansions_in(expression);
                }
                self.nodes([&**body].into_iter().chain(redirects));
            }
            NodeKind::Case { word, patterns, redirects } => {
                let arms = patterns.iter().flat_map(|arm| arm.patterns.iter().chain(&arm.body));
                self.nodes([&**word].into_iter().chain(arms).chain(redirects));
            }
            NodeKind::BraceGroup { body, redirects }
            | NodeKind::ConditionalExpr { body, redirects } => {
                self.nodes([&**body].into_iter().chain(redirects));
            }
            NodeKind::ArithmeticCommand { expression, raw_content, redirects } => {
                self.arithmetic(raw_content, expression.is_some());
                self.nodes(redirects);
            }
            NodeKind::Function { body: inner, .. }
            | NodeKind::Coproc { command: inner, .. }
            | NodeKind::Negation { pipeline: inner }
            | NodeKind::Time { pipeline: inner, .. }
            | NodeKind::UnaryTest { operand: inner, .. }
            | NodeKind::CondNot { operand: inner }
            | NodeKind::CondParen { inner } => self.nodes([&**inner]),
            NodeKind::BinaryTest { left, right, .. }
            | NodeKind::CondAnd { left, right }
            | NodeKind::CondOr { left, right } => self.nodes([&**left, right]),
            NodeKind::CondTerm { value, .. } => {
                self.expansions_in(value);
            }
            NodeKind::Word { .. } => {
                self.word(node);
            }
            NodeKind::Redirect { .. } | NodeKind::HereDoc { .. } => {
                self.redirection(node);
            }
            NodeKind::Empty | NodeKind::Comment { .. } => {}
            _ => self.line.has_unread_part = true,
        }
    }

    fn command(&mut self, assignments: &[Node], words: &[Node], redirections: &[Node]) {
        let place = self.line.steps.len();
        let command = Command {
            assignments: assignments.iter().map(|it| self.word(it)).collect(),
            words: words.iter().map(|it| self.word(it)).collect(),
            input: redirections.iter().fold(None, |earlier, it| self.redirection(it).or(earlier)),
        };
        self.line.steps.insert(place, Step::Command(command));
    }

    /// What the redirection gives the command to read, if anything.
    fn redirection(&mut self, redirection: &Node) -> Option<Input> {
        match &redirection.kind {
            NodeKind::Redirect { op, target, .. } => {
                let target = self.word(target);
                match op.as_str() {
                    "<" => Some(Input::File(target)),
                    "<<<" => Some(Input::Text(target)),
                    _ => None,
                }
            }
            NodeKind::HereDoc { content, quoted, .. } => {
                let text = if *quoted { content.clone() } else { self.expansions_in(content) };
                self.line.texts.push(text.clone());
                Some(Input::Text(text))
            }
            _ => {
                self.line.has_unread_part = true;
                None
            }
        }
    }

    fn subshell(&mut self, read: impl FnOnce(&mut Self)) {
        let start = self.line.steps.len();
        read(self);
        let steps = self.line.steps.split_off(start);
        self.line.steps.push(Step::Subshell(steps));
    }
}

/// The reading of words.
impl Parser {
    fn word(&mut self, word: &Node) -> String {
        let NodeKind::Word { value, parts, .. } = &word.kind else {
            self.line.has_unread_part = true;
            return UNKNOWN.into();
        };
        let mut unquoted = Unquoted::new(value);
        let mut has_arithmetic = false;
        for part in parts {
            match &part.kind {
                NodeKind::WordLiteral { value } => {
                    // The parser leaves a substitution as text if it is three deep, or in an array.
                    if unquoted.push_literal(value) {
                        unquoted.push(&self.expansions_in(value));
                    }
                }
                NodeKind::ArithmeticExpansion { .. } => {
                    has_arithmetic = true;
                    unquoted.push(UNKNOWN);
                }
                _ => unquoted.push(&self.expansion(part)),
            }
        }
        // The tree does not have the text of an arithmetic expansion, so the whole word is searched.
        if has_arithmetic {
            let is_unparsed = |part: &Node| {
                matches!(part.kind, NodeKind::ArithmeticExpansion { expression: None })
            };
            self.arithmetic(value, !parts.iter().any(is_unparsed));
        }
        let text = unquoted.finish();
        self.line.texts.push(text.clone());
        text
    }

    fn expansion(&mut self, part: &Node) -> String {
        match &part.kind {
            NodeKind::ParamExpansion { param, op, arg }
            | NodeKind::ParamIndirect { param, op, arg } => {
                self.line.variables.push(param.clone());
                // The name may have a subscript with a substitution in it.
                self.expansions_in(param);
                let argument = self.expansions_in(arg.as_deref().unwrap_or_default());
                match op.as_deref() {
                    _ if matches!(part.kind, NodeKind::ParamIndirect { .. }) => UNKNOWN.into(),
                    None | Some(":?" | "?") => format!("${{{param}}}"),
                    Some(":-" | "-" | ":=" | "=") => {
                        format!("${{{param}:-{}}}", argument.trim_matches(['"', '\'']))
                    }
                    Some(operator) => {
                        self.expansions_in(operator);
                        UNKNOWN.into()
                    }
                }
            }
            NodeKind::CommandSubstitution { command, .. }
            | NodeKind::ProcessSubstitution { command, .. } => {
                self.substitution(|parser| parser.nodes([&**command]))
            }
            NodeKind::AnsiCQuote { decoded, .. } => decoded.clone(),
            NodeKind::LocaleString { inner, .. } => self.expansions_in(inner),
            NodeKind::ParamLength { param: text } | NodeKind::BraceExpansion { content: text } => {
                self.expansions_in(text);
                UNKNOWN.into()
            }
            _ => {
                self.line.has_unread_part = true;
                UNKNOWN.into()
            }
        }
    }

    /// Reads the commands of a substitution, and gives what stands for its output.
    fn substitution(&mut self, read: impl FnOnce(&mut Self)) -> String {
        let start = self.line.steps.len();
        self.subshell(read);
        let first = self.line.steps.get(start..).and_then(first_command);
        match first.map(|command| command.words.join(" ")).as_deref() {
            Some("git rev-parse --show-toplevel") => REPOSITORY_ROOT.into(),
            Some("pwd") => "${PWD}".into(),
            _ => UNKNOWN.into(),
        }
    }

    /// A shell runs what stands in double brackets as commands if it is no arithmetic. The parser
    /// also fails to read arithmetic that has an expansion in it, which is common.
    fn arithmetic(&mut self, text: &str, is_parsed: bool) {
        let has_expansion = text.replace("$((", "").contains(['$', '`']);
        self.line.has_unread_part |= !is_parsed && !has_expansion;
        self.expansions_in(text);
    }

    /// Reads the expansions in text that the parser hands over whole: a here-document, a variable's
    /// default, a test's operand or arithmetic. Gives the text with each written as it is in a word.
    fn expansions_in(&mut self, text: &str) -> String {
        let (mut written, mut rest) = (String::new(), text);
        while let Some(first) = rest.chars().next() {
            let (expansion, length) = match rest.as_bytes() {
                [b'\\', b'$' | b'`' | b'\\', ..] => (rest.get(1..2).map(String::from), 2),
                [b'$', b'(', b'(', ..] => (None, 3),
                [b'$' | b'<' | b'>', b'(', ..] => self.leading_expansion(rest, ')'),
                [b'$', b'{', ..] => self.leading_expansion(rest, '}'),
                [b'`', ..] => self.leading_expansion(rest, '`'),
                [b'$', b'A'..=b'Z' | b'a'..=b'z' | b'_', ..] => {
                    let name = leading_name(rest.get(1..).unwrap_or_default());
                    self.line.variables.push(name.into());
                    (Some(format!("${{{name}}}")), 1 + name.len())
                }
                _ => (None, first.len_utf8()),
            };
            let (read, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
            written.push_str(expansion.as_deref().unwrap_or(read));
            rest = after;
        }
        written
    }

    /// Reads the expansion with which `text` starts, and gives its length too. It ends at the first
    /// `closing` character with which the parser accepts it.
    fn leading_expansion(&mut self, text: &str, closing: char) -> (Option<String>, usize) {
        for (at, _) in text.match_indices(closing).filter(|(at, _)| *at > 0) {
            let command = format!(": {}", text.get(..=at).unwrap_or(text));
            if command.len() > self.bytes_left {
                break;
            }
            let read = self.parse(&command, |parser, nodes| match nodes {
                [Node { kind: NodeKind::Command { words, .. }, .. }] => {
                    parser.deeper(|parser| Some(parser.word(words.get(1)?)))
                }
                _ => None,
            });
            if let Some(Some(expansion)) = read {
                return (Some(expansion), at + 1);
            }
        }
        self.line.has_unread_part = true;
        (Some(UNKNOWN.into()), text.len())
    }
}

/// The name of a variable with which `text` starts.
pub(crate) fn leading_name(text: &str) -> &str {
    text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').next().unwrap_or_default()
}

/// The first command among `steps` that has a program.
pub(crate) fn first_command(steps: &[Step]) -> Option<&Command> {
    steps.iter().find_map(|step| match step {
        Step::Command(command) => Some(command).filter(|it| !it.words.is_empty()),
        Step::Subshell(steps) => first_command(steps),
    })
}
