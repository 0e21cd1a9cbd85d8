//! What natives can reach while a script runs: its site, its event, and its own record.

mod agent;
mod call;
mod choice;
mod disk;
mod run;
mod secrets;
mod sources;
mod targets;
mod watching;

pub use agent::{DriftReport, SiteAgent, WorkerDefinition};
pub use call::Call;
pub use run::{Checkpoint, Run, current, has_overrun};
pub use sources::SecretSource;
pub use targets::Target;

use crate::catalog::{Catalog, Gates, TrustStore};
use crate::env::effects::Effects;
use crate::env::state::Store;
use crate::env::world::World;
use crate::secrets::Withheld;
use std::rc::Rc;

/// Everything that outlasts one event.
pub struct Site {
    pub agent: &'static dyn SiteAgent,
    pub world: World,
    pub catalog: Rc<Catalog>,
    pub gates: Gates,
    pub effects: Rc<Effects>,
    pub store: Rc<Store>,
    pub withheld: Withheld,
}

impl Site {
    pub fn new(
        agent: &'static dyn SiteAgent,
        world: World,
        catalog: impl Into<Rc<Catalog>>,
        effects: impl Into<Rc<Effects>>,
    ) -> Rc<Self> {
        let gates = Gates::new(&world);
        Rc::new(Self {
            agent,
            world,
            catalog: catalog.into(),
            gates,
            effects: effects.into(),
            store: Rc::default(),
            withheld: Withheld::default(),
        })
    }

    /// Whether the operator trusts this checkout. One without rhook files has nothing to hash, so
    /// its record is read only when a hook asks.
    pub fn is_trusted(&self) -> bool {
        self.catalog.is_trusted || (self.catalog.project.is_empty() && TrustStore::of(&self.world).exists())
    }
}
