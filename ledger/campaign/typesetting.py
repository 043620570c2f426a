"""Sets a page as PDF, and words what can go wrong with that."""

from typing import TYPE_CHECKING

from projections.core.wording import Wording
from projections.core.wording.errors import error_for

if TYPE_CHECKING:
    from projections.render.document import Page


def typeset(page: "Page", say: Wording) -> bytes:
    from projections.render.pdf import TypesettingError, pdf_of

    try:
        return pdf_of(page, say)
    except ImportError as error:
        raise error_for("report.no_typst").remedied_by("pdf_package") from error
    except TypesettingError as error:
        raise error_for("report.not_typeset", cause=error) from error
