"""`deepgist`: `gist`, with a forecast that a network corrects. docs/gist.md explains it."""
