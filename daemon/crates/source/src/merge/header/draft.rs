//! A header while it is edited: where new items go, and what is left of the old ones.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::import::{Binding, Import, Module};
use super::{Header, Item, Kind, Plain, Role, words};
use crate::merge::style::{Style, requote};

/// A removed item stays, without text or bindings, until the end: its place may be used again.
pub(super) struct Draft {
    items: Vec<Item>,
    style: Style,
    /// The module that each removed binding came from.
    removed_from: HashMap<String, Module>,
}

/// The groups into which people and tools sort imports.
#[derive(PartialEq, Eq)]
enum Reach {
    Package,
    Alias,
    Relative,
}

impl Reach {
    fn of(module: &Module) -> Self {
        match module.name().as_bytes() {
            [b'.', ..] => Self::Relative,
            [b'@', b'/', ..] | [b'~' | b'#', ..] => Self::Alias,
            _ => Self::Package,
        }
    }
}

impl Draft {
    pub(super) fn new(header: &Header, style: Style) -> Self {
        Self { items: header.items.clone(), style, removed_from: HashMap::new() }
    }

    pub(super) fn remove_bindings(&mut self, names: &HashSet<&str>) {
        for item in &mut self.items {
            let Kind::Import(import) = &mut item.kind else { continue };
            for binding in import.bindings.extract_if(.., |it| names.contains(it.local.as_str())) {
                import.is_edited = true;
                self.removed_from.insert(binding.local, binding.module);
            }
        }
    }

    /// `model` is the header that `binding` is from, and suggests a place for it.
    pub(super) fn add_binding(&mut self, binding: &Binding, model: &Header) {
        for item in &mut self.items {
            if let Kind::Import(import) = &mut item.kind
                && import.has_room_for(binding)
            {
                return import.add(binding);
            }
        }
        let kind = Kind::Import(Import::of(binding, self.style));
        let item = Item { gap: "\n".to_owned(), text: String::new(), kind };
        let old_module = self.removed_from.get(&binding.local);
        let vacant =
            self.find_import(|it| it.bindings.is_empty() && Some(&it.module) == old_module);
        let peers: Vec<(usize, String)> = (self.items.iter().enumerate())
            .filter_map(|(index, item)| Some((index, &item.import()?.module)))
            .filter(|(_, module)| Reach::of(module) == Reach::of(&binding.module))
            .map(|(index, module)| (index, module.name().to_lowercase()))
            .collect();
        let is_sorted = peers.len() > 1 && peers.is_sorted_by_key(|(_, name)| name);
        match vacant {
            Some(index) if !is_sorted || old_module == Some(&binding.module) => {
                if let Kind::Import(old) = &mut self.items[index].kind {
                    let comments = std::mem::take(&mut old.comments);
                    *old = Import { comments, ..Import::of(binding, self.style) };
                }
            }
            _ if is_sorted => {
                let name = binding.module.name().to_lowercase();
                match peers.iter().rfind(|(_, peer)| *peer <= name) {
                    Some((index, _)) => self.insert_after(*index, item),
                    None => self.insert_before(peers[0].0, item),
                }
            }
            _ => self.insert_as_in(model, binding, item, peers.first().map(|(index, _)| *index)),
        }
    }

    /// Puts a new import after the one that it follows in `model`.
    fn insert_as_in(
        &mut self,
        model: &Header,
        binding: &Binding,
        mut item: Item,
        peer: Option<usize>,
    ) {
        let binds = |import: &Import, name: &str| import.bindings.iter().any(|it| it.local == name);
        let own = (model.items.iter())
            .position(|item| item.import().is_some_and(|it| binds(it, &binding.local)));
        let previous = (model.items[..own.unwrap_or(model.items.len())].iter().rev())
            .filter_map(Item::import)
            .filter(|it| peer.is_none() || Reach::of(&it.module) == Reach::of(&binding.module))
            .find_map(|previous| self.find_import(|it| binds(it, &previous.bindings[0].local)));
        match (previous, peer.or(self.find_import(|_| true))) {
            (Some(index), _) => {
                if peer.is_none() && own.is_some_and(|own| model.items[own].gap.contains("\n\n")) {
                    item.gap = "\n\n".to_owned();
                }
                self.insert_after(index, item);
            }
            (None, Some(index)) => self.insert_before(index, item),
            (None, None) => self.append(item),
        }
    }

