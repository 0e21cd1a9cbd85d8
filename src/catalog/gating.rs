//! Whether a hook runs: profiles, the disabled list and the config's switches.

use super::{Catalog, PACKS, Script, Tier};
use crate::env::world::World;
use std::fmt;

pub const PROFILES: &[(&str, Profile)] =
    &[("minimal", Profile::Minimal), ("standard", Profile::Standard), ("strict", Profile::Strict)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Profile {
    Minimal,
    Standard,
    Strict,
}

impl Profile {
    pub fn parse(name: &str) -> Option<Self> {
        PROFILES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim())).map(|(_, profile)| *profile)
    }

    pub fn name(self) -> &'static str {
        PROFILES[self as usize].0
    }
}

/// Why a hook does not run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skip {
    SwitchedOff,
    PackIsOff(&'static str),
    Listed,
    Profile(Profile),
    NoEvents,
    OtherEvent,
    OtherPrograms,
    NothingAtStake,
    AlreadyDenied,
}

impl fmt::Display for Skip {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SwitchedOff => write!(formatter, "disabled in rhook.toml"),
            Self::PackIsOff(pack) => write!(formatter, "the {pack} pack is off"),
            Self::Listed => write!(formatter, "listed in OCTO_DISABLED_HOOKS"),
            Self::Profile(profile) => write!(formatter, "not in the {} profile", profile.name()),
            Self::NoEvents => write!(formatter, "it has no `on` line, so it runs only when named"),
            Self::OtherEvent => write!(formatter, "for other events"),
            Self::NothingAtStake => write!(formatter, "no work is at stake"),
            Self::AlreadyDenied => write!(formatter, "the call is denied already"),
            Self::OtherPrograms => write!(formatter, "for other programs or files"),
        }
    }
}

/// The session's two gating variables.
pub struct Gates {
    pub profile: Profile,
    disabled: String,
}

impl Gates {
    pub const PROFILE_VAR: &str = "OCTO_HOOK_PROFILE";
    pub const DISABLED_VAR: &str = "OCTO_DISABLED_HOOKS";

    pub fn new(world: &World) -> Self {
        let profile = world.var(Self::PROFILE_VAR).as_deref().and_then(Profile::parse);
        Self {
            profile: profile.unwrap_or(Profile::Standard),
            disabled: world.var(Self::DISABLED_VAR).unwrap_or_default(),
        }
    }

    pub fn disabled_ids(&self) -> impl Iterator<Item = &str> {
        self.disabled.split(',').map(str::trim).filter(|id| !id.is_empty())
    }

    pub fn is_disabled(&self, id: &str) -> bool {
        self.disabled_ids().any(|listed| listed == id)
    }

    pub fn skip(&self, id: &str, tier: Tier) -> Option<Skip> {
        match (tier, self.profile) {
            (Tier::AlwaysOn, _) => None,
            _ if self.is_disabled(id) => Some(Skip::Listed),
            (_, Profile::Minimal) | (Tier::StrictOnly, Profile::Standard) => Some(Skip::Profile(self.profile)),
            _ => None,
        }
    }

    /// A script without an id has not opted in, and always runs.
    pub fn skip_hook(&self, hook: &Script) -> Option<Skip> {
        self.skip(hook.header.id.as_deref().filter(|_| !hook.is_enforced)?, hook.header.tier)
    }
}

impl Catalog {
    /// Why the config keeps `hook` from running. Naming a hook stands in for enabling its pack.
    pub fn switched_off(&self, hook: &Script, is_named: bool) -> Option<Skip> {
        if hook.header.tier == Tier::AlwaysOn || hook.is_enforced {
            return None;
        }
        let switch = |counts_packs| {
            let strongest_first = [&self.project_config, &self.user_config, &self.policy.config];
            strongest_first.into_iter().find_map(|config| config.switch(hook, counts_packs))
        };
        // A hook's own name outranks its pack's, whichever file each stands in.
        let is_on = switch(false)
            .or_else(|| switch(!is_named))
            .unwrap_or(is_named || hook.pack().is_none_or(|pack| pack == PACKS[0]));
        match hook.pack() {
            _ if is_on => None,
            Some(pack) if switch(false) != Some(false) => Some(Skip::PackIsOff(pack)),
            _ => Some(Skip::SwitchedOff),
        }
    }
}
