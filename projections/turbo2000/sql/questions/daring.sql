-- {title}
-- {note}
SELECT
    daring, count(*) AS entries, round(avg(risk), 1) AS average_risk,
    round(100 * avg((status = 'finished')::INTEGER), 1) AS percent_finished,
    round(100 * count(*) FILTER (place = 1) / count(*), 1) AS percent_won,
    round(avg(points), 2) AS points_per_entry
FROM race_results
GROUP BY daring
ORDER BY daring;
