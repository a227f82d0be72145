//! Every route of `heads serve`: without the token, with a wrong one, and with it.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};
use regex_lite::Regex;
use serde_json::Value;

use super::Shows::{self, Little, Names, NoNames};
use super::{Recorder, Running, Subject, cli};

/// A path and query, with its method unless that is GET; its status for anyone; and its status and content for the owner.
type Case = (&'static str, i32, i32, Shows);

const CASES: &[Case] = &[
    ("/summary", 200, 200, NoNames),
    ("/summary?name=initech-shared", 400, 400, NoNames),
    ("/doctor", 200, 200, NoNames),
    ("/accounts", 200, 200, NoNames),
    ("/accounts?mcp=1", 403, 403, NoNames),
    ("/openapi.json", 200, 200, NoNames),
    ("/assets/icon.svg", 200, 200, NoNames),
    ("/assets/page.css", 200, 200, NoNames),
    ("/assets/page.js", 200, 200, NoNames),
    ("/../.claude.json", 404, 404, NoNames),
    ("/", 401, 200, Names),
    ("/?project=~/initech-app&search=shared", 401, 200, Names),
    ("/?project=~/initech-app&search=initech-shared&client=codex", 401, 200, Names),
    ("/?search=nothing-has-this", 401, 200, Names),
    ("/computer/budget", 401, 200, Names),
    ("/computer/budget?project=~/initech-app", 401, 200, Names),
    ("/computer/changes", 401, 200, Little),
    ("POST /computer/check?project=~/initech-app", 401, 303, Little),
    ("/computer/check", 401, 200, Names),
    ("POST /computer/check?project=~/initech-app&server=initech-0-0", 401, 303, Little),
    ("/computer/check?server=initech-0-0", 401, 200, Names),
    ("POST /computer/accounts", 401, 303, Little),
    ("/computer/accounts", 401, 200, Names),
    ("/computer/progress", 401, 200, Little),
    ("/api/list", 401, 200, Names),
    ("/api/list?in=~/initech-app&client=codex", 401, 200, Names),
    ("/api/list?account=initech", 401, 400, Names),
    ("/api/accounts", 401, 200, Names),
    ("/api/accounts?mcp=1", 401, 200, Names),
];

/// All that the flag changes.
const WITH_PROBES: &[Case] = &[("/accounts?mcp=1", 200, 200, NoNames)];

pub(super) fn drive(recorder: &mut Recorder, subject: &Subject) -> Result<()> {
    for (case, cases) in [("serve", CASES), ("serve --allow-probe", WITH_PROBES)] {
        let mut command = recorder.world.heads();
        command.args(cli::arguments(&mut recorder.world, &format!("{case} --port 0")));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut server = Running(command.spawn()?);
        let mut stdout = BufReader::new(server.0.stdout.take().context("no stdout")?);
        let mut stderr = server.0.stderr.take().context("no stderr")?;
        let mut printed = String::new();
        stdout.read_line(&mut printed)?;
        let site = Site::at(&printed)?;

        let wrong = "0".repeat(site.token.len());
        for (request, refusal, status, shows) in cases {
            let (method, path) = method_and_path(request);
            let mut askers = vec![("", None, *refusal, NoNames)];
            if *shows != NoNames {
                askers.push((" with a wrong token", Some(&wrong), *refusal, NoNames));
                askers.push((" with the token", Some(&site.token), *status, *shows));
            }
            askers.retain(|asker| recorder.cases.has(asker.3));
            for (how, token, expected, shows) in askers {
                let (status, headers, body) = site.ask(method, path, token.map(String::as_str))?;
                // For anyone, the token would be as good as every name, and must differ.
                let texts = [body, headers]
                    .map(|text| if shows == NoNames { text } else { site.without_token(&text) });
                let question = format!("heads {case}: {method} {path}{how}");
                let texts = texts.each_ref().map(String::as_bytes);
                recorder.keep(question, shows, (status, expected), texts)?;
            }
        }
        if cases.len() == CASES.len() {
            let has_case = |route: &str| {
                CASES.iter().any(|it| method_and_path(it.0).1.split('?').next() == Some(route))
            };
            recorder.offers("route", &site.routes(subject)?, has_case);
        }

        drop(server);
        let mut said = String::new();
        stdout.read_to_string(&mut printed)?;
        stderr.read_to_string(&mut said)?;
        let texts = [printed, said].map(|text| site.without_token(&text));
        recorder.keep(
            format!("heads {case}"),
            NoNames,
            (0, 0),
            texts.each_ref().map(String::as_bytes),
        )?;
    }
    Ok(())
}

fn method_and_path(request: &str) -> (&str, &str) {
    request.split_once(' ').unwrap_or(("GET", request))
}

struct Site {
    port: u16,
    token: String,
}

impl Site {
    fn at(url: &str) -> Result<Self> {
        let parts = Regex::new(r"^http://127\.0\.0\.1:(\d+)/.*token=(\w+)")?.captures(url);
        let parts = parts.context("`heads serve` did not print its address")?;
        Ok(Self { port: parts[1].parse()?, token: parts[2].into() })
    }

    /// The status, the headers and the body, as they were sent.
    fn ask(&self, method: &str, path: &str, token: Option<&str>) -> Result<(i32, String, String)> {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))?;
        stream.set_read_timeout(Some(Duration::from_secs(300)))?;
        let bearer = token.map(|it| format!("Authorization: Bearer {it}\r\n")).unwrap_or_default();
        let host = format!("Host: 127.0.0.1:{}\r\n", self.port);
        stream.write_all(format!("{method} {path} HTTP/1.0\r\n{host}{bearer}\r\n").as_bytes())?;
        let mut answer = String::new();
        stream.read_to_string(&mut answer)?;
        let (headers, body) = answer.split_once("\r\n\r\n").context("the answer is not HTTP")?;
        Ok((headers.split(' ').nth(1).unwrap_or_default().parse()?, headers.into(), body.into()))
    }

    /// A router cannot be listed. So these are the paths that the program describes, and each
    /// literal in its source that looks like a path and to which it answers.
    fn routes(&self, subject: &Subject) -> Result<Vec<String>> {
        let description: Value = self.ask("GET", "/openapi.json", None)?.2.parse()?;
        let described = description["paths"].as_object().context("no path is described")?;
        let mut routes: BTreeSet<_> = described.keys().cloned().collect();
        let literal = Regex::new(r#""(/[\w./{}*-]*)""#)?;
        for (_, text) in subject.sources("crates/heads/src")? {
            for found in text
                .lines()
                .filter(|it| it.contains("\"/"))
                .flat_map(|it| literal.captures_iter(it))
            {
                if !routes.contains(&found[1]) && self.ask("GET", &found[1], None)?.0 != 404 {
                    routes.insert(found[1].into());
                }
            }
        }
        Ok(routes.into_iter().collect())
    }

    /// The token and the port are new in each run.
    fn without_token(&self, text: &str) -> String {
        text.replace(&self.token, "TOKEN").replace(&format!("127.0.0.1:{}", self.port), "ADDRESS")
    }
}
