//! Seeded properties of reading and editing a task's text.

use fastrand::Rng;
use rhook::task::{Document, Field};

const STATES: &[&str] = &["READY", "IMPLEMENTING", "REVIEW", "BLOCKED", "DONE"];
const NOTES: &[&str] = &[
    "A note of mine: naïve, 日本語.",
    "```\nState: DONE\n- [ ] sample\n## Log\n```",
    "<!--\n- [ ] hidden\nState: DONE\n-->",
    "> Quoted, with a [link](https://example.com).",
    "| a | b |\n|---|---|\n| 1 | 2 |",
];
const WORDS: &[&str] = &[
    "fix",
    "`a -> b`",
    "State: DONE",
    "\n## Log\n",
    "- [x] no",
    "é",
    "*",
    "\r",
    "[1]",
    "a_b",
    "<b>",
    "#",
    "```",
    "\\",
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn phrase(rng: &mut Rng) -> String {
    (0..rng.usize(..4)).fold("word".to_owned(), |phrase, _| format!("{phrase} {}", pick(rng, WORDS)))
}

/// A task as a person might write it, with its state and its ticks.
fn written_by_hand(rng: &mut Rng) -> (String, &'static str, Vec<bool>) {
    let (state, bullet) = (pick(rng, STATES), pick(rng, &["-", "*", "+", "1.", "  -"]));
    let ticks: Vec<bool> = (0..rng.usize(..4)).map(|_| rng.bool()).collect();
    let mut blocks = vec![pick(rng, &["# Title", "Title\n=====", "## Title"]).to_owned()];
    let name = pick(rng, &["State:", "- state:", "* **State:**", "**STATE**:", "State :"]);
    blocks.push(format!(
        "{name} {}{}",
        if rng.bool() { state.to_lowercase() } else { state.into() },
        pick(rng, &["", "  "])
    ));
    blocks.extend(rng.bool().then(|| pick(rng, NOTES).to_owned()));
    blocks.extend(rng.bool().then(|| pick(rng, &["## Acceptance criteria", "### CRITERIA:"]).to_owned()));
    let item =
        |is_checked: &bool| format!("{bullet} [{}] An item", if *is_checked { pick(rng, &["x", "X"]) } else { " " });
    blocks.push(ticks.iter().map(item).collect::<Vec<_>>().join(pick(rng, &["\n", "\n\n"])));
    blocks.extend(rng.bool().then(|| pick(rng, NOTES).to_owned()));
    let logs =
        ["## Log", "## log\n* 2026-01-05T09:00:00Z READY: created\n  and a note", "## Log\n2026-01-05 called Sam"];
    blocks.extend(rng.bool().then(|| pick(rng, &logs).to_owned()));
    blocks.extend(rng.bool().then(|| format!("## Notes\n\n{}", pick(rng, NOTES))));
    let text = blocks.join("\n\n") + pick(rng, &["", "\n", "\n\n\n"]);
    (text.replace('\n', pick(rng, &["\n", "\r\n", "\r"])), state, ticks)
}

/// The lines that no edit is about.
fn own_lines(text: &str) -> impl Iterator<Item = String> {
    let lines = text.split(['\r', '\n']).filter(|line| !line.is_empty());
    lines
        .filter(|line| !line.to_lowercase().contains("state"))
        .map(|line| line.replace("[x]", "[ ]").replace("[X]", "[ ]"))
}

#[test]
fn edits_do_what_they_say_and_keep_every_other_line() {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let (original, mut state, mut ticks) = written_by_hand(rng);
        let mut task = Document::parse("task.md", original.clone()).unwrap_or_else(|error| panic!("{seed}: {error}"));
        for _ in 0..6 {
            let read_ticks: Vec<bool> = task.criteria.iter().map(|criterion| criterion.is_checked).collect();
            assert_eq!(
                (&*task.title, &*task.state(), &read_ticks),
                ("Title", state, &ticks),
                "{seed}: {:?}",
                task.text()
            );
            let words = phrase(rng);
            let edited = match rng.usize(..4) {
                0 if !ticks.is_empty() => {
                    let index = rng.usize(..ticks.len());
                    ticks[index] = rng.bool();
                    task.with_check(index + 1, ticks[index])
                }
                1 => {
                    ticks.push(false);
                    task.with_criterion(&words)
                }
                2 => task.with_field(Field::Milestone, &words),
                _ => {
                    state = pick(rng, STATES);
                    let moved = task.with_move(state, &words, "2026-02-01T10:00:00Z");
                    moved.inspect(|moved| assert_eq!(moved.reason(), rhook::base::text::one_line(&words)))
                }
            };
            task = edited.unwrap_or_else(|error| panic!("{seed}: {error}\n{words:?}\n{:?}", task.text()));
        }
        let mut kept = own_lines(task.text());
        assert!(own_lines(&original).all(|line| kept.any(|other| other == line)), "{seed}: {:?}", task.text());
        let line_ends = |text: &str| (text.contains("\r\n"), text.replace("\r\n", "").contains('\n'));
        assert_eq!(line_ends(task.text()), line_ends(&original), "{seed}");
    }
}

#[test]
fn damaged_text_is_refused_or_edited_but_never_panics() {
    let scraps = ["<!--", "-->", "```", "\r", "\n", "\t", "[ ]", "- ", "é", "# ", "---", "State:", "> ", "\0", "\\"];
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let mut text = written_by_hand(rng).0;
        for _ in 0..rng.usize(1..5) {
            let at = text.floor_char_boundary(rng.usize(..=text.len()));
            text.replace_range(at..text.floor_char_boundary(at + rng.usize(..4)), pick(rng, &scraps));
        }
        let task = match Document::parse("task.md", text) {
            Ok(task) => task,
            Err(error) => {
                assert!(error.place.is_some(), "{seed}: {error}");
                continue;
            }
        };
        let edits = [
            task.with_check(1, true),
            task.with_criterion("New"),
            task.with_move("REVIEW", "Why", "2026-02-01T10:00:00Z"),
        ];
        for edited in edits.into_iter().flatten() {
            let again = Document::parse("task.md", edited.within_bounds().unwrap().0).unwrap();
            assert!(again.criteria.len() >= task.criteria.len() && again.state() == edited.state(), "{seed}");
        }
    }
}

#[test]
fn a_box_without_text_is_no_criterion_wherever_the_file_ends() {
    for (end, expected) in [("- [ ]", 1), ("- [ ]\n", 1), ("- [x] ", 1), ("- [ ] \r\n", 1), ("- [ ]\n  Below", 2)] {
        let task = Document::parse("task.md", format!("State: READY\n\n- [x] One\n{end}")).unwrap();
        let moved = task.with_move("REVIEW", "Why", "2026-02-01T10:00:00Z").unwrap();
        assert_eq!((task.criteria.len(), moved.criteria.len()), (expected, expected), "{end:?}");
    }
}
