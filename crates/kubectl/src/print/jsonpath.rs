//! kubectl's dialect of JSONPath.

use std::cmp::Ordering;

use podyard_model::Json;
use podyard_model::limits::NESTING;

/// Unions and nested ranges multiply, so one evaluation may visit only this many values.
const WORK: usize = 5_000_000;
const OUTPUT_BYTES: usize = 64 << 20;

#[derive(Clone, Debug)]
enum Step {
    Field(String),
    Children,
    Descendants,
    /// Start, end and stride.
    Slice([Option<i64>; 3]),
    Index(i64),
    Union(Vec<Path>),
    /// Keeps the items where the left path stands in one of these orders to the right one.
    Filter(Path, Option<(&'static [Ordering], Path)>),
    Literal(Json),
}

#[derive(Clone, Debug, Default)]
pub struct Path(Vec<Step>);

/// The first place of `wanted` outside quotes and brackets.
fn find_outside(text: &str, wanted: impl Fn(char) -> bool) -> Option<usize> {
    let (mut quote, mut depth, mut escaped) = (None, 0, false);
    text.char_indices().find_map(|(place, c)| {
        match (quote, c) {
            _ if escaped => escaped = false,
            (_, '\\') => escaped = true,
            (Some(open), _) => quote = Some(open).filter(|_| c != open),
            (None, _) if depth == 0 && wanted(c) => return Some(place),
            (None, '"' | '\'') => quote = Some(c),
            (None, '[') => depth += 1,
            (None, ']') => depth -= 1,
            _ => {}
        }
        None
    })
}

fn unquote(text: &str) -> Option<&str> {
    ['"', '\''].iter().find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote))
}

fn literal(text: &str) -> Option<Json> {
    if let Some(inner) = unquote(text) {
        let escapes = [("\\n", "\n"), ("\\t", "\t"), ("\\r", "\r"), ("\\\"", "\""), ("\\'", "'")];
        let plain =
            |part: &str| escapes.iter().fold(part.to_owned(), |s, (from, to)| s.replace(from, to));
        return Some(inner.split("\\\\").map(plain).collect::<Vec<_>>().join("\\").into());
    }
    text.parse().map(Json::Bool).ok().or_else(|| text.parse().map(Json::Int).ok())
}

impl Path {
    /// Reads what stands between braces.
    fn parse(text: &str) -> Result<Path, String> {
        let mut rest = text.trim();
        if let Some(value) = literal(rest) {
            return Ok(Path(vec![Step::Literal(value)]));
        }
        rest = rest.trim_start_matches(['@', '$']);
        let mut steps = Vec::new();
        while !rest.is_empty() {
            if let Some(inside) = rest.strip_prefix('[') {
                let end = find_outside(inside, |c| c == ']').ok_or("unterminated array")?;
                steps.push(Path::subscript(inside[..end].trim())?);
                rest = &inside[end + 1..];
                continue;
            }
            let mut name =
                rest.strip_prefix('.').ok_or_else(|| format!("unrecognized identifier {rest}"))?;
            if let Some(deeper) = name.strip_prefix('.') {
                steps.push(Step::Descendants);
                name = deeper;
            }
            (name, rest) =
                name.split_at(find_outside(name, |c| ".[".contains(c)).unwrap_or(name.len()));
            match name {
                "" => {}
                "*" => steps.push(Step::Children),
                _ => steps.push(Step::Field(name.replace('\\', ""))),
            }
        }
        Ok(Path(steps))
    }

