-- {title}
SELECT team, count(*) AS years, sum(starts) AS starts, sum(wins) AS wins, sum(points) AS points
FROM team_years
GROUP BY team
ORDER BY points DESC, wins DESC, team;
