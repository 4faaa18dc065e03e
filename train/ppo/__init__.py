"""MaskablePPO with a faster rollout and update, and behaviour cloning."""