    fn subscript(text: &str) -> Result<Step, String> {
        use Ordering::*;
        if let Some(test) = text.strip_prefix("?(") {
            let test = test.strip_suffix(')').ok_or("unterminated filter")?;
            let Some(place) = find_outside(test, |c| "=!<>".contains(c)) else {
                return Ok(Step::Filter(Path::parse(test)?, None));
            };
            let (left, rest) = test.split_at(place);
            let right = rest.trim_start_matches(['=', '!', '<', '>', '~']);
            let orders: &[Ordering] = match &rest[..rest.len() - right.len()] {
                "==" => &[Equal],
                "!=" => &[Less, Greater],
                "<" => &[Less],
                ">" => &[Greater],
                "<=" => &[Less, Equal],
                ">=" => &[Greater, Equal],
                other => return Err(format!("unrecognized filter operator {other}")),
            };
            return Ok(Step::Filter(Path::parse(left)?, Some((orders, Path::parse(right)?))));
        }
        if text.contains(',') {
            let part = |part: &str| Ok(Path(vec![Path::subscript(part.trim())?]));
            return text.split(',').map(part).collect::<Result<_, String>>().map(Step::Union);
        }
        if let Some(name) = unquote(text) {
            return Ok(Step::Union(vec![Path::parse(&format!(".{name}"))?]));
        }
        let number = |part: &str| part.parse().map_err(|_| format!("invalid array index {text}"));
        if text != "*" && !text.contains(':') {
            return if text.is_empty() { Ok(0) } else { number(text) }.map(Step::Index);
        }
        let mut bounds = [None; 3];
        for (bound, part) in bounds.iter_mut().zip(text.trim_matches('*').split(':')) {
            *bound = Some(part).filter(|part| !part.is_empty()).map(number).transpose()?;
        }
        Ok(Step::Slice(bounds))
    }

    /// Reads the forms of `--sort-by` and custom columns: `{.a.b}`, `.a.b` or `a.b`.
    pub fn relaxed(text: &str) -> Result<Path, String> {
        check_nesting(text)?;
        let bare = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(text);
        Path::parse(&format!(".{}", bare.strip_prefix('.').unwrap_or(bare)))
    }

    pub fn find<'a>(&'a self, json: &'a Json) -> Result<Vec<&'a Json>, String> {
        let mut work = WORK;
        self.follow(vec![json], &mut work)
    }

    fn follow<'a>(
        &'a self,
        start: Vec<&'a Json>,
        work: &mut usize,
    ) -> Result<Vec<&'a Json>, String> {
        self.0.iter().try_fold(start, |values, step| {
            let mut found = Vec::new();
            if let Step::Union(paths) = step {
                for path in paths {
                    spend(work, values.len())?;
                    found.extend(path.follow(values.clone(), work)?);
                }
                return Ok(found);
            }
            for value in values {
                let before = found.len();
                step.take(value, &mut found, work)?;
                spend(work, 1 + found.len() - before)?;
            }
            Ok(found)
        })
    }
}

fn spend(work: &mut usize, amount: usize) -> Result<(), String> {
    *work = work.checked_sub(amount).ok_or("the expression matches too many values")?;
    Ok(())
}

fn check_nesting(text: &str) -> Result<(), String> {
    let deep = text.matches('[').count() > NESTING;
    if deep { Err(format!("more than {NESTING} subscripts")) } else { Ok(()) }
}

fn children(json: &Json) -> impl Iterator<Item = &Json> {
    json.items().iter().chain(json.entries().iter().map(|(_, value)| value))
}

fn descend<'a>(json: &'a Json, found: &mut Vec<&'a Json>) {
    if children(json).next().is_some() {
        found.push(json);
        children(json).for_each(|child| descend(child, found));
    }
}

impl Step {
    fn take<'a>(
        &'a self,
        value: &'a Json,
        found: &mut Vec<&'a Json>,
        work: &mut usize,
    ) -> Result<(), String> {
        let items = value.items();
        let length = items.len() as i64;
        let from_start = |index: i64| if index < 0 { index + length } else { index };
        match self {
            Step::Field(name) => found.extend(Some(&value[name]).filter(|field| !field.is_null())),
            Step::Children => found.extend(children(value)),
            Step::Descendants => descend(value, found),
            Step::Literal(literal) => found.push(literal),
            Step::Index(index) => {
                let item = usize::try_from(from_start(*index)).ok().and_then(|at| items.get(at));
                let missing =
                    || format!("array index out of bounds: index {index}, length {length}");
                found.push(item.ok_or_else(missing)?);
            }
            Step::Slice([start, end, stride]) => {
                let place = |bound: &Option<i64>, default| {
                    bound.map_or(default, from_start).clamp(0, length) as usize
                };
                let stride = stride.unwrap_or(1).clamp(1, length + 1) as usize;
                found.extend(
                    items[..place(end, length)].iter().skip(place(start, 0)).step_by(stride),
                );
            }
            Step::Filter(left, test) => {
                for item in items {
                    let Some(&left) = left.follow(vec![item], work)?.first() else { continue };
                    let passes = match test {
                        None => true,
                        Some((orders, right)) => {
                            let right = right.follow(vec![item], work)?;
                            right
                                .first()
                                .is_some_and(|right| orders.contains(&compare(left, right)))
                        }
                    };
                    found.extend(passes.then_some(item));
                }
            }
            Step::Union(_) => {}
        }
        Ok(())
    }
}

