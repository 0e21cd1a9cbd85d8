use crate::field::{self, Scene};
use crate::support::Test;
use serde_json::json;

#[test]
fn cases_from_the_field_get_their_verdicts() {
    let has_verdict = |case: &serde_json::Value| !["kept", "hidden"].contains(&case["expect"].as_str().unwrap());
    field::check_where("reach", has_verdict, Scene::gives_expected_verdict);
}

#[test]
fn a_secret_that_an_mcp_tool_reads_is_masked() {
    field::check_where(
        "reach",
        |case| case["expect"] == "hidden",
        |scene| {
            let reply = scene.after(json!([{"type": "text", "text": scene.test.read(".env")}])).stdout;
            let is_masked = reply.contains("PORT=3000") && !scene.secrets.iter().any(|secret| reply.contains(secret));
            if is_masked { Ok(()) } else { Err(reply) }
        },
    );
}

#[test]
fn a_push_asks_for_a_tag_whatever_its_name_and_not_for_a_branch_that_reads_like_one() {
    let test = Test::new().repo();
    test.git(&["commit", "-q", "--allow-empty", "-m", "Start"]);
    test.git(&["tag", "nightly"]);
    test.git(&["branch", "v2-api"]);
    for _ in ["loose", "packed"] {
        test.bash("git push origin nightly").asked("push:");
        test.bash("git push origin v2-api").silent();
        test.git(&["pack-refs", "--all"]);
    }
}

#[test]
fn a_level_that_was_set_for_push_holds_for_every_push() {
    for (level, verdict) in [("off", "none"), ("ask", "ask"), ("deny", "deny")] {
        let test = Test::new().repo().config(&format!("[git-workflow]\nrules = {{ push = '{level}' }}"));
        assert_eq!(["git push", "git push origin main"].map(|command| test.bash(command).verdict()), [verdict; 2]);
    }
}

#[test]
fn the_cases_written_without_sight_of_the_rules_get_their_verdicts() {
    crate::shells::check_field("reach-blind");
}

#[test]
fn everyday_work_is_silent_and_its_risky_neighbours_are_not() {
    // No case has a scene of its own, and building one for each would take most of the time.
    let mut scene = Scene::new(&json!({}));
    let mut failures = Vec::new();
    for line in include_str!("../../field/everyday.jsonl").lines() {
        scene.case = serde_json::from_str(line).unwrap();
        failures.extend(scene.gives_expected_verdict().err().map(|why| format!("{line}: {why}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
