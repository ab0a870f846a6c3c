//! What a name means: a type parameter, a declaration in some module, or one of the types that are known by name.

use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use heck::ToKebabCase;

use super::module::{DEFAULT_EXPORT, Module};
use super::resolve::Props;
use super::shape::{Kind, Named, Shape};

/// Far past any real package. They keep a made-up type from costing more than its size.
const MAX_DEPTH: usize = 256;
const MAX_STEPS: usize = 400_000;
/// React Aria spells the DOM's attributes out under these names.
const DOM_TYPES: [&str; 3] = ["GlobalDOMAttributes", "GlobalDOMEvents", "AriaLabelingProps"];

/// Gives the module that a specifier in another one means. It must give the same `Module` for the same file.
type Import<'a> = &'a dyn Fn(&Module, &str) -> Option<Module>;

/// Reads components and functions, through as many modules as their types need.
pub struct Reader<'a> {
    import: Import<'a>,
    /// The props of what takes no type arguments, by its module and its name.
    pub(super) known: HashMap<(usize, Space, String), Option<Props>>,
    depth: usize,
    steps: usize,
}

/// A type and a value may have the same name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Space {
    Type,
    Value,
}

/// A shape, with what the names in it mean.
#[derive(Clone)]
pub(super) struct Type {
    pub shape: Arc<Shape>,
    pub scope: Rc<Scope>,
}

#[derive(Clone)]
pub(super) struct Scope {
    pub module: Module,
    /// The namespace around the shape, with its dot.
    pub prefix: String,
    pub bindings: Vec<Binding>,
}

#[derive(Clone)]
pub(super) struct Binding {
    pub parameter: String,
    pub argument: Type,
    /// No argument was given, and this is the parameter's default.
    pub is_default: bool,
}

/// A declaration, and the members of it that the name goes on to.
pub(super) struct Found {
    pub module: Module,
    pub name: String,
    pub members: Vec<String>,
}

pub(super) enum Meaning {
    /// What a type parameter stands for.
    Argument(Type),
    /// The shapes of a declared type, with its parameters bound.
    Declared(Found, Vec<Type>),
    /// One of TypeScript's or React's, by its bare name, or a name that nothing declares.
    Global(String),
    /// Imported from a module that is not at hand.
    Unread,
}

impl Scope {
    pub(super) fn of(module: &Module) -> Rc<Self> {
        Rc::new(Self { module: module.clone(), prefix: String::new(), bindings: Vec::new() })
    }

    pub(super) fn has(self: &Rc<Self>, shape: &Arc<Shape>) -> Type {
        Type { shape: shape.clone(), scope: self.clone() }
    }

    pub(super) fn binding(&self, name: &str) -> Option<&Binding> {
        self.bindings.iter().rfind(|binding| binding.parameter == name)
    }
}

impl Type {
    pub(super) fn inner(&self, shape: &Arc<Shape>) -> Self {
        self.scope.has(shape)
    }

    pub(super) fn is_of_a_package(&self) -> bool {
        self.scope.module.is_of_a_package()
    }

