"""How two plays of a round differ: as blocks for any page, and as the site's page of changes."""
