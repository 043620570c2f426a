-- The views that every game has. The tables of the schema `event` hold the history in force.

CREATE VIEW events AS
SELECT seq, round, type, payload, superseded, year, race, round_no, edition, commit
FROM log.lines JOIN log.plays USING (first_seq);

CREATE VIEW rounds AS
SELECT round, year, race, round_no, edition, commit
FROM log.plays
WHERE NOT superseded AND round <> 'start';

CREATE VIEW dice AS
SELECT seq, round, stream, n, sides, face, source, year, race, round_no
FROM event.die_rolled;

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
