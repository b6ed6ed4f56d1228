"""`load`: memory is gathered as items, fitted to a budget, and laid out as a page."""
