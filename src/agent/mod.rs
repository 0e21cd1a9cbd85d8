//! One folder for each agent: its wire format, settings and transcripts.

pub mod binary;
pub mod claude;
