//! `cargo xtask bench`: whole processes, run in turn, so that each figure is a ratio in one run.

pub(crate) mod home;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use home::Home;
pub(crate) use home::write;

const ROUNDS: usize = 41;
/// At scale 1, fewer would all fall within one busy second of the machine.
const CAT_ROUNDS: usize = 301;
/// For what takes about a second.
const SLOW_ROUNDS: usize = 7;
const MIB: f64 = 1024.0 * 1024.0;

/// `--heads PATH` measures a binary that is already built; `--hz PATH` adds hz.
pub(crate) fn run(arguments: &[&str]) -> Result<()> {
    let (mut heads, mut hz) = (None, None);
    for pair in arguments.chunks(2) {
        match pair {
            ["--heads", path] => heads = Some(PathBuf::from(path)),
            ["--hz", path] => hz = Some(PathBuf::from(path)),
            _ => bail!("usage: cargo xtask bench [--heads PATH] [--hz PATH]"),
        }
    }
    let heads = heads.map_or_else(|| crate::workspace::build(&["--release"]), Ok)?;
    let scratch = tempfile::tempdir()?;
    let bench = Bench { heads, system: scratch.path().join("system") };
    let make = |name: &str, scale, history| Home::write(scratch.path().join(name), scale, history);
    let (one, ten, hundred) = (make("1", 1, 75)?, make("10", 10, 75)?, make("100", 100, 75)?);
    let huge = make("huge", 1, 20_500)?;
    [&one, &ten, &hundred, &huge].into_iter().try_for_each(|home| bench.check(home))?;

    // The homes are 200 MB, and writing them out to the disk would disturb the times.
    crate::workspace::run(&mut Command::new("sync"))?;
    let [small, large] =
        [&one, &ten].map(|home| medians(CAT_ROUNDS, [&mut bench.list(home), &mut cat(home)]));
    let ([small, small_cat], [large, large_cat]) = (small?, large?);
    ratio("scale 1 against cat", small, small_cat, "at most 3.0");
    ratio("scale 10 against cat", large, large_cat, "at most 3.0");
    for (name, larger, smaller) in
        [("scale 10 against 1", &ten, &one), ("scale 100 against 10", &hundred, &ten)]
    {
        let [larger, smaller] =
            medians(ROUNDS, [&mut bench.list(larger), &mut bench.list(smaller)])?;
        ratio(name, larger, smaller, "at most 11");
    }
    for (name, home) in
        [("diff against list, scale 1", &one), ("diff against list, scale 10", &ten)]
    {
        crate::workspace::run(bench.heads("snapshot", home).stdout(Stdio::null()))?;
        // A diff that found a change would fail the run.
        let [diff, list] =
            medians(ROUNDS, [&mut bench.heads("diff", home), &mut bench.list(home)])?;
        ratio(name, diff, list, "at most 3.0");
    }
    bench.diff_against_sha256sum(&make("plugins", 10, 0)?)?;
    bench.diff_of_changed_hooks([&make("many-hooks", 1, 0)?, &make("few-hooks", 1, 0)?])?;
    match hz {
        Some(hz) => {
            let mut hz = in_home(&hz, &one);
            hz.args(["system", "claude", "list", "--json"]).env("HZ_UPDATE_CHECK", "false");
            let [hz, heads] = medians(SLOW_ROUNDS, [&mut hz, &mut bench.list(&one)])?;
            ratio("hz against scale 1", hz, heads, "at least 100");
        }
        None => println!("hz was not measured; name it with --hz PATH"),
    }
    let size = std::fs::metadata(huge.path.join(".claude.json"))?.len() as f64 / MIB;
    println!("peak memory at scale 1: {:.1} MiB (target: at most 16)", bench.peak(&one)?);
    println!(
        "peak memory with a .claude.json of {size:.1} MiB: {:.1} MiB (target: at most {:.1})",
        bench.peak(&huge)?,
        size + 32.0
    );
    Ok(())
}

/// Runs a command and prints its peak memory in bytes. A child's figure starts from its parent's,
/// so this runs in a fresh, small process.
#[cfg(unix)]
pub(crate) fn peak(command: &[&str]) -> Result<()> {
    use nix::sys::resource::{UsageWho, getrusage};
    let (program, arguments) = command.split_first().context("no command")?;
    crate::workspace::run(Command::new(program).args(arguments).stdout(Stdio::null()))?;
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    println!("{}", getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() * unit);
    Ok(())
}

