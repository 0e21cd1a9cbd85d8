//! HTTP requests with JSON, through `curl`. Give the hook a `timeout`, as 2 seconds are short for a network, and
//! `async: true` if nothing waits for the answer.
//!
//! Each function gives `#{ ok, status, body, json }`: `ok` is a status from 200 to 299, and `json` is the parsed body
//! or `()`. It is an error, which `try` can catch, if no answer comes. The options are `headers` (a map), `body` (text,
//! or any other value to be sent as JSON) and `timeout` (seconds). Redirects are not followed. The request reaches curl
//! on its input, where other users cannot see a token; curl before 8.2 takes at most 100 KB there.
//!
//! In a scenario, `stub(["curl"], #{ stdout: body, stderr: "404" })` is the server; leave `stderr` out for a 200. The
//! answer's `.stdin` shows the request.

/// Fetches `url`.
fn get(url) { request("GET", url, #{}) }

/// Fetches `url`, with options.
fn get(url, options) { request("GET", url, options) }

/// Sends `body` to `url`: text as it is, and any other value as JSON.
fn post(url, body) { request("POST", url, #{ body: body }) }

/// The same, with options.
fn post(url, body, options) { request("POST", url, options + #{ body: body }) }

/// Makes a request with any method.
fn request(method, url, options) {
    for key in options.keys() {
        if key !in ["headers", "body", "timeout"] { throw `there is no option "${key}"; use headers, body or timeout`; }
    }
    if type_of(url) != "string" || url == "" { throw "the URL is missing"; }

    let config = [option("url", url), if method == "HEAD" { "head" } else { option("request", method) }];
    let headers = options.headers ?? #{};
    if options.body != () {
        let is_text = type_of(options.body) == "string";
        if !headers.keys().some(|name| name.to_lower() == "content-type") {
            headers["Content-Type"] = if is_text { "text/plain; charset=utf-8" } else { "application/json" };
        }
        config.push(option("data-raw", if is_text { options.body } else { json_string(options.body) }));
    }
    for name in headers.keys() {
        if headers[name] == () { throw `the header ${name} has no value`; }
        config.push(option("header", `${name}: ${headers[name]}`.one_line()));
    }

    let curl = ["curl", "-q", "-sS", "--globoff", "--proto", "=http,https", "-w", "%{stderr}%{http_code}", "-K", "-"];
    let result = run(curl, #{ stdin: config.join("\n") + "\n", timeout: options.timeout });
    if !result.ok { throw `the request failed: ${result.stderr.strip_suffix("000").trimmed()}`; }
    if result.truncated { throw "the response is over the limit of 256 KiB"; }

    let status = parse_int(result.stderr.regex_find(#"\d{3}$"#) ?? "200");
    let json = ();
    try { json = json_parse(result.stdout); } catch { }
    #{ ok: status in 200..300, status: status, body: result.stdout, json: json }
}

// One line of curl's config, in which the value stays text.
private fn option(name, value) {
    let escaped = value.regex_replace(#"["\\]"#, "\\$0").replaced("\n", "\\n").replaced("\r", "\\r");
    `${name} = "${escaped}"`
}
