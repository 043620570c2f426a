"""What runs in the worker of the site's pages. It is no public API."""
