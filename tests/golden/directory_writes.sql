CREATE TABLE insert_into_hive_dir_demo (id LONG) USING hive;

INSERT OVERWRITE DIRECTORY 'spark-warehouse/insert_into_hive_dir_demo' USING hive SELECT 1L AS id;

INSERT OVERWRITE LOCAL DIRECTORY 'missing' ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
SELECT id FROM range(3) EXCEPT ALL SELECT id FROM insert_into_hive_dir_demo;

INSERT OVERWRITE DIRECTORY 'copy' STORED AS PARQUET SELECT * FROM insert_into_hive_dir_demo;
