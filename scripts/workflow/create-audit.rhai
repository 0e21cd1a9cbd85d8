//! id: post:bash:create-audit
//! on: PostToolUse(Bash)
//! programs: gh:issue rhook:task
//! on_error: warn
//! setting: expect = ["label"] # Fields that a new issue should have: "label", "milestone", "assignee".
//! example: silent gh issue create -t Bug -b "No URL was printed."
//!
//! Adds a row to the project's state `create-audit` for each new issue and task. Names the fields that an issue was
//! left without, and warns of a title that was used in the last 24 hours.

if commands("gh|rhook * create|new").is_empty() { return; }
import "workflow/actions" as actions;

const EDIT_FLAGS = #{ label: "--add-label", milestone: "--milestone", assignee: "--add-assignee" };
for field in setting("expect") {
    if field !in EDIT_FLAGS { throw `the setting "expect" lists "label", "milestone" or "assignee", not "${field}"`; }
}

for action in actions::done() {
    let cmd = action.cmd;
    let is_issue = action.name == "issue create" && action.url != ();
    if !is_issue && action.name != "task new" { continue; }

    let title = if is_issue { cmd.value("--title") } else { cmd.operands.get(2) ?? task_active()?.title };
    let row = #{
        time: now(),
        kind: action.kind,
        number: if is_issue { action.number } else { action.task ?? task_active()?.id },
        repository: action.repository,
        title: if title?.is_known() == true { fingerprint(title.one_line().to_lower()) },
        fields: EDIT_FLAGS.keys().filter(|field| (cmd.value("--" + field) ?? "") != ""),
    };
    let twin = log_read("project", "create-audit").find(|old| {
        type_of(old) == "map" && row.title != () && old.time > now() - 24 * 3600 && old.number != row.number
            && [old.kind, old.repository, old.title] == [row.kind, row.repository, row.title]
    });
    log_append("project", "create-audit", row, 200);

    let target = if cmd.has_flag("--repo") { action.url } else { row.number };
    if twin != () {
        let undo = if is_issue {
            `gh issue close ${target} --comment 'Duplicate of #${twin.number}'`
        } else {
            "rhook task use " + shell_quote(`${twin.number}`)
        };
        let finding = `The ${row.kind} ${row.number} has the same title as ${row.kind} ${twin.number}`;
        context(finding + ", created in the last 24 hours. If it is a duplicate: `" + undo + "`.");
    }
    // An argument that is only known at run time may hold the option.
    let absent = setting("expect").filter(|field| is_issue && field !in row.fields && cmd.operands.len == 2);
    if !absent.is_empty() {
        let flags = absent.map(|field| `${EDIT_FLAGS[field]} '<${field}>'`).join(" ");
        let repair = `gh issue edit ${target} ${flags}`;
        context(`Issue ${row.number} has no ${absent.join(" or ")}. Add with: ` + "`" + repair + "`.");
    }
}
