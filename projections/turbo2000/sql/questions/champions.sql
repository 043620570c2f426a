-- {title}
-- {note}
SELECT
    year,
    CASE championship
        WHEN 'F' THEN 'drivers' WHEN 'W' THEN 'chassis' WHEN 'M' THEN 'engines' ELSE 'tyres'
    END AS championship,
    name, team, points, prize
FROM championship_years
WHERE rank = 1 AND final
ORDER BY ALL;
