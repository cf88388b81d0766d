//! A memory limit changes how a query runs, and never its rows.

use catalyst_session::Job;

use crate::sandbox::Sandbox;

/// `skewed` is one value in most rows.
fn tables() -> Sandbox {
    let sandbox = Sandbox::new();
    let columns = "id, int(id % 5000) AS n, if(id % 9 > 0, 7, id) AS skewed, \
         if(id % 11 > 0, repeat('x', id % 30) || id % 8000, NULL) AS s, array(id % 3, NULL) AS list";
    sandbox.run(&format!("CREATE TEMP VIEW a AS SELECT {columns} FROM range(24000)"));
    sandbox.run(&format!("CREATE TEMP VIEW b AS SELECT {columns} FROM range(9000, 30000)"));
    sandbox.run("SET spark.sql.autoBroadcastJoinThreshold=-1");
    sandbox
}

#[test]
fn each_operator_spills_and_gives_the_same_rows() {
    let sandbox = tables();
    for sql in [
        "SELECT n, s, list FROM a EXCEPT ALL SELECT n, s, list FROM b",
        "SELECT id, s FROM a INTERSECT ALL SELECT id, s FROM b",
        "SELECT n, first(s), collect_list(id) FROM a GROUP BY n",
        "SELECT * FROM a FULL JOIN b USING (id)",
        "SELECT id FROM a ANTI JOIN b ON a.skewed = b.skewed AND a.n <> b.n",
        "SELECT id, rank() OVER (ORDER BY skewed), lag(s, 5000) OVER (ORDER BY id) FROM a",
        "SELECT id, sum(n) OVER (PARTITION BY skewed ORDER BY id RANGE 14000 PRECEDING) FROM a",
        "SELECT * FROM a ORDER BY s DESC, id",
    ] {
        sandbox.run("SET catalyst.memory.limit=auto");
        let (expected, job) = (sandbox.sorted(sql), Job::default().profiled());
        sandbox.run("SET catalyst.memory.limit=300k");
        assert!(job.run(|| sandbox.sorted(sql)) == expected, "{sql}");
        assert!(job.profile().to_string().contains("[spilled "), "{sql}\n{}", job.profile());
    }
}

#[test]
fn spilling_leaves_no_file_and_names_a_directory_that_it_cannot_use() {
    let (sandbox, directory) = (tables(), tempfile::tempdir().unwrap());
    sandbox.run("SET catalyst.memory.limit=200k");
    sandbox.run(&format!("SET spark.local.dir={}", directory.path().display()));
    let sql = "SELECT * FROM a ORDER BY s";
    let mut files_meanwhile = 0;
    let look = |_| {
        files_meanwhile += directory.path().read_dir().unwrap().count();
        Ok(std::ops::ControlFlow::Continue(()))
    };
    sandbox.session.sql(sql).unwrap().for_each_batch(look).unwrap();
    assert_eq!(files_meanwhile, 0);

    let path = directory.path().display().to_string();
    directory.close().unwrap();
    let error = sandbox.session.sql(sql).unwrap().collect().unwrap_err();
    assert_eq!(error.condition(), "CANNOT_SPILL");
    assert!(error.to_string().contains(&path), "{error}");
}

#[test]
fn a_far_larger_side_of_a_set_operation_is_not_stored() {
    let sandbox = Sandbox::new();
    sandbox.run("SET catalyst.memory.limit=700k");
    for key in ["nullif(id, 6)", "string(nullif(id, 6))"] {
        let few = format!("SELECT {key} FROM (SELECT id % 5 * 3 - 3 AS id FROM range(10))");
        let many = format!("SELECT {key} FROM range(200000)");
        for (sql, expected) in [
            (format!("{few} EXCEPT ALL {many}"), &["-3", "-3", "0", "3", "9", "NULL"][..]),
            (format!("{many} INTERSECT ALL {few}"), &["0", "3", "9", "NULL"]),
        ] {
            let job = Job::default().profiled();
            assert_eq!(job.run(|| sandbox.sorted(&sql)), expected, "{sql}");
            assert!(!job.profile().to_string().contains("[spilled "), "{sql}");
        }
    }
}
