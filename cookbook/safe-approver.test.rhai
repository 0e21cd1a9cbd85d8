fn request(line, folder) { send(line, #{ hook_event_name: "PermissionRequest", cwd: folder }) }

scenario("only a listed command in the project is approved", || {
    request("npm test", project_dir()).expect("allow");
    request("npm test", home_dir()).expect("silent");
    request(":write ~/.bashrc", project_dir()).expect("silent");
});
