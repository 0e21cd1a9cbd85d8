use super::Fallible;
use super::values::{Payload, array, from_json, map_from_json};
use crate::base::text;
use crate::host;
use crate::model::FIELDS;
use rhai::plugin::*;
use rhai::{Array, Map};
use std::cell::OnceCell;

/// Large texts are copied into script values once an event, not once a call.
#[derive(Default)]
struct Converted {
    command: OnceCell<ImmutableString>,
    new_text: OnceCell<ImmutableString>,
    tool_input: OnceCell<Dynamic>,
}

fn text_field(name: &str) -> ImmutableString {
    host::current().call.event.text(name).into()
}

#[export_module(manifest)]
pub mod natives {
    pub type Payload = super::Payload;

    /// The whole event. An absent field is `()`, and a near miss of a known field is an error.
    ///
    /// ```rhai
    /// assert_eq(event().hook_event_name, "PreToolUse");
    /// assert_eq(event().agent_id, ());
    /// ```
    pub fn event() -> Payload {
        Payload(host::current().call.clone())
    }

    #[rhai_fn(index_get, pure, return_raw)]
    pub fn field(event: &mut Payload, name: &str) -> Fallible<Dynamic> {
        let value = event.0.event.payload().get(name);
        match value.is_none().then(|| text::nearest(name, FIELDS.iter().copied())).flatten() {
            Some(meant) if meant != name => {
                Err(format!("events have no field `{name}`; did you mean `{meant}`?").into())
            }
            _ => Ok(value.map(from_json).unwrap_or_default()),
        }
    }

    /// Whether the event has this field.
    ///
    /// ```rhai
    /// assert("cwd" in event() && !event().contains("prompt"));
    /// ```
    #[rhai_fn(pure)]
    pub fn contains(event: &mut Payload, name: &str) -> bool {
        event.0.event.payload().contains_key(name)
    }

    /// The names of the event's fields.
    ///
    /// ```rhai
    /// assert("tool_input" in event().keys());
    /// ```
    #[rhai_fn(pure)]
    pub fn keys(event: &mut Payload) -> Array {
        array(event.0.event.payload().keys().map(String::as_str))
    }

    /// The event as a plain map.
    ///
    /// ```rhai
    /// assert_eq(event().to_map().tool_name, "Bash");
    /// ```
    #[rhai_fn(pure)]
    pub fn to_map(event: &mut Payload) -> Map {
        map_from_json(event.0.event.payload())
    }

    #[rhai_fn(name = "to_string", name = "to_debug", pure)]
    pub fn show(event: &mut Payload) -> String {
        event.to_json().to_string()
    }

    /// The event's name.
    ///
    /// ```rhai
    /// assert_eq(event_name(), "PreToolUse");
    /// ```
    pub fn event_name() -> ImmutableString {
        host::current().call.event.name().into()
    }

    /// The tool's name, or `""`.
    ///
    /// ```rhai
    /// assert_eq(tool_name(), "Bash");
    /// ```
    pub fn tool_name() -> ImmutableString {
        crate::api::decisions::note_look_at_tool();
        host::current().call.event.tool_name().into()
    }

    /// The tool's arguments, or an empty map. Bash has `command`, and may have `description`, `timeout` and
    /// `run_in_background`. Read has `file_path`; Write adds `content`, and Edit `old_string`, `new_string` and
    /// `replace_all`. Grep and Glob have `pattern` and `path`; WebFetch `url`; Agent `subagent_type` and `prompt`.
    ///
    /// ```rhai
    /// // on: :tool mcp__notes__add {"title": "Plan"}
    /// assert_eq(tool_input().title, "Plan");
    /// ```
    pub fn tool_input() -> Dynamic {
        let call = &host::current().call;
        let convert =
            || if call.event.tool_input().is_null() { Map::new().into() } else { from_json(call.event.tool_input()) };
        call.shared::<Converted>().tool_input.get_or_init(convert).clone()
    }

    /// What the tool gave back, or `()`. For Bash it is a map with `stdout`; for MCP tools, an array.
    ///
    /// ```rhai
    /// // on: :post true
    /// assert_eq(tool_response().stdout, "");
    /// ```
    pub fn tool_response() -> Dynamic {
        from_json(host::current().call.event.tool_response())
    }

