-- Three teas were ordered, and the backup has one. It also lacks one of the two orders that have no item.
CREATE TABLE orders (id BIGINT, item STRING) USING parquet;
INSERT INTO orders VALUES (1, 'tea'), (1, 'tea'), (1, 'tea'), (2, 'jam'), (3, NULL), (3, NULL);

CREATE TABLE backup (id INT, item STRING) USING parquet;
INSERT INTO backup VALUES (1, 'tea'), (2, 'jam'), (2, 'jam'), (3, NULL), (4, 'fig');
