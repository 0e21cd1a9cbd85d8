//! Shell variables. Each change is logged, so that a subshell or a branch can be undone in the time it took.
//!
//! The working directory is `PWD`, the arguments are `@`, and descriptor 3 is `&3`.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::shell::word::Word;

/// More values than this are folded into one that is unknown.
const MAX_VALUES: usize = 16;

#[derive(Clone, Debug)]
pub struct Variable {
    /// What it may hold, depending on the branches taken. Each value is an array; a string has one item.
    pub values: Vec<Vec<Word>>,
    pub is_exported: bool,
    /// How many shells had been started, one inside the other, when it was set.
    pub shell: usize,
}

pub type Saved = Option<Rc<Variable>>;

/// What one branch left in the variables that it set.
pub type Changes = BTreeMap<String, Saved>;

#[derive(Default)]
pub struct ShellState {
    variables: BTreeMap<String, Rc<Variable>>,
    log: Vec<(String, Saved)>,
    pub shell: usize,
}

impl ShellState {
    /// The variable, unless it belongs to an outer shell that did not export it.
    pub fn get(&self, name: &str) -> Saved {
        self.variables.get(name).filter(|variable| variable.is_exported || variable.shell == self.shell).cloned()
    }

    pub fn put(&mut self, name: &str, variable: Saved) {
        let old = self.swap(name, variable);
        self.log.push((name.to_owned(), old));
    }

    fn swap(&mut self, name: &str, variable: Saved) -> Saved {
        match variable {
            Some(variable) => self.variables.insert(name.to_owned(), variable),
            None => self.variables.remove(name),
        }
    }

    pub fn set(&mut self, name: &str, value: Word) {
        self.set_any_of(name, vec![vec![value]], false);
    }

    pub fn export(&mut self, name: &str, value: Word) {
        self.set_any_of(name, vec![vec![value]], true);
    }

    pub fn set_any_of(&mut self, name: &str, mut values: Vec<Vec<Word>>, export: bool) {
        if values.len() > MAX_VALUES {
            values.truncate(MAX_VALUES - 1);
            values.push(vec![Word::unknown()]);
        }
        let is_exported = export || self.get(name).is_some_and(|old| old.is_exported);
        self.put(name, Some(Rc::new(Variable { values, is_exported, shell: self.shell })));
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    /// Takes back everything set since `mark`.
    pub fn undo(&mut self, mark: usize) -> Changes {
        let mut changes = Changes::new();
        for (name, old) in self.log.split_off(mark).into_iter().rev() {
            let new = self.swap(&name, old);
            changes.entry(name).or_insert(new);
        }
        changes
    }

    /// Lets each variable hold whatever any one of the branches left in it.
    pub fn merge(&mut self, branches: &[Changes]) {
        let mut outcomes: BTreeMap<&str, Vec<Saved>> = BTreeMap::new();
        for (name, variable) in branches.iter().flatten() {
            outcomes.entry(name).or_default().push(variable.clone());
        }
        for (name, mut variables) in outcomes {
            if variables.len() < branches.len() {
                variables.push(self.get(name));
            }
            let mut values: Vec<Vec<Word>> = Vec::new();
            for variable in &variables {
                let unset = [vec![Word::unknown()]];
                for value in variable.as_ref().map_or(&unset[..], |variable| &variable.values) {
                    if values.len() <= MAX_VALUES && !values.contains(value) {
                        values.push(value.clone());
                    }
                }
            }
            self.set_any_of(name, values, variables.iter().flatten().any(|variable| variable.is_exported));
        }
    }
}
