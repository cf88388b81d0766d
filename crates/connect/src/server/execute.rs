//! The calls that run a plan, and those that follow up on one.

use std::mem::take;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use catalyst_session::DataFrame;
use catalyst_session::types::{Batch, DataType, Error, Result, Schema, bail};
use tonic::Status;

use super::operation::{Operation, Responses};
use super::sessions::{OpenSession, Sessions, session_of};
use crate::arrow::batch_of;
use crate::errors::status;
use crate::proto::execute_plan_request::request_option::RequestOption;
use crate::proto::execute_plan_response::{ArrowBatch, ResponseType};
use crate::proto::interrupt_request::Interrupt;
use crate::proto::plan::OpType;
use crate::proto::release_execute_request::Release;
use crate::proto::*;
use crate::transport::encode;
use crate::{arrow, data_types, lock};

/// A batch that is larger than this is sent in halves, since a client takes only so much in one message.
const LARGEST_BATCH: usize = 16 << 20;
/// A response costs a client about as much as this many rows do, so up to this many smaller batches go as one.
const SMALL_BATCH: usize = 64;

pub fn start(sessions: &Sessions, request: ExecutePlanRequest) -> Result<Responses> {
    let session = session_of!(sessions, request)?;
    let is_reattachable = request.request_options.iter().any(|option| {
        matches!(
            option.request_option,
            Some(RequestOption::ReattachOptions(ReattachOptions { reattachable: true }))
        )
    });
    let id = request.operation_id.unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
    let operation = Arc::new(Operation::new(request.tags, is_reattachable));
    let mut operations = lock(&session.operations);
    operations.retain(|_, earlier| !earlier.can_be_forgotten());
    if operations.contains_key(&id) {
        bail!("INVALID_HANDLE.OPERATION_ALREADY_EXISTS", "The operation {id} has already been started.");
    }
    operations.insert(id.clone(), operation.clone());
    drop(operations);

    let responses = operation.attach(0)?;
    let mut run = Run { session, operation: operation.clone(), id, responses: 0, schema: None };
    tokio::task::spawn_blocking(move || {
        let outcome = catch_unwind(AssertUnwindSafe(|| operation.job.run(|| run.plan(&request.plan))));
        operation.finish(outcome.unwrap_or_else(|_| Err(status(&super::panicked(), true))));
    });
    Ok(responses)
}

/// A plan that is running.
struct Run {
    session: Arc<OpenSession>,
    operation: Arc<Operation>,
    id: String,
    responses: usize,
    /// To go with the next response. A client confirms each, so the fewer there are the better.
    schema: Option<crate::proto::DataType>,
}

impl Run {
    fn plan(&mut self, plan: &Option<Plan>) -> Result<(), Status> {
        if let Some(rows) = self.prepare(plan).map_err(|error| status(&error, false))? {
            self.rows(&rows).map_err(|error| status(&error, true))?;
        }
        if self.operation.is_reattachable {
            self.respond(ResponseType::ResultComplete(Default::default()))
                .map_err(|error| status(&error, true))?;
        }
        Ok(())
    }

    /// Analyzes a query, or runs a command.
    fn prepare(&mut self, plan: &Option<Plan>) -> Result<Option<DataFrame>> {
        let OpType::Command(command) = required(&required(plan)?.op_type)? else {
            return self.session.data_frame(plan).map(Some);
        };
        let answer = self.session.translator().command(required(&command.command_type)?)?;
        answer.map_or(Ok(()), |answer| self.respond(answer)).map(|()| None)
    }

    fn rows(&mut self, rows: &DataFrame) -> Result<()> {
        let schema = rows.schema();
        self.schema = Some(data_types::to_proto(&DataType::Struct(schema.clone())));
        let mut small = Vec::new();
        rows.for_each_batch(|batch| {
            if batch.rows >= SMALL_BATCH || small.len() == SMALL_BATCH {
                self.together(&take(&mut small), &schema)?;
            }
            match batch.rows {
                ..SMALL_BATCH => small.push(batch),
                _ => self.batch(&batch, &schema)?,
            }
            Ok(ControlFlow::Continue(()))
        })?;
        self.together(&small, &schema)?;
        // A client needs a batch even if there are no rows.
        if self.responses == 0 { self.batch(&batch_of(&[], &schema), &schema) } else { Ok(()) }
    }

