//! What the library calls of scripting languages do.

use super::tokens::Token::{self, Name, Symbol};
use super::values::{arguments, expression};
use super::{Language, Reader};
use crate::shell::command::Effect;
use crate::shell::facts::Launch;
use crate::shell::syntax::is_shell;
use crate::shell::target::{Access, Action, resolve};
use crate::shell::word::{DECODED, FETCHED, SOME_NAME, UNKNOWN, Word};

impl<'a> Reader<'a> {
    pub(super) fn call(&mut self, name: &'a str, before: &[Token<'a>], rest: &[Token<'a>]) {
        let receiver = match before {
            [.., Name(receiver), Symbol('.')] | [.., Token::Text(receiver, _), Symbol(')'), Symbol('.')] => *receiver,
            [.., Symbol('.')] => "value",
            _ => "",
        };
        let real = |name| self.imports.get(name).copied().unwrap_or(name);
        // A module that is called is the function that it exports.
        let (receiver, name) = (real(receiver), if receiver.is_empty() { real(name) } else { name });
        let language = self.values.language;
        let arguments = || arguments(rest);
        let says = |word| arguments().iter().flat_map(|argument| argument.iter()).any(|token| *token == Name(word));
        match (receiver, name) {
            (_, "rmtree") if language == Language::Ruby && arguments().is_empty() => {
                self.target(Action::Delete, Some(&method_receiver(before)), true)
            }
            (
                _,
                "rmtree"
                | "remove_tree"
                | "rm_rf"
                | "rm_r"
                | "remove_dir"
                | "remove_entry"
                | "remove_entry_secure"
                | "removeSync"
                | "emptyDirSync"
                | "rimraf"
                | "rimrafSync",
            )
            | ("fs-extra", "remove" | "emptyDir")
            | ("rimraf", "sync") => {
                self.target(Action::Delete, arguments().first(), true);
            }
            (_, "rmSync" | "rmdirSync" | "unlinkSync")
            | (
                "fs" | "node:fs" | "fs/promises" | "node:fs/promises" | "promises" | "fsp" | "FileUtils" | "Deno" | "",
                "rm" | "rm_f" | "rmdir" | "unlink",
            )
            | ("os" | "File" | "Deno", "remove" | "unlink" | "delete") => {
                self.target(Action::Delete, arguments().first(), says("recursive"))
            }
            ("os" | "process" | "Dir" | "Deno" | "", "chdir") => {
                self.cwd = resolve(&Word::new(self.values.value(expression(rest))), &self.cwd)
            }
            (_, "open") if language == Language::Python && matches!(before, [.., Symbol(')'), Symbol('.')]) => {
                self.open(&[&[method_receiver(before)], &arguments()[..]].concat())
            }
            ("os" | "process", "kill") => {
                if let [[Name(id)] | [Symbol('-'), Name(id)], signal @ ..] = &arguments()[..]
                    && id.parse::<u32>().is_ok()
                    && !matches!(signal, [[Name("0")]])
                {
                    let sign = if rest[0] == Symbol('-') { "-" } else { "" };
                    self.shell(format!("kill -- {sign}{id}"));
                }
            }
            ("shelljs", "rm") => {
                let words = arguments().into_iter().map(|word| self.values.value(word));
                self.launches
                    .push(Launch::program(std::iter::once("rm".to_owned()).chain(words).map(Word::new).collect()));
            }
            (_, "read_text" | "read_bytes") => self.target(Action::Read, Some(&method_receiver(before)), false),
            (_, "write_text" | "write_bytes") => self.target(Action::Write, Some(&method_receiver(before)), false),
            (_, "unlink") => self.target(Action::Delete, Some(&method_receiver(before)), false),
            ("" | "io" | "codecs" | "File", "open" | "fopen") => self.open(&arguments()),
            (
                _,
                "readFileSync" | "readFile" | "createReadStream" | "readTextFile" | "readTextFileSync"
                | "file_get_contents" | "readfile",
            )
            | ("File" | "IO" | "Bun", "read" | "readlines" | "foreach" | "file") => self.read(arguments().first()),
            (
                _,
                "writeFileSync" | "writeFile" | "appendFileSync" | "appendFile" | "createWriteStream" | "writeTextFile"
                | "file_put_contents",
            )
            | ("File" | "IO" | "Bun", "write") => self.target(Action::Write, arguments().first(), false),
            ("shutil" | "FileUtils", "copy" | "copy2" | "copyfile" | "copytree" | "cp")
            | (_, "copyFileSync" | "cpSync") => {
                self.target(Action::Read, arguments().first(), true);
                self.target(Action::Write, arguments().get(1), false);
            }
            ("FileUtils", "chmod_R" | "chown_R") => self.target(Action::Permissions, arguments().last(), true),
            ("shutil" | "os" | "FileUtils" | "File", "move" | "rename" | "replace" | "mv") | (_, "renameSync") => {
                self.target(Action::Move, arguments().first(), true);
                self.target(Action::Write, arguments().get(1), false);
            }
            (_, "urlretrieve") => {
                self.request(arguments().first());
                self.target(Action::Write, arguments().get(1), false);
            }
            ("", "get") if language == Language::Perl && self.values.value(expression(rest)).contains("://") => {
                self.request(arguments().first())
            }
            (_, "urlopen" | "HTTPConnection" | "HTTPSConnection")
            | ("" | "URI", "fetch" | "open")
            | ("requests" | "httpx" | "axios" | "http" | "https" | "HTTP", "get" | "post" | "put") => {
                self.request(arguments().first());
            }
            (_, "b64decode" | "decode64" | "base64_decode" | "decode_base64" | "atob" | "fromhex" | "unhexlify") => {
                self.origin = self.origin.or(Some(DECODED))
            }
            ("Buffer", "from")
                if rest.iter().take(32).any(|token| matches!(token, Token::Text("base64" | "hex", _))) =>
            {
                self.origin = self.origin.or(Some(DECODED))
            }
            // Perl's `eval { ... }` only catches errors.
            ("", "eval") if rest.first() == Some(&Symbol('{')) => {}
            ("" | "vm", "eval" | "Function" | "runInThisContext") => self.evaluate(&arguments()),
            ("", "exec") if language == Language::Python => self.evaluate(&arguments()),
            ("os", "execv" | "execvp" | "execl" | "execlp") => self.run(arguments().get(1..).unwrap_or_default()),
            (_, "run" | "call" | "Popen") if self.has_subprocess => self.run(&arguments()),
            (
                "" | "os" | "Kernel" | "IO" | "io",
                "system" | "popen" | "shell_exec" | "passthru" | "execute" | "proc_open",
            )
            | ("Open3" | "Deno", "capture2" | "capture2e" | "capture3" | "popen3" | "Command")
            | (
                _,
                "getoutput"
                | "getstatusoutput"
                | "create_subprocess_shell"
                | "create_subprocess_exec"
                | "execa"
                | "execaSync",
            )
            | ("pexpect", "run")
            | ("shelljs", "exec")
            | (_, "check_call" | "check_output" | "execSync" | "execFileSync" | "execFile" | "spawnSync" | "spawn")
            | ("" | "child_process" | "node:child_process" | "cp", "exec") => self.run(&arguments()),
            (_, "execute" | "executescript" | "query" | "exec" | "raw" | "executeRawUnsafe")
                if !receiver.is_empty() =>
            {
                self.query(self.values.value(expression(rest)))
            }
            (_, "flushall" | "flushAll" | "flushdb" | "flushDb" | "drop_database" | "dropDatabase" | "drop_all") => {
                self.query("DROP DATABASE".to_owned())
            }
            _ => {}
        }
    }

