//! A verdict follows what a command does, not how it is written.

use super::cases;
use crate::support::Test;
use fastrand::Rng;
use serde_json::json;

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

/// The commands of the case files with their verdicts, but for those that leave a quote or a heredoc open.
fn commands() -> Vec<(String, String)> {
    let all = ["guards", "dangerous-command", "protected-paths", "git-workflow"].into_iter().flat_map(cases);
    let commands = all.filter_map(|case| Some((case["input"]["command"].as_str()?.to_owned(), case)));
    let whole = commands.filter(|(text, case)| case["kind"] != "bad-syntax" && !text.contains("unterminated"));
    // A secret is not shown once a wrapping captures it.
    let whole = whole.filter(|(_, case)| case["rule"] != "secret-shown" && case["rule"] != "export-secrets");
    whole.map(|(text, case)| (text, case["expect"].as_str().unwrap().to_owned())).collect()
}

#[track_caller]
fn check<V: AsRef<str>>(cases: impl Iterator<Item = (String, V)>) {
    let line = |(command, verdict): (String, V)| {
        format!("{}\n", json!({ "expect": verdict.as_ref(), "tool": "Bash", "input": { "command": command } }))
    };
    Test::new().file("cases.jsonl", cases.map(line).collect::<String>()).rhook(&["test", "cases.jsonl"]).success();
}

#[test]
fn a_verdict_survives_wrapping_and_harmless_company() {
    const WRAPPINGS: &[fn(&str) -> String] = &[
        |text| format!("bash -c {}", quoted(text)),
        |text| format!("nohup env A=1 timeout 5 /bin/sh -ec {}", quoted(text)),
        |text| format!("eval {}", quoted(text)),
        |text| format!("script={}; bash -c \"$script\"", quoted(text)),
        |text| format!("printf '%s\\n' {} | bash", quoted(text)),
        |text| format!("bash <<'END{0}'\n{text}\nEND{0}", text.len()),
        |text| format!("trap {} EXIT", quoted(text)),
        |text| format!("(\n{text}\n) 2>&1 | tail -5"),
        |text| format!("result=$(\n{text}\n)"),
        |text| format!("if true; then\n{text}\nfi"),
        |text| format!("step{0}() {{\n{text}\n}}; step{0}", text.len()),
        |text| format!("for attempt in 1; do\n{text}\ndone"),
        |text| format!("git status; echo 'rm -rf /' # reboot\n{text}\nls -la | wc -l"),
        |text| format!("cargo build && {{\n{text}\n}} || echo failed"),
    ];
    let mut random = Rng::with_seed(1);
    check(commands().into_iter().map(|(text, verdict)| {
        ((0..random.usize(1..4)).fold(text, |text, _| pick(&mut random, WRAPPINGS)(&text)), verdict)
    }));
}

#[test]
fn a_dangerous_command_that_is_only_data_is_silent() {
    const AS_DATA: &[fn(&str) -> String] = &[
        |text| format!("echo {}", quoted(text)),
        |text| format!("git commit -m {}", quoted(&format!("docs: {text}"))),
        |text| format!("git commit -m \"$(cat <<'TEXT'\ndocs: explain\n\n{text}\nTEXT\n)\""),
        |text| format!("grep -rnF -- {} docs", quoted(text)),
        |text| format!("cat > notes.md <<'TEXT'\n{text}\nTEXT"),
        |text| format!("gh issue comment 1 --body {}", quoted(text)),
        |text| format!("note={}; echo \"$note\" | tee -a notes.md", quoted(text)),
        |text| format!("ls # {}", text.replace('\n', " ")),
        |text| format!("python3 -c {}", quoted(&format!("print({})", json!(text)))),
        |text| format!("node -e {}", quoted(&format!("console.log({})", json!(text)))),
    ];
    let mut random = Rng::with_seed(2);
    let dangerous = commands().into_iter().filter(|(_, verdict)| verdict != "none");
    check(dangerous.map(|(text, _)| (pick(&mut random, AS_DATA)(&text), "none")));
}

/// `word` with each character bare, quoted, escaped or after an empty expansion.
fn disguised(random: &mut Rng, word: &str) -> String {
    let disguise = |c: char| match random.u8(..12) {
        0 => format!("'{c}'"),
        1 => format!("\"{c}\""),
        2 => format!("\\{c}"),
        3 => format!("$'\\x{:x}'", c as u32),
        4 => format!("''{c}"),
        5 => format!("$(printf %s {c})"),
        _ => c.to_string(),
    };
    word.chars().map(disguise).collect()
}

#[test]
fn a_verdict_survives_quoting_and_any_order_or_spelling_of_options() {
    // The verdict, the program, its options with their spellings, and its operands.
    const COMMANDS: &[(&str, &str, &[&str], &str)] = &[
        ("deny", "rm", &["-r|-R|--recursive|--rec", "-f|--force", "-v|--verbose"], "build /home/dev"),
        ("ask", "rm", &["-r|--recursive", "-f|--force"], "../other"),
        ("none", "rm", &["-r|--recursive", "-f|--force"], "build /tmp/a"),
        ("deny", "chown", &["-R|--recursive", "-v"], "nobody /usr"),
        ("deny", "rsync", &["-a|--archive", "--delete|--del", "-v"], "empty/ /home/dev/"),
        ("none", "rsync", &["-a", "--delete", "-n|--dry-run"], "empty/ /home/dev/"),
        ("deny", "grep", &["-n", "-i", "-A 2|-A2|--after-context=2"], "KEY id_rsa"),
        ("none", "grep", &["-i", "-q|--quiet"], "KEY id_rsa"),
        ("deny", "git push", &["-f|--force", "-u|--set-upstream", "-o a|--push-option=a"], "origin main"),
        ("ask", "git push", &["-f|--force", "-u"], "origin feature"),
        ("none", "git push", &["-f", "-u", "-n|--dry-run|--dry"], "origin main"),
        ("ask", "git commit", &["-n|--no-verify", "-q", "-m fix|-mfix|--message=fix"], "src"),
        ("none", "git commit", &["-q", "-m -n|--message --no-verify"], "src"),
        ("ask", "ssh build git clean", &["-f|--force", "-d", "-x", "-e a|--exclude=a"], "src"),
        ("none", "ssh build git clean", &["-f", "-d", "-n|--dry-run"], "src"),
        ("ask", "ssh build git branch", &["-d|--delete", "-f|--force"], "old"),
        ("ask", "kubectl", &["-n prod|--namespace=prod", "--context a"], "delete pod api"),
        ("none", "kubectl", &["-n delete|--namespace delete"], "get pod api"),
    ];
    let mut random = Rng::with_seed(3);
    check(COMMANDS.iter().cycle().take(COMMANDS.len() * 20).map(|(verdict, program, options, operands)| {
        let mut parts: Vec<String> = operands.split(' ').map(str::to_owned).collect();
        for option in *options {
            let spelling = pick(&mut random, &option.split('|').collect::<Vec<_>>());
            let at = random.usize(..=parts.len());
            match parts.get_mut(at).filter(|next| spelling.len() == 2 && next.len() == 2 && next.starts_with('-')) {
                Some(next) => next.insert_str(1, &spelling[1..]),
                None => parts.insert(at, spelling.to_owned()),
            }
        }
        let line = format!("{program} {}", parts.join(" "));
        (line.split(' ').map(|word| disguised(&mut random, word)).collect::<Vec<_>>().join(" "), verdict)
    }));
}
