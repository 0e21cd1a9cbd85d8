//! The scripts and modules that `test` and `check` work on.

use crate::base::paths;
use crate::catalog::{Catalog, Script};
use crate::sys::files;
use std::path::Path;
use std::rc::Rc;

/// The hooks of `catalog`, then the modules of its stdlib.
pub fn hooks_and_modules(catalog: &Catalog) -> Vec<Rc<Script>> {
    let modules = catalog.hooks.iter().take(1).flat_map(|hook| catalog.library.modules_below("", hook));
    catalog.hooks.iter().cloned().chain(modules.map(|(_, module)| module)).collect()
}

/// The modules that are being worked on with the file at `path`, which take the place of the embedded
/// ones: the `stdlib` folder around it, beside it, or at the top of a checkout of rhook.
pub fn nearby_stdlib(path: &str) -> Option<String> {
    let belongs = |dir: &&str| {
        paths::parent(path) == Some(dir)
            || paths::below(path, &paths::join(dir, "stdlib")).is_some()
            || Path::new(dir).join("scripts/guards").is_dir()
    };
    let has_modules =
        |dir: &String| files::walk(dir).is_ok_and(|names| names.iter().any(|name| name.ends_with(".rhai")));
    let path = paths::is_absolute(path).then_some(path)?;
    paths::ancestors(path).skip(1).filter(belongs).map(|dir| paths::join(dir, "stdlib").into()).find(has_modules)
}
