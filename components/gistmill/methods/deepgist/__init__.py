"""`deepgist`: `gist`, with a forecast that a network corrects. docs/deepgist.md explains it."""
