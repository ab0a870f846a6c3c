//! Follows a type or a component down to a list of props.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Prop;
use super::choices::Choices;
use super::jsdoc::unquoted;
use super::lookup::{Binding, Found, Meaning, Reader, Scope, Space, Type, split};
use super::shape::{Kind, Mapped, Member, MemberType, Named, Shape};
use super::value::{Signature, Value, union_of};

/// Far past any real component.
pub(super) const MAX_PROPS: usize = 500;
pub(super) const MAX_DEFINITION_LENGTH: usize = 1000;
const MAX_ALTERNATIVES: usize = 16;
/// React's types for a component, each of which takes the props first.
const COMPONENT_TYPES: [&str; 7] = [
    "FC",
    "FunctionComponent",
    "ComponentType",
    "ComponentClass",
    "ExoticComponent",
    "NamedExoticComponent",
    "ForwardRefExoticComponent",
];

#[derive(Clone, Default)]
pub(super) struct Props {
    pub own: IndexMap<String, Field>,
    /// The origins of the props that are not listed.
    pub extends: IndexSet<String>,
    /// One of those lies in a module that is not at hand.
    pub is_partial: bool,
}

#[derive(Clone, Default)]
pub(super) struct Field {
    /// Its `type_text` is set only where no shape gives it.
    pub prop: Prop,
    /// One for each member of a union that has the prop.
    pub types: Vec<Type>,
    pub is_of_a_package: bool,
    /// The first member of a union requires it, and no member does without any prop.
    pub is_of_first_choice: bool,
}