#[cfg(not(unix))]
pub(crate) fn peak(_: &[&str]) -> Result<()> {
    bail!("peak memory is measured on Unix only")
}

struct Bench {
    heads: PathBuf,
    system: PathBuf,
}

impl Bench {
    fn list(&self, home: &Home) -> Command {
        self.heads("list", home)
    }

    fn heads(&self, subcommand: &str, home: &Home) -> Command {
        let mut command = in_home(&self.heads, home);
        command.args([subcommand, "--json", "--system-root"]).arg(&self.system);
        command
    }

    fn diff_against_sha256sum(&self, home: &Home) -> Result<()> {
        let files = home.fill_plugins()?;
        let mut sum = Command::new("sha256sum");
        sum.current_dir(&home.path);
        sum.args(
            files
                .iter()
                .chain(&home.read)
                .flat_map(|it| it.strip_prefix(&home.path))
                .collect::<BTreeSet<_>>(),
        );
        crate::workspace::run(self.heads("snapshot", home).stdout(Stdio::null()))?;
        let [diff, sum] = medians(ROUNDS, [&mut self.heads("diff", home), &mut sum])?;
        ratio("diff against sha256sum, 50 full plugins", diff, sum, "at most 2.0");
        Ok(())
    }

    fn diff_of_changed_hooks(&self, homes: [&Home; 2]) -> Result<()> {
        let mut diffs = homes.map(|home| {
            // A diff that finds a change exits 1, which would fail the run.
            let mut command = in_home("/bin/sh".as_ref(), home);
            command.args(["-c", r#""$@"; test $? = 1"#, "sh"]).arg(&self.heads);
            command.args(self.heads("diff", home).get_args());
            command
        });
        for (home, count) in homes.into_iter().zip([10_000, 1_000]) {
            home.write_hooks(count, "before")?;
            crate::workspace::run(self.heads("snapshot", home).stdout(Stdio::null()))?;
            home.write_hooks(count, "after")?;
            let diff: Value = serde_json::from_slice(&self.heads("diff", home).output()?.stdout)?;
            let found = diff["changes"].as_array().map_or(0, Vec::len);
            ensure!(found == count, "heads found {found} changed hooks, not {count}");
        }
        let [many, few] = medians(SLOW_ROUNDS, diffs.each_mut())?;
        ratio("diff of 10,000 changed hooks against 1,000", many, few, "at most 11");
        Ok(())
    }

    /// A quick answer is worth nothing unless it is whole.
    fn check(&self, home: &Home) -> Result<()> {
        let listing: Value = serde_json::from_slice(&self.list(home).output()?.stdout)?;
        let count = |kind: &str| listing[kind].as_array().map_or(0, Vec::len);
        let (found, expected) = ((count("servers"), count("skills")), (home.servers, home.skills));
        ensure!(found == expected, "heads found {found:?} servers and skills, not {expected:?}");
        Ok(())
    }

    fn peak(&self, home: &Home) -> Result<f64> {
        let mut command = in_home(&std::env::current_exe()?, home);
        let output =
            command.arg("peak").arg(&self.heads).args(self.list(home).get_args()).output()?;
        Ok(String::from_utf8(output.stdout)?
            .trim()
            .parse::<f64>()
            .context("no peak was printed")?
            / MIB)
    }
}

fn cat(home: &Home) -> Command {
    let mut command = in_home("/bin/cat".as_ref(), home);
    command.args(home.read.iter().flat_map(|path| path.strip_prefix(&home.path)));
    command
}

fn in_home(program: &Path, home: &Home) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("HOME", &home.path).current_dir(&home.path);
    command
}

/// The median seconds of each command. They take turns, and a first round warms the caches.
pub(crate) fn medians(rounds: usize, mut commands: [&mut Command; 2]) -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..=rounds {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let start = Instant::now();
            crate::workspace::run(command.stdout(Stdio::null()))?;
            times.extend((round > 0).then(|| start.elapsed().as_secs_f64()));
        }
    }
    Ok(times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    }))
}

pub(crate) fn ratio(name: &str, first: f64, second: f64, target: &str) {
    println!(
        "{name}: {:.1} ms / {:.1} ms = {:.2} (target: {target})",
        first * 1e3,
        second * 1e3,
        first / second
    );
}
