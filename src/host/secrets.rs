//! What one event has to do with secrets. The header key `secrets` asks, so that most events parse no script.

use super::{Call, Site, Target};
use crate::base::paths;
use crate::catalog::Script;
use crate::model::Replacement;
use crate::secrets::{self, Care, FileKind, Keeper, List, Masker, Scanner, looks, mask};
use crate::shell::{Action, Command};
use std::borrow::Cow;
use std::cell::{LazyCell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// How much of a command or path is searched for the names of variables and files.
const SUBJECT_BYTES: usize = 4096;

#[derive(Default)]
struct Prepared {
    scanner: OnceCell<Rc<Scanner>>,
    masker: OnceCell<Rc<Masker>>,
    unlabelled: OnceCell<()>,
}

impl Script {
    pub fn masks_output(&self) -> bool {
        self.header.interest.has_sign("output") && !self.header.is_async
    }
}

impl Site {
    /// Whether a hook that passes `test` is switched on in this profile.
    pub fn runs_a_hook(&self, test: impl Fn(&Script) -> bool) -> bool {
        let mut hooks = self.catalog.hooks.iter().filter(|hook| test(hook));
        hooks.any(|hook| self.catalog.switched_off(hook, false).or_else(|| self.gates.skip_hook(hook)).is_none())
    }

    pub fn keeper(&self) -> Keeper<'_> {
        let Self { world, store, effects, withheld, catalog, .. } = self;
        Keeper { world, store, effects, withheld, user_dir: catalog.library.data_dir() }
    }
}

/// By path, and whether that is a wildcard and lies behind a link. Several headers ask about each target.
type FileKinds = RefCell<BTreeMap<(String, bool, bool), FileKind>>;

impl Call {
    pub fn scanner(&self) -> Rc<Scanner> {
        self.shared::<Prepared>().scanner.get_or_init(|| secrets::scanner_or_shipped(self.site.keeper())).clone()
    }

    /// Knows the values that may turn up in this call's output.
    pub fn masker(&self) -> Rc<Masker> {
        self.shared::<Prepared>().masker.get_or_init(|| self.new_masker().into()).clone()
    }

    /// The same, from the files as they are watched by now.
    pub fn new_masker(&self) -> Masker {
        let (event, output) = (&self.event, self.event.tool_response());
        let subject = event.command().or(event.file_path()).unwrap_or_default();
        let subject = &subject[..subject.floor_char_boundary(SUBJECT_BYTES)];
        let may_hold_key = output.is_null() || mask::any_text("", output, &mut |_, text| looks::has_key_like_run(text));
        let mut masker = self.site.keeper().masker(self.scanner(), self.cwd(), subject, may_hold_key);
        // A few lines from the middle of a key can only be told by the file that they are from.
        if let Some(path) = event.file_path().filter(|_| may_hold_key && !event.is_edit()) {
            masker.known.add_file(&masker.scanner, &self.resolve(path), FileKind::Ordinary, subject);
        }
        masker
    }

    /// `text` fit to be stored or quoted: without anything that may be a secret, or that this call uses as one.
    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if let Some(analysis) = self.analysis_if_done() {
            self.shared::<Prepared>().unlabelled.get_or_init(|| self.withhold_unlabelled(&analysis.commands));
        }
        secrets::redact(self.site.keeper(), text)
    }

    /// What is written to a secret file, or handed to a program as a password, needs no name or format to be one.
    fn withhold_unlabelled(&self, commands: &[Rc<Command>]) {
        let lists = &self.scanner().lists;
        let mut texts = Vec::new();
        for command in commands {
            let written = command.targets.iter().filter(|target| target.action == Action::Write);
            let written = written.filter_map(|target| Some((target.content.as_ref()?, lists.kind_of(&target.path))));
            texts.extend(written.filter(|(_, kind)| *kind != FileKind::Ordinary));
            let input = command.input.as_ref().filter(|_| lists.has_command(List::TakesPassword, command));
            texts.extend(input.map(|input| (input, FileKind::Key)));
        }
        let values = texts.into_iter().flat_map(|(word, kind)| {
            word.text.lines().map(move |line| match line.split_once(['=', ':']) {
                Some((_, value)) if kind == FileKind::Settings => value.trim_matches([' ', '"', '\'', ',']),
                _ => line.trim(),
            })
        });
        self.site.withheld.add(values.filter(|value| value.len() >= 4));
    }

    /// While the user's own formats or lists are broken, any text may have one.
    pub fn output_has_secret(&self) -> bool {
        let is_blind = LazyCell::new(|| secrets::scanner(self.site.keeper()).is_err());
        let mut has_secret = |key: &str, text: &str| {
            text.len() >= 4 && (*is_blind || !self.masker().find(key, text, Care::Output).is_empty())
        };
        [self.event.tool_response(), self.event.field("error")]
            .iter()
            .any(|output| mask::any_text("", output, &mut has_secret))
    }

    pub fn input_has_mask(&self) -> bool {
        mask::any_text("", self.event.tool_input(), &mut |_, text| mask::masks_in(text).next().is_some())
    }

    /// The secrets in the tool's input, each as its field, its format or name, and its value.
    pub fn input_secrets(&self) -> Vec<[String; 3]> {
        let (scanner, mut found) = (self.scanner(), Vec::new());
        let in_use = LazyCell::new(|| self.site.keeper().settings_in_use(&scanner, self.cwd()));
        mask::any_text("", self.event.tool_input(), &mut |field, text| {
            let formats = scanner.scan(text).into_iter().map(|one| (one.rule.to_owned(), one.range));
            let copied = if text.len() < 16 { Vec::new() } else { in_use.copied(&scanner, text) };
            let all = formats.chain(copied.into_iter().map(|one| (one.name, one.range)));
            found.extend(all.map(|(name, range)| [field.to_owned(), name, text[range].to_owned()]));
            false
        });
        found
    }

    /// When this call's output is masked. That takes an agent that allows it, and a hook that does it.
    pub fn masking(&self) -> Replacement {
        let is_on = self.site.runs_a_hook(Script::masks_output);
        if is_on { self.agent().replaces_output(&self.event) } else { Replacement::Never }
    }

    /// What the target's name says of it.
    pub fn file_kind(&self, target: &Target) -> FileKind {
        let find = || {
            let name = (!target.fact.glob).then(|| paths::file_name(&target.fact.path));
            let (may_fit, fits) = (target.matcher(self, true), LazyCell::new(|| target.matcher(self, false)));
            self.scanner()
                .lists
                .kind_by(name, |glob, is_exception| if is_exception { fits(glob) } else { may_fit(glob) })
        };
        let key = (target.fact.path.clone(), target.fact.glob, target.is_behind_link);
        *self.shared::<FileKinds>().borrow_mut().entry(key).or_insert_with(find)
    }

    /// Whether the target has the name of a secret file, and more is done with it than to load it.
    pub fn is_secret_file(&self, target: &Target) -> bool {
        !matches!(target.fact.action, Action::Load | Action::Permissions)
            && self.file_kind(target) != FileKind::Ordinary
    }

    /// Whether the text that is written to the target holds a value in a known format.
    pub fn writes_credential(&self, target: &Target) -> bool {
        let holds = |text: &str| text.len() >= 8 && !self.scanner().scan(text).is_empty();
        let holds = |text: &str| holds(text) || secrets::scanner(self.site.keeper()).is_err();
        match &target.command {
            _ if target.fact.action != Action::Write => false,
            Some(_) => target.fact.content.as_ref().is_some_and(|content| holds(&content.text)),
            None => self.event.new_texts().any(holds),
        }
    }
}
