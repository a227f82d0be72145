//! The head of a workflow of Claude Code: a script that starts with `export const meta = {…}`.

/// The name and the description. Claude Code passes over a script that lacks either.
pub(crate) fn meta(script: &str) -> Option<(String, String)> {
    let mut rest = script.trim_start_matches('\u{feff}');
    for token in ["export", "const", "meta", "=", "{"] {
        rest = without_comments(rest).strip_prefix(token)?;
    }
    let (mut name, mut description, mut key, mut depth) = (None, None, String::new(), 1_usize);
    let mut is_value = false;
    while depth > 0 {
        rest = without_comments(rest);
        let first = rest.chars().next()?;
        rest = rest.get(first.len_utf8()..)?;
        match first {
            '{' | '[' => depth += 1,
            '}' | ']' => depth -= 1,
            '"' | '\'' | '`' => {
                let text;
                (text, rest) = string(rest, first)?;
                match (depth, is_value, key.as_str()) {
                    (1, false, _) => key = text,
                    (1, true, "name") => name = Some(text),
                    (1, true, "description") => description = Some(text),
                    _ => {}
                }
            }
            ':' if depth == 1 => is_value = true,
            ',' if depth == 1 => (key, is_value) = (String::new(), false),
            _ if depth == 1 && !is_value => key.push(first),
            _ => {}
        }
    }
    name.zip(description).filter(|(name, text)| !name.is_empty() && !text.is_empty())
}

fn without_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return text,
        };
        text = text.split_once(end).map_or("", |(_, rest)| rest);
    }
}

/// The text up to the closing `quote`, and what follows that.
fn string(text: &str, quote: char) -> Option<(String, &str)> {
    let (mut inside, mut characters) = (String::new(), text.chars());
    loop {
        match characters.next()? {
            '\\' => inside.push(characters.next().map(|it| if it == 'n' { ' ' } else { it })?),
            character if character == quote => return Some((inside, characters.as_str())),
            character => inside.push(character),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::meta;

    #[test]
    fn only_the_fields_of_a_leading_meta_count() {
        let script = "// a\nexport const meta = { phases: [{name: 'no'}], 'name': \"a\", /* } */
            description: `It\\'s: {b}`, }\nconst name = 'no'";
        assert_eq!(meta(script), Some(("a".into(), "It's: {b}".into())));
        assert_eq!(meta(&format!("const a = 1\n{script}")), None);
        assert_eq!(meta("export const meta = {name: 'a'}"), None);
        assert_eq!(meta("export const meta = {name: 'a"), None);
    }
}
