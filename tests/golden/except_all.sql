CREATE TABLE orders (id BIGINT, item STRING, price DOUBLE) USING parquet;
CREATE TABLE backup (id INT, item STRING, price DOUBLE) USING parquet;

SELECT * FROM orders EXCEPT ALL SELECT * FROM backup;

SELECT item FROM (SELECT id, item FROM orders MINUS ALL SELECT id, item FROM backup) WHERE id > 10;

SELECT id, id FROM orders EXCEPT ALL SELECT id, length(item) FROM orders;
