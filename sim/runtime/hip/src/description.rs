//! What this crate assumes about AMD's headers beyond what `gpuc-api` does, for a test to check.

pub use crate::api::CALLS;
pub use crate::errors::ALL as ERRORS;
pub use crate::headers::{CONSTANTS, STRUCTS};
pub use crate::properties::{ALL as ATTRIBUTES, BYTES as PROPERTIES_BYTES, FIELDS};
