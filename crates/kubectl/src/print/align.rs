//! Lines up tab-separated text as Go's tabwriter does for kubectl.

/// A column spans the neighbouring lines that have a tab in that place, and no further.
fn align(text: &str, least_width: usize, padding: usize) -> String {
    let mut widths: Vec<usize> = Vec::new();
    each_cell(text, |cell, column| {
        if let Some(column) = column {
            widths.resize(widths.len().max(column + 1), least_width);
            widths[column] = widths[column].max(cell.chars().count() + padding);
        }
    });
    let spaces = " ".repeat(widths.iter().copied().max().unwrap_or(0));
    let mut aligned = String::with_capacity(text.len() * 2);
    each_cell(text, |cell, column| {
        aligned.push_str(cell);
        if let Some(column) = column {
            aligned.push_str(&spaces[..widths[column] - cell.chars().count()]);
        }
    });
    aligned
}

/// Visits the cells with the numbers of their columns. The last of a line is in no column.
fn each_cell(text: &str, mut visit: impl FnMut(&str, Option<usize>)) {
    // The columns that reach this line, by their place in it.
    let mut open = Vec::new();
    let mut opened = 0;
    for line in text.split_inclusive('\n') {
        let tabs = line.bytes().filter(|byte| *byte == b'\t').count();
        open.resize_with(tabs, || {
            opened += 1;
            opened - 1
        });
        for (place, cell) in line.split(['\t']).enumerate() {
            visit(cell, open.get(place).copied());
        }
    }
}

pub fn table(text: &str) -> String {
    align(text, 6, 3)
}

pub fn description(text: &str) -> String {
    align(text, 0, 2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_line_without_tabs_ends_the_column() {
        let aligned = super::description("a:\t1\nlonger:\t2\nbreak\nb:\t3\n");
        assert_eq!(aligned, "a:       1\nlonger:  2\nbreak\nb:  3\n");
    }
}
