//! Reads a line for a shell into the simple commands in it. This is the only user of the parser.
//!
//! Nothing is evaluated. Every command counts, whichever branch or function it is in. A word comes
//! out without its quotes, with each variable written as `${NAME}` or `${NAME:-default}`, and with
//! [`REPOSITORY_ROOT`] or [`UNKNOWN`] in the place of any other expansion.

mod limits;
mod quoting;

use rable::{ListItem, ListOperator, Node, NodeKind};

use quoting::Unquoted;

/// Stands for the output of a command, or for another value that only running the line would give.
pub(crate) const UNKNOWN: &str = "$()";

/// The one substitution whose output is known. Codex's manual has hooks find their scripts with it.
pub(crate) const REPOSITORY_ROOT: &str = "$(git rev-parse --show-toplevel)";

/// The commands that do nothing but test.
const TESTS: [&str; 8] = ["[", "test", "command", "which", "type", "hash", "grep", "pgrep"];

/// After `||`, these only report a failure or ignore it.
const NO_ALTERNATIVES: [&str; 6] = ["true", ":", "exit", "echo", "printf", "false"];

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
    /// A word outside any command that the line tests, writes to, or defines as a function.
    Mention(String),
}

#[derive(Default)]
pub(crate) struct Command {
    /// The `NAME=value` words before the program.
    pub(crate) assignments: Vec<String>,
    /// The program and its arguments. A command may have only assignments.
    pub(crate) words: Vec<String>,
    pub(crate) input: Option<Input>,
    pub(crate) condition: Condition,
}

/// When a command runs, and whether the line counts on it. A later variant is less certain.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Condition {
    #[default]
    Always,
    /// It is in a branch or a loop, or follows a test and `&&`.
    Sometimes,
    /// It is only tried: as the test of an `if`, or as one of the alternatives around `||`. So is
    /// a function's, of which it is not known when it runs.
    Tried,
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
    /// That of the commands that are being read.
    condition: Condition,
}

