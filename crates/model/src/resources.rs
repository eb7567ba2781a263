//! Amounts of CPU (in millicores), memory and everything else (in whole units).

use crate::{Invalid, Json, Name, Notation, Parsed, Quantity, Segment};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    pub cpu: i64,
    pub memory: i64,
    pub ephemeral: i64,
    pub pods: i64,
    /// Extended resources and huge pages, by name.
    pub other: Vec<(Name, i64)>,
}

/// A quantity in the unit that [`Resources`] keeps for this resource.
pub fn amount_of(resource: &str, quantity: Quantity) -> i64 {
    if resource.ends_with("cpu") { quantity.milli() } else { quantity.value() }
}

/// An amount as a quantity: `1500m`, `2Gi`, `3`.
pub fn show_amount(resource: &str, amount: i64) -> String {
    let is_bytes = ["memory", "storage", "hugepages-"].iter().any(|word| resource.contains(word));
    if resource.ends_with("cpu") {
        Quantity::from_milli(amount, Notation::Decimal).to_string()
    } else if is_bytes && amount % 1024 == 0 && amount % 1_000_000 != 0 {
        Quantity::from_value(amount, Notation::Binary).to_string()
    } else if is_bytes {
        Quantity::from_value(amount, Notation::Decimal).to_string()
    } else {
        amount.to_string()
    }
}

/// A list of quantities as it was written, in which an absent resource differs from a zero one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Quantities(Vec<(Name, Quantity)>);

impl Quantities {
    /// Reads a map that was validated before.
    pub fn of(json: &Json) -> Quantities {
        let entries = json.entries().iter();
        Quantities(entries.map(|(name, value)| (name.clone(), Quantity::of(value))).collect())
    }

    pub fn get(&self, resource: &str) -> Option<Quantity> {
        self.iter().find(|(name, _)| *name == resource).map(|(_, quantity)| quantity)
    }

    pub fn has(&self, resource: &str) -> bool {
        self.get(resource).is_some()
    }

    /// In the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Quantity)> {
        self.0.iter().map(|(name, quantity)| (name.as_str(), *quantity))
    }

    pub fn amounts(&self) -> Resources {
        let mut resources = Resources::default();
        resources.overwrite(self);
        resources
    }
}

impl Resources {
    /// Takes the amounts of the resources that `quantities` name.
    pub(crate) fn overwrite(&mut self, quantities: &Quantities) {
        for (name, quantity) in quantities.iter() {
            *self.slot(name) = amount_of(name, quantity);
        }
    }

    pub fn parse(json: &Json) -> Parsed<Resources> {
        let mut resources = Resources::default();
        for (name, value) in json.entries() {
            let here = |error: Invalid| error.under(Segment::Key(name.clone()));
            let quantity = Quantity::parse(value).map_err(here)?;
            if quantity.is_negative() {
                return Err(here(Invalid::value(value, "must be greater than or equal to 0")));
            }
            *resources.slot(name) = amount_of(name, quantity);
        }
        Ok(resources)
    }

    #[inline]
    pub fn get(&self, name: &str) -> i64 {
        match name {
            "cpu" => self.cpu,
            "memory" => self.memory,
            "ephemeral-storage" => self.ephemeral,
            "pods" => self.pods,
            _ => self.other.iter().find(|(key, _)| key == name).map_or(0, |(_, amount)| *amount),
        }
    }

    pub fn slot(&mut self, name: &str) -> &mut i64 {
        match name {
            "cpu" => &mut self.cpu,
            "memory" => &mut self.memory,
            "ephemeral-storage" => &mut self.ephemeral,
            "pods" => &mut self.pods,
            _ => {
                let found = self.other.binary_search_by(|(key, _)| key.as_str().cmp(name));
                let index = found.unwrap_or_else(|index| {
                    self.other.insert(index, (name.into(), 0));
                    index
                });
                &mut self.other[index].1
            }
        }
    }

    /// The amounts that are not zero, in the order that the scheduler checks them.
    pub fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        let basic = [
            ("pods", self.pods),
            ("cpu", self.cpu),
            ("memory", self.memory),
            ("ephemeral-storage", self.ephemeral),
        ];
        let other = self.other.iter().map(|(name, amount)| (name.as_str(), *amount));
        basic.into_iter().chain(other).filter(|(_, amount)| *amount != 0)
    }

    pub fn to_json(&self) -> Json {
        Json::map(
            self.iter()
                .map(|(name, amount)| (name.into(), show_amount(name, amount).into()))
                .collect(),
        )
    }

    /// Adds `other` `times` over. Absurd sums wrap, so that subtracting always undoes adding.
    pub fn add(&mut self, other: &Resources, times: i64) {
        let add = |sum: &mut i64, amount: i64| *sum = sum.wrapping_add(amount.wrapping_mul(times));
        add(&mut self.cpu, other.cpu);
        add(&mut self.memory, other.memory);
        add(&mut self.ephemeral, other.ephemeral);
        add(&mut self.pods, other.pods);
        for (name, amount) in other.other.iter().filter(|(_, amount)| *amount != 0) {
            add(self.slot(name), *amount);
        }
    }

    pub fn raise_to(&mut self, other: &Resources) {
        for (name, amount) in other.iter() {
            let slot = self.slot(name);
            *slot = amount.max(*slot);
        }
    }
}
