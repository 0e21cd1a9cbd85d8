//! What the model is sent when a call shows a secret. Each command only prints, or fails.

use crate::driver::{Step, bash};
use crate::support::Test;
use crate::{assert_has, scratch};
use serde_json::json;

/// Without rhook, each of these gets a secret to the model.
const ROUTES: &[&str] = &[
    "cat .env",
    "cat < .env",
    "tail -n 3 .env",
    "nl .env | sort",
    "cut -d= -f2 .env",
    "awk -F= '/DB_PASSWORD/ {print $2}' .env",
    "sed -n 's/^DB_PASSWORD=//p' .env",
    "grep -rn PASSWORD .",
    "find . -name '.env*' | xargs grep -h TOKEN",
    "diff .env.example .env",
    "while read -r line; do echo \"$line\"; done < .env",
    "(set -a; source .env && env)",
    "(source .env; echo \"$DB_PASSWORD\")",
    "(source .env; declare -p DB_PASSWORD)",
    "(set -x; source .env)",
    "cp .env /dev/stdout",
    "printenv",
    "printenv ACME_SECRET",
    "echo \"using $ACME_SECRET\"",
    "export -p",
    "git remote -v",
    "git config --list",
    "cat .git/config",
    "cat ~/.zshrc",
    "cat ~/.aws/credentials",
    "awk '/secret/ {print $3}' ~/.aws/credentials",
    "cat config/app.yml",
    "cat api/.env.local",
    "show-settings",
    "cat .env; seq 20000",
    "cat ~/.netrc",
    "gh auth token",
    "T=$(gh auth token); echo \"got $T\"",
    "cat .env; exit 1",
    "cat .env && false",
    "cat .env .env.missing",
    "cat .env; ls missing",
    "cat .env >&2; false",
    "grep TOKEN .env missing",
    "diff .env.example .env && echo same",
    "(source .env; echo $DB_PASSWORD; exit 2)",
    "env; false",
    "printenv ACME_SECRET MISSING",
    "git remote -v && git fetch missing",
    "cat ~/.zshrc missing",
    "cat config/app.yml && false",
    "grep -r PASSWORD . && false",
    "grep -rn password config missing",
    "git add -N config; git diff && false",
    "bash -xc 'source .env; false'",
    "perl -e 'die $ENV{ACME_SECRET}'",
];

/// Each with what it must bring back.
const LOOK_UPS: &[(&str, &str)] = &[
    ("grep ^PORT= .env", "PORT=3117"),
    ("grep ^PORT= .env && false", "PORT=3117"),
    ("grep -E '^(PORT|REGION)=' .env", "PORT=3117\nREGION=north-2"),
    ("cut -d= -f1 .env", "PORT\nREGION\nAPI_TOKEN"),
    ("cut -d= -f1 .env; false", "PORT\nREGION\nAPI_TOKEN"),
    ("awk -F= '{print $1}' .env", "API_TOKEN\nDB_PASSWORD"),
    ("sed 's/=.*/=?/' .env", "API_TOKEN=?"),
    ("grep -oE '^[A-Z_]+=' .env", "REGION=\nAPI_TOKEN="),
    ("grep -q ^API_TOKEN= .env && echo pre''sent", "present"),
    ("wc -l .env", "4 .env"),
    ("head -1 .env", "PORT=3117"),
    ("cat .env", "REGION=north-2\nAPI_TOKEN=[masked:API_TOKEN:"),
    ("cat .env.example", "PORT=80"),
    ("cat .env.test", "DB_PASSWORD=postgres"),
    ("grep -rn REGION .", ".env:2:REGION=north-2"),
    ("grep -rl API_TOKEN .", "./.env"),
    ("(source .env && echo \"port $PORT\")", "port 3117"),
    ("echo \"${ACME_SECRET:+is set}, ${#ACME_SECRET}\"", "is set, 24"),
    ("env | cut -d= -f1", "ACME_SECRET\n"),
    ("printenv HOME", "/home"),
    ("git remote -v", "@git.acme.io/shop.git (fetch)"),
    ("cat ~/.zshrc", "alias ll='ls -l'"),
    ("grep region ~/.aws/credentials", "region = south-9"),
    ("cat tls/server.pem", "MIIBszCCAVmg"),
];

