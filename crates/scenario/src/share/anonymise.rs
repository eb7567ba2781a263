//! Replaces names, label values and images, and drops prose and addresses.

use podyard_model::{Json, Kind, Name, SortedMap, obj};

use super::command;
use super::pseudonyms::Pseudonyms;
use super::rewrite::{self, Rewriter, UNREADABLE};
use crate::{Player, Problem, Scenario, Script, Step, Variant, work_budget};

/// Fields whose text, or list of texts, is a name or a label value. So is any `…Name`.
const NAMES: &str = "name namespace namespaces value values hostname subdomain serviceAccount include exclude included excluded \
    currentRevision updateRevision volumeHandle volumeID diskURI iqn pool path mountPath subPath workingDir server host share monitors \
    targetPortal endpoints targetPort port";
const LABEL_MAPS: &str = "labels matchLabels nodeSelector selector";
const SELECTOR_TEXTS: &str = "nodeSelector defaultNodeSelector excludedTaints includedTaints";
/// Fields that identify a machine or an account and have no say in placement.
const DROPPED: &str = "addresses clusterIP clusterIPs containerID dnsConfig externalID externalIPs externalName hostAliases hostIPs \
    imageID loadBalancer loadBalancerIP loadBalancerSourceRanges message nodeInfo options parameters podCIDR podCIDRs podIP podIPs \
    providerID selfLink volumeAttributes volumesAttached volumesInUse clientConnection extenders triggers details latestVersionCause";
/// Parts of the keys of annotations that Podyard reads, and whose values name nothing.
const STEERING: &str = "podyard/ descheduler.alpha. is-default-class pod-deletion-cost deployment.kubernetes.io/ template.generation \
    config.source config.mirror completion-index pv.kubernetes.io/bind pv.kubernetes.io/bound latest-version deployment.phase restartedAt";
/// Flags whose value, in the next word, names nothing.
const PLAIN_FLAGS: &str = "-o --output -f --filename -L --label-columns --type --for --timeout --sort-by --requests --limits --hard \
    --schedule --min-available --max-unavailable --restart --preemption-policy --cascade";

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

pub(super) fn anonymised(original: &Scenario) -> Result<Scenario, Problem> {
    let mut names = Pseudonyms::default();
    let mut scenario = without_prose(original);
    rewrite::scenario(&mut scenario.clone(), &mut names);
    names.assign();
    rewrite::scenario(&mut scenario, &mut names);
    for position in 0..original.variants.len().max(1) {
        let variant = original.variants.get(position).map(|variant| variant.name.as_str());
        let before = Player::new(original, variant)?;
        let after = Player::new(&scenario, variant).map_err(|problem| {
            Problem::new(format!("it cannot be anonymised: {}", problem.message))
        })?;
        if let Some(script) =
            follow_generated_names(before, after, &mut names, work_budget(original))
        {
            scenario.set_script(variant, script);
        }
    }
    Ok(scenario)
}

fn without_prose(original: &Scenario) -> Scenario {
    let bare = |steps: &[Step]| {
        steps
            .iter()
            .map(|step| Step { note: String::new(), expect: Vec::new(), ..step.clone() })
            .collect()
    };
    let variant = |variant: &Variant| Variant {
        description: String::new(),
        expect: Vec::new(),
        steps: variant.steps.as_deref().map(bare),
        ..variant.clone()
    };
    let mut files = original.files.clone();
    files.retain(|name, _| !original.course.contains(name));
    Scenario {
        seed: original.seed,
        wait: original.wait,
        initial_wait: original.initial_wait,
        descheduler_interval: original.descheduler_interval,
        quirks: original.quirks,
        steps: bare(&original.steps),
        variants: original.variants.iter().map(variant).collect(),
        files,
        view: Some(original.view["groupBy"].clone())
            .filter(|label| !label.is_null())
            .map(|label| obj! {"groupBy" => label})
            .into(),
        objects: original.objects.clone(),
        ..Scenario::default()
    }
}

/// A generated name is a hash of its owner's, so a step that names such a pod must be given the
/// name that the pod created in its place has now. Returns the script if that changed it.
fn follow_generated_names(
    mut before: Player,
    mut after: Player,
    names: &mut Pseudonyms,
    budget: u64,
) -> Option<Script> {
    let mut changed = None;
    for index in 0..before.script().steps.len() {
        for player in [&mut before, &mut after] {
            player.advance_before(
                index,
                podyard_model::limits::SIMULATED_TIME,
                budget.saturating_sub(player.world().work()),
            );
        }
        let run = &before.script().steps[index].run;
        let mentioned =
            before.world().cluster().pods().filter(|pod| {
                pod.metadata.has("generateName") && run.contains(pod.key.name.as_str())
            });
        let pairs = mentioned.filter_map(|pod| {
            Some((names.name(&pod.key.name), after.world().cluster().pod(pod.id)?.key.name.clone()))
        });
        let mut renames = Renames(pairs.filter(|(guessed, actual)| actual != guessed).collect());
        if !renames.0.is_empty() {
            let mut script = after.script().clone();
            script.steps[index].run = command::rewrite(&script.steps[index].run, &mut renames);
            after.set_script(script.clone());
            changed = Some(script);
        }
    }
    changed
}

struct Renames(SortedMap<String, Name>);

impl Rewriter for Renames {
    fn object(&mut self, _: &mut Json) {}

    fn words(&mut self, words: &mut [String]) {
        for word in words {
            let start = word.rfind(['/', '=']).map_or(0, |at| at + 1);
            if let Some(name) = self.0.get(&word[start..]) {
                word.replace_range(start.., name);
            }
        }
    }

    fn unreadable(&mut self, _: &str) -> Option<String> {
        None
    }
}

