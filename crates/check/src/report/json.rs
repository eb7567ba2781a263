//! For programs.

use podyard_model::{Json, obj};
use podyard_scenario::report::{finding_as_json, fix_as_json};

use super::Report;
use crate::inquiry::Account;
use crate::{Answer, Spot};

impl Report<'_> {
    pub fn to_json(&self) -> Json {
        let verdict = self.verdict;
        let fit = verdict.fit.as_ref();
        let troubles = self.spots().map(|(spot, account)| self.trouble(spot, account));
        obj! {
            "safe" => verdict.is_safe(),
            "summary" => verdict.headline(),
            "release" => self.release.to_string(),
            "workloads" => Json::list(verdict.workloads.iter().map(|(fate, _)| fate.to_json())),
            "fits" => fit.map(|fit| fit.more),
            "limits" => fit.map(|fit| Json::list(&fit.limits)),
            "questions" => Json::list(verdict.answers.iter().map(answer)),
            "troubles" => Json::list(troubles),
            "before" => Json::list(self.old_troubles.iter().map(finding_as_json)),
            "notices" => Json::list(self.notices.iter().map(|it| obj! {"message" => it})),
        }
    }

    fn trouble(&self, Spot { trouble, counts, .. }: &Spot, account: Option<&Account>) -> Json {
        let occasion = |(place, count): &(usize, usize)| {
            let Answer { question, runs, .. } = &self.verdict.answers[*place];
            obj! {"question" => question.title(), "count" => *count, "runs" => *runs}
        };
        let subject = trouble.subject.as_ref();
        let mut json = obj! {
            "kind" => trouble.harm.name(),
            "unsafe" => trouble.harm.is_unsafe(),
            "subject" => subject.map(|id| id.key.to_string()),
            "subjectKind" => subject.map(|id| id.kind.name()),
            "summary" => &trouble.summary,
            "finding" => trouble.finding.map(|kind| kind.name()),
            "when" => Json::list(counts.iter().map(occasion)),
        };
        if let Some(account) = account {
            json.set("causes", Json::list(account.causes.iter().map(|it| obj! {"text" => it})));
            json.set("fixes", Json::list(account.fixes.iter().map(fix_as_json)));
            json.set("fixesComeFirst", account.fixes_prevent);
            json.set("link", account.link.as_ref());
        }
        json
    }
}

fn answer(Answer { question, runs, unsafe_runs }: &Answer) -> Json {
    obj! {
        "question" => question.title(),
        "safe" => *unsafe_runs == 0,
        "runs" => *runs,
        "unsafeRuns" => *unsafe_runs,
    }
}
