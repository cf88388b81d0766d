//! The engine has plain threads, and the clients of HDFS and S3 are asynchronous. This is where the two meet.

use std::sync::LazyLock;

use tokio::runtime::{Builder, Handle, Runtime};

/// These threads only move bytes between sockets and buffers.
const THREADS: usize = 4;

/// Started by the first request to a server, so local work never pays for it.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime =
        Builder::new_multi_thread().worker_threads(THREADS).thread_name("catalyst-io").enable_all().build();
    runtime.expect("the system can start threads")
});

pub(super) fn handle() -> &'static Handle {
    RUNTIME.handle()
}

/// Blocks until `request` is done. Unlike Tokio's own `block_on`, this works inside a program's asynchronous code too.
pub(super) fn wait<T>(request: impl Future<Output = T>) -> T {
    let _context = handle().enter();
    futures_executor::block_on(tokio::task::coop::unconstrained(request))
}
