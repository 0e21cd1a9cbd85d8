//! Compares the analysis with real zsh and PowerShell. The only commands that they are given print their arguments.

use super::{cases, read};
use crate::support::Test;
use fastrand::Rng;
use rhook::model::Dialect;
use serde_json::json;

const PRINT: &str = "/usr/bin/printf '<%s>' start";

/// What the `printf` commands of a script print, or `None` if that is not known.
fn predicted(dialect: Dialect, script: &str) -> Option<String> {
    let analysis = read(dialect, script);
    assert_eq!(analysis.problem, None, "{script}");
    let printers = analysis.commands.iter().filter(|command| command.name() == "printf");
    printers.flat_map(|command| &command.args[1..]).map(|arg| arg.known.then(|| format!("<{}>", arg.text))).collect()
}

fn compare(dialect: Dialect, scripts: &[String], printed: Vec<String>) {
    assert_eq!(printed.len(), scripts.len());
    let known =
        scripts.iter().zip(&printed).filter_map(|(script, real)| Some((script, predicted(dialect, script)?, real)));
    let known = Vec::from_iter(known);
    let wrong = known.iter().filter(|(_, ours, real)| ours != *real).map(|it| format!("{it:?}"));
    assert_eq!(Vec::from_iter(wrong.take(12)).join("\n"), "");
    assert!(known.len() * 10 >= scripts.len() * 9, "only {} of {} were known", known.len(), scripts.len());
}

/// Scripts that print a few words in one of the frames, where `§` stands for the command.
fn scripts(seed: u64, start: &str, frames: &str, alone: &str, joinable: &str) -> Vec<String> {
    let mut random = Rng::with_seed(seed);
    let pick = |random: &mut Rng, list: &str| random.choice(Vec::from_iter(list.split('¦'))).unwrap().trim().to_owned();
    let word = |random: &mut Rng| match random.u8(..3) {
        0 => pick(random, alone),
        _ => (0..random.usize(1..4)).map(|_| pick(random, joinable)).collect(),
    };
    let script = |_| {
        let words = Vec::from_iter((0..random.usize(1..4)).map(|_| word(&mut random))).join(" ");
        format!("{start}\n{}", pick(&mut random, frames).replace('§', &format!("{PRINT} {words}")))
    };
    (0..400).map(script).collect()
}

fn run(program: &str, arguments: &[&str], input: &str) -> String {
    let test = Test::new();
    let mut command = test.command(program);
    command.args(arguments).env("PATH", std::env::var("PATH").unwrap()).env("POWERSHELL_TELEMETRY_OPTOUT", "1");
    command.env("POWERSHELL_UPDATECHECK", "Off").env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
    test.output(&mut command, input.as_bytes()).stdout
}

/// What `body` gives for each text, which is `$text` in it.
fn in_powershell(texts: &[String], body: &str) -> Vec<String> {
    let script = format!("foreach ($text in [Console]::In.ReadToEnd() | ConvertFrom-Json) {{ -join ({body}) + '¦' }}");
    let output = run("pwsh", &["-NoProfile", "-Command", &script], &json!(texts).to_string());
    output.split_terminator("¦\n").map(str::to_owned).collect()
}

fn in_zsh(texts: &[String], body: &str) -> Vec<String> {
    let script = format!("while IFS= read -rd '' text; do ({body}); print ¦; done");
    run("zsh", &["-fc", &script], &(texts.join("\0") + "\0")).split_terminator("¦\n").map(str::to_owned).collect()
}

/// The cases, and each with its last bracket or quote cut off. They are parsed, and never run.
fn with_broken_ones(file: &str, ends: &[char]) -> Vec<String> {
    let whole = Vec::from_iter(cases(file).into_iter().map(|(_, command)| command));
    let broken = whole.iter().filter_map(|text| Some(text[..text.rfind(ends)?].to_owned()));
    broken.chain(whole.iter().cloned()).collect()
}

/// All that the shell accepts is read. Of what it refuses, and so never runs, nearly all is refused.
fn compare_parsing(dialect: Dialect, texts: &[String], errors: Vec<String>) {
    assert_eq!(errors.len(), texts.len());
    let differing = |is_valid: bool| {
        let picked = texts.iter().zip(&errors).filter(|(_, errors)| (*errors == "0") == is_valid);
        Vec::from_iter(picked.map(|(text, _)| text).filter(|text| read(dialect, text).problem.is_some() == is_valid))
    };
    assert_eq!(differing(true), Vec::<&String>::new());
    assert!(differing(false).len() * 20 <= texts.len(), "{:#?}", differing(false));
}

