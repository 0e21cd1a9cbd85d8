fn open() {
    hooks(["route-state"]);
    send(":prompt rework auth").expect("silent");
}

fn route() { state_get("session", "route") }

fn workflow_gives(result) {
    open();
    send(":post :tool Workflow", #{ tool_response: result }).expect("silent");
    route()?.status
}

scenario("the main agent's calls note the mode", || {
    open();
    send(":edit a.rs", #{ agent_id: "a1" }).expect("silent");
    assert_eq([route().status, route().mode], ["pending", ()]);
    for step in [
        [":edit a.rs", "direct"], [":tool Agent", "agent"], [":edit a.rs", "agent"], [":tool Workflow", "workflow"]
    ] {
        send(step[0]).expect("silent");
        assert_eq([route().status, route().mode], ["pending", step[1]]);
    }
    assert(json_string(route()).bytes <= 512 && "auth" !in json_string(route()));
});

scenario("a tiny edit or /quick clears it, and a notification leaves it", || {
    for prompt in ["fix the typo", "/quick rework auth", "Reword the first sentence of README.md"] {
        open();
        send(":prompt " + prompt).expect("silent");
        assert_eq(route(), ());
    }
    for prompt in ["fix the typo and add retries", "fix the typo\nin two places", "add a date format", "/quickstart"] {
        state_set("session", "route", ());
        send(":prompt " + prompt).expect("silent");
        assert_eq(route().status, "pending");
    }
    send(":edit a.rs");
    for prompt in ["<task-notification>fix the typo", "yes"] { send(":prompt " + prompt).expect("silent"); }
    assert_eq(route().mode, "direct");
});

scenario("only a workflow's clear success ends it", || {
    for result in [
        #{ success: true }, #{ status: "async_launched", error: () }, #{ status: "completed", errors: [] },
        `{"status": "completed"}`
    ] {
        assert_eq(workflow_gives(result), ());
    }
    for result in [
        #{}, "", (), #{ success: true, result: #{ steps: [#{ status: "failed" }] } },
        #{ status: "completed", error: "No agent" }
    ] {
        assert_eq(workflow_gives(result), "pending");
    }
});

scenario("a record lasts 24 hours, and a corrupt one counts as none", || {
    open();
    advance(24 * 3600 + 5);
    send(":edit a.rs").expect("silent");
    assert_eq(route(), ());
    for corrupt in ["x", #{}] {
        state_set("session", "route", corrupt);
        send(":edit a.rs").expect("silent");
        assert_eq(route(), ());
    }
});
