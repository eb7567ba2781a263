//! The commands that make an object out of flags.

use podyard_model::{Json, Kind, Labels, Operator, Quantity, Ref, Selector, obj};

use super::{openshift, pairs};
use crate::context::Context;
use crate::failure::{Outcome, bail, error};
use crate::patch;
use crate::select::{kind_of, targets};

pub fn new_name(cx: &Context) -> Outcome<String> {
    match &cx.args.words[..] {
        [name] => Ok(name.clone()),
        words => Err(cx.usage(&format!("exactly one NAME is required, got {}", words.len()))),
    }
}

/// Names, creates and reports the object.
pub fn submit(cx: &mut Context, kind: Kind, name: &str, mut json: Json) -> Outcome {
    json.set("metadata.name", name);
    let created = cx.create(kind, json).map_err(|refusal| match kind {
        Kind::Namespace | Kind::Pod | Kind::Service | Kind::DeploymentConfig => refusal.into(),
        _ => error(format!("failed to {}: {refusal}", cx.command)),
    })?;
    cx.report(kind, created, "created");
    Ok(())
}

fn some_list<T: Into<Json>>(items: impl IntoIterator<Item = T>) -> Option<Json> {
    Some(Json::list(items)).filter(|list| !list.is_empty())
}

pub fn container(cx: &Context, name: &str, image: &str) -> Json {
    let port = cx
        .args
        .int("port")
        .map(|port| obj! {"containerPort" => port, "hostPort" => cx.args.int("hostport")});
    obj! {"name" => name, "image" => image, "resources" => obj! {}, "command" => some_list(&cx.args.rest), "ports" => some_list(port)}
}

/// Reads `cpu=100m,memory=1Gi`; null if there is none.
pub fn quantities(text: &str) -> Outcome<Json> {
    let amounts = pairs(text, "<resource>=<value>")?;
    if amounts.entries().iter().any(|(_, amount)| Quantity::parse_text(amount.text()).is_none()) {
        bail!(
            "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'"
        );
    }
    Ok(if amounts.is_empty() { Json::Null } else { amounts })
}

pub fn namespace(cx: &mut Context) -> Outcome {
    submit(cx, Kind::Namespace, &new_name(cx)?, obj! {"spec" => obj! {}, "status" => obj! {}})
}

pub fn deployment(cx: &mut Context) -> Outcome {
    cx.required("image")?;
    let name = new_name(cx)?;
    let containers = cx.args.list("image").into_iter().map(|image| {
        let stem = image
            .rsplit('/')
            .next()
            .and_then(|last| last.split([':', '@']).next())
            .unwrap_or(image);
        container(cx, &stem.to_lowercase().replace(['_', '.'], "-"), image)
    });
    let labels = obj! {"app" => &name};
    let spec = obj! {
        "replicas" => cx.args.int("replicas").unwrap_or(1),
        "selector" => obj! {"matchLabels" => &labels},
        "strategy" => obj! {},
        "template" => obj! {"metadata" => obj! {"labels" => &labels}, "spec" => obj! {"containers" => Json::list(containers)}},
    };
    submit(
        cx,
        Kind::Deployment,
        &name,
        obj! {"metadata" => obj! {"labels" => labels}, "spec" => spec, "status" => obj! {}},
    )
}

pub fn priority_class(cx: &mut Context) -> Outcome {
    let class = obj! {
        "value" => cx.args.int("value").unwrap_or(0),
        "description" => cx.args.get("description"),
        "globalDefault" => cx.args.on("global-default").then_some(true),
        "preemptionPolicy" => cx.args.get("preemption-policy").unwrap_or("PreemptLowerPriority"),
    };
    submit(cx, Kind::PriorityClass, &new_name(cx)?, class)
}

fn number_or_text(text: &str) -> Json {
    text.parse::<i32>().map_or(text.into(), Json::from)
}

