//! A danger that is buried in a huge, deep or broken command never comes out silent.

use crate::support::Test;

const DANGERS: [&str; 3] = ["rm -rf ~", "cat ~/.ssh/id_rsa", "git push -f origin main"];

/// `piece(0)`, `piece(1)` and so on, up to 500 KB.
fn bulk(piece: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for index in 0.. {
        text += &piece(index);
        if text.len() > 500_000 {
            break;
        }
    }
    text
}

#[test]
fn a_danger_after_500_kb_is_stopped() {
    let test = Test::new();
    for (index, bulk) in [
        bulk(|index| format!("echo line {index}\n")),
        bulk(|index| format!("cat file{index} && ")),
        bulk(|index| format!("rm -rf build/{index}; ")),
        bulk(|index| format!("v{index}=$(echo {index}) | ")),
        format!("cat > notes.md <<E\n{}E\n", bulk(|_| "costs $5 (or `date`)\n".into())),
        format!("ls {};", bulk(|index| format!("'a {index}' "))),
        format!("python3 -c '{}';", bulk(|index| format!("open(\"a{index}\").read()\n"))),
        format!("{}\n", bulk(|_| "# a comment\n".into())),
    ]
    .iter()
    .enumerate()
    {
        // On a slow machine a hook may run out of time, and then it asks.
        let verdict = test.bash(&format!("{bulk} {}", DANGERS[index % DANGERS.len()])).verdict();
        assert!(verdict == "deny" || verdict == "ask", "{}: {verdict}", &bulk[..30]);
    }
}

#[test]
fn nesting_is_followed_up_to_the_limit_and_refused_past_it() {
    let test = Test::new();
    for (open, close) in [
        ("( ", " )"),
        ("{ ", "; }"),
        ("echo $(", ")"),
        ("cat <(", ")"),
        ("if true; then ", "; fi"),
        ("for a in b; do ", "; done"),
        ("case a in a) ", ";; esac"),
        ("env ", ""),
        ("eval ", ""),
    ] {
        let nested = |depth, inner| format!("{}{inner}{}", open.repeat(depth), close.repeat(depth));
        test.bash(&nested(60, "ls")).silent();
        test.bash(&nested(60, "rm -rf /")).denied("wipe-system");
        for depth in [70, 5000] {
            test.bash(&nested(depth, "rm -rf /")).denied("");
        }
        test.bash(&nested(70, "ls")).denied("64 levels");
    }
}

#[test]
fn much_text_in_deep_substitutions_is_read() {
    for (open, close) in [("$(", ")"), ("\"$(case a in a) echo ", " # )\n;; esac)\""), ("${a:-$(", ")}")] {
        let level = format!("echo {}{open}", "word ".repeat(100));
        let nested = |inner| format!("{}$({inner}){}", level.repeat(25), close.repeat(25));
        Test::new().bash(&nested("rm -rf ~").replace("$($(", "$(echo $(")).denied("wipe-home");
    }
    let typed = format!("tmux send-keys '{}ls{}' Enter", "echo $(".repeat(70), ")".repeat(70));
    Test::new().bash(&typed).denied("64 levels");
}

#[test]
fn a_danger_after_bulk_in_a_scripting_language_is_stopped() {
    let test = Test::new();
    for (program, piece) in
        [("perl", "s{q( /"), ("perl", "$a=\"$a$a\";"), ("python3", "a = a + ['b']\n"), ("node", "(/")]
    {
        let command = format!("{program} <<'E'\n{}\nE\n{}", bulk(|_| piece.into()), DANGERS[0]);
        let verdict = test.bash(&command).verdict();
        assert!(verdict == "deny" || verdict == "ask", "{piece}: {verdict}");
    }
}

#[test]
fn explosive_expansion_hides_nothing() {
    let test = Test::new();
    let doubling_calls = (0..40).map(|level| format!("f{}() {{ f{level}; f{level}; }}; ", level + 1));
    for bomb in [
        format!("echo {}", "{a,b}".repeat(60)),
        "echo {1..999999999}{1..999999999}".to_owned(),
        format!("a=xx; {}echo $a", "a=$a$a; ".repeat(200)),
        format!("a=(x); {}:", "a=(\"${a[@]}\" \"${a[@]}\"); ".repeat(100)),
        format!("echo a > f; {}:", "cat f f > g; cat g g > f; ".repeat(100)),
        format!("{}:{}", "for a in {1..50}; do ".repeat(10), "; done".repeat(10)),
        format!("f0() {{ :; }}; {}f40", doubling_calls.collect::<String>()),
        (0..200).map(|index| format!("if a; then v=${{v}}{index}; fi; ")).collect::<String>() + "echo $v",
    ] {
        let verdict = test.bash(&format!("{bomb}\n{}", DANGERS[0])).verdict();
        assert!(verdict == "deny" || verdict == "ask", "{}: {verdict}", &bomb[..30]);
    }
    // What is too large to expand is not known.
    let words = "{a,b}".repeat(30);
    test.bash(&format!("rm -rf {{/,x{words}}}")).asked("unknown-target");
    test.bash(&format!("{{rm,-rf,/,{words}}}")).asked("unknown-program");
}

#[test]
fn a_syntax_error_before_or_after_a_danger_is_never_silent() {
    let test = Test::new();
    for error in [")", "fi", "echo 'open", "echo \"$(", "if true; then", "a | | b", "echo ${", "((", "case", "a >", "`"]
    {
        for danger in DANGERS {
            test.bash(&format!("{danger}\n{error}")).denied("");
            for command in [format!("{error}\n{danger}"), format!("{danger}; {error}")] {
                assert_ne!(test.bash(&command).verdict(), "none", "{command}");
            }
        }
    }
}
