//! Drives a session as the page does, and reads its documents as a person would.

use podyard_session::Session;
use podyard_view::*;

#[derive(Default)]
pub struct User {
    pub session: Session,
    pub focus: Focus,
    pub saved: Option<Saved>,
    frame: Option<Frame>,
}

impl User {
    pub fn open(source: Source, variant: Option<&str>) -> User {
        let mut user = User::default();
        let answer = user.ask(Request::Open {
            release: None,
            source,
            variant: variant.map(Into::into),
            at: Some(Moment::End),
        });
        assert!(matches!(answer, Some(Answer::Opened(_))), "{answer:?}");
        user
    }

    pub fn with(text: &str) -> User {
        User::open(Source::Text(text.into()), None)
    }

    pub fn example(name: &str, variant: Option<&str>) -> User {
        User::open(Source::Example(name.into()), variant)
    }

    /// Keeps asking until jobs and seeks are done.
    pub fn ask(&mut self, request: Request) -> Option<Answer> {
        let mut answer = self.send(request.clone());
        while let Some(Answer::Progress { .. }) = answer {
            answer = self.send(request.clone());
        }
        while self.frame.as_ref().is_some_and(|frame| frame.timeline.seeking.is_some()) {
            self.send(Request::Look);
        }
        answer
    }

    pub fn send(&mut self, request: Request) -> Option<Answer> {
        let reply = self.session.handle(Message { request, focus: self.focus.clone() });
        self.frame = reply.frame.or(self.frame.take());
        self.focus.selection = reply.select.or(self.focus.selection.take());
        self.saved = reply.saved.or(self.saved.take());
        if let Some(Answer::Opened(opened)) = &reply.answer {
            self.focus = opened.focus.clone();
        }
        reply.answer
    }

    pub fn frame(&self) -> &Frame {
        self.frame.as_ref().unwrap()
    }

    pub fn now(&self) -> Millis {
        self.frame().timeline.now
    }

    pub fn seek(&mut self, at: Millis) {
        self.ask(Request::Seek(Moment::At(at)));
    }

    pub fn wait(&mut self, seconds: Millis) {
        self.seek(self.now() + seconds * 1000);
    }

    #[track_caller]
    pub fn done(&mut self, request: Request) -> String {
        match self.ask(request) {
            Some(Answer::Done(text)) => text,
            other => panic!("{other:?}"),
        }
    }

    #[track_caller]
    pub fn refused(&mut self, request: Request) -> Problem {
        match self.ask(request) {
            Some(Answer::Problem(problem)) => problem,
            other => panic!("{other:?}"),
        }
    }

    /// Types a command, lets five seconds pass, and returns what it printed.
    pub fn run(&mut self, line: &str) -> String {
        let answer = self.ask(Request::Type(line.into()));
        assert!(matches!(answer, Some(Answer::Done(_) | Answer::Looked)), "{answer:?}");
        self.wait(5);
        self.printed()
    }

    /// What the last command printed.
    pub fn printed(&self) -> String {
        let last = self.frame().transcript.last().unwrap();
        last.printed.iter().map(|piece| piece.text.as_str()).collect()
    }

    /// What the YAML tab shows.
    pub fn text(&mut self) -> String {
        let Some(Answer::Text(shown)) = self.ask(Request::Text) else { panic!() };
        shown.text
    }

    /// The request that applies this text in place of the present one.
    pub fn rewriting(&mut self, text: &str) -> Request {
        Request::Rewrite(Unapplied { text: text.into(), base: self.text() })
    }

    pub fn look(&mut self, change: impl FnOnce(&mut Focus)) -> &Frame {
        change(&mut self.focus);
        self.ask(Request::Look);
        self.frame()
    }

    pub fn select(&mut self, subject: Subject) -> String {
        text(&self.look(|focus| focus.selection = Some(subject)).inspector.body)
    }

    pub fn overview(&mut self) -> String {
        text(&self.look(|focus| focus.selection = None).inspector.body)
    }

    pub fn panel(&mut self, panel: Panel) -> String {
        text(&self.look(|focus| focus.panel = Some(panel)).panel)
    }

