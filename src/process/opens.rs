//! Learns which files a run opens or executes, in whatever process and by whatever means.
//!
//! Linux can stop a process at chosen system calls, and let a listener look before each goes on. A
//! filter that asks for that holds for one thread and all that it starts, so the work is done on a
//! thread of its own.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::File;
use std::mem::{offset_of, zeroed};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use libc::{c_int, c_long, seccomp_data, seccomp_notif, seccomp_notif_resp, sock_filter};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// These calls take a path first.
const CALLS_WITH_PATH: &[c_long] = &[
    libc::SYS_execve,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_open,
];

/// These calls take a folder's descriptor, and then a path that starts there.
const CALLS_WITH_FOLDER: &[c_long] = &[libc::SYS_openat, libc::SYS_openat2, libc::SYS_execveat];

/// The listener looks this often whether the work is done.
const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 5_000_000,
};

/// Does the work, and returns each path that its child processes tried to open or execute. Returns
/// `None`, and does no work, where the system does not allow that.
pub fn opened_during<T: Send>(work: impl FnOnce() -> T + Send) -> Option<(T, BTreeSet<PathBuf>)> {
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        let worker = scope.spawn(move || {
            sender.send(stop_at_opens()?).ok()?;
            // Before Linux 5.5 a stopped call cannot be let go on, and then this one fails.
            File::open("/").ok()?;
            Some(work())
        });
        let listener: OwnedFd = receiver.recv().ok()?;
        let mut paths = BTreeSet::new();
        while !worker.is_finished() {
            if let Some(call) = next_call(&listener) {
                paths.extend(path_of(&call));
                if !let_go_on(&listener, &call) {
                    break;
                }
            }
        }
        drop(listener);
        let result = worker.join().unwrap_or_else(|panic| resume_unwind(panic))?;
        Some((result, paths))
    })
}

/// Puts the filter on this thread, and returns its listener.
fn stop_at_opens() -> Option<OwnedFd> {
    let step = |code: u32, k: u32, skip_if_true: usize| sock_filter {
        code: code as u16,
        jt: skip_if_true as u8,
        jf: 0,
        k,
    };
    let calls = [CALLS_WITH_PATH, CALLS_WITH_FOLDER].concat();
    let number_of_call = offset_of!(seccomp_data, nr) as u32;
    let mut steps = vec![step(
        libc::BPF_LD | libc::BPF_W | libc::BPF_ABS,
        number_of_call,
        0,
    )];
    for (index, &call) in calls.iter().enumerate() {
        let to_last_step = calls.len() - index;
        steps.push(step(
            libc::BPF_JMP | libc::BPF_JEQ,
            call as u32,
            to_last_step,
        ));
    }
    steps.push(step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0));
    steps.push(step(libc::BPF_RET, libc::SECCOMP_RET_USER_NOTIF, 0));
    let filter = libc::sock_fprog {
        len: steps.len() as u16,
        filter: steps.as_mut_ptr(),
    };

    // The kernel takes a filter only from a thread that can gain no privileges.
    rustix::thread::set_no_new_privs(true).ok()?;
    // SAFETY: The filter and its steps outlive the call. A result that is not negative is a new
    // descriptor, which nothing else owns.
    unsafe {
        let listener = libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            libc::SECCOMP_FILTER_FLAG_NEW_LISTENER,
            &filter,
        );
        (listener >= 0).then(|| OwnedFd::from_raw_fd(listener as c_int))
    }
}

/// Returns a call at which some process has stopped, if there is one within a tick.
fn next_call(listener: &OwnedFd) -> Option<seccomp_notif> {
    let mut ready = [PollFd::new(listener, PollFlags::IN)];
    poll(&mut ready, Some(&TICK)).ok()?;
    if !ready[0].revents().contains(PollFlags::IN) {
        return None;
    }
    // SAFETY: The struct holds only numbers, and the kernel wants it zeroed before it fills it.
    unsafe {
        let mut call: seccomp_notif = zeroed();
        let status = libc::ioctl(
            listener.as_raw_fd(),
            libc::SECCOMP_IOCTL_NOTIF_RECV,
            &mut call,
        );
        (status == 0).then_some(call)
    }
}

/// Returns false if the kernel refuses. That the process has died meanwhile is no refusal.
fn let_go_on(listener: &OwnedFd, call: &seccomp_notif) -> bool {
    let answer = seccomp_notif_resp {
        id: call.id,
        val: 0,
        error: 0,
        flags: libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
    };
    // SAFETY: The kernel only reads the answer.
    let status = unsafe {
        libc::ioctl(
            listener.as_raw_fd(),
            libc::SECCOMP_IOCTL_NOTIF_SEND,
            &answer,
        )
    };
    status == 0 || std::io::Error::last_os_error().raw_os_error() != Some(libc::EINVAL)
}

/// Reads the path out of the stopped process. What witness itself opens is left out.
fn path_of(call: &seccomp_notif) -> Option<PathBuf> {
    if Path::new(&format!("/proc/self/task/{}", call.pid)).exists() {
        return None;
    }
    let (folder, address) = match call.data.args {
        [path, ..] if CALLS_WITH_PATH.contains(&call.data.nr.into()) => (libc::AT_FDCWD, path),
        [folder, path, ..] => (folder as c_int, path),
    };
    let process = PathBuf::from(format!("/proc/{}", call.pid));
    let mut text = [0; libc::PATH_MAX as usize];
    let memory = File::open(process.join("mem")).ok()?;
    let length = memory.read_at(&mut text, address).ok()?;
    let written = text[..length].split(|&byte| byte == 0).next()?;
    let path = Path::new(OsStr::from_bytes(written));
    if path.is_absolute() {
        return Some(path.to_owned());
    }
    let start = match folder {
        libc::AT_FDCWD => process.join("cwd"),
        descriptor => process.join(format!("fd/{descriptor}")),
    };
    Some(start.read_link().ok()?.join(path))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::process;

    #[test]
    fn a_file_is_seen_though_a_grandchild_opens_it_by_a_relative_path() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path().canonicalize().unwrap();
        std::fs::write(folder.join("read"), "text").unwrap();
        let mut command = process::command("sh");
        command.args(["-c", "env -i cat read"]).current_dir(&folder);

        let (said, paths) = opened_during(|| {
            std::fs::write(folder.join("ours"), "").unwrap();
            process::ask(command).unwrap()
        })
        .unwrap();
        assert_eq!(said.as_deref(), Some("text\n"));
        assert!(paths.contains(&folder.join("read")));
        assert!(paths.iter().any(|path| path.ends_with("cat")));
        assert!(!paths.contains(&folder.join("ours")));
    }
}
