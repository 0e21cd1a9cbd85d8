use crate::support::Test;
use serde_json::json;

fn project() -> Test {
    Test::new().with_empty_repository()
}

#[test]
fn the_shipped_examples_pass() {
    Test::new().rhook(&["test", "--shipped"]).success();
}

#[test]
fn disasters_are_denied_and_everyday_commands_pass() {
    let test = project();
    test.bash("rm -rf ~").denied("wipe-home");
    test.bash("cd .. && rm -rf *").denied("wipe-home");
    test.bash("rm -rf .git").denied("wipe-project");
    test.bash("git push --force origin main").denied("main");
    test.bash("rm -rf build && cargo test | tail").silent();
}

#[test]
fn a_path_in_the_systems_own_spelling_is_recognised() {
    let test = project();
    test.bash(&format!("rm -rf '{}'", test.home.display())).denied("wipe-home");
    test.bash(&format!("rm -rf '{}'", test.project.join("build").display())).silent();
    let hook = test.home.join(".claude").join("hooks").join("guard.rhai");
    test.send_with(":write a", json!({ "tool_input": { "file_path": hook, "content": "" } })).denied("hook-tamper");
}

#[test]
fn powershell_and_cmd_are_judged_with_the_systems_paths() {
    let test = project();
    let powershell = |command: &str| test.send(&format!(":tool PowerShell {}", json!({ "command": command })));
    powershell("Remove-Item -Recurse -Force $env:USERPROFILE").denied("wipe-home");
    powershell(r"cmd /c rd /s /q .\.git").denied("wipe-project");
    powershell(r"Get-ChildItem D:\ | Remove-Item -Recurse").denied("wipe-system");
    powershell(r"Remove-Item -Recurse .\dist, $PWD\build; Get-Content src\a.ts | Select-Object -First 5").silent();
}

#[cfg(windows)]
#[test]
fn git_bash_spellings_and_letter_case_are_recognised() {
    let test = project();
    let home = test.home.to_str().unwrap().replace('\\', "/");
    let mounted = format!("/{}{}", home[..1].to_lowercase(), &home[2..]);
    test.bash(&format!("rm -rf '{mounted}'")).denied("wipe-home");
    test.bash(&format!("rm -rf '{}'", home.to_uppercase())).denied("wipe-home");
    test.bash(&format!("rm -rf '{mounted}/PROJECT/build'")).silent();
    test.bash("rm -rf /d/").denied("wipe-system");
    test.bash("rm -rf /c/Windows").denied("wipe-system");
    test.bash("rm -rf //nas/team/photos").asked("delete-outside");
}
