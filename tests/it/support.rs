//! Runs the real binary in a throwaway home and project, with a cleared environment.

use rhook::model::sample;
use serde_json::Value;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};
use tempfile::TempDir;

pub const RHOOK: &str = env!("CARGO_BIN_EXE_rhook");
pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Test {
    _folder: TempDir,
    pub home: PathBuf,
    pub project: PathBuf,
    vars: Vec<(String, String)>,
    run_args: Vec<String>,
}

impl Test {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let home =
            if cfg!(unix) { folder.path().canonicalize().unwrap() } else { folder.path().to_owned() }.join("home");
        let project = home.join("project");
        fs::create_dir_all(&project).unwrap();
        Self { _folder: folder, home, project, vars: Vec::new(), run_args: vec!["run".into()] }
    }

    /// Makes the project a real repository on the branch `feature`, with no commit yet.
    pub fn repo(self) -> Self {
        self.git(&["init", "-q", "-b", "feature"]);
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.vars.push((name.into(), value.into()));
        self
    }

    /// Writes a file; see [`Test::path`].
    pub fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    /// Adds a script that `rhook run` is given by name, so that no other hook runs.
    pub fn hook(mut self, source: impl AsRef<[u8]>) -> Self {
        let path = format!("~/named/guard{}.rhai", ["", "2", "3", "4"][self.run_args.len() - 1]);
        self.write(&path, source);
        self.run_args.push(self.path(&path).to_str().unwrap().into());
        self
    }

    /// Has `rhook run` run this id or path, and not every hook.
    pub fn only(mut self, name: &str) -> Self {
        self.run_args.push(name.into());
        self
    }

    /// Drops a script into the user's hooks folder.
    pub fn user_hook(self, name: &str, source: &str) -> Self {
        self.file(&format!("~/.claude/hooks/{name}.rhai"), source)
    }

    pub fn config(self, toml: &str) -> Self {
        self.file("~/.claude/hooks/rhook.toml", toml)
    }

    /// Puts a shell script ahead of everything else on `PATH`.
    #[cfg(unix)]
    pub fn program(self, name: &str, body: &str) -> Self {
        let path = format!("~/bin/{name}");
        self.write(&path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(&path), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        self
    }

    /// A path in the project, or after `~/` in the home.
    pub fn path(&self, path: &str) -> PathBuf {
        path.strip_prefix("~/").map_or_else(|| self.project.join(path), |path| self.home.join(path))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Any program, in the project and with nothing of this machine's environment but `PATH`.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        let inherited = env::var_os("PATH").unwrap();
        let path = env::join_paths([self.path("~/bin")].into_iter().chain(env::split_paths(&inherited))).unwrap();
        command.env_clear().env("HOME", &self.home).env("PATH", path).env("GIT_CONFIG_NOSYSTEM", "1");
        if cfg!(windows) {
            // No program starts without the system's own variables, nor under Wine without its.
            let is_needed = |name: &str| {
                ["SYSTEMROOT", "WINE", "TEMP", "LC_"].iter().any(|start| name.to_uppercase().starts_with(start))
            };
            command.envs(env::vars().filter(|(name, _)| is_needed(name))).env("USERPROFILE", &self.home);
            command.env("LOCALAPPDATA", self.home.join(".local").join("state"));
        }
        command.envs(self.vars.iter().cloned()).current_dir(&self.project);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn git(&self, args: &[&str]) -> String {
        let identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"];
        self.output(self.command("git").args(identity).args(args), b"").success().stdout
    }

    pub fn rhook(&self, args: &[&str]) -> Output {
        self.rhook_with(args, "")
    }

    pub fn rhook_with(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Output {
        self.output(self.command(RHOOK).args(args), stdin.as_ref())
    }

    pub fn output(&self, command: &mut Command, stdin: &[u8]) -> Output {
        let mut child = command.spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || pipe.write_all(stdin));
            self.finished(child)
        })
    }

    pub fn finished(&self, child: Child) -> Output {
        let output = child.wait_with_output().unwrap();
        let masked = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(self.home.to_str().unwrap(), "~");
        Output { stdout: masked(&output.stdout), stderr: masked(&output.stderr), code: output.status.code() }
    }

    /// The event that a shorthand such as `:write a.txt` describes, with some fields replaced.
    pub fn event(&self, shorthand: &str, fields: Value) -> Value {
        let cwd = self.project.to_str().unwrap();
        let fields = sample::overlaid(sample::fields(shorthand, cwd).unwrap(), fields);
        sample::checked(fields, cwd).unwrap().payload().clone().into()
    }

    /// Sends bytes to `rhook run`.
    pub fn send_raw(&self, stdin: impl AsRef<[u8]>) -> Output {
        self.output(self.command(RHOOK).args(&self.run_args), stdin.as_ref())
    }

    pub fn send_with(&self, shorthand: &str, fields: Value) -> Output {
        self.send_raw(format!("{}\n", self.event(shorthand, fields)))
    }

    pub fn send(&self, shorthand: &str) -> Output {
        self.send_with(shorthand, Value::Null)
    }

    pub fn bash(&self, command: &str) -> Output {
        self.send(&format!(":bash {command}"))
    }
}

/// What a process wrote, with the throwaway home shown as `~`.
#[derive(Debug)]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub code: Option<i32>,
}

impl Output {
    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn failure(self) -> Self {
        assert_eq!(self.code, Some(1), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Checks stderr, which the checks of a reply otherwise expect to be empty.
    #[track_caller]
    pub fn stderr(mut self, expected: &str) -> Self {
        assert_eq!(std::mem::take(&mut self.stderr), expected);
        self
    }

    /// The one JSON object on stdout, or null for silence.
    #[track_caller]
    pub fn reply(&self) -> Value {
        assert_eq!((self.code, self.stderr.as_str()), (Some(0), ""), "{self:?}");
        if self.stdout.is_empty() { Value::Null } else { serde_json::from_str(&self.stdout).unwrap() }
    }

    /// `deny`, `ask`, `allow`, `block` or `none`.
    #[track_caller]
    pub fn verdict(&self) -> String {
        self.field("permissionDecision", "decision").unwrap_or("none".into())
    }

    #[track_caller]
    pub fn reason(&self) -> String {
        self.field("permissionDecisionReason", "reason").unwrap_or_default()
    }

    #[track_caller]
    pub fn context(&self) -> String {
        self.field("additionalContext", "").unwrap_or_default()
    }

    #[track_caller]
    pub fn notice(&self) -> String {
        self.field("", "systemMessage").unwrap_or_default()
    }

    #[track_caller]
    fn field(&self, specific: &str, top: &str) -> Option<String> {
        let reply = self.reply();
        reply["hookSpecificOutput"][specific].as_str().or(reply[top].as_str()).map(str::to_owned)
    }

    #[track_caller]
    pub fn silent(self) {
        assert_eq!(self.reply(), Value::Null);
    }

    #[track_caller]
    pub fn decided(self, verdict: &str, part_of_reason: &str) -> Self {
        assert!(self.verdict() == verdict && self.reason().contains(part_of_reason), "{self:?}");
        self
    }

    #[track_caller]
    pub fn denied(self, part_of_reason: &str) -> Self {
        self.decided("deny", part_of_reason)
    }

    #[track_caller]
    pub fn asked(self, part_of_reason: &str) -> Self {
        self.decided("ask", part_of_reason)
    }
}
