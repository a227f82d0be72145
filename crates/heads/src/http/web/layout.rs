//! The frame around every page.

use maud::{DOCTYPE, Markup, html};

use super::parts;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Page {
    Claude,
    Accounts,
    Check,
    Budget,
    Changes,
}

impl Page {
    const ALL: [Self; 5] = [Self::Claude, Self::Accounts, Self::Check, Self::Budget, Self::Changes];

    pub(super) const fn path(self) -> &'static str {
        match self {
            Self::Claude => "/",
            Self::Accounts => "/computer/accounts",
            Self::Check => "/computer/check",
            Self::Budget => "/computer/budget",
            Self::Changes => "/computer/changes",
        }
    }

    const fn title(self) -> &'static str {
        match self {
            Self::Claude => "From Claude",
            Self::Accounts => "Accounts",
            Self::Check => "Check",
            Self::Budget => "Skill budget",
            Self::Changes => "Changes",
        }
    }

    const fn purpose(self) -> &'static str {
        match self {
            Self::Claude => {
                "What Claude, Codex and your other clients have here, and whether it loads."
            }
            Self::Accounts => "Your logins of Claude Code and Codex, and what needs attention.",
            Self::Check => "Whether one server, or all the servers of a project, really connect.",
            Self::Budget => {
                "A client has limited room to tell the model about skills. One that does not fit may never be used."
            }
            Self::Changes => "What was added, removed or changed since your last snapshot.",
        }
    }
}

/// Makes the pages' addresses. They carry the token, since a cookie would also be sent to every
/// other port of this host.
pub(super) struct Links {
    pub(super) token: String,
}

impl Links {
    /// Empty fields are left out.
    pub(super) fn to(&self, page: Page, fields: &[(&str, &str)]) -> String {
        let mut query = vec![("token", self.token.as_str())];
        query.extend(fields.iter().filter(|(_, value)| !value.is_empty()));
        format!("{}?{}", page.path(), serde_urlencoded::to_string(query).unwrap_or_default())
    }
}

/// Every page has the same parts, whatever went wrong, since the script replaces them by id.
pub(super) fn page(current: Page, links: &Links, form: Markup, results: Markup) -> Markup {
    let navigation = html! {
        nav aria-labelledby="computer" {
            p #computer { "This computer" }
            @for page in Page::ALL {
                a href=(links.to(page, &[])) aria-current=[(page == current).then_some("page")] {
                    (page.title())
                }
            }
        }
        p.promise { "Read-only, and served to this computer alone. No secret is ever shown." }
    };
    let main = html! {
        h1 { (current.title()) }
        p.lede { (current.purpose()) }
        p #trouble .card role="alert" hidden {}
        (form)
        p #announcement .unseen role="status" {}
        div #results { (results) }
    };
    document(current.title(), navigation, main)
}

/// What a visitor without the token gets.
pub(super) fn locked() -> Markup {
    let body = html! {
        p { (parts::prose("Open the link on the first line that `heads serve` printed. It ends in `?token=…`.")) }
        p { "Each run has a new token, so a link from an earlier run no longer works." }
    };
    document("Token needed", html! {}, parts::empty("This page needs its token", body))
}

fn document(title: &str, navigation: Markup, main: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (title) " · heads" }
                link rel="icon" href="/assets/icon.svg";
                link rel="stylesheet" href="/assets/page.css";
                script src="/assets/page.js" defer {}
            }
            body {
                a.skip href="#main" { "Skip to the content" }
                header {
                    p.brand { img src="/assets/icon.svg" alt="" width="24" height="24"; "heads" }
                    (navigation)
                }
                main #main tabindex="-1" { (main) }
            }
        }
    }
}
