//! How a registry's items name each other, and which names are shadcn's.

use foldhash::HashMap;
use wensity_registry::{GitHub, namespace_for, split_ref};

use crate::manifest::Manifest;
use crate::placement::last_part;

const SHADCN_HOMEPAGE: &str = "https://ui.shadcn.com";
/// The items of shadcn's that are one file of the same name.
const SHADCN_ITEMS: &str = "accordion alert alert-dialog aspect-ratio avatar badge breadcrumb button \
    button-group calendar card carousel chart checkbox collapsible combobox command context-menu dialog \
    direction drawer dropdown-menu empty field form hover-card input input-group input-otp item kbd label \
    menubar native-select navigation-menu pagination popover progress radio-group resizable scroll-area \
    select separator sheet sidebar skeleton slider sonner spinner switch table tabs textarea toggle \
    toggle-group tooltip use-mobile utils";

pub(crate) fn is_shadcn_item(name: &str) -> bool {
    SHADCN_ITEMS.split(' ').any(|item| item == name)
}

pub(crate) struct Naming {
    /// `@acme`
    pub namespace: String,
    homepage: String,
    /// The position of each item in the manifest.
    pub positions: HashMap<String, usize>,
    /// What stands before and after an item's name in an address.
    form: (String, String),
}

/// An entry of `registryDependencies`, taken apart.
pub(crate) struct Written<'a> {
    /// Empty for a bare name.
    pub before: &'a str,
    pub name: &'a str,
    after: &'a str,
}

impl<'a> Written<'a> {
    pub(crate) fn parse(text: &'a str) -> Self {
        let path = text.split(['?', '#']).next().unwrap_or_default().trim_end_matches(".json");
        let name = match path.splitn(3, '/').collect::<Vec<_>>()[..] {
            _ if text.contains("://") || text.ends_with(".json") => last_part(path),
            [namespace, _, ..] if namespace.starts_with('@') => &path[namespace.len() + 1..],
            [_, _, name] => name,
            _ => path,
        };
        Self { before: &path[..path.len() - name.len()], name, after: &text[path.len()..] }
    }
}

impl Naming {
    pub(crate) fn of(manifest: &Manifest) -> Self {
        let namespace = Some(namespace_for(manifest.text("name"))).filter(|it| it != "@");
        let namespace = namespace.unwrap_or_else(|| "@registry".to_owned());
        let homepage = manifest.text("homepage").trim_end_matches('/').to_lowercase();
        let before =
            if homepage == SHADCN_HOMEPAGE { String::new() } else { format!("{namespace}/") };
        let positions = manifest.items.iter().enumerate().map(|(at, item)| (item.name.clone(), at));
        let mut naming = Self {
            namespace,
            homepage,
            positions: positions.collect(),
            form: (before, String::new()),
        };
        // An author who has named one sibling has shown how to name the others.
        let mut declared =
            manifest.items.iter().flat_map(|item| item.texts("registryDependencies"));
        let model = declared.find_map(|(_, text)| {
            Some(Written::parse(text))
                .filter(|it| naming.is_own_form(it) && naming.positions.contains_key(it.name))
        });
        if let Some(Written { before, after, .. }) = model {
            naming.form = (before.to_owned(), after.to_owned());
        }
        naming
    }

    pub(crate) fn address(&self, name: &str) -> String {
        format!("{}{name}{}", self.form.0, self.form.1)
    }

    /// Whether the address leads into this registry as it is now, going by the registry's name and homepage.
    pub(crate) fn is_own_form(&self, written: &Written<'_>) -> bool {
        let registry = written.before.trim_end_matches('/').to_lowercase();
        let mut homepage_words = self.homepage.split(['/', '.']);
        if split_ref(written.after).1.is_some() {
            false
        } else if registry.is_empty() {
            self.homepage == SHADCN_HOMEPAGE
        } else if let Some(name) = registry.strip_prefix('@') {
            registry == self.namespace
                || (name != "shadcn" && homepage_words.any(|word| word == name))
        } else if GitHub::parse(&registry).is_some() {
            self.homepage.ends_with(&format!("github.com/{registry}"))
                || namespace_for(last_part(&registry)) == self.namespace
        } else {
            let site = |url: &str| {
                Some(url.split_once("://")?.1.trim_start_matches("www.").to_owned() + "/")
            };
            site(&registry)
                .zip(site(&self.homepage))
                .is_some_and(|(url, home)| url.starts_with(&home))
        }
    }
}
