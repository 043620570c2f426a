-- The views of Stokk Kar. A reroll plays its action again, so only the last playing counts.

CREATE VIEW log.rerolled AS
SELECT round_no FROM actions QUALIFY lead(verb) OVER (ORDER BY round_no) = 'reroll';

-- A correction that brings a wreck back cancels the last time that the car went out.
CREATE VIEW log.cancelled_kills AS
SELECT gone.seq
FROM event.car_restored AS back
ASOF JOIN event.car_out AS gone ON back.team = gone.team AND back.seq > gone.seq;

CREATE VIEW kills AS
SELECT "match", team, why, nullif("by", '') AS killer, round, round_no
FROM event.car_out ASOF JOIN log.matches ON seq >= first_seq
WHERE round_no NOT IN (FROM log.rerolled) AND seq NOT IN (FROM log.cancelled_kills);

CREATE VIEW attacks AS
SELECT "match", team, target, weapon, tries, hits, strength, round, round_no
FROM (
    SELECT seq, team, target, weapon, len(rolls) AS tries, hits, strength, round, round_no
    FROM event.volley_fired
    UNION ALL
    SELECT seq, team, target, 'ram', attacks, hits, strength, round, round_no
    FROM event.ram_rolled
) AS made ASOF JOIN log.matches ON seq >= first_seq
WHERE round_no NOT IN (FROM log.rerolled);
