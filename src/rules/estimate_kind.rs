//! The parameter of the `MostEffective` movement target.

use serde::{Deserialize, Serialize};

/// The kind of attack that an estimate averages. If the unit has none, the other kind is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EstimateKind {
    Physical,
    Magic,
    Both,
}
