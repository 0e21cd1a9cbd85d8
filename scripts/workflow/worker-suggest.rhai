//! id: pre:prompt:worker-suggest
//! on: UserPromptSubmit
//! on_error: warn
//! setting: max = 3 # How many to suggest.
//! setting: rules = [] # Each `{ pattern = "regex", agent = "name", weight = 2, alias = "opus" }`, or with `skill`.
//! example: silent fix the typo
//!
//! Suggests the installed skills and agents that fit a prompt, each with a model alias.

let workers = installed_workers();
let has_rules = setting("rules").len > 0;
if workers.len == 0 && !has_rules { return; }

const COMMON_WORDS = `a about after all also an and any are as at be been before but by can could do does for from get
    has have how if in into is it its just like make me more my need new no not of on one only or other our out please
    should so some that the their them then there these they this to up use used user uses using want was we
    what when where which will with would you your agent skill`;
let texts = [];
for worker in workers { texts.push(worker.name + " " + worker.description); }
let found = shared_words(user_prompt().clip(2000), texts, COMMON_WORDS);
if has_rules || found.some(|words| words.len >= 2) {
    import "workflow/matching" as matching;
    matching::suggest(workers, found);
}
