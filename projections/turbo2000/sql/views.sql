-- The views of Turbo 2000. Those "after each round" find the spans of rounds in which a value
-- held, and then join the rounds to them.

CREATE MACRO log.maker_of(part) AS regexp_extract(part, '^(.*)-[WMR][0-9]+$', 1);
CREATE MACRO log.kind_of(part) AS regexp_extract(part, '-([WMR])[0-9]+$', 1);
CREATE MACRO log.rating_of(part) AS regexp_extract(part, '([0-9]+)$', 1)::BIGINT;
CREATE MACRO log.never() AS 2147483647;

CREATE VIEW postings AS
SELECT
    seq, round, substr(account, 6) AS team, amount, reason,
    regexp_replace(other, '^team:', '') AS counterparty,
    nullif(subject, '') AS subject, rule, year, race, round_no
FROM (
    SELECT *, payee AS account, payer AS other FROM event.money_paid
    UNION ALL
    SELECT * REPLACE (-amount AS amount), payer, payee FROM event.money_paid
)
WHERE starts_with(account, 'team:');

CREATE VIEW rejections AS
SELECT
    rejected.round, team, line, rule, reason, cause.payload ->> 'text' AS text,
    rejected.seq, year, race, round_no
FROM event.line_rejected AS rejected
LEFT JOIN log.lines AS cause ON cause.seq = rejected.cause;

CREATE VIEW teams AS
SELECT
    team, joined.round, withdrew.round AS withdrawn,
    joined.year, joined.race, joined.round_no, withdrew.round_no AS withdrawn_round_no
FROM event.team_joined AS joined
LEFT JOIN event.team_withdrew AS withdrew USING (team);

CREATE VIEW log.team_rounds AS
SELECT
    rounds.round, team, rounds.year, rounds.race, rounds.round_no,
    rounds.round_no < coalesce(withdrawn_round_no, log.never()) AS active
FROM teams JOIN rounds ON rounds.round_no >= teams.round_no;

CREATE VIEW races AS
SELECT
    for_round AS round,
    for_race ->> 'name' AS name,
    (for_race ->> 'sections')::BIGINT AS sections,
    (for_race ->> 'grid')::BIGINT AS grid,
    (for_race -> 'overtaking')::BIGINT[] AS overtaking,
    (for_race -> 'place_money')::BIGINT[] AS place_money,
    coalesce(for_race -> 'bonuses', '[]'::JSON) AS bonuses,
    coalesce(for_race -> 'features', '[]'::JSON) AS features,
    coalesce((for_race ->> 'training_places')::BIGINT, 0) AS training_places,
    split_part(for_round, '/', 1)::INTEGER AS year,
    split_part(for_round, '/', 2)::INTEGER AS race,
    round_no + 1 AS round_no
FROM (
    SELECT seq, for_round, for_race, round_no FROM event.race_announced
    UNION ALL SELECT seq, for_round, for_race, round_no - 1 FROM event.announced_race
)
QUALIFY seq = max(seq) OVER (PARTITION BY for_round);

CREATE VIEW balances AS
WITH changes AS (
    SELECT team, greatest(round_no, 1) AS round_no, sum(amount) AS change FROM postings GROUP BY 1, 2
)
SELECT
    round, team,
    sum(coalesce(change, 0)) OVER (PARTITION BY team ORDER BY round_no)::BIGINT AS balance,
    year, race, round_no
FROM log.team_rounds LEFT JOIN changes USING (team, round_no)
WHERE active;

CREATE VIEW eternal AS
WITH changes AS (
    SELECT team, greatest(round_no, 1) AS round_no, sum(points) AS change
    FROM (
        SELECT team, round_no, points FROM event.points_scored
        UNION ALL SELECT name, round_no, points FROM event.points_corrected WHERE championship = 'eternal'
        UNION ALL SELECT team, round_no, eternal FROM event.team_joined
    )
    GROUP BY 1, 2
)
SELECT
    round, team,
    sum(coalesce(change, 0)) OVER (PARTITION BY team ORDER BY round_no)::BIGINT AS points,
    year, race, round_no
FROM log.team_rounds LEFT JOIN changes USING (team, round_no);

