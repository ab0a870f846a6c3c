//! The network policy: time-outs, retries, redirects, limits on size and on requests in flight.

mod arriving;
mod clients;
mod origins;
mod urls;

use std::error::Error as _;
use std::time::{Duration, SystemTime};

use reqwest::header::{self, HeaderMap};
use reqwest::{Response, StatusCode};
use url::Url;
use wensity_base::limits::Limit;
use wensity_base::{Code, Error, Result};

pub(crate) use self::arriving::Arriving;
use self::clients::Clients;
use self::origins::Origins;
use self::urls::may_redirect;
pub(crate) use self::urls::{check_url, is_loopback};
use crate::Caller;

/// As shadcn asks, since a registry may serve a page and an item at one address.
const ACCEPTED: &str = "application/vnd.shadcn.v1+json, application/json;q=0.9";
const ATTEMPTS: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const MAX_REDIRECTS: usize = 5;
const MAX_ERROR_BYTES: usize = 16 << 10;

#[derive(Default)]
pub(crate) struct Network {
    clients: Clients,
    origins: Origins,
}

pub(crate) struct Request<'a> {
    pub caller: &'a Caller,
    pub url: &'a Url,
    /// These never leave the URL's origin.
    pub headers: &'a HeaderMap,
    pub etag: Option<&'a str>,
    pub is_wensity: bool,
    pub limit: Limit,
    pub arriving: &'a Arriving,
    /// What messages call the URL, and its origin.
    pub shown: (&'a str, &'a str),
}

/// A final answer: a success, 304, or a 4xx other than 429.
pub(crate) struct Reply {
    pub status: StatusCode,
    pub body: Vec<u8>,
    pub etag: Option<String>,
    /// The other origin that gave it, after a redirect.
    pub redirected_to: Option<String>,
}

enum Failure {
    Final(Error),
    /// Worth another attempt.
    Passing {
        cause: String,
        status: Option<StatusCode>,
        retry_after: Option<Duration>,
    },
}

impl Network {
    pub(crate) async fn get(&self, request: &Request<'_>) -> Result<Reply> {
        let origin = self.origins.get(request.url, request.is_wensity);
        let mut attempt = 0;
        loop {
            let permit = origin.enter().await;
            let attempts = match origin.open_for() {
                None => ATTEMPTS,
                Some(_) if request.caller.permissions().may_retry_failing_origin => 1,
                Some(left) => {
                    let mut error = unreachable(request, "it has failed five times in a row");
                    error.retry_after_seconds = Some(whole_seconds(left));
                    return Err(error);
                }
            };
            let timeout = request.caller.timeout();
            let timed_out = |_| {
                Err(Failure::Passing {
                    cause: format!("no answer within {timeout:?}"),
                    status: None,
                    retry_after: None,
                })
            };
            let outcome =
                tokio::time::timeout(timeout, self.follow(request)).await.unwrap_or_else(timed_out);
            drop(permit);
            attempt += 1;
            let (cause, status, retry_after) = match outcome {
                Ok(reply) => {
                    origin.succeeded();
                    return Ok(reply);
                }
                Err(Failure::Final(error)) => return Err(error),
                Err(Failure::Passing { cause, status, retry_after }) => {
                    (cause, status, retry_after)
                }
            };
            let is_retried =
                status.is_none_or(|status| [429, 502, 503, 504].contains(&status.as_u16()));
            let is_too_long = retry_after.is_some_and(|wait| wait > LONGEST_WAIT);
            if is_retried && !is_too_long && attempt < attempts {
                let backoff =
                    (FIRST_BACKOFF * 2u32.pow(attempt - 1)).mul_f64(0.5 + fastrand::f64());
                tokio::time::sleep(retry_after.unwrap_or(backoff)).await;
            } else if is_too_long || status == Some(StatusCode::TOO_MANY_REQUESTS) {
                return Err(rate_limited(request, retry_after));
            } else {
                origin.failed();
                return Err(unreachable(request, &cause));
            }
        }
    }

