-- The views of Autoscooter.

CREATE VIEW collisions AS
SELECT
    "match", hit.player, hit.car, collision, speed, nullif(owner, '') AS target, other_speed,
    payer, nullif(payee, '') AS payee, coalesce(paid, 0) AS paid, hit.round, hit.round_no
FROM event.car_collided AS hit
ASOF JOIN log.matches ON hit.seq >= first_seq
LEFT JOIN event.chips_paid AS chips ON chips.seq = hit.seq + 1;

CREATE VIEW orders AS
SELECT "match", player, car, number, manoeuvre, fault, round, round_no
FROM event.order_shown ASOF JOIN log.matches ON seq >= first_seq;
