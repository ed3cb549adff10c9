"""A deck of slides for each class. docs/slides.md says how to write one.

Read `decks` (the sources), then `plans` (the speaker's notes), then `page` (the HTML).
"""
