-- {title}
-- {note}
SELECT
    who, name, count(grid) AS starts,
    count(*) FILTER (place = 1) AS wins,
    count(*) FILTER (grid = 1) AS poles,
    count(*) FILTER (place = 1 AND grid = 1) AS wins_from_pole,
    count(*) FILTER (place <= 3) AS podiums
FROM (UNPIVOT race_results ON driver, team INTO NAME who VALUE name)
GROUP BY who, name
HAVING podiums + poles > 0
ORDER BY who, wins DESC, poles DESC, podiums DESC, name;
