use crate::shell::{Access, Command};
use std::rc::Rc;

/// One action on one path, and the command that takes it unless a file tool does.
#[derive(Clone)]
pub struct Target {
    pub fact: Rc<Access>,
    pub command: Option<Rc<Command>>,
    pub(super) is_behind_link: bool,
}
