"""The live page's panes, for a modern terminal with room. Nothing else imports them."""
