"""Games that are data: a definition that a campaign holds, and the rules that follow from it."""
