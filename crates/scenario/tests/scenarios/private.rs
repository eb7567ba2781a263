//! A marker is planted wherever text can stand, and must not reach anything that is shared.

use podyard_kubectl::quote;
use podyard_model::schema::{Shape, Type};
use podyard_model::{Json, Kind, obj};
use podyard_scenario::{Minimizer, ShareOptions, Step, Target, share};

use crate::*;

const MARK: &str = "hush7";

/// The ends of the paths that hold names, labels, their keys, and images. Kept apart from the
/// product's own table, so that a field which becomes public must be added in both.
const PUBLIC: &str = "metadata.name metadata.namespace metadata.generateName labels.* finalizers \
    ownerReferences.name ownerReferences.kind ownerReferences.apiVersion matchLabels.* selector.* \
    nodeSelector.* nodeSelector defaultNodeSelector key values topologyKey topologyKeys \
    matchLabelKeys mismatchLabelKeys namespaces tolerations.value taints.value excludedTaints \
    includedTaints containers.name initContainers.name ephemeralContainers.name containers.image \
    initContainers.image ephemeralContainers.image Statuses.name Statuses.image images.names \
    ports.name ports.hostIP ports.targetPort env.name Ref.name Ref.namespace secretName \
    secret.name configMap.name imagePullSecrets.name policy.name volumes.name volumeMounts.name \
    volumeDevices.name claims.name resourceClaims.name schedulingGates.name claimName \
    spec.volumeName active.name active.namespace spec.hostname subdomain nodeName \
    nominatedNodeName priorityClassName runtimeClassName storageClassName schedulerName \
    serviceAccount serviceAccountName serviceName currentRevision updateRevision csi.driver \
    drivers.name provisioner profiles.name pluginConfig.name enabled.name disabled.name enabled \
    disabled predicates.name priorities.name resources.name label labels strategies.name \
    params.name params.value include exclude included excluded thresholdPriorityClassName \
    managedBy image.reference onExitCodes.containerName spec.message \
    spec.volumeAttributesClassName bootLabels.* balancingIgnoredLabels spec.zones \
    nodeClassRef.group nodeClassRef.kind startupTaints.value metric.name resource.name \
    containerResource.name containerResource.container describedObject.name";

/// A value of the type with the marker in every text but the public ones, and in unknown fields.
fn planted(of: Type, path: &str, count: &mut usize) -> Json {
    let is_public = PUBLIC.split_whitespace().any(|end| path.ends_with(end));
    match of.shape() {
        Shape::Text | Shape::NumberOrText if is_public => "public".into(),
        Shape::List => Json::list([planted(of.item(), path, count)]),
        Shape::Map => obj! {"entry" => planted(of.field("entry"), &format!("{path}.*"), count)},
        Shape::Object => {
            let mut json = obj! {"misspelt" => obj! {MARK => MARK}, MARK => 1};
            for (field, inner) in of.fields() {
                json[*field] = planted(*inner, &format!("{path}.{field}"), count);
            }
            json
        }
        _ => {
            *count += 1;
            format!("{MARK} at {path}").into()
        }
    }
}

fn shared_text(steps: Vec<Step>, anonymise: bool) -> String {
    let scenario = Scenario { steps, ..Scenario::parse(&nodes(1)).unwrap() };
    let shared = share(&scenario, &ShareOptions { anonymise, variant: None }).unwrap();
    [shared.markdown(None), report_text(&finish(&scenario, None)), shared.text].concat()
}