    pub fn nodes(&self) -> Vec<&NodeCard> {
        self.frame().cluster.groups.iter().flat_map(|group| &group.nodes).collect()
    }

    pub fn node(&self, name: &str) -> &NodeCard {
        self.nodes().into_iter().find(|node| node.name == name).unwrap()
    }

    pub fn steps(&self) -> Vec<&str> {
        self.frame().story.steps.iter().map(|step| step.run.as_str()).collect()
    }

    pub fn report(&self) -> String {
        self.session.report().unwrap()
    }

    /// Clicks the first thing of this name in the inspector, the panel or the story.
    #[track_caller]
    pub fn click(&mut self, label: &str) -> Option<Answer> {
        let frame = self.frame();
        let all = [&frame.inspector.body[..], &frame.panel, &frame.story.description].concat();
        self.click_in(&all, label)
    }

    #[track_caller]
    pub fn click_in(&mut self, document: &[Block], label: &str) -> Option<Answer> {
        let found = actions(document)
            .into_iter()
            .find(|action| action.label == label || action.title.as_deref() == Some(label));
        let Some(action) = found else { panic!("no {label:?} in\n{}", text(document)) };
        self.follow(action.intent)
    }

    pub fn follow(&mut self, intent: Intent) -> Option<Answer> {
        match intent {
            Intent::Request(request) => return self.ask(*request),
            Intent::Edit(id) => return self.ask(Request::OpenForm(id)),
            Intent::Select(subject) => self.focus.selection = Some(subject),
            Intent::Arrange(arrangement) => self.focus.arrangement = arrangement,
            Intent::NextHint => self.focus.hints_used += 1,
            Intent::Visit(at, subject) => {
                self.focus.selection = subject.or(self.focus.selection.take());
                self.seek(at);
            }
        }
        self.ask(Request::Look)
    }

    pub fn form(&mut self, id: FormId) -> Form {
        match self.ask(Request::OpenForm(id)) {
            Some(Answer::Form(form)) => form,
            other => panic!("{other:?}"),
        }
    }

    /// Fills fields in, submits, and lets five seconds pass.
    #[track_caller]
    pub fn submit(&mut self, id: FormId, entries: &[(&str, &str)]) {
        let mut form = self.form(id);
        for (path, value) in entries {
            fill(&mut form.fields, path, value);
        }
        self.done(Request::Submit(form));
        self.wait(5);
    }

    pub fn fixes(&mut self) -> Document {
        let place =
            self.frame().inspector.body.iter().find(|block| matches!(block, Block::Fixes(..)));
        let Some(Block::Fixes(subject, _)) = place.cloned() else { panic!("no place for fixes") };
        let Some(Answer::Fixes(_, fixes)) = self.ask(Request::Fixes(subject)) else { panic!() };
        fixes
    }
}

/// `path` is labels joined by `>`. In a list it goes to the last item; `+` adds one and `-`
/// removes one.
pub fn fill(fields: &mut [Field], path: &str, text: &str) {
    let (label, rest) = path.split_once(" > ").unwrap_or((path, ""));
    let field = fields
        .iter_mut()
        .find(|field| field.label == label)
        .unwrap_or_else(|| panic!("no field {label}"));
    match &mut field.input {
        Input::Text { value, .. } | Input::Choice { value, .. } => *value = text.into(),
        Input::Toggle(on) => *on = text == "on",
        Input::Group { switch, .. } if rest.is_empty() => *switch = Some(text == "on"),
        Input::Group { fields, .. } => fill(fields, rest, text),
        Input::List { items, .. } if text == "-" && rest.is_empty() => _ = items.pop(),
        Input::List { blank, items, .. } if rest.is_empty() => {
            items.push(Item { origin: None, fields: blank.clone() })
        }
        Input::List { items, .. } => fill(&mut items.last_mut().unwrap().fields, rest, text),
    }
}

#[derive(Default)]
struct Reading {
    text: String,
    actions: Vec<Action>,
}

pub fn text(document: &[Block]) -> String {
    Reading::of(document).text
}

pub fn actions(document: &[Block]) -> Vec<Action> {
    Reading::of(document).actions
}

