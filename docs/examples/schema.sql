CREATE TABLE t (a INT, b INT, s STRING) USING parquet;
CREATE TABLE u (x INT, y INT, z STRING) USING parquet;
CREATE TABLE orders (id BIGINT, item STRING, price DECIMAL(8, 2), day DATE) USING parquet;
CREATE TABLE clicks (visitor STRING, seen TIMESTAMP) USING parquet;
