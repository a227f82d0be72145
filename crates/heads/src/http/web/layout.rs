//! The frame around every page.

use maud::{DOCTYPE, Markup, html};

use super::parts;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Page {
    Claude,
    Accounts,
}

impl Page {
    pub(super) const fn path(self) -> &'static str {
        match self {
            Self::Claude => "/",
            Self::Accounts => "/computer/accounts",
        }
    }

    const fn title(self) -> &'static str {
        match self {
            Self::Claude => "From Claude",
            Self::Accounts => "Accounts",
        }
    }

    /// Links carry the token. A cookie would also be sent to every other port of this host.
    pub(super) fn link(self, token: &str) -> String {
        format!("{}?token={token}", self.path())
    }
}

pub(super) fn page(current: Page, token: &str, lede: &str, body: Markup) -> Markup {
    let navigation = html! {
        nav aria-labelledby="computer" {
            p #computer { "This computer" }
            @for page in [Page::Claude, Page::Accounts] {
                a href=(page.link(token)) aria-current=[(page == current).then_some("page")] {
                    (page.title())
                }
            }
        }
        p.promise { "Read-only, and served to this computer alone. No secret is ever shown." }
    };
    let main = html! {
        h1 { (current.title()) }
        p.lede { (lede) }
        p #trouble .card role="alert" hidden {}
        (body)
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
