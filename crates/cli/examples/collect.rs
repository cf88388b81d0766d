//! Collects a query's rows through the Rust API, and prints how many there are. The benchmark times it.

use catalyst_session::Session;
use catalyst_session::types::{Result, SqlConf};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<()> {
    let session = Session::new(SqlConf::default())?;
    for query in std::env::args().skip(1) {
        println!("{}", session.sql(&query)?.collect()?.len());
    }
    Ok(())
}
