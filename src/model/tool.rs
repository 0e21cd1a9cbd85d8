//! What a tool call does, whichever agent makes it. Tools have the names and inputs that scripts know.

use crate::base::paths;
use serde_json::Value;
use std::borrow::Cow;

/// The language of a shell command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Bash,
    Zsh,
    PowerShell,
    Cmd,
}

impl Dialect {
    /// The language of the shell at `path`, as `SHELL` names it.
    pub fn of_shell(path: &str) -> Option<Self> {
        let path = path.to_ascii_lowercase().replace('\\', "/");
        match paths::file_name(&path).trim_end_matches(".exe") {
            "bash" => Some(Self::Bash),
            "zsh" => Some(Self::Zsh),
            "pwsh" | "powershell" => Some(Self::PowerShell),
            "cmd" => Some(Self::Cmd),
            _ => None,
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum ToolCall<'a> {
    Shell { command: &'a str, dialect: Dialect },
    Files(Vec<FileOperation<'a>>),
    Other,
}

#[derive(Debug, PartialEq)]
pub struct FileOperation<'a> {
    /// As it was sent, so perhaps relative.
    pub path: &'a str,
    pub deed: FileDeed<'a>,
}

#[derive(Debug, PartialEq)]
pub enum FileDeed<'a> {
    Read,
    /// Reads what is below the path, or only the files that these globs match.
    Search {
        globs: &'a str,
    },
    /// Makes this the whole content.
    Write(Cow<'a, str>),
    Edit {
        old: Cow<'a, str>,
        new: Cow<'a, str>,
    },
    Delete,
    Move {
        to: &'a str,
    },
}

/// A tool's name and input, from an event or from a transcript.
#[derive(Clone, Copy)]
pub struct ToolUse<'a> {
    pub name: &'a str,
    pub input: &'a Value,
}

impl<'a> ToolUse<'a> {
    /// `session_shell` gives the language of a tool whose name does not settle it.
    pub fn call(self, session_shell: impl FnOnce() -> Dialect) -> ToolCall<'a> {
        match self.command() {
            Some(command) if self.name == "PowerShell" => ToolCall::Shell { command, dialect: Dialect::PowerShell },
            Some(command) => ToolCall::Shell { command, dialect: session_shell() },
            None => self.file_operations().map_or(ToolCall::Other, ToolCall::Files),
        }
    }

    /// The command line of a tool that runs one, in whichever shell.
    pub fn command(self) -> Option<&'a str> {
        matches!(self.name, "Bash" | "Monitor" | "PowerShell").then(|| self.input["command"].as_str())?
    }

    pub fn is_edit(self) -> bool {
        matches!(self.name, "Write" | "Edit" | "MultiEdit" | "NotebookEdit")
    }

    pub fn path(self) -> Option<&'a str> {
        ["file_path", "notebook_path", "path"].into_iter().find_map(|name| self.input[name].as_str())
    }

    fn file_operations(self) -> Option<Vec<FileOperation<'a>>> {
        let text = |value: &'a Value| value.as_str().unwrap_or_default();
        let edit = |old: &'a Value, new: &'a Value| FileDeed::Edit { old: text(old).into(), new: text(new).into() };
        let input = self.input;
        let deeds = match self.name {
            "Read" => vec![FileDeed::Read],
            "Grep" => vec![FileDeed::Search { globs: text(&input["glob"]) }],
            "Write" => vec![FileDeed::Write(text(&input["content"]).into())],
            "NotebookEdit" => vec![edit(&Value::Null, &input["new_source"])],
            "Edit" | "MultiEdit" => {
                let edits = input["edits"].as_array().filter(|edits| !edits.is_empty());
                let edits = edits.map_or(std::slice::from_ref(input), Vec::as_slice);
                edits.iter().map(|one| edit(&one["old_string"], &one["new_string"])).collect()
            }
            _ => return None,
        };
        let path = self.path().unwrap_or(".");
        Some(deeds.into_iter().map(|deed| FileOperation { path, deed }).collect())
    }
}
