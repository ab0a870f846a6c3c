//! The gRPC service: each call gets a task of its own, which outlives the client.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use futures_util::{FutureExt, Stream, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::server::Connected;
use tonic::{Response, Status, Streaming};
use wensity_base::{Code, Error};
use wensity_proto::MAX_REQUEST_BYTES;
use wensity_proto::v1::reply::Outcome;
use wensity_proto::v1::wensity_server::{Wensity, WensityServer};
use wensity_proto::v1::{
    Caller, ClientMessage, DirectoryView, Reply, ServerMessage, client_message, server_message,
};

use crate::call::{Call, Outgoing};
use crate::error::{panicked, to_failure};
use crate::state::Daemon;
use crate::{operations, test_hooks};

pub(crate) async fn serve<Io>(daemon: Arc<Daemon>, connections: impl Stream<Item = Io>)
where
    Io: AsyncRead + AsyncWrite + Connected + Send + Unpin + 'static,
{
    let service = WensityServer::new(Service(daemon)).max_decoding_message_size(MAX_REQUEST_BYTES);
    let connections = connections.map(Ok::<_, std::io::Error>);
    let _ = tonic::transport::Server::builder().serve_with_incoming(service, connections).await;
}

struct Service(Arc<Daemon>);

#[tonic::async_trait]
impl Wensity for Service {
    type CallStream = UnboundedReceiverStream<Result<ServerMessage, Status>>;

    async fn call(
        &self,
        request: tonic::Request<Streaming<ClientMessage>>,
    ) -> Result<Response<Self::CallStream>, Status> {
        let daemon = self.0.clone();
        if *daemon.stopped_listening.borrow() {
            return Err(Status::unavailable("the daemon is exiting"));
        }
        let (outgoing, messages) = mpsc::unbounded_channel();
        let active = daemon.calls.enter();
        tokio::spawn(async move {
            answer(daemon, request.into_inner(), outgoing).await;
            drop(active);
        });
        Ok(Response::new(UnboundedReceiverStream::new(messages)))
    }
}

async fn answer(daemon: Arc<Daemon>, mut incoming: Streaming<ClientMessage>, outgoing: Outgoing) {
    let Ok(Some(ClientMessage { kind: Some(client_message::Kind::Request(request)) })) =
        incoming.message().await
    else {
        return drop(outgoing.send(Err(Status::invalid_argument("a call opens with a request"))));
    };
    let started = Instant::now();
    let call = Call::new(daemon.clone(), request.caller.unwrap_or_default(), incoming, outgoing);
    if is_out_of_reach(&call.caller) {
        return call.send(server_message::Kind::OutOfReach(true));
    }
    let (name, work) = match request.operation {
        Some(operation) => operations::dispatch(call.clone(), operation),
        None => ("unknown", std::future::ready(Err(unknown_operation())).boxed()),
    };
    let result = AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(|_| Err(panicked()));
    let code = result.as_ref().err().map(|error| error.code.to_string());
    daemon.log.call(name, code.as_deref(), started.elapsed());
    daemon.note_call();
    test_hooks::after_call(&call);
    let outcome = result.unwrap_or_else(|error| Outcome::Failure(to_failure(error)));
    call.send(server_message::Kind::Reply(Reply { outcome: Some(outcome) }));
}

/// Either way round: a daemon that can write where its caller cannot would be a hole in the caller's sandbox.
fn is_out_of_reach(caller: &Caller) -> bool {
    caller.view.is_some() && caller.view != DirectoryView::of(Path::new(&caller.directory))
}

fn unknown_operation() -> Error {
    Error::new(Code::InvalidInput, "this `wensityd` does not know the operation")
        .hint("upgrade wensity")
}
