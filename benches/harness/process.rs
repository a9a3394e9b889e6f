//! Runs one process under a memory cap and a timeout, and measures it.
//!
//! No shell or wrapper stands between, whose start would count against a peer that runs briefly.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wait4::Wait4;

pub struct Job {
    program: PathBuf,
    arguments: Vec<OsString>,
    folder: PathBuf,
    timeout: Duration,
    address_space: u64,
}

pub struct Measured {
    pub wall: Duration,
    /// User and system time, of all threads.
    pub cpu: Duration,
    /// The largest resident size in bytes; never less than the harness held when it began.
    pub peak: u64,
    /// `None` after a timeout or a crash.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Job {
    pub(super) fn new(program: PathBuf, folder: &Path) -> Self {
        Self {
            program,
            arguments: Vec::new(),
            folder: folder.to_owned(),
            timeout: Duration::from_secs(120),
            address_space: 12 << 30,
        }
    }

    pub fn arg(mut self, argument: impl Into<OsString>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    /// When the process is killed; after two minutes otherwise.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Its `ulimit -v` in bytes; 12 GiB otherwise.
    pub fn address_space(mut self, bytes: u64) -> Self {
        self.address_space = bytes;
        self
    }

    pub fn run(&self) -> Result<Measured> {
        let [stdout, stderr] = [".stdout", ".stderr"].map(|name| self.folder.join(name));
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).current_dir(&self.folder);
        command.stdin(Stdio::null()).stdout(File::create(&stdout)?);
        command.stderr(File::create(&stderr)?);
        // Linux starts a child's peak at its parent's, so ours is reset. Elsewhere this fails.
        let _ = fs::write("/proc/self/clear_refs", "5");
        let started = Instant::now();
        let mut child = spawn_within(self.address_space, &mut command)
            .with_context(|| format!("cannot run {}", self.program.display()))?;
        let used = loop {
            if let Some(used) = child.try_wait4()? {
                break used;
            }
            if started.elapsed() > self.timeout {
                child.kill()?;
            }
            std::thread::sleep(started.elapsed() / 256);
        };
        let text = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Measured {
            wall: started.elapsed(),
            cpu: used.rusage.utime + used.rusage.stime,
            peak: used.rusage.maxrss,
            code: used.status.code(),
            stdout: text(stdout)?,
            stderr: text(stderr)?,
        })
    }

    /// The fastest of some runs, which is the one least disturbed.
    pub fn best_of(&self, runs: usize) -> Result<Measured> {
        let all: Result<Vec<_>> = (0..runs).map(|_| self.run()).collect();
        let fastest = all?.into_iter().min_by_key(|measured| measured.wall);
        fastest.context("no run was asked for")
    }
}

impl Measured {
    /// Fails unless the exit code is 0.
    pub fn succeeded(self) -> Result<Self> {
        let (code, stdout, stderr) = (self.code, &self.stdout, &self.stderr);
        ensure!(code == Some(0), "exit code {code:?}\n{stdout}{stderr}");
        Ok(self)
    }

    /// What `--format json` printed.
    pub fn reports(&self) -> Result<Vec<Value>> {
        let lines = self.stdout.lines();
        Ok(lines.map(serde_json::from_str).collect::<Result<_, _>>()?)
    }

    /// The first of the [reports](Measured::reports).
    pub fn report(&self) -> Result<Value> {
        let first = self.reports()?.into_iter().next();
        first.with_context(|| format!("no report; exit code {:?}\n{}", self.code, self.stderr))
    }
}

/// A child inherits its limits, so ours is lowered for the moment.
#[cfg(target_os = "linux")]
fn spawn_within(address_space: u64, command: &mut Command) -> std::io::Result<Child> {
    let (soft, hard) = rlimit::Resource::AS.get()?;
    rlimit::Resource::AS.set(address_space.min(soft), hard)?;
    let child = command.spawn();
    rlimit::Resource::AS.set(soft, hard)?;
    child
}

#[cfg(not(target_os = "linux"))]
fn spawn_within(_address_space: u64, command: &mut Command) -> std::io::Result<Child> {
    command.spawn()
}
