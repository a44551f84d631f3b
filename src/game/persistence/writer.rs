//! Runs storage jobs in order, without blocking a frame, and returns their results.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, PoisonError};

use bevy::tasks::{IoTaskPool, Task};

use crate::storage::SaveRepository;

/// A browser's store is asynchronous itself, and its only thread must not block.
const IS_BLOCKING_STORE: bool = !cfg!(target_arch = "wasm32");

/// Applies a job's result to the writer's owner.
pub type Completion<Owner> = Box<dyn FnOnce(&mut Owner) + Send>;

pub struct Writer<Owner> {
    repository: SaveRepository,
    /// The task of the latest job. Each task awaits the previous one, which keeps them in order.
    last_task: Option<Task<()>>,
    completion_sender: Sender<Completion<Owner>>,
    completions: Mutex<Receiver<Completion<Owner>>>,
    pending_count: usize,
}

impl<Owner: 'static> Writer<Owner> {
    pub fn new(repository: SaveRepository) -> Self {
        let (completion_sender, completions) = channel();
        Self {
            repository,
            last_task: None,
            completion_sender,
            completions: Mutex::new(completions),
            pending_count: 0,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.pending_count > 0
    }

    /// `on_done` gets an error if `job` fails or panics, or its writes can't be committed.
    pub fn submit_job<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&SaveRepository) -> io::Result<T> + Send + 'static,
        on_done: impl FnOnce(&mut Owner, io::Result<T>) + Send + 'static,
    ) {
        let (result_sender, result_receiver) = channel();
        let repository = self.repository.clone();
        let transaction = Box::new(move || {
            let result = catch_unwind(AssertUnwindSafe(|| job(&repository)));
            let result = result.unwrap_or_else(|_| Err(io::Error::other("the writer panicked")));
            let _ = result_sender.send(result);
        });
        let completion_sender = self.completion_sender.clone();
        let callback = Box::new(move |committed: io::Result<()>| {
            let result =
                committed.and_then(|()| result_receiver.try_recv().map_err(io::Error::other)?);
            let _ = completion_sender.send(Box::new(move |owner| on_done(owner, result)));
        });
        let store = self.repository.0.clone();
        self.pending_count += 1;
        if !IS_BLOCKING_STORE {
            store.run_exclusively(transaction, callback);
            return;
        }
        let previous_task = self.last_task.take();
        self.last_task = Some(IoTaskPool::get().spawn(async move {
            if let Some(task) = previous_task {
                task.await;
            }
            store.run_exclusively(transaction, callback);
        }));
    }

    /// Returns the result of the oldest job, or `None` if there is no job. Unless `should_wait` is
    /// true and the platform can block, it also returns `None` if that job is unfinished.
    pub fn receive_completion(&mut self, should_wait: bool) -> Option<Completion<Owner>> {
        let should_wait = should_wait && self.is_busy() && IS_BLOCKING_STORE;
        let completions = self.completions.get_mut().unwrap_or_else(PoisonError::into_inner);
        let completion =
            if should_wait { completions.recv().ok() } else { completions.try_recv().ok() }?;
        self.pending_count -= 1;
        Some(completion)
    }
}
