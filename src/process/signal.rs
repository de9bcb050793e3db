//! Turns SIGINT, SIGTERM and SIGHUP into an error at the next safe point.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::error::{Error, Result};

/// This holds the number of the latest signal, or zero if none has come.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Call this before the first child is started. Until then there is nothing to clean up.
pub fn catch() -> Result<()> {
    record(SIGINT)?;
    record(SIGTERM)?;
    // `nohup` works by ignoring SIGHUP, and a handler would undo that.
    if !is_ignored(SIGHUP) {
        record(SIGHUP)?;
    }
    Ok(())
}

/// Fails if one of the signals has come.
pub fn check() -> Result<()> {
    match RECEIVED.load(Ordering::Relaxed) {
        0 => Ok(()),
        signal => Err(Error::interrupted(signal as u8)),
    }
}

fn record(signal: libc::c_int) -> Result<()> {
    signal_hook::flag::register_usize(signal, RECEIVED.clone(), signal as usize)
        .map_err(Error::internal)?;
    Ok(())
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: With no new action, the call only fills in `current`.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}
