"""The book as one PDF.

`volume` joins the built pages into one, with the stills of `panels` and the `answers` at the back.
`printing` has `chromium` print that page, and adds the page numbers and bookmarks.
"""
