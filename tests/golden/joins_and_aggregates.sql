CREATE TABLE orders (id BIGINT, customer INT, price DECIMAL(8, 2)) USING parquet;
CREATE TABLE customers (id INT, name STRING) USING parquet;
SET spark.sql.autoBroadcastJoinThreshold=-1;

WITH large AS (SELECT * FROM orders WHERE price > 10 * 10)
SELECT name, sum(price) AS total FROM large JOIN customers AS c ON customer = c.id
GROUP BY name HAVING count(*) > 1 ORDER BY total DESC LIMIT 3;