impl Reader<'_> {
    pub(super) fn props(&mut self, of: &Type) -> Props {
        let props = self.deeper(|reader| {
            let each = |shapes: &[Arc<Shape>]| Vec::from_iter(shapes.iter().map(|it| of.inner(it)));
            Some(match &of.shape.kind {
                Kind::Object(members, _) => object(of, members),
                Kind::Intersection(shapes) => reader.intersection(&each(shapes)),
                Kind::Union(shapes) => reader.union(&each(shapes)),
                Kind::Conditional(shapes) if of.is_of_a_package() => reader.union(&each(shapes)),
                Kind::Named(named) => reader.named(of, named)?,
                Kind::Query(name) => reader.value(&of.scope, name)?,
                Kind::Mapped(mapped) => reader.mapped(of, mapped)?,
                Kind::Indexed(object, index) => {
                    let field = reader.indexed(&of.inner(object), &of.inner(index))?;
                    Some(reader.union(&field.types)).filter(|_| !field.types.is_empty())?
                }
                _ => return None,
            })
        });
        let props = props.unwrap_or_else(|| self.unlisted(of));
        self.spend(props.own.len() / 8);
        props
    }

    /// Only the name of what `origin` gives.
    fn unlisted(&mut self, origin: &Type) -> Props {
        let name = match &origin.shape.kind {
            _ if !origin.is_of_a_package() => Some(origin.written()),
            Kind::Named(Named { name, .. }) if !name.ends_with("RefAttributes") => {
                // A bundler renames React, and a bare capital is a type parameter.
                Some(origin.with_arguments().replace("React$1.", "React."))
                    .filter(|it| it.len() > 1)
            }
            _ => None,
        };
        Props { extends: name.into_iter().collect(), ..Props::default() }
    }

    fn named(&mut self, of: &Type, named: &Named) -> Option<Props> {
        match self.meaning(&of.scope, named) {
            Meaning::Argument(argument) => Some(self.props(&argument)),
            Meaning::Declared(found, shapes) if named.arguments.is_empty() => {
                self.once(&found, Space::Type, |reader| Some(reader.intersection(&shapes)))
            }
            Meaning::Declared(_, shapes) => Some(self.intersection(&shapes)),
            Meaning::Unread => Some(Props { is_partial: true, ..self.unlisted(of) }),
            Meaning::Global(name) => {
                let arguments: Vec<Type> = named.arguments.iter().map(|it| of.inner(it)).collect();
                self.operator(of, &name, &arguments)
            }
        }
    }

    /// What refers to itself finds nothing more the second time.
    fn once(
        &mut self,
        found: &Found,
        space: Space,
        work: impl FnOnce(&mut Self) -> Option<Props>,
    ) -> Option<Props> {
        let path = [std::slice::from_ref(&found.name), &found.members].concat().join(".");
        let key = (found.module.identity(), space, path);
        if let Some(props) = self.known.get(&key) {
            return props.clone();
        }
        self.known.insert(key.clone(), Some(Props::default()));
        let props = self.deeper(work);
        self.known.insert(key, props.clone());
        props
    }

    /// `whole` is `name<arguments>`, one of TypeScript's or React's types.
    fn operator(&mut self, whole: &Type, name: &str, arguments: &[Type]) -> Option<Props> {
        Some(match (name, arguments) {
            ("Omit" | "Pick", [of, keys]) => {
                let keys = self.choices(keys);
                if keys.is_open && !whole.is_of_a_package() {
                    return None;
                }
                self.props(of).narrowed(whole, name, &keys)
            }
            ("Partial" | "Required", [of]) => self.props(of).made_optional(name == "Partial"),
            ("Readonly" | "NonNullable" | "PropsWithoutRef" | "PropsWithRef", [of]) => {
                self.props(of)
            }
            ("PropsWithChildren", _) => {
                let mut props = self.intersection(arguments);
                let name = "children".to_owned();
                let type_text = "React.ReactNode".to_owned();
                let prop = Prop { name, type_text, is_optional: true, ..Prop::default() };
                props.own.entry(prop.name.clone()).or_insert(Field { prop, ..Field::default() });
                props
            }
            ("ComponentProps" | "ComponentPropsWithoutRef" | "ComponentPropsWithRef", [of]) => {
                self.props_of_another(whole, of)?
            }
            ("VariantProps", [of]) => {
                let Kind::Query(name) = &of.shape.kind else { return None };
                let found = self.find_from(&of.scope, name, Space::Value)?;
                let Value::Recipe(variants) = &found.module.names().values[&found.name] else {
                    return Some(Props::default());
                };
                Props::of_fields(
                    variants.iter().map(|it| Field { prop: it.clone(), ..Field::default() }),
                )
            }
            _ => return None,
        })
    }

    /// `whole` is `ComponentProps<of>`.
    fn props_of_another(&mut self, whole: &Type, of: &Type) -> Option<Props> {
        if let Some(mut props) = self.callable(of) {
            // A wrapper takes another component's props, but often passes values of its own for them.
            let local = props.own.values_mut().filter(|field| !field.is_of_a_package);
            local.for_each(|field| field.prop.default_value = None);
            return Some(props);
        }
        if let Kind::Query(name) = &of.shape.kind {
            let is_partial = of.scope.module.names().imports.contains_key(split(name).0);
            return Some(Props { is_partial, ..self.unlisted(whole) });
        }
        let element = self.choices(of).texts.pop().filter(|_| whole.is_of_a_package())?;
        let origin = format!("React.ComponentProps<\"{}\">", unquoted(&element));
        Some(Props { extends: [origin].into(), ..Props::default() })
    }

    /// The props of a component whose type is `of`. `None` if that is no component's.
    fn callable(&mut self, of: &Type) -> Option<Props> {
        self.deeper(|reader| match &of.shape.kind {
            Kind::Function(props) => {
                Some(props.as_ref().map(|it| reader.props(&of.inner(it))).unwrap_or_default())
            }
            Kind::Object(_, call) => reader.callable(&of.inner(call.as_ref()?)),
            Kind::Intersection(shapes) | Kind::Union(shapes) => {
                shapes.iter().find_map(|shape| reader.callable(&of.inner(shape)))
            }
            Kind::Query(name) => {
                let found = reader.find_from(&of.scope, name, Space::Value)?;
                reader.component(&found)
            }
            Kind::Indexed(object, index) => {
                let field = reader.indexed(&of.inner(object), &of.inner(index))?;
                reader.callable(field.types.first()?)
            }
            Kind::Named(named) => match reader.meaning(&of.scope, named) {
                Meaning::Argument(argument) => reader.callable(&argument),
                Meaning::Declared(_, shapes) => shapes.iter().find_map(|it| reader.callable(it)),
                Meaning::Global(name) if COMPONENT_TYPES.contains(&name.as_str()) => {
                    let props = named.arguments.first();
                    Some(props.map(|it| reader.props(&of.inner(it))).unwrap_or_default())
                }
                Meaning::Global(name) if name == "MemoExoticComponent" => {
                    reader.callable(&of.inner(named.arguments.first()?))
                }
                Meaning::Global(_) | Meaning::Unread => None,
            },
            _ => None,
        })
    }

    /// The props of the value that was found. `None` if it is no component.
    pub(super) fn component(&mut self, found: &Found) -> Option<Props> {
        self.once(found, Space::Value, |reader| match &found.module.names().values[&found.name] {
            Value::Component(signature) if found.members.is_empty() => {
                Some(reader.signature(&Scope::of(&found.module), signature))
            }
            Value::Declared(_) => {
                let declared = reader.type_of(found)?;
                reader.callable(&declared)
            }
            _ => None,
        })
    }

    /// Of a `declare const`, or of a member of one.
    pub(super) fn type_of(&mut self, found: &Found) -> Option<Type> {
        let Value::Declared(shape) = &found.module.names().values[&found.name] else { return None };
        found.members.iter().try_fold(Scope::of(&found.module).has(shape), |outer, member| {
            self.props(&outer).own.swap_remove(member)?.types.pop()
        })
    }

    /// The members of `typeof name`.
    fn value(&mut self, scope: &Scope, name: &str) -> Option<Props> {
        let found = self.find_from(scope, name, Space::Value)?;
        if let Value::Object { keys, .. } = &found.module.names().values[&found.name] {
            let prop = |key: &String| Prop { name: key.clone(), ..Prop::default() };
            let fields = keys.iter().map(|key| Field { prop: prop(key), ..Field::default() });
            return found.members.is_empty().then(|| Props::of_fields(fields));
        }
        let declared = self.type_of(&found)?;
        Some(self.props(&declared))
    }

    fn signature(&mut self, scope: &Rc<Scope>, signature: &Signature) -> Props {
        let module = &scope.module;
        let mut props = match (&signature.props, &signature.alias_of) {
            (Some(shape), _) => self.props(&scope.has(shape)),
            (None, Some(name)) => {
                let found = self.find(module, name, Space::Value);
                found.and_then(|found| self.component(&found)).unwrap_or_else(|| Props {
                    extends: [format!("React.ComponentProps<typeof {name}>")].into(),
                    is_partial: true,
                    ..Props::default()
                })
            }
            (None, None) => Props::default(),
        };
        for (name, default) in &signature.destructured {
            if signature.props.is_none() {
                let type_text = "unknown".to_owned();
                let prop =
                    Prop { name: name.clone(), type_text, is_optional: true, ..Prop::default() };
                props.own.insert(name.clone(), Field { prop, ..Field::default() });
            }
            if let (Some(field), Some(default)) = (props.own.get_mut(name), default) {
                field.prop.default_value = Some(match module.names().values.get(default) {
                    Some(Value::Constant(value) | Value::Object { text: value, .. }) => {
                        value.clone()
                    }
                    _ => default.clone(),
                });
            }
        }
        props
    }

    /// `object[index]`, for one key.
    pub(super) fn indexed(&mut self, object: &Type, index: &Type) -> Option<Field> {
        let [key] = <[String; 1]>::try_from(self.choices(index).texts).ok()?;
        self.props(object).own.swap_remove(unquoted(&key))
    }

    fn mapped(&mut self, of: &Type, mapped: &Mapped) -> Option<Props> {
        let props = match &mapped.keys.kind {
            // Such a type mostly hands its members on, and the original's types are the plainer ones.
            Kind::KeyOf(source) if of.is_of_a_package() => self.props(&of.inner(source)),
            _ => {
                let keys = self.choices(&of.inner(&mapped.keys));
                if keys.is_open || !of.is_of_a_package() {
                    return None;
                }
                Props::of_fields(keys.texts.iter().map(|key| mapped_field(of, mapped, key)))
            }
        };
        Some(match mapped.is_optional {
            Some(is_optional) => props.made_optional(is_optional),
            None => props,
        })
    }

    pub(super) fn intersection(&mut self, members: &[Type]) -> Props {
        let mut all = Props::default();
        for member in members {
            let Props { own, extends, is_partial } = self.props(member);
            all.extends.extend(extends);
            all.is_partial |= is_partial;
            for (name, field) in own {
                let first = all.own.entry(name).or_insert_with(|| field.clone());
                let is_optional = first.prop.is_optional && field.prop.is_optional;
                first.is_of_first_choice |= field.is_of_first_choice;
                if first.is_of_a_package && !field.is_of_a_package {
                    *first = field;
                }
                first.prop.is_optional = is_optional;
            }
            all.own.truncate(MAX_PROPS);
            all.extends.truncate(MAX_PROPS);
        }
        all
    }

    /// A prop is required only if every member of the union requires it.
    fn union(&mut self, members: &[Type]) -> Props {
        let mut members = members.iter().filter(|it| !matches!(it.shape.kind, Kind::Nothing));
        let mut any = members.next().map(|first| self.props(first)).unwrap_or_default();
        any.own.values_mut().for_each(|field| field.is_of_first_choice |= !field.prop.is_optional);
        for member in members {
            let Props { own, extends, is_partial } = self.props(member);
            if own.values().all(|field| field.prop.is_optional) {
                any.own.values_mut().for_each(|field| field.is_of_first_choice = false);
            }
            any.extends.extend(extends);
            any.is_partial |= is_partial;
            for (name, field) in &mut any.own {
                field.prop.is_optional |= own.get(name).is_none_or(|other| other.prop.is_optional);
            }
            for (name, mut field) in own {
                let types = std::mem::take(&mut field.types);
                field.prop.is_optional = true;
                field.is_of_first_choice = false;
                let description = field.prop.description.clone();
                let merged = any.own.entry(name).or_insert(field);
                if merged.prop.description.is_empty() {
                    merged.prop.description = description;
                }
                merged.types.extend(types);
                merged.types.dedup_by(|one, other| Arc::ptr_eq(&one.shape, &other.shape));
                merged.types.truncate(MAX_ALTERNATIVES);
            }
            any.own.truncate(MAX_PROPS);
            any.extends.truncate(MAX_PROPS);
        }
        any
    }
}

