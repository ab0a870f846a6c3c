//! The `cn-*` markers in shadcn's styles that stand for a choice in `components.json`.

use super::Class;
use crate::script::Settings;

/// What shadcn's translucent menus consist of.
const TRANSLUCENT: [&str; 18] = [
    "animate-none!",
    "relative",
    "bg-popover/70",
    "before:pointer-events-none",
    "before:absolute",
    "before:inset-0",
    "before:-z-1",
    "before:rounded-[inherit]",
    "before:backdrop-blur-2xl",
    "before:backdrop-saturate-150",
    "**:data-[slot$=-item]:focus:bg-foreground/10",
    "**:data-[slot$=-item]:data-highlighted:bg-foreground/10",
    "**:data-[slot$=-separator]:bg-foreground/5",
    "**:data-[slot$=-trigger]:focus:bg-foreground/10",
    "**:data-[slot$=-trigger]:aria-expanded:bg-foreground/10!",
    "**:data-[variant=destructive]:focus:bg-foreground/10!",
    "**:data-[variant=destructive]:text-accent-foreground!",
    "**:data-[variant=destructive]:**:text-accent-foreground!",
];

/// Replaces the markers that the settings turn on. The others stay, for the caller to drop.
pub(super) fn resolve(mut classes: Vec<String>, settings: &Settings<'_>) -> Vec<String> {
    let menu = settings.menu_color.unwrap_or_default();
    for class in &mut classes {
        match class.as_str() {
            "cn-menu-target" if menu.starts_with("inverted") => "dark".clone_into(class),
            "cn-font-heading" if settings.heading_font => "font-heading".clone_into(class),
            _ => {}
        }
    }
    if menu.ends_with("-translucent") && classes.iter().any(|it| it == "cn-menu-translucent") {
        classes.retain(|class| !TRANSLUCENT.iter().any(|new| overrides(new, class)));
        classes.extend(TRANSLUCENT.map(str::to_owned));
    }
    classes
}

fn overrides(new: &str, old: &str) -> bool {
    let new_class = Class::new(new);
    let old_class = Class::new(old);
    new_class.variants == old_class.variants
        && new.ends_with('!') == old.ends_with('!')
        && property(new_class.utility) == property(old_class.utility)
}

/// What a utility sets, told apart only as far as the translucent classes need.
fn property(utility: &str) -> &str {
    const NOT_COLORS: [&str; 5] = ["bg-clip-", "bg-origin-", "bg-blend-", "bg-linear-", "bg-none"];
    let utility = utility.trim_matches(['!', '-']);
    match utility {
        "static" | "fixed" | "absolute" | "relative" | "sticky" => "position",
        _ if NOT_COLORS.iter().any(|other| utility.starts_with(other)) => utility,
        _ if utility.starts_with("bg-") => "bg",
        _ => utility.rsplit_once('-').map_or(utility, |(stem, _)| stem),
    }
}
