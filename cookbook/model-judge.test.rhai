fn model_says(text) {
    set_env("ANTHROPIC_API_KEY", "dummy");
    stub(["curl"], #{ stdout: json_string(#{ content: [#{ type: "text", text: text }] }) });
}

scenario("the model's objection becomes the question", || {
    model_says("It updates every row.");
    let answer = send("psql -c 'update users set admin = true'").expect("ask", "every row");
    assert(answer.stdin[0].contains("x-api-key: dummy") && answer.stdin[0].contains("update users"));
});

scenario("its approval grants nothing, and other commands are not sent to it", || {
    model_says("SAFE\n");
    send("psql -c 'select 1'").expect("silent");
    assert_eq(send("ls").programs, []);
});
