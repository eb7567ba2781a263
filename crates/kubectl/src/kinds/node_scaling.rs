//! The kinds that the node autoscalers read. Each has a table, and a plain description.

use super::columns::{AGE, NAME};
use super::{Printer, plain};
use crate::print::table::Column;

const NODES: Column = Column::new("NODES", "{status.nodes|0}");

pub(super) const NODE_GROUP: Printer = Printer {
    columns: &[
        NAME,
        Column::new("MIN", "{spec.min|0}"),
        Column::new("MAX", "{spec.max}"),
        NODES,
        AGE,
    ],
    ..plain::PRINTER
};

pub(super) const MACHINE_AUTOSCALER: Printer = Printer {
    columns: &[
        NAME,
        Column::new("REF KIND", "{spec.scaleTargetRef.kind}"),
        Column::new("REF NAME", "{spec.scaleTargetRef.name}"),
        Column::new("MIN", "{spec.minReplicas|0}"),
        Column::new("MAX", "{spec.maxReplicas}"),
        AGE,
    ],
    ..plain::PRINTER
};

pub(super) const NODE_POOL: Printer = Printer {
    columns: &[
        NAME,
        Column::new("NODECLASS", "{spec.template.spec.nodeClassRef.name}"),
        NODES,
        AGE,
    ],
    ..plain::PRINTER
};

pub(super) const INSTANCE_TYPE: Printer = Printer {
    columns: &[
        NAME,
        Column::new("CPU", "{spec.capacity.cpu}"),
        Column::new("MEMORY", "{spec.capacity.memory}"),
        Column::new("PRICE", "{spec.price}"),
    ],
    ..plain::PRINTER
};
