//! Reads one file of a registry, remote or local.

use std::io::Read;

use camino::Utf8Path;
use reqwest::StatusCode;
use wensity_base::limits::Limit;
use wensity_base::{Code, Error, Result};

use crate::endpoint::{Endpoint, Place};
use crate::http::{Reply, Request};
use crate::{Session, WENSITY, query};

impl Session {
    /// `None` if there is no such file.
    pub(crate) async fn fetch(
        &self,
        endpoint: &Endpoint,
        namespace: Option<&str>,
        limit: Limit,
        etag: Option<&str>,
    ) -> Result<Option<Reply>> {
        let url = match &endpoint.place {
            Place::Local(path) => return read_local(path, &endpoint.shown, limit),
            Place::Remote { url, .. } => url,
        };
        let is_wensity = namespace.is_none_or(|namespace| namespace == WENSITY)
            && endpoint.origin() == self.wensity_origin().ok();
        let headers = self.headers_for(endpoint)?;
        let request = Request {
            caller: &self.caller,
            url,
            headers: &headers,
            etag,
            is_wensity,
            limit,
            arriving: &self.arriving,
            shown: (&endpoint.shown, endpoint.shown_origin()),
        };
        let reply = self.shared.network.get(&request).await?;
        let reason = |reply: &Reply| Self::stated_reason(reply, url, &endpoint.shown, &headers);
        match reply.status.as_u16() {
            200..300 => Ok(Some(reply)),
            304 if etag.is_some() => Ok(Some(reply)),
            404 => Ok(None),
            410 => reason(&reply).map_or(Ok(None), |reason| {
                Err(Error::new(
                    Code::UnknownItem,
                    format!("`{}` is gone; {reason}", endpoint.shown),
                ))
            }),
            401..=403 => {
                let has_token_in_url = match namespace {
                    Some(_) => url.query().is_some(),
                    None => query::secrets(url).next().is_some(),
                };
                let sent_credentials = !headers.is_empty() || has_token_in_url;
                let mut error = self.refusal(endpoint, namespace, &reply, sent_credentials);
                if namespace.is_none() && !sent_credentials && reply.redirected_to.is_none() {
                    error.hints.insert(0, token_in_url_hint(&endpoint.shown));
                }
                error.hints.extend(reason(&reply));
                Err(error)
            }
            _ => Err(Error::new(
                Code::NetworkError,
                format!("`{}` answered {}", endpoint.shown, reply.status),
            )
            .hint(reason(&reply).unwrap_or_else(|| "check the registry's address".to_owned()))),
        }
    }
}

fn token_in_url_hint(id: &str) -> String {
    let separator = if id.contains('?') { '&' } else { '?' };
    format!(
        "a token in an address is never saved; give it each time, as in `wensity update '{id}{separator}token=…'`"
    )
}

fn read_local(path: &Utf8Path, shown: &str, limit: Limit) -> Result<Option<Reply>> {
    if !path.is_file() {
        return Ok(None);
    }
    let mut body = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(limit.max as u64 + 1).read_to_end(&mut body));
    let size = read.map_err(|cause| {
        Error::new(Code::RegistryInvalid, format!("cannot read `{shown}`: {cause}"))
            .hint("check the file's permissions")
    })?;
    limit.check(size, format_args!("`{shown}`"))?;
    Ok(Some(Reply { status: StatusCode::OK, body, etag: None, redirected_to: None }))
}
