-- The views of the Formula Dé league.

CREATE VIEW league_standings AS
SELECT season, for_race AS race, rank, driver, net, gross, xp, round, round_no
FROM event.standing_set;

CREATE VIEW league_results AS
SELECT
    scored.season, scored.for_race AS race, driver, points, status,
    coalesce(list_contains(latest.discarded, scored.for_race), false) AS discarded,
    scored.round, scored.round_no
FROM event.points_scored AS scored
LEFT JOIN (
    FROM event.standing_set QUALIFY seq = max(seq) OVER (PARTITION BY season, driver)
) AS latest USING (season, driver);

CREATE VIEW league_prizes AS
SELECT season, rank, driver, free_plays, round, round_no FROM event.prize_awarded;

CREATE VIEW league_deals AS
SELECT driver, sponsor, races, total, round, round_no FROM event.deal_signed;

CREATE VIEW checks AS
SELECT "match", car, "check", roll, "limit" AS damage_up_to, damaged, round, round_no
FROM event.check_rolled ASOF JOIN log.matches ON seq >= first_seq;