    async fn follow(&self, request: &Request<'_>) -> Result<Reply, Failure> {
        let mut url = request.url.clone();
        let mut has_left = false;
        for _ in 0..=MAX_REDIRECTS {
            let client = self.clients.get(request.caller, &url).map_err(Failure::Final)?;
            let name = request.caller.client_name();
            let mut builder = client.get(url.clone()).header(header::ACCEPT, ACCEPTED);
            builder = builder.header(
                header::USER_AGENT,
                format!("wensity-{name}/{}", env!("CARGO_PKG_VERSION")),
            );
            if !has_left {
                builder = builder.headers(request.headers.clone());
            }
            if request.is_wensity {
                builder = builder.header("x-wensity-client", name);
            }
            if let Some(etag) = request.etag {
                builder = builder.header(header::IF_NONE_MATCH, etag);
            }
            let response = builder.send().await.map_err(passing)?;
            if !response.status().is_redirection() || response.status() == StatusCode::NOT_MODIFIED
            {
                return read(
                    response,
                    request,
                    has_left.then(|| url.origin().ascii_serialization()),
                )
                .await;
            }
            url = redirect_target(&response, &url, request).map_err(Failure::Final)?;
            has_left |= url.origin() != request.url.origin();
        }
        Err(Failure::Final(unreachable(request, "it redirects more than five times")))
    }
}

fn redirect_target(response: &Response, from: &Url, request: &Request<'_>) -> Result<Url> {
    if request.is_wensity {
        return Err(unreachable(
            request,
            "it answered with a redirect, and Wensity's are never followed",
        ));
    }
    let target =
        text_header(response, header::LOCATION).and_then(|location| from.join(location).ok());
    let target = target.ok_or_else(|| unreachable(request, "it redirects to nowhere"))?;
    if !may_redirect(from, &target) {
        return Err(unreachable(
            request,
            &format!(
                "it redirects to `{}`, which is not allowed",
                target.origin().ascii_serialization()
            ),
        ));
    }
    Ok(target)
}

async fn read(
    mut response: Response,
    request: &Request<'_>,
    redirected_to: Option<String>,
) -> Result<Reply, Failure> {
    let status = response.status();
    if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
        let retry_after = text_header(&response, header::RETRY_AFTER).and_then(parse_retry_after);
        return Err(Failure::Passing {
            cause: format!("it answered {status}"),
            status: Some(status),
            retry_after,
        });
    }
    let check = |size: usize| {
        request.limit.check(size, format_args!("`{}`", request.shown.0)).map_err(Failure::Final)
    };
    let announced = response.content_length().filter(|_| status.is_success()).unwrap_or(0) as usize;
    check(announced)?;
    let etag = text_header(&response, header::ETAG).map(str::to_owned);
    let mut body = Vec::new();
    let mut share = request.arriving.share();
    while let Some(chunk) = response.chunk().await.map_err(passing)? {
        check(body.len() + chunk.len())?;
        share.grow(chunk.len()).map_err(Failure::Final)?;
        body.extend_from_slice(&chunk);
        if !status.is_success() && body.len() > MAX_ERROR_BYTES {
            break;
        }
    }
    Ok(Reply { status, body, etag, redirected_to })
}

fn text_header(response: &Response, name: header::HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

fn parse_retry_after(text: &str) -> Option<Duration> {
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
    text.trim()
        .parse()
        .map(Duration::from_secs)
        .ok()
        .or_else(|| httpdate::parse_http_date(text).ok().map(until))
}

/// The innermost cause says the most, and the URL may hold a secret.
fn passing(error: reqwest::Error) -> Failure {
    let error = error.without_url();
    let innermost = std::iter::successors(error.source(), |cause| (*cause).source()).last();
    Failure::Passing {
        cause: innermost.map_or_else(|| error.to_string(), ToString::to_string),
        status: None,
        retry_after: None,
    }
}

fn unreachable(request: &Request<'_>, cause: &str) -> Error {
    let hint = if cause.contains("certificate") {
        "for a private certificate authority, set `NODE_EXTRA_CA_CERTS` or `SSL_CERT_FILE`"
    } else {
        "check the network, the proxy settings and the registry's address"
    };
    Error::new(Code::NetworkError, format!("could not reach `{}`: {cause}", request.shown.1))
        .hint(hint)
}

fn rate_limited(request: &Request<'_>, retry_after: Option<Duration>) -> Error {
    let seconds = retry_after.map(whole_seconds);
    let mut error =
        Error::new(Code::RateLimited, format!("`{}` asks for fewer requests", request.shown.1))
            .hint(seconds.map_or("try again later".to_owned(), |seconds| {
                format!("try again in {seconds} s")
            }));
    error.retry_after_seconds = seconds;
    error
}

fn whole_seconds(time: Duration) -> u32 {
    time.as_secs_f64().ceil() as u32
}
