//! What is wrong with a field, in the API server's words, and where the field is.

use std::fmt;

use crate::clock::parse_duration;
use crate::text::shortened;
use crate::{Json, Millis, Name, pod_security};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Segment {
    Key(Name),
    Index(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path(pub Vec<Segment>);

impl Path {
    /// The API server brackets the keys of a quota's and a LimitRange's amounts.
    fn is_in_map_of_bounds(&self, position: usize) -> bool {
        const MAPS: [&str; 6] =
            ["hard", "min", "max", "default", "defaultRequest", "maxLimitRequestRatio"];
        matches!(self.0[..position].last(), Some(Segment::Key(map)) if MAPS.contains(&map.as_str()))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Index(index) => write!(f, "[{index}]")?,
                Segment::Key(key)
                    if key.contains(['.', '/']) || self.is_in_map_of_bounds(position) =>
                {
                    write!(f, "[{key}]")?
                }
                Segment::Key(key) if position == 0 => f.write_str(key)?,
                Segment::Key(key) => write!(f, ".{key}")?,
            }
        }
        Ok(())
    }
}

/// A remark on one field: an error where it is returned as one, otherwise a notice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    pub path: Path,
    pub message: String,
    pub gist: Option<Box<Gist>>,
    /// Further faults that the API server names in the same answer.
    pub others: Option<Box<[Invalid]>>,
}

/// The fault alone, where the message also quotes the value or says what became of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gist {
    served: String,
    /// For where the API server's words quote a regular expression.
    plain: Option<&'static str>,
}

pub type Parsed<T> = Result<T, Invalid>;

impl Invalid {
    pub fn new(message: impl Into<String>) -> Invalid {
        Invalid { path: Path::default(), message: message.into(), gist: None, others: None }
    }

    pub fn with_gist(self, gist: impl Into<String>) -> Invalid {
        Invalid { gist: Some(Box::new(Gist { served: gist.into(), plain: None })), ..self }
    }

    pub fn plainly(self, plain: &'static str) -> Invalid {
        let gist = Gist { served: self.gist().into(), plain: Some(plain) };
        Invalid { gist: Some(Box::new(gist)), ..self }
    }

    /// The message for someone who has filled in a form.
    pub fn plain_message(&self) -> String {
        match self.gist.as_ref().and_then(|gist| gist.plain) {
            Some(plain) => self.message.replace(self.gist(), plain),
            None => self.message.clone(),
        }
    }

    /// The first fault, with the others in it.
    pub fn all_of(faults: Vec<Invalid>) -> Parsed<()> {
        match faults.split_first() {
            None => Ok(()),
            Some((first, others)) => Err(Invalid { others: Some(others.into()), ..first.clone() }),
        }
    }

    pub fn gist(&self) -> &str {
        self.gist.as_ref().map_or(&self.message, |gist| &gist.served)
    }

    pub fn value(value: &Json, why: &str) -> Invalid {
        Invalid::new(format!("Invalid value: {}: {why}", excerpt(value))).with_gist(why)
    }

    pub fn required() -> Invalid {
        Invalid::new("Required value")
    }

    pub fn forbidden(why: &str) -> Invalid {
        Invalid::new(format!("Forbidden: {why}"))
    }

    pub fn unsupported(value: &Json, supported: &[&str]) -> Invalid {
        let list = supported.join("\", \"");
        Invalid::new(format!("Unsupported value: {}: supported values: \"{list}\"", excerpt(value)))
    }

    /// Moves the remark below a dotted path.
    pub fn within(self, path: &str) -> Invalid {
        path.rsplit('.').fold(self, |remark, key| remark.under(Segment::Key(key.into())))
    }

    /// Every fault, as the API server lists them.
    pub fn listed(&self) -> String {
        let others = self.others.as_deref().unwrap_or_default();
        if others.is_empty() {
            return self.as_served().to_string();
        }
        let faults = [self].into_iter().chain(others).map(|it| it.as_served().to_string());
        format!("[{}]", faults.collect::<Vec<_>>().join(", "))
    }

