//! The loopback listener, and the task that saves while it runs.

mod api;
mod guard;

use std::io::ErrorKind;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::{JoinHandle, spawn_blocking};
use wensity_base::{Code, Error, Result};

use self::guard::AllowedOrigins;
use crate::hub::Hub;

/// Gathers a burst of changes into one write, and keeps that write out of the way of a delivery.
const SAVE_DELAY: Duration = Duration::from_millis(100);
/// A client that never finishes its request must not hold up a stop.
const STOP_GRACE: Duration = Duration::from_millis(500);

pub struct Listening<'a> {
    /// 0 takes any free port.
    pub port: u16,
    /// Besides loopback ones, separated by commas.
    pub allowed_origins: &'a str,
}

pub struct Server {
    hub: Arc<Hub>,
    url: String,
    stop: oneshot::Sender<()>,
    serving: JoinHandle<()>,
    saving: JoinHandle<()>,
}

impl Server {
    pub async fn start(
        hub: Arc<Hub>,
        Listening { port, allowed_origins }: Listening<'_>,
    ) -> Result<Self> {
        let origins = AllowedOrigins::parse(allowed_origins)?;
        let unavailable = |error: std::io::Error| {
            let cause = if error.kind() == ErrorKind::AddrInUse {
                "it is in use".to_owned()
            } else {
                error.to_string()
            };
            Error::new(Code::PortUnavailable, format!("the hub cannot listen on port {port}: {cause}"))
                .hint("free the port, or set `WENSITY_HUB_PORT` to another and give `<Devtools>` the same `hubUrl`")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(unavailable)?;
        let url = format!("http://{}", listener.local_addr().map_err(unavailable)?);
        let (stop, stopped) = oneshot::channel();
        let routes = api::routes(hub.clone())
            .layer(axum::middleware::from_fn_with_state(origins, guard::admit));
        let server =
            axum::serve(listener, routes).with_graceful_shutdown(async { drop(stopped.await) });
        let serving = tokio::spawn(async { drop(server.await) });
        Ok(Self { saving: tokio::spawn(keep_saved(hub.clone())), hub, url, stop, serving })
    }

    pub fn hub(&self) -> &Arc<Hub> {
        &self.hub
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Returns once the port is free and every history is on disk.
    pub async fn stop(self) {
        let Self { hub, stop, serving, saving, .. } = self;
        drop(stop);
        let _ = tokio::time::timeout(STOP_GRACE, serving).await;
        saving.abort();
        hub.dismiss_agents();
        let _ = spawn_blocking(move || hub.save()).await;
    }
}

async fn keep_saved(hub: Arc<Hub>) {
    let mut changes = hub.changes.subscribe();
    changes.mark_changed();
    while changes.changed().await.is_ok() {
        tokio::time::sleep(SAVE_DELAY).await;
        changes.mark_unchanged();
        let hub = hub.clone();
        let _ = spawn_blocking(move || hub.save()).await;
    }
}
