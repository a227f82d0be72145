//! TOML, as Codex reads it.

use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::lines::Lines;
use super::node::{Key, Node};
use super::parsed::{Excess, MOST_ENTRIES, Parsed, decode};
use super::syntax::SyntaxError;

pub(crate) fn parse(bytes: &[u8]) -> Parsed {
    let (text, oddities) = decode(bytes);
    let mut parsed = Parsed { oddities, ..Parsed::default() };
    match DeTable::parse(&text) {
        Ok(table) => {
            let (root, lines) = (DeValue::Table(table.into_inner()), Lines::new(&text, 1));
            parsed.root = Some(convert(&root, &lines, &mut parsed.excess));
        }
        Err(error) => {
            parsed.error =
                error.span().map(|span| SyntaxError::in_toml(&text, span.start, error.message()))
        }
    }
    parsed
}

fn convert(value: &DeValue<'_>, lines: &Lines<'_>, excess: &mut Option<Excess>) -> Node {
    let length = value.as_table().map(|it| it.len()).or(value.as_array().map(|it| it.len()));
    if length > Some(MOST_ENTRIES) {
        *excess = Some(Excess::Entries(MOST_ENTRIES));
        return Node::Unread;
    }
    match value {
        DeValue::String(text) => Node::Text(text.as_ref().into()),
        DeValue::Boolean(flag) => Node::Bool(*flag),
        DeValue::Integer(number) => {
            let number = i64::from_str_radix(number.as_str(), number.radix());
            number.map_or(Node::Null, |number| Node::Number(number as f64))
        }
        DeValue::Float(number) => number.as_str().parse().map_or(Node::Null, Node::Number),
        DeValue::Datetime(_) => Node::Null,
        DeValue::Array(items) => {
            Node::List(items.iter().map(|item| convert(item.get_ref(), lines, excess)).collect())
        }
        DeValue::Table(table) => {
            let fields = table.iter().map(|(key, value)| {
                (
                    Key::new(key.get_ref(), lines.at(key.span().start)),
                    convert(value.get_ref(), lines, excess),
                )
            });
            Node::Map(Arc::new(fields.collect()))
        }
    }
}
