//! The files that a program acts on, from its arguments.

use super::find;
use super::network::is_remote_path;
use crate::base::paths;
use crate::shell::code::Language;
use crate::shell::command::Command;
use crate::shell::programs::Role;
use crate::shell::target::{Access, Action, resolve};
use crate::shell::word::{Word, has_marks};

/// Whether `path` is a stream or a sink rather than a place that holds anything.
pub fn is_stream(path: &str) -> bool {
    path.strip_prefix("/dev/").is_some_and(|name| {
        matches!(
            name,
            "null" | "zero" | "full" | "random" | "urandom" | "stdin" | "stdout" | "stderr" | "tty" | "console"
        ) || name.starts_with("fd/")
            || name.starts_with("pts/")
    })
}

/// Reading, unless the program or an option keeps the content from being shown.
pub fn reading(command: &Command) -> Action {
    let is_search = command.matches("*grep|rg|ag|ack") || command.matches("git grep");
    let is_quiet = is_search && command.has_flag("--quiet|--files-with-matches|--files-without-match|--count|--files")
        || command.role == Role::Measures
        || command.matches("diff --brief")
        || command.matches("git --stat|--name-only|--name-status|--quiet|--numstat");
    if is_quiet { Action::Load } else { Action::Read }
}

struct Collector<'a> {
    command: &'a Command,
    targets: Vec<Access>,
}

pub fn targets(command: &Command) -> Vec<Access> {
    let mut collector = Collector { command, targets: Vec::new() };
    collector.option_values();
    collector.by_role();
    collector.by_name();
    collector.targets
}

