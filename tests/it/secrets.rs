//! Secrets, outgoing content and the three hooks that scan it, on real repositories.

mod commits;
mod exposure;
mod fingerprints;
mod formats;
mod hooks;
mod indirect;
mod masking;
mod posts;
mod pushes;
mod queries;
mod robustness;
mod sizes;
mod withholding;
mod worktrees;

use crate::support::{Output, Test};

const SECRET_SCAN: &str = "pre:push:secret-scan";

/// Letters and digits that depend on `seed` alone.
fn random(seed: u64, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.alphanumeric()).collect()
}

fn token() -> String {
    format!("ghp_{}", random(1, 36))
}

impl Test {
    /// A repository in which only `hook` runs, with `README.md` committed and pushed to `origin`.
    fn published(hook: &str) -> Self {
        let test = Self::unborn(hook);
        test.sh("echo hello > README.md; save; git init -q --bare ~/origin.git; git remote add origin ~/origin.git
            git push -qu origin feature");
        test
    }

    fn unborn(hook: &str) -> Self {
        Self::new().file("~/.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n").repo().only(hook)
    }

    /// Really runs a harmless script. `TOKEN` stands for a token, and `save` commits everything.
    #[track_caller]
    fn sh(&self, script: &str) -> String {
        let script = format!("save() {{ git add -A; git commit -qm \"${{1:-change}}\"; }}\n{script}");
        self.output(self.command("sh").args(["-ec", &script.replace("TOKEN", &token())]), b"").success().stdout
    }

    /// Judges a command in which `TOKEN` stands for a token, which the reply must not show.
    #[track_caller]
    fn judge(&self, command: &str) -> Output {
        let output = self.bash(&command.replace("TOKEN", &token()));
        assert!(!output.stdout.contains(&token()[4..12]), "{output:?}");
        output
    }

    /// Checks lines of a verdict and a command.
    #[track_caller]
    fn expect(&self, table: &str) {
        let wrong = table.lines().map(str::trim).filter(|line| !line.is_empty()).filter_map(|line| {
            let (verdict, command) = line.split_once(' ').unwrap();
            let output = self.judge(command.trim());
            (output.verdict() != verdict || output.stdout.contains("error: ")).then(|| format!("{line}\n  {output:?}"))
        });
        let wrong: Vec<String> = wrong.collect();
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}
