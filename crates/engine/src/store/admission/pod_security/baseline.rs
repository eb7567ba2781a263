//! The baseline level: no access to the host, and no known way to more privileges.

use podyard_model::pod_security::{APP_ARMOR_PREFIX, LOCAL_PROFILE, POD_SECCOMP, SECCOMP_PREFIX};
use podyard_model::{Feature, Json, Name, SortedSet};

use super::subject::{Complaint, Offences, Subject, complaint, named, plural, quoted, users};

const CONFINING_PROFILES: [&str; 2] = ["RuntimeDefault", "Localhost"];

const DEFAULT_CAPABILITIES: [&str; 13] = [
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];

/// Each with the minor release that allowed it, as in the next table.
const SAFE_SYSCTLS: [(&str, u32); 12] = [
    ("kernel.shm_rmid_forced", 0),
    ("net.ipv4.ip_local_port_range", 0),
    ("net.ipv4.ip_unprivileged_port_start", 0),
    ("net.ipv4.ping_group_range", 0),
    ("net.ipv4.tcp_syncookies", 0),
    ("net.ipv4.ip_local_reserved_ports", 27),
    ("net.ipv4.tcp_fin_timeout", 29),
    ("net.ipv4.tcp_keepalive_intvl", 29),
    ("net.ipv4.tcp_keepalive_probes", 29),
    ("net.ipv4.tcp_keepalive_time", 29),
    ("net.ipv4.tcp_rmem", 32),
    ("net.ipv4.tcp_wmem", 32),
];

const SE_LINUX_TYPES: [(&str, u32); 4] = [
    ("container_t", 0),
    ("container_init_t", 0),
    ("container_kvm_t", 0),
    ("container_engine_t", 31),
];

