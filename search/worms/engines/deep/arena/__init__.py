"""Where the deep engine keeps the trail."""
