//! Makes the client for a bucket from Hadoop's `fs.s3a.*` settings, and from the AWS variables where those are silent.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use catalyst_types::settings::{Bytes, SettingValue, is_secret};
use object_store::aws::AmazonS3ConfigKey::{self as Key, *};
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::{Certificate, ClientOptions, RetryConfig};

use crate::settings::Settings;

/// An upload has at most 10,000 parts, so this allows files of 160 GB.
const PART_BYTES: usize = 16 << 20;
const LEAST_PART_BYTES: i64 = 5 << 20;
/// Long enough for the server to copy a large object.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(300);
/// A site's files may hold these, and ignoring them would change what is written or how it travels.
const UNBUILT: [&str; 3] = ["acl.default", "create.storage.class", "proxy.host"];

pub(super) struct Client {
    pub store: Arc<AmazonS3>,
    pub part_bytes: usize,
    /// What no error may show.
    pub secrets: Vec<String>,
}

/// The settings that apply to one bucket.
struct Bucket<'a> {
    name: &'a str,
    settings: &'a Settings,
}

type Options = HashMap<Key, String>;

impl Client {
    pub fn new(name: &str, settings: &Settings) -> io::Result<Client> {
        let bucket = Bucket { name, settings };
        let options = bucket.options()?;
        let mut retry = RetryConfig::default();
        retry.max_retries =
            bucket.parsed("retry.limit", |text| text.parse().ok())?.unwrap_or(retry.max_retries);
        let part_bytes = bucket.parsed("multipart.size", Bytes::parse)?;
        let part_bytes = part_bytes.map_or(PART_BYTES, |size| size.0.max(LEAST_PART_BYTES) as usize);

        let builder =
            AmazonS3Builder::new().with_client_options(bucket.transport(&options)?).with_retry(retry);
        let builder = options.iter().fold(builder, |builder, (key, value)| builder.with_config(*key, value));
        // This fails only if the program has chosen its own cryptography, which is then used.
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, which S3 does not require")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let store = builder.with_bucket_name(name).build().map_err(io::Error::other)?;
        let secrets = options.into_iter().filter(|(key, _)| is_secret(key.as_ref())).map(|(_, value)| value);
        Ok(Client { store: Arc::new(store), part_bytes, secrets: secrets.collect() })
    }
}

