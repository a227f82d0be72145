//! Plain-text secrets, as problems.

use claude_model::{Finding, HealthCode, Label, Level, Within, say};
use claude_scan::Survey;
use indexmap::IndexMap;

use super::{Code, FileLine, Group, Problem, Subject, is_here, owner_of};
use crate::view::Spot;

pub(super) fn problems(survey: &Survey) -> Vec<Problem> {
    let secrets = distinct_findings(&survey.inventory.findings);
    secrets.iter().filter_map(|findings| of_secret(survey, findings)).collect()
}

/// Groups the findings by secret. A file that several accounts or clients read has one finding for
/// each of them, but holds the secret only once.
pub(crate) fn distinct_findings(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut secrets = IndexMap::<_, Vec<_>>::new();
    for it in findings {
        let place = (&it.file, it.line, &it.provenance.within, &it.server, &it.place);
        secrets.entry(place).or_default().push(it);
    }
    secrets.into_values().collect()
}

fn of_secret(survey: &Survey, findings: &[&Finding]) -> Option<Problem> {
    let first = findings.first()?;
    let (code, level, exposed) = match (first.git_tracked, first.readable_by_others) {
        (Some(true), _) => (HealthCode::SecretInGit, Level::Fail, "; git tracks the file"),
        (_, true) => (HealthCode::PlainTextSecret, Level::Warn, "; other users can read the file"),
        _ => (HealthCode::PlainTextSecret, Level::Warn, ""),
    };
    let spot = Label::new(&Spot::new(&first.place).to_string());
    let message = say!("{} seems to be a plain-text secret{}", spot, exposed);
    let name = match first.server.as_str() {
        "" => format!("{}:{}", first.file, first.line),
        server => format!("server {server} ({})", first.file),
    };
    let subject = Subject {
        owners: findings.iter().map(|it| owner_of(&it.provenance)).collect(),
        project: match &first.provenance.within {
            Some(Within::Project(project)) => Some(project.clone()),
            _ => None,
        },
        ..Subject::named(name)
    };
    Some(Problem {
        at: Some(FileLine { file: first.file.clone(), line: Some(first.line) }),
        fix: Some(first.fix.clone()),
        is_here: is_here(survey, &first.file, subject.project.as_ref()),
        ..Problem::new(Group::Secrets, Code::Other(code), level, subject, message)
    })
}
