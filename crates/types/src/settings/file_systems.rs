//! Hadoop's settings for file systems. They are only kept here, and the storage layer reads them.

/// The keys after `fs.s3a.`, or after `fs.s3a.bucket.NAME.`, that take effect.
const S3: &[&str] = &[
    "access.key",
    "aws.credentials.provider",
    "connection.ssl.enabled",
    "encryption.algorithm",
    "encryption.key",
    "endpoint",
    "endpoint.region",
    "multipart.size",
    "requester.pays.enabled",
    "retry.limit",
    "secret.key",
    "server-side-encryption-algorithm",
    "server-side-encryption.key",
    "session.token",
];

/// Those that start like this only tune Hadoop's own client.
const S3_TUNING: &[&str] = &[
    "attempts.",
    "block.size",
    "buffer.dir",
    "committer.",
    "connection.",
    "experimental.",
    "fast.upload",
    "impl",
    "max.total.tasks",
    "multipart.",
    "paging.",
    "path.style.access",
    "readahead.",
    "retry.",
    "threads.",
];

const OTHERS: &[&str] =
    &["fs.default.name", "fs.defaultFS", "fs.hdfs.impl", "fs.permissions.umask-mode", "fs.s3.impl"];

/// Whether a file system may read this key.
pub fn is_for_file_systems(key: &str) -> bool {
    ["fs.", "dfs.", "hadoop.", "ipc."].iter().any(|prefix| key.starts_with(prefix))
}

/// Whether a key under `fs.` takes effect or cannot change a result.
pub(super) fn is_accepted(key: &str) -> bool {
    let is_known = |key: &str| S3.contains(&key) || S3_TUNING.iter().any(|prefix| key.starts_with(prefix));
    match key.strip_prefix("fs.s3a.") {
        // A bucket's name may hold dots.
        Some(key) if let Some(key) = key.strip_prefix("bucket.") => {
            key.match_indices('.').any(|(at, _)| is_known(&key[at + 1..]))
        }
        Some(key) => is_known(key),
        None => OTHERS.contains(&key),
    }
}
