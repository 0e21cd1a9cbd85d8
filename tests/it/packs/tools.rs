//! With the real programs, which must be on `PATH`. `.ci/run` runs the tests of those that it installs.

use super::{assert_has, project, trusted, written};
use crate::support::Test;
use std::env;

/// A trusted project with `hook` on.
fn project_with(program: &str, hook: &str) -> Test {
    let is_installed = env::split_paths(&env::var_os("PATH").unwrap()).any(|dir| dir.join(program).is_file());
    assert!(is_installed, "{program} is not on PATH");
    // rustup would look for its toolchains in the throwaway home.
    let rustup = env::var("RUSTUP_HOME").unwrap_or_else(|_| env::var("HOME").unwrap() + "/.rustup");
    let patient = "[auto-format]\ntimeout_s = 120\n[typecheck]\ntimeout_s = 180";
    trusted(project(&[hook], patient).env("RUSTUP_HOME", &rustup).env("OCTO_HOOK_PROFILE", "strict"))
}

/// The file is tidied in one line, a tidy one passes in silence, and a broken one is left as it is.
#[track_caller]
fn assert_formats(test: &Test, program: &str, path: &str, messy: &str, tidy: &str) {
    let told = format!("[post:edit:auto-format] {program} reformatted {path}.");
    assert_eq!((written(test, path, messy).context(), test.read(path).as_str()), (told, tidy));
    written(test, path, tidy).silent();
    let broken = written(test, path, "( (");
    assert_has(&broken.context(), &format!("{program} failed: "));
    assert!(broken.verdict() == "none" && broken.context().lines().count() <= 5, "{broken:?}");
    assert_eq!(test.read(path), "( (");
}

#[test]
#[ignore = "needs rustfmt"]
fn rustfmt_formats_one_file_in_its_edition() {
    let test = project_with("rustfmt", "auto-format")
        .file("Cargo.toml", "[package]\nname = \"shop\"\nedition = \"2021\"\n")
        .file("src/cart.rs", "fn  messy( ){}");
    let (messy, tidy) = ("mod cart;mod later;async fn  a( ){}", "mod cart;\nmod later;\nasync fn a() {}\n");
    assert_formats(&test, "rustfmt", "src/lib.rs", messy, tidy);
    assert_eq!(test.read("src/cart.rs"), "fn  messy( ){}");
}

#[test]
#[ignore = "needs ruff"]
fn ruff_formats_what_its_config_does_not_exclude() {
    let test = project_with("ruff", "auto-format").file("pyproject.toml", "[tool.ruff]\nexclude = [\"old\"]\n");
    assert_formats(&test, "ruff", "a; b.py", "x=[1,\n2]", "x = [1, 2]\n");
    written(&test, "old/a.py", "x=1").silent();
}

#[test]
#[ignore = "needs black"]
fn black_formats_what_its_config_does_not_exclude() {
    let test = project_with("black", "auto-format").file("pyproject.toml", "[tool.black]\nextend-exclude = 'old/'\n");
    assert_formats(&test, "black", "a.py", "x=['é',\r\n2]", "x = [\"é\", 2]\r\n");
    written(&test, "old/a.py", "x=1").silent();
}

#[test]
#[ignore = "needs gofmt"]
fn gofmt_formats() {
    let test = project_with("gofmt", "auto-format").file("go.mod", "module shop\n");
    assert_formats(&test, "gofmt", "a.go", "package shop\nvar a=1", "package shop\n\nvar a = 1\n");
}

