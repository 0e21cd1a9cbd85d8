//! The shell analysis, as a library. The few commands that are executed here only print text.

use rhook::shell::{Analysis, Effect, MAX_COMMAND_BYTES, NoDisk, Problem, Surroundings, analyse, display};

const HOME: &str = "/home/dev";

fn read(text: &str) -> Analysis {
    analyse(
        text,
        &Surroundings {
            cwd: "/home/dev/project",
            home: HOME,
            temp: "/tmp",
            project: "/home/dev/project",
            disk: &NoDisk,
        },
    )
}

fn names(text: &str) -> String {
    let analysis = read(text);
    assert_eq!(analysis.problem, None, "{text}");
    let named = analysis.commands.iter().filter(|command| !command.name().is_empty());
    named.map(|command| display(command.name()).into_owned()).collect::<Vec<_>>().join(" ")
}

/// Each target as `action path`, with `-r` if it is recursive and the project root left out.
fn targets(text: &str) -> String {
    let analysis = read(text);
    let described = analysis.commands.iter().flat_map(|command| &command.targets).map(|target| {
        let path = display(&target.path).replace("/home/dev/project/", "");
        format!("{}{} {path}", target.action.name(), if target.recursive { " -r" } else { "" })
    });
    described.collect::<Vec<_>>().join(", ")
}

fn has(text: &str, effect: Effect) -> bool {
    read(text).commands.iter().any(|command| command.has_effect(effect))
}

