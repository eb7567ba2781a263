//! What Share and a learner's hand-in give out.

use podyard_explain::findings;
use podyard_picture::{Poster, poster};
use podyard_scenario::{Scenario, ShareOptions, Shared, share};
use podyard_view::{Focus, HandIn, LINK_PLACE, Request, Share};

use crate::Refusal;
use crate::desk::Desk;
use crate::doc::subject;
use crate::lesson::without_attempt;
use crate::opening::keep_layout;

impl Desk {
    pub fn share(&self, anonymise: bool, focus: &Focus) -> Result<Share, Refusal> {
        // Anonymising drops all prose, and a course with it.
        self.pack(anonymise, self.course.is_a_trainers() && !anonymise, None, focus)
    }

    pub fn hand_in(&self, hand_in: &HandIn, focus: &Focus) -> Result<Share, Refusal> {
        self.pack(false, !self.course.is_empty(), Some(hand_in), focus)
    }

    fn pack(
        &self,
        anonymise: bool,
        with_course: bool,
        hand_in: Option<&HandIn>,
        focus: &Focus,
    ) -> Result<Share, Refusal> {
        let shown = self.as_shown(focus);
        let own = share(&shown, &ShareOptions { anonymise, variant: self.draft.variant.clone() })?;
        let mut whole = own.clone();
        if with_course {
            let course = self.course.holding(shown.to_text(), hand_in);
            whole = share(&course, &ShareOptions::default())?;
        }
        let fragment = whole.fragment().unwrap_or_default();
        let markdown = own.markdown(if fragment.is_empty() { None } else { Some(LINK_PLACE) });
        let Poster { svg, caption } =
            poster(own.player.world(), &own.scenario.view, &own.player.settings());
        let Shared { text, removed, warning, .. } = whole;
        Ok(Share {
            fragment,
            text,
            removed,
            warning: own.warning.or(warning),
            markdown,
            poster: svg,
            caption,
            minimise: self.minimising(),
            variant: own.variant,
        })
    }

    fn as_shown(&self, focus: &Focus) -> Scenario {
        let mut shown = without_attempt(&self.draft.scenario);
        keep_layout(&mut shown.view, focus);
        shown.view.set("guided", self.is_guided.then_some(true));
        shown
    }

    fn minimising(&self) -> Option<Request> {
        let first = findings(self.world()).into_iter().next()?;
        let finding = first.kind.name().into();
        Some(Request::Minimise { finding, subject: subject(&first.subject) })
    }
}
