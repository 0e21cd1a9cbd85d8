//! Runs a program from an argument list, within a deadline, and leaves none of its children behind.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::{Duration, Instant};

/// Output kept from each stream. The rest is read and dropped.
pub const MAX_OUTPUT: usize = 256 << 10;

/// Hooks inherit the client's credentials, which a formatter or a build script has no use for.
const CLIENT_SECRETS: &[&str] =
    &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_MESSAGING_TOKEN"];

/// The process group of the program that is running, for a signal handler to end.
static RUNNING_GROUP: AtomicI32 = AtomicI32::new(0);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub argv: Vec<String>,
    pub cwd: String,
    pub stdin: Vec<u8>,
    /// Variables to set, or with `None` to remove.
    pub env: Vec<(String, Option<String>)>,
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

/// Ends the running program and its children. Safe to call from a signal handler.
pub fn end_running_group() {
    let group = RUNNING_GROUP.swap(0, Ordering::Relaxed);
    if group > 0 {
        // SAFETY: `kill` touches no memory, and the group is one that this process created.
        unsafe { libc::kill(-group, libc::SIGKILL) };
    }
}

impl Program {
    /// Runs to the end. Without a `sink`, standard output is collected. Past `deadline` the error
    /// is of the kind `TimedOut`.
    pub fn run(&self, deadline: Instant, sink: Option<Sink>) -> io::Result<Finished> {
        let mut child = self.spawn()?;
        RUNNING_GROUP.store(child.id() as i32, Ordering::Relaxed);
        // SAFETY: ignoring a signal installs no code. The program may close its input early.
        let on_broken_pipe = unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
        let finished = attend(&mut child, &self.stdin, deadline, sink);
        // SAFETY: this restores what was there.
        unsafe { libc::signal(libc::SIGPIPE, on_broken_pipe) };
        end_running_group();
        // The program itself may have left its group.
        let _ = child.kill();
        let status = child.wait()?;
        Ok(Finished { code: status.code().unwrap_or(128 + status.signal().unwrap_or(0)), ..finished? })
    }

    fn spawn(&self) -> io::Result<Child> {
        let (program, args) = self.argv.split_first().ok_or_else(|| io::Error::other("the argument list is empty"))?;
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.cwd).process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.stdin(if self.stdin.is_empty() { Stdio::null() } else { Stdio::piped() });
        for name in CLIENT_SECRETS {
            command.env_remove(name);
        }
        for (name, value) in &self.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.spawn()
    }
}

/// Feeds and drains the child until it exits. Its children may hold the pipes open for longer.
fn attend(child: &mut Child, mut input: &[u8], deadline: Instant, mut sink: Option<Sink>) -> io::Result<Finished> {
    let mut stdin = child.stdin.take().map(non_blocking);
    let mut outputs = [child.stdout.take().map(non_blocking), child.stderr.take().map(non_blocking)];
    #[cfg(target_os = "linux")]
    if let (Some(_), Some(pipe)) = (&sink, &outputs[0]) {
        // SAFETY: the descriptor is open and ours. A larger pipe lets the program write on while the sink works.
        unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20) };
    }
    let mut finished = Finished::default();
    let mut buffer = vec![0; 64 << 10];
    let mut pause = Duration::from_micros(20);
    loop {
        let has_exited = child.try_wait()?.is_some();
        if let Some(pipe) = &mut stdin {
            match pipe.write(input) {
                Ok(count) if count < input.len() => input = &input[count..],
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                _ => stdin = None,
            }
        }
        let mut has_read = false;
        for (index, output) in outputs.iter_mut().enumerate() {
            let chunk = match output.as_mut().map(|pipe| pipe.read(&mut buffer)) {
                Some(Ok(count @ 1..)) => &buffer[..count],
                Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => continue,
                _ => {
                    *output = None;
                    continue;
                }
            };
            has_read = true;
            if let (0, Some(sink)) = (index, &mut sink) {
                if sink(chunk).is_break() {
                    return Ok(Finished { is_truncated: true, ..finished });
                }
                continue;
            }
            let kept = if index == 0 { &mut finished.stdout } else { &mut finished.stderr };
            let room = MAX_OUTPUT - kept.len();
            kept.extend_from_slice(&chunk[..chunk.len().min(room)]);
            finished.is_truncated |= chunk.len() > room;
        }
        if has_exited && !has_read {
            return Ok(finished);
        } else if Instant::now() >= deadline {
            return Err(io::Error::new(io::ErrorKind::TimedOut, "it ran out of time"));
        } else if has_exited {
            end_running_group();
        } else if outputs.iter().all(Option::is_none) && stdin.is_none() {
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(10));
        } else if !has_read {
            wait_for_pipes(&stdin, &outputs);
        }
    }
}

fn non_blocking(pipe: impl Into<OwnedFd>) -> File {
    let pipe = File::from(pipe.into());
    // SAFETY: the descriptor is open and ours.
    unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) };
    pipe
}

/// Waits briefly, so that the caller also sees the deadline and the child's exit.
fn wait_for_pipes(stdin: &Option<File>, [stdout, stderr]: &[Option<File>; 2]) {
    let watch = |pipe: &Option<File>, events| libc::pollfd {
        fd: pipe.as_ref().map_or(-1, File::as_raw_fd),
        events,
        revents: 0,
    };
    let mut watched = [watch(stdin, libc::POLLOUT), watch(stdout, libc::POLLIN), watch(stderr, libc::POLLIN)];
    // SAFETY: the pointer and the count describe `watched`.
    unsafe { libc::poll(watched.as_mut_ptr(), 3, 10) };
}