impl Default for Parser {
    fn default() -> Self {
        let (line, condition) = Default::default();
        Self { line, depth: 0, bytes_left: 4 * limits::LONGEST_LINE, condition }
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

    fn nodes_on<'n>(&mut self, condition: Condition, nodes: impl IntoIterator<Item = &'n Node>) {
        let outer = self.condition;
        self.condition = outer.max(condition);
        self.nodes(nodes);
        self.condition = outer;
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
            NodeKind::List { items } => self.list(items),
            NodeKind::Pipeline { commands, .. } => {
                for command in commands {
                    self.subshell(|parser| parser.nodes([command]));
                }
            }
            NodeKind::Subshell { body, redirects } => {
                self.subshell(|parser| parser.nodes([&**body].into_iter().chain(redirects)));
            }
            NodeKind::If { condition, then_body, else_body, redirects } => {
                self.nodes_on(Condition::Tried, [&**condition]);
                let branches = [&**then_body].into_iter().chain(else_body.as_deref());
                self.nodes_on(Condition::Sometimes, branches);
                self.nodes(redirects);
            }
            NodeKind::While { condition, body, redirects }
            | NodeKind::Until { condition, body, redirects } => {
                self.nodes_on(Condition::Tried, [&**condition]);
                self.nodes_on(Condition::Sometimes, [&**body].into_iter().chain(redirects));
            }
            NodeKind::For { words, body, redirects, .. }
            | NodeKind::Select { words, body, redirects, .. } => {
                self.nodes(words.iter().flatten());
                self.nodes_on(Condition::Sometimes, [&**body].into_iter().chain(redirects));
            }
            NodeKind::ForArith { init, cond, incr, body, redirects } => {
                for expression in [init, cond, incr] {
                    self.expansions_in(expression);
                }
                self.nodes_on(Condition::Sometimes, [&**body].into_iter().chain(redirects));
            }
            NodeKind::Case { word, patterns, redirects } => {
                let arms = patterns.iter().flat_map(|arm| arm.patterns.iter().chain(&arm.body));
                self.nodes([&**word]);
                self.nodes_on(Condition::Sometimes, arms.chain(redirects));
            }
            NodeKind::BraceGroup { body, redirects }
            | NodeKind::ConditionalExpr { body, redirects } => {
                self.nodes([&**body].into_iter().chain(redirects));
            }
            NodeKind::ArithmeticCommand { expression, raw_content, redirects } => {
                self.arithmetic(raw_content, expression.is_some());
                self.nodes(redirects);
            }
            NodeKind::Function { name, body } => {
                self.line.steps.push(Step::Mention(name.clone()));
                self.nodes_on(Condition::Tried, [&**body]);
            }
            NodeKind::Coproc { command: inner, .. }
            | NodeKind::Negation { pipeline: inner }
            | NodeKind::Time { pipeline: inner, .. }
            | NodeKind::UnaryTest { operand: inner, .. }
            | NodeKind::CondNot { operand: inner }
            | NodeKind::CondParen { inner } => self.nodes([&**inner]),
            NodeKind::BinaryTest { left, right, .. }
            | NodeKind::CondAnd { left, right }
            | NodeKind::CondOr { left, right } => self.nodes([&**left, right]),
            NodeKind::CondTerm { value, .. } => {
                let mut term = self.expansions_in(value).replace(['"', '\''], "");
                if let Some(rest) = term.strip_prefix("~/") {
                    term = format!("${{HOME}}/{rest}");
                }
                self.line.steps.push(Step::Mention(term));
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

    /// The parser nests a list whose operators differ, so that `a && b || c` has the items
    /// `a && b` and `c`.
    fn list(&mut self, items: &[ListItem]) {
        let mut condition = Condition::Always;
        for (index, item) in items.iter().enumerate() {
            let has_alternative = item.operator == Some(ListOperator::Or)
                && items.get(index + 1).is_some_and(|next| is_alternative(&next.command));
            let start = self.line.steps.len();
            let own = if has_alternative { Condition::Tried } else { condition };
            self.nodes_on(own, [&item.command]);
            condition = match item.operator {
                Some(ListOperator::Or) => Condition::Tried,
                Some(ListOperator::And) if self.line.steps.get(start..).is_some_and(has_test) => {
                    condition.max(Condition::Sometimes)
                }
                Some(ListOperator::And) => condition,
                _ => Condition::Always,
            };
        }
    }

    fn command(&mut self, assignments: &[Node], words: &[Node], redirections: &[Node]) {
        let place = self.line.steps.len();
        let command = Command {
            assignments: assignments.iter().map(|it| self.word(it)).collect(),
            words: words.iter().map(|it| self.word(it)).collect(),
            input: redirections.iter().fold(None, |earlier, it| self.redirection(it).or(earlier)),
            condition: self.condition,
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
                    _ if target.starts_with("/dev/") || op.ends_with('&') => None,
                    _ => {
                        self.line.steps.push(Step::Mention(target));
                        None
                    }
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
                if matches!(op.as_deref(), Some(":=" | "=")) {
                    self.line.steps.push(Step::Mention(param.clone()));
                }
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
        Step::Mention(_) => None,
    })
}

fn has_test(steps: &[Step]) -> bool {
    steps.iter().any(|step| match step {
        Step::Command(command) => command.words.first().is_some_and(|it| TESTS.contains(&&**it)),
        Step::Subshell(steps) => has_test(steps),
        Step::Mention(_) => true,
    })
}

/// Whether `node`, which follows `||`, may do the job in another way.
fn is_alternative(node: &Node) -> bool {
    let NodeKind::Command { words, .. } = &node.kind else { return true };
    let program = words.first().map(|word| &word.kind);
    !matches!(program, Some(NodeKind::Word { value, .. }) if NO_ALTERNATIVES.contains(&&**value))
}
