-- Does daring pay? Results by the daring (+e) that a car was entered with
-- Good and bad cars choose differently, so this shows what happened, and not why.
WITH scored AS (SELECT round_no, name AS driver, points FROM points WHERE championship = 'F')
SELECT
    daring, count(*) AS entries, round(avg(risk), 1) AS average_risk,
    round(100 * avg((status = 'finished')::INTEGER), 1) AS percent_finished,
    round(100 * count(*) FILTER (place = 1) / count(*), 1) AS percent_won,
    round(avg(coalesce(scored.points, 0)), 2) AS points_per_entry
FROM entries JOIN results USING (round_no, driver) LEFT JOIN scored USING (round_no, driver)
GROUP BY daring
ORDER BY daring;
