//! The threads that compile wait a moment for the next call, which then finds its stack, heap and core still warm.

use std::sync::mpsc::{SendError, SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{process, thread};

use hlslc::driver;

use crate::ffi;

/// Long enough for a build to reach its next shader. A program that has stopped compiling is soon left with no thread of ours.
const PATIENCE: Duration = Duration::from_millis(100);

const PANICKED: &str = "internal compiler error";

type Work = Box<dyn FnOnce() + Send>;

struct Worker {
    /// It holds nothing, so a thread that has stopped waiting cannot take work with it.
    inbox: SyncSender<Work>,
    process: u32,
}

/// The one that worked last is last. Any may have ended.
fn idle() -> MutexGuard<'static, Vec<Worker>> {
    static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take_idle() -> Option<Worker> {
    let mut idle = idle();
    if idle.last()?.process != process::id() {
        // A fork has none of its parent's threads, and one of them may have been holding its inbox's lock.
        std::mem::forget(std::mem::take(&mut *idle));
    }
    idle.pop()
}

fn hand_over(mut work: Work) -> Result<Worker, String> {
    while let Some(worker) = take_idle() {
        match worker.inbox.send(work) {
            Ok(()) => return Ok(worker),
            Err(SendError(unsent)) => work = unsent,
        }
    }
    let (inbox, later) = sync_channel::<Work>(0);
    driver::spawn_free_worker(move || {
        work();
        while let Ok(work) = later.recv_timeout(PATIENCE) {
            work();
        }
    })?;
    Ok(Worker { inbox, process: process::id() })
}

/// Does `work` on a worker while this thread does `meanwhile`, which may itself compile.
pub fn run<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
    meanwhile: impl FnOnce(),
) -> Result<T, String> {
    // A thread that outlives the call must not outlive its code.
    if !ffi::keep_library_loaded() {
        return thread::scope(|scope| {
            let worker = driver::spawn_worker(scope, work)?;
            meanwhile();
            worker.join().map_err(|_| PANICKED.into())
        });
    }
    let (finish, finished) = sync_channel(1);
    let worker = hand_over(Box::new(move || drop(finish.send(work()))))?;
    meanwhile();
    let outcome = finished.recv().map_err(|_| PANICKED)?;
    idle().push(worker);
    Ok(outcome)
}