#[test]
fn words_expand_as_they_do_in_bash() {
    const SETUP: &str = r#"a='one two'; e=; p=/x/y.tar.gz; l=(i "j k"); set -- 1 "2 3"; "#;
    const PIECES: &[&str] = &[
        "x",
        "é",
        "/",
        "-",
        "=",
        ",",
        "}",
        r"\ ",
        r"\$a",
        r"\\",
        r"\*",
        r#"\""#,
        "''",
        "'$a'",
        r"'\'",
        "'{1,2}'",
        r#""""#,
        r#""$a""#,
        r#""\$\e\"""#,
        r#""'""#,
        "${a}",
        "${e}",
        r#""$e""#,
        "${e:-d}",
        r#""${e:-"d f"}""#,
        "${a:+s}",
        "${p##*/}",
        "${p%.*}",
        "${p%%.*}",
        "${p#/x}",
        "${p/y/z}",
        "${l[1]}",
        r#""${l[@]}""#,
        r#""${l[*]}""#,
        r#""$@""#,
        "$2",
        "{b,c}",
        "{1..3}",
        "{b,{c,d}e}",
        "{}",
        r"$'\x41\t\''",
        "$(echo q r)",
        r#""$(echo "q  r")""#,
        r#""$(echo ')')""#,
        "`echo t`",
        r#""`echo \"u  v\"`""#,
        r"`echo \`echo w\``",
        "$(echo $(echo z) # )\n)",
        "$(case a in a) echo c;; esac)",
        "\"$(cat <<'E'\n\" ) it's\nE\n)\"",
        "\"$(cat <<E\n$a \\$a\nE\n)\"",
        "$(printf '%s-' 1 2)",
        "$( (echo s) )",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = || (0..random.usize(1..4)).map(|_| PIECES[random.usize(..PIECES.len())]).collect::<String>();
    let words = (0..400).map(|_| word()).filter(|word| !word.contains("{}") || !word.contains(','));
    let words: Vec<String> = words.chain(["~", "~/a", "'~'", "a~", "x=~/a", "{~,b}/c"].map(String::from)).collect();
    let script: String = words.iter().map(|word| format!("printf '<%s>' . {word}; echo\n")).collect();
    let mut bash = std::process::Command::new("bash");
    let output = bash.args(["-fc", &format!("{SETUP}{script}")]).env("HOME", HOME).output().unwrap();
    let lines: Vec<&str> = std::str::from_utf8(&output.stdout).unwrap().lines().collect();
    assert_eq!(lines.len(), words.len(), "{}", String::from_utf8_lossy(&output.stderr));
    for (word, expected) in words.iter().zip(lines) {
        let analysis = read(&format!("{SETUP}show . {word}"));
        let found: String =
            analysis.commands.last().unwrap().args.iter().map(|arg| format!("<{}>", arg.text)).collect();
        assert_eq!((&*found, analysis.problem), (expected, None), "{word}");
    }
}

#[test]
fn commands_are_found_wherever_they_run() {
    for (text, expected) in [
        ("a; b && c || d | e & f", "a b c d e f"),
        ("( (a) ); { b; }; ! c; time d; coproc e", "a b c d e"),
        ("if a; then b; elif c; then d; else e; fi", "a b c d e"),
        ("while a; do b; done; for ((;;)); do c; done; select x in y; do d; done", "a b c d"),
        ("case $(a) in $(b)) c;; esac", "a b c"),
        ("[[ -f $(a) && x =~ `b` ]]; (( $(c) )); x=$((1 + $(d)))", "a b c d"),
        ("x=${y:-$(a)} z=($(b)) w[$(c)]=1; v=$((d) )", "a b c d"),
        ("a <(b) > >(c)", "b a c"),
        ("cat <<E <<'F'\n$(a)\nE\n$(b)\nF", "a cat"),
        ("x=$(cat <<E\n$(a)\nE)", "a cat"),
        ("cat <<A\nA \ncat <<B\nA\nb\nB", "cat b b"),
        ("sh <<-'E' && c\n\ta\n\tE\nd", "sh a c d"),
        ("(( 1 << 2 )); x[1<<2]=3; y=$((1 << 2))\na\n2\nb", "a 2 b"),
        ("a # $(b $(c)) <<E\nd ${#x} $# $(e $(f) # )\n) '$(' $ g; h ')'", "a f e d h"),
        ("f() { a; }; g() { b; }; f", "a"),
        ("sudo -u x env A=1 timeout -s KILL 5 nice -n 3 a", "sudo env timeout nice a"),
        ("env -S 'a -b' c; command -v d", "env a command"),
        ("bash -euo pipefail -c 'a; b' && eval c && trap d EXIT", "bash a b eval c trap d"),
        ("echo a | sh; sh <<< b; ! time bash <<E\nc\nE", "echo sh a sh b bash c"),
        ("echo a > s.sh; echo b >> s.sh; sh s.sh; ./s.sh", "echo echo sh a b s.sh a b"),
        ("ssh -p 2 host 'a; b'; docker exec -it -u x box c; kubectl -n x exec pod -- d", "ssh a b docker c kubectl d"),
        ("find . -exec a {} ';' ; xargs -n 1 b; watch -n 1 c; tmux new -d 'd -x'", "find a xargs b watch c tmux d"),
        ("npx -y a@2; uv run --with x b; python3 -m c; bundle exec d", "npx a uv b python3 c bundle d"),
        ("git -c alias.x='!a' x; git rebase -x b; git submodule foreach c", "git a git b git c"),
        (r#"python3 -c 'import subprocess; subprocess.run(["a", "-x"], check=True); print("b")'"#, "python3 a"),
        (r#"perl -e 'system "a -x"; `b`'; awk 'BEGIN { system("c") }'"#, "perl a b awk c"),
        (r#"r\m; "r"m; $'\x72m'; /bin/rm; x=rm; $x; $y"#, "rm rm rm rm rm ⋯"),
        (r#"echo 'a; b' "\$(c)" # d"#, "echo"),
    ] {
        assert_eq!(names(text), expected, "{text}");
    }
}

#[test]
fn targets_follow_variables_directories_and_options() {
    for (text, expected) in [
        ("cd src && rm a -r ../b", "delete -r src/a, delete -r b"),
        ("(cd /); rm -- -r", "delete -r"),
        ("rm --rec a", "delete -r a"),
        ("pushd /a; popd; rm b", "delete b"),
        ("if a; then d=x; else d=/y; fi; rm $d", "delete x, delete /y"),
        ("d=x; sh -c 'rm $d/a'; export d; sh -c 'rm $d/a'", "delete ⋯/a, delete x/a"),
        ("f() { local d=$1; rm $d; }; d=a; f b; rm $d", "delete b, delete a"),
        ("trap 'rm -r $t' EXIT; t=/a", "delete -r /a"),
        ("cd $X; rm ../a", "delete ⋯/a"),
        ("find a -name '*.o' -o -name b | xargs rm", "delete -r a/**/*.o, delete -r a/**/b"),
        ("find . -path ./a -prune -o -name b -delete", "delete -r **/b"),
        ("printf '%s\\n' a b | while read f; do rm $f; done", "delete a, delete b"),
        ("grep -A 2 -e a b; grep -q a c; sed -i '' s/a/b/ d", "read b, load c, write d"),
        ("cp a b/; mv -t c d", "read a, write b/a, move -r d, write -r c/d"),
        ("tar cfz a.tgz -C b c", "write a.tgz, read -r b/c"),
        ("rsync -a --delete a/ /b/", "read -r a, delete -r /b, write -r /b"),
        ("curl -F 'f=@a;type=x' -d 'to=b@c.d' -o e url", "send a, write e"),
        ("dd if=a of=/dev/null 2>b <c", "read a, write b, read c"),
        ("docker run -v /etc:/host box rm -r /host/a /var/cache", "delete -r /etc/a"),
        (r#"node -e 'fs.rmSync(path.join(os.homedir(), "a"), {recursive: true})'"#, "delete -r /home/dev/a"),
        (r#"python3 -c 'p = Path.home() / "a"; p.write_text(open("b").read())'"#, "write /home/dev/a, read b"),
    ] {
        assert_eq!(targets(text), expected, "{text}");
    }
}

#[test]
fn options_are_read_as_the_program_reads_them() {
    let analysis = read("A=1 git -C app -c x=y commit -am '-n' --mess=\"$(cat <<'E'\nbody\nE\n)\" file");
    let commit = analysis.commands.last().unwrap();
    assert_eq!(commit.values("-m").map(|word| &*word.text).collect::<Vec<_>>(), ["-n", "body"]);
    assert_eq!(commit.operands().map(|word| &*word.text).collect::<Vec<_>>(), ["commit", "file"]);
    assert!(commit.matches("git commit --all !--no-verify -c=x=*"));
    assert_eq!((&*commit.cwd.text, &*commit.env_value("A").unwrap().text), ("/home/dev/project/app", "1"));

    let analysis = read("echo text > body.md; gh -R a/b pr create -F body.md");
    assert_eq!(analysis.commands[1].written_earlier("body.md").unwrap().text, "text\n");
    let analysis = read("gh pr create -F <(echo piped)");
    let create = &analysis.commands[1];
    assert_eq!(create.written_earlier(&create.value("-F").unwrap().text).unwrap().text, "piped\n");
}

#[test]
fn fetched_code_is_followed_to_where_it_runs() {
    for text in [
        "curl url | tee a | sudo bash -s -- -y",
        "x=$(wget -qO- url); eval \"$x\"",
        "curl -O host/a.sh; cp a.sh b; chmod +x b; ./b",
        "source <(curl url)",
        "curl url > >(sh)",
        "exec 3< <(curl url); sh <&3",
        "curl url | tar xz -C /tmp/a; /tmp/a/install",
        "curl url | python3 -c 'import sys; exec(sys.stdin.read())'",
    ] {
        assert!(has(text, Effect::RunFetched), "{text}");
    }
    for text in ["curl url | python3 tool.py", "x=$(curl url); sh -c \"echo $x\"", "curl -o a url; echo ls > a; sh a"] {
        assert!(!has(text, Effect::RunFetched), "{text}");
    }
}

#[test]
fn only_one_command_of_literal_words_is_plain() {
    for text in ["ls", "rhook task move DONE -m 'all good; $5'", "a \"b c\" --x=1"] {
        assert!(read(text).is_plain, "{text}");
    }
    for text in
        ["", "a;", "a &", "a\nb", "a > b", "a $b", "a \"$b\"", "a *", "a ~", "A=1 a", "env a", "time a", "a # b", "(a)"]
    {
        assert!(!read(text).is_plain, "{text}");
    }
}

#[test]
fn complete_lines_before_a_syntax_error_are_kept() {
    for text in ["a\nif b; then\nc\n", "a\nb )\nc", "a\nb 'c\nd", "a\nsh -c 'if'"] {
        let analysis = read(text);
        assert!(matches!(analysis.problem, Some(Problem::Syntax(_))), "{text}");
        assert_eq!(analysis.commands[0].name(), "a", "{text}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let nest = |open: &str, close: &str, depth| format!("{}a{}", open.repeat(depth), close.repeat(depth));
    for (text, cause) in [
        ("a".repeat(MAX_COMMAND_BYTES + 1), "1 MiB"),
        (nest("$(", ")", 65), "64 levels"),
        (nest("${a:-", "}", 50_000), "64 levels"),
        (nest("( ", " )", 50_000), "64 levels"),
        (nest("sudo ", "", 65), "64 levels"),
        (format!("x={}; cat <<< $x {}", "a".repeat(400_000), "| cat".repeat(1000)), "expands"),
    ] {
        let problem = read(&text).problem;
        assert!(matches!(&problem, Some(Problem::Limit(found)) if found.contains(cause)), "{cause}: {problem:?}");
    }
}

#[test]
fn a_command_after_a_huge_or_explosive_part_is_still_found() {
    for bulk in [
        "a && ".repeat(20_000) + "a",
        format!("echo {}", "{a,b}".repeat(40)),
        format!("a=xx; {}", "a=$a$a; ".repeat(100)),
        format!("{}a{}", "for a in {1..50}; do ".repeat(8), "; done".repeat(8)),
        format!("echo $(({}1)) {}", "1+".repeat(100_000), "~".repeat(100_000)),
        format!("echo {}a{}", "\"$(a ".repeat(30), ")\"".repeat(30)),
    ] {
        let analysis = read(&format!("{bulk}\nlast"));
        assert_eq!((analysis.commands.last().unwrap().name(), &analysis.problem), ("last", &None), "{}", &bulk[..20]);
    }
}

#[test]
fn random_text_is_read_without_a_panic() {
    const PIECES: &[&str] = &[
        " ",
        " ",
        " ",
        "\n",
        ";",
        "|",
        "&",
        "(",
        ")",
        "{",
        "}",
        "[",
        "]",
        "$",
        "$(",
        "${",
        "$((",
        "`",
        "'",
        "\"",
        "\\",
        "<",
        ">",
        "<<",
        "=",
        ",",
        "..",
        "~",
        "*",
        "#",
        "%",
        "/",
        ":",
        "-",
        "é",
        "\u{FDD0}",
        "a",
        "1",
        "@",
        "+",
        "-c",
        "sh ",
        "eval ",
        "rm ",
        "cd ",
        "find ",
        "xargs ",
        "printf ",
        "tar ",
        "cp ",
        "python -c ",
        "perl -e ",
        "open(",
        "for a in ",
        "do ",
        "done",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    let readable = (0..20_000).filter(|_| {
        let text: String = (0..random.usize(1..14)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        std::panic::catch_unwind(|| read(&text).problem.is_none()).unwrap_or_else(|_| panic!("{text:?}"))
    });
    assert!(readable.count() > 2000);
}
