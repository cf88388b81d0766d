CREATE TABLE orders (id BIGINT, item STRING) USING parquet TBLPROPERTIES (totalSize = '80gb');
CREATE TABLE items (name STRING, brand STRING) USING parquet TBLPROPERTIES (numRows = ${items});
