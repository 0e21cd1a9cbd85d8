//! auto-format touches only what the project itself formats. The formatters here add a space to what they are given.

use super::{assert_has, project, trusted, written};
use crate::support::Test;

/// As a filter, or on the file that is its last argument.
const SPACER: &str = r#"for last; do :; done; echo "$@" > ~/args
case "$*" in *--stdin*) cat; printf ' ';; *unmatched*) exit 1;; *) printf ' ' >> "$last";; esac"#;

fn with(files: &[(&str, &str)]) -> Test {
    let test = ["prettier", "biome", "black", "ruff"]
        .iter()
        .fold(project(&["auto-format"], ""), |test, name| test.program(name, SPACER));
    trusted(files.iter().fold(test, |test, (path, text)| test.file(path, text)))
}

fn is_formatted(test: &Test, path: &str, text: &str) -> bool {
    let output = written(test, path, text);
    assert_eq!(output.notice(), "", "{path}");
    test.read(path) != text
}

/// Each of `paths` is formatted unless it starts with `!`, also with the configs saved as Windows editors do.
#[track_caller]
fn assert_scope(files: &[(&str, &str)], paths: &str) {
    let test = with(files);
    for is_windows in [false, true] {
        for (path, text) in files.iter().filter(|_| is_windows) {
            test.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
        }
        let outcome = |path: &str| format!("{}{path}", if is_formatted(&test, path, "a\n") { "" } else { "!" });
        let found: Vec<String> = paths.split(' ').map(|path| outcome(path.trim_start_matches('!'))).collect();
        assert_eq!(found.join(" "), paths, "{files:?}");
    }
}

