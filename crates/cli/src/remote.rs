//! `catalyst sql --remote`: statements run on a cluster, and their answers are printed as if they had run here.

use std::env::{self, VarError};
use std::ops::ControlFlow;

use catalyst_connect::{Client, RemoteRows};
use catalyst_session::expressions::Attribute;
use catalyst_session::logical::{Command, Plan};
use catalyst_session::types::settings::{BINARY_OUTPUT_STYLE, SESSION_TIME_ZONE};
use catalyst_session::types::{Batch, Error, Result, Row, Schema};
use catalyst_session::{Job, Session, substitute_variables};

use crate::rows::Answer;
use crate::setup::Settings;
use crate::shell::Source;

/// Where Spark's own clients and server look for the token.
const TOKEN_VARIABLE: &str = "SPARK_CONNECT_AUTHENTICATE_TOKEN";

pub fn token() -> Result<Option<String>> {
    match env::var(TOKEN_VARIABLE) {
        Err(VarError::NotUnicode(_)) => {
            Err(Error::new("INVALID_CONF_VALUE", format!("{TOKEN_VARIABLE} is not text.")))
        }
        found => Ok(found.ok()),
    }
}

pub struct Remote {
    client: Client,
    /// A draft, with the variables and as many of the cluster's settings as mean something here. It runs no query.
    pub mirror: Session,
}

pub struct RemoteAnswer<'a> {
    rows: RemoteRows<'a>,
    /// `None` if only Spark can parse the statement.
    parsed: Option<Plan>,
    job: &'a Job,
    mirror: &'a Session,
}

impl Remote {
    pub fn start(url: &str, settings: &Settings) -> Result<Remote> {
        let remote = Remote {
            client: Client::connect(url, token()?)?,
            mirror: Session::new(Default::default())?.draft(),
        };
        for (key, value) in settings.given() {
            remote.client.set(key, value)?;
            _ = remote.mirror.set(key, value);
        }
        remote.follow_settings().map(|()| remote)
    }

    /// Values are printed by the cluster's time zone, and not by this machine's.
    fn follow_settings(&self) -> Result<()> {
        let settings = self.client.settings(&[SESSION_TIME_ZONE.key, BINARY_OUTPUT_STYLE.key])?;
        settings.iter().try_for_each(|(key, value)| self.mirror.set(key, value))
    }

    pub fn sql<'a>(&'a self, statement: &str, job: &'a Job) -> Result<RemoteAnswer<'a>> {
        let conf = self.mirror.conf();
        let rows = self.client.sql(&substitute_variables(statement, &conf)?, job)?;
        let parsed = Session::parse(statement, &conf).ok();
        if let Some(Command::Set { .. } | Command::Reset { .. }) = parsed.as_ref().and_then(Plan::as_command)
        {
            _ = self.mirror.sql(statement);
            self.follow_settings()?;
        }
        Ok(RemoteAnswer { rows, parsed, job, mirror: &self.mirror })
    }
}

/// The rows, up to a few more than `enough`.
pub fn collect(rows: &RemoteRows, job: &Job, enough: usize) -> Result<Vec<Row>> {
    let mut head = Vec::new();
    rows.for_each_batch(job, |batch| {
        head.extend(batch.to_rows());
        Ok(if head.len() > enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(head)
}

impl Answer for RemoteAnswer<'_> {
    fn schema(&self) -> Schema {
        self.rows.schema.clone()
    }

    fn command(&self) -> Option<&Command> {
        self.parsed.as_ref()?.as_command()
    }

    fn for_each_batch(&self, consume: &mut dyn FnMut(Batch) -> Result<ControlFlow<()>>) -> Result<()> {
        self.rows.for_each_batch(self.job, consume)
    }

    fn table(&self, rows: usize) -> Result<String> {
        let head =
            Plan::local(&Attribute::from_fields(&self.rows.schema), collect(&self.rows, self.job, rows)?);
        self.mirror.data_frame(head)?.table(rows)
    }
}

impl Source for Remote {
    fn ask(&self, statement: &str) -> Vec<Row> {
        let job = Job::default();
        self.client.sql(statement, &job).and_then(|rows| collect(&rows, &job, usize::MAX)).unwrap_or_default()
    }

    fn schema(&self, query: &str) -> Schema {
        self.client.sql(query, &Job::default()).map(|rows| rows.schema).unwrap_or_default()
    }
}
