-- {title}
-- {note}
WITH fair AS (
    FROM dice WHERE source = 'seed' OR seq IN (SELECT seq FROM event.die_rolled WHERE shows IS NULL)
), kinds AS (
    SELECT source, sides, count(*) AS rolls FROM fair WHERE sides > 1 GROUP BY source, sides
), faces AS (
    SELECT source, sides, count(*) AS seen FROM fair GROUP BY source, sides, face
), tested AS (
    SELECT
        source, sides, rolls,
        -- {formula}
        sum(seen * seen) * sides / rolls - rolls AS chi_square,
        2 / (9 * (sides - 1)) AS spread,
        (sides - 1) * pow(1 - spread + 2.3263 * sqrt(spread), 3) AS bound
    FROM kinds JOIN faces USING (source, sides)
    GROUP BY source, sides, rolls
)
SELECT
    source, sides, rolls, round(chi_square, 2) AS chi_square, round(bound, 1) AS unusual_above,
    CASE
        WHEN rolls < 5 * sides THEN 'too few rolls'
        WHEN tested.chi_square > bound THEN 'unusual'
        ELSE 'as expected'
    END AS verdict
FROM tested
ORDER BY source, sides;
