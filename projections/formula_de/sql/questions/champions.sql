-- {title}
SELECT season, driver, net, gross
FROM league_standings
WHERE rank = 1 AND season IN (SELECT season FROM event.season_ended)
QUALIFY race = max(race) OVER (PARTITION BY season)
ORDER BY season, driver;
