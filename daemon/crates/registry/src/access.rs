//! Who may have what: tokens, grants, and what a registry's refusal means.

use std::borrow::Cow;
use std::time::Duration;

use camino::Utf8PathBuf;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use url::Url;
use wensity_base::{Code, Error, Result, limits};

use crate::caller::TOKEN;
use crate::credentials::OriginFile;
use crate::endpoint::{Endpoint, Place};
use crate::http::Reply;
use crate::item::parse_json;
use crate::{Freshness, STARTER, Session, WENSITY};

const WHOAMI_LIFE: Duration = Duration::from_secs(60);
/// Stands for the namespace of an item that was named by its URL.
const UNNAMED: &str = "its registry";
const MAX_REASON_BYTES: usize = 200;

/// How this machine stands with a registry.
pub struct Authentication {
    pub origin: String,
    /// `WENSITY_TOKEN`, `credentials file` or `registry settings`. `None` when nothing would be sent.
    pub source: Option<&'static str>,
    /// Why the registry is not known to accept it.
    pub problem: Option<Error>,
}

impl Authentication {
    pub fn is_accepted(&self) -> bool {
        self.source.is_some() && self.problem.is_none()
    }
}

impl Session {
    fn credentials(&self) -> Result<&OriginFile> {
        self.credentials
            .get_or_init(|| OriginFile::read(self.caller.credentials_file()))
            .as_ref()
            .map_err(Error::clone)
    }

    /// The token for an origin, and its source. A project's settings have no say in either.
    fn token_for(&self, origin: &str) -> Result<Option<(&str, &'static str)>> {
        if let Some(token) = self
            .caller
            .var(TOKEN)
            .filter(|_| self.caller.wensity_origin(None).is_ok_and(|own| own == origin))
        {
            return Ok(Some((token, TOKEN)));
        }
        let saved = self.credentials()?.get(origin, "token").and_then(Value::as_str);
        if saved.is_some_and(|token| bearer(token).is_err()) {
            let message = format!("the token that is saved for `{origin}` is damaged");
            return Err(Error::new(Code::ConfigInvalid, message)
                .hint("run `wensity login` for that registry again"));
        }
        Ok(saved.map(|token| (token, "credentials file")))
    }

    /// Public items need no token, so damaged credentials are reported only when a registry asks for one.
    fn usable_token_for(&self, origin: &str) -> Option<(&str, &'static str)> {
        self.token_for(origin).ok().flatten()
    }

    /// What is wrong with the user's files of tokens and grants.
    pub fn check_own_files(&self) -> Vec<Error> {
        let files = [self.caller.credentials_file(), self.trust_file()];
        files.into_iter().filter_map(|file| OriginFile::read(file).err()).collect()
    }

    pub(crate) fn headers_for(&self, endpoint: &Endpoint) -> Result<HeaderMap> {
        let (Place::Remote { headers, .. }, Some(origin)) = (&endpoint.place, endpoint.origin())
        else {
            return Ok(HeaderMap::new());
        };
        let mut headers = headers.clone();
        if !headers.contains_key(AUTHORIZATION) {
            headers.extend(
                self.usable_token_for(&origin)
                    .map(|(token, _)| bearer(token))
                    .transpose()?
                    .map(|value| (AUTHORIZATION, value)),
            );
        }
        Ok(headers)
    }

    /// With no token, a Pro item is refused without a request for it.
    pub(crate) async fn ensure_may_ask_for(&self, namespace: &str, name: &str) -> Result<()> {
        if namespace != WENSITY || self.usable_token_for(&self.wensity_origin()?).is_some() {
            return Ok(());
        }
        match self.index(namespace, Freshness::Cached).await {
            Ok(index) if index.get(name).is_some_and(|entry| entry.is_pro()) => {
                self.token_for(&self.wensity_origin()?)?;
                let error =
                    self.login_needed(&format!("`{namespace}/{name}` is a Pro item"), namespace);
                Err(error.hint("the hosted Wensity service probably gives Pro items only to its own CLI, the npm package `wensity`"))
            }
            Err(error) if error.code == Code::NetworkError => Err(error),
            _ => Ok(()),
        }
    }

    fn login_needed(&self, cause: &str, namespace: &str) -> Error {
        let error = Error::new(
            Code::AuthRequired,
            format!("{cause}, and this machine has no token for it"),
        )
        .hint(login_hint(namespace));
        match self.credentials().is_ok_and(OriginFile::is_foreign) {
            true => error.hint("the credentials file is the npm CLI's, whose fields are not public; one `wensity login` adds ours beside them"),
            false => error,
        }
    }

