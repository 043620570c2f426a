"""Scripts and stylesheets of a site, named so that no cache gives a page an old one."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from projections.render.document import SiteFile


def hashed_file(stem: str, suffix: str, content: bytes) -> SiteFile:
    """Returns a site's file whose path has a hash of its content between `stem` and `suffix`."""
    digest = hashlib.sha256(content).hexdigest()[:12]
    return SiteFile(f"{stem}-{digest}{suffix}", lambda: content, digest)


def joined_file(stem: str, sources: Sequence[Path]) -> SiteFile:
    """Joins the sources into one `hashed_file`."""
    content = b"\n".join(path.read_bytes() for path in sources)
    return hashed_file(stem, sources[0].suffix, content)
