"""How much one import takes. docs/import-export.md lists these."""

from django.conf import settings

MEGABYTE = 1_000_000

FILE_BYTES = 5 * MEGABYTE
UNPACKED_WORKBOOK_BYTES = 20 * MEGABYTE
WORKBOOK_SHEETS = 50
LINES = 50_000
TYPED_BYTES = MEGABYTE  # of Markdown, which is far slower to read than a table
TYPED_LINE = 12_000
COLUMNS = 100
LIST_ITEMS = 200

# Nobody can roll while an import is being stored, so these keep that brief.
ROWS = 10_000
LISTED_IN_ALL = 20_000
CHARACTERS = 1_000
DRAFT_SKILLS = 2_000
PLAYERS_DRAFT_SKILLS = 300
ADVENTURE_PARTS = 1_000

FOLDER_BYTES = 500 * MEGABYTE  # zipped or not
FOLDER_FILES = 20_000
FOLDER_NOTES = 5_000
FOLDER_TEXT_BYTES = 20 * MEGABYTE

# An archive holds its pictures, so there must be room for as many as an account may store.
_PICTURES = settings.QUOTAS["MEGABYTES"] * MEGABYTE
ARCHIVE_BYTES = 100 * MEGABYTE + _PICTURES
UNPACKED_ARCHIVE_BYTES = 1_000 * MEGABYTE + _PICTURES
ARCHIVE_ROWS = 1_000_000
ARCHIVE_ROW_BYTES = MEGABYTE
ARCHIVE_PICTURE_BYTES = 25 * MEGABYTE
# What an archive may take to store: the allowance, and so many times its own size.
ARCHIVE_ALLOWANCE = 50 * MEGABYTE
ARCHIVE_GROWTH = 60

UNREADABLE = "That is not text, CSV, TSV or xlsx. Save it as one of those, or paste from it."
TOO_LARGE = (
    f"An import takes {FILE_BYTES // MEGABYTE} MB and {LINES:,} lines at most. Split it into parts."
)