    /// What the registry says of a refusal, unless that repeats a credential.
    pub(crate) fn stated_reason(
        reply: &Reply,
        url: &Url,
        shown_url: &str,
        sent: &HeaderMap,
    ) -> Option<String> {
        let body: Value = serde_json::from_slice(&reply.body).ok()?;
        let texts = [&body["detail"], &body["message"], &body["error"]["message"]];
        let message = texts.into_iter().filter_map(Value::as_str).find(|it| !it.is_empty())?;
        let headers = sent.values().filter_map(|value| value.to_str().ok()?.rsplit(' ').next());
        // The URL as shown has no variable expanded in it.
        let expanded = url.path().split('/').filter(|part| !shown_url.contains(part));
        let mut secrets =
            headers.chain(expanded).map(Cow::from).chain(url.query_pairs().map(|(_, value)| value));
        let shown = &message[..message.floor_char_boundary(MAX_REASON_BYTES)];
        (!secrets.any(|secret| message.contains(&*secret)) && !message.contains(url.path()))
            .then(|| format!("the registry says: {shown:?}"))
    }

    /// For 401, 402 and 403.
    pub(crate) fn refusal(
        &self,
        endpoint: &Endpoint,
        namespace: Option<&str>,
        reply: &Reply,
        sent_credentials: bool,
    ) -> Error {
        let origin = endpoint.shown_origin();
        let namespace = namespace.unwrap_or(UNNAMED);
        if !sent_credentials
            && let Some(Err(damage)) = endpoint.origin().map(|origin| self.token_for(&origin))
        {
            return damage;
        }
        if reply.status != 401 {
            let error = Error::new(
                Code::EntitlementRequired,
                format!("`{origin}` does not give this account access to `{}`", endpoint.shown),
            );
            return error.hint(if sent_credentials {
                "check the account's plan or licence with the registry".to_owned()
            } else {
                login_hint(namespace)
            });
        }
        if let Some(other) = &reply.redirected_to {
            return Error::new(Code::AuthInvalid, format!("`{origin}` redirected to `{other}`, which wants credentials; they never follow a redirect to another origin"))
                .hint(format!("point {namespace} at `{other}` itself, if you trust it"));
        }
        if !sent_credentials {
            return self.login_needed(&format!("`{origin}` wants credentials"), namespace);
        }
        let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        let said = [&body["code"], &body["error"]["code"], &body["error"]]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or_default()
            .to_lowercase();
        let (code, cause) = match said {
            said if said.contains("revoked") => (Code::AuthRevoked, "has been revoked"),
            said if said.contains("user_missing") => {
                (Code::AuthUserMissing, "belongs to an account that is gone")
            }
            _ => (Code::AuthInvalid, "was not accepted"),
        };
        let remedy = match endpoint.has_own_headers() {
            true => format!(
                "check the `headers` of {namespace} in `registries`, and the variables that they name"
            ),
            false => format!("make a new token; {}", login_hint(namespace)),
        };
        Error::new(code, format!("the token for `{origin}` {cause}")).hint(remedy)
    }

    pub async fn authentication(&self, namespace: &str) -> Result<Authentication> {
        if namespace == STARTER || self.source(namespace)?.is_some() {
            let origin = if namespace == STARTER { "embedded" } else { "its sources" };
            return Ok(Authentication { origin: origin.to_owned(), source: None, problem: None });
        }
        let endpoint = self.check_endpoint(namespace).await?;
        let has_settings = matches!(&endpoint.place, Place::Remote { url, headers } if !headers.is_empty() || url.query().is_some());
        let token = endpoint.origin().map(|origin| self.token_for(&origin)).transpose()?.flatten();
        let token = token.filter(|_| !endpoint.has_own_authorization());
        let source =
            token.map(|(_, source)| source).or(has_settings.then_some("registry settings"));
        let problem = match source {
            Some(_) => self
                .shared
                .accepted_tokens
                .get(self.key_of(&endpoint)?, WHOAMI_LIFE, |_| self.check(&endpoint, namespace))
                .await
                .err(),
            None => Some(self.login_needed(&format!("{namespace} is not logged in"), namespace)),
        };
        Ok(Authentication { origin: endpoint.shown_origin().to_owned(), source, problem })
    }

