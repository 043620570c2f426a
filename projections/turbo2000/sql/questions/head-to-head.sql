-- {title}
-- {note}
WITH best AS (
    SELECT round_no, team, min(place) AS place FROM race_results WHERE grid IS NOT NULL GROUP BY ALL
)
SELECT
    own.team, other.team AS rival, count(*) AS races,
    count(*) FILTER (own.place < coalesce(other.place, own.place + 1)) AS ahead,
    count(*) FILTER (other.place < coalesce(own.place, other.place + 1)) AS behind,
    count(*) FILTER (own.place IS NULL AND other.place IS NULL) AS both_out
FROM best AS own
JOIN best AS other ON other.round_no = own.round_no AND other.team <> own.team
GROUP BY own.team, rival
ORDER BY own.team, rival;