#[test]
#[ignore = "needs prettier"]
fn prettier_formats_what_is_not_ignored() {
    let test = project_with("prettier", "auto-format")
        .file("web/.prettierrc", r#"{"semi": false}"#)
        .file(".prettierignore", "web/old\n");
    assert_formats(&test, "prettier", "web/(shop)/[id].ts", "let  a=1;", "let a = 1\n");
    written(&test, "web/old/a.ts", "let  a=1;").silent();
}

#[test]
#[ignore = "needs biome"]
fn biome_formats_what_its_config_includes() {
    let test = project_with("biome", "auto-format").file(".biome.json", r#"{"files": {"includes": ["**", "!old"]}}"#);
    assert_formats(&test, "biome", "a.ts", "let  a='✔'", "let a = \"✔\";\n");
    written(&test, "old/a.ts", "let  a=1").silent();
}

#[test]
#[ignore = "needs biome and prettier"]
fn prettier_formats_where_biome_only_lints() {
    let test = project_with("biome", "auto-format").file("prettier.config.mjs", "export default { semi: false };");
    for config in [r#"{"formatter": {"enabled": false}}"#, r#"{"javascript": {"formatter": {"enabled": false}}}"#] {
        test.write("biome.json", config);
        assert_has(&written(&test, "a.ts", "let  a=1;").context(), "prettier reformatted a.ts");
        assert_eq!(test.read("a.ts"), "let a = 1\n");
    }
}

#[test]
#[ignore = "needs tsc"]
fn tsc_checks_a_project_against_the_sources_of_those_it_refers_to() {
    let config = |more: &str| format!(r#"{{"extends": "../base.json", "include": ["src"], {more}}}"#);
    let test = project_with("tsc", "typecheck")
        .file("tsconfig.json", r#"{"files": [], "references": [{"path": "core"}, {"path": "app"},],}"#)
        .file("base.json", r#"{"compilerOptions": {"composite": true, "module": "nodenext", "types": []}}"#)
        .file("core/package.json", r#"{"name": "@shop/core", "types": "dist/index.d.ts"}"#)
        .file("core/tsconfig.json", config(r#""compilerOptions": {"outDir": "dist", "rootDir": "src"}"#))
        .file("core/src/index.ts", "export const price = 1;\n")
        .file("app/tsconfig.json", config(r#""references": [{"path": "../core"}]"#));
    for from in ["../../core/src/index", "@shop/core"] {
        let typed = |kind: &str| format!("import {{ price }} from '{from}';\nexport const a: {kind} = price;\n");
        let told = written(&test, "app/src/a.ts", &typed("string")).context();
        assert_has(&told, "tsc found 1 error:\napp/src/a.ts:2: error TS2322");
        written(&test, "app/src/a.ts", &typed("number")).silent();
    }
    let left = test.git(&["status", "--porcelain", "-uall", "app", "core"]);
    assert_eq!(left.lines().count(), 5, "{left}");

    // With one config at the root for all, each project is found by its files.
    test.write("tsconfig.json", r#"{"files": [], "references": [{"path": "core"}, {"path": "./cli.json"}]}"#);
    test.write("cli.json", r#"{"extends": "./base", "include": ["cli/**/*.ts"], "references": [{"path": "core"}]}"#);
    let told = written(&test, "cli/a.ts", "import { price } from '@shop/core';\nprice.trim();\n").context();
    assert_has(&told, "tsc found 1 error:\ncli/a.ts:2: error TS2339");
}

#[test]
#[ignore = "needs tsc"]
fn tsc_reports_the_edited_file_alone() {
    let test = project_with("tsc", "typecheck").file("web/b.ts", "export const b: string = 1;\n");
    let by_reference = "{\n  // As Vite makes it.\n  \"files\": [], \"references\": [{\"path\": \"./app.json\"}]}";
    test.write("web/app.json", r#"{"include": ["*.ts"]}"#);
    for config in ["{}", by_reference] {
        test.write("web/tsconfig.json", config);
        let told = written(&test, "web/a.ts", "\nexport const a: number = 'x';\n").context();
        assert_has(&told, "tsc found 1 error:\nweb/a.ts:2: error TS2322");
        written(&test, "web/a.ts", "export const a = 1;\n").silent();
    }
    assert!(!test.path("web/a.js").exists());
}

#[track_caller]
fn assert_checks_python(test: &Test, program: &str) {
    test.write("b.py", "b: str = 1\n");
    let told = written(test, "a.py", "import b\na: int = 'x'\n").context();
    assert_has(&told, &format!("{program} found 1 error:\na.py:2: error: "));
    written(test, "a.py", "import b\na: int = 1\n").silent();
}

#[test]
#[ignore = "needs mypy"]
fn mypy_reports_the_edited_file_alone() {
    let shown = "show_error_end = true\nshow_error_context = true\nshow_absolute_path = true\npretty = true\n";
    for options in ["", shown] {
        assert_checks_python(&project_with("mypy", "typecheck").file("mypy.ini", format!("[mypy]\n{options}")), "mypy");
    }
}

#[test]
#[ignore = "needs pyright"]
fn pyright_reports_the_edited_file_alone() {
    assert_checks_python(&project_with("pyright", "typecheck").file("pyrightconfig.json", "{}"), "pyright");
}

#[test]
#[ignore = "needs mypy"]
fn mypy_reports_a_broken_caller_among_the_files_of_its_config() {
    let test = project_with("mypy", "slow-typecheck")
        .file("pyproject.toml", "[tool.mypy]\r\nstrict = false\r\n\r\nfiles = [\"src\"]\r\n")
        .file("old.py", "a: int = 'x'\n")
        .file("src/b.py", "from a import f\nf(1)\n");
    written(&test, "src/a.py", "def f(n: int) -> None: ...\n").silent();
    assert_has(&written(&test, "src/a.py", "def f() -> None: ...\n").context(), "1 error:\nsrc/b.py:2: error: ");
}

#[test]
#[ignore = "needs cargo"]
fn cargo_reports_a_broken_caller_once() {
    let test = project_with("cargo", "slow-typecheck")
        .file("Cargo.toml", "[workspace]\nmembers = [\"shop\"]\nresolver = \"2\"\n")
        .file("shop/Cargo.toml", "[package]\nname = \"shop\"\nedition = \"2021\"\n")
        .file("shop/src/lib.rs", "mod cart;\npub fn total() { cart::add(1) }\n");
    written(&test, "shop/src/cart.rs", "pub fn add(unused: u8) {}\n").silent();
    let told = written(&test, "shop/src/cart.rs", "pub fn add() {}\n").context();
    assert_has(&told, "cargo found 1 error:\nshop/src/lib.rs:2: error[E0061]");
    written(&test, "shop/src/cart.rs", "pub fn add() {}\n\n").silent();
}

#[test]
#[ignore = "needs go"]
fn go_vet_reports_a_broken_caller() {
    let test = project_with("go", "slow-typecheck")
        .file("go.mod", "module shop\n")
        .file("b.go", "package shop\n\nfunc total() { add(1) }\n");
    written(&test, "a.go", "package shop\n\nfunc add(n int) {}\n").silent();
    assert_has(&written(&test, "a.go", "package shop\n\nfunc add() {}\n").context(), "1 error:\nb.go:3: ");
}

#[test]
#[ignore = "needs ruff"]
fn the_commands_in_the_manual_work() {
    let manual = include_str!("../../../docs/packs.md");
    let commands = manual.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0;
    let test =
        project_with("ruff", "quality").config(&format!("enable = [\"auto-format\", \"typecheck\"]\n{commands}"));
    let told = written(&test, "a.py", "x=missing").context();
    assert_has(&told, "ruff reformatted a.py");
    assert_has(&told, "ruff found 1 error:\na.py:1: ");
}