#[test]
fn a_script_limits_prettier_to_its_globs() {
    let manifest = r#"{"scripts": {"fmt": "prettier --write \"src/**/*.ts\" '!src/gen/**'"}, "prettier": {}}"#;
    assert_scope(&[("package.json", manifest)], "src/a.ts src/x/b.ts !src/gen/c.ts !src/a.json !b.ts !a.yaml !a.md");
    let manifest = r#"{"scripts": {"lint": "eslint . && npx prettier -c --log-level warn docs *.{js,json}"}}"#;
    assert_scope(&[("package.json", manifest)], "docs/a.md a.js !lib/a.js !a.md");
    assert_scope(&[("package.json", r#"{"scripts": {"f": "prettier -w lib"}, "prettier": {}}"#)], "!a.ts lib/a.ts");
    let manifest = r#"{"scripts": {"fmt": "cd web && yarn prettier -w ."}}"#;
    assert_scope(&[("package.json", manifest)], "web/a.yml !api/a.ts");
}

#[test]
fn a_dependency_is_no_sign_and_a_config_alone_speaks_for_code() {
    assert_scope(&[("package.json", r#"{"devDependencies": {"prettier": "^3"}}"#)], "!a.ts !a.md");
    for config in [".prettierrc", "prettier.config.mts", ".prettierrc.cts", ".biome.json"] {
        assert_scope(&[(config, "{}")], "a.ts a.css !a.md !a.yaml !a.html !package-lock.json");
    }
}

#[test]
fn commit_hooks_and_task_runners_say_what_is_formatted() {
    let pre_commit = "exclude: ^old/\nrepos:\n- repo: x\n  hooks:\n  - id: prettier\n    types_or: [ts, markdown]\n";
    let lefthook = "pre-commit:\n  commands:\n    tidy:\n      glob: '*.{ts,md}'\n      exclude: ['old/**']\n      \
        run: npx prettier --write {staged_files}\n";
    for file in [
        ("package.json", r#"{"lint-staged": {"{src,doc}/*.+(ts|md)": ["prettier --write"], "*.css": "stylelint"}}"#),
        (".lintstagedrc.yml", "'{src,doc}/**/*.{ts,md}':\n  - prettier --write\n'*.css': stylelint\n"),
        ("lint-staged.config.js", "export default {\n  '{src,doc}/*': 'prettier -w',\n  // '*': 'prettier -w'\n}"),
        (".pre-commit-config.yaml", pre_commit),
        ("lefthook.yml", lefthook),
        ("Makefile", "fmt:\n\t@npx prettier --write \\\n\t  src doc # not old\n"),
        (".github/workflows/ci.yml", "steps:\n  - name: prettier .\n    run: npx prettier --check src doc\n"),
    ] {
        assert_scope(&[file, (".prettierrc", "{}")], "src/a.ts doc/a.md !old/a.ts !a.css");
    }
}

#[test]
fn the_scripts_style_is_passed_on_and_its_mode_is_not() {
    let test = with(&[("package.json", r#"{"scripts": {"f": "prettier --check --no-semi --tab-width 4 ."}}"#)]);
    assert!(is_formatted(&test, "a.ts", "a\n"));
    assert!(test.read("~/args").starts_with("--no-semi --tab-width=4 --stdin-filepath "));
}

#[test]
fn pythons_formatters_keep_to_their_excludes_and_paths() {
    let black = "[tool.black]\nextend-exclude = '''\n/(\n  migrations # Generated.\n)/$\n| _pb2\\.py$\n'''\n";
    assert_scope(&[("pyproject.toml", black)], "a.py !app/migrations/a.py !a_pb2.py !build/a.py");
    let makefile = ("Makefile", "deps:\n\tpip install black ruff\nfmt:\n\tpython -m black --exclude old src\n");
    assert_scope(&[makefile], "src/a.py !src/old/a.py !tools/a.py");
    assert_scope(&[("ruff.toml", ""), ("justfile", "fmt:\n  uv run ruff format src\n")], "src/a.py !tools/a.py");
    let lints = (".pre-commit-config.yaml", "repos:\n- repo: x\n  hooks:\n  - id: ruff\n");
    assert_scope(&[("ruff.toml", ""), lints], "!a.py");
}

#[test]
fn templates_and_open_conflicts_are_left_alone_where_everything_is_formatted() {
    let test = with(&[("package.json", r#"{"scripts": {"f": "prettier -w ."}}"#), ("ruff.toml", "")]);
    let conflict = "<<<<<<< HEAD\r\na\r\n=======\r\nb\r\n>>>>>>> main\r\n";
    for (path, text) in [
        ("chart/a.yaml", "name: {{ .Values.name }}\n"),
        ("a.html", "{% block a %}<p>{% endblock %}\n"),
        ("a.json", "{\"port\": {{ port }}}\n"),
        ("a.yml", "a: <%= ENV['A'] %>\n"),
        ("a.py", "port = {{ port }}\n"),
        ("a.md", conflict),
        ("a.ts", conflict),
    ] {
        assert!(!is_formatted(&test, path, text), "{text}");
    }
    for (path, text) in [
        ("ci.yml", "if: ${{ always() }}\n"),
        ("a.tsx", "<a style={{ top }} />\n"),
        ("a.vue", "<p>{{ a }}</p>\n"),
        ("en.json", "{\"hi\": \"Hi {{ name }}\"}\n"),
        ("a.md", "Title\n=======\n\nWrite `{{ x }}`.\n"),
    ] {
        assert!(is_formatted(&test, path, text), "{text}");
    }
}

#[test]
fn a_config_that_cannot_be_read_is_named_and_formats_nothing() {
    for (config, text, path) in [
        ("package.json", r#"{"scripts": {"fmt": "prettier -w src"#, "a.ts"),
        ("pyproject.toml", "[tool.black]\nextend-exclude = 'old", "a.py"),
    ] {
        let test = with(&[(config, text), (".prettierrc", "{}")]);
        assert_has(&written(&test, path, "a\n").notice(), &format!("{config} has a syntax error"));
        assert!(!is_formatted(&test, path, "a\n"));
    }
}
