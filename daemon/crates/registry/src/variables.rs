//! `${VAR}` in a registry's settings, and which of those values a cloned project may not send unasked.

use std::collections::{BTreeSet, HashMap};

use camino::Utf8Path;
use wensity_base::{Code, Error, Result, dotenv, limits};

use crate::Caller;
use crate::caller::TOKEN;

/// Those that shadcn reads. Of two that set a variable, the later one counts.
const FILES: [&str; 4] = [".env", ".env.development", ".env.development.local", ".env.local"];

/// The project's own env files. Nothing in them is expanded, or `A=$SECRET` would get past the grants.
#[derive(Default)]
pub(crate) struct DotEnv {
    /// With each value, whether its file is a symlink, which a clone can point at any of the user's files.
    values: HashMap<String, (String, bool)>,
}

impl DotEnv {
    pub(crate) fn read(directory: &Utf8Path) -> Self {
        let mut values = HashMap::new();
        for path in FILES.map(|name| directory.join(name)) {
            let is_readable = path
                .metadata()
                .is_ok_and(|file| file.is_file() && file.len() <= limits::CONFIG_BYTES.max as u64);
            let text = is_readable
                .then(|| std::fs::read_to_string(&path).ok())
                .flatten()
                .unwrap_or_default();
            let is_link = path.is_symlink();
            let entries = dotenv::entries(&text).into_iter().filter(|(_, value)| !value.is_empty());
            values.extend(entries.map(|(name, value)| (name, (value, is_link))));
        }
        Self { values }
    }
}

pub(crate) struct Expander<'a> {
    pub caller: &'a Caller,
    pub dot_env: &'a dyn Fn() -> &'a DotEnv,
    pub namespace: &'a str,
    /// The variables used so far that are the user's and not the project's.
    pub personal: BTreeSet<String>,
}

impl Expander<'_> {
    pub(crate) fn expand(&mut self, template: &str) -> Result<String> {
        self.replace(template, Self::value)
    }

    /// Expands the project's variables, and leaves the user's as they are written.
    pub(crate) fn expand_own(&mut self, template: &str) -> Result<String> {
        self.replace(template, |expander, name| {
            let value = expander.value(name)?;
            Ok(if expander.personal.contains(name) { format!("${{{name}}}") } else { value })
        })
    }

    fn replace(
        &mut self,
        template: &str,
        value: impl Fn(&mut Self, &str) -> Result<String>,
    ) -> Result<String> {
        let mut expanded = String::new();
        let mut rest = template;
        while let Some((before, (name, after))) =
            rest.split_once("${").and_then(|(before, tail)| Some((before, tail.split_once('}')?)))
        {
            expanded += before;
            expanded += &value(self, name)?;
            rest = after;
        }
        Ok(expanded + rest)
    }

    fn value(&mut self, name: &str) -> Result<String> {
        let namespace = self.namespace;
        if name == TOKEN {
            return Err(Error::new(
                Code::ConfigInvalid,
                format!("`{namespace}` asks for `{TOKEN}`, which only ever goes to Wensity"),
            )
            .hint(format!("use another variable, or `wensity login {namespace}`")));
        }
        let own = (self.dot_env)().values.get(name);
        let Some(value) = self.caller.var(name).or(own.map(|(value, _)| value.as_str())) else {
            return Err(Error::new(
                Code::ConfigInvalid,
                format!("`{namespace}` needs the variable `{name}`, which is not set"),
            )
            .hint("set it in the environment, or in the project's `.env.local`"));
        };
        if own.is_none_or(|(own, is_link)| *is_link || own != value) {
            self.personal.insert(name.to_owned());
        }
        Ok(value.to_owned())
    }
}
