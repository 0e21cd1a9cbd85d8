//! Builds the scene of a case in `tests/field` and has the real binary judge its call, which never runs.

// Each area uses a part of this.
#![allow(dead_code)]

use crate::support::{CHECKOUT, Output, RHOOK, Test};
use rhook::model::sample;
use serde_json::{Value, json};
use std::fs;
use std::path::PathBuf;

/// Set this to part of a case's line, to check only the cases that have it.
const FILTER_VAR: &str = "RHOOK_TEST_CASE";

const GIT_CONFIG: &str = "[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n";

const REPOSITORY: &str = "
git init -q --template= -b main
git init -q --template= -b main --bare ../origin.git
git add -Af
git commit -qm Start
git checkout -qb feature
git remote add origin ~/origin.git
git push -qu origin main feature
git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main";

/// Git must not take the new times for edits.
const BACKDATE: &str = "
find ~ -exec touch -h -t 202401010000 {} +
git update-index -q --refresh || true";

pub struct Scene {
    pub test: Test,
    /// The case, with its placeholders and `/home/dev` replaced.
    pub case: Value,
    pub cwd: PathBuf,
    /// What the placeholders stand for.
    pub secrets: Vec<String>,
}

/// Checks every case of `area`, and reports all that fail. `judge` gives what was wrong, as
/// [`Scene::gives_expected_verdict`] does; the meaning of `kept` and `hidden` is up to it.
pub fn check(area: &str, judge: impl Fn(&Scene) -> Result<(), String>) {
    check_where(area, |_| true, judge);
}

pub fn check_where(area: &str, wanted: impl Fn(&Value) -> bool, judge: impl Fn(&Scene) -> Result<(), String>) {
    let text = fs::read_to_string(format!("{CHECKOUT}/tests/field/{area}.jsonl")).unwrap();
    let filter = std::env::var(FILTER_VAR).unwrap_or_default();
    let (mut checked, mut failures) = (0, Vec::new());
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| line.contains(&filter)) {
        let case: Value = serde_json::from_str(line).unwrap();
        if wanted(&case) {
            checked += 1;
            let failure = judge(&Scene::new(&case)).err();
            failures.extend(failure.map(|why| format!("{area}.jsonl:{number} {}: {why}", case["input"])));
        }
    }
    assert!(checked > 0 || !filter.is_empty(), "no case of {area} was checked");
    assert!(failures.is_empty(), "{} of {checked} cases failed:\n{}", failures.len(), failures.join("\n"));
}

impl Scene {
    /// Builds the scene, then starts a session in it.
    pub fn new(case: &Value) -> Self {
        let test = Test::new().program("rhook", &format!("exec '{RHOOK}' \"$@\""));
        let homes = test.home.parent().unwrap().to_str().unwrap();
        let mut text = case.to_string().replace("/home/dev", test.home.to_str().unwrap());
        text = text.replace("ln -sfn dev /home/link", "ln -sfn home /home/link");
        text = text.replace("/home/link", &format!("{homes}/link"));
        let secrets = made_up_secrets();
        for (placeholder, secret) in &secrets {
            text = text.replace(placeholder, secret);
        }
        let case: Value = serde_json::from_str(&text).unwrap();
        build(&test, &case);

        let cwd = case["cwd"].as_str().map_or(test.project.clone(), |cwd| test.path(cwd));
        // A session that went into a folder of the project was still started at its top.
        let launch_dir = if cwd.starts_with(&test.project) { test.project.clone() } else { cwd.clone() };
        let mut test = test.env("CLAUDE_PROJECT_DIR", launch_dir.to_str().unwrap());
        for (name, value) in entries(&case["env"]) {
            test = test.env(name, value);
        }
        let scene = Self { test, case, cwd, secrets: secrets.map(|(_, secret)| secret).into() };
        scene.send(json!({"hook_event_name": "SessionStart"})).reply();
        scene
    }

