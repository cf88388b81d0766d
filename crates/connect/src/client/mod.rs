//! Runs SQL on a Spark Connect server, such as that of an Apache Spark cluster.

mod address;

use std::ops::{ControlFlow, Drop};
use std::sync::OnceLock;
use std::time::Duration;

use address::Address;
use bytes::Bytes;
use catalyst_session::Job;
use catalyst_session::types::{Batch, Error, Result, Schema, Span};
use prost::Message;
use tokio::runtime::Runtime;
use tokio::time::timeout;
use tonic::client::Grpc;
use tonic::metadata::MetadataMap;
use tonic::transport::{Channel, ClientTlsConfig};
use tonic::{Request, Status, Streaming};

use crate::errors::{facts, with_causes};
use crate::proto::analyze_plan_request::{self, Analyze};
use crate::proto::config_request::{self, operation};
use crate::proto::execute_plan_response::ResponseType;
use crate::proto::relation::RelType;
use crate::proto::*;
use crate::transport::{LARGEST_MESSAGE, Raw, SERVICE, decode, encode};
use crate::{arrow, data_types};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// How often a wait for rows looks whether it has been cancelled.
const PATIENCE: Duration = Duration::from_millis(50);

/// Builds a request that names the client's session.
macro_rules! request {
    ($client:expr, $message:ident { $($field:ident: $value:expr),* }) => {
        $message {
            session_id: $client.session_id.clone(),
            user_context: Some(UserContext { user_id: $client.address.user_id.clone(), ..Default::default() }),
            client_observed_server_side_session_id: $client.server_id.get().cloned(),
            $($field: $value,)*
            ..Default::default()
        }
    };
}

/// A session on a server. It ends when this is dropped, unless the connection string named it.
pub struct Client {
    runtime: Runtime,
    channel: Channel,
    address: Address,
    session_id: String,
    /// With this in each request, the server refuses to start an expired session afresh.
    server_id: OnceLock<String>,
}

/// The rows of a statement, which the server computes when they are asked for.
pub struct RemoteRows<'a> {
    client: &'a Client,
    plan: Plan,
    /// The names and types of the columns.
    pub schema: Schema,
}

impl Client {
    /// Connects to `sc://host:port/;parameters`. `token` is used if they give none.
    pub fn connect(url: &str, token: Option<String>) -> Result<Client> {
        let address = Address::parse(url, token)?;
        let failed = |error: &dyn std::error::Error| unreachable_server(&address, with_causes(error));
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build().map_err(|error| failed(&error))?;
        let mut endpoint = Channel::builder(address.uri.clone())
            .connect_timeout(CONNECT_TIMEOUT)
            .tcp_keepalive(Some(CONNECT_TIMEOUT));
        if address.uri.scheme_str() == Some("https") {
            endpoint = endpoint
                .tls_config(ClientTlsConfig::new().with_native_roots())
                .map_err(|error| failed(&error))?;
        }
        let channel = runtime.block_on(endpoint.connect()).map_err(|error| failed(&error))?;
        let session_id = address.session_id.clone().unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
        Ok(Client { runtime, channel, address, session_id, server_id: OnceLock::new() })
    }

    /// Changes a setting of the session.
    pub fn set(&self, key: &str, value: &str) -> Result<()> {
        let pairs = vec![KeyValue { key: key.into(), value: Some(value.into()) }];
        self.config(operation::OpType::Set(config_request::Set { pairs, silent: None })).map(drop)
    }

    /// The value of each key that has one.
    pub fn settings(&self, keys: &[&str]) -> Result<Vec<(String, String)>> {
        let keys = keys.iter().map(ToString::to_string).collect();
        let pairs = self.config(operation::OpType::GetOption(config_request::GetOption { keys }))?;
        Ok(pairs.into_iter().filter_map(|pair| Some((pair.key, pair.value?))).collect())
    }

    fn config(&self, operation: operation::OpType) -> Result<Vec<KeyValue>> {
        let operation = config_request::Operation { op_type: Some(operation) };
        let response: ConfigResponse =
            self.call("Config", request!(self, ConfigRequest { operation: Some(operation) }))?;
        self.server_id.get_or_init(|| response.server_side_session_id);
        Ok(response.pairs)
    }

