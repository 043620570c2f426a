-- {title}
-- {note}
WITH raced AS (
    SELECT
        driver, min(year) AS first_year, max(year) AS last_year, count(DISTINCT team) AS teams,
        count(grid) AS starts, count(*) FILTER (place = 1) AS wins,
        count(*) FILTER (status = 'retired') AS retired
    FROM race_results GROUP BY driver
), scored AS (
    SELECT driver, sum(points) AS points FROM driver_years GROUP BY driver HAVING sum(points) > 0
), crowned AS (
    SELECT name AS driver, count(*) AS titles FROM championship_years
    WHERE championship = 'F' AND rank = 1 AND final GROUP BY 1
), paid AS (
    SELECT subject AS driver, -sum(amount) AS earned FROM postings WHERE reason = 'salary' GROUP BY 1
)
SELECT
    driver, first_year, last_year,
    coalesce(COLUMNS(['teams', 'starts', 'wins', 'retired', 'points', 'titles', 'earned']), 0)
FROM raced FULL JOIN scored USING (driver) FULL JOIN crowned USING (driver) FULL JOIN paid USING (driver)
ORDER BY points DESC, wins DESC, driver;