impl Bucket<'_> {
    fn get(&self, key: &str) -> Option<String> {
        let own = self.settings.get(&format!("fs.s3a.bucket.{}.{key}", self.name));
        own.or_else(|| self.settings.get(&format!("fs.s3a.{key}")))
    }

    fn parsed<T>(&self, key: &str, parse: impl Fn(&str) -> Option<T>) -> io::Result<Option<T>> {
        let invalid = |text| io::Error::other(format!("'{text}' is no value for fs.s3a.{key}"));
        self.get(key).map(|text| parse(&text).ok_or_else(|| invalid(text))).transpose()
    }

    fn options(&self) -> io::Result<Options> {
        if let Some(key) = UNBUILT.iter().find(|key| self.get(key).is_some()) {
            return Err(not_built(format!("the setting fs.s3a.{key}")));
        }
        let variables = self.settings.variables().filter(|(name, _)| name.starts_with("AWS_"));
        let mut options: Options = variables
            .filter_map(|(name, value)| Some((name.to_lowercase().parse().ok()?, value.into())))
            .collect();
        if let Some(region) = self.get("endpoint.region") {
            options.insert(Region, region);
        }
        if self.parsed("requester.pays.enabled", bool::parse)? == Some(true) {
            options.insert(RequestPayer, "true".into());
        }
        self.choose_endpoint(&mut options)?;
        self.choose_credentials(&mut options)?;
        self.choose_encryption(&mut options)?;
        Ok(options)
    }

    fn choose_endpoint(&self, options: &mut Options) -> io::Result<()> {
        let given = [self.get("endpoint"), options.remove(&S3Endpoint), options.remove(&Endpoint)];
        let scheme =
            if self.parsed("connection.ssl.enabled", bool::parse)? == Some(false) { "http" } else { "https" };
        let complete = |host: String| if host.contains("://") { host } else { format!("{scheme}://{host}") };
        options.extend(given.into_iter().flatten().next().map(|endpoint| (Endpoint, complete(endpoint))));
        Ok(())
    }

    /// Keys come whole from one place, so that a session's key is never sent with the environment's token.
    fn choose_credentials(&self, options: &mut Options) -> io::Result<()> {
        let keys = [(AccessKeyId, "access.key"), (SecretAccessKey, "secret.key"), (Token, "session.token")];
        let own: Options = keys.iter().filter_map(|(option, key)| Some((*option, self.get(key)?))).collect();
        if !own.is_empty() {
            options.retain(|option, _| keys.iter().all(|(key, _)| key != option));
            options.extend(own);
        }
        if keys.iter().filter_map(|(key, _)| options.get(key)).any(|value| value.contains(char::is_control)) {
            return Err(io::Error::other("a key or the session token holds a line break"));
        }
        let sources = [
            AccessKeyId,
            SecretAccessKey,
            WebIdentityTokenFile,
            ContainerCredentialsRelativeUri,
            ContainerAuthorizationTokenFile,
        ];
        let has_credentials = sources.iter().any(|source| options.contains_key(source));
        let providers = self.get("aws.credentials.provider").unwrap_or_else(|| "Default".into());
        for class in providers.split(',').map(|class| class.trim().rsplit('.').next().unwrap_or_default()) {
            let is_any = |kinds: &[&str]| kinds.iter().any(|kind| class.starts_with(kind));
            if is_any(&["Anonymous"]) {
                options.insert(SkipSignature, "true".into());
                return Ok(());
            } else if is_any(&["IAMInstance", "InstanceProfile"]) {
                return Ok(());
            } else if !is_any(&["Default", "Simple", "Temporary", "Environment", "WebIdentity", "Container"])
            {
                return Err(not_built(format!("the credentials provider {class}")));
            } else if has_credentials {
                return Ok(());
            }
        }
        // Away from EC2, asking for the machine's role would only make the user wait for a puzzling error.
        Err(io::Error::other(
            "there are no credentials for S3. Set fs.s3a.access.key and fs.s3a.secret.key, or AWS_ACCESS_KEY_ID and \
             AWS_SECRET_ACCESS_KEY, or fs.s3a.aws.credentials.provider to IAMInstanceCredentialsProvider or \
             AnonymousAWSCredentialsProvider",
        ))
    }

    fn choose_encryption(&self, options: &mut Options) -> io::Result<()> {
        let either = |key, older| self.get(key).or_else(|| self.get(older));
        let (kind, option) =
            match either("encryption.algorithm", "server-side-encryption-algorithm").as_deref() {
                None => return Ok(()),
                Some("AES256") => ("AES256", None),
                Some("SSE-KMS") => ("aws:kms", Some("sse_kms_key_id")),
                Some("DSSE-KMS") => ("aws:kms:dsse", Some("sse_kms_key_id")),
                Some(other) => return Err(not_built(format!("the encryption {other}"))),
            };
        let key = option.zip(either("encryption.key", "server-side-encryption.key"));
        for (option, value) in [("server_side_encryption", kind.into())].into_iter().chain(key) {
            options.insert(option.parse().map_err(io::Error::other)?, value);
        }
        Ok(())
    }

    fn transport(&self, options: &Options) -> io::Result<ClientOptions> {
        let is_plain = options.get(&Endpoint).is_some_and(|endpoint| endpoint.starts_with("http://"));
        let transport = ClientOptions::new().with_timeout(REQUEST_TIMEOUT).with_allow_http(is_plain);
        if is_plain && options.contains_key(&AccessKeyId) {
            return Ok(transport.with_no_system_certificates(true));
        }
        let Some(bundle) = self.settings.variable("AWS_CA_BUNDLE") else { return Ok(transport) };
        let unreadable =
            |cause: &dyn std::error::Error| io::Error::other(format!("AWS_CA_BUNDLE is unreadable: {cause}"));
        let bundle = std::fs::read(bundle).map_err(|error| unreadable(&error))?;
        let certificates = Certificate::from_pem_bundle(&bundle).map_err(|error| unreadable(&error))?;
        Ok(certificates.into_iter().fold(transport, ClientOptions::with_root_certificate))
    }
}

fn not_built(feature: String) -> io::Error {
    io::Error::other(crate::Error::NotImplemented(feature))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing is connected to.
    fn options(session: &[(&str, &str)], variables: &[(&str, &str)]) -> io::Result<Options> {
        Bucket { name: "lake", settings: &Settings::given(session, variables) }.options()
    }

    #[test]
    fn a_bucket_comes_before_the_session_and_that_before_the_environment() {
        let variables = [
            ("AWS_ACCESS_KEY_ID", "theirs"),
            ("AWS_SESSION_TOKEN", "token"),
            ("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:1"),
            ("AWS_REGION", "eu-west-1"),
        ];
        let session = [
            ("fs.s3a.access.key", "any"),
            ("fs.s3a.bucket.lake.access.key", "ours"),
            ("fs.s3a.endpoint", "127.0.0.1:2"),
        ];
        let expected = [(AccessKeyId, "ours"), (Endpoint, "https://127.0.0.1:2"), (Region, "eu-west-1")];
        assert_eq!(
            options(&session, &variables).unwrap(),
            expected.map(|(key, text)| (key, text.into())).into()
        );
        assert_eq!(options(&[], &variables).unwrap()[&Token], "token");
    }

    #[test]
    fn nothing_is_guessed_or_ignored() {
        let refusal = |session| options(session, &[]).unwrap_err().to_string();
        assert!(refusal(&[]).contains("no credentials"));
        assert!(
            refusal(&[("fs.s3a.aws.credentials.provider", "a.AssumedRoleCredentialProvider")])
                .contains("AssumedRole")
        );
        assert!(
            refusal(&[("fs.s3a.access.key", "k"), ("fs.s3a.encryption.algorithm", "CSE-KMS")])
                .contains("CSE-KMS")
        );
        let public = options(&[("fs.s3a.aws.credentials.provider", "AnonymousAWSCredentialsProvider")], &[]);
        assert_eq!(public.unwrap()[&SkipSignature], "true");
    }
}
