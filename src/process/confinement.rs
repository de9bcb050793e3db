//! Has the kernel keep a child from doing harm: from writing elsewhere, from the network, and from
//! other processes.
//!
//! Landlock sees to files, and seccomp to what Landlock leaves open. Both are applied below the
//! keeper, which must still be able to end the child.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use landlock::{
    AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use super::read_only::LANDLOCK_VERSION;

/// These reach the network, another process, or something that outlives the child.
const REFUSED_CALLS: &[i64] = &[
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_io_uring_setup,
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_pidfd_send_signal,
    libc::SYS_setpriority,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semctl,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_add_key,
    libc::SYS_keyctl,
];

/// Landlock does not cover a file's mode, owner, times or attributes. These calls succeed and do
/// nothing, since test runners make them on their own temporary files.
const IGNORED_CALLS: &[i64] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    REMOVEXATTRAT,
];

#[cfg(target_arch = "x86_64")]
const OLDER_IGNORED_CALLS: &[i64] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_IGNORED_CALLS: &[i64] = &[];

// These have the same number on every architecture, and `libc` does not name them on all.
const FCHMODAT2: i64 = 452;
const SETXATTRAT: i64 = 463;
const REMOVEXATTRAT: i64 = 466;
const F_SETOWN_EX: libc::c_int = 15;

/// The lowest bits of a socket's type tell its kind, and the others are flags.
const SOCKET_KIND_MASK: u64 = 0xf;

thread_local! {
    static IN_FORCE: RefCell<Option<Arc<Confinement>>> = const { RefCell::new(None) };
}

struct Confinement {
    files: RulesetCreated,
    filters: [BpfProgram; 2],
}

/// Does the work, and confines each child that it starts on this thread. Such a child can write only
/// in `writable`. Returns `None`, and does no work, where the system cannot see to that.
pub fn confined<T>(writable: &[PathBuf], work: impl FnOnce() -> T) -> Option<T> {
    let confinement = Confinement {
        files: file_rules(writable).ok()?,
        filters: filters().ok()?,
    };
    let earlier = IN_FORCE.replace(Some(Arc::new(confinement)));
    let result = work();
    IN_FORCE.set(earlier);
    Some(result)
}

/// Whether a child that is started now would be confined.
pub fn is_confining() -> bool {
    IN_FORCE.with_borrow(Option::is_some)
}

/// Makes this command confine its child, if it is started within [`confined`].
pub(super) fn install(command: &mut Command) {
    let Some(confinement) = IN_FORCE.with_borrow(Clone::clone) else {
        return;
    };
    // SAFETY: `apply` makes only system calls. It allocates nothing and takes no lock.
    unsafe {
        command.pre_exec(move || confinement.apply());
    }
}

impl Confinement {
    fn apply(&self) -> io::Result<()> {
        let refused = || io::Error::from(io::ErrorKind::PermissionDenied);
        // Root keeps only its right to read any file. No later program regains more, since the
        // filters below bar new privileges.
        let held = rustix::thread::capabilities(None)?.permitted;
        let kept = held & (CapabilitySet::DAC_OVERRIDE | CapabilitySet::DAC_READ_SEARCH);
        let capabilities = CapabilitySets {
            effective: kept,
            permitted: kept,
            inheritable: CapabilitySet::empty(),
        };
        rustix::thread::set_capabilities(None, capabilities)?;

        let files = self.files.try_clone()?;
        files.restrict_self().map_err(|_| refused())?;
        for filter in &self.filters {
            seccompiler::apply_filter(filter).map_err(|_| refused())?;
        }
        Ok(())
    }
}

fn file_rules(writable: &[PathBuf]) -> Result<RulesetCreated, RulesetError> {
    let writes = AccessFs::from_write(LANDLOCK_VERSION);
    let (folders, mut files): (Vec<_>, Vec<_>) =
        writable.iter().cloned().partition(|path| path.is_dir());
    files.push("/dev/null".into());
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(writes)?
        .create()?
        .add_rules(path_beneath_rules(folders, writes))?
        .add_rules(path_beneath_rules(
            files,
            AccessFs::WriteFile | AccessFs::Truncate,
        ))
}

