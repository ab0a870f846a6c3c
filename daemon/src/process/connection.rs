use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::stream::{self, Stream};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tonic::transport::server::Connected;
use wensity_platform::socket::{DaemonEnd, Socket};

use super::gauge::{Gauge, Presence};

/// Out of descriptors, `accept` fails at once until some are closed.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

/// The connections that come to `socket`, each counted in `open`.
pub(crate) fn accept_all(
    socket: &Socket,
    open: &Gauge,
) -> io::Result<impl Stream<Item = Counted<DaemonEnd>> + use<>> {
    Ok(stream::unfold((socket.listen()?, open.clone()), |(mut listener, open)| async {
        loop {
            match listener.accept().await {
                Ok(peer) => return Some((Counted::new(peer, &open), (listener, open))),
                Err(_) => tokio::time::sleep(ACCEPT_RETRY).await,
            }
        }
    }))
}

/// A connection that is counted while it is open, so that an exit can wait for replies to be read.
pub(crate) struct Counted<T> {
    socket: T,
    _open: Presence,
}

impl<T> Counted<T> {
    pub(super) fn new(socket: T, open: &Gauge) -> Self {
        Self { socket, _open: open.enter() }
    }
}

impl<T> Connected for Counted<T> {
    type ConnectInfo = ();

    fn connect_info(&self) {}
}

impl<T: AsyncRead + Unpin> AsyncRead for Counted<T> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_read(context, buffer)
    }
}

impl<T: AsyncWrite + Unpin> AsyncWrite for Counted<T> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(context)
    }
}
