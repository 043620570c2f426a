-- The views of wide turns.

CREATE VIEW driving_checks AS
SELECT "match", vehicle, roll, total, dc, passed, round, round_no
FROM event.check_rolled ASOF JOIN log.matches ON seq >= first_seq;

CREATE VIEW damage AS
SELECT "match", piece, taken, hp, rule, round, round_no
FROM event.piece_damaged ASOF JOIN log.matches ON seq >= first_seq;
