//! The files that a tool call or a command acts on.

use super::{Command, Fallible, PATTERNS};
use crate::api::values::any_text;
use crate::base::pattern;
use crate::host::{self, Target};
use crate::shell::{self, Access};
use rhai::Array;
use rhai::plugin::*;

#[export_module(manifest)]
pub mod natives {
    /// Every file that the tool call acts on, for file tools and shell commands alike. A wildcard gives the files
    /// that it matches, or else itself. A path behind a symbolic link is listed both as written and as resolved.
    /// What `git restore`, `git checkout` or `git reset` discards is not among them, but is in `stakes::of_call()`.
    ///
    /// ```rhai
    /// // on: sort < names.txt > /tmp/sorted.txt
    /// assert(targets().some(|target| target.action == "read" && target.matches("names.txt")));
    /// ```
    #[rhai_fn(volatile)]
    pub fn targets() -> Array {
        let run = host::current();
        let is_shell = run.call.event.command().is_some();
        run.uses_analysis.set(run.uses_analysis.get() || is_shell);
        run.call
            .targets()
            .iter()
            .filter(|it| it.command.as_ref().is_none_or(|it| run.hook.sees(it)))
            .cloned()
            .map(Dynamic::from)
            .collect()
    }

    /// The files that a command, or a redirection of it, acts on. Wildcards are left as they are, and what `find`
    /// yields is a pattern with `**`.
    ///
    /// ```rhai
    /// // on: cd /srv && find logs -name '*.gz' | xargs rm
    /// assert(commands("rm")[0].targets[0].path == "/srv/logs/**/*.gz");
    /// ```
    #[rhai_fn(get = "targets", pure, volatile)]
    pub fn of_command(cmd: &mut Command) -> Array {
        let call = &host::current().call;
        cmd.all_targets().flat_map(|fact| Target::both_ways(call, fact.clone(), Some(cmd))).map(Dynamic::from).collect()
    }

    /// `read`, `write`, `delete`, `move`, `send`, `permissions`, or `load` for a use that shows nothing of the
    /// content, such as `source` or `grep -q`. `git rm` is a `move`, so test for both that and `delete`.
    ///
    /// ```rhai
    /// // on: scp notes.txt build:
    /// assert(targets()[0].action == "send");
    /// ```
    #[rhai_fn(get = "action", pure)]
    pub fn action(target: &mut Target) -> ImmutableString {
        target.fact.action.name().into()
    }

    /// The absolute path or pattern.
    ///
    /// ```rhai
    /// // on: cd /srv/app && rm ../old.log
    /// assert(targets()[0].path == "/srv/old.log");
    /// ```
    #[rhai_fn(get = "path", pure)]
    pub fn path(target: &mut Target) -> String {
        shell::display(&target.fact.path).into_owned()
    }

    /// Whether its place is known. A date or a process id in a name leaves it so.
    ///
    /// ```rhai
    /// // on: rm -r "$OUT/site" /srv/build-$$
    /// assert(!targets()[0].known && targets()[1].known);
    /// ```
    #[rhai_fn(get = "known", pure)]
    pub fn known(target: &mut Target) -> bool {
        target.fact.known
    }

    /// Whether the path is a wildcard pattern.
    ///
    /// ```rhai
    /// // on: rm *.log
    /// assert(commands()[0].targets[0].glob);
    /// ```
    #[rhai_fn(get = "glob", pure)]
    pub fn glob(target: &mut Target) -> bool {
        target.fact.glob
    }

    /// Whether everything below a folder is affected too.
    ///
    /// ```rhai
    /// // on: chmod -R u+w vendor
    /// assert(targets()[0].recursive);
    /// ```
    #[rhai_fn(get = "recursive", pure)]
    pub fn recursive(target: &mut Target) -> bool {
        target.fact.recursive
    }

    /// Whether a write leaves what the file holds, as `>>` does.
    ///
    /// ```rhai
    /// // on: date >> runs.log
    /// assert(targets()[0].appends);
    /// ```
    #[rhai_fn(get = "appends", pure)]
    pub fn appends(target: &mut Target) -> bool {
        target.fact.appends
    }

    /// For the destination of a copy, a move or a link, the path that it is made from. Otherwise `()`.
    ///
    /// ```rhai
    /// // on: cp /srv/a.txt /srv/b.txt
    /// assert(targets()[0].copied_from == () && targets()[1].copied_from == "/srv/a.txt");
    /// ```
    #[rhai_fn(get = "copied_from", pure)]
    pub fn copied_from(target: &mut Target) -> Dynamic {
        target.fact.origin.as_ref().map_or(Dynamic::UNIT, |path| shell::display(path).as_ref().into())
    }

