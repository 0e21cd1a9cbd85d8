//! Commands in PowerShell and zsh, with the default install.

use crate::inputs::{input, installed};
use crate::measure::{Row, Table};
use serde_json::json;

pub fn rows(table: &Table) {
    let test = installed(&[]).env("SHELL", "/bin/zsh");
    let add = |name: &str, goal, tool: &str, commands: &[&str], verdict| {
        let call =
            |command| input(&test, &format!(":tool {tool} {}", json!({ "command": command })), json!({}), verdict);
        table.add(name, goal, Row::hook(&test, commands.iter().map(call).collect()));
    };
    let everyday = [
        "git status; git diff --stat",
        "Get-ChildItem src -Recurse -Filter *.cs | Where-Object { $_.Length -gt 10KB } | Select-Object FullName",
        r"Get-Content .\src\app.ts -TotalCount 40",
        r#"if (Test-Path dist) { Write-Host "Built $(Get-Date)" }"#,
        "$env:CI = 'true'; npm test 2>&1 | Select-Object -Last 20",
    ];
    add("PowerShell, an everyday command", "3", "PowerShell", &everyday, "none");
    add(
        "PowerShell, a disaster",
        "",
        "PowerShell",
        &["Remove-Item -Recurse -Force $HOME", r"cmd /c rd /s /q C:\"],
        "deny",
    );
    add("PowerShell, 1,000 lines", "", "PowerShell", &[&format!("{}\n", everyday[1]).repeat(1000)], "none");
    add(
        "zsh, an everyday command",
        "2",
        "Bash",
        &["git status && ls src/**/*.ts(N)", "for f (a b) echo ${f:t}"],
        "none",
    );
}
