-- The winners of the four championships in each finished year
-- A prize, even one of 0, marks the final standings. Those who tie share the title.
SELECT
    year,
    CASE championship
        WHEN 'F' THEN 'drivers' WHEN 'W' THEN 'chassis' WHEN 'M' THEN 'engines' ELSE 'tyres'
    END AS championship,
    name, team, points, prize
FROM standings
WHERE rank = 1 AND prize IS NOT NULL
ORDER BY ALL;
