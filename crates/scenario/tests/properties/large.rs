//! Above 100 nodes the scheduler takes short cuts, which may not change a decision.

use fastrand::Rng;
use podyard_engine::scheduler::Verdict;
use podyard_model::Kind;
use podyard_scenario::Player;

use crate::generate;

#[test]
fn a_quick_attempt_decides_as_a_detailed_one_does() {
    let (mut compared, mut skipping) = (0, 0);
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut scenario = generate::scenario(&mut rng, 150..260);
        std::sync::Arc::make_mut(&mut scenario.objects)
            .retain(|object| object.kind != Kind::DaemonSet);
        let mut world = Player::new(&scenario, None).unwrap().world().clone();
        while world.next_due().is_some_and(|due| due < 8000) {
            let before = world.clone();
            world.advance(8000, 1);
            if let Some(quick) = world.logs().decisions.numbered(before.logs().decisions.total()) {
                let detailed =
                    before.explain(before.cluster().pod_named(&quick.pod).unwrap()).unwrap();
                assert!(quick.nodes.is_empty());
                assert_eq!(
                    (&quick.node, &quick.message, quick.feasible, quick.tied),
                    (&detailed.node, &detailed.message, detailed.feasible, detailed.tied)
                );
                compared += 1;
                skipping += usize::from(
                    detailed.nodes.iter().any(|node| matches!(node.verdict, Verdict::Skipped)),
                );
            }
        }
    }
    assert!(
        compared > 100 && skipping > 20,
        "{compared} attempts, of which {skipping} stopped early"
    );
}

#[test]
fn remembered_resource_scores_equal_the_formulas() {
    let mut compared = 0;
    for seed in 0..12 {
        let scenario = generate::scenario(&mut Rng::with_seed(seed), 20..40);
        let mut world = Player::new(&scenario, None).unwrap().world().clone();
        while world.next_due().is_some_and(|due| due < 3000) {
            let before = world.clone();
            world.advance(3000, 1);
            let Some(decision) = world.logs().decisions.numbered(before.logs().decisions.total())
            else {
                continue;
            };
            let asked = &before.cluster().pod_named(&decision.pod).unwrap().spec().demand.requests;
            for (name, verdict) in decision.nodes.iter().map(|it| (&it.node, &it.verdict)) {
                let Verdict::Feasible(scores) = verdict else { continue };
                let node = before.cluster().node_named(name).unwrap();
                let [cpu, memory] = ["cpu", "memory"].map(|it| {
                    (node.requested.get(it) + asked.get(it), node.spec.allocatable.get(it))
                });
                let free = |(used, size): (i64, i64)| (size - used) * 100 / size;
                let share = |(used, size): (i64, i64)| used as f64 / size as f64;
                for ((plugin, _), score) in decision.scorers.iter().zip(scores) {
                    match plugin.name() {
                        "NodeResourcesFit" => assert_eq!(*score, (free(cpu) + free(memory)) / 2),
                        "NodeResourcesBalancedAllocation" => assert_eq!(
                            *score,
                            ((1.0 - (share(cpu) - share(memory)).abs() / 2.0) * 100.0) as i64
                        ),
                        _ => continue,
                    }
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 1000, "only {compared} scores were compared");
}
