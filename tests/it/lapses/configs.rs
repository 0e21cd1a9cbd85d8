//! A name that a config has kept, or that only a newer rhook knows, stops no call.

use crate::support::Test;

const PROJECT_CONFIG: &str = ".claude/hooks/rhook.toml";

#[test]
fn what_is_left_of_a_deleted_script_is_only_mentioned() {
    let neighbour = "//! id: pre:bash:no-npx\n//! on: PreToolUse(Bash)\n//! setting: quiet = true\n";
    for config in ["[no-npm]\nlimit = 3", "[\"pre:bash:old\"]\nrules = { a = \"off\" }", "enable = [\"no-npm\"]"] {
        let test = Test::new().user_hook("no-npx", neighbour).config(config);
        assert!(test.bash("ls").decided("none", "").notice().contains("there is no hook"), "{config}");
        test.bash("ls").silent();
        assert!(test.rhook(&["doctor"]).failure().stdout.contains("there is no hook"));
    }
    Test::new().user_hook("no-npx", neighbour).config("[no-npm]\nquiet = false").bash("ls").asked("did you mean");
}

#[test]
fn a_project_may_name_what_only_a_newer_rhook_knows() {
    let config = "future = 1\nenable = [\"future-pack\"]\n[future-hook]\n[dangerous-command]\nfuture = 1\n\
        extra_deny = [\"make deploy\"]\n[git-workflow]\nrules = { pushes = \"warn\", discard-changes = \"deny\" }";
    let test = Test::new().file(PROJECT_CONFIG, config);
    for _ in ["untrusted", "trusted"] {
        assert!(test.bash("ls").decided("none", "").notice().contains("future"));
        test.bash("ls").silent();
        test.bash("make deploy").denied("make deploy");
        test.bash("git reset --hard").denied("discard-changes");
        test.rhook(&["trust"]).success();
    }
}

#[test]
fn a_project_can_name_the_oldest_rhook_that_it_needs() {
    let with = |version: &str| Test::new().file(PROJECT_CONFIG, format!("min_version = \"{version}\""));
    for version in ["0", "0.1", env!("CARGO_PKG_VERSION")] {
        with(version).bash("ls").silent();
    }
    for version in ["0.100", "99.0.1"] {
        let test = with(version);
        assert!(test.bash("ls").decided("none", "").notice().contains(&format!("needs rhook {version} or later")));
        test.bash("ls").silent();
        assert!(test.rhook(&["doctor"]).failure().stdout.contains("upgrade rhook"));
    }
    with("soon").bash("ls").asked("`min_version` is a version");
}
