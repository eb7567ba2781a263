//! PriorityClass.

use podyard_model::Feature;

use super::columns::{AGE, NAME};
use super::{Printer, Subject};
use crate::print::Sheet;
use crate::print::sheet::IDENTITY;
use crate::print::table::Column;

pub(super) const PRINTER: Printer = Printer {
    columns: &[
        NAME,
        Column::new("VALUE", "{value|0}"),
        Column::new("GLOBAL-DEFAULT", "{globalDefault|false}"),
        AGE,
        Column::new("PREEMPTIONPOLICY", "{preemptionPolicy}")
            .since(Feature::PreemptionPolicyColumn),
    ],
    fields: &[],
    describe,
    describes_events: true,
};

const DETAILS: &str = "\
Value:\t{value}
GlobalDefault:\t{globalDefault|false}
PreemptionPolicy:\t{preemptionPolicy}
Description:\t{description}
Annotations:\t{annotations:metadata.annotations|<none>}
";

fn describe(sheet: &mut Sheet, Subject { json, .. }: Subject) {
    sheet.put_all(&[IDENTITY, DETAILS], json);
}