#[track_caller]
fn assert_no_marker(text: &str) {
    let leaks: Vec<String> =
        text.match_indices(MARK).map(|(at, _)| text[at..].chars().take(120).collect()).collect();
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn no_field_of_the_schema_carries_a_marker_out() {
    let mut count = 0;
    for kind in Kind::ALL {
        let body = planted(Type::named(kind.name()), "", &mut count);
        let mut object = body.clone();
        object.set("apiVersion", kind.api_version());
        object.set("kind", kind.name());
        let mut patch = body;
        patch.remove("kind");
        let operations = patch.entries().iter().map(|(field, value)| {
            obj! {"op" => "add", "path" => format!("/{field}"), "value" => value}
        });
        let patch_with = |patch: Json| {
            Step::new(format!("kubectl patch {kind} a -p {}", quote(&patch.to_string())))
        };
        let steps = vec![
            Step { stdin: Some(object.to_string()), ..Step::new("kubectl apply -f -") },
            patch_with(Json::list(operations)),
            patch_with(patch),
        ];
        assert_no_marker(&shared_text(steps, false));
    }
    assert!(count > 5000, "only {count} markers were planted");
}

/// Such an object loads, so its values could also leave through output, findings and notices.
#[test]
fn a_marker_in_a_loaded_object_reaches_no_link_report_or_minimised_scenario() {
    let text = story("steps: [kubectl get all -o yaml, kubectl describe pod big, kubectl describe no]")
        + &format!(
            "---
kind: Node
metadata: {{name: node-1, annotations: {{a: {MARK}}}, uid: {MARK}}}
spec: {{providerID: {MARK}}}
status: {{conditions: [{{type: Ready, status: 'True', reason: {MARK}, message: {MARK}}}]}}
---
kind: Pod
metadata: {{name: big, uid: u, {MARK}: a}}
spec:
  containers:
  - {{name: a, image: a, env: {{A: {MARK}}}, workingDir: {MARK}, resources: {{requests: {{cpu: 99}}}}}}
  volumes: [{{name: v, awsElasticBlockStore: {{volumeID: {MARK}}}}}]
status:
  phase: Pending
  conditions: [{{type: PodScheduled, status: 'False', reason: Unschedulable, message: {MARK}}}]
"
        );
    let scenario = Scenario::parse(&text).unwrap();
    let player = finish(&scenario, None);
    assert_has(&player.transcript(), &[MARK]);
    assert_no_marker(&report_text(&player));
    for anonymise in [false, true] {
        let shared = share(&scenario, &ShareOptions { anonymise, variant: None }).unwrap();
        assert_no_marker(&(shared.markdown(None) + &shared.text));
        assert_eq!(shared.warning, None);
    }
    let mut minimizer = Minimizer::new(&scenario, None, Target::FIRST).unwrap();
    assert_no_marker(&minimizer.result().unwrap().to_text());
    while !minimizer.work(u64::MAX) {}
    assert_no_marker(&minimizer.result().unwrap().to_text());
}

const LINES: [&str; 40] = [
    "kubectl get pods -o jsonpath='postgres://me:@/{.items[?(@.a==\"@\")].a}'",
    "kubectl get pods -o custom-columns=@:.metadata.name",
    "kubectl apply -f git.corp/a.yaml?token=@",
    "# kubectl get pods needs @\nkubectl get nodes",
    "kubectl run a --image=@:me@host/app",
    "kubectl --server=@ drain node-1",
    "echo -n @ > password.txt",
    "echo password: @",
    "@",
    "DB_PASSWORD=@ kubectl get pods",
    "export TOKEN=@",
    "helm install @ ./@ --set db.password=@ --set=@ -p@ --@",
    "oc new-app mysql A=@ -p B=@",
    "oc login https://@ -u @ -p @ --token=@",
    "kubectl create secret docker-registry a --docker-server=@ --docker-password @",
    "kubectl get pods --context=@ --kubeconfig @ --user=@ --cluster=@",
    "kubectl --token @ get pods",
    "kubectl get pods -o @",
    "kubectl get pods PASSWORD=@",
    "kubectl get @",
    "kubectl get pods | grep @",
    "kubectl get pods | grep -E -e 'node|@'",
    "kubectl get pods --@",
    "kubectl scale deploy a --replicas=@",
    "kubectl delete pod a --cascade=@",
    "kubectl annotate node node-1 a=@ kubernetes.io/change-cause=@ podyard/runs-for=@",
    "kubectl run a --image=b --env=A=@ --annotations=a=@ @ -- @",
    "kubectl run a --image=b --overrides='{\"spec\":{\"hostAliases\":[{\"ip\":\"@\"}]}}'",
    "kubectl set env deploy/a A=@ -e B=@ && kubectl wait deploy/a --for=jsonpath={.a}=@",
    "kubectl create configmap a --from-literal=a=@ --from-literal @",
    "kubectl create priorityclass a --description=@",
    "kubectl apply -f https://me:@/a.yaml",
    "kubectl patch secret a -p '{\"stringData\":{\"a\":\"@\"}}'",
    "kubectl patch node node-1 --type=json -p '[{\"op\":\"@\",\"path\":\"/@/@\",\"value\":\"@\"}]'",
    "kubectl apply -f - <<@\nkind: Pod\nkind: Node # @\nmetadata: {name: &@ a, name: b}\n@",
    "cat > a.env <<EOF\nA=@\nEOF",
    "kubectl get pods # password: @",
    "me@@:~$ kubectl get pods",
    "kubectl get pods '@",
    "kubectl drain $NODE --token=@",
];

#[test]
fn no_command_carries_a_marker_out() {
    let mut rng = fastrand::Rng::with_seed(1);
    let planted = |line: &str| line.replace('@', MARK).replacen(&format!("me{MARK}"), "me@", 1);
    let mut lines: Vec<String> = LINES.map(planted).into();
    for _ in 0..200 {
        let [first, second] = [(); 2].map(|()| planted(LINES[rng.usize(..LINES.len())]));
        let joint = ["\n", " # it's\n", "; ", " && ", " | "][rng.usize(..5)];
        lines.push(first + joint + &second);
    }
    for line in lines {
        for anonymise in [false, true] {
            let text = shared_text(vec![Step::new(&line)], anonymise);
            assert!(!text.contains(MARK), "{line}\n{text}");
        }
        let scenario = Scenario { steps: vec![Step::new(&line)], ..Scenario::default() };
        let once = share(&scenario, &ShareOptions::default()).unwrap();
        assert_eq!(share(&once.scenario, &ShareOptions::default()).unwrap().text, once.text);
    }
}

#[test]
fn a_command_that_is_pasted_beside_objects_stays_out_of_the_notices() {
    let scenario = Scenario::parse(&format!("$ echo {MARK}\n{}", nodes(1))).unwrap();
    let shared = share(&scenario, &ShareOptions::default()).unwrap();
    assert_has(&shared.text, &["is not run"]);
    assert_no_marker(&shared.text);
}

#[test]
fn a_learners_work_and_a_courses_lessons_are_redacted_too() {
    let lesson = story(&format!("steps: [echo {MARK}], goal: [{{exitCode: 0}}]"));
    let spec =
        format!("course: [a], files: {{a: {lesson:?}}}, view: {{work: {lesson:?}, b: {MARK}}}");
    let shared = share(&Scenario::parse(&story(&spec)).unwrap(), &ShareOptions::default()).unwrap();
    assert_eq!(shared.text.matches("echo redacted-1").count(), 2);
    assert_no_marker(&shared.text);
}

#[test]
fn a_stored_command_loses_a_secrets_data_and_nothing_else() {
    use podyard_scenario::command_without_secret_data as stored;
    let lines = [
        "kubectl create secret generic db --from-literal=a=@",
        "kubectl patch secret/db -p '{\"data\":{\"a\":\"@\"}}'",
        "kubectl apply -f - <<EOF\nkind: List\nitems: [{kind: Secret, stringData: {a: @x}}]\nEOF",
    ];
    for line in lines {
        assert_no_marker(&stored(&line.replace('@', MARK)));
    }
    let other = "kubectl  set env deploy/secretary A=b # mine";
    assert_eq!(stored(other), other);
}