fn allowed_of(table: &[(&'static str, u32)], pod: &Subject) -> Vec<&'static str> {
    table.iter().filter(|(_, since)| pod.is_from(*since)).map(|(word, _)| *word).collect()
}

fn names_confining_profile(annotation: &Json) -> bool {
    annotation.text() == "runtime/default" || annotation.text().starts_with(LOCAL_PROFILE)
}

pub(super) fn app_armor(pod: &Subject) -> Option<Complaint> {
    let mut types = Offences::default();
    let of_fields = pod.setters("appArmorProfile.type", |it| types.note(it, &CONFINING_PROFILES));
    let mut setters = Vec::from_iter(of_fields);
    let mut annotations: Vec<Name> = Vec::new();
    for (key, value) in pod.annotations.entries() {
        if key.starts_with(APP_ARMOR_PREFIX) && !value.is_empty() && !names_confining_profile(value)
        {
            annotations.push(format!("{key}={value}").into());
        }
    }
    if !annotations.is_empty() {
        setters.push(plural("annotation", annotations.len()));
    }
    let values = [types.list(), annotations].concat();
    let reason = match values.len() {
        0 => return None,
        1 => "forbidden AppArmor profile",
        _ => "forbidden AppArmor profiles",
    };
    if !pod.release.has(Feature::AppArmorFields) {
        return complaint(reason, values.join(", "));
    }
    let setters = setters.join(" and ");
    complaint(
        reason,
        format!("{setters} must not set AppArmor profile type to {}", quoted(&values)),
    )
}

pub(super) fn capabilities(pod: &Subject) -> Option<Complaint> {
    complaint("non-default capabilities", added_capabilities(pod, &DEFAULT_CAPABILITIES)?)
}

pub(super) fn added_capabilities(pod: &Subject, allowed: &[&str]) -> Option<String> {
    let mut added = Offences::default();
    let adders = pod.containers_where("capabilities.add", |it| added.note_all(it.items(), allowed));
    let adders = named("container", &adders)?;
    let added = quoted(&added.list());
    Some(format!("{adders} must not include {added} in securityContext.capabilities.add"))
}

pub(super) fn host_namespaces(pod: &Subject) -> Option<Complaint> {
    let fields = ["hostNetwork", "hostPID", "hostIPC"].into_iter();
    let shared = fields.filter(|field| pod.spec[*field].is_true());
    let shared: Vec<String> = shared.map(|field| format!("{field}=true")).collect();
    if shared.is_empty() { None } else { complaint("host namespaces", shared.join(", ")) }
}

pub(super) fn host_paths(pod: &Subject) -> Option<Complaint> {
    let volumes = pod.spec["volumes"].items().iter().filter(|volume| volume.has("hostPath"));
    let names: Vec<Name> = volumes.map(|volume| volume["name"].name()).collect();
    complaint("hostPath volumes", named("volume", &names)?)
}

pub(super) fn host_ports(pod: &Subject) -> Option<Complaint> {
    let mut ports = Offences::default();
    let mut containers = Vec::new();
    for container in &pod.containers {
        let outside = container["ports"].items().iter().map(|port| &port["hostPort"]);
        if ports.note_all(outside.filter(|port| port.int() != Some(0)), &[]) {
            containers.push(container["name"].name());
        }
    }
    let users = users("container", &containers)?;
    let ports = ports.list();
    complaint(
        "hostPort",
        format!("{users} {} {}", plural("hostPort", ports.len()), ports.join(", ")),
    )
}

pub(super) fn probe_hosts(pod: &Subject) -> Option<Complaint> {
    const HANDLERS: [&str; 5] = [
        "livenessProbe",
        "readinessProbe",
        "startupProbe",
        "lifecycle.postStart",
        "lifecycle.preStop",
    ];
    let mut hosts = Offences::default();
    let mut containers = Offences::default();
    for container in &pod.containers {
        for handler in HANDLERS.map(|path| container.at(path)) {
            if hosts.note_all([handler.at("httpGet.host"), handler.at("tcpSocket.host")], &[]) {
                containers.note(&container["name"], &[]);
            }
        }
    }
    let reason = "probe or lifecycle host";
    let users = users("container", &containers.list())?;
    complaint(reason, format!("{users} {}", named(reason, &hosts.list())?))
}

pub(super) fn privileged(pod: &Subject) -> Option<Complaint> {
    let containers = named("container", &pod.containers_where("privileged", Json::is_true))?;
    complaint("privileged", format!("{containers} must not set securityContext.privileged=true"))
}

pub(super) fn proc_mount(pod: &Subject) -> Option<Complaint> {
    let mut types = Offences::default();
    let containers = pod.containers_where("procMount", |it| types.note(it, &["Default"]));
    let containers = named("container", &containers)?;
    let types = quoted(&types.list());
    complaint(
        "procMount",
        format!("{containers} must not set securityContext.procMount to {types}"),
    )
}

pub(super) fn se_linux(pod: &Subject) -> Option<Complaint> {
    let allowed = allowed_of(&SE_LINUX_TYPES, pod);
    let mut types = Offences::default();
    let mut sets_user = false;
    let mut sets_role = false;
    let setters = pod.setters("seLinuxOptions", |options| {
        let has_user = !options["user"].is_empty();
        let has_role = !options["role"].is_empty();
        sets_user |= has_user;
        sets_role |= has_role;
        types.note(&options["type"], &allowed) || has_user || has_role
    })?;
    let mut faults = Vec::from_iter(named("type", &types.list()));
    if sets_user {
        faults.push("user may not be set".into());
    }
    if sets_role {
        faults.push("role may not be set".into());
    }
    let faults = faults.join("; ");
    let detail = format!("{setters} set forbidden securityContext.seLinuxOptions: {faults}");
    complaint("seLinuxOptions", detail)
}

pub(super) fn seccomp(pod: &Subject) -> Option<Complaint> {
    if !pod.is_from(19) {
        return seccomp_annotations(pod);
    }
    let mut types = Offences::default();
    let setters = pod.setters("seccompProfile.type", |it| types.note(it, &CONFINING_PROFILES))?;
    let types = quoted(&types.list());
    let detail = format!("{setters} must not set securityContext.seccompProfile.type to {types}");
    complaint("seccompProfile", detail)
}

fn seccomp_annotations(pod: &Subject) -> Option<Complaint> {
    let keys = pod.containers.iter().map(|it| format!("{SECCOMP_PREFIX}{}", it["name"].text()));
    let mut forbidden = SortedSet::new();
    for key in keys.chain([POD_SECCOMP.into()]) {
        let value = &pod.annotations[key.as_str()];
        if !value.is_null() && !names_confining_profile(value) && value.text() != "docker/default" {
            forbidden.insert(format!("{key}={value}"));
        }
    }
    let forbidden: Vec<String> = forbidden.into_iter().collect();
    if forbidden.is_empty() {
        return None;
    }
    let noun = plural("annotation", forbidden.len());
    complaint("seccompProfile", format!("forbidden {noun} {}", forbidden.join(", ")))
}

pub(super) fn sysctls(pod: &Subject) -> Option<Complaint> {
    let allowed = allowed_of(&SAFE_SYSCTLS, pod);
    let names = pod.setting("sysctls").items().iter().map(|sysctl| sysctl["name"].text());
    let forbidden: Vec<&str> = names.filter(|name| !allowed.contains(name)).collect();
    if forbidden.is_empty() { None } else { complaint("forbidden sysctls", forbidden.join(", ")) }
}

pub(super) fn host_process(pod: &Subject) -> Option<Complaint> {
    let setters = pod.setters("windowsOptions.hostProcess", Json::is_true)?;
    let detail = format!("{setters} must not set securityContext.windowsOptions.hostProcess=true");
    complaint("hostProcess", detail)
}
