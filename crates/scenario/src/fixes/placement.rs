//! For each reason that a node refuses a pod, the changes that would remove it.

use podyard_engine::scheduler::Decision;
use podyard_engine::{Node, Pod, Reason, World};
use podyard_model::pod::{PREFERRED, REQUIRED};
use podyard_model::{Json, Kind, Name, Operator, Ref, Taint, nearest, obj};

use super::change::{Change, apply, cost, stored_workload, target};

pub(super) struct Refusal<'a> {
    pub world: &'a World,
    pub pod: &'a Pod,
    pub node: &'a Node,
    /// The verdicts on all nodes, where the scheduler gave any.
    pub decision: Option<&'a Decision>,
}

pub(super) fn is_control_plane(node: &Node) -> bool {
    ["control-plane", "master"].iter().any(|role| {
        let key = format!("node-role.kubernetes.io/{role}");
        node.spec.labels.has(&key) || node.spec.taints.iter().any(|taint| taint.key == key)
    })
}

impl Refusal<'_> {
    /// Alternatives: any one of them removes the reason.
    pub fn remedies(&self, reason: &Reason) -> Vec<Change> {
        let name = &self.node.spec.name;
        let uncordon = || {
            Change::by_command(
                "uncordon",
                format!("uncordon {name}"),
                cost::CORDON,
                format!("kubectl uncordon {name}"),
            )
        };
        let mut changes = match reason {
            Reason::Cordoned => vec![uncordon()],
            Reason::Taint(taint) if taint.key == Taint::UNSCHEDULABLE => vec![uncordon()],
            Reason::Taint(_) => self.for_taints(),
            Reason::NodeRule { .. } => self.for_node_rule(),
            Reason::Insufficient { resource, requested, .. } => {
                self.for_shortage(resource, *requested)
            }
            Reason::HostPort { port, .. } => vec![without_host_port(port.port)],
            Reason::Skew { rule, .. } => vec![
                honour_taints(rule.topology_key.clone()),
                soft_spread(rule.topology_key.clone()),
            ],
            Reason::SpreadLabelMissing(key) => vec![soft_spread(key.clone())],
            // The plugin stops at the affinity, so the anti-affinity may be in the way too.
            Reason::PodAffinity { .. } => vec![
                preferred_only(&["podAffinity"], "pod affinity"),
                preferred_only(
                    &["podAffinity", "podAntiAffinity"],
                    "pod affinity and anti-affinity",
                ),
            ],
            Reason::PodAntiAffinity { .. } | Reason::Repelled { .. } => {
                vec![preferred_only(&["podAntiAffinity"], "anti-affinity")]
            }
            Reason::ClaimMissing(claim) => vec![self.new_claim(claim)],
            Reason::ClaimUnbound(claim) | Reason::NoVolumeToBind { claim, .. } => {
                self.new_volume(claim).into_iter().collect()
            }
            Reason::ClaimInUse(claim) => self.free_claim(claim).into_iter().collect(),
            _ => Vec::new(),
        };
        if is_control_plane(self.node)
            && matches!(reason, Reason::Cordoned | Reason::Taint(_) | Reason::NodeRule { .. })
        {
            changes
                .iter_mut()
                .filter(|change| !change.sort.starts_with("selector"))
                .for_each(|change| change.cost += cost::CONTROL_PLANE);
        }
        changes
    }

    fn for_taints(&self) -> Vec<Change> {
        let name = &self.node.spec.name;
        let is_lasting =
            |taint: &&Taint| taint.effect.is_hard() && taint.key != Taint::UNSCHEDULABLE;
        let taints: Vec<Taint> = self
            .node
            .spec
            .untolerated(&self.pod.spec().tolerations)
            .filter(is_lasting)
            .cloned()
            .collect();
        // The node's own state sets these, and tolerating them would not make it work.
        if let Some(taint) =
            taints.iter().find(|taint| taint.key.starts_with("node.kubernetes.io/"))
        {
            let (title, command) =
                match taint.key.trim_start_matches("node.kubernetes.io/").strip_suffix("-pressure")
                {
                    Some(resource) => (
                        format!("relieve the {resource} pressure on {name}"),
                        format!("pressure {name} {resource} off"),
                    ),
                    None => (format!("bring {name} back"), format!("kubelet start {name}")),
                };
            return vec![Change::by_command("repair", title, cost::NODE_LABEL, command)];
        }
        let list = taints.iter().map(Taint::to_string).collect::<Vec<_>>().join(" and ");
        let removals: String =
            taints.iter().map(|taint| format!(" {}:{}-", taint.key, taint.effect.name())).collect();
        let untaint = format!("kubectl taint node {name}{removals}");
        vec![
            Change::by_command(
                &format!("untaint {list}"),
                format!("remove the taint {list} from {name}"),
                cost::NODE_TAINT,
                untaint,
            ),
            Change::of_spec(
                &format!("tolerate {list}"),
                format!("tolerate the taint {list}"),
                cost::POD,
                move |spec| {
                    spec["tolerations"].items_mut().extend(taints.iter().map(|taint| {
                    let value = Some(&taint.value).filter(|value| !value.is_empty());
                    obj! {"key" => &taint.key, "operator" => value.is_none().then_some("Exists"), "value" => value, "effect" => taint.effect.name()}
                }));
                },
            ),
        ]
    }

    fn for_node_rule(&self) -> Vec<Change> {
        let (rule, node) = (&self.pod.spec().node_rule, &self.node.spec);
        let unmet: Vec<(Name, Name)> = rule
            .selector
            .pairs()
            .iter()
            .filter(|(key, value)| node.labels.get(key) != Some(value))
            .cloned()
            .collect();
        let unmet_terms = rule.affinity.as_ref().filter(|terms| !terms.matches(node));
        let mut changes = Vec::new();
        let mut labels: Vec<String> =
            unmet.iter().map(|(key, value)| format!("{key}={value}")).collect();
        let mut dropped = (!labels.is_empty())
            .then(|| format!("drop {} from the node selector", labels.join(", ")))
            .into_iter()
            .collect::<Vec<_>>();
        if let ([(key, value)], None) = (&unmet[..], unmet_terms) {
            let meant_key = nearest(key, node.labels.pairs().iter().map(|(key, _)| key.as_str()));
            let meant =
                meant_key.and_then(|key| Some((Name::from(key), node.labels.get(key)?.clone())));
            let is_unknown = !self
                .world
                .cluster()
                .nodes()
                .any(|other| other.spec.labels.get(key) == Some(value));
            if let Some((new_key, new_value)) = meant
                .filter(|(_, actual)| is_unknown && nearest(value, [actual.as_str()]).is_some())
            {
                let (title, key) = (
                    format!("correct the node selector {key}={value} to {new_key}={new_value}"),
                    key.clone(),
                );
                changes.push(Change::of_spec("selector typo", title, cost::POD / 2, move |spec| {
                    spec["nodeSelector"].remove(&key);
                    spec["nodeSelector"][new_key.as_str()] = (&new_value).into();
                }));
            }
        }
        if let Some(terms) = unmet_terms {
            dropped.push("make the node affinity a preference".into());
            let wanted = terms
                .0
                .iter()
                .take(1)
                .flat_map(|term| &term.labels)
                .filter(|wanted| !wanted.matches(&node.labels));
            labels.extend(wanted.map(|wanted| match (wanted.operator, wanted.values.first()) {
                (Operator::NotIn | Operator::DoesNotExist, _) => format!("{}-", wanted.key),
                (_, value) => format!("{}={}", wanted.key, value.map_or("", |value| value)),
            }));
        }
        // These labels state facts about the machine.
        let is_fact = |label: &String| {
            ["kubernetes.io/", "beta.kubernetes.io/", "topology.kubernetes.io/"]
                .iter()
                .any(|prefix| label.starts_with(prefix))
        };
        if !labels.is_empty() && !labels.iter().any(is_fact) {
            let (name, labels) = (&node.name, labels.join(" "));
            let command = format!("kubectl label node {name} {labels} --overwrite");
            changes.push(Change::by_command(
                "label",
                format!("label {name} with {labels}"),
                cost::NODE_LABEL,
                command,
            ));
        }
        let softens = unmet_terms.is_some();
        changes.push(Change::of_spec(
            "selector",
            dropped.join(" and "),
            cost::POD_RULE,
            move |spec| {
                if spec.has("nodeSelector") {
                    spec["nodeSelector"]
                        .entries_mut()
                        .retain(|(key, _)| unmet.iter().all(|(dropped, _)| dropped != key));
                }
                if softens && spec["affinity"].has("nodeAffinity") {
                    let affinity = spec.at_mut("affinity.nodeAffinity");
                    let required = affinity.remove(REQUIRED);
                    let terms = required["nodeSelectorTerms"]
                        .items()
                        .iter()
                        .map(|term| obj! {"weight" => 100, "preference" => term});
                    affinity[PREFERRED].items_mut().extend(terms);
                }
            },
        ));
        changes
    }

    fn new_claim(&self, claim: &Name) -> Change {
        let spec = obj! {"accessModes" => Json::list(["ReadWriteOnce"]), "resources" => obj! {"requests" => obj! {"storage" => "1Gi"}}};
        let metadata = obj! {"name" => claim, "namespace" => &self.pod.key.namespace};
        let json = obj! {"apiVersion" => "v1", "kind" => "PersistentVolumeClaim", "metadata" => metadata, "spec" => spec};
        Change::by_steps(
            "claim",
            format!("create the claim {claim}"),
            cost::POD,
            vec![apply(&[json])],
        )
    }

    /// Stops what holds a ReadWriteOncePod claim, unless that is the pod's own workload.
    fn free_claim(&self, claim: &Name) -> Option<Change> {
        let cluster = self.world.cluster();
        let key = self.pod.key.sibling(claim);
        let mut users = cluster.claim_users(&key);
        let holder = users.find(|user| user.node.is_some() && !self.is_sibling(user))?;
        let owner = stored_workload(cluster, holder);
        let id = owner.map_or(holder.reference(), |owner| owner.id.clone());
        let (action, command) = if owner.is_some_and(|owner| owner.json["spec"].has("replicas")) {
            (format!("scale {id} down to 0"), format!("kubectl scale {} --replicas=0", target(&id)))
        } else {
            (format!("delete {id}"), format!("kubectl delete {}", target(&id)))
        };
        let title = format!("{action}, which holds the claim {claim}");
        Some(Change::by_command("free claim", title, cost::OTHER_WORKLOAD, command))
    }

    fn new_volume(&self, claim: &Name) -> Option<Change> {
        let wanted = &self
            .world
            .cluster()
            .object(&Ref::new(Kind::PersistentVolumeClaim, &self.pod.key.namespace, claim))?
            .json["spec"];
        let spec = obj! {
            "accessModes" => &wanted["accessModes"],
            "capacity" => wanted.at("resources.requests"),
            "storageClassName" => &wanted["storageClassName"],
            "volumeMode" => &wanted["volumeMode"],
            "hostPath" => obj! {"path" => format!("/mnt/{claim}")},
        };
        let metadata =
            obj! {"name" => format!("for-{claim}"), "labels" => wanted.at("selector.matchLabels")};
        let json = obj! {"apiVersion" => "v1", "kind" => "PersistentVolume", "metadata" => metadata, "spec" => spec};
        Some(Change::by_steps(
            "volume",
            format!("provide a volume for the claim {claim}"),
            cost::OWN_OBJECT,
            vec![apply(&[json])],
        ))
    }
}