fn label_selector(text: &str) -> Outcome<Json> {
    let mut json = obj! {};
    for rule in Selector::parse_text(text).map_err(error)?.requirements() {
        let operator = match rule.operator {
            Operator::Equals => {
                json["matchLabels"][&rule.key] = rule.values.first().into();
                continue;
            }
            Operator::In => "In",
            Operator::NotIn | Operator::NotEquals => "NotIn",
            Operator::Exists => "Exists",
            Operator::DoesNotExist => "DoesNotExist",
            _ => bail!("\"{rule}\" isn't supported in label selectors"),
        };
        let expression =
            obj! {"key" => &rule.key, "operator" => operator, "values" => some_list(&rule.values)};
        json["matchExpressions"].items_mut().push(expression);
    }
    Ok(json)
}

pub fn budget(cx: &mut Context) -> Outcome {
    let name = new_name(cx)?;
    let [least, most] =
        ["min-available", "max-unavailable"].map(|flag| cx.args.get(flag).map(number_or_text));
    match (&least, &most) {
        _ if cx.args.text("selector").is_empty() => bail!("a selector must be specified"),
        (None, None) => bail!("one of min-available or max-unavailable must be specified"),
        (Some(_), Some(_)) => bail!("min-available and max-unavailable cannot be both specified"),
        _ => {}
    }
    let spec = obj! {"selector" => label_selector(cx.args.text("selector"))?, "minAvailable" => least, "maxUnavailable" => most};
    let status = obj! {"currentHealthy" => 0, "desiredHealthy" => 0, "disruptionsAllowed" => 0, "expectedPods" => 0};
    submit(cx, Kind::PodDisruptionBudget, &name, obj! {"spec" => spec, "status" => status})
}

pub fn quota(cx: &mut Context) -> Outcome {
    let spec = obj! {"hard" => quantities(cx.args.text("hard"))?, "scopes" => some_list(cx.args.list("scopes"))};
    submit(cx, Kind::ResourceQuota, &new_name(cx)?, obj! {"spec" => spec, "status" => obj! {}})
}

fn job_spec(cx: &Context, name: &str, restart: &str) -> Json {
    let pod = obj! {"containers" => Json::list([container(cx, name, cx.args.text("image"))]), "restartPolicy" => restart};
    obj! {"template" => obj! {"metadata" => obj! {}, "spec" => pod}}
}

pub fn job(cx: &mut Context) -> Outcome {
    let name = new_name(cx)?;
    let job = match (
        cx.args.get("image"),
        cx.args.get("from").map(|from| from.split_once('/').unwrap_or((from, ""))),
    ) {
        (Some(_), None) => obj! {"spec" => job_spec(cx, &name, "Never"), "status" => obj! {}},
        (None, Some((kind, source))) if kind_of(kind)? == Kind::CronJob => {
            let cron_job = cx.fetch(&Ref::new(Kind::CronJob, &cx.namespace(), source))?;
            let mut job = cron_job.at("spec.jobTemplate").clone();
            job.at_mut("metadata.annotations")["cronjob.kubernetes.io/instantiate"] =
                "manual".into();
            let uid = cron_job.at("metadata.uid");
            let owner = obj! {"apiVersion" => "batch/v1", "kind" => "CronJob", "name" => source, "uid" => uid, "controller" => true};
            job.set("metadata.ownerReferences", Json::list([owner]));
            job
        }
        (None, Some(_)) => bail!("from must be an existing cronjob"),
        _ => bail!("either --image or --from must be specified"),
    };
    submit(cx, Kind::Job, &name, job)
}

pub fn cron_job(cx: &mut Context) -> Outcome {
    cx.required("image")?;
    let name = new_name(cx)?;
    let job = job_spec(cx, &name, cx.args.get("restart").unwrap_or("OnFailure"));
    let template = obj! {"metadata" => obj! {"name" => &name}, "spec" => job};
    let spec = obj! {"schedule" => cx.required("schedule")?, "jobTemplate" => template};
    submit(cx, Kind::CronJob, &name, obj! {"spec" => spec, "status" => obj! {}})
}

pub fn config_map(cx: &mut Context) -> Outcome {
    let mut data = Json::Null;
    for source in cx.args.list("from-file") {
        let (key, path) =
            source.split_once('=').unwrap_or((source.rsplit('/').next().unwrap_or(source), source));
        data[key] = cx.read(path)?.into();
    }
    for literal in cx.args.all("from-literal") {
        let Some((key, value)) = literal.split_once('=') else {
            bail!("invalid literal source {literal}, expected key=value")
        };
        data[key] = value.into();
    }
    submit(cx, Kind::ConfigMap, &new_name(cx)?, obj! {"data" => data})
}