    fn query(&mut self, statement: String) {
        if !self.has_memory_database && statement.contains(' ') {
            self.command.add_effect(Effect::Query);
            self.command.queries.push(Word::new(statement));
        }
    }

    /// A literal is more code for the same interpreter.
    fn evaluate(&mut self, arguments: &[&[Token]]) {
        self.evaluates = true;
        if let [[Token::Text(code, false)], ..] = arguments {
            let option = if self.values.language == Language::Python { "-c" } else { "-e" };
            let words = [&self.command.program.text, option, &self.values.string(code, false)];
            self.launches.push(Launch::program(words.map(Word::new).into()));
        }
    }

    pub(super) fn target(&mut self, action: Action, path: Option<&&[Token]>, recursive: bool) {
        for path in path.map(|path| self.values.list(path)).into_iter().flatten().filter(|path| !path.is_empty()) {
            // R expands `~` itself.
            let at_home = path.strip_prefix('~').filter(|_| self.command.name() == "Rscript");
            let path = at_home.map_or(path.clone(), |rest| format!("{}{rest}", self.values.surroundings.home));
            let word = Word { glob: path.contains('*'), ..Word::new(path) };
            if recursive && action == Action::Delete || word.text != UNKNOWN.to_string() {
                self.targets.push(Access::new(action, &word, &self.cwd, recursive));
            }
        }
    }

