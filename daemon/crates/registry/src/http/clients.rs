//! One HTTP client for each combination of proxy and certificate settings that callers bring.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use camino::Utf8PathBuf;
use indexmap::IndexMap;
use reqwest::{Certificate, Client, NoProxy, Proxy, redirect};
use url::Url;
use wensity_base::{Code, Error, Result};

use crate::Caller;

const KEPT: usize = 16;
const IDLE_CONNECTION_LIFE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct Clients(Mutex<IndexMap<Settings, Client>>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Settings {
    /// Without it the system's roots, which take milliseconds and megabytes to load, are left alone.
    needs_tls: bool,
    proxy: Option<String>,
    no_proxy: Option<String>,
    only_roots: Option<(Utf8PathBuf, Option<SystemTime>)>,
    extra_roots: Option<(Utf8PathBuf, Option<SystemTime>)>,
}

impl Clients {
    pub(super) fn get(&self, caller: &Caller, url: &Url) -> Result<Client> {
        let is_https = url.scheme() == "https";
        let no_proxy = caller.proxy_var("NO_PROXY");
        // reqwest matches `*` against names, and not against IP addresses.
        let is_direct = no_proxy.is_some_and(|list| list.split(',').any(|host| host.trim() == "*"));
        let own = || caller.proxy_var(if is_https { "HTTPS_PROXY" } else { "HTTP_PROXY" });
        let proxy = socks_proxy(caller).or_else(|| own().map(str::to_owned)).filter(|_| !is_direct);
        let needs_tls = is_https || proxy.as_ref().is_some_and(|it| it.starts_with("https:"));
        let roots = |name| {
            let path = caller.path_var(name).filter(|_| needs_tls)?;
            let changed = path.metadata().and_then(|file| file.modified()).ok();
            Some((path, changed))
        };
        let settings = Settings {
            needs_tls,
            proxy,
            no_proxy: no_proxy.map(str::to_owned),
            only_roots: roots("SSL_CERT_FILE"),
            extra_roots: roots("NODE_EXTRA_CA_CERTS"),
        };
        let mut clients = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(client) = clients.get(&settings) {
            return Ok(client.clone());
        }
        let client = build(&settings)?;
        if clients.len() >= KEPT {
            clients.shift_remove_index(0);
        }
        clients.insert(settings, client.clone());
        Ok(client)
    }
}

/// As for shadcn, `ALL_PROXY` counts only if it is a SOCKS proxy, which then comes first and looks up the names.
fn socks_proxy(caller: &Caller) -> Option<String> {
    match caller.proxy_var("ALL_PROXY")?.split_once("://")? {
        ("socks" | "socks5" | "socks5h", address) => Some(format!("socks5h://{address}")),
        ("socks4" | "socks4a", address) => Some(format!("socks4a://{address}")),
        _ => None,
    }
}

fn build(settings: &Settings) -> Result<Client> {
    #[expect(deprecated, reason = "the post-quantum provider needs cmake and a far longer build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // `no_proxy` stops reqwest from reading the daemon's own environment.
    let mut builder = Client::builder()
        .no_proxy()
        .redirect(redirect::Policy::none())
        .pool_idle_timeout(IDLE_CONNECTION_LIFE);
    if let Some(proxy) = &settings.proxy {
        let proxy = Proxy::all(proxy).map_err(|_| {
            invalid(
                "the proxy's address is not a URL",
                "`HTTPS_PROXY`, `HTTP_PROXY` and `ALL_PROXY`",
            )
        })?;
        builder = builder
            .proxy(proxy.no_proxy(settings.no_proxy.as_deref().and_then(NoProxy::from_string)));
    }
    let extra = certificates(settings.extra_roots.as_ref(), "`NODE_EXTRA_CA_CERTS`")?;
    builder = if settings.only_roots.is_some() || !settings.needs_tls {
        builder.tls_certs_only(
            certificates(settings.only_roots.as_ref(), "`SSL_CERT_FILE`")?.into_iter().chain(extra),
        )
    } else {
        builder.tls_certs_merge(extra)
    };
    builder.build().map_err(|cause| {
        invalid(
            &format!("cannot set up TLS: {cause}"),
            "the system's certificates, or set `SSL_CERT_FILE`",
        )
    })
}

fn certificates(
    file: Option<&(Utf8PathBuf, Option<SystemTime>)>,
    variable: &str,
) -> Result<Vec<Certificate>> {
    let Some((path, _)) = file else { return Ok(Vec::new()) };
    let pem = std::fs::read(path)
        .map_err(|cause| invalid(&format!("cannot read `{path}`: {cause}"), variable))?;
    let certificates = Certificate::from_pem_bundle(&pem).ok().filter(|found| !found.is_empty());
    certificates.ok_or_else(|| invalid(&format!("`{path}` holds no PEM certificate"), variable))
}

fn invalid(message: &str, what_to_check: &str) -> Error {
    Error::new(Code::ConfigInvalid, message).hint(format!("check {what_to_check}"))
}
