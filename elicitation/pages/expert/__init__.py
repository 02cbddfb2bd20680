"""The pages of an expert, who has a private link and no account."""
