-- Each driver's career: years, results, titles and earnings
-- Each total is worked out by itself, since a join before the sum would count rows twice.
WITH raced AS (
    SELECT
        driver, min(year) AS first_year, max(year) AS last_year, count(DISTINCT team) AS teams,
        count(grid) AS starts, count(*) FILTER (place = 1) AS wins,
        count(*) FILTER (status = 'retired') AS retired
    FROM results GROUP BY driver
), scored AS (
    SELECT name AS driver, sum(points) AS points FROM points WHERE championship = 'F' GROUP BY 1
), crowned AS (
    SELECT name AS driver, count(*) AS titles FROM standings
    WHERE championship = 'F' AND rank = 1 AND prize IS NOT NULL GROUP BY 1
), paid AS (
    SELECT subject AS driver, -sum(amount) AS earned FROM postings WHERE reason = 'salary' GROUP BY 1
)
SELECT
    raced.*, coalesce(points, 0) AS points, coalesce(titles, 0) AS titles,
    coalesce(earned, 0) AS earned
FROM raced LEFT JOIN scored USING (driver) LEFT JOIN crowned USING (driver) LEFT JOIN paid USING (driver)
ORDER BY points DESC, wins DESC, driver;