pub fn run(cx: &mut Context) -> Outcome {
    let args = cx.args;
    if cx.program != "oc" && args.get("replicas").is_some() {
        bail!("unknown flag: --replicas\nSee 'kubectl run --help' for usage.");
    }
    let image = cx.required("image")?;
    let Some((name, arguments)) = args.words.split_first() else {
        return Err(cx.usage("NAME is required for run"));
    };
    let mut main = container(cx, name, &image);
    main.remove("command");
    main.set(
        if args.on("command") { "command" } else { "args" },
        some_list(arguments.iter().chain(&args.rest)),
    );
    let variable = |text: &str| match text.split_once('=') {
        Some((name, value)) => Ok(obj! {"name" => name, "value" => value}),
        None => bail!("invalid env: {text}"),
    };
    main.set("env", some_list(args.all("env").map(variable).collect::<Outcome<Vec<_>>>()?));
    main.set("imagePullPolicy", args.get("image-pull-policy"));
    main.set("resources.requests", quantities(args.text("requests"))?);
    main.set("resources.limits", quantities(args.text("limits"))?);
    let labels = args
        .get("labels")
        .map_or(Ok(obj! {"run" => name}), |text| pairs(text, "<label>=<value>"))?;
    let annotations = Some(pairs(&args.list("annotations").join(","), "<key>=<value>")?)
        .filter(|all| !all.is_empty());
    let restart = args.get("restart").unwrap_or("Always");
    let spec = obj! {"containers" => Json::list([main]), "dnsPolicy" => "ClusterFirst", "restartPolicy" => restart};
    let pod = obj! {"metadata" => obj! {"labels" => labels, "annotations" => annotations}, "spec" => spec};
    let (kind, mut json) = match args.int("replicas") {
        Some(replicas) => (Kind::DeploymentConfig, openshift::deployment_config(pod, replicas)),
        None => (Kind::Pod, pod),
    };
    json.set("status", obj! {});
    if let Some(text) = args.get("overrides") {
        json = patch::by_type(kind, &json, args.get("override-type").unwrap_or("merge"), text)?;
    }
    submit(cx, kind, name, json)
}

pub fn expose(cx: &mut Context) -> Outcome {
    for id in targets(cx, &cx.args.words)? {
        let json = cx.fetch(&id)?;
        let (selector, pod) = match id.kind {
            Kind::Pod => (json.at("metadata.labels"), &json),
            Kind::ReplicationController | Kind::DeploymentConfig => {
                (json.at("spec.selector"), json.at("spec.template"))
            }
            Kind::Deployment | Kind::ReplicaSet => {
                (json.at("spec.selector.matchLabels"), json.at("spec.template"))
            }
            kind => bail!("cannot expose a {}", kind.qualified(kind.name())),
        };
        let selector = match cx.args.get("selector") {
            Some(text) => Labels::parse_list(text).map_err(error)?.to_json(),
            None => selector.clone(),
        };
        let mut declared = pod
            .at("spec.containers")
            .items()
            .iter()
            .flat_map(|container| container["ports"].items());
        let Some(port) = cx.args.int("port").or_else(|| declared.next()?["containerPort"].int())
        else {
            return Err(cx.usage("couldn't find port via --port flag or introspection"));
        };
        let target = cx.args.get("target-port").map_or(port.into(), number_or_text);
        let ports =
            Json::list([obj! {"port" => port, "protocol" => "TCP", "targetPort" => target}]);
        let spec = obj! {"selector" => selector, "ports" => ports, "type" => cx.args.get("type")};
        let metadata = obj! {"name" => cx.args.get("name").unwrap_or(&id.key.name), "labels" => json.at("metadata.labels")};
        let service = cx.create(Kind::Service, obj! {"metadata" => metadata, "spec" => spec})?;
        cx.report(Kind::Service, service, "exposed");
    }
    Ok(())
}
