//! Random identifiers for campaigns and sessions.

/// Returns a random UUID as 32 hexadecimal digits.
pub fn create_unique_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}
