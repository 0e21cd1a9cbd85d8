//! Runs programs in a private mount namespace, the only place where a test may have managed settings.

use crate::support::{Output, RHOOK, Test};

/// Shows `~/managed` as `/etc/claude-code`. The rest of `/etc` is links to the real one.
pub const MANAGED: &str = r#"mkdir -p ~/managed; etc=$(mktemp -d ~/etc.XXXXXX); mkdir $etc/real $etc/new $etc/new/claude-code
mount --rbind /etc $etc/real
for entry in $etc/real/*; do [ "${entry##*/}" = claude-code ] || echo "$entry"; done | xargs ln -s -t $etc/new
mount --bind $etc/new /etc
mount --bind ~/managed /etc/claude-code"#;

impl Test {
    /// The words that start a program after the shell lines `mounts`.
    pub fn mounting(mounts: &str) -> Vec<String> {
        let lines = format!("{mounts}\nexec \"$@\"");
        ["unshare", "--map-root-user", "--mount", "sh", "-ec", &lines, "sh"].map(str::to_owned).into()
    }

    pub fn with_mounts(&self, mounts: &str, args: &[&str], stdin: &str) -> Output {
        let words = Self::mounting(mounts);
        self.output(self.command(&words[0]).args(&words[1..]).arg(RHOOK).args(args), stdin.as_bytes())
    }

    /// Runs rhook on a machine whose managed folder is `~/managed`.
    pub fn managed(&self, args: &[&str]) -> Output {
        self.with_mounts(MANAGED, args, "")
    }
}
