use crate::clock::{SECOND, parse_duration};
use crate::{Invalid, Json, Millis, Parsed, Segment};

/// How a pod's containers behave, as its `podyard/` annotations say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Life {
    /// From binding to Ready; `None` for never.
    pub ready_after: Option<Millis>,
    /// How long the containers run, and whether they then fail.
    pub exits_after: Option<(Millis, bool)>,
    /// From deletion to gone.
    pub stops_after: Millis,
}

impl Life {
    pub const ANNOTATIONS: [&str; 4] =
        ["podyard/ready-after", "podyard/runs-for", "podyard/crashes-after", "podyard/stops-after"];

    pub(super) fn parse(annotations: &Json) -> Parsed<Life> {
        let [ready, runs, crashes, stops] = Life::ANNOTATIONS;
        let duration = |key: &str| match annotations[key].as_str() {
            None => Ok(None),
            Some(text) => parse_duration(text).map(Some).ok_or_else(|| {
                Invalid::value(&text.into(), "must be a duration such as 30s or 5m")
                    .under(Segment::Key(key.into()))
            }),
        };
        let is_never_ready = annotations[ready].text() == "never";
        let exits = [duration(runs)?.map(|t| (t, false)), duration(crashes)?.map(|t| (t, true))];
        Ok(Life {
            ready_after: if is_never_ready { None } else { duration(ready)?.or(Some(SECOND)) },
            exits_after: exits.into_iter().flatten().min(),
            stops_after: duration(stops)?.unwrap_or(SECOND),
        })
    }
}
