//! The threads of one scan. Jobs and their parts share them, since more threads than cores would
//! wait behind each other while a core is idle.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};
use std::thread;

use super::lock::{lock, spin_then_lock};

/// Each thread holds folders open and may parse a large file, and more gain little.
const MOST_THREADS: usize = 4;

type Task = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub(crate) struct Workers {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    tasks: VecDeque<Task>,
    threads: usize,
    idle: usize,
    /// Whether a thread has been woken or started, and has yet to look at the tasks.
    is_one_coming: bool,
    is_closed: bool,
}

pub(super) fn thread_count() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS));
    *COUNT
}

/// glibc grows a thread's heap by one page and one system call at a time, and keeps a large file
/// out of it. Once a block this large is freed, it takes the next one from the heap, in one step.
fn grow_heap() {
    const BYTES: usize = 2 * 1024 * 1024;
    for _ in 0..2 {
        drop(std::hint::black_box(Vec::<u8>::with_capacity(BYTES)));
    }
}

impl Workers {
    /// Has the next free thread run `task`, or this one if no thread can be started at all.
    pub(crate) fn run(self: &Arc<Self>, task: impl FnOnce() + Send + 'static) {
        lock(&self.queue).tasks.push_back(Box::new(task));
        self.call_one();
        while let Some(task) = self.left_without_threads() {
            task();
        }
    }

    fn left_without_threads(&self) -> Option<Task> {
        let mut queue = lock(&self.queue);
        if queue.threads == 0 { queue.tasks.pop_front() } else { None }
    }

    /// Each thread calls the next. Linux puts threads that are woken together on one core, and may
    /// leave them there for longer than a scan takes.
    fn call_one(self: &Arc<Self>) {
        let mut queue = lock(&self.queue);
        if queue.tasks.is_empty() || queue.is_one_coming {
            return;
        }
        if queue.idle > 0 {
            queue.is_one_coming = true;
            drop(queue);
            self.changed.notify_one();
        } else if queue.threads == 0 || queue.threads < thread_count() {
            self.start_thread(&mut queue);
        }
    }

    /// Starts a thread beyond the usual number, and says whether that worked.
    pub(crate) fn add_thread(self: &Arc<Self>) -> bool {
        self.start_thread(&mut lock(&self.queue))
    }

    fn start_thread(self: &Arc<Self>, queue: &mut Queue) -> bool {
        let workers = self.clone();
        let has_started = thread::Builder::new().spawn(move || workers.work()).is_ok();
        queue.threads += usize::from(has_started);
        queue.is_one_coming |= has_started;
        has_started
    }

    /// Lets each thread end once no task is left.
    pub(super) fn close(&self) {
        lock(&self.queue).is_closed = true;
        self.changed.notify_all();
    }

    fn work(self: &Arc<Self>) {
        grow_heap();
        let mut queue = lock(&self.queue);
        queue.is_one_coming = false;
        loop {
            if let Some(task) = queue.tasks.pop_front() {
                drop(queue);
                self.call_one();
                task();
                queue = spin_then_lock(&self.queue, |it| !it.tasks.is_empty() || it.is_closed);
            } else if queue.is_closed {
                return;
            } else {
                queue.idle += 1;
                queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
                queue.idle -= 1;
                queue.is_one_coming = false;
            }
        }
    }
}
