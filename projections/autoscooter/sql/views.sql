-- The views of Autoscooter.

CREATE VIEW collisions AS
SELECT
    "match", began.number AS turn, hit.player, hit.car, collision, speed, nullif(owner, '') AS target, other_speed,
    payer, nullif(payee, '') AS payee, coalesce(paid, 0) AS paid, hit.round, hit.round_no
FROM event.car_collided AS hit
JOIN event.ride_round_began AS began USING (round_no)
ASOF JOIN log.matches ON hit.seq >= first_seq
LEFT JOIN event.chips_paid AS chips ON chips.seq = hit.seq + 1;

CREATE VIEW orders AS
SELECT
    "match", began.number AS turn, player, car, shown.number, manoeuvre, fault, shown.round, round_no
FROM event.order_shown AS shown
JOIN event.ride_round_began AS began USING (round_no)
ASOF JOIN log.matches ON shown.seq >= first_seq;
