-- {title}
-- {note}
SELECT
    year, kind, regexp_extract(part, '^(.*)-', 1) AS maker, count(*) AS entries,
    round(100 * count(*) / sum(count(*)) OVER (PARTITION BY year, kind), 1) AS percent
FROM (UNPIVOT race_results ON chassis, engine, tyres INTO NAME kind VALUE part)
GROUP BY year, kind, maker
ORDER BY year, kind, entries DESC, maker;
