-- {title}
SELECT circuit, year, race, driver, team, grid
FROM race_results
WHERE place = 1
ORDER BY circuit, year, race;
