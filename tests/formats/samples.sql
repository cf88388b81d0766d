-- The rows that `cargo xtask interop` has both Spark and this engine write, in every format.
-- Spark sorts or hashes a map's keys in some formats, so these are in an order that both of those keep.

-- Every type, with its least and greatest values, an empty one and NULL.
CREATE TEMP VIEW edges AS
SELECT
  id,
  try_element_at(array(true, false, true), id) AS flag,
  try_element_at(array(-128Y, 127Y, 0Y, 1Y), id) AS tiny,
  try_element_at(array(-32768S, 32767S, 0S, 300S), id) AS small,
  try_element_at(array(-2147483648, 2147483647, 0, 70000), id) AS medium,
  try_element_at(array(-9223372036854775808L, 9223372036854775807L, 0L, 5000000000L), id) AS large,
  float(try_element_at(array('-3.4028235E38', '1.5', 'NaN', 'Infinity', '-0.25'), id)) AS single,
  double(try_element_at(array('1.7976931348623157E308', '0.1', 'NaN', '-Infinity', '-0.0'), id)) AS twofold,
  CAST(try_element_at(array('-9999999.99', '9999999.99', '0', '1.5'), id) AS DECIMAL(9, 2)) AS price,
  CAST(try_element_at(array('-99999999999999.9999', '128', '0', '-0.0001'), id) AS DECIMAL(18, 4)) AS amount,
  CAST(try_element_at(array(concat('-', repeat('9', 28), '.', repeat('9', 10)), '1E27', '0', '1E-10'), id) AS DECIMAL(38, 10)) AS wide,
  try_element_at(array('plain', 'naïve 日本語 😀', '', ' padded ', 'longer than twelve bytes'), id) AS words,
  try_element_at(array('a,b\tc', 'say "hi"', 'two\nlines', 'C:\\dir\\', '#\u0001\\N'), id) AS marks,
  try_element_at(array(X'00FF10', X'', X'0A01', binary('text')), id) AS bytes,
  date(try_element_at(array('1900-01-01', '2024-02-29', '1970-01-01', '1969-12-31'), id)) AS day,
  timestamp(try_element_at(array('1901-02-03 04:05:06.789', '2024-07-01 23:59:59.999999', '1969-12-31 16:00:00', '2100-01-01 00:00:00.000001'), id)) AS moment,
  to_timestamp_ntz(try_element_at(array('1901-02-03 04:05:06.789', '2024-03-10 02:30:00.000001', '1970-01-01 00:00:00'), id)) AS clock,
  try_element_at(array(INTERVAL '-178956970-8' YEAR TO MONTH, INTERVAL '1-2' YEAR TO MONTH, INTERVAL '0' MONTH), id) AS months,
  try_element_at(array(INTERVAL '-1 02:03:04.000005' DAY TO SECOND, INTERVAL '100000' DAY, INTERVAL '0' SECOND), id) AS span,
  try_element_at(array(array(1, NULL, 3), array(), array(NULL, NULL), array(4)), id) AS list,
  try_element_at(array(map('a', 1.5, 'b', NULL), map(), map('é', -2.5)), id) AS lookup,
  try_element_at(array(map(1, 'one', 2, NULL), map()), id) AS numbered,
  try_element_at(array(named_struct('n', 1, 't', TIMESTAMP '2000-01-01 12:00:00'), named_struct('n', NULL, 't', NULL)), id) AS record,
  try_element_at(array(array(named_struct('k', 'x', 'm', map('d', array(DATE '2000-01-01', NULL))), NULL, named_struct('k', NULL, 'm', map()))), id) AS deep,
  try_element_at(array(array(array(1L, 2L), NULL, array(3L)), array(array(), array(4L))), id) AS grid
FROM VALUES (1), (2), (3), (4), (5), (6) AS ids(id);

-- The same columns, with enough rows for dictionaries, every kind of run, and several pages and blocks.
CREATE TEMP VIEW many AS
SELECT
  id,
  n % 3 = 0 AS flag,
  tinyint(n div 200 % 100) AS tiny,
  smallint(h % 30000) AS small,
  int(if(n % 97 = 0, h, h % 50)) AS medium,
  bigint(h) * n AS large,
  float(n % 1000 / 8) AS single,
  h % 100000 / 16 AS twofold,
  CAST(h % 1000 / 4 AS DECIMAL(9, 2)) AS price,
  CAST(h AS DECIMAL(18, 4)) AS amount,
  CAST(CAST(h AS DECIMAL(10, 0)) * 1234567890123.25 AS DECIMAL(38, 10)) AS wide,
  concat('kind é ', n % 40) AS words,
  concat(repeat(hex(h), n % 9), try_element_at(array('', ',', '"', '\n.'), n % 4 + 1)) AS marks,
  binary(string(h)) AS bytes,
  date_add(DATE '1960-01-01', n) AS day,
  timestamp_micros(bigint(n) * 86400001001 + 43200000000) AS moment,
  make_timestamp_ntz(1950 + n % 100, 1, 1, 0, n % 60, 1.000001) AS clock,
  make_ym_interval(0, n) AS months,
  make_dt_interval(n % 500, 0, 0, 0.5) AS span,
  if(n % 5 = 0, NULL, slice(array(h, NULL, n, id), 1, id % 4 + 2)) AS list,
  if(n % 4 = 0, map(), map('a', id * 1.5, 'b', NULL)) AS lookup,
  map(id, string(n)) AS numbered,
  if(id % 7 = 0, NULL, named_struct('n', n, 't', timestamp_seconds(id))) AS record,
  array(named_struct('k', string(n), 'm', map('d', array(date_from_unix_date(n), NULL))), NULL) AS deep,
  array(array(bigint(n), 0L), NULL) AS grid
FROM (SELECT int(id) AS id, if(id % 11 = 0 OR id div 1000 = 7, NULL, int(id)) AS n, nullif(hash(id div 2), hash(5L)) AS h FROM range(20000));

-- Where the Julian calendar and old zones matter, and where nanoseconds since 1970 would overflow.
CREATE TEMP VIEW distant AS
SELECT id, date(text) AS day, timestamp(text) AS moment
FROM VALUES (1, '0001-01-01 12:00:00'), (2, '1000-03-01 01:02:03.004'), (3, '1582-10-04 23:59:59'), (4, '1582-10-15 00:00:00'),
  (5, '1850-06-01 12:00:00'), (6, '9999-12-31 12:00:00.5') AS texts(id, text);

-- More than one of Hadoop's compressed frames, in a file that is small.
CREATE TEMP VIEW repeats AS SELECT int(id) AS id, repeat('again ', 500) AS words FROM range(100);
