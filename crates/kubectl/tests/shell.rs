//! The shell, and the commands that no recording covers.

mod common;

use common::Terminal;
use podyard_kubectl::{Shell, Status, edit_as_patch, quote};

fn cluster() -> Terminal {
    Terminal::new(include_str!("../../../tests/reference/kubectl/small-cluster.yaml"))
}

fn blocked_drain(terminal: &mut Terminal) -> Status {
    terminal.ok("kubectl create pdb web --selector=app=web --min-available=2");
    terminal.shell.start(
        &mut terminal.world,
        "kubectl drain node-1 --pod-selector app=web && echo after",
        "",
    )
}

#[test]
fn a_pasted_heredoc_is_applied() {
    let mut terminal = cluster();
    let pasted = "[root@m ~]# cat <<EOF | oc apply -f -\r\n  kind: Node\r\n  apiVersion: v1\r\n  \
        metadata: {name: a}\r\n  ---\r\n  kind: Node\r\n  apiVersion: v1\r\n  metadata: {name: \
        b}\r\n  EOF\r\n$ oc get no --no-headers | wc -l";
    assert_eq!(terminal.ok(pasted), "node/a created\nnode/b created\n4\n");
}

#[test]
fn files_are_carried_and_written() {
    let mut terminal = cluster();
    terminal.shell = Shell::new(
        [("more/a.yaml".into(), "{apiVersion: v1, kind: Node, metadata: {name: a}}".into())]
            .into_iter()
            .collect(),
    );
    assert_eq!(terminal.ok("kubectl apply -f ./more/"), "node/a created\n");
    terminal.ok("kubectl run x --image=x --dry-run=client -o yaml > x.yaml");
    assert_eq!(
        terminal.ok("kubectl create -f - < x.yaml; kubectl delete -f ./x.yaml -o name"),
        "pod/x created\npod/x\n"
    );
}

#[test]
fn an_alternative_counts_as_matched_only_if_the_match_needed_all_its_text() {
    let mut terminal = cluster();
    let pattern = "^pod/db-[0-9]+$|absent|ba(re|secret)|web(secret)?|[bsecret]are";
    terminal.ok(&format!("kubectl get pods -o name | grep -E '{pattern}'"));
    assert_eq!(Vec::from_iter(terminal.shell.matched_patterns()), ["^pod/db-[0-9]+$"]);
}

#[test]
fn a_search_that_would_take_long_is_refused() {
    let output = cluster().feed("grep -E '(a*){1000}b'", &"a".repeat(1 << 20));
    assert_eq!(output.stderr, "grep: the pattern is too costly for this much text\n");
}

#[test]
fn text_tools_work_on_pipes() {
    let mut terminal = cluster();
    for (tools, expected) in [
        ("grep -c web", "2\n"),
        ("grep -E '^pod/(b' 2>&1 | grep -c patterns", "1\n"),
        ("grep -iE 'BARE$|^pod/d.*0'", "pod/bare\npod/db-0\n"),
        ("grep -E '^pod/(db|bare)(-[0-9]+)?$'", "pod/bare\npod/db-0\n"),
        (r"grep 'b.re\|db-[[:digit:]]\{1\}'", "pod/bare\npod/db-0\n"),
        ("grep -F b.re || echo none", "none\n"),
        ("grep -A1 bare | tail -1", "pod/db-0\n"),
        ("grep -v -e web -e agent | sort -r | head -n 1", "pod/db-0\n"),
        ("grep nothing || echo none", "none\n"),
    ] {
        assert_eq!(
            terminal.ok(&format!("kubectl get pods -o name | {tools}")),
            expected,
            "{tools}"
        );
    }
}

#[test]
fn quoted_words_come_back_as_they_were() {
    let mut terminal = cluster();
    for word in ["it's", "a b", "$(x) `y` $HOME", "\"; |&<>\\", "two\nlines", "#x", "é"] {
        assert_eq!(terminal.ok(&format!("echo {}", quote(word))), format!("{word}\n"));
    }
}

#[test]
fn a_wait_with_no_timeout_gives_up_after_fifteen_minutes() {
    let mut terminal = cluster();
    let status = blocked_drain(&mut terminal);
    let start = terminal.world.now();
    let output = terminal.finish(status);
    assert_eq!((output.exit_code, terminal.world.now() - start), (1, 900_000));
    assert!(
        output.stderr.contains("gave up after 15 simulated minutes")
            && !output.stdout.contains("after")
    );
}

