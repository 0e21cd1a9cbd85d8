fn write(path, text) {
    hooks(["content-style"]);
    send(":tool Write " + json_string(#{file_path: path_resolve(path), content: text}))
}

fn edit(path, old_text, replacement) {
    hooks(["content-style"]);
    send(":tool Edit " + json_string(#{file_path: path_resolve(path), old_string: old_text, new_string: replacement}))
}

scenario("filler in prose gets a hint and no decision", || {
    assert_eq(write("README.md", "We utilize a cache.").expect("context", "utilize -> use").verdict, "none");
    write("NOTES.TXT", "\uFEFFUtilizing it, in order\r\nto be quick.")
        .expect("context", "in order to -> to; utilize -> use");
});

scenario("code, links, names and other words are no filler", || {
    write("src/a.rs", "// We utilize a cache.").expect("silent");
    for name in ["lib/CMakeLists.txt", "requirements.txt", "dev-requirements.txt"] {
        write(name, "seamless").expect("silent");
    }
    write("README.md", "```\nutilize\n```\nCall `leverage`.").expect("silent");
    write("README.md", "See https://example.com/?q=utilize and [this](docs/leverage.md).").expect("silent");
    write("README.md", "CPU utilization, a commencement, utilize_cache and --seamless.").expect("silent");
});

scenario("only what an edit adds to the prose counts", || {
    write_file("README.md", "We utilize a cache.\n\n```\nrun()\n```\n");
    edit("README.md", "We utilize a cache.", "We utilize two caches.").expect("silent");
    edit("README.md", "run()", "leverage it").expect("silent");
    edit("README.md", "a cache", "and leverage a cache").expect("context", "wording: leverage -> use");
    write("README.md", "# Title\n\nWe utilize a cache.\n").expect("silent");
});

scenario("there are at most eight hints", || {
    let text = "Commence, empower, facilitate, leverage, supercharge, utilize, utilise, synergy, seamless, effortless.";
    assert_eq(write("a.md", text).context.split(" -> ").len - 1, 8);
});

scenario("messages are read inline, from a heredoc and from a file", || {
    hooks(["content-style"]);
    send(`git commit -m "Leverage the cache"`).expect("context", "leverage -> use");
    send("git commit -F - <<'END'\nLeverage the cache\nEND").expect("context", "leverage -> use");
    send("gh pr create -t Cache -b \"$(cat <<'END'\nIt works seamlessly.\nEND\n)\"").expect("context", "seamless");
    write_file("docs/body.md", "Needless to say, it works.");
    send("cd docs && gh issue create -t Cache -F body.md").expect("context", "needless to say");
    send("gh issue list --search leverage; echo leverage").expect("silent");
});

scenario("the list can be changed", || {
    config("[content-style]\nignore = [\"Utilize\"]\nextra_phrases = { \"C++ ninja\" = \"developer\" }");
    assert_eq(
        write("a.md", "Utilize a c++ ninja.").context,
        "[pre:edit:content-style] Plainer wording: C++ ninja -> developer"
    );
});
