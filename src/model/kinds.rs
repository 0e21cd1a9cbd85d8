//! The events that scripts know, and what a hook may say to each. They have Claude Code's names in every agent.

use crate::model::outcome::Channel::{self, *};
use crate::model::outcome::Verdict;

/// Which verdicts an event takes.
#[derive(Clone, Copy, PartialEq)]
enum Verdicts {
    Never,
    Block,
    Permission,
}

pub struct Kind {
    pub name: &'static str,
    /// The field that a matcher is tested against.
    pub matcher_field: Option<&'static str>,
    verdicts: Verdicts,
    channels: &'static [Channel],
}

const fn kind(
    name: &'static str,
    matcher_field: &'static str,
    verdicts: Verdicts,
    channels: &'static [Channel],
) -> Kind {
    let matcher_field = if matcher_field.is_empty() { None } else { Some(matcher_field) };
    Kind { name, matcher_field, verdicts, channels }
}

#[rustfmt::skip]
pub static KINDS: &[Kind] = {
    use Verdicts::*;
    &[
        kind("PreToolUse", "tool_name", Permission, &[Context, Input, StopTurn]),
        kind("PostToolUse", "tool_name", Block, &[Context, ToolOutput, ClassifierContext, StopTurn]),
        kind("PostToolUseFailure", "tool_name", Block, &[Context]),
        kind("PostToolBatch", "", Block, &[Context, StopTurn]),
        kind("PermissionRequest", "tool_name", Permission, &[Input, Permissions, StopTurn]),
        kind("PermissionDenied", "tool_name", Never, &[Retry]),
        kind("PreSkillShellCommand", "tool_name", Permission, &[]),
        kind("UserPromptSubmit", "", Block, &[Context, SessionTitle, HidePrompt, StopTurn]),
        kind("UserPromptExpansion", "command_name", Block, &[Context, HidePrompt, StopTurn]),
        kind("SessionStart", "source", Never, &[Context, InitialMessage, SessionTitle, WatchPaths, ReloadSkills]),
        kind("SessionEnd", "reason", Never, &[]),
        kind("Setup", "trigger", Never, &[Context]),
        kind("Stop", "", Block, &[Context, StopTurn]),
        kind("StopFailure", "error", Never, &[]),
        kind("SubagentStart", "agent_type", Never, &[Context]),
        kind("SubagentStop", "agent_type", Block, &[Context]),
        kind("PreCompact", "trigger", Block, &[CompactInstructions]),
        kind("PostCompact", "trigger", Never, &[]),
        kind("ConfigChange", "source", Block, &[]),
        kind("InstructionsLoaded", "load_reason", Never, &[]),
        kind("CwdChanged", "", Never, &[WatchPaths]),
        kind("FileChanged", "file_path", Never, &[WatchPaths]),
        kind("PreModelSwitch", "to_model", Permission, &[]),
        kind("PostModelSwitch", "to_model", Never, &[Context]),
        kind("MessageDisplay", "", Never, &[Display]),
        kind("TaskCreated", "", Block, &[]),
        kind("TaskCompleted", "", Block, &[]),
        kind("WorktreeCreate", "", Block, &[WorktreePath]),
        kind("WorktreeRemove", "", Never, &[]),
        kind("Notification", "notification_type", Never, &[Context]),
        kind("Interrupt", "", Never, &[]),
        kind("TeammateIdle", "", Block, &[]),
        kind("DirectoryAdded", "", Never, &[]),
        kind("Elicitation", "mcp_server_name", Block, &[Elicitation]),
        kind("ElicitationResult", "mcp_server_name", Block, &[Elicitation]),
    ]
};

/// An event newer than this table gets the two outputs that most events share.
pub(super) static UNKNOWN: Kind = kind("", "", Verdicts::Block, &[Context]);

impl Kind {
    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name == name)
    }

    /// Whether a tool call waits on the reply. Only these events fail closed.
    pub fn gates_tool(&self) -> bool {
        matches!(self.name, "PreToolUse" | "PreSkillShellCommand" | "PermissionRequest")
    }

    /// Whether a refusal makes the agent go on, so that refusing each time would loop.
    pub fn refusal_continues(&self) -> bool {
        matches!(self.name, "Stop" | "SubagentStop" | "TaskCompleted" | "TeammateIdle")
    }

    pub fn is_about_a_tool(&self) -> bool {
        self.matcher_field == Some("tool_name")
    }

    pub fn accepts(&self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Deny => self.verdicts != Verdicts::Never,
            Verdict::Defer => self.name == "PreToolUse",
            Verdict::Ask | Verdict::Allow => self.verdicts == Verdicts::Permission,
        }
    }

    pub fn carries(&self, channel: Channel) -> bool {
        matches!(channel, Notice | SuppressOutput | TerminalSequence) || self.channels.contains(&channel)
    }
}
