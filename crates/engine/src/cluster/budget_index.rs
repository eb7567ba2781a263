//! Disruption budgets, each filed under one label that it demands.

use podyard_model::{Labels, Name, Order, Selector, SortedMap, SortedSet};

use super::{Filing, Object};

/// A namespace, and a label's key and value. With no label, it holds the budgets that demand none.
type Place = (Name, Option<(Name, Name)>);

#[derive(Clone, Debug, Default)]
pub(super) struct BudgetIndex {
    names: SortedMap<Place, SortedSet<Name>>,
}

impl BudgetIndex {
    pub fn index(&mut self, object: &Object, filing: Filing) {
        let Some(budget) = object.view.pod_disruption_budget() else { return };
        let key = &object.id.key;
        let mut places = places(&key.namespace, &budget.selector);
        if filing.adds() {
            // The budgets of one chart share most of their labels.
            places.order_by_key(|place| self.names.get(place).map_or(0, SortedSet::len));
            places.truncate(1);
        }
        for place in places {
            self.names.entry(place).or_default().keep_if(key.name.clone(), filing.adds());
        }
    }

    /// The budgets that may select a pod with these labels, by name.
    pub fn candidates(&self, namespace: &Name, labels: &Labels) -> Vec<&Name> {
        if self.names.is_empty() {
            return Vec::new();
        }
        let labels = labels.pairs().iter().cloned().map(Some).chain([None]);
        let filed = labels.filter_map(|label| self.names.get(&(namespace.clone(), label)));
        let mut names: Vec<&Name> = filed.flatten().collect();
        names.order();
        names
    }
}

/// Where a budget could be filed.
fn places(namespace: &Name, selector: &Selector) -> Vec<Place> {
    let demands =
        selector.requirements().iter().filter(|it| it.is_inclusion() && it.values.len() == 1);
    let labels = demands.map(|demand| Some((demand.key.clone(), demand.values[0].clone())));
    let places: Vec<Place> = labels.map(|label| (namespace.clone(), label)).collect();
    if places.is_empty() { vec![(namespace.clone(), None)] } else { places }
}
