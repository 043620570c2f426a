-- {title}
SELECT
    driver, count(DISTINCT season) AS seasons, count(*) AS starts,
    count_if(status = 'finished') AS finishes, count_if(points = 1) AS wins,
    count_if(points <= 3) AS podiums, round(avg(points), 2) AS mean_place
FROM league_results
WHERE status <> 'dns'
GROUP BY driver
ORDER BY wins DESC, podiums DESC, mean_place, driver;
