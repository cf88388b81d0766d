CREATE TEMP VIEW stock AS VALUES ('tea'), ('tea'), (NULL) AS stock(item);

SELECT item FROM stock INTERSECT ALL SELECT 'tea';

SELECT count(*) FROM (SELECT id % 7 FROM range(100) INTERSECT ALL SELECT id FROM range(3));
