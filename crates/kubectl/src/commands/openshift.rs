//! The commands that only `oc` and `oadm` have.

use podyard_engine::Deletion;
use podyard_model::{Json, Kind, Labels, Order, Ref, Selector, obj};

use super::create::{container, new_name, submit};
use super::get::print_table;
use super::nodes::named_nodes;
use crate::context::{Context, DryRun};
use crate::failure::{Failure, Outcome, bail, error};

pub fn deployment_config(pod: Json, replicas: i64) -> Json {
    let labels = pod.at("metadata.labels");
    obj! {"metadata" => obj! {"labels" => labels}, "spec" => obj! {"replicas" => replicas, "selector" => labels, "template" => &pod}}
}

pub fn create_config(cx: &mut Context) -> Outcome {
    let name = new_name(cx)?;
    let spec = obj! {"containers" => Json::list([container(cx, "default-container", &cx.required("image")?)])};
    let pod = obj! {"metadata" => obj! {"labels" => obj! {"deployment-config.name" => &name}}, "spec" => spec};
    submit(cx, Kind::DeploymentConfig, &name, deployment_config(pod, 1))
}

pub fn project(cx: &mut Context) -> Outcome {
    let mut verb = "Using";
    if let Some(name) = cx.args.words.first() {
        if !cx.world.exists(&Ref::new(Kind::Namespace, "", name)) {
            bail!("A project named {name:?} does not exist.");
        }
        verb = if *name == cx.environment.namespace { "Already on" } else { "Now using" };
        cx.environment.namespace = name.clone();
    }
    let name = &cx.environment.namespace;
    cx.out.say(if cx.args.on("short") {
        name.clone()
    } else {
        format!("{verb} project {name:?}.")
    });
    Ok(())
}

pub fn new_project(cx: &mut Context) -> Outcome {
    let name = new_name(cx)?;
    let annotations = obj! {
        "openshift.io/node-selector" => cx.args.get("node-selector"),
        "openshift.io/display-name" => cx.args.get("display-name"),
        "openshift.io/description" => cx.args.get("description"),
    };
    let metadata =
        obj! {"name" => &name, "annotations" => Some(annotations).filter(|all| !all.is_empty())};
    cx.create(Kind::Namespace, obj! {"metadata" => metadata})?;
    // Only the administrator's form of the command takes a selector, and it does not switch.
    if cx.args.get("node-selector").is_some() {
        cx.out.say(format!("Created project {name}"));
    } else {
        cx.out.say(format!("Now using project {name:?}."));
        cx.environment.namespace = name;
    }
    Ok(())
}

pub fn router(cx: &mut Context) -> Outcome {
    let args = cx.args;
    let name = args.words.first().map_or("router", String::as_str);
    if cx.world.exists(&Ref::new(Kind::Service, &cx.namespace(), name)) {
        cx.out.say(format!("Router {name:?} service exists"));
        return Ok(());
    }
    let port = |text: &str| {
        let (host, inner) = text.split_once(':').unwrap_or((text, text));
        let numbers = host.parse::<i64>().ok().zip(inner.parse::<i64>().ok());
        let (host, inner) = numbers
            .ok_or_else(|| error(format!("{text:?} is not valid: a port is HOST:CONTAINER")))?;
        Ok(obj! {"hostPort" => host, "containerPort" => inner})
    };
    let statistics = Some(args.get("stats-port").unwrap_or("1936")).filter(|port| *port != "0");
    let ports = args
        .get("ports")
        .unwrap_or("80:80,443:443")
        .split(',')
        .chain(statistics)
        .map(port)
        .collect::<Outcome<Vec<_>>>()?;
    let service_ports =
        Json::list(ports.iter().map(|port| obj! {"port" => &port["containerPort"]}));
    let image = args.get("images").unwrap_or("openshift/origin-haproxy-router");
    let selector = args.get("selector").map(Labels::parse_list).transpose().map_err(error)?;
    let labels = obj! {"router" => name};
    let spec = obj! {
        "containers" => Json::list([obj! {"name" => "router", "image" => image, "ports" => ports}]),
        "nodeSelector" => selector.map(|labels| labels.to_json()),
        "serviceAccountName" => args.get("service-account"),
    };
    let pod = obj! {"metadata" => obj! {"labels" => &labels}, "spec" => spec};
    submit(
        cx,
        Kind::DeploymentConfig,
        name,
        deployment_config(pod, args.int("replicas").unwrap_or(1)),
    )?;
    let service = obj! {"metadata" => obj! {"labels" => &labels}, "spec" => obj! {"selector" => labels, "ports" => service_ports}};
    submit(cx, Kind::Service, name, service)
}

pub fn manage_node(cx: &mut Context) -> Outcome {
    let schedulable = cx.args.switch("schedulable");
    if [schedulable.is_some(), cx.args.on("evacuate"), cx.args.on("list-pods")]
        .iter()
        .filter(|asked| **asked)
        .count()
        != 1
    {
        return Err(
            cx.usage("must provide one node operation: --schedulable, --evacuate or --list-pods")
        );
    }
    let nodes = named_nodes(cx)?;
    let Some(schedulable) = schedulable else {
        let selector = Selector::parse_text(cx.args.text("pod-selector")).map_err(error)?;
        for node in &nodes {
            let outcome = list_or_evacuate(cx, &node.key.name, &selector);
            cx.out.check(outcome);
        }
        return Ok(());
    };
    cx.change_each(&nodes, &mut |_, node, _| {
        node.set("spec.unschedulable", (!schedulable).then_some(true));
        Ok("")
    });
    print_table(cx, &nodes)
}

/// An evacuation deletes pods, with no regard for budgets, and leaves the rest to their controllers.
fn list_or_evacuate(cx: &mut Context, name: &str, selector: &Selector) -> Outcome {
    let cluster = cx.world.cluster();
    let Some(node) = cluster.node_named(name) else { return Ok(()) };
    let evacuates = cx.args.on("evacuate") && cx.dry_run == DryRun::None;
    if evacuates && !node.spec.unschedulable {
        return Err(Failure(format!(
            "Node '{name}' must be unschedulable to perform evacuation.\n\
             You can mark the node unschedulable with 'oadm manage-node {name} --schedulable=false'"
        )));
    }
    let matching = cluster.pods_on(node.id).filter(|pod| selector.matches(pod.labels()));
    let (mut chosen, mut left) = (Vec::new(), 0);
    for pod in matching {
        let is_replicated = pod.owner.as_ref().is_some_and(|owner| {
            matches!(owner.kind, Kind::ReplicationController | Kind::ReplicaSet)
        });
        if !evacuates || is_replicated || cx.args.on("force") {
            chosen.push(pod.reference());
        } else {
            left += 1;
        }
    }
    chosen.order();
    cx.out.say(format!(
        "\n{} on node: {name}\n",
        if evacuates { "Migrating these pods" } else { "Listing matched pods" }
    ));
    print_table(cx, &chosen)?;
    let how = Deletion {
        grace_seconds: cx.args.int("grace-period").filter(|seconds| *seconds >= 0),
        ..Deletion::default()
    };
    for pod in chosen.iter().filter(|_| evacuates) {
        cx.world.delete(pod, how)?;
    }
    if left > 0 {
        bail!(
            "Unable to evacuate some pods because they are not backed by replication controller.\n{left} left on the node; --force deletes them too."
        );
    }
    Ok(())
}