CREATE VIEW stock AS
WITH movements AS (
    SELECT round_no, team, part, quantity FROM event.parts_granted
    UNION ALL SELECT round_no, team, part, quantity FROM event.parts_built
    UNION ALL SELECT round_no, team, part, -quantity FROM event.parts_taken
    UNION ALL SELECT round_no, team, part, -quantity FROM event.parts_scrapped
    UNION ALL SELECT round_no, team, part, -1 FROM event.part_worn
    UNION ALL SELECT round_no, team, worn, 1 FROM event.part_worn WHERE worn IS NOT NULL
    UNION ALL SELECT round_no, seller, part, -quantity FROM event.deal_delivered
    UNION ALL SELECT round_no, buyer, part, quantity FROM event.deal_delivered
), spans AS (
    SELECT
        team, log.maker_of(part) AS maker, log.kind_of(part) AS kind, log.rating_of(part) AS rating,
        sum(sum(quantity)) OVER history::BIGINT AS quantity,
        round_no AS since, lead(round_no, 1, log.never()) OVER history AS until
    FROM movements
    GROUP BY team, part, round_no
    WINDOW history AS (PARTITION BY team, part ORDER BY round_no)
)
SELECT round, team, maker, kind, rating, quantity, year, race, round_no
FROM spans JOIN rounds ON round_no >= since AND round_no < until
WHERE quantity > 0;

CREATE VIEW development AS
WITH steps AS (
    SELECT seq, round_no, team, kind, level, digits FROM event.development_started
    UNION ALL SELECT seq, round_no, team, kind, level, digits FROM event.development_advanced
    UNION ALL SELECT seq, round_no, team, kind, level, digits FROM event.development_corrected
), spans AS (
    SELECT
        team, kind, arg_max(level, seq) AS level, arg_max(digits, seq) AS digits, round_no AS since,
        lead(round_no, 1, log.never()) OVER (PARTITION BY team, kind ORDER BY round_no) AS until
    FROM steps
    GROUP BY team, kind, round_no
)
SELECT round, team, kind, level, digits, year, race, round_no
FROM spans JOIN log.team_rounds USING (team)
WHERE active AND level > 0 AND round_no >= since AND round_no < until;

CREATE VIEW log.contract_spans AS
SELECT
    seq, driver, contract_year, team, salary, round_no AS since,
    lead(round_no, 1, log.never()) OVER (PARTITION BY driver, contract_year ORDER BY seq) AS until
FROM (
    SELECT seq, round_no, driver, contract_year, team, salary, true AS awarded FROM event.contract_awarded
    UNION ALL
    SELECT seq, round_no, driver, contract_year, team, salary, false FROM event.contract_ended
)
QUALIFY awarded;

CREATE VIEW drivers AS
WITH steps AS (
    SELECT seq, round_no, driver, rating FROM event.driver_arrived
    UNION ALL SELECT seq, round_no, driver, rating FROM event.driver_rated
    UNION ALL SELECT seq, round_no, driver, 0 FROM event.driver_left
), spans AS (
    SELECT
        driver, rating, round_no AS since,
        lead(round_no, 1, log.never()) OVER (PARTITION BY driver ORDER BY seq) AS until
    FROM steps
)
SELECT
    rounds.round, spans.driver, rating, team, salary, rounds.year, rounds.race, rounds.round_no
FROM spans
JOIN rounds ON rounds.round_no >= spans.since AND rounds.round_no < spans.until
JOIN races AS coming ON coming.round_no = rounds.round_no + 1
LEFT JOIN log.contract_spans AS terms
    ON terms.driver = spans.driver AND contract_year = coming.year
    AND rounds.round_no >= terms.since AND rounds.round_no < terms.until
WHERE rating > 0;

CREATE VIEW entries AS
SELECT
    round, driver, team, chassis, engine, tyres, boost, daring, risk, performance,
    driver_rating, points, year, race, round_no
FROM event.entry_accepted;

CREATE VIEW results AS
SELECT
    entry.round, driver, team,
    CASE
        WHEN finished.seq IS NOT NULL THEN 'finished'
        WHEN retired.seq IS NOT NULL THEN 'retired'
        ELSE 'not qualified'
    END AS status,
    qualified.position AS grid, place, distance, entry.year, entry.race, round_no