    fn together(&mut self, batches: &[Batch], schema: &Schema) -> Result<()> {
        match batches {
            [] => Ok(()),
            [only] => self.batch(only, schema),
            _ => self
                .batch(&batch_of(&Vec::from_iter(batches.iter().flat_map(Batch::to_rows)), schema), schema),
        }
    }

    fn batch(&mut self, batch: &Batch, schema: &Schema) -> Result<()> {
        let (data, half) = (arrow::encode(batch, schema)?, batch.rows / 2);
        if data.len() > LARGEST_BATCH && half > 0 {
            drop(data);
            self.batch(&batch.slice(0, half), schema)?;
            return self.batch(&batch.slice(half, batch.rows - half), schema);
        }
        self.respond(ResponseType::ArrowBatch(ArrowBatch {
            row_count: batch.rows as i64,
            data,
            ..Default::default()
        }))
    }

    fn respond(&mut self, response: ResponseType) -> Result<()> {
        self.responses += 1;
        self.operation.push(encode(ExecutePlanResponse {
            session_id: self.session.id.clone(),
            server_side_session_id: self.session.server_id.clone(),
            operation_id: self.id.clone(),
            response_id: (self.responses - 1).to_string(),
            schema: take(&mut self.schema),
            response_type: Some(response),
            ..Default::default()
        }))
    }
}

impl OpenSession {
    /// The query of a plan.
    pub fn data_frame(&self, plan: &Option<Plan>) -> Result<DataFrame> {
        match required(&required(plan)?.op_type)? {
            OpType::Root(relation) => self.translator().data_frame(relation),
            OpType::Command(_) => Err(invalid("A command has no rows.")),
            OpType::CompressedOperation(_) => Err(Error::not_implemented("compressed plans")),
        }
    }
}

pub fn reattach(sessions: &Sessions, request: ReattachExecuteRequest) -> Result<Responses> {
    let session = session_of!(sessions, request)?;
    let operation = lock(&session.operations).get(&request.operation_id).cloned();
    let Some(operation) = operation.filter(|operation| operation.is_reattachable) else {
        bail!(
            "INVALID_HANDLE.OPERATION_NOT_FOUND",
            "There is no operation {} to reattach to.",
            request.operation_id
        )
    };
    let last: Option<usize> = request.last_response_id.map(|id| id.parse()).transpose().map_err(invalid)?;
    operation.attach(last.map_or(0, |last| last.saturating_add(1)))
}

/// A client does not wait for this call, so it can come after the operation or the session has ended.
pub fn release(sessions: &Sessions, request: ReleaseExecuteRequest) -> Result<ReleaseExecuteResponse> {
    let session = sessions.find(&request.user_context, &request.session_id);
    if let Some(operation) =
        session.as_ref().and_then(|session| lock(&session.operations).get(&request.operation_id).cloned())
    {
        match required(&request.release)? {
            Release::ReleaseAll(_) => operation.release(),
            Release::ReleaseUntil(until) => operation.confirm(until.response_id.parse().map_err(invalid)?),
        }
    }
    let server_side_session_id = session.map(|session| session.server_id.clone()).unwrap_or_default();
    Ok(ReleaseExecuteResponse {
        session_id: request.session_id,
        server_side_session_id,
        operation_id: Some(request.operation_id),
    })
}

pub fn interrupt(sessions: &Sessions, request: InterruptRequest) -> Result<InterruptResponse> {
    let session = session_of!(sessions, request)?;
    let is_meant = |id: &String, operation: &Operation| match &request.interrupt {
        Some(Interrupt::OperationId(wanted)) => id == wanted,
        Some(Interrupt::OperationTag(tag)) => operation.tags.contains(tag),
        None => true,
    };
    let operations = lock(&session.operations);
    let stopped =
        operations.iter().filter(|(id, operation)| is_meant(id, operation) && operation.interrupt());
    let interrupted_ids = stopped.map(|(id, _)| id.clone()).collect();
    Ok(InterruptResponse {
        session_id: session.id.clone(),
        server_side_session_id: session.server_id.clone(),
        interrupted_ids,
    })
}
