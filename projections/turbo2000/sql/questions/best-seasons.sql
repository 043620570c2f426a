-- {title}
SELECT driver, year, team, points, wins, rank
FROM driver_years
WHERE points > 0
ORDER BY points DESC, year, driver
LIMIT 20;