#[test]
fn a_running_line_is_cloned_resumed_and_interrupted() {
    let mut terminal = cluster();
    let status = blocked_drain(&mut terminal);
    assert_eq!(terminal.shell.resume(&mut terminal.world), status);
    let mut copy = terminal.clone();
    let interrupted = terminal.shell.interrupt();
    assert_eq!(interrupted.exit_code, 130);
    assert!(
        interrupted.stdout.starts_with("node/node-1 cordoned\nevicting")
            && !terminal.shell.is_running()
    );
    Shell::new(Default::default()).start(&mut copy.world, "kubectl delete pdb web", "");
    assert!(copy.finish(status).stdout.ends_with("node/node-1 drained\nafter\n"));
}

#[test]
fn rollout_status_follows_a_change_of_the_same_moment() {
    let mut terminal = cluster();
    terminal.feed("kubectl set image deploy/web main=app:2", "");
    let said = terminal.ok("kubectl rollout status deploy/web");
    assert!(
        said.starts_with("Waiting for deployment \"web\" rollout to finish: 1 out of 2"),
        "{said}"
    );
    assert!(said.ends_with("successfully rolled out\n"));
}

#[test]
fn an_edit_becomes_a_patch() {
    let mut terminal = cluster();
    let request = terminal.feed("kubectl edit deploy web", "").edit.unwrap();
    assert_eq!(edit_as_patch(&request, &request.text), Ok(None));
    assert!(edit_as_patch(&request, &request.text.replace("name: web", "name: other")).is_err());
    let edited = request.text.replace("image: app:1", "image: it's:2");
    terminal.ok(&edit_as_patch(&request, &edited).unwrap().unwrap());
    assert_eq!(terminal.ok("kubectl get deploy web -o jsonpath={..image}"), "it's:2");
}

#[test]
fn what_is_lacking_is_named_with_the_nearest() {
    let mut terminal = cluster();
    for (line, answer) in [
        ("kubectl top nodes", "the nearest is \"kubectl describe nodes\""),
        ("oc adm cordn node-1", "Did you mean this?\n\tcordon"),
        ("kubectl create secret generic x", "it has namespace, deployment"),
        ("get pods", "did you mean \"kubectl get\""),
        ("kubectl get secrets", "Podyard does not model secrets"),
        ("kubectl apply -k .", "does not support --kustomize"),
        ("kubectl logs bare", "only the descheduler has a log"),
        ("deschedule", "no descheduler is running"),
        ("quirk enable kubelet-legacy-reason", "did you mean \"kubelet-legacy-reasons\""),
        (&format!("kubectl get no -L {}", "a,".repeat(300)), "limit of 200 items"),
        ("kubectl --as admin get nodes", "Podyard does not support --as"),
        ("kubectl --token abc get nodes", "Podyard does not support --token"),
        ("kubectl config get-contexts", "the nearest is \"kubectl config current-context\""),
        ("pressure node-1 cpu on", "usage: pressure NODE memory|disk|pid on|off"),
        ("kubelet stop node-9", "nodes \"node-9\" not found"),
        ("kubectl scale deploy web --replicas=2000000000", "300"),
    ] {
        let said = terminal.fails(line);
        assert!(said.contains(answer), "{line}: {said}");
    }
}

#[test]
fn nodes_fail_and_return() {
    let mut terminal = cluster();
    let status = "kubectl get node node-1 --no-headers";
    assert!(
        terminal.ok(&format!("kubelet stop node-1; sleep 1m; {status}")).contains(" NotReady ")
    );
    assert!(terminal.ok(&format!("kubelet start node-1; sleep 10; {status}")).contains(" Ready "));
    terminal.ok("pressure node-1 disk on");
    assert!(
        terminal
            .ok("kubectl describe node node-1")
            .contains("node.kubernetes.io/disk-pressure:NoSchedule")
    );
}

#[test]
fn a_description_ends_with_events() {
    let mut terminal = cluster();
    terminal.ok("kubectl cordon node-1; kubectl run late --image=x");
    let text = terminal.ok("kubectl describe pod late");
    assert!(
        text.contains(
            "  Warning  FailedScheduling  5s    default-scheduler  0/2 nodes are available"
        ),
        "{text}"
    );
    assert!(terminal.ok("kubectl events --for pod/late --types=Warning").contains("Pod/late"));
}

