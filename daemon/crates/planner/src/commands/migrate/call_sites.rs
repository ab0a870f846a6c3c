//! The places in the user's code that a move between Radix and Base UI leaves to a person.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use wensity_base::RelPath;
use wensity_registry::base_of_style;
use wensity_source::summary::Feature;
use wensity_source::survey::Survey;

use crate::builder::PlanBuilder;
use crate::imports::ImportIndex;
use crate::{Check, Level};

/// A prop that means something else, or nothing, in the new library.
struct Difference {
    /// How the names of the components end. Empty for any component.
    component: &'static str,
    prop: &'static str,
    advice: &'static str,
    breaks_build: bool,
}

const fn gone(component: &'static str, prop: &'static str, advice: &'static str) -> Difference {
    Difference { component, prop, advice, breaks_build: true }
}

const fn changed(component: &'static str, prop: &'static str, advice: &'static str) -> Difference {
    Difference { component, prop, advice, breaks_build: false }
}

const AS_CHILD: &str = "`asChild` is gone: pass the child as `render={<Child />}`, with `nativeButton={false}` where a button becomes a link";
const NO_TYPE: &str = "an accordion or a toggle group has no `type` or `collapsible`: pass `multiple` if it was, and give its value as an array";
const TO_BASE_UI: [Difference; 12] = [
    gone("", "asChild", AS_CHILD),
    gone("Accordion", "type", NO_TYPE),
    gone("Accordion", "collapsible", NO_TYPE),
    gone("ToggleGroup", "type", NO_TYPE),
    gone("ScrollArea", "type", "a scroll area has no `type`: take it out"),
    gone("SelectContent", "position", "a select's `position` is now `alignItemWithTrigger`"),
    gone(
        "",
        "delayDuration",
        "a tooltip's `delayDuration` is now `delay`, on its provider or trigger",
    ),
    gone("", "forceMount", "`forceMount` is now `keepMounted`, where the part has it"),
    changed("MenuItem", "onSelect", "a menu item no longer calls `onSelect`: use `onClick`"),
    changed(
        "Select",
        "onValueChange",
        "a select may give `null` to `onValueChange`, and shows its raw value unless it has `items`",
    ),
    changed(
        "Checkbox",
        "checked",
        "a checkbox's `checked` cannot be `\"indeterminate\"`: pass `indeterminate`",
    ),
    changed(
        "Slider",
        "onValueChange",
        "a slider may give `onValueChange` a number in place of an array",
    ),
];
const RENDER: &str =
    "`render` and `nativeButton` are gone: pass `asChild`, and put the element inside";
const TO_RADIX: [Difference; 9] = [
    gone("Trigger", "render", RENDER),
    gone("Button", "render", RENDER),
    gone("Close", "render", RENDER),
    gone("Link", "render", RENDER),
    gone("", "nativeButton", RENDER),
    gone(
        "",
        "multiple",
        "`multiple` is gone: an accordion or a toggle group needs `type=\"single\"` or `type=\"multiple\"`, and a select takes one value",
    ),
    gone("Select", "items", "a select has no `items`: it shows the text of the chosen item"),
    gone(
        "SelectContent",
        "alignItemWithTrigger",
        "a select's `alignItemWithTrigger` is now `position`",
    ),
    gone("TooltipProvider", "delay", "a tooltip's `delay` is now `delayDuration`"),
];

/// Warns once for each kind of change, with every place that needs it.
pub(super) fn name_those_to_change(plan: &mut PlanBuilder<'_>, old_base: &str) {
    let differences: &[Difference] = match (old_base, base_of_style(plan.project.style())) {
        (old, new) if old == new => return,
        ("radix", "base") => &TO_BASE_UI,
        ("base", "radix") => &TO_RADIX,
        _ => return plan.warn("the components now build on another library, whose props differ; run `tsc` to find the calls to change"),
    };
    let written = plan.files().values().filter(|file| file.is_written());
    let components: BTreeSet<RelPath> = written.map(|file| file.path.clone()).collect();
    let uses = ImportIndex::build(plan).uses_of(&components);
    let importers: BTreeSet<&RelPath> = uses.iter().map(|it| &it.importer).collect();
    let mut places: IndexMap<(&str, bool), Vec<String>> = IndexMap::new();
    for importer in importers {
        let path = plan.draft.absolute(importer);
        let text = plan.current(importer).ok().flatten().unwrap_or_default();
        let is_migrated = |specifier: &str| {
            let module = plan.project.resolve_import(&plan.draft, &path, specifier);
            module
                .and_then(|it| plan.draft.destination(&it).ok())
                .is_some_and(|it| components.contains(&it))
        };
        for used in Survey::read(path.as_str(), &text).into_iter().flat_map(|survey| survey.uses) {
            let Feature::Prop { component, prop } = &used.feature else { continue };
            let difference =
                differences.iter().find(|it| it.prop == prop && component.ends_with(it.component));
            if let Some(difference) = difference.filter(|_| is_migrated(&used.specifier)) {
                let place = format!("{}:{}", plan.shown(importer), used.line);
                places.entry((difference.advice, difference.breaks_build)).or_default().push(place);
            }
        }
    }
    for ((advice, breaks_build), mut places) in places {
        places.dedup();
        let id = if breaks_build { Check::BUILD } else { Check::PROJECT };
        plan.check(id, Level::Warn, format!("{advice}; in {}", places.join(", ")));
    }
}
