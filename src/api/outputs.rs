use super::Fallible;
use super::values::{texts, to_json};
use crate::host;
use crate::model::KINDS;
use crate::model::outcome::Channel;
use rhai::plugin::*;
use rhai::{Array, Map};
use serde_json::{Value, json};

pub(super) fn ensure_carried(context: &NativeCallContext, channel: Channel) -> Fallible<()> {
    let event = &host::current().call.event;
    if event.carries(channel) {
        return Ok(());
    }
    let carriers: Vec<&str> = KINDS.iter().filter(|kind| kind.carries(channel)).map(|kind| kind.name).collect();
    Err(format!("{} cannot carry `{}`, which is for {}", event.name(), context.fn_name(), carriers.join(", ")).into())
}

pub(super) fn emit(context: &NativeCallContext, channel: Channel, value: impl Into<Value>) -> Fallible<()> {
    ensure_carried(context, channel)?;
    let run = host::current();
    run.outcome.borrow_mut().emit(channel, run.hook.label(), value.into());
    Ok(())
}

#[export_module(manifest)]
pub mod natives {
    /// Ends the agent's turn and tells the user why. On PreToolUse the call still runs first,
    /// unless it is denied too.
    ///
    /// ```rhai
    /// stop_turn("The budget for this task is spent.");
    /// ```
    #[rhai_fn(return_raw)]
    pub fn stop_turn(context: NativeCallContext, reason: &str) -> Fallible<()> {
        emit(&context, Channel::StopTurn, reason)
    }

    /// Adds to the instructions for a compaction's summary.
    ///
    /// ```rhai
    /// // on: :event PreCompact
    /// compact_instructions("Keep every failing test's name.");
    /// ```
    #[rhai_fn(return_raw)]
    pub fn compact_instructions(context: NativeCallContext, text: &str) -> Fallible<()> {
        emit(&context, Channel::CompactInstructions, text)
    }

    /// Names the session.
    ///
    /// ```rhai
    /// // on: :prompt Fix the login page
    /// session_title(prompt().clip(40));
    /// ```
    #[rhai_fn(return_raw)]
    pub fn session_title(context: NativeCallContext, title: &str) -> Fallible<()> {
        emit(&context, Channel::SessionTitle, title)
    }

    /// Leaves the prompt's text out of the message about its refusal.
    ///
    /// ```rhai
    /// // on: :prompt my password is in here
    /// block("The prompt seems to hold a password.");
    /// hide_prompt();
    /// ```
    #[rhai_fn(return_raw)]
    pub fn hide_prompt(context: NativeCallContext) -> Fallible<()> {
        emit(&context, Channel::HidePrompt, true)
    }

    /// Opens the session with this message from the user.
    ///
    /// ```rhai
    /// // on: :event SessionStart
    /// initial_message("Summarise what changed since yesterday.");
    /// ```
    #[rhai_fn(return_raw)]
    pub fn initial_message(context: NativeCallContext, text: &str) -> Fallible<()> {
        emit(&context, Channel::InitialMessage, text)
    }

    /// Has Claude Code send FileChanged for these files.
    ///
    /// ```rhai
    /// // on: :event SessionStart
    /// watch_paths([".envrc"]);
    /// ```
    #[rhai_fn(return_raw)]
    pub fn watch_paths(context: NativeCallContext, paths: Array) -> Fallible<()> {
        let call = &host::current().call;
        let paths: Vec<String> =
            texts(&paths, "the list of paths")?.iter().map(|path| call.resolve(path).into()).collect();
        emit(&context, Channel::WatchPaths, paths)
    }

    /// Has Claude Code look for skills again.
    ///
    /// ```rhai
    /// // on: :event SessionStart
    /// reload_skills();
    /// ```
    #[rhai_fn(return_raw)]
    pub fn reload_skills(context: NativeCallContext) -> Fallible<()> {
        emit(&context, Channel::ReloadSkills, true)
    }

    /// Lets the model try again a call that auto mode denied.
    ///
    /// ```rhai
    /// // on: :event PermissionDenied
    /// retry();
    /// ```
    #[rhai_fn(return_raw)]
    pub fn retry(context: NativeCallContext) -> Fallible<()> {
        emit(&context, Channel::Retry, true)
    }

    /// Applies permission updates, such as those in `event().permission_suggestions`, with an `allow`.
    ///
    /// ```rhai
    /// // on: :event PermissionRequest
    /// allow("Edits are fine in this session.");
    /// update_permissions([#{ type: "setMode", mode: "acceptEdits", destination: "session" }]);
    /// ```
    #[rhai_fn(return_raw)]
    pub fn update_permissions(context: NativeCallContext, updates: Array) -> Fallible<()> {
        emit(&context, Channel::Permissions, to_json(&updates.into())?)
    }

    /// Tells auto mode's classifier something about a tool's result.
    ///
    /// ```rhai
    /// // on: :post curl https://example.com
    /// classifier_context("This output came from the internet.");
    /// ```
    #[rhai_fn(return_raw)]
    pub fn classifier_context(context: NativeCallContext, text: &str) -> Fallible<()> {
        emit(&context, Channel::ClassifierContext, text)
    }

    /// Shows the user this text in place of a piece of the model's message.
    ///
    /// ```rhai
    /// // on: :event MessageDisplay
    /// display(event().delta.to_upper());
    /// ```
    #[rhai_fn(return_raw)]
    pub fn display(context: NativeCallContext, text: &str) -> Fallible<()> {
        emit(&context, Channel::Display, text)
    }

    /// Names the folder that the hook made for a new worktree.
    ///
    /// ```rhai
    /// // on: :event WorktreeCreate
    /// worktree_path(`${temp_dir()}/${event().name}`);
    /// ```
    #[rhai_fn(return_raw)]
    pub fn worktree_path(context: NativeCallContext, path: &str) -> Fallible<()> {
        emit(&context, Channel::WorktreePath, host::current().call.resolve(path).as_str())
    }

    /// Answers an MCP server's question for the user. `deny` declines it.
    ///
    /// ```rhai
    /// // on: :event Elicitation
    /// accept_elicitation(#{ folder: "inbox" });
    /// ```
    #[rhai_fn(return_raw)]
    pub fn accept_elicitation(context: NativeCallContext, content: Map) -> Fallible<()> {
        emit(&context, Channel::Elicitation, json!({ "action": "accept", "content": to_json(&content.into())? }))
    }

    /// Dismisses an MCP server's question without an answer.
    ///
    /// ```rhai
    /// // on: :event Elicitation
    /// cancel_elicitation();
    /// ```
    #[rhai_fn(return_raw)]
    pub fn cancel_elicitation(context: NativeCallContext) -> Fallible<()> {
        emit(&context, Channel::Elicitation, json!({ "action": "cancel" }))
    }

    /// Keeps the reply out of Claude Code's transcript view.
    ///
    /// ```rhai
    /// suppress_output();
    /// ```
    #[rhai_fn(return_raw)]
    pub fn suppress_output(context: NativeCallContext) -> Fallible<()> {
        emit(&context, Channel::SuppressOutput, true)
    }

    /// Has Claude Code write an escape sequence, such as a bell, to its terminal.
    ///
    /// ```rhai
    /// // on: :event Notification
    /// terminal_sequence("\x07");
    /// ```
    #[rhai_fn(return_raw)]
    pub fn terminal_sequence(context: NativeCallContext, sequence: &str) -> Fallible<()> {
        emit(&context, Channel::TerminalSequence, sequence)
    }
}
