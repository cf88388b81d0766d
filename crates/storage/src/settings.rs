//! Hadoop's settings as one session has them: its own, over those of the files in `HADOOP_CONF_DIR`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hadoop_native::config::Configuration;
use hadoop_native::security::user::User;

use crate::{Error, Result};

/// How many references in one value are replaced, as in Hadoop. That ends any cycle.
const MAX_REFERENCES: usize = 20;

/// It holds secrets, so it cannot be printed.
#[derive(PartialEq)]
pub(crate) struct Settings {
    values: BTreeMap<String, String>,
    variables: BTreeMap<String, String>,
}

impl Settings {
    pub fn load(session: &[(String, String)]) -> Result<Settings> {
        let all = Configuration::new(None, Some(session.iter().cloned().collect()));
        let all = all.map_err(|error| Error::Settings(error.to_string()))?;
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            name.into_string().ok().zip(value.into_string().ok())
        };
        Ok(Settings {
            values: all.iter().map(|(key, value)| (key.trim().into(), value.into())).collect(),
            variables: std::env::vars_os().filter_map(text).collect(),
        })
    }

    #[cfg(test)]
    pub fn given(values: &[(&str, &str)], variables: &[(&str, &str)]) -> Settings {
        let owned =
            |pairs: &[(&str, &str)]| pairs.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        Settings { values: owned(values), variables: owned(variables) }
    }

    /// A value, with each `${other.key}` and `${env.NAME}` in it replaced. An empty one counts as unset.
    pub fn get(&self, key: &str) -> Option<String> {
        let mut value = self.values.get(key)?.trim().to_string();
        for _ in 0..MAX_REFERENCES {
            let Some((before, after)) = value.split_once("${") else { break };
            let Some((name, rest)) = after.split_once('}') else { break };
            let known =
                name.strip_prefix("env.").map_or(self.values.get(name), |name| self.variables.get(name));
            let Some(known) = known else { break };
            value = [before, known.trim(), rest].concat();
        }
        Some(value).filter(|value| !value.is_empty())
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, String)> {
        self.values.keys().filter_map(|key| Some((key.as_str(), self.get(key)?)))
    }

    /// The environment's variables that are not empty.
    pub fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.variables
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .filter(|(_, value)| !value.is_empty())
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// The user's directory on a server, such as `/user/ada`.
    pub fn home(&self) -> PathBuf {
        let is_secure = self.get("hadoop.security.authentication").is_some_and(|kind| kind != "simple");
        let user = User::get_user_info(None, is_secure);
        let homes = self.get("dfs.user.home.dir.prefix").unwrap_or_else(|| "/user".into());
        Path::new(&homes).join(user.effective_user.or(user.real_user).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_are_replaced() {
        let values = [
            ("a", " ${b}:${env.PORT} "),
            ("b", "host"),
            ("loop", "${loop}"),
            ("open", "${c}"),
            ("empty", ""),
        ];
        let settings = Settings::given(&values, &[("PORT", "9")]);
        assert_eq!(
            Vec::from_iter(settings.all().map(|(_, value)| value)),
            ["host:9", "host", "${loop}", "${c}"]
        );
    }
}
