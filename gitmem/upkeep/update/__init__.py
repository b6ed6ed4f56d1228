"""`update`: catches memory up with the commits since it last changed."""
