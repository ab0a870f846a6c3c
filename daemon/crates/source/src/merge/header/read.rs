//! Reads the items of a header from a tree.

use oxc_ast::ast::{
    Comment, ImportDeclaration, ImportDeclarationSpecifier as Specifier, Program, Statement,
};
use oxc_span::{GetSpan, Span};

use super::import::{Binding, Import, InnerComment, Module, TypeMark, bare};
use super::{Item, Kind, Plain, Role};

/// The items, and the offset at which the last one ends.
pub(super) fn items(program: &Program<'_>) -> (Vec<Item>, usize) {
    let text = program.source_text;
    let mut reader = Reader { text, comments: &program.comments, items: Vec::new(), done: 0 };
    let plain = |role, value: &str| {
        Kind::Plain(Plain { role, value: value.to_owned(), details: String::new() })
    };
    if let Some(hashbang) = &program.hashbang {
        reader.statement(hashbang.span, |_| plain(Role::Hashbang, &hashbang.value));
    }
    for directive in &program.directives {
        reader.statement(directive.span, |_| plain(Role::Directive, &directive.directive));
    }
    for statement in &program.body {
        match statement {
            Statement::ImportDeclaration(import) if import.phase.is_none() => {
                reader.statement(import.span, |inner| read_import(text, import, inner));
            }
            // Codemods leave `;;` behind.
            Statement::EmptyStatement(empty) if reader.take_semicolon(empty.span) => {}
            _ => break,
        }
    }
    reader.comments_on_the_last_line();
    (reader.items, reader.done as usize)
}

struct Reader<'p> {
    text: &'p str,
    /// The comments that have not been read yet.
    comments: &'p [Comment],
    items: Vec<Item>,
    done: u32,
}

impl<'p> Reader<'p> {
    fn statement(&mut self, span: Span, kind: impl FnOnce(&[Comment]) -> Kind) {
        for comment in self.take_comments_before(span.start) {
            self.push(comment.span, Kind::Comment);
        }
        let span = self.without_guard(span);
        let inner = self.take_comments_before(span.end);
        self.push(span, kind(inner));
    }

    /// Makes a semicolon that directly follows the last item part of it.
    fn take_semicolon(&mut self, span: Span) -> bool {
        let Some(last) = self.items.last_mut().filter(|_| span.start == self.done) else {
            return false;
        };
        last.text.push(';');
        self.done = span.end;
        true
    }

    /// Without semicolons, a line that starts with a bracket gets one in front. The parser gives
    /// that semicolon to the statement above.
    fn without_guard(&self, span: Span) -> Span {
        let code = span.source_text(self.text).strip_suffix("\n;");
        code.map_or(span, |code| Span::sized(span.start, code.trim_end().len() as u32))
    }

    fn comments_on_the_last_line(&mut self) {
        for comment in self.comments {
            let gap = Span::new(self.done, comment.span.start).source_text(self.text);
            if self.items.is_empty() || !gap.trim_matches([' ', '\t']).is_empty() {
                break;
            }
            self.push(comment.span, Kind::Comment);
        }
    }

    fn take_comments_before(&mut self, offset: u32) -> &'p [Comment] {
        let count = self.comments.partition_point(|comment| comment.span.start < offset);
        let (taken, left) = self.comments.split_at(count);
        self.comments = left;
        taken
    }

    fn push(&mut self, span: Span, kind: Kind) {
        let gap = Span::new(self.done, span.start).source_text(self.text).to_owned();
        self.items.push(Item { gap, text: span.source_text(self.text).to_owned(), kind });
        self.done = span.end;
    }
}

fn read_import(text: &str, import: &ImportDeclaration<'_>, inner: &[Comment]) -> Kind {
    let attributes_end = import.with_clause.as_ref().map_or(import.source.span, |it| it.span).end;
    let module = Module {
        quoted: import.source.span.source_text(text).to_owned(),
        attributes: Span::new(import.source.span.end, attributes_end).source_text(text).to_owned(),
    };
    let specifiers = import.specifiers.as_ref().map_or(&[][..], |list| list.as_slice());
    if specifiers.is_empty() {
        let details = bare(&module.attributes);
        let details = inner.iter().fold(details, |all, it| all + it.span.source_text(text));
        return Kind::Plain(Plain {
            role: Role::SideEffect,
            value: module.name().to_owned(),
            details,
        });
    }
    let is_type = import.import_kind.is_type();
    let binding = |specifier: &Specifier<'_>| {
        let (imported, is_marked) = match specifier {
            Specifier::ImportSpecifier(named) => {
                (named.imported.span().source_text(text), named.import_kind.is_type())
            }
            Specifier::ImportDefaultSpecifier(_) => ("default", false),
            Specifier::ImportNamespaceSpecifier(_) => ("*", false),
        };
        Binding {
            local: specifier.local().name.to_string(),
            imported: imported.to_owned(),
            module: module.clone(),
            is_braced: matches!(specifier, Specifier::ImportSpecifier(_)),
            type_mark: match (is_type, is_marked) {
                (true, _) => TypeMark::OnStatement,
                (false, true) => TypeMark::OnName,
                (false, false) => TypeMark::None,
            },
        }
    };
    let bindings = specifiers.iter().map(binding).collect();
    let comments = inner.iter().map(|comment| inner_comment(text, comment, specifiers)).collect();
    Kind::Import(Import { module, is_type, bindings, comments, is_edited: false })
}

fn inner_comment(text: &str, comment: &Comment, specifiers: &[Specifier<'_>]) -> InnerComment {
    let next = specifiers.partition_point(|specifier| specifier.span().end <= comment.span.start);
    let previous = specifiers[..next].last().filter(|previous| {
        !Span::new(previous.span().end, comment.span.start).source_text(text).contains('\n')
    });
    let subject = previous.or(specifiers.get(next));
    InnerComment {
        text: comment.span.source_text(text).to_owned(),
        subject: subject.map(|it| it.local().name.to_string()).unwrap_or_default(),
        follows_subject: previous.is_some(),
    }
}