    /// Our path leads to the entry, to find its line. The API server's ends at these maps, but
    /// for the labels that Pod Security reads.
    pub fn as_served(&self) -> Invalid {
        let mut served = self.clone();
        if let [.., Segment::Key(map), Segment::Key(key)] = &self.path.0[..]
            && ["labels", "matchLabels", "nodeSelector", "requests"].contains(&map.as_str())
            && !key.starts_with(pod_security::LABEL_PREFIX)
        {
            served.path.0.pop();
        }
        served
    }

    pub fn under(mut self, segment: Segment) -> Invalid {
        for other in self.others.iter_mut().flatten() {
            other.path.0.insert(0, segment.clone());
        }
        self.path.0.insert(0, segment);
        self
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.path.0.is_empty() {
            f.write_str(&self.message)
        } else {
            write!(f, "{}: {}", self.path, self.message)
        }
    }
}

fn excerpt(value: &Json) -> String {
    shortened(&value.to_string(), 200)
}

/// The known word that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > 100 {
        return None;
    }
    let word = word.to_lowercase();
    let distances = known.into_iter().map(|k| (strsim::osa_distance(&word, &k.to_lowercase()), k));
    distances.filter(|(distance, _)| *distance <= 1 + word.len() / 5).min().map(|(_, near)| near)
}

/// Readers that add the field's place to any error below it.
impl Json {
    pub fn field<T>(&self, path: &str, read: impl FnOnce(&Json) -> Parsed<T>) -> Parsed<T> {
        read(self.at(path)).map_err(|error| error.within(path))
    }

    pub fn optional<T>(
        &self,
        path: &str,
        read: impl FnOnce(&Json) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        if self.at(path).is_null() { Ok(None) } else { self.field(path, read).map(Some) }
    }

    pub fn read_items<T>(&self, mut read: impl FnMut(&Json) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut values = Vec::with_capacity(self.items().len());
        for (index, item) in self.items().iter().enumerate() {
            values.push(read(item).map_err(|error| error.under(Segment::Index(index)))?);
        }
        Ok(values)
    }

    pub fn each<T>(&self, path: &str, read: impl FnMut(&Json) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.field(path, |list| list.read_items(read))
    }

    /// The position of a string field among `choices`; an absent or empty one is the first.
    pub fn choice(&self, path: &str, choices: &[&str]) -> Parsed<usize> {
        if self.at(path).text().is_empty() { Ok(0) } else { self.required_choice(path, choices) }
    }

    pub fn required_choice(&self, path: &str, choices: &[&str]) -> Parsed<usize> {
        self.field(path, |value| value.one_of(choices))
    }

    pub fn one_of(&self, choices: &[&str]) -> Parsed<usize> {
        let found = choices.iter().position(|choice| *choice == self.text());
        found.ok_or_else(|| Invalid::unsupported(&self.name().into(), choices))
    }

    pub fn required_name(&self, path: &str) -> Parsed<Name> {
        self.field(path, |value| value.some_name().ok_or_else(Invalid::required))
    }

    pub fn int_between(&self, path: &str, least: i64, most: i64) -> Parsed<Option<i64>> {
        self.optional(path, |value| match value.int() {
            Some(number) if (least..=most).contains(&number) => Ok(number),
            _ if most == i64::MAX => {
                Err(Invalid::value(value, &format!("must be greater than or equal to {least}")))
            }
            _ => Err(Invalid::value(value, &format!("must be in the range {least}-{most}"))),
        })
    }

    /// A duration in Go's form.
    pub fn duration(&self, path: &str) -> Parsed<Option<Millis>> {
        self.optional(path, |value| {
            let why = "must be a duration such as 30s, 10m or 1h";
            parse_duration(value.text()).ok_or_else(|| Invalid::value(value, why))
        })
    }

    pub fn count(&self, path: &str) -> Parsed<Option<i64>> {
        self.int_between(path, 0, i64::MAX)
    }

    /// An error on the field at `path`, quoting its value.
    pub fn invalid<T>(&self, path: &str, why: &str) -> Parsed<T> {
        Err(Invalid::value(self.at(path), why).within(path))
    }
}
