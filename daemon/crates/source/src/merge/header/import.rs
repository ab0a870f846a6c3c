//! An import statement that binds names, and how it is written.

use crate::merge::style::{Style, requote};

/// Where Prettier and Biome wrap an import, unless they are told otherwise.
const LINE_WIDTH: usize = 80;

#[derive(Debug, Clone)]
pub(in crate::merge) struct Binding {
    pub local: String,
    /// The exported name, `default`, or `*` for the whole module.
    pub(super) imported: String,
    pub(super) module: Module,
    pub(super) is_braced: bool,
    pub(super) type_mark: TypeMark,
}

/// Where the word `type` stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TypeMark {
    None,
    OnName,
    OnStatement,
}

#[derive(Debug, Clone)]
pub(super) struct Module {
    pub quoted: String,
    /// The ` with { … }` that follows the name, or nothing.
    pub attributes: String,
}

#[derive(Debug, Clone)]
pub(super) struct Import {
    pub module: Module,
    pub is_type: bool,
    pub bindings: Vec<Binding>,
    pub comments: Vec<InnerComment>,
    /// Whether the statement's text is out of date.
    pub is_edited: bool,
}

#[derive(Debug, Clone)]
pub(super) struct InnerComment {
    pub text: String,
    /// The local name that the comment is about.
    pub subject: String,
    pub follows_subject: bool,
}

impl Module {
    pub(super) fn name(&self) -> &str {
        &self.quoted[1..self.quoted.len() - 1]
    }
}

impl PartialEq for Module {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && bare(&self.attributes) == bare(&other.attributes)
    }
}

/// Import attributes without what a formatter may change.
pub(super) fn bare(attributes: &str) -> String {
    attributes.replace([' ', '\t', '\n', '"', '\'', ','], "")
}

impl Binding {
    pub(in crate::merge) fn is_same_as(&self, other: &Self) -> bool {
        self.local == other.local && self.imported == other.imported && self.module == other.module
    }

    pub(in crate::merge) fn is_type(&self) -> bool {
        self.type_mark != TypeMark::None
    }

    pub(in crate::merge) fn as_value(&self) -> Self {
        Self { type_mark: TypeMark::None, ..self.clone() }
    }

    fn is_namespace(&self) -> bool {
        !self.is_braced && self.imported == "*"
    }

    fn written(&self) -> String {
        let mark = if self.type_mark == TypeMark::OnName { "type " } else { "" };
        if self.imported == self.local || !(self.is_braced || self.is_namespace()) {
            format!("{mark}{}", self.local)
        } else {
            format!("{mark}{} as {}", self.imported, self.local)
        }
    }
}

impl Import {
    pub(super) fn of(binding: &Binding, style: Style) -> Self {
        let quoted = requote(&binding.module.quoted, style.single_quotes);
        Self {
            module: Module { quoted, ..binding.module.clone() },
            is_type: binding.type_mark == TypeMark::OnStatement,
            bindings: vec![binding.clone()],
            comments: Vec::new(),
            is_edited: true,
        }
    }

    pub(super) fn has_room_for(&self, binding: &Binding) -> bool {
        let fits_beside = |other: &Binding| match (binding.is_braced, other.is_braced) {
            (true, true) => true,
            // `import type` takes either a default or braces.
            _ if self.is_type => false,
            (false, false) => binding.is_namespace() != other.is_namespace(),
            _ => !binding.is_namespace() && !other.is_namespace(),
        };
        let mark_fits = match binding.type_mark {
            TypeMark::None => !self.is_type,
            TypeMark::OnName => true,
            TypeMark::OnStatement => self.is_type,
        };
        self.module == binding.module && mark_fits && self.bindings.iter().all(fits_beside)
    }

    /// Sorts `binding` in if the names are sorted, and otherwise appends it.
    pub(super) fn add(&mut self, binding: &Binding) {
        let key = |binding: &Binding| (binding.is_braced, binding.imported.to_lowercase());
        let place = if self.bindings.is_sorted_by_key(key) {
            self.bindings.partition_point(|other| key(other) <= key(binding))
        } else {
            self.bindings.len()
        };
        let type_mark = if self.is_type { TypeMark::OnStatement } else { binding.type_mark };
        self.bindings.insert(place, Binding { type_mark, ..binding.clone() });
        self.is_edited = true;
    }

    /// Takes out the comments that have no name in braces to stand beside.
    pub(super) fn take_loose_comments(&mut self) -> Vec<InnerComment> {
        let bindings = &self.bindings;
        let is_loose = |comment: &mut InnerComment| {
            !bindings.iter().any(|binding| binding.is_braced && binding.local == comment.subject)
        };
        self.comments.extract_if(.., is_loose).collect()
    }

    /// The statement's text. `old` is its text before it was edited, and is empty for a new one.
    pub(super) fn written(&self, old: &str, style: Style) -> String {
        let (braced, mut unbraced): (Vec<_>, Vec<_>) =
            self.bindings.iter().partition(|binding| binding.is_braced);
        unbraced.sort_by_key(|binding| binding.is_namespace());
        let semicolon =
            if old.is_empty() { style.semicolons == Some(true) } else { old.ends_with(';') };
        let statement = |braces: Option<String>| {
            let clause: Vec<_> = unbraced.iter().map(|it| it.written()).chain(braces).collect();
            format!(
                "import {}{} from {}{}{}",
                if self.is_type { "type " } else { "" },
                clause.join(", "),
                self.module.quoted,
                self.module.attributes,
                if semicolon { ";" } else { "" },
            )
        };
        if braced.is_empty() {
            return statement(None);
        }
        let padding = if style.padded_braces == Some(false) { "" } else { " " };
        let names: Vec<_> = braced.iter().map(|binding| binding.written()).collect();
        let line = statement(Some(format!("{{{padding}{}{padding}}}", names.join(", "))));
        let fits = line.len() <= LINE_WIDTH || self.bindings.len() == 1;
        let was_long = !old.contains('\n') && old.len() > LINE_WIDTH;
        if self.comments.is_empty() && (fits || was_long) {
            return line;
        }
        statement(Some(self.wrapped(&braced, style)))
    }

    fn wrapped(&self, braced: &[&Binding], style: Style) -> String {
        let indent = style.indentation(style.width(), style);
        let mut text = "{\n".to_owned();
        for (index, binding) in braced.iter().enumerate() {
            let (after, before): (Vec<_>, Vec<_>) = (self.comments.iter())
                .filter(|comment| comment.subject == binding.local)
                .partition(|comment| comment.follows_subject);
            for comment in before {
                text.extend([&indent, &comment.text, "\n"]);
            }
            let has_comma = index + 1 < braced.len() || style.trailing_commas != Some(false);
            text.extend([indent.as_str(), &binding.written(), if has_comma { "," } else { "" }]);
            for comment in after {
                text.extend([" ", &comment.text]);
            }
            text.push('\n');
        }
        text + "}"
    }
}