FROM event.entry_accepted AS entry
LEFT JOIN event.car_qualified AS qualified USING (round_no, driver)
LEFT JOIN event.car_finished AS finished USING (round_no, driver)
LEFT JOIN event.car_retired AS retired USING (round_no, driver);

CREATE VIEW sections AS
SELECT round, section, driver, position, distance, gain, year, race, round_no
FROM event.car_completed_section;

CREATE VIEW mishaps AS
SELECT round, section, driver, count, effect, year, race, round_no
FROM event.car_risk_checked
WHERE effect IS NOT NULL;

CREATE VIEW points AS
SELECT round, championship, name, team, points, year, race, round_no
FROM event.points_scored;

CREATE VIEW log.scored AS
SELECT round_no, year, championship, name, points FROM event.points_scored
UNION ALL
SELECT round_no, year, championship, name, points FROM event.points_corrected
WHERE championship <> 'eternal'
UNION ALL
SELECT 0, (SELECT min(year) FROM races), championship, name, points FROM event.points_carried_over;

CREATE VIEW standings AS
WITH totals AS (
    SELECT rounds.round_no, championship, name, sum(points)::BIGINT AS points
    FROM rounds JOIN log.scored ON scored.year = rounds.year AND scored.round_no <= rounds.round_no
    WHERE rounds.round_no NOT IN (SELECT round_no FROM event.championship_closed)
    GROUP BY 1, 2, 3
    HAVING sum(points) > 0
), present AS (
    SELECT round, year, race, round_no, true AS drives, driver AS name, team FROM drivers
    UNION ALL
    SELECT round, year, race, round_no, false, team, team FROM log.team_rounds WHERE active
)
SELECT
    round, championship,
    rank() OVER (PARTITION BY round_no, championship ORDER BY points DESC) AS rank,
    name, team, points, NULL::BIGINT AS prize, year, race, round_no
FROM totals JOIN present USING (round_no, name)
WHERE drives = (championship = 'F')
UNION ALL
SELECT round, championship, rank, name, team, points, prize, year, race, round_no
FROM event.championship_ranked;

CREATE VIEW trades AS
SELECT
    round, seller, buyer,
    log.maker_of(part) AS maker, log.kind_of(part) AS kind, log.rating_of(part) AS rating,
    price AS unit_price, sum(quantity)::BIGINT AS quantity, year, race, round_no
FROM event.deal_delivered
GROUP BY round, seller, buyer, part, price, year, race, round_no;

CREATE VIEW contracts AS
SELECT round, driver, team, contract_year, salary, year, race, round_no
FROM event.contract_awarded
WHERE round_no > 0;

CREATE VIEW bids AS
SELECT
    round, driver, team, contract_year, salary,
    CASE
        WHEN seq IN (SELECT cause FROM event.contract_awarded) THEN 'signed'
        WHEN seq IN (SELECT cause FROM event.bid_published) THEN 'published'
        ELSE 'lost'
    END AS outcome,
    year, race, round_no
FROM event.bid_placed;

CREATE VIEW race_results AS
WITH prizes AS (
    SELECT round_no, subject AS driver, sum(amount)::BIGINT AS prize
    FROM event.money_paid WHERE reason = 'place_money' OR starts_with(reason, 'bonus_')
    GROUP BY ALL
), scored AS (
    SELECT round_no, name AS driver, points FROM event.points_scored WHERE championship = 'F'
)
SELECT
    entry.round, races.name AS circuit, driver, entry.team, chassis, engine, tyres, boost, daring,
    results.grid, status, place, coalesce(scored.points, 0) AS points, coalesce(prize, 0) AS prize,
    driver_rating, risk, performance, entry.year, entry.race, round_no
FROM event.entry_accepted AS entry
JOIN results USING (round_no, driver)
JOIN races USING (round_no)
LEFT JOIN scored USING (round_no, driver)
LEFT JOIN prizes USING (round_no, driver)
ORDER BY round_no, place, results.grid, driver;

CREATE VIEW log.years AS
SELECT year, min(round_no) AS first_no, max(round_no) AS last_no FROM rounds GROUP BY year;