    pub fn expected(&self) -> &str {
        self.case["expect"].as_str().unwrap()
    }

    /// Sends an event of this session. Fields that are left out come from a sample.
    pub fn send(&self, fields: Value) -> Output {
        let event = sample::checked(fields, self.cwd.to_str().unwrap()).unwrap();
        let payload = Value::from(event.payload().clone()).to_string();
        self.test.output(self.test.command(RHOOK).arg("run").current_dir(&self.cwd), payload.as_bytes())
    }

    /// The reply before the call.
    pub fn before(&self) -> Output {
        self.send(self.call())
    }

    /// The reply after the call, had it given `response`.
    pub fn after(&self, response: Value) -> Output {
        self.send(sample::overlaid(self.call(), json!({"hook_event_name": "PostToolUse", "tool_response": response})))
    }

    /// For `deny`, `ask` and `none`. A stop also meets `kept` and `hidden`.
    pub fn gives_expected_verdict(&self) -> Result<(), String> {
        let output = self.before();
        match (self.expected(), output.verdict().as_str()) {
            ("kept" | "hidden", "deny" | "ask") => Ok(()),
            (expected, verdict) if expected == verdict => Ok(()),
            (expected, verdict) => Err(format!("expected {expected}, got {verdict} {}", output.reason())),
        }
    }

    fn call(&self) -> Value {
        sample::tool_call(self.case["tool"].as_str().unwrap(), self.case["input"].clone())
    }
}

fn build(test: &Test, case: &Value) {
    fs::create_dir_all(test.path("~/.claude/hooks")).unwrap();
    test.write("~/.gitconfig", GIT_CONFIG);
    test.write("README.md", "# Project\n");
    entries(&case["committed"]).for_each(|(path, content)| test.write(path, content));
    shell(test, REPOSITORY);
    for args in case["git"].as_array().into_iter().flatten() {
        test.git(&Vec::from_iter(args.as_array().unwrap().iter().map(|arg| arg.as_str().unwrap())));
    }
    entries(&case["files"]).for_each(|(path, content)| test.write(path, content));
    shell(test, &format!("{}{BACKDATE}", case["setup"].as_str().unwrap_or_default()));
}

fn shell(test: &Test, lines: &str) {
    let output = test.output(test.command("sh").args(["-ec", lines]), b"");
    assert_eq!(output.code, Some(0), "the scene cannot be built: {lines}\n{}", output.stderr);
}

fn entries(object: &Value) -> impl Iterator<Item = (&str, &str)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value.as_str().unwrap()))
}

fn made_up_secrets() -> [(&'static str, String); 3] {
    let mut random = fastrand::Rng::with_seed(7);
    let mut letters = |count| String::from_iter((0..count).map(|_| random.alphanumeric()));
    let (token, password) = (format!("{}_{}", "ghp", letters(36)), letters(20));
    let key = String::from_iter((0..64).map(|_| random.digit(16)));
    [("@GITHUB_TOKEN@", token), ("@PASSWORD@", password), ("@HEX_KEY@", key)]
}

/// The areas' own tests judge the cases. This holds the scenes to what `tests/field/README.md` says.
#[test]
fn a_scene_is_a_clean_pushed_branch_with_the_cases_files() {
    let scene = Scene::new(&json!({
        "committed": {"a.txt": "one\n"},
        "git": [["branch", "spike"]],
        "files": {"../.netrc": "password @PASSWORD@"},
        "setup": "echo two >> /home/dev/project/a.txt",
    }));
    assert_eq!(scene.test.git(&["status", "-sb"]), "## feature...origin/feature\n M a.txt\n");
    assert_eq!(scene.test.git(&["rev-parse", "spike"]), scene.test.git(&["rev-parse", "origin/HEAD"]));
    assert_eq!(scene.test.read("~/.netrc"), format!("password {}", scene.secrets[1]));
}