impl Reading {
    fn of(document: &[Block]) -> Reading {
        let mut reading = Reading::default();
        reading.blocks(document);
        reading
    }

    fn blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            match block {
                Block::Heading(text) | Block::Code(text) => self.text += text,
                Block::Paragraph(line) | Block::Hint(line) => self.line(line, ""),
                Block::List { items, .. } | Block::Columns(items) => {
                    for item in items {
                        self.blocks(item);
                    }
                }
                Block::Section(_, body) => self.blocks(body),
                Block::Quote { source, text } => self.text += &format!("{source}: {text}"),
                Block::Callout { title, body, .. }
                | Block::Details { summary: title, body, .. } => {
                    self.line(title, "\n");
                    self.blocks(body);
                }
                Block::Rows(rows) => {
                    for (left, right) in rows {
                        self.line(left, " | ");
                        self.line(right, "\n");
                    }
                }
                Block::Stats(stats) => {
                    for stat in stats {
                        self.text += &format!("{} {}; ", stat.label, stat.value);
                    }
                }
                Block::Table { rows, .. } => {
                    for row in rows {
                        for cell in row {
                            self.line(cell, " | ");
                        }
                        self.text += "\n";
                    }
                }
                Block::Bars { legend, bars } => {
                    for bar in bars {
                        self.line(
                            &bar.label,
                            &format!(" {legend:?} {:?} {}\n", bar.parts, bar.text),
                        );
                    }
                }
                Block::Chart(chart) => {
                    for series in &chart.series {
                        self.text += &format!("{} {:?}\n", series.name, series.values);
                    }
                }
                Block::Actions(actions) => {
                    self.line(&actions.iter().cloned().map(Span::Button).collect::<Vec<_>>(), "")
                }
                Block::Fixes(..) => {}
            }
            if !self.text.ends_with('\n') {
                self.text += "\n";
            }
        }
    }

    fn line(&mut self, spans: &[Span], end: &str) {
        for span in spans {
            let (text, action) = match span {
                Span::Text(text)
                | Span::Strong(text)
                | Span::Emphasis(text)
                | Span::Quiet(text) => (text.clone(), None),
                Span::Code(text) | Span::Link { text, .. } | Span::Badge(_, text) => {
                    (text.clone(), None)
                }
                Span::Swatch(_) => continue,
                Span::Jump(action) => (action.label.clone(), Some(action)),
                Span::Button(action) => (format!("[{}]", action.label), Some(action)),
                Span::Tag(text, action) => (text.clone(), Some(action)),
                Span::Switch(on, action) => (if *on { "on" } else { "off" }.into(), Some(action)),
            };
            self.text += &text;
            self.actions.extend(action.cloned());
        }
        self.text += end;
    }
}

#[track_caller]
pub fn says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

/// Nodes of 4 CPU named `n1` and on, in the zones `a` and `b` by turns.
pub fn nodes(count: usize) -> String {
    let node = |number: usize| {
        let zone = ["b", "a"][number % 2];
        format!(
            "---\n{{apiVersion: v1, kind: Node, metadata: {{name: n{number}, \
             labels: {{topology.kubernetes.io/zone: {zone}}}}}}}\n"
        )
    };
    (1..=count).map(node).collect()
}

/// `more` goes into the pod's spec, and ends with a comma.
pub fn deployment(name: &str, replicas: usize, cpu: &str, more: &str) -> String {
    format!(
        "---\n{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: {name}}}, \
         spec: {{replicas: {replicas}, \
         selector: {{matchLabels: {{app: {name}}}}}, template: {{metadata: {{labels: {{app: \
         {name}}}}}, \
         spec: {{{more} containers: [{{name: c, image: i, resources: {{requests: {{cpu: \
         {cpu}}}}}}}]}}}}}}}}\n"
    )
}

pub fn story(spec: &str) -> String {
    format!(
        "---\n{{apiVersion: podyard/v1, kind: Scenario, metadata: {{name: test}}, \
         spec: {{{spec}}}}}\n"
    )
}

pub fn web() -> Subject {
    Subject::new("Deployment", "default", "web")
}
