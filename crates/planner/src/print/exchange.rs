//! How a plan shows what an exchange does.

use catalyst_expressions::{Attribute, Expr};
use catalyst_logical::truncated;
use catalyst_tree::join;
use catalyst_types::{DataType, SqlConf};

use crate::{Shuffle, ShuffleOrigin};

pub(super) fn origin(origin: ShuffleOrigin) -> &'static str {
    match origin {
        ShuffleOrigin::EnsureRequirements => "ENSURE_REQUIREMENTS",
        ShuffleOrigin::RepartitionByColumn => "REPARTITION_BY_COL",
        ShuffleOrigin::RepartitionByNumber => "REPARTITION_BY_NUM",
        ShuffleOrigin::Rebalance => "REBALANCE_PARTITIONS_BY_NONE",
    }
}

pub(super) fn shuffle(shuffle: &Shuffle, conf: &SqlConf) -> String {
    let (name, mut arguments, partitions): (_, Vec<String>, _) = match shuffle {
        Shuffle::Single => return "SinglePartition".into(),
        Shuffle::RoundRobin { partitions } => return format!("RoundRobinPartitioning({partitions})"),
        Shuffle::Hash { keys, partitions } => {
            ("hash", keys.iter().map(ToString::to_string).collect(), partitions)
        }
        Shuffle::Range { order, partitions } => {
            ("range", order.iter().map(ToString::to_string).collect(), partitions)
        }
    };
    arguments.push(partitions.to_string());
    format!("{name}partitioning({})", truncated(arguments, ", ", conf))
}

/// The keys of a broadcast hash table are shown by their positions in `input`.
pub(super) fn broadcast_mode(keys: &[Expr], null_aware: bool, input: &[Attribute]) -> String {
    if keys.is_empty() {
        return "IdentityBroadcastMode".into();
    }
    let keys: Vec<Expr> = keys.iter().map(|key| key.bind(input).unwrap_or_else(|_| key.clone())).collect();
    format!(
        "HashedRelationBroadcastMode(List({}),{null_aware})",
        packed(&keys).unwrap_or_else(|| join(&keys, ", "))
    )
}

/// Spark packs integer keys into one `BIGINT` if they fit, which makes its hash table smaller and faster.
fn packed(keys: &[Expr]) -> Option<String> {
    let bits = |key: &Expr| key.data_type().default_size() * 8;
    if !keys.iter().all(|key| key.data_type().is_integral()) || keys.iter().map(bits).sum::<u64>() > 64 {
        return None;
    }
    let widened = |key: &Expr| {
        if *key.data_type() == DataType::Long { key.to_string() } else { format!("cast({key} as bigint)") }
    };
    Some(keys[1..].iter().fold(widened(&keys[0]), |high, key| {
        format!("(shiftleft({high}, {}) | ({} & {}))", bits(key), widened(key), (1u64 << bits(key)) - 1)
    }))
}
