"""The addresses of the site's pages, as a letter gives them."""

from urllib.parse import urljoin

from projections.core.wording import Wording


def link_lines(site: str, paths: dict[str, str], say: Wording) -> list[str]:
    """Returns a title and an address for each page, or nothing if there is no site.

    `paths` has each page's path, by the key of its title in the wording.
    """
    if not site:
        return []
    root = site if site.endswith(("/", ".html")) else f"{site}/"
    lines = []
    for key, path in paths.items():
        lines += [say(f"desk.mail.{key}"), f"  {urljoin(root, path)}"]
    return lines
