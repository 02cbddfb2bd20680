"""How the rest of the product learns of changes. Each is sent inside the change's transaction."""

from django.dispatch import Signal

# What a ranking is computed from has changed. Sends `study`.
panel_changed = Signal()

# An expert is about to be erased, and copies of their answers must go too. Sends `expert`.
expert_erased = Signal()

# A study's links are being replaced, since someone who saw them has lost that right. Sends `study`.
links_renewed = Signal()
