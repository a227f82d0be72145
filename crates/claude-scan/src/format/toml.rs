//! TOML, as Codex reads it.

use std::rc::Rc;

use claude_model::Position;
use safe_fs::Limit;
use toml::de::{DeTable, DeValue};

use super::{Node, Parsed, decode};

pub(crate) fn parse(bytes: Vec<u8>) -> Parsed {
    let mut parsed = Parsed::default();
    let text = decode(bytes, &mut parsed.oddities);
    match DeTable::parse(&text) {
        Ok(table) => {
            parsed.root =
                Some(convert(&DeValue::Table(table.into_inner()), &mut parsed.overflowed));
        }
        Err(error) => parsed.error = error.span().and_then(|span| position(&text, span.start)),
    }
    parsed
}

fn position(text: &str, offset: usize) -> Option<Position> {
    let before = text.get(..offset)?;
    let column = before.chars().rev().take_while(|it| *it != '\n').count() + 1;
    Some(Position { line: before.matches('\n').count() + 1, column })
}

fn convert(value: &DeValue<'_>, overflowed: &mut bool) -> Node {
    let length = value.as_table().map(|it| it.len()).or(value.as_array().map(|it| it.len()));
    if length > Some(Limit::ENTRIES) {
        *overflowed = true;
        return Node::Null;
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
            Node::List(items.iter().map(|item| convert(item.get_ref(), overflowed)).collect())
        }
        DeValue::Table(table) => {
            let fields = table.iter().map(|(key, value)| {
                (key.get_ref().as_ref().into(), convert(value.get_ref(), overflowed))
            });
            Node::Map(Rc::new(fields.collect()))
        }
    }
}
