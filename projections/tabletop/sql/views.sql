-- The views that every table game has. To find an event's match:
--     ASOF JOIN log.matches ON seq >= first_seq

CREATE VIEW log.matches AS
SELECT "match", first_seq, first_round_no
FROM (
    SELECT
        "match" || if(lead(abandons) OVER (ORDER BY seq), ' (abandoned)', '') AS "match",
        seq AS first_seq, round_no AS first_round_no, abandons
    FROM (
        SELECT "match", seq, round_no, false AS abandons FROM event.match_opened
        UNION ALL
        SELECT "match", seq, round_no, true FROM event.match_abandoned
    )
)
WHERE NOT abandons;

CREATE VIEW actions AS
SELECT round, "match", substr(type, 5) AS verb, payload ->> 'text' AS text, round_no, seq
FROM (FROM events WHERE starts_with(type, 'act.') AND NOT superseded) AS typed
ASOF LEFT JOIN log.matches ON round_no >= first_round_no;

CREATE VIEW scores AS
SELECT
    "match", (entry ->> 'rank')::BIGINT AS rank, entry ->> 'name' AS name,
    (entry ->> 'score')::BIGINT AS score, round, round_no
FROM (SELECT *, unnest(scores::JSON[]) AS entry FROM event.match_closed);
