"""Testing a panel's weights against data. A criterion stands for a group of columns."""
