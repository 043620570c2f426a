-- {title}
-- {note}
WITH gains AS (SELECT year, team, sum(points) AS gained FROM points GROUP BY year, team)
SELECT
    year, rank() OVER (PARTITION BY year ORDER BY points DESC) AS rank,
    team, points, coalesce(gained, 0) AS gained
FROM eternal LEFT JOIN gains USING (year, team)
WHERE round_no IN (SELECT max(round_no) FROM rounds GROUP BY year)
ORDER BY year, rank, team;
