//! Which release plays, and what it keeps of the input.

use podyard_model::{Feature, Version, VersionReading};
use podyard_scenario::{Manuscript, Place, ShareOptions, Source, Tracing, share};

use super::*;

fn release_of(text: &str) -> String {
    report(&play(text))["release"].as_str().unwrap().into()
}

fn node_of(version: &str) -> String {
    let status = format!("status: {{nodeInfo: {{kubeletVersion: {version}}}}}");
    let name = version.replace(['.', '+'], "-");
    format!("---\n{{apiVersion: v1, kind: Node, metadata: {{name: {name}}}, {status}}}\n")
}

fn notices(player: &Player) -> String {
    player.notices().iter().map(|notice| format!("{}\n", notice.message)).collect()
}

#[test]
fn the_scenario_comes_first_then_the_nodes_then_the_newest() {
    let old_nodes = node_of("v1.30.5+k3s1") + &node_of("v1.31.2-eks-1a2b3c");
    assert_eq!(release_of(&(story("release: 1.30") + &nodes(1))), "1.30");
    assert_eq!(release_of(&(story("") + &old_nodes)), "1.34");
    assert_eq!(release_of(&old_nodes), "1.31");
    assert_eq!(release_of(&nodes(1)), "1.36");
    assert_has(&play(&old_nodes).transcript(), &["Kubernetes 1.31, by", "the oldest runs 1.30"]);
}

#[test]
fn a_pasted_table_of_nodes_sets_it() {
    let table = "$ kubectl get nodes\nNAME     STATUS   ROLES    AGE   VERSION\n\
                 node-1   Ready    <none>   9d    v1.32.3\n";
    assert_eq!(release_of(table), "1.32");
}

#[test]
fn one_outside_the_range_has_a_notice_until_another_is_chosen() {
    let notice = "Kubernetes 1.24 is not modelled, so the nearest plays: 1.29.";
    for text in [node_of("v1.24.9"), story("release: v1.24") + &nodes(1)] {
        let mut scenario = Scenario::parse(&text).unwrap();
        assert_has(&notices(&finish(&scenario, None)), &[notice]);
        scenario.choose_release(VersionReading::parse("1.33").unwrap());
        assert_lacks(&notices(&finish(&scenario, None)), &["1.24"]);
    }
    assert_has(&refusal(&story("release: latest")), &["spec.release", "1.29 to 1.36"]);
}

#[test]
fn a_variant_has_its_own_and_keeps_the_quirks() {
    let spec = "release: '1.31', quirks: [kubelet-legacy-reasons], \
                variants: [{name: a}, {name: b, release: OpenShift 4.22}]";
    let scenario = Scenario::parse(&(story(spec) + &nodes(1))).unwrap();
    for (variant, wanted) in [("a", "1.31"), ("b", "1.35")] {
        let release = finish(&scenario, Some(variant)).world().release();
        assert_eq!(release.to_string(), wanted);
        assert!(release.has(Feature::KubeletLegacyReasons));
    }
}

#[test]
fn a_link_and_an_edited_text_write_it_down() {
    for (text, wanted) in [(node_of("v1.30.5"), "1.30"), (story("") + &nodes(1), "1.34")] {
        let scenario = Scenario::parse(&text).unwrap();
        let edited = Scenario { seed: 1, ..scenario.clone() };
        let manuscript = Manuscript::new(vec![Source::new("", &text)]).revised(&scenario, &edited);
        let shared = |anonymise| share(&scenario, &ShareOptions { anonymise, variant: None });
        for text in [manuscript.text(), shared(false).unwrap().text, shared(true).unwrap().text] {
            assert_has(&text, &["release: ", wanted]);
            assert_eq!(release_of(&text), wanted);
        }
    }
}

#[test]
fn a_field_that_it_lacks_is_dropped_with_the_release_that_brings_it() {
    let objects = nodes(1) + &pod("big", "1", "resources: {requests: {cpu: 9}}");
    let old = play(&(story("release: '1.33'") + &objects));
    assert_eq!(old.world().cluster().census().running, 1);
    assert_has(&notices(&old), &["spec.resources", "1.33 drops this field, which comes with 1.34"]);
    let new = play(&(story("release: '1.34'") + &objects));
    assert_eq!((new.world().cluster().census().unscheduled, notices(&new)), (1, String::new()));
}

#[test]
fn the_bug_of_namespace_selectors_is_explained() {
    let transcript = finish(&example("upgrade-breaks-anti-affinity"), Some("1.34")).transcript();
    assert_has(&transcript, &["leaves out shop", "kubernetes#141526"]);
}

#[test]
fn a_move_is_traced_to_its_feature_however_the_work_is_cut() {
    let flat = example("upgrade-breaks-anti-affinity").resolved(Some("1.33")).unwrap();
    for budget in [1, u64::MAX] {
        let mut tracing = Tracing::new(flat.clone(), Version::NEWEST.into());
        while !tracing.work(budget) {}
        let moves = tracing.moves().unwrap();
        assert_eq!(moves.len(), 1);
        assert_eq!((&moves[0].from, &moves[0].to), (&Place::On("node-2".into()), &Place::Pending));
        assert_eq!(moves[0].causes, [Feature::NamespaceSelectorMatchesUnlabelled]);
    }
}

#[test]
fn a_silent_node_is_lost_sooner_before_1_32() {
    for (release, is_ready) in [("1.31", false), ("1.32", true)] {
        let spec = format!("release: '{release}', steps: [{{run: kubelet stop node-1, wait: 45}}]");
        let player = play(&(story(&spec) + &nodes(2)));
        assert_eq!(
            player.world().cluster().node_named("node-1").unwrap().spec.is_ready(),
            is_ready
        );
    }
}

#[test]
fn from_1_35_a_tie_goes_to_the_first_node_in_the_heap() {
    let small = |name| node(name, "", "").replace("spec: {}", "status: {allocatable: {cpu: 1}}");
    let big = |name| node(name, "", "");
    // The fourth is in the first branch, which comes before the third.
    let cluster = small("a") + &small("b") + &big("c") + &big("d") + &big("e");
    for name in ["one", "two", "three", "four"] {
        let text = story("release: '1.35'") + &cluster + &pod(name, "500m", "");
        assert_eq!(report(&play(&text))["decisions"][0]["node"], "d");
    }
}

#[test]
fn the_servers_version_in_a_paste_comes_before_the_nodes() {
    let nodes = "$ kubectl get nodes\nNAME     STATUS   ROLES    AGE   VERSION\n\
                 node-1   Ready    <none>   9d    v1.29.3\n\n";
    for version in [
        "$ kubectl version\nClient Version: v1.33.1\nServer Version: v1.30.4-eks-a737599\n",
        "$ oc version\nClient Version: 4.19.3\nServer Version: 4.17.7\n",
        "Server Version: version.Info{Major:\"1\", Minor:\"30\", GitVersion:\"v1.30.3\"}\n",
        "- **Kubernetes version**: 1.30\n",
    ] {
        assert_eq!(release_of(&format!("{nodes}{version}")), "1.30", "{version}");
    }
}
