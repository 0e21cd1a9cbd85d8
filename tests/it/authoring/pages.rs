//! What the manual shows is what works.

use crate::support::{CHECKOUT, Test};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use rhook::sys::files;
use std::path::Path;

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{CHECKOUT}/{path}")).unwrap()
}

fn names_in(folder: &str) -> Vec<String> {
    Vec::from_iter(files::walk(&format!("{CHECKOUT}/{folder}")).unwrap().iter().map(|name| format!("{folder}/{name}")))
}

fn pages() -> impl Iterator<Item = String> {
    names_in("docs").into_iter().filter(|name| name.ends_with(".md")).chain(["README.md".into(), "CHANGELOG.md".into()])
}

/// What may follow the `#` of a link to this page, as GitHub derives it from each heading.
fn anchors(page: &str) -> Vec<String> {
    let text = read(page);
    let (mut events, mut found) = (Parser::new(&text), Vec::new());
    while events.any(|event| matches!(event, Event::Start(Tag::Heading { .. }))) {
        let inside = events.by_ref().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
        let title = String::from_iter(inside.filter_map(|event| match event {
            Event::Text(text) | Event::Code(text) => Some(text.to_lowercase().replace(' ', "-")),
            _ => None,
        }));
        found.push(title.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""));
    }
    found
}

/// The code blocks of the manual in one language, each with its page.
fn blocks(language: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for page in pages() {
        let text = read(&page);
        let mut events = Parser::new(&text);
        let opening = Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language.into())));
        while events.any(|event| event == opening) {
            let lines = events
                .by_ref()
                .map_while(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None });
            found.push((page.clone(), lines.collect()));
        }
    }
    assert!(!found.is_empty());
    found
}

#[test]
fn every_link_leads_somewhere_and_the_readme_names_every_page() {
    let mut broken = Vec::new();
    for page in pages() {
        assert!(page == "README.md" || read("README.md").contains(&format!("({page})")), "the README lacks {page}");
        for event in Parser::new(&read(&page)) {
            let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone().into() } else { Path::new(&page).with_file_name(file) };
            let has_anchor = || anchor.is_empty() || anchors(target.to_str().unwrap()).iter().any(|own| own == anchor);
            let is_sound = file.starts_with("https://") || Path::new(CHECKOUT).join(&target).exists() && has_anchor();
            if !is_sound {
                broken.push(format!("{page}: {dest_url}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_whole_hook_in_the_manual_is_clean_and_passes_its_examples() {
    for (page, code) in blocks("rhai").into_iter().filter(|(_, code)| code.contains("//! on:")) {
        let test = Test::new().user_hook("shown", &code);
        for command in ["check"].into_iter().chain(code.contains("//! example:").then_some("test")) {
            let output = test.rhook(&[command]);
            assert!(
                output.code == Some(0) && !output.stdout.contains("warning:"),
                "{page}:\n{code}\n{}",
                output.stdout
            );
        }
    }
}

#[test]
fn every_case_file_in_the_manual_passes() {
    for (_, cases) in blocks("jsonl") {
        Test::new().file("cases.jsonl", cases).rhook(&["test", "cases.jsonl"]).success();
    }
}

#[test]
fn the_cookbook_is_short_tested_and_shown_as_it_is() {
    Test::new().rhook(&["test", &format!("{CHECKOUT}/cookbook")]).success();
    let (scenarios, hooks): (Vec<_>, Vec<_>) =
        names_in("cookbook").into_iter().partition(|name| name.ends_with(".test.rhai"));
    let shown = blocks("rhai");
    for name in hooks {
        let code = read(&name);
        assert!(code.lines().count() <= 15, "{name} is too long");
        assert!(shown.contains(&("docs/cookbook.md".to_owned(), code)), "docs/cookbook.md differs from {name}");
    }
    for (page, code) in shown.iter().filter(|(page, code)| page == "docs/tools.md" && code.starts_with("scenario(")) {
        assert!(scenarios.iter().any(|name| read(name).contains(code)), "{page} shows an untested scenario");
    }
}

#[test]
fn the_cookbook_asks_kubectl_about_the_kubeconfig_that_the_command_uses() {
    let test = Test::new()
        .only(&format!("{CHECKOUT}/cookbook/kubectl-prod.rhai"))
        .program("kubectl", r#"cat "${KUBECONFIG:-$HOME/default}""#)
        .file("~/default", "staging\n")
        .file("ops/live", "prod-eu\n");
    test.bash("kubectl delete pod api").silent();
    test.bash("kubectl --kubeconfig ops/live delete pod api").asked("prod-eu");
    test.bash("cd ops && KUBECONFIG=live kubectl delete pod api").asked("prod-eu");
    test.env("KUBECONFIG", "ops/live").bash("kubectl delete pod api").asked("prod-eu");
}

#[test]
fn generated_docs_are_current() {
    for (page, args) in [("docs/reference.md", &["docs"][..]), ("docs/hooks.md", &["docs", "--hooks"])] {
        let generated = Test::new().rhook(args).success().stdout;
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(format!("{CHECKOUT}/{page}"), &generated).unwrap();
        }
        assert!(read(page) == generated, "{page} is stale; run `UPDATE_DOCS=1 cargo test generated_docs`");
    }
}

#[test]
fn the_page_of_hooks_has_every_hook_setting_and_rule() {
    let page = Test::new().rhook(&["docs", "--hooks"]).success().stdout;
    for name in [names_in("scripts"), names_in("stdlib")].concat() {
        for line in read(&name).lines() {
            let declared = ["//! id: ", "//! setting: ", "//! rule: "].iter().find_map(|key| line.strip_prefix(key));
            let word = declared.and_then(|rest| rest.split_whitespace().next());
            assert!(word.is_none_or(|word| page.contains(&format!("`{word}`"))), "{name}: {line}");
        }
    }
}
