//! The browser's store. `web/page/storage.js` implements the imports, and calls the exports.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;

use wasm_bindgen::prelude::wasm_bindgen;

use crate::storage::{Store, Transaction, TransactionCallback};

#[wasm_bindgen(js_namespace = sortiePage)]
extern "C" {
    #[wasm_bindgen(js_name = listFiles)]
    fn list_files() -> Vec<String>;
    #[wasm_bindgen(js_name = readFile)]
    fn read_file(name: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = writeFile)]
    fn write_file(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = writeFile)]
    fn remove_file(name: &str);
    /// The page later calls `runTransaction` if it can, and then `finishTransaction`.
    #[wasm_bindgen(js_name = requestTransaction)]
    fn request_transaction();
}

thread_local! {
    /// The requested transactions, oldest first. A transaction is `None` once it has run.
    static TRANSACTIONS: RefCell<VecDeque<(Option<Transaction>, TransactionCallback)>> = RefCell::default();
}

/// A write is only staged, so its failure is that of its transaction.
pub struct BrowserStore;

impl Store for BrowserStore {
    fn list_names(&self) -> io::Result<Vec<String>> {
        Ok(list_files())
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(read_file(name))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        write_file(name, bytes);
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        remove_file(name);
        Ok(())
    }

    fn format_display_path(&self, _: &str) -> String {
        "this browser's storage".into()
    }

    fn run_exclusively(&self, transaction: Transaction, callback: TransactionCallback) {
        TRANSACTIONS.with_borrow_mut(|queue| queue.push_back((Some(transaction), callback)));
        request_transaction();
    }
}

#[wasm_bindgen(js_name = runTransaction)]
pub fn run_transaction() {
    if let Some(transaction) = TRANSACTIONS.with_borrow_mut(|queue| queue.front_mut()?.0.take()) {
        transaction();
    }
}

#[wasm_bindgen(js_name = finishTransaction)]
pub fn finish_transaction(error: Option<String>) {
    if let Some((_, callback)) = TRANSACTIONS.with_borrow_mut(VecDeque::pop_front) {
        callback(error.map_or(Ok(()), |error| Err(io::Error::other(error))));
    }
}