    /// Makes `wanted` the statements of `role`. They are taken from the first of `sources` that has them.
    pub(super) fn set_plain(&mut self, role: Role, wanted: &[&Plain], sources: [&Header; 3]) {
        let is_wanted: HashSet<&Plain> = wanted.iter().copied().collect();
        let mut kept = HashMap::new();
        let mut places = Vec::new();
        for (index, item) in self.items.iter_mut().enumerate() {
            let Some(plain) = item.plain().filter(|plain| plain.role == role) else { continue };
            if is_wanted.contains(plain) && !kept.contains_key(plain) {
                kept.insert(plain.clone(), item.clone());
                places.push(index);
            } else {
                item.text.clear();
            }
        }
        for (index, item) in places.into_iter().zip(wanted.iter().filter_map(|it| kept.get(*it))) {
            self.items[index] = Item { gap: self.items[index].gap.clone(), ..item.clone() };
        }
        for (order, plain) in wanted.iter().enumerate().filter(|(_, it)| !kept.contains_key(**it)) {
            let found = sources.iter().find_map(|source| {
                let index = source.items.iter().position(|it| it.plain() == Some(plain))?;
                Some((&source.items[index], &source.items[..index]))
            });
            let Some((original, above)) = found else { continue };
            let item =
                Item { gap: "\n".to_owned(), text: self.restyled(original), ..original.clone() };
            let previous = order.checked_sub(1).and_then(|it| self.find_plain(wanted[it]));
            let next = wanted[order..].iter().find_map(|it| self.find_plain(it));
            let follows_imports = above.iter().any(|it| it.import().is_some());
            let first_import = self.items.iter().position(is_import);
            match (role, previous, next.or(first_import)) {
                (Role::SideEffect, ..) if follows_imports && next.is_none() => self.append(item),
                (_, Some(index), _) => self.insert_after(index, item),
                (Role::SideEffect, None, Some(index)) => self.insert_before(index, item),
                (Role::SideEffect, None, None) => self.append(item),
                (Role::Hashbang | Role::Directive, None, _) => self.insert_at_top(item, 2),
            }
        }
    }

    fn restyled(&self, item: &Item) -> String {
        let Some(plain) = item.plain().filter(|it| it.role != Role::Hashbang) else {
            return item.text.clone();
        };
        let statement = item.text.trim_end_matches(';');
        let literal = ['"', '\''].map(|quote| format!("{quote}{}{quote}", plain.value));
        let statement = match literal.iter().find(|it| statement.contains(it.as_str())) {
            Some(it) => statement.replacen(it, &requote(it, self.style.single_quotes), 1),
            None => statement.to_owned(),
        };
        statement + if self.style.semicolons == Some(true) { ";" } else { "" }
    }

    /// Removes each comment as often as `surplus` says.
    pub(super) fn remove_comments(&mut self, mut surplus: BTreeMap<String, usize>) {
        let mut is_surplus = |comment: &str| take_one(&mut surplus, comment);
        for item in &mut self.items {
            match &mut item.kind {
                Kind::Comment if is_surplus(&item.text) => item.text.clear(),
                Kind::Import(import) => {
                    let removed = import.comments.extract_if(.., |it| is_surplus(&it.text)).count();
                    import.is_edited |= removed > 0;
                }
                _ => {}
            }
        }
    }

    /// Adds the comments of `model` that `missing` counts, each beside the statement that it is about.
    pub(super) fn add_comments(&mut self, mut missing: BTreeMap<String, usize>, model: &Header) {
        // From the bottom up, so that each comment can go above those that were added before it.
        for (index, original) in model.items.iter().enumerate().rev() {
            let comments: Vec<_> = original.comments().collect();
            for text in comments.into_iter().rev().filter(|it| take_one(&mut missing, it)) {
                let mut item =
                    Item { gap: "\n".to_owned(), text: text.to_owned(), kind: Kind::Comment };
                let (above, below) = model.items.split_at(index);
                let is_trailing = original.is_comment() && index > 0 && !original.starts_a_line();
                let subject = if is_trailing {
                    above.iter().rfind(|it| !it.is_comment())
                } else {
                    below.iter().find(|it| !it.is_comment())
                };
                let is_on_top = original.is_comment()
                    && above.iter().all(|it| it.is_comment() || it.has_role(Role::Hashbang));
                match subject.and_then(|it| self.find_like(it)).filter(|_| !is_on_top) {
                    Some(place) if is_trailing && self.line_end(place) == place + 1 => {
                        item.gap = " ".to_owned();
                        self.items.insert(place + 1, item);
                    }
                    Some(place) => self.insert_before(place, item),
                    None => {
                        self.insert_at_top(item, below.get(1).map_or(1, |it| line_breaks(&it.gap)))
                    }
                }
            }
        }
    }

