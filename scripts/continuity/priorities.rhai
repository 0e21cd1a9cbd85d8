//! id: pre:compact:priorities
//! tier: standard
//! on: PreCompact
//! on_error: warn
//! setting: decisions_file = "DECISIONS.md" # The file, inside the project, whose last 8,000 characters are saved.
//! setting: extra_instructions = "" # Added to the instructions, which are cut at 1,000 characters.
//!
//! Before a compaction, saves a checkpoint of the work and tells the summary what to keep. It never blocks.

import "continuity/notes" as notes;

let instructions = "Keep in the summary: open questions; proven causes and rejected explanations; exact errors, ids, "
    + "paths and test results; decisions with their reasons; approvals with their limits; and what is left to do.";

// The summary gets its priorities even if no checkpoint can be made.
try {
    if state_set("session", "checkpoint", checkpoint()) {
        instructions += ` A checkpoint is saved in ${state_path("session", "checkpoint")}`;
    }
} catch (error) {
    notify_user(`No checkpoint was saved: ${error}`);
}
compact_instructions((instructions + "\n" + setting("extra_instructions")).trimmed().clip(970));

fn checkpoint() {
    let custom = event().custom_instructions ?? "";
    let decisions = redact(notes::project_text(setting("decisions_file"), true)).sub_string(-8000);
    while json_string(decisions).bytes > 25000 { decisions.crop(500); }

    let saved = notes::fit(#{
        time: now(),
        trigger: notes::short(event().trigger ?? "", 20),
        task: notes::task(),
        branch: git_branch()?.clip(200),
        head: git_head("."),
        changed: (notes::changed_files() ?? []).head(20).map(|path| notes::short(path, 160)),
        errors: notes::open_errors(transcript_tail(200).filter(|record| record.kind == "call")),
        decisions: decisions,
        instructions: if custom != "" { fingerprint(custom) },
    }, "changed", 32000);
    saved + #{digest: sha256(json_string(saved))}
}
