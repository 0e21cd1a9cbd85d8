use super::values::array;
use crate::host;
use crate::model::Replacement;
use rhai::plugin::*;
use rhai::{Array, Map};

/// The agent that sent the event, and how rhook is wired into it.
#[export_module(manifest)]
pub mod natives {
    /// The agent that sent the event, such as `claude`.
    ///
    /// ```rhai
    /// assert_eq(agent(), "claude");
    /// ```
    pub fn agent() -> ImmutableString {
        host::current().call.agent().name().into()
    }

    /// When `update_output` can replace the output of this event's tool: `always`, `on_success` or `never`. It can
    /// be asked before the call.
    ///
    /// ```rhai
    /// assert_eq(output_replacement(), "on_success");
    /// ```
    pub fn output_replacement() -> ImmutableString {
        let call = &host::current().call;
        match call.agent().replaces_output(&call.event) {
            Replacement::Never => "never".into(),
            Replacement::OnSuccess => "on_success".into(),
            Replacement::Always => "always".into(),
        }
    }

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
        let found = run.call.agent().drift(run.site()).into_iter();
        array(found.map(|drift| {
            Map::from([
                ("file".into(), drift.file.into()),
                ("repair".into(), drift.repair.into()),
                ("differences".into(), array(drift.differences).into()),
                ("damage".into(), array(drift.damage).into()),
                ("foreign".into(), array(drift.foreign).into()),
            ])
        }))
    }
}