fn without_host_port(port: i64) -> Change {
    Change::of_spec(
        "host port",
        format!("stop using host port {port}"),
        cost::POD_RULE,
        move |spec| {
            let shares_network = spec.remove("hostNetwork").is_true();
            for entry in spec
                .each_mut("containers")
                .iter_mut()
                .flat_map(|container| container.each_mut("ports"))
            {
                if shares_network || entry["hostPort"].int() == Some(port) {
                    entry.remove("hostPort");
                }
            }
        },
    )
}

fn honour_taints(key: Name) -> Change {
    let title =
        format!("leave tainted nodes out of the spread over {key} (nodeTaintsPolicy: Honor)");
    Change::of_spec(&format!("honour {key}"), title, cost::POD, move |spec| {
        spread_rules(spec, &key).for_each(|rule| rule.set("nodeTaintsPolicy", "Honor"));
    })
}

fn spread_rules<'a>(spec: &'a mut Json, key: &'a str) -> impl Iterator<Item = &'a mut Json> {
    let rules = spec.each_mut("topologySpreadConstraints").iter_mut();
    rules.filter(move |rule| rule["topologyKey"].text() == key)
}

fn soft_spread(key: Name) -> Change {
    Change::of_spec(
        &format!("spread {key}"),
        format!("make the spread over {key} a preference"),
        cost::POD_RULE,
        move |spec| {
            for rule in spread_rules(spec, &key) {
                rule.set("whenUnsatisfiable", "ScheduleAnyway");
                rule.remove("minDomains");
            }
        },
    )
}

fn preferred_only(sides: &'static [&str], noun: &str) -> Change {
    let cost = cost::POD_RULE * sides.len() as u32;
    Change::of_spec(sides[0], format!("make the {noun} a preference"), cost, move |spec| {
        for side in sides {
            if spec["affinity"][*side].has(REQUIRED) {
                let rules = &mut spec["affinity"][*side];
                let required = rules.remove(REQUIRED);
                let terms = required.items().iter();
                rules[PREFERRED]
                    .items_mut()
                    .extend(terms.map(|term| obj! {"weight" => 100, "podAffinityTerm" => term}));
            }
        }
    })
}
