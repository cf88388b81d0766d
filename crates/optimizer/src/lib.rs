//! Rules that rewrite an analyzed plan into a cheaper one.