#[derive(Clone, Copy)]
struct Place {
    /// There, `name` is a plugin's or a resource's.
    in_policy: bool,
    in_template: bool,
}

impl Pseudonyms {
    fn field(&mut self, key: &str, json: &mut Json, place: Place) {
        match json {
            Json::Str(text) if key == "image" || key == "names" => *json = self.image(text).into(),
            Json::Str(text) if key == "hostIP" => *json = self.address(text).into(),
            // A CSI driver is known by its name wherever a volume uses it.
            Json::Map(_) if key == "drivers" => json.set("nodeID", "node"),
            Json::Str(text) if among(SELECTOR_TEXTS, key) => *json = self.selector(text).into(),
            Json::Str(_) if place.in_policy && (key == "name" || key == "value") => {}
            Json::Str(text) if among(NAMES, key) || key.ends_with("Name") => {
                *json = self.name(text).into()
            }
            Json::List(_) => {
                json.items_mut().iter_mut().for_each(|item| self.field(key, item, place))
            }
            Json::Map(_) if key == "annotations" => self.annotations(json, place),
            Json::Map(_) => {
                let place = Place {
                    in_template: place.in_template || key == "template",
                    in_policy: place.in_policy && key != "priorityThreshold",
                };
                json.entries_mut()
                    .retain(|(inner, _)| among(LABEL_MAPS, key) || !among(DROPPED, inner));
                for (inner, value) in json.entries_mut() {
                    match value.as_str() {
                        Some(text) if among(LABEL_MAPS, key) => *value = self.name(text).into(),
                        Some(text) if key == "data" => *value = rewrite::text(text, self).into(),
                        _ => self.field(inner, value, place),
                    }
                }
            }
            _ => {}
        }
    }

    fn annotations(&mut self, json: &mut Json, place: Place) {
        json.entries_mut().retain_mut(|(key, value)| {
            if key.ends_with("node-selector") {
                *value = self.selector(value.text()).into();
            } else if STEERING.split(' ').any(|part| key.contains(part)) {
                return true;
            } else if place.in_template
                || key.ends_with("/selected-node")
                || key.ends_with("/storage-class")
            {
                // In a template it tells one revision from the next.
                *value = self.name(value.text()).into();
            } else {
                return false;
            }
            true
        });
    }

    fn word(&mut self, flag: &str, value: &str, sets_image: bool) -> String {
        match (flag, value.split_once('='), value.split_once('/')) {
            _ if value.contains(['{', '[', '\n'])
                || value.starts_with('<')
                || among(PLAIN_FLAGS, flag) =>
            {
                value.into()
            }
            ("--image", ..) => self.image(value),
            ("--field-selector", ..) if value.contains("status.") => value.into(),
            (
                "-l" | "--selector" | "--labels" | "--pod-selector" | "--node-selector"
                | "--field-selector",
                ..,
            ) => self.selector(value),
            (_, Some((container, image)), _) if sets_image => {
                format!("{}={}", self.name(container), self.image(image))
            }
            (_, Some((key, _)), _) if STEERING.split(' ').any(|part| key.contains(part)) => {
                value.into()
            }
            (_, Some((key, list)), _) if key.ends_with("node-selector") => {
                format!("{key}={}", self.selector(list))
            }
            (_, Some(_), _) => self.selector(value),
            // A taint with no value, or the key of a label that is removed.
            _ if value.contains(':') || value.ends_with('-') => value.into(),
            (_, _, Some((kind, name))) => format!("{kind}/{}", self.name(name)),
            _ if value.split(',').all(|kind| Kind::from_resource(kind).is_some())
                || value.starts_with(char::is_uppercase) =>
            {
                value.into()
            }
            _ => self.name(value),
        }
    }
}

impl Rewriter for Pseudonyms {
    fn object(&mut self, json: &mut Json) {
        let place =
            Place { in_policy: Kind::of(json).is_some_and(Kind::is_policy), in_template: false };
        if json.items().len() + json["items"].items().len() > 0 {
            let items = if json.is_map() { json.each_mut("items") } else { json.items_mut() };
            items.iter_mut().for_each(|item| self.object(item));
        } else if json.has("op") && json.has("value") {
            let path = json["path"].name();
            let mut keys =
                path.rsplit('/').filter(|key| *key != "-" && key.parse::<usize>().is_err());
            let (last, parent) = (keys.next().unwrap_or(""), keys.next().unwrap_or(""));
            self.field(
                if among(LABEL_MAPS, parent) && !json["value"].is_map() { "value" } else { last },
                &mut json["value"],
                place,
            );
        } else if !json.has("op") {
            self.field("", json, place);
        }
    }

    fn words(&mut self, words: &mut [String]) {
        let Some((program, words)) = words.split_first_mut() else { return };
        if !among("kubectl oc oadm k kubelet pressure grep", program) {
            return;
        }
        let sets_image = words.windows(2).any(|pair| pair[0] == "set" && pair[1] == "image");
        let mut previous = String::new();
        for word in words {
            let typed = word.clone();
            match typed.split_once('=') {
                Some((flag, value)) if flag.starts_with('-') => {
                    let names_something = among(
                        "-n --namespace -l --selector --labels --pod-selector --node-selector --field-selector --image -c --containers --from --name",
                        flag,
                    );
                    if names_something {
                        *word = format!("{flag}={}", self.word(flag, value, false));
                    }
                }
                _ if typed.starts_with('-') => {}
                _ if program == "pressure" && among("memory disk pid network none", &typed) => {}
                _ => *word = self.word(&previous, &typed, sets_image),
            }
            previous = typed;
        }
    }

    fn unreadable(&mut self, text: &str) -> Option<String> {
        text.contains('\n').then(|| UNREADABLE.into())
    }
}
