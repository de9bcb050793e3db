//! The keeper is a small process between witness and each child, which outlives the child and all
//! its descendants.
//!
//! It adopts orphans, so a descendant that detaches itself is still its own. When the child exits,
//! or the pipe from witness closes for any reason (SIGKILL too), it kills them all and exits with
//! the child's status.
//!
//! It is a fork of a threaded program and never calls `exec`. So all that runs after [`install`]
//! may make only async-signal-safe calls: it must not allocate, lock or panic.

use std::io::{self, PipeReader};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{mem, ptr};

use libc::{c_int, pid_t, sigset_t};

use super::bounds::SIGNAL_BASE;

/// The keeper moves the pipe from witness to this descriptor, in the place of its input.
const LIFELINE: c_int = libc::STDIN_FILENO;

/// This tells `waitpid` to wait for any child.
const ANY_CHILD: pid_t = -1;

/// Makes the process that `command` spawns a keeper, whose child runs the program.
pub fn install(command: &mut Command, lifeline: &PipeReader) {
    let lifeline = lifeline.as_raw_fd();
    // SAFETY: The closure allocates nothing and takes no lock. It runs in the new process, which
    // is what each function that it calls asks for.
    unsafe {
        command.pre_exec(move || {
            libc::setsid();
            adopt_orphans();
            match libc::fork() {
                -1 => Err(io::Error::last_os_error()),
                0 => {
                    prepare_child();
                    Ok(())
                }
                child => keep(child, lifeline),
            }
        });
    }
}

/// Gives the child a process group of its own, and keeps it from writing core dumps.
fn prepare_child() {
    let nothing = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: These calls only set attributes of this process.
    unsafe {
        libc::setpgid(0, 0);
        libc::setrlimit(libc::RLIMIT_CORE, &nothing);
    }
}

/// Does all of the keeper's work.
///
/// # Safety
///
/// Only the keeper may call this, since it closes descriptors and kills children that it does not
/// own.
unsafe fn keep(child: pid_t, lifeline: c_int) -> ! {
    // SAFETY: This process is the keeper.
    unsafe {
        // The child does this too, since either of the two may run first.
        libc::setpgid(child, child);
        libc::dup2(lifeline, LIFELINE);
        close_from(libc::STDERR_FILENO + 1);

        let sleeping_mask = block_signals();
        let status = wait_for_child_or_lifeline(child, &sleeping_mask);
        kill_descendants(child);
        libc::_exit(status)
    }
}

/// Blocks every signal, and returns a mask that lets only SIGCHLD through. If SIGCHLD could arrive
/// while the keeper is awake, the keeper could go to sleep just after it and never wake.
fn block_signals() -> sigset_t {
    /// A signal interrupts `pselect` only if it has a handler.
    extern "C" fn do_nothing(_: c_int) {}

    // SAFETY: The mask lives on this stack, and the handler touches nothing.
    unsafe {
        let mut mask: sigset_t = mem::zeroed();
        libc::sigfillset(&mut mask);
        libc::sigprocmask(libc::SIG_SETMASK, &mask, ptr::null_mut());
        let handler = do_nothing as extern "C" fn(c_int);
        libc::signal(libc::SIGCHLD, handler as libc::sighandler_t);
        libc::sigdelset(&mut mask, libc::SIGCHLD);
        mask
    }
}

/// Returns the status for the keeper to exit with.
fn wait_for_child_or_lifeline(child: pid_t, sleeping_mask: &sigset_t) -> c_int {
    let mut status = 0;
    loop {
        // SAFETY: The call writes only to `status`.
        let ended = unsafe { libc::waitpid(ANY_CHILD, &mut status, libc::WNOHANG) };
        if ended == child && libc::WIFEXITED(status) {
            return libc::WEXITSTATUS(status);
        }
        if ended == child || ended < 0 {
            return SIGNAL_BASE + libc::WTERMSIG(status);
        }
        if ended > 0 {
            // That was an adopted orphan, and more of them may have ended.
            continue;
        }
        if lifeline_closes_before_a_signal(sleeping_mask) {
            return SIGNAL_BASE + libc::SIGKILL;
        }
    }
}

/// Sleeps until one of the two happens. Witness never writes to the pipe, so it is readable only
/// when it has closed.
fn lifeline_closes_before_a_signal(sleeping_mask: &sigset_t) -> bool {
    // SAFETY: The set lives on this stack, and the null pointers ask for no other sets and no
    // timeout.
    unsafe {
        let mut readable: libc::fd_set = mem::zeroed();
        libc::FD_SET(LIFELINE, &mut readable);
        let ready = libc::pselect(
            LIFELINE + 1,
            &mut readable,
            ptr::null_mut(),
            ptr::null_mut(),
            ptr::null(),
            sleeping_mask,
        );
        ready > 0
    }
}

/// Kills the child's process group, and then every process that the keeper has adopted.
fn kill_descendants(child: pid_t) {
    // SAFETY: The group is the one that was made for the child.
    unsafe { libc::kill(-child, libc::SIGKILL) };
    // Each death hands the dead process's children to the keeper, so repeat until none is left.
    loop {
        kill_children();
        // SAFETY: The null pointer asks for no status.
        if unsafe { libc::waitpid(ANY_CHILD, ptr::null_mut(), 0) } < 0 {
            return;
        }
    }
}

/// Closes this descriptor and all above it, so that the keeper holds no lock or pipe of witness.
///
/// # Safety
///
/// Nothing in this process may use those descriptors afterwards.
unsafe fn close_from(first: c_int) {
    // The limit on descriptors can be in the billions, which is too many to close one by one.
    const MOST_DESCRIPTORS: c_int = 1 << 16;

    // SAFETY: The caller has given up these descriptors.
    unsafe {
        #[cfg(target_os = "linux")]
        if libc::syscall(libc::SYS_close_range, first, c_int::MAX, 0) == 0 {
            return;
        }
        for descriptor in first..libc::getdtablesize().min(MOST_DESCRIPTORS) {
            libc::close(descriptor);
        }
    }
}

#[cfg(target_os = "linux")]
fn adopt_orphans() {
    // SAFETY: This only sets a flag of this process.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
}

#[cfg(target_os = "linux")]
fn kill_children() {
    let mut list = [0u8; 4096];
    // SAFETY: This reads into a buffer of the stated size.
    let length = unsafe {
        let file = libc::open(c"/proc/thread-self/children".as_ptr(), libc::O_RDONLY);
        let length = libc::read(file, list.as_mut_ptr().cast(), list.len());
        libc::close(file);
        length.max(0) as usize
    };
    // A space follows each id, so one that the end of the buffer has cut short is never used.
    let mut pid: pid_t = 0;
    for &byte in list.iter().take(length) {
        if byte.is_ascii_digit() {
            pid = pid * 10 + pid_t::from(byte - b'0');
        } else if pid > 0 {
            // SAFETY: The child has not been waited for, so no other process can have its id.
            unsafe { libc::kill(pid, libc::SIGKILL) };
            pid = 0;
        }
    }
}

// Elsewhere no process can adopt orphans, and the child's process group is all that can be ended.
#[cfg(not(target_os = "linux"))]
fn adopt_orphans() {}

#[cfg(not(target_os = "linux"))]
fn kill_children() {}
