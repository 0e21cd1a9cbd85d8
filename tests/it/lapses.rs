//! Hooks that would stop running with nobody told.

mod approvals;
mod configs;
mod files;
mod trust;
mod unasked;
mod unreadable;

use crate::field::{self, Scene};

#[test]
fn the_field_cases_get_their_verdicts() {
    field::check("lapse", Scene::gives_expected_verdict);
}
