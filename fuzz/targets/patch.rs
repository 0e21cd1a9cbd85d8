//! Any text is a list of file operations, and none that a strict reader would find is missing.
#![no_main]

use rhook::base::paths;
use rhook::model::{FileDeed, patch, pieces};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let operations = patch::operations(text);
    for heading in ["*** Add File: ", "*** Update File: ", "*** Delete File: "] {
        let named = text.lines().filter_map(|line| line.strip_prefix(heading)).map(str::trim);
        for path in named.filter(|path| !path.is_empty() && !path.contains('\u{feff}')) {
            assert!(operations.iter().any(|operation| operation.path == path));
        }
    }
    let uses = pieces::tool_uses(&operations, |path| paths::join("/project", path), false);
    let kept = operations.iter().filter(|operation| operation.deed != FileDeed::Delete).count();
    assert!(uses.len() >= kept && uses.is_empty() == operations.is_empty());
});
