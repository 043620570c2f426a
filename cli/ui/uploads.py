"""The limits on what a form can send."""

MEGABYTE = 1_000_000
# For all files of one form together.
UPLOAD_BYTES = 100 * MEGABYTE
BACKUP_BYTES = 500 * MEGABYTE
LARGEST_REQUEST_BYTES = BACKUP_BYTES
# For what is typed into one field.
TYPED_BYTES = 2 * MEGABYTE
# Fields and files together.
MOST_PARTS = 5_000
