//! Content hashes, which identify files and stored objects.

/// The number of hexadecimal digits in a hash.
pub const HASH_LENGTH: usize = 32;

/// Returns the first 128 bits of the BLAKE3 hash of `bytes`, in hexadecimal.
pub fn compute_hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..HASH_LENGTH].into()
}

/// Whether `text` has the format that [`compute_hash`] returns.
pub fn is_hash(text: &str) -> bool {
    text.len() == HASH_LENGTH && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