    /// Whether it is the write of `touch`, a formatter, a fixer or a generator that names this file or folder. Its
    /// `new_text` is empty, and the shipped guards let it pass.
    ///
    /// ```rhai
    /// // on: npx prettier --write src/app.ts
    /// assert(targets()[0].action == "write" && targets()[0].is_refresh);
    /// ```
    #[rhai_fn(get = "is_refresh", pure)]
    pub fn is_refresh(target: &mut Target) -> bool {
        target.fact.is_refresh
    }

    /// The command that acts on it, or `()` for a file tool.
    ///
    /// ```rhai
    /// // on: nice rm old.log
    /// assert(targets()[0].command.name == "rm");
    /// ```
    #[rhai_fn(get = "command", pure)]
    pub fn command(target: &mut Target) -> Dynamic {
        target.command.clone().map_or(Dynamic::UNIT, Dynamic::from)
    }

    /// Whether it takes in all of a place, or of any in a list: it names the place, a folder above it, or
    /// everything in one. In a place, `*` stands for any one name, `{a,b}` for either and `~/` for the home folder.
    ///
    /// ```rhai
    /// // on: cd /srv && rm -rf *
    /// let target = commands("rm")[0].targets[0];
    /// assert(target.covers("/srv") && target.covers(["/etc", "/srv/app/data"]) && !target.covers("/"));
    /// ```
    #[rhai_fn(pure, volatile)]
    pub fn covers(target: &mut Target, place: &str) -> bool {
        target.at(&host::current().call, place, Access::covers)
    }

    #[rhai_fn(name = "covers", pure, volatile, return_raw)]
    pub fn covers_any(target: &mut Target, places: Array) -> Fallible<bool> {
        any_text(&places, PATTERNS, |place| Ok(covers(target, place)))
    }

    /// Whether all that it stands for is a folder or lies below it, or below one in a list. A folder may start
    /// with `~/`.
    ///
    /// ```rhai
    /// // on: rm -r build/* ~/.cache/pip
    /// assert(targets()[0].is_within(project_dir()) && targets()[1].is_within(["/srv", "~/.cache"]));
    /// ```
    #[rhai_fn(pure, volatile)]
    pub fn is_within(target: &mut Target, dir: &str) -> bool {
        target.at(&host::current().call, dir, Access::is_within)
    }

    #[rhai_fn(name = "is_within", pure, volatile, return_raw)]
    pub fn is_within_any(target: &mut Target, dirs: Array) -> Fallible<bool> {
        any_text(&dirs, "a list of folders", |dir| Ok(is_within(target, dir)))
    }

    /// Whether the path matches a glob, or any in a list, ignoring case. A glob that starts with `/` or `~/` is
    /// tried on the whole path, one with `./` on the path from the project's root, and any other on its end;
    /// inside the project only the part below the root counts.
    ///
    /// ```rhai
    /// // on: cat config/Prod.YAML
    /// assert(targets()[0].matches("*.yaml") && targets()[0].matches(["~/.aws/**", "config/*"]));
    /// assert(targets()[0].matches("./config/*") && !targets()[0].matches("./*.yaml"));
    /// ```
    #[rhai_fn(pure, volatile, return_raw)]
    pub fn matches(target: &mut Target, glob: &str) -> Fallible<bool> {
        Ok(target.matcher(&host::current().call, false)(pattern::checked_glob(glob)?))
    }

    #[rhai_fn(name = "matches", pure, volatile, return_raw)]
    pub fn matches_any(target: &mut Target, globs: Array) -> Fallible<bool> {
        let fits = target.matcher(&host::current().call, false);
        any_text(&globs, PATTERNS, |glob| Ok(fits(pattern::checked_glob(glob)?)))
    }

    /// Like `matches`, but also true for a wildcard that is after such files, as in the `files` header. Use it for
    /// what is forbidden, and `matches` for the exceptions. A glob that ends in `/**` also takes a delete or move of
    /// that folder, or of a tree that holds it or is too large to search, and a formatter that names the folder.
    ///
    /// ```rhai
    /// // on: cat .en*
    /// assert(targets()[0].may_match([".env"]) && !targets()[0].matches(".env"));
    /// ```
    #[rhai_fn(pure, volatile, return_raw)]
    pub fn may_match(target: &mut Target, globs: Array) -> Fallible<bool> {
        let run = host::current();
        let fits = target.wary_matcher(&run.call);
        any_text(&globs, PATTERNS, |glob| Ok(fits(pattern::checked_glob(glob)?)))
    }

    /// The action and the path, so that a reason can quote them.
    ///
    /// ```rhai
    /// // on: cat /srv/motd
    /// assert(`${targets()[0]}` == "read /srv/motd");
    /// ```
    #[rhai_fn(name = "to_string", name = "to_debug", pure)]
    pub fn quoted(target: &mut Target) -> String {
        format!("{} {}", target.fact.action.name(), crate::api::shell::quotable(&shell::display(&target.fact.path)))
    }
}
