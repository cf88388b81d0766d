-- Which orders did last night's backup lose? Everything is written under reconcile-demo/.

-- Two Parquet exports stand in for the real ones. Order 1002 was placed twice, so it should be there twice.
INSERT OVERWRITE DIRECTORY 'reconcile-demo/orders' USING parquet
SELECT * FROM VALUES
  (1001, 'Ada',    'green tea',     3.50, DATE '2024-03-01', NULL),
  (1002, 'Grace',  'fig jam',       4.25, DATE '2024-03-01', NULL),
  (1002, 'Grace',  'fig jam',       4.25, DATE '2024-03-01', NULL),
  (1003, 'Edsger', 'rye bread',     2.80, DATE '2024-03-02', 'sliced'),
  (1004, 'Ada',    'hazelnuts',    12.00, DATE '2024-03-02', 'gift wrap'),
  (1005, 'Niklaus', 'apple juice',  1.95, DATE '2024-03-03', NULL)
  AS orders(id, customer, item, price, day, note);

INSERT OVERWRITE DIRECTORY 'reconcile-demo/backup' USING parquet
SELECT * FROM VALUES
  (1001, 'Ada',    'green tea',     3.50, DATE '2024-03-01', NULL),
  (1002, 'Grace',  'fig jam',       4.25, DATE '2024-03-01', NULL),
  (1003, 'Edsger', 'rye bread',     2.80, DATE '2024-03-02', 'sliced'),
  (1004, 'Ada',    'hazelnuts',    10.00, DATE '2024-03-02', 'gift wrap')
  AS backup(id, customer, item, price, day, note);

-- The job. EXCEPT ALL counts copies and treats NULLs as equal, so it finds the lost duplicate (1002), the
-- changed price (1004) and the lost order (1005).
INSERT OVERWRITE DIRECTORY 'reconcile-demo/missing' ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'
SELECT * FROM parquet.`reconcile-demo/orders` EXCEPT ALL SELECT * FROM parquet.`reconcile-demo/backup`;

-- The lines that it wrote.
SELECT value FROM text.`reconcile-demo/missing` ORDER BY value;
