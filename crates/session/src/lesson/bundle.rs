//! Makes a course of drafts and built-in scenarios, with the checks of `podyard course`.

use podyard_scenario::{Course, Example, Scenario, ShareOptions, Source, review_part, share};
use podyard_view::{Bundle, Material, Tone};

use super::{trials, without_attempt};
use crate::Refusal;
use crate::doc::{callout, hint, para};
use crate::story::title;

pub fn bundle(course_title: &str, materials: Vec<Material>) -> Result<Bundle, Refusal> {
    let mut sources = Vec::new();
    for (material, number) in materials.into_iter().zip(1..) {
        sources.push(source(material, number)?);
    }
    let carrier = Course::bundle(course_title, &sources)?;
    let mut checks = Vec::new();
    let mut is_sound = true;
    for part in Course::of(&carrier)?.map(|course| course.lessons).unwrap_or_default() {
        let mut failed = review_part(&part.scenario)?;
        failed.retain(|trial| !trial.holds);
        if !failed.is_empty() {
            is_sound = false;
            checks.push(callout(Tone::Bad, title(&part.scenario), vec![trials(&failed)]));
        }
    }
    if !is_sound {
        return Ok(Bundle { checks, fragment: None });
    }
    let shared = share(&carrier, &ShareOptions::default())?;
    checks.push(para(
        "Each solution passes. Doing nothing does not, nor does deleting the workloads.",
    ));
    checks
        .extend(shared.warning.clone().map(|warning| callout(Tone::Warning, warning, Vec::new())));
    if !shared.removed.is_empty() {
        checks.push(hint(format!("Left out: {}.", shared.removed.join("; "))));
    }
    Ok(Bundle { checks, fragment: Some(shared.fragment()?) })
}

fn source(material: Material, number: usize) -> Result<Source, Refusal> {
    match material {
        Material::BuiltIn(name) => Ok(Source::new(&name, Example::named(&name)?.text)),
        Material::Text(text) => {
            let scenario = without_attempt(&Scenario::parse(&text)?);
            if !scenario.course.is_empty() {
                return Err(format!("Part {number} is a course itself.").into());
            }
            Ok(Source::new(&format!("part-{number}"), &scenario.to_text()))
        }
    }
}
