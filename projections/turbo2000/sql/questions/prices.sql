-- {title}
-- {note}
SELECT
    kind, rating, year, sum(quantity) AS sold, min(unit_price) AS lowest,
    round(sum(unit_price * quantity) / sum(quantity))::BIGINT AS average, max(unit_price) AS highest
FROM trades
GROUP BY kind, rating, year
ORDER BY kind, rating, year;
