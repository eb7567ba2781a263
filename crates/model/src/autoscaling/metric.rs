//! What a HorizontalPodAutoscaler measures, and what it aims for.

use crate::choice::choices;
use crate::{Invalid, Json, Name, Parsed, Quantity};

choices! {
    pub enum Source { ContainerResource, External, Object, Pods, Resource }
}

impl Source {
    /// Its field in a metric, and in a metric's status.
    pub fn field(self) -> &'static str {
        match self {
            Source::ContainerResource => "containerResource",
            Source::External => "external",
            Source::Object => "object",
            Source::Pods => "pods",
            Source::Resource => "resource",
        }
    }

    pub fn is_resource(self) -> bool {
        matches!(self, Source::Resource | Source::ContainerResource)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A percentage of what the pods request.
    Utilization(i64),
    AverageValue(Quantity),
    Value(Quantity),
}

#[derive(Clone, Debug)]
pub struct Metric {
    pub source: Source,
    pub name: Name,
    pub target: Target,
    /// For a ContainerResource.
    pub container: Option<Name>,
    /// For an Object: its kind and name.
    pub object: Option<(Name, Name)>,
}

impl Metric {
    pub fn parse(json: &Json) -> Parsed<Metric> {
        let source: Source = json.field("type", Json::as_choice)?;
        json.field(source.field(), |details| Metric::parse_details(source, details))
    }

    fn parse_details(source: Source, json: &Json) -> Parsed<Metric> {
        if json.is_null() {
            return Err(Invalid::new(
                "Required value: must populate information for the given metric source",
            ));
        }
        if source == Source::ContainerResource {
            json.required_name("container")?;
        }
        let described = &json["describedObject"];
        Ok(Metric {
            source,
            name: json.required_name(if source.is_resource() { "name" } else { "metric.name" })?,
            target: json.field("target", |target| parse_target(source, target))?,
            container: json["container"].some_name(),
            object: described["kind"].some_name().zip(described["name"].some_name()),
        })
    }

    /// As upstream's events and conditions name it.
    pub fn label(&self) -> String {
        let name = &self.name;
        match (self.source, self.target, &self.object) {
            (Source::Resource, Target::Utilization(_), _) => {
                format!("{name} resource utilization (percentage of request)")
            }
            (Source::ContainerResource, Target::Utilization(_), _) => {
                format!("{name} container resource utilization (percentage of request)")
            }
            (Source::Resource | Source::ContainerResource, ..) => format!("{name} resource"),
            (Source::Pods, ..) => format!("pods metric {name}"),
            (Source::Object, Target::Value(_), Some((kind, _))) => format!("{kind} metric {name}"),
            (Source::Object | Source::External, ..) => format!("external metric {name}(nil)"),
        }
    }
}

fn parse_target(source: Source, json: &Json) -> Parsed<Target> {
    json.required_choice("type", &["Utilization", "Value", "AverageValue"])?;
    if let Some(average) = json.optional("averageValue", parse_positive)? {
        return Ok(Target::AverageValue(average));
    }
    let (field, target) = match source {
        Source::Resource | Source::ContainerResource => {
            let percent = json.int_between("averageUtilization", 1, i64::MAX)?;
            ("averageUtilization", percent.map(Target::Utilization))
        }
        Source::Object | Source::External => {
            ("value", json.optional("value", parse_positive)?.map(Target::Value))
        }
        Source::Pods => ("averageValue", None),
    };
    target.ok_or_else(|| Invalid::required().within(field))
}

fn parse_positive(json: &Json) -> Parsed<Quantity> {
    let quantity = Quantity::parse(json)?;
    if quantity.milli() > 0 { Ok(quantity) } else { Err(Invalid::value(json, "must be positive")) }
}
