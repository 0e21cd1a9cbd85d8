scenario("an existing test is guarded from file tools and from the shell", || {
    write_file("tests/login.py", "");
    write_file("src/app.test.ts", "");
    send(":edit tests/login.py pass").expect("ask", "tests/login.py");
    send("cd src && sed -i s/1/2/ app.test.ts").expect("ask", "src/app.test.ts");
    send("rm -r tests").expect("ask");
});

scenario("tests can be read, run and added", || {
    write_file("tests/login.py", "");
    for line in ["cat tests/login.py", "pytest tests", ":write tests/logout.py"] { send(line).expect("silent"); }
});
