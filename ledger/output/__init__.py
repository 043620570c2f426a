"""What Pitbook makes of a log on disk: the site, exports, drafts and the database file."""
