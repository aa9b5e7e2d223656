"""Imported once by the process that workers are forked from, so that a new one is ready at once."""

import gc

import gistmill
from gistmill_flows.runtime.startup import defer_garbage_collection
from gistmill_flows.serving import worker  # noqa: F401

defer_garbage_collection()
# A language compiles its patterns on first use.
for _text in (
    "A storm closed the harbour on Friday. Ferries resume on Monday.",
    "Cơn bão đã làm đóng cửa bến cảng. Phà sẽ chạy lại vào thứ Hai.",
    "风暴使港口在周五关闭。渡轮将于周一恢复运行。",
):
    gistmill.summarize(_text)
gc.freeze()  # so that workers go on sharing these pages of memory
