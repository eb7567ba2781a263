//! The root component: it owns the state and the engine, and keeps the clock going.

mod acts;
mod listeners;
mod replies;

use gloo::events::EventListener;
use gloo::timers::callback::{Interval, Timeout};
use podyard_view::{Millis, Moment, Request, Source, Subject};
use yew::html::Scope;
use yew::prelude::*;

use crate::address::{self, Address};
use crate::engine::{Engine, Outcome};
use crate::state::{Act, State, Toast, YamlPane};
use crate::{browser, drafts, lessons, ui};

const TICK_MS: u32 = 80;
const TOAST_MS: u32 = 6000;

pub enum Msg {
    Act(Act),
    Engine(Outcome),
    Tick,
    AddressChanged,
    ToastOver,
}

pub struct App {
    state: State,
    engine: Engine,
    scope: Scope<Self>,
    act: Callback<Act>,
    /// What brings the open scenario back after a crash.
    restore: Option<Source>,
    /// The engine has crashed and has not loaded a scenario since.
    recovering: bool,
    /// The draft that edits are written to; a fresh scenario has none until its first edit.
    draft: Option<String>,
    /// The draft that is being opened.
    opening_draft: Option<String>,
    /// What the address asks to select, once its scenario is open.
    opening_selection: Option<Subject>,
    last_tick: f64,
    /// What gets the keyboard after the next render.
    focus_next: Option<&'static str>,
    toast_timer: Option<Timeout>,
    _ticker: Interval,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Msg;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let scope = context.link().clone();
        let tick = scope.callback(|()| Msg::Tick);
        let address = Address::read();
        let mut app = Self {
            state: State { speed: 1, embed: address.embed.clone(), ..State::default() },
            engine: Engine::start(scope.callback(Msg::Engine)),
            act: scope.callback(Msg::Act),
            restore: None,
            recovering: false,
            draft: None,
            opening_draft: None,
            opening_selection: None,
            last_tick: 0.0,
            focus_next: None,
            toast_timer: None,
            _ticker: Interval::new(TICK_MS, move || tick.emit(())),
            _listeners: listeners::listen(&scope, address.embed.is_some()),
            scope,
        };
        let is_whole_page = address.embed.is_none();
        if is_whole_page {
            browser::restore_theme();
            app.state.drafts = drafts::list();
            app.state.yaml = drafts::unapplied().map(|text| YamlPane {
                text,
                edited: true,
                ..YamlPane::default()
            });
            app.state.passed_lessons = lessons::passed();
        }
        app.open_address(address);
        if is_whole_page {
            app.engine.ask(Request::Examples);
        }
        app.engine.send(&app.state.focus);
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Msg) -> bool {
        let changed = !matches!(message, Msg::Tick);
        match message {
            Msg::Act(act) => self.act(act),
            Msg::Engine(Ok(reply)) => self.receive(*reply),
            Msg::Engine(Err(cause)) => self.restart(&cause),
            Msg::Tick => self.tick(),
            Msg::AddressChanged => self.open_address(Address::read()),
            Msg::ToastOver => self.state.toast = None,
        }
        self.engine.send(&self.state.focus);
        changed
    }

    fn view(&self, _: &Context<Self>) -> Html {
        ui::page(&self.state, &self.act)
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if let Some(selector) = self.focus_next.take() {
            browser::focus(selector);
        }
    }
}

impl App {
    fn tick(&mut self) {
        let now = js_sys::Date::now();
        // A tab that was hidden or asleep does not make up for the time.
        let elapsed = (now - self.last_tick).clamp(0.0, f64::from(3 * TICK_MS));
        if !self.engine.is_idle() {
            return;
        }
        self.last_tick = now;
        if self.state.playing && self.state.dialog.is_none() && browser::is_in_sight() {
            self.engine.ask(Request::Advance(elapsed as Millis * Millis::from(self.state.speed)));
        }
    }

    fn open_address(&mut self, address: Address) {
        match address.source {
            Some(source) => {
                self.opening_selection = address.selection;
                self.engine.ask(Request::Open { source, variant: address.variant, at: address.at })
            }
            None if self.state.embed.is_some() || address.at.is_some() => {
                self.open_address(Address { source: Some(Source::Welcome), ..address });
            }
            None if self.state.frame.is_none() => self.open_last_work(),
            None => {}
        }
    }

    fn open_last_work(&mut self) {
        let newest = self.state.drafts.first().map(|entry| entry.id.clone());
        let of_this_tab = address::draft_of_this_tab();
        if ![of_this_tab, newest].into_iter().flatten().any(|id| self.open_draft(id)) {
            self.open(Source::Welcome);
        }
    }

    fn open(&mut self, source: Source) {
        self.engine.ask(Request::Open { source, variant: None, at: None });
    }

    fn open_draft(&mut self, id: String) -> bool {
        let Some(draft) = drafts::read(&id) else { return false };
        self.opening_draft = Some(id);
        let at = (draft.at > 0).then_some(Moment::At(draft.at));
        self.engine.ask(Request::Open {
            source: Source::Text(draft.text),
            variant: draft.variant,
            at,
        });
        true
    }

    fn restart(&mut self, cause: &str) {
        self.state.playing = false;
        self.state.busy = None;
        self.state.dialog = None;
        if std::mem::replace(&mut self.recovering, true) {
            self.state.alert =
                Some(format!("The engine could not start again ({cause}). Reload the page."));
            return;
        }
        self.engine = Engine::start(self.scope.callback(Msg::Engine));
        self.state.alert = Some(format!(
            "The engine crashed and was restarted; your scenario is intact. ({cause})"
        ));
        let source = self.restore.clone().unwrap_or(Source::Welcome);
        let at = Some(Moment::At(self.state.now()));
        self.engine.ask(Request::Open { source, variant: self.state.variant(), at });
        self.engine.ask(Request::Examples);
    }

    fn tell(&mut self, text: String, undoable: bool) {
        self.state.toast = Some(Toast { text, undoable });
        let over = self.scope.callback(|()| Msg::ToastOver);
        self.toast_timer = Some(Timeout::new(TOAST_MS, move || over.emit(())));
    }
}
