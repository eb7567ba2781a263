//! The legacy Policy, read onto the plugins that took the place of its predicates and priorities.

use podyard_model::{Attachment, Invalid, Json, Parsed, Segment, nearest};

use super::Plugin::{self, *};
use super::{Profile, args};

/// In the order that they ran, whatever the order of the file.
const PREDICATES: &[(&str, &[Plugin])] = &[
    ("CheckNodeUnschedulable", &[NodeUnschedulable]),
    ("GeneralPredicates", &[NodeResourcesFit, NodeName, NodePorts, NodeAffinity]),
    ("HostName", &[NodeName]),
    ("PodFitsHostPorts", &[NodePorts]),
    ("PodFitsPorts", &[NodePorts]),
    ("MatchNodeSelector", &[NodeAffinity]),
    ("PodFitsResources", &[NodeResourcesFit]),
    ("NoDiskConflict", &[VolumeRestrictions]),
    ("PodToleratesNodeTaints", &[TaintToleration]),
    ("CheckNodeLabelPresence", &[NodeLabel]),
    ("CheckServiceAffinity", &[ServiceAffinity]),
    ("MaxEBSVolumeCount", &[NodeVolumeLimits]),
    ("MaxGCEPDVolumeCount", &[NodeVolumeLimits]),
    ("MaxCSIVolumeCountPred", &[NodeVolumeLimits]),
    ("MaxAzureDiskVolumeCount", &[NodeVolumeLimits]),
    ("MaxCinderVolumeCount", &[NodeVolumeLimits]),
    ("CheckVolumeBinding", &[VolumeBinding]),
    ("NoVolumeNodeConflict", &[VolumeBinding]),
    ("NoVolumeZoneConflict", &[VolumeZone]),
    ("EvenPodsSpread", &[PodTopologySpread]),
    ("MatchInterPodAffinity", &[InterPodAffinity]),
    // Taints took over from these, and the taint filter is always on.
    ("PodToleratesNodeNoExecuteTaints", &[]),
    ("CheckNodeCondition", &[]),
    ("CheckNodeMemoryPressure", &[]),
    ("CheckNodeDiskPressure", &[]),
    ("CheckNodePIDPressure", &[]),
];
const MANDATORY: [&str; 2] = ["CheckNodeUnschedulable", "PodToleratesNodeTaints"];
const DEFAULT_PREDICATES: [&str; 10] = [
    "NoVolumeZoneConflict",
    "MaxEBSVolumeCount",
    "MaxGCEPDVolumeCount",
    "MaxAzureDiskVolumeCount",
    "MaxCSIVolumeCountPred",
    "MatchInterPodAffinity",
    "NoDiskConflict",
    "GeneralPredicates",
    "CheckVolumeBinding",
    "EvenPodsSpread",
];
const VOLUME_LIMITS: [(&str, &str, i64); 4] = [
    ("MaxEBSVolumeCount", Attachment::EBS, 39),
    ("MaxGCEPDVolumeCount", Attachment::GCE, 16),
    ("MaxAzureDiskVolumeCount", Attachment::AZURE, 16),
    ("MaxCinderVolumeCount", Attachment::CINDER, 256),
];
/// With the weight that each has where the file has no list; 0 for those that are off then.
const PRIORITIES: &[(&str, Option<Plugin>, i64)] = &[
    ("SelectorSpreadPriority", Some(PodTopologySpread), 1),
    ("ServiceSpreadingPriority", Some(PodTopologySpread), 0),
    ("EvenPodsSpreadPriority", Some(PodTopologySpread), 2),
    ("InterPodAffinityPriority", Some(InterPodAffinity), 1),
    ("LeastRequestedPriority", Some(NodeResourcesFit), 1),
    ("MostRequestedPriority", Some(NodeResourcesMostAllocated), 0),
    ("BalancedResourceAllocation", Some(NodeResourcesBalancedAllocation), 1),
    ("NodeAffinityPriority", Some(NodeAffinity), 1),
    ("TaintTolerationPriority", Some(TaintToleration), 1),
    ("ImageLocalityPriority", Some(ImageLocality), 1),
    ("NodePreferAvoidPodsPriority", Some(NodePreferAvoidPods), 10000),
    ("RequestedToCapacityRatioPriority", Some(RequestedToCapacityRatio), 0),
    ("EqualPriority", None, 0),
    ("ResourceLimitsPriority", None, 0),
];

