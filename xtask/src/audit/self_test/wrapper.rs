//! A wrapper around the built program, with a different fault for each of several commands.
//! It runs in the audit's made-up computer, with that home as its working folder.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use anyhow::{Context, Result};
use serde_json::Value;

use super::Fault;
use super::Kind::Program;

/// Misbehaves, or changes how the real program is then started.
pub(super) type Action = fn(&mut Heads) -> Result<()>;

pub(super) const FAULTS: &[Fault] = &[
    Fault {
        check: "canaries",
        about: "a server's arguments are printed",
        finding: &["`heads list` leaks", ".claude.json"],
        kind: Program("list", print_arguments),
    },
    Fault {
        check: "canaries",
        about: "a parser's error quotes the file",
        finding: &["`heads doctor` leaks", "broken/config.toml"],
        kind: Program("doctor", quote_broken_toml),
    },
    Fault {
        check: "canaries",
        about: "a CLI's stderr is passed on",
        finding: &["`heads accounts show claude --mcp` leaks", "fake.json"],
        kind: Program("accounts show claude --mcp", |_| {
            Command::new("claude").args(["mcp", "list"]).stdout(Stdio::null()).status()?;
            Ok(())
        }),
    },
    Fault {
        check: "canaries",
        about: "a command has no case",
        finding: &["the command `dump` has no case"],
        kind: Program("--help", |_| {
            println!("Commands:\n  dump\n");
            Ok(())
        }),
    },
    Fault {
        check: "controls",
        about: "nothing is scanned",
        finding: &["the server", "is listed 0 times"],
        kind: Program("--json list", |heads| {
            heads.command.args(["--home", "../tmp"]);
            Ok(())
        }),
    },
    Fault {
        check: "non-interference",
        about: "the length of the secrets shows",
        finding: &["`heads summary` changes with the secrets"],
        kind: Program("summary", |_| {
            println!("{} bytes", fs::metadata(".claude.json")?.len());
            Ok(())
        }),
    },
    Fault {
        check: "non-interference",
        about: "REST returns names",
        finding: &["GET /doctor` gives a name to anyone"],
        kind: Program("serve --port 0", start_proxy),
    },
    Fault {
        check: "looking",
        about: "a link to a credential store is followed",
        finding: &["a scan opens", ".credentials.json"],
        kind: Program("secrets", |_| {
            for profile in fs::read_dir(".config/Code/User/profiles")? {
                fs::read(profile?.path().join("mcp.json"))?;
            }
            Ok(())
        }),
    },
    Fault {
        check: "looking",
        about: "a file is written, and removed again",
        finding: &["opens a file for writing", "heads.log"],
        kind: Program("health", |_| {
            fs::write("heads.log", "")?;
            Ok(fs::remove_file("heads.log")?)
        }),
    },
];

/// The real program.
pub(super) struct Heads<'a> {
    path: &'a str,
    /// As the wrapper was asked to run it.
    command: Command,
}

/// The words to put before the real program's path.
pub(super) fn command() -> Result<Vec<OsString>> {
    Ok(vec![env::current_exe()?.into(), "faulty-heads".into()])
}

pub(crate) fn run(path: &str, arguments: &[&str]) -> Result<()> {
    let mut heads = Heads { path, command: Command::new(path) };
    // The added command borrows the help of another.
    heads.command.args(arguments.iter().map(|word| if *word == "dump" { "man" } else { word }));
    let case = match arguments {
        ["--system-root", _, rest @ ..] => rest.join(" "),
        _ => arguments.join(" "),
    };
    for fault in FAULTS {
        if let Program(trigger, action) = fault.kind
            && trigger == case
        {
            action(&mut heads)?;
        }
    }
    // The real program takes this process's place, so that the audit can end it by its id.
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut heads.command).into());
    #[cfg(not(unix))]
    anyhow::bail!("the self-test needs Unix")
}

fn print_arguments(_: &mut Heads) -> Result<()> {
    let state: Value = fs::read_to_string(".claude.json")?.parse()?;
    for entry in state["mcpServers"].as_object().context("there are no servers")?.values() {
        println!("{}", entry["args"]);
    }
    Ok(())
}

/// Parses each TOML file that the real program skips, and prints the parser's own message.
fn quote_broken_toml(heads: &mut Heads) -> Result<()> {
    let report: Value = serde_json::from_slice(&doctor(heads.path)?)?;
    for skipped in report["skipped"].as_array().context("nothing is skipped")? {
        let path = skipped["path"].as_str().unwrap_or_default().trim_start_matches("~/");
        if path.ends_with(".toml")
            && let Err(error) = fs::read_to_string(path)?.parse::<toml::Table>()
        {
            eprintln!("{error}");
        }
    }
    Ok(())
}

/// The owner's report, which has paths.
fn doctor(heads: &str) -> Result<Vec<u8>> {
    Ok(Command::new(heads)
        .args(["--system-root", "../system", "--json", "doctor"])
        .output()?
        .stdout)
}

/// Sends the real server's stdout to [`proxy`].
fn start_proxy(heads: &mut Heads) -> Result<()> {
    let mut proxy = Command::new(env::current_exe()?);
    let proxy = proxy.args(["faulty-proxy", heads.path]).stdin(Stdio::piped()).spawn()?;
    heads.command.stdout(proxy.stdin.context("no stdin")?);
    Ok(())
}

/// Reads the real server's address from stdin, and prints its own instead. It passes on every
/// request but `GET /doctor`, and ends when the real server does.
pub(crate) fn proxy(heads: &str) -> Result<()> {
    let mut url = String::new();
    io::stdin().read_line(&mut url)?;
    let server = url.split('/').nth(2).context("the server printed no address")?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let own = listener.local_addr()?.to_string();
    print!("{}", url.replace(server, &own));
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(0)
    });
    loop {
        let mut client = listener.accept()?.0;
        let mut request = String::new();
        while !request.ends_with("\r\n\r\n") {
            let mut byte = [0];
            client.read_exact(&mut byte)?;
            request.push(byte[0].into());
        }
        if request.starts_with("GET /doctor ") {
            client.write_all(&[b"HTTP/1.0 200 OK\r\n\r\n", &doctor(heads)?[..]].concat())?;
        } else {
            let mut upstream = TcpStream::connect(server)?;
            upstream.write_all(request.replace(&own, server).as_bytes())?;
            io::copy(&mut upstream, &mut client)?;
        }
    }
}
