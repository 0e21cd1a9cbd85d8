//! Runs programs from argument lists, within a deadline, and leaves none of their children behind.

use super::os::{child, disk};
pub use super::program::{Finished, MAX_OUTPUT, Program, Sink, Standing};
use super::threads;
use crate::base::paths::{self, NormalPath};
use std::io::{self, Seek, Write};
use std::ops::ControlFlow;
use std::process::Stdio;
use std::time::{Duration, Instant};

const MAX_REPLY: usize = 16 << 20;

impl Program {
    /// Runs to the end. Without a `sink`, standard output is collected. Past `deadline` the error
    /// is of the kind `TimedOut`.
    pub fn run(&self, deadline: Instant, sink: Option<Sink>) -> io::Result<Finished> {
        self.run_as(Standing::Tool, deadline, sink)
    }

    fn run_as(&self, standing: Standing, deadline: Instant, sink: Option<Sink>) -> io::Result<Finished> {
        let mut command = self.command(standing, |name| child::launcher(name, &self.cwd))?;
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command.stdin(if self.stdin.is_empty() { Stdio::null() } else { Stdio::piped() });
        child::run(&mut command, &self.stdin, standing, deadline, sink)
    }

    /// Starts it to outlive this process, with its output dropped.
    pub fn start_detached(&self, standing: Standing) -> io::Result<()> {
        let mut command = self.command(standing, |name| child::launcher(name, &self.cwd))?;
        command.stdout(Stdio::null()).stderr(Stdio::null()).stdin(Stdio::null());
        if !self.stdin.is_empty() {
            // Unlike a pipe, a file without a name takes any length at once.
            let mut input = tempfile::tempfile()?;
            input.write_all(&self.stdin)?;
            input.rewind()?;
            command.stdin(input);
        }
        child::start_detached(&mut command)
    }
}

/// Runs each hook until its own deadline, all at once. The results keep their order, and say how long each took.
pub fn run_hooks(programs: &[(Program, Instant)]) -> Vec<(io::Result<Finished>, Duration)> {
    const STACK_BYTES: usize = 256 << 10;
    let Some((last, others)) = programs.split_last() else { return Vec::new() };
    std::thread::scope(|scope| {
        let start = |hook| threads::spawn(scope, STACK_BYTES, move || run_hook(hook));
        let running: Vec<_> = others.iter().map(start).collect();
        let last = run_hook(last);
        let others = running.into_iter().map(|thread| thread?.join().map_err(|_| io::Error::other("rhook crashed")));
        others.map(|result| result.unwrap_or_else(|error| (Err(error), Duration::ZERO))).chain([last]).collect()
    })
}

/// A reply can hold a whole file, so it may be far longer than a tool's output.
fn run_hook((program, deadline): &(Program, Instant)) -> (io::Result<Finished>, Duration) {
    let (started, mut stdout) = (Instant::now(), Vec::new());
    let mut keep = |chunk: &[u8]| {
        stdout.extend_from_slice(&chunk[..chunk.len().min(MAX_REPLY - stdout.len())]);
        ControlFlow::Continue(())
    };
    let result = program.run_as(Standing::Hook, *deadline, Some(&mut keep));
    (result.map(|finished| Finished { is_truncated: stdout.len() == MAX_REPLY, stdout, ..finished }), started.elapsed())
}

/// The executable that `name` stands for in the folders of `search_path`, a value of `PATH`.
pub fn find(name: &str, search_path: &str) -> Option<NormalPath> {
    let dirs = std::env::split_paths(search_path).filter(|dir| dir.is_absolute());
    dirs.filter_map(|dir| disk::executable(paths::join(dir.to_str()?, name))).next()
}

/// The file that starts for `path`, if any does. Windows adds an extension.
pub fn executable(path: NormalPath) -> Option<NormalPath> {
    disk::executable(path)
}