pub(super) fn parse(json: &Json, notices: &mut Vec<Invalid>) -> Parsed<Profile> {
    let mut profile =
        Profile { is_legacy: true, filters: Vec::new(), scores: Vec::new(), ..Profile::default() };
    profile.args.hard_affinity_weight =
        json.int_between("hardPodAffinitySymmetricWeight", 0, 100)?.unwrap_or(1).max(1);
    // An absent list means the defaults, and an empty one means none.
    let mut named = json.each("predicates", |rule| predicate(rule, &mut profile))?;
    named.extend(DEFAULT_PREDICATES.iter().filter(|_| !json.has("predicates")));
    named.extend(MANDATORY);
    for plugin in
        PREDICATES.iter().filter(|(name, _)| named.contains(name)).flat_map(|(_, plugins)| *plugins)
    {
        if !profile.filters.contains(plugin) {
            profile.filters.push(*plugin);
        }
    }
    let limits = VOLUME_LIMITS.iter().filter(|(name, ..)| named.contains(name));
    profile.args.volume_limits =
        limits.map(|(_, driver, limit)| ((*driver).into(), *limit)).collect();
    profile.pre_filters.retain(|plugin| profile.filters.contains(plugin));
    json.each("priorities", |rule| priority(rule, &mut profile))?;
    for (_, plugin, weight) in
        PRIORITIES.iter().filter(|(.., weight)| *weight > 0 && !json.has("priorities"))
    {
        add_score(&mut profile, *plugin, *weight);
    }
    let predicates: Vec<&str> = PREDICATES.iter().map(|(name, _)| *name).collect();
    let priorities: Vec<&str> = PRIORITIES.iter().map(|(name, ..)| *name).collect();
    for (list, known) in [("predicates", predicates), ("priorities", priorities)] {
        for (index, rule) in json[list].items().iter().enumerate() {
            let remark = left_out(rule, &known).map(|remark| remark.under(Segment::Index(index)));
            notices.extend(remark.map(|remark| remark.within(list)));
        }
    }
    Ok(profile)
}

/// An unknown name may be a vendor's own rule, so it is no error here.
fn left_out(rule: &Json, known: &[&str]) -> Option<Invalid> {
    let name = rule["name"].text();
    let why = match nearest(name, known.iter().copied()) {
        _ if name == "ResourceLimitsPriority" => "it is not modelled".into(),
        _ if known.contains(&name) || !rule["argument"].is_empty() => return None,
        Some(near) => format!("did you mean \"{near}\"?"),
        None => "upstream's scheduler lacks it too, and would not start".into(),
    };
    Some(Invalid::new(format!("\"{name}\" is left out: {why}")).within("name"))
}

/// The one form that a rule's `argument` holds.
fn argument<'a>(rule: &'a Json, forms: &[&str]) -> Parsed<Option<(&'a str, &'a Json)>> {
    match rule["argument"].entries() {
        [] => Ok(None),
        [(form, content)] if forms.contains(&form.as_str()) => Ok(Some((form, content))),
        _ => rule.invalid("argument", &format!("must hold exactly one of {}", forms.join(", "))),
    }
}

/// Takes in a predicate's arguments, and returns its standard name, if it has one.
fn predicate(rule: &Json, profile: &mut Profile) -> Parsed<&'static str> {
    match argument(rule, &["serviceAffinity", "labelsPresence"])? {
        Some(("serviceAffinity", content)) => {
            profile.args.service_affinity.extend(content["labels"].names());
            Ok("CheckServiceAffinity")
        }
        Some((_, content)) => {
            let labels = content["labels"].names().into_iter();
            profile
                .args
                .required_labels
                .extend(labels.map(|label| (label, content["presence"].is_true())));
            Ok("CheckNodeLabelPresence")
        }
        None => {
            let mut names = PREDICATES.iter().map(|(name, _)| *name);
            Ok(names.find(|name| *name == rule["name"].text()).unwrap_or_default())
        }
    }
}

fn priority(rule: &Json, profile: &mut Profile) -> Parsed<()> {
    let Some(weight) = rule["weight"].int().filter(|weight| (1..=i32::MAX.into()).contains(weight))
    else {
        return rule.invalid("weight", "a priority should have a positive weight applied to it");
    };
    let forms = ["serviceAntiAffinity", "labelPreference", "requestedToCapacityRatioArguments"];
    let plugin = match argument(rule, &forms)? {
        Some(("serviceAntiAffinity", content)) => {
            profile.args.service_anti_affinity.push((content["label"].name(), weight));
            Some(ServiceAffinity)
        }
        Some(("labelPreference", content)) => {
            profile.args.preferred_labels.push((
                content["label"].name(),
                content["presence"].is_true(),
                weight,
            ));
            Some(NodeLabel)
        }
        Some((form, content)) => {
            profile.args.ratio =
                args::ratio(content).map_err(|error| error.within(form).within("argument"))?;
            Some(RequestedToCapacityRatio)
        }
        None => {
            let found = PRIORITIES.iter().find(|(name, ..)| *name == rule["name"].text());
            found.and_then(|(_, plugin, _)| *plugin)
        }
    };
    add_score(profile, plugin, weight);
    Ok(())
}

/// Custom rules of one form add their weights; the spreading priorities share the larger one.
fn add_score(profile: &mut Profile, plugin: Option<Plugin>, weight: i64) {
    let Some(plugin) = plugin else { return };
    match profile.scores.iter_mut().find(|(known, _)| *known == plugin) {
        Some((ServiceAffinity | NodeLabel, total)) => *total += weight,
        Some((_, shared)) => *shared = weight.max(*shared),
        None => profile.scores.push((plugin, weight)),
    }
}
