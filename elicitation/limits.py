"""Set above what real studies bring. docs/site/limits.md lists them for users."""

ITEMS_IN_A_GROUP = 50
CRITERIA = 500
LEVELS = 6
EXPERTS = 5_000
SCALE_LABELS = 11
NAME_LENGTH = 200
TEXT_LENGTH = 5_000
GREATEST_RATIO = 1_000
IMPORT_BYTES = 20 * 2**20  # of all the files of one import
