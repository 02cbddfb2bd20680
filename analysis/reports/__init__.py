"""Reports. A kind describes one as blocks, and the renderers know blocks, not kinds."""
