//! Listens, checks who calls, and hands each call to a thread that may block.

mod analyze;
mod config;
mod execute;
mod operation;
mod sessions;

use std::convert::Infallible;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use catalyst_session::types::{Error, Result, SqlConf, bail};
use prost::Message;
use sessions::Sessions;
use subtle::ConstantTimeEq;
use tonic::body::Body;
use tonic::server::Grpc;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, ServerTlsConfig};
use tonic::{Request, Response, Status};
use tower::service_fn;

use crate::errors::status;
use crate::transport::{LARGEST_MESSAGE, Raw, SERVICE, STACK_BYTES, decode, encode};

/// How a [`Server`] is set up.
pub struct ServerOptions {
    /// Where to listen. Port 0 takes any that is free.
    pub address: SocketAddr,
    /// What each call must bring as its bearer token.
    pub token: Option<String>,
    /// If it is missing, calls are not encrypted.
    pub tls: Option<Tls>,
    /// Where relative paths start.
    pub directory: PathBuf,
    /// The settings that each session starts with.
    pub conf: SqlConf,
    /// How long a session lasts after its last call.
    pub session_timeout: Duration,
}

/// What a server proves who it is with, in PEM.
pub struct Tls {
    /// Its own first, and then any that sign it.
    pub certificates: Vec<u8>,
    /// The private key.
    pub key: Vec<u8>,
}

/// A Spark Connect server. Its clients can read and overwrite whatever its process can.
pub struct Server {
    listener: TcpListener,
    transport: tonic::transport::Server,
    authorization: Option<Arc<str>>,
    sessions: Arc<Sessions>,
}

impl Server {
    /// Starts to listen. Clients wait until it [runs](Self::run).
    pub fn bind(options: ServerOptions) -> Result<Server> {
        let ServerOptions { address, token, tls, directory, conf, session_timeout } = options;
        if token
            .as_deref()
            .is_some_and(|token| token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()))
        {
            bail!("CANNOT_SERVE", "A token is one or more ASCII characters, with no spaces.");
        }
        if !address.ip().is_loopback() && (token.is_none() || tls.is_none()) {
            bail!(
                "CANNOT_SERVE",
                "A client can read and overwrite files, so {} needs both a token and TLS.",
                address.ip()
            );
        }
        let mut transport =
            tonic::transport::Server::builder().http2_keepalive_interval(Some(Duration::from_secs(60)));
        // A client that is busy or in a debugger answers no ping, and is still there.
        transport = transport.http2_keepalive_timeout(Some(session_timeout));
        if let Some(Tls { certificates, key }) = tls {
            let identity = ServerTlsConfig::new().identity(Identity::from_pem(certificates, key));
            transport = transport.tls_config(identity).map_err(failed("use this certificate and key"))?;
        }
        let sessions = Arc::new(Sessions::new(directory, conf, session_timeout)?);
        let listener = TcpListener::bind(address).map_err(failed(&format!("listen on {address}")))?;
        Ok(Server {
            listener,
            transport,
            authorization: token.map(|token| format!("Bearer {token}").into()),
            sessions,
        })
    }

    /// Where it listens.
    pub fn address(&self) -> Result<SocketAddr> {
        self.listener.local_addr().map_err(failed("tell the port"))
    }

    /// Answers calls for as long as the process lasts.
    pub fn run(self) -> Result<()> {
        let Server { listener, transport, authorization, sessions } = self;
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder
            .worker_threads(2)
            .thread_stack_size(STACK_BYTES)
            .enable_all()
            .build()
            .map_err(failed("start"))?;
        runtime.spawn(sessions.clone().keep_tidy());
        let service = service_fn(move |call: http::Request<Body>| {
            let given =
                call.headers().get(http::header::AUTHORIZATION).map_or(&[][..], |given| given.as_bytes());
            let is_admitted =
                authorization.as_ref().is_none_or(|wanted| wanted.as_bytes().ct_eq(given).into());
            let sessions = sessions.clone();
            async move {
                let refusal = || Status::unauthenticated("The token is missing or wrong.").into_http();
                Ok::<_, Infallible>(if is_admitted { route(sessions, call).await } else { refusal() })
            }
        });
        runtime.block_on(async {
            let listener =
                listener.set_nonblocking(true).and_then(|()| tokio::net::TcpListener::from_std(listener));
            let incoming = TcpIncoming::from(listener.map_err(failed("listen"))?).with_nodelay(Some(true));
            transport.serve_with_incoming(service, incoming).await.map_err(failed("serve"))
        })
    }
}

fn failed<E: std::error::Error>(action: &str) -> impl FnOnce(E) -> Error {
    move |error| {
        Error::new("CANNOT_SERVE", format!("Cannot {action}: {}", crate::errors::with_causes(&error)))
    }
}

/// Answers one encoded request.
type Handler<T> = Box<dyn Fn(&Sessions, Bytes) -> Result<T> + Send + Sync>;

async fn route(sessions: Arc<Sessions>, call: http::Request<Body>) -> http::Response<Body> {
    fn stream<Q: Message + Default + 'static, T: 'static>(
        answer: fn(&Sessions, Q) -> Result<T>,
    ) -> Handler<T> {
        Box::new(move |sessions, request| answer(sessions, decode(request)?))
    }
    fn one<Q: Message + Default + 'static, A: Message + 'static>(
        answer: fn(&Sessions, Q) -> Result<A>,
    ) -> Handler<Bytes> {
        Box::new(move |sessions, request| answer(sessions, decode(request)?).map(encode))
    }
    let mut grpc = Grpc::new(Raw).max_decoding_message_size(LARGEST_MESSAGE);
    let handler = match call.uri().path().strip_prefix(SERVICE).unwrap_or_default() {
        "ExecutePlan" => {
            return grpc.server_streaming(blocking(sessions, stream(execute::start)), call).await;
        }
        "ReattachExecute" => {
            return grpc.server_streaming(blocking(sessions, stream(execute::reattach)), call).await;
        }
        "ReleaseExecute" => one(execute::release),
        "Interrupt" => one(execute::interrupt),
        "AnalyzePlan" => one(analyze::answer),
        "Config" => one(config::answer),
        "ReleaseSession" => one(Sessions::release),
        other => return status(&Error::not_implemented(format!("the call {other}")), false).into_http(),
    };
    grpc.unary(blocking(sessions, handler), call).await
}

/// Runs a handler where it can take its time, and where a panic ends only its own call.
fn blocking<T: Send + 'static>(
    sessions: Arc<Sessions>,
    handler: Handler<T>,
) -> impl tower::Service<Request<Bytes>, Response = Response<T>, Error = Status, Future: Send> + Send {
    let shared = Arc::new((sessions, handler));
    service_fn(move |request: Request<Bytes>| {
        let shared = shared.clone();
        async move {
            let outcome =
                tokio::task::spawn_blocking(move || (shared.1)(&shared.0, request.into_inner())).await;
            outcome
                .unwrap_or_else(|_| Err(panicked()))
                .map(Response::new)
                .map_err(|error| status(&error, false))
        }
    })
}

fn panicked() -> Error {
    Error::internal("The engine panicked. The server's standard error says where.")
}
