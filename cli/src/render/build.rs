//! What a build has added to a registry's items.

use wensity_proto::v1::{Addition, AdditionKind};

use super::{BOLD, DIM, Page, counted};

/// Without `--verbose`, the items past these are only counted.
const MAX_ITEMS: usize = 20;
const NOUNS: [(AdditionKind, &str); 7] = [
    (AdditionKind::Package, "npm package"),
    (AdditionKind::Item, "item"),
    (AdditionKind::File, "file"),
    (AdditionKind::Variable, "CSS variable"),
    (AdditionKind::Rule, "CSS rule"),
    (AdditionKind::Import, "import path"),
    (AdditionKind::Target, "target"),
];

/// `verb` starts the heading.
pub(crate) fn additions(page: &mut Page, verb: &str, additions: &[Addition], is_verbose: bool) {
    let counts = NOUNS.iter().filter_map(|(kind, noun)| {
        let count = additions.iter().filter(|addition| addition.kind() == *kind).count();
        (count > 0).then(|| counted(count, noun))
    });
    let counts: Vec<String> = counts.collect();
    if counts.is_empty() {
        return;
    }
    page.text(format!("{verb} what the items need ({}):", counts.join(", "))).end();
    let items: Vec<&[Addition]> = additions.chunk_by(|one, other| one.item == other.item).collect();
    let shown = if is_verbose { &items[..] } else { &items[..items.len().min(MAX_ITEMS)] };
    let width = shown.iter().map(|of_item| of_item[0].item.chars().count()).max().unwrap_or(0) + 3;
    for of_item in shown {
        let values: Vec<&str> = of_item.iter().map(|addition| addition.value.as_str()).collect();
        page.text("  ").column(BOLD, &of_item[0].item, width).text(values.join(", ")).end();
    }
    if shown.len() < items.len() {
        let rest = counted(items.len() - shown.len(), "more item");
        page.styled(DIM, format!("  and to {rest}, which `--verbose` lists")).end();
    }
    page.gap();
}
