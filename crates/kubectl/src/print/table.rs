//! The tables of `get`.

use podyard_model::{Feature, Json, Kind, Millis, Ref, Release};

use super::fill::fill;
use super::{Format, align};
use crate::context::{Context, FETCH_WORK};
use crate::kinds;
use crate::listing::Item;

const NAMESPACE: Column = Column::new("NAMESPACE", "{metadata.namespace}");

pub struct Column {
    heading: &'static str,
    cell: Cell,
    is_wide: bool,
    /// A feature that must be on, or off, for the column to be there.
    needs: Option<(Feature, bool)>,
}

enum Cell {
    Template(&'static str),
    Computed(fn(&Json) -> String),
    Timed(fn(&Json, Millis) -> String),
    OfRelease(fn(&Json, Release) -> String),
}

impl Column {
    /// The cell is a template, as [`fill`] reads it.
    pub const fn new(heading: &'static str, template: &'static str) -> Column {
        Column { heading, cell: Cell::Template(template), is_wide: false, needs: None }
    }

    pub const fn computed(heading: &'static str, show: fn(&Json) -> String) -> Column {
        Column { heading, cell: Cell::Computed(show), is_wide: false, needs: None }
    }

    /// The cell is computed from the object and the time, in milliseconds since 1970.
    pub const fn timed(heading: &'static str, show: fn(&Json, Millis) -> String) -> Column {
        Column { heading, cell: Cell::Timed(show), is_wide: false, needs: None }
    }

    pub const fn of_release(heading: &'static str, show: fn(&Json, Release) -> String) -> Column {
        Column { heading, cell: Cell::OfRelease(show), is_wide: false, needs: None }
    }

    /// Shown only with `-o wide`.
    pub const fn wide(self) -> Column {
        Column { is_wide: true, ..self }
    }

    pub const fn since(self, feature: Feature) -> Column {
        Column { needs: Some((feature, true)), ..self }
    }

    pub const fn until(self, feature: Feature) -> Column {
        Column { needs: Some((feature, false)), ..self }
    }

    fn is_in(&self, release: Release) -> bool {
        self.needs.is_none_or(|(feature, on)| release.has(feature) == on)
    }

    fn names_the_row(&self) -> bool {
        self.heading == "NAME" && !self.is_wide
    }
}

pub struct Table<'a> {
    /// Whether a name comes with its kind, as in `pod/web`.
    pub shows_kind: bool,
    columns: Vec<&'static Column>,
    label_columns: Vec<&'a str>,
    shows_labels: bool,
    now: Millis,
    release: Release,
    text: String,
}

impl<'a> Table<'a> {
    /// Starts a table with those of the columns that the command's flags ask for.
    pub fn new(cx: &Context<'a>, columns: &'static [Column], is_namespaced: bool) -> Table<'a> {
        let args = cx.args;
        let is_wide = matches!(cx.format, Format::Plain { wide: true });
        let mut shown = Vec::new();
        if is_namespaced && args.on("all-namespaces") {
            shown.push(&NAMESPACE);
        }
        shown.extend(columns.iter().filter(|column| is_wide || !column.is_wide));
        shown.retain(|column| column.is_in(cx.world.release()));
        let mut table = Table {
            shows_kind: args.on("show-kind"),
            columns: shown,
            label_columns: args.list("label-columns"),
            shows_labels: args.on("show-labels"),
            now: cx.now(),
            release: cx.world.release(),
            text: String::new(),
        };
        if !args.on("no-headers") {
            table.text = table.headings();
        }
        table
    }

    fn headings(&self) -> String {
        let mut headings: Vec<&str> = self.columns.iter().map(|column| column.heading).collect();
        for key in &self.label_columns {
            headings.push(key.rsplit('/').next().unwrap_or(key));
        }
        if self.shows_labels {
            headings.push("LABELS");
        }
        headings.join("\t").to_uppercase() + "\n"
    }

    pub fn add(&mut self, item: &Item) {
        let text = &mut self.text;
        for column in &self.columns {
            if self.shows_kind && column.names_the_row() {
                *text += &item.qualified_name();
            } else {
                match column.cell {
                    Cell::Template(template) => fill(text, template, &item.json, self.now),
                    Cell::Computed(show) => *text += &show(&item.json),
                    Cell::Timed(show) => *text += &show(&item.json, self.now),
                    Cell::OfRelease(show) => *text += &show(&item.json, self.release),
                }
            }
            text.push('\t');
        }
        for key in &self.label_columns {
            *text += item.json.at("metadata.labels")[key].text();
            text.push('\t');
        }
        if self.shows_labels {
            fill(text, "{pairs:metadata.labels|<none>}\t", &item.json, self.now);
        }
        text.pop();
        text.push('\n');
    }

    pub fn finish(self) -> String {
        align::table(&self.text)
    }
}

/// Prints objects of one kind. Each is rendered for its row and dropped, since all of them may
/// not fit in memory.
pub fn print_table(cx: &mut Context, ids: &[Ref]) {
    let Some(kind) = ids.first().map(|id| id.kind) else {
        return;
    };
    cx.world.charge(ids.len() * FETCH_WORK);
    let mut table = Table::new(cx, kinds::printer(kind).columns, kind.is_namespaced());
    let mut pod_rows = cx.world.pod_rows();
    for id in ids {
        let json = match kind {
            Kind::Pod => cx.world.cluster().pod_named(&id.key).map(|pod| pod_rows.row(pod)),
            _ => cx.world.get(id),
        };
        if let Some(json) = json {
            table.add(&Item { kind: Some(kind), json });
        }
    }
    cx.out.stdout += &table.finish();
}
