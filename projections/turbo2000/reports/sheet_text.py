"""Orders written out in the plain form of the sheets."""

from events.turbo2000.deals import DealPosted
from events.turbo2000.orders import (
    BidOrder,
    BuildOrder,
    BuyOrder,
    ContactOrder,
    DealOrder,
    DevelopOrder,
    EntryOrder,
    OfferOrder,
    Order,
    PressOrder,
    RequestOrder,
    ScrapOrder,
    SellOrder,
    StandingOrder,
    TrainingOrder,
)


def amount_text(amount: int) -> str:
    """Writes an amount as sheets do in every language, like "60.000"."""
    return f"{amount:,}".replace(",", ".")


def counted(quantity: int, part: str) -> str:
    """Writes a part with its quantity, like "3 Ford-W10". A single part needs no number."""
    return part if quantity == 1 else f"{quantity} {part}"


def _with_rating(name: str, rating: int | None) -> str:
    """Writes a driver as a sheet does: like "Prost-F12", or without a rating just "Prost"."""
    return name if rating is None else f"{name}-F{rating}"


def posted_text(deal: DealPosted) -> str:
    """Writes a published offer or request as the line that the gazette prints."""
    price = amount_text(deal.price)
    if deal.side == "offer":
        terms = f"Biete {deal.quantity} {deal.goods} ab {price}"
    else:
        terms = f"Suche {deal.quantity} {deal.goods} bis {price}"
    return f"{deal.team} an {deal.to or 'alle'}: {terms}"


def _deal_terms(order: DealOrder) -> str:
    """Writes the part of a deal's line that stands between the parties and the price."""
    match order:
        case OfferOrder():
            return f"Biete {order.quantity} {order.part} ab"
        case RequestOrder():
            maker = f"{order.maker}-" if order.maker else ""
            return f"Suche {order.quantity} {maker}{order.kind}{order.rating} bis"
        case SellOrder():
            return f"Verkaufe {order.quantity} {order.part} zu"
        case BuyOrder(part=str(part)):
            return f"Kaufe {order.quantity} ({part}) zu"
    return f"Kaufe {order.quantity} zu"


def order_lines(order: Order) -> list[str]:
    """Writes an order as the lines of a sheet. One that could not be read has no lines."""
    match order:
        case ScrapOrder():
            return [f"ELIMINATION: {counted(order.quantity, order.part)}"]
        case BuildOrder():
            return [f"BAU: {order.kind} {amount_text(order.amount)}"]
        case DevelopOrder():
            return [f"ENTWICKLUNG: {order.kind} {amount_text(order.amount)}"]
        case DealOrder():
            parties = f"{order.sender} an {order.to or 'alle'}"
            return [f"GESCHAEFT: {parties}: {_deal_terms(order)} {amount_text(order.price)}"]
        case ContactOrder():
            return [f"KONTAKTE: {order.message}"]
        case PressOrder():
            return [f"PRESSE: {paragraph}" for paragraph in order.message.split("\n")]
        case StandingOrder():
            return [f"DAUERAUFTRAG: {'ja' if order.holds else 'nein'}"]
        case BidOrder():
            driver = _with_rating(order.driver, order.stated_rating)
            return [f"VERTRAG: {driver} JAHR: {order.year} DM {amount_text(order.salary)}"]
        case TrainingOrder():
            driver = _with_rating(order.driver, order.stated_rating)
            return [f"TRAINING: {driver} DM {amount_text(order.amount)}"]
        case EntryOrder():
            return [
                f"W: {order.chassis}",
                f"M: {order.engine} +d {order.boost}",
                f"R: {order.tyres}",
                f"F: {_with_rating(order.driver, order.stated_rating)} +e {order.daring}",
                f"QUALIFIKATION: {order.points[0]}",
                *(f"RENNABSCHNITT {n}: {points}" for n, points in enumerate(order.points[1:], 1)),
            ]
    return []