    pub(super) fn finish(self) -> String {
        let mut text = String::new();
        let first_gap = self.items.first().map_or(String::new(), |item| item.gap.clone());
        let mut gap = String::new();
        for item in self.items {
            // Of the gaps around a removed item, the widest stays.
            if gap.is_empty() || line_breaks(&item.gap) >= line_breaks(&gap) {
                gap.clone_from(&item.gap);
            }
            let written = written(item, self.style);
            if !written.is_empty() {
                text.push_str(if text.is_empty() { &first_gap } else { &gap });
                text.push_str(&written);
                gap.clear();
            }
        }
        text
    }

    fn find_import(&self, test: impl Fn(&Import) -> bool) -> Option<usize> {
        self.items.iter().position(|item| item.import().is_some_and(&test))
    }

    fn find_plain(&self, plain: &Plain) -> Option<usize> {
        self.items.iter().position(|item| item.plain() == Some(plain) && !item.text.is_empty())
    }

    fn find_like(&self, statement: &Item) -> Option<usize> {
        match &statement.kind {
            Kind::Import(model) => self.find_import(|import| {
                import.bindings.iter().any(|binding| binding.local == model.bindings[0].local)
            }),
            Kind::Plain(plain) => self.find_plain(plain),
            Kind::Comment => None,
        }
    }

    /// The index after the last item on the line of the item at `index`.
    fn line_end(&self, index: usize) -> usize {
        index + 1 + self.items[index + 1..].iter().take_while(|it| !it.starts_a_line()).count()
    }

    fn insert_after(&mut self, index: usize, item: Item) {
        self.items.insert(self.line_end(index), item);
    }

    /// Inserts above the item at `index` and the comments that belong to it. The comments that open
    /// a file are about all of it, and stay on top, unless they are about the next line.
    fn insert_before(&mut self, index: usize, mut item: Item) {
        let is_attached = |place: usize| {
            let above = &self.items[place - 1];
            above.is_comment()
                && (place == 1 || above.starts_a_line())
                && line_breaks(&self.items[place].gap) < 2
        };
        let mut place = index;
        let is_vacant = self.items[index].import().is_some_and(|it| it.bindings.is_empty());
        while place > 0 && !is_vacant && is_attached(place) {
            place -= 1;
        }
        if place == 0 && index > 0 {
            let is_about_next_line = ["next-line", "-ignore", "-expect-error"]
                .iter()
                .any(|word| self.items[index - 1].text.contains(word));
            place = index - usize::from(is_about_next_line);
        }
        item.gap = std::mem::replace(&mut self.items[place].gap, "\n".to_owned());
        self.items.insert(place, item);
    }

    /// Inserts before all else but a hashbang and the comments that are about the whole file, with `breaks` line breaks
    /// after the item.
    fn insert_at_top(&mut self, mut item: Item, breaks: usize) {
        let stays_above = |it: &&Item| {
            let is_notice = it.text.starts_with("/*")
                && !it.text.contains("next-line")
                && !it.text.contains("@ts-");
            it.has_role(Role::Hashbang)
                || (it.is_comment() && (is_notice || it.text.contains("@ts-nocheck")))
        };
        let place = match item.has_role(Role::Hashbang) {
            true => 0,
            false => self.items.iter().take_while(stays_above).count(),
        };
        if let Some(next) = self.items.get_mut(place) {
            next.gap = "\n".repeat(breaks.max(1));
        }
        item.gap = "\n".repeat(place.min(1));
        self.items.insert(place, item);
    }

    fn append(&mut self, mut item: Item) {
        if !self.items.iter().any(is_import) {
            item.gap = if self.items.is_empty() { "" } else { "\n\n" }.to_owned();
        }
        self.items.push(item);
    }
}

fn written(item: Item, style: Style) -> String {
    match item.kind {
        Kind::Import(mut import) if import.is_edited => {
            let mut lines: Vec<_> =
                import.take_loose_comments().into_iter().map(|it| it.text).collect();
            if !import.bindings.is_empty() {
                lines.push(import.written(&item.text, style));
            }
            lines.join("\n")
        }
        _ => item.text,
    }
}

fn is_import(item: &Item) -> bool {
    item.import().is_some() || item.has_role(Role::SideEffect)
}

fn line_breaks(gap: &str) -> usize {
    gap.matches('\n').count()
}

/// Counts `comment` off, if any of its count is left.
fn take_one(counts: &mut BTreeMap<String, usize>, comment: &str) -> bool {
    let count = counts.get_mut(&words(comment)).filter(|count| **count > 0);
    count.map(|count| *count -= 1).is_some()
}
