//! A program to start, and what came of it.

use std::io;
use std::ops::ControlFlow;
use std::process::Command;

/// Output kept from each stream. The rest is read and dropped.
pub const MAX_OUTPUT: usize = 256 << 10;

/// Hooks inherit the client's credentials, which a formatter or a build script has no use for.
const CLIENT_SECRETS: &[&str] =
    &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_MESSAGING_TOKEN"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub argv: Vec<String>,
    pub cwd: String,
    pub stdin: Vec<u8>,
    /// Variables to set, or with `None` to remove.
    pub env: Vec<(String, Option<String>)>,
}

/// What a program is to rhook.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// Something that a hook uses.
    Tool,
    /// A hook itself, which gets what the client would give it: its credentials, and leave for whatever it
    /// starts in the background to live on.
    Hook,
}

#[derive(Clone, Debug, Default)]
pub struct Finished {
    /// The exit code, or 128 plus the signal that ended it.
    pub code: i32,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub is_truncated: bool,
}

/// Receives standard output as it arrives, and may end the program early.
pub type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> ControlFlow<()>;

impl Program {
    /// `launch` gives the command that starts the first word.
    pub(super) fn command(&self, standing: Standing, launch: impl FnOnce(&str) -> Command) -> io::Result<Command> {
        let (program, args) = self.argv.split_first().ok_or_else(|| io::Error::other("the argument list is empty"))?;
        let mut command = launch(program);
        command.args(args).current_dir(&self.cwd);
        for name in CLIENT_SECRETS.iter().filter(|_| standing == Standing::Tool) {
            command.env_remove(name);
        }
        for (name, value) in &self.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        Ok(command)
    }
}

impl Finished {
    /// Keeps a piece of output, or hands it to the sink, which may want no more.
    pub(super) fn receive(&mut self, is_stdout: bool, chunk: &[u8], sink: &mut Option<Sink>) -> ControlFlow<()> {
        if let (true, Some(sink)) = (is_stdout, sink) {
            let flow = sink(chunk);
            self.is_truncated |= flow.is_break();
            return flow;
        }
        let kept = if is_stdout { &mut self.stdout } else { &mut self.stderr };
        let room = MAX_OUTPUT - kept.len();
        kept.extend_from_slice(&chunk[..chunk.len().min(room)]);
        self.is_truncated |= chunk.len() > room;
        ControlFlow::Continue(())
    }
}

pub(super) fn timed_out() -> io::Error {
    io::Error::new(io::ErrorKind::TimedOut, "it ran out of time")
}
