"""Models that add up weighted terms into a score: the log odds of a class, or the log of a hazard."""