impl Collector<'_> {
    fn add<'w>(&mut self, action: Action, words: impl IntoIterator<Item = &'w Word>, recursive: bool) {
        let named = words.into_iter().filter(|word| !matches!(&*word.text, "" | "-"));
        self.targets.extend(named.map(|word| Access::new(action, word, &self.command.cwd, recursive)));
    }

    fn option_values(&mut self) {
        for flag in &self.command.flags {
            let Some(value) = &flag.value else { continue };
            match flag.purpose() {
                Some('R') => self.add(Action::Read, [value], false),
                Some('F') if self.command.role == Role::Filters => self.add(reading(self.command), [value], false),
                Some('W') => self.add(Action::Write, [value], false),
                Some('S') => self.add(Action::Send, [value], false),
                Some('G') if !value.text.starts_with('!') => {
                    self.add(reading(self.command), [&Word::pattern(&*value.text)], false)
                }
                Some('@') => self.attachment(value),
                _ => {}
            }
        }
    }

    /// The file in `@file`, `name=@file;type=...`, `name=<file` or `name@file`.
    fn attachment(&mut self, value: &Word) {
        let is_field =
            |name: &str| name.trim_end_matches([':', '=']).chars().all(|c| c.is_alphanumeric() || "_-[]".contains(c));
        let file = value
            .text
            .split_once(['@', '<'])
            .filter(|(name, _)| is_field(name))
            .and_then(|(_, file)| file.split(';').next());
        self.add(Action::Send, &file.map(|file| value.with_text(file)), false);
    }

    fn by_role(&mut self) {
        let command = self.command;
        let operands = command.operands();
        let is_recursive = command.has_flag("-r|--recursive|--archive");
        let has_code = command.flags.iter().any(|flag| matches!(flag.purpose(), Some('C' | 'F')));
        let edits =
            command.has_flag("--in-place") || command.matches("perl|ruby -i") || command.matches("*awk -i=inplace");
        let filtering = if edits { Action::Write } else { reading(self.command) };
        match command.role {
            Role::Reads(own) => self.add(reading(self.command), operands.skip(own), is_recursive),
            Role::Measures => self.add(Action::Load, operands, false),
            // The old syntax has the file before the filter.
            Role::Filters if command.matches("yq r|read") => self.add(Action::Read, command.operand(1), false),
            Role::Filters | Role::Interpreter(Language::Awk) => {
                // The empty operand is the backup suffix of BSD `sed -i ''`.
                let has_subcommand = command.matches("yq e|eval|ea|eval-all");
                let skipped = usize::from(!has_code && !command.has_flag("--files")) + usize::from(has_subcommand);
                let files = operands.filter(|word| !(edits && word.text.is_empty())).skip(skipped);
                self.add(filtering, files, !edits && (is_recursive || matches!(command.name(), "rg" | "ag" | "ack")));
            }
            Role::Interpreter(Language::Perl | Language::Ruby) if has_code && command.has_flag("-n|-p|-i") => {
                self.add(filtering, operands, false)
            }
            Role::Shell if !command.has_flag("-c") => {
                self.add(
                    if command.has_flag("-x|-v") { Action::Read } else { Action::Load },
                    command.subcommand(),
                    false,
                );
            }
            Role::Writes => self.add(Action::Write, operands, false),
            Role::Deletes => {
                let hides_options = command.flags.iter().any(|flag| has_marks(&flag.name));
                self.add(
                    Action::Delete,
                    operands,
                    is_recursive || hides_options || command.matches("rimraf|del-cli|trash*"),
                )
            }
            Role::ChangesPermissions => {
                let has_mode = operands.len() > 1 && !command.has_flag("--reference") && command.name() != "setfacl";
                self.add(Action::Permissions, operands.skip(usize::from(has_mode)), command.has_flag("-R"));
            }
            Role::Copies if command.has_flag("--directory") => {}
            Role::Copies => self.copy(Action::Read, 0, is_recursive),
            Role::Moves => self.copy(Action::Move, 0, true),
            Role::Transfers(_) if command.has_flag("--dry-run|--dryrun") => {}
            Role::Transfers(own) => self.copy(Action::Read, own, is_recursive || command.matches("* ... sync|rsync")),
            Role::Sends(own) => self.add(Action::Send, operands.skip(own), true),
            _ => {}
        }
    }

    fn copy(&mut self, action: Action, own: usize, recursive: bool) {
        let command = self.command;
        let mut sources: Vec<&Word> = command.operands().skip(own).collect();
        let folder = command.value("--target-directory");
        let Some(destination) = folder.or_else(|| (sources.len() > 1).then(|| sources.pop())?) else { return };
        let is_remote = |word: &Word| matches!(command.role, Role::Transfers(_)) && is_remote_path(&word.text);
        let without_host = |word: &Word| {
            word.with_text(word.text.split_once(':').filter(|_| is_remote(word)).map_or(&*word.text, |(_, path)| path))
        };
        let is_folder = folder.is_some() || sources.len() > 1 || destination.text.ends_with(['/', '.']);
        let syncs = command.name() != "rsync" && !is_remote(destination) && command.matches("* ... sync|rsync");
        let deletes = command.flags.iter().any(|flag| flag.name.starts_with("--del"));
        let mirrors = command.name() == "rsync" && deletes
            || syncs && (deletes || command.name() == "rclone" || command.has_flag("-d"));
        for source in sources {
            let local_source = without_host(source);
            self.add(if is_remote(destination) { Action::Send } else { action }, [&local_source], recursive);
            self.add(Action::Delete, command.has_flag("--remove-source-files").then_some(source), recursive);
            let spills = syncs || command.name() == "rsync" && source.text.ends_with('/');
            let name = if spills { "" } else { paths::file_name(&local_source.text) };
            let place = without_host(destination);
            let inside = Word {
                glob: source.glob || place.glob,
                ..Word::new(format!("{}/{name}", if place.text.is_empty() { "." } else { &place.text }))
            };
            if mirrors {
                // A relative path on another machine starts from a directory that is not known.
                let is_adrift = is_remote(destination) && !inside.text.starts_with('/');
                self.add(Action::Delete, [&if is_adrift { Word::unknown() } else { inside.clone() }], true);
            }
            if !is_remote(destination) {
                // Without the disk, a plain name could be the new file or the folder that takes it.
                let first = self.targets.len();
                self.add(Action::Write, [&inside].into_iter().chain((!is_folder).then_some(destination)), recursive);
                let origin = resolve(source, &command.cwd).text;
                self.targets[first..].iter_mut().for_each(|target| target.origin = Some(origin.clone()));
            }
        }
    }

    fn by_name(&mut self) {
        let command = self.command;
        let operands = command.operands();
        match command.name() {
            "dd" | "gdd" | "dcfldd" | "dc3dd" => {
                for (key, action) in [("if=", Action::Read), ("of=", Action::Write)] {
                    let files: Vec<Word> = command
                        .args
                        .iter()
                        .filter_map(|arg| Some(arg.with_text(arg.text.strip_prefix(key)?)))
                        .collect();
                    self.add(action, &files, false);
                }
            }
            "tar" | "gtar" | "bsdtar" => self.tar(),
            "zip" | "7z" | "7za" => {
                let own = usize::from(command.name() != "zip");
                // What follows `zip -x` is left out.
                let excluded =
                    command.args.iter().skip_while(|arg| !matches!(&*arg.text, "-x" | "--exclude")).skip(2).count();
                let members = operands.clone().take(operands.len().saturating_sub(excluded)).skip(own + 1);
                self.add(if command.has_flag("--move") { Action::Move } else { Action::Read }, members, true);
            }
            "unzip" => {
                self.add(Action::Read, operands, false);
                self.add(Action::Write, command.value("-d"), true);
            }
            "curl" | "wget" | "wget2" | "aria2c" => self.download(),
            "http" | "https" | "xh" | "xhs" => operands.skip(1).for_each(|item| self.attachment(item)),
            "sd" => self.add(
                if command.has_flag("--preview") { Action::Read } else { Action::Write },
                operands.skip(2),
                false,
            ),
            "sudo" if command.has_flag("--edit") => self.add(Action::Write, operands, false),
            "openssl" if !command.has_flag("-noout|-pubout") && !command.matches("openssl x509|req|dgst|sha*") => {
                self.add(Action::Read, command.value("-in"), false);
            }
            "gpg" | "gpg2" | "age" if command.has_flag("--symmetric|--encrypt|--recipient") => {
                self.add(Action::Read, operands, false)
            }
            "gunzip" | "bunzip2" | "unxz" | "unzstd" | "gzip" | "xz" if !command.has_flag("--stdout") => {
                let unpacked = |file: &Word| {
                    let (stem, suffix) = file.text.rsplit_once('.')?;
                    matches!(suffix, "gz" | "bz2" | "xz" | "zst").then(|| file.with_text(stem))
                };
                self.add(Action::Write, &operands.clone().filter_map(unpacked).collect::<Vec<_>>(), false);
                let replaces = command.matches("gzip|xz !--keep|--list|--test");
                self.add(Action::Move, operands.filter(|_| replaces), false);
            }
            "rclone" if command.matches("rclone purge|delete !--dry-run|-n") => {
                self.add(Action::Delete, operands.skip(1).filter(|place| !is_remote_path(&place.text)), true)
            }
            "gio" if command.matches("gio trash|remove") => self.add(Action::Delete, operands.skip(1), true),
            "qemu-img" if command.matches("qemu-img convert") => self.add(Action::Write, operands.last(), false),
            "ssh-keygen" if command.has_flag("-t") => self.add(Action::Write, command.value("-f"), false),
            "rename" if !command.has_flag("--no-act") => self.add(Action::Move, operands.skip(1), false),
            // Emptying every file that a search finds loses as much as deleting them.
            "truncate" => {
                self.add(Action::Delete, operands.filter(|file| file.glob && file.text.contains("**")), false)
            }
            "sftp" | "ftp" | "lftp" => {
                let lines = command.input.iter().flat_map(|input| input.text.lines());
                let sent = lines.filter_map(|line| line.trim_start_matches([' ', 'm']).strip_prefix("put "));
                let files = sent.filter_map(|rest| rest.split(' ').find(|word| !word.starts_with('-')));
                self.add(Action::Send, &files.map(Word::pattern).collect::<Vec<_>>(), true);
            }
            "git" if command.matches("git clone") => self.add(Action::Write, command.operand(2), true),
            "socat" => {
                let file = |address: &Word| {
                    let (kind, path) = address.text.split(',').next()?.split_once(':')?;
                    matches!(&*kind.to_lowercase(), "file" | "open" | "gopen").then(|| address.with_text(path))
                };
                self.add(Action::Read, &operands.filter_map(file).collect::<Vec<_>>(), false);
            }
            // Git can bring these back, so even a folder counts as no tree.
            "git" if command.matches("git rm|mv !--cached|--dry-run") => {
                self.add(Action::Move, operands.skip(1), false)
            }
            "git" => self.git(),
            _ => {
                let deleted = find::search(command).filter(|search| search.deletes).map(|search| search.found);
                self.add(Action::Delete, deleted.iter().flatten(), false);
            }
        }
    }

    fn tar(&mut self) {
        let command = self.command;
        let here = Word::new(".");
        let dir = command.value("--directory").unwrap_or(&here);
        let packs = command.has_flag("--create|--append|--update");
        self.add(if packs { Action::Write } else { Action::Read }, command.value("--file"), false);
        if packs {
            let members: Vec<Word> =
                command.operands().map(|member| resolve(member, &resolve(dir, &command.cwd))).collect();
            self.add(Action::Read, &members, true);
            self.add(Action::Delete, members.iter().filter(|_| command.has_flag("--remove-files")), true);
        } else if command.has_flag("--extract") && !command.has_flag("--to-stdout") {
            self.add(Action::Write, [dir], true);
        }
    }

    /// The files that a download is saved to under the name in its URL, and local files read as URLs.
    fn download(&mut self) {
        let command = self.command;
        let saves = if command.name() == "curl" {
            command.has_flag("--remote-name")
        } else {
            !command.has_flag("--output-document|--out|--spider")
        };
        let dir = command.value("--output-dir|--directory-prefix").map_or(".", |dir| &dir.text);
        for url in command.operands().chain(command.values("--url")) {
            if let Some(path) = url.text.strip_prefix("file://") {
                self.add(Action::Read, [&Word::new(path)], false);
            } else if saves {
                let name = paths::file_name(url.text.split(['?', '#']).next().unwrap_or_default());
                self.add(Action::Write, [&Word::new(format!("{dir}/{name}"))], false);
            }
        }
    }

    fn git(&mut self) {
        let command = self.command;
        let skipped = match command.subcommand_text() {
            "diff" | "show" | "blame" | "annotate" | "cat-file" => 1,
            "log" if command.has_flag("--patch") => 1,
            "grep" => 1 + usize::from(!command.has_flag("-e|-f")),
            _ => return,
        };
        // A revision may come before the path, as in `HEAD:config`.
        let file = |word: &Word| word.with_text(word.text.split_once(':').map_or(&*word.text, |(_, path)| path));
        let is_range = |text: &str| text.contains("..") && !text.contains("../");
        let is_excluded = |word: &&Word| {
            word.text.starts_with(":!")
                || word.text.starts_with(":^")
                || word.text.starts_with(":(")
                || is_range(&word.text)
        };
        let files: Vec<Word> = command.operands().skip(skipped).filter(|word| !is_excluded(word)).map(file).collect();
        self.add(reading(self.command), &files, false);
    }
}