fn compare(left: &Json, right: &Json) -> Ordering {
    match (left.number(), right.number()) {
        (Some(left), Some(right)) => left.total_cmp(&right),
        _ => plain(left).cmp(&plain(right)),
    }
}

/// A string as it is, and anything else as JSON.
pub fn plain(json: &Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), String::from)
}

#[derive(Clone, Debug)]
enum Part {
    Values(Path),
    Range(Path, Template),
}

/// Text with `{...}` actions.
#[derive(Clone, Debug, Default)]
pub struct Template(Vec<Part>);

impl Template {
    pub fn parse(mut text: &str) -> Result<Template, String> {
        check_nesting(text)?;
        Template::until_end(&mut text, 0)
    }

    fn until_end(rest: &mut &str, depth: usize) -> Result<Template, String> {
        let mut parts = Vec::new();
        while !rest.is_empty() {
            let Some(inside) = rest.strip_prefix('{') else {
                let text;
                (text, *rest) = rest.split_at(rest.find('{').unwrap_or(rest.len()));
                parts.push(Part::Values(Path(vec![Step::Literal(text.into())])));
                continue;
            };
            let end = find_outside(inside, |c| c == '}').ok_or("unclosed action")?;
            let action = inside[..end].trim();
            *rest = &inside[end + 1..];
            parts.push(match action.strip_prefix("range") {
                Some(_) if depth == NESTING => return Err("ranges nest too deeply".into()),
                Some(path) => {
                    Part::Range(Path::parse(path)?, Template::until_end(rest, depth + 1)?)
                }
                None if action == "end" && depth > 0 => break,
                None if action == "end" => return Err("not in range, nothing to end".into()),
                None => Part::Values(Path::parse(action)?),
            });
        }
        Ok(Template(parts))
    }

    /// With `as_json`, each action prints as a JSON list.
    pub fn render(&self, json: &Json, as_json: bool) -> Result<String, String> {
        let (mut text, mut work) = (String::new(), WORK);
        self.write(json, as_json, &mut text, &mut work).map(|()| text)
    }

    fn write(
        &self,
        json: &Json,
        as_json: bool,
        text: &mut String,
        work: &mut usize,
    ) -> Result<(), String> {
        for part in &self.0 {
            spend(work, 1)?;
            match part {
                Part::Range(path, body) => {
                    for item in path.follow(vec![json], work)? {
                        body.write(item, as_json, text, work)?;
                    }
                }
                Part::Values(path) => {
                    let values = path.follow(vec![json], work)?;
                    let (open, between, close) = match as_json {
                        true if values.is_empty() => ("[", "", "]\n"),
                        true => ("[\n    ", ",\n    ", "\n]\n"),
                        false => ("", " ", ""),
                    };
                    *text += open;
                    for (index, value) in values.into_iter().enumerate() {
                        *text += if index > 0 { between } else { "" };
                        *text += &if as_json {
                            format!("{value:#}").replace('\n', "\n    ")
                        } else {
                            plain(value)
                        };
                        if text.len() > OUTPUT_BYTES {
                            return Err("the output is longer than 64 MB".into());
                        }
                    }
                    *text += close;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(template: &str) -> Result<String, String> {
        let json = podyard_model::yaml::documents("{a: [{n: 1, s: '}'}, {n: 2}, {n: 3}]}").unwrap();
        Template::parse(template)?.render(&json[0], false)
    }

    #[test]
    fn slices_filters_and_quotes() {
        assert_eq!(
            render("{.a[::2].n}|{.a[?(@.n>=2)].n}|{.a[?(@.s=='}')].n}").unwrap(),
            "1 3|2 3|1"
        );
        assert_eq!(render("{.a[3]}").unwrap_err(), "array index out of bounds: index 3, length 3");
    }

    #[test]
    fn runaway_expressions_are_refused() {
        let doubling = format!("{{{}}}", "['','']".repeat(60));
        assert_eq!(render(&doubling).unwrap_err(), "the expression matches too many values");
        assert_eq!(render(&"{range @}".repeat(100)).unwrap_err(), "ranges nest too deeply");
    }
}
