//! Other secrets change no answer, and other names change no answer that anyone may have. This
//! catches what a search cannot: a secret that is cut short, hashed, measured or encoded.

use anyhow::Result;
use regex_lite::Regex;

use super::drive::{self, Answer, Cases, Shows};
use super::world::{SNAPSHOTS, Seeds};
use super::{Report, Subject};

pub(super) fn check(subject: &Subject) -> Result<Report> {
    let first = subject.recording()?;
    let for_anyone = first.answers.iter().filter(|answer| answer.shows == Shows::NoNames);
    let naming = for_anyone.filter(|it| it.texts().any(|text| text.contains(Seeds::FIRST.stem)));
    let mut findings: Vec<_> =
        naming.map(|it| format!("`{}` gives a name to anyone", it.question)).collect();
    let mut counts = Vec::new();
    for (seeds, cases, what) in [
        (Seeds::OTHER_NAMES, Cases::ForAnyone, "names"),
        (Seeds::OTHER_SECRETS, Cases::All, "secrets"),
    ] {
        let answers = drive::record(subject, seeds, cases)?.answers;
        for answer in &answers {
            if let Some((before, after)) = difference(first.answer(&answer.question)?, answer)? {
                let question = &answer.question;
                findings
                    .push(format!("`{question}` changes with the {what}: `{before}`, `{after}`"));
            }
        }
        counts.push(format!("{} answers with other {what}", answers.len()));
    }
    Ok(Report { covered: counts.join(", "), findings })
}

/// Where two answers first differ, the time of day aside, and the key and digests in a snapshot's
/// files. A digest anywhere else is a difference.
fn difference(before: &Answer, after: &Answer) -> Result<Option<(String, String)>> {
    let time = Regex::new(r"(\d{4}-\d\d-\d\d[T ]|\w{3}, \d\d \w{3} \d{4} )\d\d:\d\d(:\d\d)?")?;
    let whole = |answer: &Answer| {
        let mut texts = vec![answer.data.clone(), answer.aside.clone()];
        for (path, text) in &answer.written {
            let is_digest = |it: &str| {
                path.starts_with(SNAPSHOTS)
                    && matches!(it.len(), 32 | 64)
                    && it.bytes().all(|byte| byte.is_ascii_hexdigit())
            };
            texts.push(Vec::from_iter(text.split('"').filter(|it| !is_digest(it))).join("\""));
        }
        format!("status {}\n{}\n(end)", answer.status.0, texts.join("\n"))
    };
    let (before, after) = (whole(before), whole(after));
    // Split finely, since a page is one line, and searching all of it for times is slow.
    let ends = ['\n', '<', '{'];
    let differing = before.split(ends).zip(after.split(ends)).filter(|(left, right)| left != right);
    let timeless = |text| time.replace_all(text, "(time)").trim().to_owned();
    let mut pairs = differing.map(|(left, right)| (timeless(left), timeless(right)));
    let cut = |text: String| text.chars().take(100).collect();
    Ok(pairs.find(|(left, right)| left != right).map(|(left, right)| (cut(left), cut(right))))
}