#[test]
#[ignore = "needs zsh"]
fn zsh_parses_the_same_texts() {
    let texts = with_broken_ones("zsh", &['}', '"']);
    compare_parsing(Dialect::Zsh, &texts, in_zsh(&texts, r#"zsh -fnc "$text" 2>/dev/null; print -n $?"#));
}

#[test]
#[ignore = "needs pwsh"]
fn powershell_parses_the_same_texts() {
    let texts = with_broken_ones("powershell", &['}', ')', '"', '\'']);
    let count = "&{ $e = $null; $null = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$e); $e.Count }";
    compare_parsing(Dialect::PowerShell, &texts, in_powershell(&texts, count));
}

#[test]
#[ignore = "needs zsh"]
fn zsh_expands_words_the_same_way() {
    let scripts = scripts(
        1,
        "a=(one 'two 2' three) s='x y' p=/srv/app/main.tar.gz e= c=k:l:m",
        "§ ¦ § ¦ { § } ¦ for i (1 2) § ¦ for i j in 1 2 3 4; do; §; done ¦ if [[ -n $s ]] { § }\n: ¦ f() { § }; f ¦
         () { § } ¦ foreach i (1 2)\n§\nend ¦ { § } always { : } ¦ for i (1) { § }",
        r#"$a[2,3] ¦ "${a[@]}" ¦ ${a[2,-1]} ¦ "${(@)a}" ¦ ${(s.:.)c} ¦ ${=s} ¦ $=s ¦ ${a:u} ¦ {1,2} ¦ "$e" ¦ ${(U)a}"#,
        r#"w ¦ / ¦ $a ¦ "$a" ¦ ${a[1]} ¦ $a[2] ¦ $a[-1] ¦ ${a[0]} ¦ ${s} ¦ "$s" ¦ ${e} ¦ '$s' ¦ \$ ¦ ${p:h} ¦ $p:t ¦ ${p:t:r} ¦
           ${p:e} ¦ ${e:-z} ¦ ${p#/srv} ¦ ${${p:t}%.gz} ¦ ${(j:,:)a} ¦ $(echo q r) ¦ "$(echo q r)" ¦ ${p/app/lib}"#,
    );
    compare(Dialect::Zsh, &scripts, in_zsh(&scripts, "eval $text"));
}

#[test]
#[ignore = "needs pwsh"]
fn powershell_expands_words_the_same_way() {
    let scripts = scripts(
        2,
        "$a = 'one', 'two 2'; $S = 'x y'; $h = @{ k = 'v' }; $env:V = 'env'",
        "§ ¦ § ¦ & { § } ¦ foreach ($i in 1, 2) { § } ¦ 1, 2 | % { § } ¦ if ($s) { § } ¦ function f { § }; f ¦
         try { § } finally { } ¦ & § # note ¦ § 2>$null",
        r#"$a ¦ @a ¦ $a[1] ¦ $h.k ¦ $h['k'] ¦ ($s + 'z') ¦ ($a + 'z') ¦ ('{1}-{0}' -f $a) ¦ ($a -join '+') ¦ $s.ToUpper() ¦
           $s.Replace('x', 'w') ¦ (Join-Path d e) ¦ @('p', 'q') ¦ $null ¦ -f ¦ --k=v ¦ -k:v ¦ -5 ¦ +x ¦ 1.10 ¦ . ¦ @x/y ¦
           a,b ¦ --k=a,b ¦ -k:$s ¦ --k=$s ¦ --k="$s" ¦ a#b ¦ “$s” ¦ (Split-Path /d/e -Leaf) ¦ $($a) ¦ a>b"#,
        r#"w ¦ /d ¦ \ ¦ =x ¦ ${s} ¦ ${env:V} ¦ "$s" ¦ "$a" ¦ "$env:V/" ¦ '$s' ¦ 'it''s' ¦ "`$s" ¦ "q""q" ¦ "\" ¦ `$ ¦
           "$($a[0])" ¦ "$("n" + $h.k)" ¦ "$s.k""#,
    );
    compare(Dialect::PowerShell, &scripts, in_powershell(&scripts, "Invoke-Expression $text"));
}