    fn read(&mut self, path: Option<&&[Token]>) {
        if path.is_some_and(|path| self.values.value(path).contains("://")) {
            self.request(path)
        } else {
            self.target(Action::Read, path, false)
        }
    }

    fn request(&mut self, url: Option<&&[Token]>) {
        self.origin = Some(FETCHED);
        self.command.add_effect(Effect::Network);
        self.command.requests.extend(url.map(|url| Word::new(self.values.value(url))));
    }

    fn open(&mut self, arguments: &[&[Token]]) {
        let is_perl = self.values.language == Language::Perl;
        let mode = arguments
            .get(1)
            .and_then(|mode| mode.last())
            .map_or("", |mode| if let Token::Text(mode, _) = mode { mode } else { "" });
        match (is_perl, arguments.len()) {
            (true, 2) if mode.starts_with('|') || mode.ends_with('|') => {
                self.shell(self.values.string(mode.trim_matches('|'), true))
            }
            (true, 2) => {
                let path = [Token::Text(mode.trim_start_matches(['<', '>', ' ']), true)];
                self.target(if mode.starts_with('>') { Action::Write } else { Action::Read }, Some(&&path[..]), false);
            }
            _ if mode.len() <= 3 && mode.contains(['w', 'a', 'x', '+', '>']) => {
                self.target(Action::Write, arguments.get(if is_perl { 2 } else { 0 }), false)
            }
            _ => self.read(arguments.get(if is_perl { 2 } else { 0 })),
        }
    }

    /// A command line, or a program and its arguments. Keyword arguments and options are left out.
    fn run(&mut self, arguments: &[&[Token]]) {
        let is_python = self.values.language == Language::Python;
        let is_positional = |argument: &&&[Token]| match argument {
            [Name("args"), Symbol('='), ..] | [Symbol('{'), Name("args"), ..] => true,
            [Symbol('('), ..] => is_python,
            _ => !matches!(argument, [Name(_), Symbol('=' | ':'), ..] | [Symbol('{') | Name("function"), ..]),
        };
        let dir = arguments.iter().find_map(|argument| {
            let at = argument.windows(2).position(|pair| matches!(pair, [Name("cwd" | "chdir"), Symbol('=' | ':')]))?;
            Some(resolve(&Word::new(self.values.value(expression(&argument[at + 2..]))), &self.cwd))
        });
        let first_launch = self.launches.len();
        // To awk, `$0` is the line that it read.
        let fetches = |token: &Token| matches!(token, Name("urlopen" | "requests" | "httpx"));
        self.evaluates |=
            matches!(arguments, [[Name("0")]]) || arguments.iter().take(1).any(|text| text.iter().any(fetches));
        let argv: Vec<String> =
            arguments.iter().take_while(is_positional).flat_map(|argument| self.values.list(argument)).collect();
        match &argv[..] {
            [] => {}
            [first, ..] if first.contains(' ') || argv.len() == 1 => self.shell(first.clone()),
            [first, ..] if !Word::new(first.as_str()).known => {}
            _ => self.launches.push(Launch::program(argv.into_iter().map(Word::new).collect())),
        }
        let dir = dir.unwrap_or_else(|| self.cwd.clone());
        self.launches[first_launch..].iter_mut().for_each(|launch| launch.cwd = Some(dir.clone()));
    }

    pub(super) fn shell(&mut self, text: String) {
        if text.starts_with([UNKNOWN, SOME_NAME]) {
            // Text that cannot be worked out only counts if the code also fetches or decodes some.
            self.evaluates |= text.chars().count() == 1 && self.origin == Some(DECODED);
        } else if is_shell(&text) {
            self.launches.push(Launch::script(Word::new(text)));
        }
    }
}

/// The expression before the `.` that ends `before`.
fn method_receiver<'t, 'a>(before: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let tokens = &before[before.len().saturating_sub(64)..before.len().saturating_sub(1)];
    let mut depth = 0;
    let start = tokens.iter().rposition(|token| {
        depth += i32::from(*token == Symbol(')')) - i32::from(*token == Symbol('('));
        depth < 0 || depth == 0 && !matches!(token, Name(_) | Symbol('.' | '('))
    });
    let tokens = &tokens[start.map_or(0, |start| start + 1)..];
    // A keyword such as `in` may stand before it.
    &tokens[tokens.windows(2).rposition(|pair| matches!(pair, [Name(_), Name(_)])).map_or(0, |at| at + 1)..]
}
