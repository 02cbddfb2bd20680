"""Decision trees after Quinlan's C4.5: grown, pruned, softened and walked."""