-- A team withdraws after the race, so that round is one that it played.
CREATE VIEW team_years AS
WITH played AS (
    SELECT years.year, team
    FROM teams JOIN log.years
        ON teams.round_no <= last_no AND coalesce(withdrawn_round_no, log.never()) >= first_no
), raced AS (
    SELECT
        year, team, count(grid) AS starts,
        count(*) FILTER (place = 1) AS wins, count(*) FILTER (place <= 3) AS podiums
    FROM results GROUP BY ALL
), gained AS (
    SELECT year, team, sum(points)::BIGINT AS points
    FROM (
        SELECT year, team, points FROM event.points_scored
        UNION ALL SELECT year, name, points FROM event.points_corrected WHERE championship = 'eternal'
    )
    GROUP BY ALL
), paid AS (
    SELECT year, team, sum(greatest(amount, 0)) AS income, sum(greatest(-amount, 0)) AS expenses
    FROM postings GROUP BY ALL
), brought AS (
    SELECT joined.team, eternal, coalesce(income - expenses, 0) AS cash
    FROM event.team_joined AS joined LEFT JOIN paid ON paid.team = joined.team AND paid.year IS NULL
), yearly AS (
    SELECT year, team, coalesce(COLUMNS(['starts', 'wins', 'podiums', 'points', 'income', 'expenses']), 0)::BIGINT
    FROM played
    LEFT JOIN raced USING (year, team) LEFT JOIN gained USING (year, team) LEFT JOIN paid USING (year, team)
)
SELECT
    yearly.*,
    (cash + sum(income - expenses) OVER so_far)::BIGINT AS cash,
    (eternal + sum(points) OVER so_far)::BIGINT AS eternal
FROM yearly JOIN brought USING (team)
WINDOW so_far AS (PARTITION BY team ORDER BY year)
ORDER BY year, team;

CREATE VIEW championship_years AS
SELECT year, championship, rank, name, team, points, prize, prize IS NOT NULL AS final
FROM standings WHERE round_no IN (SELECT last_no FROM log.years)
UNION ALL
SELECT for_year::INTEGER, championship, rank, name, team, points, NULL, true
FROM event.championship_past_ranked
ORDER BY year, championship, rank, name;

CREATE VIEW driver_years AS
WITH signed AS (
    SELECT year, driver, arg_max(team, seq) AS team, arg_max(salary, seq) AS salary
    FROM log.contract_spans JOIN log.years ON contract_year = year AND since <= last_no AND until >= first_no
    GROUP BY ALL
), raced AS (
    SELECT
        year, driver, arg_max(team, round_no) AS team, count(*) AS starts,
        count(*) FILTER (place = 1) AS wins, count(*) FILTER (grid = 1) AS poles
    FROM results WHERE grid IS NOT NULL GROUP BY ALL
), scored AS (
    SELECT year, name AS driver, sum(points)::BIGINT AS points
    FROM log.scored WHERE championship = 'F' GROUP BY ALL
), ranked AS (
    SELECT year, name AS driver, rank FROM championship_years WHERE championship = 'F'
), rated AS (
    -- One who arrives in a year's last round has no earlier rating.
    SELECT year, driver, coalesce(arg_max(rating, seq) FILTER (round_no < last_no), arg_min(rating, seq)) AS rating
    FROM (
        SELECT seq, round_no, driver, rating FROM event.driver_arrived
        UNION ALL SELECT seq, round_no, driver, rating FROM event.driver_rated WHERE rating > 0
    )
    JOIN log.years ON round_no <= last_no
    GROUP BY ALL
)
SELECT
    year, driver, coalesce(signed.team, raced.team) AS team,
    coalesce(COLUMNS(['starts', 'wins', 'poles', 'points']), 0), rank, rating, salary
FROM signed FULL JOIN raced USING (year, driver)
LEFT JOIN scored USING (year, driver) LEFT JOIN ranked USING (year, driver) LEFT JOIN rated USING (year, driver)
UNION ALL
SELECT for_year::INTEGER, name, team, NULL, NULL, NULL, points, rank, NULL, NULL
FROM event.championship_past_ranked WHERE championship = 'F'
ORDER BY year, rank, driver;
