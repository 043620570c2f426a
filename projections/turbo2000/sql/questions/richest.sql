-- {title}
-- {note}
SELECT
    team, max(balance) FILTER (round_no = (SELECT max(round_no) FROM rounds)) AS cash,
    max(balance) AS highest, first(round ORDER BY balance DESC, round_no) AS highest_in,
    min(balance) AS lowest, first(round ORDER BY balance, round_no) AS lowest_in
FROM balances
GROUP BY team
ORDER BY cash DESC NULLS LAST, highest DESC, team;
