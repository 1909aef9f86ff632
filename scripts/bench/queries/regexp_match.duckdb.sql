-- a regular expression as a filter
SELECT country, count(*) AS n FROM users_parquet WHERE regexp_matches(name, '[A-Fa-f]{3}[0-9l-n]+$') GROUP BY country ORDER BY country;
