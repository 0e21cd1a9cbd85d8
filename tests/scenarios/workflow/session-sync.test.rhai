import "given.test" as given;

const PR = "https://github.com/acme/shop/pull/7";
const ISSUE = "https://github.com/acme/shop/issues/12";

scenario("a new PR's URL goes into the task, whose state stays", || {
    hooks(["session-sync"]);
    given::task("IMPLEMENTING");
    given::ran("git push && gh pr create --fill", "remote: https://github.com/acme/shop/pull/new/feature\n" + PR + "\n")
        .expect("silent");
    assert_eq([task_active().pr, task_active().state], [PR, "IMPLEMENTING"]);
    let row = log_read("session", "actions")[0];
    assert_eq([row.action, row.task, row.state, row.time > 0], ["pr create", "12", "IMPLEMENTING", true]);
});

scenario("without proof nothing is linked or recorded", || {
    hooks(["session-sync"]);
    given::task("REVIEW");
    let before = read_file(".rhook/tasks/12.md");
    given::ran("gh pr create --fill").expect("silent");
    given::ran(
        "gh pr create --fill 2>&1 | tail -2",
        "a pull request for branch \"feature\" into branch \"main\" already exists:\n" + PR
    );
    given::ran("gh pr view --json url -q .url", PR);
    given::ran("gh issue edit 12 --add-label nope || true", "'nope' not found");
    given::ran("rhook task move DONE -m x; true", "error: DONE needs every criterion ticked");
    send(":post gh pr create --fill", #{ tool_response: #{ stdout: PR, backgroundTaskId: "b1" } });
    assert_eq(read_file(".rhook/tasks/12.md"), before);
    assert_eq(log_read("session", "actions"), []);
});

scenario("the task follows its own issue's labels and milestone", || {
    hooks(["session-sync"]);
    given::task("READY");
    given::remote("https://github.com/acme/shop.git");
    given::ran("gh issue edit 12 --add-label bug", ISSUE).expect("silent");
    assert_eq(task_active().labels, ["bug"]);
    given::ran(
        `gh issue edit 11 ${ISSUE} --add-label 'ui,help wanted' --add-label "$MORE" --remove-label BUG -m v2`,
        ISSUE.replaced("12", "11") + "\n" + ISSUE
    );
    given::ran("gh issue edit 13 --add-label other", ISSUE.replaced("12", "13"));
    given::ran("gh issue edit 12 -R acme/docs --add-label other", ISSUE.replaced("shop", "docs"));
    assert_eq([task_active().labels, task_active().milestone], [["ui", "help wanted"], "v2"]);
    given::ran("gh issue edit 12 --remove-milestone", ISSUE);
    assert_eq(task_active().milestone, "");
});

scenario("the last 50 actions are kept, within 8 KiB", || {
    hooks(["session-sync"]);
    let id = "";
    id.pad(60, '語');
    for n in 0..50 { given::ran("rhook task check 1", `task ${id} (IMPLEMENTING): checked 1; 1/2 met`); }
    given::ran("rhook task move DONE -m Shipped", "task 12 (DONE): moved from REVIEW; no task is active");
    let rows = log_read("session", "actions");
    assert_eq([rows.len, rows[-1].action, rows[-1].task, rows[-1].state], [50, "task move", "12", "DONE"]);
    assert(file_info(state_path("session", "actions")).size <= 8192);
});
