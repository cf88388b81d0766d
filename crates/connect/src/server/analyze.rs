//! The questions about a plan that need no rows, such as its schema.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use catalyst_session::ExplainMode;
use catalyst_session::logical::PlanKind;
use catalyst_session::types::text::quote_if_needed;
use catalyst_session::types::{DataType, Error, Field, Result};

use super::sessions::{OpenSession, Sessions, session_of};
use crate::data_types::{fields, from_text, to_proto};
use crate::proto::analyze_plan_request::Analyze;
use crate::proto::analyze_plan_request::explain::ExplainMode as Mode;
use crate::proto::analyze_plan_response::{self as answer, Result as Answer};
use crate::proto::{AnalyzePlanRequest, AnalyzePlanResponse, StorageLevel, required};

const SPARK_VERSION: &str = "4.3.0";

pub fn answer(sessions: &Sessions, request: AnalyzePlanRequest) -> Result<AnalyzePlanResponse> {
    let session = session_of!(sessions, request)?;
    let result = Some(analyze(&session, required(&request.analyze)?)?);
    Ok(AnalyzePlanResponse {
        session_id: session.id.clone(),
        server_side_session_id: session.server_id.clone(),
        result,
    })
}

fn analyze(session: &OpenSession, question: &Analyze) -> Result<Answer> {
    let fingerprint = |plan| session.data_frame(plan)?.fingerprint();
    Ok(match question {
        Analyze::Schema(of) => Answer::Schema(answer::Schema {
            schema: Some(to_proto(&DataType::Struct(session.data_frame(&of.plan)?.schema()))),
        }),
        Analyze::Explain(of) => {
            let mode = match of.explain_mode() {
                Mode::Simple | Mode::Unspecified => ExplainMode::Simple,
                Mode::Extended => ExplainMode::Extended,
                Mode::Codegen => ExplainMode::Codegen,
                Mode::Cost => ExplainMode::Cost,
                Mode::Formatted => ExplainMode::Formatted,
            };
            Answer::Explain(answer::Explain {
                explain_string: session.data_frame(&of.plan)?.query_execution().explain(mode)?,
            })
        }
        Analyze::IsLocal(of) => {
            let is_local =
                matches!(session.data_frame(&of.plan)?.rows().kind(), PlanKind::LocalRelation { .. });
            Answer::IsLocal(answer::IsLocal { is_local })
        }
        // A streaming source is refused, so no plan that analyzes has one.
        Analyze::IsStreaming(of) => session
            .data_frame(&of.plan)
            .map(|_| Answer::IsStreaming(answer::IsStreaming { is_streaming: false }))?,
        Analyze::SameSemantics(of) => {
            let target = fingerprint(&of.target_plan)?;
            let other = fingerprint(&of.other_plan)?;
            Answer::SameSemantics(answer::SameSemantics { result: target.is_some() && target == other })
        }
        Analyze::SemanticHash(of) => {
            let result = BuildHasherDefault::<DefaultHasher>::new().hash_one(fingerprint(&of.plan)?) as i32;
            Answer::SemanticHash(answer::SemanticHash { result })
        }
        Analyze::SparkVersion(_) => {
            Answer::SparkVersion(answer::SparkVersion { version: SPARK_VERSION.into() })
        }
        Analyze::DdlParse(of) => Answer::DdlParse(answer::DdlParse {
            parsed: Some(to_proto(&from_text(&of.ddl_string, &session.session.conf())?)),
        }),
        Analyze::JsonToDdl(of) => {
            let column = |field: &Field| {
                format!(
                    "{} {}{}",
                    quote_if_needed(&field.name),
                    field.data_type.sql(),
                    if field.nullable { "" } else { " NOT NULL" }
                )
            };
            let schema = fields(from_text(&of.json_string, &session.session.conf())?)?;
            Answer::JsonToDdl(answer::JsonToDdl {
                ddl_string: Vec::from_iter(schema.iter().map(column)).join(","),
            })
        }
        Analyze::Persist(of) => {
            let usual = StorageLevel {
                use_disk: true,
                use_memory: true,
                use_off_heap: false,
                deserialized: true,
                replication: 1,
            };
            let relation = required(&of.relation)?;
            session.kept.persist(
                relation,
                of.storage_level.unwrap_or(usual),
                &session.translator().data_frame(relation)?,
            )?;
            Answer::Persist(Default::default())
        }
        Analyze::Unpersist(of) => {
            session.kept.unpersist(required(&of.relation)?);
            Answer::Unpersist(Default::default())
        }
        Analyze::GetStorageLevel(of) => Answer::GetStorageLevel(answer::GetStorageLevel {
            storage_level: Some(session.kept.storage_level(required(&of.relation)?)),
        }),
        Analyze::InputFiles(_) => return Err(Error::not_implemented("inputFiles")),
        Analyze::TreeString(_) => return Err(Error::not_implemented("drawing a schema on the server")),
    })
}
