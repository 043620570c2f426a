-- {title}
-- {note}
WITH items AS (
    SELECT team, subject AS kind, reason AS item, -amount AS amount
    FROM postings WHERE reason = 'development'
    UNION ALL
    SELECT team, regexp_extract(subject, '([WMR])[0-9]+$', 1), reason, -amount
    FROM postings WHERE reason = 'building'
    UNION ALL
    SELECT seller, kind, 'sales', unit_price * quantity FROM trades WHERE seller = maker
    UNION ALL
    SELECT name, championship, 'prizes', prize FROM standings WHERE championship <> 'F'
), levels AS (
    SELECT team, kind, arg_max(level, round_no) AS level FROM development GROUP BY team, kind
)
SELECT
    team, kind, level,
    coalesce(sum(amount) FILTER (item = 'development'), 0) AS development,
    coalesce(sum(amount) FILTER (item = 'building'), 0) AS building,
    coalesce(sum(amount) FILTER (item = 'sales'), 0) AS sales,
    coalesce(sum(amount) FILTER (item = 'prizes'), 0) AS prizes,
    sales + prizes - development - building AS net
FROM levels LEFT JOIN items USING (team, kind)
GROUP BY team, kind, level
ORDER BY net DESC, team, kind;