fn object(of: &Type, members: &[Member]) -> Props {
    let is_of_a_package = of.is_of_a_package();
    Props::of_fields(members.iter().map(|member| {
        let doc = of.scope.module.text().doc(member.start);
        let (types, type_text) = match &member.value {
            MemberType::Shape(shape) => (vec![of.inner(shape)], String::new()),
            MemberType::Text(text) => (Vec::new(), text.clone()),
        };
        let prop = Prop {
            name: member.name.clone(),
            type_text,
            is_optional: member.is_optional,
            default_value: doc.default_value,
            description: doc.description,
            variants: Vec::new(),
        };
        Field { prop, types, is_of_a_package, is_of_first_choice: false }
    }))
}

/// The member `key`, a string with its quotes, of a mapped type.
fn mapped_field(of: &Type, mapped: &Mapped, key: &str) -> Field {
    let literal = Shape { span: of.shape.span, kind: Kind::Literal(key.to_owned()) };
    let mut scope = Scope::clone(&of.scope);
    let parameter = mapped.key.clone();
    let argument = of.inner(&Arc::new(literal));
    scope.bindings.push(Binding { parameter, argument, is_default: false });
    let scope = Rc::new(scope);
    Field {
        prop: Prop { name: unquoted(key).to_owned(), ..Prop::default() },
        types: mapped.value.iter().map(|value| scope.has(value)).collect(),
        is_of_a_package: true,
        is_of_first_choice: false,
    }
}

