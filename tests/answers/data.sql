-- The rows of the tables in docs/examples/schema.sql. They have NULLs and duplicates. No script may change them.
INSERT INTO t VALUES
  (1, 2, 'tea'), (1, 2, 'tea'), (1, 3, 'teapot'), (2, NULL, 'jam'), (3, 4, NULL), (3, 0, ''), (5, 8, 'Rye'),
  (6, 6, 'jam'), (7, -1, 'fig'), (10, 3, 'tea'), (10, 3, 'tea'), (NULL, 1, 'nut'), (NULL, NULL, NULL),
  (NULL, NULL, NULL);

INSERT INTO u VALUES
  (1, 2, 'tea'), (2, 6, 'jam'), (2, 6, 'jam'), (3, NULL, 'oat'), (4, 4, NULL), (6, 8, 'rye'), (10, 3, 'tea'),
  (10, 7, 'fig'), (10, 7, 'fig'), (NULL, 0, 'nut'), (NULL, NULL, NULL);

INSERT INTO orders VALUES
  (1, 'tea', 3.50, DATE '2024-02-28'), (2, 'jam', 4.25, DATE '2024-02-29'), (2, 'jam', 4.25, DATE '2024-02-29'),
  (3, 'rye bread', 2.80, DATE '2024-03-01'), (4, '{"size": 2}', 12.00, DATE '2024-03-31'),
  (5, NULL, NULL, DATE '2024-12-31'), (NULL, 'tea', -0.05, NULL);

INSERT INTO clicks VALUES
  ('ada', TIMESTAMP '2024-03-01 09:00:00'), ('ada', TIMESTAMP '2024-03-01 09:07:30'),
  ('ada', TIMESTAMP '2024-03-01 09:07:30'), ('ada', TIMESTAMP '2024-03-01 11:00:00'),
  ('bob', TIMESTAMP '2024-03-01 09:29:59.5'), ('bob', NULL), (NULL, TIMESTAMP '2024-03-02 00:00:00');
