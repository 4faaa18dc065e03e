"""Playing many episodes, in one process or many, and recording them."""
