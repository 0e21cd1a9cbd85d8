//! Each program leads a process group, so that one signal ends all that it started.

use crate::sys::program::{Finished, Sink, Standing, timed_out};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// The groups that are running, where a signal handler can find them. Zero is a free place.
static RUNNING: [AtomicI32; 256] = [const { AtomicI32::new(0) }; 256];

pub fn launcher(name: &str, _cwd: &str) -> Command {
    Command::new(name)
}

/// Ends the running programs and their children. Safe to call from a signal handler.
pub fn end_all() {
    RUNNING.iter().map(|group| group.swap(0, SeqCst)).filter(|group| *group > 0).for_each(end_group);
}

fn end_group(group: i32) {
    // SAFETY: `kill` touches no memory, and the group is one that this process created.
    unsafe { libc::kill(-group, libc::SIGKILL) };
}

pub fn start_detached(command: &mut Command) -> io::Result<()> {
    command.process_group(0).spawn().map(drop)
}

pub fn run(
    command: &mut Command,
    input: &[u8],
    standing: Standing,
    deadline: Instant,
    sink: Option<Sink>,
) -> io::Result<Finished> {
    let mut child = command.process_group(0).spawn()?;
    let group = child.id() as i32;
    let place = RUNNING.iter().find(|place| place.compare_exchange(0, group, SeqCst, SeqCst).is_ok());
    let finished = surviving_broken_pipes(|| attend(&mut child, input, standing, deadline, sink));
    place.inspect(|place| place.store(0, SeqCst));
    if !(standing == Standing::Hook && matches!(child.try_wait(), Ok(Some(_)))) {
        end_group(group);
    }
    // The program itself may have left its group.
    let _ = child.kill();
    let status = child.wait()?;
    Ok(Finished { code: status.code().unwrap_or(128 + status.signal().unwrap_or(0)), ..finished? })
}

/// A program may close its input early. At other times a closed pipe should end a command quietly.
fn surviving_broken_pipes<T>(work: impl FnOnce() -> T) -> T {
    static USERS_AND_OLD_HANDLER: Mutex<(usize, libc::sighandler_t)> = Mutex::new((0, libc::SIG_DFL));
    if let Ok(mut state) = USERS_AND_OLD_HANDLER.lock() {
        // SAFETY: ignoring a signal installs no code.
        let old = unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
        *state = (state.0 + 1, if state.0 == 0 { old } else { state.1 });
    }
    let result = work();
    if let Ok(mut state) = USERS_AND_OLD_HANDLER.lock() {
        state.0 -= 1;
        if state.0 == 0 {
            // SAFETY: this restores what was there.
            unsafe { libc::signal(libc::SIGPIPE, state.1) };
        }
    }
    result
}

/// Feeds and drains the child until it exits. Its children may hold the pipes open for longer.
fn attend(
    child: &mut Child,
    mut input: &[u8],
    standing: Standing,
    deadline: Instant,
    mut sink: Option<Sink>,
) -> io::Result<Finished> {
    // What was in the pipes at the exit has been read after this many rounds.
    let mut rounds_after_exit = 32;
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
            if finished.receive(index == 0, chunk, &mut sink).is_break() {
                return Ok(finished);
            }
        }
        if has_exited && (!has_read || rounds_after_exit == 0) {
            return Ok(finished);
        } else if Instant::now() >= deadline {
            return Err(timed_out());
        } else if has_exited && standing == Standing::Hook {
            rounds_after_exit -= 1;
        } else if has_exited {
            end_group(child.id() as i32);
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
