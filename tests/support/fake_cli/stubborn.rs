//! Servers that ignore the end of their input and `SIGTERM`, each hidden in another way.
//!
//! Each logs `{"stubborn": KIND, "id": PID}` once it is ready.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use nix::sys::signal::{SigSet, Signal};
use serde_json::{Value, json};

/// Starts one in the CLI's group, one in its own, one in its own session, and an orphan.
pub(crate) fn start(script: &Value) {
    for kind in ["same_group", "own_group", "own_session", "orphan_parent"] {
        spawn(kind);
    }
    crate::log(script, json!({"ready": true}));
}

pub(crate) fn run(script: &Value, kind: &str) {
    SigSet::from(Signal::SIGTERM).thread_block().unwrap();
    match kind {
        "orphan_parent" => return spawn("orphan"),
        "own_session" | "orphan" => drop(nix::unistd::setsid().unwrap()),
        _ => {}
    }
    crate::log(script, json!({"stubborn": kind, "id": std::process::id()}));
    println!("ready");
    std::thread::sleep(Duration::from_secs(120));
}

/// Returns once the child is ready, or has ended.
fn spawn(kind: &str) {
    let mut command = Command::new(std::env::args().next().unwrap());
    if kind == "own_group" {
        command.process_group(0);
    }
    // Without the CLI's `PATH`, only kinship can give these away.
    if !kind.starts_with("orphan") {
        command.env_remove("PATH");
    }
    let child =
        command.args(["stubborn", kind]).stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
    BufReader::new(child.unwrap().stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
}
