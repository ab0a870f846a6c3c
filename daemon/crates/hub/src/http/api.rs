//! The routes that a widget calls, and the widget's own files.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use include_dir::{Dir, include_dir};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use wensity_base::{Code, Error};

use crate::detector;
use crate::hub::Hub;
use crate::project::{Dispatched, Move};
use crate::snapshot::{Dispatch, Report, page_of};
use crate::workflow::Phase;

const MAX_BODY_BYTES: usize = 1 << 20;
static WIDGET: Dir = include_dir!("$CARGO_MANIFEST_DIR/widget");

type Shared = State<Arc<Hub>>;
type Body = Result<Bytes, BytesRejection>;
type Answer = Result<Response, Refusal>;

pub(super) struct Refusal(pub StatusCode, pub String);

pub(super) fn routes(hub: Arc<Hub>) -> Router {
    let health =
        json!({ "status": "ok", "service": "wensity-hub", "version": env!("CARGO_PKG_VERSION") });
    Router::new()
        .route("/api/health", get(move || std::future::ready(ok(&health))))
        .route("/api/guides", get(async || ok(&detector::guides().collect())))
        .route("/api/snapshot", post(snapshot))
        .route("/api/projects/{id}/status", get(status))
        .route("/api/projects/{id}/workflow", get(workflow))
        .route("/api/projects/{id}/impact", get(impact))
        .route("/api/projects/{id}/impact/reset", post(reset_impact))
        .route("/api/projects/{id}/dispatch", post(dispatch))
        .route("/api/projects/{id}/issues/{issue}/{action}", post(advance))
        .route("/widget/{*file}", get(widget))
        .fallback(async || not_found())
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(hub)
}

/// `?status` spares the page a second request, which is much of what an idle widget costs.
async fn snapshot(State(hub): Shared, uri: Uri, body: Body) -> Answer {
    let report: Report = parse(body)?;
    let id = report.project_id.clone();
    let page = page_of(&report.page_url).to_owned();
    hub.receive(report)?;
    let mut answer = json!({ "received": true, "projectId": id });
    if uri.query() == Some("status") {
        hub.read(&id, |project, now| {
            let on_page = project.history.issues.iter().filter(|it| it.page_url == page);
            let verifying: Vec<_> = on_page.filter(|it| it.phase == Phase::Verifying).collect();
            answer["status"] = json!(project.status(now));
            answer["verifying"] = json!(verifying);
        })?;
    }
    ok(&answer)
}

async fn status(State(hub): Shared, Path(id): Path<String>) -> Answer {
    ok(&json!(hub.read(&id, |project, now| project.status(now))?))
}

async fn workflow(State(hub): Shared, Path(id): Path<String>) -> Answer {
    ok(&hub.read(&id, |project, _| {
        let history = &project.history;
        json!({
            "schemaVersion": 1,
            "projectId": id,
            "revision": history.revision,
            "impactResetAt": history.ledger.reset_at,
            "impactReceipts": history.ledger.receipts,
            "issues": history.issues,
        })
    })?)
}

async fn impact(State(hub): Shared, Path(id): Path<String>) -> Answer {
    ok(&json!(hub.impact(&id)?))
}

async fn reset_impact(State(hub): Shared, Path(id): Path<String>, body: Body) -> Answer {
    ignore(body)?;
    hub.change(&id, |project, now| {
        project.history.ledger.reset(now);
        project.history.revision += 1;
    })?;
    ok(&json!({ "reset": true, "projectId": id }))
}

async fn dispatch(State(hub): Shared, Path(id): Path<String>, body: Body) -> Answer {
    let request: Dispatch = parse(body)?;
    let (code, queue_depth) = hub
        .change(&id, |project, now| {
            (project.dispatch(&request, now), project.status(now).queue_depth)
        })
        .unwrap_or((Dispatched::AgentNotWatching, 0));
    let status = match code {
        Dispatched::Queued => StatusCode::OK,
        Dispatched::QueueFull => StatusCode::TOO_MANY_REQUESTS,
        Dispatched::AgentNotWatching | Dispatched::InvalidIssue => StatusCode::CONFLICT,
    };
    Ok(respond(
        status,
        &json!({ "ok": status.is_success(), "code": code, "projectId": id, "queueDepth": queue_depth }),
    ))
}

async fn advance(
    State(hub): Shared,
    Path((id, issue_id, action)): Path<(String, String, String)>,
    body: Body,
) -> Answer {
    let (asked, done) = match action.as_str() {
        "verify" => (Move::Verify, "verifying"),
        "dismiss" => (Move::Dismiss, "dismissed"),
        _ => return Err(not_found()),
    };
    ignore(body)?;
    hub.advance(&id, &issue_id, asked)?;
    ok(&json!({ done: true, "projectId": id, "issueId": issue_id }))
}

async fn widget(Path(file): Path<String>) -> Answer {
    let file = WIDGET.get_file(file).ok_or_else(not_found)?;
    Ok(([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], file.contents())
        .into_response())
}

fn parse<T: DeserializeOwned>(body: Body) -> Result<T, Refusal> {
    let bytes = body.map_err(|rejection| Refusal(rejection.status(), rejection.body_text()))?;
    serde_json::from_slice(&bytes)
        .map_err(|error| Refusal(StatusCode::BAD_REQUEST, error.to_string()))
}

/// A body that says nothing may be left out, but not be broken.
fn ignore(body: Body) -> Result<(), Refusal> {
    if body.as_ref().is_ok_and(Bytes::is_empty) { Ok(()) } else { parse(body).map(|IgnoredAny| ()) }
}

fn ok(body: &Value) -> Answer {
    Ok(respond(StatusCode::OK, body))
}

fn respond(status: StatusCode, body: &Value) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body.to_string()).into_response()
}

fn not_found() -> Refusal {
    Refusal(StatusCode::NOT_FOUND, "no such route".into())
}

impl From<Error> for Refusal {
    /// The hints and suggestions stay behind: they name other projects.
    fn from(error: Error) -> Self {
        let is_full = error.code == Code::LimitExceeded;
        Self(
            if is_full { StatusCode::TOO_MANY_REQUESTS } else { StatusCode::NOT_FOUND },
            error.to_string(),
        )
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        respond(self.0, &json!({ "error": self.1 }))
    }
}
