"""Gives Autoscooter's orders by tapping on a pad in a real browser."""


def tap(tab, choice):
    tab.locator(f'.order-pad [data-choice="{choice}"]').click()


def tap_order(tab, pad, line):
    """Taps an order like "order 1 49 1r" into an open pad, whose data is `pad`."""
    _, car_number, number, manoeuvre = line.split()
    [car] = [car for car in pad["cars"] if car["car"] == int(car_number)]
    if len(pad["cars"]) > 1:
        tap(tab, f"car:{car_number}")
    legal = {way["name"]: way for way in car["manoeuvres"] if way["is_legal"]}
    if manoeuvre not in legal or int(number) not in car["numbers"]:
        tab.locator(".order-pad summary").click()
    if manoeuvre in legal:
        tap(tab, f"hex:{legal[manoeuvre]['hex']}")
        tap(tab, f"way:{manoeuvre}")
    else:
        tap(tab, f"written:{manoeuvre}")
    tap(tab, f"number:{number}")
