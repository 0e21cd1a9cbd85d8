const CONFIG = "[chat-notify]\nwebhook = 'https://chat.example/hooks/1'";

scenario("the last words are posted, and the URL is in no argument", || {
    config(CONFIG);
    let answer = send(":event Stop", #{ last_assistant_message: "Fixed the login." }).expect("silent");
    assert(answer.stdin[0].contains("https://chat.example/hooks/1"));
    assert(answer.stdin[0].contains("project: Fixed the login."));
    assert(!answer.programs[0].join(" ").contains("chat.example"));
});

scenario("nothing is sent until there is a webhook", || {
    assert_eq(send(":event Notification").programs, []);
});
