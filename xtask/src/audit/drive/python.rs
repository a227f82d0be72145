//! Every function of the Python module, at each trust.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::Shows::{self, Little, Names, NoNames};
use super::{Recorder, Subject};

/// The call, Python's exit status, and what the result or the exception shows.
const CASES: &[(&str, i32, Shows)] = &[
    ("scan(trust='owner'", 0, Names),
    ("scan(trust='owner', home='<root>/whole'", 0, Names),
    ("scan(trust='anyone'", 0, NoNames),
    ("scan(trust='owner', account='<secret>'", 1, Little),
    ("scan_for_hz(home=None", 0, Names),
    ("scan_for_hz(only_active=True", 0, Names),
    ("scan(trust='owner', kind='servers', state='active'", 0, Names),
    ("scan(trust='owner', kind='<secret>'", 1, Little),
    ("scan(trust='owner', state='<secret>'", 1, Little),
    ("status(trust='owner'", 0, Names),
    ("status(trust='anyone'", 1, NoNames),
    ("summary(trust='owner', folder='<name>-app'", 0, Little),
    ("summary(trust='anyone'", 0, NoNames),
    ("health(trust='owner'", 0, Names),
    ("health(trust='anyone'", 1, NoNames),
    ("health(trust='owner', share=True", 0, NoNames),
    ("doctor(trust='owner'", 0, Names),
    ("doctor(trust='anyone'", 0, NoNames),
    ("why('<name>-shared', trust='owner', folder='<name>-app'", 0, Names),
    ("context(trust='owner', folder='<name>-app'", 0, Names),
    ("review('<name>-app', trust='owner'", 0, Names),
    ("review('<root>/whole', trust='owner', base='<name>-app'", 0, Names),
    ("review(trust='anyone'", 1, NoNames),
    ("secrets(trust='owner'", 0, Names),
    ("secrets(trust='owner', folder='<root>/whole', staged=True", 0, Names),
    ("secrets(trust='owner', files=['<root>/whole/.mcp.json', '.env']", 0, Names),
    ("secrets(trust='anyone'", 1, NoNames),
    ("snapshot('<name>-python', trust='owner'", 0, Names),
    ("diff('claude', 'codex', trust='owner'", 0, Names),
    ("check(trust='owner', folder='<name>-app', timeout=120", 0, Names),
    ("accounts(trust='owner', mcp=True, timeout=120", 0, Names),
    ("accounts(trust='anyone'", 0, NoNames),
    ("account('<name>-token', trust='owner', mcp=True, timeout=120", 0, Names),
    (
        "add_account('<name>-py', trust='owner', runner='codex', dir='~/py', token_env='<secret>'",
        1,
        Little,
    ),
    ("add_account('<name>-py', trust='owner', runner='codex', dir='~/py'", 0, Names),
    ("remove_account('<name>-py', trust='owner'", 0, Names),
    ("run_as('<name>-token', ['<root>/bin/quiet'], trust='owner'", 0, Little),
];

/// Prints an exception without the line of the call, which a case may have given a secret.
const SCRIPT: &str = "import sys, heads
try:
    print(repr(eval('heads.' + sys.argv[1])))
except Exception as error:
    sys.exit(repr(error))";

pub(super) fn drive(recorder: &mut Recorder, subject: &Subject) -> Result<()> {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    let python = String::from_utf8(asked.context("it needs python3")?.stdout)?;
    let package = subject.python_package()?;
    let run = |recorder: &Recorder, call: &str| {
        let mut command = recorder.world.command(Path::new(python.trim()));
        command
            .env("PYTHONPATH", package)
            .args(["-B", "-c", SCRIPT, call])
            .stdin(Stdio::null())
            .output()
    };

    let output = run(recorder, "__all__")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let all = String::from_utf8(output.stdout)?;
    let functions = all.split('\'').skip(1).step_by(2).filter(|name| !name.starts_with('_'));
    let has_case = |name: &str| CASES.iter().any(|case| case.0.starts_with(&format!("{name}(")));
    recorder.offers("Python function", &Vec::from_iter(functions.map(String::from)), has_case);

    for (case, expected, shows) in CASES {
        if recorder.cases.has(*shows) {
            let call = recorder
                .world
                .fill(&format!("{case}, system_root='<root>/system')"), "a Python call");
            let output = run(recorder, &call)?;
            let status = (output.status.code().unwrap_or(-1), *expected);
            recorder.keep(
                format!("Python {})", case.replacen('(', " (", 1)),
                *shows,
                status,
                [&output.stdout, &output.stderr],
            )?;
        }
    }
    Ok(())
}
