//! The keeper: a small process between witness and each child, which outlives the child's whole family.
//!
//! It adopts orphans, so a descendant that detaches itself is still its own. When the child exits, or the pipe
//! from witness closes for any reason (SIGKILL too), it kills them all and leaves with the child's status.
//!
//! It is a fork of a threaded program and never calls `exec`, so it may only make async-signal-safe calls.

use std::io::PipeReader;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{mem, ptr};

use libc::{c_int, pid_t};

pub fn install(command: &mut Command, lifeline: &PipeReader) {
    let lifeline = lifeline.as_raw_fd();
    // SAFETY: the closure allocates nothing and takes no lock.
    unsafe {
        command.pre_exec(move || {
            libc::setsid();
            adopt_orphans();
            match libc::fork() {
                -1 => Err(std::io::Error::last_os_error()),
                0 => {
                    libc::setpgid(0, 0);
                    libc::setrlimit(
                        libc::RLIMIT_CORE,
                        &libc::rlimit {
                            rlim_cur: 0,
                            rlim_max: 0,
                        },
                    );
                    Ok(())
                }
                child => keep(child, lifeline),
            }
        });
    }
}

extern "C" fn wake(_: c_int) {}

unsafe fn keep(child: pid_t, lifeline: c_int) -> ! {
    // SAFETY: plain system calls on values that live on this stack.
    unsafe {
        libc::setpgid(child, child);
        libc::dup2(lifeline, 0);
        close_from(3);

        let mut blocked: libc::sigset_t = mem::zeroed();
        libc::sigfillset(&mut blocked);
        libc::sigprocmask(libc::SIG_SETMASK, &blocked, ptr::null_mut());
        libc::signal(
            libc::SIGCHLD,
            wake as extern "C" fn(c_int) as libc::sighandler_t,
        );
        libc::sigdelset(&mut blocked, libc::SIGCHLD);

        let mut status = 0;
        let code = loop {
            match libc::waitpid(-1, &mut status, libc::WNOHANG) {
                0 => {}
                pid if pid == child && libc::WIFEXITED(status) => break libc::WEXITSTATUS(status),
                pid if pid == child || pid < 0 => break 128 + libc::WTERMSIG(status),
                _ => continue,
            }
            let mut closed: libc::fd_set = mem::zeroed();
            libc::FD_SET(0, &mut closed);
            if libc::pselect(
                1,
                &mut closed,
                ptr::null_mut(),
                ptr::null_mut(),
                ptr::null(),
                &blocked,
            ) > 0
            {
                break 128 + libc::SIGKILL;
            }
        };

        libc::kill(-child, libc::SIGKILL);
        // Each death hands the dead process's children to the keeper, so go round until none is left.
        loop {
            kill_children();
            if libc::waitpid(-1, &mut status, 0) < 0 {
                libc::_exit(code);
            }
        }
    }
}

unsafe fn close_from(first: c_int) {
    // SAFETY: the keeper uses none of these descriptors.
    unsafe {
        #[cfg(target_os = "linux")]
        if libc::syscall(libc::SYS_close_range, first, c_int::MAX, 0) == 0 {
            return;
        }
        for descriptor in first..libc::getdtablesize().min(1 << 16) {
            libc::close(descriptor);
        }
    }
}

#[cfg(target_os = "linux")]
fn adopt_orphans() {
    // SAFETY: sets a flag of this process.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
}

#[cfg(target_os = "linux")]
fn kill_children() {
    let mut list = [0u8; 4096];
    // SAFETY: reads into a buffer of the stated size, and signals only unreaped children, whose ids cannot be reused.
    unsafe {
        let file = libc::open(c"/proc/thread-self/children".as_ptr(), libc::O_RDONLY);
        let length = libc::read(file, list.as_mut_ptr().cast(), list.len());
        libc::close(file);
        let mut pid: pid_t = 0;
        for &byte in list.iter().take(length.max(0) as usize) {
            if byte.is_ascii_digit() {
                pid = pid * 10 + pid_t::from(byte - b'0');
            } else if pid > 0 {
                libc::kill(mem::take(&mut pid), libc::SIGKILL);
            }
        }
    }
}

// Elsewhere no process can adopt orphans, and the child's process group is all that can be ended.
#[cfg(not(target_os = "linux"))]
fn adopt_orphans() {}

#[cfg(not(target_os = "linux"))]
fn kill_children() {}