impl Props {
    fn of_fields(fields: impl Iterator<Item = Field>) -> Self {
        let own = fields.take(MAX_PROPS).map(|field| (field.prop.name.clone(), field)).collect();
        Self { own, ..Self::default() }
    }

    fn made_optional(mut self, is_optional: bool) -> Self {
        for field in self.own.values_mut() {
            field.prop.is_optional = is_optional;
            field.is_of_first_choice = false;
        }
        self
    }

    /// `whole` is `Omit<…, keys>` or `Pick<…, keys>`, as `operator` says.
    fn narrowed(mut self, whole: &Type, operator: &str, keys: &Choices) -> Self {
        let names: Vec<String> = keys.texts.iter().map(|key| unquoted(key).to_owned()).collect();
        let is_pick = operator == "Pick";
        self.own.retain(|name, _| names.contains(name) == is_pick);
        if is_pick && !keys.is_open && self.own.len() >= names.len() {
            return Self { own: self.own, ..Self::default() };
        }
        // A package mostly omits the attributes that it goes on to declare itself.
        if !whole.is_of_a_package() || (is_pick && !keys.is_open) {
            let narrowed = |origin| format!("{operator}<{origin}, {}>", union_of(&names));
            self.extends = self.extends.iter().map(narrowed).collect();
            self.extends.retain(|origin| origin.len() <= MAX_DEFINITION_LENGTH);
        }
        self
    }
}
