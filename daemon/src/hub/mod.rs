//! The browser hub inside the daemon. Until it is asked for it is one empty slot: no port, no task and no timer.

pub(crate) mod report;

use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::task::JoinHandle;
use wensity_base::{Code, Error, Result};
use wensity_hub::{Hub, Listening, Roots, Server};
use wensity_planner::HUB_PORT;
use wensity_platform::socket::Socket;
use wensity_proto::runtime::HUB_SOCKET;

use crate::call::Call;
use crate::process::connection;
use crate::state::Daemon;
use crate::{scope, service};

const ALLOWED_ORIGINS: &str = "WENSITY_HUB_ALLOWED_ORIGINS";
const DEFAULT_PORT: u16 = 4200;

#[derive(Default)]
pub(crate) struct HubSlot(Mutex<Option<Running>>);

struct Running {
    server: Server,
    /// The name that all versions share, and the task that serves it. A private daemon has neither.
    socket: Option<(Socket, JoinHandle<()>)>,
}

impl HubSlot {
    pub(crate) fn is_on(&self) -> bool {
        !self.0.try_lock().is_ok_and(|running| running.is_none())
    }

    /// The hub and its URL.
    pub(crate) async fn running(&self) -> Option<(Arc<Hub>, String)> {
        self.0
            .lock()
            .await
            .as_ref()
            .map(|Running { server, .. }| (server.hub().clone(), server.url().to_owned()))
    }

    /// False when it was off. Its history is on disk by the time that this returns.
    pub(crate) async fn stop(&self) -> bool {
        let mut slot = self.0.lock().await;
        let Some(Running { server, socket }) = slot.take() else { return false };
        if let Some((socket, serving)) = socket {
            serving.abort();
            socket.remove();
        }
        server.stop().await;
        true
    }
}

/// The hub, started with the caller's settings if it was off.
pub(crate) async fn started(call: &Call) -> Result<Arc<Hub>> {
    let mut slot = call.daemon.hub.0.lock().await;
    if let Some(running) = &*slot {
        return Ok(running.server.hub().clone());
    }
    let hub = unstarted(call)?;
    let listening = Listening {
        port: port(call)?,
        allowed_origins: call.env(ALLOWED_ORIGINS).unwrap_or_default(),
    };
    let server = Server::start(hub.clone(), listening).await?;
    match call.daemon.socket.as_deref().map(|own| listen(&call.daemon, own)).transpose() {
        Ok(socket) => *slot = Some(Running { server, socket }),
        Err(error) => {
            server.stop().await;
            return Err(error);
        }
    }
    Ok(hub)
}

/// The running hub, or else one that only reads what was saved, and the URL that it has or would have.
pub(crate) async fn for_reading(call: &Call) -> Result<(Arc<Hub>, String)> {
    match call.daemon.hub.running().await {
        Some(running) => Ok(running),
        None => Ok((unstarted(call)?, format!("http://127.0.0.1:{}", port(call)?))),
    }
}

/// The caller's registered projects.
pub(crate) fn roots(call: &Call) -> Result<Roots> {
    let directory =
        scope::caller(call, call.directory()?.to_owned()).config_directory().ok_or_else(|| {
            Error::new(Code::ConfigInvalid, "there is no home directory")
                .hint("set `WENSITY_CONFIG_HOME`")
        })?;
    Ok(Roots::in_config_directory(&directory))
}

fn unstarted(call: &Call) -> Result<Arc<Hub>> {
    let daemon = Arc::downgrade(&call.daemon);
    let now = move || {
        daemon.upgrade().map_or(0, |daemon| daemon.clock.now().as_millisecond().unsigned_abs())
    };
    Ok(Hub::new(roots(call)?, now))
}

fn port(call: &Call) -> Result<u16> {
    call.env(HUB_PORT).map_or(Ok(DEFAULT_PORT), |port| port.trim().parse()).map_err(|_| {
        Error::new(Code::InvalidInput, format!("`{HUB_PORT}` is not a port"))
            .hint("set it to a number up to 65535")
    })
}

fn listen(daemon: &Arc<Daemon>, own_socket: &std::path::Path) -> Result<(Socket, JoinHandle<()>)> {
    let unavailable = |cause: &dyn std::fmt::Display| {
        Error::new(Code::PortUnavailable, format!("the hub cannot take its socket: {cause}"))
            .hint("run `wensity hub stop`, then try again")
    };
    let socket = Socket::bind(&own_socket.with_file_name(HUB_SOCKET))
        .map_err(|error| unavailable(&error))?;
    let socket =
        socket.ok_or_else(|| unavailable(&"another version of wensity is running a hub"))?;
    let connections = connection::accept_all(&socket, &daemon.connections)
        .map_err(|error| unavailable(&error))?;
    Ok((socket, tokio::spawn(service::serve(daemon.clone(), connections))))
}

/// The port that the caller has chosen, which the widget and an agent must then be told.
pub(crate) fn unusual_port(call: &Call) -> Option<u16> {
    port(call).ok().filter(|port| ![0, DEFAULT_PORT].contains(port))
}