    /// Checks the token and saves it. Returns the origin, the file and warnings.
    pub async fn login(
        &self,
        namespace: &str,
        token: &str,
    ) -> Result<(String, Utf8PathBuf, Vec<String>)> {
        let mut endpoint = self.check_endpoint(namespace).await?;
        let origin = remote_origin(&endpoint, namespace)?;
        if namespace == WENSITY && origin != self.caller.wensity_origin(None)? {
            let message = format!(
                "this project's `wensity.json` would send your Wensity token to `{origin}`"
            );
            return Err(Error::new(Code::TrustRequired, message)
                .hint(format!("if that is right, log in with `WENSITY_API_URL={origin}` set"))
                .hint("to log in to Wensity itself, run the command outside this project")
                .detail("origin", origin));
        }
        let mut warnings = Vec::new();
        if endpoint.has_own_authorization() {
            warnings.push(format!("the `Authorization` header of {namespace} in `registries` is sent instead of this token; remove it"));
        }
        // A file that cannot take the token is reported before the token is sent anywhere.
        self.credentials()?;
        match self.usable_token_for(&origin) {
            Some((_, TOKEN)) => {
                warnings.push(format!("`{TOKEN}` is set, and is sent instead of this token"))
            }
            Some((old, _)) if old != token => {
                warnings.push("it replaces the token that was saved for this origin".to_owned())
            }
            _ => {}
        }
        if let Place::Remote { headers, .. } = &mut endpoint.place {
            headers.insert(AUTHORIZATION, bearer(token)?);
        }
        self.check(&endpoint, namespace).await?;
        let file = OriginFile::update(self.caller.credentials_file(), |origins| {
            drop(origins.insert(origin, json!({ "token": token })))
        })?;
        Ok((endpoint.shown_origin().to_owned(), file, warnings))
    }

    /// Returns the origin, and whether a token was saved for it.
    pub async fn logout(&self, namespace: &str) -> Result<(String, bool)> {
        let endpoint = match namespace {
            WENSITY => self.check_endpoint(namespace).await?,
            _ => self.ungranted_endpoint(namespace, "registry").await?,
        };
        let origin = remote_origin(&endpoint, namespace)?;
        let was_saved = self.credentials()?.get(&origin, "token").is_some();
        if was_saved {
            OriginFile::update(self.caller.credentials_file(), |origins| {
                drop(origins.shift_remove(&origin))
            })?;
        }
        Ok((endpoint.shown_origin().to_owned(), was_saved))
    }

    /// Where a token is checked: `whoami` at Wensity, the index elsewhere.
    async fn check_endpoint(&self, namespace: &str) -> Result<Endpoint> {
        match Url::parse(&format!(
            "{}/api/cli/whoami",
            if namespace == WENSITY { self.wensity_origin()? } else { String::new() }
        )) {
            Ok(url) => Ok(Endpoint::at(url)),
            Err(_) => self.endpoint(namespace, "registry").await,
        }
    }

    /// The body of `whoami` is not public. An index must be JSON, or it may be a sign-in page.
    async fn check(&self, endpoint: &Endpoint, namespace: &str) -> Result<()> {
        let reply = self.fetch(endpoint, Some(namespace), limits::INDEX_BYTES, None).await?;
        let is_index = |reply: &Reply| parse_json::<IgnoredAny>(&reply.body, "", "").is_ok();
        reply.filter(|reply| namespace == WENSITY || is_index(reply)).map(drop).ok_or_else(|| {
            Error::new(Code::RegistryInvalid, format!("the token cannot be checked: there is no index at `{}`", endpoint.shown))
                .hint("check the token and the registry's address; without an index, send the token through `headers` in `registries`")
        })
    }
}

fn login_hint(namespace: &str) -> String {
    let command = match namespace {
        WENSITY => "wensity login".to_owned(),
        UNNAMED => return "give its registry a namespace in `registries`, where `headers` and `params` can carry a token".to_owned(),
        _ => format!("wensity login {namespace}"),
    };
    format!("run `{command}` in a terminal, and never paste a token into a chat")
}

fn bearer(token: &str) -> Result<HeaderValue> {
    let value = HeaderValue::try_from(format!("Bearer {token}"))
        .ok()
        .filter(|_| !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()));
    let mut value = value.ok_or_else(|| {
        Error::new(
            Code::InvalidInput,
            "the token is empty, or holds a space or a character that cannot be sent",
        )
        .hint("copy it again")
    })?;
    value.set_sensitive(true);
    Ok(value)
}

pub(crate) fn remote_origin(endpoint: &Endpoint, namespace: &str) -> Result<String> {
    endpoint.origin().ok_or_else(|| {
        Error::new(
            Code::InvalidInput,
            format!("{namespace} is on this machine, and needs no credentials"),
        )
        .hint("name a remote registry")
    })
}
