"""`review`: a local page on which editors pick or write summaries.

`queue` orders the articles, `assignments` remembers who has which, `service` does what an editor
asks, `article` is what the page shows, and `server` serves it with the files in `static`.
"""
