//! id: post:notification:chat-notify
//! on: Notification
//! on: Stop
//! async: true
//! timeout: 15
//! setting: webhook = "" user_only # The URL of an incoming webhook.
//! example: silent :event Stop

if setting("webhook") == "" { return; }
import "http" as http;

let what = event().message ?? event().last_assistant_message ?? "Done.";
let reply = http::post(setting("webhook"), #{ text: `${project_dir().file_name()}: ${redact(what).clip(300)}` });
if !reply.ok { throw `the chat answered ${reply.status}: ${reply.body.clip(200)}`; }
