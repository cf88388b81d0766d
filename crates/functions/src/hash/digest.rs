//! Cryptographic digests, and a checksum.

use catalyst_expressions::kernel::{Bytes, Text};
use catalyst_expressions::{Body, Function, Nulls, lit};
use catalyst_types::{DataType, Result, bail};
use data_encoding::HEXLOWER;
use hmac::{EagerHash, Hmac, KeyInit, Mac};
use md5::{Digest, Md5};
use sha1::Sha1;
use sha2::{Sha224, Sha256, Sha384, Sha512};

use crate::describe::*;
use crate::method::{method, standing_for};
use crate::registry::Family;

pub(super) const FUNCTIONS: Family = &[&MD5, &SHA1, &SHA1.synonym("sha"), &SHA2, &CRC32, &HMAC];

static MD5: Function = Function::new(
    "md5",
    &[BINARY],
    |_| Ok(DataType::String),
    Body::Scalar(|call| call.text_kernel::<Bytes, _>(write_digest::<Md5>)),
)
.doc("The MD5 digest, in hexadecimal.", "md5('abc')", "900150983cd24fb0d6963f7d28e17f72");

static SHA1: Function = Function::new(
    "sha1",
    &[BINARY],
    |_| Ok(DataType::String),
    Body::Scalar(|call| call.text_kernel::<Bytes, _>(write_digest::<Sha1>)),
)
.doc("The SHA-1 digest, in hexadecimal.", "sha1('abc')", "a9993e364706816aba3e25717850c26c9cd0d89d");

static SHA2: Function = Function::new(
    "sha2",
    &[BINARY, INT],
    |_| Ok(DataType::String),
    Body::Scalar(|call| {
        call.text_kernel::<(Bytes, i32), _>(|(bytes, bits), out| {
            match bits {
                224 => write_digest::<Sha224>(bytes, out),
                0 | 256 => write_digest::<Sha256>(bytes, out),
                384 => write_digest::<Sha384>(bytes, out),
                512 => write_digest::<Sha512>(bytes, out),
                _ => return None,
            }
            Some(())
        })
    }),
)
.with_nulls(Nulls::PropagateOrProduce)
.doc(
    "The SHA-2 digest of 224, 256 (or 0), 384 or 512 bits, in hexadecimal. Any other length gives NULL.",
    "sha2('abc', 224)",
    "23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7",
);

fn write_digest<D: Digest>(bytes: &[u8], out: &mut Vec<u8>) {
    let (digest, start) = (D::digest(bytes), out.len());
    out.resize(start + HEXLOWER.encode_len(digest.len()), 0);
    HEXLOWER.encode_mut(&digest, &mut out[start..]);
}

static CRC32: Function = Function::new(
    "crc32",
    &[BINARY],
    |_| Ok(DataType::Long),
    Body::Scalar(|call| call.kernel::<Bytes, _>(|bytes| i64::from(crc32fast::hash(bytes)))),
)
.doc("The CRC-32 checksum.", "crc32('123456789')", "3421780262");

static HMAC: Function = standing_for!(
    "hmac",
    method("ExpressionImplUtils.hmac", &[BINARY, BINARY, STRING], |_| Ok(DataType::Binary), |call| {
        call.text_kernel::<(Bytes, Bytes, Text), _>(authenticate)
    })
    .with_nulls(Nulls::PropagateOrProduce)
)
.optional_after(2, &[|| lit("SHA-256")])
.doc(
    "The code that authenticates a message under a key, by MD5, SHA-1 or SHA-224 to SHA-512. SHA-256 is the default.",
    "hex(hmac('Jefe', 'what do ya want for nothing?', 'MD5'))",
    "750C783E6AB0B503EAA86E310A5DB738",
);

type Sign = fn(&[u8], &[u8], &mut Vec<u8>);

const ALGORITHMS: [(&[&str], Sign); 6] = [
    (&["SHA-256", "SHA256"], sign::<Sha256>),
    (&["SHA-224", "SHA224"], sign::<Sha224>),
    (&["SHA-384", "SHA384"], sign::<Sha384>),
    (&["SHA-512", "SHA512"], sign::<Sha512>),
    (&["SHA-1", "SHA1"], sign::<Sha1>),
    (&["MD5"], sign::<Md5>),
];

fn authenticate((key, message, algorithm): (&[u8], &[u8], &str), out: &mut Vec<u8>) -> Result<()> {
    let is_wanted = |name: &&str| name.eq_ignore_ascii_case(algorithm);
    let Some((_, sign)) = ALGORITHMS.iter().find(|(names, _)| names.iter().any(is_wanted)) else {
        let known = ALGORITHMS.map(|(names, _)| names[0]).join(", ");
        bail!("INVALID_PARAMETER_VALUE.HMAC_ALGORITHM", "`hmac` knows {known}, but not '{algorithm}'.");
    };
    if key.is_empty() {
        bail!("INVALID_PARAMETER_VALUE.HMAC_CRYPTO_ERROR", "The key of `hmac` cannot be empty.");
    }
    sign(key, message, out);
    Ok(())
}

fn sign<D: EagerHash>(key: &[u8], message: &[u8], out: &mut Vec<u8>) {
    let keyed = Hmac::<D>::new_from_slice(key).expect("HMAC takes a key of any length");
    out.extend(keyed.chain_update(message).finalize().into_bytes());
}