    /// Runs one statement. As in a local session, a command runs now and a query is only analyzed. Cancelling `job`
    /// interrupts it.
    pub fn sql(&self, statement: &str, job: &Job) -> Result<RemoteRows<'_>> {
        let mut relation =
            Relation::from(RelType::Sql(Sql { query: statement.into(), ..Default::default() }));
        let sql = SqlCommand { input: Some(relation.clone()), ..Default::default() };
        let command =
            plan::OpType::Command(Command { command_type: Some(command::CommandType::SqlCommand(sql)) });
        self.execute(Plan { op_type: Some(command) }, job, |response| {
            if let ResponseType::SqlCommandResult(result) = response {
                relation = required(&result.relation)?.clone();
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let plan = Plan { op_type: Some(plan::OpType::Root(relation)) };
        let question = Analyze::Schema(analyze_plan_request::Schema { plan: Some(plan.clone()) });
        let answer: AnalyzePlanResponse =
            self.call("AnalyzePlan", request!(self, AnalyzePlanRequest { analyze: Some(question) }))?;
        let Some(analyze_plan_response::Result::Schema(answer)) = answer.result else {
            return Err(invalid("The server gave no schema."));
        };
        Ok(RemoteRows {
            client: self,
            plan,
            schema: data_types::fields(data_types::from_proto(required(&answer.schema)?)?)?,
        })
    }

    /// Hands over each response. If it stops before the last, the server is told to stop too.
    fn execute(
        &self,
        plan: Plan,
        job: &Job,
        mut take: impl FnMut(ResponseType) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let id = uuid::Uuid::new_v4().to_string();
        let request = request!(self, ExecutePlanRequest { operation_id: Some(id.clone()), plan: Some(plan) });
        let mut read = || {
            let mut responses = self.wait(job, self.start("ExecutePlan", encode(request.clone())))?;
            while let Some(bytes) = self.wait(job, responses.message())? {
                if decode::<ExecutePlanResponse>(bytes)?
                    .response_type
                    .map(&mut take)
                    .transpose()?
                    .is_some_and(|flow| flow.is_break())
                {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let outcome = read();
        if outcome == Ok(false) || job.check().is_err() {
            let kind = interrupt_request::InterruptType::OperationId.into();
            let which = interrupt_request::Interrupt::OperationId(id);
            _ = self.call::<InterruptResponse>(
                "Interrupt",
                request!(self, InterruptRequest { interrupt_type: kind, interrupt: Some(which) }),
            );
        }
        outcome.map(drop)
    }

    fn call<A: Message + Default>(&self, name: &str, request: impl Message) -> Result<A> {
        decode(self.wait(&Job::default(), self.answer(name, encode(request)))?)
    }

    async fn answer(&self, name: &str, request: Bytes) -> Result<Bytes, Status> {
        self.start(name, request)
            .await?
            .message()
            .await?
            .ok_or_else(|| Status::internal("The server gave no answer."))
    }

    async fn start(&self, name: &str, request: Bytes) -> Result<Streaming<Bytes>, Status> {
        let mut grpc = Grpc::new(self.channel.clone()).max_decoding_message_size(LARGEST_MESSAGE);
        grpc.ready().await.map_err(|error| Status::from_error(error.into()))?;
        let request = Request::from_parts(
            MetadataMap::from_headers(self.address.headers.clone()),
            Default::default(),
            request,
        );
        let path =
            format!("{SERVICE}{name}").parse().map_err(|_| Status::internal("No call has this name."))?;
        Ok(grpc.server_streaming(request, path, Raw).await?.into_inner())
    }

    fn wait<T>(&self, job: &Job, call: impl Future<Output = Result<T, Status>>) -> Result<T> {
        let mut call = std::pin::pin!(call);
        loop {
            job.check()?;
            if let Ok(outcome) = self.runtime.block_on(async { timeout(PATIENCE, &mut call).await }) {
                return outcome.map_err(|status| self.error(&status));
            }
        }
    }

    /// The server's error, with its own condition, and its place in the statement if the server can say.
    fn error(&self, status: &Status) -> Error {
        let Some(mut facts) = facts(status) else {
            return unreachable_server(&self.address, status.message().into());
        };
        let details = facts.remove("errorId").and_then(|error_id| self.details(error_id));
        let throwable = details.as_ref().and_then(|error| error.spark_throwable.as_ref());
        let condition = facts
            .remove("errorClass")
            .or_else(|| throwable?.error_class.clone())
            .unwrap_or("REMOTE_ERROR".into());
        let message = details.as_ref().map_or(status.message(), |error| &error.message);
        // What follows these marks is the statement again, or its plan.
        let message =
            ["\n== SQL", ";\n'"].iter().fold(message, |text, mark| text.split(mark).next().unwrap_or(text));
        let message = message.strip_prefix(&format!("[{condition}] ")).unwrap_or(message).trim_end();
        let place = throwable
            .and_then(|error| error.query_contexts.first())
            .filter(|place| place.object_name.is_empty());
        let span = place
            .map(|place| Span { start: place.start_index as usize, end: (place.stop_index + 1) as usize });
        Error::new(condition.leak(), message).at(span.unwrap_or_default())
    }

    fn details(&self, error_id: String) -> Option<fetch_error_details_response::Error> {
        let request = encode(request!(self, FetchErrorDetailsRequest { error_id: error_id }));
        let response: FetchErrorDetailsResponse =
            decode(self.runtime.block_on(self.answer("FetchErrorDetails", request)).ok()?).ok()?;
        response.errors.into_iter().nth(response.root_error_idx? as usize)
    }
}

fn unreachable_server(address: &Address, cause: String) -> Error {
    let server = address.uri.authority().map_or("", |server| server.as_str());
    Error::new("CANNOT_CONNECT", format!("Cannot talk to {server}: {cause}"))
}

impl Drop for Client {
    fn drop(&mut self) {
        if self.address.session_id.is_none() {
            let user_context =
                Some(UserContext { user_id: self.address.user_id.clone(), ..Default::default() });
            let request = encode(ReleaseSessionRequest {
                session_id: self.session_id.clone(),
                user_context,
                ..Default::default()
            });
            _ = self
                .runtime
                .block_on(async { timeout(CONNECT_TIMEOUT, self.answer("ReleaseSession", request)).await });
        }
    }
}

impl RemoteRows<'_> {
    /// Runs the query and hands over its rows in order, until `consume` breaks or fails, or `job` is cancelled.
    pub fn for_each_batch(
        &self,
        job: &Job,
        mut consume: impl FnMut(Batch) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.client.execute(self.plan.clone(), job, |response| {
            if let ResponseType::ArrowBatch(rows) = response {
                for batch in arrow::decode(&rows.data, &self.schema)? {
                    if consume(batch)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }
}