    /// As its module writes it.
    pub(super) fn written(&self) -> String {
        match &self.shape.kind {
            Kind::Literal(text) => text.clone(),
            _ => self.scope.module.text().line(&self.shape.span),
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(import: Import<'a>) -> Self {
        Self { import, known: HashMap::new(), depth: 0, steps: 0 }
    }

    /// Runs `work` one level down. `None` once the limits are reached.
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= MAX_DEPTH || self.steps >= MAX_STEPS {
            return None;
        }
        self.spend(1);
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub(super) fn spend(&mut self, steps: usize) {
        self.steps += steps;
    }

    pub(super) fn meaning(&mut self, scope: &Rc<Scope>, named: &Named) -> Meaning {
        let Named { module, name, arguments } = named;
        if let Some(binding) = scope.binding(name).filter(|_| module.is_none()) {
            return Meaning::Argument(binding.argument.clone());
        }
        let (head, rest) = split(name);
        let imported = scope.module.names().imports.get(head).filter(|_| module.is_none());
        let specifier = module.as_deref().or(imported.map(|it| it.specifier.as_str()));
        if specifier == Some("react") || head == "React" {
            let bare = rest.or(imported.and_then(|it| it.name.as_deref()));
            return Meaning::Global(bare.unwrap_or(name).to_owned());
        }
        if name == "VariantProps" || DOM_TYPES.contains(&name.as_str()) {
            return Meaning::Global(name.clone());
        }
        let found = match module {
            Some(specifier) => self
                .import(&scope.module, specifier)
                .and_then(|module| self.find_export(&module, name, Space::Type)),
            None => self.find_from(scope, name, Space::Type),
        };
        match found {
            Some(found) => {
                let shapes = instantiate(&found, arguments.iter().map(|it| scope.has(it)));
                Meaning::Declared(found, shapes)
            }
            None if specifier.is_some() => Meaning::Unread,
            None => Meaning::Global(name.clone()),
        }
    }

    /// Looks in the namespace around `scope` first.
    pub(super) fn find_from(&mut self, scope: &Scope, path: &str, space: Space) -> Option<Found> {
        let inner = format!("{}{path}", scope.prefix);
        let is_inner = space == Space::Type && scope.module.names().types.contains_key(&inner);
        self.find(&scope.module, if is_inner { &inner } else { path }, space)
    }

    /// `path` is a name of `module`, which may go on with dots.
    pub(super) fn find(&mut self, module: &Module, path: &str, space: Space) -> Option<Found> {
        declared(module, path, space).or_else(|| {
            let (head, rest) = split(path);
            let imported = module.names().imports.get(head)?;
            let source = self.import(module, &imported.specifier)?;
            let path = match &imported.name {
                Some(name) => joined(name, rest),
                None => rest?.to_owned(),
            };
            self.find_export(&source, &path, space)
        })
    }

    /// Breadth first, and the likeliest first: a package's index may pass on hundreds of files.
    pub(super) fn find_export(
        &mut self,
        module: &Module,
        path: &str,
        space: Space,
    ) -> Option<Found> {
        let (head, rest) = split(path);
        let likely = head.to_kebab_case();
        let mut seen = HashSet::from([module.identity()]);
        let mut unopened: VecDeque<(Module, String)> = VecDeque::new();
        let mut current = module.clone();
        loop {
            if let Some(local) = current.names().exported.get(head) {
                return self.deeper(|reader| reader.find(&current, &joined(local, rest), space));
            }
            // A declaration file need not say `export`.
            if let Some(found) = declared(&current, path, space).filter(|_| head != DEFAULT_EXPORT)
            {
                return Some(found);
            }
            for specifier in &current.names().star_exports {
                let star = (current.clone(), specifier.clone());
                match specifier.split('/').any(|name| name == likely) {
                    true => unopened.push_front(star),
                    false => unopened.push_back(star),
                }
            }
            current = loop {
                let (importer, specifier) = unopened.pop_front()?;
                let next = self.deeper(|reader| reader.import(&importer, &specifier));
                if let Some(next) = next.filter(|next| seen.insert(next.identity())) {
                    break next;
                }
            };
        }
    }

    pub(super) fn import(&self, importer: &Module, specifier: &str) -> Option<Module> {
        let is_reacts = matches!(specifier.split('/').next(), Some("react" | "react-dom"));
        (!is_reacts).then(|| (self.import)(importer, specifier)).flatten()
    }
}

fn declared(module: &Module, path: &str, space: Space) -> Option<Found> {
    let names = module.names();
    let mut ends = [path.len()].into_iter().chain(path.rmatch_indices('.').map(|(at, _)| at));
    let end = match space {
        Space::Type => names.types.contains_key(path).then_some(path.len())?,
        Space::Value => ends.find(|end| names.values.contains_key(&path[..*end]))?,
    };
    let members = path[end..].split('.').skip(1).map(str::to_owned).collect();
    Some(Found { module: module.clone(), name: path[..end].to_owned(), members })
}

/// The shapes of the type that was found, with `arguments` for its parameters.
pub(super) fn instantiate(found: &Found, mut arguments: impl Iterator<Item = Type>) -> Vec<Type> {
    const MAX_PARAMETERS: usize = 16;
    let named = &found.module.names().types[&found.name];
    let prefix = found.name.rfind('.').map_or("", |dot| &found.name[..=dot]).to_owned();
    let mut scope = Scope { module: found.module.clone(), prefix, bindings: Vec::new() };
    for (parameter, default) in named.parameters.iter().take(MAX_PARAMETERS) {
        let given = arguments.next();
        let is_default = given.is_none();
        let argument = given.or_else(|| Some(Rc::new(scope.clone()).has(default.as_ref()?)));
        let parameter = parameter.clone();
        scope.bindings.extend(argument.map(|argument| Binding { parameter, argument, is_default }));
    }
    let scope = Rc::new(scope);
    named.shapes.iter().map(|shape| scope.has(shape)).collect()
}

/// `A` and `B.C` of `A.B.C`.
pub(super) fn split(path: &str) -> (&str, Option<&str>) {
    path.split_once('.').map_or((path, None), |(head, rest)| (head, Some(rest)))
}

fn joined(head: &str, rest: Option<&str>) -> String {
    rest.map_or_else(|| head.to_owned(), |rest| format!("{head}.{rest}"))
}
