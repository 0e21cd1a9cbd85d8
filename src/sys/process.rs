//! Runs programs from argument lists, within a deadline, and leaves none of their children behind.

use super::os::{child, disk};
pub use super::program::{Finished, MAX_OUTPUT, Program, Sink, Standing};
use super::threads;
use crate::base::paths::{self, NormalPath};
use std::io::{self, Seek, Write};
use std::process::Stdio;
use std::time::Instant;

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

/// Runs each hook until its own deadline, all at once. The results keep their order.
pub fn run_hooks(programs: &[(&Program, Instant)]) -> Vec<io::Result<Finished>> {
    const STACK_BYTES: usize = 256 << 10;
    let Some(((last, last_deadline), others)) = programs.split_last() else { return Vec::new() };
    std::thread::scope(|scope| {
        let start = |(program, deadline): &(&Program, Instant)| {
            let (program, deadline) = (Program::clone(program), *deadline);
            threads::spawn(scope, STACK_BYTES, move || program.run_as(Standing::Hook, deadline, None))
        };
        let running: Vec<_> = others.iter().map(start).collect();
        let last = last.run_as(Standing::Hook, *last_deadline, None);
        let others = running.into_iter().map(|thread| thread?.join().map_err(|_| io::Error::other("rhook crashed"))?);
        others.chain([last]).collect()
    })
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
