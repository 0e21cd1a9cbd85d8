//! Names for values that must not be shown or stored.

use super::Keeper;
use crate::base::text;
use crate::env::state::{Change, Sharing, Slot};
use std::sync::LazyLock;

/// 16 hex digits that stand for `value`. The user's own key keeps anyone else from testing guesses against them.
pub fn fingerprint(keeper: Keeper, value: &str) -> String {
    let key = user_key(keeper);
    text::sha256(format!("{key}{}", text::sha256(format!("{key}{value}"))))[..16].to_owned()
}

/// 128 random bits in hexadecimal.
pub fn random_hex() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system gives random numbers");
    text::hex(&bytes)
}

fn user_key(keeper: Keeper) -> String {
    // Where nothing can be stored, fingerprints agree within the process.
    static FRESH: LazyLock<String> = LazyLock::new(random_hex);
    let slot = Slot::new(keeper.world, Sharing::User, "rhook-fingerprint-key");
    let parsed = |bytes: Option<Vec<u8>>| serde_json::from_slice(&bytes?).ok().filter(|key: &String| key.len() == 32);
    let mut key = parsed(keeper.store.read(&slot));
    if key.is_none() {
        let _ = keeper.store.update(keeper.effects, &slot, |stored| {
            key = parsed(stored);
            if key.is_some() { Change::Keep } else { Change::Set(format!("\"{}\"", *FRESH).into()) }
        });
    }
    key.unwrap_or_else(|| FRESH.clone())
}