fn filters() -> Result<[BpfProgram; 2], BackendError> {
    let always = |calls: &[i64]| BTreeMap::from_iter(calls.iter().map(|&call| (call, Vec::new())));
    let argument = |index, comparison, value: libc::c_int| {
        let condition =
            SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value as u64)?;
        SeccompRule::new(vec![condition])
    };

    let mut refused = always(REFUSED_CALLS);
    // One of a pair of datagram sockets can send to any other socket of the machine.
    let is_of_kind = SeccompCmpOp::MaskedEq(SOCKET_KIND_MASK);
    refused.insert(
        libc::SYS_socketpair,
        vec![argument(1, is_of_kind, libc::SOCK_DGRAM)?],
    );
    // The owner of a descriptor is sent signals.
    let owners = [libc::F_SETOWN, F_SETOWN_EX].map(|action| argument(1, SeccompCmpOp::Eq, action));
    refused.insert(
        libc::SYS_fcntl,
        owners.into_iter().collect::<Result<_, _>>()?,
    );
    refused.insert(libc::SYS_prlimit64, vec![argument(0, SeccompCmpOp::Ne, 0)?]);

    let ignored = always(&[IGNORED_CALLS, OLDER_IGNORED_CALLS].concat());
    let filter = |rules, errno: libc::c_int| {
        let architecture = std::env::consts::ARCH.try_into()?;
        let on_match = SeccompAction::Errno(errno as u32);
        SeccompFilter::new(rules, SeccompAction::Allow, on_match, architecture)?.try_into()
    };
    Ok([filter(refused, libc::EPERM)?, filter(ignored, 0)?])
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, UdpSocket};
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::process;

    fn succeeds(script: &str) -> bool {
        let mut command = process::command("bash");
        command.args(["-c", script]);
        process::ask(command).unwrap().is_some()
    }

    fn succeeds_confined(writable: &[PathBuf], script: &str) -> bool {
        confined(writable, || succeeds(script)).expect("the kernel has Landlock")
    }

    #[test]
    fn a_confined_child_changes_files_only_where_it_is_allowed_to() {
        let (own, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let kept = other.path().join("kept");
        std::fs::write(&kept, "precious").unwrap();
        let mode = || kept.metadata().unwrap().permissions().mode();
        let first_mode = mode();
        let run = |script: &str| {
            let script = format!("cd {:?} && {script}", other.path());
            succeeds_confined(&[own.path().to_owned()], &script)
        };

        assert!(run(&format!(
            "cat kept > {:?}/copy 2> /dev/null",
            own.path()
        )));
        for script in [
            "rm kept",
            "echo > kept",
            "mv kept moved",
            "echo > new",
            "mkdir new",
        ] {
            assert!(!run(script), "{script}");
        }
        run("chmod 777 kept");
        assert_eq!(mode(), first_mode);
        assert_eq!(std::fs::read_to_string(&kept).unwrap(), "precious");
        assert!(succeeds(&format!("rm {kept:?}")), "later children are free");
    }

    #[test]
    fn a_confined_child_reaches_no_listener() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let receiver = UdpSocket::bind("127.0.0.1:0").unwrap();
        let udp_port = receiver.local_addr().unwrap().port();
        for (protocol, port) in [("tcp", port), ("udp", udp_port)] {
            let script = format!("echo > /dev/{protocol}/127.0.0.1/{port}");
            assert!(!succeeds_confined(&[], &script), "{protocol}");
            assert!(succeeds(&script), "{protocol}");
        }
    }

    #[test]
    fn a_confined_child_signals_no_other_process() {
        let mut other = Command::new("sleep").arg("60").spawn().unwrap();
        let script = format!("kill {}", other.id());
        assert!(!succeeds_confined(&[], &script));
        assert!(other.try_wait().unwrap().is_none());
        assert!(succeeds(&script));
        assert!(!other.wait().unwrap().success());
    }
}
