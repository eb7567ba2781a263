//! How fast a HorizontalPodAutoscaler may add and remove pods.

use crate::choice::choices;
use crate::clock::seconds;
use crate::{Invalid, Json, Millis, Parsed, Quantity, obj};

const LONGEST_WINDOW_SECONDS: i64 = 3600;
const LONGEST_PERIOD_SECONDS: i64 = 1800;

choices! {
    pub enum PolicyChoice { Max, Min, Disabled }
}

choices! {
    pub enum PaceUnit { Percent, Pods }
}

#[derive(Clone, Debug)]
pub struct Behavior {
    pub up: Direction,
    pub down: Direction,
}

#[derive(Clone, Debug)]
pub struct Direction {
    /// The stabilisation window. `None` leaves it to the controller.
    pub window: Option<Millis>,
    pub choice: PolicyChoice,
    pub policies: Vec<Pace>,
    pub tolerance: Option<f64>,
}

/// The most change in a period.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub unit: PaceUnit,
    pub amount: i64,
    pub period: Millis,
}

impl Behavior {
    pub(crate) fn parse(json: &Json) -> Parsed<Behavior> {
        Ok(Behavior {
            up: json.field("scaleUp", Direction::parse)?,
            down: json.field("scaleDown", Direction::parse)?,
        })
    }

    pub(crate) fn set_defaults(json: &mut Json) {
        let policy = |unit: &str, amount: i64| {
            obj! {"type" => unit, "value" => amount, "periodSeconds" => 15}
        };
        json.set_default("scaleUp.stabilizationWindowSeconds", 0);
        json.set_default("scaleUp.selectPolicy", "Max");
        json.set_default("scaleUp.policies", vec![policy("Pods", 4), policy("Percent", 100)]);
        json.set_default("scaleDown.selectPolicy", "Max");
        json.set_default("scaleDown.policies", vec![policy("Percent", 100)]);
    }
}

impl Direction {
    fn parse(json: &Json) -> Parsed<Direction> {
        let window = json.int_between("stabilizationWindowSeconds", 0, LONGEST_WINDOW_SECONDS)?;
        let policies = json.each("policies", Pace::parse)?;
        if policies.is_empty() {
            return Err(
                Invalid::new("Required value: must specify at least one Policy").within("policies")
            );
        }
        let tolerance = json.optional("tolerance", Quantity::parse)?;
        Ok(Direction {
            window: window.map(seconds),
            choice: json.chosen("selectPolicy")?,
            policies,
            tolerance: tolerance.map(|ratio| ratio.milli() as f64 / 1000.0),
        })
    }
}

impl Pace {
    fn parse(json: &Json) -> Parsed<Pace> {
        let required = |path: &str, most: i64| {
            json.int_between(path, 1, most)?.ok_or_else(|| Invalid::required().within(path))
        };
        Ok(Pace {
            unit: json.field("type", Json::as_choice)?,
            amount: required("value", i64::MAX)?,
            period: seconds(required("periodSeconds", LONGEST_PERIOD_SECONDS)?),
        })
    }
}
