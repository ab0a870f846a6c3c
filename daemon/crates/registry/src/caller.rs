//! Every environment variable that bears on registries. All come from the caller, none from the daemon.

use std::collections::BTreeMap;
use std::time::Duration;

use camino::Utf8PathBuf;
use url::Url;
use wensity_base::{Code, Error, Permissions, Result};

use crate::http::check_url;

pub(crate) const TOKEN: &str = "WENSITY_TOKEN";
const API_URL: &str = "WENSITY_API_URL";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Client {
    Cli,
    Mcp,
}

impl Client {
    pub fn permissions(self) -> Permissions {
        match self {
            Self::Cli => Permissions::PERSON,
            Self::Mcp => Permissions::AGENT,
        }
    }
}

#[derive(Clone)]
pub struct Caller {
    pub client: Client,
    /// What relative paths in `env` start from.
    pub directory: Utf8PathBuf,
    pub env: BTreeMap<String, String>,
}

impl Caller {
    pub(crate) fn permissions(&self) -> Permissions {
        self.client.permissions()
    }

    /// An empty variable counts as unset.
    pub(crate) fn var(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub(crate) fn proxy_var(&self, name: &str) -> Option<&str> {
        self.var(&name.to_lowercase()).or_else(|| self.var(name))
    }

    pub(crate) fn path_var(&self, name: &str) -> Option<Utf8PathBuf> {
        self.var(name).map(|path| self.directory.join(path))
    }

    pub(crate) fn client_name(&self) -> &'static str {
        if self.client == Client::Cli { "cli" } else { "mcp" }
    }

    /// The origin of `@wensity`. The project's setting counts only where the caller has none.
    pub(crate) fn wensity_origin(&self, configured: Option<&str>) -> Result<String> {
        let (text, source) = match (self.var(API_URL), configured) {
            (None, Some(configured)) => (configured, "`registry` in `wensity.json`"),
            (text, _) => (text.unwrap_or("https://ui.wensity.com"), "`WENSITY_API_URL`"),
        };
        Ok(parse_setting(text, source)?.origin().ascii_serialization())
    }

    pub(crate) fn shadcn_base(&self) -> Result<String> {
        let url = parse_setting(
            self.var("REGISTRY_URL").unwrap_or("https://ui.shadcn.com/r"),
            "`REGISTRY_URL`",
        )?;
        Ok(url.as_str().trim_end_matches('/').to_owned())
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.milliseconds("WENSITY_MCP_TIMEOUT_MS")
            .filter(|time| !time.is_zero())
            .unwrap_or(Duration::from_secs(20))
    }

    pub(crate) fn index_life(&self) -> Duration {
        self.milliseconds("WENSITY_MCP_CACHE_TTL_MS").unwrap_or(Duration::from_secs(60))
    }

    fn milliseconds(&self, name: &str) -> Option<Duration> {
        Some(Duration::from_millis(self.var(name)?.parse::<u32>().ok()?.into()))
    }

    /// Where the user's own settings are kept.
    pub fn config_directory(&self) -> Option<Utf8PathBuf> {
        let base = || {
            self.path_var("XDG_CONFIG_HOME")
                .or_else(|| Some(self.path_var("HOME")?.join(wensity_platform::files::CONFIG_HOME)))
        };
        self.path_var("WENSITY_CONFIG_HOME").or_else(|| Some(base()?.join("wensity")))
    }

    pub(crate) fn credentials_file(&self) -> Option<Utf8PathBuf> {
        self.path_var("WENSITY_CREDENTIALS_FILE")
            .or_else(|| Some(self.config_directory()?.join("credentials.json")))
    }
}

fn parse_setting(text: &str, source: &str) -> Result<Url> {
    let url = Url::parse(text).map_err(|cause| {
        Error::new(Code::ConfigInvalid, format!("{source} is not a URL: {cause}"))
            .hint("give it with its scheme, as in `https://host`")
    })?;
    check_url(&url, Code::ConfigInvalid)
        .map_err(|error| error.hint(format!("it comes from {source}")))?;
    Ok(url)
}
