//! The checks of the two levels, and in which releases each applies.

use podyard_model::pod_security::{Level, Standard};

use super::subject::{Complaint, Subject};
use super::{baseline, restricted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SecurityCheck {
    AppArmor,
    AddedCapabilities,
    HostNamespaces,
    HostPaths,
    HostPorts,
    ProbeHosts,
    Privileged,
    ProcMount,
    SeLinux,
    UnconfinedSeccomp,
    Sysctls,
    HostProcess,
    PrivilegeEscalation,
    Capabilities,
    VolumeTypes,
    NonRoot,
    RootUser,
    Seccomp,
}

/// A check that a pod fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    pub check: SecurityCheck,
    /// The API server's two parts of `reason (detail)`.
    pub(super) reason: &'static str,
    pub(super) detail: String,
}

struct Row {
    check: SecurityCheck,
    /// The minor release that brought it.
    since: u32,
    test: fn(&Subject) -> Option<Complaint>,
}

const fn row(check: SecurityCheck, since: u32, test: fn(&Subject) -> Option<Complaint>) -> Row {
    Row { check, since, test }
}

/// In the order that a message lists them, as are the next.
const BASELINE: [Row; 12] = [
    row(SecurityCheck::AppArmor, 0, baseline::app_armor),
    row(SecurityCheck::AddedCapabilities, 0, baseline::capabilities),
    row(SecurityCheck::HostNamespaces, 0, baseline::host_namespaces),
    row(SecurityCheck::HostPaths, 0, baseline::host_paths),
    row(SecurityCheck::HostPorts, 0, baseline::host_ports),
    row(SecurityCheck::ProbeHosts, 34, baseline::probe_hosts),
    row(SecurityCheck::Privileged, 0, baseline::privileged),
    row(SecurityCheck::ProcMount, 0, baseline::proc_mount),
    row(SecurityCheck::SeLinux, 0, baseline::se_linux),
    row(SecurityCheck::UnconfinedSeccomp, 0, baseline::seccomp),
    row(SecurityCheck::Sysctls, 0, baseline::sysctls),
    row(SecurityCheck::HostProcess, 0, baseline::host_process),
];

const RESTRICTED: [Row; 6] = [
    row(SecurityCheck::PrivilegeEscalation, 8, restricted::privilege_escalation),
    row(SecurityCheck::Capabilities, 22, restricted::capabilities),
    row(SecurityCheck::VolumeTypes, 0, restricted::volume_types),
    row(SecurityCheck::NonRoot, 0, restricted::non_root),
    row(SecurityCheck::RootUser, 23, restricted::root_user),
    row(SecurityCheck::Seccomp, 19, restricted::seccomp),
];

/// A baseline check, and the restricted one that takes its place.
const REPLACED: [(SecurityCheck, SecurityCheck); 3] = [
    (SecurityCheck::AddedCapabilities, SecurityCheck::Capabilities),
    (SecurityCheck::HostPaths, SecurityCheck::VolumeTypes),
    (SecurityCheck::UnconfinedSeccomp, SecurityCheck::Seccomp),
];

/// For a level above privileged.
pub(super) fn violations(standard: Standard, pod: &Subject) -> Vec<Violation> {
    let stricter: &[Row] = if standard.level == Level::Restricted { &RESTRICTED } else { &[] };
    let in_force = || BASELINE.iter().chain(stricter).filter(|row| pod.is_from(row.since));
    let mut violations = Vec::new();
    for row in in_force() {
        let is_replaced = in_force().any(|other| REPLACED.contains(&(row.check, other.check)));
        if !is_replaced
            && !is_spared(row.check, standard, pod)
            && let Some(Complaint { reason, detail }) = (row.test)(pod)
        {
            violations.push(Violation { check: row.check, reason, detail });
        }
    }
    violations
}

fn is_spared(check: SecurityCheck, standard: Standard, pod: &Subject) -> bool {
    let is_about_root = matches!(check, SecurityCheck::NonRoot | SecurityCheck::RootUser);
    let is_lenient_mount = check == SecurityCheck::ProcMount && standard.level == Level::Baseline;
    (is_about_root || is_lenient_mount) && pod.is_spared_as_user_namespace()
}
