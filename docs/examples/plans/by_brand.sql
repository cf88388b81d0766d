SELECT id FROM orders JOIN items ON item = name WHERE brand = 'Brand#12';
