//! How to take a secret out of a file, in each client's own syntax.

use claude_model::{Client, KeyName, Label, Place, Sentence, Source, Spot, say};

use crate::clients::others;

pub(crate) fn fix(source: Source, server: &Label, spot: &Spot, tracked: bool) -> Sentence {
    let variable = variable(server, spot);
    let replace = |opening: &'static str| {
        say!(
            "Put {}{}}} in place of the secret, and set {} in your environment.",
            opening,
            variable,
            variable
        )
    };
    let fix = match source.client {
        Client::ClaudeCode if spot.place == Place::Oauth => {
            say!(
                "Remove it, and add the server again with `claude mcp add --client-secret`, which stores it apart."
            )
        }
        Client::ClaudeCode => replace("${"),
        Client::Codex => for_codex(spot, &variable),
        Client::ClaudeDesktop => say!(
            "Claude Desktop expands no variables. Use the server's extension, whose secrets go to \
             the keychain, or start it through a script that fetches the secret."
        ),
        other => others::reference(other).map_or_else(
            || {
                say!(
                    "Start the server through a script that fetches the secret, and remove it here."
                )
            },
            replace,
        ),
    };
    if tracked { say!("Revoke it: git keeps it in history. {}", fix) } else { fix }
}

fn for_codex(spot: &Spot, variable: &Sentence) -> Sentence {
    let by_name = |line: Sentence| {
        say!("Replace it with `{}`, and set {} in your environment.", line, variable)
    };
    let bearer = || by_name(say!("bearer_token_env_var = \"{}\"", variable));
    match (spot.place, &spot.name) {
        (Place::Env, Some(name)) if name.as_str() == "bearer_token_env_var" => bearer(),
        (Place::Env, _) => by_name(say!("env_vars = [\"{}\"]", variable)),
        (Place::Header, Some(name)) if !name.as_str().eq_ignore_ascii_case("authorization") => {
            by_name(say!("env_http_headers = {{ \"{}\" = \"{}\" }}", name, variable))
        }
        (Place::Header | Place::Url | Place::Other, _) => bearer(),
        (Place::Oauth, _) => say!(
            "Codex expands no variables. Keep this file out of git, and run `chmod 600` on it."
        ),
        _ => say!(
            "Codex expands no variables in a command. Have the server read {} from its environment, \
             and pass that with `env_vars = [\"{}\"]`.",
            variable,
            variable
        ),
    }
}

/// The variable's own name, or one made from the server's.
fn variable(server: &Label, spot: &Spot) -> Sentence {
    let own = spot
        .name
        .as_ref()
        .filter(|it| spot.place == Place::Env && !it.as_str().contains("env_var"));
    own.cloned().unwrap_or_else(|| {
        let stem = server
            .as_str()
            .to_ascii_uppercase()
            .replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        KeyName::variable(&format!("{stem}_TOKEN"))
            .map_or_else(|| say!("MCP_TOKEN"), |it| say!("{}", it))
    })
}