    /// The id of this tool call, or `""`.
    ///
    /// ```rhai
    /// assert(tool_use_id().starts_with("toolu_"));
    /// ```
    pub fn tool_use_id() -> ImmutableString {
        text_field("tool_use_id")
    }

    /// The command line of a Bash, Monitor or PowerShell call, or `""`. It is raw text, with any
    /// quoted data in it: to ask what would run, use `commands()`.
    ///
    /// ```rhai
    /// // on: echo hello
    /// assert_eq(command(), "echo hello");
    /// ```
    pub fn command() -> ImmutableString {
        let call = &host::current().call;
        call.shared::<Converted>().command.get_or_init(|| call.event.command().unwrap_or_default().into()).clone()
    }

    /// The absolute path of the file, notebook or search folder that the event is about, or `""`.
    ///
    /// ```rhai
    /// // on: :write src/main.rs
    /// assert_eq(file_path(), cwd() + "/src/main.rs");
    /// ```
    pub fn file_path() -> String {
        let call = &host::current().call;
        call.event.file_path().map(|path| call.resolve(path).into()).unwrap_or_default()
    }

    /// Whether the tool is Write, Edit, MultiEdit or NotebookEdit.
    ///
    /// ```rhai
    /// // on: :edit notes.md
    /// assert(is_edit());
    /// ```
    pub fn is_edit() -> bool {
        host::current().call.event.is_edit()
    }

    /// The text that an edit puts in its file, whichever tool makes it, or `""`.
    ///
    /// ```rhai
    /// // on: :edit notes.md Ship it
    /// assert_eq(new_text(), "Ship it");
    /// ```
    pub fn new_text() -> ImmutableString {
        let call = &host::current().call;
        let join = || call.event.new_texts().collect::<Vec<_>>().join("\n").into();
        call.shared::<Converted>().new_text.get_or_init(join).clone()
    }

    /// The prompt, or `""`.
    ///
    /// ```rhai
    /// // on: :prompt Fix the login page
    /// assert(prompt().contains("login"));
    /// ```
    pub fn prompt() -> ImmutableString {
        text_field("prompt")
    }

    /// The prompt without space around it, if a person wrote it. Claude Code also sends a prompt when
    /// background work ends, and for that one this is `""`.
    ///
    /// ```rhai
    /// // on: :prompt <task-notification>The build is done.</task-notification>
    /// assert_eq(user_prompt(), "");
    /// ```
    pub fn user_prompt() -> ImmutableString {
        let prompt = prompt();
        Some(prompt.trim()).filter(|text| !text.starts_with("<task-notification>")).unwrap_or_default().into()
    }

    /// The agent's working directory, which follows its `cd`. Relative paths start here.
    ///
    /// ```rhai
    /// assert(cwd().is_within(project_dir()));
    /// ```
    pub fn cwd() -> ImmutableString {
        host::current().call.cwd().into()
    }

    /// The session's id. A subagent has its parent's.
    ///
    /// ```rhai
    /// assert(session_id() != "");
    /// ```
    pub fn session_id() -> ImmutableString {
        host::current().call.event.session_id().into()
    }

    /// The permission mode, such as `default` or `plan`, or `""`.
    ///
    /// ```rhai
    /// assert_eq(permission_mode(), "default");
    /// ```
    pub fn permission_mode() -> ImmutableString {
        text_field("permission_mode")
    }

    /// Whether the event comes from a subagent.
    ///
    /// ```rhai
    /// // on: :event SubagentStart
    /// assert(is_subagent());
    /// ```
    pub fn is_subagent() -> bool {
        !text_field("agent_id").is_empty()
    }

    /// Whether a hook has already kept this turn from stopping.
    ///
    /// ```rhai
    /// // on: :event Stop
    /// if !stop_hook_active() { block("Run the tests first."); }
    /// ```
    pub fn stop_hook_active() -> bool {
        *host::current().call.event.field("stop_hook_active") == true
    }
}