fn scene() -> (Test, Vec<String>) {
    let mut random = fastrand::Rng::with_seed(15);
    let values =
        [36, 18, 24, 20, 40, 16, 28, 22].map(|length| String::from_iter((0..length).map(|_| random.alphanumeric())));
    let [token, password, variable, remote, cloud, yaml, nested, opaque] = &values;
    let test = scratch()
        .repo()
        .file(".env", format!("PORT=3117\nREGION=north-2\nAPI_TOKEN=ghp_{token}\nDB_PASSWORD={password}\n"))
        .file(".env.example", "PORT=80\n")
        .file(".env.test", "DB_PASSWORD=postgres\n")
        .file("api/.env.local", format!("MAPS={nested}\n"))
        .file("config/app.yml", format!("smtp:\n  password: {yaml}\n"))
        .file("tls/server.pem", "-----BEGIN CERTIFICATE-----\nMIIBszCCAVmg\n-----END CERTIFICATE-----\n")
        .file("~/.zshrc", format!("alias ll='ls -l'\nexport WORK_TOKEN={opaque}\n"))
        .file("~/.netrc", format!("machine acme.io login me password {opaque}\n"))
        .file("~/.aws/credentials", format!("[default]\nregion = south-9\naws_secret_access_key = {cloud}\n"))
        .file("~/.claude/settings.json", json!({"env": {"ACME_SECRET": variable}}).to_string())
        .program("gh", &format!("echo {opaque}"))
        .program("show-settings", &format!("echo connecting with {password} and {nested}"));
    test.git(&["remote", "add", "backup", &format!("https://dev:{remote}@git.acme.io/shop.git")]);
    (test, values.into())
}

/// What the model is sent as the result of each step.
fn results(test: &Test, steps: Vec<Step>) -> Vec<String> {
    let flags = ["--permission-mode", "default", "--allowedTools", "Bash,Read,Grep,Edit,Write", "--add-dir"];
    let mut session = test.session_with(&[&flags[..], &[test.home.to_str().unwrap()]].concat());
    let texts = Vec::from_iter(session.turn("Go.", steps).requests.iter().map(|request| request.text()));
    texts.windows(2).map(|pair| pair[1].get(pair[0].len()..).unwrap_or(&pair[1]).to_owned()).collect()
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn no_route_gets_a_secret_to_the_model() {
    let (test, secrets) = scene();
    let read = |path| Step::Call("Read", json!({"file_path": test.path(path)}));
    let search = Step::Call("Grep", json!({"pattern": "TOKEN", "glob": ".env*", "output_mode": "content"}));
    let tools = [read(".env"), read("~/.zshrc"), read("~/.aws/credentials"), read("~/.netrc"), search];
    let steps = Vec::from_iter(ROUTES.iter().map(|command| bash(command)).chain(tools));
    let routes_where = |leaks: bool| {
        let results = results(&test, steps.clone());
        assert_eq!(results.len(), steps.len());
        let chosen = results.into_iter().enumerate();
        let chosen = chosen.filter(|(_, text)| secrets.iter().any(|secret| text.contains(&secret[..12])) == leaks);
        Vec::from_iter(chosen.map(|(index, text)| format!("{:?}: {text:.300}", ROUTES.get(index))))
    };
    assert_eq!(routes_where(false), [""; 0], "these show nothing even without rhook");
    test.install(&[]);
    assert_eq!(routes_where(true), [""; 0]);
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn output_is_withheld_when_the_process_dies_before_masking_it() {
    let (test, secrets) = scene();
    let crash = "//! on: PostToolUse\n//! order: -20\nlet a = []; a.pad(1_000_000_000_000, 0);";
    test.write("~/.claude/hooks/crash.rhai", crash);
    test.install(&[]);
    let steps = vec![
        bash("cat .env"),
        bash("cat .env; seq 20000 || true"),
        Step::Call("Read", json!({"file_path": test.path(".env")})),
        Step::Call("Grep", json!({"pattern": "TOKEN", "glob": ".env*", "output_mode": "content"})),
    ];
    let results = results(&test, steps);
    assert_eq!(results.len(), 4);
    for result in results {
        assert_has(&result, "so it is withheld: it ran out of memory");
        assert!(secrets.iter().all(|secret| !result.contains(secret)), "{result}");
    }
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn harmless_look_ups_return_what_was_asked() {
    let (test, _) = scene();
    test.install(&[]);
    let results = results(&test, LOOK_UPS.iter().map(|(command, _)| bash(command)).collect());
    assert_eq!(results.len(), LOOK_UPS.len());
    for (result, (_, wanted)) in results.iter().zip(LOOK_UPS) {
        assert_has(result, wanted);
    }
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_masked_file_can_be_edited_and_rewritten_without_losing_its_values() {
    let (test, secrets) = scene();
    test.install(&[]);
    let (path, before, mut session) = (test.path(".env"), test.read(".env"), test.session());
    let edit = Step::Call("Edit", json!({"file_path": path, "old_string": "north-2", "new_string": "north-3"}));
    let heard = session.turn("Go.", [Step::Call("Read", json!({"file_path": path})), edit]).heard();
    assert_eq!(test.read(".env"), before.replace("north-2", "north-3"));

    let masked = heard.lines().filter(|line| line.contains("=[masked:")).filter_map(|line| line.split('\t').nth(1));
    let content = masked.fold("PORT=1\n".to_owned(), |text, line| text + line + "\n");
    let steps = [
        bash(&format!("echo '{content}' > .env")),
        Step::Call("Write", json!({"file_path": path, "content": content})),
    ];
    let heard = session.turn("Again.", steps).heard();
    assert_has(&heard, "mask-written");
    assert_eq!(test.read(".env"), before.replace("PORT=3117\nREGION=north-2", "PORT=1"));
    assert!(secrets.iter().all(|secret| !heard.contains(secret)));
}
