//! The position, severity and text of each diagnostic.

mod campaigns;
mod errors;
mod files;
pub(super) mod helpers;
mod limits;
mod syntax;
mod warnings;

pub use helpers::assert_diagnostic_with_fields;
