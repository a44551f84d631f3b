//! The storage interface that a directory and a browser's database both implement.

use std::io;

/// Reads and writes that run under a store's lock.
pub type Transaction = Box<dyn FnOnce() + Send>;
/// Receives the result of committing a [`Transaction`].
pub type TransactionCallback = Box<dyn FnOnce(io::Result<()>) + Send>;

/// A flat set of named files, which other windows or tabs may also use.
pub trait Store: Send + Sync {
    /// Lists the names of the files, in any order.
    fn list_names(&self) -> io::Result<Vec<String>>;

    /// Returns the content of the file `name`, or `None` if it does not exist.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// Creates or replaces the file `name` atomically: on failure it keeps its previous content.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// Removes the file `name`, if it exists.
    fn remove(&self, name: &str) -> io::Result<()>;

    /// Describes the location of the file `name` for the player.
    fn format_display_path(&self, name: &str) -> String;

    /// Renames a file. It must work without free space, so that files can be deleted from a full store.
    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let bytes = self.read(from)?.ok_or(io::ErrorKind::NotFound)?;
        self.write(to, &bytes)?;
        self.remove(from)
    }

    /// Runs `transaction` while no other window can write, and then passes `callback` the result of
    /// committing it. Both may run after this returns, but transactions run in the order given.
    fn run_exclusively(&self, transaction: Transaction, callback: TransactionCallback) {
        transaction();
        callback(Ok(()));
    }
}

/// Returns the current time in milliseconds since the Unix epoch.
pub fn get_timestamp() -> u64 {
    web_time::SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as u64)
}
