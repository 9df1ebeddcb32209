//! Time and peak memory of one piece of work, each in a process of its own.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use nix::sys::resource::{UsageWho, getrusage};
use ritedap_core::{Model, Options};
use xshell::{Shell, cmd};

/// Every time is the least of so many runs.
pub const RUNS: usize = 3;

pub struct Timed {
    pub seconds: f64,
    pub megabytes: f64,
    pub result: String,
}

impl Timed {
    /// Reads the line that a child prints: seconds, kilobytes and the result.
    fn read(line: &str) -> Result<Self> {
        let [seconds, kilobytes, result] =
            *Vec::from_iter(line.splitn(3, ' ')).first_chunk().context("a short line")?;
        Ok(Self {
            seconds: seconds.parse()?,
            megabytes: kilobytes.parse::<f64>()? / 1024.0,
            result: result.to_owned(),
        })
    }

    /// The fastest run of a child.
    pub fn of(mut run: impl FnMut() -> xshell::Result<String>) -> Result<Self> {
        let runs = (0..RUNS).map(|_| Self::read(&run()?)).collect::<Result<Vec<_>>>()?;
        runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).context("no run")
    }
}

/// One run of a command, which is killed after a minute.
pub fn capped(shell: &Shell, call: &[&str]) -> Result<Timed> {
    let program = std::env::current_exe()?;
    Timed::read(&cmd!(shell, "{program} --watch timeout 60 {call...}").read()?)
}

/// A process of its own watches each command, because `getrusage` gives the peak of all children so far.
pub fn watch(call: &[String]) -> Result<()> {
    let start = Instant::now();
    let output = Command::new(&call[0]).args(&call[1..]).stdout(Stdio::null()).output()?;
    let (seconds, kilobytes) =
        (start.elapsed().as_secs_f64(), getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss());
    let said = String::from_utf8_lossy(&output.stderr);
    let result = match output.status.code() {
        Some(0) => "done",
        _ if said.contains(" limit of ") => "refused",
        Some(1) => "faulty",
        _ => "FAILED",
    };
    println!("{seconds} {kilobytes} {result}");
    Ok(())
}

/// From a model's text to its plan through the library; or, for `list`, to all its scenarios.
pub fn library(shell: &Shell, model: &str, options: &str) -> Result<Timed> {
    let program = std::env::current_exe()?;
    Timed::of(|| cmd!(shell, "{program} --child {options}").stdin(model).read())
}

pub fn child(options: &str) -> Result<()> {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text)?;
    let start = Instant::now();
    let result = text.parse::<Model>().and_then(|model| {
        if options == "list" {
            return Ok(format!("{} paths", model.space(&Options::default())?.scenarios()?.len()));
        }
        let plan = model.plan(&options.parse()?)?;
        Ok(format!("{} states, {} scenarios", plan.explored().state_count(), plan.scenarios().len()))
    });
    // `getrusage` would count the parent's memory from before the `exec`.
    let (seconds, status) = (start.elapsed().as_secs_f64(), std::fs::read_to_string("/proc/self/status")?);
    let kilobytes =
        status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).context("no peak memory")?;
    println!(
        "{seconds} {kilobytes} {}",
        result.unwrap_or_else(|error| format!("refused ({:?})", error.kind()))
    );
    Ok(())
}

/// The least wall time of `work`, in seconds.
pub fn wall(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    (0..RUNS).try_fold(f64::MAX, |best, _| {
        let start = Instant::now();
        work()?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

pub fn seconds(seconds: f64) -> String {
    if seconds < 0.1 { format!("{seconds:.3} s") } else { format!("{seconds:.2} s") }
}
