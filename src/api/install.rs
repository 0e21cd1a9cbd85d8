use super::values::array;
use crate::agent::claude::install;
use crate::host;
use rhai::plugin::*;
use rhai::{Array, Map};

/// How rhook is wired into Claude Code.
#[export_module(manifest)]
pub mod natives {
    /// One map for each settings file that you ran `rhook install` on and that has anything to report:
    /// `file`; `differences`, which the command `repair` puts right; `damage`, which only a person
    /// can put right; and `foreign`, the handlers of other tools. The three lists hold sentences.
    ///
    /// ```rhai
    /// assert_eq(settings_drift(), []);
    /// ```
    #[rhai_fn(volatile)]
    pub fn settings_drift() -> Array {
        let run = host::current();
        let found = install::drift(&run.site().world, &run.site().catalog).into_iter();
        array(found.map(|drift| {
            Map::from([
                ("file".into(), drift.file.into()),
                ("repair".into(), drift.scope.usage("install").into()),
                ("differences".into(), array(drift.differences).into()),
                ("damage".into(), array(drift.damage).into()),
                ("foreign".into(), array(drift.foreign).into()),
            ])
        }))
    }
}
