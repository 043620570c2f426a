-- The views of the Formula Dé league. They give each driver the name that he has today.

CREATE VIEW log.renamed AS
SELECT former, arg_max(name, seq) AS today
FROM (SELECT unnest(former) AS former, name, seq FROM event.driver_renamed)
GROUP BY former;

CREATE MACRO log.today(typed) AS
coalesce((SELECT today FROM log.renamed WHERE former = typed), typed);

CREATE VIEW league_standings AS
SELECT season, for_race AS race, rank, log.today(driver) AS driver, net, gross, xp, round, round_no
FROM event.standing_set;

CREATE VIEW league_results AS
SELECT
    season, scored.for_race AS race, driver, points, status,
    coalesce(list_contains(latest.discarded, scored.for_race), false) AS discarded,
    scored.round, scored.round_no, nullif(circuit, '') AS circuit, nullif(date, '') AS date
FROM (SELECT * REPLACE (log.today(driver) AS driver) FROM event.points_scored) AS scored
LEFT JOIN (
    FROM (SELECT * REPLACE (log.today(driver) AS driver) FROM event.standing_set)
    QUALIFY seq = max(seq) OVER (PARTITION BY season, driver)
) AS latest USING (season, driver)
LEFT JOIN (
    -- That of a race which was abandoned and run again does not count.
    SELECT season AS of_season, for_race AS of_race, circuit, date
    FROM event.race_located AS located
    WHERE NOT EXISTS (
        FROM event.match_abandoned AS abandoned
        WHERE "match" = season || '/' || for_race AND abandoned.seq > located.seq
    )
    QUALIFY seq = max(seq) OVER (PARTITION BY season, for_race)
) ON of_season = season AND of_race = scored.for_race;

CREATE VIEW league_prizes AS
SELECT season, rank, log.today(driver) AS driver, free_plays, round, round_no
FROM event.prize_awarded;

CREATE VIEW league_deals AS
SELECT log.today(driver) AS driver, sponsor, races, total, round, round_no FROM event.deal_signed;

CREATE VIEW checks AS
SELECT
    "match", log.today(car) AS car, "check", roll, "limit" AS damage_up_to, damaged, round, round_no
FROM event.check_rolled ASOF JOIN log.matches ON seq >= first_seq;
