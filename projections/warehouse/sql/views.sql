-- The views that every game has. The tables of the schema `event` hold the history in force.
-- A game's own columns for a round are filled in from [round_columns] in its .toml.

CREATE VIEW events AS
SELECT seq, round, type, payload::JSON AS payload, superseded, {round_columns}round_no, edition, commit
FROM log.lines JOIN log.plays USING (first_seq);

CREATE VIEW rounds AS
SELECT round, {round_columns}round_no, edition, commit
FROM log.plays
WHERE NOT superseded AND round <> 'start';

CREATE VIEW dice AS
SELECT seq, round, stream, n, sides, face, coalesce(shows, face) AS shows, source, {round_columns}round_no
FROM event.die_rolled;