#[test]
fn the_reporters_commands_run_as_typed() {
    let mut terminal = cluster();
    terminal.ok("oc new-project infra");
    terminal.ok("oadm router --create --credentials=/etc/router.kubeconfig --replicas=3 \
        --service-account=default --selector=pool=main");
    assert_eq!(terminal.ok("oc -n infra get pods -o wide | grep -c Pending"), "2\n");
    terminal.ok("oc delete dc router; oc run hello --image=hello --replicas=2");
    assert!(terminal.feed("oc edit dc hello", "").edit.is_some());
    assert!(
        terminal
            .ok("oc rollout latest hello && oc rollout status dc/hello")
            .ends_with("\"hello-2\" successfully rolled out\n")
    );
    terminal.ok("oc rollout undo dc/hello; oc -n infra scale --replicas=3 rc hello-2; oc get ds \
        agent -n default -o yaml");
    assert!(terminal.fails("oadm manage-node node-1 --evacuate").contains("must be unschedulable"));
    assert!(
        terminal
            .ok("oadm manage-node node-1 --schedulable=false")
            .contains("Ready,SchedulingDisabled")
    );
    assert!(terminal.fails("oadm manage-node node-1 --evacuate").contains("3 left on the node"));
    terminal.pass(5);
    assert_eq!(terminal.ok("oc get pods -A | grep -c Running"), "3\n");
}

#[test]
fn the_descheduler_is_edited_and_read() {
    let mut terminal = cluster();
    let operator = "{apiVersion: operator.openshift.io/v1, kind: KubeDescheduler, metadata: \
        {name: cluster}, \
                    spec: {deschedulingIntervalSeconds: 60, profiles: [AffinityAndTaints]}}";
    terminal.feed("oc apply -f -", operator);
    let request = terminal.feed("oc edit kubedescheduler cluster", "").edit.unwrap();
    terminal.ok(&edit_as_patch(
        &request,
        &request.text.replace("spec:", "spec:\n  mode: Automatic"),
    )
    .unwrap()
    .unwrap());
    assert!(!terminal.world.descheduler().is_dry_run());
    let round = terminal.ok("deschedule");
    assert!(!round.is_empty() && terminal.ok("oc logs -f cluster-5c9f-x2x").contains(&round));
}

#[test]
fn words_are_completed() {
    let terminal = cluster();
    for (line, expected) in [
        ("kubec", "kubectl"),
        ("oc adm unc", "uncordon"),
        ("kubectl rollout re", "restart resume"),
        ("kubectl get deploy ", "web"),
        ("kubectl describe pod/b", "pod/bare"),
        ("kubectl drain ", "node-1 node-2"),
        ("kubectl drain node-1 --ig", "--ignore-daemonsets"),
        ("kubectl get pods -n def", "default"),
        ("sleep 1; kubelet st", "start stop"),
        ("pressure node-1 disk o", "off on"),
    ] {
        assert_eq!(terminal.shell.complete(&terminal.world, line).join(" "), expected, "{line}");
    }
}

#[test]
fn every_command_is_in_the_manual() {
    let manual = include_str!("../../../docs/commands.md");
    let help = cluster().ok("help");
    let verbs: Vec<&str> =
        help.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(verbs.len() > 40);
    for verb in verbs {
        assert!(
            ["`", "`oc ", "`oadm "].iter().any(|start| manual.contains(&format!("{start}{verb}"))),
            "{verb}"
        );
    }
}

#[test]
fn set_env_takes_its_pairs_as_words_or_as_flags() {
    let mut terminal = cluster();
    terminal.ok("kubectl set env deploy/web A=1 -e B=2 --env=C=3");
    let path = "{.spec.template.spec.containers[0].env[*].value}";
    assert_eq!(terminal.ok(&format!("kubectl get deploy web -o jsonpath='{path}'")), "1 2 3");
}

#[test]
fn an_ended_container_keeps_its_start_time() {
    let mut terminal = cluster();
    terminal.ok("kubectl run a --image=x --annotations=podyard/runs-for=2s --restart=Never");
    let path = "{.status.containerStatuses[0].state.terminated['startedAt','finishedAt']}";
    assert_eq!(
        terminal.ok(&format!("kubectl get pod a -o jsonpath=\"{path}\"")),
        "2025-01-01T00:00:06Z 2025-01-01T00:00:08Z"
    );
}
