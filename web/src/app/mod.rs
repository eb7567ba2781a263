//! The root component. It hands each action to the reducer, and does in the browser what that asks.

mod host;
mod keeper;
mod keyboard;
mod listeners;
mod worker;

use gloo::events::EventListener;
use gloo::timers::callback::{Interval, Timeout};
use podyard_view::{Message, Millis, Request};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use self::host::Host;
use self::keeper::Keeper;
use self::keyboard::Trail;
use self::worker::Worker;
use crate::address::{self, Address};
use crate::state::{Action, Chore, Effect, SETTLING, State, Target};
use crate::ui::{self, Dispatch};
use crate::{browser, lessons};

const TICK_MS: u32 = 80;
/// What can wait is put off by this much, so that an edit is painted first.
const PAINT_MS: u32 = 40;
/// Storing a longer draft takes a good part of a frame.
const QUICK_TO_STORE: usize = 100_000;

pub enum Input {
    Action(Action),
    Tick,
    /// The tab or the frame has come into sight, or left it.
    SightChanged,
    StoreDraft,
    /// Another tab has written or removed this draft.
    DraftChanged(String),
}

pub struct App {
    state: State,
    /// Made once, so that it never makes a component's properties differ.
    dispatch: Dispatch,
    worker: Worker,
    keeper: Keeper,
    host: Host,
    /// A long draft that waits until its edit is painted, and what stores it then.
    unstored: Option<(Chore, Timeout)>,
    store: Callback<()>,
    last_tick: f64,
    /// What gets the keyboard after the next render.
    focus_next: Option<Target>,
    trail: Trail,
    toast_timer: Option<Timeout>,
    /// Only there while it is needed, since it keeps a page out of the back-forward cache.
    leave_warning: Option<EventListener>,
    tick: Callback<()>,
    /// Only there while the clock runs in sight, so that a page at rest costs no processor time.
    ticker: Option<Interval>,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Input;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link();
        let dispatch = link.callback(Input::Action);
        let is_whole_page = Address::read().embed.is_none();
        let mut app = App {
            state: State::new(),
            worker: Worker::start(&dispatch),
            dispatch,
            keeper: Keeper::default(),
            host: Host::default(),
            unstored: None,
            store: link.callback(|()| Input::StoreDraft),
            last_tick: 0.0,
            focus_next: None,
            trail: Trail::default(),
            toast_timer: None,
            leave_warning: None,
            tick: link.callback(|()| Input::Tick),
            ticker: None,
            _listeners: listeners::for_any_page(link),
        };
        if is_whole_page {
            browser::restore_theme();
            app._listeners.extend(listeners::for_whole_page(link));
            app.keeper.load(&mut app.state);
            app.state.passed_lessons = lessons::passed();
            app.state.hints_used = lessons::hints_used();
        }
        app.act(Action::FollowAddress);
        if is_whole_page {
            app.act(Action::Ask(Request::Examples));
        }
        app
    }

    fn update(&mut self, _: &Context<Self>, input: Input) -> bool {
        match input {
            Input::Action(action) => self.act(action),
            Input::DraftChanged(id) => self.keeper.changed_elsewhere(&id, &mut self.state),
            Input::StoreDraft => self.store_draft(),
            Input::Tick => {
                self.tick();
                return false;
            }
            Input::SightChanged => {
                self.wind_ticker();
                return false;
            }
        }
        self.wind_ticker();
        self.host.keep_informed(&mut self.state);
        self.trail.note();
        self.keeper.keep_place(&self.state);
        if self.state.would_lose_work() || self.unstored.is_some() {
            self.leave_warning.get_or_insert_with(listeners::warn_before_leaving);
        } else {
            self.leave_warning = None;
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        ui::page(&self.state, &self.dispatch)
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        match self.focus_next.take() {
            // On a phone that would scroll the cluster out of sight.
            Some(Target::Inspector) if self.state.embed.is_none() => {
                if let Some(inspector) = browser::find(ui::selector_of(Target::Inspector)) {
                    browser::focus_in_place(&inspector);
                }
            }
            Some(target) => browser::focus(ui::selector_of(target)),
            None => {}
        }
        self.trail.recover();
    }
}

impl App {
    fn act(&mut self, action: Action) {
        self.state.reduce(action);
        while let Some(effect) = self.state.effects.pop_front() {
            self.perform(effect);
        }
        if let Some(request) = self.state.requests.start_next() {
            let message = Message { request, focus: self.state.focus.clone() };
            if message.request == Request::Advance(SETTLING) {
                self.worker.send_after_paint(message);
            } else {
                self.worker.send(&message);
            }
        }
    }

    fn wind_ticker(&mut self) {
        if !self.state.playing || !browser::is_in_sight() {
            self.ticker = None;
        } else if self.ticker.is_none() {
            let tick = self.tick.clone();
            self.ticker = Some(Interval::new(TICK_MS, move || tick.emit(())));
            self.last_tick = js_sys::Date::now();
        }
    }

    fn tick(&mut self) {
        if !self.state.requests.is_idle() {
            return;
        }
        let now = js_sys::Date::now();
        // A tab that was busy or asleep does not make up for the time.
        let elapsed = (now - self.last_tick).clamp(0.0, f64::from(3 * TICK_MS));
        self.last_tick = now;
        self.act(Action::Tick(elapsed as Millis));
    }

    fn keep(&mut self, chore: Chore) {
        self.store_draft();
        if matches!(&chore, Chore::Save { saved, .. } if saved.text.len() > QUICK_TO_STORE) {
            let store = self.store.clone();
            self.unstored = Some((chore, Timeout::new(PAINT_MS, move || store.emit(()))));
        } else {
            self.keeper.perform(chore, &mut self.state);
        }
    }

    fn store_draft(&mut self) {
        if let Some((chore, _)) = self.unstored.take() {
            self.keeper.perform(chore, &mut self.state);
        }
    }

    fn perform(&mut self, effect: Effect) {
        let dispatch = self.dispatch.clone();
        match effect {
            Effect::Focus(target) => self.focus_next = Some(target),
            Effect::TimeToast { milliseconds } => {
                let timer = Timeout::new(milliseconds, move || dispatch.emit(Action::ToastOver));
                self.toast_timer = Some(timer);
            }
            Effect::ReadFiles(files) => spawn_local(async move {
                dispatch.emit(Action::Load(browser::read_files(files).await));
            }),
            Effect::Copy(text) => spawn_local(async move {
                let copied = browser::copy(&text).await;
                let news = if copied { "Copied" } else { "Select the text and copy it yourself" };
                dispatch.emit(Action::Tell(news.into()));
            }),
            Effect::RememberPublicBase(base) => address::remember_public_base(&base),
            Effect::RecordPass(lesson) => lessons::record_pass(&lesson),
            Effect::RecordHints(lesson, count) => lessons::record_hints(lesson, count),
            Effect::RestartEngine => self.worker = Worker::start(&dispatch),
            Effect::Keep(chore) => self.keep(chore),
        }
    }
}
